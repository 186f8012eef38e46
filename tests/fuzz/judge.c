#include "judge.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "spirv_tools.h"

/* The validator is quadratic in the number of blocks, and would starve the fuzzer. */
enum { LARGEST_VALIDATED_MODULE = 50000 };

static _Noreturn void report(const char *finding)
{
    fprintf(stderr, "%s\n", finding);
    abort();
}

ll2spv_options fuzz_options(size_t choice)
{
    return (ll2spv_options){.size = sizeof(ll2spv_options),
                            .flags = (choice % 5 == 0 ? LL2SPV_FAST_MATH : 0) |
                                     (choice % 3 == 0 ? LL2SPV_DEBUG_LINES : 0),
                            .stage = choice % 8 < 3 ? choice % 8 : LL2SPV_STAGE_COMPUTE,
                            .target = choice % 7 < 3 ? choice % 7 : LL2SPV_TARGET_VULKAN_1_1};
}

void fuzz_judge(ll2spv_result *result)
{
    const char *error = ll2spv_result_error(result);
    if (error && strstr(error, "error: ") == strstr(error, "error: internal error"))
        report(error);

    size_t count = 0;
    const uint32_t *words = ll2spv_result_words(result, &count);
    const char *complaint = words && count <= LARGEST_VALIDATED_MODULE ? spirv_validate(words, count) : NULL;
    if (complaint)
        report(complaint);
    ll2spv_result_destroy(result);
}
