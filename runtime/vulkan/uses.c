#include "uses.h"

#include "buffer.h"
#include "dispatch.h"
#include "texture.h"

bool uses_include(const Uses *uses, const void *object)
{
    return lookup_find(&uses->objects, &object, sizeof object) != NULL;
}

/* Accepts NULL. `count`, if there is one, goes up when the object is new here. */
static ll2spv_status add(Uses *uses, UseKind kind, void *object, size_t *count, ll2spv_error *error)
{
    if (!object || uses_include(uses, object))
        return LL2SPV_OK;
    Use *use = lookup_add(&uses->objects, &object, sizeof object, sizeof *use);
    if (!use)
        return FAIL_OUT_OF_MEMORY(error);
    use->object = object;
    *(uses->last[kind] ? &uses->last[kind]->next : &uses->first[kind]) = use;
    uses->last[kind] = use;
    if (count)
        ++*count;
    return LL2SPV_OK;
}

ll2spv_status uses_add_buffer(Uses *uses, const ll2spv_buffer *buffer, ll2spv_error *error)
{
    return add(uses, USE_NOTED, buffer->whole, NULL, error);
}

ll2spv_status uses_borrow_buffer(Uses *uses, ll2spv_buffer *buffer, ll2spv_error *error)
{
    return add(uses, USE_OWN_BUFFER, buffer, &buffer->borrower_count, error);
}

static ll2spv_status add_setting(Uses *uses, const Setting *setting, ll2spv_error *error)
{
    ll2spv_buffer *own = setting->own_buffer;
    if (own && (setting->buffer == own || !setting->buffer))
        return uses_borrow_buffer(uses, own, error);
    const ll2spv_buffer *buffer = setting->texture ? setting->texture->buffer : setting->buffer;
    if (buffer)
        TRY(uses_add_buffer(uses, buffer, error));
    TRY(add(uses, USE_NOTED, setting->texture, NULL, error));
    return add(uses, USE_NOTED, setting->sampler, NULL, error);
}

static ll2spv_status add_objects(Uses *uses, ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    const Interface *interface = &dispatch->module->interface;
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        const Resource *resource = &interface->resources[i];
        if (resource->access != ACCESS_NONE || resource->address_specialization != NO_NUMBER)
            TRY(add_setting(uses, &dispatch->settings[i], error));
    }
    Variant *variant = dispatch->pipeline.state->variant;
    TRY(add(uses, USE_VARIANT, variant, &variant->holder_count, error));
    return add(uses, USE_DISPATCH, dispatch, NULL, error);
}

VkDescriptorSet *uses_find_set(const Uses *uses, const ll2spv_dispatch *dispatch)
{
    return lookup_find(&uses->sets, dispatch->pipeline.state, pipeline_state_bytes(&dispatch->pipeline));
}

ll2spv_status uses_add_dispatch(Uses *uses, ll2spv_dispatch *dispatch, VkDescriptorSet *set,
                                ll2spv_error *error)
{
    const Pipeline *pipeline = &dispatch->pipeline;
    VkDescriptorSet *known = uses_find_set(uses, dispatch);
    if (known) { /* The same state has the same objects. */
        *set = *known;
        return LL2SPV_OK;
    }
    TRY(add_objects(uses, dispatch, error));
    TRY(pipeline_create_set(pipeline, &uses->pools, set, error));
    known = lookup_add(&uses->sets, pipeline->state, pipeline_state_bytes(pipeline), sizeof(VkDescriptorSet));
    if (!known)
        return FAIL_OUT_OF_MEMORY(error);
    *known = *set;
    return LL2SPV_OK;
}

void uses_clear(Uses *uses, VkDevice device)
{
    descriptors_reset(device, uses->pools);
    for (const Use *use = uses->first[USE_OWN_BUFFER]; use; use = use->next)
        buffer_release(use->object);
    for (const Use *use = uses->first[USE_VARIANT]; use; use = use->next)
        ((Variant *)use->object)->holder_count--;
    lookup_clear(&uses->objects);
    lookup_clear(&uses->sets);
    *uses = (Uses){.pools = uses->pools};
}

void uses_destroy(Uses *uses, VkDevice device)
{
    uses_clear(uses, device);
    descriptors_destroy(device, uses->pools);
}
