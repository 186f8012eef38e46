/* Float operations in integer arithmetic, exact on every device, subnormal numbers included. All are on
 * scalars. */
#ifndef LL2SPV_LEGALIZE_SOFTFLOAT_H
#define LL2SPV_LEGALIZE_SOFTFLOAT_H

#include "construct/builder.h"

IrValue *soft_widen_half(IrBuilder *builder, IrValue *x);
IrValue *soft_narrow(IrBuilder *builder, IrValue *x, IrType *to, IrRounding rounding);
IrValue *soft_from_integer(IrBuilder *builder, IrValue *x, bool is_signed, IrType *to, IrRounding rounding);

/* For an integer of more than 64 bits. */
IrValue *soft_to_integer(IrBuilder *builder, IrValue *x, IrType *to);
IrValue *soft_ldexp(IrBuilder *builder, IrValue *x, IrValue *exponent);
IrValue *soft_fma(IrBuilder *builder, IrValue *x, IrValue *y, IrValue *z);
IrValue *soft_remainder(IrBuilder *builder, IrValue *x, IrValue *y);

#endif
