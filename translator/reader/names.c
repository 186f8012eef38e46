#include "reader/names.h"

enum { FEWEST_BUCKETS = 32 };

static void link_name(Names *names, Name *name)
{
    Name **bucket = names_bucket(names, name->text, name->length);
    name->next = *bucket;
    *bucket = name;
}

void names_reserve(Arena *arena, Names *names, size_t count)
{
    if (count < names->capacity)
        return;
    Names old = *names;
    names->capacity = MAXIMUM(1U << bit_length(count), FEWEST_BUCKETS);
    names->buckets = NEW_ARRAY(arena, Name *, names->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        for (Name *name = old.buckets[i], *next = NULL; name; name = next) {
            next = name->next;
            link_name(names, name);
        }
    }
}

Name *names_add(Arena *arena, Names *names, const char *text, size_t length)
{
    names_reserve(arena, names, ++names->count);
    Name *name = arena_allocate(arena, 1, sizeof *name + round_up(length + 1, WORD_BYTES));
    name->length = (uint32_t)length;
    for (size_t at = 0; at < length; at += WORD_BYTES)
        memcpy(name->text + at, &(uint64_t){scan_word(text + at, length - at)}, WORD_BYTES);
    link_name(names, name);
    return name;
}

Name *names_intern_bare(Context *context, Names *names, const char *text, size_t length)
{
    char *padded = memcpy(NEW_ARRAY(&context->scratch, char, length + WORD_BYTES), text, length);
    return names_intern(&context->arena, names, padded, length);
}
