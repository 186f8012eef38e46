/* Which inputs a value is computed from. This only guides the search and the advice, so it may be rough: it
 * follows data, through calls and variables, and ignores control. */
#ifndef LL2SPV_CHECK_INFLUENCE_H
#define LL2SPV_CHECK_INFLUENCE_H

#include "entry/entry.h"

typedef struct Influence Influence;

Influence *influence_analyze(Arena *arena, const Entry *entry);

/* These give a flag for each resource, which lasts until the next call. A buffer counts where its contents
 * do, or where its address is used as a number. `subject` may be NULL. */
const bool *influence_on(Influence *influence, const IrValue *subject);
const bool *influence_on_addresses(Influence *influence);

#endif
