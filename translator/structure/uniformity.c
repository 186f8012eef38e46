/* A value *varies* if invocations that compute it together may get different results. In structured code
 * that has four causes: the operation itself, as with an id; an operand that varies; a parameter of a block
 * where the ways of a varying branch meet; and a use after an uneven loop of what was made inside it.
 *
 * Nothing varies at first, and the blocks are visited until nothing more does. */
#include "structure/uniformity.h"

#include "ir/flow.h"
#include "ir/uniform.h"

/* Each round carries what it found along one more back edge. Past these, every loop counts as uneven. */
enum { MOST_ROUNDS = 12 };

typedef struct Selection {
    const IrBlock *merge;
    const NestedLoop *loop;
    bool varies;
    bool is_partial; /* It, or one around it in the same loop, varies. */
} Selection;

typedef struct Analysis {
    Arena *scratch;
    Nesting *nesting;
    bool *varies;         /* By id. */
    LIST(Selection) open; /* Those around the block that is being visited. */
    bool changed;
} Analysis;

static bool varies_at(const Analysis *analysis, const IrValue *value, const IrBlock *user)
{
    if (!value->block)
        return false;
    const Nesting *nesting = analysis->nesting;
    bool varies = analysis->varies[value->id];
    for (const NestedLoop *loop = nesting->innermost[value->block->index];
         loop && !nested_loop_contains(nesting, loop, user); loop = loop->parent)
        varies |= loop->is_uneven;
    return varies;
}

static void visit_values(Analysis *analysis, const IrBlock *block, bool joins_ways)
{
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        bool varies = joins_ways || !block->index; /* Nothing is known of a function's arguments. */
        for (uint32_t j = 0; j < block->predecessor_count; j++)
            varies |= varies_at(analysis, block->predecessors[j]->arguments.items[i], block);
        raise_flag(&analysis->changed, &analysis->varies[block->parameters.items[i]->id], varies);
    }
    IR_EACH_INSTRUCTION (instruction, block) {
        bool varies = ir_varies_by_nature(instruction);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            varies |= varies_at(analysis, instruction->operands[i], block);
        raise_flag(&analysis->changed, &analysis->varies[instruction->id], varies);
    }
}

static void visit_exit(Analysis *analysis, const IrBlock *block)
{
    NestedLoop *loop = analysis->nesting->innermost[block->index];
    const Selection *around = analysis->open.count ? &LIST_LAST(analysis->open) : NULL;
    bool varies = block->exit.operand && varies_at(analysis, block->exit.operand, block);
    bool is_partial = varies || (around && around->loop == loop && around->is_partial);
    for (uint32_t i = 0; loop && i < block->exit.edge_count; i++) {
        const IrBlock *target = block->exit.edges[i].target;
        if (target == loop->header->merge)
            raise_flag(&analysis->changed, &loop->is_uneven, is_partial || loop->is_split);
        /* The last block of a trip goes on to the continue target, and leaves nobody behind in the trip. */
        else if (target == loop->header->continue_target && target->predecessor_count > 1)
            raise_flag(&analysis->changed, &loop->is_split, is_partial);
    }
    if (block->merge && !block->continue_target)
        LIST_PUSH(analysis->scratch, analysis->open, ((Selection){block->merge, loop, varies, is_partial}));
}

/* Whether invocations that parted in a loop meet again in this block. */
static bool joins_loop_ways(const Nesting *nesting, const IrBlock *block)
{
    const NestedLoop *left =
        block->predecessor_count ? nesting->innermost[block->predecessors[0]->source->index] : NULL;
    if (!left)
        return false;
    return (block == left->header->merge && left->is_uneven) ||
           (block == left->header->continue_target && left->is_split);
}

static void visit_blocks(Analysis *analysis, IrBlockList order)
{
    IR_EACH_BLOCK (block, order) {
        bool joins_ways = false;
        if (analysis->open.count && LIST_LAST(analysis->open).merge == block)
            joins_ways = LIST_POP(analysis->open).varies;
        if (!ir_is_reached(block))
            continue;
        visit_values(analysis, block, joins_ways || joins_loop_ways(analysis->nesting, block));
        visit_exit(analysis, block);
    }
}

static Nesting *find_nesting(Program *program, IrBlockList order)
{
    Arena *scratch = program->module->scratch;
    Nesting *nesting = NEW(scratch, Nesting);
    nesting->innermost = NEW_ARRAY(scratch, NestedLoop *, program->function->blocks.count);
    nesting->places = NEW_ARRAY(scratch, uint32_t, program->function->blocks.count);
    NestedLoop *loop = NULL;
    for (uint32_t i = 0; i < order.count; i++) {
        IrBlock *block = order.items[i];
        if (loop && loop->header->merge == block) {
            loop->end = i;
            loop = loop->parent;
        }
        if (!ir_is_reached(block))
            continue;
        if (block->continue_target) {
            loop =
                arena_copy(scratch, &(NestedLoop){.parent = loop, .header = block, .first = i}, sizeof *loop);
            LIST_PUSH(scratch, nesting->loops, loop);
        }
        nesting->innermost[block->index] = loop;
        nesting->places[block->index] = i;
    }
    return nesting;
}

Nesting *find_uneven_loops(Program *program, IrBlockList order)
{
    IrModule *module = program->module;
    Nesting *nesting = find_nesting(program, order);
    Analysis analysis = {.scratch = module->scratch,
                         .nesting = nesting,
                         .varies = NEW_ARRAY(module->scratch, bool, module->value_count),
                         .changed = true};
    for (int round = 0; analysis.changed && round < MOST_ROUNDS; round++) {
        analysis.changed = false;
        visit_blocks(&analysis, order);
    }
    for (uint32_t i = 0; analysis.changed && i < nesting->loops.count; i++)
        nesting->loops.items[i]->is_uneven = ir_is_reached(nesting->loops.items[i]->header->merge);
    return nesting;
}
