#ifndef LL2SPV_STRUCTURE_FENCES_H
#define LL2SPV_STRUCTURE_FENCES_H

#include "passes/program.h"

/* Whether it is a fence, or an atomic that implies one. */
bool orders_memory(const IrValue *value);

/* Lets the host turn off the fences of a structured function. `order` is SPIR-V's, and is returned with any
 * new blocks. Needs ir_analyze_flow(), and leaves the function analysed. */
IrBlockList guard_fences(Program *program, IrBlockList order);

#endif
