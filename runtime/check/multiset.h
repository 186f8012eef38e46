/* Compares a buffer with a run's as a collection of records, in any order. */
#ifndef LL2SPV_CHECK_MULTISET_H
#define LL2SPV_CHECK_MULTISET_H

#include "check/state.h"

/* What a run left in one resource. */
typedef struct Expected {
    const uint8_t *bytes;
    uint32_t first, end;        /* The offsets that are of interest: at first, all. */
    uint32_t unit;              /* The size of its largest scalar. */
    LIST(WrittenValue) inexact; /* Those for which other bits are allowed too, in order. */
} Expected;

/* Records of `size` bytes, of which the first starts at `start`. What lies around them stays in place. */
typedef struct RecordLayout {
    uint32_t start, size;
} RecordLayout;

Expected multiset_expect(Arena *arena, const Machine *run, uint32_t resource);

/* Moves on to a later range. */
void multiset_narrow(Expected *expected, uint32_t first, uint32_t end);

/* Marks each place of `unit` bytes that holds in `actual` what is not allowed there. Returns whether any of
 * them was not marked yet. */
bool multiset_mark_differences(const Expected *expected, const uint8_t *actual, bool *places);

/* The offset of a record of `actual` that no order accounts for, or NO_NUMBER. Inexact records need only be
 * allowed by some record and to allow some, so this never refuses what is right. */
uint32_t multiset_find_stray(Arena *scratch, const Expected *expected, const uint8_t *actual,
                             RecordLayout layout);

#endif
