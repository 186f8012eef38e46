/* Sorts random keys on the device: 24 dispatches and two copies, in one submission. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ll2spv_runtime.h>

#include "kernels_spv.h"
#include "sizes.h"

enum { KEY_COUNT = 20000, KEY_BITS = 32, GROUP_COUNT = (KEY_COUNT + GROUP_SIZE - 1) / GROUP_SIZE };
enum { COUNT_DIGITS, SUM_COUNTS, MOVE_KEYS, KERNEL_COUNT };

typedef struct Sorter {
    ll2spv_device *device;
    ll2spv_module *modules[KERNEL_COUNT];
    ll2spv_dispatch *kernels[KERNEL_COUNT];
    ll2spv_buffer *keys[2]; /* Each pass moves them from one to the other. */
    ll2spv_buffer *table;
    ll2spv_batch *batch;
} Sorter;

static ll2spv_error error;

static void require(ll2spv_status status)
{
    if (status != LL2SPV_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static void set_number(ll2spv_dispatch *kernel, const char *name, uint32_t number)
{
    require(ll2spv_dispatch_set_bytes(kernel, name, &number, sizeof number, &error));
}

static void create_kernel(Sorter *sorter, int index, const char *name, uint32_t groups, uint32_t count)
{
    require(ll2spv_module_load_entry(kernels_spv, sizeof kernels_spv / sizeof *kernels_spv, name,
                                     &sorter->modules[index], &error));
    require(ll2spv_dispatch_create(sorter->device, sorter->modules[index], &sorter->kernels[index], &error));
    ll2spv_dispatch *kernel = sorter->kernels[index];
    uint32_t invocations = groups * ll2spv_module_get_entry(sorter->modules[index])->local_size[0];
    require(ll2spv_dispatch_set_size(kernel, 1, &invocations, NULL, &error));
    require(ll2spv_dispatch_set_buffer(kernel, "table", sorter->table, &error));
    set_number(kernel, "count", count);
}

static void create_sorter(Sorter *sorter)
{
    const uint32_t table_length = DIGIT_COUNT * GROUP_COUNT;
    require(ll2spv_device_open(NULL, &sorter->device, &error));
    for (int i = 0; i < 2; i++)
        require(ll2spv_buffer_create(sorter->device, NULL, KEY_COUNT * sizeof(uint32_t), &sorter->keys[i],
                                     &error));
    require(
        ll2spv_buffer_create(sorter->device, NULL, table_length * sizeof(uint32_t), &sorter->table, &error));
    create_kernel(sorter, COUNT_DIGITS, "count_digits", GROUP_COUNT, KEY_COUNT);
    create_kernel(sorter, SUM_COUNTS, "sum_counts", 1, table_length);
    create_kernel(sorter, MOVE_KEYS, "move_keys", GROUP_COUNT, KEY_COUNT);
    require(ll2spv_batch_create(sorter->device, NULL, &sorter->batch, &error));
}

/* Each use of a kernel keeps the settings that it had when it was queued. */
static void queue_pass(Sorter *sorter, uint32_t shift, ll2spv_buffer *from, ll2spv_buffer *to)
{
    ll2spv_dispatch **kernels = sorter->kernels;
    set_number(kernels[COUNT_DIGITS], "shift", shift);
    set_number(kernels[MOVE_KEYS], "shift", shift);
    require(ll2spv_dispatch_set_buffer(kernels[COUNT_DIGITS], "keys", from, &error));
    require(ll2spv_dispatch_set_buffer(kernels[MOVE_KEYS], "keys", from, &error));
    require(ll2spv_dispatch_set_buffer(kernels[MOVE_KEYS], "moved", to, &error));
    for (int i = 0; i < KERNEL_COUNT; i++)
        require(ll2spv_batch_dispatch(sorter->batch, kernels[i], &error));
}

static void start_sort(Sorter *sorter, ll2spv_buffer *keys)
{
    const size_t size = KEY_COUNT * sizeof(uint32_t);
    int side = 0;
    require(ll2spv_batch_copy(sorter->batch, sorter->keys[side], 0, keys, 0, size, &error));
    for (uint32_t shift = 0; shift < KEY_BITS; shift += DIGIT_BITS, side = !side)
        queue_pass(sorter, shift, sorter->keys[side], sorter->keys[!side]);
    require(ll2spv_batch_copy(sorter->batch, keys, 0, sorter->keys[side], 0, size, &error));
    require(ll2spv_batch_submit(sorter->batch, &error));
}

static void destroy_sorter(Sorter *sorter)
{
    ll2spv_batch_destroy(sorter->batch);
    for (int i = 0; i < KERNEL_COUNT; i++) {
        ll2spv_dispatch_destroy(sorter->kernels[i]);
        ll2spv_module_destroy(sorter->modules[i]);
    }
    ll2spv_buffer_destroy(sorter->keys[0]);
    ll2spv_buffer_destroy(sorter->keys[1]);
    ll2spv_buffer_destroy(sorter->table);
    ll2spv_device_destroy(sorter->device);
}

static int compare_keys(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first;
    uint32_t b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

int main(void)
{
    static uint32_t expected[KEY_COUNT];
    for (uint32_t i = 1; i < KEY_COUNT; i++)
        expected[i] = expected[i - 1] * 1664525 + 1013904223;

    Sorter sorter;
    create_sorter(&sorter);
    ll2spv_buffer *buffer = NULL;
    void *keys = NULL;
    require(ll2spv_buffer_create_mapped(sorter.device, sizeof expected, &buffer, &keys, &error));
    memcpy(keys, expected, sizeof expected);

    start_sort(&sorter, buffer);
    qsort(expected, KEY_COUNT, sizeof *expected, compare_keys); /* The device works meanwhile. */
    require(ll2spv_batch_wait(sorter.batch, 0, NULL, &error));
    int differs = memcmp(keys, expected, sizeof expected);
    printf("%d keys are %s\n", KEY_COUNT, differs ? "out of order" : "sorted");

    ll2spv_buffer_destroy(buffer);
    destroy_sorter(&sorter);
    return differs ? EXIT_FAILURE : EXIT_SUCCESS;
}
