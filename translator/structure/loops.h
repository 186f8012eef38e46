/* The loop forest of a function whose blocks have no parameters. */
#ifndef LL2SPV_STRUCTURE_LOOPS_H
#define LL2SPV_STRUCTURE_LOOPS_H

#include "passes/program.h"

/* The root stands for the whole function, and has no header or latch. */
typedef struct Loop {
    struct Loop *parent;
    LIST(struct Loop *) children;
    IrBlock *header; /* The only way in. */
    IrBlock
        *latch; /* The only way back. It is not the header, and any other edge that it has leaves the loop. */
    uint32_t depth;
    uint32_t id;
    bool is_phased; /* Each trip runs from one barrier to the next. Its latch only jumps. */
} Loop;

typedef struct Forest {
    Loop root;
    uint32_t loop_count; /* With the root. */
    Loop **innermost;    /* By block. */
} Forest;

/* Adds blocks until every cycle is in a loop as described above, and leaves the function analysed. */
Forest *find_loops(Program *program);

bool loop_contains(const Forest *forest, const Loop *loop, const IrBlock *block);

/* Ends the builder's block with a jump to the target that `number` counts to, from 1, and marks each target
 * as dispatched. */
void dispatch_on(IrBuilder *builder, IrVariable *number, IrBlockList targets);

#endif
