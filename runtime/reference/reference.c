/* Runs the groups of a dispatch one after another, and a group's invocations in turns between barriers. */
#include "reference/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reference/control.h"
#include "reference/memory.h"

enum { GENERATED_SIZE_MULTIPLE = 4 };

typedef struct Group {
    uint32_t id[3];
    Invocation *invocations; /* One if there are no barriers, which is then used for each in turn. */
} Group;

/* Counts with x fastest. Returns false after the last. */
static bool advance(uint32_t position[3], const uint32_t size[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (++position[axis] < size[axis])
            return true;
        position[axis] = 0;
    }
    return false;
}

static void take_turn(Machine *machine)
{
    if (++machine->clock.turn == UINT32_MAX)
        machine_stop(machine, REFERENCE_TOO_LONG, "the dispatch passes too many barriers");
    for (const Step *step = machine->next; step; step = machine->next) {
        machine->step = step;
        machine->next = step + 1;
        step->action(machine, step);
    }
}

static void start_invocation(Machine *machine, const Group *group, const uint32_t local_id[3], uint32_t slot)
{
    const ReferenceJob *job = &machine->job;
    Invocation *invocation = &group->invocations[slot];
    uint32_t *id = invocation->global_id;
    for (int axis = 0; axis < 3; axis++) {
        invocation->group_id[axis] = group->id[axis];
        invocation->local_id[axis] = local_id[axis];
        id[axis] = group->id[axis] * job->local[axis] + local_id[axis];
    }
    if (id[0] >= job->global[0])
        return;
    invocation->index = id[0] + job->global[0] * (id[1] + job->global[1] * id[2]);
    invocation->slot = slot;
    invocation->trips = 0;
    invocation->has_doubt = invocation->has_strayed = false;
    if (slot == 0)
        machine->steps_left = job->step_limit;
    machine->invocation = invocation;
    control_start(machine);
    take_turn(machine);
}

/* The same barrier, reached through the same calls. */
static bool wait_together(const Invocation *a, const Invocation *b)
{
    bool is_same = a->barrier == b->barrier && a->frames.count == b->frames.count;
    for (uint32_t i = 0; is_same && i < a->frames.count; i++)
        is_same = a->frames.items[i].call == b->frames.items[i].call;
    return is_same;
}

/* Returns false if all have ended. */
static bool meet_at_barrier(Machine *machine, const Group *group)
{
    Invocation *first = group->invocations;
    for (uint32_t i = 1; i < machine->slot_count; i++) {
        Invocation *other = &group->invocations[i];
        if (wait_together(first, other))
            continue;
        machine->invocation = first->barrier ? first : other;
        machine->step = machine->invocation->barrier;
        machine_stop(machine, REFERENCE_UNDEFINED,
                     "this barrier waits for invocation %u, which does not reach it",
                     (first->barrier ? other : first)->index);
    }
    return first->barrier;
}

static void run_group(Machine *machine, const Group *group)
{
    Clock *clock = &machine->clock;
    clock->group_start = clock->phase_start = clock->turn + 1;
    uint32_t local_id[3] = {0};
    uint32_t count = 0;
    do
        start_invocation(machine, group, local_id, count++ % machine->slot_count);
    while (advance(local_id, machine->job.local));

    while (meet_at_barrier(machine, group)) {
        clock->phase_start = clock->turn + 1;
        for (uint32_t i = 0; i < machine->slot_count; i++) {
            machine->invocation = &group->invocations[i];
            control_resume(machine);
            take_turn(machine);
        }
    }
}

static void prepare(Machine *machine)
{
    const ReferenceJob *job = &machine->job;
    const IrModule *module = job->entry->module;
    Arena *arena = &machine->arena;
    machine->invocation_count = job->global[0] * job->global[1] * job->global[2];
    machine->slot_count = job->entry->has_barrier ? job->local[0] * job->local[1] * job->local[2] : 1;
    machine->layouts.arena = arena;
    machine->routines = NEW_ARRAY(arena, Routine *, module->symbols.count);
    machine->constants = NEW_ARRAY(arena, Cell *, module->value_count);
    machine->slots = NEW_ARRAY(arena, uint32_t, module->value_count);
    memory_initialize(machine);
    machine->contention = NEW_ARRAY(arena, Contention, machine->objects.count);
}

static void settle_generated_resources(Machine *machine)
{
    for (uint32_t i = 0; i < machine->job.entry->interface.resource_count; i++) {
        Object *object = machine->objects.items[i];
        if (object->limit)
            object_grow(machine, object, (uint32_t)round_up(object->size, GENERATED_SIZE_MULTIPLE));
        object_settle((Place){object, 0}, object->size);
    }
}

static void run_dispatch(void *state)
{
    Machine *machine = state;
    const ReferenceJob *job = &machine->job;
    prepare(machine);
    uint32_t group_count[3];
    for (int axis = 0; axis < 3; axis++)
        group_count[axis] = (job->global[axis] + job->local[axis] - 1) / job->local[axis];
    Group group = {.invocations = NEW_ARRAY(&machine->arena, Invocation, machine->slot_count)};
    do
        run_group(machine, &group);
    while (advance(group.id, group_count));
    settle_generated_resources(machine);
}

static Machine *run_once(const ReferenceJob *job, const Contention *earlier, ReferenceOutcome *outcome)
{
    *outcome = (ReferenceOutcome){.status = REFERENCE_REFUSED, .message = "out of memory"};
    Context *context = job->entry->module->context;
    Machine *machine = malloc(sizeof *machine);
    if (!machine)
        return NULL;
    *machine = (Machine){.job = *job,
                         .outcome = outcome,
                         .context = context,
                         .arena.context = context,
                         .earlier_contention = earlier};
    if (context_try(context, run_dispatch, machine)) {
        outcome->status = REFERENCE_DONE;
        return machine;
    }
    outcome->position = context->failure_position;
    memcpy(outcome->message, context->failure, sizeof outcome->message);
    reference_destroy(machine);
    return NULL;
}

static bool has_contention(const Machine *machine)
{
    const Entry *entry = machine->job.entry;
    for (uint32_t i = 0; i < entry->interface.resource_count + entry->module->symbols.count; i++) {
        if (machine->contention[i].is_contended)
            return true;
    }
    return false;
}

Machine *reference_run(const ReferenceJob *job, ReferenceOutcome *outcome)
{
    Machine *first = run_once(job, NULL, outcome);
    if (!first || !job->is_bounded || !has_contention(first))
        return first;
    /* The first invocation to reach an atomic could not know that others would follow. */
    Machine *second = run_once(job, first->contention, outcome);
    reference_destroy(first);
    return second;
}

void reference_destroy(Machine *machine)
{
    if (!machine)
        return;
    for (uint32_t i = 0; i < machine->objects.count; i++)
        object_release(machine->objects.items[i]);
    arena_release(&machine->arena);
    free(machine);
}

ReferenceBuffer reference_buffer(const Machine *machine, uint32_t resource)
{
    const Object *object = machine->objects.items[resource];
    return (ReferenceBuffer){object->size, object_first_bytes(machine, object), object->bytes};
}

bool reference_next_value(const Machine *machine, uint32_t resource, uint32_t offset, WrittenValue *value)
{
    const Object *object = machine->objects.items[resource];
    while (offset < object->size && !(object->marks[offset] & MARK_WRITTEN))
        offset++;
    if (offset >= object->size)
        return false;
    *value = object_value_at(object, offset);
    return true;
}

bool reference_constrains(const WrittenValue *value)
{
    const Cell *cell = &value->cell;
    return cell->note.kind == NOTE_NONE ? cell->undefined != low_mask(8 * value->size)
                                        : cell->note.kind == NOTE_RANGE;
}

bool reference_allows(const WrittenValue *value, uint64_t bits)
{
    const Cell *cell = &value->cell;
    unsigned width = 8 * value->size;
    if (cell->note.kind == NOTE_RANGE) {
        Real range = {.low = cell->note.low, .high = cell->note.high, .may_be_nan = cell->note.may_be_nan};
        return real_contains(range, float_decode(bits, width));
    }
    if (!reference_constrains(value) || !((bits ^ cell->bits) & ~cell->undefined))
        return true;
    return value->is_float && isnan(float_decode(bits, width)) && isnan(float_decode(cell->bits, width));
}
