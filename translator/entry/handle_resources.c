/* The resources that handles stand for, by the rules of docs/interface.md. */
#include "entry/handle_resources.h"

#include "entry/origins.h"
#include "support/text.h"

const Handle *handle_of_parameter(const Entry *entry, const Handles *handles, uint32_t parameter)
{
    for (uint32_t i = 0; i < handles->all.count; i++) {
        if (handles->all.items[i].parameter == parameter &&
            handle_is_parameter(entry, &handles->all.items[i]))
            return &handles->all.items[i];
    }
    return NULL;
}

static bool may_be_constant_buffer(const Handle *handle)
{
    return handle->is_only_constants && handle->is_behind && handle->offset % DESCRIPTOR_BYTES == 0 &&
           handle->offset / DESCRIPTOR_BYTES < CONSTANT_BUFFER_COUNT;
}

static const char *name_of(const Entry *entry, const Handles *handles, const Handle *handle)
{
    Arena *arena = entry->module->arena;
    uint32_t number = handle->offset / DESCRIPTOR_BYTES;
    bool is_numbered = may_be_constant_buffer(handle) &&
                       !interface_at_binding(&entry->interface, BINDING_CONSTANTS + number);
    for (uint32_t i = 0; i < handles->all.count; i++)
        is_numbered &= !may_be_constant_buffer(&handles->all.items[i]) ||
                       handles->all.items[i].parameter >= handle->parameter;
    if (is_numbered)
        return text_format(arena, "cb%u", number);
    return text_format(arena, "%s.%u", entry->parameters[handle->parameter].resource->name, handle->offset);
}

static bool comes_before(const Handle *a, const Handle *b)
{
    return a->parameter != b->parameter ? a->parameter < b->parameter : a->offset < b->offset;
}

/* The next in order of parameter and offset that has no resource yet, or NO_NUMBER. */
static uint32_t next_handle(const Entry *entry, const Handles *handles)
{
    uint32_t next = NO_NUMBER;
    for (uint32_t i = 0; i < handles->all.count; i++) {
        if (!entry->handles.items[i] &&
            (next == NO_NUMBER || comes_before(&handles->all.items[i], &handles->all.items[next])))
            next = i;
    }
    return next;
}

static Resource *add_contained(Entry *entry, const Handles *handles, const Handle *handle)
{
    Interface *interface = &entry->interface;
    Resource resource = handle->facts;
    if (!entry->parameters[handle->parameter].resource)
        fail_at(entry->module->context, handle->position,
                "a register or an id cannot hold an image or a descriptor");
    resource.name = name_of(entry, handles, handle);
    resource.table = handle->parameter;
    resource.offset = handle->offset;
    resource.binding = BINDING_TEXTURES;
    while (interface_at_binding(interface, resource.binding))
        resource.binding++;
    if (resource.binding >= BINDING_TEXTURES + TEXTURE_COUNT)
        fail_at(entry->module->context, handle->position,
                "the entry passes the limit of %d images and descriptors", TEXTURE_COUNT);
    interface->resources[interface->resource_count] = resource;
    return &interface->resources[interface->resource_count++];
}

/* Integers cannot be filtered, and take a border of their own type. */
static void type_samplers(const Entry *entry, IrValueList calls)
{
    for (uint32_t i = 0; i < calls.count; i++) {
        HandleList images = entry_handle_choices(entry, calls.items[i], false);
        HandleList samplers = entry_handle_choices(entry, calls.items[i], true);
        for (uint32_t j = 0; j < images.count * samplers.count; j++) {
            TexelType type = entry_handle(entry, images.items[j / samplers.count])->texel_type;
            if (type != TEXEL_FLOAT)
                entry_handle(entry, samplers.items[j % samplers.count])->texel_type = type;
        }
    }
}

void describe_handles(Entry *entry, Handles *handles, IrValueList calls)
{
    for (uint32_t i = 0; i < handles->all.count; i++) {
        const Handle *handle = &handles->all.items[i];
        LIST_PUSH(entry->module->arena, entry->handles,
                  handle_is_parameter(entry, handle) ? entry->parameters[handle->parameter].resource : NULL);
    }
    for (uint32_t next = 0; (next = next_handle(entry, handles)) != NO_NUMBER;)
        entry->handles.items[next] = add_contained(entry, handles, &handles->all.items[next]);
    for (uint32_t i = 0; i < handles->all.count; i++)
        handle_describe(entry, &handles->all.items[i], entry->handles.items[i]);
    type_samplers(entry, calls);
}

HandleList entry_handle_choices(const Entry *entry, const IrValue *call, bool is_sampler)
{
    const HandleList *choices = map_get(&entry->handle_choices, 2 * (uint64_t)call->id + is_sampler);
    uint64_t handle = 0;
    if (choices || is_sampler || !ir_get_constant(handle_argument(call), &handle))
        return choices ? *choices : (HandleList){0};
    HandleList own = {0}; /* The wrapper's calls come later than the search. */
    LIST_PUSH(entry->module->arena, own, (uint32_t)handle);
    return own;
}
