/* Fails each allocation of one translation in turn. The linker sends malloc, calloc and free here. A
 * sanitizer build gives every arena allocation its own block, so there this reaches every site. */
#include "expect.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap fixes these names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void __real_free(void *memory);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void __wrap_free(void *memory);

static long allocations_left = -1;
static long blocks_held;

void *__wrap_malloc(size_t size)
{
    if (allocations_left-- == 0)
        return NULL;
    blocks_held++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    if (allocations_left-- == 0)
        return NULL;
    blocks_held++;
    return __real_calloc(count, size);
}

void __wrap_free(void *memory)
{
    blocks_held -= memory != NULL;
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void fail_each_allocation(ll2spv_source source, const ll2spv_options *options)
{
    long failures = 0;
    for (bool is_done = false; !is_done; failures += !is_done) {
        allocations_left = failures;
        ll2spv_result *result = ll2spv_translate(&source, 1, options);
        const char *error = ll2spv_result_error(result);
        is_done = allocations_left >= 0;
        EXPECT(is_done ? !error : error && strstr(error, "out of memory"));
        ll2spv_result_destroy(result);
        EXPECT(blocks_held == 0);
    }
    EXPECT(failures >= 3);
    printf("survived the failure of each of %ld allocations\n", failures);
}

int main(void)
{
    fail_each_allocation((ll2spv_source){"test.ll", sample, strlen(sample)}, NULL);
    fail_each_allocation(stored_source("typed-11.bc"),
                         &(ll2spv_options){.size = sizeof(ll2spv_options), .entry = "located"});
    fail_each_allocation((ll2spv_source){"test.ll", two_kernels, strlen(two_kernels)},
                         &(ll2spv_options){.size = sizeof(ll2spv_options),
                                           .flags = LL2SPV_ALL_ENTRIES,
                                           .print_after = "remove-recursion"});
    return 0;
}
