#ifndef LL2SPV_STRUCTURE_NEST_H
#define LL2SPV_STRUCTURE_NEST_H

#include "structure/loops.h"

/* Rebuilds the exits of the function's blocks as nested constructs, and returns the blocks in SPIR-V's order.
 * `end` is the entry's empty block that returns, or NULL. Sets `is_guarded` for each block, by its old
 * index, that control may pass a test of the selector to reach. */
IrBlockList nest_blocks(Program *program, const Forest *forest, IrBlock *end, bool *is_guarded);

#endif
