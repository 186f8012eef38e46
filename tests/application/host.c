/* What passes between a host and its kernels besides parameters: variables, addresses, output
 * and failures. */
#include <string.h>

#include "ll2spv.h"
#include "tests/runtime/support.h"

static const char program[] =
    "@scale = addrspace(4) externally_initialized global [2 x i32] [i32 2, i32 3]\n"
    "@total = addrspace(1) externally_initialized global i32 100\n"
    "@kept = addrspace(1) externally_initialized global ptr null\n"
    "@format = constant [5 x i8] c\"<%d>\\00\"\n"
    "@why = constant [6 x i8] c\"x > 0\\00\"\n"
    "declare i32 @printf(ptr, ...)\n"
    "declare i32 @get_global_id(i32)\n"
    "declare void @__assertfail(ptr, ptr, i32, ptr, i64)\n"
    "define void @add() {\n"
    "  %step = load i32, ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @scale, i32 1)\n"
    "  %old = atomicrmw add ptr addrspace(1) @total, i32 %step monotonic\n"
    "  ret void\n"
    "}\n"
    "define void @keep(ptr %buffer) {\n"
    "  %second = getelementptr i32, ptr %buffer, i32 1\n"
    "  store ptr %second, ptr addrspace(1) @kept\n"
    "  ret void\n"
    "}\n"
    "define void @follow() {\n"
    "  %pointer = load ptr, ptr addrspace(1) @kept\n"
    "  %value = load i32, ptr addrspace(1) @total\n"
    "  store i32 %value, ptr %pointer\n"
    "  ret void\n"
    "}\n"
    "define void @say(i32 %x) {\n"
    "  %id = call i32 @get_global_id(i32 0)\n"
    "  %sum = add i32 %id, %x\n"
    "  call i32 (ptr, ...) @printf(ptr @format, i32 %sum)\n"
    "  %holds = icmp sgt i32 %x, 0\n"
    "  br i1 %holds, label %done, label %fail\n"
    "fail:\n"
    "  call void @__assertfail(ptr @why, ptr @why, i32 12, ptr @why, i64 1)\n"
    "  br label %done\n"
    "done:\n"
    "  ret void\n"
    "}\n";

typedef struct Kernel {
    ll2spv_module *module;
    ll2spv_dispatch *dispatch;
} Kernel;

static Kernel kernel_create(ll2spv_device *device, const char *entry, const char *features)
{
    ll2spv_options options = {.size = sizeof options, .entry = entry, .features = features};
    ll2spv_result *result =
        ll2spv_translate(&(ll2spv_source){"host.ll", program, strlen(program)}, 1, &options);
    size_t count = 0;
    const uint32_t *words = ll2spv_result_words(result, &count);
    Kernel kernel = {0};
    EXPECT_OK(ll2spv_module_load(words, count, &kernel.module, &error));
    ll2spv_result_destroy(result);
    EXPECT_OK(ll2spv_dispatch_create(device, kernel.module, &kernel.dispatch, &error));
    EXPECT_OK(ll2spv_dispatch_set_size(kernel.dispatch, 1, &(uint32_t){1}, NULL, &error));
    return kernel;
}

static void kernel_destroy(Kernel kernel)
{
    ll2spv_dispatch_destroy(kernel.dispatch);
    ll2spv_module_destroy(kernel.module);
}

static uint32_t total_after_run(Kernel kernel)
{
    uint32_t total = 0;
    EXPECT_OK(ll2spv_dispatch_run(kernel.dispatch, 0, NULL, &error));
    EXPECT_OK(ll2spv_dispatch_read_variable(kernel.dispatch, "total", 0, &total, sizeof total, &error));
    return total;
}

/* Under `default` the constant is specialisation constants, and otherwise it is in a buffer. */
static void test_variables(ll2spv_device *device, const char *features)
{
    Kernel add = kernel_create(device, "add", features);
    uint32_t step = 50;
    EXPECT(ll2spv_module_get_variable(add.module, 1) && !ll2spv_module_get_variable(add.module, 2));
    EXPECT(total_after_run(add) == 103);
    EXPECT_OK(ll2spv_dispatch_write_variable(add.dispatch, "scale", 4, &step, sizeof step, &error));
    EXPECT(total_after_run(add) == 153);
    EXPECT_REFUSED(ll2spv_dispatch_write_variable(add.dispatch, "scale", 5, &step, sizeof step, &error),
                   ARGUMENT, "do not fit");
    EXPECT_REFUSED(ll2spv_dispatch_read_variable(add.dispatch, "kept", 0, &step, sizeof step, &error),
                   ARGUMENT, "no variable");
    kernel_destroy(add);
}

static void test_variables_in_a_batch(ll2spv_device *device, const char *features)
{
    Kernel kernels[] = {kernel_create(device, "add", features), kernel_create(device, "add", features)};
    ll2spv_batch *batch = create_batch(device);
    EXPECT_OK(ll2spv_dispatch_write_variable(kernels[0].dispatch, "scale", 4, &(uint32_t){10}, 4, &error));
    for (int i = 0; i < 5; i++) {
        EXPECT_OK(ll2spv_batch_dispatch(batch, kernels[i % 2].dispatch, &error));
        EXPECT_OK(
            ll2spv_batch_copy_variables(batch, kernels[1 - i % 2].dispatch, kernels[i % 2].dispatch, &error));
    }
    EXPECT_OK(submit_and_wait(batch));
    EXPECT(total_after_run(kernels[1]) == 160);
    kernel_destroy(kernels[0]);
    kernel_destroy(kernels[1]);
    ll2spv_batch_destroy(batch);
}

static void test_destroyed_buffer(ll2spv_device *device)
{
    Kernel keep = kernel_create(device, "keep", ll2spv_device_get_features(device));
    for (int destroys_part = 0; destroys_part < 2; destroys_part++) {
        ll2spv_buffer *whole = create_buffer(device, NULL, 16);
        ll2spv_buffer *part = create_part(whole, 0, 8);
        EXPECT_OK(ll2spv_dispatch_set_buffer(keep.dispatch, "buffer", part, &error));
        EXPECT_OK(ll2spv_dispatch_set_size(keep.dispatch, 1, &(uint32_t){1},
                                           ll2spv_module_get_entry(keep.module)->local_size, &error));
        EXPECT_OK(ll2spv_dispatch_run(keep.dispatch, 0, NULL, &error));
        ll2spv_buffer_destroy(destroys_part ? part : whole);
        EXPECT_REFUSED(ll2spv_dispatch_run(keep.dispatch, 0, NULL, &error), ARGUMENT,
                       "'buffer' has been destroyed");
        ll2spv_buffer_destroy(destroys_part ? whole : part);
    }
    kernel_destroy(keep);
}

static void test_pointer_for_the_next_kernel(ll2spv_device *device)
{
    ll2spv_buffer *buffer = create_buffer(device, NULL, 16);
    uint64_t address = 0;
    if (!(ll2spv_device_get_info(device)->features & LL2SPV_FEATURE_BUFFER_DEVICE_ADDRESS)) {
        EXPECT_REFUSED(ll2spv_buffer_get_address(buffer, &address, &error), UNSUPPORTED,
                       "bufferDeviceAddress");
        ll2spv_buffer_destroy(buffer);
        return;
    }
    Kernel keep = kernel_create(device, "keep", ll2spv_device_get_features(device));
    Kernel follow = kernel_create(device, "follow", ll2spv_device_get_features(device));
    EXPECT_OK(ll2spv_dispatch_set_pointer(keep.dispatch, "buffer", buffer, 4, &error));
    EXPECT_OK(ll2spv_dispatch_run(keep.dispatch, 0, NULL, &error));
    EXPECT_OK(ll2spv_dispatch_copy_variables(follow.dispatch, keep.dispatch, &error));
    EXPECT(total_after_run(follow) == 100 && read_word(buffer, 2) == 100 && read_word(buffer, 0) == 0);

    EXPECT_OK(ll2spv_buffer_get_address(buffer, &address, &error));
    EXPECT_OK(ll2spv_dispatch_write_variable(follow.dispatch, "kept", 0, &address, sizeof address, &error));
    EXPECT(total_after_run(follow) == 100 && read_word(buffer, 0) == 100);
    kernel_destroy(keep);
    kernel_destroy(follow);
    ll2spv_buffer_destroy(buffer);
}

static void test_rejecting_addresses(ll2spv_device *device)
{
    if (!(ll2spv_device_get_info(device)->features & LL2SPV_FEATURE_BUFFER_DEVICE_ADDRESS))
        return;
    Kernel keep = kernel_create(device, "keep", "none");
    ll2spv_buffer *buffer = create_buffer(device, NULL, 16);
    ll2spv_buffer *other = create_buffer(device, NULL, 16);
    uint64_t address = 0;
    EXPECT_OK(ll2spv_dispatch_set_buffer(keep.dispatch, "buffer", buffer, &error));
    EXPECT_OK(ll2spv_dispatch_run(keep.dispatch, 0, NULL, &error));
    EXPECT_OK(ll2spv_buffer_get_address(other, &address, &error));
    EXPECT_OK(ll2spv_buffer_get_address(other, &address, &error));
    EXPECT_REFUSED(ll2spv_dispatch_run(keep.dispatch, 0, NULL, &error), UNSUPPORTED, "addresses are in use");
    ll2spv_buffer_destroy(other);
    EXPECT_OK(ll2spv_dispatch_run(keep.dispatch, 0, NULL, &error));
    kernel_destroy(keep);
    ll2spv_buffer_destroy(buffer);
}

typedef struct Output {
    char text[64];
    size_t size, lost_calls;
} Output;

static void append(const char *text, size_t size, void *context)
{
    Output *output = context;
    EXPECT(output->size + size < sizeof output->text && !text[size]);
    memcpy(output->text + output->size, text, size);
    output->size += size;
}

static bool has_printed(Kernel kernel, const char *text, size_t lost_calls)
{
    Output output = {0};
    EXPECT_OK(ll2spv_dispatch_read_output(kernel.dispatch, append, &output, &output.lost_calls, &error));
    return strcmp(output.text, text) == 0 && output.lost_calls == lost_calls;
}

static ll2spv_status say(Kernel kernel, int32_t x)
{
    EXPECT_OK(ll2spv_dispatch_set_bytes(kernel.dispatch, "x", &x, sizeof x, &error));
    return ll2spv_dispatch_run(kernel.dispatch, 0, NULL, &error);
}

static void test_output(ll2spv_device *device)
{
    Kernel kernel = kernel_create(device, "say", ll2spv_device_get_features(device));
    EXPECT(has_printed(kernel, "", 0));
    EXPECT_OK(say(kernel, 1));
    EXPECT_REFUSED(say(kernel, -2), ASSERTION, ":12: assertion failed: x > 0");
    EXPECT_OK(ll2spv_dispatch_set_global_offset(kernel.dispatch, 1, &(uint32_t){30}, &error));
    EXPECT_OK(say(kernel, 3));
    EXPECT(has_printed(kernel, "<1><-2><33>", 0) && has_printed(kernel, "", 0));

    /* There is room for one call, and a failure needs none. */
    EXPECT_OK(ll2spv_dispatch_set_output_capacity(kernel.dispatch, 30, &error));
    EXPECT_OK(say(kernel, 4));
    EXPECT_OK(say(kernel, 5));
    EXPECT_REFUSED(say(kernel, 0), ASSERTION, "x > 0");
    EXPECT(has_printed(kernel, "<34>", 2));
    EXPECT_OK(say(kernel, 6));
    EXPECT(has_printed(kernel, "<36>", 0));
    EXPECT_REFUSED(ll2spv_dispatch_set_output_capacity(kernel.dispatch, SIZE_MAX, &error), ARGUMENT, "up to");
    kernel_destroy(kernel);
}

int main(void)
{
    ll2spv_device *device = open_device(LL2SPV_DEVICE_FORCE_STAGING);
    test_variables(device, "default");
    test_variables(device, "none");
    test_pointer_for_the_next_kernel(device);
    test_rejecting_addresses(device);
    test_variables_in_a_batch(device, "default");
    test_variables_in_a_batch(device, "none");
    test_destroyed_buffer(device);
    test_output(device);
    ll2spv_device_destroy(device);
    return 0;
}
