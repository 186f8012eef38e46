/* Compares a buffer with a run's as a collection of records, in any order. */
#ifndef LL2SPV_CHECK_MULTISET_H
#define LL2SPV_CHECK_MULTISET_H

#include "check/state.h"

/* What a run left in one resource. */
typedef struct Expected {
    const uint8_t *bytes;
    uint32_t size;
    uint32_t unit;              /* The size of its largest scalar. */
    LIST(WrittenValue) inexact; /* Those for which other bits are allowed too, in order. */
} Expected;

/* Records of `size` bytes, of which the first starts at `start`. What lies around them stays in place. */
typedef struct RecordLayout {
    uint32_t start, size;
} RecordLayout;

Expected multiset_expect(Arena *arena, const Machine *run, uint32_t resource);

/* The offset of the first byte or value of `actual` that is not allowed where it is, or NO_NUMBER. */
uint32_t multiset_first_difference(const Expected *expected, const uint8_t *actual);

/* The offset of a record of `actual` that no order accounts for, or NO_NUMBER. Inexact records need only be
 * allowed by some record and to allow some, so this never refuses what is right. */
uint32_t multiset_find_stray(Arena *scratch, const Expected *expected, const uint8_t *actual,
                             RecordLayout layout);

#endif
