/* Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001), on the reversed graph and starting
 * from its breadth-first tree. */
#include "structure/meetings.h"

enum { BARRIER_BITS = 63 };

IrValue *find_barrier(const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        if (instruction->op == IR_BARRIER)
            return instruction;
    }
    return NULL;
}

Waypoint *meeting_after(Waypoint *waypoints, const IrBlock *block)
{
    Waypoint *meeting = NULL;
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        Waypoint *other = &waypoints[block->exit.edges[i].target->index];
        if (!other->next)
            continue;
        meeting = meeting ? meeting : other;
        while (meeting != other) {
            if (meeting->rank > other->rank)
                meeting = meeting->next;
            else
                other = other->next;
        }
    }
    return meeting;
}

bool may_rejoin(const Waypoint *waypoints, const IrBlock *block)
{
    uint64_t seen = 0;
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        uint64_t stops = waypoints[block->exit.edges[i].target->index].stops;
        if (seen & stops)
            return true;
        seen |= stops;
    }
    return false;
}

static void plant_tree(Arena *scratch, Waypoint *waypoints, const IrBlockList *blocks)
{
    Waypoint *root = NEW(scratch, Waypoint);
    LIST(Waypoint *) queue = {0};
    for (uint32_t i = 0; i < blocks->count; i++) {
        waypoints[i].block = blocks->items[i];
        bool is_barrier = has_barrier(blocks->items[i]);
        if (!is_barrier && blocks->items[i]->exit.edge_count)
            continue;
        waypoints[i].is_stop = true;
        waypoints[i].stops = UINT64_C(1) << (is_barrier ? queue.count % BARRIER_BITS : BARRIER_BITS);
        waypoints[i].next = root;
        LIST_PUSH(scratch, queue, &waypoints[i]);
    }
    for (uint32_t i = 0; i < queue.count; i++) {
        Waypoint *later = queue.items[i];
        later->rank = i + 1;
        for (uint32_t j = 0; j < later->block->predecessor_count; j++) {
            Waypoint *earlier = &waypoints[later->block->predecessors[j]->source->index];
            if (earlier->next)
                continue;
            earlier->next = later;
            LIST_PUSH(scratch, queue, earlier);
        }
    }
}

static bool refine(Waypoint *waypoints, Waypoint *waypoint)
{
    if (waypoint->is_stop)
        return false;
    const Waypoint before = *waypoint;
    const IrExit *exit = &waypoint->block->exit;
    waypoint->next = meeting_after(waypoints, waypoint->block);
    for (uint32_t i = 0; i < exit->edge_count; i++)
        waypoint->stops |= waypoints[exit->edges[i].target->index].stops;
    return waypoint->next != before.next || waypoint->stops != before.stops;
}

Waypoint *find_waypoints(Arena *scratch, const IrFunction *function)
{
    Waypoint *waypoints = NEW_ARRAY(scratch, Waypoint, function->blocks.count);
    plant_tree(scratch, waypoints, &function->blocks);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = function->blocks.count; i-- > 0;)
            changed |= refine(waypoints, &waypoints[i]);
    }
    return waypoints;
}
