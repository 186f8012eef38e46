/* In sequence, the groups run one after another, and a group's invocations in turns between barriers.
 * Shuffled, several groups are alive at once and a turn may also end at an atomic. Other accesses need no
 * such chance, since in a program without races their interleaving makes no difference. */
#include "reference/schedule.h"

#include "reference/control.h"
#include "reference/races.h"

enum { SHUFFLED_INVOCATIONS = 256, FEWEST_SHUFFLED_GROUPS = 2 };

typedef LIST(Invocation *) InvocationList;

static uint32_t group_size(const ReferenceJob *job)
{
    return job->local[0] * job->local[1] * job->local[2];
}

static uint32_t groups_along(const ReferenceJob *job, int axis)
{
    return (job->global[axis] + job->local[axis] - 1) / job->local[axis];
}

static uint32_t group_count(const ReferenceJob *job)
{
    return groups_along(job, 0) * groups_along(job, 1) * groups_along(job, 2);
}

static uint32_t draw(Machine *machine, uint32_t count)
{
    return (uint32_t)(hash_mix(hash_mix(machine->job.shuffle_seed, ++machine->draws), 0) % count);
}

void schedule_plan(Machine *machine)
{
    const ReferenceJob *job = &machine->job;
    uint32_t size = group_size(job);
    uint32_t groups = MAXIMUM(SHUFFLED_INVOCATIONS / size, FEWEST_SHUFFLED_GROUPS);
    if (job->order == ORDER_SHUFFLED)
        machine->slot_count = size * MINIMUM(groups, group_count(job));
    else
        machine->slot_count = job->entry->has_barrier ? size : 1;
}

/* Shuffled orders take it in turn to switch at every atomic, at some, and at hardly any. */
void schedule_offer_turn(Machine *machine)
{
    static const uint32_t odds[] = {1, 4, 64};
    const ReferenceJob *job = &machine->job;
    if (job->order == ORDER_SHUFFLED && draw(machine, odds[job->shuffle_seed % COUNT_OF(odds)]) == 0)
        control_suspend(machine);
}

static void take_turn(Machine *machine, Invocation *invocation)
{
    machine->invocation = invocation;
    races_begin_turn(machine);
    control_resume(machine);
    for (const Step *step = machine->next; step; step = machine->next) {
        machine->step = step;
        machine->next = step + 1;
        step->action(machine, step);
    }
    races_end_turn(machine);
}

/* The two numbers count with x fastest. Returns false for one that only fills up the last group. */
static bool start_invocation(Machine *machine, Invocation *invocation, uint32_t group, uint32_t local)
{
    const ReferenceJob *job = &machine->job;
    uint32_t *id = invocation->global_id;
    invocation->group = group;
    for (int axis = 0; axis < 3; axis++) {
        invocation->group_id[axis] = group % groups_along(job, axis);
        invocation->local_id[axis] = local % job->local[axis];
        id[axis] = invocation->group_id[axis] * job->local[axis] + invocation->local_id[axis];
        group /= groups_along(job, axis);
        local /= job->local[axis];
    }
    if (id[0] >= job->global[0])
        return false;
    invocation->index = id[0] + job->global[0] * (id[1] + job->global[1] * id[2]);
    invocation->trips = invocation->released = invocation->observed = 0;
    invocation->has_doubt = invocation->has_strayed = false;
    if (invocation->slot == 0)
        machine->steps_left = job->step_limit;
    machine->invocation = invocation;
    control_start(machine);
    control_suspend(machine);
    return true;
}

/* The same barrier, reached through the same calls. */
static bool wait_together(const Invocation *a, const Invocation *b)
{
    bool is_same = a->barrier == b->barrier && a->frames.count == b->frames.count;
    for (uint32_t i = 0; is_same && i < a->frames.count; i++)
        is_same = a->frames.items[i].call == b->frames.items[i].call;
    return is_same;
}

/* For a group in which none can go on. Returns false if all have ended. */
static bool meet_at_barrier(Machine *machine, Invocation *first)
{
    for (uint32_t i = 1; machine->job.entry->has_barrier && i < group_size(&machine->job); i++) {
        Invocation *other = &first[i];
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

static uint32_t in_order(const Machine *machine, uint32_t position, uint32_t count)
{
    return machine->job.order == ORDER_DESCENDING ? count - 1 - position : position;
}

/* Without barriers there is one slot, which each invocation uses in turn. */
static void run_group(Machine *machine, Invocation *slots, uint32_t group)
{
    uint32_t size = group_size(&machine->job);
    races_begin_group(machine);
    for (uint32_t i = 0; i < size; i++) {
        Invocation *invocation = &slots[i % machine->slot_count];
        if (start_invocation(machine, invocation, group, in_order(machine, i, size)))
            take_turn(machine, invocation);
    }
    while (meet_at_barrier(machine, slots)) {
        races_pass_barrier(machine);
        for (uint32_t i = 0; i < size; i++)
            take_turn(machine, &slots[i]);
    }
}

static void run_groups_together(Machine *machine, Invocation *slots, const uint32_t *groups, uint32_t count,
                                InvocationList *ready)
{
    uint32_t size = group_size(&machine->job);
    uint32_t running[SHUFFLED_INVOCATIONS] = {0}; /* By group. */
    for (uint32_t i = 0; i < count * size; i++) {
        if (!start_invocation(machine, &slots[i], groups[i / size], i % size))
            continue;
        LIST_PUSH(&machine->arena, *ready, &slots[i]);
        running[i / size]++;
    }
    while (ready->count) {
        uint32_t chosen = draw(machine, ready->count);
        Invocation *invocation = ready->items[chosen];
        take_turn(machine, invocation);
        if (invocation->frames.count && !invocation->barrier)
            continue;
        ready->items[chosen] = LIST_LAST(*ready);
        ready->count--;
        uint32_t group = invocation->slot / size;
        Invocation *first = slots + (size_t)group * size;
        if (--running[group] || !meet_at_barrier(machine, first))
            continue;
        for (; running[group] < size; running[group]++)
            LIST_PUSH(&machine->arena, *ready, &first[running[group]]);
    }
}

static void run_shuffled(Machine *machine, Invocation *slots)
{
    uint32_t count = group_count(&machine->job);
    uint32_t *groups = NEW_ARRAY(&machine->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = draw(machine, i + 1);
        groups[i] = groups[place];
        groups[place] = i;
    }
    InvocationList ready = {0};
    uint32_t at_once = machine->slot_count / group_size(&machine->job);
    for (uint32_t done = 0; done < count; done += at_once)
        run_groups_together(machine, slots, groups + done, MINIMUM(at_once, count - done), &ready);
}

void schedule_run(Machine *machine)
{
    Invocation *slots = NEW_ARRAY(&machine->arena, Invocation, machine->slot_count);
    for (uint32_t i = 0; i < machine->slot_count; i++)
        slots[i].slot = i;
    if (machine->job.order == ORDER_SHUFFLED) {
        run_shuffled(machine, slots);
        return;
    }
    uint32_t count = group_count(&machine->job);
    for (uint32_t i = 0; i < count; i++)
        run_group(machine, slots, in_order(machine, i, count));
}
