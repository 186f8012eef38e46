/* A value *varies* if it may differ within a group, and a branch on one may *part* the group. The blocks from
 * there to where the ways meet are *partial*. That in turn makes a parameter vary, if the ways give it
 * different values or go round it.
 *
 * Nothing varies at first, and the blocks are visited until nothing more does. */
#include "structure/barriers.h"

#include "ir/flow.h"
#include "structure/fences.h"
#include "structure/meetings.h"
#include "structure/uniformity.h"

/* Each round carries what it found along one more back edge. Past these, every block counts as uneven. */
enum { MOST_ROUNDS = 64 };

typedef struct Analysis {
    Waypoint *waypoints;
    bool *varies;     /* By id. */
    bool *is_partial; /* By block, as is the next. */
    bool *is_left_in_part;
    bool may_have_locks; /* Then memory changes between barriers without a race. */
    bool changed;
} Analysis;

static void raise_flag(Analysis *analysis, bool *flag, bool value)
{
    analysis->changed |= value && !*flag;
    *flag |= value;
}

static bool varies(const Analysis *analysis, const IrValue *value)
{
    return value->block && analysis->varies[value->id];
}

static bool parameter_varies(const Analysis *analysis, const IrBlock *block, uint32_t index)
{
    bool is_so = block->repeats_unevenly;
    const IrValue *other = NULL;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const IrValue *argument = block->predecessors[i]->arguments.items[index];
        is_so |= varies(analysis, argument);
        if (!analysis->is_left_in_part[block->predecessors[i]->source->index])
            continue;
        is_so |= other && other != argument;
        other = argument;
    }
    return is_so;
}

static void visit_values(Analysis *analysis, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->parameters.count; i++)
        raise_flag(analysis, &analysis->varies[block->parameters.items[i]->id],
                   parameter_varies(analysis, block, i));
    IR_EACH_INSTRUCTION (instruction, block) {
        bool is_so =
            varies_by_nature(instruction) || (analysis->may_have_locks && instruction->op == IR_VIEW_LOAD);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            is_so |= varies(analysis, instruction->operands[i]);
        raise_flag(analysis, &analysis->varies[instruction->id], is_so);
    }
}

static void visit_exit(Analysis *analysis, const IrBlock *block)
{
    bool parts = block->exit.operand && varies(analysis, block->exit.operand) &&
                 may_rejoin(analysis->waypoints, block);
    if (analysis->is_left_in_part[block->index] || !(parts || analysis->is_partial[block->index]))
        return;
    raise_flag(analysis, &analysis->is_left_in_part[block->index], true);
    const Waypoint *meeting = meeting_after(analysis->waypoints, block);
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const Waypoint *each = &analysis->waypoints[block->exit.edges[i].target->index];
        for (; each != meeting && each->next && !each->is_stop; each = each->next)
            analysis->is_partial[each->block->index] = true;
    }
}

static void visit_block(Analysis *analysis, IrBlock *block)
{
    for (uint32_t i = 0; analysis->is_partial[block->index] && i < block->predecessor_count; i++) {
        const IrEdge *edge = block->predecessors[i];
        raise_flag(analysis, &block->repeats_unevenly,
                   ir_is_retreating(edge) && analysis->is_left_in_part[edge->source->index]);
    }
    visit_values(analysis, block);
    visit_exit(analysis, block);
}

void find_uneven_repeats(Program *program)
{
    Arena *scratch = program->module->scratch;
    const IrBlockList *blocks = &program->function->blocks;
    Analysis analysis = {.waypoints = find_waypoints(scratch, program->function),
                         .varies = NEW_ARRAY(scratch, bool, program->module->value_count),
                         .is_partial = NEW_ARRAY(scratch, bool, blocks->count),
                         .is_left_in_part = NEW_ARRAY(scratch, bool, blocks->count),
                         .may_have_locks = ir_any_value(program->function, orders_memory),
                         .changed = true};
    for (int round = 0; analysis.changed && round < MOST_ROUNDS; round++) {
        analysis.changed = false;
        for (uint32_t i = 0; i < blocks->count; i++)
            visit_block(&analysis, blocks->items[i]);
    }
    for (uint32_t i = 0; analysis.changed && i < blocks->count; i++)
        blocks->items[i]->repeats_unevenly = true;
}
