/* Constants, and the addresses of globals.
 *
 * A constant with operands is made anew at each use, as it is in text. It then has the position of that use,
 * and is a tree however its parts are shared in the file, so the limits on nesting and memory bound every
 * later walk over it. */
#include <string.h>

#include "bitcode/decoder.h"

enum ConstantCode {
    CODE_SET_TYPE = 1,
    CODE_ZERO = 2,
    CODE_UNDEFINED = 3,
    CODE_INTEGER = 4,
    CODE_WIDE_INTEGER = 5,
    CODE_FLOAT = 6,
    CODE_AGGREGATE = 7,
    CODE_BYTES = 8,
    CODE_TERMINATED_BYTES = 9,
    CODE_BLOCK_ADDRESS = 21,
    CODE_NUMBERS = 22,
    CODE_ASSEMBLY_3 = 23, /* By the version of LLVM that first wrote each. */
    CODE_POISON = 26,
    CODE_LOCAL_EQUIVALENT = 27,
    CODE_ASSEMBLY_13 = 28,
    CODE_UNCHECKED = 29,
    CODE_ASSEMBLY_14 = 30,
    CODE_SIGNED_POINTER = 33,
    CODE_SIGNED_POINTER_22 = 34,
};

enum { ASSEMBLY_IS_VOLATILE = 1, LIMB_COUNT = LIMIT_INTEGER_BITS / 32 };

typedef IrValue *ConstantMaker(Decoder *decoder, Record *record, IrType *type);

void read_constants(Decoder *decoder, StreamBlock block, Arena *arena)
{
    uint64_t type = NO_TYPE;
    for (Record record; stream_next_record(&block, &record);) {
        if (record.code == CODE_SET_TYPE) {
            type = record_take_below(&record, decoder->types.count, "a type is not defined");
            continue;
        }
        Slot slot = {.constant = record_keep(arena, record), .constant_type = (uint32_t)type};
        LIST_PUSH(decoder->module->arena, decoder->values, slot);
    }
}

int64_t small_integer_in(const Slot *slot)
{
    Record record = slot->constant;
    return record.code == CODE_INTEGER ? record_take_signed(&record) : 0;
}

static void expect_type(Decoder *decoder, bool fits, const IrType *type)
{
    if (!fits)
        input_fail_on_type(&decoder->input, decoder_position(decoder), type);
}

/* LLVM may write one number for all the lanes of a vector. */
static IrValue *in_every_lane(Decoder *decoder, IrType *type, IrValue *lane)
{
    return type == lane->type ? lane : input_splat(&decoder->input, type, lane, decoder_position(decoder));
}

static IrValue *make_zero(Decoder *decoder, Record *record, IrType *type)
{
    (void)record;
    return input_zero(&decoder->input, type);
}

static IrValue *make_undefined(Decoder *decoder, Record *record, IrType *type)
{
    (void)record;
    return ir_undefined(decoder->module, type);
}

/* Words from the lowest up, as many as are not zero. */
static IrValue *take_wide_integer(Decoder *decoder, Record *record, IrType *type)
{
    uint32_t limbs[LIMB_COUNT] = {0};
    for (uint32_t i = 0; record->count && i < LIMB_COUNT; i += 2) {
        uint64_t word = (uint64_t)record_take_signed(record);
        limbs[i] = (uint32_t)word;
        limbs[i + 1] = (uint32_t)(word >> 32);
    }
    return type->bits > 64 ? ir_wide_constant(decoder->module, type, limbs)
                           : ir_constant(decoder->module, type, limbs[0] | (uint64_t)limbs[1] << 32);
}

static IrValue *make_integer(Decoder *decoder, Record *record, IrType *type)
{
    IrType *scalar = ir_scalar_type(type);
    if (input_is_foreign_number(scalar))
        return input_foreign_number(&decoder->input, type, NULL, decoder_position(decoder));
    expect_type(decoder, scalar->kind == TYPE_INTEGER, type);
    return in_every_lane(decoder, type,
                         record->code == CODE_INTEGER
                             ? ir_signed_constant(decoder->module, scalar, record_take_signed(record))
                             : take_wide_integer(decoder, record, scalar));
}

/* The bits as an i128, or NULL. An x86_fp80 has its upper 64 bits first, and an fp128 its lower. */
static IrValue *take_long_double(Decoder *decoder, Record *record, const IrType *type)
{
    bool is_x86 = strcmp(type->name, "x86_fp80") == 0;
    if (!is_x86 && strcmp(type->name, "fp128") != 0)
        return NULL;
    uint64_t first = record_take(record);
    uint64_t second = record_take(record);
    uint64_t low = is_x86 ? first << 16 | (second & UINT16_MAX) : first;
    uint64_t high = is_x86 ? first >> 48 : second;
    const uint32_t limbs[] = {(uint32_t)low, (uint32_t)(low >> 32), (uint32_t)high, (uint32_t)(high >> 32)};
    return ir_wide_constant(decoder->module, ir_integer_type(decoder->module, 128), limbs);
}

/* A bfloat is an integer here. */
static bool is_plain_number(const IrType *type)
{
    return (type->kind == TYPE_FLOAT || type->kind == TYPE_INTEGER) && type->bits <= 64;
}

static IrValue *make_float(Decoder *decoder, Record *record, IrType *type)
{
    IrType *scalar = ir_scalar_type(type);
    if (scalar->kind == TYPE_FOREIGN)
        return input_foreign_number(&decoder->input, type,
                                    scalar == type ? take_long_double(decoder, record, type) : NULL,
                                    decoder_position(decoder));
    expect_type(decoder, is_plain_number(scalar), type);
    return in_every_lane(decoder, type, ir_constant(decoder->module, scalar, record_take(record)));
}

/* Of the numbers of other constants, or else of the bits of each element. */
static IrValue *make_composite(Decoder *decoder, Record *record, IrType *type)
{
    Input *input = &decoder->input;
    expect_type(decoder, ir_is_composite(type) && record->count == type->count, type);
    InputComposite composite = input_begin_composite(input, type);
    for (uint64_t i = 0; i < type->count; i++) {
        IrType *wanted = ir_member_type(type, i);
        expect_type(decoder, record->code == CODE_AGGREGATE || is_plain_number(wanted), type);
        if (record->code == CODE_NUMBERS && composite.takes_numbers) {
            input_add_number(input, &composite, record_take(record));
            continue;
        }
        IrValue *member = record->code == CODE_AGGREGATE
                              ? constant_numbered(decoder, record_take(record))
                              : ir_constant(decoder->module, wanted, record_take(record));
        expect_type(decoder, member->type == wanted, wanted);
        input_add_member(input, &composite, member);
    }
    return input_finish_composite(input, &composite, decoder_position(decoder));
}

static IrValue *make_bytes(Decoder *decoder, Record *record, IrType *type)
{
    IrModule *module = decoder->module;
    uint64_t length = (uint64_t)record->count + (record->code == CODE_TERMINATED_BYTES);
    expect_type(decoder, type->kind == TYPE_ARRAY && type->element == module->i8 && type->count == length,
                type);
    char *bytes = arena_allocate(module->arena, length + 1, 1);
    for (uint32_t i = 0; record->count; i++)
        bytes[i] = (char)record_take(record);
    return ir_intern(module, &(IrValue){.op = IR_BYTES, .type = type, .text = bytes});
}

/* [type since LLVM 14, flags, length, text, length, constraints] */
static IrValue *make_assembly(Decoder *decoder, Record *record, IrType *type)
{
    Arena *arena = decoder->module->arena;
    record_skip(record, record->code == CODE_ASSEMBLY_14);
    bool is_volatile = record_take(record) & ASSEMBLY_IS_VOLATILE;
    const char *text = record_take_text(record, arena, record_take(record));
    const char *constraints = record_take_text(record, arena, record_take(record));
    return input_assembly(&decoder->input, type, text, constraints, is_volatile);
}

/* [type, function]. `dso_local_equivalent` and `no_cfi` only qualify it. */
static IrValue *make_qualified(Decoder *decoder, Record *record, IrType *type)
{
    (void)type;
    record_skip(record, 1);
    return constant_numbered(decoder, record_take(record));
}

static IrValue *make_unsupported(Decoder *decoder, Record *record, IrType *type)
{
    return input_unsupported(&decoder->input, type, decoder_position(decoder),
                             record->code == CODE_BLOCK_ADDRESS ? "blockaddress" : "ptrauth");
}

static ConstantMaker *const makers[] = {
    [CODE_ZERO] = make_zero,
    [CODE_UNDEFINED] = make_undefined,
    [CODE_POISON] = make_undefined,
    [CODE_INTEGER] = make_integer,
    [CODE_WIDE_INTEGER] = make_integer,
    [CODE_FLOAT] = make_float,
    [CODE_AGGREGATE] = make_composite,
    [CODE_NUMBERS] = make_composite,
    [CODE_BYTES] = make_bytes,
    [CODE_TERMINATED_BYTES] = make_bytes,
    [CODE_ASSEMBLY_3] = make_assembly,
    [CODE_ASSEMBLY_13] = make_assembly,
    [CODE_ASSEMBLY_14] = make_assembly,
    [CODE_LOCAL_EQUIVALENT] = make_qualified,
    [CODE_UNCHECKED] = make_qualified,
    [CODE_BLOCK_ADDRESS] = make_unsupported,
    [CODE_SIGNED_POINTER] = make_unsupported,
    [CODE_SIGNED_POINTER_22] = make_unsupported,
};

static Operand make_constant(Decoder *decoder, Slot *slot)
{
    const FileType *written =
        slot->constant_type == NO_TYPE ? NULL : type_numbered(decoder, slot->constant_type);
    IrType *type = written ? written->type : decoder->module->i32;
    Record record = slot->constant;
    ConstantMaker *make = record.code < COUNT_OF(makers) ? makers[record.code] : NULL;
    expect_type(decoder, input_is_value_type(type), type);
    input_descend(&decoder->input, decoder_position(decoder));
    IrValue *value = make ? make(decoder, &record, type) : make_expression(decoder, &record, type, written);
    /* Types hold no constants, so only constants are around this one. */
    input_check_constant_depth(&decoder->input, value, --decoder->input.depth, decoder_position(decoder));
    expect_type(decoder, value->type == type, type);
    if (!value->operand_count && !value->position && value->op != IR_SYMBOL)
        slot->operand = (Operand){value, written};
    return (Operand){value, written};
}

static Operand address_of(Decoder *decoder, const Global *global)
{
    IrModule *module = decoder->module;
    input_reach(&decoder->input, global->symbol);
    IrType *type = ir_pointer_type(module, global->address_space);
    return (Operand){
        .value = ir_intern(module, &(IrValue){.op = IR_SYMBOL, .type = type, .symbol = global->symbol})};
}

Operand callee_numbered(Decoder *decoder, uint64_t number)
{
    if (number >= decoder->values.count)
        decoder_fail(decoder, "a value is not defined");
    Slot *slot = &decoder->values.items[number];
    if (slot->operand.value)
        return slot->operand;
    return slot->global ? address_of(decoder, slot->global) : make_constant(decoder, slot);
}

Operand value_numbered(Decoder *decoder, uint64_t number)
{
    Operand operand = callee_numbered(decoder, number);
    const IrValue *value = operand.value;
    if (value->op == IR_SYMBOL)
        value->symbol->is_address_taken = true;
    if (value->op == IR_UNSUPPORTED && value->variant)
        decoder_fail(decoder, "inline assembly is used other than in a call");
    return operand;
}

IrValue *constant_numbered(Decoder *decoder, uint64_t number)
{
    IrValue *value = value_numbered(decoder, number).value;
    if (value->block)
        decoder_fail(decoder, "a constant depends on an instruction");
    return value;
}
