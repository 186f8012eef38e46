/* Running modules, and what is refused before the driver sees it. */
#include "runtime/vulkan/module_interface.h"
#include "support.h"

#include <spirv/unified1/spirv.h>

static ll2spv_status run(ll2spv_dispatch *dispatch)
{
    return ll2spv_dispatch_run(dispatch, 0, NULL, &error);
}

static ll2spv_status run_count(ll2spv_dispatch *dispatch, uint32_t count)
{
    ll2spv_status status = ll2spv_dispatch_set_size(dispatch, 1, &count, NULL, &error);
    return status == LL2SPV_OK ? run(dispatch) : status;
}

static void runs_and_follows_changes(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    EXPECT_OK(run(scale.dispatch));
    EXPECT(read_word(scale.output, 0) == 7 && read_word(scale.output, 63) == 189 &&
           read_word(scale.output, 64) == 0);

    EXPECT_OK(ll2spv_dispatch_set_bytes(scale.dispatch, "1", &(uint32_t){5}, 4, &error));
    EXPECT_OK(run(scale.dispatch));
    EXPECT(read_word(scale.output, 63) == 315);

    EXPECT_OK(ll2spv_dispatch_set_bytes(scale.dispatch, "cb0", NULL, 0, &error));
    EXPECT_OK(run(scale.dispatch));
    EXPECT(read_word(scale.output, 0) == 0);

    EXPECT_OK(
        ll2spv_dispatch_set_size(scale.dispatch, 3, (uint32_t[]){10, 9, 8}, (uint32_t[]){5, 3, 2}, &error));
    double seconds = -1;
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 60000, &seconds, &error));
    EXPECT(seconds >= 0 && seconds < 60);
    EXPECT(read_word(scale.output, 719) == 719 * 5 && read_word(scale.output, 720) == 0);

    ll2spv_buffer *constants = create_buffer(device, NULL, 20000);
    EXPECT_OK(ll2spv_buffer_write(constants, 1020 * 16, &(uint32_t){1}, 4, &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "cb0", constants, &error));
    EXPECT_OK(run_count(scale.dispatch, 1021));
    EXPECT(read_word(scale.output, 1020) == 1020 * 5 + 1 && read_word(scale.output, 1021) == 0);
    ll2spv_buffer_destroy(constants);
    scale_destroy(&scale);
}

static void points_into_buffers(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    for (uint32_t start = 0; start < 3; start++) {
        EXPECT_OK(ll2spv_dispatch_set_pointer(scale.dispatch, "values", scale.values,
                                              sizeof(uint32_t) * start, &error));
        EXPECT_OK(run(scale.dispatch));
        EXPECT(read_word(scale.output, 63) == 3 * (63 + start));
    }
    EXPECT_OK(ll2spv_dispatch_set_pointer(scale.dispatch, "values", scale.values, 6, &error));
    EXPECT_REFUSED(run(scale.dispatch), ARGUMENT, "starts 6 bytes into its buffer");
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "values", scale.values, &error));
    EXPECT_OK(run(scale.dispatch));
    EXPECT(read_word(scale.output, 63) == 189);

    EXPECT_REFUSED(ll2spv_dispatch_set_pointer(scale.dispatch, "values", scale.values, 1 << 20, &error),
                   ARGUMENT, "past");
    EXPECT_REFUSED(ll2spv_dispatch_set_pointer(scale.dispatch, "values", NULL, 4, &error), ARGUMENT, "past");
    EXPECT_REFUSED(ll2spv_dispatch_set_pointer(scale.dispatch, "output", NULL, 0, &error), ARGUMENT,
                   "takes a buffer");
    scale_destroy(&scale);
}

static void provides_its_own_buffers(ll2spv_device *device)
{
    ll2spv_module *module = load_shader("state", STATE_RECORDS);
    ll2spv_buffer *results = create_buffer(device, NULL, 8 * 16);
    ll2spv_dispatch *dispatch;
    uint32_t table[40] = {[39] = 100};
    EXPECT_OK(ll2spv_dispatch_create(device, module, &dispatch, &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "return", results, &error));
    EXPECT_OK(ll2spv_dispatch_set_bytes(dispatch, "table", table, sizeof table, &error));
    EXPECT_REFUSED(run(dispatch), ARGUMENT, "'tile' is not set");
    EXPECT_OK(ll2spv_dispatch_set_local_memory(dispatch, "tile", 1 << 20, &error));
    EXPECT_REFUSED(run(dispatch), UNSUPPORTED, "1048576 bytes of work-group memory");

    for (uint32_t pass = 0; pass < 2; pass++) {
        uint32_t count = 4 << pass;
        EXPECT_OK(ll2spv_dispatch_set_local_memory(dispatch, "tile", count * 4, &error));
        EXPECT_OK(run_count(dispatch, count));
        EXPECT(read_word(results, 0) == 0x10a + pass);
        EXPECT(read_word(results, 1) == 100 + count - 1);
        EXPECT(read_word(results, 2) == count * 8);
        EXPECT(read_word(results, 3) == count * 4);
    }
    ll2spv_dispatch_destroy(dispatch);
    ll2spv_buffer_destroy(results);
    ll2spv_module_destroy(module);
}

static void runs_newer_spirv(ll2spv_device *device, const char *shader, uint32_t api_version)
{
    if (ll2spv_device_get_info(device)->api_version < api_version)
        return;
    Scale scale = scale_create(device, shader);
    EXPECT_OK(run_count(scale.dispatch, 3));
    EXPECT(read_word(scale.output, 2) == 6);
    scale_destroy(&scale);
}

static void enables_optional_features(ll2spv_device *device)
{
    Spirv spirv = read_shader("wide", WIDE_RECORDS);
    ll2spv_module *module;
    ll2spv_dispatch *dispatch;
    EXPECT_OK(ll2spv_module_load(spirv.words, spirv.count, &module, &error));
    ll2spv_buffer *sums = create_buffer(device, (uint8_t[9]){[8] = 5}, 9);
    if (ll2spv_device_get_info(device)->features & LL2SPV_FEATURE_SHADER_SHARED_INT64_ATOMICS) {
        EXPECT_OK(ll2spv_dispatch_create(device, module, &dispatch, &error));
        EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "sums", sums, &error));
        EXPECT_OK(run(dispatch));
        EXPECT(read_word(sums, 1) == 40);
        ll2spv_dispatch_destroy(dispatch);
    }
    ll2spv_buffer_destroy(sums);
    ll2spv_module_destroy(module);

    insert_instruction(&spirv, SpvOpCapability,
                       (uint32_t[]){2 << SpvWordCountShift | SpvOpCapability, SpvCapabilityKernel});
    EXPECT_OK(ll2spv_module_load(spirv.words, spirv.count, &module, &error));
    EXPECT_REFUSED(ll2spv_dispatch_create(device, module, &dispatch, &error), UNSUPPORTED, "capability 6");
    ll2spv_module_destroy(module);
}

static void runs_a_foreign_module(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    Spirv spirv = read_shader("twin", "");
    ll2spv_module *module;
    ll2spv_dispatch *dispatch;
    EXPECT_OK(module_load_foreign(spirv.words, spirv.count, module_interface(scale.module), &module, &error));
    EXPECT_OK(ll2spv_dispatch_create(device, module, &dispatch, &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "0", scale.values, &error));
    EXPECT_OK(ll2spv_dispatch_set_bytes(dispatch, "1", &(uint32_t){0}, 4, &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "output", scale.output, &error));
    EXPECT_REFUSED(run_count(dispatch, 10), ARGUMENT, "required local size, 4");
    EXPECT_OK(run(dispatch));
    EXPECT(read_word(scale.output, 63) == 67);
    ll2spv_dispatch_destroy(dispatch);
    ll2spv_module_destroy(module);
    scale_destroy(&scale);
}

static void refuses_wrong_settings(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    ll2spv_dispatch *dispatch = scale.dispatch;
    ll2spv_buffer *large = create_buffer(device, NULL, 65537);
    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "not used", large, &error));
    EXPECT_REFUSED(ll2spv_dispatch_set_buffer(dispatch, "3", large, &error), ARGUMENT, "no resource '3'");
    EXPECT_REFUSED(ll2spv_dispatch_set_buffer(dispatch, "factor", large, &error), ARGUMENT, "takes bytes");
    EXPECT_REFUSED(ll2spv_dispatch_set_buffer(dispatch, "values", NULL, &error), ARGUMENT, "needs a buffer");
    EXPECT_REFUSED(ll2spv_dispatch_set_bytes(dispatch, "factor", "ab", 2, &error), ARGUMENT,
                   "takes 4 bytes, not 2");
    EXPECT_REFUSED(ll2spv_dispatch_set_bytes(dispatch, "cb0", (char[16385]){0}, 16385, &error), ARGUMENT,
                   "up to 16384");
    EXPECT_REFUSED(run_count(dispatch, SCALE_WORDS + 1), ARGUMENT,
                   "'output' has 8192 bytes, but this dispatch needs 8196");

    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "cb0", scale.values, &error));
    EXPECT_REFUSED(run_count(dispatch, 1), ARGUMENT, "needs 16384");
    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "values", large, &error));
    EXPECT_REFUSED(run(dispatch), ARGUMENT, "can address only 65536");
    ll2spv_buffer_destroy(large);
    scale_destroy(&scale);
}

int main(void)
{
    for (uint32_t flags = 0; flags <= LL2SPV_DEVICE_FORCE_STAGING; flags++) {
        ll2spv_device *device = open_device(flags);
        runs_and_follows_changes(device);
        points_into_buffers(device);
        provides_its_own_buffers(device);
        runs_newer_spirv(device, "scale-1.5", VK_API_VERSION_1_2);
        runs_newer_spirv(device, "scale-1.6", VK_API_VERSION_1_3);
        enables_optional_features(device);
        runs_a_foreign_module(device);
        refuses_wrong_settings(device);
        ll2spv_device_destroy(device);
    }
    return 0;
}
