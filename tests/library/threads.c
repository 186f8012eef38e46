/* Concurrent translations give the same bytes as one alone. ThreadSanitizer also checks that they share
 * nothing. */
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

int main(void)
{
    ll2spv_result *expected = translate_text(sample, NULL);
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++)
        EXPECT(pthread_create(&threads[i], NULL, translate_often, expected) == 0);
    for (int i = 0; i < THREAD_COUNT; i++)
        EXPECT(pthread_join(threads[i], NULL) == 0);
    ll2spv_result_destroy(expected);
    return 0;
}
