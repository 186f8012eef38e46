#include "device.h"

#include <inttypes.h>

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    MAPPABLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    CHOICE_COUNT = 3,
};

/* Best first. Vulkan promises a type for the last of each. */
static const VkMemoryPropertyFlags choices[][CHOICE_COUNT] = {
    [PLACEMENT_DEVICE] = {LOCAL, 0, 0},
    [PLACEMENT_SHARED] = {LOCAL | MAPPABLE | CACHED, LOCAL | MAPPABLE, LOCAL},
    [PLACEMENT_HOST] = {MAPPABLE | CACHED, MAPPABLE, MAPPABLE},
};

static bool find_type(const VkPhysicalDeviceMemoryProperties *memory, const VkMemoryRequirements *needs,
                      VkMemoryPropertyFlags flags, uint32_t *index)
{
    for (*index = 0; *index < memory->memoryTypeCount; ++*index) {
        const VkMemoryType *type = &memory->memoryTypes[*index];
        if ((needs->memoryTypeBits >> *index & 1) && (type->propertyFlags & flags) == flags &&
            needs->size <= memory->memoryHeaps[type->heapIndex].size)
            return true;
    }
    return false;
}

static ll2spv_status fail_too_large(const ll2spv_device *device, VkDeviceSize size, ll2spv_error *error)
{
    return FAIL(error, LL2SPV_ERROR_OUT_OF_MEMORY, "%s cannot allocate %" PRIu64 " bytes at once",
                device->info.name, size);
}

static bool is_addressable(const ll2spv_device *device, Placement placement)
{
    return placement != PLACEMENT_HOST && device_has_addresses(device);
}

static ll2spv_status allocate(ll2spv_device *device, const VkMemoryRequirements *needs, Placement placement,
                              Allocation *allocation, ll2spv_error *error)
{
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs->size};
    VkMemoryAllocateFlagsInfo addressable = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    if (allocation->buffer && is_addressable(device, placement))
        info.pNext = &addressable;
    size_t choice = 0;
    while (choice < CHOICE_COUNT &&
           !find_type(&device->physical.memory, needs, choices[placement][choice], &info.memoryTypeIndex))
        choice++;
    if (choice == CHOICE_COUNT || needs->size > device->physical.largest_allocation)
        return fail_too_large(device, needs->size, error);

    TRY(CREATE(error, &allocation->memory, vkAllocateMemory, device->handle, &info));
    if (!(choices[placement][choice] & MAPPABLE))
        return LL2SPV_OK;
    void *mapped = NULL;
    TRY(VULKAN(error, vkMapMemory, device->handle, allocation->memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    allocation->mapped = mapped;
    return LL2SPV_OK;
}

static ll2spv_status create_buffer(ll2spv_device *device, VkDeviceSize size, Placement placement,
                                   Allocation *allocation, ll2spv_error *error)
{
    if (size > device->physical.largest_allocation)
        return fail_too_large(device, size, error);
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (placement != PLACEMENT_HOST)
        info.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                      VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    if (is_addressable(device, placement))
        info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    TRY(CREATE(error, &allocation->buffer, vkCreateBuffer, device->handle, &info));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, allocation->buffer, &needs);
    TRY(allocate(device, &needs, placement, allocation, error));
    return VULKAN(error, vkBindBufferMemory, device->handle, allocation->buffer, allocation->memory, 0);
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
    ll2spv_status status = allocate(device, &needs, PLACEMENT_DEVICE, allocation, error);
    if (status == LL2SPV_OK)
        status = VULKAN(error, vkBindImageMemory, device->handle, image, allocation->memory, 0);
    if (status != LL2SPV_OK)
        memory_free(device, allocation);
    return status;
}

void memory_free(ll2spv_device *device, Allocation *allocation)
{
    vkDestroyBuffer(device->handle, allocation->buffer, NULL);
    vkFreeMemory(device->handle, allocation->memory, NULL);
    *allocation = (Allocation){0};
}
