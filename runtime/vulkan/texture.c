#include "texture.h"

#include "device.h"
#include "image.h"
#include "interface/interface.h"
#include "seams.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CUBE_FACES = 6, CHANNELS = 4 };

typedef struct Shape {
    VkImageType image_type;
    VkImageViewType view_type;
    uint32_t faces;
    bool is_array;
} Shape;

static const Shape shapes[] = {
    [LL2SPV_TEXTURE_1D] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D, 1, false},
    [LL2SPV_TEXTURE_2D] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D, 1, false},
    [LL2SPV_TEXTURE_3D] = {VK_IMAGE_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D, 1, false},
    [LL2SPV_TEXTURE_CUBE] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE, CUBE_FACES, false},
    [LL2SPV_TEXTURE_1D_ARRAY] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY, 1, true},
    [LL2SPV_TEXTURE_2D_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY, 1, true},
    [LL2SPV_TEXTURE_CUBE_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, CUBE_FACES, true},
};

static uint32_t at_least_one(uint32_t count)
{
    return count ? count : 1;
}

/* Returns why no device could make this texture, or NULL. */
static const char *options_fault(const ll2spv_texture_options *options)
{
    if ((size_t)options->shape >= sizeof shapes / sizeof *shapes || options->shape == LL2SPV_TEXTURE_NONE)
        return "has no known shape";
    if (options->flags & ~(uint32_t)(LL2SPV_TEXTURE_LINEAR | LL2SPV_TEXTURE_REPEAT | LL2SPV_TEXTURE_COMPARES))
        return "has unknown flags";
    const Shape *shape = &shapes[options->shape];
    if ((options->height > 1 && shape->image_type == VK_IMAGE_TYPE_1D) ||
        (options->depth > 1 && shape->image_type != VK_IMAGE_TYPE_3D) ||
        (options->layers > 1 && !shape->is_array))
        return "has a height, depth or layers that its shape does not";
    if (shape->faces == CUBE_FACES && at_least_one(options->width) != at_least_one(options->height))
        return "is a cube whose faces are not square";
    if (options->layers > UINT32_MAX / CUBE_FACES)
        return "has too many layers";
    if (options->levels > 32 ||
        (options->levels > 1 &&
         !((options->width | options->height | options->depth) >> (options->levels - 1))))
        return "has levels past the one with a single texel";
    return NULL;
}

static VkImageCreateInfo describe_image(const ll2spv_texture_options *options)
{
    const Shape *shape = &shapes[options->shape];
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = shape->faces == CUBE_FACES ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = shape->image_type,
        .format =
            options->flags & LL2SPV_TEXTURE_COMPARES ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_R32G32B32A32_SFLOAT,
        .extent = image_level_extent((VkExtent3D){options->width, options->height, options->depth}, 0),
        .mipLevels = at_least_one(options->levels),
        .arrayLayers = at_least_one(options->layers) * shape->faces,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
}

/* Returns what the texture needs that the device lacks, or NULL. */
static const char *missing_support(const ll2spv_texture *texture, const VkImageCreateInfo *image,
                                   bool is_linear)
{
    const Physical *physical = &texture->device->physical;
    if (texture->shape == LL2SPV_TEXTURE_CUBE_ARRAY &&
        !(physical->features & LL2SPV_FEATURE_IMAGE_CUBE_ARRAY))
        return physical_feature_name(LL2SPV_FEATURE_IMAGE_CUBE_ARRAY);
    if (texture->compares && !(texture->device->queue.family.properties.queueFlags & VK_QUEUE_GRAPHICS_BIT))
        return "a graphics queue to copy depths";

    /* A comparing sampler filters the results of comparisons, whatever the format. */
    VkFormatProperties format;
    vkGetPhysicalDeviceFormatProperties(physical->handle, image->format, &format);
    if (is_linear && !texture->compares &&
        !(format.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        return "linear filtering of 32-bit floats";

    VkImageFormatProperties most;
    if (vkGetPhysicalDeviceImageFormatProperties(physical->handle, image->format, image->imageType,
                                                 image->tiling, image->usage, image->flags,
                                                 &most) != VK_SUCCESS)
        return texture->compares ? "D32_SFLOAT images of that shape"
                                 : "R32G32B32A32_SFLOAT images of that shape";
    if (image->extent.width > most.maxExtent.width || image->extent.height > most.maxExtent.height ||
        image->extent.depth > most.maxExtent.depth || image->arrayLayers > most.maxArrayLayers ||
        image->mipLevels > most.maxMipLevels)
        return "images that large";
    return NULL;
}

static ll2spv_status check_texels(const ll2spv_texture *texture, const VkImageCreateInfo *image,
                                  const float *texels, size_t count, ll2spv_error *error)
{
    uint64_t expected = 0;
    for (uint32_t level = 0; level < image->mipLevels; level++)
        expected += image_level_texels(image, level);
    if (count != expected)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the texture needs %" PRIu64 " texels, not %zu", expected,
                    count);
    for (size_t i = 0; texture->compares && i < count; i++) {
        float depth = texels[i * CHANNELS];
        if (!(depth >= 0 && depth <= 1))
            return FAIL(error, LL2SPV_ERROR_ARGUMENT, "texel %zu has the depth %g, outside [0, 1]", i, depth);
    }
    return LL2SPV_OK;
}

static ll2spv_status copy_levels(ll2spv_texture *texture, const VkImageCreateInfo *image, VkBuffer source,
                                 ll2spv_error *error)
{
    Queue *queue = &texture->device->queue;
    TRY(seams_prepare(texture->device, image, texture->allocation.memory, source, error));
    TRY(queue_begin(queue, queue->transfer_commands, error));
    image_record_upload(queue->transfer_commands, texture->image, image, source,
                        texture->descriptor.imageLayout);
    return queue_finish_transfer(queue, error);
}

static ll2spv_status upload(ll2spv_texture *texture, const VkImageCreateInfo *image, const float *texels,
                            size_t count, ll2spv_error *error)
{
    size_t texel_bytes = image_texel_bytes(image);
    Allocation staging = {0};
    TRY(memory_create_buffer(texture->device, (VkDeviceSize)count * texel_bytes, PLACEMENT_HOST, &staging,
                             error));
    for (size_t i = 0; i < count; i++)
        memcpy(staging.mapped + i * texel_bytes, &texels[i * CHANNELS], texel_bytes);
    ll2spv_status status = copy_levels(texture, image, staging.buffer, error);
    memory_free(texture->device, &staging);
    return status;
}

static ll2spv_status create_view(ll2spv_texture *texture, const VkImageCreateInfo *image, ll2spv_error *error)
{
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = texture->image,
        .viewType = shapes[texture->shape].view_type,
        .format = image->format,
        .subresourceRange = image_whole_range(image),
    };
    return CREATE(error, &texture->descriptor.imageView, vkCreateImageView, texture->device->handle, &info);
}

static ll2spv_status create_sampler(ll2spv_texture *texture, uint32_t flags, ll2spv_error *error)
{
    bool is_linear = flags & LL2SPV_TEXTURE_LINEAR;
    VkSamplerAddressMode address = flags & LL2SPV_TEXTURE_REPEAT ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                                                                 : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = is_linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = address,
        .addressModeV = address,
        .addressModeW = address,
        .compareEnable = texture->compares,
        .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    return CREATE(error, &texture->descriptor.sampler, vkCreateSampler, texture->device->handle, &info);
}

static ll2spv_status fill(ll2spv_texture *texture, ll2spv_device *device, const ll2spv_texture_options *given,
                          const float *texels, size_t count, ll2spv_error *error)
{
    texture->device = device;
    ll2spv_texture_options options;
    TRY(status_copy_options(&options, sizeof options, given, error));
    const char *fault = options_fault(&options);
    if (fault)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the texture %s", fault);
    texture->shape = options.shape;
    texture->compares = options.flags & LL2SPV_TEXTURE_COMPARES;
    texture->descriptor.imageLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

    VkImageCreateInfo image = describe_image(&options);
    const char *missing = missing_support(texture, &image, options.flags & LL2SPV_TEXTURE_LINEAR);
    if (missing)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED, "the %s texture needs %s, which %s does not offer",
                    interface_shape_words[options.shape], missing, device->info.name);
    TRY(check_texels(texture, &image, texels, count, error));
    TRY(CREATE(error, &texture->image, vkCreateImage, device->handle, &image));
    TRY(memory_back_image(device, texture->image, &texture->allocation, error));
    TRY(upload(texture, &image, texels, count, error));
    TRY(create_view(texture, &image, error));
    return create_sampler(texture, options.flags, error);
}

ll2spv_status ll2spv_texture_create(ll2spv_device *device, const ll2spv_texture_options *options,
                                    const float *texels, size_t texel_count, ll2spv_texture **texture,
                                    ll2spv_error *error)
{
    *texture = calloc(1, sizeof **texture);
    ll2spv_status status =
        *texture ? fill(*texture, device, options, texels, texel_count, error) : FAIL_OUT_OF_MEMORY(error);
    if (status != LL2SPV_OK) {
        ll2spv_texture_destroy(*texture);
        *texture = NULL;
    }
    return status;
}

ll2spv_status ll2spv_texture_wrap(ll2spv_device *device, VkImageView view, VkSampler sampler,
                                  VkImageLayout layout, ll2spv_texture **texture, ll2spv_error *error)
{
    *texture = NULL;
    if (!view || !sampler)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "wrapping needs an image view and a sampler");
    *texture = calloc(1, sizeof **texture);
    if (!*texture)
        return FAIL_OUT_OF_MEMORY(error);
    **texture = (ll2spv_texture){.device = device, .descriptor = {sampler, view, layout}};
    return LL2SPV_OK;
}

void ll2spv_texture_destroy(ll2spv_texture *texture)
{
    if (!texture)
        return;
    ll2spv_device *device = texture->device;
    queue_wait_idle(&device->queue);
    if (texture->image) {
        vkDestroySampler(device->handle, texture->descriptor.sampler, NULL);
        vkDestroyImageView(device->handle, texture->descriptor.imageView, NULL);
        vkDestroyImage(device->handle, texture->image, NULL);
        memory_free(device, &texture->allocation);
    }
    free(texture);
}
