/* Gives the inputs to the device, runs the module and reads back what it could have written. */
#include "check/state.h"
#include "support/text.h"

static ll2spv_status set_texture(Check *check, uint32_t index, const char *name, ll2spv_error *error)
{
    const Texture *texture = check->inputs[index].texture;
    ll2spv_texture_options options = {
        .size = sizeof options,
        .shape = (ll2spv_texture_shape)texture->shape,
        .width = texture->size[0],
        .height = texture->size[1],
        .depth = texture->size[2],
        .layers = texture->slices / (texture_is_cube(texture->shape) ? CUBE_FACES : 1),
        .levels = texture->levels,
        .flags = (texture->is_linear ? LL2SPV_TEXTURE_LINEAR : 0) |
                 (texture->repeats ? LL2SPV_TEXTURE_REPEAT : 0) |
                 (check->in_module[index]->compares ? LL2SPV_TEXTURE_COMPARES : 0)};
    size_t count = texture_index(texture, texture->levels, 0, (uint32_t[3]){0});
    check_require(check,
                  ll2spv_texture_create(check->device, &options, texture->texels, count,
                                        &check->device_textures[index], error),
                  error);
    return ll2spv_dispatch_set_texture(check->dispatch, name, check->device_textures[index], error);
}

static ll2spv_status set_resource(Check *check, uint32_t index, ll2spv_error *error)
{
    const Resource *resource = check->in_module[index];
    const ReferenceInput *input = &check->inputs[index];
    const char *name = resource->parameter == NO_NUMBER
                           ? resource->name
                           : text_format(check->arena, "%u", resource->parameter);
    switch (resource->kind) {
    case RESOURCE_TEXTURE: return set_texture(check, index, name, error);
    case RESOURCE_LOCAL: return ll2spv_dispatch_set_local_memory(check->dispatch, name, input->size, error);
    case RESOURCE_VALUE:
    case RESOURCE_CONSTANTS:
        return ll2spv_dispatch_set_bytes(check->dispatch, name, input->bytes, input->size, error);
    default:
        check_require(check,
                      ll2spv_buffer_create(check->device, input->bytes, input->size,
                                           &check->device_buffers[index], error),
                      error);
        return ll2spv_dispatch_set_buffer(check->dispatch, name, check->device_buffers[index], error);
    }
}

static void run(Check *check)
{
    ll2spv_error error;
    double *seconds = check->job.is_timed ? &check->report.device_seconds : NULL;
    check_require(check, ll2spv_dispatch_run(check->dispatch, check->job.timeout_ms, seconds, &error),
                  &error);
}

/* Buffers that the module says it only reads come back too, in case that is not so. */
static void read_back(Check *check, uint32_t index)
{
    CheckBuffer *buffer = &check->buffers[index];
    ll2spv_error error;
    if (!check->device_buffers[index]) {
        buffer->bytes = check->inputs[index].bytes;
        return;
    }
    uint8_t *bytes = NEW_ARRAY(check->arena, uint8_t, buffer->size);
    check_require(check, ll2spv_buffer_read(check->device_buffers[index], 0, bytes, buffer->size, &error),
                  &error);
    buffer->bytes = bytes;
    if (buffer->element == ELEMENT_UNKNOWN)
        buffer->element = check->in_module[index]->element;
}

static void run_again(Check *check)
{
    ll2spv_error error;
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        const ReferenceInput *input = &check->inputs[i];
        if (check->device_buffers[i])
            check_require(check,
                          ll2spv_buffer_write(check->device_buffers[i], 0, input->bytes, input->size, &error),
                          &error);
    }
    run(check);
}

void dispatch_on_device(Check *check)
{
    const Grid *grid = &check->report.grid;
    ll2spv_error error;
    check_require(check, ll2spv_dispatch_create(check->device, check->module, &check->dispatch, &error),
                  &error);
    /* Left to choose, the runtime plans the same grid, and only then may the last group be partial. */
    const uint32_t *local = check->job.local[0] ? grid->local : NULL;
    check_require(check,
                  ll2spv_dispatch_set_size(check->dispatch, grid->dimensions, grid->global, local, &error),
                  &error);
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        if (check->in_module[i])
            check_require(check, set_resource(check, i, &error), &error);
    }
    run(check);
    for (uint32_t i = 0; i < check->interface->resource_count; i++)
        read_back(check, i);
    if (check->job.is_timed)
        run_again(check);
}
