/* A large function does not fit in the processor's cache, and a walk along its lists would wait for memory at
 * nearly every value. So a walk asks for the blocks ahead of it: first a block's own fields, and a few blocks
 * later what those point at. A block's values are made one after another, and so mostly lie together, with
 * its edges after them. Where they do not, only time is lost. */
#include "ir/ir.h"

enum { LINE_BYTES = 64, LONGEST_RUN = 2048, SHORT_RUN = 512, EDGE_BYTES = 128 };

static void prefetch_bytes(uintptr_t start, uintptr_t size)
{
    for (uintptr_t at = start; at < start + size; at += (uintptr_t)2 * LINE_BYTES) {
        prefetch(at);
        prefetch(at + LINE_BYTES);
    }
}

static void prefetch_contents(const IrBlock *block)
{
    prefetch((uintptr_t)block->predecessors);
    prefetch_bytes((uintptr_t)block->exit.edges, EDGE_BYTES);
    if (block->parameters.count)
        prefetch_bytes((uintptr_t)block->parameters.items - sizeof(IrValue), 384);
    if (!block->first)
        return;
    uintptr_t first = (uintptr_t)block->first;
    uintptr_t end = (uintptr_t)(block->last + 1);
    if (end - first <= LONGEST_RUN) {
        prefetch_bytes(first, end - first + LINE_BYTES);
    } else {
        prefetch_bytes(first, 1280);
        prefetch_bytes(end - SHORT_RUN, SHORT_RUN + LINE_BYTES);
    }
}

void ir_prefetch_ahead(IrBlock *const *blocks)
{
    prefetch_bytes((uintptr_t)blocks[IR_PREFETCH_DISTANCE], sizeof(IrBlock));
    prefetch_contents(blocks[IR_PREFETCH_DISTANCE / 2]);
}
