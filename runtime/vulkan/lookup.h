/* A hash table whose keys are any bytes. A zeroed one is empty. */
#ifndef LL2SPV_RUNTIME_VULKAN_LOOKUP_H
#define LL2SPV_RUNTIME_VULKAN_LOOKUP_H

#include <stddef.h>

typedef struct Lookup {
    struct LookupEntry **buckets;
    size_t bucket_count; /* 0 or a power of two. */
    size_t count;
} Lookup;

/* Returns the key's value, or NULL. */
void *lookup_find(const Lookup *lookup, const void *key, size_t key_size);

/* Copies a new key. Returns its zeroed value, which never moves, or NULL if out of memory. */
void *lookup_add(Lookup *lookup, const void *key, size_t key_size, size_t value_size);

/* Frees everything, and leaves it empty. */
void lookup_clear(Lookup *lookup);

#endif
