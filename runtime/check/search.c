/* Looks for generated inputs under which the run is defined and telling: a module that did nothing would
 * fail, and most of what is written can be compared. */
#include <string.h>
#include <time.h>

#include "check/generate.h"
#include "check/state.h"

#define DEFAULT_STEP_LIMIT 250000000

enum {
    ROUNDS = 3,
    /* At first, inputs must keep a run small. That is quick, and clear of old lavapipe's cap on loops. */
    MODEST_TRIPS = 4000,
    MODEST_BUFFER_BYTES = 1 << 20,
    MODEST_BYTES_EACH = 256,
    MOST_GENERATED_TRIPS = 1000000,   /* Before the last resort. */
    LARGEST_BUFFER_BYTES = 128 << 20, /* The least that Vulkan guarantees, as is the next. */
    LARGEST_LOCAL_BYTES = 16 << 10,
    /* Once it has taken this many steps, the search settles for what it has. */
    PATIENCE_STEPS = 50000000,
};

#define GOOD_ENOUGH 1.75

typedef enum Size { SIZE_MODEST, SIZE_LARGE, SIZE_ANY } Size;

typedef struct Search {
    Check *check;
    double best_score;
    ReferenceOutcome failure; /* Of the last attempt that says most. */
    uint64_t steps;
    bool is_over;
} Search;

/* From 1 to 2 if it is telling, by the share of its values that are compared and are not NaN. */
static double score(const Check *check, const Machine *run)
{
    Tally tally = {0};
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        if (resource_is_writable(&check->interface->resources[i]))
            compare_resource(check, run, i, reference_buffer(run, i).before, NULL, &tally);
    }
    double useful = (double)tally.compared - 0.9 * (double)tally.not_numbers;
    return (tally.differences > 0) +
           (tally.compared ? useful / (double)(tally.compared + tally.left_out) : 0);
}

static void set_limits(const Check *check, bool is_modest)
{
    uint32_t local_count = 0;
    for (uint32_t i = 0; i < check->interface->resource_count; i++)
        local_count += check->interface->resources[i].kind == RESOURCE_LOCAL && check->in_module[i];
    uint64_t modest = MODEST_BUFFER_BYTES + (uint64_t)MODEST_BYTES_EACH * check->report.grid.invocations;
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        uint64_t limit = is_modest ? MINIMUM(modest, LARGEST_BUFFER_BYTES) : LARGEST_BUFFER_BYTES;
        if (check->interface->resources[i].kind == RESOURCE_LOCAL)
            limit = is_modest ? LARGEST_LOCAL_BYTES / MAXIMUM(local_count, 1) : 2 * LARGEST_LOCAL_BYTES;
        check->inputs[i].limit =
            (uint32_t)MINIMUM(limit, check->in_module[i] ? check->in_module[i]->maximum_size : limit);
    }
}

static ReferenceJob describe_job(const Check *check, const Generator *generator, Size size)
{
    static const uint64_t trip_limits[] = {MODEST_TRIPS, MOST_GENERATED_TRIPS, UINT64_MAX};
    const Grid *grid = &check->report.grid;
    ReferenceJob job = {.entry = check->entry,
                        .inputs = check->inputs,
                        .generate = generate_scalar,
                        .generator_state = generator,
                        .dimensions = grid->dimensions,
                        .is_bounded = check->job.sides != CHECK_CPU,
                        .step_limit = check->job.step_limit ? check->job.step_limit : DEFAULT_STEP_LIMIT,
                        .trip_limit = trip_limits[size]};
    memcpy(job.global, grid->global, sizeof job.global);
    memcpy(job.local, grid->local, sizeof job.local);
    if (job.is_bounded) {
        const VkPhysicalDeviceLimits *limits = &ll2spv_device_get_info(check->device)->properties->limits;
        job.texture_precision =
            (TexturePrecision){limits->subTexelPrecisionBits, limits->mipmapPrecisionBits};
    }
    return job;
}

/* Without an order, a result that depends on one is merely left out. So it is chosen only at need. */
static Machine *run_ordered_at_need(ReferenceJob *job, ReferenceOutcome *outcome)
{
    Machine *run = reference_run(job, outcome);
    job->orders_objects = outcome->status == REFERENCE_UNDEFINED && outcome->pair_count;
    return job->orders_objects ? reference_run(job, outcome) : run;
}

Machine *search_other_order(const Check *check, uint32_t reversed_pairs, ReferenceOutcome *outcome)
{
    ReferenceInput *inputs = NEW_ARRAY(check->arena, ReferenceInput, check->interface->resource_count);
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        inputs[i] = check->inputs[i];
        inputs[i].is_set = true;
        if (check->interface->resources[i].kind == RESOURCE_LOCAL)
            inputs[i].bytes = NULL;
    }
    ReferenceJob job = describe_job(check, NULL, SIZE_ANY);
    job.inputs = inputs;
    job.orders_objects = true;
    job.reversed_pairs = reversed_pairs;
    return reference_run(&job, outcome);
}

static ReferenceStatus try_inputs(Search *search, unsigned attempt, Size size)
{
    Check *check = search->check;
    Generator generator = {check->job.seed, attempt};
    set_limits(check, size == SIZE_MODEST);
    ReferenceJob job = describe_job(check, &generator, size);
    ReferenceOutcome outcome;
    clock_t start = clock();
    Machine *run = run_ordered_at_need(&job, &outcome);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;

    double merit = run ? score(check, run) : 0;
    bool is_limit = outcome.status == REFERENCE_TOO_LARGE;
    bool says_more = !is_limit || search->failure.status != REFERENCE_UNDEFINED;
    if (!run && says_more && (attempt < PROFILE_COUNT || outcome.status == REFERENCE_REFUSED))
        search->failure = outcome;
    if (run && (!check->reference || merit > search->best_score)) {
        reference_destroy(check->reference);
        check->reference = run;
        check->most_trips = outcome.most_trips;
        check->ordered_pairs = job.orders_objects ? outcome.pair_count : 0;
        check->order_position = outcome.order_position;
        check->report.reference_seconds = seconds;
        check->report.reference_steps = outcome.steps;
        search->best_score = merit;
    } else {
        reference_destroy(run);
    }
    search->steps += outcome.steps;
    bool is_fixed = !outcome.has_generated && !is_limit;
    search->is_over = is_fixed || outcome.status == REFERENCE_REFUSED ||
                      outcome.status == REFERENCE_TOO_LONG || search->best_score >= GOOD_ENOUGH ||
                      (check->reference && search->steps > PATIENCE_STEPS);
    return outcome.status;
}

void search_inputs(Check *check)
{
    Search search = {.check = check};
    bool was_too_large[PROFILE_COUNT] = {false};
    for (unsigned attempt = 0; attempt < ROUNDS * PROFILE_COUNT && !search.is_over; attempt++) {
        bool is_too_large = try_inputs(&search, attempt, SIZE_MODEST) == REFERENCE_TOO_LARGE;
        if (attempt < PROFILE_COUNT)
            was_too_large[attempt] = is_too_large;
    }
    /* Some programs are large whatever they are given. Only if nothing else stopped any run is there no
     * limit. */
    bool are_all_too_large = true;
    for (unsigned attempt = PROFILE_COUNT;
         attempt-- > FIRST_TAME_PROFILE && !search.is_over && search.best_score < 1;)
        are_all_too_large &=
            was_too_large[attempt] && try_inputs(&search, attempt, SIZE_LARGE) == REFERENCE_TOO_LARGE;
    if (are_all_too_large && !check->reference && !search.is_over)
        try_inputs(&search, FIRST_TAME_PROFILE, SIZE_ANY);
    if (check->reference)
        return;

    bool is_refused = search.failure.status == REFERENCE_REFUSED;
    char text[DIAGNOSTIC_CAPACITY];
    diagnostic_format(&check->context, search.failure.position, is_refused ? "error" : "no verdict",
                      search.failure.message, text);
    check_stop(check, is_refused ? CHECK_REFUSED : CHECK_NO_VERDICT, "%s%s", text,
               search.failure.has_generated && !is_refused
                   ? "note: some inputs were generated, and none that were tried avoid this\n"
                   : "");
}
