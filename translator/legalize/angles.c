/* Takes the nearest multiple of pi/2 from an angle, with a rest that is right to about an ulp even where
 * nearly all of the angle cancels: no float comes closer to such a multiple than 2^-30. */
#include <math.h>

#include "legalize/lowerings.h"
#include "legalize/unpacked.h"

#define TWO_OVER_PI 0.6366197723675814

/* Pi/2 as a sum (Cody and Waite, "Software Manual for the Elementary Functions", 1980). For angles up to
 * `limit`, only the last two steps round. That takes shorter parts if each product is rounded by itself. */
typedef struct QuarterTurn {
    double limit;
    double parts[4];
} QuarterTurn;

static const QuarterTurn for_fused_products = {65536, {0x1.921FB6p0, -0x1.777A5Cp-25, -0x1.EE59DAp-50}};
static const QuarterTurn for_rounded_products = {2048, {0x1.922p0, -0x1.2Cp-18, 0x1.11p-26, 0x1.68C234p-39}};

static const QuarterTurn *quarter_turn(const IrBuilder *builder)
{
    return target_has(builder->module->target, FEATURE_FUSED_FMA) ? &for_fused_products
                                                                  : &for_rounded_products;
}

static IrValue *reduce_small(IrBuilder *builder, const IrValue *reduction)
{
    const QuarterTurn *turn = quarter_turn(builder);
    IrOp multiply_add = turn == &for_fused_products ? IR_FMA : IR_FMULADD;
    IrValue *rest = reduction->operands[0];
    IrValue *count =
        ir_emit(builder, (IrValue){.op = IR_RINT,
                                   .flags = FLAGS_NO_SPECIALS,
                                   .type = rest->type,
                                   IR_OPERANDS(ir_with_real(builder, IR_FMUL, rest, TWO_OVER_PI))});
    for (size_t i = 0; i < COUNT_OF(turn->parts) && turn->parts[i] != 0; i++)
        rest = ir_ternary(builder, multiply_add, count, ir_real_like(builder, rest, -turn->parts[i]), rest);
    IrValue shape = {.op = IR_FPTOSI, .variant = IN_RANGE, .type = builder->module->i32, IR_OPERANDS(count)};
    return ir_compose(builder, reduction->type,
                      (IrValue *[]){ir_to_bits(builder, rest), ir_emit(builder, shape)});
}

enum { WINDOW_BITS = 96, QUARTER_BITS = WINDOW_BITS - 2 };

/* The angle in quarter turns, as a number with QUARTER_BITS below its point. The bits of 2/pi above the
 * window would only add whole turns (Payne and Hanek, "Radian Reduction for Trigonometric Functions",
 * 1983). */
static IrValue *count_quarters(IrBuilder *builder, Number angle)
{
    enum { TABLE_BITS = 224 };
    static const uint32_t two_over_pi[IR_MOST_LIMBS] = {0xFE5163AB, 0x3C439041, 0xDB629599, 0xF534DDC0,
                                                        0xFC2757D1, 0x4E441529, 0xA2F9836E};
    IrValue *table =
        ir_wide_constant(builder->module, ir_integer_type(builder->module, TABLE_BITS), two_over_pi);
    IrValue *window =
        soft_shift(builder, IR_LSHR, table,
                   ir_sub(builder, ir_word(builder, TABLE_BITS - QUARTER_BITS), angle.exponent));
    return ir_mul(builder, ir_resize(builder, window, WINDOW_BITS, false),
                  ir_resize(builder, angle.significand, WINDOW_BITS, false));
}

/* `fraction` is signed, and 2^(WINDOW_BITS - 1) stands for a quarter turn. Its top 32 bits are enough. */
static IrValue *to_radians(IrBuilder *builder, IrValue *fraction)
{
    const int64_t half_pi = 0xC90FDAA2; /* Times 2^31. */
    IrValue *is_negative = ir_icmp_with(builder, IR_SLT, fraction, 0);
    IrValue *size = ir_select(builder, is_negative, ir_negate(builder, fraction), fraction);
    Number rest = soft_normalize(builder, (Number){is_negative, size, ir_word(builder, 0)}, WINDOW_BITS - 2);
    IrValue *top =
        ir_resize(builder, ir_with(builder, IR_LSHR, rest.significand, WINDOW_BITS - 33), 32, false);
    IrValue *radians =
        ir_cast(builder, IR_UITOFP, ir_with(builder, IR_UMULHI, top, half_pi), builder->module->f32);
    IrValue *scale =
        ir_with(builder, IR_SHL, ir_with(builder, IR_SUB, rest.exponent, 31), float_format(32).fraction_bits);
    return soft_with_sign(builder, ir_add(builder, ir_to_bits(builder, radians), scale), is_negative,
                          radians->type);
}

static IrValue *reduce_large(IrBuilder *builder, const IrValue *reduction)
{
    IrValue *x = reduction->operands[0];
    IrValue *quarters = count_quarters(builder, soft_unpack(builder, x));
    IrValue *rest = to_radians(builder, ir_with(builder, IR_ASHR, ir_with(builder, IR_SHL, quarters, 2), 1));
    rest =
        ir_select(builder, soft_compare_to_infinity(builder, IR_LT, x), rest, ir_real_like(builder, x, NAN));
    IrValue *halves = ir_resize(builder, ir_with(builder, IR_LSHR, quarters, QUARTER_BITS - 1), 32, false);
    IrValue *nearest = ir_with(builder, IR_LSHR, ir_with(builder, IR_ADD, halves, 1), 1);
    return ir_compose(builder, reduction->type, (IrValue *[]){ir_to_bits(builder, rest), nearest});
}

IrValue *lower_angle_reduction(IrBuilder *builder, const IrValue *reduction)
{
    IrValue *is_small = ir_fcmp_with(builder, IR_LE, reduction->operands[0], quarter_turn(builder)->limit);
    return ir_choose_path(builder, is_small, reduction, reduce_small, reduce_large);
}
