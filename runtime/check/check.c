#include "check/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "check/attempt.h"
#include "support/text.h"
#include "vulkan/module_interface.h"

#define MEMORY_LIMIT_BYTES ((size_t)UINT32_MAX)

enum { MOST_FURTHER_SECONDS = 15 };

void check_stop(Check *check, ll2spv_check_verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(check->message, sizeof check->message, format, arguments);
    va_end(arguments);
    check->report.verdict = verdict;
    fail_at(&check->context, 0, "stopped");
}

void check_require(Check *check, ll2spv_status status, const ll2spv_error *error)
{
    check->report.is_device_busy = status == LL2SPV_ERROR_TIMEOUT;
    if (status == LL2SPV_ERROR_ASSERTION)
        check_stop(check, LL2SPV_CHECK_ASSERTION_FAILED, "%s\n", error->message);
    if (status != LL2SPV_OK)
        check_stop(check, status == LL2SPV_ERROR_ARGUMENT ? LL2SPV_CHECK_MISUSED : LL2SPV_CHECK_REFUSED,
                   "error: %s\n", error->message);
}

void check_require_feature(Check *check, ll2spv_status status, const ll2spv_error *error)
{
    if (status == LL2SPV_ERROR_UNSUPPORTED)
        check->report.lack = text_format(check->arena, "%s", error->message);
    check_require(check, status, error);
}

static bool is_same_resource(const Resource *a, const Resource *b)
{
    if (a->kind == RESOURCE_VARIABLE && strcmp(a->name, b->name) != 0)
        return false;
    return a->kind == b->kind && a->parameter == b->parameter && a->binding == b->binding &&
           (a->size == b->size || a->kind == RESOURCE_CONSTANTS) && a->is_bounded == b->is_bounded &&
           a->texel_type == b->texel_type && a->stride == b->stride && a->shape == b->shape &&
           a->compares == b->compares;
}

static void match_resources(Check *check)
{
    const Interface *ours = check->interface;
    const Interface *theirs = module_interface(check->module);
    for (uint32_t i = 0; i < theirs->resource_count; i++) {
        const Resource *resource = &theirs->resources[i];
        bool is_used = resource_is_used(resource) || resource->kind == RESOURCE_VARIABLE;
        if (!is_used || resource_is_runtime_owned(resource->kind))
            continue;
        uint32_t match = 0;
        while (match < ours->resource_count && !is_same_resource(&ours->resources[match], resource))
            match++;
        if (match == ours->resource_count)
            check_stop(check, LL2SPV_CHECK_REFUSED,
                       "error: the module's '%s' is not in the interface of @%s\n", resource->name,
                       ours->name);
        check->in_module[match] = resource;
    }
}

static void describe_resources(Check *check)
{
    const Interface *interface = pointees_describe(check);
    uint32_t count = interface->resource_count;
    check->in_module = NEW_ARRAY(check->arena, const Resource *, count);
    check->given = NEW_ARRAY(check->arena, ReferenceInput, count);
    check->device_buffers = NEW_ARRAY(check->arena, ll2spv_buffer *, count);
    check->device_textures = NEW_ARRAY(check->arena, ll2spv_texture *, count);
    check->device_samplers = NEW_ARRAY(check->arena, ll2spv_sampler *, count);
    check->interface = interface;
    if (check->module)
        match_resources(check);
}

static bool has_given_addresses(const Check *check)
{
    bool has = false;
    for (uint32_t i = 0; i < check->interface->resource_count; i++)
        has |= check->given[i].address_count != 0;
    return has;
}

/* A buffer goes to the device if a parameter that the module uses points into it. */
static void note_pointers(Check *check)
{
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        const Resource *owner = check->given[i].pointer.owner;
        if (!check->in_module[i])
            continue;
        check->may_move_pointers |=
            check->in_module[i]->identity && !check->given[i].is_set && !has_given_addresses(check);
        if (owner)
            check->in_module[owner - check->interface->resources] = interface_find(
                module_interface(check->module), text_format(check->arena, "%u", owner->parameter));
    }
}

/* Only a run can tell what an input should hold, and how large a buffer must be. */
static bool needs_reference(const Check *check)
{
    bool is_needed = check->job.sides != LL2SPV_CHECK_ON_VULKAN || (check->entry && check->points_at_unset);
    for (uint32_t i = 0; check->entry && i < check->interface->resource_count; i++)
        is_needed |=
            check->in_module[i] && !check->given[i].is_set && resource_is_input(check->in_module[i]->kind);
    return is_needed;
}

/* Runs one set of inputs, on the device too if there is a module. `reference` has its run, if there
 * is one. */
static void run_set(Check *check, const ReferenceInput *inputs)
{
    results_begin(check, inputs);
    if (check->module)
        dispatch_on_device(check, check->job.flags & LL2SPV_CHECK_JOB_TIMED && !check->report.set_count);
    else
        printing_take_from_reference(check);
    results_finish(check);
    check->report.set_count++;
}

void check_fail_on_device(Check *check, const Grid *grid)
{
    check->results.grid = *grid;
    run_set(check, check->given);
}

static void run_attempt(Check *check, Attempt *attempt)
{
    if (check->attempt) { /* The search has left only the first one's run. */
        reference_destroy(check->reference);
        check->reference = NULL;
        check->reference = attempt_run(check, attempt);
        if (!check->reference)
            explain_failure(check, &attempt->outcome);
    }
    check->attempt = attempt;
    check->results.grid = *attempt->generator.recipe.grid;
    check->global_offset = attempt->global_offset;
    run_set(check, attempt->job.inputs);
    if (check->job.sides == LL2SPV_CHECK_ON_BOTH)
        compare_results(check);
}

static double now(void)
{
    struct timespec time = {0};
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Whether the driver need not compile again between the two. */
static bool share_pipeline(const Check *check, const Attempt *a, const Attempt *b)
{
    bool share =
        memcmp(a->job.local, b->job.local, sizeof a->job.local) == 0 && a->global_offset == b->global_offset;
    for (uint32_t i = 0; i < check->first_spare; i++) {
        const ReferencePointer *x = &a->job.inputs[i].pointer;
        const ReferencePointer *y = &b->job.inputs[i].pointer;
        share &= x->is_null == y->is_null && x->owner == y->owner && x->offset == y->offset;
    }
    return share;
}

/* Moves to that place the first of the later sets that shares a pipeline with the one before. Returns whether
 * there is one. */
static bool bring_forward(const Check *check, AttemptList attempts, uint32_t place)
{
    for (uint32_t i = place; i < attempts.count; i++) {
        Attempt *attempt = attempts.items[i];
        if (!share_pipeline(check, attempts.items[place - 1], attempt))
            continue;
        memmove(attempts.items + place + 1, attempts.items + place, (i - place) * sizeof(Attempt *));
        attempts.items[place] = attempt;
        return true;
    }
    return false;
}

/* A driver can take many seconds over each pipeline, and then the list is cut short. The first set's time
 * stands for that of a pipeline. */
static void run_further_attempts(Check *check, AttemptList *attempts, double first_seconds)
{
    double start = now();
    for (uint32_t i = 1; i < attempts->count; i++) {
        double seconds = bring_forward(check, *attempts, i) ? 0 : first_seconds;
        if (check->report.compared && now() - start + seconds > MOST_FURTHER_SECONDS) {
            check->report.skipped_set_count = attempts->count - i;
            attempts->count = i;
            return;
        }
        run_attempt(check, attempts->items[i]);
    }
}

static void run_with_reference(Check *check)
{
    ll2spv_check_report *report = &check->report;
    check->sites = coverage_find_sites(check->arena, check->entry);
    check->influence = influence_analyze(check->arena, check->entry);
    AttemptList attempts = search_inputs(check);
    report->reference_seconds = attempts.items[0]->seconds;
    report->reference_steps = attempts.items[0]->outcome.steps;
    double start = now();
    run_attempt(check, attempts.items[0]);
    CheckResults first = check->results;
    run_further_attempts(check, &attempts, now() - start);
    check->results = first;
    if (check->job.sides != LL2SPV_CHECK_ON_BOTH)
        return;
    report->unreached = explain_unreached(check, attempts);
    if (!report->compared)
        explain_nothing_compared(check);
}

typedef struct Request {
    Check *check;
    const ll2spv_check_job *job;
} Request;

static void run_stages(void *state)
{
    const Request *request = state;
    Check *check = request->check;
    job_take(check, request->job);
    program_load(check);
    describe_resources(check);
    const CheckSetting *const *settings = inputs_find_settings(check);
    textures_prepare(check, settings);
    grids_plan(check);
    inputs_prepare(check, settings);
    note_pointers(check);
    if (needs_reference(check))
        run_with_reference(check);
    else
        run_set(check, check->given);
}

Check *ll2spv_check_run(const ll2spv_check_job *job, ll2spv_device *device)
{
    Check *check = calloc(1, sizeof *check);
    if (!check)
        return NULL;
    check->device = device;
    check->arena = &check->context.arena;
    check->report.message = check->message;
    check->report.advice = check->report.unreached = "";
    context_initialize(&check->context, MEMORY_LIMIT_BYTES);
    if (!context_try(&check->context, run_stages, &(Request){check, job}) &&
        check->report.verdict == LL2SPV_CHECK_PASSED) {
        check->report.verdict = LL2SPV_CHECK_REFUSED;
        diagnostic_format(&check->context, check->context.failure_position, "error", check->context.failure,
                          check->message);
    }
    return check;
}

const ll2spv_check_report *ll2spv_check_get_report(const Check *check)
{
    static const ll2spv_check_report out_of_memory = {
        .verdict = LL2SPV_CHECK_REFUSED, .message = "error: out of memory\n", .advice = "", .unreached = ""};
    return check ? &check->report : &out_of_memory;
}

const CheckResults *check_results(const Check *check)
{
    return check && check->results.buffers ? &check->results : NULL;
}

const void *ll2spv_check_get_result(const Check *check, const char *name, size_t *size)
{
    const CheckResults *results = check_results(check);
    const Resource *resource = results && name ? interface_find(results->interface, name) : NULL;
    const CheckBuffer *buffer = resource ? &results->buffers[resource - results->interface->resources] : NULL;
    *size = buffer && buffer->bytes ? buffer->size : 0;
    return buffer ? buffer->bytes : NULL;
}

void ll2spv_check_destroy(Check *check)
{
    if (!check)
        return;
    ll2spv_dispatch_destroy(check->dispatch);
    for (uint32_t i = 0; check->interface && i < check->interface->resource_count; i++) {
        ll2spv_buffer_destroy(check->device_buffers[i]);
        ll2spv_texture_destroy(check->device_textures[i]);
        ll2spv_sampler_destroy(check->device_samplers[i]);
    }
    reference_destroy(check->reference);
    reference_destroy(check->other_run);
    ll2spv_module_destroy(check->module);
    ll2spv_result_destroy(check->translation);
    context_release(&check->context);
    free(check);
}
