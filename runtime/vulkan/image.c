#include "image.h"

#include "texels.h"

enum { MOST_LEVELS = 32 };

static uint32_t level_side(uint32_t base, uint32_t level)
{
    return base >> level ? base >> level : 1;
}

VkExtent3D image_level_extent(VkExtent3D base, uint32_t level)
{
    return (VkExtent3D){level_side(base.width, level), level_side(base.height, level),
                        level_side(base.depth, level)};
}

uint64_t image_level_texels(const VkImageCreateInfo *info, uint32_t level)
{
    VkExtent3D extent = image_level_extent(info->extent, level);
    return (uint64_t)extent.width * extent.height * extent.depth * info->arrayLayers;
}

VkImageSubresourceRange image_whole_range(const VkImageCreateInfo *info)
{
    VkImageAspectFlags aspect =
        info->format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    return (VkImageSubresourceRange){aspect, 0, info->mipLevels, 0, info->arrayLayers};
}

void image_record_layout(VkCommandBuffer commands, VkImage image, const VkImageCreateInfo *info,
                         VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = image_whole_range(info),
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, NULL, 0, NULL, 1, &barrier);
}

static void lay_out_levels(const VkImageCreateInfo *info, VkBufferImageCopy regions[MOST_LEVELS])
{
    VkDeviceSize offset = 0;
    for (uint32_t level = 0; level < info->mipLevels; level++) {
        regions[level] = (VkBufferImageCopy){
            .bufferOffset = offset,
            .imageSubresource = {image_whole_range(info).aspectMask, level, 0, info->arrayLayers},
            .imageExtent = image_level_extent(info->extent, level),
        };
        offset += image_level_texels(info, level) * format_bytes(texels_format_of(info->format));
    }
}

void image_record_upload(VkCommandBuffer commands, VkImage image, const VkImageCreateInfo *info,
                         VkBuffer source, VkImageLayout layout)
{
    const VkImageLayout copying = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkBufferImageCopy regions[MOST_LEVELS];
    lay_out_levels(info, regions);
    image_record_layout(commands, image, info, VK_IMAGE_LAYOUT_UNDEFINED, copying);
    vkCmdCopyBufferToImage(commands, source, image, copying, info->mipLevels, regions);
    image_record_layout(commands, image, info, copying, layout);
}

void image_record_download(VkCommandBuffer commands, VkImage image, const VkImageCreateInfo *info,
                           VkBuffer target, VkImageLayout layout)
{
    const VkImageLayout copying = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkBufferImageCopy regions[MOST_LEVELS];
    lay_out_levels(info, regions);
    image_record_layout(commands, image, info, layout, copying);
    vkCmdCopyImageToBuffer(commands, image, copying, target, info->mipLevels, regions);
    image_record_layout(commands, image, info, copying, layout);
}
