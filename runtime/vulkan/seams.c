/* SwiftShader keeps a border of its neighbours' texels round each face of a cube. It fills those borders
 * before a draw or a blit reads the image, but not before a dispatch does. So we blit a texel of each level
 * to a *sink*. Depths cannot be blitted there, so the source is a *twin*: a colour image in the cube's own
 * memory. That driver lays an image out by its sizes and the size of a texel alone, so the twin fits. */
#include "seams.h"

#include "device.h"
#include "image.h"
#include "traits.h"

typedef struct Helper {
    VkImageCreateInfo info;
    VkImage image;
} Helper;

static ll2spv_status blit_levels(Queue *queue, const Helper *twin, const Helper *sink, VkBuffer texels,
                                 ll2spv_error *error)
{
    const VkImageLayout reading = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkImageLayout writing = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkCommandBuffer commands = queue->transfer.commands;
    VkImageSubresourceLayers faces = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, twin->info.arrayLayers};
    VkImageBlit region = {faces, {{0, 0, 0}, {1, 1, 1}}, faces, {{0, 0, 0}, {1, 1, 1}}};

    TRY(queue_begin_transfer(queue, error));
    image_record_upload(commands, twin->image, &twin->info, texels, reading);
    for (uint32_t level = 0; level < twin->info.mipLevels; level++) {
        region.srcSubresource.mipLevel = level;
        image_record_layout(commands, sink->image, &sink->info, VK_IMAGE_LAYOUT_UNDEFINED, writing);
        vkCmdBlitImage(commands, twin->image, reading, sink->image, writing, 1, &region, VK_FILTER_NEAREST);
    }
    return queue_finish_transfer(queue, error);
}

static ll2spv_status blit_from_twin(ll2spv_device *device, const Helper *twin, VkBuffer texels,
                                    ll2spv_error *error)
{
    Helper sink = {.info = twin->info};
    sink.info.extent = (VkExtent3D){1, 1, 1};
    sink.info.mipLevels = 1;
    TRY(CREATE(error, &sink.image, vkCreateImage, device->handle, &sink.info));
    Allocation allocation = {0};
    ll2spv_status status = memory_back_image(device, sink.image, &allocation, error);
    if (status == LL2SPV_OK)
        status = blit_levels(&device->queue, twin, &sink, texels, error);
    vkDestroyImage(device->handle, sink.image, NULL);
    memory_free(device, &allocation);
    return status;
}

ll2spv_status seams_prepare(ll2spv_device *device, const VkImageCreateInfo *info, VkDeviceMemory memory,
                            VkBuffer texels, ll2spv_error *error)
{
    if (!(info->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) || !traits_lose_cube_edges(&device->physical))
        return LL2SPV_OK;
    Helper twin = {.info = *info};
    twin.info.format = info->format == VK_FORMAT_D32_SFLOAT ? VK_FORMAT_R32_SFLOAT : info->format;
    twin.info.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    TRY(CREATE(error, &twin.image, vkCreateImage, device->handle, &twin.info));
    ll2spv_status status = VULKAN(error, vkBindImageMemory, device->handle, twin.image, memory, 0);
    if (status == LL2SPV_OK)
        status = blit_from_twin(device, &twin, texels, error);
    vkDestroyImage(device->handle, twin.image, NULL);
    return status;
}
