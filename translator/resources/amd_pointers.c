/* Pointers that only amdgcn has.
 *
 * The reader gives those of address spaces 8, 7 and 9 as vectors of four, five and six words: a buffer's
 * descriptor, then an offset, then a record's number. The instructions that take them are restated here.
 *
 * A shader gets its tables as 32-bit pointers, and widens one by putting a fixed word above it. That is only
 * a cast. */
#include "ir/steps.h"
#include "resources/amd_buffer.h"
#include "resources/resources.h"

enum { OFFSET_LANE = 4, INDEX_LANE = 5, MOST_WORDS = 6, LONGEST_CHAIN = 4 };

static bool is_buffer_pointer(const IrType *type)
{
    return type->kind == TYPE_VECTOR && type->element->kind == TYPE_INTEGER && type->element->bits == 32 &&
           type->count >= BUFFER_WORDS && type->count <= MOST_WORDS;
}

static bool calls(const IrValue *instruction, const char *intrinsic)
{
    const char *name = amd_intrinsic_name(instruction);
    return name && amd_take(&name, intrinsic);
}

/* A constant, or what is left of the program counter. */
static bool is_fixed(const IrValue *value)
{
    for (int i = 0; i < LONGEST_CHAIN; i++) {
        if (value->op == IR_BITCAST || (value->op == IR_AND && !value->operands[1]->block))
            value = value->operands[0];
    }
    return !value->block || calls(value, "s.getpc");
}

/* The i32 below a fixed word, or NULL. */
static IrValue *low_word_of(const IrValue *address)
{
    for (uint32_t i = 0; address->op == IR_OR && i < 2; i++) {
        const IrValue *low = address->operands[i];
        if (low->op == IR_ZEXT && low->operands[0]->type->bits == 32 && is_fixed(address->operands[1 - i]) &&
            !(address->operands[1 - i]->op == IR_CONSTANT && (uint32_t)address->operands[1 - i]->bits))
            return low->operands[0];
    }
    const IrValue *pair = address->op == IR_BITCAST ? address->operands[0] : address;
    if (pair->op == IR_INSERT_ELEMENT && ir_is_constant(pair->operands[2], 1) && !pair->operands[1]->block)
        pair = pair->operands[0];
    bool has_low =
        pair->op == IR_INSERT_ELEMENT && pair->type->count == 2 && ir_is_constant(pair->operands[2], 0);
    return has_low && is_fixed(pair->operands[0]) && pair->operands[1]->type->kind == TYPE_INTEGER
               ? pair->operands[1]
               : NULL;
}

static IrValue *widen(IrBuilder *builder, const IrValue *cast)
{
    IrValue *low = ir_resolve(low_word_of(cast->operands[0]));
    IrValue *pointer =
        low->op == IR_PTRTOINT
            ? ir_resolve(low->operands[0])
            : ir_from_bits(builder, low, ir_pointer_type(builder->module, ADDRESS_SPACE_NARROW_CONSTANT));
    return source_reinterpret(builder, pointer, cast->type);
}

bool is_amd_pointer_operation(const ResourcePlan *plan, const IrValue *instruction)
{
    if (instruction->op == IR_CALL)
        return calls(instruction, "make.buffer.rsrc") || (plan->is_shader && calls(instruction, "s.getpc"));
    if (instruction->op == IR_INTTOPTR)
        return plan->is_shader && instruction->type->bits == 64 &&
               instruction->operands[0]->type->bits == 64 && low_word_of(instruction->operands[0]);
    bool takes_pointer = instruction->op == IR_GEP || instruction->op == IR_ADDRSPACECAST ||
                         ir_has(instruction, OP_ACCESSES) ||
                         (instruction->op == IR_ICMP && instruction->type->kind != TYPE_VECTOR);
    return takes_pointer && is_buffer_pointer(instruction->operands[0]->type);
}

static _Noreturn void refuse(IrBuilder *builder, const char *what)
{
    fail_at(builder->module->context, builder->position, "%s is not supported", what);
}

static void split(IrBuilder *builder, IrValue *pointer, IrValue *words[MOST_WORDS])
{
    for (uint32_t i = 0; i < MOST_WORDS; i++)
        words[i] = i < pointer->type->count ? source_member(builder, pointer, i) : ir_word(builder, 0);
}

/* No handle has all its bits set, so one that goes astray is refused. */
static IrValue *make_descriptor(IrBuilder *builder, const IrValue *call)
{
    if (call->operand_count != 5 || call->operands[0]->type->kind != TYPE_POINTER ||
        !is_buffer_pointer(call->type))
        refuse_operands(builder, call);
    IrValue *zero = ir_word(builder, 0);
    IrValue *records = call->operands[2];
    if (records->type->bits == 64)
        records = source_builtin(builder, (Builtin){.id = BUILTIN_CONVERT, .saturates = true}, zero->type, 1,
                                 &records);
    IrValue *stride =
        ir_with(builder, IR_SHL, ir_resize(builder, call->operands[1], 32, false), STRIDE_SHIFT);
    return source_compose(
        builder, call->type,
        (IrValue *[]){ir_word(builder, HANDLE_MASK), stride, records, call->operands[3], zero, zero});
}

static IrValue *step(IrBuilder *builder, const IrValue *gep)
{
    IrValue *words[MOST_WORDS];
    split(builder, gep->operands[0], words);
    const IrType *type = NULL;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        IrValue *index = gep->operands[i];
        bool is_member = type && type->kind == TYPE_STRUCT;
        if (index->type->kind != TYPE_INTEGER || (type && !ir_is_composite(type)) ||
            (is_member && (index->op != IR_CONSTANT || index->bits >= type->count)))
            refuse(builder, "this step from a buffer pointer");
        IrStep next = ir_step(gep, type, index);
        IrValue *bytes = next.is_member ? ir_word(builder, (int64_t)next.bytes)
                                        : ir_with(builder, IR_MUL, ir_resize(builder, index, 32, true),
                                                  (int64_t)next.bytes);
        words[OFFSET_LANE] = ir_add(builder, words[OFFSET_LANE], bytes);
        type = next.type;
    }
    return source_compose(builder, gep->type, words);
}

static IrValue *cast(IrBuilder *builder, const IrValue *instruction)
{
    IrValue *words[MOST_WORDS];
    if (!is_buffer_pointer(instruction->type))
        refuse(builder, "a cast from a buffer pointer to an ordinary one");
    split(builder, instruction->operands[0], words);
    return source_compose(builder, instruction->type, words);
}

/* Two pointers into one buffer are ordered by their offsets. */
static IrValue *compare(IrBuilder *builder, const IrValue *comparison)
{
    IrValue *left[MOST_WORDS];
    IrValue *right[MOST_WORDS];
    split(builder, comparison->operands[0], left);
    split(builder, comparison->operands[1], right);
    IrValue *result = ir_icmp(builder, comparison->variant, left[OFFSET_LANE], right[OFFSET_LANE]);
    for (uint32_t i = 0; (comparison->variant == IR_EQ || comparison->variant == IR_NE) && i < MOST_WORDS;
         i++)
        result = ir_binary(builder, comparison->variant == IR_EQ ? IR_AND : IR_OR, result,
                           ir_icmp(builder, comparison->variant, left[i], right[i]));
    return result;
}

static IrValue *access(IrBuilder *builder, const IrValue *instruction, IrValue *base)
{
    IrValue *pointer = instruction->operands[0];
    IrType *type = ir_accessed_type(instruction);
    if (pointer->type->count == BUFFER_WORDS)
        refuse(builder,
               "on amdgcn addrspace(8) is a descriptor, not a constant buffer, so an access through it");
    IrValue *index = pointer->type->count > INDEX_LANE ? source_member(builder, pointer, INDEX_LANE) : NULL;
    Buffer buffer = buffer_open(builder, pointer, base, (HandleUse){0}, index,
                                source_member(builder, pointer, OFFSET_LANE));
    buffer.alignment = ir_alignment(instruction, type->alignment);
    buffer.flags = instruction->flags;
    if (instruction->op == IR_LOAD)
        return buffer_load(&buffer, type);
    if (instruction->op == IR_STORE) {
        buffer_store(&buffer, instruction->operands[1]);
        return NULL;
    }
    IrValue atomic = *instruction;
    atomic.operands =
        arena_copy(builder->module->scratch, atomic.operands, atomic.operand_count * sizeof(IrValue *));
    return buffer_update(&buffer, atomic);
}

IrValue *restate_amd_pointer(IrBuilder *builder, const IrValue *instruction, IrValue *base)
{
    switch (instruction->op) {
    case IR_CALL:
        return calls(instruction, "s.getpc") ? ir_undefined(builder->module, instruction->type)
                                             : make_descriptor(builder, instruction);
    case IR_INTTOPTR: return widen(builder, instruction);
    case IR_GEP: return step(builder, instruction);
    case IR_ADDRSPACECAST: return cast(builder, instruction);
    case IR_ICMP: return compare(builder, instruction);
    default: return access(builder, instruction, base);
    }
}

/* A made descriptor has no room for a pointer that both the translator and the reference can follow. So each
 * access must be seen to go through one alone, by way of casts, steps, selects and phis. */
typedef struct Maker {
    Arena *arena;
    Map *bases; /* A value that may come from several, or from anywhere else, is its own. */
    bool has_changed;
} Maker;

static bool only_passes_on(const IrValue *value)
{
    return value->op == IR_GEP || value->op == IR_ADDRSPACECAST || value->op == IR_BITCAST ||
           value->op == IR_SELECT || value->op == IR_FREEZE ||
           (value->op == IR_PARAMETER && value->block->index);
}

static void flow(Maker *maker, IrValue *from, IrValue *to)
{
    IrValue *base = calls(from, "make.buffer.rsrc") ? from : map_get(maker->bases, from->id);
    if (!base && from->block && only_passes_on(from))
        return;
    base = base && calls(base, "make.buffer.rsrc") ? base : to;
    void **known = map_place(maker->arena, maker->bases, to->id);
    IrValue *merged = *known && *known != base ? to : base;
    maker->has_changed |= *known != merged;
    *known = merged;
}

static void flow_through(Maker *maker, IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        for (uint32_t i = 0; only_passes_on(instruction) && i < instruction->operand_count; i++) {
            if (is_buffer_pointer(instruction->operands[i]->type))
                flow(maker, instruction->operands[i], instruction);
        }
    }
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const IrEdge *edge = &block->exit.edges[i];
        for (uint32_t j = 0; j < edge->arguments.count; j++) {
            if (is_buffer_pointer(edge->arguments.items[j]->type))
                flow(maker, edge->arguments.items[j], edge->target->parameters.items[j]);
        }
    }
}

/* An intrinsic's descriptor is its last argument of that type, since its data comes first. */
static const IrValue *descriptor_in(const IrValue *instruction)
{
    if (ir_has(instruction, OP_ACCESSES))
        return instruction->operands[0];
    for (uint32_t i = instruction->operand_count; instruction->op == IR_CALL && i-- > 0;) {
        if (is_buffer_pointer(instruction->operands[i]->type))
            return instruction->operands[i];
    }
    return NULL;
}

void find_made_descriptors(IrModule *module, const IrFunction *function, Map *bases)
{
    Map makers = {0};
    Maker maker = {module->scratch, &makers, true};
    for (uint32_t i = 0; i < function->blocks.count; i++)
        function->blocks.items[i]->index = i;
    while (maker.has_changed) {
        maker.has_changed = false;
        IR_EACH_BLOCK (block, function->blocks)
            flow_through(&maker, block);
    }
    IR_EACH_BLOCK (block, function->blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            const IrValue *source = descriptor_in(instruction);
            source = source && !calls(source, "make.buffer.rsrc") ? map_get(&makers, source->id) : source;
            if (source && calls(source, "make.buffer.rsrc") &&
                source->operands[0]->type->kind == TYPE_POINTER)
                *map_place(module->scratch, bases, instruction->id) = source->operands[0];
        }
    }
}
