/* A file of bitcode: its wrapper, its outermost blocks, and the positions that it hands out. */
#include <inttypes.h>
#include <string.h>

#include "bitcode/bitcode.h"
#include "bitcode/decoder.h"
#include "support/text.h"

enum { MAGIC_BYTES = 4, WRAPPER_OFFSET = 8, WRAPPER_SIZE = 12, WRAPPER_BYTES = 20 };
enum { IDENTIFICATION_EPOCH = 2, STRINGS_BLOB = 1 };

static const char magic[] = "BC\xC0\xDE";
static const char wrapper_magic[] = "\xDE\xC0\x17\x0B";

static bool starts_with(const void *bytes, size_t size, const char *start)
{
    return size >= MAGIC_BYTES && memcmp(bytes, start, MAGIC_BYTES) == 0;
}

bool is_bitcode(const char *bytes, size_t size)
{
    return starts_with(bytes, size, magic) || starts_with(bytes, size, wrapper_magic);
}

/* A source has a position for each of its bytes. Only contrived code has more instructions than that, and the
 * rest of those are placed in the file as a whole. */
BitcodePlace *decoder_enter_place(Decoder *decoder, BitcodePlace place)
{
    Source *source = decoder->input.source;
    decoder->stream.position =
        source->start + (source->places.count <= source->size ? source->places.count : 0);
    LIST_PUSH(decoder->module->arena, source->places, place);
    return &LIST_LAST(source->places);
}

void decoder_fail_as_unknown(const Decoder *decoder, const char *what, uint64_t code)
{
    fail_at(decoder->module->context, decoder_position(decoder),
            "%s with the code %" PRIu64 " is not supported: the bitcode is damaged, or from after LLVM 22",
            what, code);
}

void decoder_fail_as_old(const Decoder *decoder)
{
    fail_at(decoder->module->context, decoder_position(decoder),
            "bitcode from before LLVM 3.7 is not supported; convert it with llvm-dis");
}

const char *decoder_numeral(Decoder *decoder, uint32_t number)
{
    Arena *arena = decoder->module->arena;
    while (decoder->numerals.count <= number) {
        const char *numeral = text_format(arena, "%" PRIu32, decoder->numerals.count);
        LIST_PUSH(arena, decoder->numerals, numeral);
    }
    return decoder->numerals.items[number];
}

static uint32_t little_endian_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Apple's targets put a header in front, which says where the bitcode lies. Returns no bytes if it
 * does not. */
static Blob unwrap(Blob file)
{
    if (!starts_with(file.bytes, file.size, wrapper_magic))
        return file;
    if (file.size < WRAPPER_BYTES)
        return (Blob){0};
    uint32_t offset = little_endian_word(file.bytes + WRAPPER_OFFSET);
    uint32_t size = little_endian_word(file.bytes + WRAPPER_SIZE);
    return (uint64_t)offset + size <= file.size ? (Blob){file.bytes + offset, size} : (Blob){0};
}

/* LLVM promises to change the epoch when it stops reading older files. */
static void check_epoch(const Decoder *decoder, StreamBlock block)
{
    for (Record record; stream_next_record(&block, &record);) {
        uint64_t epoch = record.code == IDENTIFICATION_EPOCH ? record_take(&record) : 0;
        if (epoch)
            decoder_fail_as_unknown(decoder, "an epoch", epoch);
    }
}

static Blob read_strings(StreamBlock block)
{
    Blob strings = {0};
    for (StreamEntry entry; stream_next(&block, &entry);) {
        if (!entry.is_block && entry.record.code == STRINGS_BLOB)
            strings = entry.blob;
    }
    return strings;
}

/* Since LLVM 5 the names of the globals come after the module. */
static void read_file(Decoder *decoder, StreamBlock top)
{
    StreamBlock module = {0};
    Blob strings = {0};
    for (StreamBlock block; stream_next_file_block(&top, &block);) {
        if (block.id == BLOCK_MODULE && module.stream)
            fail_at(decoder->module->context, decoder_position(decoder),
                    "a file of several modules is not supported; part them with llvm-modextract");
        if (block.id == BLOCK_MODULE)
            module = block;
        else if (block.id == BLOCK_IDENTIFICATION)
            check_epoch(decoder, block);
        else if (block.id == BLOCK_STRINGS)
            strings = read_strings(block);
    }
    if (!module.stream)
        decoder_fail(decoder, "there is no module, as in a file that is cut short");
    read_module(decoder, module, strings);
}

static bool mentions(const Input *input, const char *prefix)
{
    const Decoder *decoder = (const Decoder *)input;
    for (uint32_t i = 0; i < decoder->globals.count; i++) {
        if (text_after(decoder->globals.items[i]->name, prefix))
            return true;
    }
    return false;
}

Input *bitcode_open(IrModule *module, const char *name, const char *bytes, size_t size)
{
    Source *source = context_add_source(module->context, name, "", size);
    source->is_bitcode = true;
    source->text = arena_copy_padded(module->arena, bytes, size, STREAM_PADDING);

    Decoder *decoder = NEW(module->arena, Decoder);
    decoder->input =
        (Input){.module = module, .source = source, .mentions = mentions, .read = read_definition};
    decoder->module = module;
    decoder->stream.context = module->context;
    decoder_enter_place(decoder, (BitcodePlace){0});
    Blob bare = unwrap((Blob){(const uint8_t *)source->text, source->size});
    if (!starts_with(bare.bytes, bare.size, magic))
        decoder_fail(decoder, "its wrapper holds no bitcode, as in a file that is cut short");
    read_file(decoder, stream_open(&decoder->stream, module->context, bare.bytes + MAGIC_BYTES,
                                   bare.size - MAGIC_BYTES, source->start));
    return &decoder->input;
}
