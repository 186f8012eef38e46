/* Moves a buffer's contents to and from the host: in place if it is mapped, or else through staging. */
#include "buffer.h"
#include "device.h"

#include <string.h>

enum { STAGING_BYTES = 4 << 20 };

/* NULL if the buffer is not mapped. */
static uint8_t *mapped_bytes(const ll2spv_buffer *buffer)
{
    uint8_t *whole = buffer->whole->allocation.mapped;
    return whole ? whole + buffer->range.offset : NULL;
}

ll2spv_status buffer_clear_from(ll2spv_buffer *buffer, VkDeviceSize offset, ll2spv_error *error)
{
    Queue *queue = &buffer->device->queue;
    offset -= offset % sizeof(uint32_t);
    if (offset == buffer->range.range)
        return LL2SPV_OK;
    if (buffer->allocation.mapped) {
        memset(buffer->allocation.mapped + offset, 0, buffer->range.range - offset);
        return LL2SPV_OK;
    }
    TRY(queue_begin_transfer(queue, error));
    vkCmdFillBuffer(queue->transfer.commands, buffer->range.buffer, offset, VK_WHOLE_SIZE, 0);
    return queue_finish_transfer(queue, error);
}

static ll2spv_status provide_staging(ll2spv_device *device, ll2spv_error *error)
{
    if (device->staging.mapped)
        return LL2SPV_OK;
    return memory_create_buffer(device, STAGING_BYTES, PLACEMENT_STAGING, &device->staging, error);
}

static ll2spv_status copy_on_device(Queue *queue, VkBuffer from, VkBuffer to, VkBufferCopy region,
                                    ll2spv_error *error)
{
    TRY(queue_begin_transfer(queue, error));
    vkCmdCopyBuffer(queue->transfer.commands, from, to, 1, &region);
    return queue_finish_transfer(queue, error);
}

/* Writes `size` bytes and then `zeros`, which together fit in the staging buffer. */
static ll2spv_status write_staged(ll2spv_buffer *buffer, size_t offset, const void *bytes, size_t size,
                                  size_t zeros, ll2spv_error *error)
{
    ll2spv_device *device = buffer->device;
    TRY(provide_staging(device, error));
    memcpy(device->staging.mapped, bytes, size);
    memset(device->staging.mapped + size, 0, zeros);
    TRY(memory_flush(device, &device->staging, error));
    VkBufferCopy region = {.dstOffset = buffer->range.offset + offset, .size = size + zeros};
    return copy_on_device(&device->queue, device->staging.buffer, buffer->range.buffer, region, error);
}

static size_t staged_part(size_t remaining)
{
    return remaining < STAGING_BYTES ? remaining : STAGING_BYTES;
}

ll2spv_status ll2spv_buffer_write(ll2spv_buffer *buffer, size_t offset, const void *bytes, size_t size,
                                  ll2spv_error *error)
{
    uint8_t *mapped = mapped_bytes(buffer);
    TRY(buffer_check_range(buffer, offset, size, error));
    TRY(queue_finish(&buffer->device->queue, error));
    if (mapped && size) {
        memcpy(mapped + offset, bytes, size);
        return LL2SPV_OK;
    }
    for (size_t done = 0; done < size; done += STAGING_BYTES)
        TRY(write_staged(buffer, offset + done, (const uint8_t *)bytes + done, staged_part(size - done), 0,
                         error));
    return LL2SPV_OK;
}

ll2spv_status buffer_overwrite(ll2spv_buffer *buffer, const void *bytes, size_t size, ll2spv_error *error)
{
    uint8_t *mapped = buffer->allocation.mapped;
    VkDeviceSize whole = buffer->range.range;
    if (!size || (!mapped && whole > STAGING_BYTES)) {
        TRY(buffer_clear_from(buffer, size, error));
        return size ? ll2spv_buffer_write(buffer, 0, bytes, size, error) : LL2SPV_OK;
    }
    if (mapped) {
        memcpy(mapped, bytes, size);
        memset(mapped + size, 0, whole - size);
        return LL2SPV_OK;
    }
    /* Staging the zeros with the bytes spares a small buffer a second trip to the device. */
    TRY(queue_finish(&buffer->device->queue, error));
    return write_staged(buffer, 0, bytes, size, whole - size, error);
}

/* Uncached memory is read in place only when no cached memory can be had to copy it into. */
static bool is_read_in_place(const ll2spv_buffer *buffer)
{
    const Allocation *allocation = &buffer->whole->allocation;
    return allocation->is_cached || provide_staging(buffer->device, NULL) != LL2SPV_OK ||
           !buffer->device->staging.is_cached;
}

ll2spv_status ll2spv_buffer_read(ll2spv_buffer *buffer, size_t offset, void *bytes, size_t size,
                                 ll2spv_error *error)
{
    ll2spv_device *device = buffer->device;
    const uint8_t *mapped = mapped_bytes(buffer);
    TRY(buffer_check_range(buffer, offset, size, error));
    TRY(queue_finish(&device->queue, error));
    if (mapped && size && is_read_in_place(buffer)) {
        memcpy(bytes, mapped + offset, size);
        return LL2SPV_OK;
    }
    for (size_t done = 0; done < size; done += STAGING_BYTES) {
        VkBufferCopy region = {.srcOffset = buffer->range.offset + offset + done,
                               .size = staged_part(size - done)};
        TRY(provide_staging(device, error));
        TRY(copy_on_device(&device->queue, buffer->range.buffer, device->staging.buffer, region, error));
        TRY(memory_invalidate(device, &device->staging, error));
        memcpy((uint8_t *)bytes + done, device->staging.mapped, region.size);
    }
    return LL2SPV_OK;
}
