/* The integer operations of the pass `lower-arithmetic`. What is left has a form in limbs: see integers.c. */
#include "legalize/lowerings.h"

static IrValue *lower_boolean_equality(IrBuilder *builder, const IrValue *compare)
{
    IrValue *differ = ir_xor(builder, compare->operands[0], compare->operands[1]);
    return compare->variant == IR_NE ? differ : ir_not(builder, differ);
}

/* Without maintenance8, OpSRem is undefined for negative operands. */
static IrValue *lower_signed_remainder(IrBuilder *builder, const IrValue *instruction)
{
    IrValue *x = instruction->operands[0];
    IrValue *y = instruction->operands[1];
    return ir_sub(builder, x, ir_mul(builder, ir_binary(builder, IR_SDIV, x, y), y));
}

static IrValue *negated_if(IrBuilder *builder, IrValue *condition, IrValue *x)
{
    return ir_select(builder, condition, ir_negate(builder, x), x);
}

static IrValue *lower_signed_division(IrBuilder *builder, const IrValue *division)
{
    IrValue *x = division->operands[0];
    IrValue *y = division->operands[1];
    IrValue *signs[] = {ir_icmp_with(builder, IR_SLT, x, 0), ir_icmp_with(builder, IR_SLT, y, 0)};
    IrValue *quotient =
        ir_binary(builder, IR_UDIV, negated_if(builder, signs[0], x), negated_if(builder, signs[1], y));
    return negated_if(builder, ir_xor(builder, signs[0], signs[1]), quotient);
}

/* One bit a trip. The quotient's bits enter the dividend from below as its own leave from above. */
static IrValue *divide_by_bits(IrBuilder *builder, const IrValue *division)
{
    IrValue *x = division->operands[0];
    IrValue *y = division->operands[1];
    uint32_t bits = x->type->bits;
    IrLoop loop = ir_begin_loop(builder, 3, (IrValue *[]){ir_word(builder, 0), x, ir_like(builder, x, 0)});
    IrValue **state = loop.variables;
    ir_loop_while(builder, &loop, ir_icmp_with(builder, IR_LT, state[0], bits));
    IrValue *rest =
        ir_or(builder, ir_with(builder, IR_SHL, state[2], 1), ir_with(builder, IR_LSHR, state[1], bits - 1));
    IrValue *fits = ir_icmp(builder, IR_GE, rest, y);
    ir_end_loop(builder, &loop,
                (IrValue *[]){ir_with(builder, IR_ADD, state[0], 1),
                              ir_or(builder, ir_with(builder, IR_SHL, state[1], 1),
                                    ir_resize(builder, fits, bits, false)),
                              ir_select(builder, fits, ir_sub(builder, rest, y), rest)});
    return state[division->op == IR_UDIV ? 1 : 2];
}

static IrValue *divide_words(IrBuilder *builder, const IrValue *division)
{
    IrValue *result = ir_binary(builder, division->op, ir_resize(builder, division->operands[0], 32, false),
                                ir_resize(builder, division->operands[1], 32, false));
    return ir_resize(builder, result, division->type->bits, false);
}

/* Most numbers in a wide type are small, and indices nearly always. */
static IrValue *lower_long_division(IrBuilder *builder, const IrValue *division)
{
    IrValue *high =
        ir_with(builder, IR_LSHR, ir_or(builder, division->operands[0], division->operands[1]), 32);
    return ir_choose_path(builder, ir_icmp_with(builder, IR_EQ, high, 0), division, divide_words,
                          divide_by_bits);
}

static IrValue *lower_extreme(IrBuilder *builder, const IrValue *instruction)
{
    unsigned predicate = (instruction->op == IR_UMIN || instruction->op == IR_SMIN ? IR_LT : IR_GT) |
                         (is_signed_operation(instruction) ? IR_SIGNED : 0);
    return ir_select(builder, ir_icmp(builder, predicate, instruction->operands[0], instruction->operands[1]),
                     instruction->operands[0], instruction->operands[1]);
}

/* Vulkan counts, finds and reverses bits only in 32-bit words. */
static IrValue *lower_by_words(IrBuilder *builder, const IrValue *instruction)
{
    uint32_t bits = source_bits(instruction);
    uint32_t padded = 32 * ir_limb_count(bits);
    IrValue *result = instruction->op == IR_REVERSE
                          ? ir_zero(builder->module, ir_integer_type(builder->module, padded))
                          : ir_word(builder, instruction->op == IR_POPCOUNT ? 0 : -1);
    for (uint32_t at = 0; at < bits; at += 32) {
        IrValue *word =
            ir_resize(builder, ir_with(builder, IR_LSHR, instruction->operands[0], at), 32, false);
        IrValue *part = ir_unary(builder, instruction->op, word);
        if (instruction->op == IR_POPCOUNT)
            result = ir_add(builder, result, part);
        else if (instruction->op == IR_HIGHEST_BIT)
            result = at ? ir_select(builder, ir_icmp_with(builder, IR_EQ, word, 0), result,
                                    ir_with(builder, IR_ADD, part, at))
                        : part;
        else
            result =
                ir_or(builder, result,
                      ir_with(builder, IR_SHL, ir_resize(builder, part, padded, false), padded - 32 - at));
    }
    if (instruction->op == IR_REVERSE)
        result = ir_with(builder, IR_LSHR, result, padded - bits);
    return ir_resize(builder, result, instruction->type->bits, false);
}

static Lowering division_lowering(Target target, const IrValue *division)
{
    uint32_t bits = source_bits(division);
    if (division->op == IR_SREM)
        return (Lowering){.build = lower_signed_remainder};
    if (bits <= ir_widest_integer(target))
        return (Lowering){.build = bits < 32 ? lower_by_widening : NULL};
    return division->op == IR_SDIV ? (Lowering){.build = lower_signed_division}
                                   : (Lowering){.build = lower_long_division, .is_long = true};
}

static IrLowering *boolean_lowering(const IrValue *instruction)
{
    IrOp op = instruction->op;
    if (op == IR_AND || op == IR_OR || op == IR_XOR)
        return NULL;
    if (ir_has(instruction, OP_CAST))
        return lower_boolean_cast;
    bool is_equality = op == IR_ICMP && (instruction->variant == IR_EQ || instruction->variant == IR_NE);
    return is_equality ? lower_boolean_equality : lower_by_widening;
}

Lowering integer_lowering(Target target, const IrValue *instruction)
{
    IrOp op = instruction->op;
    uint32_t bits = source_bits(instruction);
    if (op == IR_POPCOUNT || op == IR_REVERSE || op == IR_HIGHEST_BIT)
        return (Lowering){.build = bits == 32 ? NULL : lower_by_words};
    if (bits == 1 || (op == IR_TRUNC && ir_scalar_bits(instruction->type) == 1))
        return (Lowering){.build = boolean_lowering(instruction)};
    if (op == IR_UMIN || op == IR_UMAX || op == IR_SMIN || op == IR_SMAX)
        return (Lowering){.build = ir_is_native_type(target, instruction->type) ? NULL : lower_extreme};
    return ir_has(instruction, OP_MAY_FAULT) ? division_lowering(target, instruction) : (Lowering){0};
}
