#define _DEFAULT_SOURCE /* NOLINT: for madvise() */
#include "support/arena.h"

#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "support/context.h"

/* Sanitizer builds set this to 0, which gives every allocation its own guarded block. */
#ifndef ARENA_CHUNK_BYTES
#define ARENA_CHUNK_BYTES (16 * 1024)
#endif

/* Each page of memory costs a fault when it is first touched. So chunks start small, and malloc() can pass
 * the same pages from arena to arena. Those of a large arena are whole huge pages, which spares TLB misses
 * too. */
enum {
    CLEARING_BYTES = 1024,
    HUGE_PAGE_BYTES = 2 << 20,
    HUGE_PAGES_FROM = 1 << 20,
    LARGEST_SMALL_CHUNK = 64 << 10
};

struct ArenaChunk {
    _Alignas(ARENA_ALIGNMENT) ArenaChunk *next;
    size_t size;
    bool is_usual; /* It is not one allocation's own, and so is kept by arena_reset(). */
};

static void free_chunks(Arena *arena, ArenaChunk **list)
{
    while (*list) {
        ArenaChunk *chunk = *list;
        *list = chunk->next;
        arena->context->bytes_held -= chunk->size;
        arena->bytes_held -= chunk->size;
        free(chunk);
    }
}

static _Noreturn void fail_at_limit(Context *context)
{
    fail_at(context, context->reached, "the program needs more than the limit of %zu MiB of memory",
            context->byte_limit >> 20);
}

static size_t usual_chunk_size(const Arena *arena)
{
    if (!ARENA_CHUNK_BYTES || arena->bytes_held < ARENA_CHUNK_BYTES)
        return ARENA_CHUNK_BYTES;
    return arena->bytes_held < HUGE_PAGES_FROM ? MINIMUM(arena->bytes_held, LARGEST_SMALL_CHUNK)
                                               : HUGE_PAGE_BYTES - sizeof(ArenaChunk);
}

static ArenaChunk *allocate_chunk(size_t bytes)
{
#ifdef MADV_HUGEPAGE
    void *memory = NULL;
    if (bytes >= HUGE_PAGE_BYTES && posix_memalign(&memory, HUGE_PAGE_BYTES, bytes) == 0)
        madvise(memory, bytes / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    if (bytes >= HUGE_PAGE_BYTES)
        return memory;
#endif
    return malloc(bytes);
}

/* Returns a chunk of at least `least` bytes: a spare one, or else a new one of `size`. Both are multiples of
 * the alignment, as arena_allocate() needs what is left of any chunk to be. */
static ArenaChunk *take_chunk(Arena *arena, size_t least, size_t size)
{
    Context *context = arena->context;
    ArenaChunk **spare = &arena->spare;
    while (*spare && (*spare)->size < least)
        spare = &(*spare)->next;
    ArenaChunk *chunk = *spare;
    if (chunk) {
        *spare = chunk->next;
    } else {
        if (size > context->byte_limit - context->bytes_held)
            fail_at_limit(context);
        chunk = allocate_chunk(sizeof *chunk + size);
        context->is_fatal |= !chunk;
        if (!chunk)
            fail_at(context, context->reached,
                    "out of memory: the system gave only %zu MiB of the limit of %zu MiB",
                    context->bytes_held >> 20, context->byte_limit >> 20);
        *chunk = (ArenaChunk){.size = size, .is_usual = size > least};
        context->bytes_held += size;
        arena->bytes_held += size;
    }
    chunk->next = arena->used;
    arena->used = chunk;
    return chunk;
}

/* Starting a usual chunk for something so large could waste most of the old one. */
static bool is_worth_own_chunk(const Arena *arena, size_t bytes)
{
    return bytes >= arena->cleared + arena->room && 2 * bytes >= usual_chunk_size(arena);
}

/* Small allocations are cleared many at a time, which is quicker and brings them into the cache together. */
void *arena_allocate_slowly(Arena *arena, size_t count, size_t size)
{
    uint64_t wanted = 0;
    if (product_overflows(count, size, &wanted) || wanted > arena->context->byte_limit)
        fail_at_limit(arena->context);
    size_t bytes = (size_t)round_up(wanted, ARENA_ALIGNMENT);

    size_t room = arena->cleared + arena->room;
    if (is_worth_own_chunk(arena, bytes))
        return memset(take_chunk(arena, bytes, bytes) + 1, 0, bytes);
    if (bytes >= room) {
        ArenaChunk *chunk = take_chunk(arena, bytes, usual_chunk_size(arena));
        arena->cursor = (char *)(chunk + 1);
        room = chunk->size;
    }
    arena->cleared = MINIMUM(CLEARING_BYTES, room - bytes);
    arena->room = room - bytes - arena->cleared;
    arena->cursor += bytes;
    return memset(arena->cursor - bytes, 0, bytes + arena->cleared);
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    return arena_copy_padded(arena, data, size, 0);
}

void *arena_copy_padded(Arena *arena, const void *data, size_t size, size_t padding)
{
    size_t bytes = (size_t)round_up(size + padding, ARENA_ALIGNMENT);
    char *copy = is_worth_own_chunk(arena, size) ? (char *)(take_chunk(arena, bytes, bytes) + 1)
                                                 : arena_allocate(arena, size + padding, 1);
    memset(copy + size, 0, padding);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    return arena_copy_padded(arena, text, length, 1);
}

void arena_reset(Arena *arena)
{
    for (ArenaChunk **link = &arena->used; *link;) {
        ArenaChunk *chunk = *link;
        if (chunk->is_usual) {
            *link = chunk->next;
            chunk->next = arena->spare;
            arena->spare = chunk;
        } else {
            link = &chunk->next;
        }
    }
    free_chunks(arena, &arena->used);
    arena->cleared = arena->room = 0;
}

void arena_release(Arena *arena)
{
    free_chunks(arena, &arena->used);
    free_chunks(arena, &arena->spare);
    arena->cleared = arena->room = 0;
}

void *list_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = MAXIMUM(needed, MAXIMUM((size_t)*capacity * 2, 4));
    if (grown > UINT32_MAX)
        fail_at_limit(arena->context);
    void *moved = arena_allocate(arena, grown, item_size);
    if (*capacity)
        memcpy(moved, items, *capacity * item_size);
    *capacity = (uint32_t)grown;
    return moved;
}
