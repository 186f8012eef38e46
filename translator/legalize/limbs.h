/* Arithmetic on integers held as 32-bit limbs, least significant first. */
#ifndef LL2SPV_LEGALIZE_LIMBS_H
#define LL2SPV_LEGALIZE_LIMBS_H

#include "construct/builder.h"

/* Each has `count` limbs in and out, and wraps. */
IrValue **limbs_add(IrBuilder *builder, IrValue **x, IrValue **y, uint32_t count, bool subtracts);
IrValue **limbs_multiply(IrBuilder *builder, IrValue **x, IrValue **y, uint32_t count);
IrValue **limbs_shift(IrBuilder *builder, IrOp op, IrValue **x, IrValue *distance, uint32_t count);
IrValue *limbs_compare(IrBuilder *builder, unsigned predicate, IrValue **x, IrValue **y, uint32_t count);

#endif
