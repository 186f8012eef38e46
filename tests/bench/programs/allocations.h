/* Counts the runtime's calls for memory, from libc and from Vulkan. The driver's own are not seen. */
#ifndef LL2SPV_TESTS_BENCH_ALLOCATIONS_H
#define LL2SPV_TESTS_BENCH_ALLOCATIONS_H

#include <stddef.h>

extern size_t allocation_count;

#endif
