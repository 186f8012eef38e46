/* The device's images and samplers. They are the same for each set of inputs, so they are made once. */
#include "check/state.h"
#include "vulkan/texels.h"

static uint32_t flags_of(const Resource *resource, uint32_t sampler)
{
    static const uint32_t addressing[SAMPLER_ADDRESSING + 1] = {[SAMPLER_REPEAT] = LL2SPV_TEXTURE_REPEAT,
                                                                [SAMPLER_MIRROR] = LL2SPV_TEXTURE_MIRROR,
                                                                [SAMPLER_BORDER] = LL2SPV_TEXTURE_BORDER};
    return addressing[sampler & SAMPLER_ADDRESSING] | (sampler & SAMPLER_LINEAR ? LL2SPV_TEXTURE_LINEAR : 0) |
           (sampler & SAMPLER_NORMALIZED ? LL2SPV_TEXTURE_NORMALIZED : 0) |
           (resource->compares ? LL2SPV_TEXTURE_COMPARES : 0) |
           (resource->is_storage ? LL2SPV_TEXTURE_WRITABLE : 0);
}

static void fill(Check *check, uint32_t index)
{
    ll2spv_error error;
    const Texture *texture = check->inputs[index].texture;
    check_require(
        check,
        ll2spv_texture_write(check->device_textures[index], texture->texels, texture_bytes(texture), &error),
        &error);
}

/* Four floats for each texel go in as the texture is made, since a depth texture keeps only the first. */
static void create(Check *check, uint32_t index)
{
    const Texture *texture = check->inputs[index].texture;
    ll2spv_texture_options options = {.size = sizeof options,
                                      .shape = (ll2spv_texture_shape)texture->shape,
                                      .width = texture->size[0],
                                      .height = texture->size[1],
                                      .depth = texture->size[2],
                                      .layers = texture->slices / texture_faces(texture->shape),
                                      .levels = texture->levels,
                                      .flags =
                                          flags_of(check->in_module[index], check->inputs[index].sampler),
                                      .format = texels_vulkan_format(texture->format)};
    bool is_default = texture->format == FORMAT_RGBA32F;
    const float *floats = is_default ? (const float *)(const void *)texture->texels : NULL;
    size_t count = is_default ? texture_bytes(texture) / format_bytes(texture->format) : 0;
    ll2spv_error error;
    check_require_feature(
        check,
        ll2spv_texture_create(check->device, &options, floats, count, &check->device_textures[index], &error),
        &error);
    if (!is_default)
        fill(check, index);
}

void images_refill(Check *check, uint32_t index)
{
    if (check->device_textures[index] && check->in_module[index]->is_storage)
        fill(check, index);
}

static ll2spv_status set_sampler(Check *check, uint32_t index, const char *name, ll2spv_error *error)
{
    ll2spv_sampler **sampler = &check->device_samplers[index];
    uint32_t flags = flags_of(check->in_module[index], check->inputs[index].sampler);
    if (!*sampler)
        check_require_feature(check, ll2spv_sampler_create(check->device, flags, sampler, error), error);
    return ll2spv_dispatch_set_sampler(check->dispatch, name, *sampler, error);
}

ll2spv_status images_set(Check *check, uint32_t index, const char *name, ll2spv_error *error)
{
    if (!check->inputs[index].texture)
        return set_sampler(check, index, name, error);
    (check->device_textures[index] ? images_refill : create)(check, index);
    return ll2spv_dispatch_set_texture(check->dispatch, name, check->device_textures[index], error);
}

void images_read_back(Check *check, uint32_t index)
{
    CheckBuffer *buffer = &check->buffers[index];
    if (!check->device_textures[index] || !check->in_module[index]->is_storage)
        return;
    ll2spv_error error;
    uint8_t *bytes = NEW_ARRAY(check->arena, uint8_t, buffer->size);
    check_require(check, ll2spv_texture_read(check->device_textures[index], bytes, buffer->size, &error),
                  &error);
    buffer->bytes = bytes;
}
