/* libFuzzer target: the reader of text, and the whole pipeline. */
#include "judge.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ll2spv_options options = fuzz_options(size);
    fuzz_judge(ll2spv_translate(&(ll2spv_source){"input.ll", (const char *)data, size}, 1, &options));
    return 0;
}
