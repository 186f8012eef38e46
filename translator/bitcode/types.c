/* The table of types. */
#include "bitcode/decoder.h"
#include "support/text.h"

enum TypeCode {
    CODE_COUNT_OF_TYPES = 1,
    CODE_OPAQUE = 6,
    CODE_INTEGER = 7,
    CODE_TYPED_POINTER = 8,
    CODE_ARRAY = 11,
    CODE_VECTOR = 12,
    CODE_STRUCT = 18,
    CODE_NAME = 19,
    CODE_NAMED_STRUCT = 20,
    CODE_FUNCTION = 21,
    CODE_BFLOAT = 23,
    CODE_POINTER = 25,
    CODE_TARGET = 26,
};

static const char *const simple_types[] = {
    [2] = "void",      [3] = "float",     [4] = "double", [5] = "label",
    [10] = "half",     [13] = "x86_fp80", [14] = "fp128", [15] = "ppc_fp128",
    [16] = "metadata", [17] = "x86_mmx",  [22] = "token", [CODE_BFLOAT] = "bfloat",
    [24] = "x86_amx"};

void read_types(Decoder *decoder, StreamBlock block)
{
    Arena *arena = decoder->module->arena;
    const char *name = "";
    for (Record record; stream_next_record(&block, &record);) {
        if (record.code == CODE_NAME) {
            name = record_take_text(&record, arena, record.count);
        } else if (record.code != CODE_COUNT_OF_TYPES) {
            FileType type = {.record = record_keep(arena, record), .name = name};
            LIST_PUSH(arena, decoder->types, type);
            name = "";
        }
    }
}

static IrType *take_member(Decoder *decoder, Record *record)
{
    IrType *type = take_type(decoder, record)->type;
    input_check_member_type(&decoder->input, type, decoder_position(decoder));
    return type;
}

/* The members of a struct, or the parameters of a function. */
static IrType *take_members(Decoder *decoder, Record *record, IrType shape)
{
    shape.count = record->count;
    shape.members = NEW_ARRAY(decoder->module->scratch, IrType *, shape.count);
    for (uint64_t i = 0; i < shape.count; i++)
        shape.members[i] = take_member(decoder, record);
    return ir_type(decoder->module, shape);
}

/* [is variadic, result, parameters] */
static IrType *make_function(Decoder *decoder, Record *record)
{
    IrType shape = {.kind = TYPE_FUNCTION, .is_variadic = record_take(record)};
    shape.element = take_type(decoder, record)->type;
    return take_members(decoder, record, shape);
}

/* [count, element], and for a vector perhaps whether it is scalable. */
static IrType *make_sequence(Decoder *decoder, Record *record)
{
    uint64_t count = record_take(record);
    IrType *element = take_member(decoder, record);
    if (record->code == CODE_ARRAY)
        return ir_type(decoder->module, (IrType){.kind = TYPE_ARRAY, .element = element, .count = count});
    if (count > UINT32_MAX)
        decoder_fail(decoder, "a vector's length is out of range");
    return input_vector_type(&decoder->input, element, count, record_take_or(record, 0),
                             decoder_position(decoder));
}

static IrType *make_integer(Decoder *decoder, Record *record)
{
    uint64_t bits = record_take(record);
    if (!bits || bits > WIDEST_INTEGER)
        decoder_fail(decoder, "an integer's width is out of range");
    return ir_integer_type(decoder->module, (uint32_t)bits);
}

uint32_t checked_space(const Decoder *decoder, uint64_t space)
{
    if (space > LAST_ADDRESS_SPACE)
        decoder_fail(decoder, "an address space is out of range");
    return (uint32_t)space;
}

/* [address space], or [pointee, address space]. Not looking at the pointee breaks every cycle that LLVM
 * allows. */
static IrType *make_pointer(Decoder *decoder, Record *record)
{
    bool is_typed = record->code == CODE_TYPED_POINTER;
    record_skip(record, is_typed);
    uint32_t space = checked_space(decoder, record_take(record));
    return is_typed ? ir_pointer_type(decoder->module, space)
                    : input_opaque_pointer_type(&decoder->input, space);
}

static IrType *make_type(Decoder *decoder, const FileType *written)
{
    Input *input = &decoder->input;
    Record record = written->record;
    if (record.code < COUNT_OF(simple_types) && simple_types[record.code])
        return input_simple_type(input, simple_types[record.code]);
    switch (record.code) {
    case CODE_INTEGER: return make_integer(decoder, &record);
    case CODE_POINTER:
    case CODE_TYPED_POINTER: return make_pointer(decoder, &record);
    case CODE_ARRAY:
    case CODE_VECTOR: return make_sequence(decoder, &record);
    case CODE_STRUCT:
    case CODE_NAMED_STRUCT:
        return take_members(decoder, &record,
                            (IrType){.kind = TYPE_STRUCT, .is_packed = record_take(&record)});
    case CODE_FUNCTION: return make_function(decoder, &record);
    case CODE_OPAQUE:
        return input_foreign_type(input, text_format(decoder->module->arena, "%%%s", written->name));
    case CODE_TARGET: return input_target_type(input, written->name);
    default: decoder_fail_as_unknown(decoder, "a type", record.code);
    }
}

const FileType *type_numbered(Decoder *decoder, uint64_t number)
{
    if (number >= decoder->types.count)
        decoder_fail(decoder, "a type is not defined");
    FileType *written = &decoder->types.items[number];
    if (!written->type) {
        input_descend(&decoder->input, decoder_position(decoder));
        written->type = make_type(decoder, written);
        decoder->input.depth--;
        input_check_type_depth(&decoder->input, written->type, decoder_position(decoder));
    }
    return written;
}

const FileType *take_type(Decoder *decoder, Record *record)
{
    return type_numbered(decoder, record_take(record));
}

const FileType *type_part(Decoder *decoder, const FileType *written, uint64_t index)
{
    bool has_one_part = written->record.code == CODE_ARRAY || written->record.code == CODE_VECTOR;
    Record record = written->record;
    record_skip(&record, has_one_part ? 1 : 1 + index);
    return take_type(decoder, &record);
}

bool holds_bfloat_lanes(Decoder *decoder, const FileType *written)
{
    if (written && written->record.code == CODE_VECTOR)
        written = type_part(decoder, written, 0);
    return written && written->record.code == CODE_BFLOAT;
}

bool is_typed_pointer(const FileType *written)
{
    return written && written->record.code == CODE_TYPED_POINTER;
}

IrType *type_pointee(Decoder *decoder, const FileType *written)
{
    return is_typed_pointer(written) ? type_numbered(decoder, written->record.fields[0])->type : NULL;
}
