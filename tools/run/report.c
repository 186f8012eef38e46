#include "report.h"

#include <inttypes.h>
#include <stdio.h>

#include "check/values.h"
#include "data.h"
#include "support/demangle.h"

enum { SUMMARY_VALUES = 8, VALUES_IN_A_LINE = 4 };

static void print_values(const CheckBuffer *buffer, ValueType type, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count && i < buffer->size / type.size; i++) {
        char text[VALUE_TEXT_CAPACITY];
        value_format(type, value_load(buffer->bytes + (size_t)i * type.size, type.size), text);
        printf(" %s", text);
    }
}

static void print_sizes(const uint32_t sizes[3], uint32_t dimensions)
{
    for (uint32_t axis = 0; axis < dimensions; axis++)
        printf("%s%u", axis ? "x" : "", sizes[axis]);
}

static void print_first_results(const CheckResults *results)
{
    for (uint32_t i = 0; i < results->interface->resource_count; i++) {
        const CheckBuffer *buffer = &results->buffers[i];
        if (buffer->first_written == NO_NUMBER)
            continue;
        ValueType type = data_type_of(buffer);
        uint32_t first = buffer->first_written / type.size;
        printf("  %s[%u] = %c%u", results->interface->resources[i].name, first, type.kind, 8 * type.size);
        print_values(buffer, type, first, SUMMARY_VALUES);
        puts(buffer->size / type.size > first + SUMMARY_VALUES ? " ..." : "");
    }
}

void report_summary(Arena *arena, const Options *options, const ll2spv_check *check,
                    const ll2spv_device *device)
{
    const ll2spv_check_report *report = ll2spv_check_get_report(check);
    const CheckResults *results = check_results(check);
    const Grid *grid = &results->grid;
    printf("%s: ", demangle_for_message(arena, results->interface->name));
    print_sizes(grid->global, grid->dimensions);
    printf(grid->invocations > 1 ? " invocations in groups of " : " invocation");
    print_sizes(grid->local, grid->invocations > 1 ? grid->dimensions : 0);
    printf(" on %s\n", device ? ll2spv_device_get_info(device)->name : "the CPU reference");
    print_first_results(results);
    if (options->job.flags & LL2SPV_CHECK_JOB_TIMED && device)
        printf("Vulkan took %.3f ms\n", 1000 * report->device_seconds);
    if (options->job.flags & LL2SPV_CHECK_JOB_TIMED && report->reference_steps)
        printf("The CPU reference took %.3f ms for %" PRIu64 " steps\n", 1000 * report->reference_seconds,
               report->reference_steps);
    if (report->set_count > 1)
        printf("That is the first of %u sets of inputs\n", report->set_count);
    if (report->skipped_set_count)
        printf("The driver is slow, so %u further sets of inputs were skipped\n", report->skipped_set_count);
    if (*report->unreached)
        printf("Not reached: %s\n", report->unreached);
    if (options->job.sides == LL2SPV_CHECK_ON_BOTH)
        printf("Vulkan and the CPU agree: %" PRIu64 " compared (%" PRIu64 " exactly, %" PRIu64
               " within error bounds), %" PRIu64 " left out\n",
               report->compared, report->compared - report->bounded, report->bounded, report->left_out);
}

void report_resource(const CheckResults *results, Assignment print)
{
    const CheckBuffer *buffer = &results->buffers[data_find(results, print.name)];
    ValueType type = data_type_of(buffer);
    const char *end = print.value ? value_parse_type(print.value, &type) : "";
    if (!end || *end)
        quit(LL2SPV_CHECK_MISUSED, "'%s' is not a type such as i32, u8 or f32", print.value);
    for (uint32_t first = 0; first < buffer->size / type.size; first += VALUES_IN_A_LINE) {
        printf("%s[%u] =", print.name, first);
        print_values(buffer, type, first, VALUES_IN_A_LINE);
        putchar('\n');
    }
}

void report_device(const ll2spv_device_info *info, void *unused)
{
    (void)unused;
    printf("%u: %s, Vulkan %u.%u%s%s\n", info->index, info->name, VK_API_VERSION_MAJOR(info->api_version),
           VK_API_VERSION_MINOR(info->api_version), *info->driver ? ", " : "", info->driver);
}
