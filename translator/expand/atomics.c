/* Vulkan has integer atomics of 32 and 64 bits, and some devices can add floats. Every other kind is a
 * compare-and-swap loop on the word that holds the value. */
#include "construct/combine.h"
#include "expand/expander.h"
#include "ir/atomic.h"
#include "support/number.h"

/* A value within an atomic word. */
typedef struct WordField {
    IrValue *word;  /* Its address. */
    IrType *holder; /* The word's type. */
    IrValue *shift;
} WordField;

static bool fits_a_word(const IrType *type)
{
    return is_power_of_two(type->store_size) && type->store_size <= 8;
}

static IrValue *refuse_size(Expander *expander, IrType *type)
{
    return expand_refusal(expander, type, "an atomic operation must be on 1, 2, 4 or 8 bytes");
}

static WordField locate(IrBuilder *builder, IrValue *pointer, const IrType *type)
{
    IrType *holder = type->store_size == 8 ? builder->module->i64 : builder->module->i32;
    if (type->store_size >= 4)
        return (WordField){pointer, holder, ir_zero(builder->module, holder)};
    IrValue *within = ir_with(builder, IR_AND, ir_unary(builder, IR_PTROFFSET, pointer), 3);
    IrValue *word = ir_index(builder, pointer, ir_negate(builder, within), 1);
    return (WordField){word, holder, ir_with(builder, IR_SHL, within, 3)};
}

static IrValue *access_word(IrBuilder *builder, IrValue shape, uint16_t flags)
{
    shape.flags = FLAG_ATOMIC | (flags & FLAG_ORDERS);
    shape.alignment_code = ir_alignment_code(ir_accessed_type(&shape)->store_size);
    return ir_emit(builder, shape);
}

static IrValue *read_field(IrBuilder *builder, const WordField *field, IrValue *word, IrType *type)
{
    return ir_reinterpret(builder, ir_binary(builder, IR_LSHR, word, field->shift), type);
}

static void fence_if_ordered(IrBuilder *builder, uint16_t flags)
{
    if (flags & FLAG_ORDERS)
        ir_emit(builder, (IrValue){.op = IR_FENCE});
}

/* With `expected`, the value changes only if it equals that. Only the trip that succeeds needs ordering, and
 * a fence on each side of the loop gives it that. */
static IrValue *update_in_loop(IrBuilder *builder, IrAtomic operation, IrValue *pointer, IrValue *operand,
                               IrValue *expected, uint16_t flags)
{
    WordField field = locate(builder, pointer, operand->type);
    fence_if_ordered(builder, flags);
    IrValue *first =
        access_word(builder, (IrValue){.op = IR_LOAD, .type = field.holder, IR_OPERANDS(field.word)}, 0);
    IrLoop loop = ir_begin_loop(builder, 1, &first);
    IrValue *word = loop.variables[0];
    IrValue *old = read_field(builder, &field, word, operand->type);
    IrValue *updated = ir_combine(builder, operation, old, operand);
    if (expected)
        updated = ir_select(builder, ir_icmp(builder, IR_EQ, old, expected), updated, old);

    IrValue *mask =
        ir_constant(builder->module, field.holder, low_mask(8 * (unsigned)operand->type->store_size));
    IrValue *others = ir_and(builder, word, ir_not(builder, ir_binary(builder, IR_SHL, mask, field.shift)));
    IrValue *desired =
        ir_or(builder, others,
              ir_binary(builder, IR_SHL, ir_reinterpret(builder, updated, field.holder), field.shift));
    IrValue *seen = access_word(
        builder, (IrValue){.op = IR_CMPXCHG, .type = field.holder, IR_OPERANDS(field.word, word, desired)},
        0);
    ir_loop_while(builder, &loop, ir_icmp(builder, IR_NE, seen, word));
    ir_end_loop(builder, &loop, &seen);
    fence_if_ordered(builder, flags);
    return old;
}

static bool is_whole_word(const IrType *type)
{
    uint32_t bits = ir_total_bits(type);
    return bits == 32 || bits == 64;
}

static IrValue *as_word(IrBuilder *builder, IrValue *value)
{
    return ir_reinterpret(builder, value,
                          ir_integer_type(builder->module, 8 * (uint32_t)value->type->store_size));
}

IrValue *expand_atomic(Expander *expander, IrAtomic operation, IrValue *pointer, IrValue *operand,
                       uint16_t flags)
{
    IrBuilder *builder = &expander->builder;
    if (!fits_a_word(operand->type))
        return refuse_size(expander, operand->type);
    flags = expander->entry->needs_ordering ? flags : 0;
    bool adds_floats =
        (operation == ATOMIC_FADD || operation == ATOMIC_FSUB) && operand->type == builder->module->f32;
    if (adds_floats &&
        builder->module->target.traits & (FEATURE_BUFFER_FLOAT_ATOMICS | FEATURE_SHARED_FLOAT_ATOMICS)) {
        IrValue *term = operation == ATOMIC_FSUB ? ir_unary(builder, IR_FNEG, operand) : operand;
        return access_word(
            builder,
            (IrValue){
                .op = IR_ATOMIC, .variant = ATOMIC_FADD, .type = term->type, IR_OPERANDS(pointer, term)},
            flags);
    }
    if (!ir_atomics[operation].is_native || !is_whole_word(operand->type))
        return update_in_loop(builder, operation, pointer, operand, NULL, flags);
    IrValue *word = as_word(builder, operand);
    IrValue shape = {.op = IR_ATOMIC, .variant = operation, .type = word->type, IR_OPERANDS(pointer, word)};
    return ir_reinterpret(builder, access_word(builder, shape, flags), operand->type);
}

IrValue *expand_compare_exchange(Expander *expander, IrValue *pointer, IrValue *expected, IrValue *desired,
                                 uint16_t flags)
{
    IrBuilder *builder = &expander->builder;
    if (!fits_a_word(desired->type))
        return refuse_size(expander, desired->type);
    if (!is_whole_word(desired->type))
        return update_in_loop(builder, ATOMIC_EXCHANGE, pointer, desired, expected, flags);
    IrValue *word = as_word(builder, expected);
    IrValue shape = {
        .op = IR_CMPXCHG, .type = word->type, IR_OPERANDS(pointer, word, as_word(builder, desired))};
    return ir_reinterpret(builder, access_word(builder, shape, flags), desired->type);
}

IrValue *expand_atomic_load(Expander *expander, IrType *type, IrValue *pointer, uint16_t flags)
{
    IrBuilder *builder = &expander->builder;
    if (!fits_a_word(type))
        return refuse_size(expander, type);
    WordField field = locate(builder, pointer, type);
    IrValue *word =
        access_word(builder, (IrValue){.op = IR_LOAD, .type = field.holder, IR_OPERANDS(field.word)}, flags);
    return read_field(builder, &field, word, type);
}

void expand_atomic_store(Expander *expander, IrValue *pointer, IrValue *value, uint16_t flags)
{
    IrBuilder *builder = &expander->builder;
    if (is_whole_word(value->type))
        access_word(builder, (IrValue){.op = IR_STORE, IR_OPERANDS(pointer, as_word(builder, value))}, flags);
    else
        expand_atomic(expander, ATOMIC_EXCHANGE, pointer, value, flags);
}
