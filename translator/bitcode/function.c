/* A function's block: its instructions, their debug locations, and the names of its values. */
#include "bitcode/decoder.h"
#include "support/text.h"

enum { CODE_BLOCK_COUNT = 1, CODE_SAME_LOCATION = 33, CODE_LOCATION = 35, CODE_BUNDLE = 55 };

/* The users of `blockaddress`, and the records that describe variables to a debugger. */
enum { FIRST_IGNORED_CODE = 60, LAST_IGNORED_CODE = 66 };

enum { NAME_OF_VALUE = 1, NAME_OF_BLOCK = 2 };

static Operand refuse_as_old(Decoder *decoder, Record *record)
{
    (void)record;
    decoder_fail_as_old(decoder);
}

static InstructionReader *const readers[] = {
    [2] = read_binary,
    [3] = read_cast,
    [4] = refuse_as_old, /* getelementptr */
    [6] = read_extract_element,
    [7] = read_insert_element,
    [8] = read_shuffle,
    [10] = read_return,
    [11] = read_branch,
    [12] = read_switch,
    [13] = read_invoke,
    [15] = read_unreachable,
    [16] = read_phi,
    [19] = read_alloca,
    [20] = read_load,
    [23] = read_va_arg,
    [24] = refuse_as_old, /* store */
    [26] = read_extract_value,
    [27] = read_insert_value,
    [28] = read_comparison,
    [29] = read_select,
    [30] = refuse_as_old, /* getelementptr inbounds */
    [31] = read_indirect_branch,
    [34] = read_call,
    [36] = read_fence,
    [38] = read_atomic_of_pointee,
    [39] = read_resume,
    [40] = read_landing_pad,
    [41] = read_atomic_load,
    [43] = read_address,
    [44] = read_store,
    [45] = read_atomic_store,
    [46] = read_compare_exchange,
    [47] = read_landing_pad,
    [48] = read_cleanup_return,
    [49] = read_catch_return,
    [50] = read_catch_pad,
    [51] = read_cleanup_pad,
    [52] = read_catch_switch,
    [56] = read_unary,
    [57] = read_call_branch,
    [58] = read_freeze,
    [59] = read_atomic,
};

typedef struct Progress {
    Decoder *decoder;
    uint32_t block_number;
    BitcodePlace next;    /* That of the next instruction, with no debug location. */
    BitcodePlace *last;   /* That of the last one, if any. */
    BitcodePlace located; /* The last debug location. */
} Progress;

/* Each block takes a few bits at least. */
static void declare_blocks(Decoder *decoder, Record *record, const StreamBlock *block)
{
    uint32_t count = record_take_below(record, (block->end - block->at) / 2, "there are too many blocks");
    if (!count || decoder->blocks.count)
        decoder_fail(decoder, "the blocks are declared wrongly");
    decoder->blocks = (IrBlockList){NEW_ARRAY(decoder->module->scratch, IrBlock *, count), count, count};
    decoder->blocks.items[0] = decoder->body.block;
}

static void read_instruction(Progress *progress, Record *record)
{
    Decoder *decoder = progress->decoder;
    Body *body = &decoder->body;
    progress->next.instruction++;
    progress->last = decoder_enter_place(decoder, progress->next);
    if (record->code >= COUNT_OF(readers) || !readers[record->code])
        decoder_fail_as_unknown(decoder, "an instruction", record->code);
    body->block = block_numbered(decoder, progress->block_number);
    body->block->exit.position = decoder_position(decoder);
    Operand result = readers[record->code](decoder, record);
    if (record->count)
        decoder_fail(decoder, "an instruction's record is too long");
    if (result.value && body_append(body, result.value, decoder_position(decoder)))
        define_value(decoder, result);
    progress->block_number += body->block->exit.kind != EXIT_NONE;
}

/* [line, column, scope + 1, ...], for the instruction before it. */
static void read_location(Progress *progress, Record *record)
{
    BitcodePlace *located = &progress->located;
    if (!progress->last)
        decoder_fail(progress->decoder, "a debug location follows no instruction");
    if (record->code == CODE_LOCATION) {
        located->line = (uint32_t)record_take(record);
        located->column = (uint32_t)record_take(record);
        located->file = file_of_scope(progress->decoder, record_take(record));
    }
    progress->last->file = located->line ? located->file : NULL;
    progress->last->line = located->line;
    progress->last->column = located->column;
}

static void read_record(Progress *progress, Record *record, const StreamBlock *block)
{
    uint32_t code = record->code;
    if (code == CODE_BLOCK_COUNT)
        declare_blocks(progress->decoder, record, block);
    else if (code == CODE_LOCATION || code == CODE_SAME_LOCATION)
        read_location(progress, record);
    else if (code != CODE_BUNDLE && (code < FIRST_IGNORED_CODE || code > LAST_IGNORED_CODE))
        read_instruction(progress, record);
}

/* [number, characters] */
static void read_names(Decoder *decoder, StreamBlock block)
{
    for (Record record; stream_next_record(&block, &record);) {
        if (record.code != NAME_OF_VALUE && record.code != NAME_OF_BLOCK)
            continue;
        uint64_t number = record_take(&record);
        const char *name = record_take_text(&record, decoder->module->arena, record.count);
        IrValue *value = number < decoder->values.count ? decoder->values.items[number].operand.value : NULL;
        if (!*name || (record.code == NAME_OF_VALUE && !(value && value->block)))
            decoder_fail(decoder, "a name is empty or of no value");
        *(record.code == NAME_OF_VALUE ? &value->name : &block_numbered(decoder, number)->name) = name;
    }
}

static void read_nested_block(Decoder *decoder, StreamBlock block)
{
    switch (block.id) {
    case BLOCK_CONSTANTS: read_constants(decoder, block, decoder->module->scratch); break;
    case BLOCK_METADATA: read_metadata(decoder, block, decoder->module->scratch); break;
    case BLOCK_ATTACHMENTS: read_attachments(decoder, block); break;
    case BLOCK_NAMES: read_names(decoder, block); break;
    default: break;
    }
}

static void number_if_unnamed(Decoder *decoder, const char **name, uint32_t *next)
{
    if (!*name)
        *name = decoder_numeral(decoder, (*next)++);
}

/* What has no name gets the number that it would have in text, by which the host knows a parameter. */
static void number_the_unnamed(Decoder *decoder)
{
    uint32_t next = 0;
    for (uint32_t i = 0; i < decoder->blocks.count; i++) {
        IrBlock *block = decoder->blocks.items[i];
        if (i > 0)
            number_if_unnamed(decoder, &block->name, &next);
        for (uint32_t j = 0; j < block->parameters.count; j++)
            number_if_unnamed(decoder, &block->parameters.items[j]->name, &next);
        if (i == 0)
            number_if_unnamed(decoder, &block->name, &next);
        IR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->type->kind != TYPE_VOID)
                number_if_unnamed(decoder, &instruction->name, &next);
        }
    }
}

static void check_is_whole(const Progress *progress)
{
    const Decoder *decoder = progress->decoder;
    const IrValueList *references = &decoder->body.forward_references;
    if (!progress->block_number || progress->block_number != decoder->blocks.count)
        decoder_fail(decoder, "a function ends before its last block");
    for (uint32_t i = 0; i < references->count; i++) {
        if (!references->items[i]->replacement)
            decoder_fail(decoder, "a value is not defined");
    }
}

static BitcodePlace first_place(const Decoder *decoder, const IrSymbol *symbol)
{
    Arena *arena = decoder->module->arena;
    Source *listing = NEW(arena, Source);
    listing->name = text_format(arena, "%s:@%s", decoder->input.source->name, symbol->name);
    return (BitcodePlace){.symbol = symbol->name, .listing = listing};
}

void read_function(Decoder *decoder, const Global *global)
{
    uint32_t value_count = decoder->values.count;
    uint32_t metadata_count = decoder->metadata.count;
    Progress progress = {.decoder = decoder, .next = first_place(decoder, global->symbol)};
    decoder->blocks = (IrBlockList){0};
    decoder->forward_references = (Map){0};

    const FileType *signature = type_numbered(decoder, global->contents);
    const IrBlock *start =
        body_begin(&decoder->body, decoder->module, global->symbol->function, global->symbol->position);
    for (uint32_t i = 0; i < start->parameters.count; i++)
        define_value(decoder, (Operand){start->parameters.items[i], type_part(decoder, signature, 1 + i)});

    StreamBlock block = global->body;
    for (StreamEntry entry; stream_next(&block, &entry);) {
        if (entry.is_block)
            read_nested_block(decoder, entry.block);
        else
            read_record(&progress, &entry.record, &block);
    }
    check_is_whole(&progress);
    number_the_unnamed(decoder);
    body_finish(&decoder->body);
    decoder->values.count = value_count;
    decoder->metadata.count = metadata_count;
}
