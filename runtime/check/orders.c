/* Judges results that differ from a run whose atomics came in one order. The reference runs in many others,
 * to learn what of each buffer does not depend on the order: some of its places, or the records in a stretch
 * of it but not their places. The device is then held to that. */
#include "check/attempt.h"
#include "check/multiset.h"
#include "check/values.h"

enum {
    FEWEST_ORDERS = 6,
    MOST_ORDERS = 40,
    ORDERS_BUDGET = 30000000, /* In steps. */
    LONGEST_RECORD = 16,      /* In scalars. */
};

/* The first shuffled run then has a seed that switches at every atomic: see schedule_offer_turn(). */
enum { SHUFFLE_SEED_BASE = 2 };

/* What each resource held after one run. */
typedef const uint8_t **Sample;
typedef LIST(Sample) SampleList;

static SampleList run_other_orders(Check *check)
{
    SampleList samples = {0};
    ReferenceJob job = attempt_repeat(check);
    job.step_limit = attempt_reordered_steps(check->attempt);
    uint64_t cost = 0;
    for (uint32_t i = 0; i < MOST_ORDERS && (i < FEWEST_ORDERS || cost < ORDERS_BUDGET); i++) {
        ReferenceOutcome outcome;
        job.order = i ? ORDER_SHUFFLED : ORDER_DESCENDING;
        job.shuffle_seed = SHUFFLE_SEED_BASE + i;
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

/* One resource whose contents on the device differ from the reference's. */
typedef struct Dispute {
    Check *check;
    SampleList samples;
    uint32_t resource;
    const uint8_t *actual;
    Expected expected;
    bool *varies; /* By place of `expected.unit` bytes. */
    uint32_t first_varying;

    /* The second half of the samples found no further place that varies, so the rest are taken not to. That
     * is not so where, say, one invocation of many marks its own place. */
    bool is_settled;
} Dispute;

static void find_varying_places(Dispute *dispute)
{
    uint32_t unit = dispute->expected.unit;
    uint32_t count = (dispute->expected.end + unit - 1) / unit;
    dispute->varies = NEW_ARRAY(dispute->check->arena, bool, count);
    dispute->is_settled = true;
    for (uint32_t i = 0; i < dispute->samples.count; i++) {
        const uint8_t *sample = dispute->samples.items[i][dispute->resource];
        if (multiset_mark_differences(&dispute->expected, sample, dispute->varies) &&
            2 * i >= dispute->samples.count)
            dispute->is_settled = false;
    }
    dispute->first_varying = NO_NUMBER;
    for (uint32_t i = count; i-- > 0;)
        dispute->first_varying = dispute->varies[i] ? i * unit : dispute->first_varying;
}

static Tally compare_steady_places(const Dispute *dispute)
{
    const Expected *expected = &dispute->expected;
    uint8_t *masked = arena_copy(dispute->check->arena, dispute->actual, expected->end);
    for (uint32_t at = 0; at < expected->end; at++)
        masked[at] = dispute->varies[at / expected->unit] ? expected->bytes[at] : masked[at];
    Tally tally = {0};
    compare_resource(dispute->check, dispute->check->reference, dispute->resource, masked, NULL, &tally);
    return tally;
}

static bool holds_pattern(const uint8_t *bytes, const WrittenValue *value)
{
    return value_load(bytes + value->offset, value->size) ==
           low_mask(8 * value->size) / UINT8_MAX * REFERENCE_PATTERN;
}

/* Whatever the value, it is not the pattern of a place that was never written. */
static bool lacks_store(const Dispute *dispute, const WrittenValue *value)
{
    bool lacks = value->size >= sizeof(uint32_t) && holds_pattern(dispute->actual, value) &&
                 !holds_pattern(dispute->expected.bytes, value);
    for (uint32_t i = 0; lacks && i < dispute->samples.count; i++)
        lacks = !holds_pattern(dispute->samples.items[i][dispute->resource], value);
    return lacks;
}

static Tally leave_out_varying_places(const Dispute *dispute, Tally tally)
{
    WrittenValue value;
    for (uint32_t done = 0; reference_next_value(dispute->check->reference, dispute->resource, done, &value);
         done = value.offset + value.size) {
        if (!dispute->varies[value.offset / dispute->expected.unit] || !reference_constrains(&value))
            continue;
        if (lacks_store(dispute, &value)) {
            Tally missing = {.differences = 1,
                             .resource = dispute->resource,
                             .expected = value,
                             .is_written = true,
                             .actual = value_load(dispute->actual + value.offset, value.size)};
            tally_add(&tally, missing);
            continue;
        }
        tally.compared--;
        tally.bounded -= compare_is_bounded(&value);
        tally.left_out++;
    }
    return tally;
}

/* A run that assumes no order may still know some of it. */
static Tally compare_without_order(const Dispute *dispute, Tally in_order)
{
    ReferenceJob job = attempt_repeat(dispute->check);
    ReferenceOutcome outcome;
    job.order = ORDER_ANY;
    Machine *run = reference_run(&job, &outcome);
    Tally tally = {.left_out = run ? 0 : in_order.compared + in_order.left_out};
    if (run)
        compare_resource(dispute->check, run, dispute->resource, dispute->actual, NULL, &tally);
    reference_destroy(run);
    return tally;
}

static uint32_t find_stray(const Dispute *dispute, const Expected *range, const uint8_t *actual,
                           RecordLayout layout)
{
    arena_reset(&dispute->check->context.scratch);
    return multiset_find_stray(&dispute->check->context.scratch, range, actual, layout);
}

static bool holds_in_all(const Dispute *dispute, RecordLayout layout)
{
    for (uint32_t i = 0; i < dispute->samples.count; i++) {
        if (find_stray(dispute, &dispute->expected, dispute->samples.items[i][dispute->resource], layout) !=
            NO_NUMBER)
            return false;
    }
    return true;
}

/* The largest records that every order keeps whole, given that it keeps the scalars. */
static RecordLayout find_records(const Dispute *dispute)
{
    uint32_t unit = dispute->expected.unit;
    for (uint32_t size = LONGEST_RECORD * unit; size > unit; size -= unit) {
        const RecordLayout layouts[] = {{0, size}, {dispute->first_varying % size, size}};
        for (size_t i = 0; i < COUNT_OF(layouts); i++) {
            if (holds_in_all(dispute, layouts[i]))
                return layouts[i];
        }
    }
    return (RecordLayout){0, unit};
}

/* A stretch, such as one bucket of a sort, ends where every order has had the same records so far. Sums of
 * their hashes tell. */
static uint32_t find_stray_by_stretch(const Dispute *dispute, RecordLayout layout)
{
    uint64_t *balances = NEW_ARRAY(dispute->check->arena, uint64_t, dispute->samples.count);
    Expected stretch = dispute->expected;
    uint32_t start = layout.start;
    uint32_t stray = NO_NUMBER;
    for (uint32_t at = start; stray == NO_NUMBER && at + layout.size <= dispute->expected.end;
         at += layout.size) {
        uint64_t expected = hash_bytes((const char *)stretch.bytes + at, layout.size);
        bool is_balanced = true;
        for (uint32_t i = 0; i < dispute->samples.count; i++) {
            const uint8_t *sample = dispute->samples.items[i][dispute->resource];
            balances[i] +=
                hash_mix(0, hash_bytes((const char *)sample + at, layout.size)) - hash_mix(0, expected);
            is_balanced &= !balances[i];
        }
        if (!is_balanced)
            continue;
        multiset_narrow(&stretch, start, at + layout.size);
        stray = find_stray(dispute, &stretch, dispute->actual, layout);
        start = stretch.end;
    }
    return stray;
}

static Tally judge_records(const Dispute *dispute, RecordLayout layout, Tally tally)
{
    uint32_t stray = find_stray(dispute, &dispute->expected, dispute->actual, layout);
    if (stray == NO_NUMBER && dispute->is_settled)
        stray = find_stray_by_stretch(dispute, layout);
    tally.differences = stray != NO_NUMBER;
    if (tally.differences) {
        tally.record_size = layout.size;
        tally.expected.offset = stray;
        tally.expected.size = MINIMUM(tally.expected.size, dispute->expected.end - stray);
        tally.actual = value_load(dispute->actual + stray, tally.expected.size);
    }
    return tally;
}

static Tally judge_resource(Check *check, SampleList samples, uint32_t resource, Tally in_order)
{
    Dispute dispute = {.check = check,
                       .samples = samples,
                       .resource = resource,
                       .actual = check->buffers[resource].bytes,
                       .expected = multiset_expect(check->arena, check->reference, resource)};
    find_varying_places(&dispute);
    Tally steady = compare_steady_places(&dispute);
    if (dispute.is_settled && steady.differences)
        return steady;
    if (holds_in_all(&dispute, (RecordLayout){0, dispute.expected.unit}))
        return judge_records(&dispute, find_records(&dispute), in_order);
    return dispute.is_settled ? leave_out_varying_places(&dispute, steady)
                              : compare_without_order(&dispute, in_order);
}

Tally orders_compare(Check *check)
{
    SampleList samples = run_other_orders(check);
    check->has_tried_orders = true;
    Tally total = {.order_count = samples.count + 1};
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        Tally tally = {0};
        if (compare_is_result(check, i))
            compare_resource(check, check->reference, i, check->buffers[i].bytes, NULL, &tally);
        tally_add(&total, tally.differences ? judge_resource(check, samples, i, tally) : tally);
    }
    return total;
}
