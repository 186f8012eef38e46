/* The command line of ll2spv-run. */
#ifndef LL2SPV_TOOLS_RUN_OPTIONS_H
#define LL2SPV_TOOLS_RUN_OPTIONS_H

#include "check/check.h"
#include "support/context.h"

/* NAME=VALUE, where the value is NULL if only a name is given. */
typedef struct Assignment {
    const char *name, *value;
    bool is_buffer; /* It is from --buffer. */
} Assignment;

typedef LIST(Assignment) Assignments;

typedef struct Options {
    ll2spv_check_job job; /* Without its inputs, and what has to be read from files. */
    ll2spv_options translation;
    const char *filter, *addressing;
    bool has_sides;
    char **paths;
    size_t path_count;
    const char *module_path;
    const char *device;
    const char *mismatch_path;
    Assignments settings, saves, prints;
    LIST(ll2spv_check_input) traits; /* Extents and samplers. */
    bool lists_devices;
    bool prints_features;
    bool is_quiet;
} Options;

/* Exits after --help, --version or wrong usage. */
void options_parse(Arena *arena, int count, char **arguments, Options *options);

/* Says why on standard error, and exits. */
_Noreturn void quit(ll2spv_check_verdict status, const char *format, ...) PRINTF_LIKE(2);

#endif
