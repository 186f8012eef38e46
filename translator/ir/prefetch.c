/* A large function does not fit in the processor's cache, and a walk along its lists would wait for memory at
 * nearly every value. So a walk asks for the blocks ahead of it: first for a block's own fields, and some
 * blocks later for what those point at. Values that were made one after another lie together, so a few runs
 * of bytes cover most of a block. Where they do not, only time is lost. */
#include "ir/ir.h"

enum { LINE_BYTES = 64, LONGEST_RUN = 2048, USUAL_PARAMETER_COUNT = 5 };

/* `start` need not be the address of anything. */
static void prefetch_run(uintptr_t start, size_t size)
{
    for (uintptr_t at = start; at < start + size; at += (uintptr_t)2 * LINE_BYTES) {
        PREFETCH(at);
        PREFETCH(at + LINE_BYTES);
    }
}

/* What a pass has added at one end of a block lies apart from the rest. */
static void prefetch_instructions(const IrBlock *block)
{
    uintptr_t first = (uintptr_t)block->first;
    uintptr_t end = (uintptr_t)(block->last + 1) + LINE_BYTES; /* Its operands follow it. */
    if (end - first <= LONGEST_RUN) {
        prefetch_run(first, end - first);
    } else {
        prefetch_run(first, LONGEST_RUN / 2);
        prefetch_run(end - LONGEST_RUN / 4, LONGEST_RUN / 4);
    }
}

static void prefetch_contents(const IrBlock *block)
{
    PREFETCH(block->predecessors);
    prefetch_run((uintptr_t)block->exit.edges, 2 * sizeof(IrEdge));
    if (block->parameters.count) /* Their list is made just after the first. */
        prefetch_run((uintptr_t)block->parameters.items - sizeof(IrValue),
                     USUAL_PARAMETER_COUNT * sizeof(IrValue));
    if (block->first)
        prefetch_instructions(block);
}

void ir_prefetch_ahead(IrBlock *const *blocks)
{
    prefetch_run((uintptr_t)blocks[IR_PREFETCH_DISTANCE], sizeof(IrBlock));
    prefetch_contents(blocks[IR_PREFETCH_DISTANCE / 2]);
}
