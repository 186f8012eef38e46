#ifndef LL2SPV_ENTRY_HANDLE_RESOURCES_H
#define LL2SPV_ENTRY_HANDLE_RESOURCES_H

#include "entry/handles.h"

/* The handle that is the whole of that parameter, or NULL. */
const Handle *handle_of_parameter(const Entry *entry, const Handles *handles, uint32_t parameter);

/* Once the parameters have their resources, adds those of the other handles, and fills the
 * entry's `handles`. */
void describe_handles(Entry *entry, Handles *handles, IrValueList calls);

#endif
