#include "support/table.h"

static TableSlot *probe(const Table *table, uint64_t hash, TableMatch *matches, const void *key)
{
    uint32_t mask = table->capacity - 1;
    for (uint32_t i = hash & mask;; i = (i + 1) & mask) {
        TableSlot *slot = &table->slots[i];
        if (!slot->item || (slot->hash == hash && (!matches || matches(slot->item, key))))
            return slot;
    }
}

void table_reserve(Arena *arena, Table *table, uint32_t count)
{
    if (count < table->capacity / 4 * 3)
        return;
    uint32_t capacity = 16;
    while (capacity / 4 * 3 <= count)
        capacity *= 2;

    TableSlot *slots = NEW_ARRAY(arena, TableSlot, capacity);
    for (uint32_t i = 0; i < table->capacity; i++) {
        if (!table->slots[i].item)
            continue;
        uint32_t place = table->slots[i].hash & (capacity - 1);
        while (slots[place].item)
            place = (place + 1) & (capacity - 1);
        slots[place] = table->slots[i];
    }
    table->slots = slots;
    table->capacity = capacity;
}

void **table_place(Arena *arena, Table *table, uint64_t hash, TableMatch *matches, const void *key)
{
    table_reserve(arena, table, table->count + 1);
    TableSlot *slot = probe(table, hash, matches, key);
    if (!slot->item) {
        slot->hash = hash;
        table->count++;
    }
    return &slot->item;
}

Table table_copy(Arena *arena, const Table *table)
{
    return (Table){arena_copy(arena, table->slots, table->capacity * sizeof *table->slots), table->count,
                   table->capacity};
}

void **map_place(Arena *arena, Map *map, uint64_t key)
{
    return table_place(arena, &map->table, hash_mix(0, key), NULL, NULL);
}

void *map_get(const Map *map, uint64_t key)
{
    return map->table.capacity ? probe(&map->table, hash_mix(0, key), NULL, NULL)->item : NULL;
}

uint64_t hash_bytes(const char *bytes, size_t size)
{
    uint64_t hash = 0xCBF29CE484222325U; /* FNV-1a */
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (uint8_t)bytes[i]) * 0x100000001B3U;
    return hash_mix(0, hash);
}
