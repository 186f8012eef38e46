/* Complex arithmetic and complex.h, with the special values of Annex G of C11. The formulas are those of
 * Kahan, "Branch Cuts for Complex Elementary Functions" (1987). */
#include <math.h>

#include "builtins/variants.h"
#include "construct/floats.h"
#include "expand/maths.h"
#include "support/number.h"

#define LOG_OF_FOUR 1.3862943611198906
#define HALF_PI 1.5707963267948966

/* From here on, 1 is lost beside a square. */
#define FAR_FROM_ONE 0x1p30

/* From here on, exp(-x) is lost beside exp(x). */
#define STEEP 20.0

typedef struct Complex {
    IrValue *real, *imaginary;
} Complex;

static IrValue *pack(IrBuilder *builder, Complex z)
{
    return ir_compose(builder, ir_vector_type(builder->module, z.real->type, 2),
                      (IrValue *[]){z.real, z.imaginary});
}

static Complex unpack(IrBuilder *builder, IrValue *pair)
{
    IrValue *real = ir_extract(builder, pair, 0);
    return (Complex){real, ir_extract(builder, pair, 1)};
}

/* These two keep the order of instructions from depending on the compiler. */
#define COMPLEX_OF(real, imaginary) complex_of((IrValue *[]){real, imaginary})
static Complex complex_of(IrValue **parts)
{
    return (Complex){parts[0], parts[1]};
}

static IrValue *either_is(IrBuilder *builder, Complex z, unsigned classes)
{
    return ir_or(builder, expand_classify(builder, z.real, classes),
                 expand_classify(builder, z.imaginary, classes));
}

static IrValue *both_are(IrBuilder *builder, Complex z, unsigned classes)
{
    return ir_and(builder, expand_classify(builder, z.real, classes),
                  expand_classify(builder, z.imaginary, classes));
}

static Complex choose(IrBuilder *builder, IrValue *condition, Complex if_true, Complex if_false)
{
    return COMPLEX_OF(ir_select(builder, condition, if_true.real, if_false.real),
                      ir_select(builder, condition, if_true.imaginary, if_false.imaginary));
}

/* The same operation on each part. */
static Complex with_scalar(IrBuilder *builder, IrOp op, Complex z, IrValue *scalar)
{
    return COMPLEX_OF(ir_binary(builder, op, z.real, scalar), ir_binary(builder, op, z.imaginary, scalar));
}

static IrValue *signed_like(IrBuilder *builder, double size, IrValue *sign)
{
    return expand_copysign(builder, ir_real_like(builder, sign, size), sign);
}

static Complex conjugate(IrBuilder *builder, Complex z)
{
    return (Complex){z.real, ir_unary(builder, IR_FNEG, z.imaginary)};
}

static IrValue *larger_part(IrBuilder *builder, Complex z)
{
    return ir_binary(builder, IR_MAXNUM, ir_unary(builder, IR_FABS, z.real),
                     ir_unary(builder, IR_FABS, z.imaginary));
}

static Complex plain_product(IrBuilder *builder, Complex z, Complex w)
{
    Complex by_real = with_scalar(builder, IR_FMUL, z, w.real);
    Complex by_imaginary = with_scalar(builder, IR_FMUL, z, w.imaginary);
    return COMPLEX_OF(ir_fsub(builder, by_real.real, by_imaginary.imaginary),
                      ir_fadd(builder, by_imaginary.real, by_real.imaginary));
}

/* A finite number that points the same way as z: infinite parts count as 1 and then the others as 0, and a
 * NaN is always 0. */
static Complex direction(IrBuilder *builder, Complex z)
{
    IrValue *is_infinite = either_is(builder, z, CLASS_INFINITE);
    IrValue *parts[] = {z.real, z.imaginary};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        IrValue *vanishes = ir_or(builder, is_infinite, ir_is_nan(builder, parts[i]));
        IrValue *size = expand_real_if(builder, vanishes, 0, parts[i]);
        size = expand_real_if(builder, expand_classify(builder, parts[i], CLASS_INFINITE), 1, size);
        parts[i] = expand_copysign(builder, size, parts[i]);
    }
    return complex_of(parts);
}

/* A product that is NaN in both parts may be an infinity, if an operand is one or a term has overflowed. */
static Complex multiply(IrBuilder *builder, Complex z, Complex w)
{
    Complex product = plain_product(builder, z, w);
    Choice choice = expand_if(builder, both_are(builder, product, CLASS_NAN));
    IrValue *term = ir_fmul(builder, larger_part(builder, z), larger_part(builder, w));
    IrValue *has_infinity =
        ir_or(builder, expand_classify(builder, term, CLASS_INFINITE),
              ir_or(builder, either_is(builder, z, CLASS_INFINITE), either_is(builder, w, CLASS_INFINITE)));
    Complex first = direction(builder, z);
    Complex infinity = with_scalar(builder, IR_FMUL, plain_product(builder, first, direction(builder, w)),
                                   ir_real_like(builder, term, INFINITY));
    expand_else(&choice, pack(builder, choose(builder, has_infinity, infinity, product)));
    return unpack(builder, expand_end_if(&choice, pack(builder, product)));
}

/* Roughly the binary exponent of the larger part, or 0 if that is not finite. */
static IrValue *scale_of(IrBuilder *builder, Complex z)
{
    FloatFormat format = float_format(z.real->type->bits);
    IrValue *field =
        ir_with(builder, IR_LSHR, ir_top_word(builder, larger_part(builder, z)), format.fraction_bits % 32);
    IrValue *exponent = ir_with(builder, IR_SUB, field, format.bias);
    return ir_select(builder, ir_icmp_with(builder, IR_SGT, exponent, format.bias), ir_word(builder, 0),
                     exponent);
}

/* What a quotient is that came out as NaN in both parts. */
static Complex recover_quotient(IrBuilder *builder, Complex z, Complex w, Complex quotient)
{
    IrValue *overflows =
        ir_and(builder, either_is(builder, z, CLASS_INFINITE), both_are(builder, w, CLASS_FINITE));
    IrValue *vanishes =
        ir_and(builder, either_is(builder, w, CLASS_INFINITE), both_are(builder, z, CLASS_FINITE));
    Complex first = direction(builder, z);
    Complex way = plain_product(builder, first, conjugate(builder, direction(builder, w)));
    Complex infinity = with_scalar(builder, IR_FMUL, way, ir_real_like(builder, z.real, INFINITY));
    Complex zero = COMPLEX_OF(signed_like(builder, 0, way.real), signed_like(builder, 0, way.imaginary));
    Complex by_zero = with_scalar(builder, IR_FMUL, z, signed_like(builder, INFINITY, w.real));
    quotient = choose(builder, overflows, infinity, choose(builder, vanishes, zero, quotient));
    return choose(builder, both_are(builder, w, CLASS_ZERO), by_zero, quotient);
}

/* Both operands are first brought near 1, so that only the result can overflow or vanish. */
static Complex divide(IrBuilder *builder, Complex z, Complex w)
{
    IrValue *scales[] = {scale_of(builder, z), scale_of(builder, w)};
    Complex dividend = with_scalar(builder, IR_LDEXP, z, ir_negate(builder, scales[0]));
    Complex divisor = with_scalar(builder, IR_LDEXP, w, ir_negate(builder, scales[1]));
    IrValue *square = ir_fadd(builder, ir_fmul(builder, divisor.real, divisor.real),
                              ir_fmul(builder, divisor.imaginary, divisor.imaginary));
    Complex quotient =
        with_scalar(builder, IR_FDIV, plain_product(builder, dividend, conjugate(builder, divisor)), square);
    quotient = with_scalar(builder, IR_LDEXP, quotient, ir_sub(builder, scales[0], scales[1]));
    Choice choice = expand_if(builder, both_are(builder, quotient, CLASS_NAN));
    expand_else(&choice, pack(builder, recover_quotient(builder, z, w, quotient)));
    return unpack(builder, expand_end_if(&choice, pack(builder, quotient)));
}

static IrValue *modulus(Expander *expander, Complex z)
{
    return expand_accurate(expander, MATH_HYPOT, z.real, z.imaginary);
}

static IrValue *argument(Expander *expander, Complex z)
{
    return expand_accurate(expander, MATH_ATAN2, z.imaginary, z.real);
}

static Complex project(IrBuilder *builder, Complex z)
{
    Complex infinity = {ir_real_like(builder, z.real, INFINITY), signed_like(builder, 0, z.imaginary)};
    return choose(builder, either_is(builder, z, CLASS_INFINITE), infinity, z);
}

/* Divides z by 4 if its modulus might overflow, and returns whether it did. */
static IrValue *shrink(IrBuilder *builder, Complex *z)
{
    IrValue *is_large = ir_fcmp_with(builder, IR_GT, larger_part(builder, *z), 0x1p100);
    *z = with_scalar(builder, IR_FMUL, *z,
                     expand_real_if(builder, is_large, 0.25, ir_real_like(builder, z->real, 1)));
    return is_large;
}

static Complex square_root(Expander *expander, Complex z)
{
    IrBuilder *builder = &expander->builder;
    Complex small = z;
    IrValue *factor = expand_real_if(builder, shrink(builder, &small), 2, ir_real_like(builder, z.real, 1));
    IrValue *sum = ir_fadd(builder, ir_unary(builder, IR_FABS, small.real), modulus(expander, small));
    IrValue *twice = ir_fmul(builder, ir_unary(builder, IR_SQRT, ir_fadd(builder, sum, sum)), factor);
    IrValue *larger = ir_with_real(builder, IR_FMUL, twice, 0.5);
    IrValue *smaller = ir_fdiv(builder, ir_unary(builder, IR_FABS, z.imaginary), twice);
    smaller = expand_real_if(builder, ir_fcmp_with(builder, IR_EQ, twice, 0), 0, smaller);
    Complex root = choose(builder, ir_fcmp_with(builder, IR_LT, z.real, 0), (Complex){smaller, larger},
                          (Complex){larger, smaller});
    IrValue *infinity = ir_real_like(builder, z.real, INFINITY);
    root = choose(builder, expand_classify(builder, z.imaginary, CLASS_INFINITE),
                  (Complex){infinity, infinity}, root);
    return (Complex){root.real, expand_copysign(builder, root.imaginary, z.imaginary)};
}

/* Near the unit circle, the modulus has rounded away the digits that its logarithm needs. */
static Complex logarithm(Expander *expander, Complex z)
{
    IrBuilder *builder = &expander->builder;
    IrValue *larger = larger_part(builder, z);
    IrValue *distance = ir_with_real(builder, IR_FSUB, larger, 1);
    Choice choice =
        expand_if(builder, ir_fcmp_with(builder, IR_LT, ir_unary(builder, IR_FABS, distance), 0.5));
    IrValue *smaller = ir_select(builder, ir_fcmp(builder, IR_EQ, larger, ir_unary(builder, IR_FABS, z.real)),
                                 z.imaginary, z.real);
    IrValue *excess = ir_fadd(builder, ir_fmul(builder, distance, ir_with_real(builder, IR_FADD, larger, 1)),
                              ir_fmul(builder, smaller, smaller));
    expand_else(&choice,
                ir_with_real(builder, IR_FMUL, expand_accurate(expander, MATH_LOG1P, excess, NULL), 0.5));
    Complex small = z;
    IrValue *term =
        expand_real_if(builder, shrink(builder, &small), LOG_OF_FOUR, ir_real_like(builder, larger, 0));
    IrValue *far =
        ir_fadd(builder, expand_accurate(expander, MATH_LOG, modulus(expander, small), NULL), term);
    return COMPLEX_OF(expand_end_if(&choice, far), argument(expander, z));
}

/* The zero that has the sign of x * y. */
static IrValue *zero_product(IrBuilder *builder, IrValue *x, IrValue *y)
{
    IrValue *signs = ir_xor(builder, ir_top_word(builder, x), ir_top_word(builder, y));
    return ir_with_top_word(builder, ir_real_like(builder, x, 0), ir_with(builder, IR_AND, signs, INT32_MIN));
}

/* size * wave * more. If either of the first two is zero then so is this, whatever the others are. */
static IrValue *swing(IrBuilder *builder, IrValue *size, IrValue *wave, IrValue *more)
{
    IrValue *has_zero =
        ir_or(builder, ir_fcmp_with(builder, IR_EQ, size, 0), ir_fcmp_with(builder, IR_EQ, wave, 0));
    return ir_select(builder, has_zero, zero_product(builder, size, wave),
                     ir_fmul(builder, ir_fmul(builder, size, wave), more));
}

/* more * (sizes.real * cos y + i sizes.imaginary * sin y), where z is x + i y and the sizes depend on x
 * alone. They come in two factors so as to overflow no sooner than the result. */
static Complex rotate(Expander *expander, Complex z, Complex sizes, IrValue *more)
{
    IrBuilder *builder = &expander->builder;
    IrValue *cosine = expand_accurate(expander, MATH_COS, z.imaginary, NULL);
    IrValue *sine = expand_accurate(expander, MATH_SIN, z.imaginary, NULL);
    Complex result =
        COMPLEX_OF(swing(builder, sizes.real, cosine, more), swing(builder, sizes.imaginary, sine, more));
    IrValue *is_infinite =
        ir_and(builder, expand_classify(builder, z.real, CLASS_INFINITE), ir_is_nan(builder, result.real));
    return (Complex){expand_real_if(builder, is_infinite, INFINITY, result.real), result.imaginary};
}

static IrValue *root_of_exponential(Expander *expander, IrValue *x)
{
    return expand_accurate(expander, MATH_EXP, ir_with_real(&expander->builder, IR_FMUL, x, 0.5), NULL);
}

/* A finite x must not vanish in the first factor, which would hide a NaN. */
static Complex exponential(Expander *expander, Complex z)
{
    IrBuilder *builder = &expander->builder;
    IrValue *root = root_of_exponential(expander, z.real);
    IrValue *underflows = ir_and(builder, ir_fcmp_with(builder, IR_EQ, root, 0),
                                 expand_classify(builder, z.real, CLASS_FINITE));
    IrValue *size = expand_real_if(builder, underflows, 1, root);
    return rotate(expander, z, (Complex){size, size}, root);
}

static Complex hyperbolic(Expander *expander, Complex z, bool is_cosine)
{
    IrBuilder *builder = &expander->builder;
    IrValue *size = ir_unary(builder, IR_FABS, z.real);
    IrValue *is_steep = ir_fcmp_with(builder, IR_GT, size, STEEP);
    IrValue *root = root_of_exponential(expander, size);
    IrValue *half = ir_with_real(builder, IR_FMUL, root, 0.5);
    IrValue *even = ir_select(builder, is_steep, half, expand_accurate(expander, MATH_COSH, size, NULL));
    IrValue *odd = ir_select(builder, is_steep, half, expand_accurate(expander, MATH_SINH, size, NULL));
    odd = expand_copysign(builder, odd, z.real);
    IrValue *more = ir_select(builder, is_steep, root, ir_real_like(builder, root, 1));
    return rotate(expander, z, is_cosine ? (Complex){even, odd} : (Complex){odd, even}, more);
}

static Complex hyperbolic_tangent(Expander *expander, Complex z)
{
    IrBuilder *builder = &expander->builder;
    IrValue *size = ir_unary(builder, IR_FABS, z.real);
    IrValue *tangent = expand_accurate(expander, MATH_TAN, z.imaginary, NULL);
    IrValue *secant_squared = ir_with_real(builder, IR_FADD, ir_fmul(builder, tangent, tangent), 1);
    Choice choice =
        expand_if(builder, ir_fcmp_with(builder, IR_GT, size, STEEP / 2 * (size->type->bits / 32.0)));
    IrValue *decay = expand_accurate(expander, MATH_EXP, ir_with_real(builder, IR_FMUL, size, -2), NULL);
    IrValue *slope = ir_fdiv(builder, ir_with_real(builder, IR_FMUL, tangent, 4), secant_squared);
    IrValue *is_lost =
        ir_and(builder, ir_is_nan(builder, tangent), expand_classify(builder, size, CLASS_FINITE));
    Complex flat = COMPLEX_OF(signed_like(builder, 1, z.real),
                              swing(builder, decay, slope, ir_real_like(builder, size, 1)));
    expand_else(&choice, pack(builder, choose(builder, is_lost, (Complex){tangent, tangent}, flat)));

    IrValue *odd = expand_accurate(expander, MATH_SINH, z.real, NULL);
    IrValue *scaled = ir_fmul(builder, secant_squared, odd);
    Complex dividend = {ir_fmul(builder, scaled, expand_accurate(expander, MATH_COSH, size, NULL)), tangent};
    Complex curved = with_scalar(builder, IR_FDIV, dividend,
                                 ir_with_real(builder, IR_FADD, ir_fmul(builder, scaled, odd), 1));
    Complex result = unpack(builder, expand_end_if(&choice, pack(builder, curved)));
    return COMPLEX_OF(
        ir_select(builder, expand_classify(builder, z.real, CLASS_ZERO), z.real, result.real),
        ir_select(builder, expand_classify(builder, z.imaginary, CLASS_ZERO), z.imaginary, result.imaginary));
}

static Complex magnitudes(IrBuilder *builder, Complex z)
{
    return COMPLEX_OF(ir_unary(builder, IR_FABS, z.real), ir_unary(builder, IR_FABS, z.imaginary));
}

static Complex with_signs_of(IrBuilder *builder, Complex z, Complex model)
{
    return COMPLEX_OF(expand_copysign(builder, z.real, model.real),
                      expand_copysign(builder, z.imaginary, model.imaginary));
}

/* The arcsine of z is atan2(Re z, adjacent) + i height, and its arccosine atan2(adjacent, Re z) - i height,
 * for a z on or above the real axis. */
typedef struct Arc {
    IrValue *adjacent, *height;
} Arc;

static Arc arc_of(Expander *expander, Complex z)
{
    IrBuilder *builder = &expander->builder;
    z = magnitudes(builder, z);
    Choice choice = expand_if(builder, ir_fcmp_with(builder, IR_GT, larger_part(builder, z), FAR_FROM_ONE));
    IrValue *quarter =
        modulus(expander, with_scalar(builder, IR_FMUL, z, ir_real_like(builder, z.real, 0.25)));
    IrValue *far =
        ir_with_real(builder, IR_FADD, expand_accurate(expander, MATH_LOG, quarter, NULL), 1.5 * LOG_OF_FOUR);
    expand_else(&choice, pack(builder, (Complex){z.imaginary, far}));
    Complex before =
        square_root(expander, (Complex){expand_from_real(builder, IR_FSUB, 1, z.real), z.imaginary});
    Complex after = square_root(expander, (Complex){ir_with_real(builder, IR_FADD, z.real, 1), z.imaginary});
    Complex near = plain_product(builder, conjugate(builder, before), after);
    near.imaginary =
        expand_accurate(expander, MATH_ASINH, plain_product(builder, before, after).imaginary, NULL);
    Complex both = unpack(builder, expand_end_if(&choice, pack(builder, near)));
    return (Arc){both.real, both.imaginary};
}

/* On the imaginary axis the angle is known even if the height is not. */
static IrValue *adjacent_side(IrBuilder *builder, Complex z, Arc arc)
{
    return expand_real_if(builder, ir_fcmp_with(builder, IR_EQ, z.real, 0), 1, arc.adjacent);
}

static Complex arcsine(Expander *expander, Complex z)
{
    Arc arc = arc_of(expander, z);
    IrValue *angle = argument(expander, (Complex){adjacent_side(&expander->builder, z, arc), z.real});
    return with_signs_of(&expander->builder, (Complex){angle, arc.height}, z);
}

static Complex arccosine(Expander *expander, Complex z, bool is_hyperbolic)
{
    IrBuilder *builder = &expander->builder;
    Arc arc = arc_of(expander, z);
    IrValue *angle = argument(expander, (Complex){z.real, adjacent_side(builder, z, arc)});
    if (is_hyperbolic)
        return (Complex){arc.height, expand_copysign(builder, angle, z.imaginary)};
    return conjugate(builder, (Complex){angle, expand_copysign(builder, arc.height, z.imaginary)});
}

/* Re (1 / z), without a square that could overflow. */
static IrValue *real_of_reciprocal(Expander *expander, Complex z)
{
    IrBuilder *builder = &expander->builder;
    IrValue *size = modulus(expander, z);
    IrValue *quotient = ir_fdiv(builder, ir_fdiv(builder, z.real, size), size);
    return expand_real_if(builder, ir_fcmp_with(builder, IR_EQ, size, INFINITY), 0, quotient);
}

/* The real part is half the logarithm of |1 + z| / |1 - z|, which away from 1 is near zero. */
static Complex hyperbolic_arctangent(Expander *expander, Complex given)
{
    IrBuilder *builder = &expander->builder;
    Complex z = magnitudes(builder, given);
    Choice choice = expand_if(builder, ir_fcmp_with(builder, IR_GT, larger_part(builder, z), FAR_FROM_ONE));
    IrValue *shortfall = real_of_reciprocal(expander, (Complex){z.imaginary, z.real});
    Complex far = COMPLEX_OF(real_of_reciprocal(expander, z),
                             ir_select(builder, ir_is_nan(builder, z.imaginary), z.imaginary,
                                       expand_from_real(builder, IR_FSUB, HALF_PI, shortfall)));
    expand_else(&choice, pack(builder, far));
    IrValue *to_one = expand_from_real(builder, IR_FSUB, 1, z.real);
    IrValue *distance = modulus(expander, (Complex){to_one, z.imaginary});
    IrValue *excess =
        ir_fdiv(builder, ir_with_real(builder, IR_FMUL, z.real, 4), ir_fmul(builder, distance, distance));
    IrValue *usual =
        ir_with_real(builder, IR_FMUL, expand_accurate(expander, MATH_LOG1P, excess, NULL), 0.25);
    IrValue *steep =
        expand_accurate(expander, MATH_LOG, expand_from_real(builder, IR_FDIV, 2, distance), NULL);
    IrValue *real = ir_select(builder, ir_fcmp_with(builder, IR_LT, distance, 0x1p-56),
                              ir_with_real(builder, IR_FMUL, steep, 0.5), usual);
    IrValue *adjacent = ir_fsub(builder, ir_fmul(builder, to_one, ir_with_real(builder, IR_FADD, z.real, 1)),
                                ir_fmul(builder, z.imaginary, z.imaginary));
    IrValue *angle = argument(expander, COMPLEX_OF(adjacent, ir_fadd(builder, z.imaginary, z.imaginary)));
    Complex near = COMPLEX_OF(expand_real_if(builder, ir_fcmp_with(builder, IR_EQ, z.real, 0), 0, real),
                              ir_with_real(builder, IR_FMUL, angle, 0.5));
    return with_signs_of(builder, unpack(builder, expand_end_if(&choice, pack(builder, near))), given);
}

static Complex times_i(IrBuilder *builder, Complex z)
{
    return (Complex){ir_unary(builder, IR_FNEG, z.imaginary), z.real};
}

static Complex over_i(IrBuilder *builder, Complex z)
{
    return (Complex){z.imaginary, ir_unary(builder, IR_FNEG, z.real)};
}

static Complex evaluate(Expander *expander, ComplexFunction function, Complex z, Complex w)
{
    IrBuilder *builder = &expander->builder;
    switch (function) {
    case COMPLEX_MULTIPLY: return multiply(builder, z, w);
    case COMPLEX_DIVIDE: return divide(builder, z, w);
    case COMPLEX_ABS: return (Complex){modulus(expander, z), NULL};
    case COMPLEX_ARG: return (Complex){argument(expander, z), NULL};
    case COMPLEX_PROJ: return project(builder, z);
    case COMPLEX_SQRT: return square_root(expander, z);
    case COMPLEX_EXP: return exponential(expander, z);
    case COMPLEX_LOG: return logarithm(expander, z);
    case COMPLEX_POW: return exponential(expander, multiply(builder, w, logarithm(expander, z)));
    case COMPLEX_SIN: return over_i(builder, hyperbolic(expander, times_i(builder, z), false));
    case COMPLEX_COS: return hyperbolic(expander, times_i(builder, z), true);
    case COMPLEX_TAN: return over_i(builder, hyperbolic_tangent(expander, times_i(builder, z)));
    case COMPLEX_SINH: return hyperbolic(expander, z, false);
    case COMPLEX_COSH: return hyperbolic(expander, z, true);
    case COMPLEX_TANH: return hyperbolic_tangent(expander, z);
    case COMPLEX_ASIN: return arcsine(expander, z);
    case COMPLEX_ACOS: return arccosine(expander, z, false);
    case COMPLEX_ATAN: return over_i(builder, hyperbolic_arctangent(expander, times_i(builder, z)));
    case COMPLEX_ASINH: return over_i(builder, arcsine(expander, times_i(builder, z)));
    case COMPLEX_ACOSH: return arccosine(expander, z, true);
    default: return hyperbolic_arctangent(expander, z);
    }
}

/* Like the library's code, it is never relaxed. */
static IrValue *expand_complex(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    uint16_t flags = builder->float_flags;
    builder->float_flags = 0;
    Complex z = unpack(builder, expansion->arguments[0]);
    Complex w = expansion->count > 1 ? unpack(builder, expansion->arguments[1]) : z;
    Complex result = evaluate(expansion->expander, expansion->builtin.variant, z, w);
    builder->float_flags = flags;
    return result.imaginary ? pack(builder, result) : result.real;
}
EXPANDER(COMPLEX, expand_complex);
