#ifndef LL2SPV_CONSTRUCT_COMBINE_H
#define LL2SPV_CONSTRUCT_COMBINE_H

#include "construct/builder.h"

/* What an atomic operation would leave in memory that held `old`. */
IrValue *ir_combine(IrBuilder *builder, IrAtomic operation, IrValue *old, IrValue *operand);

#endif
