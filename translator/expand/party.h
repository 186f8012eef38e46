/* The steps that every collective builtin is built from: meetings of its party, each of which moves
 * one word. */
#ifndef LL2SPV_EXPAND_PARTY_H
#define LL2SPV_EXPAND_PARTY_H

#include "builtins/collectives.h"
#include "construct/lanes.h"
#include "expand/expander.h"
#include "ir/meeting.h"

static inline uint32_t party_width(const Expansion *expansion)
{
    return expansion->expander->entry->warp_width;
}

static inline IrValue *party_lane(const Expansion *expansion)
{
    return ir_warp_lane(expansion->builder, party_width(expansion));
}

/* Counted without the mask. */
static inline IrValue *party_argument(const Expansion *expansion, uint32_t index)
{
    return expansion->arguments[collective_argument(&expansion->builtin, index)];
}

/* `value` and `lane` are NULL where the meeting has none. */
IrValue *party_meet(const Expansion *expansion, IrMeeting meeting, IrValue *value, IrValue *lane);

/* Another's value, of any scalar or vector type. */
IrValue *party_read(const Expansion *expansion, IrMeeting meeting, IrValue *value, IrValue *lane);

/* These give a mask of lanes. */
IrValue *party_ballot(const Expansion *expansion, IrValue *vote);
IrValue *party_members(const Expansion *expansion);

/* The lowest lane of a mask that is not empty. */
IrValue *party_lowest(IrBuilder *builder, IrValue *mask);

/* A mask of lanes or a count as the call's result, which may be a vector of words. */
IrValue *party_result(const Expansion *expansion, IrValue *number);

#endif
