#include "buffer.h"

#include "device.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A robust access that straddles the end of a range may fail as a whole, and the widest is a vec4. */
    PADDING_BYTES = 16,
    STAGING_BYTES = 4 << 20,
};

ll2spv_status buffer_clear_from(ll2spv_buffer *buffer, VkDeviceSize offset, ll2spv_error *error)
{
    Queue *queue = &buffer->device->queue;
    offset -= offset % sizeof(uint32_t);
    if (offset == buffer->range.range)
        return LL2SPV_OK;
    if (buffer->allocation.mapped) {
        TRY(queue_check_idle(queue, error));
        memset(buffer->allocation.mapped + offset, 0, buffer->range.range - offset);
        return LL2SPV_OK;
    }
    TRY(queue_begin(queue, queue->transfer_commands, error));
    vkCmdFillBuffer(queue->transfer_commands, buffer->range.buffer, offset, VK_WHOLE_SIZE, 0);
    return queue_finish_transfer(queue, error);
}

static ll2spv_status fill(ll2spv_buffer *buffer, ll2spv_device *device, const void *contents, size_t size,
                          ll2spv_error *error)
{
    *buffer = (ll2spv_buffer){.device = device, .size = size};
    if (size > SIZE_MAX - PADDING_BYTES)
        return FAIL_OUT_OF_MEMORY(error);
    VkDeviceSize padded = size ? (size + PADDING_BYTES - 1) / PADDING_BYTES * PADDING_BYTES : PADDING_BYTES;
    Placement placement = device->stages_transfers ? PLACEMENT_DEVICE : PLACEMENT_SHARED;
    TRY(memory_create_buffer(device, padded, placement, &buffer->allocation, error));
    buffer->range = (VkDescriptorBufferInfo){buffer->allocation.buffer, 0, padded};
    size_t given = contents ? size : 0;
    TRY(buffer_clear_from(buffer, given, error));
    return ll2spv_buffer_write(buffer, 0, contents, given, error);
}

ll2spv_status ll2spv_buffer_create(ll2spv_device *device, const void *contents, size_t size,
                                   ll2spv_buffer **buffer, ll2spv_error *error)
{
    *buffer = calloc(1, sizeof **buffer);
    ll2spv_status status = *buffer ? fill(*buffer, device, contents, size, error) : FAIL_OUT_OF_MEMORY(error);
    if (status != LL2SPV_OK) {
        ll2spv_buffer_destroy(*buffer);
        *buffer = NULL;
    }
    return status;
}

ll2spv_status ll2spv_buffer_wrap(ll2spv_device *device, VkBuffer handle, VkDeviceSize offset,
                                 VkDeviceSize size, ll2spv_buffer **buffer, ll2spv_error *error)
{
    *buffer = NULL;
    if (!handle || size == 0 || size == VK_WHOLE_SIZE)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "wrapping needs a buffer and a size in bytes that is not 0");
    *buffer = calloc(1, sizeof **buffer);
    if (!*buffer)
        return FAIL_OUT_OF_MEMORY(error);
    **buffer = (ll2spv_buffer){.device = device, .size = size, .range = {handle, offset, size}};
    return LL2SPV_OK;
}

/* Checks the range, and makes sure that there is mapped memory to move it through. */
static ll2spv_status prepare_transfer(ll2spv_buffer *buffer, size_t offset, size_t size, ll2spv_error *error)
{
    ll2spv_device *device = buffer->device;
    if (offset > buffer->size || size > buffer->size - offset)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "%zu bytes at offset %zu do not fit a buffer of %" PRIu64,
                    size, offset, buffer->size);
    TRY(queue_check_idle(&device->queue, error));
    if (buffer->allocation.mapped || device->staging.mapped)
        return LL2SPV_OK;
    return memory_create_buffer(device, STAGING_BYTES, PLACEMENT_HOST, &device->staging, error);
}

static ll2spv_status copy_on_device(Queue *queue, VkBuffer from, VkBuffer to, VkBufferCopy region,
                                    ll2spv_error *error)
{
    TRY(queue_begin(queue, queue->transfer_commands, error));
    vkCmdCopyBuffer(queue->transfer_commands, from, to, 1, &region);
    return queue_finish_transfer(queue, error);
}

static size_t staged_part(size_t remaining)
{
    return remaining < STAGING_BYTES ? remaining : STAGING_BYTES;
}

ll2spv_status ll2spv_buffer_write(ll2spv_buffer *buffer, size_t offset, const void *bytes, size_t size,
                                  ll2spv_error *error)
{
    ll2spv_device *device = buffer->device;
    TRY(prepare_transfer(buffer, offset, size, error));
    if (buffer->allocation.mapped && size) {
        memcpy(buffer->allocation.mapped + offset, bytes, size);
        return LL2SPV_OK;
    }
    for (size_t done = 0; done < size; done += STAGING_BYTES) {
        VkBufferCopy region = {.dstOffset = buffer->range.offset + offset + done,
                               .size = staged_part(size - done)};
        memcpy(device->staging.mapped, (const uint8_t *)bytes + done, region.size);
        TRY(copy_on_device(&device->queue, device->staging.buffer, buffer->range.buffer, region, error));
    }
    return LL2SPV_OK;
}

ll2spv_status ll2spv_buffer_read(ll2spv_buffer *buffer, size_t offset, void *bytes, size_t size,
                                 ll2spv_error *error)
{
    ll2spv_device *device = buffer->device;
    TRY(prepare_transfer(buffer, offset, size, error));
    if (buffer->allocation.mapped && size) {
        memcpy(bytes, buffer->allocation.mapped + offset, size);
        return LL2SPV_OK;
    }
    for (size_t done = 0; done < size; done += STAGING_BYTES) {
        VkBufferCopy region = {.srcOffset = buffer->range.offset + offset + done,
                               .size = staged_part(size - done)};
        TRY(copy_on_device(&device->queue, buffer->range.buffer, device->staging.buffer, region, error));
        memcpy((uint8_t *)bytes + done, device->staging.mapped, region.size);
    }
    return LL2SPV_OK;
}

ll2spv_status ll2spv_buffer_get_address(const ll2spv_buffer *buffer, uint64_t *address, ll2spv_error *error)
{
    ll2spv_device *device = buffer->device;
    const char *name = device->physical.api_version >= VK_API_VERSION_1_2 ? "vkGetBufferDeviceAddress"
                                                                          : "vkGetBufferDeviceAddressKHR";
    PFN_vkVoidFunction function =
        device_has_addresses(device) ? vkGetDeviceProcAddr(device->handle, name) : NULL;
    *address = 0;
    if (!function)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                    "a buffer's address needs bufferDeviceAddress, which is not enabled on %s",
                    device->info.name);
    VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = buffer->range.buffer};
    *address = ((PFN_vkGetBufferDeviceAddress)function)(device->handle, &info) + buffer->range.offset;
    device->addressed_count += !buffer->is_addressed;
    ((ll2spv_buffer *)buffer)->is_addressed = true; /* It is constant in all that its owner can see. */
    return LL2SPV_OK;
}

void ll2spv_buffer_destroy(ll2spv_buffer *buffer)
{
    if (!buffer)
        return;
    queue_wait_idle(&buffer->device->queue);
    buffer->device->addressed_count -= buffer->is_addressed;
    memory_free(buffer->device, &buffer->allocation);
    free(buffer);
}
