#include "device.h"

#include <inttypes.h>

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
    COHERENT = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    MAPPABLE = VISIBLE | COHERENT,
    ORDINARY = LOCAL | MAPPABLE | CACHED, /* A type with other flags is for some special purpose. */
};

/* The flags to look for, best first. Vulkan promises a type for the last of each. */
static const struct {
    size_t count;
    VkMemoryPropertyFlags flags[4];
} choices[] = {
    [PLACEMENT_DEVICE] = {2, {LOCAL, 0}},
    [PLACEMENT_SHARED] = {4, {LOCAL | MAPPABLE | CACHED, LOCAL | MAPPABLE, LOCAL, 0}},
    [PLACEMENT_UPLOAD] = {2, {LOCAL | MAPPABLE, MAPPABLE}},
    [PLACEMENT_HOST] = {2, {MAPPABLE | CACHED, MAPPABLE}},
    [PLACEMENT_STAGING] = {3, {MAPPABLE | CACHED, VISIBLE | CACHED, MAPPABLE}},
};

static ll2spv_status fail_too_large(const ll2spv_device *device, VkDeviceSize size, ll2spv_error *error)
{
    return FAIL(error, LL2SPV_ERROR_OUT_OF_MEMORY, "%s cannot allocate %" PRIu64 " bytes at once",
                device->info.name, size);
}

static bool suits(const ll2spv_device *device, const VkMemoryRequirements *needs, uint32_t index,
                  VkMemoryPropertyFlags wanted)
{
    const VkPhysicalDeviceMemoryProperties *memory = &device->physical.memory;
    const VkMemoryType *type = &memory->memoryTypes[index];
    return (needs->memoryTypeBits >> index & 1) && (type->propertyFlags & wanted) == wanted &&
           !(type->propertyFlags & ~(VkMemoryPropertyFlags)ORDINARY) &&
           needs->size <= memory->memoryHeaps[type->heapIndex].size &&
           needs->size <= device->physical.largest_allocation;
}

static ll2spv_status take_room(ll2spv_device *device, const VkMemoryRequirements *needs, uint32_t type,
                               bool is_mapped, Allocation *allocation, ll2spv_error *error)
{
    VkMemoryPropertyFlags flags = device->physical.memory.memoryTypes[type].propertyFlags;
    allocation->is_cached = flags & CACHED;
    allocation->is_coherent = flags & COHERENT;
    /* Neighbours would have to keep their distance from an image, and from what is flushed. */
    BlockRequest request = {.needs = *needs,
                            .type = type,
                            .is_for_buffer = allocation->buffer != VK_NULL_HANDLE,
                            .is_alone = !allocation->buffer || (is_mapped && !allocation->is_coherent)};
    return blocks_take(device, &request, &allocation->block, &allocation->extent, error);
}

/* Finds the best type among those that `needs` still allows. */
static bool choose_type(const ll2spv_device *device, const VkMemoryRequirements *needs, Placement placement,
                        uint32_t *type, bool *is_mapped)
{
    for (size_t choice = 0; choice < choices[placement].count; choice++) {
        VkMemoryPropertyFlags wanted = choices[placement].flags[choice];
        *is_mapped = wanted & VISIBLE;
        for (*type = 0; *type < device->physical.memory.memoryTypeCount; ++*type) {
            if (suits(device, needs, *type, wanted))
                return true;
        }
    }
    return false;
}

static ll2spv_status allocate(ll2spv_device *device, VkMemoryRequirements needs, Placement placement,
                              Allocation *allocation, ll2spv_error *error)
{
    uint32_t type = 0;
    bool is_mapped = false;
    if (!choose_type(device, &needs, placement, &type, &is_mapped))
        return fail_too_large(device, needs.size, error);
    ll2spv_error reason; /* The caller's is not to be written if a later type succeeds. */
    ll2spv_status status = LL2SPV_OK;
    do {
        status = take_room(device, &needs, type, is_mapped, allocation, &reason);
        needs.memoryTypeBits &= ~(UINT32_C(1) << type);
    } while (status == LL2SPV_ERROR_OUT_OF_MEMORY &&
             choose_type(device, &needs, placement, &type, &is_mapped));
    if (status != LL2SPV_OK)
        return FAIL(error, status, "%s", reason.message);
    if (!is_mapped)
        return LL2SPV_OK;
    TRY(blocks_map(device, allocation->block, error));
    allocation->mapped = allocation->block->mapped + allocation->extent.start;
    return LL2SPV_OK;
}

static VkBufferUsageFlags usage_for(const ll2spv_device *device, Placement placement)
{
    VkBufferUsageFlags copying = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    if (placement == PLACEMENT_STAGING)
        return copying;
    return copying | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
           VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
           (device_has_addresses(device) ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0);
}

static ll2spv_status create_buffer(ll2spv_device *device, VkDeviceSize size, Placement placement,
                                   Allocation *allocation, ll2spv_error *error)
{
    if (size > device->physical.largest_allocation)
        return fail_too_large(device, size, error);
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage_for(device, placement)};
    TRY(CREATE(error, &allocation->buffer, vkCreateBuffer, device->handle, &info));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, allocation->buffer, &needs);
    /* Whole multiples leave no slivers between buffers, for each later search to step over. */
    needs.size = (needs.size + needs.alignment - 1) / needs.alignment * needs.alignment;
    TRY(allocate(device, needs, placement, allocation, error));
    return VULKAN(error, vkBindBufferMemory, device->handle, allocation->buffer, allocation->block->memory,
                  allocation->extent.start);
}

ll2spv_status memory_create_buffer(ll2spv_device *device, VkDeviceSize size, Placement placement,
                                   Allocation *allocation, ll2spv_error *error)
{
    ll2spv_status status = create_buffer(device, size, placement, allocation, error);
    if (status != LL2SPV_OK)
        memory_free(device, allocation);
    return status;
}

ll2spv_status memory_back_image(ll2spv_device *device, VkImage image, Allocation *allocation,
                                ll2spv_error *error)
{
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device->handle, image, &needs);
    ll2spv_status status = allocate(device, needs, PLACEMENT_DEVICE, allocation, error);
    if (status == LL2SPV_OK)
        status = VULKAN(error, vkBindImageMemory, device->handle, image, allocation->block->memory, 0);
    if (status != LL2SPV_OK)
        memory_free(device, allocation);
    return status;
}

void memory_free(ll2spv_device *device, Allocation *allocation)
{
    vkDestroyBuffer(device->handle, allocation->buffer, NULL);
    if (allocation->block)
        blocks_give_back(device, allocation->block, allocation->extent);
    *allocation = (Allocation){0};
}

static VkMappedMemoryRange whole_block(const Allocation *allocation)
{
    return (VkMappedMemoryRange){.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                 .memory = allocation->block->memory,
                                 .size = VK_WHOLE_SIZE};
}

ll2spv_status memory_flush(const ll2spv_device *device, const Allocation *allocation, ll2spv_error *error)
{
    VkMappedMemoryRange range = whole_block(allocation);
    return allocation->is_coherent ? LL2SPV_OK
                                   : VULKAN(error, vkFlushMappedMemoryRanges, device->handle, 1, &range);
}

ll2spv_status memory_invalidate(const ll2spv_device *device, const Allocation *allocation,
                                ll2spv_error *error)
{
    VkMappedMemoryRange range = whole_block(allocation);
    return allocation->is_coherent ? LL2SPV_OK
                                   : VULKAN(error, vkInvalidateMappedMemoryRanges, device->handle, 1, &range);
}
