/* Modules with several entries. One is picked out as the module is loaded, and nothing else sees the rest. */
#ifndef LL2SPV_RUNTIME_VULKAN_ENTRIES_H
#define LL2SPV_RUNTIME_VULKAN_ENTRIES_H

#include "words.h"

/* Cuts the other entries out of checked words that the caller owns. `name` may be NULL if there are none. */
ll2spv_status entries_keep_one(Words *words, const char *name, ll2spv_error *error);

#endif
