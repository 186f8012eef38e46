#ifndef LL2SPV_TOOLS_TRANSLATE_OPTIONS_H
#define LL2SPV_TOOLS_TRANSLATE_OPTIONS_H

#include <stdbool.h>

#include "ll2spv.h"
#include "support/arena.h"

enum { EXIT_REFUSED = 1, EXIT_USAGE = 2 };

typedef enum Format { FORMAT_BINARY, FORMAT_ASSEMBLY, FORMAT_C } Format;

typedef struct Options {
    ll2spv_options translation;
    const char **entries;
    char **inputs;
    size_t input_count;
    const char *output;
    const char *reflection;
    const char *variable;
    Format format;
    bool validates;
    bool is_quiet;
    bool lists_entries;
} Options;

/* Exits after --help, --version or wrong usage. */
Options parse_options(Arena *arena, int count, char **arguments);

#endif
