/* Holds textures and samplers against the resources that they are set for, and binds them. */
#include "device.h"
#include "dispatch.h"
#include "texels.h"
#include "texture.h"

static bool needs_byte_view(const Resource *resource, const ll2spv_texture *texture)
{
    return resource->is_raw && texture->is_own && texture->format != resource->format;
}

static ll2spv_status check_format(const Resource *resource, const ll2spv_texture *texture,
                                  ll2spv_error *error)
{
    const char *given = format_words[texture->format];
    if (!texture->format && texture->info.format && resource->format && resource->is_storage)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "'%s' is translated as %s, so it cannot have the VkFormat %d", resource->name,
                    format_words[resource->format], texture->info.format);
    if (!texture->format)
        return LL2SPV_OK;
    if (needs_byte_view(resource, texture) && format_bytes(texture->format) == format_bytes(resource->format))
        return LL2SPV_OK;
    if (resource->is_raw && texture->format != resource->format)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' is accessed as %s, so it cannot be %s",
                    resource->name, format_words[resource->format], given);
    if (resource->format && resource->format != texture->format && !resource->compares)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "'%s' is translated as %s; to use %s, translate with --format %s=%s", resource->name,
                    format_words[resource->format], given, resource->name, given);
    if (resource->texel_type != format_texel_type(texture->format))
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "'%s' is translated for texels of type %s; to use %s, translate with --format %s=%s",
                    resource->name, texel_type_words[resource->texel_type], given, resource->name, given);
    return LL2SPV_OK;
}

ll2spv_status dispatch_check_texture(const Resource *resource, const ll2spv_texture *texture,
                                     ll2spv_error *error)
{
    bool compares = texture->sampler.flags & LL2SPV_TEXTURE_COMPARES;
    bool is_buffer = resource->shape == TEXTURE_BUFFER;
    if ((texture->shape && texture->shape != resource->shape) || is_buffer != (texture->view.buffer != 0) ||
        (texture->is_own && compares != (resource->compares != 0)))
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' takes a %s texture that %s", resource->name,
                    interface_shape_words[resource->shape],
                    resource->compares ? "compares" : "does not compare");
    if (resource->is_storage && !texture->is_writable)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' takes a texture with LL2SPV_TEXTURE_WRITABLE",
                    resource->name);
    if (resource->kind == RESOURCE_TEXTURE && !is_buffer && !texture->sampler.handle)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' takes a texture with a sampler", resource->name);
    return check_format(resource, texture, error);
}

ll2spv_status dispatch_check_sampler(const Resource *resource, const ll2spv_sampler *sampler,
                                     ll2spv_error *error)
{
    if (!(sampler->flags & LL2SPV_TEXTURE_COMPARES) != !resource->compares)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' takes a sampler that %s", resource->name,
                    resource->compares ? "compares" : "does not compare");
    if (sampler->flags & LL2SPV_TEXTURE_LINEAR && resource->texel_type != TEXEL_FLOAT)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' samples integers, so it cannot be linear",
                    resource->name);
    return LL2SPV_OK;
}

/* The interface does not say which sampler goes with an image. */
static bool may_be_filtered(const ll2spv_dispatch *dispatch, const Resource *image)
{
    bool is_filtered = false;
    for (uint32_t i = 0; i < dispatch->module->interface.resource_count; i++) {
        const ll2spv_sampler *sampler = dispatch->settings[i].sampler;
        is_filtered |= sampler && sampler->flags & LL2SPV_TEXTURE_LINEAR;
    }
    return is_filtered && image->is_sampled && !image->compares && image->texel_type == TEXEL_FLOAT;
}

static ll2spv_status check_support(const ll2spv_dispatch *dispatch, const Resource *image,
                                   const ll2spv_texture *texture, ll2spv_error *error)
{
    const ll2spv_device *device = dispatch->device;
    if (needs_byte_view(image, texture) && !texture->byte_view.image && !texture->byte_view.buffer)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED, "'%s' is accessed as %s, which %s cannot write",
                    image->name, format_words[image->format], device->info.name);
    if (texture->format && may_be_filtered(dispatch, image) &&
        !texels_allow(&device->physical, texels_vulkan_format(texture->format), false,
                      VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                    "%s cannot filter the %s of '%s'; use the nearest filter, or a format such as rgba16f",
                    device->info.name, format_words[texture->format], image->name);
    return LL2SPV_OK;
}

static VkSampler sampler_for(const Resource *resource, const ll2spv_sampler *sampler)
{
    return resource->texel_type != TEXEL_FLOAT && sampler->for_integers ? sampler->for_integers
                                                                        : sampler->handle;
}

static void fill_bound(Bound *bound, const Resource *resource, const ll2spv_texture *texture,
                       const ll2spv_sampler *sampler)
{
    View view = {0};
    if (texture)
        view = needs_byte_view(resource, texture) ? texture->byte_view : texture->view;
    if (view.buffer) {
        bound->texels = view.buffer;
        return;
    }
    bound->image.sampler = sampler_for(resource, sampler);
    bound->image.imageView = view.image;
    bound->image.imageLayout = texture ? texture->layout : VK_IMAGE_LAYOUT_UNDEFINED;
}

ll2spv_status dispatch_bind_image(ll2spv_dispatch *dispatch, const Resource *resource, ll2spv_error *error)
{
    const Setting *setting = dispatch_setting(dispatch, resource);
    const ll2spv_texture *texture = setting->texture;
    const ll2spv_sampler *sampler = texture ? &texture->sampler : setting->sampler;
    uint32_t constant = sampler_bits(sampler);
    if (texture && resource->kind == RESOURCE_IMAGE) {
        TRY(check_support(dispatch, resource, texture, error));
        constant = format_code(texture->format ? texture->format : format_default(resource->texel_type));
    }
    if (resource->specialization != NO_NUMBER)
        pipeline_set_constant(&dispatch->pipeline, resource->specialization, constant);
    if (resource->access != ACCESS_NONE)
        fill_bound(pipeline_bound(&dispatch->pipeline, resource), resource, texture, sampler);
    return LL2SPV_OK;
}
