/* Finds the loops of a structured function that invocations may leave on different trips. */
#ifndef LL2SPV_STRUCTURE_UNIFORMITY_H
#define LL2SPV_STRUCTURE_UNIFORMITY_H

#include "passes/program.h"

/* A loop construct. Its blocks are those from `first` up to `end`, in SPIR-V's order. */
typedef struct NestedLoop {
    struct NestedLoop *parent;
    IrBlock *header;
    uint32_t first, end;
    bool is_uneven; /* Some invocations may leave it while others that entered with them go round. */
    bool is_split;  /* Some may continue while others go on with the trip. */
} NestedLoop;

typedef struct Nesting {
    LIST(NestedLoop *) loops; /* Outer before inner. */
    NestedLoop **innermost;   /* By block, as is the next. NULL outside all loops. */
    uint32_t *places;         /* In SPIR-V's order. */
} Nesting;

/* For an analysis whose flags only rise, and which repeats until none has. */
static inline void raise_flag(bool *changed, bool *flag, bool value)
{
    *changed |= value && !*flag;
    *flag |= value;
}

/* `order` is from nest_blocks(). Needs ir_analyze_flow(), and lasts until the next. */
Nesting *find_uneven_loops(Program *program, IrBlockList order);

static inline bool nested_loop_contains(const Nesting *nesting, const NestedLoop *loop, const IrBlock *block)
{
    return nesting->places[block->index] >= loop->first && nesting->places[block->index] < loop->end;
}

#endif
