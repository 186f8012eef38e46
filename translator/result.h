/* The library's result, as the project's own code sees it. */
#ifndef LL2SPV_RESULT_H
#define LL2SPV_RESULT_H

#include "ll2spv.h"

struct ll2spv_result {
    uint32_t *words;
    size_t word_count;       /* 0 on failure. */
    const char *text;        /* The reflection, or the error. */
    size_t first_error_size; /* The part of an error that is about the first obstacle, or 0 for all of it. */
    const char *listing;
    const char *advice; /* Or NULL. */
    const char *lack; /* If the error is that the target lacks something: its message, without a position. */
};

/* A copy of `shape` and all that it points at, in one allocation. Its words are left for the caller to fill.
 * Returns NULL when out of memory. */
ll2spv_result *result_create(ll2spv_result shape);

#endif
