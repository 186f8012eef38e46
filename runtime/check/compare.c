/* Holds the device's buffers against what the reference allows, and words the verdict. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "check/attempt.h"
#include "check/values.h"
#include "support/text.h"

/* In lavapipe 22, all the loops of eight invocations share 65,535 passes. */
enum { LAVAPIPE_TRIPS = 65535, LAVAPIPE_LANES = 8 };

typedef struct Comparer {
    Tally *tally;
    uint32_t resource;
    const uint8_t *actual;
    uint8_t *pixels;
    uint32_t stride, pixel_count;
} Comparer;

static void mark_pixel(const Comparer *comparer, uint32_t offset, CheckPixel state)
{
    if (!comparer->pixels || offset / comparer->stride >= comparer->pixel_count)
        return;
    uint8_t *pixel = &comparer->pixels[offset / comparer->stride];
    *pixel = MAXIMUM(*pixel, (uint8_t)state);
}

static void note_difference(const Comparer *comparer, const WrittenValue *expected, bool is_written)
{
    Tally *tally = comparer->tally;
    mark_pixel(comparer, expected->offset, PIXEL_DIFFERS);
    if (tally->differences++)
        return;
    tally->resource = comparer->resource;
    tally->expected = *expected;
    tally->is_written = is_written;
    tally->actual = value_load(comparer->actual + expected->offset, expected->size);
}

/* Word by word, as far as the range allows. */
static void compare_untouched(const Comparer *comparer, const uint8_t *before, uint32_t start, uint32_t end)
{
    if (start == end || memcmp(before + start, comparer->actual + start, end - start) == 0)
        return;
    for (uint32_t size = 0; start < end; start += size) {
        size = start % 4 == 0 && end - start >= 4 ? 4 : 1;
        if (memcmp(before + start, comparer->actual + start, size) != 0)
            note_difference(comparer,
                            &(WrittenValue){start, size, false, cell_of(value_load(before + start, size))},
                            false);
    }
}

static bool is_float(const WrittenValue *value)
{
    return value->is_float || value->cell.note.kind == NOTE_RANGE;
}

bool compare_is_bounded(const WrittenValue *value)
{
    const Note *note = &value->cell.note;
    return note->kind == NOTE_RANGE && note->low < note->high;
}

static void compare_written(const Comparer *comparer, const WrittenValue *value)
{
    Tally *tally = comparer->tally;
    if (!reference_constrains(value)) {
        tally->left_out++;
        mark_pixel(comparer, value->offset, PIXEL_LEFT_OUT);
        return;
    }
    tally->compared++;
    tally->bounded += compare_is_bounded(value);
    tally->not_numbers += is_float(value) && isnan(float_decode(value->cell.bits, 8 * value->size));
    if (!reference_allows(value, value_load(comparer->actual + value->offset, value->size)))
        note_difference(comparer, value, true);
}

void compare_resource(const Check *check, const Machine *run, uint32_t resource, const uint8_t *actual,
                      uint8_t *pixels, Tally *tally)
{
    Comparer comparer = {tally,
                         resource,
                         actual,
                         NULL,
                         check->interface->resources[resource].stride,
                         check->results.grid.invocations};
    comparer.pixels = pixels;
    ReferenceBuffer buffer = reference_buffer(run, resource);
    uint32_t done = 0;
    for (WrittenValue value; reference_next_value(run, resource, done, &value);
         done = value.offset + value.size) {
        compare_untouched(&comparer, buffer.before, done, value.offset);
        compare_written(&comparer, &value);
    }
    compare_untouched(&comparer, buffer.before, done, buffer.size);
}

static void describe_value(Text *text, const WrittenValue *value, uint64_t bits)
{
    char number[VALUE_TEXT_CAPACITY];
    value_format((ValueType){is_float(value) ? 'f' : 'i', value->size}, bits, number);
    text_print(text, "%s (0x%0*" PRIx64 ")", number, (int)(2 * value->size), bits);
}

static void describe_allowance(Text *text, const WrittenValue *value)
{
    const Note *note = &value->cell.note;
    if (compare_is_bounded(value))
        text_print(text, ", which allows %.*g to %.*g", value->size > 4 ? 17 : 9, note->low,
                   value->size > 4 ? 17 : 9, note->high);
    else if (note->kind == NOTE_NONE && value->cell.undefined)
        text_print(text, ", whose bits 0x%" PRIx64 " are undefined", value->cell.undefined);
}

static void describe_expectation(Text *text, const Tally *tally)
{
    if (tally->record_size) {
        text_print(text, " on Vulkan, but the CPU has no record of %u bytes to match the one there",
                   tally->record_size);
        return;
    }
    text_print(text, " on Vulkan but %s", tally->is_written ? "" : "is left as ");
    describe_value(text, &tally->expected, tally->expected.cell.bits);
    text_print(text, " on the CPU");
    describe_allowance(text, &tally->expected);
}

static bool may_have_hit_loop_cap(const Check *check)
{
    Target target;
    target_parse(ll2spv_device_get_features(check->device), &target);
    return target_has(target, AVOID_LOOP_PASSES) &&
           check->attempt->outcome.most_trips * MINIMUM(check->results.grid.invocations, LAVAPIPE_LANES) >=
               LAVAPIPE_TRIPS;
}

static _Noreturn void stop_at_difference(Check *check, const Tally *tally)
{
    const Resource *resource = &check->interface->resources[tally->resource];
    const WrittenValue *expected = &tally->expected;
    Text text = {.arena = check->arena};
    text_print(&text, "mismatch: '%s'[%u] (byte %u", resource->name, expected->offset / expected->size,
               expected->offset);
    if (resource->stride)
        text_print(&text, ", invocation %u", expected->offset / resource->stride);
    text_print(&text, ") is ");
    describe_value(&text, expected, tally->actual);
    describe_expectation(&text, tally);
    text_print(&text, "\nnote: %" PRIu64 " in all differ on %s, with %" PRIu64 " written values compared\n%s",
               tally->differences, ll2spv_device_get_info(check->device)->name, tally->compared,
               explain_generated_values(check));
    if (tally->order_count)
        text_print(&text, "note: that is so in all %u orders of the atomics that were tried\n",
                   tally->order_count);
    if (may_have_hit_loop_cap(check))
        text_print(
            &text,
            "note: the likely cause is this lavapipe, which ends all loops once %d invocations have made %d "
            "passes between them; one invocation here makes %" PRIu64 "\n",
            LAVAPIPE_LANES, LAVAPIPE_TRIPS, check->attempt->outcome.most_trips);
    check_stop(check, LL2SPV_CHECK_MISMATCH, "%s", text_string(&text));
}

void tally_add(Tally *total, Tally part)
{
    Tally sum = total->differences ? *total : part;
    sum.compared = total->compared + part.compared;
    sum.bounded = total->bounded + part.bounded;
    sum.left_out = total->left_out + part.left_out;
    sum.not_numbers = total->not_numbers + part.not_numbers;
    sum.differences = total->differences + part.differences;
    sum.order_count = total->order_count;
    *total = sum;
}

/* A module that does not list a variable, such as a GLSL twin, gives no way to read it. */
bool compare_is_output(const Check *check, uint32_t resource)
{
    const Resource *output = &check->interface->resources[resource];
    return resource_is_writable(output) &&
           (output->kind != RESOURCE_VARIABLE || !check->module || check->in_module[resource]);
}

/* A buffer that should only be read counts too, in case the module does more. */
bool compare_is_result(const Check *check, uint32_t resource)
{
    return compare_is_output(check, resource) || check->device_buffers[resource];
}

static Tally compare_resources(const Check *check, const Machine *run, uint8_t *pixels)
{
    Tally tally = {0};
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        const Resource *resource = &check->interface->resources[i];
        if (compare_is_result(check, i))
            compare_resource(check, run, i, check->buffers[i].bytes,
                             resource->kind == RESOURCE_OUTPUT ? pixels : NULL, &tally);
    }
    return tally;
}

/* The device may have its objects in any order, and another order may lead a run to further pairs. */
static bool differs_in_every_order(const Check *check)
{
    uint32_t pair_count = check->attempt->job.orders_objects ? check->attempt->outcome.pair_count : 0;
    ReferenceJob job = attempt_repeat(check);
    for (job.reversed_pairs = 1; pair_count <= REFERENCE_MOST_PAIRS && job.reversed_pairs < 1U << pair_count;
         job.reversed_pairs++) {
        ReferenceOutcome outcome;
        Machine *run = reference_run(&job, &outcome);
        bool differs = run && compare_resources(check, run, NULL).differences;
        reference_destroy(run);
        if (!differs)
            return false;
        pair_count = MAXIMUM(pair_count, outcome.pair_count);
    }
    return pair_count <= REFERENCE_MOST_PAIRS;
}

static void compare_guard(const Check *check, uint32_t resource, Tally *tally)
{
    const CheckBuffer *buffer = &check->buffers[resource];
    Comparer comparer = {.tally = tally, .resource = resource, .actual = buffer->bytes};
    uint64_t pattern = UINT32_MAX / UINT8_MAX * REFERENCE_PATTERN;
    for (uint32_t at = buffer->size; at < buffer->size + buffer->guard_size; at += sizeof(uint32_t)) {
        if (value_load(buffer->bytes + at, sizeof(uint32_t)) != pattern)
            note_difference(&comparer, &(WrittenValue){at, sizeof(uint32_t), false, cell_of(pattern)}, false);
    }
}

void compare_results(Check *check)
{
    ll2spv_check_report *report = &check->report;
    CheckResults *results = &check->results;
    uint8_t *pixels = check->job.flags & LL2SPV_CHECK_JOB_PIXELS
                          ? NEW_ARRAY(check->arena, uint8_t, results->grid.invocations)
                          : NULL;
    Tally tally = compare_resources(check, check->reference, pixels);
    results->pixels = pixels;
    if (tally.differences && check->attempt->job.order != ORDER_ANY)
        tally = orders_compare(check);
    /* Under another order of atomics or of objects, the device may rightly go further. */
    const ReferenceJob *job = &check->attempt->job;
    for (uint32_t i = 0;
         job->order == ORDER_ANY && !job->orders_objects && i < check->interface->resource_count; i++)
        compare_guard(check, i, &tally);
    if (!tally.differences)
        tally_add(&tally, printing_compare(check));
    report->compared += tally.compared;
    report->bounded += tally.bounded;
    report->left_out += tally.left_out;
    if (tally.differences && !differs_in_every_order(check))
        explain_no_verdict(
            check, check->attempt->outcome.order_position,
            "the results differ, but may depend on how this orders pointers into different objects");
    if (tally.differences)
        stop_at_difference(check, &tally);
}
