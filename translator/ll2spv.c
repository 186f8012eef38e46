/* The public interface. Data flows one way: text, IR, one expanded function, passes, words. */
#include "ll2spv.h"

#include <stdlib.h>
#include <string.h>

#include "expand/expand.h"
#include "passes/passes.h"
#include "reader/diagnostic.h"
#include "reader/reader.h"
#include "spirv/spirv.h"

/* One allocation: the words, if any, and then the reflection or the error. */
struct ll2spv_result {
    size_t word_count;
    uint32_t words[];
};

typedef struct Translation {
    Context context;
    const ll2spv_source *sources;
    size_t source_count;
    const ll2spv_options *options;
    Words words;
    const char *text;
} Translation;

static void translate(void *state)
{
    Translation *translation = state;
    Program program = {
        .module = read_program(&translation->context, translation->sources, translation->source_count)};
    program.entry = entry_describe(program.module, translation->options);
    program.first_value = program.module->value_count;
    program.function = expand_entry(program.entry);
    run_pipeline(&program);
    Words words = spirv_emit(program.entry, program.function);
    translation->text = spirv_reflect(program.entry);
    translation->words = words;
}

ll2spv_result *ll2spv_translate(const ll2spv_source *sources, size_t count, const ll2spv_options *options)
{
    Translation translation = {.sources = sources, .source_count = count, .options = options};
    Context *context = &translation.context;
    char error[DIAGNOSTIC_CAPACITY];
    context_initialize(context, LIMIT_MEMORY_BYTES);
    if (!context_try(context, translate, &translation)) {
        diagnostic_format(context, context->failure_position, "error", context->failure, error);
        translation.text = error;
    }
    size_t word_bytes = translation.words.count * sizeof(uint32_t);
    size_t text_bytes = strlen(translation.text) + 1;
    arena_release(&context->scratch);
    ll2spv_result *result = malloc(sizeof *result + word_bytes + text_bytes);
    if (result) {
        result->word_count = translation.words.count;
        if (word_bytes)
            memcpy(result->words, translation.words.items, word_bytes);
        memcpy(result->words + result->word_count, translation.text, text_bytes);
    }
    context_release(context);
    return result;
}

const char *ll2spv_result_error(const ll2spv_result *result)
{
    if (!result)
        return "error: out of memory\n";
    return result->word_count ? NULL : (const char *)result->words;
}

const uint32_t *ll2spv_result_words(const ll2spv_result *result, size_t *word_count)
{
    *word_count = result ? result->word_count : 0;
    return *word_count ? result->words : NULL;
}

const char *ll2spv_result_reflection(const ll2spv_result *result)
{
    return result && result->word_count ? (const char *)(result->words + result->word_count) : NULL;
}

void ll2spv_result_destroy(ll2spv_result *result)
{
    free(result);
}

const char *ll2spv_version(void)
{
    return LL2SPV_VERSION;
}
