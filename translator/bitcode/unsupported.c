/* Instructions that are refused if they are reached. Only their result types and their successors matter. */
#include "bitcode/decoder.h"

static Operand refuse(Decoder *decoder, Record *record, const char *word, IrType *type)
{
    record_skip(record, record->count);
    return (Operand){.value = input_unsupported(&decoder->input, type, decoder_position(decoder), word)};
}

static Operand refuse_as_written(Decoder *decoder, Record *record, const char *word, const FileType *written)
{
    return (Operand){refuse(decoder, record, word, written->type).value, written};
}

static IrType *token_type(Decoder *decoder)
{
    return input_simple_type(&decoder->input, "token");
}

/* An exit whose record has `skipped` fields, and then its successors. */
static Operand refuse_exit(Decoder *decoder, Record *record, const char *word, uint32_t skipped, IrType *type)
{
    Switch choice = {0};
    for (record_skip(record, skipped); record->count;)
        body_add_successor(&decoder->body, &choice, take_block(decoder, record));
    body_set_switch(&decoder->body, &choice);
    return refuse(decoder, record, word, type);
}

/* [the list's type, list, type] */
Operand read_va_arg(Decoder *decoder, Record *record)
{
    record_skip(record, 2);
    return refuse_as_written(decoder, record, "va_arg", take_type(decoder, record));
}

/* [type, ...] */
Operand read_landing_pad(Decoder *decoder, Record *record)
{
    return refuse_as_written(decoder, record, "landingpad", take_type(decoder, record));
}

Operand read_catch_pad(Decoder *decoder, Record *record)
{
    return refuse(decoder, record, "catchpad", token_type(decoder));
}

Operand read_cleanup_pad(Decoder *decoder, Record *record)
{
    return refuse(decoder, record, "cleanuppad", token_type(decoder));
}

Operand read_resume(Decoder *decoder, Record *record)
{
    return refuse_exit(decoder, record, "resume", record->count, decoder->module->void_type);
}

/* [type, address, targets] */
Operand read_indirect_branch(Decoder *decoder, Record *record)
{
    return refuse_exit(decoder, record, "indirectbr", 2, decoder->module->void_type);
}

/* [parent, count, handlers, unwind?] */
Operand read_catch_switch(Decoder *decoder, Record *record)
{
    return refuse_exit(decoder, record, "catchswitch", 2, token_type(decoder));
}

/* [pad, target] */
Operand read_catch_return(Decoder *decoder, Record *record)
{
    return refuse_exit(decoder, record, "catchret", 1, decoder->module->void_type);
}

/* [pad, unwind?] */
Operand read_cleanup_return(Decoder *decoder, Record *record)
{
    return refuse_exit(decoder, record, "cleanupret", 1, decoder->module->void_type);
}

/* [attributes, convention, default, count, targets, type, ...] */
Operand read_call_branch(Decoder *decoder, Record *record)
{
    Switch choice = {0};
    record_skip(record, 2);
    body_add_successor(&decoder->body, &choice, take_block(decoder, record));
    for (uint64_t count = record_take(record); count > 0; count--)
        body_add_successor(&decoder->body, &choice, take_block(decoder, record));
    body_set_switch(&decoder->body, &choice);
    return refuse_as_written(decoder, record, "callbr",
                             type_part(decoder, take_signature(decoder, record), 0));
}
