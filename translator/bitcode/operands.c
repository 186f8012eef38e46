/* How an instruction refers to values and blocks. */
#include "bitcode/decoder.h"

/* The writer subtracts in 32 bits, so the distance to a later value has wrapped. */
static uint32_t number_at_distance(const Decoder *decoder, uint64_t distance)
{
    return decoder->values.count - (uint32_t)distance;
}

static IrValue *forward_reference(Decoder *decoder, uint32_t number, IrType *type)
{
    if (!type || !input_is_value_type(type))
        decoder_fail(decoder, "an operand has no type");
    void **place = map_place(decoder->module->scratch, &decoder->forward_references, number);
    if (!*place)
        *place = body_forward_reference(&decoder->body, type, decoder_position(decoder));
    return *place;
}

static IrValue *value_of_type(Decoder *decoder, uint32_t number, IrType *type)
{
    IrValue *value = number < decoder->values.count ? value_numbered(decoder, number).value
                                                    : forward_reference(decoder, number, type);
    if (type)
        body_check_type(&decoder->body, value, type, decoder_position(decoder));
    return value;
}

static Operand take_with_type(Decoder *decoder, Record *record, Operand (*earlier)(Decoder *, uint64_t))
{
    uint32_t number = number_at_distance(decoder, record_take(record));
    if (number < decoder->values.count)
        return earlier(decoder, number);
    const FileType *written = take_type(decoder, record);
    return (Operand){value_of_type(decoder, number, written->type), written};
}

Operand take_typed_operand(Decoder *decoder, Record *record)
{
    return take_with_type(decoder, record, value_numbered);
}

Operand take_callee(Decoder *decoder, Record *record)
{
    return take_with_type(decoder, record, callee_numbered);
}

IrValue *take_operand(Decoder *decoder, Record *record, IrType *type)
{
    return value_of_type(decoder, number_at_distance(decoder, record_take(record)), type);
}

IrValue *take_absolute_operand(Decoder *decoder, Record *record, IrType *type)
{
    return value_of_type(decoder, record_take_below(record, UINT32_MAX, "a value is not defined"), type);
}

IrValue *take_phi_operand(Decoder *decoder, Record *record, IrType *type)
{
    return value_of_type(decoder, number_at_distance(decoder, (uint64_t)record_take_signed(record)), type);
}

Operand push_typed_operand(Decoder *decoder, Record *record)
{
    Operand operand = take_typed_operand(decoder, record);
    input_push(&decoder->input, operand.value);
    return operand;
}

void push_operand(Decoder *decoder, Record *record, IrType *type)
{
    input_push(&decoder->input, take_operand(decoder, record, type));
}

Operand finish_instruction(Decoder *decoder, IrValue shape, const FileType *written)
{
    shape.position = decoder_position(decoder);
    return (Operand){input_finish_operation(&decoder->input, shape, 0), written};
}

void define_value(Decoder *decoder, Operand operand)
{
    IrValue *reference = map_get(&decoder->forward_references, decoder->values.count);
    if (reference)
        body_resolve(&decoder->body, reference, operand.value);
    LIST_PUSH(decoder->module->arena, decoder->values, (Slot){.operand = operand});
}

IrBlock *block_numbered(Decoder *decoder, uint64_t number)
{
    if (number >= decoder->blocks.count)
        decoder_fail(decoder, "a block is not declared");
    IrBlock **block = &decoder->blocks.items[number];
    if (!*block)
        *block = body_add_block(&decoder->body, decoder_position(decoder));
    return *block;
}

IrBlock *take_block(Decoder *decoder, Record *record)
{
    return block_numbered(decoder, record_take(record));
}
