/* Instructions that only compute. In the records, an operand with a star may have its type after it. */
#include "bitcode/decoder.h"

/* [a*, opcode, flags?] */
Operand read_unary(Decoder *decoder, Record *record)
{
    Operand operand = push_typed_operand(decoder, record);
    uint64_t opcode = record_take(record);
    return finish_instruction(decoder, unary_shape(decoder, opcode, record_take_or(record, 0)),
                              operand.written);
}

static Operand push_pair(Decoder *decoder, Record *record)
{
    Operand first = push_typed_operand(decoder, record);
    push_operand(decoder, record, first.value->type);
    return first;
}

/* [a*, b, opcode, flags?] */
Operand read_binary(Decoder *decoder, Record *record)
{
    Operand first = push_pair(decoder, record);
    uint64_t opcode = record_take(record);
    return finish_instruction(decoder, binary_shape(decoder, opcode, record_take_or(record, 0), first),
                              first.written);
}

/* [a*, type, opcode, flags?] */
Operand read_cast(Decoder *decoder, Record *record)
{
    push_typed_operand(decoder, record);
    const FileType *written = take_type(decoder, record);
    uint64_t opcode = record_take(record);
    return finish_instruction(decoder, cast_shape(decoder, opcode, record_take_or(record, 0), written->type),
                              written);
}

/* [a*, b, predicate, flags?] */
Operand read_comparison(Decoder *decoder, Record *record)
{
    push_pair(decoder, record);
    uint64_t predicate = record_take(record);
    return finish_instruction(decoder, comparison_shape(decoder, predicate, record_take_or(record, 0)), NULL);
}

/* [if true*, if false, condition*, flags?] */
Operand read_select(Decoder *decoder, Record *record)
{
    Operand if_true = take_typed_operand(decoder, record);
    IrValue *if_false = take_operand(decoder, record, if_true.value->type);
    push_typed_operand(decoder, record);
    input_push(&decoder->input, if_true.value);
    input_push(&decoder->input, if_false);
    return finish_instruction(decoder,
                              (IrValue){.op = IR_SELECT, .flags = float_flags(record_take_or(record, 0))},
                              if_true.written);
}

/* [a*] */
Operand read_freeze(Decoder *decoder, Record *record)
{
    return finish_instruction(decoder, (IrValue){.op = IR_FREEZE},
                              push_typed_operand(decoder, record).written);
}

/* [flags, type, base*, indices*] */
Operand read_address(Decoder *decoder, Record *record)
{
    IrValue shape = {.op = IR_GEP, .flags = address_flags(record_take(record))};
    shape.subject = take_type(decoder, record)->type;
    do
        push_typed_operand(decoder, record);
    while (record->count);
    return finish_instruction(decoder, shape, NULL);
}

/* [vector*, index*] */
Operand read_extract_element(Decoder *decoder, Record *record)
{
    Operand vector = push_typed_operand(decoder, record);
    push_typed_operand(decoder, record);
    return finish_instruction(decoder, (IrValue){.op = IR_EXTRACT_ELEMENT}, vector.written);
}

/* [vector*, lane, index*] */
Operand read_insert_element(Decoder *decoder, Record *record)
{
    Operand vector = push_typed_operand(decoder, record);
    push_operand(decoder, record, vector.value->type->element);
    push_typed_operand(decoder, record);
    return finish_instruction(decoder, (IrValue){.op = IR_INSERT_ELEMENT}, vector.written);
}

/* [a*, b, mask*] */
Operand read_shuffle(Decoder *decoder, Record *record)
{
    Operand first = push_pair(decoder, record);
    push_typed_operand(decoder, record);
    return finish_instruction(decoder, (IrValue){.op = IR_SHUFFLE}, first.written);
}

/* Returns the type of the member that they choose, if that is known. */
static const FileType *push_indices(Decoder *decoder, Record *record, Operand whole)
{
    const IrType *member = whole.value->type;
    const FileType *written = whole.written;
    do {
        uint64_t index = record_take(record);
        member = input_push_member_index(&decoder->input, member, index, decoder_position(decoder));
        written = written ? type_part(decoder, written, index) : NULL;
    } while (record->count);
    return written;
}

/* [aggregate*, indices] */
Operand read_extract_value(Decoder *decoder, Record *record)
{
    const FileType *member = push_indices(decoder, record, push_typed_operand(decoder, record));
    return finish_instruction(decoder, (IrValue){.op = IR_EXTRACT_VALUE}, member);
}

/* [aggregate*, member*, indices] */
Operand read_insert_value(Decoder *decoder, Record *record)
{
    Operand whole = push_typed_operand(decoder, record);
    push_typed_operand(decoder, record);
    push_indices(decoder, record, whole);
    return finish_instruction(decoder, (IrValue){.op = IR_INSERT_VALUE}, whole.written);
}
