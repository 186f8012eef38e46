/* Vulkan's barrier needs the whole work-group. To let some invocations meet without the rest, the program is
 * cut at each meeting, and runs in *rounds*. In each, an invocation runs from one meeting to its next or to
 * its end, and the whole group then decides who may go on:
 *
 *     resume = 1;
 *     do {
 *         switch (resume) {
 *         case 1: ...; site = 2; wait = WAIT_WARP; break;
 *         case 2: ...; wait = WAIT_FOR_EVER; break;
 *         }
 *         verdict = board_decide();
 *         resume = verdict.goes_on ? site : 0;
 *     } while (verdict.has_survivors);
 *
 * A loop that holds no meeting stays as it is, and so does all that comes before the group can part. */
#include "warps/rounds.h"

#include "ir/flow.h"
#include "passes/spill.h"
#include "structure/loosen.h"
#include "structure/polls.h"
#include "warps/board.h"
#include "warps/divergence.h"
#include "warps/spins.h"

typedef struct Rounds {
    IrBuilder *builder;
    bool includes_warps;
    Board board;
    IrVariable *site;
    IrBlock *gather, *ended;
    IrBlockList sites; /* Where invocations resume, by number. 0 is for those that stay. */
} Rounds;

static bool is_bare_end(const IrBlock *block)
{
    return !block->first && !block->parameters.count && !block->exit.edge_count;
}

static void reach(Arena *scratch, bool *is_reached, IrBlockList *reached, IrBlock *block)
{
    if (is_reached[block->index] || is_bare_end(block))
        return;
    is_reached[block->index] = true;
    LIST_PUSH(scratch, *reached, block);
}

static void reach_successors(Arena *scratch, bool *is_reached, IrBlockList *reached, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->exit.edge_count; i++)
        reach(scratch, is_reached, reached, block->exit.edges[i].target);
}

static bool has_any(const IrBlock *block, MeetingTest *test)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        if (test(instruction))
            return true;
    }
    return false;
}

/* The last block that the whole group runs once, and that is the only way to the meetings that it may not all
 * come to, and to all that follows them. NULL if there are no such meetings. */
static IrBlock *find_start(Program *program, MeetingTest *needs_all)
{
    Arena *scratch = program->module->scratch;
    const IrBlockList *blocks = &program->function->blocks;
    const bool *is_partial = find_partial_blocks(program);
    bool *is_reached = NEW_ARRAY(scratch, bool, blocks->count);
    IrBlockList reached = {0};
    for (uint32_t i = 0; i < blocks->count; i++) {
        if (is_partial[i] && has_any(blocks->items[i], needs_all))
            reach(scratch, is_reached, &reached, blocks->items[i]);
    }
    IrBlock *start = reached.count ? reached.items[0] : NULL;
    for (uint32_t i = 0; i < reached.count; i++) {
        reach_successors(scratch, is_reached, &reached, reached.items[i]);
        while (is_reached[start->index] || is_partial[start->index] ||
               !ir_dominates(start, reached.items[i])) {
            start = start->dominator;
            reach_successors(scratch, is_reached, &reached, start);
        }
    }
    return start;
}

static void arrive(Rounds *rounds, IrValue *wait)
{
    ir_set(rounds->builder, rounds->board.wait, wait);
    ir_jump(rounds->builder, rounds->gather, 0, NULL);
}

/* Ends the builder's block, so that the invocation goes on in `next` once it has waited. */
static void suspend(Rounds *rounds, IrValue *wait, IrBlock *next)
{
    ir_set(rounds->builder, rounds->site, ir_word(rounds->builder, rounds->sites.count));
    LIST_PUSH(rounds->builder->module->scratch, rounds->sites, next);
    arrive(rounds, wait);
}

static IrValue *waiting(Rounds *rounds, Wait wait)
{
    rounds->board.has[wait] = true;
    return ir_word(rounds->builder, wait);
}

static IrValue *wait_of(Rounds *rounds, const IrValue *meeting)
{
    IrBuilder *builder = rounds->builder;
    if (ir_meets_group(meeting))
        return waiting(rounds, WAIT_GROUP);
    if (meeting->op == IR_LOCKSTEP) {
        ir_set(builder, rounds->board.key, ir_word(builder, ~(int64_t)meeting->bits));
        return waiting(rounds, WAIT_RANK);
    }
    if (ir_meets_whole_warp(meeting))
        return waiting(rounds, WAIT_WARP);
    ir_set(builder, rounds->board.key, ir_meeting_mask(meeting));
    return ir_select(builder, ir_icmp_with(builder, IR_EQ, ir_meeting_mask(meeting), -1),
                     waiting(rounds, WAIT_WARP), waiting(rounds, WAIT_NAMED));
}

/* The meeting becomes the reading of its result, at the top of what follows it. */
static void cut_at(Rounds *rounds, IrValue *meeting, IrValue *before)
{
    IrBuilder *builder = rounds->builder;
    Board *board = &rounds->board;
    IrBlock *block = builder->block = meeting->block;
    IrBlock *rest = ir_block_split(builder->module, builder->function, block, meeting);
    *(before ? &before->next : &block->first) = NULL;
    block->last = before;

    bool has_result = meeting->type->kind != TYPE_VOID;
    bool reads = has_result && ir_meeting_reads(meeting->variant);
    board->has_reads |= reads;
    board->has_sums |= has_result && !reads;
    builder->position = meeting->position;
    ir_set(builder, board->word, exchange_word(board->exchange, meeting));
    ir_set(builder, board->source,
           reads ? exchange_source(board->exchange, meeting) : ir_word(builder, NO_SOURCE));
    suspend(rounds, wait_of(rounds, meeting), rest);
    if (!has_result)
        return;
    meeting->op = IR_GET;
    meeting->variant = 0;
    meeting->operand_count = 0;
    meeting->variable = board->result;
    ir_block_prepend(rest, meeting);
}

static void cut_block(Rounds *rounds, IrBlock *block)
{
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        if (is_bare_end(block->exit.edges[i].target))
            block->exit.edges[i].target = rounds->ended;
    }
    for (IrValue *before = NULL, *next = block->first; next;) {
        IrValue *instruction = next;
        next = next->next;
        bool is_cut = ir_meets_group(instruction) || (rounds->includes_warps && ir_meets_warp(instruction));
        if (is_cut)
            cut_at(rounds, instruction, before);
        before = !is_cut || instruction->op == IR_GET ? instruction : NULL;
    }
}

/* The loop would keep whoever it waits for at the end of the round, so each trip ends one. Until the lane
 * spins, it keeps the rest of its warp from meeting without it, by a key above that of any rank. */
static void yield_at(Rounds *rounds, const Loop *loop, SpinCounters counters)
{
    IrBuilder *builder = rounds->builder;
    IrExit *exit = &loop->latch->exit;
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        if (exit->edges[i].target != loop->header)
            continue;
        IrBlock *again = builder->block = ir_new_block(builder);
        ir_jump(builder, loop->header, 0, NULL);
        exit->edges[i].target = builder->block = ir_new_block(builder);
        ir_set(builder, rounds->board.word, ir_word(builder, 0));
        IrValue *wait = waiting(rounds, WAIT_TURN);
        if (counters.count) {
            ir_set(builder, rounds->board.key, ir_word(builder, -1));
            wait = ir_select(builder, is_spinning(builder, counters), wait, waiting(rounds, WAIT_RANK));
        }
        suspend(rounds, wait, again);
    }
}

static bool is_lockstep(const IrValue *value)
{
    return value->op == IR_LOCKSTEP;
}

/* A loop that waits for another invocation. */
typedef struct Poller {
    const Loop *loop;
    SpinCounters counters;
} Poller;

typedef LIST(Poller) Pollers;

/* Those after `start`. Finding them takes the structurizer's form of the loops. */
static Pollers find_pollers(Program *program, IrBuilder *builder, IrBlock *start)
{
    Pollers pollers = {0};
    if (!ir_any_value(program->function, is_poll))
        return pollers;
    demote_parameters(program);
    const Forest *forest = find_loops(program);
    Waits waits = find_waits(program, forest);
    bool has_ranks = ir_any_value(program->function, is_lockstep);
    for (uint32_t i = 0; i < waits.loops.count; i++) {
        Poller poller = {.loop = waits.loops.items[i]};
        if (!ir_dominates(start, poller.loop->header))
            continue;
        if (has_ranks)
            poller.counters = count_spins(builder, forest, poller.loop, start);
        LIST_PUSH(program->module->scratch, pollers, poller);
    }
    return pollers;
}

static void close_rounds(Rounds *rounds, IrBlock *start, IrBlock *end)
{
    IrBuilder *builder = rounds->builder;
    IrBlock *header = ir_new_block(builder);
    IrValue *resume = ir_block_add_parameter(builder->module, header, builder->module->i32);
    builder->block = start;
    board_prepare(&rounds->board);
    ir_set(builder, rounds->site, ir_word(builder, 0));
    ir_jump(builder, header, 1, (IrValue *[]){ir_word(builder, 1)});

    builder->block = rounds->ended;
    arrive(rounds, ir_word(builder, WAIT_FOR_EVER));

    builder->block = header;
    ir_switch(builder, resume, rounds->sites);

    builder->block = rounds->gather;
    Verdict verdict = board_decide(&rounds->board);
    IrValue *next = ir_select(builder, verdict.goes_on, ir_get(builder, rounds->site), ir_word(builder, 0));
    IrBlock *after = ir_new_block(builder);
    ir_branch(builder, verdict.has_survivors, header, after);
    ir_pass(builder, builder->block->exit.edges, next);
    builder->block = after;
    if (end)
        ir_jump(builder, end, 0, NULL);
    else
        ir_end(builder, EXIT_RETURN);
}

/* The blocks that run in rounds, given the first. */
static IrBlockList blocks_from(const Program *program, const IrBlock *first)
{
    IrBlockList blocks = {0};
    IR_EACH_BLOCK (block, program->function->blocks) {
        if (ir_dominates(first, block) && !is_bare_end(block))
            LIST_PUSH(program->module->scratch, blocks, block);
    }
    return blocks;
}

void run_in_rounds(Program *program, const Exchange *exchange, MeetingTest *needs_all, bool includes_warps)
{
    IrModule *module = program->module;
    IrBuilder *builder = exchange->builder;
    IrBlock *start = find_start(program, needs_all);
    if (!start)
        return;
    IrBlock *end = isolate_return(builder);
    IrBlock *first = ir_block_split(module, program->function, start, start->last);
    builder->block = start;
    ir_jump(builder, first, 0, NULL);
    ir_analyze_flow(module, program->function);
    Pollers pollers = includes_warps ? find_pollers(program, builder, start) : (Pollers){0};
    IrBlockList blocks = blocks_from(program, first);

    Rounds rounds = {.builder = builder,
                     .includes_warps = includes_warps,
                     .board = board_create(exchange),
                     .site = ir_variable_create(module, module->i32, "site")};
    rounds.gather = ir_new_block(builder);
    rounds.ended = ir_new_block(builder);
    LIST_PUSH(module->scratch, rounds.sites, rounds.gather);
    LIST_PUSH(module->scratch, rounds.sites, first);
    for (uint32_t i = 0; i < pollers.count; i++)
        yield_at(&rounds, pollers.items[i].loop, pollers.items[i].counters);
    IR_EACH_BLOCK (block, blocks)
        cut_block(&rounds, block);
    close_rounds(&rounds, start, end);
    ir_analyze_flow(module, program->function);
    repair_dominance(program, (Slots){0});
}
