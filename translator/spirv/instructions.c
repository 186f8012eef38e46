/* One IR instruction as SPIR-V. Most need only their row of ops.def. */
#include "spirv/writer.h"

static const struct Encoding {
    SpvOp opcode;
    enum GLSLstd450 extended;
} encodings[IR_OP_COUNT] = {
#define OP(id, text, properties, opcode, extended) {opcode, extended},
#include "ir/ops.def"
#undef OP
};

static const SpvOp integer_comparisons[] = {
    [IR_EQ] = SpvOpIEqual,        [IR_NE] = SpvOpINotEqual,
    [IR_GT] = SpvOpUGreaterThan,  [IR_GE] = SpvOpUGreaterThanEqual,
    [IR_LT] = SpvOpULessThan,     [IR_LE] = SpvOpULessThanEqual,
    [IR_SGT] = SpvOpSGreaterThan, [IR_SGE] = SpvOpSGreaterThanEqual,
    [IR_SLT] = SpvOpSLessThan,    [IR_SLE] = SpvOpSLessThanEqual,
};

static const SpvOp float_comparisons[2][IR_ORDERED] = {
    {[IR_EQ] = SpvOpFOrdEqual,
     [IR_NE] = SpvOpFOrdNotEqual,
     [IR_GT] = SpvOpFOrdGreaterThan,
     [IR_GE] = SpvOpFOrdGreaterThanEqual,
     [IR_LT] = SpvOpFOrdLessThan,
     [IR_LE] = SpvOpFOrdLessThanEqual},
    {[IR_EQ] = SpvOpFUnordEqual,
     [IR_NE] = SpvOpFUnordNotEqual,
     [IR_GT] = SpvOpFUnordGreaterThan,
     [IR_GE] = SpvOpFUnordGreaterThanEqual,
     [IR_LT] = SpvOpFUnordLessThan,
     [IR_LE] = SpvOpFUnordLessThanEqual},
};

static const SpvOp boolean_operations[IR_OP_COUNT] = {
    [IR_AND] = SpvOpLogicalAnd, [IR_OR] = SpvOpLogicalOr, [IR_XOR] = SpvOpLogicalNotEqual};

void spirv_define(Writer *writer, const IrValue *value, SpvOp op, const uint32_t *operands, size_t count)
{
    spirv_write(writer, SECTION_CODE, op, WORDS(spirv_type(writer, value->type), spirv_value(writer, value)));
    spirv_extend(writer, SECTION_CODE, operands, count);
    spirv_name(writer, spirv_value(writer, value), value->name);
}

static SpvOp opcode_of(const IrValue *instruction)
{
    if (instruction->op == IR_ICMP)
        return integer_comparisons[instruction->variant];
    if (instruction->op == IR_FCMP)
        return float_comparisons[(instruction->variant & IR_UNORDERED) != 0]
                                [instruction->variant & IR_ORDERED];
    if (instruction->op == IR_DERIVATIVE)
        return instruction->variant ? SpvOpDPdy : SpvOpDPdx;
    if (boolean_operations[instruction->op] && ir_scalar_bits(instruction->type) == 1)
        return boolean_operations[instruction->op];
    return encodings[instruction->op].opcode;
}

static void emit_by_table(Writer *writer, const IrValue *instruction)
{
    uint32_t words[6];
    uint32_t count = 0;
    uint32_t extended = instruction->op == IR_HARDWARE_MATH ? (uint32_t)instruction->bits
                                                            : encodings[instruction->op].extended;
    SpvOp opcode = extended ? SpvOpExtInst : opcode_of(instruction);
    if (opcode == SpvOpNop)
        fail_at(writer->module->context, instruction->position, "internal error: '%s' was not lowered",
                ir_ops[instruction->op].text);
    if (extended && !writer->glsl) {
        writer->glsl = spirv_new_id(writer);
        spirv_write_text(writer, SECTION_IMPORTS, SpvOpExtInstImport, &writer->glsl, 1, "GLSL.std.450");
    }
    if (extended) {
        words[count++] = writer->glsl;
        words[count++] = extended;
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        words[count++] = spirv_value(writer, instruction->operands[i]);
    spirv_define(writer, instruction, opcode, words, count);
    spirv_limit_freedom(writer, instruction);
}

/* An instruction with any number of operands, after those that it has already. */
static void append_operands(Writer *writer, const IrValue *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        spirv_extend(writer, SECTION_CODE, WORDS(spirv_value(writer, instruction->operands[i])));
}

static void emit_compose(Writer *writer, const IrValue *compose)
{
    spirv_define(writer, compose, SpvOpCompositeConstruct, NULL, 0);
    append_operands(writer, compose);
}

static void emit_call(Writer *writer, const IrValue *call)
{
    spirv_define(writer, call, SpvOpFunctionCall, WORDS(spirv_function(writer, call->callee)));
    append_operands(writer, call);
}

static void emit_extract(Writer *writer, const IrValue *extract)
{
    spirv_define(writer, extract, SpvOpCompositeExtract,
                 WORDS(spirv_value(writer, extract->operands[0]), (uint32_t)extract->bits));
}

static void emit_insert(Writer *writer, const IrValue *insert)
{
    spirv_define(writer, insert, SpvOpCompositeInsert,
                 WORDS(spirv_value(writer, insert->operands[0]), spirv_value(writer, insert->operands[1]),
                       (uint32_t)insert->bits));
}

static void emit_swizzle(Writer *writer, const IrValue *swizzle)
{
    uint32_t words[6] = {spirv_value(writer, swizzle->operands[0]),
                         spirv_value(writer, swizzle->operands[1])};
    for (uint32_t i = 0; i < swizzle->type->count; i++)
        words[2 + i] = (uint8_t)(swizzle->bits >> 8 * i);
    spirv_define(writer, swizzle, SpvOpVectorShuffle, words, 2 + swizzle->type->count);
}

static void emit_high_product(Writer *writer, const IrValue *product)
{
    uint32_t word = spirv_type(writer, product->type);
    uint32_t pair_type = spirv_declare(writer, SpvOpTypeStruct, 0, 0, NULL, WORDS(word, word));
    uint32_t pair = spirv_compute(
        writer, SpvOpUMulExtended, pair_type,
        WORDS(spirv_value(writer, product->operands[0]), spirv_value(writer, product->operands[1])));
    spirv_define(writer, product, SpvOpCompositeExtract, WORDS(pair, 1));
}

static void emit_clock(Writer *writer, const IrValue *instruction)
{
    uint32_t scope = spirv_word(writer, SpvScopeSubgroup);
    spirv_require(writer, SpvCapabilityShaderClockKHR);
    spirv_define(writer, instruction, SpvOpReadClockKHR, &scope, 1);
}

static void emit_dot(Writer *writer, const IrValue *dot)
{
    static const SpvOp opcodes[][2] = {[DOT_UNSIGNED] = {SpvOpUDot, SpvOpUDotAccSat},
                                       [DOT_MIXED] = {SpvOpSUDot, SpvOpSUDotAccSat},
                                       [DOT_SIGNED] = {SpvOpSDot, SpvOpSDotAccSat}};
    spirv_require(writer, SpvCapabilityDotProduct);
    spirv_require(writer, SpvCapabilityDotProductInput4x8BitPacked);
    uint32_t words[4] = {0};
    for (uint32_t i = 0; i < dot->operand_count; i++)
        words[i] = spirv_value(writer, dot->operands[i]);
    words[dot->operand_count] = SpvPackedVectorFormatPackedVectorFormat4x8Bit;
    spirv_define(writer, dot, opcodes[dot->variant][dot->operand_count > 2], words, dot->operand_count + 1);
}

/* Promoting the variables of a large function takes a phi operand for each at each edge. SwiftShader compiles
 * those slowly, and crashes on some tens of thousands. Its optimiser promotes no variable that is copied,
 * while other compilers drop a copy that does nothing. */
static void keep_in_memory(Writer *writer, uint32_t variable)
{
    enum { MANY_BLOCKS = 32 };
    if (target_has(writer->module->target, AVOID_LARGE_ARRAYS) && writer->function.block_count >= MANY_BLOCKS)
        spirv_write(writer, SECTION_CODE, SpvOpCopyMemory, WORDS(variable, variable));
}

static void emit_variable_access(Writer *writer, const IrValue *access)
{
    IrVariable *variable = access->variable;
    uint32_t *id = &variable->result_id;
    if (!*id) {
        *id = spirv_variable(writer, SpvStorageClassFunction, spirv_type(writer, variable->type), 0,
                             variable->name);
        keep_in_memory(writer, *id);
    }
    if (access->op == IR_GET)
        spirv_define(writer, access, SpvOpLoad, id, 1);
    else
        spirv_write(writer, SECTION_CODE, SpvOpStore, WORDS(*id, spirv_value(writer, access->operands[0])));
}

static void (*const emitters[IR_OP_COUNT])(Writer *, const IrValue *) = {
    [IR_COMPOSE] = emit_compose,
    [IR_FUNCTION_CALL] = emit_call,
    [IR_EXTRACT] = emit_extract,
    [IR_INSERT] = emit_insert,
    [IR_SWIZZLE] = emit_swizzle,
    [IR_UMULHI] = emit_high_product,
    [IR_DOT_BYTES] = emit_dot,
    [IR_GET] = emit_variable_access,
    [IR_SET] = emit_variable_access,
    [IR_VIEW_LOAD] = spirv_view_access,
    [IR_VIEW_CONSTANT] = spirv_view_access,
    [IR_VIEW_STORE] = spirv_view_access,
    [IR_VIEW_ATOMIC] = spirv_view_access,
    [IR_VIEW_CMPXCHG] = spirv_view_access,
    [IR_VIEW_CLEAR] = spirv_clear_view,
    [IR_BARRIER] = spirv_synchronize,
    [IR_FENCE] = spirv_synchronize,
    [IR_CLOCK] = emit_clock,
    [IR_SYSTEM_VALUE] = spirv_system_value,
    [IR_STAGE_INPUT] = spirv_stage_access,
    [IR_STAGE_OUTPUT] = spirv_stage_access,
    [IR_TEXTURE] = spirv_texture,
    [IR_TEXEL_WRITE] = spirv_texel_write,
    [IR_MEASURE] = spirv_measure,
    [IR_SPECIALIZED] = spirv_specialized,
    [IR_SUBGROUP] = spirv_subgroup,
};

void spirv_instruction(Writer *writer, const IrValue *instruction)
{
    (emitters[instruction->op] ? emitters[instruction->op] : emit_by_table)(writer, instruction);
}
