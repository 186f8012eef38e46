/* Notes what the caller sets on a dispatch, and refuses what is wrong whatever else is set. */
#include "buffer.h"
#include "dispatch.h"
#include "texture.h"

#include <string.h>

typedef enum Setter {
    SETTER_BUFFER = 1,
    SETTER_BYTES = 2,
    SETTER_LOCAL_MEMORY = 4,
    SETTER_TEXTURE = 8,
    SETTER_POINTER = 16,
    SETTER_SAMPLER = 32,
} Setter;

static const struct {
    unsigned setters;
    const char *takes;
} kinds[RESOURCE_KIND_COUNT] = {
    [RESOURCE_BUFFER] = {SETTER_BUFFER | SETTER_POINTER, "a buffer"},
    [RESOURCE_VALUE] = {SETTER_BYTES, "bytes"},
    [RESOURCE_VARYING] = {SETTER_BUFFER, "a buffer"},
    [RESOURCE_LOCAL] = {SETTER_LOCAL_MEMORY, "a size of local memory"},
    [RESOURCE_CONSTANTS] = {SETTER_BUFFER | SETTER_BYTES, "bytes or a buffer"},
    [RESOURCE_INPUT] = {SETTER_BUFFER, "a buffer"},
    [RESOURCE_OUTPUT] = {SETTER_BUFFER, "a buffer"},
    [RESOURCE_STREAM] = {SETTER_BUFFER, "a buffer"},
    [RESOURCE_RETURN] = {SETTER_BUFFER, "a buffer"},
    [RESOURCE_TEXTURE] = {SETTER_TEXTURE, "a texture"},
    [RESOURCE_IMAGE] = {SETTER_TEXTURE, "a texture"},
    [RESOURCE_SAMPLER] = {SETTER_SAMPLER, "a sampler"},
    [RESOURCE_VARIABLE] = {0, "its contents from ll2spv_dispatch_write_variable()"},
};

/* Only its uses tell an image or a sampler from a pointer, or from one of CUDA's 64-bit integers. */
static unsigned setters_if_unused(const Resource *resource)
{
    if (resource->access != ACCESS_NONE || resource->parameter == NO_NUMBER)
        return 0;
    return SETTER_TEXTURE | SETTER_SAMPLER | (resource->kind == RESOURCE_BUFFER ? SETTER_BYTES : 0);
}

static ll2spv_status find(const ll2spv_dispatch *dispatch, const char *name, Setter setter,
                          const Resource **resource, ll2spv_error *error)
{
    *resource = interface_find(&dispatch->module->interface, name);
    if (!*resource)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the module has no resource '%s'", name);
    if (!((kinds[(*resource)->kind].setters | setters_if_unused(*resource)) & setter))
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' takes %s", name, kinds[(*resource)->kind].takes);
    return LL2SPV_OK;
}

static Setting *change(ll2spv_dispatch *dispatch, const Resource *resource)
{
    Setting *setting = dispatch_setting(dispatch, resource);
    setting->is_set = true;
    dispatch->has_new_objects |= resource->kind != RESOURCE_VALUE;
    dispatch_change(dispatch);
    return setting;
}

static void point(ll2spv_dispatch *dispatch, const Resource *resource, ll2spv_buffer *buffer, size_t offset)
{
    Setting *setting = change(dispatch, resource);
    setting->buffer = buffer;
    setting->offset = offset;
}

ll2spv_status ll2spv_dispatch_set_buffer(ll2spv_dispatch *dispatch, const char *name, ll2spv_buffer *buffer,
                                         ll2spv_error *error)
{
    const Resource *resource = NULL;
    TRY(find(dispatch, name, SETTER_BUFFER, &resource, error));
    if (!buffer || buffer->device != dispatch->device)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' needs a buffer of the dispatch's device", name);
    point(dispatch, resource, buffer, 0);
    return LL2SPV_OK;
}

ll2spv_status ll2spv_dispatch_set_pointer(ll2spv_dispatch *dispatch, const char *name, ll2spv_buffer *buffer,
                                          size_t offset, ll2spv_error *error)
{
    const Resource *resource = NULL;
    TRY(find(dispatch, name, SETTER_POINTER, &resource, error));
    if (buffer && buffer->device != dispatch->device)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' needs a buffer of the dispatch's device", name);
    if (offset > (buffer ? buffer->size : 0))
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "'%s' cannot start at byte %zu, which is past its buffer's end", name, offset);
    point(dispatch, resource, buffer, offset);
    return LL2SPV_OK;
}

ll2spv_status ll2spv_dispatch_set_texture(ll2spv_dispatch *dispatch, const char *name,
                                          ll2spv_texture *texture, ll2spv_error *error)
{
    const Resource *resource = NULL;
    TRY(find(dispatch, name, SETTER_TEXTURE, &resource, error));
    if (!texture || texture->device != dispatch->device)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' needs a texture of the dispatch's device", name);
    if (!resource_has_texels(resource->kind))
        return LL2SPV_OK;
    if (resource->access != ACCESS_NONE)
        TRY(dispatch_check_texture(resource, texture, error));
    change(dispatch, resource)->texture = texture;
    return LL2SPV_OK;
}

ll2spv_status ll2spv_dispatch_set_sampler(ll2spv_dispatch *dispatch, const char *name,
                                          ll2spv_sampler *sampler, ll2spv_error *error)
{
    const Resource *resource = NULL;
    TRY(find(dispatch, name, SETTER_SAMPLER, &resource, error));
    if (!sampler || sampler->device != dispatch->device)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' needs a sampler of the dispatch's device", name);
    if (resource->kind != RESOURCE_SAMPLER)
        return LL2SPV_OK;
    if (resource->access != ACCESS_NONE)
        TRY(dispatch_check_sampler(resource, sampler, error));
    change(dispatch, resource)->sampler = sampler;
    return LL2SPV_OK;
}

static ll2spv_status set_value(ll2spv_dispatch *dispatch, const Resource *resource, const void *bytes,
                               size_t size, ll2spv_error *error)
{
    if (size != resource->size)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' takes %u bytes, not %zu", resource->name,
                    resource->size, size);
    /* An unused value may have no place in the block. */
    uint64_t end = (uint64_t)resource->offset + size;
    if (size && resource->offset >= ARGUMENT_HEADER_BYTES &&
        end <= dispatch->module->interface.argument_bytes)
        memcpy(dispatch->arguments + resource->offset, bytes, size);
    /* Push constants are read as the dispatch is recorded, so new ones need no preparing. */
    if (dispatch_setting(dispatch, resource)->is_set && dispatch->module->declarations.has_push_constants)
        dispatch->is_batch_current = false;
    else
        change(dispatch, resource);
    return LL2SPV_OK;
}

static ll2spv_status set_constants(ll2spv_dispatch *dispatch, const Resource *resource, const void *bytes,
                                   size_t size, ll2spv_error *error)
{
    if (size > constants_reach(resource))
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' takes up to %u bytes, not %zu", resource->name,
                    constants_reach(resource), size);
    return dispatch_upload_constants(dispatch, resource, bytes, size, error);
}

ll2spv_status ll2spv_dispatch_set_bytes(ll2spv_dispatch *dispatch, const char *name, const void *bytes,
                                        size_t size, ll2spv_error *error)
{
    const Resource *resource = NULL;
    TRY(find(dispatch, name, SETTER_BYTES, &resource, error));
    if (resource->kind == RESOURCE_BUFFER)
        return LL2SPV_OK;
    return (resource->kind == RESOURCE_VALUE ? set_value : set_constants)(dispatch, resource, bytes, size,
                                                                          error);
}

ll2spv_status ll2spv_dispatch_set_local_memory(ll2spv_dispatch *dispatch, const char *name, size_t size,
                                               ll2spv_error *error)
{
    const Resource *resource = NULL;
    TRY(find(dispatch, name, SETTER_LOCAL_MEMORY, &resource, error));
    if (size > INT32_MAX)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' cannot have %zu bytes of work-group memory", name,
                    size);
    /* The module divides this into an array's elements, of up to 16 bytes, and no array may be empty. */
    change(dispatch, resource)->local_bytes = size ? ((uint32_t)size + 15) / 16 * 16 : 16;
    return LL2SPV_OK;
}

ll2spv_status ll2spv_dispatch_set_size(ll2spv_dispatch *dispatch, uint32_t dimensions, const uint32_t *global,
                                       const uint32_t *local, ll2spv_error *error)
{
    Grid grid;
    if (local && dimensions && !local[0]) /* As ll2spv_entry_info has it for a size that is open. */
        local = NULL;
    TRY(grid_plan(&dispatch->module->interface, &dispatch->device->physical.properties.limits, dimensions,
                  global, local, &grid, error));
    /* A foreign module may specialise some dimensions and fix the others, which an interface cannot say. */
    for (int axis = 0; axis < 3; axis++) {
        uint32_t fixed = dispatch->module->declarations.local_size[axis];
        if (fixed && fixed != grid.local[axis])
            return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the module fixes the local size in %c at %u, not %u",
                        "xyz"[axis], fixed, grid.local[axis]);
    }
    if (memcmp(&grid, &dispatch->grid, sizeof grid) != 0)
        dispatch_change(dispatch);
    dispatch->grid = grid;
    return LL2SPV_OK;
}

ll2spv_status ll2spv_dispatch_set_global_offset(ll2spv_dispatch *dispatch, uint32_t dimensions,
                                                const uint32_t *offset, ll2spv_error *error)
{
    const Interface *interface = &dispatch->module->interface;
    uint32_t wanted[3] = {0};
    if (dimensions < 1 || dimensions > 3 || !offset)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "a global offset has 1 to 3 dimensions");
    memcpy(wanted, offset, dimensions * sizeof *offset);
    if (memcmp(wanted, dispatch->global_offset, sizeof wanted) == 0)
        return LL2SPV_OK;
    if (interface->offset_specialization == NO_NUMBER && interface->default_global > 1)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "the module takes no global offset: it is a shader, or from an earlier release");
    memcpy(dispatch->global_offset, wanted, sizeof wanted);
    dispatch_change(dispatch);
    return LL2SPV_OK;
}

static bool refers_to(const Setting *setting, const void *object)
{
    return setting->buffer == object || (setting->buffer && setting->buffer->whole == object) ||
           setting->texture == object || (setting->texture && setting->texture->buffer == object) ||
           setting->sampler == object;
}

void dispatches_forget(ll2spv_device *device, const void *object)
{
    for (ll2spv_dispatch *dispatch = device->dispatches; dispatch; dispatch = dispatch->next) {
        for (uint32_t i = 0; i < dispatch->setting_count; i++) {
            Setting *setting = &dispatch->settings[i];
            if (!refers_to(setting, object))
                continue;
            *setting = (Setting){.is_lost = true, .own_buffer = setting->own_buffer};
            dispatch_change(dispatch);
        }
    }
}
