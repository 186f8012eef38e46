#ifndef LL2SPV_EXPAND_COMBINE_H
#define LL2SPV_EXPAND_COMBINE_H

#include "construct/builder.h"

/* What an atomic operation would leave in memory that held `old`. */
IrValue *expand_combine(IrBuilder *builder, IrAtomic operation, IrValue *old, IrValue *operand);

#endif
