/* Checks a dispatch's settings against each other and the device, and hands them to the pipeline. */
#include "buffer.h"
#include "dispatch.h"
#include "interface/reports.h"
#include "pointers.h"

#include <inttypes.h>
#include <string.h>

/* Enough invocations to fill a large GPU, and little enough memory for a small one. */
enum { MOST_SCRATCH_BYTES = 256 << 20 };

static const VkPhysicalDeviceLimits *limits_of(const ll2spv_dispatch *dispatch)
{
    return &dispatch->device->physical.properties.limits;
}

static ll2spv_status set_default_size(ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    const Interface *interface = &dispatch->module->interface;
    const uint32_t *required = interface->local_size;
    uint32_t count = interface->default_global ? interface->default_global : 1;
    if (!required[0])
        return ll2spv_dispatch_set_size(dispatch, 1, &count, NULL, error);

    /* Whole groups: as many as fill the default in x, or else one. */
    uint32_t global[3] = {count % required[0] == 0 ? count : required[0], required[1], required[2]};
    uint32_t dimensions = 3;
    while (dimensions > 1 && global[dimensions - 1] == 1)
        dimensions--;
    return ll2spv_dispatch_set_size(dispatch, dimensions, global, NULL, error);
}

uint64_t dispatch_bytes_needed(const ll2spv_dispatch *dispatch, const Resource *resource)
{
    if (resource->kind == RESOURCE_ARGUMENTS)
        return dispatch->module->interface.argument_bytes;
    if (resource->kind == RESOURCE_REPORTS)
        return ((uint64_t)REPORTS_PRINTED + dispatch->print_words) * sizeof(uint32_t);
    uint64_t parts =
        resource->kind == RESOURCE_SCRATCH ? dispatch->slices.invocations : dispatch->grid.invocations;
    return resource->size + resource->stride * parts;
}

ll2spv_status dispatch_check_addressable(const ll2spv_dispatch *dispatch, const Resource *resource,
                                         uint64_t size, ll2spv_error *error)
{
    uint32_t range = limits_of(dispatch)->maxStorageBufferRange;
    if (size > resource->maximum_size && resource->maximum_size != NO_NUMBER)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "'%s' has %" PRIu64 " bytes, but the module can address only %u", resource->name, size,
                    resource->maximum_size);
    if (size > range)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED, "'%s' has %" PRIu64 " bytes, but %s binds at most %u",
                    resource->name, size, dispatch->device->info.name, range);
    return LL2SPV_OK;
}

static ll2spv_status bind_range(ll2spv_dispatch *dispatch, const Resource *resource,
                                VkDescriptorBufferInfo range, ll2spv_error *error)
{
    const VkPhysicalDeviceLimits *limits = limits_of(dispatch);
    bool is_uniform = resource->kind == RESOURCE_CONSTANTS;
    VkDeviceSize alignment =
        is_uniform ? limits->minUniformBufferOffsetAlignment : limits->minStorageBufferOffsetAlignment;
    if (range.offset % alignment != 0)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                    "'%s' starts at offset %" PRIu64 ", but %s needs a multiple of %" PRIu64, resource->name,
                    range.offset, dispatch->device->info.name, alignment);
    VkDeviceSize most = is_uniform ? constants_reach(resource) : limits->maxStorageBufferRange;
    if (range.range > most)
        range.range = most;
    if (is_uniform && range.range > limits->maxUniformBufferRange)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED, "'%s' has %" PRIu64 " bytes, but %s binds at most %u",
                    resource->name, range.range, dispatch->device->info.name, limits->maxUniformBufferRange);
    pipeline_bound(&dispatch->pipeline, resource)->buffer = range;
    return LL2SPV_OK;
}

static ll2spv_status bind_buffer(ll2spv_dispatch *dispatch, const Resource *resource,
                                 const ll2spv_buffer *buffer, ll2spv_error *error)
{
    uint64_t needed = dispatch_bytes_needed(dispatch, resource);
    if (buffer->size < needed)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "'%s' has %" PRIu64 " bytes, but this dispatch needs %" PRIu64, resource->name,
                    buffer->size, needed);
    if (resource->kind != RESOURCE_CONSTANTS)
        TRY(dispatch_check_addressable(dispatch, resource, buffer->size, error));
    return bind_range(dispatch, resource, buffer->range, error);
}

/* The module takes the range for the buffer's size, so that has only the padding to a whole word. */
static ll2spv_status bind_bounded(ll2spv_dispatch *dispatch, const Resource *resource, const Setting *setting,
                                  ll2spv_error *error)
{
    if (!setting->buffer || setting->offset == setting->buffer->size)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' cannot be null or empty", resource->name);
    VkDescriptorBufferInfo range = setting->buffer->range;
    VkDeviceSize whole_words = (setting->buffer->size + 3) / 4 * 4;
    range.range = (whole_words < range.range ? whole_words : range.range) - setting->offset;
    range.offset += setting->offset;
    TRY(dispatch_check_addressable(dispatch, resource, range.range, error));
    return bind_range(dispatch, resource, range, error);
}

/* A module may see the address of a parameter that it never accesses. */
static ll2spv_status prepare_pointer(ll2spv_dispatch *dispatch, uint32_t index, ll2spv_error *error)
{
    const Resource *resource = &dispatch->module->interface.resources[index];
    Setting *setting = &dispatch->settings[index];
    Pointee pointee = pointers_find(dispatch, index);
    if (resource->identity) {
        pipeline_set_constant(&dispatch->pipeline, resource->place_specialization, pointee.identity);
        pipeline_set_constant(&dispatch->pipeline, resource->place_specialization + 1,
                              (uint32_t)pointee.offset);
    }
    if (resource->access == ACCESS_NONE)
        return LL2SPV_OK;
    if (!setting->is_set)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' is not set", resource->name);
    if (resource->is_bounded)
        return bind_bounded(dispatch, resource, setting, error);
    pipeline_set_shift(&dispatch->pipeline, resource->binding, (uint32_t)pointee.offset);
    if (!setting->buffer) { /* Vulkan needs something to be bound all the same. */
        if (!setting->own_buffer)
            TRY(ll2spv_buffer_create(dispatch->device, NULL, 0, &setting->own_buffer, error));
        return bind_range(dispatch, resource, setting->own_buffer->range, error);
    }
    uint64_t padding = setting->buffer->range.range - setting->buffer->size;
    TRY(dispatch_check_addressable(dispatch, resource, pointee.range.range - padding, error));
    return bind_range(dispatch, resource, pointee.range, error);
}

/* A module that only stores the address can do with one of its own making. */
static ll2spv_status prepare_address(ll2spv_dispatch *dispatch, const Resource *resource, ll2spv_error *error)
{
    const Setting *setting = dispatch_setting(dispatch, resource);
    uint64_t address = 0;
    if (resource->address_specialization == NO_NUMBER || !device_has_addresses(dispatch->device))
        return LL2SPV_OK;
    if (resource->kind == RESOURCE_GLOBALS)
        TRY(dispatch_provide(dispatch, resource, error));
    if (!setting->is_set && dispatch->module->interface.address_access)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' is not set", resource->name);
    if (setting->buffer)
        TRY(ll2spv_buffer_get_address(setting->buffer, &address, error));
    address += setting->offset;
    pipeline_set_constant(&dispatch->pipeline, resource->address_specialization, (uint32_t)address);
    pipeline_set_constant(&dispatch->pipeline, resource->address_specialization + 1,
                          (uint32_t)(address >> 32));
    return LL2SPV_OK;
}

uint64_t dispatch_most_scratch_bytes(const ll2spv_dispatch *dispatch)
{
    uint32_t range = limits_of(dispatch)->maxStorageBufferRange;
    return range < MOST_SCRATCH_BYTES ? range : MOST_SCRATCH_BYTES;
}

static void plan_slices(ll2spv_dispatch *dispatch)
{
    const Interface *interface = &dispatch->module->interface;
    dispatch->slices = slices_plan(interface, &dispatch->grid, dispatch_most_scratch_bytes(dispatch));
    const Resource *scratch = interface_at_binding(interface, BINDING_SCRATCH);
    for (uint32_t axis = 0; scratch && scratch->place_specialization != NO_NUMBER && axis < 3; axis++)
        pipeline_set_constant(&dispatch->pipeline, scratch->place_specialization + axis,
                              dispatch->slices.spans[axis]);
}

static ll2spv_status prepare_resource(ll2spv_dispatch *dispatch, const Resource *resource, Setting *setting,
                                      ll2spv_error *error)
{
    if (resource_is_runtime_owned(resource->kind))
        TRY(dispatch_provide(dispatch, resource, error));
    if (!setting->is_set)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' is not set", resource->name);

    if (resource->kind == RESOURCE_LOCAL)
        pipeline_set_constant(&dispatch->pipeline, resource->specialization, setting->local_bytes);
    else if (setting->texture || setting->sampler)
        return dispatch_bind_image(dispatch, resource, error);
    else if (resource->kind != RESOURCE_VALUE)
        return bind_buffer(dispatch, resource, setting->buffer, error);
    return LL2SPV_OK;
}

static ll2spv_status check_workgroup_memory(const ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    const Interface *interface = &dispatch->module->interface;
    const uint32_t *local = dispatch->grid.local;
    uint64_t bytes =
        interface->workgroup_bytes + (uint64_t)interface->workgroup_stride * local[0] * local[1] * local[2];
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        if (interface->resources[i].access != ACCESS_NONE)
            bytes += dispatch->settings[i].local_bytes;
    }
    uint32_t most = limits_of(dispatch)->maxComputeSharedMemorySize;
    if (bytes > most)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                    "the dispatch needs %" PRIu64 " bytes of work-group memory; %s has %u", bytes,
                    dispatch->device->info.name, most);
    return LL2SPV_OK;
}

static ll2spv_status prepare_global_offset(ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    uint32_t first = dispatch->module->interface.offset_specialization;
    TRY(grid_check_offset(&dispatch->grid, dispatch->global_offset, error));
    for (uint32_t axis = 0; first != NO_NUMBER && axis < 3; axis++)
        pipeline_set_constant(&dispatch->pipeline, first + axis, dispatch->global_offset[axis]);
    return LL2SPV_OK;
}

/* An address can be copied anywhere once it is known, so any that still leads somewhere counts. */
ll2spv_status dispatch_check_addresses(const ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    const Interface *interface = &dispatch->module->interface;
    if (!interface->rejects_addresses || !dispatch->device->addressed_count)
        return LL2SPV_OK;
    return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                "device addresses are in use, by the host or another dispatch, and @%s must be given none; "
                "translate it for this device's features",
                interface->name);
}

/* Even a parameter that is never accessed must not turn into another pointer unnoticed. */
static ll2spv_status check_not_lost(const ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    for (uint32_t i = 0; i < dispatch->setting_count; i++) {
        const Resource *resource = &dispatch->module->interface.resources[i];
        if (resource_is_used(resource) && dispatch->settings[i].is_lost && !dispatch->settings[i].is_set)
            return FAIL(error, LL2SPV_ERROR_ARGUMENT, "what was set for '%s' has been destroyed",
                        resource->name);
    }
    return LL2SPV_OK;
}

ll2spv_status dispatch_prepare(ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    TRY(dispatch_check_addresses(dispatch, error));
    if (dispatch->is_prepared)
        return LL2SPV_OK;
    TRY(check_not_lost(dispatch, error));

    const Grid *grid = &dispatch->grid;
    if (!grid->dimensions)
        TRY(set_default_size(dispatch, error));
    const uint32_t header[] = {grid->global[0], grid->global[1], grid->global[2], grid->dimensions};
    memcpy(dispatch->arguments, header, ARGUMENT_HEADER_BYTES);
    for (uint32_t axis = 0; axis < 3; axis++)
        pipeline_set_constant(&dispatch->pipeline, SPECIALIZATION_LOCAL_SIZE + axis, grid->local[axis]);

    const Interface *interface = &dispatch->module->interface;
    if (interface->fence_specialization != NO_NUMBER)
        pipeline_set_constant(&dispatch->pipeline, interface->fence_specialization,
                              !target_has(dispatch->device->target, AVOID_FENCES));
    TRY(prepare_global_offset(dispatch, error));
    plan_slices(dispatch);
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        TRY(prepare_address(dispatch, &interface->resources[i], error));
        if (interface->resources[i].kind == RESOURCE_BUFFER)
            TRY(prepare_pointer(dispatch, i, error));
        else if (interface->resources[i].kind != RESOURCE_VARIABLE &&
                 interface->resources[i].access != ACCESS_NONE)
            TRY(prepare_resource(dispatch, &interface->resources[i], &dispatch->settings[i], error));
    }
    TRY(dispatch_specialize_variables(dispatch, error));
    TRY(check_workgroup_memory(dispatch, error));
    TRY(pipeline_compile(&dispatch->pipeline, error));
    dispatch->is_prepared = true;
    return LL2SPV_OK;
}
