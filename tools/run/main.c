/* ll2spv-run: dispatches LLVM IR or a translated module, and checks the result against the CPU. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/values.h"
#include "data.h"
#include "files.h"
#include "picture.h"
#include "report.h"
#include "spirv_tools.h"

enum { SPIRV_MAGIC = 0x07230203 };

typedef struct Command {
    int argument_count;
    char **arguments;
    Context context;
    Options options;
    ll2spv_device *device;
    ll2spv_check *check;
} Command;

static bool is_spirv(const char *bytes, size_t size)
{
    return size >= sizeof(uint32_t) && value_load((const uint8_t *)bytes, sizeof(uint32_t)) == SPIRV_MAGIC;
}

/* A driver may do anything with a module that is not valid. */
static void take_module(ll2spv_check_job *job, const char *path, const char *bytes, size_t size)
{
    if (!is_spirv(bytes, size) || size % sizeof(uint32_t))
        quit(LL2SPV_CHECK_REFUSED, "'%s' is not SPIR-V", path);
    job->words = (const uint32_t *)(const void *)bytes;
    job->word_count = size / sizeof(uint32_t);
    char *fault = spirv_validate(job->words, job->word_count);
    if (fault)
        quit(LL2SPV_CHECK_REFUSED, "'%s' is not valid SPIR-V for Vulkan: %s", path, fault);
}

static void read_inputs(Arena *arena, Options *options)
{
    ll2spv_check_job *job = &options->job;
    ll2spv_source *sources = NEW_ARRAY(arena, ll2spv_source, options->path_count);
    size_t size = 0;
    for (size_t i = 0; i < options->path_count; i++) {
        const char *path = options->paths[i];
        const char *text = data_read_file(arena, path, &size);
        if (!is_spirv(text, size) && !has_suffix(path, ".spv")) {
            sources[job->source_count++] = (ll2spv_source){strcmp(path, "-") ? path : "<stdin>", text, size};
            continue;
        }
        if (options->path_count > 1 || options->module_path)
            quit(LL2SPV_CHECK_MISUSED,
                 "a SPIR-V input stands alone; to check '%s' against IR, give it with --module", path);
        if (job->options->flags & LL2SPV_FAST_MATH || job->options->texture_shapes)
            quit(LL2SPV_CHECK_MISUSED,
                 "--fast-math and --texture-shapes apply to IR, and '%s' is already translated", path);
        if (job->options->features || job->options->stack_depth || job->options->skip_passes)
            quit(LL2SPV_CHECK_MISUSED,
                 "--features, --stack-depth and --skip-pass apply to IR, and '%s' is already translated",
                 path);
        if (job->options->flags & LL2SPV_REPORT_FAILURES)
            quit(LL2SPV_CHECK_MISUSED, "--report-failures applies to IR, and '%s' is already translated",
                 path);
        if (job->options->flags & LL2SPV_STRIP_NAMES)
            quit(LL2SPV_CHECK_MISUSED, "--strip-names applies to IR, and '%s' is already translated", path);
        take_module(job, path, text, size);
        job->sides = options->has_sides ? job->sides : LL2SPV_CHECK_ON_VULKAN;
    }
    if (options->module_path) {
        const char *bytes = data_read_file(arena, options->module_path, &size);
        take_module(job, options->module_path, bytes, size);
    }
    job->sources = sources;
    data_read_inputs(arena, options);
}

static void require(ll2spv_status status, const ll2spv_error *error)
{
    if (status != LL2SPV_OK)
        quit(LL2SPV_CHECK_REFUSED, "%s", error->message);
}

/* Results are given out after a mismatch too, since they help to explain it. */
static void write_results(Command *command, const ll2spv_check_report *report)
{
    const Options *options = &command->options;
    const CheckResults *results = check_results(command->check);
    Arena *arena = &command->context.arena;
    bool is_quiet = options->is_quiet || report->verdict != LL2SPV_CHECK_PASSED;
    for (uint32_t i = 0; i < options->saves.count; i++) {
        data_save(arena, options, results, options->saves.items[i]);
        is_quiet |= strcmp(options->saves.items[i].value, "-") == 0;
    }
    if (options->mismatch_path && results->pixels)
        picture_save_mismatch(arena, options->mismatch_path, results);
    bool ends_line = !report->output_size || report->output[report->output_size - 1] == '\n';
    if (!ends_line && (!is_quiet || options->prints.count))
        putchar('\n');
    if (!is_quiet)
        report_summary(arena, options, command->check, command->device);
    for (uint32_t i = 0; i < options->prints.count; i++)
        report_resource(results, options->prints.items[i]);
}

static void run(void *state)
{
    Command *command = state;
    Options *options = &command->options;
    ll2spv_error error;
    options_parse(&command->context.arena, command->argument_count, command->arguments, options);
    if (options->lists_devices) {
        require(ll2spv_device_list(report_device, NULL, &error), &error);
        return;
    }
    ll2spv_device_options selection = {.size = sizeof selection, .select = options->device};
    if (options->prints_features) {
        require(ll2spv_device_open(&selection, &command->device, &error), &error);
        puts(ll2spv_device_get_features(command->device));
        return;
    }
    read_inputs(&command->context.arena, options);
    if (options->job.sides != LL2SPV_CHECK_ON_CPU)
        require(ll2spv_device_open(&selection, &command->device, &error), &error);

    command->check = ll2spv_check_run(&options->job, command->device);
    const ll2spv_check_report *report = ll2spv_check_get_report(command->check);
    if (report->output_size)
        fwrite(report->output, 1, report->output_size, stdout);
    fflush(stdout);
    fputs(report->message, stderr);
    fputs(report->advice, stderr);
    if (report->lost_calls)
        fprintf(stderr,
                "warning: the print buffer is full, and %zu calls of printf were lost; --print-buffer makes "
                "it larger\n",
                report->lost_calls);
    if (check_results(command->check))
        write_results(command, report);
}

int main(int argument_count, char **arguments)
{
    guard_standard_output();
    Command command = {.argument_count = argument_count, .arguments = arguments};
    context_initialize(&command.context, SIZE_MAX / 2);
    bool is_done = context_try(&command.context, run, &command);
    if (!is_done)
        fprintf(stderr, "error: %s\n", command.context.failure);
    const ll2spv_check_report *report =
        command.check ? ll2spv_check_get_report(command.check) : &(ll2spv_check_report){0};
    ll2spv_check_verdict verdict = is_done ? report->verdict : LL2SPV_CHECK_REFUSED;
    if (report->is_device_busy) /* Releasing anything would wait for the work that timed out. */
        _Exit((int)verdict);
    ll2spv_check_destroy(command.check);
    ll2spv_device_destroy(command.device);
    context_release(&command.context);
    return (int)verdict;
}
