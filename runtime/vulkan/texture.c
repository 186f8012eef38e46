#include "texture.h"

#include "batch.h"
#include "buffer.h"
#include "dispatch.h"
#include "image.h"
#include "interface/interface.h"
#include "texels.h"
#include "texture_contents.h"

#include <stdlib.h>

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
    [LL2SPV_TEXTURE_BUFFER] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D, 1, false},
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
    if (options->flags & ~(uint32_t)(SAMPLER_FLAGS | LL2SPV_TEXTURE_WRITABLE))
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

/* The same for what it is to hold. */
static const char *contents_fault(const ll2spv_texture_options *options, const ll2spv_texture *texture,
                                  bool has_texels)
{
    bool is_buffer = options->shape == LL2SPV_TEXTURE_BUFFER;
    if (!texture->format)
        return "has a format that only an adopted texture can have";
    if (options->flags & LL2SPV_TEXTURE_COMPARES &&
        (texture->is_writable || is_buffer ||
         (options->format && options->format != VK_FORMAT_R32G32B32A32_SFLOAT &&
          options->format != VK_FORMAT_R32_SFLOAT)))
        return "compares, so it must be an image of r32f that is only read";
    if (has_texels && options->format && options->format != VK_FORMAT_R32G32B32A32_SFLOAT)
        return "is not in the default format, so its texels must come from ll2spv_texture_write()";
    if (options->levels > 1 && (texture->is_writable || is_buffer))
        return "is writable or a buffer, and so has one level";
    if (options->flags & LL2SPV_TEXTURE_LINEAR && format_texel_type(texture->format) != TEXEL_FLOAT)
        return "holds integers, so it cannot be linear";
    if (options->buffer && (!is_buffer || options->buffer->device != texture->device))
        return "is given a buffer, but has another shape or device";
    if (options->buffer &&
        options->buffer->size < (uint64_t)at_least_one(options->width) * format_bytes(texture->format))
        return "is larger than its buffer";
    return NULL;
}

static VkFormat stored_format(const ll2spv_texture_options *options)
{
    if (options->flags & LL2SPV_TEXTURE_COMPARES)
        return VK_FORMAT_D32_SFLOAT;
    return options->format ? options->format : VK_FORMAT_R32G32B32A32_SFLOAT;
}

static VkImageCreateInfo describe_image(const ll2spv_texture_options *options)
{
    const Shape *shape = &shapes[options->shape];
    bool is_writable = options->flags & LL2SPV_TEXTURE_WRITABLE;
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = (shape->faces == CUBE_FACES ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0) |
                 (is_writable ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0),
        .imageType = shape->image_type,
        .format = stored_format(options),
        .extent = image_level_extent((VkExtent3D){options->width, options->height, options->depth}, 0),
        .mipLevels = at_least_one(options->levels),
        .arrayLayers = at_least_one(options->layers) * shape->faces,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT | (is_writable ? VK_IMAGE_USAGE_STORAGE_BIT : 0),
    };
}

static bool can_access(const ll2spv_texture *texture, VkFormat format)
{
    bool is_buffer = texture->shape == LL2SPV_TEXTURE_BUFFER;
    VkFormatFeatureFlags reading =
        is_buffer ? VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT : VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    VkFormatFeatureFlags writing =
        is_buffer ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT : VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
    return texels_allow(&texture->device->physical, format, is_buffer,
                        reading | (texture->is_writable ? writing : 0));
}

/* These two return what the texture needs that the device lacks, or NULL. */
static const char *missing_for_buffer(const ll2spv_texture *texture, const ll2spv_buffer *buffer)
{
    const VkPhysicalDeviceLimits *limits = &texture->device->physical.properties.limits;
    if (texture->info.extent.width > limits->maxTexelBufferElements)
        return "texel buffers that large";
    return buffer && buffer->range.offset % limits->minTexelBufferOffsetAlignment
               ? "texel buffers at that offset"
               : NULL;
}

static const char *missing_for_image(const ll2spv_texture *texture, uint32_t flags)
{
    const Physical *physical = &texture->device->physical;
    const VkImageCreateInfo *image = &texture->info;
    bool compares = flags & LL2SPV_TEXTURE_COMPARES;
    if (texture->shape == LL2SPV_TEXTURE_CUBE_ARRAY &&
        !(physical->features & LL2SPV_FEATURE_IMAGE_CUBE_ARRAY))
        return physical_feature_name(LL2SPV_FEATURE_IMAGE_CUBE_ARRAY);
    if (compares && !(texture->device->queue.family.properties.queueFlags & VK_QUEUE_GRAPHICS_BIT))
        return "a graphics queue to copy depths";

    /* A comparing sampler filters the results of comparisons, whatever the format. */
    if (flags & LL2SPV_TEXTURE_LINEAR && !compares &&
        !texels_allow(physical, image->format, false, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        return "linear filtering of that format (the nearest filter or rgba16f would do)";

    VkImageFormatProperties most;
    if (vkGetPhysicalDeviceImageFormatProperties(physical->handle, image->format, image->imageType,
                                                 image->tiling, image->usage, image->flags,
                                                 &most) != VK_SUCCESS)
        return compares ? "depth images of that shape" : "images of that shape and format";
    if (image->extent.width > most.maxExtent.width || image->extent.height > most.maxExtent.height ||
        image->extent.depth > most.maxExtent.depth || image->arrayLayers > most.maxArrayLayers ||
        image->mipLevels > most.maxMipLevels)
        return "images that large";
    return NULL;
}

static ll2spv_status check_support(const ll2spv_texture *texture, const ll2spv_texture_options *options,
                                   ll2spv_error *error)
{
    const char *missing =
        !can_access(texture, texture->info.format) ? "that format (rgba32f, rgba32ui or rgba32i would do)"
        : texture->shape == LL2SPV_TEXTURE_BUFFER  ? missing_for_buffer(texture, options->buffer)
                                                   : missing_for_image(texture, options->flags);
    if (missing)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                    "the %s%s texture of %s needs %s, which %s does not offer",
                    texture->is_writable ? "writable " : "", interface_shape_words[texture->shape],
                    format_words[texture->format], missing, texture->device->info.name);
    return LL2SPV_OK;
}

static ll2spv_status create_view(const ll2spv_texture *texture, VkFormat format, View *view,
                                 ll2spv_error *error)
{
    VkDevice device = texture->device->handle;
    if (texture->buffer) {
        VkBufferViewCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
            .buffer = texture->buffer->range.buffer,
            .format = format,
            .offset = texture->buffer->range.offset,
            .range = (VkDeviceSize)texture->info.extent.width * format_bytes(texture->format),
        };
        return CREATE(error, &view->buffer, vkCreateBufferView, device, &info);
    }
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = texture->image,
        .viewType = shapes[texture->shape].view_type,
        .format = format,
        .subresourceRange = image_whole_range(&texture->info),
    };
    return CREATE(error, &view->image, vkCreateImageView, device, &info);
}

static ll2spv_status create_views(ll2spv_texture *texture, ll2spv_error *error)
{
    TRY(create_view(texture, texture->info.format, &texture->view, error));
    VkFormat bytes = texels_vulkan_format(format_of_bytes(format_bytes(texture->format)));
    bool can_view = texture->buffer || !texture->device->physical.lacks_reinterpreted_views;
    bool needs_bytes =
        texture->is_writable && bytes != texture->info.format && can_view && can_access(texture, bytes);
    return needs_bytes ? create_view(texture, bytes, &texture->byte_view, error) : LL2SPV_OK;
}

static ll2spv_status create_storage(ll2spv_texture *texture, ll2spv_buffer *buffer, ll2spv_error *error)
{
    ll2spv_device *device = texture->device;
    if (texture->shape != LL2SPV_TEXTURE_BUFFER) {
        TRY(CREATE(error, &texture->image, vkCreateImage, device->handle, &texture->info));
        return memory_back_image(device, texture->image, &texture->allocation, error);
    }
    if (!buffer)
        TRY(ll2spv_buffer_create(device, NULL,
                                 (size_t)texture->info.extent.width * format_bytes(texture->format),
                                 &texture->own_buffer, error));
    texture->buffer = buffer ? buffer : texture->own_buffer;
    return LL2SPV_OK;
}

static ll2spv_status fill(ll2spv_texture *texture, const ll2spv_texture_options *given, const float *texels,
                          size_t count, ll2spv_error *error)
{
    ll2spv_texture_options options;
    TRY(status_copy_options(&options, sizeof options, given, error));
    texture->is_own = true;
    texture->shape = options.shape;
    texture->format = texels_format_of(stored_format(&options));
    texture->is_writable = options.flags & LL2SPV_TEXTURE_WRITABLE;
    texture->layout =
        texture->is_writable ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    const char *fault = options_fault(&options);
    fault = fault ? fault : contents_fault(&options, texture, texels);
    if (fault)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the texture %s", fault);

    if (options.buffer && !options.width) {
        uint64_t count = options.buffer->size / format_bytes(texture->format);
        options.width = count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
    }
    texture->info = describe_image(&options);
    TRY(check_support(texture, &options, error));
    TRY(create_storage(texture, options.buffer, error));
    TRY(texture_start_contents(texture, texels, count, error));
    TRY(create_views(texture, error));
    return sampler_fill(&texture->sampler, texture->device, options.flags & SAMPLER_FLAGS, error);
}

static ll2spv_status adopt(ll2spv_texture *texture, const ll2spv_texture_handles *given, ll2spv_error *error)
{
    ll2spv_texture_handles handles;
    TRY(status_copy_options(&handles, sizeof handles, given, error));
    texture->view = (View){handles.image_view, handles.buffer_view};
    texture->layout = handles.layout;
    texture->format = texels_format_of(handles.format);
    texture->info.format = handles.format;
    texture->is_writable = handles.flags & LL2SPV_TEXTURE_WRITABLE;
    if (!handles.image_view == !handles.buffer_view)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "adopting needs either an image view or a buffer view");
    if (texture->is_writable && handles.image_view && handles.layout != VK_IMAGE_LAYOUT_GENERAL)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "a writable image must be in VK_IMAGE_LAYOUT_GENERAL");
    return sampler_wrap(&texture->sampler, texture->device, handles.sampler,
                        handles.flags & ~(uint32_t)LL2SPV_TEXTURE_WRITABLE, error);
}

static ll2spv_status allocate(ll2spv_device *device, ll2spv_texture **texture, ll2spv_error *error)
{
    *texture = calloc(1, sizeof **texture);
    if (!*texture)
        return FAIL_OUT_OF_MEMORY(error);
    (*texture)->device = device;
    return LL2SPV_OK;
}

static ll2spv_status keep_if_filled(ll2spv_texture **texture, ll2spv_status status)
{
    if (status != LL2SPV_OK) {
        ll2spv_texture_destroy(*texture);
        *texture = NULL;
    }
    return status;
}

ll2spv_status ll2spv_texture_create(ll2spv_device *device, const ll2spv_texture_options *options,
                                    const float *texels, size_t texel_count, ll2spv_texture **texture,
                                    ll2spv_error *error)
{
    TRY(allocate(device, texture, error));
    return keep_if_filled(texture, fill(*texture, options, texels, texel_count, error));
}

ll2spv_status ll2spv_texture_adopt(ll2spv_device *device, const ll2spv_texture_handles *handles,
                                   ll2spv_texture **texture, ll2spv_error *error)
{
    TRY(allocate(device, texture, error));
    return keep_if_filled(texture, adopt(*texture, handles, error));
}

ll2spv_status ll2spv_texture_wrap(ll2spv_device *device, VkImageView view, VkSampler sampler,
                                  VkImageLayout layout, ll2spv_texture **texture, ll2spv_error *error)
{
    *texture = NULL;
    if (!view || !sampler)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "wrapping needs an image view and a sampler");
    ll2spv_texture_handles handles = {
        .size = sizeof handles, .image_view = view, .sampler = sampler, .layout = layout};
    return ll2spv_texture_adopt(device, &handles, texture, error);
}

static void destroy_view(VkDevice device, View view)
{
    vkDestroyImageView(device, view.image, NULL);
    vkDestroyBufferView(device, view.buffer, NULL);
}

void ll2spv_texture_destroy(ll2spv_texture *texture)
{
    if (!texture)
        return;
    ll2spv_device *device = texture->device;
    batches_spoil(device, texture, "a texture that it uses has been destroyed");
    dispatches_forget(device, texture);
    sampler_release(&texture->sampler);
    if (texture->is_own) {
        destroy_view(device->handle, texture->view);
        destroy_view(device->handle, texture->byte_view);
        vkDestroyImage(device->handle, texture->image, NULL);
        memory_free(device, &texture->allocation);
        ll2spv_buffer_destroy(texture->own_buffer);
    }
    free(texture);
}
