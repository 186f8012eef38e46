#include "descriptors.h"

#include <stdlib.h>

const VkDescriptorType descriptor_types[DESCRIPTOR_COUNT] = {
    [DESCRIPTOR_STORAGE] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [DESCRIPTOR_UNIFORM] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [DESCRIPTOR_TEXTURE] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    [DESCRIPTOR_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    [DESCRIPTOR_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [DESCRIPTOR_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [DESCRIPTOR_TEXELS] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    [DESCRIPTOR_STORAGE_TEXELS] = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
};

enum { LARGEST_POOL = 4096 };

/* It has `capacity` descriptors of every type, so counting all types together keeps it from overflowing. */
struct DescriptorPool {
    DescriptorPool *earlier;
    VkDescriptorPool handle;
    uint32_t capacity, used;
};

static ll2spv_status add_pool(VkDevice device, DescriptorPool **pools, uint32_t count, ll2spv_error *error)
{
    uint32_t capacity = count + (*pools ? 2 * (*pools)->capacity : 0);
    capacity = capacity < LARGEST_POOL ? capacity : LARGEST_POOL;
    VkDescriptorPoolSize sizes[DESCRIPTOR_COUNT];
    VkDescriptorPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = capacity, .pPoolSizes = sizes};
    for (int descriptor = DESCRIPTOR_NONE + 1; descriptor < DESCRIPTOR_COUNT; descriptor++)
        sizes[info.poolSizeCount++] = (VkDescriptorPoolSize){descriptor_types[descriptor], capacity};

    VkDescriptorPool handle = VK_NULL_HANDLE;
    TRY(CREATE(error, &handle, vkCreateDescriptorPool, device, &info));
    DescriptorPool *pool = calloc(1, sizeof *pool);
    if (!pool) {
        vkDestroyDescriptorPool(device, handle, NULL);
        return FAIL_OUT_OF_MEMORY(error);
    }
    *pool = (DescriptorPool){.earlier = *pools, .handle = handle, .capacity = capacity};
    *pools = pool;
    return LL2SPV_OK;
}

ll2spv_status descriptors_allocate(VkDevice device, DescriptorPool **pools, VkDescriptorSetLayout layout,
                                   uint32_t count, VkDescriptorSet *set, ll2spv_error *error)
{
    _Static_assert((int)BINDING_COUNT <= (int)LARGEST_POOL, "any set fits a new pool");
    if (!*pools || count > (*pools)->capacity - (*pools)->used)
        TRY(add_pool(device, pools, count, error));
    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = (*pools)->handle,
        .descriptorSetCount = 1,
        .pSetLayouts = &layout,
    };
    (*pools)->used += count;
    return VULKAN(error, vkAllocateDescriptorSets, device, &info, set);
}

void descriptors_write(VkDevice device, VkDescriptorSet set, uint32_t binding, Descriptor descriptor,
                       const Bound *bound)
{
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = set,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = descriptor_types[descriptor],
        .pImageInfo = &bound->image,
        .pBufferInfo = &bound->buffer,
        .pTexelBufferView = &bound->texels,
    };
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

void descriptors_reset(VkDevice device, DescriptorPool *pools)
{
    if (!pools)
        return;
    descriptors_destroy(device, pools->earlier);
    pools->earlier = NULL;
    pools->used = 0;
    (void)vkResetDescriptorPool(device, pools->handle, 0); /* Vulkan lists no way for it to fail. */
}

void descriptors_destroy(VkDevice device, DescriptorPool *pools)
{
    while (pools) {
        DescriptorPool *earlier = pools->earlier;
        vkDestroyDescriptorPool(device, pools->handle, NULL);
        free(pools);
        pools = earlier;
    }
}
