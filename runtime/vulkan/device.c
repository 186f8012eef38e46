#include "device.h"

#include "instance.h"
#include "traits.h"
#include "trial.h"
#include "variants.h"

#include <stdlib.h>

static ll2spv_status equip(ll2spv_device *device, uint32_t index, uint32_t flags, ll2spv_error *error)
{
    if (flags & ~(uint32_t)LL2SPV_DEVICE_FORCE_STAGING)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "unknown device flags in 0x%x", flags);
    device->build_stamp = BUILD_STAMP;
    device->info = physical_info(&device->physical, index);
    device->target = traits_of_device(&device->physical);
    /* A discrete GPU may let the host map its memory, but reading that across the bus is very slow. */
    device->stages_transfers = (flags & LL2SPV_DEVICE_FORCE_STAGING) ||
                               device->physical.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    TRY(queue_create(&device->queue, device->handle, error));
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    TRY(CREATE(error, &device->pipeline_cache, vkCreatePipelineCache, device->handle, &info));
    TRY(trial_of_arithmetic(device, error));
    TRY(trial_of_subgroups(device, error));
    target_format(device->target, device->feature_list);
    return LL2SPV_OK;
}

static ll2spv_status open_device(ll2spv_device *device, const void *given, ll2spv_error *error)
{
    ll2spv_device_options options;
    uint32_t index = 0;
    Queue *queue = &device->queue;
    TRY(status_copy_options(&options, sizeof options, given, error));
    TRY(instance_create(&device->instance, error));
    TRY(instance_choose_device(device->instance, options.select, &device->physical, &index, error));
    TRY(physical_find_queue_family(&device->physical, VK_QUEUE_FAMILY_IGNORED, &queue->family, error));
    TRY(physical_create_device(&device->physical, queue->family.index, &device->handle, error));
    vkGetDeviceQueue(device->handle, queue->family.index, 0, &queue->handle);
    return equip(device, index, options.flags, error);
}

static ll2spv_status adopt_device(ll2spv_device *device, const void *given, ll2spv_error *error)
{
    ll2spv_device_handles handles;
    TRY(status_copy_options(&handles, sizeof handles, given, error));
    if (!handles.physical_device || !handles.device || !handles.queue)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "adopting needs a physical device, a device and a queue");
    TRY(physical_describe(handles.physical_device, handles.api_version, &device->physical, error));
    if (device->physical.api_version < VK_API_VERSION_1_1)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                    "the device and its `api_version` must be Vulkan 1.1 or later");
    TRY(physical_find_queue_family(&device->physical, handles.queue_family, &device->queue.family, error));

    /* From Vulkan 1.2, float controls are there without being asked for. */
    if (device->physical.api_version >= VK_API_VERSION_1_2)
        handles.features |= LL2SPV_FEATURE_SHADER_FLOAT_CONTROLS;
    device->physical.features &= handles.features;
    device->handle = handles.device;
    device->queue.handle = handles.queue;
    device->queue.is_shared = true;
    return equip(device, 0, handles.flags, error);
}

static ll2spv_status create(ll2spv_status (*fill)(ll2spv_device *, const void *, ll2spv_error *),
                            const void *given, ll2spv_device **device, ll2spv_error *error)
{
    *device = calloc(1, sizeof **device);
    ll2spv_status status = *device ? fill(*device, given, error) : FAIL_OUT_OF_MEMORY(error);
    if (status != LL2SPV_OK) {
        ll2spv_device_destroy(*device);
        *device = NULL;
    }
    return status;
}

ll2spv_status ll2spv_device_open(const ll2spv_device_options *options, ll2spv_device **device,
                                 ll2spv_error *error)
{
    return create(open_device, options, device, error);
}

ll2spv_status ll2spv_device_adopt(const ll2spv_device_handles *handles, ll2spv_device **device,
                                  ll2spv_error *error)
{
    return create(adopt_device, handles, device, error);
}

bool device_is_of_this_build(const ll2spv_device *device)
{
    return device->build_stamp == BUILD_STAMP;
}

const ll2spv_device_info *ll2spv_device_get_info(const ll2spv_device *device)
{
    return &device->info;
}

const char *ll2spv_device_get_features(const ll2spv_device *device)
{
    return device->feature_list;
}

void ll2spv_device_destroy(ll2spv_device *device)
{
    if (!device)
        return;
    if (device->handle) {
        queue_destroy(&device->queue);
        variants_trim(device, 0);
        memory_free(device, &device->staging);
        vkDestroyPipelineCache(device->handle, device->pipeline_cache, NULL);
    }
    if (device->instance) {
        vkDestroyDevice(device->handle, NULL);
        vkDestroyInstance(device->instance, NULL);
    }
    free(device);
}
