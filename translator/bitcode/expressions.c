/* Constant expressions. Their records differ from those of the same instructions: an operand is the number of
 * a constant, often after that of its type. */
#include "bitcode/decoder.h"

enum ExpressionCode {
    CODE_BINARY = 10,
    CODE_CAST = 11,
    CODE_PLAIN_ADDRESS = 12,
    CODE_SELECT = 13,
    CODE_EXTRACT_ELEMENT = 14,
    CODE_INSERT_ELEMENT = 15,
    CODE_SHUFFLE = 16,
    CODE_COMPARISON = 17,
    CODE_RESIZING_SHUFFLE = 19,
    CODE_ADDRESS_IN_BOUNDS = 20,
    CODE_ADDRESS_WITH_INDEX = 24,
    CODE_UNARY = 25,
    CODE_ADDRESS_WITH_RANGE = 31,
    CODE_ADDRESS = 32,
};

/* Those that have nothing but operands. In `fields`, v is a value and t a type. */
static const struct PlainExpression {
    IrOp op;
    const char *fields;
} plain_expressions[] = {
    [CODE_SELECT] = {IR_SELECT, "vvv"},
    [CODE_EXTRACT_ELEMENT] = {IR_EXTRACT_ELEMENT, "tvtv"},
    [CODE_INSERT_ELEMENT] = {IR_INSERT_ELEMENT, "vvtv"},
    [CODE_SHUFFLE] = {IR_SHUFFLE, "vvv"},
    [CODE_RESIZING_SHUFFLE] = {IR_SHUFFLE, "tvvv"},
};

static void push_constants(Decoder *decoder, Record *record, const char *fields)
{
    for (; *fields; fields++) {
        uint64_t field = record_take(record);
        if (*fields == 'v')
            input_push(&decoder->input, constant_numbered(decoder, field));
    }
}

/* [type, flags and `inrange` as the code says, pairs of a type and a value] */
static IrValue take_address(Decoder *decoder, Record *record)
{
    bool has_flags = record->code == CODE_ADDRESS || record->code == CODE_ADDRESS_WITH_RANGE;
    bool has_only_pairs = record->code == CODE_PLAIN_ADDRESS || record->code == CODE_ADDRESS_IN_BOUNDS;
    if (has_only_pairs && record->count % 2 == 0)
        decoder_fail_as_old(decoder);
    IrValue shape = {.op = IR_GEP, .subject = take_type(decoder, record)->type};
    shape.flags = has_flags ? address_flags(record_take(record)) : 0;
    record_skip(record, record->code == CODE_ADDRESS_WITH_INDEX);
    if (record->code == CODE_ADDRESS_WITH_RANGE)
        skip_range(record, record_take(record));
    do
        push_constants(decoder, record, "tv");
    while (record->count);
    return shape;
}

/* Pushes the operands, and returns the shape. */
static IrValue take_expression(Decoder *decoder, Record *record, IrType *type, const FileType *written)
{
    uint64_t opcode = 0;
    if (record->code < COUNT_OF(plain_expressions) && plain_expressions[record->code].fields) {
        push_constants(decoder, record, plain_expressions[record->code].fields);
        return (IrValue){.op = (uint8_t)plain_expressions[record->code].op};
    }
    switch (record->code) {
    case CODE_UNARY:
        opcode = record_take(record);
        push_constants(decoder, record, "v");
        return unary_shape(decoder, opcode, 0);
    case CODE_BINARY:
        opcode = record_take(record);
        push_constants(decoder, record, "vv");
        return binary_shape(decoder, opcode, record_take_or(record, 0),
                            (Operand){LIST_LAST(decoder->input.stack), written});
    case CODE_CAST:
        opcode = record_take(record);
        push_constants(decoder, record, "tv");
        return cast_shape(decoder, opcode, 0, type);
    case CODE_COMPARISON:
        push_constants(decoder, record, "tvv");
        return comparison_shape(decoder, record_take(record), 0);
    case CODE_PLAIN_ADDRESS:
    case CODE_ADDRESS_IN_BOUNDS:
    case CODE_ADDRESS_WITH_INDEX:
    case CODE_ADDRESS_WITH_RANGE:
    case CODE_ADDRESS: return take_address(decoder, record);
    default: decoder_fail_as_unknown(decoder, "a constant", record->code);
    }
}

IrValue *make_expression(Decoder *decoder, Record *record, IrType *type, const FileType *written)
{
    Input *input = &decoder->input;
    uint32_t base = input->stack.count;
    IrValue shape = take_expression(decoder, record, type, written);
    shape.position = decoder_position(decoder);
    IrValue *expression = input_finish_operation(input, shape, base);
    LIST_PUSH(decoder->module->arena, input->expressions, expression);
    return expression;
}
