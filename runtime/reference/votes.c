/* Votes, and the masks of lanes that they deal in. */
#include "reference/meetings.h"

/* A mask is an integer or OpenCL's uint4. */
static void write_number(const Operand *result, Cell *cells, Cell number)
{
    for (uint32_t i = 0; i < result->cell_count; i++) {
        unsigned start = i * result->bits;
        uint64_t kept = start < 64 ? low_mask(result->bits) : 0;
        cells[i] = (Cell){.bits = number.bits >> start % 64 & kept,
                          .undefined = number.undefined >> start % 64 & kept};
    }
}

static void give(const Invocation *member, Cell number)
{
    write_number(&member->meeting->result, meetings_result(member), number);
}

static uint64_t lanes_that_are(const Machine *machine, unsigned relation)
{
    uint32_t own = machine_lane(machine);
    uint64_t lanes = 0;
    for (uint32_t lane = 0; lane < machine->job.entry->warp_width; lane++)
        lanes |= (uint64_t)((relation & relation_of(lane < own, lane == own)) != 0) << lane;
    return lanes;
}

static uint64_t warp_value(const Machine *machine, WarpValue which)
{
    uint32_t width = machine->job.entry->warp_width;
    uint32_t size = machine_group_size(machine);
    uint32_t warp = machine->invocation->local_index / width;
    switch (which) {
    case WARP_LANE: return machine_lane(machine);
    case WARP_INDEX: return warp;
    case WARP_COUNT: return (size + width - 1) / width;
    case WARP_WIDTH: return width;
    case WARP_POPULATION: return MINIMUM(width, size - warp * width);
    default: return lanes_that_are(machine, which - WARP_MASK);
    }
}

static void ask_about_warp(Machine *machine, const Step *step)
{
    write_number(&step->result, cells_of(machine, &step->result),
                 cell_of(warp_value(machine, step->builtin.variant)));
}
MEANING(WARP_VALUE, .action = ask_about_warp);

static Cell count_of(Cell mask, uint64_t lanes)
{
    return cell_if(!(mask.undefined & lanes), (uint64_t)population_count(mask.bits & lanes), 64);
}

static Cell answer_query(const Machine *machine, const Step *step, Cell mask)
{
    uint64_t existing = low_mask((unsigned)warp_value(machine, WARP_POPULATION));
    uint64_t set = mask.bits & existing;
    bool is_findable = set && !(mask.undefined & existing);
    Cell lane = step->operand_count > 1 ? *operand_lane(machine, step, 1, 0) : cell_of(machine_lane(machine));
    switch (step->builtin.variant) {
    case MASK_HAS_LANE:
        return lane.undefined || lane.bits >= machine->job.entry->warp_width
                   ? cell_undefined(64)
                   : count_of(mask, UINT64_C(1) << lane.bits);
    case MASK_COUNT: return count_of(mask, existing);
    case MASK_COUNT_UP_TO: return count_of(mask, lanes_that_are(machine, IR_LE));
    case MASK_COUNT_BELOW: return count_of(mask, lanes_that_are(machine, IR_LT));
    case MASK_LOWEST: return cell_if(is_findable, bit_length(set & -set) - 1, 64);
    default: return cell_if(is_findable, bit_length(set) - 1, 64);
    }
}

static void query_mask(Machine *machine, const Step *step)
{
    const Cell *words = cells_of(machine, step->operands);
    Cell mask = {.bits = words->bits, .undefined = words->undefined};
    if (step->operands->cell_count > 1) {
        mask.bits |= words[1].bits << 32;
        mask.undefined |= words[1].undefined << 32;
    }
    write_number(&step->result, cells_of(machine, &step->result), answer_query(machine, step, mask));
}
MEANING(MASK_QUERY, .action = query_mask);

typedef struct Tally {
    uint32_t ayes, noes, unknown;
    Cell ballot; /* Of a warp. */
} Tally;

/* Gives an i1 for the current invocation. `other` is a member to compare it with. */
typedef Cell Voter(Machine *machine, const Invocation *other);

static Tally take_votes(Machine *machine, Gathering gathering, Voter *voter, const Invocation *other)
{
    Tally tally = {0};
    for (uint32_t i = 0; i < gathering.count; i++) {
        if (!gathering.members[i])
            continue;
        meetings_turn_to(machine, gathering.members[i]);
        Cell vote = voter(machine, other);
        (*(vote.undefined ? &tally.unknown : vote.bits ? &tally.ayes : &tally.noes))++;
        tally.ballot.bits |= vote.bits << i % 64;
        tally.ballot.undefined |= vote.undefined << i % 64;
    }
    return tally;
}

static Cell is_for(Machine *machine, const Invocation *other)
{
    (void)other;
    uint32_t count = collective_argument_count(&machine->step->builtin, machine->step->source);
    Cell vote = count ? *meetings_argument(machine->invocation, count - 1) : cell_of(1);
    return cell_if(vote.bits & ~vote.undefined || !vote.undefined, vote.bits != 0, 1);
}

static Cell are_all_for(const Tally *tally)
{
    return cell_if(tally->noes || !tally->unknown, !tally->noes, 1);
}

static Cell outcome_for(const Tally *tally, Vote vote, uint32_t lane)
{
    Cell rank = count_of(tally->ballot, low_mask(lane % 64));
    switch (vote) {
    case VOTE_BALLOT: return tally->ballot;
    case VOTE_ANY: return cell_if(tally->ayes || !tally->unknown, tally->ayes != 0, 1);
    case VOTE_ALL: return are_all_for(tally);
    case VOTE_UNANIMOUS: return cell_if(!tally->unknown, !tally->ayes || !tally->noes, 1);
    case VOTE_COUNT: return cell_if(!tally->unknown, tally->ayes, 64);
    case VOTE_RANK: return rank;
    default: return cell_if(!rank.undefined, !rank.bits, 1);
    }
}

static void hold_vote(Machine *machine, Gathering gathering, Voter *voter, Vote vote)
{
    Tally tally = take_votes(machine, gathering, voter, NULL);
    for (uint32_t i = 0; i < gathering.count; i++) {
        if (gathering.members[i])
            give(gathering.members[i], outcome_for(&tally, vote, i));
    }
}

static void vote(Machine *machine, Gathering gathering)
{
    hold_vote(machine, gathering, is_for, machine->step->builtin.variant);
}
COLLECTIVE(VOTE, vote, 1);

static Cell compare(Machine *machine, bool as_floats, unsigned predicate, const Cell *a, const Cell *b)
{
    unsigned bits = machine->step->operands[collective_argument(&machine->step->builtin, 0)].bits;
    if (!as_floats)
        return integer_compare(machine, predicate, a, b, bits);
    Arithmetic arithmetic = machine_arithmetic(machine, bits);
    return real_compare(&arithmetic, predicate, real_read(&arithmetic, a), real_read(&arithmetic, b));
}

/* The numbers are those of LLVM's CmpInst::Predicate. */
static Cell passes_comparison(Machine *machine, const Invocation *other)
{
    enum {
        ICMP_EQ = 32,
        ICMP_NE,
        ICMP_UGT,
        ICMP_UGE,
        ICMP_ULT,
        ICMP_ULE,
        ICMP_SGT,
        ICMP_SGE,
        ICMP_SLT,
        ICMP_SLE
    };
    static const uint8_t predicates[] = {
        [ICMP_EQ] = IR_EQ,   [ICMP_NE] = IR_NE,  [ICMP_UGT] = IR_GT,  [ICMP_UGE] = IR_GE,
        [ICMP_ULT] = IR_LT,  [ICMP_ULE] = IR_LE, [ICMP_SGT] = IR_SGT, [ICMP_SGE] = IR_SGE,
        [ICMP_SLT] = IR_SLT, [ICMP_SLE] = IR_SLE};
    (void)other;
    const Invocation *member = machine->invocation;
    unsigned number = (unsigned)meetings_argument(member, 2)->bits;
    return compare(machine, number < ICMP_EQ, number < ICMP_EQ ? number : predicates[number],
                   meetings_argument(member, 0), meetings_argument(member, 1));
}

static void comparing_ballot(Machine *machine, Gathering gathering)
{
    hold_vote(machine, gathering, passes_comparison, VOTE_BALLOT);
}
COLLECTIVE(COMPARING_BALLOT, comparing_ballot, 2);

static Cell has_same_value(Machine *machine, const Invocation *other)
{
    const Step *step = machine->step;
    bool as_floats = step->builtin.variant == MATCH_EQUAL && step->operands->type->kind == TYPE_FLOAT;
    return compare(machine, as_floats, IR_EQ, meetings_argument(machine->invocation, 0),
                   meetings_argument(other, 0));
}

static void give_agreement(const Invocation *member, const Tally *tally)
{
    Cell agree = are_all_for(tally);
    Cell mask = cell_if(!agree.undefined, agree.bits ? tally->ballot.bits : 0, 64);
    const IrType *type = member->meeting->result.type;
    if (type->kind != TYPE_STRUCT) {
        give(member, member->meeting->builtin.variant == MATCH_ALL ? mask : agree);
        return;
    }
    meetings_result(member)[0] = cell_if(!mask.undefined, mask.bits, type->members[0]->bits);
    meetings_result(member)[1] = agree;
}

static void match(Machine *machine, Gathering gathering)
{
    for (uint32_t i = 0; i < gathering.count; i++) {
        const Invocation *member = gathering.members[i];
        if (!member)
            continue;
        Tally tally = take_votes(machine, gathering, has_same_value, member);
        if (member->meeting->builtin.variant == MATCH_ANY)
            give(member, tally.ballot);
        else
            give_agreement(member, &tally);
    }
}
COLLECTIVE(MATCH, match, 32);
