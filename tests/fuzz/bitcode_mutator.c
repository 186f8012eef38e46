/* Nearly every change to the bytes of bitcode breaks its container, and gets no further. So most mutations
 * here change one record, and write the file anew around it, with no abbreviations but those that
 * blobs need. */
#include <string.h>

#include "bitcode/stream.h"
#include "support/number.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

enum { MAGIC_BYTES = 4, MEMORY_BYTES = 64 << 20 };
enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, UNABBREVIATED_RECORD, FIRST_ABBREVIATION };
enum { TOP_WIDTH = 2, INNER_WIDTH = 6, ENCODING_BLOB = 5 };

/* The blocks of constants and functions, and those that are long and all but idle: the names of bundles, of
 * kinds of metadata and of scopes, and the linker's symbols. */
static const uint32_t busy_blocks = 1U << 11 | 1U << 12;
static const uint32_t idle_blocks = 1U << 21 | 1U << 22 | 1U << 25 | 1U << 26;

typedef LIST(uint64_t) Fields;

typedef struct Rewriter {
    Context context;
    Blob input;
    uint64_t random;
    uint64_t tickets, winner; /* The record that holds the winning ticket is changed. */
    LIST(uint8_t) output;
    uint64_t bit_count;
} Rewriter;

static uint64_t random_below(Rewriter *rewriter, uint64_t limit)
{
    rewriter->random = hash_mix(rewriter->random, 1);
    return (rewriter->random >> 8) % limit;
}

static void write_fixed(Rewriter *rewriter, uint64_t value, unsigned width)
{
    for (unsigned i = 0; i < width; i++, rewriter->bit_count++) {
        if (rewriter->bit_count % 8 == 0)
            LIST_PUSH(&rewriter->context.arena, rewriter->output, 0);
        LIST_LAST(rewriter->output) |= (value >> i & 1) << rewriter->bit_count % 8;
    }
}

static void write_variable(Rewriter *rewriter, uint64_t value, unsigned width)
{
    for (; value >= sign_bit(width); value >>= width - 1)
        write_fixed(rewriter, value | sign_bit(width), width);
    write_fixed(rewriter, value, width);
}

static void align_to_word(Rewriter *rewriter)
{
    write_fixed(rewriter, 0, (unsigned)(round_up(rewriter->bit_count, 32) - rewriter->bit_count));
}

/* The first field is the code. */
static void write_record(Rewriter *rewriter, Fields fields)
{
    write_fixed(rewriter, UNABBREVIATED_RECORD, INNER_WIDTH);
    write_variable(rewriter, fields.items[0], 6);
    write_variable(rewriter, fields.count - 1, 6);
    for (uint32_t i = 1; i < fields.count; i++)
        write_variable(rewriter, fields.items[i], 6);
}

static void write_record_with_blob(Rewriter *rewriter, Fields fields, Blob blob, uint32_t abbreviation)
{
    write_fixed(rewriter, DEFINE_ABBREVIATION, INNER_WIDTH);
    write_variable(rewriter, fields.count + 1, 5);
    for (uint32_t i = 0; i < fields.count; i++) {
        write_fixed(rewriter, true, 1);
        write_variable(rewriter, fields.items[i], 8);
    }
    write_fixed(rewriter, ENCODING_BLOB << 1, 4);
    write_fixed(rewriter, abbreviation, INNER_WIDTH);
    write_variable(rewriter, blob.size, 6);
    align_to_word(rewriter);
    for (uint32_t i = 0; i < blob.size; i++)
        write_fixed(rewriter, blob.bytes[i], 8);
    align_to_word(rewriter);
}

/* Returns how many times the record is to be written. */
static unsigned mutate(Rewriter *rewriter, Fields *fields)
{
    uint64_t *field = &fields->items[random_below(rewriter, fields->count)];
    switch (random_below(rewriter, 12)) {
    case 0: return 0;
    case 1: return 2;
    case 2: fields->count -= fields->count > 1; break;
    case 3: LIST_PUSH(&rewriter->context.arena, *fields, random_below(rewriter, 8)); break;
    case 4: *field ^= (uint64_t)1 << random_below(rewriter, 64); break;
    case 5: *field = UINT32_MAX - random_below(rewriter, 8); break; /* The distance to a later value. */
    case 6:
    case 7: *field = random_below(rewriter, 64); break;
    default: *field += random_below(rewriter, 7) - 3; break;
    }
    return 1;
}

static unsigned tickets_in(uint32_t block_id)
{
    uint32_t bit = block_id < 32 ? 1U << block_id : 0;
    return bit & idle_blocks ? 0 : bit & busy_blocks ? 4 : 1;
}

static void copy_record(Rewriter *rewriter, StreamEntry *entry, unsigned tickets, uint32_t *next_abbreviation)
{
    Fields fields = {0};
    LIST_PUSH(&rewriter->context.arena, fields, entry->record.code);
    while (entry->record.count)
        LIST_PUSH(&rewriter->context.arena, fields, record_take(&entry->record));
    bool wins = rewriter->winner - rewriter->tickets < tickets;
    rewriter->tickets += tickets;
    for (unsigned copies = wins ? mutate(rewriter, &fields) : 1; copies > 0; copies--) {
        if (entry->blob.bytes)
            write_record_with_blob(rewriter, fields, entry->blob, (*next_abbreviation)++);
        else
            write_record(rewriter, fields);
    }
}

static void copy_block(Rewriter *rewriter, StreamBlock block, unsigned outer_width)
{
    write_fixed(rewriter, ENTER_BLOCK, outer_width);
    write_variable(rewriter, block.id, 8);
    write_variable(rewriter, INNER_WIDTH, 4);
    align_to_word(rewriter);
    write_fixed(rewriter, 0, 32);
    uint32_t start = rewriter->output.count;
    uint32_t next_abbreviation = FIRST_ABBREVIATION;
    for (StreamEntry entry; stream_next(&block, &entry);) {
        if (entry.is_block)
            copy_block(rewriter, entry.block, INNER_WIDTH);
        else
            copy_record(rewriter, &entry, tickets_in(block.id), &next_abbreviation);
    }
    write_fixed(rewriter, END_BLOCK, INNER_WIDTH);
    align_to_word(rewriter);
    for (unsigned i = 0; i < 4; i++)
        rewriter->output.items[start - 4 + i] = (uint8_t)((rewriter->output.count - start) / 4 >> 8 * i);
}

static void copy_file(Rewriter *rewriter)
{
    Stream stream;
    StreamBlock top =
        stream_open(&stream, &rewriter->context, rewriter->input.bytes, rewriter->input.size, 0);
    rewriter->tickets = rewriter->bit_count = rewriter->output.count = 0;
    for (StreamBlock block; stream_next_file_block(&top, &block);)
        copy_block(rewriter, block, TOP_WIDTH);
}

/* The first copy only counts the tickets. */
static void rewrite(void *state)
{
    Rewriter *rewriter = state;
    uint8_t *padded = arena_allocate(&rewriter->context.arena, rewriter->input.size + STREAM_PADDING, 1);
    rewriter->input.bytes = memcpy(padded, rewriter->input.bytes, rewriter->input.size);
    rewriter->winner = INT64_MAX;
    copy_file(rewriter);
    rewriter->winner = random_below(rewriter, rewriter->tickets + 1);
    copy_file(rewriter);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    if (seed % 4 == 0 || size < MAGIC_BYTES)
        return LLVMFuzzerMutate(data, size, capacity);
    Rewriter rewriter = {.input = {data + MAGIC_BYTES, (uint32_t)(size - MAGIC_BYTES)}, .random = seed};
    context_initialize(&rewriter.context, MEMORY_BYTES);
    bool is_rewritten = context_try(&rewriter.context, rewrite, &rewriter) && rewriter.output.count &&
                        MAGIC_BYTES + rewriter.output.count <= capacity;
    if (is_rewritten)
        memcpy(data + MAGIC_BYTES, rewriter.output.items, rewriter.output.count);
    context_release(&rewriter.context);
    return is_rewritten ? MAGIC_BYTES + rewriter.output.count : LLVMFuzzerMutate(data, size, capacity);
}
