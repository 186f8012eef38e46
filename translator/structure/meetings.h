/* A *stop* is a block with a barrier, or one that ends the invocation. From each stop, all the invocations of
 * a group go on to the same next one. This finds where they must have met again, if a branch parts them. */
#ifndef LL2SPV_STRUCTURE_MEETINGS_H
#define LL2SPV_STRUCTURE_MEETINGS_H

#include "passes/program.h"

/* The start of a block, in the tree of post-dominators of a graph that is cut at each stop. */
typedef struct Waypoint {
    IrBlock *block;        /* NULL at the root, whose children are the stops and the forks between them. */
    struct Waypoint *next; /* The nearest that every way to a stop passes. NULL if there is no way. */
    uint32_t rank;         /* Above that of `next`. */
    uint64_t stops;        /* A bit for each that may come first. Ends share one, and barriers may. */
    bool is_stop;
} Waypoint;

/* The block's first, or NULL. */
IrValue *find_barrier(const IrBlock *block);

static inline bool has_barrier(const IrBlock *block)
{
    return find_barrier(block) != NULL;
}

/* Returns one for each block. Needs ir_analyze_flow(). */
Waypoint *find_waypoints(Arena *scratch, const IrFunction *function);

/* The nearest that every way out of the block passes, or NULL if none leads to a stop. */
Waypoint *meeting_after(Waypoint *waypoints, const IrBlock *block);

/* Whether two ways out of the block lead to one stop. Otherwise a group must all take the same. */
bool may_rejoin(const Waypoint *waypoints, const IrBlock *block);

#endif
