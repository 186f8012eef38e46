/* Where a dispatch's pointer parameters point: at nothing, at a buffer of their own, or into one that they
 * share. */
#ifndef LL2SPV_RUNTIME_VULKAN_POINTERS_H
#define LL2SPV_RUNTIME_VULKAN_POINTERS_H

#include "dispatch.h"

typedef struct Pointee {
    VkDescriptorBufferInfo range; /* What to bind. It has no buffer if the pointer is null or not set. */
    VkDeviceSize offset;          /* Of the pointer, in that range. */
    uint32_t identity;            /* Equal for those that share memory, and 0 for null. */
} Pointee;

/* For the pointer parameter at this position among the interface's resources. */
Pointee pointers_find(const ll2spv_dispatch *dispatch, uint32_t index);

#endif
