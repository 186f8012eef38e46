/* The extent of an array of handles. A struct that is passed by value has it in its type, and an option may
 * give it. Otherwise a length is assumed. One that is too short shows when the host finds nothing to bind an
 * element to. One that is too long would put handles over other things, so an assumed array must have its
 * part of the table to itself. */
#include "entry/finder.h"
#include "entry/named_options.h"

enum { ASSUMED_LENGTH = 8 };

typedef struct Walk {
    Arena *arena;
    uint32_t stride;
    Offsets offsets;
} Walk;

/* Finds the same member in each element of every array around `offset`. The value starts at `start`. */
static void walk_type(Walk *walk, const IrType *type, uint64_t start, uint64_t offset)
{
    if (!ir_is_composite(type) || !type->count || offset >= type->size) {
        LIST_PUSH(walk->arena, walk->offsets, (uint32_t)(start + offset));
        return;
    }
    uint64_t own = type->kind == TYPE_STRUCT ? type->count - 1
                                             : MINIMUM(offset / ir_member_offset(type, 1), type->count - 1);
    while (ir_member_offset(type, own) > offset)
        own--;
    bool is_indexed = type->kind != TYPE_STRUCT && ir_member_offset(type, 1) % walk->stride == 0;
    for (uint64_t i = is_indexed ? 0 : own;
         i < (is_indexed ? type->count : own + 1) && walk->offsets.count <= MOST_HANDLES; i++)
        walk_type(walk, ir_member_type(type, i), start + ir_member_offset(type, i),
                  offset - ir_member_offset(type, own));
}

void finder_refuse_assumption(const Finder *finder, const Handle *element)
{
    fail_at(finder->entry->module->context, element->position,
            "this image or descriptor is one of an array, and the IR does not say where that ends and the "
            "rest of its table begins; give "
            "its start and the number of its elements, which have %u bytes, as in --parameter %u.%u=array:2",
            element->array_stride, element->parameter, element->assumed_start);
}

Offsets finder_array_around(const Finder *finder, Handle *handle, uint32_t stride)
{
    const Entry *entry = finder->entry;
    const IrType *copied = origin_copied_type(entry, handle->parameter);
    Walk walk = {.arena = finder->scratch, .stride = stride};
    if (stride < handle->size || stride > LARGEST_TABLE)
        fail_at(entry->module->context, handle->position,
                "this image or descriptor is chosen by an index that cannot be followed");
    if (copied)
        walk_type(&walk, copied, 0, handle->offset);
    if (walk.offsets.count > 1)
        return walk.offsets;

    ArrayOption array = options_array_around(entry, handle->parameter, handle->offset, stride);
    handle->is_assumed = !array.length;
    if (handle->is_assumed) {
        array = (ArrayOption){handle->offset, ASSUMED_LENGTH};
        handle->assumed_start = handle->offset;
    }
    Offsets offsets = {0};
    uint64_t first = array.start + (handle->offset - array.start) % stride;
    for (uint64_t i = 0; i < array.length && i <= MOST_HANDLES; i++)
        LIST_PUSH(finder->scratch, offsets, (uint32_t)(first + i * stride));
    return offsets;
}
