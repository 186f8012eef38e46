/* Instructions on memory. In the records, an operand with a star may have its type after it. */
#include "bitcode/decoder.h"

enum { ORDERING_UNORDERED = 1, ORDERING_MONOTONIC = 2, ORDERING_LAST = 6 };

/* An alloca's alignment lies on both sides of three flags. */
enum { ALLOCA_LOW_BITS = 5, ALLOCA_STATES_TYPE = 1 << 6, ALLOCA_HIGH_SHIFT = 8 };

static const IrAtomic atomic_operations[] = {
    ATOMIC_EXCHANGE,       ATOMIC_ADD,         ATOMIC_SUB,          ATOMIC_AND,
    ATOMIC_NAND,           ATOMIC_OR,          ATOMIC_XOR,          ATOMIC_SMAX,
    ATOMIC_SMIN,           ATOMIC_UMAX,        ATOMIC_UMIN,         ATOMIC_FADD,
    ATOMIC_FSUB,           ATOMIC_FMAX,        ATOMIC_FMIN,         ATOMIC_INCREMENT_WRAP,
    ATOMIC_DECREMENT_WRAP, ATOMIC_SUB_IF_ABLE, ATOMIC_SUB_SATURATE, ATOMIC_FMAXIMUM,
    ATOMIC_FMINIMUM};

uint32_t alignment_of_code(const Decoder *decoder, uint64_t code)
{
    enum { LARGEST_CODE = 33 };
    if (code > LARGEST_CODE)
        decoder_fail(decoder, "an alignment is out of range");
    return code ? (uint32_t)1 << MINIMUM(code - 1, 30) : 0;
}

static void set_alignment(const Decoder *decoder, IrValue *shape, uint64_t code)
{
    shape->alignment_code = ir_alignment_code(alignment_of_code(decoder, code));
}

static void take_volatility(Record *record, IrValue *shape)
{
    shape->flags |= record_take(record) ? FLAG_VOLATILE : 0;
}

static void take_ordering(const Decoder *decoder, Record *record, IrValue *shape)
{
    uint64_t ordering = record_take(record);
    if (ordering < ORDERING_UNORDERED || ordering > ORDERING_LAST)
        decoder_fail_as_unknown(decoder, "an atomic ordering", ordering);
    shape->flags |= ordering > ORDERING_MONOTONIC ? FLAG_ORDERS : 0;
}

static void take_ordering_and_scope(const Decoder *decoder, Record *record, IrValue *shape)
{
    take_ordering(decoder, record, shape);
    record_take(record);
}

/* [type, the count's type, the count's own number, alignment and flags, address space?] */
Operand read_alloca(Decoder *decoder, Record *record)
{
    IrValue shape = {.op = IR_ALLOCA, .subject = take_type(decoder, record)->type};
    IrType *count_type = take_type(decoder, record)->type;
    input_push(&decoder->input, take_absolute_operand(decoder, record, count_type));
    uint64_t field = record_take(record);
    if (!(field & ALLOCA_STATES_TYPE))
        decoder_fail_as_old(decoder);
    set_alignment(decoder, &shape,
                  (field & ((1 << ALLOCA_LOW_BITS) - 1)) | (field >> ALLOCA_HIGH_SHIFT & 7)
                                                               << ALLOCA_LOW_BITS);
    shape.type = ir_pointer_type(decoder->module,
                                 checked_space(decoder, record_take_or(record, decoder->stack_space)));
    return finish_instruction(decoder, shape, NULL);
}

/* [alignment, is volatile], and for an atomic one [ordering, scope]. */
static void take_manner(const Decoder *decoder, Record *record, IrValue *shape)
{
    set_alignment(decoder, shape, record_take(record));
    take_volatility(record, shape);
    if (shape->flags & FLAG_ATOMIC)
        take_ordering_and_scope(decoder, record, shape);
}

/* [pointer*, type, manner] */
static Operand take_load(Decoder *decoder, Record *record, uint16_t flags)
{
    push_typed_operand(decoder, record);
    const FileType *written = take_type(decoder, record);
    IrValue shape = {.op = IR_LOAD, .flags = flags, .type = written->type};
    take_manner(decoder, record, &shape);
    return finish_instruction(decoder, shape, written);
}

Operand read_load(Decoder *decoder, Record *record)
{
    return take_load(decoder, record, 0);
}

Operand read_atomic_load(Decoder *decoder, Record *record)
{
    return take_load(decoder, record, FLAG_ATOMIC);
}

/* [pointer*, value*, manner] */
static Operand take_store(Decoder *decoder, Record *record, uint16_t flags)
{
    push_typed_operand(decoder, record);
    push_typed_operand(decoder, record);
    IrValue shape = {.op = IR_STORE, .flags = flags};
    take_manner(decoder, record, &shape);
    return finish_instruction(decoder, shape, NULL);
}

Operand read_store(Decoder *decoder, Record *record)
{
    return take_store(decoder, record, 0);
}

Operand read_atomic_store(Decoder *decoder, Record *record)
{
    return take_store(decoder, record, FLAG_ATOMIC);
}

/* [operation, is volatile, ordering, scope, alignment?] */
static Operand finish_atomic(Decoder *decoder, Record *record, const FileType *written)
{
    uint64_t operation = record_take(record);
    if (operation >= COUNT_OF(atomic_operations))
        decoder_fail_as_unknown(decoder, "an atomic operation", operation);
    IrValue shape = {.op = IR_ATOMIC, .variant = (uint8_t)atomic_operations[operation]};
    take_volatility(record, &shape);
    take_ordering_and_scope(decoder, record, &shape);
    set_alignment(decoder, &shape, record_take_or(record, 0));
    return finish_instruction(decoder, shape, written);
}

/* [pointer*, value*, ...] */
Operand read_atomic(Decoder *decoder, Record *record)
{
    push_typed_operand(decoder, record);
    return finish_atomic(decoder, record, push_typed_operand(decoder, record).written);
}

static IrType *addressed_type(const IrValue *address)
{
    IrType *type = address->subject;
    for (uint32_t i = 2; i < address->operand_count; i++) {
        uint64_t index = 0;
        ir_get_constant(address->operands[i], &index);
        if (!ir_is_composite(type) || (type->kind == TYPE_STRUCT && index >= type->count))
            return NULL;
        type = ir_member_type(type, index);
    }
    return type;
}

/* What a typed pointer points at, or NULL. The file states the type of any pointer that is not made by one of
 * these. */
static IrType *pointee_of(Decoder *decoder, Operand pointer)
{
    const IrValue *value = pointer.value;
    if (pointer.written)
        return type_pointee(decoder, pointer.written);
    for (unsigned steps = 0; steps < LIMIT_NESTING && (value->op == IR_SELECT || value->op == IR_FREEZE);
         steps++)
        value = value->operands[value->op == IR_SELECT];
    if (value->op == IR_GEP)
        return addressed_type(value);
    return value->op == IR_ALLOCA ? value->subject : value->op == IR_SYMBOL ? value->symbol->type : NULL;
}

/* Up to LLVM 12: [pointer*, value, ...] */
Operand read_atomic_of_pointee(Decoder *decoder, Record *record)
{
    push_operand(decoder, record, pointee_of(decoder, push_typed_operand(decoder, record)));
    return finish_atomic(decoder, record, NULL);
}

/* [pointer*, expected*, new, is volatile, ordering, scope, ordering on failure, is weak, alignment?] */
Operand read_compare_exchange(Decoder *decoder, Record *record)
{
    push_typed_operand(decoder, record);
    IrType *type = push_typed_operand(decoder, record).value->type;
    push_operand(decoder, record, type);
    IrValue shape = {.op = IR_CMPXCHG, .type = input_exchange_type(&decoder->input, type)};
    take_volatility(record, &shape);
    take_ordering_and_scope(decoder, record, &shape);
    take_ordering(decoder, record, &shape);
    record_take(record);
    set_alignment(decoder, &shape, record_take_or(record, 0));
    return finish_instruction(decoder, shape, NULL);
}

/* [ordering, scope] */
Operand read_fence(Decoder *decoder, Record *record)
{
    IrValue shape = {.op = IR_FENCE};
    take_ordering_and_scope(decoder, record, &shape);
    return finish_instruction(decoder, shape, NULL);
}
