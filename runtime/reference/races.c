/* Races are found from one number for each byte and kind of use: the moment that made it. Groups run one
 * after another, and within a group each invocation has a turn in each phase between barriers. So an earlier
 * use is plainly ordered before this one if it is from this turn, or from an earlier phase of this group.
 *
 * Atomics can order it too. For that, moments form a graph in which each has up to two earlier ones that
 * happen before it. A release or an acquire starts a new moment, and further ones join what a barrier or an
 * atomic location has gathered. The graph is searched only for a use that is not plainly ordered, so unlike
 * vector clocks it costs a constant for each atomic. */
#include "reference/races.h"

#include "reference/memory.h"

static uint32_t add_moment(Machine *machine, uint32_t first, uint32_t second)
{
    Clock *clock = &machine->clock;
    if (++clock->latest == UINT32_MAX)
        machine_stop(machine, REFERENCE_TOO_LONG, "the dispatch passes too many barriers");
    if (clock->has_graph) {
        LIST_RESERVE(&machine->arena, clock->moments, (size_t)clock->latest + 1);
        clock->moments.items[clock->latest] = (Moment){{first, second}, 0};
    }
    return clock->latest;
}

static uint32_t join(Machine *machine, uint32_t first, uint32_t second)
{
    return first && second && first != second ? add_moment(machine, first, second) : MAXIMUM(first, second);
}

static void move_on(Machine *machine, uint32_t first, uint32_t second)
{
    machine->clock.now = machine->clock.searched_to = add_moment(machine, first, second);
}

void races_begin_group(Machine *machine)
{
    Clock *clock = &machine->clock;
    clock->group_start = clock->phase_start = clock->latest + 1;
    clock->barrier = clock->arrivals = 0;
}

void races_begin_turn(Machine *machine)
{
    move_on(machine, machine->clock.barrier, 0);
    machine->clock.turn_start = machine->clock.now;
}

void races_end_turn(Machine *machine)
{
    Clock *clock = &machine->clock;
    if (clock->has_graph && machine->invocation->barrier)
        clock->arrivals = join(machine, clock->arrivals, clock->now);
}

void races_pass_barrier(Machine *machine)
{
    Clock *clock = &machine->clock;
    clock->phase_start = clock->latest + 1;
    clock->barrier = clock->arrivals;
    clock->arrivals = 0;
}

void races_fence(Machine *machine)
{
    Invocation *invocation = machine->invocation;
    if (!machine->clock.has_graph)
        return;
    invocation->released = join(machine, machine->clock.now, invocation->observed);
    move_on(machine, invocation->released, 0);
}

/* A read-modify-write adds to what its location has gathered, and a store starts afresh. */
void races_synchronize(Machine *machine, Place place, bool reads, bool writes, bool is_ordered)
{
    if (!machine->clock.has_graph || !place.object->is_shared)
        return;
    Invocation *invocation = machine->invocation;
    Location *location = memory_location(machine, place);
    if (reads)
        invocation->observed = join(machine, invocation->observed, location->released);
    if (is_ordered)
        races_fence(machine);
    if (writes)
        location->released = join(machine, reads ? location->released : 0, invocation->released);
}

/* Edges lead to lower numbers, so one sweep down from now marks all that happens before it. */
static bool happens_before(Clock *clock, uint32_t moment)
{
    Moment *moments = clock->moments.items;
    moments[clock->now].precedes = clock->now;
    for (; clock->searched_to > moment; clock->searched_to--) {
        const Moment *later = &moments[clock->searched_to];
        for (int i = 0; later->precedes == clock->now && i < 2; i++)
            moments[later->earlier[i]].precedes = clock->now;
    }
    return moments[moment].precedes == clock->now;
}

static bool is_concurrent(const Clock *clock, uint32_t moment)
{
    return moment && moment < clock->turn_start &&
           (moment < clock->group_start || moment >= clock->phase_start);
}

static bool is_synchronized(Machine *machine, uint32_t moment)
{
    return machine->clock.has_graph && happens_before(&machine->clock, moment);
}

static bool is_atomic(Use use)
{
    return use == USE_ATOMIC_READ || use == USE_ATOMIC_WRITE;
}

static void check_against(Machine *machine, Place place, uint32_t size, Use use, Use earlier)
{
    const uint32_t *moments = place.object->history[earlier];
    for (uint32_t at = place.offset; at < place.offset + size; at++) {
        if (!is_concurrent(&machine->clock, moments[at]))
            continue;
        machine->contention[place.object->number].is_contended = true;
        if ((is_atomic(use) && is_atomic(earlier)) || is_synchronized(machine, moments[at]))
            continue;
        machine->outcome->is_race = true;
        machine_stop(machine, REFERENCE_UNDEFINED,
                     "a data race: another invocation %s byte %u of %s with no barrier before this %s",
                     use_writes(earlier) ? "writes" : "reads", at, memory_name(machine, place.object),
                     use_writes(use) ? "write" : "read");
    }
}

void races_record(Machine *machine, Place place, uint32_t size, Use use, Use excused)
{
    Object *object = place.object;
    for (Use earlier = 0; earlier < USE_COUNT; earlier++) {
        if (object->history[earlier] && earlier != excused && (use_writes(use) || use_writes(earlier)))
            check_against(machine, place, size, use, earlier);
    }
    if (!object->history[use])
        object->history[use] = object_allocate_array(machine, object, sizeof(uint32_t));
    /* A concurrent use stays on record, since barriers order it before no more than they do this one. */
    uint32_t *moments = object->history[use] + place.offset;
    for (uint32_t i = 0; i < size; i++) {
        if (!is_concurrent(&machine->clock, moments[i]) || (use == USE_WRITE && excused != USE_WRITE))
            moments[i] = machine->clock.now;
    }
}
