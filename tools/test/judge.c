/* Translates and runs a case, and decides whether it passes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "case.h"
#include "result.h"
#include "spirv_tools.h"
#include "support/number.h"

enum { TIMEOUT_MS = 60000 };

static bool is_close(const Values *expected, uint64_t wanted_bits, uint64_t actual_bits)
{
    if (wanted_bits == actual_bits || expected->type.kind != 'f')
        return wanted_bits == actual_bits;
    FloatFormat format = float_format(8 * expected->type.size);
    double wanted = float_decode(wanted_bits, format.bits);
    double actual = float_decode(actual_bits, format.bits);
    if (!isfinite(wanted) || expected->ulps == 0)
        return isnan(wanted) && isnan(actual);
    int exponent = MAXIMUM(ilogb(wanted), 1 - format.bias);
    return fabs(actual - wanted) <= ldexp(expected->ulps, exponent - (int)format.fraction_bits);
}

static const char *compare_values(Arena *arena, const ll2spv_check *check, const Values *expected,
                                  const char *side)
{
    size_t result_size = 0;
    const uint8_t *result = ll2spv_check_get_result(check, expected->name, &result_size);
    if (!result)
        return text_format(arena, "the entry has no resource '%s'\n", expected->name);
    if (result_size < expected->bytes.count)
        return text_format(arena, "'%s' has %zu bytes, but %u are expected\n", expected->name, result_size,
                           expected->bytes.count);
    uint32_t size = expected->type.size;
    for (uint32_t i = 0; i < expected->bytes.count / size; i++) {
        uint64_t wanted = value_load(expected->bytes.items + (size_t)i * size, size);
        uint64_t actual = value_load(result + (size_t)i * size, size);
        if ((i < expected->is_any.count && expected->is_any.items[i]) || is_close(expected, wanted, actual))
            continue;
        char texts[2][VALUE_TEXT_CAPACITY];
        value_format(expected->type, actual, texts[0]);
        value_format(expected->type, wanted, texts[1]);
        return text_format(arena, "on %s, '%s'[%u] is %s, but %s is expected\n", side, expected->name, i,
                           texts[0], texts[1]);
    }
    return NULL;
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

/* A directive has lost the blanks at its ends. */
static const char *trimmed_line(Arena *arena, const char *start, const char *end)
{
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    return arena_string(arena, start, (size_t)(end - start));
}

static const char *compare_lines(Arena *arena, const ll2spv_check_report *report, const Case *test,
                                 const char *side)
{
    const char **expected = arena_copy(arena, test->lines.items, test->lines.count * sizeof *expected);
    uint32_t count = test->lines.count;
    if (report->lost_calls)
        return text_format(arena, "on %s, %zu calls of printf find no room\n", side, report->lost_calls);
    for (size_t done = 0; done < report->output_size;) {
        const char *start = report->output + done;
        const char *end = memchr(start, '\n', report->output_size - done);
        end = end ? end : report->output + report->output_size;
        const char *line = trimmed_line(arena, start, end);
        uint32_t match = 0;
        while (match < count && strcmp(expected[match], line) != 0)
            match++;
        if (match == count)
            return text_format(arena, "on %s, '%s' is printed, but is not expected\n", side, line);
        expected[match] = expected[--count];
        done += (size_t)(end - start) + 1;
    }
    return count ? text_format(arena, "on %s, '%s' is not printed\n", side, *expected) : NULL;
}

static const char *judge_report(Runner *runner, Case *test, const ll2spv_check *check)
{
    const ll2spv_check_report *report = ll2spv_check_get_report(check);
    if (report->lack) {
        test->lack = text_format(runner->arena, "%s", report->lack);
        return NULL;
    }
    if (test->golden == GOLDEN_UNDEFINED && report->verdict == LL2SPV_CHECK_NO_VERDICT)
        return compare_with_golden(runner, test, report->message);
    if (report->verdict == LL2SPV_CHECK_NO_VERDICT && test->may_be_undefined)
        return NULL;
    const char *side = test->job.sides == LL2SPV_CHECK_ON_CPU ? "the CPU" : "Vulkan";
    if (test->assertion && report->verdict == LL2SPV_CHECK_ASSERTION_FAILED &&
        strstr(report->message, test->assertion))
        return NULL;
    if (test->assertion && report->verdict == LL2SPV_CHECK_PASSED)
        return text_format(runner->arena, "on %s, no assertion fails\n", side);
    if (report->verdict != LL2SPV_CHECK_PASSED)
        return text_format(runner->arena, "%s%s", report->message, report->advice);
    if (test->golden == GOLDEN_UNDEFINED)
        return "the run was expected to be undefined, but it is not\n";
    const char *problem = test->lines.count ? compare_lines(runner->arena, report, test, side) : NULL;
    for (uint32_t i = 0; !problem && i < test->expectations.count; i++)
        problem = compare_values(runner->arena, check, &test->expectations.items[i], side);
    return problem;
}

static const char *run_on(Runner *runner, Case *test, ll2spv_check_sides sides)
{
    ll2spv_error error;
    ll2spv_device_options selection = {.size = sizeof selection, .select = runner->device_name};
    if (sides != LL2SPV_CHECK_ON_CPU && runner->is_device_busy)
        return "the device is still busy with a case that timed out\n";
    if (sides != LL2SPV_CHECK_ON_CPU && !runner->device &&
        ll2spv_device_open(&selection, &runner->device, &error) != LL2SPV_OK)
        return text_format(runner->arena, "%s\n", error.message);
    test->job.sides = sides;
    ll2spv_check *check = ll2spv_check_run(&test->job, sides == LL2SPV_CHECK_ON_CPU ? NULL : runner->device);
    const char *problem = judge_report(runner, test, check);
    if (ll2spv_check_get_report(check)->is_device_busy) /* Releasing it would wait for the device. */
        runner->is_device_busy = true;
    else
        ll2spv_check_destroy(check);
    return problem;
}

/* A golden file may hold the first obstacle alone. */
static const char *compare_refusal(Runner *runner, Case *test, const ll2spv_result *result)
{
    const char *error = ll2spv_result_error(result);
    bool may_be_first = result && result->first_error_size && !runner->updates;
    if (may_be_first &&
        !compare_with_golden(runner, test, arena_string(runner->arena, error, result->first_error_size)))
        return NULL;
    return compare_with_golden(runner, test, error);
}

static const char *judge_translation(Runner *runner, Case *test, const ll2spv_result *result)
{
    const char *error = ll2spv_result_error(result);
    if (test->golden == GOLDEN_ERROR)
        return error ? compare_refusal(runner, test, result)
                     : "the input was expected to be refused, but it translates\n";
    if (error)
        return text_format(runner->arena, "%s", error);
    size_t count = 0;
    const uint32_t *words = ll2spv_result_words(result, &count);
    const char *problem = NULL;
    char *text = spirv_validate(words, count);
    if (text) {
        problem = text_format(runner->arena, "the module is invalid: %s\n", text);
    } else if (test->golden == GOLDEN_REFLECTION) {
        problem = compare_with_golden(runner, test, ll2spv_result_reflection(result));
    } else if (test->golden == GOLDEN_LISTING) {
        problem = compare_with_golden(runner, test, ll2spv_result_listing(result));
    } else if (test->golden == GOLDEN_ASSEMBLY) {
        text = spirv_disassemble(words, count);
        problem = text ? compare_with_golden(runner, test, text) : "out of memory\n";
    }
    free(text);
    return problem;
}

/* With no device to compare against, the program must still be defined on the CPU. */
static const char *compare_sides(Runner *runner, Case *test)
{
    const char *problem = run_on(runner, test, LL2SPV_CHECK_ON_BOTH);
    return test->lack ? run_on(runner, test, LL2SPV_CHECK_ON_CPU) : problem;
}

/* The CPU goes first, so that a program that never ends cannot hang the device. */
static const char *judge_run(Runner *runner, Case *test)
{
    if (test->golden == GOLDEN_UNDEFINED)
        return run_on(runner, test, LL2SPV_CHECK_ON_CPU);
    if (!test->expectations.count && !test->lines.count && !test->assertion)
        return test->golden || test->options.stage != LL2SPV_STAGE_COMPUTE ? NULL
                                                                           : compare_sides(runner, test);
    test->job.global[0] = MAXIMUM(test->job.global[0], 1);
    const char *problem = run_on(runner, test, LL2SPV_CHECK_ON_CPU);
    return problem ? problem : run_on(runner, test, LL2SPV_CHECK_ON_VULKAN);
}

void judge_case(Runner *runner, Case *test)
{
    ll2spv_check_job *job = &test->job;
    job->sources = test->sources.items;
    job->source_count = test->sources.count;
    job->size = sizeof *job;
    job->options = &test->options;
    job->inputs = test->inputs.items;
    job->input_count = test->inputs.count;
    job->input_size = sizeof *job->inputs;
    job->timeout_ms = TIMEOUT_MS;
    ll2spv_options options = check_translation_options(job);
    ll2spv_result *result = ll2spv_translate(job->sources, job->source_count, &options);
    test->failure = judge_translation(runner, test, result);
    ll2spv_result_destroy(result);
    if (!test->failure)
        test->failure = judge_run(runner, test);
    if (test->failure)
        test->lack = NULL;
}
