#include "legalize/softfloat.h"

#include <math.h>

#include "support/number.h"

/* Further than any format's exponents reach, in either direction. */
enum { HUGE_EXPONENT = 8192 };

/* significand * 2^exponent, or its negative. The significand is an unsigned integer whose top bit is clear.
 */
typedef struct Number {
    IrValue *is_negative, *significand, *exponent;
} Number;

static uint32_t holder_bits(FloatFormat format)
{
    return MAXIMUM(format.bits, 32);
}

static IrValue *magnitude_of(IrBuilder *builder, IrValue *x)
{
    FloatFormat format = float_format(x->type->bits);
    return ir_with(builder, IR_AND, ir_resize(builder, ir_to_bits(builder, x), holder_bits(format), false),
                   (int64_t)(format.sign - 1));
}

static IrValue *compare_to_infinity(IrBuilder *builder, IrPredicate predicate, IrValue *x)
{
    return ir_icmp_with(builder, predicate, magnitude_of(builder, x),
                        (int64_t)float_format(x->type->bits).infinity);
}

static IrValue *shifted(IrBuilder *builder, IrOp op, IrValue *x, IrValue *distance)
{
    return ir_binary(builder, op, x, ir_resize(builder, distance, x->type->bits, false));
}

static Number unpack(IrBuilder *builder, IrValue *x)
{
    FloatFormat format = float_format(x->type->bits);
    IrValue *magnitude = magnitude_of(builder, x);
    IrValue *field =
        ir_with(builder, IR_UMAX,
                ir_resize(builder, ir_with(builder, IR_LSHR, magnitude, format.fraction_bits), 32, false), 1);
    /* Taking one less than the field off leaves the leading one of a normal number in place. */
    IrValue *excess = ir_with(
        builder, IR_SHL, ir_resize(builder, ir_with(builder, IR_SUB, field, 1), holder_bits(format), false),
        format.fraction_bits);
    return (Number){ir_icmp_with(builder, IR_SLT, ir_to_bits(builder, x), 0),
                    ir_sub(builder, magnitude, excess),
                    ir_with(builder, IR_SUB, field, format.bias + (int)format.fraction_bits)};
}

/* Moves the leading one to bit `top`. Zero gets an exponent below every other. */
static Number normalize(IrBuilder *builder, Number number, uint32_t top)
{
    IrValue *distance =
        ir_sub(builder, ir_word(builder, top), ir_unary(builder, IR_HIGHEST_BIT, number.significand));
    return (Number){number.is_negative, shifted(builder, IR_SHL, number.significand, distance),
                    ir_select(builder, ir_icmp_with(builder, IR_EQ, number.significand, 0),
                              ir_word(builder, -2 * HUGE_EXPONENT),
                              ir_sub(builder, number.exponent, distance))};
}

static IrValue *with_sign(IrBuilder *builder, IrValue *magnitude, IrValue *is_negative, IrType *to)
{
    IrValue *sign = ir_select(builder, is_negative, ir_like(builder, magnitude, (int64_t)sign_bit(to->bits)),
                              ir_like(builder, magnitude, 0));
    return ir_from_bits(builder, ir_resize(builder, ir_or(builder, magnitude, sign), to->bits, false), to);
}

static IrValue *low_bits(IrBuilder *builder, const IrValue *model, IrValue *count)
{
    return ir_with(builder, IR_SUB, shifted(builder, IR_SHL, ir_like(builder, model, 1), count), 1);
}

/* Rounds once. The significand's type has at least four more bits than the format's fraction. */
static IrValue *pack(IrBuilder *builder, Number number, IrType *to, IrRounding rounding)
{
    FloatFormat format = float_format(to->bits);
    int64_t width = number.significand->type->bits;
    number = normalize(builder, number, (uint32_t)width - 2);
    IrValue *wanted_field = ir_with(builder, IR_ADD, number.exponent, width - 2 + format.bias);
    IrValue *field = ir_with(builder, IR_SMAX, wanted_field, 1);
    IrValue *dropped =
        ir_with(builder, IR_ADD, ir_sub(builder, field, wanted_field), width - 2 - format.fraction_bits);

    /* Below half of the smallest subnormal number, all that matters is whether it is zero. */
    IrValue *sticky =
        ir_resize(builder, ir_icmp_with(builder, IR_NE, number.significand, 0), (uint32_t)width, false);
    IrValue *significand =
        ir_select(builder, ir_icmp_with(builder, IR_GE, dropped, width), sticky, number.significand);
    dropped = ir_with(builder, IR_UMIN, dropped, width - 1);

    bool is_nearest = ir_rounds_to_nearest(rounding);
    IrValue *goes_away = rounding == ROUND_DOWN ? number.is_negative
                         : rounding == ROUND_UP ? ir_not(builder, number.is_negative)
                                                : ir_like(builder, number.is_negative, is_nearest);
    IrValue *increment = ir_select(builder, goes_away, low_bits(builder, significand, dropped),
                                   ir_like(builder, significand, 0));
    if (is_nearest)
        increment = ir_add(builder, ir_with(builder, IR_LSHR, increment, 1),
                           ir_with(builder, IR_AND, shifted(builder, IR_LSHR, significand, dropped), 1));
    IrValue *rounded =
        ir_resize(builder, shifted(builder, IR_LSHR, ir_add(builder, significand, increment), dropped),
                  holder_bits(format), false);

    /* The leading one adds itself to the exponent field, as does a carry from rounding. */
    field = ir_with(builder, IR_SUB, ir_with(builder, IR_UMIN, field, 2 * (int64_t)format.bias + 1), 1);
    IrValue *magnitude = ir_add(
        builder,
        ir_with(builder, IR_SHL, ir_resize(builder, field, holder_bits(format), false), format.fraction_bits),
        rounded);
    IrValue *limit = ir_select(builder, goes_away, ir_like(builder, magnitude, (int64_t)format.infinity),
                               ir_like(builder, magnitude, (int64_t)format.infinity - 1));
    return with_sign(builder, ir_binary(builder, IR_UMIN, magnitude, limit), number.is_negative, to);
}

IrValue *soft_widen_half(IrBuilder *builder, IrValue *x)
{
    IrType *single = builder->module->f32;
    IrValue *magnitude = magnitude_of(builder, x);
    IrValue *rebias = ir_select(builder, compare_to_infinity(builder, IR_LT, x),
                                ir_word(builder, (127 - 15) << 23), ir_word(builder, (255 - 31) << 23));
    IrValue *normal = ir_add(builder, ir_with(builder, IR_SHL, magnitude, 23 - 10), rebias);
    IrValue *subnormal = ir_to_bits(
        builder, ir_with_real(builder, IR_FMUL, ir_cast(builder, IR_UITOFP, magnitude, single), 0x1p-24));
    IrValue *widened =
        ir_select(builder, ir_icmp_with(builder, IR_LT, magnitude, 1 << 10), subnormal, normal);
    return with_sign(builder, widened, ir_icmp_with(builder, IR_SLT, ir_to_bits(builder, x), 0), single);
}

IrValue *soft_narrow(IrBuilder *builder, IrValue *x, IrType *to, IrRounding rounding)
{
    FloatFormat format = float_format(to->bits);
    Number number = unpack(builder, x);
    IrValue *special =
        ir_select(builder, compare_to_infinity(builder, IR_EQ, x), ir_word(builder, (int64_t)format.infinity),
                  ir_word(builder, (int64_t)format.quiet_nan));
    return ir_select(builder, compare_to_infinity(builder, IR_LT, x), pack(builder, number, to, rounding),
                     with_sign(builder, special, number.is_negative, to));
}

IrValue *soft_from_integer(IrBuilder *builder, IrValue *x, bool is_signed, IrType *to, IrRounding rounding)
{
    x = ir_resize(builder, x, (uint32_t)round_up(MAXIMUM(x->type->bits + 1, to->bits), 32), is_signed);
    IrValue *is_negative =
        is_signed ? ir_icmp_with(builder, IR_SLT, x, 0) : ir_zero(builder->module, builder->module->i1);
    return pack(
        builder,
        (Number){is_negative, ir_select(builder, is_negative, ir_negate(builder, x), x), ir_word(builder, 0)},
        to, rounding);
}

IrValue *soft_to_integer(IrBuilder *builder, IrValue *x, IrType *to)
{
    Number number = unpack(builder, x);
    IrValue *down =
        ir_with(builder, IR_SMIN, ir_with(builder, IR_SMAX, ir_negate(builder, number.exponent), 0),
                number.significand->type->bits - 1);
    IrValue *whole = ir_resize(builder, shifted(builder, IR_LSHR, number.significand, down), to->bits, false);
    whole = shifted(builder, IR_SHL, whole, ir_with(builder, IR_SMAX, number.exponent, 0));
    return ir_select(builder, number.is_negative, ir_negate(builder, whole), whole);
}

IrValue *soft_ldexp(IrBuilder *builder, IrValue *x, IrValue *exponent)
{
    exponent = ir_resize(builder, exponent, MAXIMUM(exponent->type->bits, 32), true);
    exponent = ir_with(builder, IR_SMAX, ir_with(builder, IR_SMIN, exponent, HUGE_EXPONENT), -HUGE_EXPONENT);
    Number number = unpack(builder, x);
    number.exponent = ir_add(builder, number.exponent, ir_resize(builder, exponent, 32, true));
    return ir_select(builder, compare_to_infinity(builder, IR_LT, x),
                     pack(builder, number, x->type, ROUND_NEAREST), x);
}

static Number select_number(IrBuilder *builder, IrValue *condition, Number a, Number b)
{
    return (Number){ir_select(builder, condition, a.is_negative, b.is_negative),
                    ir_select(builder, condition, a.significand, b.significand),
                    ir_select(builder, condition, a.exponent, b.exponent)};
}

/* Both have many zero bits at the bottom. So bits are lost from the smaller only when it is too small to
 * cancel the larger, and then one sticky bit rounds as they would have. */
static Number add_numbers(IrBuilder *builder, Number a, Number b)
{
    uint32_t width = a.significand->type->bits;
    a = normalize(builder, a, width - 3);
    b = normalize(builder, b, width - 3);
    IrValue *a_is_larger = ir_select(builder, ir_icmp(builder, IR_EQ, a.exponent, b.exponent),
                                     ir_icmp(builder, IR_GE, a.significand, b.significand),
                                     ir_icmp(builder, IR_SGT, a.exponent, b.exponent));
    Number large = select_number(builder, a_is_larger, a, b);
    Number small = select_number(builder, a_is_larger, b, a);
    IrValue *gap = ir_with(builder, IR_UMIN, ir_sub(builder, large.exponent, small.exponent), width - 1);
    IrValue *aligned = shifted(builder, IR_LSHR, small.significand, gap);
    IrValue *has_lost = ir_icmp(builder, IR_NE, shifted(builder, IR_SHL, aligned, gap), small.significand);
    aligned = ir_or(builder, aligned, ir_resize(builder, has_lost, width, false));
    IrValue *signs_differ = ir_xor(builder, a.is_negative, b.is_negative);
    large.significand = ir_add(builder, large.significand,
                               ir_select(builder, signs_differ, ir_negate(builder, aligned), aligned));
    large.is_negative = ir_select(builder, ir_icmp_with(builder, IR_EQ, large.significand, 0),
                                  ir_and(builder, a.is_negative, b.is_negative), large.is_negative);
    return large;
}

IrValue *soft_fma(IrBuilder *builder, IrValue *x, IrValue *y, IrValue *z)
{
    uint32_t width = 2 * x->type->bits;
    Number factors[] = {unpack(builder, x), unpack(builder, y)};
    Number addend = unpack(builder, z);
    addend.significand = ir_resize(builder, addend.significand, width, false);
    Number product = {ir_xor(builder, factors[0].is_negative, factors[1].is_negative),
                      ir_mul(builder, ir_resize(builder, factors[0].significand, width, false),
                             ir_resize(builder, factors[1].significand, width, false)),
                      ir_add(builder, factors[0].exponent, factors[1].exponent)};
    IrValue *result = pack(builder, add_numbers(builder, product, addend), x->type, ROUND_NEAREST);
    result = ir_select(builder, compare_to_infinity(builder, IR_LT, z), result, z);
    IrValue *product_is_finite =
        ir_and(builder, compare_to_infinity(builder, IR_LT, x), compare_to_infinity(builder, IR_LT, y));
    return ir_select(builder, product_is_finite, result, ir_fadd(builder, ir_fmul(builder, x, y), z));
}

/* Long division of the significands, as many bits at a time as their type has to spare. */
IrValue *soft_remainder(IrBuilder *builder, IrValue *x, IrValue *y)
{
    FloatFormat format = float_format(x->type->bits);
    Number dividend = unpack(builder, x);
    Number divisor = unpack(builder, y);
    IrValue *is_invalid =
        ir_or(builder,
              ir_or(builder, compare_to_infinity(builder, IR_GE, x), compare_to_infinity(builder, IR_GT, y)),
              ir_icmp_with(builder, IR_EQ, divisor.significand, 0));
    IrValue *modulus = ir_with(builder, IR_UMAX, divisor.significand, 1);
    IrLoop loop = ir_begin_loop(builder, 2,
                                (IrValue *[]){ir_binary(builder, IR_UREM, dividend.significand, modulus),
                                              ir_sub(builder, dividend.exponent, divisor.exponent)});
    ir_loop_while(builder, &loop, ir_icmp_with(builder, IR_SGT, loop.variables[1], 0));
    IrValue *step =
        ir_with(builder, IR_UMIN, loop.variables[1], holder_bits(format) - format.fraction_bits - 1);
    ir_end_loop(
        builder, &loop,
        (IrValue *[]){ir_binary(builder, IR_UREM, shifted(builder, IR_SHL, loop.variables[0], step), modulus),
                      ir_sub(builder, loop.variables[1], step)});

    IrValue *result = pack(builder, (Number){dividend.is_negative, loop.variables[0], divisor.exponent},
                           x->type, ROUND_NEAREST);
    result = ir_select(builder, ir_icmp(builder, IR_LT, magnitude_of(builder, x), magnitude_of(builder, y)),
                       x, result);
    return ir_select(builder, is_invalid, ir_real_like(builder, x, NAN), result);
}
