/* libFuzzer target: the reader of text, and the whole pipeline. */
#include <stdbool.h>
#include <stdlib.h>

#include "judge.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ll2spv_options options = fuzz_options(size);
    ll2spv_source source = {"input.ll", (const char *)data, size};
    ll2spv_result *result = ll2spv_translate(&source, 1, &options);
    bool is_refused = ll2spv_result_error(result);
    fuzz_judge(result);
    if (!is_refused)
        return 0;

    /* Passing over the bodies that no entry reaches must never be the cause. */
    options.flags |= LL2SPV_READ_WHOLE_TEXT;
    result = ll2spv_translate(&source, 1, &options);
    if (!ll2spv_result_error(result))
        abort();
    fuzz_judge(result);
    return 0;
}
