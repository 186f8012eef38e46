/* Concurrent translations give the same bytes as one alone. ThreadSanitizer also checks that they share
 * nothing but a program, which they only read. */
#include <pthread.h>

#include "expect.h"

enum { THREAD_COUNT = 4, ROUNDS = 25 };

static void *translate_often(void *expected)
{
    for (int i = 0; i < ROUNDS; i++) {
        ll2spv_result *refused = translate_text("define void @f() { call void @g() }", NULL);
        ll2spv_result *result = translate_text(sample, NULL);
        EXPECT(ll2spv_result_error(refused) && same_module(result, expected));
        ll2spv_result_destroy(refused);
        ll2spv_result_destroy(result);
    }
    return NULL;
}

static void *translate_program_often(void *program)
{
    ll2spv_options options = {.size = sizeof options, .flags = LL2SPV_ALL_ENTRIES};
    ll2spv_result *expected = translate_text(two_kernels, &options);
    for (int i = 0; i < ROUNDS; i++) {
        ll2spv_result *result = ll2spv_program_translate(program, &options);
        EXPECT(same_module(result, expected));
        ll2spv_result_destroy(result);
    }
    ll2spv_result_destroy(expected);
    return NULL;
}

static void run_in_threads(void *(*work)(void *), void *shared)
{
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++)
        EXPECT(pthread_create(&threads[i], NULL, work, shared) == 0);
    for (int i = 0; i < THREAD_COUNT; i++)
        EXPECT(pthread_join(threads[i], NULL) == 0);
}

int main(void)
{
    ll2spv_result *expected = translate_text(sample, NULL);
    run_in_threads(translate_often, expected);
    ll2spv_result_destroy(expected);

    ll2spv_program *program = read_text(two_kernels);
    run_in_threads(translate_program_often, program);
    ll2spv_program_destroy(program);
    return 0;
}
