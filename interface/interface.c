#include "interface/interface.h"

#include <stdlib.h>
#include <string.h>

#include "interface/target.h"

static const char *const kind_words[] = {"buffer",    "value",   "varying", "local",  "constants",
                                         "input",     "output",  "stream",  "return", "texture",
                                         "arguments", "globals", "scratch", "status", "variable",
                                         "reports",   "image",   "sampler", NULL};
static const char *const element_words[] = {"unknown", "i8", "i16", "i32", "i64", "f16", "f32", "f64", NULL};
const char *const interface_shape_words[] = {"none",     "1d",       "2d",         "3d",     "cube",
                                             "1d-array", "2d-array", "cube-array", "buffer", NULL};
const char *const interface_stage_words[] = {"compute", "vertex", "fragment", NULL};
static const char *const access_words[] = {"none", "read", "write", "read-write", NULL};

/* `stage`, `descriptor_set`, `kind` and `access` are never NO_NUMBER, so they are always written. */
const Field interface_module_fields[] = {
    {"version", offsetof(Interface, version), 0, NULL},
    {"stage", offsetof(Interface, stage), NO_NUMBER, interface_stage_words},
    {"descriptor_set", offsetof(Interface, descriptor_set), NO_NUMBER, NULL},
    {"argument_bytes", offsetof(Interface, argument_bytes), 0, NULL},
    {"local_x", offsetof(Interface, local_size[0]), 0, NULL},
    {"local_y", offsetof(Interface, local_size[1]), 0, NULL},
    {"local_z", offsetof(Interface, local_size[2]), 0, NULL},
    {"default_global", offsetof(Interface, default_global), 0, NULL},
    {"partial_groups", offsetof(Interface, partial_groups), 0, NULL},
    {"workgroup_bytes", offsetof(Interface, workgroup_bytes), 0, NULL},
    {"workgroup_stride", offsetof(Interface, workgroup_stride), 0, NULL},
    {"fence_specialization", offsetof(Interface, fence_specialization), NO_NUMBER, NULL},
    {"offset_specialization", offsetof(Interface, offset_specialization), NO_NUMBER, NULL},
    {"stack_depth", offsetof(Interface, stack_depth), 0, NULL},
    {"address_access", offsetof(Interface, address_access), ACCESS_NONE, access_words},
    {"rejects_addresses", offsetof(Interface, rejects_addresses), 0, NULL},
    {"needs_fused_fma", offsetof(Interface, needs_fused_fma), 0, NULL},
    {"needs_fused_fma16", offsetof(Interface, needs_fused_fma16), 0, NULL},
    {"needs_special_values", offsetof(Interface, needs_special_values), 0, NULL},
    {"needs_exact_halves", offsetof(Interface, needs_exact_halves), 0, NULL},
    {"group_invocations", offsetof(Interface, group_invocations), 0, NULL},
    {"needs_subgroup_width", offsetof(Interface, needs_subgroup_width), 0, NULL},
    {NULL, 0, 0, NULL},
};

const Field interface_resource_fields[] = {
    {"kind", offsetof(Resource, kind), NO_NUMBER, kind_words},
    {"parameter", offsetof(Resource, parameter), NO_NUMBER, NULL},
    {"binding", offsetof(Resource, binding), NO_NUMBER, NULL},
    {"specialization", offsetof(Resource, specialization), NO_NUMBER, NULL},
    {"place_specialization", offsetof(Resource, place_specialization), NO_NUMBER, NULL},
    {"identity", offsetof(Resource, identity), 0, NULL},
    {"address_specialization", offsetof(Resource, address_specialization), NO_NUMBER, NULL},
    {"offset", offsetof(Resource, offset), 0, NULL},
    {"size", offsetof(Resource, size), 0, NULL},
    {"stride", offsetof(Resource, stride), 0, NULL},
    {"maximum_size", offsetof(Resource, maximum_size), NO_NUMBER, NULL},
    {"access", offsetof(Resource, access), NO_NUMBER, access_words},
    {"element", offsetof(Resource, element), 0, element_words},
    {"shape", offsetof(Resource, shape), 0, interface_shape_words},
    {"compares", offsetof(Resource, compares), 0, NULL},
    {"holds_addresses", offsetof(Resource, holds_addresses), 0, NULL},
    {"table", offsetof(Resource, table), NO_NUMBER, NULL},
    {"descriptor", offsetof(Resource, descriptor), NO_NUMBER, NULL},
    {"bounded", offsetof(Resource, is_bounded), 0, NULL},
    {"texel_type", offsetof(Resource, texel_type), TEXEL_FLOAT, texel_type_words},
    {"format", offsetof(Resource, format), FORMAT_UNKNOWN, format_words},
    {"raw", offsetof(Resource, is_raw), 0, NULL},
    {"storage", offsetof(Resource, is_storage), 0, NULL},
    {"sampled", offsetof(Resource, is_sampled), 0, NULL},
    {"levels", offsetof(Resource, has_levels), 0, NULL},
    {NULL, 0, 0, NULL},
};

Resource resource_create(ResourceKind kind, const char *name, uint32_t binding)
{
    return (Resource){.name = name,
                      .kind = kind,
                      .binding = binding,
                      .parameter = NO_NUMBER,
                      .specialization = NO_NUMBER,
                      .place_specialization = NO_NUMBER,
                      .address_specialization = NO_NUMBER,
                      .maximum_size = NO_NUMBER,
                      .descriptor = NO_NUMBER,
                      .table = NO_NUMBER};
}

/* HIP's compiler calls the parameter `out` of a kernel `out.coerce`. */
static Resource *find_coerced(const Interface *interface, const char *name)
{
    size_t length = strlen(name);
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        Resource *resource = &interface->resources[i];
        if (strncmp(resource->name, name, length) == 0 && strcmp(resource->name + length, ".coerce") == 0)
            return resource;
    }
    return NULL;
}

static bool is_number(const char *text, size_t length)
{
    return length && strspn(text, "0123456789") == length;
}

/* A number always means a position, and cb0 or `output` never means a parameter that shares its name. */
static Resource *find_named(const Interface *interface, const char *name, size_t length)
{
    for (uint32_t i = interface->resource_count; i-- > 0;) {
        Resource *resource = &interface->resources[i];
        if (resource_is_runtime_owned(resource->kind) || resource->kind == RESOURCE_VARIABLE)
            continue;
        if (is_number(name, length)
                ? resource->parameter != NO_NUMBER && resource->parameter == strtoul(name, NULL, 10)
                : strncmp(resource->name, name, length) == 0 && !resource->name[length])
            return resource;
    }
    return NULL;
}

static Resource *find_in_table(const Interface *interface, const char *name)
{
    const char *dot = strrchr(name, '.');
    if (!dot || !is_number(dot + 1, strlen(dot + 1)))
        return NULL;
    const Resource *table = find_named(interface, name, (size_t)(dot - name));
    for (uint32_t i = 0; table && table->parameter != NO_NUMBER && i < interface->resource_count; i++) {
        Resource *resource = &interface->resources[i];
        if (resource->table == table->parameter && resource->offset == strtoul(dot + 1, NULL, 10))
            return resource;
    }
    return NULL;
}

Resource *interface_find(const Interface *interface, const char *name)
{
    Resource *found = find_in_table(interface, name);
    found = found ? found : find_named(interface, name, strlen(name));
    if (!found && !is_number(name, strlen(name)))
        found = interface_find_variable(interface, name + (*name == '@'));
    return found ? found : find_coerced(interface, name);
}

Resource *interface_find_variable(const Interface *interface, const char *name)
{
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        Resource *resource = &interface->resources[i];
        if (resource->kind == RESOURCE_VARIABLE && strcmp(resource->name, name) == 0)
            return resource;
    }
    return NULL;
}

Resource *interface_at_binding(const Interface *interface, uint32_t binding)
{
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        if (interface->resources[i].binding == binding)
            return &interface->resources[i];
    }
    return NULL;
}

uint32_t interface_tried_features(const Interface *interface)
{
    return (interface->needs_fused_fma ? FEATURE_FUSED_FMA : 0) |
           (interface->needs_fused_fma16 ? FEATURE_FUSED_FMA16 : 0) |
           (interface->needs_special_values ? FEATURE_SPECIAL_VALUES : 0) |
           (interface->needs_exact_halves ? FEATURE_FLOAT16 : 0);
}

Resource *interface_find_contents(const Interface *interface, const char *name)
{
    Resource *found = interface_find(interface, name);
    for (uint32_t i = 0; found && found->parameter != NO_NUMBER && i < interface->resource_count; i++) {
        if (interface->resources[i].descriptor == found->parameter)
            return &interface->resources[i];
    }
    return found;
}
