/* The constant propagation in SwiftShader, and in `spirv-opt` of 2023, takes an extended instruction that it
 * cannot fold to have no value yet, for as long as its operands are constants. A phi then has only its other
 * source, and so `x` stays 256 in
 *
 *     x = 256; while (...) x = sqrt(x);
 *
 * This pass gives such an instruction an operand that *varies*, in that analysis: `id == id ? x : 0`. Every
 * other compiler folds that away. */
#include "ir/flow.h"
#include "legalize/legalize.h"

#include <spirv/unified1/GLSL.std.450.h>

static const uint8_t extended_instructions[IR_OP_COUNT] = {
#define OP(id, text, properties, opcode, extended) extended,
#include "ir/ops.def"
#undef OP
};

typedef struct Varier {
    ll2spv_stage stage;
    bool *varies; /* By id, as is the next. If in doubt, it does not. */
    bool *is_at_risk;
} Varier;

bool is_extended_instruction(const IrValue *value)
{
    return extended_instructions[value->op] || value->op == IR_HARDWARE_MATH;
}

static bool varies(const Varier *varier, const IrValue *value)
{
    return value->block && varier->varies[value->id];
}

static bool has_varying_operand(const Varier *varier, const IrValue *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (varies(varier, instruction->operands[i]))
            return true;
    }
    return false;
}

/* An operand that turns out to be constant may decide the result, as 0 does a product. */
static bool result_varies(const Varier *varier, const IrValue *instruction)
{
    static const bool is_input[IR_OP_COUNT] = {
        [IR_TEXTURE] = true, [IR_TEXEL_WRITE] = true, [IR_STAGE_INPUT] = true};
    static const bool has_no_decider[IR_OP_COUNT] = {
        [IR_ADD] = true, [IR_SUB] = true, [IR_XOR] = true, [IR_FADD] = true, [IR_FSUB] = true};
    IrOp op = instruction->op;
    if (ir_view_access(instruction))
        return instruction->view->region->space != SPACE_PRIVATE;
    if (is_input[op] || is_extended_instruction(instruction))
        return true;
    if (op == IR_SYSTEM_VALUE)
        return instruction->variant == SYSTEM_GLOBAL_ID || instruction->variant == SYSTEM_LOCAL_ID ||
               instruction->variant == SYSTEM_LOCAL_INDEX;
    if (op == IR_SELECT && varies(varier, instruction->operands[0]))
        return true;
    bool takes_part = op == IR_COMPOSE || op == IR_INSERT || op == IR_SWIZZLE || op == IR_SELECT;
    for (uint32_t i = op == IR_SELECT; !has_no_decider[op] && i < instruction->operand_count; i++) {
        const IrValue *operand = instruction->operands[i];
        if ((operand->block || takes_part) && !varies(varier, operand))
            return false;
    }
    return has_varying_operand(varier, instruction);
}

/* A way back round a loop is not yet open when the header is first looked at. */
static bool parameter_varies(const Varier *varier, const IrBlock *block, uint32_t number)
{
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const IrEdge *edge = block->predecessors[i];
        if (!ir_is_retreating(edge) && !varies(varier, edge->arguments.items[number]))
            return false;
    }
    return true;
}

static bool survey_block(Varier *varier, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->parameters.count; i++)
        varier->varies[block->parameters.items[i]->id] = parameter_varies(varier, block, i);
    bool has_risk = false;
    IR_EACH_INSTRUCTION (instruction, block) {
        varier->varies[instruction->id] = result_varies(varier, instruction);
        varier->is_at_risk[instruction->id] =
            is_extended_instruction(instruction) && !has_varying_operand(varier, instruction);
        has_risk |= varier->is_at_risk[instruction->id];
    }
    return has_risk;
}

static IrValue *vary(IrBuilder *builder, ll2spv_stage stage, IrValue *x)
{
    IrValue *always = ir_icmp(builder, IR_EQ, unknown_word(builder, stage), unknown_word(builder, stage));
    IrValue *other = ir_like(builder, x, ir_is_constant(x, 0));
    return ir_select(builder, ir_broadcast(builder, always, x->type), x, other);
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    const Varier *varier = builder->state;
    if (!instruction->block || !varier->is_at_risk[instruction->id])
        return NULL;
    return ir_with_first_operand(builder, instruction,
                                 vary(builder, varier->stage, instruction->operands[0]));
}

bool vary_operands(Program *program)
{
    IrModule *module = program->module;
    if (!target_has(module->target, AVOID_LOST_VALUES))
        return false;
    Varier varier = {.stage = program->entry->options.stage,
                     .varies = NEW_ARRAY(module->scratch, bool, module->value_count),
                     .is_at_risk = NEW_ARRAY(module->scratch, bool, module->value_count)};
    bool changes = false;
    IR_EACH_BLOCK (block, program->function->blocks)
        changes |= survey_block(&varier, block);
    if (changes)
        ir_rewrite(module, program->function, &(IrRewrite){.state = &varier, .lower = lower});
    return changes;
}
