#include "support/demangle.h"

#include <libiberty/demangle.h>
#include <string.h>

#include "support/text.h"

/* The demanglers call back, so this must not fail: unwinding through them could leak. */
typedef struct Output {
    char text[MESSAGE_CAPACITY / 2];
    size_t length;
} Output;

static void append(const char *piece, size_t length, void *state)
{
    Output *output = state;
    length = MINIMUM(length, sizeof output->text - output->length);
    memcpy(output->text + output->length, piece, length);
    output->length += length;
}

const char *demangle(Arena *arena, const char *name, bool has_parameters)
{
    /* Rust's older names are valid C++ names too, so it goes first. */
    static int (*const demanglers[])(const char *, int, demangle_callbackref,
                                     void *) = {rust_demangle_callback, cplus_demangle_v3_callback};
    for (size_t i = 0; i < COUNT_OF(demanglers); i++) {
        Output output = {0};
        if (demanglers[i](name, has_parameters ? DMGL_PARAMS : DMGL_NO_OPTS, append, &output))
            return arena_string(arena, output.text, output.length);
    }
    return name;
}

bool is_mangled_by_rust(const char *name)
{
    return rust_demangle_callback(name, DMGL_NO_OPTS, append, &(Output){0});
}

const char *demangle_for_message(Arena *arena, const char *name)
{
    const char *readable = demangle(arena, name, true);
    return readable == name ? text_format(arena, "@%s", name) : readable;
}
