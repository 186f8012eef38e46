#include "module.h"

#include "entries.h"
#include "module_interface.h"
#include "texels.h"

#include <stdlib.h>
#include <string.h>

#define SAME(public, stored) ((int)(public) == (int)(stored))
_Static_assert(SAME(LL2SPV_RESOURCE_TEXTURE, RESOURCE_TEXTURE) &&
                   SAME(LL2SPV_RESOURCE_SAMPLER, RESOURCE_SAMPLER) &&
                   SAME(LL2SPV_TEXTURE_BUFFER, TEXTURE_BUFFER) &&
                   SAME(LL2SPV_ACCESS_READ | LL2SPV_ACCESS_WRITE, ACCESS_READ_WRITE),
               "the public enumerations have the values of the stored ones");

static const char *const descriptor_names[DESCRIPTOR_COUNT] = {
    [DESCRIPTOR_STORAGE] = "storage buffer",
    [DESCRIPTOR_UNIFORM] = "uniform buffer",
    [DESCRIPTOR_TEXTURE] = "texture",
    [DESCRIPTOR_SAMPLER] = "sampler",
    [DESCRIPTOR_IMAGE] = "sampled image",
    [DESCRIPTOR_STORAGE_IMAGE] = "storage image",
    [DESCRIPTOR_TEXELS] = "uniform texel buffer",
    [DESCRIPTOR_STORAGE_TEXELS] = "storage texel buffer",
};

Descriptor module_descriptor(const Resource *resource)
{
    if (resource->access == ACCESS_NONE || resource->binding == NO_NUMBER)
        return DESCRIPTOR_NONE;
    if (resource->kind == RESOURCE_IMAGE)
        return descriptor_of_image(resource->shape == TEXTURE_BUFFER, resource->is_storage);
    if (resource->kind == RESOURCE_TEXTURE || resource->kind == RESOURCE_SAMPLER)
        return resource->kind == RESOURCE_TEXTURE ? DESCRIPTOR_TEXTURE : DESCRIPTOR_SAMPLER;
    return resource->kind == RESOURCE_CONSTANTS ? DESCRIPTOR_UNIFORM : DESCRIPTOR_STORAGE;
}

/* Never asks for 0 bytes, so NULL always means out of memory. */
static void *duplicate(const void *bytes, size_t size)
{
    void *copy = calloc(size + 1, 1);
    if (copy && size)
        memcpy(copy, bytes, size);
    return copy;
}

static const char *append_name(char **end, const char *name)
{
    size_t size = strlen(name) + 1;
    const char *copy = memcpy(*end, name, size);
    *end += size;
    return copy;
}

static ll2spv_status copy_interface(ll2spv_module *module, const Interface *source, ll2spv_error *error)
{
    const char *entry = source->name ? source->name : "";
    size_t name_bytes = strlen(entry) + 1;
    for (uint32_t i = 0; i < source->resource_count; i++)
        name_bytes += strlen(source->resources[i].name) + 1;

    Interface *copy = &module->interface;
    *copy = *source;
    copy->strings = NULL;
    copy->string_count = 0;
    copy->fence_specialization = copy->offset_specialization = NO_NUMBER;
    copy->resources = duplicate(source->resources, source->resource_count * sizeof(Resource));
    copy->data = duplicate(source->data, source->data_size);
    module->names = calloc(name_bytes, 1);
    if (!copy->resources || !copy->data || !module->names)
        return FAIL_OUT_OF_MEMORY(error);

    char *end = module->names;
    copy->name = append_name(&end, entry);
    copy->resource_count = 0;
    for (uint32_t i = 0; i < source->resource_count; i++) {
        if (source->resources[i].kind == RESOURCE_VARIABLE) /* Another's module may keep it anywhere. */
            continue;
        copy->resources[copy->resource_count] = source->resources[i];
        copy->resources[copy->resource_count++].name = append_name(&end, source->resources[i].name);
    }
    return LL2SPV_OK;
}

static void fit_interface_to_foreign_module(Interface *interface, const Declarations *declared)
{
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        Resource *resource = &interface->resources[i];
        if (resource->binding >= BINDING_COUNT)
            continue;
        /* Those of buffers are not for others to declare. */
        resource->place_specialization = resource->address_specialization = NO_NUMBER;
        resource->identity = 0;
        if (declared->bindings[resource->binding] == DESCRIPTOR_NONE)
            resource->access = ACCESS_NONE;
        else if (resource->access == ACCESS_NONE)
            resource->access = ACCESS_READ_WRITE;
    }
    if (declared->local_size[0] && declared->local_size[1] && declared->local_size[2])
        memcpy(interface->local_size, declared->local_size, sizeof interface->local_size);
    if (!declared->has_push_constants && declared->bindings[BINDING_ARGUMENTS] == DESCRIPTOR_NONE)
        interface->partial_groups = 0;
}

static ll2spv_status check_declarations(const Interface *interface, const Declarations *declared,
                                        ll2spv_error *error)
{
    if (declared->is_compute != (interface->stage == STAGE_COMPUTE))
        return FAIL(error, LL2SPV_ERROR_MODULE, "the module's entry point is not a %s shader",
                    interface_stage_words[interface->stage]);
    if (declared->has_push_constants && interface->argument_bytes > PUSH_CONSTANT_BYTES)
        return FAIL(error, LL2SPV_ERROR_MODULE,
                    "the module declares push constants, but its arguments are in binding %d",
                    BINDING_ARGUMENTS);
    for (uint32_t binding = 0; binding < BINDING_COUNT; binding++) {
        if (declared->bindings[binding] == DESCRIPTOR_NONE)
            continue;
        const Resource *resource = interface_at_binding(interface, binding);
        if (!resource || resource->access == ACCESS_NONE)
            return FAIL(error, LL2SPV_ERROR_MODULE,
                        "the module declares binding %u, which is not in the interface", binding);
        if (module_descriptor(resource) != declared->bindings[binding])
            return FAIL(error, LL2SPV_ERROR_MODULE,
                        "the module declares binding %u as a %s, but '%s' is a %s", binding,
                        descriptor_names[declared->bindings[binding]], resource->name,
                        descriptor_names[module_descriptor(resource)]);
    }
    return LL2SPV_OK;
}

static VkFormat usual_format(const Resource *resource)
{
    if (!resource_has_texels(resource->kind))
        return VK_FORMAT_UNDEFINED;
    if (resource->compares)
        return VK_FORMAT_R32_SFLOAT;
    return texels_vulkan_format(resource->format ? resource->format : format_default(resource->texel_type));
}

static ll2spv_status publish_resources(ll2spv_module *module, ll2spv_error *error)
{
    const Interface *interface = &module->interface;
    module->resources = calloc((size_t)interface->resource_count + 1, sizeof(ll2spv_resource));
    module->variables = calloc((size_t)interface->resource_count + 1, sizeof(ll2spv_variable));
    if (!module->resources || !module->variables)
        return FAIL_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        const Resource *resource = &interface->resources[i];
        if (resource->kind == RESOURCE_VARIABLE)
            module->variables[module->variable_count++] =
                (ll2spv_variable){resource->name, resource->access, resource->size};
        if (resource_is_runtime_owned(resource->kind) || resource->kind == RESOURCE_VARIABLE)
            continue;
        module->resources[module->resource_count++] = (ll2spv_resource){
            .name = resource->name,
            .kind = (ll2spv_resource_kind)resource->kind,
            .access = resource->access,
            .parameter = resource->parameter,
            .binding = resource->binding,
            .size = resource->size,
            .stride = resource->stride,
            .maximum_size = resource->maximum_size,
            .shape = (ll2spv_texture_shape)resource->shape,
            .compares = resource->compares,
            .format = usual_format(resource),
            .is_storage = resource->is_storage,
        };
    }
    return LL2SPV_OK;
}

/* Each command of a long batch pays for what it pushes and what its barrier covers. A foreign module's block
 * may be larger than the interface's. */
static void note_needs(ll2spv_module *module, bool is_foreign)
{
    const Interface *interface = &module->interface;
    if (module->declarations.has_push_constants)
        module->pushed_bytes = is_foreign || !interface->argument_bytes
                                   ? PUSH_CONSTANT_BYTES
                                   : (interface->argument_bytes + 3) / 4 * 4;
    for (uint32_t i = 0; i < interface->resource_count; i++)
        module->has_uniform_buffers |= module_descriptor(&interface->resources[i]) == DESCRIPTOR_UNIFORM;
}

static ll2spv_entry_info describe_entry(const Interface *interface)
{
    const uint32_t *local = interface->local_size;
    return (ll2spv_entry_info){
        .name = interface->name ? interface->name : "",
        .local_size = {local[0], local[1], local[2]},
        .group_invocations = local[0] ? local[0] * local[1] * local[2] : interface->group_invocations,
        .workgroup_bytes = interface->workgroup_bytes,
        .workgroup_stride = interface->workgroup_stride,
    };
}

static ll2spv_status load(ll2spv_module *module, const uint32_t *words, size_t word_count, const char *entry,
                          const Interface *fallback, ll2spv_error *error)
{
    /* With this bound, nothing that is counted in the module overflows 32 bits. */
    if (word_count > UINT32_MAX / sizeof(uint32_t))
        return FAIL(error, LL2SPV_ERROR_MODULE, "the module is larger than 4 GiB");
    module->words.begin = duplicate(words, word_count * sizeof(uint32_t));
    if (!module->words.begin)
        return FAIL_OUT_OF_MEMORY(error);
    module->words.end = module->words.begin + word_count;
    TRY(words_check(module->words, error));
    TRY(entries_keep_one(&module->words, entry, error));

    Interface *interface = &module->interface;
    bool is_foreign = fallback && !records_present(module->words);
    TRY(is_foreign ? copy_interface(module, fallback, error) : records_read(module->words, interface, error));
    TRY(declarations_read(module->words, interface->descriptor_set, &module->declarations, error));
    if (is_foreign)
        fit_interface_to_foreign_module(interface, &module->declarations);
    TRY(records_check(interface, error));
    TRY(check_declarations(interface, &module->declarations, error));
    note_needs(module, is_foreign);
    module->entry = describe_entry(interface);
    return publish_resources(module, error);
}

static ll2spv_status create(const uint32_t *words, size_t word_count, const char *entry,
                            const Interface *fallback, ll2spv_module **module, ll2spv_error *error)
{
    *module = calloc(1, sizeof **module);
    ll2spv_status status =
        *module ? load(*module, words, word_count, entry, fallback, error) : FAIL_OUT_OF_MEMORY(error);
    if (status != LL2SPV_OK) {
        ll2spv_module_destroy(*module);
        *module = NULL;
    }
    return status;
}

ll2spv_status ll2spv_module_load(const uint32_t *words, size_t word_count, ll2spv_module **module,
                                 ll2spv_error *error)
{
    return create(words, word_count, NULL, NULL, module, error);
}

ll2spv_status ll2spv_module_load_entry(const uint32_t *words, size_t word_count, const char *name,
                                       ll2spv_module **module, ll2spv_error *error)
{
    return create(words, word_count, name, NULL, module, error);
}

ll2spv_status module_load_foreign(const uint32_t *words, size_t word_count, const Interface *fallback,
                                  ll2spv_module **module, ll2spv_error *error)
{
    return create(words, word_count, NULL, fallback, module, error);
}

const Interface *module_interface(const ll2spv_module *module)
{
    return &module->interface;
}

const ll2spv_entry_info *ll2spv_module_get_entry(const ll2spv_module *module)
{
    return &module->entry;
}

const ll2spv_resource *ll2spv_module_get_resource(const ll2spv_module *module, size_t index)
{
    return index < module->resource_count ? &module->resources[index] : NULL;
}

const ll2spv_variable *ll2spv_module_get_variable(const ll2spv_module *module, size_t index)
{
    return index < module->variable_count ? &module->variables[index] : NULL;
}

void ll2spv_module_destroy(ll2spv_module *module)
{
    if (!module)
        return;
    free(module->resources);
    free(module->variables);
    free(module->names);
    free((void *)module->interface.data);
    free((void *)module->interface.strings);
    free(module->interface.resources);
    free((void *)module->words.begin);
    free(module);
}
