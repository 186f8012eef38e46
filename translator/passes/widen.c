/* Makes one access of 4, 8 or 16 bytes from neighbours in a buffer that the source has aligned as a whole:
 * the lanes of a `uchar4`, the fields of CUDA's `float4`, the words of a short copy. Narrow values then need
 * neither a feature nor atomics.
 *
 * A *group* is the loads, or the stores, from one pointer that nothing in a block keeps apart. Its loads move
 * up to the first of them, and its stores down to the last. */
#include <stdlib.h>

#include "construct/bits.h"
#include "ir/legal.h"
#include "passes/passes.h"
#include "passes/places.h"

enum { WORD_BYTES = 4, WIDEST_BYTES = 16, MOST_GROUPS = 8, MOST_MEMBERS = 64 };

typedef struct Member {
    IrValue *access;
    Place place;
    uint32_t time;
} Member;

typedef struct Group {
    LIST(Member) members; /* It is unused if there are none. */
} Group;

/* One wide access. */
typedef struct Whole {
    const Member *members; /* By offset. */
    uint32_t count;
    IrType *type;
    const IrValue *anchor; /* The member whose turn it takes. */
    IrValue *loaded;
} Whole;

typedef struct Widener {
    IrModule *module;
    Group groups[MOST_GROUPS];
    Whole **wholes; /* By the id of a member. */
    uint32_t time;
    bool changed;
} Widener;

static bool is_piece(const IrValue *instruction)
{
    if (!is_plain_access(instruction))
        return false;
    const IrType *type = ir_accessed_type(instruction);
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT) && type->bits == 8 * type->store_size &&
           type->store_size <= WORD_BYTES;
}

bool may_start_wide_access(const IrValue *value)
{
    return is_piece(value) &&
           ir_alignment(value, 1) >= MAXIMUM(2 * ir_accessed_type(value)->store_size, WORD_BYTES);
}

/* An array has one type of element, so there only values that would be packed into words can gain. */
static bool gains(const Widener *widener, const Member *member)
{
    const IrObject *object = member->place.object;
    bool is_local = object && (object->storage == STORAGE_WORKGROUP ||
                               (object->resource && object->resource->kind == RESOURCE_LOCAL));
    if (is_local)
        return !ir_is_native_scalar(widener->module->target, ir_accessed_type(member->access));
    return !object || ir_is_host_buffer(object);
}

/* How many members from `first` on fill `size` bytes exactly, or 0. */
static uint32_t count_filling(const Member *first, const Member *end, uint32_t size)
{
    uint64_t filled = 0;
    const Member *member = first;
    for (; member < end && filled < size && member->place.offset == first->place.offset + (int64_t)filled;
         member++)
        filled += member->place.size;
    return filled == size ? (uint32_t)(member - first) : 0;
}

static void make_whole(Widener *widener, const Member *members, uint32_t count, uint32_t size)
{
    IrModule *module = widener->module;
    Whole *whole = NEW(module->scratch, Whole);
    IrType *word = module->f32;
    const Member *anchor = members;
    for (const Member *member = members; member < members + count; member++) {
        word = ir_accessed_type(member->access) == word ? word : module->i32;
        if (member->access->op == IR_STORE ? member->time > anchor->time : member->time < anchor->time)
            anchor = member;
        widener->wholes[member->access->id] = whole;
    }
    IrType *type = size == WORD_BYTES ? word : ir_vector_type(module, word, size / WORD_BYTES);
    *whole = (Whole){.members = members, .count = count, .type = type, .anchor = anchor->access};
    widener->changed = true;
}

/* Returns how many members it takes. */
static uint32_t join_from(Widener *widener, const Member *first, const Member *end)
{
    for (uint32_t size = MINIMUM(ir_alignment(first->access, 1), WIDEST_BYTES); size >= WORD_BYTES;
         size /= 2) {
        uint32_t count = count_filling(first, end, size);
        if (count > 1) {
            make_whole(widener, first, count, size);
            return count;
        }
    }
    return 1;
}

static int compare_members(const void *a, const void *b)
{
    const Member *first = a;
    const Member *second = b;
    if (first->place.offset != second->place.offset)
        return first->place.offset > second->place.offset ? 1 : -1;
    return (first->time > second->time) - (first->time < second->time);
}

static void close_group(Widener *widener, Group *group)
{
    Member *members = group->members.items;
    uint32_t count = group->members.count;
    group->members.count = 0;
    if (count < 2)
        return;
    members = arena_copy(widener->module->scratch, members, count * sizeof *members);
    qsort(members, count, sizeof *members, compare_members);
    for (uint32_t i = 0; i < count;)
        i += join_from(widener, members + i, members + count);
}

static bool belongs(const Group *group, const Member *member)
{
    const Member *first = group->members.items;
    return group->members.count && first->place.root == member->place.root &&
           first->access->op == member->access->op;
}

/* Whether the group's accesses, and any that may yet join it, must not move past this one. */
static bool ends(const Group *group, const Member *member)
{
    const Member *first = group->members.items;
    if (!group->members.count || (first->access->op == IR_LOAD && member->access->op == IR_LOAD))
        return group->members.count == MOST_MEMBERS;
    if (!belongs(group, member))
        return objects_may_overlap(first->place.object, member->place.object);
    bool overlaps = group->members.count == MOST_MEMBERS;
    for (uint32_t i = 0; i < group->members.count; i++)
        overlaps |= places_may_overlap(first[i].place, member->place);
    return overlaps;
}

static void note_access(Widener *widener, IrValue *access)
{
    Member member = {access, place_accessed(access), widener->time++};
    Group *home = NULL;
    for (Group *group = widener->groups; group < widener->groups + MOST_GROUPS; group++) {
        if (ends(group, &member))
            close_group(widener, group);
        if (belongs(group, &member) || (!home && !group->members.count))
            home = group;
    }
    if (!is_piece(access) || !gains(widener, &member))
        return;
    if (!home)
        close_group(widener, home = &widener->groups[member.time % MOST_GROUPS]);
    LIST_PUSH(widener->module->scratch, home->members, member);
}

static void close_all(Widener *widener)
{
    for (size_t i = 0; i < MOST_GROUPS; i++)
        close_group(widener, &widener->groups[i]);
}

static IrValue *access_whole(IrBuilder *builder, const Whole *whole)
{
    const Member *first = whole->members;
    IrValue *operands[2] = {ir_offset(builder, ir_resolve(first->place.root), first->place.offset)};
    IrValue shape = {
        .op = first->access->op, .alignment_code = first->access->alignment_code, .operands = operands};
    IrPiece pieces[WIDEST_BYTES];
    for (uint32_t i = 0; i < whole->count; i++) {
        shape.variant |= ir_accessed_type(first[i].access) != ir_scalar_type(whole->type);
        if (shape.op == IR_STORE)
            pieces[i] =
                (IrPiece){first[i].access->operands[1], 8 * (first[i].place.offset - first->place.offset)};
    }
    if (shape.op == IR_STORE)
        operands[1] = ir_gather(builder, pieces, whole->count, 0, whole->type);
    else
        shape.type = whole->type;
    shape.operand_count = shape.op == IR_STORE ? 2 : 1;
    return ir_emit(builder, shape);
}

static IrValue *lower(IrBuilder *builder, const IrValue *access)
{
    Whole *whole = access->block ? ((Widener *)builder->state)->wholes[access->id] : NULL;
    if (!whole)
        return NULL;
    if (access == whole->anchor)
        whole->loaded = access_whole(builder, whole);
    if (access->op == IR_STORE)
        return ir_nothing(builder);
    const Member *member = whole->members;
    while (member->access != access)
        member++;
    return ir_gather(builder, &(IrPiece){whole->loaded, 0}, 1,
                     8 * (member->place.offset - whole->members->place.offset), access->type);
}

bool widen_accesses(Program *program)
{
    IrModule *module = program->module;
    Widener widener = {.module = module, .wholes = NEW_ARRAY(module->scratch, Whole *, module->value_count)};
    IR_EACH_BLOCK (block, program->function->blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (orders_memory(instruction))
                close_all(&widener);
            else if (is_plain_access(instruction))
                note_access(&widener, instruction);
        }
        close_all(&widener);
    }
    if (widener.changed)
        ir_rewrite(module, program->function, &(IrRewrite){.state = &widener, .lower = lower});
    return widener.changed;
}
