/* The container under bitcode: nested blocks of records, each a code and a list of numbers. It follows "LLVM
 * Bitcode File Format", the section "Bitstream Format". Nothing here trusts a length that the file states. */
#ifndef LL2SPV_BITCODE_STREAM_H
#define LL2SPV_BITCODE_STREAM_H

#include "support/context.h"

enum {
    STREAM_PADDING = 8,   /* The bytes that can be read past the end of a stream. */
    STREAM_BLOCK_IDS = 32 /* Blocks with later ids can only be skipped. */
};

typedef LIST(const struct Abbreviation *) AbbreviationList;

typedef struct Stream {
    Context *context;
    const uint8_t *bytes;
    Position position; /* Where to report a fault. */
    uint64_t fields_left;
    AbbreviationList shared[STREAM_BLOCK_IDS]; /* What each block of an id starts with. */
    LIST(uint64_t) fields;                     /* Of the last record. */
} Stream;

/* A cursor over one block. Its parent is already past it, so it can be read later or never. */
typedef struct StreamBlock {
    Stream *stream;
    uint64_t at, end; /* In bits. */
    uint32_t id, abbreviation_bits;
    uint32_t shared_count;
    AbbreviationList own;
} StreamBlock;

/* A cursor over the fields of one record. They last until the stream's next record, unless they are kept. */
typedef struct Record {
    Stream *stream;
    const uint64_t *fields;
    uint32_t count; /* Of those not yet taken. */
    uint32_t code;
} Record;

typedef struct Blob {
    const uint8_t *bytes;
    uint32_t size;
} Blob;

typedef struct StreamEntry {
    bool is_block;
    StreamBlock block;
    Record record;
    Blob blob; /* Of the record, if it has one. */
} StreamEntry;

/* `bytes` follow the magic number. Returns the top level, in which stream_next_file_block() finds
 * the blocks. */
StreamBlock stream_open(Stream *stream, Context *context, const uint8_t *bytes, size_t size,
                        Position position);
bool stream_next_file_block(StreamBlock *top, StreamBlock *block);

/* Both return false at the end of the block. The second skips nested blocks. */
bool stream_next(StreamBlock *block, StreamEntry *entry);
bool stream_next_record(StreamBlock *block, Record *record);

/* A cursor over bits that are not a block, and a number in chunks of `width` bits from any cursor. */
StreamBlock stream_bits_of(Stream *stream, Blob blob);
uint64_t stream_read_variable(StreamBlock *block, unsigned width);

_Noreturn void stream_fail(const Stream *stream, const char *fault);

static inline uint64_t record_take(Record *record)
{
    if (!record->count)
        stream_fail(record->stream, "a record is too short");
    record->count--;
    return *record->fields++;
}

/* Later versions of LLVM add fields at the end of a record. */
static inline uint64_t record_take_or(Record *record, uint64_t otherwise)
{
    return record->count ? record_take(record) : otherwise;
}

/* Takes a field that must be less than `limit`, such as an index. */
uint32_t record_take_below(Record *record, uint64_t limit, const char *fault);

/* The sign is in the lowest bit. */
int64_t record_take_signed(Record *record);

/* Takes `length` fields as characters. */
const char *record_take_text(Record *record, Arena *arena, uint64_t length);

/* Skips `count` fields, or as many as there are. */
void record_skip(Record *record, uint64_t count);

Record record_keep(Arena *arena, Record record);

#endif
