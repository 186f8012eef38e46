/* Points a module's bindings into the middle of their buffers.
 *
 * A descriptor cannot do that in general: its offset must be a multiple of up to 256, and nothing before it
 * can be reached. So the whole buffer is bound, and each index into it is increased. */
#ifndef LL2SPV_RUNTIME_VULKAN_SHIFT_H
#define LL2SPV_RUNTIME_VULKAN_SHIFT_H

#include "module.h"

/* Gives a copy of the module's words in which binding n starts `shifts[n]` bytes into its descriptor. The
 * caller frees `shifted->begin`. Refuses a shift that is no multiple of an element that the
 * module accesses. */
ll2spv_status shift_bindings(const ll2spv_module *module, const uint32_t shifts[BINDING_COUNT],
                             Words *shifted, ll2spv_error *error);

#endif
