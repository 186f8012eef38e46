/* Each invocation's part of the `scratch` buffer. The host may run the dispatch in slices, boxes of groups
 * that use one buffer in turn. */
#ifndef LL2SPV_MEMORY_SCRATCH_H
#define LL2SPV_MEMORY_SCRATCH_H

#include "memory/regions.h"

/* The number of the part. Call it once, since it declares the constants that give the size of a slice. */
IrValue *scratch_choose_part(IrBuilder *builder, const Regions *regions);

/* What replaces a system value that slicing would falsify, or NULL. */
IrValue *scratch_system_value(IrBuilder *builder, const IrValue *value);

#endif
