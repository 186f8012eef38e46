/* The functions of special.def, each computed in its own precision. Most are an elementary function times a
 * smooth one, which is a Chebyshev series; a float needs only the first of its terms. Bessel's functions
 * follow Abramowitz and Stegun, "Handbook of Mathematical Functions" (1964), sections 9.1 and 9.2. */
#include <math.h>

#include "builtins/variants.h"
#include "construct/floats.h"
#include "expand/maths.h"

#define TWO_OVER_PI 0.6366197723675814
#define ROOT_OF_TWO 1.4142135623730951
#define RECIPROCAL_ROOT_OF_PI 0.5641895835477563

/* A number that is as good as infinite for a series, and that a float may still be divided by. */
#define FAR 0x1p100

typedef struct Series {
    const double *terms;
    size_t count;
} Series;

#define SERIES(name, ...)                                                                                    \
    static const double all_##name[] = {__VA_ARGS__};                                                        \
    static const Series name = {all_##name, COUNT_OF(all_##name)};
#include "expand/series.def"
#undef SERIES

/* Clenshaw's recurrence, for t from -1 to 1. */
static IrValue *sum_series(IrBuilder *builder, const Series *series, IrValue *t)
{
    size_t count = series->count;
    while (t->type->bits == 32 && fabs(series->terms[count - 1]) < 0x1p-28 * fabs(series->terms[0]))
        count--;
    IrValue *twice = ir_fadd(builder, t, t);
    IrValue *sum = ir_real_like(builder, t, series->terms[--count]);
    IrValue *earlier = ir_real_like(builder, t, 0);
    while (count--) {
        IrValue *rest = expand_from_real(builder, IR_FSUB, series->terms[count], earlier);
        earlier = sum;
        sum = ir_multiply_add(builder, count ? twice : t, sum, rest);
    }
    return sum;
}

static IrValue *scale_and_shift(IrBuilder *builder, IrValue *x, double factor, double term)
{
    return ir_multiply_add(builder, x, ir_real_like(builder, x, factor), ir_real_like(builder, x, term));
}

/* Unlike minnum, it keeps a NaN. */
static IrValue *at_most(IrBuilder *builder, IrValue *x, double limit)
{
    return expand_real_if(builder, ir_fcmp_with(builder, IR_GT, x, limit), limit, x);
}

static IrValue *sum_over_half_line(IrBuilder *builder, const Series *series, double middle, IrValue *size)
{
    size = at_most(builder, size, FAR);
    return sum_series(builder, series,
                      ir_fdiv(builder, ir_with_real(builder, IR_FSUB, size, middle),
                              ir_with_real(builder, IR_FADD, size, middle)));
}

static IrValue *accurate(Expander *expander, MathFunction function, IrValue *x)
{
    return expand_accurate(expander, function, x, NULL);
}

/* exp(factor * size^2), for a power of two. Rounding the square would cost as many digits as it has before
 * its point, so it is taken as an exact part and a small one. */
static IrValue *exponential_of_square(Expander *expander, IrValue *size, double factor)
{
    IrBuilder *builder = &expander->builder;
    size = at_most(builder, size, 40); /* Beyond it, every result is zero or infinite. */
    IrValue *steps = ir_unary(builder, IR_FLOOR, ir_with_real(builder, IR_FMUL, size, 64));
    IrValue *high = ir_with_real(builder, IR_FMUL, steps, 1.0 / 64);
    IrValue *parts[] = {ir_fmul(builder, high, high),
                        ir_fmul(builder, ir_fsub(builder, size, high), ir_fadd(builder, size, high))};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = accurate(expander, MATH_EXP, ir_with_real(builder, IR_FMUL, parts[i], factor));
    return ir_fmul(builder, parts[0], parts[1]);
}

static IrValue *erfcx_of_size(IrBuilder *builder, IrValue *size)
{
    return ir_fdiv(builder, sum_over_half_line(builder, &erfcx_terms, 3, size),
                   ir_with_real(builder, IR_FADD, size, 0.5));
}

static IrValue *scaled_erfc(Expander *expander, IrValue *x)
{
    IrBuilder *builder = &expander->builder;
    IrValue *size = ir_unary(builder, IR_FABS, x);
    IrValue *positive = erfcx_of_size(builder, size);
    Choice choice = expand_if(builder, ir_fcmp_with(builder, IR_LT, x, 0));
    IrValue *growth = exponential_of_square(expander, size, 1);
    expand_else(&choice, ir_fsub(builder, ir_fadd(builder, growth, growth), positive));
    return expand_end_if(&choice, positive);
}

static IrValue *normal_distribution(Expander *expander, IrValue *x)
{
    IrBuilder *builder = &expander->builder;
    IrValue *size = ir_unary(builder, IR_FABS, x);
    IrValue *scaled = erfcx_of_size(builder, ir_with_real(builder, IR_FMUL, size, ROOT_OF_TWO / 2));
    IrValue *tail = ir_fmul(builder, ir_with_real(builder, IR_FMUL, scaled, 0.5),
                            exponential_of_square(expander, size, -0.5));
    IrValue *result = ir_select(builder, ir_fcmp_with(builder, IR_GT, x, 0),
                                expand_from_real(builder, IR_FSUB, 1, tail), tail);
    return expand_real_if(builder, ir_fcmp_with(builder, IR_EQ, x, 0), 0.5, result);
}

/* erfinv(x), given 1 - x and 1 + x as well. Divided by x, it is a smooth function of -log(1 - x^2): Giles,
 * "Approximating the erfinv function" (2010). */
static IrValue *invert_erf(Expander *expander, IrValue *x, IrValue *to_one, IrValue *from_minus_one)
{
    IrBuilder *builder = &expander->builder;
    IrValue *w =
        ir_unary(builder, IR_FNEG, accurate(expander, MATH_LOG, ir_fmul(builder, to_one, from_minus_one)));
    Choice choice = expand_if(builder, ir_fcmp_with(builder, IR_GT, w, 4));
    IrValue *root = ir_unary(builder, IR_SQRT, w);
    IrValue *t = ir_with_real(builder, IR_FSUB, expand_from_real(builder, IR_FDIV, 4, root), 9.0 / 8);
    IrValue *tail = ir_fmul(builder, root, sum_series(builder, &inverse_tail_terms, t));
    expand_else(&choice, ir_select(builder, ir_fcmp_with(builder, IR_EQ, w, INFINITY), w, tail));
    IrValue *centre = sum_series(builder, &inverse_centre_terms, scale_and_shift(builder, w, 0.5, -1));
    return ir_fmul(builder, x, expand_end_if(&choice, centre));
}

static IrValue *inverse_erf(Expander *expander, IrValue *x)
{
    IrValue *to_one = expand_from_real(&expander->builder, IR_FSUB, 1, x);
    return invert_erf(expander, x, to_one, ir_with_real(&expander->builder, IR_FADD, x, 1));
}

static IrValue *inverse_erfc(Expander *expander, IrValue *y)
{
    IrValue *x = expand_from_real(&expander->builder, IR_FSUB, 1, y);
    return invert_erf(expander, x, y, expand_from_real(&expander->builder, IR_FSUB, 2, y));
}

static IrValue *inverse_normal_distribution(Expander *expander, IrValue *p)
{
    IrBuilder *builder = &expander->builder;
    IrValue *y = ir_fadd(builder, p, p);
    IrValue *x = ir_with_real(builder, IR_FSUB, y, 1);
    return ir_with_real(builder, IR_FMUL,
                        invert_erf(expander, x, expand_from_real(builder, IR_FSUB, 2, y), y), ROOT_OF_TWO);
}

/* The exponential comes in two equal factors, which overflow no sooner than the result. */
static IrValue *modified_bessel(Expander *expander, unsigned order, IrValue *x)
{
    IrBuilder *builder = &expander->builder;
    IrValue *size = at_most(builder, ir_unary(builder, IR_FABS, x), 1000);
    IrValue *shifted = ir_with_real(builder, IR_FADD, size, 1);
    IrValue *rest = ir_fmul(builder, sum_over_half_line(builder, order ? &i1_terms : &i0_terms, 7, size),
                            ir_unary(builder, IR_RSQRT, shifted));
    if (order)
        rest = ir_fmul(builder, rest, ir_fdiv(builder, size, shifted));
    IrValue *half = accurate(expander, MATH_EXP, ir_with_real(builder, IR_FMUL, size, 0.5));
    IrValue *result = ir_fmul(builder, ir_fmul(builder, half, rest), half);
    return order ? expand_copysign(builder, result, x)
                 : expand_real_if(builder, ir_fcmp_with(builder, IR_EQ, x, 0), 1, result);
}

/* Which of Bessel's functions: J or Y, of order 0 or 1. */
typedef struct Bessel {
    bool is_second_kind;
    unsigned order;
} Bessel;

static IrValue *bessel_below_three(Expander *expander, Bessel which, IrValue *x)
{
    IrBuilder *builder = &expander->builder;
    IrValue *square = ir_fmul(builder, x, x);
    IrValue *t = scale_and_shift(builder, square, 2.0 / 9, -1);
    IrValue *first_kind = which.order
                              ? ir_fmul(builder, x, sum_series(builder, &j1_terms, t))
                              : expand_from_real(builder, IR_FSUB, 1,
                                                 ir_fmul(builder, square, sum_series(builder, &j0_terms, t)));
    if (!which.is_second_kind)
        return first_kind;
    IrValue *singular = ir_fmul(builder, accurate(expander, MATH_LOG, x), first_kind);
    IrValue *regular = sum_series(builder, which.order ? &y1_terms : &y0_terms, t);
    if (which.order)
        regular = ir_fsub(builder, ir_fmul(builder, x, regular),
                          expand_from_real(builder, IR_FDIV, TWO_OVER_PI, x));
    IrValue *result = ir_multiply_add(builder, singular, ir_real_like(builder, x, TWO_OVER_PI), regular);
    return expand_real_if(builder, ir_fcmp_with(builder, IR_EQ, x, 0), -INFINITY, result);
}

/* Hankel's form. The angle is x less an odd number of eighths of a turn, and each of its waves is a sum of
 * those of x. */
static IrValue *bessel_above_three(Expander *expander, Bessel which, IrValue *x)
{
    IrBuilder *builder = &expander->builder;
    IrValue *reciprocal = expand_from_real(builder, IR_FDIV, 1, at_most(builder, x, FAR));
    IrValue *t = scale_and_shift(builder, reciprocal, 6, -1);
    IrValue *p = sum_series(builder, which.order ? &p1_terms : &p0_terms, t);
    IrValue *q = ir_fmul(builder, reciprocal, sum_series(builder, which.order ? &q1_terms : &q0_terms, t));
    IrValue *sine = accurate(expander, MATH_SIN, x);
    IrValue *cosine = accurate(expander, MATH_COS, x);
    IrValue *wave = ir_fadd(builder, sine, cosine);
    IrValue *quarter_behind = ir_fsub(builder, sine, cosine);
    for (unsigned i = 0; i < which.order + which.is_second_kind; i++) {
        IrValue *half_behind = ir_unary(builder, IR_FNEG, wave);
        wave = quarter_behind;
        quarter_behind = half_behind;
    }
    IrValue *sum = ir_fsub(builder, ir_fmul(builder, p, wave), ir_fmul(builder, q, quarter_behind));
    IrValue *amplitude =
        ir_with_real(builder, IR_FMUL, ir_unary(builder, IR_RSQRT, x), RECIPROCAL_ROOT_OF_PI);
    IrValue *product = ir_fmul(builder, amplitude, sum);
    return expand_real_if(builder, ir_fcmp_with(builder, IR_EQ, x, INFINITY), 0, product);
}

/* A negative x gives Y its NaN, by the logarithm. J needs an x without a sign. */
static IrValue *bessel(Expander *expander, Bessel which, IrValue *x)
{
    Choice choice = expand_if(&expander->builder, ir_fcmp_with(&expander->builder, IR_GT, x, 3));
    expand_else(&choice, bessel_above_three(expander, which, x));
    return expand_end_if(&choice, bessel_below_three(expander, which, x));
}

static IrValue *has_sign(IrBuilder *builder, IrValue *x)
{
    return ir_icmp_with(builder, IR_SLT, ir_top_word(builder, x), 0);
}

/* 2 k / x, by a division of its own: the error of one reciprocal would add up over the orders. */
static IrValue *recurrence_factor(IrBuilder *builder, IrValue *order, IrValue *x)
{
    IrValue *k = ir_cast(builder, IR_UITOFP, order, x->type);
    return ir_fdiv(builder, ir_fadd(builder, k, k), at_most(builder, x, FAR));
}

/* Goes up from orders 0 and 1 by f(k + 1) = 2 k / x * f(k) - f(k - 1), until that overflows. */
static IrValue *raise_order(Expander *expander, bool is_second_kind, IrValue *order, IrValue *x)
{
    IrBuilder *builder = &expander->builder;
    IrValue *start[] = {ir_word(builder, 0), bessel(expander, (Bessel){is_second_kind, 0}, x),
                        bessel(expander, (Bessel){is_second_kind, 1}, x)};
    IrLoop loop = ir_begin_loop(builder, COUNT_OF(start), start);
    IrValue *value = loop.variables[1];
    IrValue *following = loop.variables[2];
    ir_loop_while(builder, &loop,
                  ir_and(builder, ir_icmp(builder, IR_LT, loop.variables[0], order),
                         ir_fcmp_with(builder, IR_GT, value, -INFINITY)));
    IrValue *k = ir_with(builder, IR_ADD, loop.variables[0], 1);
    IrValue *product = ir_fmul(builder, recurrence_factor(builder, k, x), following);
    ir_end_loop(builder, &loop, (IrValue *[]){k, following, ir_fsub(builder, product, value)});
    return value;
}

/* Above an order of x, J decays and the recurrence is stable only downwards. This multiplies `value`, of
 * order `from`, by the ratios of neighbours up to order `to`. They come from a continued fraction, begun far
 * enough above `to` to have forgotten its start. */
static IrValue *decay_to_order(IrBuilder *builder, IrValue *value, IrValue *from, IrValue *to, IrValue *x)
{
    IrValue *root = ir_unary(builder, IR_SQRT, ir_cast(builder, IR_UITOFP, to, builder->module->f32));
    IrValue *margin =
        ir_cast(builder, IR_FPTOUI, scale_and_shift(builder, root, 4, 16), builder->module->i32);
    IrValue *top = ir_select(builder, ir_icmp(builder, IR_LT, from, to), ir_add(builder, to, margin), from);
    IrLoop loop = ir_begin_loop(builder, 3, (IrValue *[]){top, ir_real_like(builder, x, 0), value});
    IrValue *k = loop.variables[0];
    IrValue *product = loop.variables[2];
    ir_loop_while(builder, &loop, ir_icmp(builder, IR_GT, k, from));
    IrValue *ratio = expand_from_real(builder, IR_FDIV, 1,
                                      ir_fsub(builder, recurrence_factor(builder, k, x), loop.variables[1]));
    IrValue *next =
        ir_select(builder, ir_icmp(builder, IR_LE, k, to), ir_fmul(builder, product, ratio), product);
    ir_end_loop(builder, &loop, (IrValue *[]){ir_with(builder, IR_SUB, k, 1), ratio, next});
    return product;
}

static IrValue *first_kind_of_order(Expander *expander, IrValue *order, IrValue *size)
{
    IrBuilder *builder = &expander->builder;
    IrValue *whole =
        ir_cast(builder, IR_FPTOUI, ir_with_real(builder, IR_MINNUM, size, 0x1p31), builder->module->i32);
    IrValue *turning_point = ir_binary(builder, IR_UMIN, order, whole);
    return decay_to_order(builder, raise_order(expander, false, turning_point, size), turning_point, order,
                          size);
}

/* An odd order changes its sign with that of the order, and for J with that of x. */
static IrValue *bessel_of_order(Expander *expander, bool is_second_kind, IrValue *n, IrValue *x)
{
    IrBuilder *builder = &expander->builder;
    IrValue *order = ir_binary(builder, IR_SMAX, n, ir_negate(builder, n));
    IrValue *is_reflected = ir_icmp_with(builder, IR_SLT, n, 0);
    if (!is_second_kind)
        is_reflected = ir_xor(builder, is_reflected, has_sign(builder, x));
    IrValue *value = is_second_kind ? raise_order(expander, true, order, x)
                                    : first_kind_of_order(expander, order, ir_unary(builder, IR_FABS, x));
    return expand_negated_if(builder, ir_and(builder, is_reflected, ir_resize(builder, n, 1, false)), value);
}

static IrValue *wave_of_turns(Expander *expander, MathFunction function, IrValue *turns)
{
    IrBuilder *builder = &expander->builder;
    IrValue *part =
        expand_copysign(builder, ir_fsub(builder, turns, ir_unary(builder, IR_FTRUNC, turns)), turns);
    return accurate(expander, function, ir_fadd(builder, part, part));
}

static IrValue *scale_by_real(IrBuilder *builder, IrValue *x, IrValue *y)
{
    IrValue *bounded = ir_with_real(builder, IR_MINNUM, ir_with_real(builder, IR_MAXNUM, y, -0x1p20), 0x1p20);
    IrValue *exponent =
        ir_cast(builder, IR_FPTOSI, ir_unary(builder, IR_RINT, bounded), builder->module->i32);
    IrValue *are_infinite = ir_and(builder, expand_classify(builder, x, CLASS_INFINITE),
                                   expand_classify(builder, y, CLASS_INFINITE));
    IrValue *is_invalid = ir_or(builder, ir_is_nan(builder, y), are_infinite);
    return expand_real_if(builder, is_invalid, NAN, ir_binary(builder, IR_LDEXP, x, exponent));
}

/* x is the last operand. */
static IrValue *evaluate(Expander *expander, SpecialFunction function, IrValue *first, IrValue *x)
{
    IrBuilder *builder = &expander->builder;
    switch (function) {
    case SPECIAL_RCBRT: return expand_from_real(builder, IR_FDIV, 1, accurate(expander, MATH_CBRT, x));
    case SPECIAL_ERFCX: return scaled_erfc(expander, x);
    case SPECIAL_ERFINV: return inverse_erf(expander, x);
    case SPECIAL_ERFCINV: return inverse_erfc(expander, x);
    case SPECIAL_NORMCDF: return normal_distribution(expander, x);
    case SPECIAL_NORMCDFINV: return inverse_normal_distribution(expander, x);
    case SPECIAL_I0: return modified_bessel(expander, 0, x);
    case SPECIAL_I1: return modified_bessel(expander, 1, x);
    case SPECIAL_J0: return bessel(expander, (Bessel){false, 0}, ir_unary(builder, IR_FABS, x));
    case SPECIAL_J1: {
        IrValue *value = bessel(expander, (Bessel){false, 1}, ir_unary(builder, IR_FABS, x));
        return expand_negated_if(builder, has_sign(builder, x), value);
    }
    case SPECIAL_Y0: return bessel(expander, (Bessel){true, 0}, x);
    case SPECIAL_Y1: return bessel(expander, (Bessel){true, 1}, x);
    case SPECIAL_JN: return bessel_of_order(expander, false, first, x);
    case SPECIAL_YN: return bessel_of_order(expander, true, first, x);
    case SPECIAL_SIN_OF_TURNS: return wave_of_turns(expander, MATH_SINPI, x);
    case SPECIAL_COS_OF_TURNS: return wave_of_turns(expander, MATH_COSPI, x);
    default: return scale_by_real(builder, first, x);
    }
}

static IrValue *widened_lane(IrBuilder *builder, IrValue *operand, uint32_t index)
{
    IrValue *lane = ir_lane(builder, operand, index);
    return lane->type->bits < 32 ? ir_resize_float(builder, lane, 32) : lane;
}

/* Like the library's code, it is never relaxed. */
static IrValue *expand_special(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrType *type = expansion->result;
    IrValue **lanes = ir_values(builder, ir_lane_count(type));
    uint16_t flags = builder->float_flags;
    builder->float_flags = 0;
    for (uint32_t i = 0; i < ir_lane_count(type); i++) {
        IrValue *first = widened_lane(builder, expansion->arguments[0], i);
        IrValue *last = expansion->count > 1 ? widened_lane(builder, expansion->arguments[1], i) : first;
        IrValue *result = evaluate(expansion->expander, expansion->builtin.variant, first, last);
        if (expansion->builtin.compares) /* See SPECIAL in builtins.def. */
            result = expand_real_if(builder, ir_icmp_with(builder, IR_SLT, first, 0), NAN, result);
        lanes[i] = ir_resize_float(builder, result, ir_scalar_bits(type));
    }
    builder->float_flags = flags;
    return ir_from_lanes(builder, type, lanes);
}
EXPANDER(SPECIAL, expand_special);
