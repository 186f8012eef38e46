#include "check/attempt.h"
#include "vulkan/module_interface.h"

#include <string.h>
#include <time.h>

#define DEFAULT_STEP_LIMIT 250000000

enum {
    /* A modest run is quick, and clear of old lavapipe's cap on loops. */
    MODEST_TRIPS = 4000,
    MODEST_STEPS = 600000,
    MODEST_STEPS_EACH = 500,
    MODEST_BUFFER_BYTES = 1 << 20,
    MODEST_BYTES_EACH = 256,
    LARGE_TRIPS = 1000000,
    LARGEST_BUFFER_BYTES = 128 << 20, /* The least that Vulkan guarantees, as is the next. */
    LARGEST_LOCAL_BYTES = 16 << 10,
    LOCAL_MULTIPLE = 16, /* The runtime rounds up to it. */
    SETUP_STEPS = 2000,
    CHEAP_BYTES = 64 << 20, /* Beyond that, memory is fresh from the system for each run. */
    FRESH_BYTES_PER_STEP = 32,
    VARIETY_BUCKETS = 1 << 14,
};

Attempt *attempt_create(const Check *check, const Grid *grid, Ingredient ingredient)
{
    uint32_t count = check->interface->resource_count;
    Attempt *attempt = NEW(check->arena, Attempt);
    Ingredient *ingredients = NEW_ARRAY(check->arena, Ingredient, count);
    for (uint32_t i = 0; i < count; i++)
        ingredients[i] = ingredient;
    attempt->global_offset = check->job.global_offset;
    attempt->generator.seed = check->job.seed;
    attempt->generator.interface = check->interface;
    attempt->generator.recipe = (Recipe){grid, ingredients, NULL};
    return attempt;
}

Attempt *attempt_copy(const Check *check, const Attempt *original)
{
    const Recipe *recipe = &original->generator.recipe;
    Attempt *attempt = attempt_create(check, recipe->grid, (Ingredient){0});
    for (uint32_t i = 0; i < check->interface->resource_count; i++)
        attempt->generator.recipe.ingredients[i] = recipe->ingredients[i];
    attempt->generator.recipe.patches = recipe->patches;
    attempt->global_offset = original->global_offset;
    attempt->allowance = original->allowance;
    return attempt;
}

static uint32_t limit_of(const Check *check, const Attempt *attempt, uint32_t index)
{
    bool is_modest = attempt->allowance == ALLOWANCE_MODEST;
    uint64_t limit = LARGEST_BUFFER_BYTES;
    if (check->interface->resources[index].kind == RESOURCE_LOCAL) {
        uint32_t local_count = 0;
        for (uint32_t i = 0; i < check->interface->resource_count; i++)
            local_count += check->interface->resources[i].kind == RESOURCE_LOCAL && check->in_module[i];
        limit = is_modest ? LARGEST_LOCAL_BYTES / MAXIMUM(local_count, 1) : 2 * LARGEST_LOCAL_BYTES;
        uint32_t share = grids_spare_workgroup_bytes(check, attempt->generator.recipe.grid->local) /
                         MAXIMUM(local_count, 1);
        limit = MINIMUM(limit, MAXIMUM(share - share % LOCAL_MULTIPLE, LOCAL_MULTIPLE));
    } else if (check->interface->resources[index].kind == RESOURCE_CONSTANTS) {
        limit = check->in_module[index] ? constants_reach(check->in_module[index]) : LARGEST_CONSTANT_BUFFER;
    } else if (is_modest) {
        uint64_t invocations = attempt->generator.recipe.grid->invocations;
        limit = MINIMUM(limit, MODEST_BUFFER_BYTES + MODEST_BYTES_EACH * invocations);
    }
    return (uint32_t)MINIMUM(limit, check->in_module[index] ? check->in_module[index]->maximum_size : limit);
}

static ReferenceInput *describe_inputs(const Check *check, const Attempt *attempt)
{
    ReferenceInput *inputs = NEW_ARRAY(check->arena, ReferenceInput, check->interface->resource_count);
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        ReferencePointer pointer = attempt->generator.recipe.ingredients[i].pointer;
        inputs[i] =
            pointer.is_null || pointer.owner ? (ReferenceInput){pointer, .is_set = true} : check->given[i];
        inputs[i].limit = limit_of(check, attempt, i);
    }
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        const ReferencePointer *pointer = &inputs[i].pointer;
        ReferenceInput *owner = pointer->owner ? &inputs[pointer->owner - check->interface->resources] : NULL;
        if (owner)
            owner->size = MAXIMUM(owner->size, pointer->offset);
    }
    return inputs;
}

static uint64_t work_limit_of(const Attempt *attempt)
{
    if (attempt->allowance == ALLOWANCE_MODEST)
        return MODEST_STEPS + (uint64_t)MODEST_STEPS_EACH * attempt->generator.recipe.grid->invocations;
    return attempt->most_steps ? attempt->most_steps : UINT64_MAX;
}

static ReferenceJob describe_job(const Check *check, Attempt *attempt)
{
    static const uint64_t trip_limits[] = {MODEST_TRIPS, LARGE_TRIPS, UINT64_MAX};
    const Grid *grid = attempt->generator.recipe.grid;
    ReferenceJob job = {.entry = check->entry,
                        .inputs = describe_inputs(check, attempt),
                        .generate = generate_scalar,
                        .generator_state = &attempt->generator,
                        .has_addresses = check->has_addresses,
                        .first_spare = check->first_spare,
                        .spare_count = check->interface->resource_count - check->first_spare,
                        .dimensions = grid->dimensions,
                        .print_bytes = check->job.print_bytes,
                        .sites = check->sites,
                        .probes = NEW_ARRAY(check->arena, Probe, check->sites->all.count),
                        .is_bounded = check->job.sides != LL2SPV_CHECK_ON_CPU,
                        .step_limit = check->job.step_limit ? check->job.step_limit : DEFAULT_STEP_LIMIT,
                        .trip_limit = trip_limits[attempt->allowance],
                        .work_limit = work_limit_of(attempt)};
    job.call_limit = check->module ? module_interface(check->module)->stack_depth : 0;
    memcpy(job.global, grid->global, sizeof job.global);
    memcpy(job.global_offset, attempt->global_offset, sizeof job.global_offset);
    memcpy(job.local, grid->local, sizeof job.local);
    if (job.is_bounded) {
        const VkPhysicalDeviceLimits *limits = &ll2spv_device_get_info(check->device)->properties->limits;
        job.texture_precision =
            (TexturePrecision){limits->subTexelPrecisionBits, limits->mipmapPrecisionBits};
    }
    return job;
}

static uint32_t count_distinct_results(const Check *check, const Machine *run)
{
    uint8_t is_taken[VARIETY_BUCKETS / 8] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        WrittenValue value;
        for (uint32_t done = 0; reference_next_value(run, i, done, &value);
             done = value.offset + value.size) {
            uint64_t bucket = hash_mix(hash_mix(i, value.cell.bits), 0) % VARIETY_BUCKETS;
            if (!reference_constrains(&value) || is_taken[bucket / 8] >> bucket % 8 & 1)
                continue;
            is_taken[bucket / 8] |= (uint8_t)(1 << bucket % 8);
            count++;
        }
    }
    return count;
}

static Machine *run_and_rate(const Check *check, Attempt *attempt, Tally *tally)
{
    memset(attempt->job.probes, 0, check->sites->all.count * sizeof(Probe));
    attempt->generator.scalar_count = 0;
    clock_t start = clock();
    Machine *run = reference_run(&attempt->job, &attempt->outcome);
    attempt->seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    attempt->cost += attempt->outcome.steps + SETUP_STEPS + check->entry->module->value_count;
    uint64_t bytes = grids_reference_bytes(check, attempt->job.local);
    attempt->cost += (MAXIMUM(bytes, CHEAP_BYTES) - CHEAP_BYTES) / FRESH_BYTES_PER_STEP;
    *tally = (Tally){0};
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        ReferenceBuffer buffer =
            run ? reference_buffer(run, i) : (ReferenceBuffer){.size = attempt->job.inputs[i].size};
        attempt->cost += buffer.size / 4;
        if (run && compare_is_output(check, i))
            compare_resource(check, run, i, buffer.before, NULL, tally);
    }
    if (run) { /* A module that did nothing would print none of it. */
        Tally printed = printing_count(run);
        printed.differences = printed.compared;
        tally_add(tally, printed);
    }
    double useful = (double)tally->compared - 0.9 * (double)tally->not_numbers;
    attempt->variety = run ? count_distinct_results(check, run) : 0;
    attempt->writes = tally->compared || tally->left_out;
    attempt->is_telling = tally->differences > 0;
    attempt->quality = tally->compared ? useful / (double)(tally->compared + tally->left_out) : 0;
    return run;
}

/* Generated inputs can hide a race behind the order of invocations, as flags that start out raised do. */
static bool is_undefined_in_reverse(const Check *check, Attempt *attempt)
{
    Generator generator = attempt->generator;
    ReferenceJob job = attempt->job;
    ReferenceOutcome outcome;
    job.generator_state = &generator;
    job.probes = NEW_ARRAY(check->arena, Probe, check->sites->all.count);
    job.order = ORDER_DESCENDING;
    job.orders_objects = true;
    job.step_limit = attempt_reordered_steps(attempt);
    job.trip_limit = MODEST_TRIPS;
    reference_destroy(reference_run(&job, &outcome));
    attempt->cost += outcome.steps;
    if (outcome.status == REFERENCE_UNDEFINED)
        attempt->outcome = outcome;
    return outcome.status == REFERENCE_UNDEFINED;
}

/* Without an order of objects or of atomics, a result that depends on one is merely left out. So each is
 * chosen only at need. */
Machine *attempt_run(const Check *check, Attempt *attempt)
{
    ReferenceJob *job = &attempt->job;
    const ReferenceOutcome *outcome = &attempt->outcome;
    Tally tally;
    *job = describe_job(check, attempt);
    attempt->cost = 0;
    Machine *run = run_and_rate(check, attempt, &tally);
    if (outcome->status == REFERENCE_UNDEFINED && outcome->pair_count) {
        job->orders_objects = true;
        run = run_and_rate(check, attempt, &tally);
    }
    if (outcome->has_contention && (!run || tally.left_out)) {
        reference_destroy(run);
        job->order = ORDER_ASCENDING;
        run = run_and_rate(check, attempt, &tally);
    }
    if (run && job->order == ORDER_ASCENDING && outcome->has_generated &&
        is_undefined_in_reverse(check, attempt)) {
        reference_destroy(run);
        return NULL;
    }
    return run;
}

ReferenceJob attempt_repeat(const Check *check)
{
    ReferenceInput *inputs = NEW_ARRAY(check->arena, ReferenceInput, check->interface->resource_count);
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        inputs[i] = check->inputs[i];
        inputs[i].is_set = true;
        if (check->interface->resources[i].kind == RESOURCE_LOCAL)
            inputs[i].bytes = NULL;
    }
    ReferenceJob job = check->attempt->job;
    job.inputs = inputs;
    job.probes = NEW_ARRAY(check->arena, Probe, check->sites->all.count);
    job.trip_limit = job.work_limit = UINT64_MAX;
    return job;
}
