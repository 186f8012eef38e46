/* Builtins that take a vector for a point or a direction. OpenCL lets their products be fused. */
#include <math.h>

#include "construct/floats.h"
#include "expand/expander.h"
#include "support/number.h"

static IrValue *dot(IrBuilder *builder, IrValue *x, IrValue *y)
{
    IrValue *sum = ir_fmul(builder, ir_lane(builder, x, 0), ir_lane(builder, y, 0));
    for (uint32_t i = 1; i < ir_lane_count(x->type); i++)
        sum = ir_multiply_add(builder, ir_lane(builder, x, i), ir_lane(builder, y, i), sum);
    return sum;
}

static IrValue *expand_dot(const Expansion *expansion)
{
    return dot(expansion->builder, expansion->arguments[0], expansion_operand(expansion, 1));
}
EXPANDER(DOT, expand_dot);

static IrValue *expand_legacy_dot(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *products = expand_legacy_product(builder, expansion->arguments[0], expansion->arguments[1]);
    return expand_reduction(builder, ATOMIC_FADD, NULL, products);
}
EXPANDER(LEGACY_DOT, expand_legacy_dot);

static IrValue *expand_cross(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *x = expansion->arguments[0];
    IrValue *y = expansion->arguments[1];
    IrValue *lanes[4] = {[3] = ir_zero(builder->module, expansion->result->element)};
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t next = (i + 1) % 3;
        uint32_t last = (i + 2) % 3;
        IrValue *subtracted = ir_fmul(builder, ir_lane(builder, x, last), ir_lane(builder, y, next));
        lanes[i] = ir_multiply_add(builder, ir_lane(builder, x, next), ir_lane(builder, y, last),
                                   ir_unary(builder, IR_FNEG, subtracted));
    }
    return ir_compose(builder, expansion->result, lanes);
}
EXPANDER(CROSS, expand_cross);

/* The square of a half always fits a float. */
static IrValue *at_least_float(IrBuilder *builder, IrValue *x)
{
    return ir_resize_float(builder, x, MAXIMUM(ir_scalar_bits(x->type), 32));
}

static bool may_square_as_it_is(const Expansion *expansion)
{
    return expansion->builtin.is_native || expansion->builder->float_flags & FLAG_APPROXIMATE;
}

static IrValue *largest_lane(IrBuilder *builder, IrValue *x)
{
    return expand_reduction(builder, ATOMIC_FMAX, NULL, ir_unary(builder, IR_FABS, x));
}

/* A power of two near the largest lane, and its inverse; both are normal numbers. In that unit, the squares
 * that matter neither overflow nor vanish. */
typedef struct Unit {
    IrValue *size, *inverse;
} Unit;

static Unit unit_near(IrBuilder *builder, IrValue *largest)
{
    FloatFormat format = float_format(largest->type->bits);
    int64_t step = (int64_t)1 << format.fraction_bits % 32;
    int64_t twice_bias = 2 * (int64_t)format.bias * step;
    IrValue *exponent = ir_with(builder, IR_AND, ir_top_word(builder, largest), twice_bias + step);
    exponent = ir_with(builder, IR_UMIN, ir_with(builder, IR_UMAX, exponent, step), twice_bias - step);
    IrValue *inverse = ir_sub(builder, ir_word(builder, twice_bias), exponent);
    IrValue *zero = ir_real_like(builder, largest, 0);
    return (Unit){ir_with_top_word(builder, zero, exponent), ir_with_top_word(builder, zero, inverse)};
}

static IrValue *scaled(IrBuilder *builder, IrValue *x, IrValue *factor)
{
    return ir_fmul(builder, x, ir_broadcast(builder, factor, x->type));
}

static IrValue *plain_length(IrBuilder *builder, IrValue *x)
{
    return ir_unary(builder, IR_SQRT, dot(builder, x, x));
}

static IrValue *expand_length(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *x = expansion->arguments[0];
    if (expansion->count > 1)
        x = ir_fsub(builder, x, expansion_operand(expansion, 1));
    uint32_t bits = ir_scalar_bits(x->type);
    if (may_square_as_it_is(expansion) || bits == 16)
        return ir_resize_float(builder, plain_length(builder, at_least_float(builder, x)), bits);
    Unit unit = unit_near(builder, largest_lane(builder, x));
    return ir_fmul(builder, plain_length(builder, scaled(builder, x, unit.inverse)), unit.size);
}
EXPANDER(LENGTH, expand_length);

/* The same direction, at a size that can be squared. Infinite lanes count as 1, and the others then as 0. */
static IrValue *moderate(IrBuilder *builder, IrValue *x)
{
    IrValue *largest = largest_lane(builder, x);
    IrValue *factor = ir_select(builder, ir_fcmp_with(builder, IR_EQ, largest, INFINITY),
                                ir_real_like(builder, largest, 0), unit_near(builder, largest).inverse);
    return ir_select(builder, ir_fcmp_with(builder, IR_EQ, ir_unary(builder, IR_FABS, x), INFINITY),
                     expand_copysign(builder, ir_real_like(builder, x, 1), x), scaled(builder, x, factor));
}

static IrValue *expand_normalize(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *x = at_least_float(builder, expansion_operand(expansion, 0));
    if (!may_square_as_it_is(expansion))
        x = moderate(builder, x);
    IrValue *square = dot(builder, x, x);
    IrValue *is_zero = ir_fcmp_with(builder, IR_EQ, square, 0);
    square = ir_select(builder, is_zero, ir_real_like(builder, square, 1), square);
    x = scaled(builder, x, ir_unary(builder, IR_RSQRT, square));
    return ir_resize_float(builder, x, ir_scalar_bits(expansion->result));
}
EXPANDER(NORMALIZE, expand_normalize);
