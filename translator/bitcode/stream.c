#include "bitcode/stream.h"

#include "support/number.h"

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, UNABBREVIATED_RECORD, FIRST_ABBREVIATION };
enum { BLOCK_INFO = 0, INFO_SET_BLOCK_ID = 1, TOP_ABBREVIATION_BITS = 2, WIDEST_FIELD = 32, WORD_BITS = 32 };

/* A literal field takes no room in a record, so a small file could hold any number of them. LLVM's files have
 * about one field to a byte. */
enum { MOST_FIELDS_PER_BYTE = 8 };

typedef enum Encoding { LITERAL, FIXED, VARIABLE, ARRAY, CHARACTER, BLOB } Encoding;

typedef struct Part {
    Encoding encoding;
    uint64_t value; /* The literal, or a width in bits. */
} Part;

/* An array is the last part but one, and the last gives its elements. A blob is the last. That is checked
 * on use, since Zig defines some that break the rule and never uses them. */
typedef struct Abbreviation {
    LIST(Part) parts;
} Abbreviation;

void stream_fail(const Stream *stream, const char *fault)
{
    fail_at(stream->context, stream->position, "the bitcode is damaged: %s", fault);
}

static inline uint64_t read_fixed(StreamBlock *block, unsigned width)
{
    if (width > block->end - block->at)
        stream_fail(block->stream, "a block ends in the middle of a record");
    const uint8_t *bytes = block->stream->bytes + block->at / 8;
    uint64_t window = bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
                      (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32;
    window >>= block->at % 8;
    block->at += width;
    return window & low_mask(width);
}

uint64_t stream_read_variable(StreamBlock *block, unsigned width)
{
    uint64_t continues = sign_bit(width);
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += width - 1) {
        uint64_t chunk = read_fixed(block, width);
        value |= (chunk & ~continues) << shift;
        if (!(chunk & continues))
            return value;
    }
    stream_fail(block->stream, "a number has over 64 bits");
}

static void align_to_word(StreamBlock *block)
{
    read_fixed(block, (unsigned)(round_up(block->at, WORD_BITS) - block->at));
}

static Part read_part(StreamBlock *block)
{
    if (read_fixed(block, 1))
        return (Part){LITERAL, stream_read_variable(block, 8)};
    Part part = {(Encoding)read_fixed(block, 3), 0};
    bool has_width = part.encoding == FIXED || part.encoding == VARIABLE;
    if (has_width)
        part.value = stream_read_variable(block, 5);
    if (part.encoding == LITERAL || part.encoding > BLOB || part.value > WIDEST_FIELD ||
        (part.encoding == VARIABLE && part.value == 1))
        stream_fail(block->stream, "an abbreviation has an unknown encoding");
    return has_width && !part.value ? (Part){LITERAL, 0} : part;
}

static const Abbreviation *read_abbreviation(StreamBlock *block)
{
    Arena *arena = &block->stream->context->arena;
    Abbreviation *abbreviation = NEW(arena, Abbreviation);
    for (uint64_t left = stream_read_variable(block, 5); left > 0; left--) {
        Part part = read_part(block);
        LIST_PUSH(arena, abbreviation->parts, part);
    }
    return abbreviation;
}

static inline uint64_t read_field(StreamBlock *block, Part part)
{
    static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    switch (part.encoding) {
    case FIXED: return read_fixed(block, (unsigned)part.value);
    case VARIABLE: return stream_read_variable(block, (unsigned)part.value);
    case CHARACTER: return (uint64_t)characters[read_fixed(block, 6)];
    default: return part.value;
    }
}

static void read_fields(StreamBlock *block, Part part, uint64_t count)
{
    Stream *stream = block->stream;
    if (count > stream->fields_left)
        stream_fail(stream, "a record is longer than the file");
    stream->fields_left -= count;
    LIST_RESERVE(&stream->context->arena, stream->fields, stream->fields.count + count);
    for (uint64_t i = 0; i < count; i++)
        stream->fields.items[stream->fields.count++] = read_field(block, part);
}

static Blob read_blob(StreamBlock *block)
{
    uint64_t size = stream_read_variable(block, 6);
    align_to_word(block);
    if (size > (block->end - block->at) / 8)
        stream_fail(block->stream, "a blob is longer than its block");
    Blob blob = {block->stream->bytes + block->at / 8, (uint32_t)size};
    block->at += size * 8;
    align_to_word(block);
    return blob;
}

static bool is_scalar(Part part)
{
    return part.encoding != ARRAY && part.encoding != BLOB;
}

static Blob read_abbreviated(StreamBlock *block, uint64_t index)
{
    if (index >= (uint64_t)block->shared_count + block->own.count)
        stream_fail(block->stream, "a record has an unknown abbreviation");
    const Abbreviation *abbreviation = index < block->shared_count
                                           ? block->stream->shared[block->id].items[index]
                                           : block->own.items[index - block->shared_count];
    for (uint32_t i = 0; i < abbreviation->parts.count; i++) {
        Part part = abbreviation->parts.items[i];
        uint32_t left = abbreviation->parts.count - i;
        if (part.encoding == BLOB && left == 1)
            return read_blob(block);
        if (part.encoding == BLOB ||
            (part.encoding == ARRAY && (left != 2 || !is_scalar(LIST_LAST(abbreviation->parts)))))
            stream_fail(block->stream, "an abbreviation has a misplaced array or blob");
        if (part.encoding == ARRAY)
            read_fields(block, abbreviation->parts.items[++i], stream_read_variable(block, 6));
        else
            read_fields(block, part, 1);
    }
    return (Blob){0};
}

static void read_record(StreamBlock *block, uint64_t abbreviation, StreamEntry *entry)
{
    const Part plain = {VARIABLE, 6};
    Stream *stream = block->stream;
    stream->fields.count = 0;
    entry->is_block = false;
    entry->blob = (Blob){0};
    if (abbreviation == UNABBREVIATED_RECORD) {
        read_fields(block, plain, 1);
        read_fields(block, plain, stream_read_variable(block, 6));
    } else {
        entry->blob = read_abbreviated(block, abbreviation - FIRST_ABBREVIATION);
    }
    entry->record = (Record){.stream = stream, .fields = stream->fields.items, .count = stream->fields.count};
    entry->record.code = record_take_below(&entry->record, UINT32_MAX, "a record has no valid code");
}

static StreamBlock enter_block(StreamBlock *parent)
{
    Stream *stream = parent->stream;
    uint64_t id = stream_read_variable(parent, 8);
    uint64_t width = stream_read_variable(parent, 4);
    align_to_word(parent);
    uint64_t bits = read_fixed(parent, WORD_BITS) * WORD_BITS;
    if (width < TOP_ABBREVIATION_BITS || width > WIDEST_FIELD || id > UINT32_MAX)
        stream_fail(stream, "a block has no valid header");
    if (bits > parent->end - parent->at)
        stream_fail(stream, "a block runs past the end, as in a file that is cut short");
    parent->at += bits;
    return (StreamBlock){.stream = stream,
                         .at = parent->at - bits,
                         .end = parent->at,
                         .id = (uint32_t)id,
                         .abbreviation_bits = (uint32_t)width,
                         .shared_count = id < STREAM_BLOCK_IDS ? stream->shared[id].count : 0};
}

static void leave_block(StreamBlock *block)
{
    align_to_word(block);
    if (block->at != block->end)
        stream_fail(block->stream, "a block is shorter than it claims");
}

/* The abbreviations in this block are for the blocks that it names. */
static void read_block_info(StreamBlock block)
{
    Stream *stream = block.stream;
    uint64_t subject = STREAM_BLOCK_IDS;
    for (uint64_t kind; (kind = read_fixed(&block, block.abbreviation_bits)) != END_BLOCK;) {
        StreamEntry entry;
        if (kind == ENTER_BLOCK) {
            enter_block(&block);
        } else if (kind == DEFINE_ABBREVIATION) {
            const Abbreviation *abbreviation = read_abbreviation(&block);
            if (subject < STREAM_BLOCK_IDS)
                LIST_PUSH(&stream->context->arena, stream->shared[subject], abbreviation);
        } else {
            read_record(&block, kind, &entry);
            if (entry.record.code == INFO_SET_BLOCK_ID)
                subject = record_take(&entry.record);
        }
    }
    leave_block(&block);
}

bool stream_next(StreamBlock *block, StreamEntry *entry)
{
    for (uint64_t kind; (kind = read_fixed(block, block->abbreviation_bits)) != END_BLOCK;) {
        if (kind == DEFINE_ABBREVIATION) {
            const Abbreviation *abbreviation = read_abbreviation(block);
            LIST_PUSH(&block->stream->context->arena, block->own, abbreviation);
        } else if (kind != ENTER_BLOCK) {
            read_record(block, kind, entry);
            return true;
        } else {
            *entry = (StreamEntry){.is_block = true, .block = enter_block(block)};
            if (entry->block.id != BLOCK_INFO)
                return true;
            read_block_info(entry->block);
        }
    }
    leave_block(block);
    return false;
}

bool stream_next_record(StreamBlock *block, Record *record)
{
    for (StreamEntry entry; stream_next(block, &entry);) {
        if (!entry.is_block) {
            *record = entry.record;
            return true;
        }
    }
    return false;
}

StreamBlock stream_open(Stream *stream, Context *context, const uint8_t *bytes, size_t size,
                        Position position)
{
    *stream = (Stream){.context = context,
                       .bytes = bytes,
                       .position = position,
                       .fields_left = (uint64_t)size * MOST_FIELDS_PER_BYTE};
    return stream_bits_of(stream, (Blob){bytes, (uint32_t)size});
}

StreamBlock stream_bits_of(Stream *stream, Blob blob)
{
    uint64_t start = (uint64_t)(blob.bytes - stream->bytes) * 8;
    return (StreamBlock){.stream = stream, .at = start, .end = start + (uint64_t)blob.size * 8};
}

/* Linkers pad a file with zeros, and archivers with new lines. */
static bool has_only_padding(const StreamBlock *top)
{
    for (uint64_t at = top->at; at < top->end; at += 8) {
        uint8_t byte = top->stream->bytes[at / 8];
        if (byte != 0 && byte != '\n')
            return false;
    }
    return true;
}

bool stream_next_file_block(StreamBlock *top, StreamBlock *block)
{
    while (!has_only_padding(top)) {
        if (read_fixed(top, TOP_ABBREVIATION_BITS) != ENTER_BLOCK)
            stream_fail(top->stream, "there is something other than a block at the top level");
        *block = enter_block(top);
        if (block->id != BLOCK_INFO)
            return true;
        read_block_info(*block);
    }
    return false;
}

uint32_t record_take_below(Record *record, uint64_t limit, const char *fault)
{
    uint64_t field = record_take(record);
    if (field >= limit)
        stream_fail(record->stream, fault);
    return (uint32_t)field;
}

int64_t record_take_signed(Record *record)
{
    uint64_t field = record_take(record);
    int64_t magnitude = (int64_t)(field >> 1);
    if (field == 1) /* -0 stands for the one number whose magnitude does not fit. */
        return INT64_MIN;
    return field & 1 ? -magnitude : magnitude;
}

const char *record_take_text(Record *record, Arena *arena, uint64_t length)
{
    char *text = arena_allocate(arena, MINIMUM(length, record->count) + 1, 1);
    for (uint64_t i = 0; i < length; i++)
        text[i] = (char)record_take(record);
    return text;
}

void record_skip(Record *record, uint64_t count)
{
    count = MINIMUM(count, record->count);
    record->fields += count;
    record->count -= (uint32_t)count;
}

Record record_keep(Arena *arena, Record record)
{
    record.fields = arena_copy(arena, record.fields, record.count * sizeof *record.fields);
    return record;
}
