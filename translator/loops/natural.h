/* The loops that have one way in, for the passes that improve them. Any other cycle is left to the
 * structurizer, which has a forest of its own. */
#ifndef LL2SPV_LOOPS_NATURAL_H
#define LL2SPV_LOOPS_NATURAL_H

#include "passes/program.h"

typedef struct NaturalLoop {
    struct NaturalLoop *parent;
    IrBlock *header;
    IrEdge *entry, *back; /* The edges to the header. Each is NULL if there are several of its kind. */
    uint32_t number;      /* Its place in `loops`. */
    uint32_t first, end;  /* Its part of `blocks`. */
} NaturalLoop;

typedef struct NaturalLoops {
    LIST(NaturalLoop *) loops; /* Inner before outer. */
    NaturalLoop **innermost;   /* By block, as is the next. NULL outside all loops. */
    uint32_t *places;          /* In `blocks`. */
    IrBlock **blocks;          /* Those of each loop are together, with its header first. */
} NaturalLoops;

/* In the scratch arena. Also numbers the parameters of each header. */
NaturalLoops find_natural_loops(const Program *program);

/* NULL unless exactly one edge leaves the loop. */
const IrEdge *natural_loop_only_exit(const NaturalLoops *loops, const NaturalLoop *loop);

/* Puts a new block on the loop's one entry, and returns it. One loop may leave straight into the next, and
 * what comes before the second must be in neither. `entry` becomes that block's edge, and the flow has to be
 * analysed again. */
IrBlock *natural_loop_isolate_entry(Program *program, NaturalLoop *loop);

static inline bool natural_loop_contains(const NaturalLoops *loops, const NaturalLoop *loop,
                                         const IrBlock *block)
{
    return loops->places[block->index] >= loop->first && loops->places[block->index] < loop->end;
}

static inline bool natural_loop_defines(const NaturalLoops *loops, const NaturalLoop *loop,
                                        const IrValue *value)
{
    return value->block && natural_loop_contains(loops, loop, value->block);
}

#endif
