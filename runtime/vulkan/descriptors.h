/* Descriptor sets of any layout, which are allocated one by one and freed together. */
#ifndef LL2SPV_RUNTIME_VULKAN_DESCRIPTORS_H
#define LL2SPV_RUNTIME_VULKAN_DESCRIPTORS_H

#include "declarations.h"

extern const VkDescriptorType descriptor_types[DESCRIPTOR_COUNT];

/* What is bound for a resource, in the member that suits its kind. */
typedef union Bound {
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
    VkBufferView texels;
} Bound;

/* One of a list, which starts as NULL and grows as it is needed. */
typedef struct DescriptorPool DescriptorPool;

/* `count` is the number of descriptors in the layout, and is not 0. */
ll2spv_status descriptors_allocate(VkDevice device, DescriptorPool **pools, VkDescriptorSetLayout layout,
                                   uint32_t count, VkDescriptorSet *set, ll2spv_error *error);

void descriptors_write(VkDevice device, VkDescriptorSet set, uint32_t binding, Descriptor descriptor,
                       const Bound *bound);

/* Both free every set. The first keeps the largest pool for the next ones. */
void descriptors_reset(VkDevice device, DescriptorPool *pools);
void descriptors_destroy(VkDevice device, DescriptorPool *pools);

#endif
