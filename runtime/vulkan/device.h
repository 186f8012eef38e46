/* A device, opened here or adopted from an application. */
#ifndef LL2SPV_RUNTIME_VULKAN_DEVICE_H
#define LL2SPV_RUNTIME_VULKAN_DEVICE_H

#include "interface/target.h"
#include "memory.h"
#include "physical.h"
#include "queue.h"

struct ll2spv_device {
    uint64_t build_stamp; /* It stays first in every release. */
    VkInstance instance;  /* Null if adopted: then `handle` is not ours to destroy. */
    VkDevice handle;
    Physical physical;
    ll2spv_device_info info;
    Target target;
    char feature_list[TARGET_LIST_CAPACITY]; /* The same, as text. */
    Queue queue;
    VkPipelineCache pipeline_cache;
    bool stages_transfers;
    Allocation staging;     /* Created when first needed. */
    size_t addressed_count; /* The buffers that exist, and whose device addresses have been asked for. */

    /* Lists, kept by blocks.c, kernel.c, variants.c, batch.c and dispatch.c. */
    Block *blocks;
    struct Kernel *kernels;
    struct Variant *variants;
    ll2spv_batch *batches;
    ll2spv_dispatch *dispatches;
};

/* Whether this code may touch the rest of it. */
bool device_is_of_this_build(const ll2spv_device *device);

static inline bool device_has_addresses(const ll2spv_device *device)
{
    return device->physical.features & LL2SPV_FEATURE_BUFFER_DEVICE_ADDRESS;
}

#endif
