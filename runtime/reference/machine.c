#include "reference/machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const IrValue *subject_of(const Step *step)
{
    if (!step)
        return NULL;
    return ir_ops[step->op].properties & OP_ACCESSES ? step->source->operands[0] : step->source;
}

/* A routine of the library has no place in the source but that of its call. */
static Position position_of(const Machine *machine)
{
    if (!machine->step)
        return machine->job.entry->symbol->position;
    const Step *step = machine->step;
    for (uint32_t i = machine->invocation ? machine->invocation->frames.count : 0; i-- > 1;) {
        const Frame *frame = &machine->invocation->frames.items[i];
        if (!frame->routine->symbol->is_in_library)
            break;
        step = frame->call;
    }
    return step->position;
}

void machine_stop(Machine *machine, ReferenceStatus status, const char *format, ...)
{
    char reason[MESSAGE_CAPACITY / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);

    machine->outcome->status = status;
    machine->outcome->subject = subject_of(machine->step);
    Position position = position_of(machine);
    if (status == REFERENCE_REFUSED || !machine->invocation || machine->invocation_count == 1)
        fail_at(machine->context, position, "%s", reason);
    fail_at(machine->context, position, "%s (invocation %u)", reason, machine->invocation->index);
}

void machine_refuse(Machine *machine, const Step *step)
{
    machine_stop(machine, REFERENCE_REFUSED, "%s", (const char *)step->detail);
}

void machine_act_on_undefined(Machine *machine, const char *what)
{
    Invocation *invocation = machine->invocation;
    if (!invocation->has_doubt)
        machine_stop(machine, REFERENCE_UNDEFINED, "%s is undefined", what);
    if (!machine->has_only_private_effects)
        machine_stop(machine, REFERENCE_UNDEFINED,
                     "%s is undefined, or depends on rounding or an order that Vulkan leaves open", what);
    invocation->has_strayed = true;
}

void machine_charge(Machine *machine, uint64_t steps, uint64_t trips)
{
    if (steps > machine->steps_left)
        machine_stop(machine, REFERENCE_TOO_LONG, "the run passes the limit of %" PRIu64 " steps",
                     machine->job.step_limit);
    machine->steps_left -= steps;
    machine->outcome->steps += steps;
    machine->invocation->trips += trips;
    if (machine->invocation->trips > machine->job.trip_limit && machine->outcome->has_generated)
        machine_stop(machine, REFERENCE_TOO_LARGE, "loops make over %" PRIu64 " passes",
                     machine->job.trip_limit);
    if (machine->outcome->steps > machine->job.work_limit && machine->outcome->has_generated)
        machine_stop(machine, REFERENCE_TOO_LARGE, "the dispatch takes over %" PRIu64 " steps",
                     machine->job.work_limit);
}

Arithmetic machine_arithmetic(Machine *machine, unsigned bits)
{
    const ReferenceJob *job = &machine->job;
    bool is_fast = job->is_bounded && job->entry->options.flags & LL2SPV_FAST_MATH;
    unsigned lawful = job->entry->has_arithmetic_fence ? FLAGS_FAST & ~FLAG_REASSOCIATE : FLAGS_FAST;
    return (Arithmetic){.bits = bits,
                        .flags = is_fast ? lawful : machine->step->flags & lawful,
                        .is_bounded = job->is_bounded,
                        .has_doubt = &machine->invocation->has_doubt};
}
