/* Saves and loads the driver's pipeline cache. Vulkan leaves it undefined what a driver does with a damaged
 * one, so the driver's bytes get a header of ours, and go back to it only if that is exactly what we would
 * write. */
#include "device.h"
#include "digest.h"

#include <stdlib.h>
#include <string.h>

/* It has no padding. */
typedef struct Header {
    char format[8];
    uint64_t size, digest; /* Of what follows. */
    uint32_t vendor, device, driver_version, pointer_bytes;
    uint8_t uuid[VK_UUID_SIZE];
} Header;

static Header header_for(const ll2spv_device *device, const void *contents, size_t size)
{
    const VkPhysicalDeviceProperties *properties = &device->physical.properties;
    Header header = {
        .format = "ll2spv1",
        .size = size,
        .digest = digest_bytes(contents, size),
        .vendor = properties->vendorID,
        .device = properties->deviceID,
        .driver_version = properties->driverVersion,
        .pointer_bytes = sizeof(void *),
    };
    memcpy(header.uuid, properties->pipelineCacheUUID, sizeof header.uuid);
    return header;
}

ll2spv_status ll2spv_device_save_cache(ll2spv_device *device,
                                       void (*visit)(const void *bytes, size_t size, void *context),
                                       void *context, ll2spv_error *error)
{
    size_t size = 0;
    TRY(VULKAN(error, vkGetPipelineCacheData, device->handle, device->pipeline_cache, &size, NULL));
    Header *saved = calloc(1, sizeof *saved + size);
    if (!saved)
        return FAIL_OUT_OF_MEMORY(error);
    ll2spv_status status =
        VULKAN(error, vkGetPipelineCacheData, device->handle, device->pipeline_cache, &size, saved + 1);
    if (status == LL2SPV_OK) {
        *saved = header_for(device, saved + 1, size);
        visit(saved, sizeof *saved + size, context);
    }
    free(saved);
    return status;
}

static bool is_intact(const ll2spv_device *device, const uint8_t *bytes, size_t size)
{
    if (size <= sizeof(Header))
        return false;
    Header expected = header_for(device, bytes + sizeof(Header), size - sizeof(Header));
    return memcmp(&expected, bytes, sizeof expected) == 0;
}

static ll2spv_status merge(const ll2spv_device *device, const void *contents, size_t size,
                           ll2spv_error *error)
{
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                      .initialDataSize = size,
                                      .pInitialData = contents};
    VkPipelineCache loaded = VK_NULL_HANDLE;
    TRY(CREATE(error, &loaded, vkCreatePipelineCache, device->handle, &info));
    ll2spv_status status =
        VULKAN(error, vkMergePipelineCaches, device->handle, device->pipeline_cache, 1, &loaded);
    vkDestroyPipelineCache(device->handle, loaded, NULL);
    return status;
}

/* The caller's bytes may lie anywhere, but a driver may take their alignment for granted. */
static ll2spv_status merge_copy(const ll2spv_device *device, const uint8_t *contents, size_t size,
                                ll2spv_error *error)
{
    void *copy = calloc(1, size);
    if (!copy)
        return FAIL_OUT_OF_MEMORY(error);
    ll2spv_status status = merge(device, memcpy(copy, contents, size), size, error);
    free(copy);
    return status;
}

ll2spv_status ll2spv_device_load_cache(ll2spv_device *device, const void *bytes, size_t size,
                                       uint32_t *is_used, ll2spv_error *error)
{
    bool is_usable = is_intact(device, bytes, size);
    ll2spv_status status =
        is_usable ? merge_copy(device, (const uint8_t *)bytes + sizeof(Header), size - sizeof(Header), error)
                  : LL2SPV_OK;
    if (is_used)
        *is_used = is_usable && status == LL2SPV_OK;
    return status;
}
