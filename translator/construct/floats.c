#include "construct/floats.h"

#include "support/number.h"

IrValue *ir_magnitude_bits(IrBuilder *builder, IrValue *x)
{
    uint64_t sign = float_format(ir_scalar_bits(x->type)).sign;
    return ir_with(builder, IR_AND, ir_to_bits(builder, x), (int64_t)(sign - 1));
}

IrValue *ir_is_nan(IrBuilder *builder, IrValue *x)
{
    return ir_fcmp(builder, IR_UNORDERED, x, x);
}

IrValue *ir_float_ordinal(IrBuilder *builder, IrValue *x)
{
    IrValue *magnitude = ir_magnitude_bits(builder, x);
    return ir_select(builder, ir_icmp_with(builder, IR_SLT, ir_to_bits(builder, x), 0),
                     ir_negate(builder, magnitude), magnitude);
}

/* A signed integer in the order of the floats, with -0 just below +0. */
static IrValue *rank(IrBuilder *builder, IrValue *x)
{
    IrValue *magnitude = ir_magnitude_bits(builder, x);
    return ir_select(builder, ir_icmp_with(builder, IR_SLT, ir_to_bits(builder, x), 0),
                     ir_not(builder, magnitude), magnitude);
}

IrValue *ir_float_extreme(IrBuilder *builder, IrValue *x, IrValue *y, bool is_maximum, bool ignores_nan)
{
    IrValue *result = ir_select(
        builder, ir_icmp(builder, is_maximum ? IR_SGT : IR_SLT, rank(builder, x), rank(builder, y)), x, y);
    result = ir_select(builder, ir_is_nan(builder, x), ignores_nan ? y : x, result);
    return ir_select(builder, ir_is_nan(builder, y), ignores_nan ? x : y, result);
}

IrValue *ir_polynomial(IrBuilder *builder, IrValue *x, const double *coefficients, size_t count)
{
    IrValue *sum = ir_real_like(builder, x, coefficients[--count]);
    while (count)
        sum = ir_ternary(builder, IR_FMULADD, sum, x, ir_real_like(builder, x, coefficients[--count]));
    return sum;
}
