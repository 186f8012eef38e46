/* Builtins that ask about the dispatch, and those that do nothing here. */
#include "reference/actions.h"
#include "reference/wide.h"

static void write_number(const Machine *machine, const Step *step, int64_t number, bool is_defined)
{
    wide_write_if(cells_of(machine, &step->result), step->result.bits, wide_of(number), is_defined);
}

static uint32_t system_value_along(const Machine *machine, IrSystemValue value, uint64_t axis)
{
    const ReferenceJob *job = &machine->job;
    if (value == SYSTEM_DIMENSIONS)
        return job->dimensions;
    if (axis >= 3)
        return value == SYSTEM_GLOBAL_SIZE || value == SYSTEM_LOCAL_SIZE || value == SYSTEM_GROUP_COUNT;
    switch (value) {
    case SYSTEM_GLOBAL_ID: return job->global_offset[axis] + machine->invocation->global_id[axis];
    case SYSTEM_GLOBAL_OFFSET: return job->global_offset[axis];
    case SYSTEM_LOCAL_ID: return machine->invocation->local_id[axis];
    case SYSTEM_GROUP_ID: return machine->invocation->group_id[axis];
    case SYSTEM_GLOBAL_SIZE: return job->global[axis];
    case SYSTEM_LOCAL_SIZE: return job->local[axis];
    default: return job->global[axis] / job->local[axis];
    }
}

static void system_value(Machine *machine, const Step *step)
{
    Cell axis = step->operand_count ? *cells_of(machine, step->operands) : cell_of(step->builtin.axis);
    write_number(machine, step, system_value_along(machine, step->builtin.variant, axis.bits),
                 !axis.undefined);
}
MEANING(SYSTEM_VALUE, .action = system_value);

static void linear_id(Machine *machine, const Step *step)
{
    bool is_local = step->builtin.variant == SYSTEM_LOCAL_ID;
    write_number(machine, step, is_local ? machine->invocation->local_index : machine->invocation->index,
                 true);
}
MEANING(LINEAR_ID, .action = linear_id);

static void count_lower_lanes(Machine *machine, const Step *step)
{
    uint32_t lane = machine_lane(machine);
    if (!step->operand_count) {
        write_number(machine, step, lane, true);
        return;
    }
    const Cell *mask = operand_lane(machine, step, 0, 0);
    const Cell *base = operand_lane(machine, step, 1, 0);
    uint64_t lower = low_mask(lane) >> step->builtin.variant;
    write_number(machine, step, (int64_t)base->bits + population_count(mask->bits & lower),
                 !(mask->undefined & lower) && !base->undefined);
}
MEANING(LOWER_LANES, .action = count_lower_lanes);

static void object_size(Machine *machine, const Step *step)
{
    const Cell *asks_for_least = operand_lane(machine, step, 1, 0);
    write_number(machine, step, asks_for_least->bits ? 0 : -1, !asks_for_least->undefined);
}
MEANING(OBJECT_SIZE, .action = object_size);

/* Nothing is known of a device's time. One lawful execution counts its steps. */
static void read_clock(Machine *machine, const Step *step)
{
    write_number(machine, step, (int64_t)machine->outcome->steps, !machine->job.is_bounded);
}
MEANING(CLOCK, .action = read_clock);

static void give_zero(Machine *machine, const Step *step)
{
    for (uint32_t i = 0; i < step->result.cell_count; i++)
        cells_of(machine, &step->result)[i] = cell_of(0);
}
MEANING(NOTHING, .action = give_zero);
MEANING(DERIVATIVE, .action = give_zero);
