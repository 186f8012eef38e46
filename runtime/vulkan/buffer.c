#include "buffer.h"

#include "batch.h"
#include "dispatch.h"

#include <inttypes.h>
#include <stdlib.h>

/* A robust access that straddles the end of a range may fail as a whole, and the widest is a vec4. */
enum { PADDING_BYTES = 16 };

static VkDeviceSize padded(VkDeviceSize size)
{
    return size ? (size + PADDING_BYTES - 1) / PADDING_BYTES * PADDING_BYTES : PADDING_BYTES;
}

static ll2spv_status allocate(ll2spv_device *device, VkDeviceSize size, ll2spv_buffer **buffer,
                              ll2spv_error *error)
{
    *buffer = calloc(1, sizeof **buffer);
    if (!*buffer)
        return FAIL_OUT_OF_MEMORY(error);
    **buffer = (ll2spv_buffer){.device = device, .whole = *buffer, .size = size};
    return LL2SPV_OK;
}

/* The memory may have been another buffer's, so none of it is left as it comes. */
static ll2spv_status fill(ll2spv_buffer *buffer, const void *bytes, size_t given, Placement placement,
                          ll2spv_error *error)
{
    if (buffer->size > SIZE_MAX - PADDING_BYTES)
        return FAIL_OUT_OF_MEMORY(error);
    TRY(memory_create_buffer(buffer->device, padded(buffer->size), placement, &buffer->allocation, error));
    buffer->range = (VkDescriptorBufferInfo){buffer->allocation.buffer, 0, padded(buffer->size)};
    return buffer_overwrite(buffer, bytes, given, error);
}

ll2spv_status buffer_create(ll2spv_device *device, size_t size, const void *bytes, size_t given,
                            Placement placement, ll2spv_buffer **buffer, ll2spv_error *error)
{
    TRY(allocate(device, size, buffer, error));
    ll2spv_status status = fill(*buffer, bytes, given, placement, error);
    if (status != LL2SPV_OK) {
        buffer_release(*buffer);
        *buffer = NULL;
    }
    return status;
}

ll2spv_status ll2spv_buffer_create(ll2spv_device *device, const void *contents, size_t size,
                                   ll2spv_buffer **buffer, ll2spv_error *error)
{
    Placement placement = device->stages_transfers ? PLACEMENT_DEVICE : PLACEMENT_SHARED;
    return buffer_create(device, size, contents, contents ? size : 0, placement, buffer, error);
}

ll2spv_status ll2spv_buffer_create_mapped(ll2spv_device *device, size_t size, ll2spv_buffer **buffer,
                                          void **bytes, ll2spv_error *error)
{
    ll2spv_status status = buffer_create(device, size, NULL, 0, PLACEMENT_HOST, buffer, error);
    if (bytes)
        *bytes = *buffer ? (*buffer)->allocation.mapped : NULL;
    return status;
}

ll2spv_status ll2spv_buffer_wrap(ll2spv_device *device, VkBuffer handle, VkDeviceSize offset,
                                 VkDeviceSize size, ll2spv_buffer **buffer, ll2spv_error *error)
{
    *buffer = NULL;
    if (!handle || size == 0 || size == VK_WHOLE_SIZE)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "wrapping needs a buffer and a size in bytes that is not 0");
    TRY(allocate(device, size, buffer, error));
    (*buffer)->range = (VkDescriptorBufferInfo){handle, offset, size};
    return LL2SPV_OK;
}

ll2spv_status buffer_check_range(const ll2spv_buffer *buffer, size_t offset, size_t size, ll2spv_error *error)
{
    if (offset > buffer->size || size > buffer->size - offset)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "%zu bytes at offset %zu do not fit a buffer of %" PRIu64,
                    size, offset, buffer->size);
    return LL2SPV_OK;
}

ll2spv_status ll2spv_buffer_create_part(ll2spv_buffer *whole, size_t offset, size_t size,
                                        ll2spv_buffer **part, ll2spv_error *error)
{
    *part = NULL;
    if (size == 0)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "a part of a buffer cannot be empty");
    TRY(buffer_check_range(whole, offset, size, error));
    TRY(allocate(whole->device, size, part, error));

    /* Its padding is the bytes that follow it, as far as there are any. */
    const VkDescriptorBufferInfo *outer = &whole->whole->range;
    VkDeviceSize start = whole->range.offset - outer->offset + offset;
    VkDeviceSize end = padded(start + size) < outer->range ? padded(start + size) : outer->range;
    (*part)->whole = whole->whole;
    (*part)->range = (VkDescriptorBufferInfo){outer->buffer, outer->offset + start, end - start};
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
    device->addressed_count += !buffer->whole->is_addressed;
    buffer->whole->is_addressed = true;
    return LL2SPV_OK;
}

void buffer_release(ll2spv_buffer *buffer)
{
    if (!buffer)
        return;
    if (buffer->borrower_count) {
        buffer->borrower_count--;
        return;
    }
    buffer->device->addressed_count -= buffer->is_addressed;
    memory_free(buffer->device, &buffer->allocation);
    free(buffer);
}

void ll2spv_buffer_destroy(ll2spv_buffer *buffer)
{
    if (!buffer)
        return;
    dispatches_forget(buffer->device, buffer);
    if (buffer->whole == buffer)
        batches_spoil(buffer->device, buffer, "a buffer that it uses has been destroyed");
    buffer_release(buffer);
}
