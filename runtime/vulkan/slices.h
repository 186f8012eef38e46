/* Large private arrays live in the `scratch` buffer, with a part for each invocation. When that would be too
 * large, the dispatch runs as a series of slices, boxes of work-groups, that use the buffer in turn. */
#ifndef LL2SPV_RUNTIME_VULKAN_SLICES_H
#define LL2SPV_RUNTIME_VULKAN_SLICES_H

#include "grid.h"

typedef struct Slices {
    uint32_t groups[3];   /* In one slice. */
    uint32_t spans[3];    /* Powers of two, for the module to take its ids modulo. */
    uint64_t invocations; /* How many parts `scratch` needs. */
} Slices;

/* Makes the slices as large as `most_bytes` of scratch allow, but no smaller than one work-group. */
Slices slices_plan(const Interface *interface, const Grid *grid, uint64_t most_bytes);

/* Records the whole dispatch. The pipeline must be bound. */
void slices_record(const Slices *slices, const Grid *grid, VkCommandBuffer commands);

#endif
