/* The gamma function of a double. As exp(lgamma(x)) it would lose as many digits as the logarithm has before
 * its point, so every argument of an inexact step is kept exact here. The polynomials interpolate their
 * functions at Chebyshev nodes, to within 2^-59. */
#include <math.h>

#include "construct/floats.h"
#include "expand/expander.h"

#define PI 3.141592653589793

enum {
    SMALLEST_LARGE = 9,
    LARGEST_USEFUL = 190, /* Beyond it on either side, every result is infinite or zero. */
};

/* 1 / gamma(1 + t), for t from -0.5 to 0.5. */
static const double reciprocal_terms[] = {1,
                                          0.5772156649015329,
                                          -0.6558780715202539,
                                          -0.042002635034095515,
                                          0.1665386113822915,
                                          -0.04219773455552084,
                                          -0.00962197152787899,
                                          0.007218943245911072,
                                          -0.0011651675917944975,
                                          -0.00021524166229467653,
                                          0.0001280502813722699,
                                          -2.01349556850396e-05,
                                          -1.250484796492716e-06,
                                          1.1335045480626792e-06,
                                          -2.056750434568255e-07,
                                          4.939580133523849e-09,
                                          5.1041498417163275e-09};

/* gamma(x) / (x^(x - 0.5) * e^-x) in 1 / x, for large x. */
static const double stirling_terms[] = {2.5066282746310007,     0.20888568955256578,   0.00870357040072302,
                                        -0.00672109068230531,   -0.000575192049969261, 0.001965047583125032,
                                        0.00017895432057429448, -0.001528082722298217, 0.00013818692707491957,
                                        0.0013368131186993623};

/* Steps by gamma(x + 1) = x * gamma(x) between x and the nearest number to 1. Each factor is exact. */
static IrValue *gamma_of_small(IrBuilder *builder, IrValue *x)
{
    IrValue *one = ir_real_like(builder, x, 1);
    IrValue *whole = ir_unary(builder, IR_RINT, x);
    IrValue *is_above = ir_fcmp_with(builder, IR_GT, whole, 0);
    IrValue *count = ir_unary(builder, IR_FABS, ir_fsub(builder, whole, one));
    IrValue *step = ir_select(builder, is_above, ir_real_like(builder, x, -1), one);
    IrValue *factor = ir_select(builder, is_above, ir_fsub(builder, x, one), x);
    IrValue *product = one;
    for (int i = 0; i <= SMALLEST_LARGE; i++) {
        product = ir_select(builder, ir_fcmp_with(builder, IR_GT, count, i),
                            ir_fmul(builder, factor, product), product);
        factor = ir_fadd(builder, factor, step);
    }
    IrValue *reciprocal =
        ir_polynomial(builder, ir_fsub(builder, x, whole), reciprocal_terms, COUNT_OF(reciprocal_terms));
    return ir_fdiv(builder, ir_select(builder, is_above, product, one),
                   ir_select(builder, is_above, reciprocal, ir_fmul(builder, reciprocal, product)));
}

/* Stirling's formula, reflected for a negative x. Its power comes in two equal factors, which cannot
 * overflow. */
static IrValue *gamma_of_large(Expander *expander, IrValue *x)
{
    IrBuilder *builder = &expander->builder;
    IrValue *size = ir_with_real(builder, IR_MINNUM, ir_unary(builder, IR_FABS, x), LARGEST_USEFUL);
    IrValue *exponent = ir_with_real(builder, IR_FSUB, ir_with_real(builder, IR_FMUL, size, 0.5), 0.25);
    IrValue *power = expand_routine(expander, MATH_POW, (IrValue *[]){size, exponent});
    IrValue *decay = expand_routine(expander, MATH_EXP, (IrValue *[]){ir_unary(builder, IR_FNEG, size)});
    IrValue *series = ir_polynomial(builder, ir_fdiv(builder, ir_real_like(builder, x, 1), size),
                                    stirling_terms, COUNT_OF(stirling_terms));
    IrValue *others = ir_fmul(builder, ir_fmul(builder, power, decay), series);

    IrValue *sine = expand_routine(expander, MATH_SINPI, &x);
    IrValue *reflected = ir_fdiv(builder, ir_real_like(builder, x, PI),
                                 ir_fmul(builder, ir_fmul(builder, sine, size), others));
    return ir_select(builder, ir_fcmp_with(builder, IR_LT, x, 0), ir_fdiv(builder, reflected, power),
                     ir_fmul(builder, others, power));
}

IrValue *expand_gamma(Expander *expander, IrValue *x)
{
    IrBuilder *builder = &expander->builder;
    IrValue *is_large = ir_fcmp_with(builder, IR_GE, ir_unary(builder, IR_FABS, x), SMALLEST_LARGE);
    IrValue *result = ir_select(builder, is_large, gamma_of_large(expander, x), gamma_of_small(builder, x));
    IrValue *is_pole = ir_and(builder, ir_fcmp_with(builder, IR_LT, x, 0),
                              ir_fcmp(builder, IR_EQ, x, ir_unary(builder, IR_FLOOR, x)));
    return ir_select(builder, is_pole, ir_real_like(builder, x, NAN), result);
}
