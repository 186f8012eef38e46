/* What the fuzzers of the translator hold it to. */
#ifndef LL2SPV_FUZZ_JUDGE_H
#define LL2SPV_FUZZ_JUDGE_H

#include "ll2spv.h"

/* Options that vary with `choice`, so that an input can stay plain IR. */
ll2spv_options fuzz_options(size_t choice);

/* Whatever is accepted must be valid SPIR-V, and whatever is refused must be refused for a reason of the
 * input's. Aborts otherwise, and else destroys the result. */
void fuzz_judge(ll2spv_result *result);

#endif
