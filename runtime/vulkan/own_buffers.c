/* The buffers that a dispatch provides itself. A batch keeps those that it was queued with, so new arguments
 * or constants go into another buffer while the last is lent to one. */
#include "batch.h"
#include "buffer.h"
#include "dispatch.h"
#include "interface/reports.h"

/* The dispatch's own batch does not count, since it is always to run with the latest settings. */
static bool is_lent(const ll2spv_dispatch *dispatch, const ll2spv_buffer *buffer)
{
    return buffer->borrower_count > (size_t)uses_include(&dispatch->batch->uses, buffer);
}

/* Gives the setting a buffer of at least `capacity` that holds the bytes and then zeros. It is mapped, so
 * queuing a dispatch waits for nothing. */
static ll2spv_status upload(ll2spv_dispatch *dispatch, Setting *setting, const void *bytes, size_t size,
                            size_t capacity, ll2spv_error *error)
{
    ll2spv_buffer *buffer = setting->own_buffer;
    if (buffer && buffer->size >= capacity && !is_lent(dispatch, buffer)) {
        TRY(batch_settle(dispatch->batch, error)); /* A run that timed out may be reading it. */
        TRY(buffer_overwrite(buffer, bytes, size, error));
    } else {
        TRY(buffer_create(dispatch->device, capacity, bytes, size, PLACEMENT_UPLOAD, &buffer, error));
        buffer_release(setting->own_buffer);
        setting->own_buffer = buffer;
        setting->buffer = NULL;
    }
    /* New contents in the buffer that is already bound leave the recording valid. */
    if (setting->buffer != buffer)
        dispatch_change(dispatch);
    setting->buffer = buffer;
    setting->is_set = true;
    return LL2SPV_OK;
}

ll2spv_status dispatch_upload_constants(ll2spv_dispatch *dispatch, const Resource *resource,
                                        const void *bytes, size_t size, ll2spv_error *error)
{
    size_t bindable = dispatch->device->physical.properties.limits.maxUniformBufferRange;
    size_t padded = constants_reach(resource) <= bindable ? constants_reach(resource) : resource->size;
    return upload(dispatch, dispatch_setting(dispatch, resource), bytes, size, size > padded ? size : padded,
                  error);
}

static ll2spv_status write_first_contents(const ll2spv_dispatch *dispatch, const Resource *resource,
                                          ll2spv_buffer *buffer, ll2spv_error *error)
{
    const Interface *interface = &dispatch->module->interface;
    if (resource->kind == RESOURCE_GLOBALS)
        return ll2spv_buffer_write(buffer, 0, interface->data, interface->data_size, error);
    if (resource->kind == RESOURCE_REPORTS)
        return ll2spv_buffer_write(buffer, REPORTS_CAPACITY * sizeof(uint32_t), &dispatch->print_words,
                                   sizeof(uint32_t), error);
    return LL2SPV_OK;
}

/* A batch keeps each size that it has used. Doubling keeps the sum of those within twice the last. */
static uint64_t size_to_replace(const ll2spv_dispatch *dispatch, const Resource *resource, uint64_t needed)
{
    const ll2spv_buffer *old = dispatch_setting(dispatch, resource)->own_buffer;
    if (resource->kind != RESOURCE_SCRATCH || !old || !is_lent(dispatch, old))
        return needed;
    uint64_t most = dispatch_most_scratch_bytes(dispatch);
    most = most < resource->maximum_size ? most : resource->maximum_size;
    uint64_t doubled = 2 * old->size < most ? 2 * old->size : most;
    return doubled > needed ? doubled : needed;
}

/* Replaces the setting's buffer if it is missing or too small. The size of `globals` never changes, so it
 * keeps its contents. */
ll2spv_status dispatch_provide(ll2spv_dispatch *dispatch, const Resource *resource, ll2spv_error *error)
{
    Setting *setting = dispatch_setting(dispatch, resource);
    uint64_t size = dispatch_bytes_needed(dispatch, resource);
    if (resource->kind == RESOURCE_ARGUMENTS)
        return upload(dispatch, setting, dispatch->arguments, (size_t)size, (size_t)size, error);
    if (setting->is_set && setting->own_buffer->size >= size)
        return LL2SPV_OK;
    TRY(dispatch_check_addressable(dispatch, resource, size, error));
    size = size_to_replace(dispatch, resource, size);
    buffer_release(setting->own_buffer);
    *setting = (Setting){0};
    TRY(ll2spv_buffer_create(dispatch->device, NULL, (size_t)size, &setting->own_buffer, error));
    TRY(write_first_contents(dispatch, resource, setting->own_buffer, error));
    setting->buffer = setting->own_buffer;
    setting->is_set = true;
    return LL2SPV_OK;
}
