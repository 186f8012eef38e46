#include "check/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/generate.h"
#include "check/state.h"
#include "check/values.h"
#include "reader/reader.h"
#include "vulkan/module_interface.h"

#define MEMORY_LIMIT_BYTES ((size_t)UINT32_MAX)

void check_stop(Check *check, CheckVerdict verdict, const char *format, ...)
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
    if (status != LL2SPV_OK)
        check_stop(check, status == LL2SPV_ERROR_ARGUMENT ? CHECK_MISUSED : CHECK_REFUSED, "error: %s\n",
                   error->message);
}

static const uint32_t *translate(Check *check, size_t *word_count)
{
    check->translation = ll2spv_translate(check->job.sources, check->job.source_count, &check->job.options);
    if (ll2spv_result_error(check->translation))
        check_stop(check, CHECK_REFUSED, "%s", ll2spv_result_error(check->translation));
    return ll2spv_result_words(check->translation, word_count);
}

/* A module with no interface of its own, such as a GLSL twin, takes that of the translation. */
static void load_module(Check *check)
{
    const CheckJob *job = &check->job;
    ll2spv_error error;
    ll2spv_status status = job->words
                               ? ll2spv_module_load(job->words, job->word_count, &check->module, &error)
                               : LL2SPV_ERROR_MODULE;
    if (status == LL2SPV_ERROR_MODULE && check->entry) {
        size_t word_count = 0;
        const uint32_t *words = translate(check, &word_count);
        status = ll2spv_module_load(words, word_count, &check->module, &error);
    }
    if (status == LL2SPV_OK && job->words && check->translation) {
        ll2spv_module *translated = check->module;
        status = module_load_foreign(job->words, job->word_count, module_interface(translated),
                                     &check->module, &error);
        ll2spv_module_destroy(translated);
    }
    check_require(check, status, &error);
}

static bool is_same_resource(const Resource *a, const Resource *b)
{
    return a->kind == b->kind && a->parameter == b->parameter && a->binding == b->binding &&
           a->size == b->size && a->stride == b->stride && a->shape == b->shape && a->compares == b->compares;
}

static void match_resources(Check *check)
{
    const Interface *ours = check->interface;
    const Interface *theirs = module_interface(check->module);
    for (uint32_t i = 0; i < theirs->resource_count; i++) {
        const Resource *resource = &theirs->resources[i];
        if (resource->access == ACCESS_NONE || resource->kind >= RESOURCE_ARGUMENTS)
            continue;
        uint32_t match = 0;
        while (match < ours->resource_count && !is_same_resource(&ours->resources[match], resource))
            match++;
        if (match == ours->resource_count)
            check_stop(check, CHECK_REFUSED, "error: the module's '%s' is not in the interface of @%s\n",
                       resource->name, ours->name);
        check->in_module[match] = resource;
    }
}

static void load_program(Check *check)
{
    const CheckJob *job = &check->job;
    if (!job->source_count && (job->sides != CHECK_VULKAN || !job->words))
        check_stop(check, CHECK_MISUSED, "error: the CPU reference runs LLVM IR, and none is given\n");
    if (job->source_count)
        check->entry =
            entry_describe(read_program(&check->context, job->sources, job->source_count), &job->options);
    if (job->sides != CHECK_CPU)
        load_module(check);

    const Interface *interface = check->entry ? &check->entry->interface : module_interface(check->module);
    if (!check->entry && job->options.entry &&
        strcmp(job->options.entry + (*job->options.entry == '@'), interface->name) != 0)
        check_stop(check, CHECK_MISUSED, "error: the module's entry is @%s, not '%s'\n", interface->name,
                   job->options.entry);
    uint32_t count = interface->resource_count;
    check->in_module = NEW_ARRAY(check->arena, const Resource *, count);
    check->inputs = NEW_ARRAY(check->arena, ReferenceInput, count);
    check->buffers = NEW_ARRAY(check->arena, CheckBuffer, count);
    check->device_buffers = NEW_ARRAY(check->arena, ll2spv_buffer *, count);
    check->device_textures = NEW_ARRAY(check->arena, ll2spv_texture *, count);
    check->interface = interface;
    if (check->module)
        match_resources(check);
}

static void plan_grid(Check *check)
{
    const CheckJob *job = &check->job;
    const Interface *interface = check->module ? module_interface(check->module) : check->interface;
    const uint32_t *group = job->local[0] ? job->local : interface->local_size;
    uint32_t global[3];
    uint32_t local[3];
    uint32_t dimensions = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        local[axis] = MAXIMUM(group[axis], 1);
        global[axis] = job->global[0] ? MAXIMUM(job->global[axis], 1) : local[axis];
        dimensions = job->global[axis] || job->local[axis] || local[axis] > 1 ? axis + 1 : dimensions;
    }
    /* By default, whole groups: as many as fill the usual count in x, or else one. */
    if (!job->global[0] && interface->default_global % local[0] == 0)
        global[0] = MAXIMUM(interface->default_global, local[0]);

    const VkPhysicalDeviceLimits *limits =
        check->module ? &ll2spv_device_get_info(check->device)->properties->limits : NULL;
    ll2spv_error error;
    check_require(check,
                  grid_plan(interface, limits, dimensions, global, job->local[0] ? local : NULL,
                            &check->report.grid, &error),
                  &error);
}

/* Only a run can tell what an input should hold, and how large a buffer must be. */
static bool needs_reference(const Check *check)
{
    bool is_needed = check->job.sides != CHECK_VULKAN;
    for (uint32_t i = 0; check->entry && i < check->interface->resource_count; i++)
        is_needed |=
            check->in_module[i] && !check->inputs[i].is_set && check->in_module[i]->kind <= RESOURCE_INPUT;
    return is_needed;
}

static void take_from_reference(Check *check, uint32_t index)
{
    const Resource *resource = &check->interface->resources[index];
    ReferenceBuffer contents = reference_buffer(check->reference, index);
    check->inputs[index].bytes = contents.before;
    check->inputs[index].size = contents.size;
    CheckBuffer *buffer = &check->buffers[index];
    *buffer = (CheckBuffer){contents.after, contents.size, NO_NUMBER, resource->element};
    WrittenValue first;
    if (!resource_is_writable(resource) || !reference_next_value(check->reference, index, 0, &first))
        return;
    buffer->first_written = first.offset;
    if (buffer->element == ELEMENT_UNKNOWN && is_power_of_two(first.size))
        buffer->element = value_element(first.size, first.is_float || first.cell.note.kind == NOTE_RANGE);
}

static void take_without_reference(Check *check, uint32_t index)
{
    const Resource *resource = check->in_module[index];
    ReferenceInput *input = &check->inputs[index];
    if (resource && !input->is_set)
        generate_input(check->arena, check->job.seed, resource, check->report.grid.invocations, input);
    bool is_result = resource && resource_is_writable(resource) && resource->access & ACCESS_WRITE;
    check->buffers[index] =
        (CheckBuffer){input->bytes, input->bytes ? input->size : 0, is_result ? 0 : NO_NUMBER,
                      (resource ? resource : &check->interface->resources[index])->element};
}

static void run_stages(void *state)
{
    Check *check = state;
    load_program(check);
    plan_grid(check);
    inputs_prepare(check);
    if (needs_reference(check))
        search_inputs(check);
    for (uint32_t i = 0; i < check->interface->resource_count; i++)
        (check->reference ? take_from_reference : take_without_reference)(check, i);
    if (check->module)
        dispatch_on_device(check);
    check->report.interface = check->interface;
    check->report.buffers = check->buffers;
    if (check->job.sides == CHECK_BOTH)
        compare_results(check);
}

Check *check_run(const CheckJob *job, ll2spv_device *device)
{
    Check *check = calloc(1, sizeof *check);
    if (!check)
        return NULL;
    check->job = *job;
    check->job.options.size = sizeof job->options;
    check->device = device;
    check->arena = &check->context.arena;
    check->report.message = check->message;
    context_initialize(&check->context, MEMORY_LIMIT_BYTES);
    if (!context_try(&check->context, run_stages, check) && check->report.verdict == CHECK_PASSED) {
        check->report.verdict = CHECK_REFUSED;
        diagnostic_format(&check->context, check->context.failure_position, "error", check->context.failure,
                          check->message);
    }
    return check;
}

const CheckReport *check_report(const Check *check)
{
    return &check->report;
}

void check_destroy(Check *check)
{
    if (!check)
        return;
    ll2spv_dispatch_destroy(check->dispatch);
    for (uint32_t i = 0; check->interface && i < check->interface->resource_count; i++) {
        ll2spv_buffer_destroy(check->device_buffers[i]);
        ll2spv_texture_destroy(check->device_textures[i]);
    }
    reference_destroy(check->reference);
    ll2spv_module_destroy(check->module);
    ll2spv_result_destroy(check->translation);
    context_release(&check->context);
    free(check);
}
