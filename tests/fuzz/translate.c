/* libFuzzer target: the reader and the whole pipeline. Whatever is accepted must be valid SPIR-V, and
 * whatever is refused must be refused for a reason of the input's. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ll2spv.h"
#include "spirv_tools.h"

/* The validator is quadratic in the number of blocks, and would starve the fuzzer. */
enum { LARGEST_VALIDATED_MODULE = 50000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static _Noreturn void report(const char *finding)
{
    fprintf(stderr, "%s\n", finding);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The size picks the options, so that every input stays plain IR. */
    ll2spv_options options = {.size = sizeof options,
                              .flags = (size % 5 == 0 ? LL2SPV_FAST_MATH : 0) |
                                       (size % 3 == 0 ? LL2SPV_DEBUG_LINES : 0),
                              .stage = size % 8 < 3 ? size % 8 : LL2SPV_STAGE_COMPUTE,
                              .target = size % 7 < 3 ? size % 7 : LL2SPV_TARGET_VULKAN_1_1};
    ll2spv_result *result =
        ll2spv_translate(&(ll2spv_source){"input.ll", (const char *)data, size}, 1, &options);
    const char *error = ll2spv_result_error(result);
    if (error && strstr(error, "error: ") == strstr(error, "error: internal error"))
        report(error);

    size_t count = 0;
    const uint32_t *words = ll2spv_result_words(result, &count);
    const char *complaint = words && count <= LARGEST_VALIDATED_MODULE ? spirv_validate(words, count) : NULL;
    if (complaint)
        report(complaint);
    ll2spv_result_destroy(result);
    return 0;
}
