/* Reading the value of another invocation. */
#include "reference/meetings.h"

/* In place of a lane, where that is not known. */
enum { NO_LANE = -1 };

static const Invocation *member_at(Gathering gathering, int64_t lane)
{
    return lane >= 0 && lane < gathering.count ? gathering.members[lane] : NULL;
}

/* Gives a member the argument of another, or something undefined if there is none such. */
static void pass_value(const Invocation *member, const Invocation *source, uint32_t argument)
{
    const Step *step = member->meeting;
    const Operand *value = &step->operands[collective_argument(&step->builtin, argument)];
    for (uint32_t i = 0; i < value->cell_count; i++)
        meetings_result(member)[i] =
            source ? meetings_argument(source, argument)[i] : cell_undefined(value->bits);
}

static int64_t number_in(const Invocation *member, uint32_t argument)
{
    const Cell *cell = meetings_argument(member, argument);
    return cell->undefined || cell->bits > UINT32_MAX ? NO_LANE : (int64_t)cell->bits;
}

static int64_t move_lane(LaneChoice choice, int64_t lane, int64_t operand, uint32_t width)
{
    switch (choice) {
    case LANE_AT: return operand;
    case LANE_BELOW: return lane - operand;
    case LANE_ABOVE: return lane + operand;
    case LANE_XOR: return lane ^ operand;
    default: return (lane + operand) % width;
    }
}

static void read_lane(Machine *machine, Gathering gathering)
{
    int64_t first = 0;
    while (!gathering.members[first])
        first++;
    for (uint32_t i = 0; i < gathering.count; i++) {
        const Invocation *member = gathering.members[i];
        if (!member)
            continue;
        int64_t operand = member->meeting->operand_count > 1 ? number_in(member, 1) : first;
        int64_t source = move_lane(machine->step->builtin.variant, i, operand, gathering.count);
        pass_value(member, operand == NO_LANE ? NULL : member_at(gathering, source), 0);
    }
}
COLLECTIVE(READ_LANE, read_lane, 1);

static void read_addressed_lane(Machine *machine, Gathering gathering)
{
    (void)machine;
    for (uint32_t i = 0; i < gathering.count; i++) {
        const Invocation *member = gathering.members[i];
        if (!member)
            continue;
        int64_t address = number_in(member, 0);
        const Invocation *source =
            address == NO_LANE ? NULL : gathering.members[address / 4 % gathering.count];
        pass_value(member, source, 1);
        if (address != NO_LANE && !source)
            *meetings_result(member) = cell_of(0);
    }
}
COLLECTIVE(READ_ADDRESSED_LANE, read_addressed_lane, 2);

/* A module reads zero from any lane that its mask leaves out. On NVIDIA's devices, one that is at the same
 * call may give its value instead, so nothing is promised of that. The invocations of a group lie
 * in order. */
static bool gives_zero(const Machine *machine, const Invocation *member, int64_t lane, int64_t source)
{
    if (member->meeting->builtin.party != PARTY_NAMED || member->named >> source & 1)
        return false;
    if (member->local_index + (source - lane) >= machine_group_size(machine))
        return true;
    const Invocation *other = member + (source - lane);
    return other->site != member->site || invocation_has_ended(other);
}

/* PTX ISA, "shfl.sync". */
static void shuffle_for(const Machine *machine, Gathering gathering, int64_t lane)
{
    const Invocation *member = gathering.members[lane];
    const Cell *operand = meetings_argument(member, 1);
    const Cell *control = meetings_argument(member, 2);
    LaneChoice choice = member->meeting->builtin.variant;
    int64_t segments = (int64_t)(control->bits >> 8 & 31);
    int64_t bound = (lane & segments) | ((int64_t)(control->bits & 31) & ~segments);
    int64_t source = move_lane(choice, lane, (int64_t)(operand->bits & 31), gathering.count);
    if (choice == LANE_AT)
        source = (lane & segments) | (source & ~segments);
    bool is_inside = choice == LANE_BELOW ? source >= bound : source <= bound;
    bool is_known = !(operand->undefined & 31) && !control->undefined;
    pass_value(member, is_known ? member_at(gathering, is_inside ? source : lane) : NULL, 0);
    if (is_known && is_inside && gives_zero(machine, member, lane, source))
        *meetings_result(member) = cell_of(0);
    if (member->meeting->result.type->kind == TYPE_STRUCT)
        meetings_result(member)[member->meeting->result.cell_count - 1] = cell_if(is_known, is_inside, 1);
}

static void read_in_segment(Machine *machine, Gathering gathering)
{
    for (uint32_t i = 0; i < gathering.count; i++) {
        if (gathering.members[i])
            shuffle_for(machine, gathering, i);
    }
}
COLLECTIVE(READ_IN_SEGMENT, read_in_segment, 1);

static int64_t local_index_in(const Machine *machine, const Invocation *member)
{
    int64_t index = 0;
    int64_t stride = 1;
    for (uint32_t axis = 0; axis + 1 < member->meeting->operand_count; stride *= machine->job.local[axis++]) {
        int64_t id = number_in(member, axis + 1);
        if (id == NO_LANE || id >= machine->job.local[axis])
            return NO_LANE;
        index += id * stride;
    }
    return index;
}

static void read_in_group(Machine *machine, Gathering gathering)
{
    for (uint32_t i = 0; i < gathering.count; i++)
        pass_value(gathering.members[i], member_at(gathering, local_index_in(machine, gathering.members[i])),
                   0);
}
COLLECTIVE(READ_IN_GROUP, read_in_group, 1);
