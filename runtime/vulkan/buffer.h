/* A range of a VkBuffer: our own, or an application's. */
#ifndef LL2SPV_RUNTIME_VULKAN_BUFFER_H
#define LL2SPV_RUNTIME_VULKAN_BUFFER_H

#include <stdbool.h>

#include "memory.h"

struct ll2spv_buffer {
    ll2spv_device *device;
    VkDeviceSize size;            /* As the caller sees it. */
    VkDescriptorBufferInfo range; /* As a module sees it, with any padding. */
    Allocation allocation;        /* Zero if wrapped. */
    bool is_addressed;            /* Its device address has been asked for. */
};

/* Zeroes one of our own buffers from `offset`, rounded down to a word, to the end of its padding. */
ll2spv_status buffer_clear_from(ll2spv_buffer *buffer, VkDeviceSize offset, ll2spv_error *error);

#endif
