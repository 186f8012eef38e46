/* A scalar float taken apart into integers, and put together again. These steps make software floats. */
#ifndef LL2SPV_LEGALIZE_UNPACKED_H
#define LL2SPV_LEGALIZE_UNPACKED_H

#include "construct/builder.h"
#include "support/number.h"

/* Further than any format's exponents reach, in either direction. */
enum { HUGE_EXPONENT = 8192 };

/* significand * 2^exponent, or its negative. The significand is unsigned, and its top bit is clear. */
typedef struct Number {
    IrValue *is_negative, *significand, *exponent;
} Number;

/* The width of the integers that a float's magnitude and its unpacked significand have. */
uint32_t soft_holder_bits(FloatFormat format);

/* The bits of x without its sign, and the float that has those bits and that sign. */
IrValue *soft_magnitude(IrBuilder *builder, IrValue *x);
IrValue *soft_with_sign(IrBuilder *builder, IrValue *magnitude, IrValue *is_negative, IrType *to);

/* Of the magnitude. So IR_LT means finite, and IR_GT means NaN. */
IrValue *soft_compare_to_infinity(IrBuilder *builder, IrPredicate predicate, IrValue *x);

/* These take a distance or a count of any width. */
IrValue *soft_shift(IrBuilder *builder, IrOp op, IrValue *x, IrValue *distance);
IrValue *soft_low_bits(IrBuilder *builder, const IrValue *model, IrValue *count);

/* Exact if x is finite. */
Number soft_unpack(IrBuilder *builder, IrValue *x);

/* Moves the leading one to bit `top`. Zero gets an exponent below every other. */
Number soft_normalize(IrBuilder *builder, Number number, uint32_t top);

/* Whether a number of that sign can be rounded away from zero. */
IrValue *soft_rounds_away(IrBuilder *builder, IrValue *is_negative, IrRounding rounding);

/* Rounds once. The significand's type has at least four more bits than the format's fraction. */
IrValue *soft_pack(IrBuilder *builder, Number number, IrType *to, IrRounding rounding);

#endif
