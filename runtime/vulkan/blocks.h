/* Vulkan's allocations, of which a driver may allow only 4,096. Small buffers therefore share them. */
#ifndef LL2SPV_RUNTIME_VULKAN_BLOCKS_H
#define LL2SPV_RUNTIME_VULKAN_BLOCKS_H

#include "gaps.h"

typedef struct Block {
    struct Block *next; /* In the device's list. */
    VkDeviceMemory memory;
    VkDeviceSize size;
    uint32_t type;
    uint8_t *mapped; /* NULL until that is asked for. */
    Gaps gaps;
} Block;

typedef struct BlockRequest {
    VkMemoryRequirements needs;
    uint32_t type;
    bool is_for_buffer;
    bool is_alone; /* It gets a whole block, and so starts at 0. */
} BlockRequest;

/* Finds room in a block that exists, or else in a new one. `*block` is written only on success. */
ll2spv_status blocks_take(ll2spv_device *device, const BlockRequest *request, Block **block, Extent *extent,
                          ll2spv_error *error);

/* Frees the block when nothing is left in it. */
void blocks_give_back(ll2spv_device *device, Block *block, Extent extent);

ll2spv_status blocks_map(const ll2spv_device *device, Block *block, ll2spv_error *error);

#endif
