/* A range of a VkBuffer: our own, an application's, or part of another such range. */
#ifndef LL2SPV_RUNTIME_VULKAN_BUFFER_H
#define LL2SPV_RUNTIME_VULKAN_BUFFER_H

#include <stdbool.h>

#include "memory.h"

struct ll2spv_buffer {
    ll2spv_device *device;
    ll2spv_buffer *whole;         /* Itself, unless it is a part. */
    VkDeviceSize size;            /* As the caller sees it. */
    VkDescriptorBufferInfo range; /* As a module sees it, with any padding. */

    /* The rest are zero in a part. */
    Allocation allocation; /* Zero if wrapped. */
    bool is_addressed;     /* Its device address has been asked for. */
    size_t borrower_count; /* If it is a dispatch's own: the batches that keep it alive. */
};

/* It holds the `given` bytes and then zeros, in its padding too. */
ll2spv_status buffer_create(ll2spv_device *device, size_t size, const void *bytes, size_t given,
                            Placement placement, ll2spv_buffer **buffer, ll2spv_error *error);

/* Called once by its creator and once by each borrower. The last frees it, with no waiting. Accepts NULL. */
void buffer_release(ll2spv_buffer *buffer);

ll2spv_status buffer_check_range(const ll2spv_buffer *buffer, size_t offset, size_t size,
                                 ll2spv_error *error);

/* transfers.c: zeroes one of our own buffers from `offset`, rounded down to a word, to the end of its
 * padding. No submitted work may be using it. */
ll2spv_status buffer_clear_from(ll2spv_buffer *buffer, VkDeviceSize offset, ll2spv_error *error);

/* Likewise, but puts the bytes before the zeros. */
ll2spv_status buffer_overwrite(ll2spv_buffer *buffer, const void *bytes, size_t size, ll2spv_error *error);

#endif
