/* Judges results that differ from a run whose atomics came in one order. The reference runs in many others,
 * to learn what of each buffer does not depend on the order: all of it, or its records but not their places.
 * The device is then held to that. */
#include "check/attempt.h"
#include "check/multiset.h"
#include "check/values.h"

enum {
    FEWEST_ORDERS = 6,
    MOST_ORDERS = 40,
    ORDERS_BUDGET = 30000000, /* In steps. */
    LONGEST_RECORD = 16,      /* In scalars. */
    /* Retries and spinning make other orders longer. One that goes on past this is waiting for ever. */
    STEP_FACTOR = 64,
    SPARE_STEPS = 1000000,
};

/* What each resource held after one run. */
typedef const uint8_t **Sample;
typedef LIST(Sample) SampleList;

static SampleList run_other_orders(Check *check)
{
    SampleList samples = {0};
    ReferenceJob job = attempt_repeat(check);
    job.step_limit = STEP_FACTOR * check->attempt->outcome.steps + SPARE_STEPS;
    uint64_t cost = 0;
    for (uint32_t i = 0; i < MOST_ORDERS && (i < FEWEST_ORDERS || cost < ORDERS_BUDGET); i++) {
        ReferenceOutcome outcome;
        job.order = ORDER_DESCENDING + i;
        reference_destroy(check->other_run);
        check->other_run = NULL;
        check->other_run = reference_run(&job, &outcome);
        cost += outcome.steps;
        if (outcome.status == REFERENCE_TOO_LONG)
            continue;
        if (!check->other_run)
            explain_failure(check, &outcome);
        Sample sample = NEW_ARRAY(check->arena, const uint8_t *, check->interface->resource_count);
        for (uint32_t j = 0; j < check->interface->resource_count; j++) {
            ReferenceBuffer buffer = reference_buffer(check->other_run, j);
            sample[j] = arena_copy(check->arena, buffer.after, buffer.size);
            cost += buffer.size;
        }
        LIST_PUSH(check->arena, samples, sample);
    }
    return samples;
}

static uint32_t find_stray(Check *check, const Expected *expected, const uint8_t *actual, RecordLayout layout)
{
    arena_reset(&check->context.scratch);
    return multiset_find_stray(&check->context.scratch, expected, actual, layout);
}

static bool holds_in_all(Check *check, const Expected *expected, SampleList samples, uint32_t resource,
                         RecordLayout layout)
{
    for (uint32_t i = 0; i < samples.count; i++) {
        if (find_stray(check, expected, samples.items[i][resource], layout) != NO_NUMBER)
            return false;
    }
    return true;
}

/* The largest records that every order keeps whole. They have no size if even the scalars change. */
static RecordLayout find_records(Check *check, const Expected *expected, SampleList samples,
                                 uint32_t resource, uint32_t first_varying)
{
    RecordLayout scalars = {0, expected->unit};
    if (!holds_in_all(check, expected, samples, resource, scalars))
        return (RecordLayout){0};
    for (uint32_t size = LONGEST_RECORD * expected->unit; size > expected->unit; size -= expected->unit) {
        const RecordLayout layouts[] = {{0, size},
                                        {first_varying % size / expected->unit * expected->unit, size}};
        for (size_t i = 0; i < COUNT_OF(layouts); i++) {
            if (holds_in_all(check, expected, samples, resource, layouts[i]))
                return layouts[i];
        }
    }
    return scalars;
}

/* A run that assumes no order may still know some of it. */
static Tally compare_without_order(Check *check, uint32_t resource, const Tally *in_order)
{
    ReferenceJob job = attempt_repeat(check);
    ReferenceOutcome outcome;
    job.order = ORDER_ANY;
    Machine *run = reference_run(&job, &outcome);
    Tally tally = {.left_out = run ? 0 : in_order->compared + in_order->left_out};
    if (run)
        compare_resource(check, run, resource, check->buffers[resource].bytes, NULL, &tally);
    reference_destroy(run);
    return tally;
}

static Tally judge_resource(Check *check, SampleList samples, uint32_t resource, Tally tally)
{
    Expected expected = multiset_expect(check->arena, check->reference, resource);
    uint32_t first_varying = NO_NUMBER;
    for (uint32_t i = 0; i < samples.count; i++) {
        uint32_t offset = multiset_first_difference(&expected, samples.items[i][resource]);
        first_varying = MINIMUM(first_varying, offset);
    }
    if (first_varying == NO_NUMBER)
        return tally;
    RecordLayout layout = find_records(check, &expected, samples, resource, first_varying);
    if (!layout.size)
        return compare_without_order(check, resource, &tally);
    const uint8_t *actual = check->buffers[resource].bytes;
    uint32_t stray = find_stray(check, &expected, actual, layout);
    tally.differences = stray != NO_NUMBER;
    if (tally.differences) {
        tally.record_size = layout.size;
        tally.expected.offset = stray;
        tally.expected.size = MINIMUM(tally.expected.size, expected.size - stray);
        tally.actual = value_load(actual + stray, tally.expected.size);
    }
    return tally;
}

Tally orders_compare(Check *check)
{
    SampleList samples = run_other_orders(check);
    Tally total = {.order_count = samples.count + 1};
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        Tally tally = {0};
        if (compare_is_result(check, i))
            compare_resource(check, check->reference, i, check->buffers[i].bytes, NULL, &tally);
        tally_add(&total, tally.differences ? judge_resource(check, samples, i, tally) : tally);
    }
    return total;
}
