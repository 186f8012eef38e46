/* Hands LLVM IR to the translator, runs the module on the best device at hand, and prints the results. */
#include <stdio.h>
#include <stdlib.h>

#include <ll2spv.h>
#include <ll2spv_runtime.h>

static const char kernel[] = "define spir_kernel void @scale(ptr addrspace(1) %values, float %factor) {\n"
                             "  %index = call i32 @get_global_id(i32 0)\n"
                             "  %address = getelementptr float, ptr addrspace(1) %values, i32 %index\n"
                             "  %value = load float, ptr addrspace(1) %address\n"
                             "  %product = fmul float %value, %factor\n"
                             "  store float %product, ptr addrspace(1) %address\n"
                             "  ret void\n"
                             "}\n"
                             "declare i32 @get_global_id(i32)\n";

static ll2spv_error error;

static void check(ll2spv_status status)
{
    if (status != LL2SPV_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static ll2spv_module *translate(void)
{
    ll2spv_source source = {.name = "scale.ll", .text = kernel, .size = sizeof kernel - 1};
    ll2spv_result *result = ll2spv_translate(&source, 1, NULL);
    if (ll2spv_result_error(result)) {
        fputs(ll2spv_result_error(result), stderr);
        exit(EXIT_FAILURE);
    }
    size_t word_count = 0;
    const uint32_t *words = ll2spv_result_words(result, &word_count);
    ll2spv_module *module = NULL;
    check(ll2spv_module_load(words, word_count, &module, &error));
    ll2spv_result_destroy(result);
    return module;
}

int main(void)
{
    float values[] = {1, 2, 3, 4};
    const uint32_t count = sizeof values / sizeof *values;
    const float factor = 2.5F;

    ll2spv_module *module = translate();
    ll2spv_device *device = NULL;
    ll2spv_buffer *buffer = NULL;
    ll2spv_dispatch *dispatch = NULL;
    check(ll2spv_device_open(NULL, &device, &error));
    check(ll2spv_buffer_create(device, values, sizeof values, &buffer, &error));
    check(ll2spv_dispatch_create(device, module, &dispatch, &error));

    check(ll2spv_dispatch_set_buffer(dispatch, "values", buffer, &error));
    check(ll2spv_dispatch_set_bytes(dispatch, "factor", &factor, sizeof factor, &error));
    check(ll2spv_dispatch_set_size(dispatch, 1, &count, NULL, &error));
    check(ll2spv_dispatch_run(dispatch, 0, NULL, &error));
    check(ll2spv_buffer_read(buffer, 0, values, sizeof values, &error));
    printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);

    ll2spv_dispatch_destroy(dispatch);
    ll2spv_buffer_destroy(buffer);
    ll2spv_device_destroy(device);
    ll2spv_module_destroy(module);
    return EXIT_SUCCESS;
}
