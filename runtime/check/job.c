/* Takes in a caller's job, and refuses one that is malformed. */
#include <string.h>

#include "check/state.h"
#include "interface/reports.h"
#include "support/text.h"
#include "vulkan/device.h"

enum { KNOWN_FLAGS = LL2SPV_CHECK_JOB_PIXELS | LL2SPV_CHECK_JOB_TIMED | LL2SPV_CHECK_JOB_ZERO_OFFSET };

enum { FIRST_INPUT_SIZE = offsetof(ll2spv_check_input, flags) + sizeof(uint32_t) };

static bool has_gap(const uint32_t sizes[3])
{
    return (!sizes[0] && sizes[1]) || (!sizes[1] && sizes[2]);
}

/* An input that says nothing at all gives contents of no bytes. */
static bool has_contents(const ll2spv_check_input *input)
{
    bool has_extent = input->extent[0] || input->extent[1] || input->extent[2];
    return input->bytes || input->size || input->text || !(has_extent || input->sampler);
}

/* `text` may be NULL, which gives 0. */
static const char *read_sampler(Arena *arena, const char *text, uint32_t *sampler)
{
    *sampler = text ? samplers_parse(text) : 0;
    if (!text || *sampler)
        return NULL;
    return text_format(
        arena,
        "a sampler is linear or nearest, an addressing mode and normalized, with commas between, not '%.40s'",
        text);
}

static const char *read_input(Arena *arena, const ll2spv_check_input *input, CheckSetting *setting,
                              CheckTrait *trait)
{
    if (!input->name)
        return "an input has no name";
    if (input->flags & ~(uint32_t)LL2SPV_CHECK_INPUT_EXTRA_BUFFER)
        return text_format(arena, "'%s' has a flag that this release does not know", input->name);
    const char *fault = read_sampler(arena, input->sampler, &trait->sampler);
    if (fault)
        return fault;
    if (!has_contents(input) && has_gap(input->extent))
        return text_format(arena, "the extent of '%s' has a 0 before its last size", input->name);
    return settings_read(arena, input, setting);
}

const char *check_input_fault(Arena *arena, const ll2spv_check_input *input)
{
    return read_input(arena, input, &(CheckSetting){0}, &(CheckTrait){0});
}

static void refuse_fault(Check *check, const char *fault)
{
    if (fault)
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: %s\n", fault);
}

static void take_input(Check *check, const ll2spv_check_input *input)
{
    CheckSetting setting = {0};
    CheckTrait trait = {.name = input->name};
    refuse_fault(check, read_input(check->arena, input, &setting, &trait));
    if (!setting.bytes)
        setting.bytes = arena_allocate(check->arena, setting.size, 1);
    if (has_contents(input))
        LIST_PUSH(check->arena, check->settings, setting);
    else
        memcpy(trait.extent, input->extent, sizeof trait.extent);
    if (trait.sampler || trait.extent[0])
        LIST_PUSH(check->arena, check->traits, trait);
}

static const char *fault_of(const Check *check)
{
    const ll2spv_check_job *job = &check->job;
    if ((unsigned)job->sides > LL2SPV_CHECK_ON_CPU || job->flags & ~(uint32_t)KNOWN_FLAGS)
        return "the job asks for something that this release does not have";
    if ((job->source_count && !job->sources) || (job->input_count && !job->inputs) ||
        (job->word_count && !job->words))
        return "the job has a count of sources, inputs or words, but no pointer to them";
    if (!job->source_count && (job->sides != LL2SPV_CHECK_ON_VULKAN || !job->words))
        return "the CPU reference runs LLVM IR, and none is given";
    if (job->sides != LL2SPV_CHECK_ON_CPU && !check->device)
        return "a run on Vulkan needs a device";
    if (job->sides != LL2SPV_CHECK_ON_CPU && !device_is_of_this_build(check->device))
        return "the device is from another build of the runtime than the check library's";
    if (job->input_count && job->input_size < FIRST_INPUT_SIZE)
        return "the job's `input_size` must be set to sizeof(ll2spv_check_input)";
    if (has_gap(job->global) || has_gap(job->local))
        return "the global or the local size has a 0 before its last dimension";
    if (job->flags & LL2SPV_CHECK_JOB_PIXELS && (!job->global[1] || job->global[2]))
        return "a run over pixels needs a width and a height for its global size";
    if (job->print_bytes > MOST_PRINT_BYTES)
        return text_format(check->arena, "the print buffer can have up to %d bytes", MOST_PRINT_BYTES);
    return NULL;
}

static _Noreturn void refuse_unknown_field(Check *check, const char *what)
{
    check_stop(check, LL2SPV_CHECK_MISUSED, "error: %s has a field set that this release does not have\n",
               what);
}

static void take_struct(Check *check, const char *what, void *copy, size_t size, const void *given)
{
    CopyFault fault = status_copy_sized(copy, size, given);
    if (fault == COPY_FAULT_NO_SIZE)
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: the `size` of %s must be set to its sizeof\n", what);
    if (fault == COPY_FAULT_UNKNOWN_FIELD)
        refuse_unknown_field(check, what);
}

void job_take(Check *check, const ll2spv_check_job *given)
{
    ll2spv_check_job *job = &check->job;
    take_struct(check, "the job", job, sizeof *job, given);
    take_struct(check, "the options' struct", &check->options, sizeof check->options, job->options);
    job->options = &check->options;
    refuse_fault(check, fault_of(check));
    job->print_bytes = job->print_bytes ? job->print_bytes : DEFAULT_PRINT_BYTES;
    refuse_fault(check, read_sampler(check->arena, job->sampler, &check->sampler));
    for (size_t i = 0; i < job->input_count; i++) {
        ll2spv_check_input input;
        const char *bytes = (const char *)job->inputs + i * job->input_size;
        if (!status_copy_struct(&input, sizeof input, bytes, job->input_size))
            refuse_unknown_field(check, "an input");
        take_input(check, &input);
    }
}
