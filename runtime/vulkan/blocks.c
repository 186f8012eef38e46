#include "blocks.h"

#include "device.h"

#include <stdlib.h>

enum {
    SMALLEST_BLOCK_BYTES = 1 << 20,
    LARGEST_BLOCK_BYTES = 64 << 20,
    FEWEST_SHARERS = 4, /* So no more than a quarter of a block is left over at its end. */
};

/* Each block is as large as those before it together, so a small program takes little memory and a large one
 * few blocks. */
static VkDeviceSize preferred_size(const ll2spv_device *device, const BlockRequest *request)
{
    VkDeviceSize size = SMALLEST_BLOCK_BYTES;
    for (const Block *block = device->blocks; block && size < LARGEST_BLOCK_BYTES; block = block->next)
        size += block->type == request->type ? block->size : 0;
    size = size < LARGEST_BLOCK_BYTES ? size : LARGEST_BLOCK_BYTES;
    return request->is_alone || request->needs.size > size / FEWEST_SHARERS ? request->needs.size : size;
}

static ll2spv_status allocate(const ll2spv_device *device, const BlockRequest *request, VkDeviceSize size,
                              Block *block, ll2spv_error *error)
{
    VkMemoryAllocateFlagsInfo addressable = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = request->is_for_buffer && device_has_addresses(device) ? &addressable : NULL,
        .allocationSize = size,
        .memoryTypeIndex = request->type,
    };
    block->size = size;
    block->type = request->type;
    return CREATE(error, &block->memory, vkAllocateMemory, device->handle, &info);
}

static ll2spv_status fill(const ll2spv_device *device, const BlockRequest *request, Block *block,
                          ll2spv_error *error)
{
    VkDeviceSize size = preferred_size(device, request);
    if (size == request->needs.size || allocate(device, request, size, block, NULL) != LL2SPV_OK)
        TRY(allocate(device, request, request->needs.size, block, error));
    TRY(gaps_create(&block->gaps, block->size, error));
    return gaps_take(&block->gaps, (Extent){0, request->needs.size}, error);
}

static void destroy(const ll2spv_device *device, Block *block)
{
    vkFreeMemory(device->handle, block->memory, NULL);
    gaps_destroy(&block->gaps);
    free(block);
}

static ll2spv_status add(ll2spv_device *device, const BlockRequest *request, Block **added,
                         ll2spv_error *error)
{
    Block *block = calloc(1, sizeof *block);
    if (!block)
        return FAIL_OUT_OF_MEMORY(error);
    ll2spv_status status = fill(device, request, block, error);
    if (status != LL2SPV_OK) {
        destroy(device, block);
        return status;
    }
    block->next = device->blocks;
    *added = device->blocks = block;
    return LL2SPV_OK;
}

ll2spv_status blocks_take(ll2spv_device *device, const BlockRequest *request, Block **block, Extent *extent,
                          ll2spv_error *error)
{
    const VkMemoryRequirements *needs = &request->needs;
    for (Block *old = request->is_alone ? NULL : device->blocks; old; old = old->next) {
        if (old->type == request->type && gaps_find(&old->gaps, needs->size, needs->alignment, extent)) {
            TRY(gaps_take(&old->gaps, *extent, error));
            *block = old;
            return LL2SPV_OK;
        }
    }
    *extent = (Extent){0, needs->size};
    return add(device, request, block, error);
}

void blocks_give_back(ll2spv_device *device, Block *block, Extent extent)
{
    gaps_give_back(&block->gaps, extent);
    if (block->gaps.taken_count)
        return;
    Block **link = &device->blocks;
    while (*link != block)
        link = &(*link)->next;
    *link = block->next;
    destroy(device, block);
}

ll2spv_status blocks_map(const ll2spv_device *device, Block *block, ll2spv_error *error)
{
    void *mapped = block->mapped;
    if (!mapped)
        TRY(VULKAN(error, vkMapMemory, device->handle, block->memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    block->mapped = mapped;
    return LL2SPV_OK;
}
