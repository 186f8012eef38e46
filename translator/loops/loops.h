/* The passes that improve loops. */
#ifndef LL2SPV_LOOPS_LOOPS_H
#define LL2SPV_LOOPS_LOOPS_H

#include "passes/program.h"

/* Unrolls the short loops that alone keep a private array from being promoted, or that a driver cannot count.
 * Folding has to follow. */
bool may_want_unrolling(const IrValue *value);
bool unroll_loops(Program *program);

/* Moves what is the same on every trip to before its loop. */
bool hoist_invariants(Program *program);

/* Replaces a load from a private array by what the trip before loaded or stored there. */
bool carry_loads(Program *program);

/* Turns `if (c) do ... while (c)` back into `while (c) ...`, when tuning for a GPU. */
bool test_loops_at_top(Program *program);

#endif
