/* What an entry's source says of its warps. docs/warps.md has the rules. */
#ifndef LL2SPV_ENTRY_WARPS_H
#define LL2SPV_ENTRY_WARPS_H

#include "entry/survey.h"

/* Settles the width of the entry's warps, and whether it counts on their lanes running in step. */
void describe_warps(Entry *entry, const Survey *survey);

#endif
