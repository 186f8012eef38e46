/* Readies a function for having its edges rerouted. */
#ifndef LL2SPV_STRUCTURE_LOOSEN_H
#define LL2SPV_STRUCTURE_LOOSEN_H

#include "passes/program.h"

typedef struct Demoted {
    IrBlock *block;
    IrVariable *variables;
    uint32_t count;
} Demoted;

typedef LIST(Demoted) DemotedList;

/* Gives the entry's return an empty block, which any path can stand in for by returning itself. Returns that
 * block, or NULL if the entry never returns. */
IrBlock *isolate_return(IrBuilder *builder);

/* Turns the parameters of each block but the first into variables. Needs the blocks' predecessors. */
DemotedList demote_parameters(Program *program);

#endif
