/* Builtins that take a vector for a point or a direction. OpenCL lets their products be fused. */
#include <float.h>
#include <math.h>

#include "construct/floats.h"
#include "expand/expander.h"
#include "support/number.h"

/* `sum` may be NULL. */
static IrValue *add_products(IrBuilder *builder, IrValue *x, IrValue *y, IrValue *sum)
{
    for (uint32_t i = 0; i < ir_lane_count(x->type); i++) {
        IrValue *factors[] = {ir_lane(builder, x, i), ir_lane(builder, y, i)};
        sum = sum ? ir_multiply_add(builder, factors[0], factors[1], sum)
                  : ir_fmul(builder, factors[0], factors[1]);
    }
    return sum;
}

static IrValue *dot(IrBuilder *builder, IrValue *x, IrValue *y)
{
    return add_products(builder, x, y, NULL);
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

/* The exponent field of a float in its top word, whose lowest bit is `step`. */
typedef struct Exponent {
    IrValue *field;
    int64_t step, all_ones;
} Exponent;

/* In units of that power of two, the squares that matter neither overflow nor vanish. */
static Exponent largest_exponent(IrBuilder *builder, IrValue *x)
{
    FloatFormat format = float_format(ir_scalar_bits(x->type));
    int64_t step = (int64_t)1 << format.fraction_bits % 32;
    int64_t all_ones = (2 * (int64_t)format.bias + 1) * step;
    IrValue *largest = expand_reduction(builder, ATOMIC_FMAX, NULL, ir_unary(builder, IR_FABS, x));
    return (Exponent){ir_with(builder, IR_AND, ir_top_word(builder, largest), all_ones), step, all_ones};
}

static IrValue *power_like(IrBuilder *builder, const IrValue *model, IrValue *field)
{
    return ir_with_top_word(builder, ir_zero(builder->module, ir_scalar_type(model->type)), field);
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
    /* Both the unit and its inverse must be normal numbers. */
    Exponent exponent = largest_exponent(builder, x);
    int64_t twice_bias = exponent.all_ones - exponent.step;
    IrValue *unit = ir_with(builder, IR_UMIN, ir_with(builder, IR_UMAX, exponent.field, exponent.step),
                            twice_bias - exponent.step);
    IrValue *inverse = power_like(builder, x, ir_sub(builder, ir_word(builder, twice_bias), unit));
    return ir_fmul(builder, plain_length(builder, scaled(builder, x, inverse)), power_like(builder, x, unit));
}
EXPANDER(LENGTH, expand_length);

/* The same direction, at a size that can be squared. Infinite lanes count as 1; the factor is then 0, and so
 * are the others. */
static IrValue *moderate(IrBuilder *builder, IrValue *x)
{
    Exponent exponent = largest_exponent(builder, x);
    IrValue *inverse = ir_with(builder, IR_XOR, exponent.field, exponent.all_ones);
    IrValue *factor =
        power_like(builder, x, ir_with(builder, IR_UMIN, inverse, exponent.all_ones - exponent.step));
    return ir_select(builder, ir_fcmp_with(builder, IR_EQ, ir_unary(builder, IR_FABS, x), INFINITY),
                     expand_copysign(builder, ir_real_like(builder, x, 1), x), scaled(builder, x, factor));
}

/* The zero vector stays as it is, so its square must not be zero. */
static IrValue *expand_normalize(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *x = at_least_float(builder, expansion_operand(expansion, 0));
    IrValue *square = NULL;
    if (may_square_as_it_is(expansion)) {
        square = dot(builder, x, x);
        square = ir_select(builder, ir_fcmp_with(builder, IR_EQ, square, 0), ir_real_like(builder, square, 1),
                           square);
    } else {
        x = moderate(builder, x);
        IrValue *negligible = ir_float_constant(builder->module, ir_scalar_type(x->type),
                                                ir_scalar_bits(x->type) == 64 ? DBL_MIN : FLT_MIN);
        square = add_products(builder, x, x, negligible);
    }
    x = scaled(builder, x, ir_unary(builder, IR_RSQRT, square));
    return ir_resize_float(builder, x, ir_scalar_bits(expansion->result));
}
EXPANDER(NORMALIZE, expand_normalize);
