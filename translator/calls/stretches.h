/* Divides a function into *stretches*: parts that one loop can be put round, to share the calls in them, with
 * nothing in it that should not be there. */
#ifndef LL2SPV_CALLS_STRETCHES_H
#define LL2SPV_CALLS_STRETCHES_H

#include "calls/bodies.h"

typedef struct Stretch {
    IrBlockList calls;
    bool is_in_loop; /* Some call may be in a loop of its own function. */
} Stretch;

typedef LIST(Stretch *) StretchList;

/* Returns the stretches that have calls, in the scratch arena. Every call of the body is in one. */
StretchList find_stretches(const Program *program, const Body *body);

/* Whether invocations may meet or wait for each other there. */
bool block_involves_others(const IrBlock *block);

#endif
