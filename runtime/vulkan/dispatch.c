#include "dispatch.h"

#include "batch.h"
#include "buffer.h"
#include "output.h"
#include "requirements.h"

#include <stdlib.h>

static ll2spv_status fill(ll2spv_dispatch *dispatch, ll2spv_device *device, const ll2spv_module *module,
                          ll2spv_error *error)
{
    const Interface *interface = &module->interface;
    dispatch->device = device;
    dispatch->next = device->dispatches;
    device->dispatches = dispatch;
    dispatch->module = module;
    dispatch->print_words = DEFAULT_PRINT_BYTES / sizeof(uint32_t);
    dispatch->can_fail =
        interface_at_binding(interface, BINDING_STATUS) || interface_at_binding(interface, BINDING_REPORTS);
    if (interface->stage != STAGE_COMPUTE)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "the module is a %s shader; only compute modules can be dispatched",
                    interface_stage_words[interface->stage]);
    TRY(requirements_check(device, module, error));

    dispatch->settings = calloc((size_t)interface->resource_count + 1, sizeof(Setting));
    dispatch->arguments = calloc(
        interface->argument_bytes > PUSH_CONSTANT_BYTES ? interface->argument_bytes : PUSH_CONSTANT_BYTES, 1);
    if (!dispatch->settings || !dispatch->arguments)
        return FAIL_OUT_OF_MEMORY(error);
    dispatch->setting_count = interface->resource_count;
    TRY(pipeline_create(&dispatch->pipeline, device, module, error));
    return ll2spv_batch_create(device, NULL, &dispatch->batch, error);
}

ll2spv_status ll2spv_dispatch_create(ll2spv_device *device, const ll2spv_module *module,
                                     ll2spv_dispatch **dispatch, ll2spv_error *error)
{
    *dispatch = calloc(1, sizeof **dispatch);
    ll2spv_status status = *dispatch ? fill(*dispatch, device, module, error) : FAIL_OUT_OF_MEMORY(error);
    if (status != LL2SPV_OK) {
        ll2spv_dispatch_destroy(*dispatch);
        *dispatch = NULL;
    }
    return status;
}

void dispatch_record_prepared(const ll2spv_dispatch *dispatch, VkDescriptorSet set, VkCommandBuffer commands,
                              Current *current)
{
    pipeline_bind(&dispatch->pipeline, set, dispatch->arguments, commands, current);
    slices_record(&dispatch->slices, &dispatch->grid, commands);
}

/* Prepares the dispatch, and drops what its batch has from earlier settings. New values or a new size alone
 * keep the descriptor set. */
static ll2spv_status refresh(ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    ll2spv_batch *batch = dispatch->batch;
    TRY(dispatch_prepare(dispatch, error));
    if (dispatch->is_batch_current)
        return LL2SPV_OK;
    bool keeps_set =
        !dispatch->has_new_objects && !batch->spoiled_by && uses_find_set(&batch->uses, dispatch);
    TRY(keeps_set ? batch_rewind(batch, batch->is_timed, error) : ll2spv_batch_reset(batch, error));
    dispatch->is_batch_current = true;
    dispatch->has_new_objects = false;
    return LL2SPV_OK;
}

ll2spv_status ll2spv_dispatch_record(ll2spv_dispatch *dispatch, VkCommandBuffer commands, ll2spv_error *error)
{
    VkDescriptorSet set = VK_NULL_HANDLE;
    TRY(refresh(dispatch, error));
    TRY(uses_add_dispatch(&dispatch->batch->uses, dispatch, &set, error));
    dispatch_record_prepared(dispatch, set, commands, &(Current){0});
    return LL2SPV_OK;
}

static ll2spv_status check_stack(ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    const Interface *interface = &dispatch->module->interface;
    const Resource *resource = interface_at_binding(interface, BINDING_STATUS);
    ll2spv_buffer *buffer = resource ? dispatch->settings[resource - interface->resources].own_buffer : NULL;
    uint32_t status = 0;
    if (buffer)
        TRY(ll2spv_buffer_read(buffer, 0, &status, sizeof status, error));
    if (!status)
        return LL2SPV_OK;
    TRY(ll2spv_buffer_write(buffer, 0, &(uint32_t){0}, sizeof status, error));
    return FAIL(error, LL2SPV_ERROR_STACK_OVERFLOW,
                "stack overflow: recursive calls nest over %u deep; translate with a larger --stack-depth",
                interface->stack_depth);
}

/* Both are cleared. An overflow is the one to tell, since the results that it loses can break
 * an assertion. */
ll2spv_status ll2spv_dispatch_check_status(ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    ll2spv_status failure = output_check_failure(dispatch, error);
    TRY(check_stack(dispatch, error));
    return failure;
}

ll2spv_status ll2spv_dispatch_run(ll2spv_dispatch *dispatch, uint32_t timeout_ms, double *device_seconds,
                                  ll2spv_error *error)
{
    ll2spv_batch *batch = dispatch->batch;
    bool is_timed = device_seconds != NULL;
    TRY(refresh(dispatch, error));
    if (batch->phase != BATCH_SUBMITTED || batch->is_timed != is_timed) {
        TRY(batch_rewind(batch, is_timed, error));
        TRY(ll2spv_batch_dispatch(batch, dispatch, error));
    }
    TRY(ll2spv_batch_submit(batch, error));
    return ll2spv_batch_wait(batch, timeout_ms, device_seconds, error);
}

void ll2spv_dispatch_destroy(ll2spv_dispatch *dispatch)
{
    if (!dispatch)
        return;
    batches_spoil(dispatch->device, dispatch, "a dispatch that it uses has been destroyed");
    ll2spv_dispatch **link = &dispatch->device->dispatches;
    while (*link != dispatch)
        link = &(*link)->next;
    *link = dispatch->next;
    ll2spv_batch_destroy(dispatch->batch);
    pipeline_destroy(&dispatch->pipeline);
    for (uint32_t i = 0; i < dispatch->setting_count; i++)
        buffer_release(dispatch->settings[i].own_buffer);
    free(dispatch->settings);
    free(dispatch->arguments);
    free(dispatch);
}
