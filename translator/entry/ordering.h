/* Whether the order that atomics impose on other accesses can matter to an entry.
 *
 * The translator relaxes the atomics where it cannot. The reference then lets them order nothing, so a wrong
 * "no" here shows as a data race, and not as two sides that agree. */
#ifndef LL2SPV_ENTRY_ORDERING_H
#define LL2SPV_ENTRY_ORDERING_H

#include "entry/entry.h"

/* Needs the entry's `functions`. */
bool ordering_can_matter(const Entry *entry);

#endif
