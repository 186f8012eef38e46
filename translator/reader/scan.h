/* Looks at text several bytes at a time. It may read up to SOURCE_PADDING bytes past what it needs. */
#ifndef LL2SPV_READER_SCAN_H
#define LL2SPV_READER_SCAN_H

#include <string.h>

#include "support/context.h"
#include "support/number.h"

enum { WORD_BYTES = sizeof(uint64_t) };

/* Letters, digits and -$._ as one bit for each ASCII code. */
static inline bool is_name_character(char c)
{
    static const uint64_t bits[4] = {0x03FF601000000000, 0x07FFFFFE87FFFFFE};
    return bits[(uint8_t)c / 64] >> (uint8_t)c % 64 & 1;
}

/* The first `count` bytes, or eight if that is fewer, with zeros for the rest. */
static inline uint64_t scan_word(const char *text, size_t count)
{
    static const uint8_t ones[2 * WORD_BYTES] = {255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t word = 0;
    uint64_t mask = 0;
    memcpy(&word, text, sizeof word);
    memcpy(&mask, ones + WORD_BYTES - MINIMUM(count, WORD_BYTES), sizeof mask);
    return word & mask;
}

#if HAS_GNU_BUILTINS && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__

typedef uint8_t Bytes __attribute__((vector_size(2 * WORD_BYTES)));
typedef uint64_t WordPair __attribute__((vector_size(2 * WORD_BYTES)));

/* Where the name's characters end. A loop over single bytes would mispredict its exit at nearly
 * every name. */
static inline const char *scan_name(const char *text)
{
    for (;; text += sizeof(Bytes)) {
        Bytes c;
        memcpy(&c, text, sizeof c);
        WordPair others =
            ~(WordPair)(((c | 0x20) - 'a' < 26) | (c - '0' < 10) | (c - '-' < 2) | (c == '_') | (c == '$'));
        if (others[0])
            return text + trailing_zeros(others[0]) / 8;
        if (others[1])
            return text + WORD_BYTES + trailing_zeros(others[1]) / 8;
    }
}

#else

static inline const char *scan_name(const char *text)
{
    while (is_name_character(*text))
        text++;
    return text;
}

#endif

#endif
