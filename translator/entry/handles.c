#include "entry/handles.h"

#include "entry/named_options.h"
#include "entry/origins.h"
#include "support/text.h"

enum {
    MOST_HANDLES = TEXTURE_COUNT,
    LARGEST_TABLE = 1 << 16,
    SIZE_LANE = 2,
    BUFFER_WORDS = 4,
    IMAGE_WORDS = 8
};

/* One handle of one call, and one place that it may come from. With a stride that is an array of places. */
typedef struct Claim {
    Handle handle;
    uint32_t stride, length;
    HandleList *choices;
} Claim;

typedef struct Finder {
    Entry *entry;
    Arena *scratch;
    Origins *origins;
    Handles handles;
    LIST(Claim) claims;
    IrValueList instructions;
} Finder;

bool handle_is_parameter(const Entry *entry, const Handle *handle)
{
    return !handle->is_behind && !handle->offset &&
           entry->function->type->members[handle->parameter]->store_size <= handle->size;
}

static _Noreturn void refuse(const Finder *finder, Position position, const char *message)
{
    fail_at(finder->entry->module->context, position, "%s", message);
}

/* The elements of the array that has one at `offset`, from that one on, or 0 if there is none with that
 * stride. */
static uint64_t elements_left(const IrType *type, uint64_t offset, uint32_t stride)
{
    while (ir_is_composite(type) && type->count && offset < type->size) {
        uint64_t index = type->kind == TYPE_STRUCT ? type->count - 1 : offset / ir_member_offset(type, 1);
        while (ir_member_offset(type, index) > offset)
            index--;
        if (type->kind != TYPE_STRUCT && ir_member_offset(type, 1) == stride)
            return type->count - index;
        offset -= ir_member_offset(type, index);
        type = ir_member_type(type, index);
    }
    return 0;
}

static uint32_t array_length(const Finder *finder, const Handle *first, uint32_t stride)
{
    const IrType *copied = origin_copied_type(finder->entry, first->parameter);
    uint64_t length = copied ? elements_left(copied, first->offset, stride)
                             : options_table_length(finder->entry, first->parameter);
    if (stride < first->size || !length || length > MOST_HANDLES ||
        first->offset + length * stride > LARGEST_TABLE)
        refuse(finder, first->position,
               "this image or descriptor is chosen by an index that cannot be followed");
    return (uint32_t)length;
}

static void add_claim(Finder *finder, Handle handle, Origin origin, HandleList *choices)
{
    handle.parameter = origin.base ? origin_parameter(finder->entry, origin.base) : NO_NUMBER;
    handle.is_behind = origin.kind == ORIGIN_CONTENTS;
    int64_t offset = handle.is_behind ? origin.distance.first : origin.part;
    if (handle.parameter == NO_NUMBER || offset < 0 || offset > LARGEST_TABLE || offset % sizeof(uint32_t) ||
        (!handle.is_behind && (origin.distance.first || origin.distance.stride)))
        refuse(finder, handle.position,
               "this image or descriptor is not supported: it must come unchanged from a parameter of the "
               "entry, "
               "or from a table that one points at");
    handle.offset = (uint32_t)offset;
    uint32_t stride = origin.distance.stride;
    Claim claim = {handle, stride, stride ? array_length(finder, &handle, stride) : 1, choices};
    LIST_PUSH(finder->scratch, finder->claims, claim);
}

static void claim_for(Finder *finder, const IrValue *call, bool is_sampler)
{
    Entry *entry = finder->entry;
    const OriginList *origins =
        origins_of(finder->origins, is_sampler ? call->operands[IMAGE_SAMPLER] : handle_argument(call), 0);
    HandleList *choices = NEW(entry->module->arena, HandleList);
    *map_place(entry->module->arena, &entry->handle_choices, 2 * (uint64_t)call->id + is_sampler) = choices;
    for (uint32_t i = 0; i < origins->count; i++)
        add_claim(finder, handle_for_use(call, is_sampler), origins->items[i], choices);
}

static void note_opencl_sampler(Finder *finder, const IrValue *call)
{
    const OriginList *origins = origins_of(finder->origins, handle_argument(call), 0);
    for (uint32_t i = 0; i < origins->count; i++) {
        Origin origin = origins->items[i];
        uint32_t parameter =
            origin.kind == ORIGIN_VALUE ? origin_parameter(finder->entry, origin.base) : NO_NUMBER;
        if (parameter != NO_NUMBER && origin.base->type->kind == TYPE_POINTER)
            finder->handles.is_opencl_sampler[parameter] = true;
    }
}

static Handle *handle_over(const Finder *finder, uint32_t parameter, bool is_behind, int64_t offset,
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

/* Returns why it cannot be there, or NULL. */
static const char *place_handle(Finder *finder, const Handle *wanted, HandleList *choices)
{
    Arena *arena = finder->entry->module->arena;
    Handle *known = handle_over(finder, wanted->parameter, wanted->is_behind, wanted->offset, wanted->size);
    const char *conflict = !known                            ? NULL
                           : known->offset != wanted->offset ? "where another lies"
                                                             : handle_merge(known, wanted);
    if (conflict)
        return conflict;
    if (!known && finder->handles.all.count == MOST_HANDLES)
        fail_at(arena->context, wanted->position, "the entry passes the limit of %d images and descriptors",
                MOST_HANDLES);
    if (!known)
        LIST_PUSH(arena, finder->handles.all, *wanted);
    uint32_t number = known ? (uint32_t)(known - finder->handles.all.items) + 1 : finder->handles.all.count;
    for (uint32_t i = 0; choices && i < choices->count; i++)
        choices = choices->items[i] == number ? NULL : choices;
    if (choices)
        LIST_PUSH(arena, *choices, number);
    return NULL;
}

/* Nothing says how long an array in a table is. So all grow in turn, and each ends where it meets something
 * else. */
static void settle_claims(Finder *finder)
{
    bool has_more = true;
    for (uint32_t element = 0; has_more; element++) {
        has_more = false;
        for (uint32_t i = 0; i < finder->claims.count; i++) {
            Claim *claim = &finder->claims.items[i];
            Handle wanted = claim->handle;
            wanted.offset += element * claim->stride;
            const char *conflict =
                element < claim->length ? place_handle(finder, &wanted, claim->choices) : NULL;
            if (conflict && !element)
                fail_at(finder->entry->module->context, wanted.position,
                        "this image or descriptor is used %s, which is not supported", conflict);
            claim->length = conflict ? element : claim->length;
            has_more |= element + 1 < claim->length;
        }
    }
}

/* The position of the parameter, if the origin is a place in a table, and otherwise NO_NUMBER. */
static uint32_t table_of(const Finder *finder, Origin origin)
{
    uint32_t parameter =
        origin.kind == ORIGIN_VALUE ? origin_parameter(finder->entry, origin.base) : NO_NUMBER;
    bool is_table = parameter != NO_NUMBER && !origin_copied_type(finder->entry, parameter) &&
                    handle_over(finder, parameter, true, 0, 2 * (uint64_t)LARGEST_TABLE);
    return is_table ? parameter : NO_NUMBER;
}

static bool is_words(const IrType *type, uint64_t count)
{
    return type->kind == TYPE_VECTOR && type->count == count && type->element->kind == TYPE_INTEGER &&
           type->element->bits == 32;
}

static bool gives_only_lane(const Finder *finder, const IrValue *vector, uint64_t lane)
{
    bool is_used = false;
    for (uint32_t i = 0; i < finder->instructions.count; i++) {
        const IrValue *user = finder->instructions.items[i];
        for (uint32_t j = 0; j < user->operand_count; j++) {
            if (user->operands[j] == vector &&
                (user->op != IR_EXTRACT_ELEMENT || !ir_is_constant(user->operands[1], lane)))
                return false;
            is_used |= user->operands[j] == vector;
        }
    }
    return is_used;
}

/* A descriptor that is loaded only for the sizes in it is known by its type. */
static bool place_measured(Finder *finder, const IrValue *load, uint32_t table, uint32_t offset)
{
    bool is_image = is_words(load->type, IMAGE_WORDS);
    if (!finder->entry->is_shader ||
        (!is_image && !(is_words(load->type, BUFFER_WORDS) && gives_only_lane(finder, load, SIZE_LANE))))
        return false;
    Handle handle = {.parameter = table,
                     .offset = offset,
                     .size = (uint32_t)load->type->store_size,
                     .is_behind = true,
                     .is_descriptor = true,
                     .facts = resource_create(is_image ? RESOURCE_IMAGE : RESOURCE_BUFFER, NULL, NO_NUMBER),
                     .position = load->position};
    handle.facts.is_bounded = !is_image;
    return !place_handle(finder, &handle, NULL);
}

/* The bytes that it reads through that operand, or 0 if it may do anything else. */
static uint64_t bytes_read(const IrValue *user, uint32_t operand)
{
    uint64_t size = 0;
    if (builtin_of(user).id == BUILTIN_MEMCPY && operand == 1)
        ir_get_constant(user->operands[2], &size);
    return user->op == IR_LOAD ? user->type->store_size : size;
}

static void note_table_access(Finder *finder, const IrValue *user, uint32_t operand, Origin origin)
{
    uint32_t table = table_of(finder, origin);
    Distance place = origin.distance;
    uint64_t size = bytes_read(user, operand);
    const Handle *handle = handle_over(finder, table, true, place.first, size);
    bool is_in_handle = handle && handle->offset <= place.first &&
                        place.first + (int64_t)size <= handle->offset + handle->size;
    if (size && is_in_handle)
        return;
    if (!size || place.stride || place.first < 0 || size > LARGEST_TABLE || place.first > LARGEST_TABLE ||
        origin.base->type->kind != TYPE_POINTER)
        refuse(finder, user->position,
               "the other data in a table of images or descriptors can only be loaded from fixed places");
    if (!handle && user->op == IR_LOAD && place_measured(finder, user, table, (uint32_t)place.first))
        return;
    LIST_PUSH(finder->entry->module->arena, finder->handles.pieces,
              ((Piece){table, (uint32_t)place.first, (uint32_t)size}));
}

static bool accesses_through(const IrValue *instruction, uint32_t operand)
{
    if (instruction->op != IR_CALL || instruction->operands[operand]->type->kind != TYPE_POINTER)
        return ir_has(instruction, OP_ACCESSES) && !operand;
    BuiltinId id = builtin_of(instruction).id;
    return id != BUILTIN_NONE && id != BUILTIN_NOTHING && id != BUILTIN_IDENTITY &&
           operand + 1 < instruction->operand_count;
}

/* The entry gets a table that is made for it, so whatever else it reads there has to be copied. The first
 * visit only asks. */
static void visit_accesses(Finder *finder, bool has_answers)
{
    for (uint32_t i = 0; i < finder->instructions.count; i++) {
        const IrValue *instruction = finder->instructions.items[i];
        for (uint32_t j = 0; j < instruction->operand_count; j++) {
            const OriginList *origins = accesses_through(instruction, j)
                                            ? origins_of(finder->origins, instruction->operands[j], 0)
                                            : NULL;
            for (uint32_t k = 0; has_answers && origins && k < origins->count; k++) {
                if (table_of(finder, origins->items[k]) != NO_NUMBER)
                    note_table_access(finder, instruction, j, origins->items[k]);
            }
        }
    }
}

/* Earlier chips only test the second word for zero. */
static bool reads_split_width(const IrValue *instruction)
{
    const IrValue *word = instruction->operand_count ? instruction->operands[0] : NULL;
    return word && instruction->op != IR_ICMP && instruction->op != IR_INSERT_ELEMENT &&
           word->op == IR_EXTRACT_ELEMENT && is_words(word->operands[0]->type, IMAGE_WORDS) &&
           ir_is_constant(word->operands[1], 1);
}

static void list_instructions(Finder *finder)
{
    for (uint32_t i = 0; i < finder->entry->functions.count; i++) {
        const IrBlockList *blocks = &finder->entry->functions.items[i]->function->blocks;
        for (uint32_t j = 0; j < blocks->count; j++) {
            IR_EACH_INSTRUCTION (instruction, blocks->items[j]) {
                LIST_PUSH(finder->scratch, finder->instructions, instruction);
                finder->handles.has_split_width |= reads_split_width(instruction);
            }
        }
    }
}

Handles handles_find(Entry *entry, IrValueList calls)
{
    Finder finder = {.entry = entry, .scratch = entry->module->scratch};
    finder.handles.is_opencl_sampler = NEW_ARRAY(entry->module->arena, bool, entry->function->type->count);
    if (!calls.count)
        return finder.handles;
    finder.origins = origins_create(entry);
    list_instructions(&finder);
    visit_accesses(&finder, false);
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
            claim_for(&finder, calls.items[i], false);
        if (handle_use_has_sampler(use))
            claim_for(&finder, calls.items[i], true);
    }
    settle_claims(&finder);
    visit_accesses(&finder, true);
    return finder.handles;
}
