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

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))

/* A byte of some text, or a BitcodePlace in some bitcode. Each source owns a range of positions, and 0 is
 * nowhere. */
typedef uint32_t Position;

/* Bitcode has no lines. It is pointed into by a global's name, and by counting that
 * function's instructions. */
typedef struct BitcodePlace {
    const char *symbol; /* NULL for the file as a whole. */
    const struct Source
        *listing;         /* The function, as a file with one instruction to a line. Only has a name. */
    const char *file;     /* Of its debug location, or NULL. */
    uint32_t instruction; /* From 1, or 0 for the global itself. */
    uint32_t line, column;
} BitcodePlace;

enum { SOURCE_PADDING = 16 };

typedef struct Source {
    const char *name;
    const char *text; /* Followed by SOURCE_PADDING zero bytes. */
    uint32_t size;
    Position start;
    bool is_bitcode;
    Map metadata;               /* Of text: the number of a metadata node -> its text. */
    LIST(uint32_t) line_starts; /* Of text: filled when a line number is first asked for. */
    LIST(BitcodePlace) places;  /* Of bitcode: one for each position that is in use. */
} Source;

enum { MESSAGE_CAPACITY = 2048 };

struct Context {
    jmp_buf on_failure;
    Arena arena;   /* Lives as long as the context. */
    Arena scratch; /* Emptied after each pass. */
    Arena flow;    /* Emptied by each control-flow analysis. */
    size_t bytes_held;
    size_t byte_limit;
    Position reached; /* The last place that work is known to have got to, for when memory runs out. */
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

/* Registers `text`, which must outlive the context and have its padding. */
Source *context_add_source(Context *context, const char *name, const char *text, size_t size);

/* Gives a new context the sources of another, which must outlive it and is not changed. */
void context_borrow_sources(Context *context, const Context *owner);

/* Returns NULL for position 0. */
Source *context_source_at(const Context *context, Position position);

/* `position` is one of those of `source`, which is bitcode. */
BitcodePlace source_place(const Source *source, Position position);

#endif
