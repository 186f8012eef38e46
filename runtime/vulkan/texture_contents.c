/* Moves a texture's texels to and from the device. */
#include "texture_contents.h"

#include "device.h"
#include "image.h"
#include "seams.h"

#include <inttypes.h>
#include <string.h>

static uint64_t count_texels(const ll2spv_texture *texture)
{
    uint64_t count = 0;
    for (uint32_t level = 0; level < texture->info.mipLevels; level++)
        count += image_level_texels(&texture->info, level);
    return count;
}

static ll2spv_status check_depths(const ll2spv_texture *texture, const uint8_t *texels, size_t stride,
                                  ll2spv_error *error)
{
    uint64_t count = texture->info.format == VK_FORMAT_D32_SFLOAT && texels ? count_texels(texture) : 0;
    for (size_t i = 0; i < count; i++) {
        float depth = 0;
        memcpy(&depth, texels + i * stride, sizeof depth);
        if (!(depth >= 0 && depth <= 1))
            return FAIL(error, LL2SPV_ERROR_ARGUMENT, "texel %zu has the depth %g, outside [0, 1]", i, depth);
    }
    return LL2SPV_OK;
}

static ll2spv_status copy_levels(ll2spv_texture *texture, VkBuffer source, ll2spv_error *error)
{
    Queue *queue = &texture->device->queue;
    TRY(seams_prepare(texture->device, &texture->info, texture->allocation.block->memory, source, error));
    TRY(queue_begin_transfer(queue, error));
    image_record_upload(queue->transfer.commands, texture->image, &texture->info, source, texture->layout);
    return queue_finish_transfer(queue, error);
}

/* The texels are `stride` bytes apart. NULL stands for zeros. */
static ll2spv_status upload(ll2spv_texture *texture, const uint8_t *texels, size_t stride,
                            ll2spv_error *error)
{
    size_t texel_bytes = format_bytes(texture->format);
    uint64_t count = count_texels(texture);
    Allocation staging = {0};
    TRY(check_depths(texture, texels, stride, error));
    TRY(memory_create_buffer(texture->device, count * texel_bytes, PLACEMENT_STAGING, &staging, error));
    if (!texels)
        memset(staging.mapped, 0, count * texel_bytes);
    else if (stride == texel_bytes)
        memcpy(staging.mapped, texels, count * texel_bytes);
    for (size_t i = 0; texels && stride != texel_bytes && i < count; i++)
        memcpy(staging.mapped + i * texel_bytes, texels + i * stride, texel_bytes);
    ll2spv_status status = memory_flush(texture->device, &staging, error);
    if (status == LL2SPV_OK)
        status = copy_levels(texture, staging.buffer, error);
    memory_free(texture->device, &staging);
    return status;
}

ll2spv_status texture_start_contents(ll2spv_texture *texture, const float *texels, size_t count,
                                     ll2spv_error *error)
{
    if ((texels || count) && (!texels || count != count_texels(texture)))
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the texture needs %" PRIu64 " texels, not %zu",
                    count_texels(texture), texels ? count : 0);
    if (!texture->buffer)
        return upload(texture, (const uint8_t *)texels, sizeof(float[TEXEL_CHANNELS]), error);
    return ll2spv_buffer_write(texture->buffer, 0, texels, count * sizeof(float[TEXEL_CHANNELS]), error);
}

static ll2spv_status check_transfer(const ll2spv_texture *texture, size_t size, ll2spv_error *error)
{
    if (!texture->is_own)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "only its application can read or write a wrapped texture");
    uint64_t needed = count_texels(texture) * format_bytes(texture->format);
    if (size != needed)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the %s texture has %" PRIu64 " bytes, not %zu",
                    format_words[texture->format], needed, size);
    return queue_finish(&texture->device->queue, error);
}

ll2spv_status ll2spv_texture_write(ll2spv_texture *texture, const void *bytes, size_t size,
                                   ll2spv_error *error)
{
    TRY(check_transfer(texture, size, error));
    return texture->buffer ? ll2spv_buffer_write(texture->buffer, 0, bytes, size, error)
                           : upload(texture, bytes, format_bytes(texture->format), error);
}

static ll2spv_status download(ll2spv_texture *texture, VkBuffer target, ll2spv_error *error)
{
    Queue *queue = &texture->device->queue;
    TRY(queue_begin_transfer(queue, error));
    image_record_download(queue->transfer.commands, texture->image, &texture->info, target, texture->layout);
    return queue_finish_transfer(queue, error);
}

ll2spv_status ll2spv_texture_read(ll2spv_texture *texture, void *bytes, size_t size, ll2spv_error *error)
{
    TRY(check_transfer(texture, size, error));
    if (texture->buffer)
        return ll2spv_buffer_read(texture->buffer, 0, bytes, size, error);
    Allocation staging = {0};
    TRY(memory_create_buffer(texture->device, size, PLACEMENT_STAGING, &staging, error));
    ll2spv_status status = download(texture, staging.buffer, error);
    if (status == LL2SPV_OK)
        status = memory_invalidate(texture->device, &staging, error);
    if (status == LL2SPV_OK)
        memcpy(bytes, staging.mapped, size);
    memory_free(texture->device, &staging);
    return status;
}
