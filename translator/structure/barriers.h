/* Finds the loops in which invocations could come to one barrier on different trips.
 *
 * LLVM does not keep the source's loop nest. It may give `do { do {...} while (divergent); barrier(); } while
 * (...)` a single header. Or it may make two loops of `for (;;) { if (leader) ...; barrier(); if (leader)
 * ...; }`, with the leader going round the outer and the rest round the inner. Nested as they stand, these
 * would let some invocations wait at the barrier, or at a loop's end, while others go round. */
#ifndef LL2SPV_STRUCTURE_BARRIERS_H
#define LL2SPV_STRUCTURE_BARRIERS_H

#include "passes/program.h"

/* Sets `repeats_unevenly` on each block that invocations may go back to different numbers of times between
 * one barrier and the next. Needs ir_analyze_flow(), and the blocks' parameters. */
void find_uneven_repeats(Program *program);

#endif
