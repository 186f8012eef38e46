/* A float has over twice a bfloat's digits, so rounding its sum, product, quotient or root again gives what
 * one rounding would: Figueroa, "When is double rounding innocuous?" (1995). Other results are first rounded
 * to odd. */
#include "desugar/bfloat.h"

#include <string.h>

#include "ir/atomic.h"
#include "support/text.h"

enum { BFLOAT_BITS = 16, BFLOAT_SIGN = 0x8000, BFLOAT_ONE = 0x3F80 };

static bool holds_bfloats(const IrType *type)
{
    return ir_scalar_kind(type) == TYPE_INTEGER && ir_scalar_bits(type) == BFLOAT_BITS;
}

static IrType *floats_like(IrBuilder *builder, const IrType *shape)
{
    return ir_shaped_like(builder->module, shape, builder->module->f32);
}

static IrValue *checked(IrBuilder *builder, IrValue *call)
{
    if (!call)
        fail_at(builder->module->context, builder->position, "this operation on bfloat is not supported");
    return call;
}

IrValue *bfloat_to_float(IrBuilder *builder, IrValue *bits)
{
    IrValue *word = ir_with(builder, IR_SHL, ir_resize(builder, bits, 32, false), BFLOAT_BITS);
    return ir_from_bits(builder, word, builder->module->f32);
}

IrValue *bfloat_from(IrBuilder *builder, IrValue *number, bool is_signed, IrRounding rounding)
{
    IrType *floats = floats_like(builder, number->type);
    IrType *result = ir_shaped_like(builder->module, floats, ir_integer_type(builder->module, BFLOAT_BITS));
    Builtin first = {.id = BUILTIN_CONVERT, .is_signed = is_signed};
    if (ir_scalar_bits(number->type) > BFLOAT_BITS)
        first.rounding = ir_rounds_to_nearest(rounding) ? ROUND_ODD : rounding;
    if (number->type != floats)
        number = checked(builder, source_builtin(builder, first, floats, 1, &number));
    Builtin second = {.id = BUILTIN_TO_BFLOAT_BITS, .rounding = rounding};
    return checked(builder, source_builtin(builder, second, result, 1, &number));
}

static IrValue *nearest(IrBuilder *builder, IrValue *number)
{
    return bfloat_from(builder, number, false, ROUND_DEFAULT);
}

static IrValue *arithmetic(IrBuilder *builder, IrOp op, IrValue *x, IrValue *y)
{
    return nearest(builder, ir_binary(builder, op, bfloat_to_float(builder, x), bfloat_to_float(builder, y)));
}

/* In every lane, even if they were written as one integer. */
static bool is_always(const IrValue *value, uint64_t bits)
{
    if (value->op == IR_BITCAST && value->operands[0]->type->kind == TYPE_INTEGER &&
        ir_total_bits(value->type) == 2 * BFLOAT_BITS)
        return ir_is_constant(value->operands[0], bits << BFLOAT_BITS | bits);
    return ir_is_constant(value, bits);
}

/* CUDA's header spells sums and products so, for devices that have nothing else. */
IrValue *bfloat_fma(IrBuilder *builder, IrValue *const *operands)
{
    if (is_always(operands[2], BFLOAT_SIGN))
        return arithmetic(builder, IR_FMUL, operands[0], operands[1]);
    for (int i = 0; i < 2; i++) {
        if (is_always(operands[i], BFLOAT_ONE))
            return arithmetic(builder, IR_FADD, operands[!i], operands[2]);
        if (is_always(operands[i], BFLOAT_SIGN | BFLOAT_ONE))
            return arithmetic(builder, IR_FSUB, operands[2], operands[!i]);
    }
    IrValue *floats[3];
    for (size_t i = 0; i < COUNT_OF(floats); i++)
        floats[i] = bfloat_to_float(builder, operands[i]);
    Builtin odd = {.id = BUILTIN_FMA, .rounding = ROUND_ODD};
    return nearest(builder, checked(builder, source_builtin(builder, odd, floats[0]->type, 3, floats)));
}

static IrValue *combine(IrBuilder *builder, IrAtomic operation, IrValue *x, IrValue *y)
{
    static const Builtin builtins[ATOMIC_COUNT] = {
        [ATOMIC_FADD] = {.id = BUILTIN_ARITHMETIC, .variant = IR_FADD},
        [ATOMIC_FSUB] = {.id = BUILTIN_ARITHMETIC, .variant = IR_FSUB},
        [ATOMIC_FMUL] = {.id = BUILTIN_ARITHMETIC, .variant = IR_FMUL},
        [ATOMIC_FMAX] = {.id = BUILTIN_MAXNUM},
        [ATOMIC_FMIN] = {.id = BUILTIN_MINNUM},
        [ATOMIC_FMAXIMUM] = {.id = BUILTIN_MAXIMUM},
        [ATOMIC_FMINIMUM] = {.id = BUILTIN_MINIMUM}};
    IrValue *floats[] = {bfloat_to_float(builder, x), bfloat_to_float(builder, y)};
    return nearest(
        builder, checked(builder, source_builtin(builder, builtins[operation], floats[0]->type, 2, floats)));
}

IrValue *bfloat_atomic(IrBuilder *builder, IrAtomic operation, IrValue *pointer, IrValue *operand,
                       uint16_t flags)
{
    IrType *word = ir_integer_type(builder->module, ir_total_bits(operand->type));
    IrValue *first =
        ir_emit(builder, (IrValue){.op = IR_LOAD, .flags = FLAG_ATOMIC, .type = word, IR_OPERANDS(pointer)});
    IrLoop loop = ir_begin_loop(builder, 1, &first);
    IrValue *old = source_reinterpret(builder, loop.variables[0], operand->type);
    IrValue *desired = source_reinterpret(builder, combine(builder, operation, old, operand), word);
    IrValue *seen = ir_emit(builder, (IrValue){.op = IR_CMPXCHG,
                                               .flags = flags,
                                               .type = word,
                                               IR_OPERANDS(pointer, loop.variables[0], desired)});
    ir_loop_while(builder, &loop, ir_icmp(builder, IR_NE, seen, loop.variables[0]));
    ir_end_loop(builder, &loop, &seen);
    return old;
}

/* An intrinsic that only moves its operands fits integers as it is. So does a conversion, but wrongly. */
static bool is_bfloat_intrinsic(const IrValue *call)
{
    const IrSymbol *callee = ir_direct_callee(call);
    if (!callee || !text_after(callee->name, "llvm.") || !strstr(callee->name, "bf16") ||
        text_after(callee->name, "llvm.nvvm.") || text_after(callee->name, "llvm.amdgcn."))
        return false;
    BuiltinId on_integers = builtin_of(call).id;
    return on_integers == BUILTIN_NONE || on_integers == BUILTIN_CONVERT;
}

bool is_bfloat_operation(const IrValue *instruction)
{
    switch (instruction->op) {
    case IR_CALL: return is_bfloat_intrinsic(instruction);
    case IR_ATOMIC: return ir_atomics[instruction->variant].is_float && holds_bfloats(instruction->type);
    case IR_FPTRUNC:
    case IR_SITOFP:
    case IR_UITOFP:
        return holds_bfloats(instruction->type) &&
               ir_scalar_kind(instruction->operands[0]->type) != TYPE_FOREIGN;
    case IR_FPEXT:
    case IR_FPTOSI:
    case IR_FPTOUI:
    case IR_FCMP:
    case IR_FNEG: return holds_bfloats(instruction->operands[0]->type);
    default: return ir_has(instruction, OP_FLOAT_BINARY) && holds_bfloats(instruction->type);
    }
}

/* The first type in an intrinsic's name is that of its result, or of the first member of that, if it may
 * vary. */
static bool gives_integers(const char *name)
{
    return strstr(name, "i16.") != NULL;
}

static IrType *widened_result(IrBuilder *builder, IrType *type, const char *name)
{
    if (type->kind == TYPE_STRUCT && type->count == 2) {
        IrType *second =
            strstr(name, "i16") ? type->members[1] : widened_result(builder, type->members[1], name);
        return source_pair_type(builder->module, widened_result(builder, type->members[0], name), second);
    }
    return holds_bfloats(type) && !gives_integers(name) ? floats_like(builder, type) : type;
}

static IrValue *narrowed_result(IrBuilder *builder, IrValue *value, IrType *type)
{
    if (value->type == type || type->kind != TYPE_STRUCT)
        return value->type == type ? value : nearest(builder, value);
    IrValue *members[2];
    for (uint32_t i = 0; i < COUNT_OF(members); i++)
        members[i] = narrowed_result(builder, source_member(builder, value, i), type->members[i]);
    return source_compose(builder, type, members);
}

static IrValue *reduce(IrBuilder *builder, IrAtomic operation, const IrValue *call)
{
    IrValue *vector = call->operands[call->operand_count - 2];
    IrValue *result = call->operand_count > 2 ? call->operands[0] : NULL;
    for (uint32_t i = 0; i < ir_lane_count(vector->type); i++) {
        IrValue *lane = source_member(builder, vector, i);
        result = result ? combine(builder, operation, result, lane) : lane;
    }
    return result;
}

/* What the same intrinsic is for floats says which need more care than that. */
static IrValue *restate_intrinsic(IrBuilder *builder, const IrValue *call)
{
    const char *name = ir_direct_callee(call)->name;
    IrValue *const *operands = call->operands;
    uint32_t count = call->operand_count - 1;
    IrValue **floats = ir_values(builder, count);
    for (uint32_t i = 0; i < count; i++) {
        bool is_exponent = i && strstr(name, "i16");
        floats[i] = holds_bfloats(operands[i]->type) && !is_exponent ? bfloat_to_float(builder, operands[i])
                                                                     : operands[i];
    }
    IrValue *wide = checked(
        builder, source_intrinsic(builder, name, widened_result(builder, call->type, name), count, floats));
    Builtin builtin = builtin_of(wide);
    switch (builtin.id) {
    case BUILTIN_FABS: return ir_with(builder, IR_AND, operands[0], BFLOAT_SIGN - 1);
    case BUILTIN_COPYSIGN:
        return ir_or(builder, ir_with(builder, IR_AND, operands[0], BFLOAT_SIGN - 1),
                     ir_with(builder, IR_AND, operands[1], BFLOAT_SIGN));
    case BUILTIN_FMA: return bfloat_fma(builder, operands);
    case BUILTIN_FMULADD:
        return arithmetic(builder, IR_FADD, arithmetic(builder, IR_FMUL, operands[0], operands[1]),
                          operands[2]);
    case BUILTIN_REDUCE: return reduce(builder, builtin.variant, call);
    default: wide->flags = call->flags & FLAGS_FAST; return narrowed_result(builder, wide, call->type);
    }
}

static IrValue *restate_instruction(IrBuilder *builder, const IrValue *instruction)
{
    IrValue *floats[2] = {bfloat_to_float(builder, instruction->operands[0])};
    if (instruction->operand_count > 1)
        floats[1] = bfloat_to_float(builder, instruction->operands[1]);
    if (instruction->op == IR_FPEXT && instruction->type == floats[0]->type)
        return floats[0];
    IrValue shape = *instruction;
    shape.operands = floats;
    if (!ir_has(instruction, OP_FLOAT_BINARY))
        return ir_emit(builder, shape);
    shape.type = floats[0]->type;
    shape.name = NULL;
    return nearest(builder, ir_emit(builder, shape));
}

static IrValue *restate(IrBuilder *builder, const IrValue *instruction)
{
    IrValue *first = instruction->operands[0];
    switch (instruction->op) {
    case IR_CALL: return restate_intrinsic(builder, instruction);
    case IR_ATOMIC:
        return bfloat_atomic(builder, instruction->variant, first, instruction->operands[1],
                             instruction->flags);
    case IR_FNEG: return ir_with(builder, IR_XOR, first, BFLOAT_SIGN);
    case IR_FPTRUNC:
    case IR_SITOFP:
    case IR_UITOFP: return bfloat_from(builder, first, instruction->op == IR_SITOFP, ROUND_DEFAULT);
    default: return restate_instruction(builder, instruction);
    }
}

IrValue *restate_bfloat(IrBuilder *builder, const IrValue *instruction)
{
    bool is_supported = !instruction->type->unsupported_part;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        is_supported &= !instruction->operands[i]->type->unsupported_part;
    IrValue *result = is_supported ? restate(builder, instruction) : NULL;
    return checked(builder, result && result->type == instruction->type ? result : NULL);
}
