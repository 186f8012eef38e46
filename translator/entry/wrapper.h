/* Some parameters get no value from the host: images, descriptors, tables of those, and what AMD's hardware
 * fills in. An entry with any is called from a *wrapper* in plain IR, which makes their values. The
 * translator and the reference then see ordinary loads from an ordinary array, however a program goes through
 * its tables. */
#ifndef LL2SPV_ENTRY_WRAPPER_H
#define LL2SPV_ENTRY_WRAPPER_H

#include "entry/handles.h"

/* Puts the wrapper in the entry's place. The resources of the handles must have been described. */
void wrap_entry(Entry *entry, const Handles *handles);

#endif
