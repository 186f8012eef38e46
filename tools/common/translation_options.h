#ifndef LL2SPV_TOOLS_TRANSLATION_OPTIONS_H
#define LL2SPV_TOOLS_TRANSLATION_OPTIONS_H

#include <stdbool.h>

#include "ll2spv.h"
#include "support/arena.h"

enum { OPTIONS_FAULT_CAPACITY = 1024 };

/* Whether the translator would refuse these options whatever the input, which for a command is wrong usage.
 * If so, `fault` says why. */
bool options_fault(const ll2spv_options *options, char fault[OPTIONS_FAULT_CAPACITY]);

/* Adds an item to an option that is a list, and may be NULL. */
const char *options_join(Arena *arena, const char *list, const char *item);

#endif
