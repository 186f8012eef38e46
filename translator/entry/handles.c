#include "entry/finder.h"

bool handle_is_parameter(const Entry *entry, const Handle *handle)
{
    const IrType *type = entry->function->type->members[handle->parameter];
    return !handle->is_behind && !handle->offset && !ir_is_aggregate(type) &&
           type->store_size <= handle->size;
}

Handle *finder_handle_over(const Finder *finder, uint32_t parameter, bool is_behind, int64_t offset,
                           uint64_t size)
{
    for (uint32_t i = 0; i < finder->handles.all.count; i++) {
        Handle *handle = &finder->handles.all.items[i];
        if (handle->parameter == parameter && handle->is_behind == is_behind &&
            handle->offset < offset + (int64_t)size && offset < handle->offset + handle->size)
            return handle;
    }
    return NULL;
}

/* Returns its number. */
static uint32_t place_handle(Finder *finder, const Handle *wanted)
{
    Arena *arena = finder->entry->module->arena;
    Handle *known =
        finder_handle_over(finder, wanted->parameter, wanted->is_behind, wanted->offset, wanted->size);
    if (known && (known->is_assumed != wanted->is_assumed || known->assumed_start != wanted->assumed_start))
        finder_refuse_assumption(finder, known->is_assumed ? known : wanted);
    const char *conflict = !known                            ? NULL
                           : known->offset != wanted->offset ? "where another lies"
                                                             : handle_merge(known, wanted);
    if (finder_handle_over(finder, wanted->parameter, !wanted->is_behind, 0, 2 * (uint64_t)LARGEST_TABLE))
        conflict = "through a parameter that both holds one and points at one";
    if (conflict)
        fail_at(arena->context, wanted->position,
                "this image or descriptor is used %s, which is not supported", conflict);
    if (known)
        return (uint32_t)(known - finder->handles.all.items) + 1;
    if (finder->handles.all.count == MOST_HANDLES || wanted->offset > LARGEST_TABLE)
        fail_at(arena->context, wanted->position,
                "the entry passes the limit of %d images and descriptors, or of %d bytes for a table",
                MOST_HANDLES, LARGEST_TABLE);
    LIST_PUSH(arena, finder->handles.all, *wanted);
    return finder->handles.all.count;
}

static void add_choice(Arena *arena, HandleList *choices, uint32_t number)
{
    for (uint32_t i = 0; i < choices->count; i++) {
        if (choices->items[i] == number)
            return;
    }
    LIST_PUSH(arena, *choices, number);
}

void finder_place_all(Finder *finder, Handle handle, uint32_t stride, HandleList *choices)
{
    Offsets offsets = stride ? finder_array_around(finder, &handle, stride) : (Offsets){0};
    handle.array_stride = stride;
    for (uint32_t i = 0; i < MAXIMUM(offsets.count, 1); i++) {
        handle.offset = offsets.count ? offsets.items[i] : handle.offset;
        uint32_t number = place_handle(finder, &handle);
        if (choices)
            add_choice(finder->entry->module->arena, choices, number);
    }
}

static void place_origin(Finder *finder, Handle handle, Origin origin, HandleList *choices)
{
    handle.parameter = origin.base ? entry_parameter_number(finder->entry, origin.base) : NO_NUMBER;
    handle.is_behind = origin.kind == ORIGIN_CONTENTS;
    int64_t offset = handle.is_behind ? origin.distance.first : origin.part;
    if (handle.parameter == NO_NUMBER || offset < 0 || offset > LARGEST_TABLE || offset % sizeof(uint32_t) ||
        (!handle.is_behind && (origin.distance.first || origin.distance.stride)))
        fail_at(finder->entry->module->context, handle.position,
                "this image or descriptor is not supported: it must come unchanged from a parameter of the "
                "entry, or from a table that one points at");
    handle.offset = (uint32_t)offset;
    finder_place_all(finder, handle, origin.distance.stride, choices);
}

static void find_choices(Finder *finder, const IrValue *call, bool is_sampler)
{
    Entry *entry = finder->entry;
    const OriginList *origins =
        origins_of(finder->origins, is_sampler ? call->operands[IMAGE_SAMPLER] : handle_argument(call), 0);
    HandleList *choices = NEW(entry->module->arena, HandleList);
    *map_place(entry->module->arena, &entry->handle_choices, 2 * (uint64_t)call->id + is_sampler) = choices;
    for (uint32_t i = 0; i < origins->count; i++)
        place_origin(finder, handle_for_use(call, is_sampler), origins->items[i], choices);
}

static void note_opencl_sampler(Finder *finder, const IrValue *call)
{
    const OriginList *origins = origins_of(finder->origins, handle_argument(call), 0);
    for (uint32_t i = 0; i < origins->count; i++) {
        Origin origin = origins->items[i];
        uint32_t parameter =
            origin.kind == ORIGIN_VALUE ? entry_parameter_number(finder->entry, origin.base) : NO_NUMBER;
        if (parameter != NO_NUMBER && origin.base->type->kind == TYPE_POINTER)
            finder->handles.is_opencl_sampler[parameter] = true;
    }
}

static void list_instructions(Finder *finder)
{
    for (uint32_t i = 0; i < finder->entry->functions.count; i++) {
        const IrBlockList *blocks = &finder->entry->functions.items[i]->function->blocks;
        for (uint32_t j = 0; j < blocks->count; j++) {
            IR_EACH_INSTRUCTION (instruction, blocks->items[j])
                LIST_PUSH(finder->scratch, finder->instructions, instruction);
        }
    }
}

static bool has_narrow_pointer(const Entry *entry)
{
    bool has = false;
    for (uint32_t i = 0; i < entry->function->type->count; i++)
        has |= entry->function->type->members[i]->address_space == ADDRESS_SPACE_NARROW_CONSTANT;
    return has;
}

Handles handles_find(Entry *entry, IrValueList calls)
{
    Finder finder = {.entry = entry, .scratch = entry->module->scratch};
    finder.handles.is_opencl_sampler = NEW_ARRAY(entry->module->arena, bool, entry->function->type->count);
    if (!calls.count && !(entry->is_shader && has_narrow_pointer(entry)))
        return finder.handles;
    finder.origins = origins_create(entry);
    list_instructions(&finder);
    finder_ask_accesses(&finder);
    for (uint32_t i = 0; i < calls.count; i++) {
        origins_of(finder.origins, handle_argument(calls.items[i]), 0);
        if (handle_use_has_sampler(handle_use_of(calls.items[i])))
            origins_of(finder.origins, calls.items[i]->operands[IMAGE_SAMPLER], 0);
    }
    origins_solve(finder.origins);
    for (uint32_t i = 0; i < calls.count; i++) {
        const HandleUse *use = handle_use_of(calls.items[i]);
        if (use->kind == RESOURCE_VALUE)
            note_opencl_sampler(&finder, calls.items[i]);
        else
            find_choices(&finder, calls.items[i], false);
        if (handle_use_has_sampler(use))
            find_choices(&finder, calls.items[i], true);
    }
    finder_survey_tables(&finder);
    return finder.handles;
}
