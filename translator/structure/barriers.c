/* A value *varies* if it may differ within a group, and a branch on one may *part* the group. The blocks from
 * there to where the ways meet are *partial*. They and the branch's own are *left in part*, and a parameter
 * varies if two of those give it different values.
 *
 * A partial block is *repeated* if the way to it may go round a loop. Some invocations then compute its
 * values anew while others keep the old, so its parameters and loads vary too.
 *
 * Nothing varies at first, and the blocks are visited until nothing more does. */
#include "structure/barriers.h"

#include "ir/flow.h"
#include "ir/uniform.h"
#include "structure/fences.h"
#include "structure/meetings.h"
#include "structure/uniformity.h"

/* Each round carries what it found along one more back edge. Past these, every block counts as uneven. */
enum { MOST_ROUNDS = 64 };

typedef struct Analysis {
    Waypoint *waypoints;
    bool *varies;                                     /* By id. */
    bool *is_partial, *is_left_in_part, *is_repeated; /* By block. */
    bool may_have_locks; /* Then memory changes between barriers without a race. */
    bool changed;
} Analysis;

static bool varies(const Analysis *analysis, const IrValue *value)
{
    return value->block && analysis->varies[value->id];
}

static bool parameter_varies(const Analysis *analysis, const IrBlock *block, uint32_t index)
{
    bool is_so = analysis->is_repeated[block->index];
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
        raise_flag(&analysis->changed, &analysis->varies[block->parameters.items[i]->id],
                   parameter_varies(analysis, block, i));
    bool loads_vary = analysis->may_have_locks || analysis->is_repeated[block->index];
    IR_EACH_INSTRUCTION (instruction, block) {
        bool is_so = ir_varies_by_nature(instruction) || (loads_vary && instruction->op == IR_VIEW_LOAD);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            is_so |= varies(analysis, instruction->operands[i]);
        raise_flag(&analysis->changed, &analysis->varies[instruction->id], is_so);
    }
}

static void visit_exit(Analysis *analysis, const IrBlock *block)
{
    bool parts = block->exit.operand && varies(analysis, block->exit.operand) &&
                 may_rejoin(analysis->waypoints, block);
    if (analysis->is_left_in_part[block->index] || !(parts || analysis->is_partial[block->index]))
        return;
    raise_flag(&analysis->changed, &analysis->is_left_in_part[block->index], true);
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
        raise_flag(&analysis->changed, &block->repeats_unevenly,
                   ir_is_retreating(edge) && analysis->is_left_in_part[edge->source->index]);
        raise_flag(&analysis->changed, &analysis->is_repeated[block->index],
                   block->repeats_unevenly || analysis->is_repeated[edge->source->index]);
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
                         .is_repeated = NEW_ARRAY(scratch, bool, blocks->count),
                         .may_have_locks = ir_any_value(program->function, orders_memory),
                         .changed = true};
    for (int round = 0; analysis.changed && round < MOST_ROUNDS; round++) {
        analysis.changed = false;
        IR_EACH_BLOCK (block, *blocks)
            visit_block(&analysis, block);
    }
    for (uint32_t i = 0; analysis.changed && i < blocks->count; i++)
        blocks->items[i]->repeats_unevenly = true;
}
