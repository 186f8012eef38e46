#include "spirv/stream.h"

#include <string.h>

/* Each piece is twice as long as the one before it, within these bounds. */
enum { FEWEST_WORDS = 32, MOST_WORDS = 8192 };

struct WordPiece {
    WordPiece *next;
    size_t count; /* Set once another piece follows. */
    uint32_t words[];
};

static size_t count_in(const WordStream *stream, const WordPiece *piece)
{
    return piece == stream->last ? (size_t)(stream->end - piece->words) : piece->count;
}

/* The stream's words are to end at `end`, and go on in `next`. */
static void link_piece(WordStream *stream, const uint32_t *end, WordPiece *next)
{
    if (stream->last)
        stream->last->count = (size_t)(end - stream->last->words);
    *(stream->last ? &stream->last->next : &stream->first) = next;
}

void words_add_piece(Arena *arena, WordStream *stream, size_t room)
{
    size_t begun = stream->last ? (size_t)(stream->end - stream->instruction) : 0;
    size_t usual = stream->last ? MINIMUM(2 * count_in(stream, stream->last), MOST_WORDS) : FEWEST_WORDS;
    size_t capacity = MAXIMUM(usual, 2 * begun + room);
    WordPiece *piece = arena_allocate(arena, 1, sizeof *piece + capacity * sizeof(uint32_t));
    if (begun)
        memcpy(piece->words, stream->instruction, begun * sizeof(uint32_t));
    link_piece(stream, stream->instruction, piece);
    *stream = (WordStream){stream->first, piece, piece->words, piece->words + begun, capacity - begun};
}

void words_move(WordStream *from, WordStream *to)
{
    if (!from->first)
        return;
    link_piece(to, to->end, from->first);
    *to = (WordStream){to->first, from->last, from->instruction, from->end, from->room};
    *from = (WordStream){0};
}

size_t words_count(const WordStream *stream)
{
    size_t count = 0;
    for (const WordPiece *piece = stream->first; piece; piece = piece->next)
        count += count_in(stream, piece);
    return count;
}

uint32_t *words_copy(const WordStream *stream, uint32_t *copy)
{
    for (const WordPiece *piece = stream->first; piece; piece = piece->next) {
        memcpy(copy, piece->words, count_in(stream, piece) * sizeof *copy);
        copy += count_in(stream, piece);
    }
    return copy;
}
