/* The variables that the host writes and reads. Each has its place in the dispatch's `globals` buffer, even
 * if the code takes it from specialisation constants. */
#include "batch.h"
#include "dispatch.h"

#include <stdlib.h>
#include <string.h>

static ll2spv_status find_globals(ll2spv_dispatch *dispatch, ll2spv_buffer **buffer, ll2spv_error *error)
{
    const Resource *globals = interface_at_binding(&dispatch->module->interface, BINDING_GLOBALS);
    TRY(dispatch_provide(dispatch, globals, error));
    *buffer = dispatch_setting(dispatch, globals)->own_buffer;
    return LL2SPV_OK;
}

static ll2spv_status find_part(const ll2spv_dispatch *dispatch, const char *name, size_t offset, size_t size,
                               const Resource **variable, ll2spv_error *error)
{
    *variable = interface_find_variable(&dispatch->module->interface, name);
    if (!*variable)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the module has no variable '%s'", name);
    if (offset > (*variable)->size || size > (*variable)->size - offset)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "%zu bytes at offset %zu do not fit '%s', which has %u",
                    size, offset, name, (*variable)->size);
    return LL2SPV_OK;
}

static ll2spv_status check_writable(const Resource *variable, ll2spv_error *error)
{
    if (variable->holds_addresses)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "'%s' starts with addresses that only its module knows, so it cannot be written",
                    variable->name);
    return LL2SPV_OK;
}

/* The caller frees `*bytes`, even after a failure. */
static ll2spv_status read_copy(ll2spv_dispatch *dispatch, const char *name, size_t offset, size_t size,
                               void **bytes, ll2spv_error *error)
{
    *bytes = malloc(size + 1);
    return *bytes ? ll2spv_dispatch_read_variable(dispatch, name, offset, *bytes, size, error)
                  : FAIL_OUT_OF_MEMORY(error);
}

/* Recorded commands cannot follow a new value of a variable that is compiled in. */
static ll2spv_status recompile_if_changed(ll2spv_dispatch *dispatch, const char *name, size_t offset,
                                          const void *bytes, size_t size, ll2spv_error *error)
{
    void *old = NULL;
    ll2spv_status status = read_copy(dispatch, name, offset, size, &old, error);
    if (status == LL2SPV_OK && size && memcmp(old, bytes, size) != 0) {
        batches_spoil(dispatch->device, dispatch, "a variable that is compiled into it has been written");
        dispatch->has_specialized_variables = false;
        dispatch_change(dispatch);
    }
    free(old);
    return status;
}

ll2spv_status ll2spv_dispatch_write_variable(ll2spv_dispatch *dispatch, const char *name, size_t offset,
                                             const void *bytes, size_t size, ll2spv_error *error)
{
    const Resource *variable = NULL;
    ll2spv_buffer *globals = NULL;
    TRY(find_part(dispatch, name, offset, size, &variable, error));
    TRY(check_writable(variable, error));
    TRY(find_globals(dispatch, &globals, error));
    if (variable->specialization != NO_NUMBER)
        TRY(recompile_if_changed(dispatch, name, offset, bytes, size, error));
    return ll2spv_buffer_write(globals, variable->offset + offset, bytes, size, error);
}

ll2spv_status ll2spv_dispatch_read_variable(ll2spv_dispatch *dispatch, const char *name, size_t offset,
                                            void *bytes, size_t size, ll2spv_error *error)
{
    const Resource *variable = NULL;
    ll2spv_buffer *globals = NULL;
    TRY(find_part(dispatch, name, offset, size, &variable, error));
    TRY(find_globals(dispatch, &globals, error));
    return ll2spv_buffer_read(globals, variable->offset + offset, bytes, size, error);
}

/* Gives NULL if `source` is not to be copied. */
static ll2spv_status find_target(const ll2spv_dispatch *to, const Resource *source, const Resource **target,
                                 ll2spv_error *error)
{
    bool is_copied =
        source->kind == RESOURCE_VARIABLE && (!source->holds_addresses || source->access & ACCESS_WRITE);
    *target = is_copied ? interface_find_variable(&to->module->interface, source->name) : NULL;
    if (*target && (*target)->size != source->size)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "'%s' has %u bytes in one module and %u in the other",
                    source->name, source->size, (*target)->size);
    return *target ? check_writable(*target, error) : LL2SPV_OK;
}

static ll2spv_status copy_now(ll2spv_dispatch *to, ll2spv_dispatch *from, const Resource *source,
                              ll2spv_error *error)
{
    void *bytes = NULL;
    ll2spv_status status = read_copy(from, source->name, 0, source->size, &bytes, error);
    if (status == LL2SPV_OK)
        status = ll2spv_dispatch_write_variable(to, source->name, 0, bytes, source->size, error);
    free(bytes);
    return status;
}

ll2spv_status ll2spv_dispatch_copy_variables(ll2spv_dispatch *to, ll2spv_dispatch *from, ll2spv_error *error)
{
    const Interface *interface = &from->module->interface;
    if (batches_have_queued(from))
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "the variables of @%s cannot be copied while it is queued; submit its batch first, or "
                    "queue the copy",
                    from->module->entry.name);
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        const Resource *target = NULL;
        TRY(find_target(to, &interface->resources[i], &target, error));
        if (target)
            TRY(copy_now(to, from, &interface->resources[i], error));
    }
    return LL2SPV_OK;
}

static ll2spv_status plan_copy(ll2spv_dispatch *to, ll2spv_dispatch *from, const Resource *source,
                               VariableCopies *copies, ll2spv_error *error)
{
    const Resource *target = NULL;
    TRY(find_target(to, source, &target, error));
    if (!target || !source->size)
        return LL2SPV_OK;
    if (target->specialization != NO_NUMBER && source->access & ACCESS_WRITE)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "@%s writes '%s', which is compiled into @%s, so no batch can copy it",
                    from->module->entry.name, source->name, to->module->entry.name);
    if (target->specialization != NO_NUMBER)
        return copy_now(to, from, source, error);
    TRY(find_globals(to, &copies->to, error));
    TRY(find_globals(from, &copies->from, error));
    copies->regions[copies->count++] = (VkBufferCopy){source->offset, target->offset, source->size};
    return LL2SPV_OK;
}

ll2spv_status dispatch_plan_variable_copies(ll2spv_dispatch *to, ll2spv_dispatch *from,
                                            VariableCopies *copies, ll2spv_error *error)
{
    const Interface *interface = &from->module->interface;
    copies->regions = calloc((size_t)interface->resource_count + 1, sizeof *copies->regions);
    if (!copies->regions)
        return FAIL_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < interface->resource_count; i++)
        TRY(plan_copy(to, from, &interface->resources[i], copies, error));
    return LL2SPV_OK;
}

static ll2spv_status specialize(ll2spv_dispatch *dispatch, const Resource *variable, ll2spv_error *error)
{
    ll2spv_buffer *globals = NULL;
    TRY(find_globals(dispatch, &globals, error));
    uint32_t count = variable_word_count(variable);
    uint32_t *words = calloc((size_t)count + 1, sizeof *words);
    if (!words)
        return FAIL_OUT_OF_MEMORY(error);
    ll2spv_status status = ll2spv_buffer_read(globals, variable->offset, words, variable->size, error);
    for (uint32_t i = 0; status == LL2SPV_OK && i < count; i++)
        pipeline_set_constant(&dispatch->pipeline, variable->specialization + i, words[i]);
    free(words);
    return status;
}

/* Reading them waits for the device, so it is done only after they change. */
ll2spv_status dispatch_specialize_variables(ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    const Interface *interface = &dispatch->module->interface;
    for (uint32_t i = 0; !dispatch->has_specialized_variables && i < interface->resource_count; i++) {
        const Resource *resource = &interface->resources[i];
        if (resource->kind == RESOURCE_VARIABLE && resource->specialization != NO_NUMBER)
            TRY(specialize(dispatch, resource, error));
    }
    dispatch->has_specialized_variables = true;
    return LL2SPV_OK;
}
