/* The check library, as an application links it. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ll2spv_check.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

#define KERNEL(operation)                                                                                    \
    "declare i32 @get_global_id(i32)\n"                                                                      \
    "define void @main(ptr %data, i32 %step) {\n"                                                            \
    "  %id = call i32 @get_global_id(i32 0)\n"                                                               \
    "  %place = getelementptr i32, ptr %data, i32 %id\n"                                                     \
    "  %old = load i32, ptr %place\n"                                                                        \
    "  %new = " operation " i32 %old, %step\n"                                                               \
    "  store i32 %new, ptr %place\n"                                                                         \
    "  ret void\n"                                                                                           \
    "}\n"

static const char follow[] = "define i32 @main(ptr %list) {\n"
                             "  %pointer = load ptr, ptr %list\n"
                             "  %value = load i32, ptr %pointer\n"
                             "  ret i32 %value\n"
                             "}\n";

static const char complain[] = "@text = constant [6 x i8] c\"oh %d\\00\"\n"
                               "declare i32 @printf(ptr, ...)\n"
                               "declare void @__assertfail(ptr, ptr, i32, ptr, i64)\n"
                               "define void @main() {\n"
                               "  call i32 (ptr, ...) @printf(ptr @text, i32 7)\n"
                               "  call void @__assertfail(ptr @text, ptr @text, i32 12, ptr @text, i64 1)\n"
                               "  ret void\n"
                               "}\n";

static _Noreturn void fail(int line, const char *condition)
{
    fprintf(stderr, "check.c:%d: expected %s\n", line, condition);
    exit(EXIT_FAILURE);
}

static ll2spv_source source_of(const char *text)
{
    return (ll2spv_source){"kernel.ll", text, strlen(text)};
}

/* Returns the finished check, whose message must hold `part`. */
static ll2spv_check *run(ll2spv_device *device, const char *text, ll2spv_check_job job,
                         ll2spv_check_verdict verdict, const char *part)
{
    ll2spv_source source = source_of(text);
    job.size = sizeof job;
    job.input_size = job.input_size ? job.input_size : sizeof *job.inputs;
    job.sources = &source;
    job.source_count = 1;
    ll2spv_check *check = ll2spv_check_run(&job, device);
    const ll2spv_check_report *report = ll2spv_check_get_report(check);
    if (report->verdict != verdict || !strstr(report->message, part)) {
        fprintf(stderr, "expected %d and '%s', but got %d: %s\n", verdict, part, report->verdict,
                report->message);
        exit(EXIT_FAILURE);
    }
    return check;
}

static bool has_result(const ll2spv_check *check, const char *name, const void *bytes, size_t size)
{
    size_t found = 0;
    const void *result = ll2spv_check_get_result(check, name, &found);
    return result && found == size && memcmp(result, bytes, size) == 0;
}

static void test_given_inputs(ll2spv_device *device)
{
    const uint32_t data[] = {1, 2, 3};
    const ll2spv_check_input inputs[] = {{.name = "data", .bytes = data, .size = sizeof data},
                                         {.name = "1", .text = "i32:10"}};
    ll2spv_check_job job = {.inputs = inputs, .input_count = COUNT_OF(inputs), .global = {3}};
    for (job.sides = LL2SPV_CHECK_ON_BOTH; job.sides <= LL2SPV_CHECK_ON_CPU; job.sides++) {
        ll2spv_check *check = run(job.sides == LL2SPV_CHECK_ON_CPU ? NULL : device, KERNEL("add"), job,
                                  LL2SPV_CHECK_PASSED, "");
        EXPECT(has_result(check, "data", (const uint32_t[]){11, 12, 13}, sizeof data));
        EXPECT(ll2spv_check_get_report(check)->compared == (job.sides == LL2SPV_CHECK_ON_BOTH ? 3 : 0));
        size_t size = 1;
        EXPECT(!ll2spv_check_get_result(check, "absent", &size) && size == 0);
        ll2spv_check_destroy(check);
    }
    job.sides = LL2SPV_CHECK_ON_BOTH;
    job.global[0] = 4;
    ll2spv_check_destroy(run(device, KERNEL("add"), job, LL2SPV_CHECK_NO_VERDICT, "kernel.ll:5:"));
}

static void test_zeros(ll2spv_device *device)
{
    const ll2spv_check_input inputs[] = {{.name = "data", .size = 8}, {.name = "step", .text = "i32:5"}};
    ll2spv_check_job job = {.inputs = inputs, .input_count = COUNT_OF(inputs), .global = {2}};
    ll2spv_check *check = run(device, KERNEL("add"), job, LL2SPV_CHECK_PASSED, "");
    EXPECT(has_result(check, "data", (const uint32_t[]){5, 5}, 8));
    ll2spv_check_destroy(check);
}

static void test_own_module(ll2spv_device *device)
{
    ll2spv_source source = source_of(KERNEL("add"));
    ll2spv_result *translation = ll2spv_translate(&source, 1, NULL);
    ll2spv_check_job job = {0};
    job.words = ll2spv_result_words(translation, &job.word_count);
    ll2spv_check_destroy(run(device, KERNEL("add"), job, LL2SPV_CHECK_PASSED, ""));
    ll2spv_check_destroy(run(device, KERNEL("xor"), job, LL2SPV_CHECK_MISMATCH, "data"));
    ll2spv_result_destroy(translation);
}

static void test_extra_buffer(void)
{
    const ll2spv_check_input inputs[] = {
        {.name = "list", .text = "ptr:pool+4"},
        {.name = "pool", .text = "i32:8,9", .flags = LL2SPV_CHECK_INPUT_EXTRA_BUFFER}};
    ll2spv_check_job job = {.inputs = inputs, .input_count = COUNT_OF(inputs), .sides = LL2SPV_CHECK_ON_CPU};
    ll2spv_check *check = run(NULL, follow, job, LL2SPV_CHECK_PASSED, "");
    EXPECT(has_result(check, "return", &(uint32_t){9}, 4));
    ll2spv_check_destroy(check);
}

static void test_failed_assertion(ll2spv_device *device)
{
    ll2spv_check *check =
        run(device, complain, (ll2spv_check_job){0}, LL2SPV_CHECK_ASSERTION_FAILED, "oh %d");
    const ll2spv_check_report *report = ll2spv_check_get_report(check);
    EXPECT(report->output_size == 4 && memcmp(report->output, "oh 7", 4) == 0);
    ll2spv_check_destroy(check);
}

static void test_malformed_inputs(ll2spv_device *device)
{
    static const struct {
        ll2spv_check_input input;
        const char *part;
    } cases[] = {
        {{.text = "i32:1"}, "no name"},
        {{.name = "absent", .text = "i32:1"}, "absent"},
        {{.name = "step", .text = "i32:one"}, "not a number"},
        {{.name = "step", .text = "i32:1", .size = 4}, "both"},
        {{.name = "step", .size = 3}, "step"},
        {{.name = "data", .size = SIZE_MAX}, "zeros"},
        {{.name = "data", .sampler = "blurry"}, "blurry"},
        {{.name = "data", .extent = {0, 4}}, "extent"},
        {{.name = "data", .flags = 1U << 31}, "flag"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ll2spv_check_job job = {.inputs = &cases[i].input, .input_count = 1};
        ll2spv_check_destroy(run(device, KERNEL("add"), job, LL2SPV_CHECK_MISUSED, cases[i].part));
    }
}

static void test_malformed_jobs(ll2spv_device *device)
{
    static const ll2spv_options unsized = {0};
    static const ll2spv_check_input input = {.name = "data"};
    static const struct {
        ll2spv_check_job job;
        const char *part;
    } cases[] = {
        {{.flags = 1U << 31}, "this release"},
        {{.input_count = 1}, "no pointer"},
        {{.options = &unsized}, "`size` of the options"},
        {{.inputs = &input, .input_count = 1, .input_size = 1}, "`input_size`"},
        {{.global = {0, 4}}, "a 0"},
        {{.global = {4}, .flags = LL2SPV_CHECK_JOB_PIXELS}, "height"},
        {{.print_bytes = UINT32_MAX}, "print buffer"},
        {{.sampler = "linear,nearest"}, "sampler"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ll2spv_check_destroy(run(device, KERNEL("add"), cases[i].job, LL2SPV_CHECK_MISUSED, cases[i].part));
    ll2spv_check_destroy(run(NULL, KERNEL("add"), (ll2spv_check_job){0}, LL2SPV_CHECK_MISUSED, "device"));
    ll2spv_check_destroy(
        run(device, KERNEL("plus"), (ll2spv_check_job){0}, LL2SPV_CHECK_REFUSED, "kernel.ll:6:"));
    uint64_t foreign_device[64] = {0};
    ll2spv_check_destroy(run((ll2spv_device *)foreign_device, KERNEL("add"), (ll2spv_check_job){0},
                             LL2SPV_CHECK_MISUSED, "another build"));

    ll2spv_check *check = ll2spv_check_run(NULL, device);
    EXPECT(ll2spv_check_get_report(check)->verdict == LL2SPV_CHECK_MISUSED);
    ll2spv_check_destroy(check);
    EXPECT(strstr(ll2spv_check_get_report(NULL)->message, "out of memory"));
}

/* A job from a later release works unless it uses what is new. */
static void test_longer_job(void)
{
    ll2spv_source source = source_of(KERNEL("add"));
    struct {
        ll2spv_check_job job;
        uint64_t later;
    } longer = {{.size = sizeof longer, .sources = &source, .source_count = 1, .sides = LL2SPV_CHECK_ON_CPU},
                0};
    for (; longer.later < 2; longer.later++) {
        ll2spv_check *check = ll2spv_check_run(&longer.job, NULL);
        EXPECT(ll2spv_check_get_report(check)->verdict ==
               (longer.later ? LL2SPV_CHECK_MISUSED : LL2SPV_CHECK_PASSED));
        ll2spv_check_destroy(check);
    }
}

static void test_longer_inputs(void)
{
    struct {
        ll2spv_check_input input;
        uint64_t later;
    } inputs[] = {{{.name = "data", .text = "i32:1"}, 0}, {{.name = "step", .text = "i32:2"}, 0}};
    ll2spv_check_job job = {.inputs = &inputs->input,
                            .input_count = COUNT_OF(inputs),
                            .input_size = sizeof *inputs,
                            .global = {1},
                            .sides = LL2SPV_CHECK_ON_CPU};
    ll2spv_check *check = run(NULL, KERNEL("add"), job, LL2SPV_CHECK_PASSED, "");
    EXPECT(has_result(check, "data", &(uint32_t){3}, 4));
    ll2spv_check_destroy(check);
    inputs[1].later = 1;
    ll2spv_check_destroy(run(NULL, KERNEL("add"), job, LL2SPV_CHECK_MISUSED, "this release"));
}

int main(void)
{
    ll2spv_device *device = NULL;
    EXPECT(ll2spv_device_open(NULL, &device, NULL) == LL2SPV_OK);
    test_given_inputs(device);
    test_zeros(device);
    test_own_module(device);
    test_extra_buffer();
    test_failed_assertion(device);
    test_malformed_inputs(device);
    test_malformed_jobs(device);
    test_longer_job();
    test_longer_inputs();
    ll2spv_device_destroy(device);
    return EXIT_SUCCESS;
}
