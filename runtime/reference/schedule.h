/* Decides which invocation runs when. */
#ifndef LL2SPV_REFERENCE_SCHEDULE_H
#define LL2SPV_REFERENCE_SCHEDULE_H

#include "reference/machine.h"

/* Sets the machine's `slot_count`, which must be known before any invocation starts. */
void schedule_plan(Machine *machine);

/* Runs every invocation to its end, in the job's order. */
void schedule_run(Machine *machine);

/* Called after an atomic access, where the job's order may let another invocation go first. */
void schedule_offer_turn(Machine *machine);

#endif
