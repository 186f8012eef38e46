/* Invocations that wait for each other: who goes on together, and what each of them gets. docs/warps.md has
 * the rules. */
#ifndef LL2SPV_REFERENCE_MEETINGS_H
#define LL2SPV_REFERENCE_MEETINGS_H

#include "builtins/collectives.h"
#include "reference/actions.h"

/* Those who have come to a meeting. */
typedef struct Gathering {
    /* By lane, or by local index if the party is a group. NULL for one that takes no part. */
    Invocation **members;
    uint32_t count;
} Gathering;

/* Gives each member its result. */
typedef struct Collective {
    void (*resolve)(Machine *machine, Gathering gathering);
    uint32_t rounds; /* About how many it takes a module that must run in rounds. */
} Collective;

void meetings_wait(Machine *machine, const Step *step);

/* The MEANING() of a builtin that has a party. */
#define COLLECTIVE(id, resolve, rounds)                                                                      \
    static const Collective collective_of_##id = {resolve, rounds};                                          \
    MEANING(id, .action = meetings_wait, .detail = &collective_of_##id)

/* For the volatile accesses of lanes that run in step. */
ActionFinder meetings_action;

/* Each is for invocations of which none can go on, and returns whether it has let some. Stops the run if they
 * wait in vain. */
bool meetings_release_warp(Machine *machine, Invocation *lanes, uint32_t count);
bool meetings_release_group(Machine *machine, Invocation *group, uint32_t count);

/* Makes a member the current invocation, and the call at which it waits the current step. */
const Step *meetings_turn_to(Machine *machine, Invocation *member);

/* Of the call at which a member waits. Arguments are counted without the mask. */
const Cell *meetings_argument(const Invocation *member, uint32_t index);
Cell *meetings_result(const Invocation *member);

#endif
