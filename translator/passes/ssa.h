#ifndef LL2SPV_PASSES_SSA_H
#define LL2SPV_PASSES_SSA_H

#include "passes/program.h"

/* Replaces the gets and sets of the variables numbered 1 to `count` by values and block parameters. A
 * variable that has not been set is zero. With `is_set_first`, the caller promises that no get depends on a
 * set made before control last entered the nearest block that dominates all of the variable's uses. Needs
 * ir_analyze_flow(). */
void build_ssa(Program *program, uint32_t count, bool is_set_first);

#endif
