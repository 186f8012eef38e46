/* Gives the inputs to the device, runs the module and reads back what it could have written. */
#include <string.h>

#include "check/attempt.h"
#include "support/text.h"
#include "vulkan/module_interface.h"

enum { GUARD_BYTES = 256 };

/* A generated buffer ends where the reference's accesses do, and the device drops a store past its end. So it
 * gets some more bytes, which must stay as they are. */
static uint32_t guard_size(const Check *check, size_t index)
{
    const ReferenceInput *input = &check->inputs[index];
    bool is_guarded = check->job.sides == LL2SPV_CHECK_ON_BOTH && !input->is_set &&
                      check->interface->resources[index].kind == RESOURCE_BUFFER &&
                      !check->interface->resources[index].is_bounded;
    return is_guarded && (uint64_t)input->size + GUARD_BYTES <= input->limit ? GUARD_BYTES : 0;
}

static ll2spv_buffer *buffer_for(Check *check, size_t index);

uint64_t dispatch_address_of(Check *check, uint32_t buffer)
{
    ll2spv_error error;
    uint64_t address = 0;
    check_require_feature(check, ll2spv_buffer_get_address(buffer_for(check, buffer), &address, &error),
                          &error);
    return address;
}

/* The input's bytes, with real addresses for its pointers. */
static const uint8_t *bytes_for(Check *check, size_t index)
{
    const ReferenceInput *input = &check->inputs[index];
    uint8_t *bytes = input->address_count ? arena_copy(check->arena, input->bytes, input->size) : NULL;
    for (uint32_t i = 0; i < input->address_count; i++) {
        uint64_t address =
            dispatch_address_of(check, input->addresses[i].target) + input->addresses[i].addend;
        memcpy(bytes + input->addresses[i].offset, &address, sizeof address);
    }
    return bytes ? bytes : input->bytes;
}

static void fill_buffer(Check *check, size_t index)
{
    ll2spv_error error;
    const uint8_t *bytes = bytes_for(check, index);
    check_require(
        check, ll2spv_buffer_write(check->device_buffers[index], 0, bytes, check->inputs[index].size, &error),
        &error);
}

/* It exists before it is filled, since pointers may lead back to it. One more byte keeps the address of its
 * end from being that of another's start. */
static ll2spv_buffer *buffer_for(Check *check, size_t index)
{
    const ReferenceInput *input = &check->inputs[index];
    ll2spv_buffer **buffer = &check->device_buffers[index];
    if (*buffer)
        return *buffer;
    uint8_t guard[GUARD_BYTES];
    memset(guard, REFERENCE_PATTERN, sizeof guard);
    ll2spv_error error;
    size_t size = (size_t)input->size +
                  MAXIMUM(guard_size(check, index), check->has_addresses && input->size < input->limit &&
                                                        !check->interface->resources[index].is_bounded);
    check_require(check, ll2spv_buffer_create(check->device, NULL, size, buffer, &error), &error);
    fill_buffer(check, index);
    check_require(check, ll2spv_buffer_write(*buffer, input->size, guard, guard_size(check, index), &error),
                  &error);
    return *buffer;
}

static ll2spv_status set_pointer(Check *check, uint32_t index, const char *name, ll2spv_error *error)
{
    const ReferencePointer *pointer = &check->inputs[index].pointer;
    size_t owner = pointer->owner ? (size_t)(pointer->owner - check->interface->resources) : index;
    return ll2spv_dispatch_set_pointer(
        check->dispatch, name, pointer->is_null ? NULL : buffer_for(check, owner), pointer->offset, error);
}

/* The driver compiles again for each size, so one that is generated gets all that it might have grown to. */
static uint32_t local_size(const Check *check, uint32_t index)
{
    const ReferenceInput *input = &check->inputs[index];
    return check->reference && !input->is_set ? MAXIMUM(input->size, input->limit) : input->size;
}

static ll2spv_status set_resource(Check *check, uint32_t index, ll2spv_error *error)
{
    const Resource *resource = check->in_module[index];
    const ReferenceInput *input = &check->inputs[index];
    const char *name = resource->parameter == NO_NUMBER
                           ? resource->name
                           : text_format(check->arena, "%u", resource->parameter);
    switch (resource->kind) {
    case RESOURCE_TEXTURE:
    case RESOURCE_IMAGE:
    case RESOURCE_SAMPLER: return images_set(check, index, name, error);
    case RESOURCE_LOCAL:
        return ll2spv_dispatch_set_local_memory(check->dispatch, name, local_size(check, index), error);
    case RESOURCE_VALUE:
    case RESOURCE_CONSTANTS:
        return ll2spv_dispatch_set_bytes(check->dispatch, name, bytes_for(check, index), input->size, error);
    case RESOURCE_VARIABLE:
        return input->bytes && !resource->holds_addresses
                   ? ll2spv_dispatch_write_variable(check->dispatch, name, 0, bytes_for(check, index),
                                                    input->size, error)
                   : LL2SPV_OK;
    case RESOURCE_BUFFER: return set_pointer(check, index, name, error);
    default: return ll2spv_dispatch_set_buffer(check->dispatch, name, buffer_for(check, index), error);
    }
}

static void run(Check *check, double *seconds)
{
    ll2spv_error error;
    ll2spv_status status = ll2spv_dispatch_run(check->dispatch, check->job.timeout_ms, seconds, &error);
    bool has_run =
        status == LL2SPV_OK || status == LL2SPV_ERROR_ASSERTION || status == LL2SPV_ERROR_STACK_OVERFLOW;
    if (has_run && !seconds)
        printing_take_from_device(check);
    else if (has_run)
        ll2spv_dispatch_read_output(check->dispatch, NULL, NULL, NULL, NULL);
    /* Another order of atomics may rightly break an assertion. */
    if (status == LL2SPV_ERROR_ASSERTION && check->job.sides == LL2SPV_CHECK_ON_BOTH && check->reference &&
        check->attempt->job.order == ORDER_ANY)
        check_stop(check, LL2SPV_CHECK_MISMATCH, "mismatch: on Vulkan but not on the CPU, %s\n%s",
                   error.message, explain_generated_values(check));
    check_require_feature(check, status, &error);
}

/* Buffers that the module says it only reads come back too, in case that is not so. */
static void read_back(Check *check, uint32_t index)
{
    CheckBuffer *buffer = &check->buffers[index];
    ll2spv_error error;
    const Resource *resource = check->in_module[index];
    bool is_variable = resource && resource->kind == RESOURCE_VARIABLE;
    if (!check->device_buffers[index] && !is_variable) {
        buffer->bytes = check->inputs[index].bytes;
        images_read_back(check, index);
        return;
    }
    buffer->guard_size = guard_size(check, index);
    size_t size = (size_t)buffer->size + buffer->guard_size;
    uint8_t *bytes = NEW_ARRAY(check->arena, uint8_t, size);
    check_require(check,
                  is_variable
                      ? ll2spv_dispatch_read_variable(check->dispatch, resource->name, 0, bytes, size, &error)
                      : ll2spv_buffer_read(check->device_buffers[index], 0, bytes, size, &error),
                  &error);
    if (check->reference && check->has_addresses)
        pointees_restate(check, index, bytes);
    buffer->bytes = bytes;
    if (buffer->element == ELEMENT_UNKNOWN && resource)
        buffer->element = resource->element;
}

static void run_again(Check *check)
{
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        if (check->device_buffers[i])
            fill_buffer(check, i);
        images_refill(check, i);
    }
    run(check, &check->report.device_seconds);
}

/* A dispatch is kept from one set of inputs to the next, to save compiling, unless it has variables that the
 * last run changed. */
static void forget_last_run(Check *check)
{
    const Resource *globals = interface_at_binding(module_interface(check->module), BINDING_GLOBALS);
    if (globals && globals->access & ACCESS_WRITE) {
        ll2spv_dispatch_destroy(check->dispatch);
        check->dispatch = NULL;
    }
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        ll2spv_buffer_destroy(check->device_buffers[i]);
        check->device_buffers[i] = NULL;
    }
}

void dispatch_on_device(Check *check, bool is_timed)
{
    const Grid *grid = &check->results.grid;
    ll2spv_error error;
    forget_last_run(check);
    if (!check->dispatch)
        check_require_feature(
            check, ll2spv_dispatch_create(check->device, check->module, &check->dispatch, &error), &error);
    /* The last group may be partial only if the runtime chooses the size, and it then plans the same grid. */
    const uint32_t *local = grid->global[0] % grid->local[0] == 0 ? grid->local : NULL;
    check_require(check,
                  ll2spv_dispatch_set_size(check->dispatch, grid->dimensions, grid->global, local, &error),
                  &error);
    check_require(check, ll2spv_dispatch_set_global_offset(check->dispatch, 3, check->global_offset, &error),
                  &error);
    check_require(check, ll2spv_dispatch_set_output_capacity(check->dispatch, check->job.print_bytes, &error),
                  &error);
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        if (check->in_module[i])
            check_require(check, set_resource(check, i, &error), &error);
    }
    run(check, NULL);
    for (uint32_t i = 0; i < check->interface->resource_count; i++)
        read_back(check, i);
    if (is_timed)
        run_again(check);
}
