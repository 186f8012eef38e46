#include "support/table.h"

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
    return map->table.capacity ? table_probe(&map->table, hash_mix(0, key), NULL, NULL)->item : NULL;
}

uint64_t hash_bytes(const char *bytes, size_t size)
{
    uint64_t hash = 0xCBF29CE484222325U; /* FNV-1a */
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (uint8_t)bytes[i]) * 0x100000001B3U;
    return hash_mix(0, hash);
}
