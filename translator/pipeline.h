/* Runs the passes of passes.def, and prints, skips and verifies them as the options ask. */
#ifndef LL2SPV_PIPELINE_H
#define LL2SPV_PIPELINE_H

#include "passes/program.h"
#include "support/text.h"

/* From an entry of the source to the functions that the emitter takes. What is printed goes to `listing`. */
void run_pipeline(Program *program, Text *listing);

/* Whether the program has had any function but the entry's. */
bool may_have_calls(const Program *program);

/* Stops at the expanded form, which still has its pointers. It prints and skips nothing. */
void run_until_expanded(Program *program);

/* Refuses options that name what is not a pass, or that skip one which is needed. */
void check_pass_names(Context *context, const ll2spv_options *options);

#endif
