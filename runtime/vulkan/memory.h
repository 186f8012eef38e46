/* Device memory. Each buffer and image has an allocation to itself: a dispatch uses tens, and Vulkan allows
 * thousands. */
#ifndef LL2SPV_RUNTIME_VULKAN_MEMORY_H
#define LL2SPV_RUNTIME_VULKAN_MEMORY_H

#include "status.h"

typedef enum Placement {
    PLACEMENT_DEVICE, /* Device-local and not mapped. */
    PLACEMENT_SHARED, /* Device-local, and mapped if the device has such memory. */
    PLACEMENT_HOST    /* Always mapped. */
} Placement;

typedef struct Allocation {
    VkDeviceMemory memory;
    VkBuffer buffer; /* Null for an image's memory. */
    uint8_t *mapped; /* Coherent, so it needs no flushing. */
} Allocation;

/* These fill a zeroed allocation, and leave it zeroed if they fail. */
ll2spv_status memory_create_buffer(ll2spv_device *device, VkDeviceSize size, Placement placement,
                                   Allocation *allocation, ll2spv_error *error);
ll2spv_status memory_back_image(ll2spv_device *device, VkImage image, Allocation *allocation,
                                ll2spv_error *error);

void memory_free(ll2spv_device *device, Allocation *allocation);

#endif
