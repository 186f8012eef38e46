/* Chooses the type of memory for a buffer or an image, and the next best when that is full.
 *
 * Buffers share memory, but each has a VkBuffer to itself. That is what robust access confines a stray access
 * to, so one buffer cannot harm its neighbour. */
#ifndef LL2SPV_RUNTIME_VULKAN_MEMORY_H
#define LL2SPV_RUNTIME_VULKAN_MEMORY_H

#include "blocks.h"

typedef enum Placement {
    PLACEMENT_DEVICE,  /* Not mapped. */
    PLACEMENT_SHARED,  /* Mapped, if the device's own memory allows that. */
    PLACEMENT_UPLOAD,  /* Always mapped, for the host to write and a module to read. */
    PLACEMENT_HOST,    /* Always mapped, for both to read and write. */
    PLACEMENT_STAGING, /* Always mapped, and only for copies. It alone needs the last two functions below. */
} Placement;

typedef struct Allocation {
    Block *block;
    Extent extent;
    VkBuffer buffer; /* Null for an image's memory, which is a whole block. */
    uint8_t *mapped;
    bool is_cached; /* If not, the host reads it tens of times slower than it writes. */
    bool is_coherent;
} Allocation;

/* These fill a zeroed allocation, and leave it zeroed if they fail. What it first holds is undefined. */
ll2spv_status memory_create_buffer(ll2spv_device *device, VkDeviceSize size, Placement placement,
                                   Allocation *allocation, ll2spv_error *error);
ll2spv_status memory_back_image(ll2spv_device *device, VkImage image, Allocation *allocation,
                                ll2spv_error *error);

void memory_free(ll2spv_device *device, Allocation *allocation);

/* After the host has written, and before it reads. */
ll2spv_status memory_flush(const ll2spv_device *device, const Allocation *allocation, ll2spv_error *error);
ll2spv_status memory_invalidate(const ll2spv_device *device, const Allocation *allocation,
                                ll2spv_error *error);

#endif
