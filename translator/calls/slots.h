/* Lets values that are never live together wait in the same variable. */
#ifndef LL2SPV_CALLS_SLOTS_H
#define LL2SPV_CALLS_SLOTS_H

#include "calls/bodies.h"
#include "passes/spill.h"

/* Variables for the values that are used outside their own block, should they be spilled. The choice stays
 * right however edges are rerouted afterwards, so long as the blocks still run in the same order. */
Slots assign_slots(const Program *program, const Bodies *bodies);

#endif
