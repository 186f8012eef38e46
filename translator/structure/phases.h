#ifndef LL2SPV_STRUCTURE_PHASES_H
#define LL2SPV_STRUCTURE_PHASES_H

#include "structure/loops.h"

/* Moves whatever follows a barrier, even just a branch, to a block of its own. Leaves the
 * function analysed. */
void end_blocks_at_barriers(Program *program);

/* Gives each phased loop one barrier and one exit, both at the end of its trip. Returns whether there was
 * any, in which case the function's flow and loops must be found again. */
bool gather_barriers(Program *program, const Forest *forest);

#endif
