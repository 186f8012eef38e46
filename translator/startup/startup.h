/* A device has no moment at which a program starts, so its global constructors are run here, in advance. What
 * they leave in the variables becomes the initializers of those. */
#ifndef LL2SPV_STARTUP_STARTUP_H
#define LL2SPV_STARTUP_STARTUP_H

#include "reader/reader.h"

/* Reads the program, supplies what it only declares, and runs its constructors. If one cannot be run, each
 * variable that it may set refuses the entries that need its value. */
IrModule *start_program(Context *context, const ll2spv_source *sources, size_t count, Wanted wanted);

/* The entries that the options ask for. They may be NULL, and otherwise outlive the result. */
Wanted wanted_by_options(Context *context, const ll2spv_options *options);

#endif
