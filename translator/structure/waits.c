/* Invocations that run in lockstep leave a loop together. So in
 *
 *     while (atomic_xchg(lock, 1)) {}
 *     work();
 *     atomic_xchg(lock, 0);
 *
 * the one that has the lock waits for the others, who wait for it. The source may well have had the work
 * inside the loop, since LLVM moves it out. ElTantawy and Aamodt describe this in "MIMD Synchronization on
 * SIMT Architectures" (2016).
 *
 * A *signal* is a write to a region that a waiting loop polls. If a wait could hold up a signal, every wait
 * yields instead of going round: it goes back to one *scheduler*, which resumes it on the next trip. An edge
 * that is never taken puts each such signal in the scheduler's loop too.
 *
 *     scheduler: switch (resume) { case 0: ...; case 1: goto wait; }
 *     wait:      if (atomic_xchg(lock, 1)) { resume = 1; goto scheduler; }
 *                work();
 *                atomic_xchg(lock, 0);
 *                if (never) goto scheduler;
 *
 * On each trip every invocation now runs until it must wait, and one that has left has no signal to give. */
#include "structure/waits.h"

#include "ir/flow.h"
#include "structure/barriers.h"
#include "structure/polls.h"

enum {
    IS_WAIT = 1,     /* The header of a waiting loop. */
    BEFORE_WAIT = 2, /* It has a path to one... */
    AFTER_WAIT = 4,  /* ...or from one. */
    BEHIND_WAIT = 8, /* It has a path from an exit of such a loop, with no barrier and no other wait. */
};

typedef struct Survey {
    Arena *scratch;
    uint8_t *marks; /* By block. */
    IrBlockList pending;
} Survey;

static void mark(Survey *survey, IrBlock *block, uint8_t flag)
{
    if (!(survey->marks[block->index] & flag))
        LIST_PUSH(survey->scratch, survey->pending, block);
    survey->marks[block->index] |= flag;
}

static void spread(Survey *survey, uint8_t flag)
{
    while (survey->pending.count) {
        const IrBlock *block = LIST_POP(survey->pending);
        if (flag == BEHIND_WAIT && (survey->marks[block->index] & IS_WAIT || has_barrier(block)))
            continue;
        for (uint32_t i = 0; flag == BEFORE_WAIT && i < block->predecessor_count; i++)
            mark(survey, block->predecessors[i]->source, flag);
        for (uint32_t i = 0; flag != BEFORE_WAIT && i < block->exit.edge_count; i++)
            mark(survey, block->exit.edges[i].target, flag);
    }
}

static void spread_from_waits(Survey *survey, const Waits *waits, uint8_t flag)
{
    for (uint32_t i = 0; i < waits->loops.count; i++)
        mark(survey, waits->loops.items[i]->header, flag);
    spread(survey, flag);
}

static bool leaves_wait(const Survey *survey, const Forest *forest, const IrEdge *edge)
{
    for (const Loop *loop = forest->innermost[edge->source->index];
         !loop_contains(forest, loop, edge->target); loop = loop->parent) {
        if (survey->marks[loop->header->index] & IS_WAIT)
            return true;
    }
    return false;
}

/* A loop may have absorbed a block that can only leave it. */
static bool is_exit_of_wait(const Survey *survey, const Forest *forest, const IrBlock *block)
{
    bool is_so = block->exit.edge_count == 1 && leaves_wait(survey, forest, block->exit.edges);
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        is_so |= leaves_wait(survey, forest, block->predecessors[i]);
    return is_so;
}

static IrValue *find_last_signal(const Waits *waits, const IrBlock *block)
{
    IrValue *signal = NULL;
    for (IrValue *each = block->first; each && each->op != IR_BARRIER; each = each->next) {
        bool writes = each->op == IR_VIEW_STORE || each->op == IR_VIEW_ATOMIC || each->op == IR_VIEW_CMPXCHG;
        if (writes && map_get(&waits->regions, (uintptr_t)each->view->region))
            signal = each;
    }
    return signal;
}

/* Those behind a wait, and those in another arm of a branch. */
static IrValueList find_held_signals(Program *program, const Forest *forest, const Waits *waits)
{
    const IrBlockList *blocks = &program->function->blocks;
    Survey survey = {.scratch = program->module->scratch};
    survey.marks = NEW_ARRAY(survey.scratch, uint8_t, blocks->count);
    for (uint32_t i = 0; i < waits->loops.count; i++)
        survey.marks[waits->loops.items[i]->header->index] = IS_WAIT;
    spread_from_waits(&survey, waits, BEFORE_WAIT);
    spread_from_waits(&survey, waits, AFTER_WAIT);
    for (uint32_t i = 0; i < blocks->count; i++) {
        if (is_exit_of_wait(&survey, forest, blocks->items[i]))
            mark(&survey, blocks->items[i], BEHIND_WAIT);
    }
    spread(&survey, BEHIND_WAIT);

    IrValueList signals = {0};
    for (uint32_t i = 0; i < blocks->count; i++) {
        bool is_held = !survey.marks[i] || (survey.marks[i] & (BEHIND_WAIT | IS_WAIT)) == BEHIND_WAIT;
        IrValue *signal = is_held ? find_last_signal(waits, blocks->items[i]) : NULL;
        if (signal)
            LIST_PUSH(survey.scratch, signals, signal);
    }
    return signals;
}

/* The nearest dominator of `start` that is in no loop and strictly dominates `block`. */
static IrBlock *climb_above(const Forest *forest, IrBlock *start, const IrBlock *block)
{
    while (start == block || !ir_dominates(start, block) || forest->innermost[start->index]->header)
        start = start->dominator;
    return start;
}

/* Moves the block's exit, and what follows its instruction `last`, to a new block. */
static IrBlock *split_after(IrBuilder *builder, IrBlock *block, IrValue *last)
{
    IrBlock *rest = ir_new_block(builder);
    rest->exit = block->exit;
    rest->has_uniform_exit = block->has_uniform_exit;
    if (last != block->last) {
        rest->first = last->next;
        rest->last = block->last;
        block->last = last;
        last->next = NULL;
    }
    IR_EACH_INSTRUCTION (instruction, rest)
        instruction->block = rest;
    block->has_uniform_exit = true;
    builder->block = block;
    return rest;
}

static void jump_to_scheduler(IrBuilder *builder, IrBlock *scheduler, IrVariable *resume, uint32_t number)
{
    ir_set(builder, resume, ir_word(builder, number));
    ir_jump(builder, scheduler, 0, NULL);
}

static IrBlock *add_scheduler(IrBuilder *builder, IrBlock *before, const Waits *waits)
{
    IrVariable *resume = NEW(builder->module->arena, IrVariable);
    *resume = (IrVariable){.type = builder->module->i32, .name = "resume"};
    IrBlock *scheduler = ir_new_block(builder);
    IrBlockList targets = {0};
    LIST_PUSH(builder->module->scratch, targets, split_after(builder, before, before->last));
    jump_to_scheduler(builder, scheduler, resume, 1);
    for (uint32_t i = 0; i < waits->loops.count; i++) {
        const Loop *loop = waits->loops.items[i];
        IrEdge *back = loop->latch->exit.edges;
        while (back->target != loop->header)
            back++;
        LIST_PUSH(builder->module->scratch, targets, loop->header);
        builder->block = back->target = ir_new_block(builder);
        jump_to_scheduler(builder, scheduler, resume, targets.count);
    }
    builder->block = scheduler;
    dispatch_on(builder, resume, targets);
    return scheduler;
}

/* A driver that could tell that the edge is never taken might move the signal out of the loop again. */
static void tie_to_scheduler(IrBuilder *builder, IrValue *signal, IrBlock *scheduler)
{
    IrBlock *rest = split_after(builder, signal->block, signal);
    IrValue *never = ir_icmp_with(builder, IR_EQ, ir_system_value(builder, SYSTEM_GROUP_COUNT, 0), 0);
    ir_branch(builder, never, scheduler, rest);
}

bool make_waits_yield(Program *program, const Forest *forest)
{
    Waits waits = find_waits(program, forest);
    if (program->entry->interface.stage != STAGE_COMPUTE || !waits.loops.count)
        return false;
    IrValueList signals = find_held_signals(program, forest, &waits);
    if (!signals.count)
        return false;

    IrBlock *before = signals.items[0]->block;
    for (uint32_t i = 0; i < signals.count; i++)
        before = climb_above(forest, before, signals.items[i]->block);
    for (uint32_t i = 0; i < waits.loops.count; i++)
        before = climb_above(forest, before, waits.loops.items[i]->header);
    IrBuilder builder = {.module = program->module, .function = program->function};
    IrBlock *scheduler = add_scheduler(&builder, before, &waits);
    for (uint32_t i = 0; i < signals.count; i++)
        tie_to_scheduler(&builder, signals.items[i], scheduler);
    return true;
}
