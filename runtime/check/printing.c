/* Holds what the device printed against what the reference did. Invocations may take turns in any way, but
 * each one's calls come in its own order. Arguments are compared before they are formatted, so a float has
 * its usual leeway. */
#include <inttypes.h>
#include <string.h>

#include "check/attempt.h"
#include "support/text.h"
#include "vulkan/output.h"

/* One invocation's calls in the reference. */
typedef struct Sequence {
    LIST(const Printed *) calls;
    uint32_t matched;
} Sequence;

typedef struct Keeper {
    Check *check;
    const Report *report;
} Keeper;

static void keep_report(void *state)
{
    const Keeper *keeper = state;
    Check *check = keeper->check;
    Report report = *keeper->report;
    ReportValue *values = arena_copy(check->arena, report.values, report.count * sizeof *values);
    for (uint32_t i = 0; i < report.count; i++) {
        if (values[i].text)
            values[i].text = arena_string(check->arena, values[i].text, strlen(values[i].text));
    }
    report.values = values;
    LIST_PUSH(check->arena, check->printed, report);
}

/* Unwinding through the runtime would leak. */
static ll2spv_status try_to_keep(const Report *report, void *check, ll2spv_error *error)
{
    if (context_try(&((Check *)check)->context, keep_report, &(Keeper){check, report}))
        return LL2SPV_OK;
    *error = (ll2spv_error){"out of memory"};
    return LL2SPV_ERROR_OUT_OF_MEMORY;
}

static void give_out(Check *check, const Text *text, size_t lost_calls)
{
    check->report.output = text->characters.items;
    check->report.output_size = text->characters.count;
    check->report.lost_calls = lost_calls;
}

void printing_take_from_device(Check *check)
{
    ll2spv_error error;
    check->printed.count = 0;
    check_require(check, output_read(check->dispatch, try_to_keep, check, &check->lost_calls, &error),
                  &error);
    if (check->report.set_count)
        return;
    Text text = {.arena = check->arena};
    for (uint32_t i = 0; i < check->printed.count; i++)
        reference_print(&text, &check->printed.items[i]);
    give_out(check, &text, check->lost_calls);
}

void printing_take_from_reference(Check *check)
{
    const Printout *printout = reference_printout(check->reference);
    Text text = {.arena = check->arena};
    for (uint32_t i = 0; i < printout->calls.count; i++) {
        Report report = printed_report(&printout->calls.items[i]);
        reference_print(&text, &report);
    }
    give_out(check, &text, printout->lost_calls);
}

void printing_take_from_failure(Check *check, const Attempt *attempt)
{
    Text text = {.arena = check->arena};
    Generator generator = attempt->generator;
    ReferenceJob job = attempt->job;
    ReferenceOutcome outcome;
    job.generator_state = &generator;
    job.transcript = &text;
    reference_destroy(reference_run(&job, &outcome));
    give_out(check, &text, 0);
}

/* The device names a constant string whole, however little of it a precision takes. */
static bool allows(const ReportValue *expected, const Leeway *leeway, const ReportValue *actual)
{
    if (!expected->text || !actual->text)
        return !expected->text == !actual->text && expected->size == actual->size &&
               reference_allows(&leeway->number, actual->bits);
    return strncmp(expected->text, actual->text, strlen(expected->text) + !leeway->is_cut) == 0;
}

/* The device passes on even the arguments that a format which it had to copy does not take. */
static bool is_allowed(const Printed *expected, const Report *actual)
{
    bool is_so = expected->values.count <= actual->count;
    for (uint32_t i = 0; is_so && i < expected->values.count; i++)
        is_so = allows(&expected->values.items[i], &expected->leeways.items[i], &actual->values[i]);
    return is_so;
}

Tally printing_count(const Machine *run)
{
    const Printout *printout = reference_printout(run);
    Tally tally = {0};
    for (uint32_t i = 0; i < printout->calls.count; i++) {
        const Printed *call = &printout->calls.items[i];
        for (uint32_t j = 0; j < call->values.count; j++) {
            const WrittenValue *number = &call->leeways.items[j].number;
            bool is_compared = call->values.items[j].text || reference_constrains(number);
            tally.compared += is_compared;
            tally.left_out += !is_compared;
            tally.bounded += compare_is_bounded(number);
        }
    }
    return tally;
}

static const char *quote(Check *check, const Report *report)
{
    if (!report)
        return "nothing more";
    char text[MESSAGE_CAPACITY / 4];
    report_format(report, text, sizeof text);
    return text_format(check->arena, "\"%.*s\"", (int)strcspn(text, "\n"), text);
}

static const char *describe_difference(Check *check, uint32_t invocation, const Printed *expected,
                                       const Report *actual)
{
    Report wanted = expected ? printed_report(expected) : (Report){0};
    return text_format(check->arena, "invocation %u prints %s on Vulkan but %s on the CPU", invocation,
                       quote(check, actual), quote(check, expected ? &wanted : NULL));
}

static Sequence *sequence_of(Check *check, Map *sequences, uint32_t invocation)
{
    void **place = map_place(check->arena, sequences, invocation);
    return *place = *place ? *place : NEW(check->arena, Sequence);
}

/* Returns NULL if there is none. A side that ran out of room has only the first calls of each invocation. */
static const char *find_difference(Check *check, const Printout *printout)
{
    Map sequences = {0};
    for (uint32_t i = 0; i < printout->calls.count; i++) {
        Sequence *sequence = sequence_of(check, &sequences, printout->calls.items[i].invocation);
        LIST_PUSH(check->arena, sequence->calls, &printout->calls.items[i]);
    }
    for (uint32_t i = 0; i < check->printed.count; i++) {
        const Report *actual = &check->printed.items[i];
        Sequence *sequence = sequence_of(check, &sequences, actual->invocation);
        const Printed *expected =
            sequence->matched < sequence->calls.count ? sequence->calls.items[sequence->matched++] : NULL;
        if (expected ? !is_allowed(expected, actual) : !printout->lost_calls)
            return describe_difference(check, actual->invocation, expected, actual);
    }
    for (uint32_t i = 0; !check->lost_calls && i < printout->calls.count; i++) {
        const Sequence *sequence = sequence_of(check, &sequences, printout->calls.items[i].invocation);
        if (sequence->matched < sequence->calls.count)
            return describe_difference(check, printout->calls.items[i].invocation,
                                       sequence->calls.items[sequence->matched], NULL);
    }
    uint64_t actual_count = check->printed.count + check->lost_calls;
    uint64_t expected_count = printout->calls.count + printout->lost_calls;
    if (actual_count == expected_count)
        return NULL;
    return text_format(check->arena,
                       "there are %" PRIu64 " calls of printf on Vulkan but %" PRIu64 " on the CPU",
                       actual_count, expected_count);
}

Tally printing_compare(Check *check)
{
    const Machine *run = check->reference;
    const char *difference = find_difference(check, reference_printout(run));
    if (difference &&
        check->attempt->job.order != ORDER_ANY) { /* Then only what no order can change counts. */
        ReferenceJob job = attempt_repeat(check);
        ReferenceOutcome outcome;
        job.order = ORDER_ANY;
        reference_destroy(check->other_run);
        check->other_run = NULL;
        run = check->other_run = reference_run(&job, &outcome);
        check->has_tried_orders = true;
        if (!run)
            return (Tally){.left_out = check->printed.count};
        difference = find_difference(check, reference_printout(run));
    }
    if (difference)
        check_stop(check, LL2SPV_CHECK_MISMATCH, "mismatch: %s\n%s", difference,
                   explain_generated_values(check));
    return printing_count(run);
}
