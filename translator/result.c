#include "result.h"

#include <stdlib.h>
#include <string.h>

static const void *append(char **end, const void *bytes, size_t size)
{
    const void *copy = size ? memcpy(*end, bytes, size) : NULL;
    *end += size;
    return copy;
}

ll2spv_result *result_create(ll2spv_result shape)
{
    size_t word_bytes = shape.word_count * sizeof *shape.words;
    size_t text_bytes = strlen(shape.text) + 1;
    size_t listing_bytes = strlen(shape.listing) + 1;
    size_t lack_bytes = shape.lack ? strlen(shape.lack) + 1 : 0;
    size_t advice_bytes = shape.advice ? strlen(shape.advice) + 1 : 0;
    ll2spv_result *result =
        malloc(sizeof *result + word_bytes + text_bytes + listing_bytes + lack_bytes + advice_bytes);
    if (!result)
        return NULL;
    char *end = (char *)(result + 1) + word_bytes;
    *result = shape;
    result->words = word_bytes ? (uint32_t *)(result + 1) : NULL;
    result->text = append(&end, shape.text, text_bytes);
    result->listing = append(&end, shape.listing, listing_bytes);
    result->lack = append(&end, shape.lack, lack_bytes);
    result->advice = append(&end, shape.advice, advice_bytes);
    return result;
}

const char *ll2spv_result_error(const ll2spv_result *result)
{
    if (!result)
        return "error: out of memory\n";
    return result->word_count ? NULL : result->text;
}

const uint32_t *ll2spv_result_words(const ll2spv_result *result, size_t *word_count)
{
    *word_count = result ? result->word_count : 0;
    return result ? result->words : NULL;
}

const char *ll2spv_result_reflection(const ll2spv_result *result)
{
    return result && result->word_count ? result->text : NULL;
}

const char *ll2spv_result_listing(const ll2spv_result *result)
{
    return result ? result->listing : "";
}

const char *ll2spv_result_advice(const ll2spv_result *result)
{
    return result ? result->advice : NULL;
}

void ll2spv_result_destroy(ll2spv_result *result)
{
    free(result);
}
