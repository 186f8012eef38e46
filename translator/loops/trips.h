/* Counts a loop's trips by running its counters on constants. */
#ifndef LL2SPV_LOOPS_TRIPS_H
#define LL2SPV_LOOPS_TRIPS_H

#include "loops/natural.h"

/* The most times that the header can run, or 0 if that is unknown or over `limit`. If it is known, each
 * parameter of the header that is a constant on every trip is marked in `is_counter`, by id. */
uint32_t count_trips(IrModule *module, const NaturalLoops *loops, const NaturalLoop *loop, uint32_t limit,
                     bool *is_counter);

#endif
