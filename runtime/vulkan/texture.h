/* An image view with its sampler: our own, or an application's. */
#ifndef LL2SPV_RUNTIME_VULKAN_TEXTURE_H
#define LL2SPV_RUNTIME_VULKAN_TEXTURE_H

#include "memory.h"

#include <stdbool.h>

struct ll2spv_texture {
    ll2spv_device *device;
    VkDescriptorImageInfo descriptor;

    /* The rest are zero if it is wrapped. */
    VkImage image;
    Allocation allocation;
    ll2spv_texture_shape shape;
    bool compares;
};

#endif
