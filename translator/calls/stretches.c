/* The blocks and inner loops of each loop are taken in order, and a stretch ends at each one in which
 * invocations meet or wait for each other. Sharing calls across that would bring them to it on different
 * trips.
 *
 * An inner loop with nothing of the kind belongs to the stretch around it, calls and all. But where a driver
 * counts the passes of loops, it has stretches of its own. Each of its trips would otherwise be one of the
 * shared loop, and cost a pass of every other loop in that. */
#include "calls/stretches.h"

#include "ir/flow.h"

/* A natural loop, or the whole function. */
typedef struct Level {
    struct Level *parent;
    const IrBlock *header;
    bool involves_others;
    Stretch *current;
} Level;

typedef struct Divider {
    Arena *scratch;
    uint32_t first; /* The index of the function's first block. */
    Level **levels; /* The innermost loop of each block, counted from that one. */
    Level root;
    bool has_other_loops; /* With several entries, and so without a level. */
    StretchList stretches;
} Divider;

static Level **level_of(const Divider *divider, const IrBlock *block)
{
    return &divider->levels[block->index - divider->first];
}

static Level *level_around(Divider *divider, const IrBlock *block)
{
    Level *loop = *level_of(divider, block);
    return loop ? loop : &divider->root;
}

bool block_involves_others(const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        bool polls = instruction->op == IR_VIEW_LOAD && instruction->flags & FLAG_VOLATILE;
        if (polls || ir_has(instruction, OP_CONVERGENT) || instruction->op == IR_FENCE ||
            instruction->flags & FLAG_ATOMIC)
            return true;
    }
    return false;
}

static void wait_for_predecessors(Divider *divider, IrBlockList *waiting, const IrBlock *block)
{
    if (block->call)
        LIST_PUSH(divider->scratch, *waiting, block->call);
    for (uint32_t i = 0; !ir_is_across_call(block) && i < block->predecessor_count; i++)
        LIST_PUSH(divider->scratch, *waiting, block->predecessors[i]->source);
}

/* Walks back from the header's back edges. Inner loops are known already, and are passed in one step. */
static void find_loop(Divider *divider, const IrBlock *header)
{
    IrBlockList waiting = {0};
    for (uint32_t i = 0; !ir_is_across_call(header) && i < header->predecessor_count; i++) {
        if (ir_dominates(header, header->predecessors[i]->source))
            LIST_PUSH(divider->scratch, waiting, header->predecessors[i]->source);
        else
            divider->has_other_loops |= ir_is_retreating(header->predecessors[i]);
    }
    if (!waiting.count)
        return;
    Level *loop = *level_of(divider, header) =
        arena_copy(divider->scratch, &(Level){.header = header}, sizeof *loop);
    while (waiting.count) {
        const IrBlock *block = LIST_POP(waiting);
        Level *outermost = *level_of(divider, block);
        while (outermost && outermost->parent)
            outermost = outermost->parent;
        if (outermost == loop)
            continue;
        *(outermost ? &outermost->parent : level_of(divider, block)) = loop;
        wait_for_predecessors(divider, &waiting, outermost ? outermost->header : block);
    }
}

static void find_levels(Divider *divider, const Body *body)
{
    for (uint32_t i = body->blocks.count; i-- > 0;)
        find_loop(divider, body->blocks.items[i]);
    IR_EACH_BLOCK (block, body->blocks) {
        Level *level = level_around(divider, block);
        if (level->header && !level->parent)
            level->parent = &divider->root;
        if (!block_involves_others(block))
            continue;
        for (; level && !level->involves_others; level = level->parent)
            level->involves_others = true;
    }
}

static Stretch *current_stretch(Divider *divider, Level *level)
{
    if (!level->current)
        level->current = NEW(divider->scratch, Stretch);
    return level->current;
}

static void add_block(Divider *divider, IrBlock *block, bool keeps_loops)
{
    Level *level = level_around(divider, block);
    if (level->header == block && level->involves_others)
        level->parent->current = NULL;
    else if (level->header == block && !keeps_loops)
        level->current = current_stretch(divider, level->parent);
    if (block_involves_others(block))
        level->current = NULL;
    if (block->exit.kind != EXIT_CALL)
        return;
    Stretch *stretch = current_stretch(divider, level);
    if (!stretch->calls.count)
        LIST_PUSH(divider->scratch, divider->stretches, stretch);
    LIST_PUSH(divider->scratch, stretch->calls, block);
    stretch->is_in_loop |= level != &divider->root || divider->has_other_loops;
}

StretchList find_stretches(const Program *program, const Body *body)
{
    Arena *scratch = program->module->scratch;
    Divider divider = {.scratch = scratch,
                       .first = body->blocks.items[0]->index,
                       .levels = NEW_ARRAY(scratch, Level *, body->blocks.count)};
    find_levels(&divider, body);
    IR_EACH_BLOCK (block, body->blocks)
        add_block(&divider, block, target_has(program->module->target, AVOID_LOOP_PASSES));
    return divider.stretches;
}
