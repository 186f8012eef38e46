/* libFuzzer target: the reader of bitcode, and the pipeline behind it. bitcode_mutator.c varies
 * the inputs. */
#include "judge.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t choice = size / sizeof(uint32_t);
    ll2spv_program *program = ll2spv_program_read(&(ll2spv_source){"input.bc", (const char *)data, size}, 1);
    size_t count = 0;
    while (ll2spv_program_get_entry(program, count))
        count++;
    ll2spv_options options = fuzz_options(choice);
    options.entry = count ? ll2spv_program_get_entry(program, choice % count)->name : NULL;
    fuzz_judge(ll2spv_program_translate(program, &options));
    ll2spv_program_destroy(program);
    return 0;
}
