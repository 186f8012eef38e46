#ifndef LL2SPV_STRUCTURE_EXITS_H
#define LL2SPV_STRUCTURE_EXITS_H

#include "passes/program.h"

/* Makes each invocation keep the values that it had when it left a loop, on the drivers that would not.
 * `order` is from nest_blocks(), and is returned with any new blocks. Needs ir_analyze_flow(), and leaves the
 * function analysed. */
IrBlockList protect_loop_exits(Program *program, IrBlockList order);

#endif
