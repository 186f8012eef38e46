#ifndef LL2SPV_CALLS_LIVENESS_H
#define LL2SPV_CALLS_LIVENESS_H

#include "calls/bodies.h"

/* By the block that ends in a recursive call: the values that are made before the call and used after it. In
 * the scratch arena. */
IrValueList *find_values_across_recursion(const Program *program, const Bodies *bodies);

#endif
