/* Builtins that take a vector for a point or a direction. OpenCL lets their products be fused. */
#include <float.h>
#include <math.h>

#include "builtins/variants.h"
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

static IrValue *expand_half_dot(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue **arguments = expansion->arguments;
    IrValue *x = ir_resize_float(builder, arguments[0], 32);
    return add_products(builder, x, ir_resize_float(builder, expansion_operand(expansion, 1), 32),
                        arguments[2]);
}
EXPANDER(HALF_DOT, expand_half_dot);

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
        IrValue *addend = ir_unary(builder, IR_FNEG, subtracted);
        IrValue *factor = ir_lane(builder, y, last);
        lanes[i] = ir_multiply_add(builder, ir_lane(builder, x, next), factor, addend);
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

/* A power of two near the largest lane. Both it and its inverse are normal numbers. */
typedef struct Unit {
    IrValue *field; /* Of its exponent. */
    IrValue *inverse;
} Unit;

static Unit unit_for(IrBuilder *builder, IrValue *x)
{
    Exponent exponent = largest_exponent(builder, x);
    int64_t twice_bias = exponent.all_ones - exponent.step;
    IrValue *field = ir_with(builder, IR_UMIN, ir_with(builder, IR_UMAX, exponent.field, exponent.step),
                             twice_bias - exponent.step);
    return (Unit){field, power_like(builder, x, ir_sub(builder, ir_word(builder, twice_bias), field))};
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
    Unit unit = unit_for(builder, x);
    return ir_fmul(builder, plain_length(builder, scaled(builder, x, unit.inverse)),
                   power_like(builder, x, unit.field));
}
EXPANDER(LENGTH, expand_length);

/* Number `index` of a norm's terms. For an array that is an i32, and otherwise a constant. */
static IrValue *norm_term(const Expansion *expansion, uint32_t lane, IrValue *index)
{
    IrBuilder *builder = expansion->builder;
    IrType *type = expansion->result;
    if (expansion->builtin.variant & NORM_COUNT)
        return at_least_float(builder, ir_lane(builder, expansion->arguments[index->bits], lane));
    return at_least_float(builder, ir_load(builder, type,
                                           ir_index(builder, expansion->arguments[1], index, type->size),
                                           type->alignment));
}

/* The sum of the squares of the terms times `factor`, or without that their largest size. */
static IrValue *gather_term(IrBuilder *builder, IrValue *total, IrValue *term, IrValue *factor)
{
    if (!factor)
        return ir_binary(builder, IR_MAXNUM, total, ir_unary(builder, IR_FABS, term));
    term = ir_fmul(builder, term, factor);
    return ir_multiply_add(builder, term, term, total);
}

static IrValue *gather_terms(const Expansion *expansion, uint32_t lane, IrValue *factor)
{
    IrBuilder *builder = expansion->builder;
    uint32_t count = expansion->builtin.variant & NORM_COUNT;
    IrValue *total = at_least_float(builder, ir_zero(builder->module, ir_scalar_type(expansion->result)));
    for (uint32_t i = 0; i < count; i++)
        total = gather_term(builder, total, norm_term(expansion, lane, ir_word(builder, i)), factor);
    if (count)
        return total;
    IrLoop loop = ir_begin_loop(builder, 2, (IrValue *[]){ir_word(builder, 0), total});
    IrValue *index = loop.variables[0];
    ir_loop_while(builder, &loop, ir_icmp(builder, IR_SLT, index, expansion->arguments[0]));
    total = gather_term(builder, loop.variables[1], norm_term(expansion, lane, index), factor);
    ir_end_loop(builder, &loop, (IrValue *[]){ir_with(builder, IR_ADD, index, 1), total});
    return loop.variables[1];
}

/* An infinite term wins over a NaN. */
static IrValue *norm_of_lane(const Expansion *expansion, uint32_t lane)
{
    IrBuilder *builder = expansion->builder;
    IrValue *largest = gather_terms(expansion, lane, NULL);
    Unit unit = unit_for(builder, largest);
    IrValue *square = gather_terms(expansion, lane, unit.inverse);
    square = ir_select(builder, expand_classify(builder, largest, CLASS_INFINITE), largest, square);
    if (expansion->builtin.variant & NORM_IS_RECIPROCAL)
        return ir_fmul(builder, ir_unary(builder, IR_RSQRT, square), unit.inverse);
    return ir_fmul(builder, ir_unary(builder, IR_SQRT, square), power_like(builder, square, unit.field));
}

/* Like hypot, it is never relaxed. */
static IrValue *expand_norm(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrType *type = expansion->result;
    IrValue **lanes = ir_values(builder, ir_lane_count(type));
    uint16_t flags = builder->float_flags;
    builder->float_flags = 0;
    for (uint32_t i = 0; i < ir_lane_count(type); i++)
        lanes[i] = ir_resize_float(builder, norm_of_lane(expansion, i), ir_scalar_bits(type));
    builder->float_flags = flags;
    return ir_from_lanes(builder, type, lanes);
}
EXPANDER(NORM, expand_norm);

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
