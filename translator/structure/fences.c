/* Lavapipe 22 takes every memory barrier for a control barrier, and ends a work-group as soon as one vector
 * of it ends. Vectors that pass different numbers of fences therefore lose work, which takes a loop. That
 * driver needs no fences, since its atomics are sequentially consistent. So in a function with a loop, each
 * fence depends on a specialisation constant, and an ordered atomic becomes a relaxed one between fences.
 *
 * Even a fence that no invocation passes does the harm, so the driver must be able to delete it. Nesting
 * might put a variable between the constant and the fence, and therefore comes first. */
#include "structure/fences.h"

#include "ir/flow.h"

typedef struct Guard {
    IrBuilder builder;
    const IrSpecialization *enabled;
    IrBlockList order;
} Guard;

bool orders_memory(const IrValue *value)
{
    return value->op == IR_FENCE || value->flags & FLAG_ORDERS;
}

static void fence_if_enabled(Guard *guard, bool is_within_group)
{
    IrBuilder *builder = &guard->builder;
    IrBlock *head = builder->block;
    head->merge =
        ir_begin_if(builder, ir_icmp_with(builder, IR_NE, ir_specialized(builder, guard->enabled), 0));
    LIST_PUSH(builder->module->scratch, guard->order, builder->block);
    ir_emit(builder, (IrValue){.op = IR_FENCE, .variant = is_within_group});
    ir_end_if(builder, head->merge);
    LIST_PUSH(builder->module->scratch, guard->order, builder->block);
}

static void append_guarded(Guard *guard, IrValue *instruction)
{
    guard->builder.position = instruction->position;
    if (instruction->op == IR_FENCE) {
        fence_if_enabled(guard, instruction->variant);
        return;
    }
    bool is_ordered = instruction->flags & FLAG_ORDERS;
    bool is_within_group = is_ordered && instruction->view->region->space == SPACE_WORKGROUP;
    instruction->flags &= (uint16_t)~FLAG_ORDERS;
    if (is_ordered && instruction->op != IR_VIEW_LOAD)
        fence_if_enabled(guard, is_within_group);
    ir_block_append(guard->builder.block, instruction);
    if (is_ordered && instruction->op != IR_VIEW_STORE)
        fence_if_enabled(guard, is_within_group);
}

/* A loop's header has no accesses, so only a selection's merge ever moves to another block. */
static void guard_block(Guard *guard, IrBlock *block)
{
    const IrBlock original = *block;
    block->first = block->last = NULL;
    guard->builder.block = block;
    LIST_PUSH(guard->builder.module->scratch, guard->order, block);
    for (IrValue *instruction = original.first, *next = NULL; instruction; instruction = next) {
        next = instruction->next;
        append_guarded(guard, instruction);
    }
    guard->builder.block->exit = original.exit;
    guard->builder.block->merge = original.merge;
}

IrBlockList guard_fences(Program *program, IrBlockList order)
{
    if (program->entry->interface.stage != STAGE_COMPUTE || !ir_any_value(program->function, orders_memory))
        return order;
    program->fences = program_specialization(program, 1, "fences");
    Guard guard = {.builder = {.module = program->module, .function = program->function},
                   .enabled = program->fences};
    IR_EACH_BLOCK (block, order)
        guard_block(&guard, block);
    ir_analyze_flow(program->module, program->function);
    return guard.order;
}
