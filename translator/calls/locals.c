/* A function that makes no recursive call is never running twice, so one copy of each of its objects is
 * enough. Any other object becomes an array, indexed by the depth of the call. */
#include "calls/bodies.h"
#include "calls/calls.h"
#include "support/number.h"

typedef struct Placer {
    const Program *program;
    Bodies bodies;
} Placer;

bool is_local_address(const IrValue *value)
{
    return value->op == IR_LOCAL;
}

static IrValue *lower(IrBuilder *builder, const IrValue *local)
{
    const Placer *placer = builder->state;
    if (!is_local_address(local))
        return NULL;
    if (!placer->bodies.by_block[local->block->index]->calls_recursively)
        return local->operands[0];
    IrObject *object = local->operands[0]->object;
    uint64_t stride = round_up(MAXIMUM(object->size, 1), MAXIMUM(object->alignment, sizeof(uint32_t)));
    uint32_t levels = placer->program->entry->options.stack_depth;
    if (stride * levels > LIMIT_OBJECT_BYTES)
        fail_at(builder->module->context, object->position,
                "a copy of this object for each of %u levels of recursion passes the limit of %d MiB; choose "
                "a smaller --stack-depth",
                levels, LIMIT_OBJECT_BYTES >> 20);
    object->size = (uint32_t)(stride * levels);
    IrValue *depth = ir_emit(builder, (IrValue){.op = IR_CALL_DEPTH, .type = builder->module->i32});
    return ir_index(builder, local->operands[0], depth, stride);
}

bool place_locals(Program *program)
{
    Placer placer = {program, find_bodies(program)};
    ir_rewrite(program->module, program->function, &(IrRewrite){.state = &placer, .lower = lower});
    return true;
}
