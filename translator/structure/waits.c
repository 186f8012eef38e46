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
 * On each trip every invocation now runs until it must wait, and one that has left has no signal to give
 * before the next barrier. A scheduler that comes to hold a barrier is split there, like any uneven loop. */
#include "structure/waits.h"

#include "ir/flow.h"
#include "structure/meetings.h"
#include "structure/polls.h"
#include "warps/warps.h"

static void mark(Arena *scratch, bool *marks, IrBlockList *marked, IrBlock *block)
{
    if (!marks[block->index])
        LIST_PUSH(scratch, *marked, block);
    marks[block->index] = true;
}

/* Marks each block that one invocation may run while another waits: those that can be reached from somewhere
 * that leads to a wait, with no barrier on either way. */
static bool *find_concurrent_blocks(Program *program, const Waits *waits)
{
    Arena *scratch = program->module->scratch;
    bool *marks = NEW_ARRAY(scratch, bool, program->function->blocks.count);
    IrBlockList marked = {0};
    for (uint32_t i = 0; i < waits->loops.count; i++)
        mark(scratch, marks, &marked, waits->loops.items[i]->header);
    for (uint32_t i = 0; i < marked.count; i++) {
        const IrBlock *block = marked.items[i];
        for (uint32_t j = 0; j < block->predecessor_count; j++) {
            if (!has_barrier(block->predecessors[j]->source))
                mark(scratch, marks, &marked, block->predecessors[j]->source);
        }
    }
    for (uint32_t i = 0; i < marked.count; i++) {
        const IrBlock *block = marked.items[i];
        for (uint32_t j = has_barrier(block) ? 0 : block->exit.edge_count; j-- > 0;)
            mark(scratch, marks, &marked, block->exit.edges[j].target);
    }
    return marks;
}

/* A loop may have absorbed a block that can only leave it. */
static bool is_on_cycle(const Forest *forest, const Loop *loop, const IrBlock *block)
{
    bool stays = false;
    for (uint32_t i = 0; i < block->exit.edge_count; i++)
        stays |= loop_contains(forest, loop, block->exit.edges[i].target);
    return stays && loop_contains(forest, loop, block);
}

/* Any call that has an effect might give one. What takes its results apart counts as part of it, since their
 * struct may not leave the block. */
static IrValue *find_last_signal(const Waits *waits, const IrBlock *block)
{
    IrValue *signal = NULL;
    IR_EACH_INSTRUCTION (each, block) {
        bool writes = each->op == IR_VIEW_STORE || each->op == IR_VIEW_ATOMIC || each->op == IR_VIEW_CMPXCHG;
        if (each->op == IR_FUNCTION_CALL ? each->callee->may_vary
                                         : writes && map_get(&waits->regions, (uintptr_t)each->view->region))
            signal = each;
        if (signal && signal->next == each && each->op == IR_EXTRACT &&
            ir_is_aggregate(each->operands[0]->type))
            signal = each;
    }
    return signal;
}

/* No wait can hold up what everyone has done by the end of `before`, nor what is done in its own trips. */
static IrValueList find_held_signals(Program *program, const Forest *forest, const Waits *waits,
                                     const IrBlock *before)
{
    const IrBlockList *blocks = &program->function->blocks;
    const bool *is_concurrent = find_concurrent_blocks(program, waits);
    IrValueList signals = {0};
    for (uint32_t i = 0; i < blocks->count; i++) {
        const IrBlock *block = blocks->items[i];
        bool is_free = ir_dominates(block, before) ||
                       (waits->loops.count == 1 && is_on_cycle(forest, waits->loops.items[0], block));
        IrValue *signal = is_concurrent[i] && !is_free ? find_last_signal(waits, block) : NULL;
        if (signal)
            LIST_PUSH(program->module->scratch, signals, signal);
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

static void jump_to_scheduler(IrBuilder *builder, IrBlock *scheduler, IrVariable *resume, uint32_t number)
{
    ir_set(builder, resume, ir_word(builder, number));
    ir_jump(builder, scheduler, 0, NULL);
}

static IrBlock *add_scheduler(IrBuilder *builder, IrBlock *before, const Waits *waits)
{
    IrVariable *resume = ir_variable_create(builder->module, builder->module->i32, "resume");
    IrBlock *scheduler = ir_new_block(builder);
    scheduler->repeats_unevenly = true;
    IrBlockList targets = {0};
    LIST_PUSH(builder->module->scratch, targets,
              ir_block_split(builder->module, builder->function, before, before->last));
    builder->block = before;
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
    IrBlock *rest = ir_block_split(builder->module, builder->function, signal->block, signal);
    builder->block = signal->block;
    IrValue *never = ir_icmp_with(builder, IR_EQ, ir_system_value(builder, SYSTEM_GROUP_COUNT, 0), 0);
    ir_branch(builder, never, scheduler, rest);
}

static bool is_subgroup_operation(const IrValue *value)
{
    return value->op == IR_SUBGROUP;
}

bool make_waits_yield(Program *program, const Forest *forest)
{
    if (program->entry->interface.stage != STAGE_COMPUTE)
        return false;
    Waits waits = find_waits(program, forest);
    if (!waits.loops.count)
        return false;
    if (program->has_warp_exchanges &&
        !program->is_cautious) /* Whoever is waited for may be held at their barriers. */
        retry_cautiously(program);
    IrBlock *before = waits.loops.items[0]->header;
    for (uint32_t i = 0; i < waits.loops.count; i++)
        before = climb_above(forest, before, waits.loops.items[i]->header);
    IrValueList signals = find_held_signals(program, forest, &waits, before);
    if (!signals.count)
        return false;

    if (ir_any_value(program->function,
                     is_subgroup_operation)) /* Lanes would come to one on different trips. */
        retry_cautiously(program);
    for (uint32_t i = 0; i < signals.count; i++)
        before = climb_above(forest, before, signals.items[i]->block);
    IrBuilder builder = {.module = program->module, .function = program->function};
    IrBlock *scheduler = add_scheduler(&builder, before, &waits);
    for (uint32_t i = 0; i < signals.count; i++)
        tie_to_scheduler(&builder, signals.items[i], scheduler);
    return true;
}
