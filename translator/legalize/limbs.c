#include "legalize/limbs.h"

/* Returns the sum, and adds its carry to `carries`. */
static IrValue *add_carrying(IrBuilder *builder, IrValue *x, IrValue *y, IrValue **carries)
{
    IrValue *sum = ir_add(builder, x, y);
    if (sum != x && sum != y)
        *carries = ir_add(
            builder, *carries,
            ir_select(builder, ir_icmp(builder, IR_LT, sum, x), ir_word(builder, 1), ir_word(builder, 0)));
    return sum;
}

IrValue **limbs_add(IrBuilder *builder, IrValue **x, IrValue **y, uint32_t count, bool subtracts)
{
    IrValue **sum = ir_values(builder, count);
    IrValue *carry = ir_word(builder, subtracts);
    for (uint32_t i = 0; i < count; i++) {
        IrValue *incoming = carry;
        carry = ir_word(builder, 0);
        sum[i] = add_carrying(builder, x[i], subtracts ? ir_not(builder, y[i]) : y[i], &carry);
        sum[i] = add_carrying(builder, sum[i], incoming, &carry);
    }
    return sum;
}

IrValue **limbs_multiply(IrBuilder *builder, IrValue **x, IrValue **y, uint32_t count)
{
    IrValue **product = ir_values(builder, count);
    for (uint32_t i = 0; i < count; i++)
        product[i] = ir_word(builder, 0);
    for (uint32_t i = 0; i < count; i++) {
        IrValue *carry = ir_word(builder, 0);
        for (uint32_t j = 0; i + j < count; j++) {
            IrValue *incoming = carry;
            carry = ir_binary(builder, IR_UMULHI, x[i], y[j]);
            product[i + j] = add_carrying(builder, product[i + j], ir_mul(builder, x[i], y[j]), &carry);
            product[i + j] = add_carrying(builder, product[i + j], incoming, &carry);
        }
    }
    return product;
}

/* Whole limbs move in steps of 1, 2, 4... as the distance's bits say, and then the bits move between
 * neighbours. */
IrValue **limbs_shift(IrBuilder *builder, IrOp op, IrValue **x, IrValue *distance, uint32_t count)
{
    bool is_left = op == IR_SHL;
    IrValue *fill = op == IR_ASHR ? ir_with(builder, IR_ASHR, x[count - 1], 31) : ir_word(builder, 0);
    /* In this order the bits always move towards index 0, with the fill past the end. */
    IrValue **limbs = ir_values(builder, count + 1);
    for (uint32_t i = 0; i < count; i++)
        limbs[i] = x[is_left ? count - 1 - i : i];
    limbs[count] = fill;
    for (uint32_t step = 1; step < count; step *= 2) {
        IrValue *moves =
            ir_icmp_with(builder, IR_NE, ir_with(builder, IR_AND, distance, 32 * (int64_t)step), 0);
        for (uint32_t i = 0; i < count; i++)
            limbs[i] = ir_select(builder, moves, limbs[MINIMUM(i + step, count)], limbs[i]);
    }
    IrOp forwards = is_left ? IR_SHL : IR_LSHR;
    IrOp backwards = is_left ? IR_LSHR : IR_SHL;
    IrValue *bits = ir_with(builder, IR_AND, distance, 31);
    IrValue *rest = ir_with(builder, IR_XOR, bits, 31);
    IrValue **result = ir_values(builder, count);
    for (uint32_t i = 0; i < count; i++) {
        result[is_left ? count - 1 - i : i] =
            ir_or(builder, ir_binary(builder, forwards, limbs[i], bits),
                  ir_binary(builder, backwards, ir_with(builder, backwards, limbs[i + 1], 1), rest));
    }
    return result;
}

IrValue *limbs_compare(IrBuilder *builder, unsigned predicate, IrValue **x, IrValue **y, uint32_t count)
{
    IrValue *result = ir_constant(builder->module, builder->module->i1, predicate & IR_EQ);
    for (uint32_t i = 0; i < count; i++) {
        unsigned limb_predicate = i + 1 < count ? predicate & IR_ORDERED : predicate;
        IrValue *holds = ir_icmp(builder, limb_predicate, x[i], y[i]);
        if (predicate == IR_EQ || predicate == IR_NE)
            result = ir_binary(builder, predicate == IR_EQ ? IR_AND : IR_OR, result, holds);
        else
            result = i ? ir_select(builder, ir_icmp(builder, IR_EQ, x[i], y[i]), result, holds) : holds;
    }
    return result;
}
