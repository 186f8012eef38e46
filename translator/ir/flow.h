/* Control-flow analysis: block order, predecessors and dominators. */
#ifndef LL2SPV_IR_FLOW_H
#define LL2SPV_IR_FLOW_H

#include "ir/ir.h"

/* Drops the unreachable blocks, sorts the rest function by function in reverse postorder, and fills in each
 * block's analysis fields. A call dominates where it resumes, and no block dominates one of another function.
 * The predecessor arrays last until the next analysis of any function. */
void ir_analyze_flow(IrModule *module, IrFunction *function);

/* The blocks in preorder of the dominator tree, in the scratch arena. */
IrBlockList ir_dominator_order(IrModule *module, const IrFunction *function);

/* Removes the parameters that pass the test, and their arguments from the block's predecessors. */
void ir_remove_parameters(IrBlock *block, bool (*test)(const void *state, const IrValue *parameter),
                          const void *state);

/* False for a block that the last analysis dropped. */
static inline bool ir_is_reached(const IrBlock *block)
{
    return block->index != UINT32_MAX;
}

static inline bool ir_dominates(const IrBlock *a, const IrBlock *b)
{
    return a->tree_start <= b->tree_start && b->tree_start < a->tree_end;
}

/* Whether the block's predecessors are calls or a return, and so may be in other functions. */
static inline bool ir_is_across_call(const IrBlock *block)
{
    return block->call || block == block->start;
}

/* Every cycle within a function has such an edge. In a reducible graph they are the back edges. */
static inline bool ir_is_retreating(const IrEdge *edge)
{
    return edge->target->index <= edge->source->index && !ir_is_across_call(edge->target);
}

/* Whether each block is the target of a retreating edge, in the scratch arena. */
bool *ir_find_retreat_targets(IrModule *module, const IrFunction *function);

#endif
