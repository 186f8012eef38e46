#include "words.h"

#include <string.h>

enum { SWAPPED_MAGIC = 0x03022307, MOST_IDS = 4194303 /* SPIR-V's universal limit. */ };

static ll2spv_status check_header(Words words, ll2spv_error *error)
{
    const uint32_t *header = words.begin;
    if (header != words.end && header[HEADER_MAGIC] == SWAPPED_MAGIC)
        return FAIL(error, LL2SPV_ERROR_MODULE, "the module's words are in the wrong byte order");
    if (header == words.end || header[HEADER_MAGIC] != SpvMagicNumber)
        return FAIL(error, LL2SPV_ERROR_MODULE,
                    "this is not SPIR-V: it does not start with the magic number");
    if (words.end - header < HEADER_WORDS)
        return FAIL_DAMAGED(error, "it ends inside its header");
    if ((header[HEADER_VERSION] & ~0xff00u) != 0x10000)
        return FAIL_DAMAGED(error, "its version is 0x%x", header[HEADER_VERSION]);
    if (header[HEADER_ID_BOUND] == 0 || header[HEADER_ID_BOUND] > MOST_IDS)
        return FAIL_DAMAGED(error, "its id bound is %u", header[HEADER_ID_BOUND]);
    return LL2SPV_OK;
}

ll2spv_status words_check(Words words, ll2spv_error *error)
{
    TRY(check_header(words, error));
    const uint32_t *last = NULL;
    for (const uint32_t *at = words_next(words, NULL); at; at = words_next(words, at)) {
        if (words_length(at) == 0 || words_length(at) > (size_t)(words.end - at))
            return FAIL_DAMAGED(error, "the instruction at word %td has a wrong length", at - words.begin);
        last = at;
    }
    if (words_opcode(last) != SpvOpFunctionEnd)
        return FAIL_DAMAGED(error, "it is cut short");
    return LL2SPV_OK;
}

const char *words_string(const uint32_t *instruction, uint32_t index)
{
    if (index >= words_length(instruction))
        return NULL;
    const char *text = (const char *)&instruction[index];
    return memchr(text, 0, (words_length(instruction) - index) * sizeof(uint32_t)) ? text : NULL;
}
