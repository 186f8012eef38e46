/* Headers are taken last to first, so inner loops are found first. Each claims what reaches its back edges,
 * and steps over a loop that is already known from its header. */
#include "loops/natural.h"

#include "construct/builder.h"
#include "ir/flow.h"

typedef struct Finder {
    Arena *scratch;
    NaturalLoops found;
    NaturalLoop **outermost; /* By loop: a short cut up the chain of parents. */
    IrBlockList waiting;
} Finder;

static bool is_back_edge(const IrEdge *edge)
{
    return ir_is_retreating(edge) && ir_dominates(edge->target, edge->source);
}

static void wait_for_predecessors(Finder *finder, const IrBlock *block)
{
    if (block->call)
        LIST_PUSH(finder->scratch, finder->waiting, block->call);
    for (uint32_t i = 0; !ir_is_across_call(block) && i < block->predecessor_count; i++)
        LIST_PUSH(finder->scratch, finder->waiting, block->predecessors[i]->source);
}

static NaturalLoop *outermost_of(Finder *finder, NaturalLoop *loop)
{
    while (loop->parent) {
        NaturalLoop **above = &finder->outermost[loop->number];
        if ((*above)->parent)
            *above = finder->outermost[(*above)->number];
        loop = *above;
    }
    return loop;
}

/* Until the blocks are placed, `end` is the loop's size. */
static void claim_blocks(Finder *finder, NaturalLoop *loop)
{
    while (finder->waiting.count) {
        const IrBlock *block = LIST_POP(finder->waiting);
        NaturalLoop **owner = &finder->found.innermost[block->index];
        NaturalLoop *inner = *owner ? outermost_of(finder, *owner) : NULL;
        if (inner == loop)
            continue;
        if (inner)
            inner->parent = finder->outermost[inner->number] = loop;
        else
            *owner = loop;
        loop->end += inner ? inner->end : 1;
        wait_for_predecessors(finder, inner ? inner->header : block);
    }
}

static void find_loop_at(Finder *finder, IrBlock *header)
{
    NaturalLoop shape = {.header = header, .number = finder->found.loops.count, .end = 1};
    for (uint32_t i = 0; i < header->predecessor_count; i++) {
        IrEdge *edge = header->predecessors[i];
        *(is_back_edge(edge) ? &shape.back : &shape.entry) = edge;
        if (is_back_edge(edge))
            LIST_PUSH(finder->scratch, finder->waiting, edge->source);
    }
    uint32_t back_count = finder->waiting.count;
    if (!back_count)
        return;
    shape.back = back_count == 1 ? shape.back : NULL;
    shape.entry = header->predecessor_count - back_count == 1 ? shape.entry : NULL;
    NaturalLoop *loop = finder->found.innermost[header->index] =
        arena_copy(finder->scratch, &shape, sizeof shape);
    LIST_PUSH(finder->scratch, finder->found.loops, loop);
    claim_blocks(finder, loop);
}

/* A header comes before the rest of its loop, and takes room for all of it. From then on `end` advances as
 * that room is filled. */
static void place_blocks(NaturalLoops *found, const IrBlockList *blocks)
{
    uint32_t outside = 0;
    for (uint32_t i = 0; i < blocks->count; i++) {
        NaturalLoop *loop = found->innermost[i];
        if (loop && loop->header == blocks->items[i]) {
            uint32_t *room = loop->parent ? &loop->parent->end : &outside;
            loop->first = *room;
            *room += loop->end;
            loop->end = loop->first;
        }
        found->places[i] = loop ? loop->end++ : outside++;
        found->blocks[found->places[i]] = blocks->items[i];
    }
}

NaturalLoops find_natural_loops(const Program *program)
{
    Arena *scratch = program->module->scratch;
    const IrBlockList *blocks = &program->function->blocks;
    Finder finder = {.scratch = scratch,
                     .found = {.innermost = NEW_ARRAY(scratch, NaturalLoop *, blocks->count),
                               .places = NEW_ARRAY(scratch, uint32_t, blocks->count),
                               .blocks = NEW_ARRAY(scratch, IrBlock *, blocks->count)},
                     .outermost = NEW_ARRAY(scratch, NaturalLoop *, blocks->count)};
    for (uint32_t i = blocks->count; i-- > 0;)
        find_loop_at(&finder, blocks->items[i]);
    place_blocks(&finder.found, blocks);
    return finder.found;
}

const IrEdge *natural_loop_only_exit(const NaturalLoops *loops, const NaturalLoop *loop)
{
    const IrEdge *found = NULL;
    for (uint32_t i = loop->first; i < loop->end; i++) {
        const IrExit *exit = &loops->blocks[i]->exit;
        for (uint32_t j = 0; exit->kind != EXIT_CALL && j < exit->edge_count; j++) {
            if (natural_loop_contains(loops, loop, exit->edges[j].target))
                continue;
            if (found)
                return NULL;
            found = &exit->edges[j];
        }
    }
    return found;
}

IrBlock *natural_loop_isolate_entry(Program *program, NaturalLoop *loop)
{
    IrBuilder builder = {.module = program->module, .function = program->function};
    builder.block = ir_new_block(&builder);
    builder.block->index = 0; /* Like the first block, it is in no loop that is changed. */
    for (uint32_t i = 0; i < loop->header->parameters.count; i++)
        ir_block_add_parameter(program->module, builder.block, loop->header->parameters.items[i]->type);
    ir_jump(&builder, loop->header, builder.block->parameters.count, builder.block->parameters.items);
    loop->entry->target = builder.block;
    loop->entry = builder.block->exit.edges;
    return builder.block;
}
