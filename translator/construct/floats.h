/* Float operations that read signs from the bits, because a driver may treat -0 and NaN loosely. */
#ifndef LL2SPV_CONSTRUCT_FLOATS_H
#define LL2SPV_CONSTRUCT_FLOATS_H

#include "construct/builder.h"

/* The bits of x as an integer, without the sign. */
IrValue *ir_magnitude_bits(IrBuilder *builder, IrValue *x);

IrValue *ir_is_nan(IrBuilder *builder, IrValue *x);

/* The greater or the lesser, with -0 below +0. */
IrValue *ir_float_extreme(IrBuilder *builder, IrValue *x, IrValue *y, bool is_maximum, bool ignores_nan);

#endif
