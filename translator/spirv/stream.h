/* A sequence of SPIR-V instructions. It grows by pieces, so that its words are copied only once, at
 * the end. */
#ifndef LL2SPV_SPIRV_STREAM_H
#define LL2SPV_SPIRV_STREAM_H

#include "support/context.h"

typedef struct WordPiece WordPiece;

/* A zeroed one is empty. */
typedef struct WordStream {
    WordPiece *first, *last;
    uint32_t *instruction; /* The last one. It lies in one piece, and may move until another follows it. */
    uint32_t *end;
    size_t room;
} WordStream;

void words_add_piece(Arena *arena, WordStream *stream, size_t room);

/* Returns `count` zeroed words at the end of the last instruction. */
static inline uint32_t *words_extend(Arena *arena, WordStream *stream, size_t count)
{
    if (count > stream->room)
        words_add_piece(arena, stream, count);
    stream->room -= count;
    stream->end += count;
    return stream->end - count;
}

/* The same for a new instruction. */
static inline uint32_t *words_begin(Arena *arena, WordStream *stream, size_t count)
{
    stream->instruction = stream->end;
    return words_extend(arena, stream, count);
}

/* Leaves `from` empty. */
void words_move(WordStream *from, WordStream *to);

size_t words_count(const WordStream *stream);

/* Returns the end of the copy. */
uint32_t *words_copy(const WordStream *stream, uint32_t *copy);

#endif
