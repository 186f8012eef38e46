#include "memory/scratch.h"

#include "support/number.h"

/* In bytes. Some drivers compile a private array in a time that follows its size times its accesses, and
 * for those the last three apply. */
enum {
    LARGEST_PRIVATE_ARRAY = 4096,
    ALWAYS_QUICK_ARRAY = 64,
    LARGEST_QUICK_ARRAY = 1024,
    QUICK_ARRAY_BUDGET = 48 * 1024
};

static bool is_quick_everywhere(uint64_t size, uint64_t access_count)
{
    return size <= ALWAYS_QUICK_ARRAY ||
           (size <= LARGEST_QUICK_ARRAY && size * access_count <= QUICK_ARRAY_BUDGET);
}

bool scratch_is_better(const Program *program, uint64_t size, uint64_t access_count)
{
    bool is_slow = target_has(program->module->target, AVOID_LARGE_ARRAYS)
                       ? !is_quick_everywhere(size, access_count)
                       : size > LARGEST_PRIVATE_ARRAY;
    return is_slow && !program->avoids_scratch && program->entry->interface.stage == STAGE_COMPUTE;
}

IrValue *scratch_part(IrBuilder *builder)
{
    return ir_emit(builder, (IrValue){.op = IR_SCRATCH_PART, .type = builder->module->i32});
}

uint32_t scratch_stride(const Program *program)
{
    return (uint32_t)round_up(program->scratch->size, SCRATCH_UNIT);
}

/* Parts are numbered by the linear global id within a box whose sides are specialisation constants. By
 * default that is the whole dispatch. A host that runs one box at a time needs scratch memory for
 * only one. */
static IrValue *lower_part(IrBuilder *builder)
{
    const Program *program = builder->state;
    IrValue *part = ir_word(builder, 0);
    for (unsigned axis = 3; axis-- > 0;) {
        IrValue *span = ir_specialized(builder, program->scratch_spans[axis]);
        IrValue *side = ir_binary(builder, IR_UMIN, ir_system_value(builder, SYSTEM_GLOBAL_SIZE, axis), span);
        IrValue *id = ir_binary(builder, IR_UREM, ir_system_value(builder, SYSTEM_GLOBAL_ID, axis), span);
        part = ir_add(builder, ir_mul(builder, part, side), id);
    }
    return ir_with(builder, IR_MUL, part, scratch_stride(program) / SCRATCH_UNIT);
}

/* Vulkan counts only the groups of the slice. */
static IrValue *lower_group_count(IrBuilder *builder, unsigned axis)
{
    return ir_binary(builder, IR_UDIV, ir_system_value(builder, SYSTEM_GLOBAL_SIZE, axis),
                     ir_system_value(builder, SYSTEM_LOCAL_SIZE, axis));
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    if (instruction->op == IR_SYSTEM_VALUE && instruction->variant == SYSTEM_GROUP_COUNT)
        return lower_group_count(builder, (unsigned)instruction->bits);
    return instruction->op == IR_SCRATCH_PART ? lower_part(builder) : NULL;
}

bool place_scratch(Program *program)
{
    static const char *const names[] = {"scratch_span_x", "scratch_span_y", "scratch_span_z"};
    for (size_t axis = 0; axis < COUNT_OF(names); axis++)
        program->scratch_spans[axis] = program_specialization(program, WHOLE_SPAN, names[axis]);
    ir_rewrite(program->module, program->function, &(IrRewrite){.state = program, .lower = lower});
    return true;
}
