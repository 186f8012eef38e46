/* A meeting becomes the first of these that will do:
 *
 * 1. an operation of the device's subgroup, if that holds the warp and runs together the lanes that must
 * meet;
 * 2. an exchange through work-group memory, if the whole group comes to it together;
 * 3. the end of a round. See rounds.c. */
#include "ir/flow.h"
#include "passes/passes.h"
#include "structure/polls.h"
#include "warps/divergence.h"
#include "warps/rounds.h"
#include "warps/subgroups.h"
#include "warps/warps.h"

void retry_cautiously(Program *program)
{
    program->wants_caution = true;
    fail_at(program->module->context, 0, "these warps must run in rounds");
}

static bool is_lockstep(const IrValue *value, IrMeeting meeting)
{
    return value->op == IR_LOCKSTEP && value->variant == meeting;
}

static bool is_volatile_and_shared(const IrValue *value)
{
    return ir_view_access(value) && value->flags & FLAG_VOLATILE &&
           value->view->region->space == SPACE_WORKGROUP;
}

static bool is_before_volatile(const IrValue *value)
{
    return is_lockstep(value, MEET_VOLATILE);
}

static bool ends_trip(const IrValue *value)
{
    return is_lockstep(value, MEET_TRIP);
}

static bool depends_on_rank(const IrValue *value)
{
    return value->op == IR_LOCKSTEP && !ends_trip(value);
}

static bool names_lanes(const IrValue *value)
{
    return value->op == IR_WARP;
}

/* OpenCL's barrier is left alone: its program has promised that the whole group comes. */
static bool needs_survivors(const IrValue *value)
{
    return value->op == IR_GROUP || (value->op == IR_BARRIER && value->variant == BARRIER_OF_SURVIVORS);
}

static bool needs_group_without_subgroups(const IrValue *value)
{
    return needs_survivors(value) || names_lanes(value) || depends_on_rank(value);
}

static bool needs_group_with_caution(const IrValue *value)
{
    return needs_group_without_subgroups(value) || is_poll(value);
}

static void drop_meetings(const IrFunction *function, MeetingTest *test)
{
    IR_EACH_BLOCK (block, function->blocks) {
        for (IrValue *next = ir_block_empty(block); next;) {
            IrValue *instruction = next;
            next = next->next;
            if (!test(instruction))
                ir_block_append(block, instruction);
        }
    }
}

static void meet_in_place(const Exchange *exchange, IrBlock *block, bool has_subgroups)
{
    IrBuilder *builder = exchange->builder;
    builder->block = block;
    for (IrValue *next = ir_block_empty(block); next;) {
        IrValue *instruction = next;
        next = next->next;
        if (!ir_meets_warp(instruction) && instruction->op != IR_GROUP) {
            ir_block_append(block, instruction);
            continue;
        }
        builder->position = instruction->position;
        ir_resolve_operands(instruction);
        instruction->replacement = has_subgroups && ir_meets_warp(instruction)
                                       ? meet_in_subgroup(builder, exchange->width, instruction)
                                       : exchange_in_place(exchange, instruction);
    }
}

bool lower_meetings(Program *program)
{
    IrFunction *function = program->function = program->functions.items[0];
    IrBuilder builder = {.module = program->module, .function = function};
    ir_analyze_flow(program->module, function);
    if (!ir_any_value(function, is_volatile_and_shared))
        drop_meetings(function, is_before_volatile);
    if (!ir_any_value(function, depends_on_rank))
        drop_meetings(function, ends_trip);

    uint32_t width = program->entry->warp_width;
    bool has_subgroups = !program->is_cautious && target_runs_warps(program->module->target, width) &&
                         !(ir_any_value(function, names_lanes) && may_scatter_warps(program));
    MeetingTest *needs_all = has_subgroups          ? needs_survivors
                             : program->is_cautious ? needs_group_with_caution
                                                    : needs_group_without_subgroups;
    Exchange exchange = exchange_create(&builder, width);
    if (ir_any_value(function, needs_all))
        run_in_rounds(program, &exchange, needs_all, !has_subgroups);
    program->has_warp_exchanges = !has_subgroups && ir_any_value(function, ir_meets_warp);
    IR_EACH_BLOCK (block, function->blocks)
        meet_in_place(&exchange, block, has_subgroups);
    IR_EACH_BLOCK (block, function->blocks)
        ir_resolve_uses(block);
    remove_dead_code(program);
    return true;
}
