/* Accurate sin, cos and tan of a float, with no optional feature. The angle's magnitude is reduced by one
 * pure operation, which the three therefore share. The polynomials are in the square of the rest, and
 * interpolate their functions at the Chebyshev nodes of its range. */
#include "construct/floats.h"
#include "expand/expander.h"

static const double sine_terms[] = {-0.166666642, 0.00833270326, -0.000195784436};
static const double cosine_terms[] = {1, -0.5, 0.0416666493, -0.00138874899, 2.44511957e-05};
static const double tangent_terms[] = {0.333333343,  0.133331999,    0.0540010594, 0.0215701722,
                                       0.0101375142, 0.000910353963, 0.00400329288};

typedef struct Angle {
    IrValue *rest, *square;
    IrValue *quarters;
    IrValue *is_odd;
} Angle;

static Angle reduce(IrBuilder *builder, IrValue *x)
{
    IrModule *module = builder->module;
    IrValue *size = ir_from_bits(builder, ir_magnitude_bits(builder, x), x->type);
    IrValue *pair = ir_emit(
        builder,
        (IrValue){.op = IR_REDUCE_ANGLE, .type = ir_vector_type(module, module->i32, 2), IR_OPERANDS(size)});
    Angle angle = {.rest = ir_from_bits(builder, ir_extract(builder, pair, 0), x->type)};
    angle.quarters = ir_extract(builder, pair, 1);
    angle.square = ir_fmul(builder, angle.rest, angle.rest);
    angle.is_odd = ir_icmp_with(builder, IR_NE, ir_with(builder, IR_AND, angle.quarters, 1), 0);
    return angle;
}

/* rest + rest^3 * polynomial */
static IrValue *odd_function(IrBuilder *builder, const Angle *angle, const double *terms, size_t count)
{
    return ir_ternary(builder, IR_FMULADD, ir_fmul(builder, angle->rest, angle->square),
                      ir_polynomial(builder, angle->square, terms, count), angle->rest);
}

/* Negates x if the top bit of `word` is set. */
static IrValue *flip_sign(IrBuilder *builder, IrValue *x, IrValue *word)
{
    return ir_from_bits(
        builder, ir_xor(builder, ir_to_bits(builder, x), ir_with(builder, IR_AND, word, INT32_MIN)), x->type);
}

static IrValue *tangent(IrBuilder *builder, const Angle *angle)
{
    IrValue *ratio = odd_function(builder, angle, tangent_terms, COUNT_OF(tangent_terms));
    return ir_select(builder, angle->is_odd, ir_fdiv(builder, ir_real_like(builder, ratio, -1), ratio),
                     ratio);
}

/* The cosine is the sine a quarter turn later. */
static IrValue *wave(IrBuilder *builder, const Angle *angle, bool is_cosine)
{
    IrValue *forms[] = {odd_function(builder, angle, sine_terms, COUNT_OF(sine_terms)),
                        ir_polynomial(builder, angle->square, cosine_terms, COUNT_OF(cosine_terms))};
    IrValue *sign = ir_with(builder, IR_SHL, ir_with(builder, IR_ADD, angle->quarters, is_cosine), 30);
    return flip_sign(builder, ir_select(builder, angle->is_odd, forms[!is_cosine], forms[is_cosine]), sign);
}

IrValue *expand_trigonometry(IrBuilder *builder, MathFunction function, IrValue *x)
{
    Angle angle = reduce(builder, x);
    IrValue *result =
        function == MATH_TAN ? tangent(builder, &angle) : wave(builder, &angle, function == MATH_COS);
    return function == MATH_COS ? result : flip_sign(builder, result, ir_to_bits(builder, x));
}
