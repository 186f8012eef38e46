/* A value *varies* if invocations that compute it together may get different results. Nothing varies at
 * first, and the blocks are visited until nothing more does.
 *
 * A branch on such a value parts the invocations. Each of its *ways* is then followed forward under a label
 * of its own, until one label is left. A block that two labels reach is a *join*, whose parameters vary. A
 * loop that one label goes round while another leaves it is *uneven*, and what it computes varies after it.
 * See Rosemann, Moll and Hack, "An Abstract Interpretation for SPMD Divergence on Reducible Control Flow
 * Graphs" (2021).
 *
 * Unlike structure/barriers.c, this assumes nothing of where a program must keep its invocations together. */
#include "warps/divergence.h"

#include "ir/flow.h"
#include "ir/meeting.h"
#include "ir/uniform.h"
#include "loops/natural.h"
#include "structure/fences.h"
#include "structure/uniformity.h"
#include "support/number.h"

/* Past this many visits of blocks, the answer is the worst. */
enum { MOST_VISITS = 1 << 24 };

typedef const void *Label;

typedef struct BlockFacts {
    bool has_meeting;   /* An IR_WARP. */
    bool starts_in_one; /* Before any meeting of the group. */
    bool leads_to_one;  /* The same, here or further on. */
    bool parts, is_join;
    Label label;
} BlockFacts;

typedef struct LoopFacts {
    bool has_meeting, is_uneven;
    Label again; /* What has taken a back edge. */
} LoopFacts;

typedef struct Analysis {
    NaturalLoops loops;
    uint32_t block_count;
    uint32_t warp_width; /* Or 0 if the question is about the work-group. */
    bool loads_vary;     /* Memory may change under a lock. */
    BlockFacts *blocks;
    LoopFacts *loop_facts;
    bool *varies;     /* By id. */
    bool *is_partial; /* By block. */
    bool scatters, changed;
    uint32_t visits;

    /* Of the branch whose ways are being followed. */
    const IrBlock *fork;
    /* The labels that are on their way, and those that lead to a meeting. */
    uint32_t open_count, meeting_count;
    bool has_ended;
} Analysis;

static BlockFacts *facts_of(const Analysis *analysis, const IrBlock *block)
{
    return &analysis->blocks[block->index];
}

static void add_label(Analysis *analysis, Label *place, const IrBlock *target, Label label)
{
    BlockFacts *facts = facts_of(analysis, target);
    if (!*place) {
        *place = label;
        analysis->open_count++;
        analysis->meeting_count += facts->leads_to_one;
    } else if (*place != label) {
        *place = target;
        raise_flag(&analysis->changed, &facts->is_join, true);
    }
}

static Label take_label(Analysis *analysis, Label *place, const IrBlock *target)
{
    Label label = *place;
    *place = NULL;
    analysis->open_count -= label != NULL;
    analysis->meeting_count -= label && facts_of(analysis, target)->leads_to_one;
    return label;
}

/* A loop that starts after the fork is entered under one label, so its back edges change nothing. */
static void send(Analysis *analysis, const IrEdge *edge, Label label)
{
    const IrBlock *target = edge->target;
    const NaturalLoop *loop = analysis->loops.innermost[target->index];
    if (!target->first && !target->exit.edge_count)
        analysis->has_ended |= !analysis->warp_width; /* No warp operation waits for such a lane. */
    else if (!ir_is_retreating(edge))
        add_label(analysis, &facts_of(analysis, target)->label, target, label);
    else if (natural_loop_contains(&analysis->loops, loop, analysis->fork))
        add_label(analysis, &analysis->loop_facts[loop->number].again, target, label);
}

static bool are_together(const Analysis *analysis)
{
    return analysis->open_count + analysis->has_ended <= 1;
}

static void pass_block(Analysis *analysis, const IrBlock *block)
{
    BlockFacts *facts = facts_of(analysis, block);
    Label label = take_label(analysis, &facts->label, block);
    if (!label)
        return;
    analysis->is_partial[block->index] = true;
    analysis->scatters |=
        facts->has_meeting && (facts->starts_in_one ? analysis->meeting_count : analysis->open_count);
    analysis->has_ended |= !block->exit.edge_count && !analysis->warp_width;
    for (uint32_t i = 0; i < block->exit.edge_count; i++)
        send(analysis, &block->exit.edges[i], label);
}

/* Those that go round again may leave by any exit. */
static void pass_end_of_loop(Analysis *analysis, const NaturalLoop *loop)
{
    LoopFacts *facts = &analysis->loop_facts[loop->number];
    if (!take_label(analysis, &facts->again, loop->header))
        return;
    raise_flag(&analysis->changed, &facts->is_uneven, true);
    analysis->scatters |= facts->has_meeting && analysis->meeting_count;
    analysis->visits += loop->end - loop->first;
    for (uint32_t place = loop->first; place < loop->end; place++) {
        const IrBlock *block = analysis->loops.blocks[place];
        analysis->is_partial[block->index] = true;
        for (uint32_t i = 0; i < block->exit.edge_count; i++) {
            if (!natural_loop_contains(&analysis->loops, loop, block->exit.edges[i].target))
                send(analysis, &block->exit.edges[i], &block->exit.edges[i]);
        }
    }
}

static void follow_ways(Analysis *analysis, const IrBlock *fork)
{
    const NaturalLoop *loop = analysis->loops.innermost[fork->index];
    uint32_t place = analysis->loops.places[fork->index] + 1;
    analysis->fork = fork;
    analysis->has_ended = false;
    for (uint32_t i = 0; i < fork->exit.edge_count; i++)
        send(analysis, &fork->exit.edges[i], &fork->exit.edges[i]);
    for (; analysis->open_count; analysis->visits++) {
        bool is_over = are_together(analysis);
        if (loop && place == loop->end) {
            if (is_over)
                take_label(analysis, &analysis->loop_facts[loop->number].again, loop->header);
            pass_end_of_loop(analysis, loop);
            loop = loop->parent;
            continue;
        }
        const IrBlock *block = analysis->loops.blocks[place++];
        if (is_over)
            take_label(analysis, &facts_of(analysis, block)->label, block);
        pass_block(analysis, block);
    }
}

static bool varies_at(const Analysis *analysis, const IrValue *value, const IrBlock *user)
{
    if (!value->block)
        return false;
    bool varies = analysis->varies[value->id];
    for (const NaturalLoop *loop = analysis->loops.innermost[value->block->index];
         loop && !natural_loop_contains(&analysis->loops, loop, user); loop = loop->parent)
        varies |= analysis->loop_facts[loop->number].is_uneven;
    return varies;
}

static bool is_warp_index(const Analysis *analysis, const IrValue *value)
{
    uint64_t shift = 0;
    return analysis->warp_width && value->op == IR_LSHR && value->operands[0]->op == IR_SYSTEM_VALUE &&
           value->operands[0]->variant == SYSTEM_LOCAL_INDEX && ir_get_constant(value->operands[1], &shift) &&
           shift >= bit_length(analysis->warp_width - 1);
}

static bool meeting_varies(const Analysis *analysis, const IrValue *meeting)
{
    if (meeting->op != IR_GROUP && !(analysis->warp_width && ir_meets_whole_warp(meeting)))
        return true;
    if (meeting->variant == MEET_READ)
        return varies_at(analysis, meeting->operands[1], meeting->block);
    return ir_meeting_reads(meeting->variant);
}

static bool instruction_varies(const Analysis *analysis, const IrValue *instruction)
{
    if (instruction->op == IR_GROUP || instruction->op == IR_WARP)
        return meeting_varies(analysis, instruction);
    bool varies =
        ir_varies_by_nature(instruction) || (analysis->loads_vary && instruction->op == IR_VIEW_LOAD);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        varies |= varies_at(analysis, instruction->operands[i], instruction->block);
    return varies && !is_warp_index(analysis, instruction);
}

static void visit_block(Analysis *analysis, const IrBlock *block)
{
    BlockFacts *facts = facts_of(analysis, block);
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        bool varies = facts->is_join;
        for (uint32_t j = 0; !varies && j < block->predecessor_count; j++)
            varies = varies_at(analysis, block->predecessors[j]->arguments.items[i], block);
        raise_flag(&analysis->changed, &analysis->varies[block->parameters.items[i]->id], varies);
    }
    IR_EACH_INSTRUCTION (instruction, block)
        raise_flag(&analysis->changed, &analysis->varies[instruction->id],
                   instruction_varies(analysis, instruction));
    if (facts->parts || block->exit.edge_count < 2 || !varies_at(analysis, block->exit.operand, block))
        return;
    facts->parts = true;
    follow_ways(analysis, block);
}

static void survey_block(Analysis *analysis, const IrBlock *block)
{
    BlockFacts *facts = facts_of(analysis, block);
    bool has_met_group = false;
    IR_EACH_INSTRUCTION (instruction, block) {
        has_met_group |= ir_meets_group(instruction);
        facts->has_meeting |= instruction->op == IR_WARP;
        facts->starts_in_one |= instruction->op == IR_WARP && !has_met_group;
    }
    bool leads_to_one = facts->starts_in_one;
    for (uint32_t i = 0; !has_met_group && i < block->exit.edge_count; i++)
        leads_to_one |= facts_of(analysis, block->exit.edges[i].target)->leads_to_one;
    raise_flag(&analysis->changed, &facts->leads_to_one, leads_to_one);
    for (const NaturalLoop *loop = facts->has_meeting ? analysis->loops.innermost[block->index] : NULL; loop;
         loop = loop->parent)
        analysis->loop_facts[loop->number].has_meeting = true;
}

static bool is_reducible(const IrBlockList *blocks)
{
    IR_EACH_BLOCK (block, *blocks) {
        for (uint32_t i = 0; i < block->exit.edge_count; i++) {
            if (ir_is_retreating(&block->exit.edges[i]) && !ir_dominates(block->exit.edges[i].target, block))
                return false;
        }
    }
    return true;
}

/* Returns false if it gives up. */
static bool repeat(Analysis *analysis, void (*visit)(Analysis *, const IrBlock *), bool goes_backward)
{
    uint32_t count = analysis->block_count;
    for (analysis->changed = true; analysis->changed;) {
        analysis->changed = false;
        for (uint32_t i = 0; i < count; i++) {
            if (++analysis->visits > MOST_VISITS)
                return false;
            visit(analysis, analysis->loops.blocks[goes_backward ? count - 1 - i : i]);
        }
    }
    return true;
}

static Analysis analyze(Program *program, uint32_t warp_width)
{
    Arena *scratch = program->module->scratch;
    const IrBlockList *blocks = &program->function->blocks;
    Analysis analysis = {.loops = find_natural_loops(program),
                         .block_count = blocks->count,
                         .warp_width = warp_width,
                         .loads_vary = ir_any_value(program->function, orders_memory),
                         .blocks = NEW_ARRAY(scratch, BlockFacts, blocks->count),
                         .varies = NEW_ARRAY(scratch, bool, program->module->value_count),
                         .is_partial = NEW_ARRAY(scratch, bool, blocks->count)};
    analysis.loop_facts = NEW_ARRAY(scratch, LoopFacts, analysis.loops.loops.count);
    if (is_reducible(blocks) && repeat(&analysis, survey_block, true) &&
        repeat(&analysis, visit_block, false))
        return analysis;
    analysis.scatters = true;
    for (uint32_t i = 1; i < analysis.block_count; i++)
        analysis.is_partial[i] = true;
    return analysis;
}

const bool *find_partial_blocks(Program *program)
{
    return analyze(program, 0).is_partial;
}

bool may_scatter_warps(Program *program)
{
    return analyze(program, program->entry->warp_width).scatters;
}
