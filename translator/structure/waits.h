#ifndef LL2SPV_STRUCTURE_WAITS_H
#define LL2SPV_STRUCTURE_WAITS_H

#include "structure/loops.h"

/* Reroutes the loops that wait for another invocation, so that they cannot hold that invocation up. Returns
 * whether there was any need, in which case the function's flow and loops must be found again. */
bool make_waits_yield(Program *program, const Forest *forest);

#endif
