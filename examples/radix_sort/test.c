/* Checks the kernels that the program ships against the CPU, each on what the one before it gave. */
#include <stdio.h>
#include <stdlib.h>

#include <ll2spv_check.h>

#include "kernels_ir.h"
#include "kernels_spv.h"
#include "sizes.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static ll2spv_check *check_kernel(ll2spv_device *device, const char *name, uint32_t groups,
                                  const ll2spv_check_input *inputs, size_t input_count)
{
    ll2spv_check_job job = {
        .size = sizeof job,
        .sources = kernels_ir,
        .source_count = COUNT_OF(kernels_ir),
        .options = &(ll2spv_options){.size = sizeof(ll2spv_options), .entry = name},
        .words = kernels_spv,
        .word_count = COUNT_OF(kernels_spv),
        .inputs = inputs,
        .input_count = input_count,
        .input_size = sizeof *inputs,
        .global = {groups * GROUP_SIZE},
    };
    ll2spv_check *check = ll2spv_check_run(&job, device);
    const ll2spv_check_report *report = ll2spv_check_get_report(check);
    if (report->verdict != LL2SPV_CHECK_PASSED) {
        fprintf(stderr, "%s: %s%s", name, report->message, report->advice);
        exit(EXIT_FAILURE);
    }
    printf("%s: %llu values agree\n", name, (unsigned long long)report->compared);
    return check;
}

static ll2spv_check_input table_of(const ll2spv_check *check)
{
    ll2spv_check_input table = {.name = "table"};
    table.bytes = ll2spv_check_get_result(check, "table", &table.size);
    return table;
}

int main(void)
{
    ll2spv_error error;
    ll2spv_device *device = NULL;
    if (ll2spv_device_open(NULL, &device, &error) != LL2SPV_OK) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    uint32_t numbers[300]; /* The last group is not full. */
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = i * i * 2654435761U;
    const uint32_t key_count = COUNT_OF(numbers);
    const uint32_t groups = (key_count + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint32_t table_length = DIGIT_COUNT * groups;
    const ll2spv_check_input keys = {.name = "keys", .bytes = numbers, .size = sizeof numbers};
    const ll2spv_check_input count = {.name = "count", .bytes = &key_count, .size = sizeof key_count};
    const ll2spv_check_input shift = {.name = "shift", .text = "u32:12"};

    /* The buffers that are not given are generated, and made as large as the kernel needs. */
    const ll2spv_check_input to_count[] = {keys, count, shift};
    ll2spv_check *counted = check_kernel(device, "count_digits", groups, to_count, COUNT_OF(to_count));
    const ll2spv_check_input to_sum[] = {
        table_of(counted), {.name = "count", .bytes = &table_length, .size = sizeof table_length}};
    ll2spv_check *summed = check_kernel(device, "sum_counts", 1, to_sum, COUNT_OF(to_sum));
    const ll2spv_check_input to_move[] = {keys, count, shift, table_of(summed)};
    ll2spv_check *moved = check_kernel(device, "move_keys", groups, to_move, COUNT_OF(to_move));

    ll2spv_check_destroy(moved);
    ll2spv_check_destroy(summed);
    ll2spv_check_destroy(counted);
    ll2spv_device_destroy(device);
    return EXIT_SUCCESS;
}
