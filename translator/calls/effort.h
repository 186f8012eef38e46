#ifndef LL2SPV_CALLS_EFFORT_H
#define LL2SPV_CALLS_EFFORT_H

#include "passes/program.h"

/* An effort that takes about two seconds. */
enum { SMALL_DRIVER_EFFORT = 10000 };

/* How long a driver that needs AVOID_MANY_ACCESSES takes to compile a finished program, after it has inlined
 * every call. The unit is the time for one ordinary instruction. */
uint64_t estimate_driver_effort(const Program *program);

#endif
