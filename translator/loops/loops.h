/* The passes that improve loops. */
#ifndef LL2SPV_LOOPS_LOOPS_H
#define LL2SPV_LOOPS_LOOPS_H

#include "passes/program.h"

/* Unrolls the short loops that alone keep a private array from being promoted. Folding has to follow. */
bool is_indexing(const IrValue *value);
bool unroll_loops(Program *program);

/* Moves what is the same on every trip to before its loop. */
bool hoist_invariants(Program *program);

/* Turns `if (c) do ... while (c)` back into `while (c) ...`, for a target that avoids bottom tests. */
bool test_loops_at_top(Program *program);

#endif
