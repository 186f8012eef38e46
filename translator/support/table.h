/* Hash tables in an arena. A zeroed one is empty. None can be iterated, so no output depends on a hash. */
#ifndef LL2SPV_SUPPORT_TABLE_H
#define LL2SPV_SUPPORT_TABLE_H

#include <stdbool.h>

#include "support/arena.h"

typedef struct TableSlot {
    uint64_t hash;
    void *item;
} TableSlot;

/* A set of items that hold their own keys. */
typedef struct Table {
    TableSlot *slots;
    uint32_t count, capacity;
} Table;

typedef bool TableMatch(const void *item, const void *key);

/* Makes room for `count` items at once. */
void table_reserve(Arena *arena, Table *table, uint32_t count);

/* The slot for `key`, or else an empty one. These two are inline so that `matches` can be. */
static inline TableSlot *table_probe(const Table *table, uint64_t hash, TableMatch *matches, const void *key)
{
    uint32_t mask = table->capacity - 1;
    for (uint32_t i = hash & mask;; i = (i + 1) & mask) {
        TableSlot *slot = &table->slots[i];
        if (!slot->item || (slot->hash == hash && (!matches || matches(slot->item, key))))
            return slot;
    }
}

/* Returns where the item for `key` is kept, until the next call. If NULL is there, the caller may
 * store one. */
static inline void **table_place(Arena *arena, Table *table, uint64_t hash, TableMatch *matches,
                                 const void *key)
{
    if (table->count + 1 >= table->capacity / 4 * 3)
        table_reserve(arena, table, table->count + 1);
    TableSlot *slot = table_probe(table, hash, matches, key);
    if (!slot->item) {
        slot->hash = hash;
        table->count++;
    }
    return &slot->item;
}

/* A table of the same items, which can grow apart from the original. */
Table table_copy(Arena *arena, const Table *table);

/* Pointers by a 64-bit key. */
typedef struct Map {
    Table table;
} Map;

void **map_place(Arena *arena, Map *map, uint64_t key);
void *map_get(const Map *map, uint64_t key);

/* One-to-one in `value`, which lets a Map compare hashes in place of keys. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 32);
}

uint64_t hash_bytes(const char *bytes, size_t size);

#endif
