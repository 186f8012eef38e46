/* Checks each language's kernel, and prints the last value that it gives. */
#include <stdio.h>
#include <stdlib.h>

#include <ll2spv_check.h>

#include "c_ir.h"
#include "c_spv.h"
#include "cuda_ir.h"
#include "cuda_spv.h"
#include "opencl_ir.h"
#include "opencl_spv.h"

#define ARRAY(array) array, sizeof(array) / sizeof *(array)

static void check_kernel(ll2spv_device *device, const ll2spv_source *sources, size_t source_count,
                         const uint32_t *words, size_t word_count)
{
    const ll2spv_options options = {.size = sizeof options, .entry = "fill"};
    ll2spv_check_job job = {.size = sizeof job,
                            .sources = sources,
                            .source_count = source_count,
                            .options = &options,
                            .words = words,
                            .word_count = word_count,
                            .global = {8}};
    ll2spv_check *check = ll2spv_check_run(&job, device);
    size_t size = 0;
    const int *values = ll2spv_check_get_result(check, "values", &size);
    if (ll2spv_check_get_report(check)->verdict == LL2SPV_CHECK_PASSED && size >= 8 * sizeof *values)
        printf("%d ", values[7]);
    fputs(ll2spv_check_get_report(check)->message, stdout);
    ll2spv_check_destroy(check);
}

int main(void)
{
    ll2spv_device *device = NULL;
    if (ll2spv_device_open(NULL, &device, NULL) != LL2SPV_OK)
        return EXIT_FAILURE;
    check_kernel(device, ARRAY(opencl_ir), ARRAY(opencl_spv));
    check_kernel(device, ARRAY(cuda_ir), ARRAY(cuda_spv));
    check_kernel(device, ARRAY(c_ir), ARRAY(c_spv));
    putchar('\n');
    ll2spv_device_destroy(device);
    return EXIT_SUCCESS;
}
