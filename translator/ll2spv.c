/* The public interface, apart from results. */
#include "ll2spv.h"

#include <stdlib.h>

#include "entry/choose.h"
#include "entry/options.h"
#include "reader/reach.h"
#include "result.h"
#include "startup/startup.h"
#include "support/demangle.h"
#include "support/diagnostic.h"
#include "translate.h"

struct ll2spv_program {
    Context context;
    const IrModule *module;
    LIST(ll2spv_entry) entries;
    LIST(ll2spv_source) sources; /* Its copies, if they have bitcode that it has not read. */
    bool has_failed;
    char error[DIAGNOSTIC_CAPACITY];
};

typedef struct Reading {
    ll2spv_program *program;
    const ll2spv_source *sources;
    size_t count;
    const ll2spv_options *options; /* Of the one translation. */
} Reading;

/* The likely entries. A library's many functions are candidates too, but are seldom wanted. */
static IrSymbolList roots_of_kernels(const IrModule *module, const void *state)
{
    (void)state;
    return entry_kernels(module->context, module);
}

static void read_for_one_translation(void *state)
{
    const Reading *reading = state;
    Context *context = &reading->program->context;
    reading->program->module = start_program(context, reading->sources, reading->count,
                                             wanted_by_options(context, reading->options));
}

static void read_for_any_translation(void *state)
{
    const Reading *reading = state;
    ll2spv_program *program = reading->program;
    Context *context = &program->context;
    Arena *arena = &context->arena;
    program->module = start_program(context, reading->sources, reading->count,
                                    (Wanted){.choose_roots = roots_of_kernels, .whole_text = true});
    IrSymbolList candidates = entry_candidates(context, program->module);
    for (uint32_t i = 0; i < candidates.count; i++) {
        ll2spv_entry entry = {candidates.items[i]->name, demangle(arena, candidates.items[i]->name, true)};
        LIST_PUSH(arena, program->entries, entry);
    }
    size_t kept_count = has_unread_symbols(program->module) ? reading->count : 0;
    for (size_t i = 0; i < kept_count; i++) {
        const Source *copy = context->sources.items[i];
        LIST_PUSH(arena, program->sources, ((ll2spv_source){copy->name, copy->text, copy->size}));
    }
}

static ll2spv_program *create_program(void (*read)(void *state), Reading reading)
{
    ll2spv_program *program = reading.program = calloc(1, sizeof *program);
    if (!program)
        return NULL;
    Context *context = &program->context;
    context_initialize(context, LIMIT_MEMORY_BYTES);
    program->has_failed = !context_try(context, read, &reading);
    if (program->has_failed)
        diagnostic_format(context, context->failure_position, "error", context->failure, program->error);
    arena_release(&context->scratch);
    arena_release(&context->flow);
    return program;
}

ll2spv_program *ll2spv_program_read(const ll2spv_source *sources, size_t count)
{
    return create_program(read_for_any_translation, (Reading){.sources = sources, .count = count});
}

const char *ll2spv_program_error(const ll2spv_program *program)
{
    if (!program)
        return ll2spv_result_error(NULL);
    return program->has_failed ? program->error : NULL;
}

const ll2spv_entry *ll2spv_program_get_entry(const ll2spv_program *program, size_t index)
{
    return !ll2spv_program_error(program) && index < program->entries.count ? &program->entries.items[index]
                                                                            : NULL;
}

typedef struct Inquiry {
    Context context;
    const IrModule *module;
    const ll2spv_options *options;
    bool finds_unread_entry;
} Inquiry;

static void look_for_unread_entry(void *state)
{
    Inquiry *inquiry = state;
    ll2spv_options options = options_read(&inquiry->context, inquiry->options);
    IrSymbolList entries = choose_entries(&inquiry->context, inquiry->module, &options);
    for (uint32_t i = 0; i < entries.count; i++)
        inquiry->finds_unread_entry |= entries.items[i]->unread != NULL;
}

/* A program never changes, so that threads can share it. For an entry that it left unread, the sources are
 * read anew. That also reports whatever goes wrong here. */
static bool needs_second_reading(const ll2spv_program *program, const ll2spv_options *options)
{
    if (!program->sources.count)
        return false;
    Inquiry inquiry = {.module = program->module, .options = options};
    context_initialize(&inquiry.context, LIMIT_MEMORY_BYTES);
    bool has_answer = context_try(&inquiry.context, look_for_unread_entry, &inquiry);
    context_release(&inquiry.context);
    return !has_answer || inquiry.finds_unread_entry;
}

ll2spv_result *ll2spv_program_translate(const ll2spv_program *program, const ll2spv_options *options)
{
    if (!program)
        return NULL;
    if (program->has_failed)
        return result_create((ll2spv_result){.text = program->error, .listing = ""});
    if (needs_second_reading(program, options))
        return ll2spv_translate(program->sources.items, program->sources.count, options);
    return translate_module(program->module, options);
}

void ll2spv_program_destroy(ll2spv_program *program)
{
    if (program)
        context_release(&program->context);
    free(program);
}

ll2spv_result *ll2spv_translate(const ll2spv_source *sources, size_t count, const ll2spv_options *options)
{
    ll2spv_program *program = create_program(
        read_for_one_translation, (Reading){.sources = sources, .count = count, .options = options});
    ll2spv_result *result = ll2spv_program_translate(program, options);
    ll2spv_program_destroy(program);
    return result;
}

const char *ll2spv_version(void)
{
    return LL2SPV_VERSION;
}
