#ifndef LL2SPV_STRUCTURE_STRUCTURIZE_H
#define LL2SPV_STRUCTURE_STRUCTURIZE_H

#include "passes/program.h"

/* Gives every branch and loop of the separated functions its SPIR-V structure. Afterwards the blocks must not
 * be reordered or analysed again, and each keeps its predecessors. */
bool structurize(Program *program);

#endif
