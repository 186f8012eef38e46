/* Arithmetic on offsets that are known only up to a stride. Only 32 bits of an address are followed. */
#ifndef LL2SPV_ENTRY_DISTANCE_H
#define LL2SPV_ENTRY_DISTANCE_H

#include <stdbool.h>
#include <stdint.h>

/* A number of bytes: `first`, plus any multiple of `stride`. */
typedef struct Distance {
    int64_t first;
    uint32_t stride;
} Distance;

Distance distance_sum(Distance a, Distance b);
Distance distance_times(Distance distance, uint64_t factor);

/* Whether every number in `part` is in `whole`. */
bool distance_covers(Distance whole, Distance part);

/* The greatest common divisor. A stride of 0 is none, and gives the other. */
uint32_t distance_common_stride(uint64_t a, uint64_t b);

/* From 0 up to the stride, if there is one. */
int64_t distance_within_stride(int64_t bytes, uint32_t stride);

#endif
