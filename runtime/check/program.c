/* Reads the entry, translates it for the device, and loads the module that is to run. */
#include <string.h>

#include "check/state.h"
#include "entry/choose.h"
#include "entry/options.h"
#include "result.h"
#include "startup/startup.h"
#include "support/text.h"
#include "vulkan/module_interface.h"

/* The entry of a module that a name fits best. */
typedef struct Choice {
    Arena *arena;
    const char *typed;
    const char *best;
    unsigned fit;
    bool is_tied;
} Choice;

static void consider_entry(const char *name, void *state)
{
    Choice *choice = state;
    unsigned fit = entry_name_fit(choice->arena, name, choice->typed);
    choice->is_tied = fit > choice->fit ? false : choice->is_tied || fit == choice->fit;
    choice->best = fit > choice->fit ? name : choice->best;
    choice->fit = MAXIMUM(choice->fit, fit);
}

const char *check_entry_in_module(Arena *arena, const uint32_t *words, size_t word_count, const char *typed)
{
    Choice choice = {.arena = arena, .typed = typed};
    if (typed)
        ll2spv_module_list_entries(words, word_count, consider_entry, &choice, NULL);
    return choice.best && !choice.is_tied ? choice.best : typed;
}

static void count_entry(const char *name, void *count)
{
    (void)name;
    ++*(uint32_t *)count;
}

/* A module with one entry stands in for the source's under any name. */
static ll2spv_status load_entry(Check *check, const uint32_t *words, size_t word_count, ll2spv_error *error)
{
    uint32_t count = 0;
    ll2spv_module_list_entries(words, word_count, count_entry, &count, NULL);
    const char *name = !check->entry
                           ? check_entry_in_module(check->arena, words, word_count, check->options.entry)
                       : count > 1 ? check->entry->symbol->name
                                   : NULL;
    return ll2spv_module_load_entry(words, word_count, name, &check->module, error);
}

/* Without narrow types a module moves whole words, and so cannot start a pointer inside one. Asking for them
 * then gives the true reason why the device cannot run it. */
static const char *features_for_device(const Check *check)
{
    const char *features = ll2spv_device_get_features(check->device);
    for (size_t i = 0; i < check->settings.count; i++) {
        if (check->settings.items[i].offset % sizeof(uint32_t))
            return text_format(check->arena, "%s,storage8,storage16", features);
    }
    return features;
}

static const uint32_t *translate(Check *check, size_t *word_count)
{
    const ll2spv_check_job *job = &check->job;
    ll2spv_options options = check_translation_options(job);
    bool is_for_device = !options.features && !job->words;
    if (is_for_device)
        options.features = features_for_device(check);
    check->translation = ll2spv_translate(job->sources, job->source_count, &options);
    const char *error = ll2spv_result_error(check->translation);
    if (!error)
        return ll2spv_result_words(check->translation, word_count);
    if (!is_for_device || !check->translation || !check->translation->lack)
        check_stop(check, LL2SPV_CHECK_REFUSED, "%s", error);
    const char *device = ll2spv_device_get_info(check->device)->name;
    check->report.lack = text_format(check->arena, "%s; the target is %s", check->translation->lack, device);
    check_stop(check, LL2SPV_CHECK_REFUSED, "%snote: the target is %s\n", error, device);
}

/* A module with no interface of its own, such as a GLSL twin, takes that of the translation. */
static void load_module(Check *check)
{
    const ll2spv_check_job *job = &check->job;
    ll2spv_error error;
    ll2spv_status status =
        job->words ? load_entry(check, job->words, job->word_count, &error) : LL2SPV_ERROR_MODULE;
    if (status == LL2SPV_ERROR_MODULE && check->entry) {
        size_t word_count = 0;
        const uint32_t *words = translate(check, &word_count);
        status = load_entry(check, words, word_count, &error);
    }
    if (status == LL2SPV_OK && job->words && check->translation) {
        ll2spv_module *translated = check->module;
        status = module_load_foreign(job->words, job->word_count, module_interface(translated),
                                     &check->module, &error);
        ll2spv_module_destroy(translated);
    }
    check_require(check, status, &error);
}

ll2spv_options check_translation_options(const ll2spv_check_job *job)
{
    ll2spv_options options = *job->options;
    options.size = sizeof options;
    if (options.flags & LL2SPV_ALL_ENTRIES || options.entry_count)
        options.entry = NULL;
    return options;
}

Entry *check_read_entry(Context *context, const ll2spv_check_job *job)
{
    ll2spv_options roots = {.size = sizeof roots,
                            .flags = job->options->flags & LL2SPV_READ_WHOLE_TEXT,
                            .entry = job->options->entry};
    IrModule *module =
        start_program(context, job->sources, job->source_count, wanted_by_options(context, &roots));
    ll2spv_options given = check_translation_options(job);
    ll2spv_options options = options_read(context, &given);
    return entry_describe_with_room(module, choose_entry(context, module, job->options->entry), &options,
                                    job->input_count + SPARE_BUFFER_COUNT);
}

void program_load(Check *check)
{
    const ll2spv_check_job *job = &check->job;
    if (job->source_count)
        check->entry = check_read_entry(&check->context, job);
    if (job->sides != LL2SPV_CHECK_ON_CPU)
        load_module(check);
}
