/* Measures an image and records transfers to it, given what it was created from. */
#ifndef LL2SPV_RUNTIME_VULKAN_IMAGE_H
#define LL2SPV_RUNTIME_VULKAN_IMAGE_H

#include "status.h"

/* Each side is at least 1. */
VkExtent3D image_level_extent(VkExtent3D base, uint32_t level);

/* In all the layers of the level. */
uint64_t image_level_texels(const VkImageCreateInfo *info, uint32_t level);

VkImageSubresourceRange image_whole_range(const VkImageCreateInfo *info);

void image_record_layout(VkCommandBuffer commands, VkImage image, const VkImageCreateInfo *info,
                         VkImageLayout from, VkImageLayout to);

/* Fills an image from `source`, which holds one level after another, and leaves it in `layout`. */
void image_record_upload(VkCommandBuffer commands, VkImage image, const VkImageCreateInfo *info,
                         VkBuffer source, VkImageLayout layout);

/* The reverse, for an image that is in `layout` before and after. */
void image_record_download(VkCommandBuffer commands, VkImage image, const VkImageCreateInfo *info,
                           VkBuffer target, VkImageLayout layout);

#endif
