#include "lookup.h"

#include "digest.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BUCKET_COUNT = 16 };

typedef struct LookupEntry {
    struct LookupEntry *next;
    uint64_t digest;
    const void *key; /* It follows the value. */
    size_t key_size;
    max_align_t value[];
} LookupEntry;

static LookupEntry **bucket_of(const Lookup *lookup, uint64_t digest)
{
    return &lookup->buckets[digest & (lookup->bucket_count - 1)];
}

void *lookup_find(const Lookup *lookup, const void *key, size_t key_size)
{
    if (!lookup->count)
        return NULL;
    uint64_t digest = digest_bytes(key, key_size);
    for (LookupEntry *entry = *bucket_of(lookup, digest); entry; entry = entry->next) {
        if (entry->digest == digest && entry->key_size == key_size && memcmp(entry->key, key, key_size) == 0)
            return entry->value;
    }
    return NULL;
}

static void insert(Lookup *lookup, LookupEntry *entry)
{
    LookupEntry **bucket = bucket_of(lookup, entry->digest);
    entry->next = *bucket;
    *bucket = entry;
    lookup->count++;
}

static LookupEntry *take_first(LookupEntry **bucket)
{
    LookupEntry *entry = *bucket;
    *bucket = entry->next;
    return entry;
}

static bool grow(Lookup *lookup)
{
    Lookup grown = {.bucket_count = lookup->bucket_count ? 2 * lookup->bucket_count : FIRST_BUCKET_COUNT};
    grown.buckets = calloc(grown.bucket_count, sizeof *grown.buckets);
    if (!grown.buckets)
        return false;
    for (size_t i = 0; i < lookup->bucket_count; i++) {
        while (lookup->buckets[i])
            insert(&grown, take_first(&lookup->buckets[i]));
    }
    free(lookup->buckets);
    *lookup = grown;
    return true;
}

void *lookup_add(Lookup *lookup, const void *key, size_t key_size, size_t value_size)
{
    if (lookup->count == lookup->bucket_count && !grow(lookup))
        return NULL;
    LookupEntry *entry = calloc(1, sizeof *entry + value_size + key_size);
    if (!entry)
        return NULL;
    entry->digest = digest_bytes(key, key_size);
    entry->key = memcpy((char *)entry->value + value_size, key, key_size);
    entry->key_size = key_size;
    insert(lookup, entry);
    return entry->value;
}

void lookup_clear(Lookup *lookup)
{
    for (size_t i = 0; i < lookup->bucket_count; i++) {
        while (lookup->buckets[i])
            free(take_first(&lookup->buckets[i]));
    }
    free(lookup->buckets);
    *lookup = (Lookup){0};
}
