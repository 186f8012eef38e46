/* Strings that grow in an arena. */
#ifndef LL2SPV_SUPPORT_TEXT_H
#define LL2SPV_SUPPORT_TEXT_H

#include "support/context.h"

typedef struct Text {
    Arena *arena;
    LIST(char) characters;
} Text;

/* Returns `count` new characters at the end, for the caller to fill. */
char *text_extend(Text *text, size_t count);

void text_append(Text *text, const char *characters, size_t count);
void text_print(Text *text, const char *format, ...) PRINTF_LIKE(2);
const char *text_string(const Text *text);

const char *text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* Returns what follows `prefix` in `text`, or NULL if `text` does not start with it. */
const char *text_after(const char *text, const char *prefix);

/* The length of the well-formed UTF-8 character at `text`, or 0. */
unsigned text_character_length(const char *text);

/* Reads all of a decimal or hexadecimal number that has a point, in any locale. */
bool text_read_real(Arena *arena, const char *text, const char *end, double *value);

#endif
