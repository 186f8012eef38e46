#include "translation_options.h"

#include <stdio.h>

#include "entry/options.h"
#include "pipeline.h"
#include "support/text.h"

typedef struct Trial {
    Context context;
    const ll2spv_options *options;
} Trial;

static void try_options(void *state)
{
    Trial *trial = state;
    ll2spv_options options = options_read(&trial->context, trial->options);
    options_target(&trial->context, &options);
    check_pass_names(&trial->context, &options);
}

bool options_fault(const ll2spv_options *options, char fault[OPTIONS_FAULT_CAPACITY])
{
    Trial trial = {.options = options};
    context_initialize(&trial.context, LIMIT_MEMORY_BYTES);
    bool is_refused = !context_try(&trial.context, try_options, &trial);
    snprintf(fault, OPTIONS_FAULT_CAPACITY, "%.*s", OPTIONS_FAULT_CAPACITY - 1, trial.context.failure);
    context_release(&trial.context);
    return is_refused;
}

const char *options_join(Arena *arena, const char *list, const char *item)
{
    return list ? text_format(arena, "%s,%s", list, item) : item;
}
