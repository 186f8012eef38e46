/* Finds the loops in which invocations could come to one barrier on different trips.
 *
 * LLVM does not keep the source's loop nest. It may give `do { do {...} while (divergent); barrier(); } while
 * (...)` a single header, and as one loop that would let some invocations wait at the barrier while others go
 * round. */
#ifndef LL2SPV_STRUCTURE_BARRIERS_H
#define LL2SPV_STRUCTURE_BARRIERS_H

#include "passes/passes.h"

bool has_barrier(const IrBlock *block);

/* Sets `has_uniform_exit` on each block whose branch plainly goes one way for a whole work-group. Needs the
 * blocks' parameters. */
void find_uniform_exits(const IrFunction *function);

/* Whether, before any barrier of a trip, a branch that may diverge chooses between a way to a barrier and a
 * way round without one. `blocks` are the loop's. `marks` has a zero byte for each block of the function, and
 * is left so. */
bool may_skip_barrier(IrBlockList blocks, const IrBlock *header, uint8_t *marks);

#endif
