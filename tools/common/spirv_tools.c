#include "spirv_tools.h"

#include <spirv-tools/libspirv.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION_WORD = 1, SPIRV_1_3 = 0x10300, SPIRV_1_5 = 0x10500, LONGEST_MESSAGE = 4096 };

static spv_context create_context(const uint32_t *words, size_t count)
{
    uint32_t version = count > VERSION_WORD ? words[VERSION_WORD] : 0;
    if (version <= SPIRV_1_3)
        return spvContextCreate(SPV_ENV_VULKAN_1_1);
    return spvContextCreate(version <= SPIRV_1_5 ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_3);
}

/* Aborts when memory runs out, as SPIRV-Tools itself does: NULL would pass for a valid module. */
static char *copy_text(const char *text, size_t length)
{
    char *copy = strndup(text, length);
    if (!copy)
        abort();
    return copy;
}

char *spirv_validate(const uint32_t *words, size_t count)
{
    spv_context context = create_context(words, count);
    spv_diagnostic diagnostic = NULL;
    char *message = NULL;
    if (spvValidateBinary(context, words, count, &diagnostic) != SPV_SUCCESS)
        message = copy_text(diagnostic ? diagnostic->error : "the validator gave no reason", LONGEST_MESSAGE);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return message;
}

char *spirv_disassemble(const uint32_t *words, size_t count)
{
    uint32_t options = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT |
                       SPV_BINARY_TO_TEXT_OPTION_NO_HEADER;
    spv_context context = create_context(words, count);
    spv_diagnostic diagnostic = NULL;
    spv_text text = NULL;
    char *result = NULL;
    if (spvBinaryToText(context, words, count, options, &text, &diagnostic) == SPV_SUCCESS)
        result = copy_text(text->str, text->length);
    spvTextDestroy(text);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return result;
}
