/* What a resource must be, for all the operations that use it. */
#include <stdlib.h>
#include <string.h>

#include "entry/handles.h"
#include "entry/named_options.h"
#include "support/text.h"

enum { OBJECT_BYTES = 8 };

Handle handle_for_use(const IrValue *call, bool is_sampler)
{
    const HandleUse *use = handle_use_of(call);
    BuiltinId id = use->builtin.id;
    Handle handle = {.is_descriptor = use->is_descriptor,
                     .facts = resource_create(is_sampler ? RESOURCE_SAMPLER : use->kind, NULL, NO_NUMBER),
                     .type_certainty = use->type_certainty,
                     .position = call->position};
    handle.size = !use->is_descriptor                   ? OBJECT_BYTES
                  : handle.facts.kind == RESOURCE_IMAGE ? IMAGE_DESCRIPTOR_BYTES
                                                        : DESCRIPTOR_BYTES;
    handle.facts.compares = use->builtin.compares;
    handle.facts.is_sampled = id == BUILTIN_IMAGE && use->builtin.variant < TEXTURE_FETCH;
    if (is_sampler)
        return handle;
    handle.facts.shape = use->shape;
    handle.shape_certainty = use->shape_certainty;
    handle.facts.texel_type = use->texel_type;
    handle.facts.is_raw = use->raw_format != FORMAT_UNKNOWN;
    handle.facts.format = id == BUILTIN_IMAGE_ATOMIC ? FORMAT_R32UI : use->raw_format;
    handle.facts.has_levels = use->reads_levels;
    handle.facts.is_bounded = use->kind == RESOURCE_BUFFER;
    handle.is_read = id == BUILTIN_IMAGE && use->builtin.variant == TEXTURE_FETCH;
    handle.is_written = id == BUILTIN_IMAGE_STORE || id == BUILTIN_IMAGE_ATOMIC;
    handle.is_indexed = use->is_indexed;
    handle.is_formatted = use->is_formatted;
    handle.is_only_constants = use->is_constant_load;
    return handle;
}

/* AMD's `cube` may be an array of them, but nothing else. */
static bool allows_shape(const Handle *handle, TextureShape shape)
{
    if (handle->shape_certainty == CERTAINTY_KNOWN)
        return handle->facts.shape == shape;
    return handle->facts.shape != TEXTURE_CUBE || texture_is_cube(shape);
}

static const char *conflict_between(const Handle *a, const Handle *b, TextureShape shape)
{
    if (a->facts.kind != b->facts.kind || a->is_descriptor != b->is_descriptor)
        return "as two kinds of resource";
    if (!allows_shape(a, shape) || !allows_shape(b, shape))
        return "with two shapes";
    if (a->facts.format && b->facts.format && a->facts.format != b->facts.format)
        return "with texels of two sizes";
    if (a->facts.kind == RESOURCE_SAMPLER && a->facts.compares != b->facts.compares)
        return "both to compare depths and not to";
    if ((a->is_written || b->is_written) && (a->facts.is_sampled || b->facts.is_sampled))
        return "both for sampling and for writing";
    return NULL;
}

const char *handle_merge(Handle *handle, const Handle *other)
{
    const Handle *shaped = other->shape_certainty > handle->shape_certainty ? other : handle;
    const Handle *typed = other->type_certainty > handle->type_certainty ? other : handle;
    const char *conflict = conflict_between(handle, other, shaped->facts.shape);
    if (conflict)
        return conflict;
    Resource *facts = &handle->facts;
    facts->shape = shaped->facts.shape;
    handle->shape_certainty = shaped->shape_certainty;
    facts->texel_type = typed->facts.texel_type;
    handle->type_certainty = typed->type_certainty;
    handle->has_both_types |=
        other->type_certainty == CERTAINTY_KNOWN && other->facts.texel_type != facts->texel_type;
    facts->format = facts->format ? facts->format : other->facts.format;
    facts->compares |= other->facts.compares;
    facts->is_raw |= other->facts.is_raw;
    facts->is_sampled |= other->facts.is_sampled;
    facts->has_levels |= other->facts.has_levels;
    handle->array_stride = handle->array_stride ? handle->array_stride : other->array_stride;
    handle->is_read |= other->is_read;
    handle->is_written |= other->is_written;
    handle->is_indexed |= other->is_indexed;
    handle->is_formatted |= other->is_formatted;
    handle->is_only_constants &= other->is_only_constants;
    return NULL;
}

static _Noreturn void refuse_option(const Entry *entry, const Handle *handle, const Resource *resource,
                                    const char *word, const char *reason)
{
    fail_at(entry->module->context, handle->position, "'%s' cannot be %s, since %s", resource->name, word,
            reason);
}

static void apply_shape(const Entry *entry, const Handle *handle, Resource *resource)
{
    TextureShape shape = options_shape_of(entry, resource);
    if (shape && !allows_shape(handle, shape))
        refuse_option(
            entry, handle, resource, interface_shape_words[shape],
            text_format(entry->module->scratch, "it is used as %s", interface_shape_words[resource->shape]));
    resource->shape = shape ? shape : resource->shape ? resource->shape : TEXTURE_2D;
    if (resource->compares && resource->shape == TEXTURE_3D)
        fail_at(entry->module->context, handle->position, "comparing is not supported on a 3d texture");
}

/* Returns why the resource cannot have it, or NULL. */
static const char *format_fault(Arena *arena, const Handle *handle, const Resource *resource,
                                TexelFormat format)
{
    if (resource->is_storage && texel_formats[format].channels == 3)
        return "Vulkan writes no image of three channels";
    if (resource->is_raw)
        return format_bytes(format) == format_bytes(resource->format)
                   ? NULL
                   : text_format(arena, "it is accessed %u bytes at a time", format_bytes(resource->format));
    if (resource->format && format != FORMAT_R32UI && format != FORMAT_R32I)
        return "atomic operations need r32ui or r32i";
    if (resource->compares && format != FORMAT_R32F && format != FORMAT_RGBA32F)
        return "depths are r32f";
    bool is_typed =
        !handle->is_descriptor && handle->type_certainty == CERTAINTY_KNOWN && !handle->has_both_types;
    if (is_typed && (format_texel_type(format) == TEXEL_FLOAT) != (resource->texel_type == TEXEL_FLOAT))
        return resource->texel_type == TEXEL_FLOAT ? "it is accessed as floats"
                                                   : "it is accessed as integers";
    return NULL;
}

static void apply_format(const Entry *entry, const Handle *handle, Resource *resource, TexelFormat format)
{
    const char *fault = format_fault(entry->module->scratch, handle, resource, format);
    if (fault)
        refuse_option(entry, handle, resource, format_words[format], fault);
    if (!resource->is_raw) {
        resource->format = format;
        resource->texel_type = format_texel_type(format);
    }
}

static void describe_buffer(const Entry *entry, Handle *handle, Resource *resource, FormatOption option)
{
    TexelFormat format = option.format ? option.format : FORMAT_RGBA32F;
    if (option.stride > STRIDE_MASK)
        refuse_option(entry, handle, resource, "given that stride", "a descriptor has only 14 bits for it");
    handle->stride = option.stride                                                    ? option.stride
                     : handle->is_indexed || (option.format && !handle->is_formatted) ? format_bytes(format)
                                                                                      : 0;
    resource->format = handle->is_formatted ? format : FORMAT_UNKNOWN;
    resource->texel_type = format_texel_type(format);
}

void handle_describe(const Entry *entry, Handle *handle, Resource *resource)
{
    FormatOption option =
        options_format_of(entry->module->context, entry->options.formats, &entry->interface, resource);
    if (resource->kind == RESOURCE_BUFFER)
        describe_buffer(entry, handle, resource, option);
    if (!resource_has_texels(resource->kind))
        return;
    resource->is_storage = handle->is_written || resource->is_raw;
    resource->has_levels &= !resource->is_storage;
    apply_shape(entry, handle, resource);
    if (option.format)
        apply_format(entry, handle, resource, option.format);
    if (!resource->format && resource->is_storage && handle->is_read) /* Few devices can read it otherwise. */
        resource->format = format_default(resource->texel_type);
}
