/* The options of a translation, as an application gives them. */
#ifndef LL2SPV_ENTRY_OPTIONS_H
#define LL2SPV_ENTRY_OPTIONS_H

#include "interface/target.h"
#include "ll2spv.h"
#include "support/context.h"

enum { DEFAULT_STACK_DEPTH = 128 };

/* Checks an application's options, and fills in the defaults. `given` may be NULL, or come from an earlier
 * release. */
ll2spv_options options_read(Context *context, const ll2spv_options *given);

Target options_target(Context *context, const ll2spv_options *options);

#endif
