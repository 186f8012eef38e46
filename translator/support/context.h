/* The owner of one translation: its memory, its source texts and its way out on failure.
 *
 * Everything is allocated from a context's arenas, so fail_at() can unwind with longjmp from any depth and
 * leak nothing. */
#ifndef LL2SPV_SUPPORT_CONTEXT_H
#define LL2SPV_SUPPORT_CONTEXT_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "support/arena.h"
#include "support/table.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))

/* A byte of some source. Each source owns a range of positions, and 0 is nowhere. */
typedef uint32_t Position;

typedef struct Source {
    const char *name;
    const char *text; /* Followed by a zero byte. */
    uint32_t size;
    Position start;
    Map metadata;               /* The number of a metadata node -> its text. */
    LIST(uint32_t) line_starts; /* Filled when a line number is first asked for. */
} Source;

enum { MESSAGE_CAPACITY = 2048 };

struct Context {
    jmp_buf on_failure;
    Arena arena;   /* Lives as long as the context. */
    Arena scratch; /* Emptied after each pass. */
    Arena flow;    /* Emptied by each control-flow analysis. */
    size_t bytes_held;
    size_t byte_limit;
    bool is_large; /* It, or the owner of its sources, has held enough to be worth huge pages. */
    LIST(Source *) sources;
    /* The failure is not the input's fault, so trying another way of translating must not hide it. */
    bool is_fatal;
    Position failure_position;
    char failure[MESSAGE_CAPACITY];
};

void context_initialize(Context *context, size_t byte_limit);
void context_release(Context *context);

/* Calls `work`, and returns false if it failed. Calls may nest. */
bool context_try(Context *context, void (*work)(void *state), void *state);

/* Records why the input is refused, and unwinds to the innermost context_try(). */
_Noreturn void fail_at(Context *context, Position position, const char *format, ...) PRINTF_LIKE(3);

/* Registers `text`, which must outlive the context and be followed by a zero byte. */
Source *context_add_source(Context *context, const char *name, const char *text, size_t size);

/* Gives a new context the sources of another, which must outlive it and is not changed. */
void context_borrow_sources(Context *context, const Context *owner);

/* Returns NULL for position 0. */
Source *context_source_at(const Context *context, Position position);

#endif
