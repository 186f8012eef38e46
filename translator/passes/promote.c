/* Promotion of private objects: LLVM's SROA and mem2reg in one.
 *
 * An object qualifies if its address is only ever loaded from and stored to, at constant offsets. It is cut
 * at both ends of every access, and each slice becomes a variable. An access that spans several slices, as in
 * a union, is put together from their bits.
 *
 * A called function can promote only its own locals, since anything else outlives the call. */
#include <stdlib.h>

#include "construct/bits.h"
#include "passes/ssa.h"
#include "support/number.h"

typedef struct Slice {
    uint32_t start, end;
    IrVariable variable; /* With no type if nothing accesses it. */
} Slice;

typedef struct Candidate {
    IrObject *object;
    bool escapes;
    IrValueList accesses;
    LIST(Slice) slices;
} Candidate;

typedef struct Address {
    IrObject *object;
    int64_t offset;
    bool is_local; /* It is in the running call's own copy. */
} Address;

typedef struct Promoter {
    IrModule *module;
    Address *addresses;         /* By id: the address that a value is, or that a load or store accesses. */
    LIST(Candidate) candidates; /* By object. */
    LIST(IrObject *) reached;
    uint32_t variable_count;
} Promoter;

static Address address_of(const Promoter *promoter, const IrValue *value)
{
    if (value->op == IR_OBJECT)
        return (Address){.object = value->object};
    bool is_derived = value->op == IR_PTRADD || value->op == IR_ADDRSPACECAST || value->op == IR_LOCAL;
    return is_derived ? promoter->addresses[value->id] : (Address){0};
}

/* The result is good until the next call, since an initializer can bring in new objects. */
static Candidate *reach(Promoter *promoter, IrObject *object)
{
    LIST_RESERVE(promoter->module->scratch, promoter->candidates, (size_t)object->id + 1);
    Candidate *candidate = &promoter->candidates.items[object->id];
    if (!candidate->object) {
        *candidate = (Candidate){.object = object, .escapes = object->storage != STORAGE_PRIVATE};
        LIST_PUSH(promoter->module->scratch, promoter->reached, object);
    }
    return candidate;
}

static void escape(Promoter *promoter, const IrValue *value)
{
    IrObject *object = address_of(promoter, value).object;
    if (object)
        reach(promoter, object)->escapes = true;
}

/* Returns whether the instruction is a harmless use of the address in its first operand. */
static bool follow(Promoter *promoter, IrValue *instruction)
{
    Address address = address_of(promoter, instruction->operands[0]);
    uint64_t offset = (uint64_t)address.offset;
    if (!address.object)
        return true;
    if (ir_add_constant_step(instruction, &offset))
        address.offset = (int64_t)offset;
    else if (instruction->op == IR_LOCAL)
        address.is_local = true;
    else if (instruction->op != IR_ADDRSPACECAST && instruction->op != IR_LOAD && instruction->op != IR_STORE)
        return false;
    promoter->addresses[instruction->id] = address;
    if (!ir_has(instruction, OP_ACCESSES))
        return true;
    Candidate *candidate = reach(promoter, address.object);
    if (!candidate->escapes)
        LIST_PUSH(promoter->module->scratch, candidate->accesses, instruction);
    bool is_in_entry = instruction->block->start->index == 0;
    return (address.is_local || is_in_entry) && address.offset >= 0 &&
           (uint64_t)address.offset + ir_accessed_type(instruction)->store_size <= address.object->size;
}

static void find_uses(Promoter *promoter, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            if (instruction->operands[i]->type->kind == TYPE_POINTER &&
                (i > 0 || !follow(promoter, instruction)))
                escape(promoter, instruction->operands[i]);
        }
    }
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        for (uint32_t j = 0; j < block->exit.edges[i].arguments.count; j++)
            escape(promoter, block->exit.edges[i].arguments.items[j]);
    }
}

static void follow_initializers(Promoter *promoter)
{
    for (uint32_t i = 0; i < promoter->reached.count; i++) {
        const IrImage *image = ir_object_image(promoter->module, promoter->reached.items[i]);
        for (uint32_t j = 0; image && j < image->relocations.count; j++)
            reach(promoter, ir_symbol_object(promoter->module, image->relocations.items[j].target))->escapes =
                true;
    }
}

static int compare_starts(const void *a, const void *b)
{
    uint32_t first = ((const Slice *)a)->start;
    uint32_t second = ((const Slice *)b)->start;
    return (first > second) - (first < second);
}

static Slice *slice_at(const Candidate *candidate, int64_t offset)
{
    Slice key = {.start = (uint32_t)offset};
    return bsearch(&key, candidate->slices.items, candidate->slices.count, sizeof key, compare_starts);
}

/* The last slice only marks where the one before it ends. */
static void cut(Promoter *promoter, Candidate *candidate)
{
    Slice *slices = NEW_ARRAY(promoter->module->scratch, Slice, 2 * (size_t)candidate->accesses.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < candidate->accesses.count; i++) {
        const IrValue *access = candidate->accesses.items[i];
        uint32_t start = (uint32_t)promoter->addresses[access->id].offset;
        uint32_t end = start + (uint32_t)ir_accessed_type(access)->store_size;
        if (count && slices[count - 2].start == start && slices[count - 1].start == end)
            continue;
        slices[count++].start = start;
        slices[count++].start = end;
    }
    qsort(slices, count, sizeof *slices, compare_starts);
    uint32_t last = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (slices[i].start != slices[last].start) {
            slices[last].end = slices[i].start;
            slices[++last].start = slices[i].start;
        }
    }
    candidate->slices.items = slices;
    candidate->slices.count = last + 1;
}

/* The type in which `access` sees the slice, which lies within it. */
static IrType *type_seen(IrModule *module, const Slice *slice, const IrValue *access, int64_t offset)
{
    IrType *type = ir_accessed_type(access);
    uint32_t size = slice->end - slice->start;
    if (size == type->store_size)
        return type;
    bool is_lane =
        type->kind == TYPE_VECTOR && size == type->element->store_size && (slice->start - offset) % size == 0;
    return is_lane ? type->element : ir_integer_type(module, 8 * size);
}

/* Of two types, a pointer is worth most, since it can be followed; and one with spare bits, such as i1,
 * cannot hold the other's. */
static void merge_type(IrModule *module, Slice *slice, IrType *seen)
{
    IrType **type = &slice->variable.type;
    if (!*type || *type == seen || seen->kind == TYPE_POINTER)
        *type = seen;
    else if ((*type)->kind == TYPE_INTEGER)
        *type = seen->kind == TYPE_INTEGER ? ir_integer_type(module, 8 * (slice->end - slice->start)) : seen;
}

static void make_variables(Promoter *promoter, Candidate *candidate)
{
    cut(promoter, candidate);
    for (uint32_t i = 0; i < candidate->accesses.count; i++) {
        const IrValue *access = candidate->accesses.items[i];
        int64_t offset = promoter->addresses[access->id].offset;
        int64_t end = offset + (int64_t)ir_accessed_type(access)->store_size;
        for (Slice *slice = slice_at(candidate, offset); slice->start < end; slice++) {
            if (!slice->variable.type)
                slice->variable =
                    (IrVariable){.name = candidate->object->name, .number = ++promoter->variable_count};
            merge_type(promoter->module, slice, type_seen(promoter->module, slice, access, offset));
        }
    }
}

static void set_initial_values(IrBuilder *builder)
{
    const Promoter *promoter = builder->state;
    for (uint32_t i = 0; !builder->block->index && i < promoter->reached.count; i++) {
        const Candidate *candidate = &promoter->candidates.items[promoter->reached.items[i]->id];
        for (uint32_t j = 0; candidate->object->image && j < candidate->slices.count; j++) {
            Slice *slice = &candidate->slices.items[j];
            if (slice->variable.type)
                ir_set(builder, &slice->variable,
                       ir_initial_value(builder, candidate->object, slice->start, slice->variable.type));
        }
    }
}

static IrValue *lower(IrBuilder *builder, const IrValue *access)
{
    const Promoter *promoter = builder->state;
    if ((access->op != IR_LOAD && access->op != IR_STORE) || !access->block)
        return NULL;
    Address address = promoter->addresses[access->id];
    const Candidate *candidate = address.object ? &promoter->candidates.items[address.object->id] : NULL;
    if (!candidate || candidate->escapes)
        return NULL;
    IrPiece pieces[LIMIT_INTEGER_BITS / 8];
    uint32_t count = 0;
    int64_t end = address.offset + (int64_t)ir_accessed_type(access)->store_size;
    for (Slice *slice = slice_at(candidate, address.offset); slice->start < end; slice++) {
        int64_t start = 8 * (slice->start - address.offset);
        if (access->op == IR_LOAD)
            pieces[count++] = (IrPiece){ir_get(builder, &slice->variable), start};
        else
            ir_set(builder, &slice->variable,
                   ir_gather(builder, &(IrPiece){access->operands[1], 0}, 1, start, slice->variable.type));
    }
    return access->op == IR_LOAD ? ir_gather(builder, pieces, count, 0, access->type) : ir_nothing(builder);
}

bool promote_objects(Program *program)
{
    IrModule *module = program->module;
    Promoter promoter = {.module = module,
                         .addresses = NEW_ARRAY(module->scratch, Address, module->value_count)};
    LIST_RESERVE(module->scratch, promoter.candidates, (size_t)module->object_count + 1);
    IR_EACH_BLOCK (block, program->function->blocks)
        find_uses(&promoter, block);
    follow_initializers(&promoter);
    for (uint32_t i = 0; i < promoter.reached.count; i++) {
        Candidate *candidate = &promoter.candidates.items[promoter.reached.items[i]->id];
        if (!candidate->escapes)
            make_variables(&promoter, candidate);
    }
    if (!promoter.variable_count)
        return false;
    ir_rewrite(module, program->function,
               &(IrRewrite){.state = &promoter, .lower = lower, .begin = set_initial_values});
    build_ssa(program, promoter.variable_count, false);
    return true;
}
