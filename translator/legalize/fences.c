/* Lavapipe 22 takes every memory barrier for a control barrier, and ends a work-group as soon as one vector
 * of it ends. Vectors that pass different numbers of fences therefore lose work, which takes a loop. That
 * driver needs no fences, since its atomics are sequentially consistent. So in a function with a loop, each
 * fence depends on a specialisation constant, and an ordered atomic becomes a relaxed one between fences. */
#include "ir/flow.h"
#include "passes/passes.h"

bool orders_memory(const IrValue *value)
{
    return value->op == IR_FENCE || value->flags & FLAG_ORDERS;
}

static void fence_if_enabled(IrBuilder *builder, IrValue fence)
{
    IrLowering *lower = builder->lower;
    IrBlock *join =
        ir_begin_if(builder, ir_icmp_with(builder, IR_NE, ir_specialized(builder, builder->state), 0));
    builder->lower = NULL;
    ir_emit(builder, fence);
    builder->lower = lower;
    ir_end_if(builder, join);
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    if (!orders_memory(instruction))
        return NULL;
    if (instruction->op == IR_FENCE) {
        fence_if_enabled(builder, *instruction);
        return ir_nothing(builder);
    }
    IrValue fence = {.op = IR_FENCE, .variant = instruction->view->region->space == SPACE_WORKGROUP};
    IrValue relaxed = *instruction;
    relaxed.flags &= (uint16_t)~FLAG_ORDERS;
    if (instruction->op != IR_VIEW_LOAD)
        fence_if_enabled(builder, fence);
    IrValue *result = ir_emit(builder, relaxed);
    if (instruction->op != IR_VIEW_STORE)
        fence_if_enabled(builder, fence);
    return result;
}

static bool has_loop(const IrFunction *function)
{
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const IrBlock *block = function->blocks.items[i];
        for (uint32_t j = 0; j < block->predecessor_count; j++) {
            if (ir_is_retreating(block->predecessors[j]))
                return true;
        }
    }
    return false;
}

bool guard_fences(Program *program)
{
    Interface *interface = &program->entry->interface;
    if (interface->stage != STAGE_COMPUTE || !has_loop(program->function))
        return false;
    interface->fence_specialization = entry_take_specializations(program->entry, 1);
    IrSpecialization *enabled =
        ir_specialization(program->module, interface->fence_specialization, 1, "fences");
    ir_rewrite(program->module, program->function, &(IrRewrite){.state = enabled, .lower = lower});
    return true;
}
