/* Parts of buffers, mapped buffers, and buffers that lie side by side in memory. */
#include "support.h"

#include <string.h>

#define PLACES_RECORDS                                                                                       \
    MODULE_RECORD("local_x=1 local_y=1 local_z=1")                                                           \
    "ll2spv.resource kind=buffer parameter=0 binding=0 place_specialization=3 identity=1 access=read "       \
    "name=a\n"                                                                                               \
    "ll2spv.resource kind=buffer parameter=1 binding=1 place_specialization=5 identity=2 access=read "       \
    "name=b\n"                                                                                               \
    "ll2spv.resource kind=return binding=86 stride=16 access=write name=return\n"

static void moves_bytes_through_parts(ll2spv_device *device)
{
    char text[] = "abcdefghijklmnopqrstuvwxyz";
    ll2spv_buffer *whole = create_buffer(device, text, sizeof text);
    ll2spv_buffer *outer = create_part(whole, 3, 20);
    ll2spv_buffer *inner = create_part(outer, 5, 9);
    ll2spv_batch *batch = create_batch(device);
    EXPECT_OK(ll2spv_buffer_write(outer, 1, "E", 1, &error));
    EXPECT_OK(ll2spv_batch_fill(batch, inner, 4, 4, 0x2E2E2E2E, &error));
    EXPECT_OK(ll2spv_batch_copy(batch, inner, 1, outer, 0, 2, &error));
    EXPECT_REFUSED(ll2spv_batch_fill(batch, outer, 0, 4, 0, &error), ARGUMENT, "from byte 3");
    EXPECT_REFUSED(ll2spv_batch_copy(batch, inner, 0, outer, 4, 2, &error), ARGUMENT, "overlap");
    EXPECT_REFUSED(ll2spv_buffer_write(inner, 8, "ab", 2, &error), ARGUMENT, "do not fit");
    EXPECT_OK(ll2spv_batch_submit(batch, &error));
    EXPECT(read_word(inner, 1) == 0x2E2E2E2E);
    EXPECT_OK(ll2spv_buffer_read(whole, 0, text, sizeof text, &error));
    EXPECT(strcmp(text, "abcdEfghidEl....qrstuvwxyz") == 0);

    uint64_t addresses[2];
    if (ll2spv_buffer_get_address(whole, &addresses[0], NULL) == LL2SPV_OK) {
        EXPECT_OK(ll2spv_buffer_get_address(inner, &addresses[1], &error));
        EXPECT(addresses[1] - addresses[0] == 8);
    }
    ll2spv_buffer *part;
    EXPECT_REFUSED(ll2spv_buffer_create_part(outer, 19, 2, &part, &error), ARGUMENT, "do not fit");
    EXPECT_REFUSED(ll2spv_buffer_create_part(outer, 0, 0, &part, &error), ARGUMENT, "empty");
    ll2spv_buffer_destroy(whole);
    EXPECT_REFUSED(ll2spv_batch_submit(batch, &error), ARGUMENT, "a buffer that it uses");
    ll2spv_buffer_destroy(outer);
    ll2spv_buffer_destroy(inner);
    ll2spv_batch_destroy(batch);
}

static ll2spv_status run_on_parts(const Scale *scale, size_t from, size_t to)
{
    ll2spv_buffer *values = create_part(scale->values, from, sizeof(uint32_t[64]));
    ll2spv_buffer *output = create_part(scale->output, to, sizeof(uint32_t[64]));
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale->dispatch, "values", values, &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale->dispatch, "output", output, &error));
    ll2spv_status status = ll2spv_dispatch_run(scale->dispatch, 0, NULL, &error);
    ll2spv_buffer_destroy(values);
    ll2spv_buffer_destroy(output);
    return status;
}

static void binds_parts(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    EXPECT_OK(run_on_parts(&scale, 512, 256));
    EXPECT(read_word(scale.output, 63) == 0 && read_word(scale.output, 64) == 128 * 3 + 7);
    EXPECT(read_word(scale.output, 127) == 191 * 3 && read_word(scale.output, 128) == 0);
    EXPECT_OK(run_on_parts(&scale, 516, 0));
    EXPECT(read_word(scale.output, 0) == 129 * 3 + 7 && read_word(scale.output, 63) == 192 * 3);
    if (ll2spv_device_get_info(device)->properties->limits.minStorageBufferOffsetAlignment > 2) {
        EXPECT_REFUSED(run_on_parts(&scale, 2, 0), ARGUMENT, "in elements of 4");
        EXPECT_REFUSED(run_on_parts(&scale, 0, 2), UNSUPPORTED, "'output' starts at offset 2");
    }
    scale_destroy(&scale);
}

static void shows_that_parts_share_a_buffer(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    ll2spv_module *module = load_shader("places", PLACES_RECORDS);
    ll2spv_dispatch *dispatch = create_dispatch(device, module);
    ll2spv_buffer *parts[] = {create_part(scale.values, 4 * 67, 4), create_part(scale.values, 4 * 301, 4)};
    ll2spv_buffer *other = create_buffer(device, &(uint32_t){9}, 4);
    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "return", scale.output, &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "a", parts[0], &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "b", parts[1], &error));
    EXPECT_OK(ll2spv_dispatch_run(dispatch, 0, NULL, &error));
    EXPECT(read_word(scale.output, 0) == 1 && read_word(scale.output, 1) == 4 * (301 - 67));
    EXPECT(read_word(scale.output, 2) == 67 && read_word(scale.output, 3) == 301);

    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "b", other, &error));
    EXPECT_OK(ll2spv_dispatch_run(dispatch, 0, NULL, &error));
    EXPECT(read_word(scale.output, 0) == 0 && read_word(scale.output, 2) == 67 &&
           read_word(scale.output, 3) == 9);
    ll2spv_dispatch_destroy(dispatch);
    ll2spv_module_destroy(module);
    ll2spv_buffer_destroy(other);
    ll2spv_buffer_destroy(parts[0]);
    ll2spv_buffer_destroy(parts[1]);
    scale_destroy(&scale);
}

static void shares_mapped_bytes_with_the_host(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    ll2spv_batch *batch = create_batch(device);
    ll2spv_buffer *mapped;
    void *bytes;
    EXPECT_OK(ll2spv_buffer_create_mapped(device, sizeof(uint32_t[128]), &mapped, &bytes, &error));
    uint32_t *words = bytes;
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "output", mapped, &error));
    EXPECT_OK(ll2spv_batch_copy(batch, scale.values, 4, mapped, 4 * 100, 4, &error));
    EXPECT_OK(ll2spv_batch_dispatch(batch, scale.dispatch, &error));
    for (uint32_t round = 1; round <= 2; round++) {
        words[100] = 10 * round;
        EXPECT_OK(submit_and_wait(batch));
        EXPECT(words[1] == 30 * round && words[63] == 189 && words[127] == 0);
    }
    ll2spv_batch_destroy(batch);
    ll2spv_buffer_destroy(mapped);
    scale_destroy(&scale);
}

/* Robust access lets a stray read see its own buffer, and never another. Nor does padding show the last
 * owner. */
static void keeps_neighbours_apart(ll2spv_device *device)
{
    enum { NEIGHBOURS = 8, MIDDLE = 3, READS = 256 };
    uint32_t words[READS];
    ll2spv_buffer *buffers[NEIGHBOURS];
    Scale scale = scale_create(device, "scale");
    memset(words, 0xA7, sizeof words);
    for (int i = 0; i < NEIGHBOURS; i++)
        buffers[i] = create_buffer(device, words, 16);
    ll2spv_buffer_destroy(buffers[MIDDLE]);
    buffers[MIDDLE] = create_buffer(device, "\0", 1);
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "values", buffers[MIDDLE], &error));
    set_word(scale.dispatch, "cb0", 0);
    set_word(scale.dispatch, "factor", 1);
    set_count(scale.dispatch, READS);
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error));
    EXPECT_OK(ll2spv_buffer_read(scale.output, 0, words, sizeof words, &error));
    for (int i = 0; i < READS; i++)
        EXPECT(i < 4 ? words[i] == 0 : words[i] != 0xA7A7A7A7);
    for (int i = 0; i < NEIGHBOURS; i++)
        ll2spv_buffer_destroy(buffers[i]);
    scale_destroy(&scale);
}

int main(void)
{
    for (uint32_t flags = 0; flags <= LL2SPV_DEVICE_FORCE_STAGING; flags++) {
        ll2spv_device *device = open_device(flags);
        keeps_neighbours_apart(device);
        moves_bytes_through_parts(device);
        binds_parts(device);
        shows_that_parts_share_a_buffer(device);
        shares_mapped_bytes_with_the_host(device);
        ll2spv_device_destroy(device);
    }
    return 0;
}
