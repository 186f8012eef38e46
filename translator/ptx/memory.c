/* Loads, stores, atomic operations and fences. Caches change no value, so hints about them are dropped. */
#include <string.h>

#include "desugar/bfloat.h"
#include "ptx/instruction.h"
#include "support/text.h"

enum { LONGEST_DERIVATION = 64 };

/* The address space that the instruction names, or the generic one. */
static uint32_t take_space(Ptx *ptx)
{
    static const uint32_t spaces[] = {
        0, ADDRESS_SPACE_GLOBAL, ADDRESS_SPACE_WORKGROUP, ADDRESS_SPACE_WORKGROUP, 4, 5};
    return spaces[1 + ptx_take_one(ptx, PTX_WORDS("global", "shared", "shared::cta", "const", "local"))];
}

/* Follows sums back to the one pointer that they start from. `pointers` counts those that it meets, and ends
 * above one if it cannot tell. The result is what has been added to the pointer. */
typedef struct Derivation {
    IrValue *pointer;
    unsigned pointers, steps;
} Derivation;

static IrValue *derive(IrBuilder *builder, Derivation *derivation, IrValue *address)
{
    address = ir_resolve(address);
    if (address->op == IR_PTRTOINT) {
        derivation->pointer = ir_resolve(address->operands[0]);
        derivation->pointers++;
        return ir_like(builder, address, 0);
    }
    bool is_resize = address->op == IR_TRUNC || address->op == IR_ZEXT || address->op == IR_SEXT;
    bool is_sum = address->op == IR_ADD || address->op == IR_SUB ||
                  (address->op == IR_OR && address->flags & FLAG_EXACT);
    if ((!is_resize && !is_sum) || address->type->kind != TYPE_INTEGER)
        return address;
    if (++derivation->steps > LONGEST_DERIVATION) {
        derivation->pointers = 2;
        return address;
    }
    unsigned before = derivation->pointers;
    IrValue *first = derive(builder, derivation, address->operands[0]);
    unsigned between = derivation->pointers;
    IrValue *second = is_sum ? derive(builder, derivation, address->operands[1]) : NULL;
    if (derivation->pointers == before)
        return address;
    if (is_resize)
        return ir_resize(builder, first, address->type->bits, true);
    derivation->pointers += address->op == IR_SUB && derivation->pointers > between;
    return ir_binary(builder, address->op == IR_SUB ? IR_SUB : IR_ADD, first, second);
}

/* Only in shared memory does a pointer fit in 32 bits. Some code takes the low half of a generic pointer for
 * one, which here does not say what it points into, so the pointer is looked for first. */
static IrValue *as_pointer(Ptx *ptx, IrValue *address, uint32_t space)
{
    IrBuilder *builder = ptx->builder;
    IrType *type = ir_pointer_type(ptx->module, space);
    if (address->type->kind == TYPE_POINTER)
        return address;
    bool is_whole = ir_total_bits(address->type) >= type->bits;
    Derivation derivation = {0};
    IrValue *offset =
        is_whole && space != ADDRESS_SPACE_WORKGROUP ? NULL : derive(builder, &derivation, address);
    if (derivation.pointers == 1)
        return source_offset(builder, derivation.pointer, offset);
    if (!is_whole)
        fail_at(ptx->module->context, builder->position, "the address in %s is only part of a pointer",
                ptx->statement->spelling);
    return ir_from_bits(builder, ir_to_bits(builder, address), type);
}

static IrValue *read_address(Ptx *ptx, uint32_t space)
{
    const PtxOperand *address = ptx_next(ptx);
    if (address->kind != PTX_ADDRESS)
        ptx_refuse(ptx);
    IrValue *pointer = as_pointer(ptx, ptx_read_as_it_is(ptx, &address->items.items[0]), space);
    for (uint32_t i = 1; i < address->items.count; i++)
        pointer = source_offset(ptx->builder, pointer, ptx_read(ptx, &address->items.items[i], PTX_WORD));
    return pointer;
}

/* The policy, if there is one, is the last operand. */
static void drop_hints(Ptx *ptx)
{
    if (ptx_take(ptx, "L2::cache_hint"))
        ptx_next(ptx);
    ptx_take_one(ptx, PTX_WORDS("ca", "cg", "cs", "lu", "wb", "wt"));
    ptx_take(ptx, "nc");
    for (uint32_t i = 0; i < ptx->statement->modifiers.count; i++) {
        const char **modifier = &ptx->statement->modifiers.items[i];
        if (*modifier && (text_after(*modifier, "L1::") || text_after(*modifier, "L2::")))
            *modifier = NULL;
    }
}

/* Every scope is taken as the device's. */
static uint16_t take_ordering(Ptx *ptx)
{
    ptx_take_one(ptx, PTX_WORDS("cta", "cluster", "gpu", "sys"));
    ptx_take(ptx, "mmio");
    int ordering = ptx_take_one(ptx, PTX_WORDS("weak", "relaxed", "acquire", "release", "acq_rel", "sc"));
    return (ordering > 0 ? FLAG_ATOMIC : 0) | (ordering > 1 ? FLAG_ORDERS : 0);
}

/* Older code polls with loads that pass the first cache by. */
static uint16_t take_access_flags(Ptx *ptx)
{
    bool is_volatile =
        ptx_take(ptx, "volatile") || ptx_take(ptx, "cv") || (ptx->is_volatile && ptx_take(ptx, "cg"));
    return take_ordering(ptx) | (is_volatile ? FLAG_VOLATILE : 0);
}

/* A vector is so many elements, each in a register of its own. */
typedef struct Transfer {
    PtxType type;
    IrType *element;
    uint32_t count, space;
    uint16_t flags;
} Transfer;

static Transfer take_access(Ptx *ptx)
{
    Transfer access = {.type = ptx_take_type(ptx)};
    access.count = 1U << (1 + ptx_take_one(ptx, PTX_WORDS("v2", "v4", "v8")));
    access.space = take_space(ptx);
    access.flags = take_access_flags(ptx);
    access.element = ptx_ir_type(ptx, access.type);
    if (access.type.bits < 8)
        ptx_refuse(ptx);
    return access;
}

static const PtxOperand *elements_of(Ptx *ptx, const Transfer *access, const PtxOperand *operand)
{
    bool is_list = operand->kind == PTX_LIST;
    if ((is_list ? operand->items.count : 1) != access->count)
        ptx_refuse(ptx);
    return is_list ? operand->items.items : operand;
}

/* Each element is accessed alone, as PTX allows. The first has the vector's alignment, so they are joined
 * again. */
static IrValue *access_element(Ptx *ptx, const Transfer *access, IrValue shape, uint32_t index)
{
    uint64_t size = access->element->store_size;
    shape.operands[0] =
        source_offset(ptx->builder, shape.operands[0], ir_word(ptx->builder, (int64_t)(index * size)));
    shape.flags = access->flags;
    shape.alignment_code = ir_alignment_code(size * (index ? index & (0 - index) : access->count));
    return ir_emit(ptx->builder, shape);
}

static void load(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    Transfer access = take_access(ptx);
    const PtxOperand *results = elements_of(ptx, &access, ptx_next(ptx));
    IrValue *pointer = read_address(ptx, access.space);
    for (uint32_t i = 0; i < access.count; i++) {
        IrValue shape = {.op = IR_LOAD, .type = access.element, IR_OPERANDS(pointer)};
        ptx_write(ptx, &results[i], access.type, access_element(ptx, &access, shape, i));
    }
    drop_hints(ptx);
}

static void store(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    Transfer access = take_access(ptx);
    IrValue *pointer = read_address(ptx, access.space);
    const PtxOperand *sources = elements_of(ptx, &access, ptx_next(ptx));
    for (uint32_t i = 0; i < access.count; i++)
        access_element(
            ptx, &access,
            (IrValue){.op = IR_STORE, IR_OPERANDS(pointer, ptx_read(ptx, &sources[i], access.type))}, i);
    drop_hints(ptx);
}

/* How many of a copy's bytes come from its source. A further operand gives that, or says that none does. */
static IrValue *read_source_size(Ptx *ptx, IrValue *size)
{
    uint32_t spare = ptx->statement->operands.count - ptx->operands_taken;
    if (spare <= (strstr(ptx->statement->spelling, "cache_hint") != NULL))
        return size;
    const PtxOperand *operand = ptx_next(ptx);
    if (operand->kind != PTX_NAME || ir_total_bits(ptx_read_as_it_is(ptx, operand)->type) != 1)
        return ptx_read(ptx, operand, PTX_WORD);
    return ir_select(ptx->builder, ptx_read(ptx, operand, PTX_PREDICATE), ir_word(ptx->builder, 0), size);
}

static void copy_words(IrBuilder *builder, IrValue *target, IrValue *source, uint32_t size)
{
    IrType *type = ir_vector_type(builder->module, builder->module->i32, size / 4);
    ir_store(builder, target, ir_load(builder, size > 4 ? type : type->element, source, size), size);
}

/* It may be done at any time until it is waited for, so it is done at once. What the source lacks is zero. */
static void copy(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    IrBuilder *builder = ptx->builder;
    ptx_require_one(ptx, PTX_WORDS("async"));
    if (ptx_take_one(ptx, PTX_WORDS("commit_group", "wait_all", "wait_group")) >= 0) {
        ptx->operands_taken = ptx->statement->operands.count;
        return;
    }
    ptx_require_one(ptx, PTX_WORDS("ca", "cg"));
    ptx_require_one(ptx, PTX_WORDS("shared", "shared::cta"));
    ptx_require_one(ptx, PTX_WORDS("global"));
    IrValue *target = read_address(ptx, ADDRESS_SPACE_WORKGROUP);
    IrValue *source = read_address(ptx, ADDRESS_SPACE_GLOBAL);
    IrValue *size = ptx_read_next(ptx, PTX_WORD);
    if (!ir_is_constant(size, 4) && !ir_is_constant(size, 8) && !ir_is_constant(size, 16))
        ptx_refuse(ptx);
    IrValue *source_size = read_source_size(ptx, size);
    if (source_size->op == IR_CONSTANT && source_size->bits > size->bits)
        ptx_refuse(ptx);
    drop_hints(ptx);

    IrBlock *join = ir_begin_if(builder, ir_icmp(builder, IR_EQ, source_size, size));
    copy_words(builder, target, source, (uint32_t)size->bits);
    ir_end_if(builder, join);
    join = ir_begin_if(builder, ir_icmp(builder, IR_NE, source_size, size));
    PTX_CALL(ptx, PTX_BUILTIN(MEMSET), ptx->module->void_type, target, ir_zero(ptx->module, ptx->module->i8),
             size);
    PTX_CALL(ptx, PTX_BUILTIN(MEMCPY), ptx->module->void_type, target, source, source_size);
    ir_end_if(builder, join);
}

static IrAtomic take_operation(Ptx *ptx, PtxType type)
{
    static const char *const names[] = {"add", "min", "max", "exch", "and", "or", "xor", "inc", "dec", NULL};
    static const IrAtomic on_integers[] = {
        ATOMIC_ADD, ATOMIC_UMIN, ATOMIC_UMAX,           ATOMIC_EXCHANGE,      ATOMIC_AND,
        ATOMIC_OR,  ATOMIC_XOR,  ATOMIC_INCREMENT_WRAP, ATOMIC_DECREMENT_WRAP};
    static const IrAtomic on_signed[] = {ATOMIC_ADD, ATOMIC_SMIN, ATOMIC_SMAX};
    static const IrAtomic on_floats[] = {ATOMIC_FADD, ATOMIC_FMIN, ATOMIC_FMAX};
    uint32_t index = ptx_require_one(ptx, names);
    if (index >= COUNT_OF(on_floats) || type.kind == PTX_UNSIGNED || type.kind == PTX_BITS)
        return on_integers[index];
    return (ptx_is_float(type) ? on_floats : on_signed)[index];
}

static IrValue *update(Ptx *ptx, const Transfer *access, IrAtomic operation, IrValue *pointer,
                       const PtxOperand *source, uint32_t index)
{
    IrValue *operand = ptx_read(ptx, source, access->type);
    if (access->type.kind == PTX_BFLOAT && operation != ATOMIC_EXCHANGE) {
        IrValue *offset = ir_word(ptx->builder, (int64_t)(index * access->element->store_size));
        return bfloat_atomic(ptx->builder, operation, source_offset(ptx->builder, pointer, offset), operand,
                             access->flags);
    }
    IrValue shape = {
        .op = IR_ATOMIC, .variant = operation, .type = operand->type, IR_OPERANDS(pointer, operand)};
    return access_element(ptx, access, shape, index);
}

static IrValue *compare_and_swap(Ptx *ptx, const Transfer *access, IrValue *pointer)
{
    IrValue *expected = ptx_read_next(ptx, access->type);
    IrValue shape = {.op = IR_CMPXCHG,
                     .type = expected->type,
                     IR_OPERANDS(pointer, expected, ptx_read_next(ptx, access->type))};
    return access_element(ptx, access, shape, 0);
}

/* `variant` says whether it has a result. */
static void atomic(Ptx *ptx, const PtxRow *row)
{
    Transfer access = take_access(ptx);
    access.flags &= FLAG_ORDERS;
    ptx_take(ptx, "noftz");
    const PtxOperand *results = row->variant ? elements_of(ptx, &access, ptx_next(ptx)) : NULL;
    IrValue *pointer = read_address(ptx, access.space);
    if (results && access.count == 1 && ptx_take(ptx, "cas")) {
        ptx_write(ptx, results, access.type, compare_and_swap(ptx, &access, pointer));
        return;
    }
    IrAtomic operation = take_operation(ptx, access.type);
    const PtxOperand *sources = elements_of(ptx, &access, ptx_next(ptx));
    for (uint32_t i = 0; i < access.count; i++) {
        IrValue *old = update(ptx, &access, operation, pointer, &sources[i], i);
        if (results)
            ptx_write(ptx, &results[i], access.type, old);
    }
    drop_hints(ptx);
}

static void fence(Ptx *ptx, const PtxRow *row)
{
    ptx_take(ptx, "gl");
    take_ordering(ptx);
    ptx_apply(ptx, row->builtin, ptx->module->void_type, 0, NULL);
}

static void convert_address(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    PtxType type = ptx_take_integer_type(ptx);
    bool is_from_generic = ptx_take(ptx, "to");
    uint32_t space = take_space(ptx);
    const PtxOperand *result = ptx_next(ptx);
    IrValue *pointer = as_pointer(ptx, ptx_read_as_it_is(ptx, ptx_next(ptx)), is_from_generic ? 0 : space);
    pointer =
        source_reinterpret(ptx->builder, pointer, ir_pointer_type(ptx->module, is_from_generic ? space : 0));
    if (pointer->type->bits != type.bits)
        pointer = ir_resize(ptx->builder, ir_to_bits(ptx->builder, pointer), type.bits, false);
    ptx_write(ptx, result, type, pointer);
}

static void test_space(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    static const char *const spaces[] = {"global", "shared", "local", "const", NULL};
    const char *name =
        text_format(ptx->module->scratch, "llvm.nvvm.isspacep.%s", spaces[ptx_require_one(ptx, spaces)]);
    const PtxOperand *result = ptx_next(ptx);
    IrValue *pointer = as_pointer(ptx, ptx_read_as_it_is(ptx, ptx_next(ptx)), 0);
    IrValue *holds = source_intrinsic(ptx->builder, name, ptx->module->i1, 1, &pointer);
    if (!holds)
        ptx_refuse(ptx);
    ptx_write(ptx, result, PTX_PREDICATE, holds);
}

/* It is only ever handed to an access, as a hint. */
static void create_policy(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    PtxType type = ptx_take_integer_type(ptx);
    ptx_write(ptx, ptx_next(ptx), type, ir_zero(ptx->module, ptx_ir_type(ptx, type)));
    ptx->statement->modifiers.count = 0;
    ptx->operands_taken = ptx->statement->operands.count;
}

const PtxRow ptx_memory_rows[] = {
    {"ld", load, .has_effect = true},
    {"ldu", load, .has_effect = true},
    {"st", store, .has_effect = true},
    {"cp", copy, .has_effect = true},
    {"atom", atomic, true, .has_effect = true},
    {"red", atomic, false, .has_effect = true},
    {"membar", fence, .builtin.id = BUILTIN_FENCE, .has_effect = true},
    {"fence", fence, .builtin.id = BUILTIN_FENCE, .has_effect = true},
    {"cvta", .handle = convert_address},
    {"isspacep", .handle = test_space},
    {"createpolicy", .handle = create_policy},
    {0},
};
