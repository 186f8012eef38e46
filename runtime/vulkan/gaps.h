/* Keeps track of the free ranges of a block of memory, and hands out the first that fits. */
#ifndef LL2SPV_RUNTIME_VULKAN_GAPS_H
#define LL2SPV_RUNTIME_VULKAN_GAPS_H

#include "status.h"

#include <stdbool.h>

typedef struct Extent {
    VkDeviceSize start, end;
} Extent;

typedef struct Gaps {
    Extent *list; /* In order. None is empty, and no two touch. */
    size_t count, capacity;
    size_t taken_count;
} Gaps;

/* Fills zeroed `gaps` with one, of `size` bytes. */
ll2spv_status gaps_create(Gaps *gaps, VkDeviceSize size, ll2spv_error *error);
void gaps_destroy(Gaps *gaps);

/* `alignment` is a power of two. */
bool gaps_find(const Gaps *gaps, VkDeviceSize size, VkDeviceSize alignment, Extent *found);

/* Takes what has just been found. This reserves what giving it back needs, so that cannot fail. */
ll2spv_status gaps_take(Gaps *gaps, Extent extent, ll2spv_error *error);
void gaps_give_back(Gaps *gaps, Extent extent);

#endif
