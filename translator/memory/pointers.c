#include "memory/pointers.h"

#include "ir/legal.h"
#include "ir/users.h"
#include "support/number.h"

/* An object starts at a multiple of 4 bytes in its pool. */
enum { POOLED_GRANULE = 2 };

Pointer pointer_of(const Pointers *pointers, const IrValue *value)
{
    if (value->op == IR_OBJECT)
        return (Pointer){POINTER_BASED, COARSEST_GRANULE, value->object};
    return value->block ? pointers->values[value->id] : (Pointer){.kind = POINTER_GENERAL};
}

ObjectFacts *object_facts(Pointers *pointers, IrObject *object)
{
    Arena *scratch = pointers->module->scratch;
    LIST_RESERVE(scratch, pointers->by_object, object->id + 1);
    ObjectFacts **facts = &pointers->by_object.items[object->id];
    if (!*facts) {
        *facts = NEW(scratch, ObjectFacts);
        (*facts)->object = object;
        LIST_PUSH(scratch, pointers->objects, *facts);
    }
    return *facts;
}

Member *set_of(Member *member)
{
    while (member->parent) {
        if (member->parent->parent)
            member->parent = member->parent->parent;
        member = member->parent;
    }
    return member;
}

bool is_poolable(const IrObject *object)
{
    bool is_private = object->storage == STORAGE_PRIVATE || object->storage == STORAGE_CONSTANT;
    return is_private && (!object->symbol || object->size <= LARGEST_INLINE_TABLE);
}

static bool can_pool(Pointer pointer)
{
    return pointer.kind == POINTER_POOLED || (pointer.object && is_poolable(pointer.object));
}

static Pointer meet(Pointer a, Pointer b)
{
    if (a.kind == POINTER_UNSEEN || b.kind == POINTER_UNSEEN)
        return a.kind == POINTER_UNSEEN ? b : a;
    if (a.object && a.object == b.object)
        return a.granule < b.granule ? a : b;
    if (!can_pool(a) || !can_pool(b))
        return (Pointer){.kind = POINTER_GENERAL};
    return (Pointer){.kind = POINTER_POOLED,
                     .granule = MINIMUM(MINIMUM(a.granule, b.granule), POOLED_GRANULE)};
}

static Pointer derive(const Pointers *pointers, const IrValue *instruction)
{
    if (instruction->op == IR_SELECT)
        return meet(pointer_of(pointers, instruction->operands[1]),
                    pointer_of(pointers, instruction->operands[2]));
    if (instruction->op != IR_PTRADD && instruction->op != IR_ADDRSPACECAST)
        return (Pointer){.kind = POINTER_GENERAL};
    Pointer pointer = pointer_of(pointers, instruction->operands[0]);
    uint64_t index = 1;
    if (instruction->op == IR_PTRADD) {
        ir_get_constant(instruction->operands[1], &index);
        pointer.granule = (uint8_t)MINIMUM(pointer.granule, trailing_zeros(index * instruction->bits));
    }
    return pointer;
}

static bool is_pointer(const IrValue *value)
{
    return value->type->kind == TYPE_POINTER;
}

/* Lowers what is known of `user` to take in `source`, an operand or argument. Returns whether it fell. */
static bool take_in(Pointers *pointers, const IrValue *user, const IrValue *source)
{
    Pointer *known = &pointers->values[user->id];
    Pointer old = *known;
    *known = user->op == IR_PARAMETER ? meet(old, pointer_of(pointers, source)) : derive(pointers, user);
    return known->kind != old.kind || known->granule != old.granule;
}

/* Adds to `fallen` the parameters that fall in the lattice after their block was visited. */
static void visit_bases(Pointers *pointers, const IrBlock *block, IrValueList *fallen)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        if (is_pointer(instruction))
            pointers->values[instruction->id] = derive(pointers, instruction);
    }
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const IrEdge *edge = &block->exit.edges[i];
        for (uint32_t j = 0; j < edge->arguments.count; j++) {
            IrValue *parameter = edge->target->parameters.items[j];
            if (is_pointer(parameter) && take_in(pointers, parameter, edge->arguments.items[j]) &&
                edge->target->index <= block->index)
                LIST_PUSH(pointers->module->scratch, *fallen, parameter);
        }
    }
}

/* One walk settles all but what goes round a loop. That is followed from value to value, since a further walk
 * might carry it only one parameter on. */
static void find_bases(Pointers *pointers, const IrFunction *function)
{
    IrValueList fallen = {0};
    IR_EACH_BLOCK (block, function->blocks)
        visit_bases(pointers, block, &fallen);
    if (!fallen.count)
        return;
    IrUsers users = ir_find_users(pointers->module, function, is_pointer);
    while (fallen.count) {
        const IrValue *source = LIST_POP(fallen);
        for (const IrUse *use = users.by_id[source->id]; use; use = use->next) {
            if (take_in(pointers, use->user, source))
                LIST_PUSH(pointers->module->scratch, fallen, use->user);
        }
    }
}

/* Returns NULL for a constant such as null. */
static Member *member_of(Pointers *pointers, const IrValue *value)
{
    Pointer pointer = pointer_of(pointers, value);
    if (pointer.object) {
        ObjectFacts *facts = object_facts(pointers, pointer.object);
        facts->is_addressed = true;
        return &facts->member;
    }
    if (!value->block)
        return NULL;
    Arena *scratch = pointers->module->scratch;
    void **member = map_place(scratch, &pointers->members, value->id);
    if (!*member)
        *member = arena_copy(scratch, &(Member){.has_pooled_pointer = pointer.kind == POINTER_POOLED},
                             sizeof(Member));
    return *member;
}

static void unify(Member *a, Member *b)
{
    if (!a || !b || set_of(a) == set_of(b))
        return;
    usage_merge(&set_of(a)->general, &set_of(b)->general);
    usage_merge(&set_of(a)->pooled, &set_of(b)->pooled);
    set_of(a)->has_pooled_pointer |= set_of(b)->has_pooled_pointer;
    set_of(a)->insight |= set_of(b)->insight;
    set_of(b)->parent = set_of(a);
}

void usage_merge(Usage *usage, const Usage *other)
{
    usage->is_mixed |= other->is_mixed || (usage->scalar && other->scalar && usage->scalar != other->scalar);
    usage->scalar = usage->scalar ? usage->scalar : other->scalar;
    usage->is_written |= other->is_written;
    usage->is_indexed |= other->is_indexed;
    usage->has_long_atomics |= other->has_long_atomics;
    usage->has_float_atomics |= other->has_float_atomics;
    usage->count += other->count;
}

static void note_access(Pointers *pointers, const IrValue *access)
{
    IrType *type = ir_accessed_type(access);
    IrType *scalar = ir_scalar_type(type);
    Pointer pointer = pointer_of(pointers, access->operands[0]);
    uint32_t alignment = MAXIMUM(ir_alignment(access, 1), 1U << pointer.granule);
    bool is_merged = (access->op == IR_LOAD || access->op == IR_STORE) && access->variant;
    bool is_element = ir_is_whole_words(scalar->bits) ||
                      (scalar->bits > 1 && ir_is_native_scalar(pointers->module->target, scalar));
    int64_t offset = 0;
    Usage usage = {.count = ir_lane_count(type),
                   .is_written = access->op != IR_LOAD,
                   .has_long_atomics = access->flags & FLAG_ATOMIC && type->bits == 64,
                   .has_float_atomics = access->flags & FLAG_ATOMIC && type->kind == TYPE_FLOAT,
                   .is_indexed = !ir_constant_address(access->operands[0], &offset),
                   .is_mixed = !is_element || is_merged || alignment < scalar->store_size,
                   .scalar = scalar->kind == TYPE_POINTER ? ir_integer_type(pointers->module, scalar->bits)
                                                          : scalar};
    if (pointer.object) {
        usage_merge(&object_facts(pointers, pointer.object)->direct, &usage);
        return;
    }
    Member *member = member_of(pointers, access->operands[0]);
    if (pointer.kind == POINTER_POOLED) {
        usage_merge(&set_of(member)->pooled, &usage);
        return;
    }
    if (!member)
        return;
    usage_merge(&set_of(member)->general, &usage);
    *map_place(pointers->module->scratch, &pointers->accessed, access->id) = member;
}

static void note_comparison(Pointers *pointers, const IrValue *pointer, const IrValue *other)
{
    const IrObject *object = pointer_of(pointers, pointer).object;
    Member *member =
        object && object == pointer_of(pointers, other).object ? NULL : member_of(pointers, pointer);
    Insight insight = ir_is_constant(other, 0) ? INSIGHT_NULLNESS : INSIGHT_ADDRESS;
    if (member)
        set_of(member)->insight |= insight;
}

/* Whether this asks the order of two pointers that the host may have put in one buffer. */
static bool may_share_buffer(const Pointers *pointers, const IrValue *instruction)
{
    bool may_share = instruction->op == IR_PTROFFSET && instruction->operand_count == 2;
    for (uint32_t i = 0; may_share && i < 2; i++) {
        const IrObject *object = pointer_of(pointers, instruction->operands[i]).object;
        may_share = !object || ir_is_host_buffer(object);
    }
    return may_share;
}

static void note_escape(Pointers *pointers, const IrValue *pointer)
{
    pointers->has_escapes = true;
    unify(&pointers->escaped, member_of(pointers, pointer));
}

static void unify_instruction(Pointers *pointers, const IrValue *instruction)
{
    if (ir_has(instruction, OP_ACCESSES))
        note_access(pointers, instruction);
    bool is_general = instruction->type->kind == TYPE_POINTER && !pointers->values[instruction->id].object;
    if (is_general && (instruction->op == IR_LOAD || instruction->op == IR_INTTOPTR))
        note_escape(pointers, instruction);

    for (uint32_t i = ir_has(instruction, OP_ACCESSES); i < instruction->operand_count; i++) {
        const IrValue *operand = instruction->operands[i];
        if (operand->type->kind != TYPE_POINTER)
            continue;
        IrObject *object = pointer_of(pointers, operand).object;
        if (object)
            object_facts(pointers, object);
        if (instruction->op == IR_STORE || instruction->op == IR_PTRTOINT)
            note_escape(pointers, operand);
        else if (is_general)
            unify(member_of(pointers, operand), member_of(pointers, instruction));
        else if (instruction->op == IR_ICMP || may_share_buffer(pointers, instruction))
            note_comparison(pointers, operand, instruction->operands[1 - i]);
    }
}

static void unify_arguments(Pointers *pointers, const IrEdge *edge)
{
    for (uint32_t i = 0; i < edge->arguments.count; i++) {
        const IrValue *parameter = edge->target->parameters.items[i];
        if (parameter->type->kind != TYPE_POINTER)
            continue;
        if (pointers->values[parameter->id].object) {
            object_facts(pointers, pointers->values[parameter->id].object);
            continue;
        }
        Member *source = member_of(pointers, edge->arguments.items[i]);
        unify(source, member_of(pointers, parameter));
    }
}

static void follow_initializers(Pointers *pointers)
{
    for (uint32_t i = 0; i < pointers->objects.count; i++) {
        const IrImage *image = ir_object_image(pointers->module, pointers->objects.items[i]->object);
        for (uint32_t j = 0; image && j < image->relocations.count; j++) {
            ObjectFacts *target = object_facts(
                pointers, ir_symbol_object(pointers->module, image->relocations.items[j].target));
            target->is_addressed = true;
            unify(&pointers->escaped, &target->member);
        }
    }
}

/* The host may ask for one even if no code is left that uses it. */
static void add_host_variables(Pointers *pointers, const Entry *entry)
{
    for (uint32_t i = 0; i < entry->host_variables.count; i++) {
        const EntryVariable *variable = &entry->host_variables.items[i];
        object_facts(pointers, ir_symbol_object(pointers->module, variable->symbol))->variable =
            variable->resource;
    }
}

Pointers *analyze_pointers(Program *program)
{
    IrModule *module = program->module;
    const IrBlockList *blocks = &program->function->blocks;
    Pointers *pointers = NEW(module->scratch, Pointers);
    pointers->module = module;
    pointers->escaped.insight = INSIGHT_ADDRESS;
    pointers->values = NEW_ARRAY(module->scratch, Pointer, module->value_count);
    find_bases(pointers, program->function);
    IR_EACH_BLOCK (block, *blocks) {
        IR_EACH_INSTRUCTION (instruction, block)
            unify_instruction(pointers, instruction);
        for (uint32_t i = 0; i < block->exit.edge_count; i++)
            unify_arguments(pointers, &block->exit.edges[i]);
    }
    add_host_variables(pointers, program->entry);
    follow_initializers(pointers);
    return pointers;
}
