/* Bump allocation and growable lists. Memory comes back zeroed, and running out fails the context. */
#ifndef LL2SPV_SUPPORT_ARENA_H
#define LL2SPV_SUPPORT_ARENA_H

#include <stddef.h>
#include <stdint.h>

#include "support/compiler.h"
#include "support/number.h"

typedef struct Context Context;
typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    Context *context;
    ArenaChunk *used;
    ArenaChunk *spare;
    size_t bytes_held;
    char *cursor;
    size_t cleared; /* The bytes from the cursor on that have been zeroed... */
    size_t room;    /* ...and those after them, to the end of the chunk. */
} Arena;

enum { ARENA_ALIGNMENT = 8 };

/* What arena_allocate() does when too little has been cleared. */
void *arena_allocate_slowly(Arena *arena, size_t count, size_t size) NEVER_NULL;

static inline NEVER_NULL void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    uint64_t bytes = 0;
    if (product_overflows(count, size, &bytes) || bytes >= arena->cleared)
        return arena_allocate_slowly(arena, count, size);
    bytes = round_up(bytes, ARENA_ALIGNMENT);
    arena->cleared -= bytes;
    arena->cursor += bytes;
    return arena->cursor - bytes;
}

void *arena_copy(Arena *arena, const void *data, size_t size);

/* A copy with `padding` zero bytes after it. */
void *arena_copy_padded(Arena *arena, const void *data, size_t size, size_t padding);
char *arena_string(Arena *arena, const char *text, size_t length);

/* Ends the life of everything in the arena, but keeps its memory for what comes next. */
void arena_reset(Arena *arena);
void arena_release(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

/* A zeroed list is empty. Pushing may move its items. */
#define LIST(Type)                                                                                           \
    struct {                                                                                                 \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                                \
        uint32_t count, capacity;                                                                            \
    }

/* Returns `items` with room for `needed` of them. */
void *list_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size) NEVER_NULL;

#define LIST_RESERVE(arena, list, needed)                                                                    \
    ((needed) > (list).capacity ? (void)((list).items = list_grow(arena, (list).items, &(list).capacity,     \
                                                                  needed, sizeof *(list).items))             \
                                : (void)0)

/* `item` must not itself change the list. */
#define LIST_PUSH(arena, list, item)                                                                         \
    (LIST_RESERVE(arena, list, (size_t)(list).count + 1), (list).items[(list).count] = (item),               \
     (void)(list).count++)

/* Makes a list that was copied by value independent of the original. */
#define LIST_DETACH(arena, list)                                                                             \
    ((list).items = arena_copy(arena, (list).items, (list).count * sizeof *(list).items),                    \
     (void)((list).capacity = (list).count))

#define LIST_POP(list) ((list).items[--(list).count])
#define LIST_LAST(list) ((list).items[(list).count - 1])

#endif
