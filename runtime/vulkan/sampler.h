/* A sampler: our own, or an application's. */
#ifndef LL2SPV_RUNTIME_VULKAN_SAMPLER_H
#define LL2SPV_RUNTIME_VULKAN_SAMPLER_H

#include "status.h"

#include <stdbool.h>

enum {
    SAMPLER_FLAGS = LL2SPV_TEXTURE_LINEAR | LL2SPV_TEXTURE_REPEAT | LL2SPV_TEXTURE_COMPARES |
                    LL2SPV_TEXTURE_MIRROR | LL2SPV_TEXTURE_BORDER | LL2SPV_TEXTURE_NORMALIZED
};

struct ll2spv_sampler {
    ll2spv_device *device;
    uint32_t flags;
    VkSampler handle;
    VkSampler for_integers; /* Another, if it has a border: Vulkan wants that in the image's own type. */
    bool is_wrapped;
};

/* These are for one that is part of something else. A zeroed one may be released. */
ll2spv_status sampler_fill(ll2spv_sampler *sampler, ll2spv_device *device, uint32_t flags,
                           ll2spv_error *error);
ll2spv_status sampler_wrap(ll2spv_sampler *sampler, ll2spv_device *device, VkSampler handle, uint32_t flags,
                           ll2spv_error *error);
void sampler_release(ll2spv_sampler *sampler);

/* As a module knows it: see interface/formats.h. */
uint32_t sampler_bits(const ll2spv_sampler *sampler);

#endif
