/* How each sampler of a check reads. */
#include <string.h>

#include "check/state.h"

enum { FILTERS = SAMPLER_NEAREST | SAMPLER_LINEAR };

static const struct {
    const char *word;
    uint32_t bits, field;
} words[] = {
    {"nearest", SAMPLER_NEAREST, FILTERS},
    {"linear", SAMPLER_LINEAR, FILTERS},
    {"repeat", SAMPLER_REPEAT, SAMPLER_ADDRESSING},
    {"clamp", SAMPLER_CLAMP, SAMPLER_ADDRESSING},
    {"mirror", SAMPLER_MIRROR, SAMPLER_ADDRESSING},
    {"border", SAMPLER_BORDER, SAMPLER_ADDRESSING},
    {"normalized", SAMPLER_NORMALIZED, SAMPLER_NORMALIZED},
};

uint32_t samplers_parse(const char *text)
{
    uint32_t sampler = 0;
    for (size_t length = 0; *text; text += length + (text[length] == ',')) {
        length = strcspn(text, ",");
        size_t i = 0;
        while (i < COUNT_OF(words) &&
               (strlen(words[i].word) != length || memcmp(words[i].word, text, length) != 0))
            i++;
        if (i == COUNT_OF(words) || sampler & words[i].field)
            return 0;
        sampler |= words[i].bits;
    }
    return sampler;
}

static uint32_t complete(uint32_t sampler, uint32_t fallback)
{
    for (size_t i = 0; i < COUNT_OF(words); i++)
        sampler |= sampler & words[i].field ? 0 : fallback & words[i].field;
    return sampler;
}

/* Integers cannot be blended, and CUDA's textures clamp unless they are told otherwise. */
uint32_t samplers_choose(Check *check, const Resource *resource, uint32_t wanted)
{
    bool has_integers = resource->texel_type != TEXEL_FLOAT;
    if (has_integers && wanted & SAMPLER_LINEAR)
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: '%s' samples integers, so it cannot be linear\n",
                   resource->name);
    bool is_cuda = resource->kind == RESOURCE_TEXTURE && !resource_is_r600_texture(resource);
    wanted = complete(wanted, has_integers || (is_cuda && !resource->is_sampled) ? SAMPLER_NEAREST : 0);
    return complete(complete(wanted, check->sampler),
                    SAMPLER_LINEAR | (is_cuda ? SAMPLER_CLAMP : SAMPLER_REPEAT));
}
