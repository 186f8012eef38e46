#include "digest.h"

#include <string.h>

/* Both steps can be undone, so a change within any one word always changes the result. */
static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * UINT64_C(0x9E3779B97F4A7C15); /* 2^64 over the golden ratio, which is odd. */
    return state ^ state >> 32;
}

uint64_t digest_bytes(const void *bytes, size_t size)
{
    const uint8_t *next = bytes;
    uint64_t state = mix(0, size);
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        state = mix(state, word);
    }
    for (word = 0; size; size--)
        word = word << 8 | *next++;
    return mix(state, word);
}
