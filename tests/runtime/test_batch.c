/* Dispatches, copies and fills in one submission: their order, what each keeps, and what spoils a batch. */
#include "support.h"

#include <string.h>

#define SLICED_RECORDS                                                                                       \
    MODULE_RECORD("")                                                                                        \
    "ll2spv.resource kind=return binding=86 stride=4 access=read-write name=return\n"                        \
    "ll2spv.resource kind=scratch binding=89 place_specialization=3 stride=1048576 access=read-write "       \
    "name=scratch\n"

static void queue_dispatch(ll2spv_batch *batch, ll2spv_dispatch *dispatch)
{
    EXPECT_OK(ll2spv_batch_dispatch(batch, dispatch, &error));
}

/* Queues one step of a chain, and does the same to the model. No two steps commute. */
static void queue_step(ll2spv_batch *batch, const Scale *scale, uint32_t step, uint32_t model[2][SCALE_WORDS])
{
    ll2spv_buffer *buffers[] = {scale->values, scale->output};
    uint32_t from = step % 2;
    uint32_t to = 1 - from;
    uint32_t count = step % 3 ? 1024 : 40;
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale->dispatch, "values", buffers[from], &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale->dispatch, "output", buffers[to], &error));
    set_word(scale->dispatch, "factor", 2 * step + 3);
    set_word(scale->dispatch, "cb0", step);
    set_count(scale->dispatch, count);
    queue_dispatch(batch, scale->dispatch);
    for (uint32_t i = 0; i < count; i++)
        model[to][i] = model[from][i] * (2 * step + 3) + (i ? 0 : step);

    if (step % 4 == 1) {
        EXPECT_OK(ll2spv_batch_fill(batch, buffers[to], 4 * step, 8, step, &error));
        model[to][step] = model[to][step + 1] = step;
    }
    if (step % 5 == 1) {
        EXPECT_OK(ll2spv_batch_copy(batch, buffers[to], 2001, buffers[to], 3, 777, &error));
        memcpy((uint8_t *)model[to] + 2001, (uint8_t *)model[to] + 3, 777);
    }
}

static void expect_contents(ll2spv_buffer *buffer, const uint32_t expected[SCALE_WORDS])
{
    uint32_t words[SCALE_WORDS];
    EXPECT_OK(ll2spv_buffer_read(buffer, 0, words, sizeof words, &error));
    EXPECT(memcmp(words, expected, sizeof words) == 0);
}

static void runs_a_chain_in_order(ll2spv_device *device)
{
    enum { STEPS = 40 };
    Scale scale = scale_create(device, "scale");
    ll2spv_batch *batches[] = {create_batch(device), create_batch(device)};
    uint32_t model[2][SCALE_WORDS] = {{0}};
    EXPECT_OK(ll2spv_buffer_read(scale.values, 0, model[0], sizeof model[0], &error));
    for (uint32_t round = 0; round < 4; round++) {
        ll2spv_batch *batch = batches[round % 2];
        EXPECT_OK(ll2spv_batch_reset(batch, &error));
        for (uint32_t step = 0; step < STEPS; step++)
            queue_step(batch, &scale, round * STEPS + step, model);
        EXPECT_OK(ll2spv_batch_submit(batch, &error));
    }
    expect_contents(scale.values, model[0]); /* With no wait but the one that reading does. */
    expect_contents(scale.output, model[1]);
    for (size_t i = 0; i < COUNT_OF(batches); i++)
        ll2spv_batch_destroy(batches[i]);
    scale_destroy(&scale);
}

static void submits_again_with_new_contents(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    ll2spv_batch *batch;
    ll2spv_batch_options options = {.size = sizeof options, .flags = LL2SPV_BATCH_TIMED};
    EXPECT_OK(ll2spv_batch_create(device, &options, &batch, &error));
    queue_dispatch(batch, scale.dispatch);
    EXPECT_OK(ll2spv_batch_copy(batch, scale.values, 0, scale.output, 0, 4, &error));

    /* A run in between, with other settings, leaves the batch its own. */
    set_word(scale.dispatch, "factor", 100);
    set_word(scale.dispatch, "cb0", 1000);
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error));
    EXPECT(read_word(scale.output, 0) == 1000 && read_word(scale.output, 1) == 100);

    EXPECT_OK(ll2spv_batch_submit(batch, &error));
    EXPECT_OK(ll2spv_batch_submit(batch, &error));
    EXPECT(read_word(scale.values, 0) == 7 * 3 + 7);
    EXPECT_OK(ll2spv_batch_submit(batch, &error));
    EXPECT_OK(ll2spv_buffer_write(scale.values, 0, &(uint32_t){1}, 4, &error));
    EXPECT_OK(ll2spv_batch_submit(batch, &error));
    double seconds = -1;
    EXPECT_OK(ll2spv_batch_wait(batch, 60000, &seconds, &error));
    EXPECT(seconds >= 0 && seconds < 60 && read_word(scale.values, 0) == 1 * 3 + 7);
    ll2spv_batch_destroy(batch);
    scale_destroy(&scale);
}

static void reads_constants_that_it_wrote(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    ll2spv_buffer *constants = create_buffer(device, NULL, 16384);
    ll2spv_batch *batch = create_batch(device);
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "cb0", constants, &error));
    EXPECT_OK(ll2spv_batch_fill(batch, constants, 0, 16384, 1000, &error));
    queue_dispatch(batch, scale.dispatch);
    EXPECT_OK(submit_and_wait(batch));
    EXPECT(read_word(scale.output, 2) == 1006);
    ll2spv_batch_destroy(batch);
    ll2spv_buffer_destroy(constants);
    scale_destroy(&scale);
}

/* The arguments are too many to push, the scratch buffer grows, and a variable counts the uses. */
static void keeps_the_dispatchs_own_buffers(ll2spv_device *device)
{
    enum { USES = 4, RESULT_BYTES = 256 };
    ll2spv_module *module = load_shader("state", STATE_RECORDS);
    ll2spv_dispatch *dispatch = create_dispatch(device, module);
    ll2spv_buffer *results = create_buffer(device, NULL, USES * RESULT_BYTES);
    ll2spv_batch *batch = create_batch(device);
    for (uint32_t use = 0; use < USES; use++) {
        ll2spv_buffer *part = create_part(results, use * RESULT_BYTES, RESULT_BYTES);
        EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "return", part, &error));
        EXPECT_OK(
            ll2spv_dispatch_set_bytes(dispatch, "table", (uint32_t[40]){[39] = 100 * use}, 160, &error));
        EXPECT_OK(ll2spv_dispatch_set_local_memory(dispatch, "tile", 16 * (use + 1), &error));
        set_count(dispatch, 4 * (use + 1));
        queue_dispatch(batch, dispatch);
        ll2spv_buffer_destroy(part);
    }
    EXPECT_OK(submit_and_wait(batch));
    for (uint32_t use = 0; use < USES; use++) {
        size_t first = use * RESULT_BYTES / 4;
        uint32_t count = 4 * (use + 1);
        EXPECT(read_word(results, first) == 0x10a + use);
        EXPECT(read_word(results, first + 1) == 100 * use + count - 1);
        EXPECT(read_word(results, first + 2) >= count * 8 && read_word(results, first + 3) == count * 4);
    }
    ll2spv_dispatch_destroy(dispatch);
    ll2spv_module_destroy(module);
    ll2spv_buffer_destroy(results);
    ll2spv_batch_destroy(batch);
}

static void slices_large_grids(ll2spv_device *device)
{
    enum { INVOCATIONS = 600 };
    ll2spv_module *module = load_shader("sliced", SLICED_RECORDS);
    ll2spv_dispatch *dispatch = create_dispatch(device, module);
    ll2spv_buffer *results = create_buffer(device, NULL, sizeof(uint32_t[INVOCATIONS]));
    ll2spv_batch *batch = create_batch(device);
    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "return", results, &error));
    for (uint32_t count = INVOCATIONS; count; count -= INVOCATIONS / 2) {
        EXPECT_OK(ll2spv_dispatch_set_size(dispatch, 1, &count, &(uint32_t){4}, &error));
        queue_dispatch(batch, dispatch);
    }
    EXPECT_OK(submit_and_wait(batch));
    uint32_t words[INVOCATIONS];
    EXPECT_OK(ll2spv_buffer_read(results, 0, words, sizeof words, &error));
    for (uint32_t i = 0; i < INVOCATIONS; i++)
        EXPECT(words[i] == (i < INVOCATIONS / 2 ? 2 * i : i));
    ll2spv_batch_destroy(batch);
    ll2spv_dispatch_destroy(dispatch);
    ll2spv_buffer_destroy(results);
    ll2spv_module_destroy(module);
}

static void outlives_what_it_uses(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    ll2spv_buffer *spare = create_buffer(device, NULL, 4);
    ll2spv_batch *submitted = create_batch(device);
    ll2spv_batch *queued = create_batch(device);
    ll2spv_batch *unrelated = create_batch(device);
    queue_dispatch(submitted, scale.dispatch);
    queue_dispatch(queued, scale.dispatch);
    EXPECT_OK(ll2spv_batch_copy(unrelated, spare, 0, scale.output, 8, 4, &error));
    EXPECT_OK(ll2spv_batch_submit(submitted, &error));

    ll2spv_buffer_destroy(scale.values);
    scale.values = NULL;
    EXPECT_OK(ll2spv_batch_wait(submitted, 0, NULL, &error));
    EXPECT_REFUSED(ll2spv_batch_submit(submitted, &error), ARGUMENT,
                   "a buffer that it uses has been destroyed");
    EXPECT_REFUSED(ll2spv_batch_fill(queued, spare, 0, 4, 0, &error), ARGUMENT, "a buffer that it uses");
    EXPECT_REFUSED(ll2spv_batch_submit(queued, &error), ARGUMENT, "a buffer that it uses");
    EXPECT_OK(submit_and_wait(unrelated));
    EXPECT(read_word(spare, 0) == 6);

    EXPECT_OK(ll2spv_batch_reset(queued, &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "values", spare, &error));
    queue_dispatch(queued, scale.dispatch);
    ll2spv_dispatch_destroy(scale.dispatch);
    scale.dispatch = NULL;
    EXPECT_REFUSED(ll2spv_batch_submit(queued, &error), ARGUMENT,
                   "a dispatch that it uses has been destroyed");
    scale_destroy(&scale);
    ll2spv_buffer_destroy(spare);
    ll2spv_batch_destroy(submitted);
    ll2spv_batch_destroy(queued);
    ll2spv_batch_destroy(unrelated);
}

static void refuses_wrong_commands(ll2spv_device *device, ll2spv_device *other)
{
    Scale scale = scale_create(device, "scale");
    Scale foreign = scale_create(other, "scale");
    ll2spv_buffer *values = scale.values;
    ll2spv_batch *batch;
    ll2spv_batch_options options = {.size = sizeof options, .flags = 2};
    EXPECT_REFUSED(ll2spv_batch_create(device, &options, &batch, &error), ARGUMENT, "unknown batch flags");
    batch = create_batch(device);
    EXPECT_OK(submit_and_wait(batch));
    EXPECT_REFUSED(ll2spv_batch_wait(batch, 0, &(double){0}, &error), ARGUMENT, "LL2SPV_BATCH_TIMED");
    EXPECT_REFUSED(ll2spv_batch_fill(batch, values, 0, 4, 0, &error), ARGUMENT, "reset it");
    EXPECT_OK(ll2spv_batch_reset(batch, &error));

    EXPECT_OK(ll2spv_batch_fill(batch, values, 4, 4, 50, &error));
    EXPECT_REFUSED(ll2spv_batch_wait(batch, 0, NULL, &error), ARGUMENT, "not been submitted");
    EXPECT_REFUSED(ll2spv_batch_fill(batch, values, 2, 4, 0, &error), ARGUMENT, "whole words");
    EXPECT_REFUSED(ll2spv_batch_fill(batch, values, 0, 6, 0, &error), ARGUMENT, "whole words");
    EXPECT_REFUSED(ll2spv_batch_fill(batch, values, 4, 4 * SCALE_WORDS, 0, &error), ARGUMENT, "do not fit");
    EXPECT_REFUSED(ll2spv_batch_copy(batch, values, 0, values, 7, 8, &error), ARGUMENT, "overlap");
    EXPECT_REFUSED(ll2spv_batch_copy(batch, values, 0, values, SIZE_MAX, 2, &error), ARGUMENT, "do not fit");
    EXPECT_REFUSED(ll2spv_batch_copy(batch, values, 0, foreign.values, 0, 4, &error), ARGUMENT, "own device");
    EXPECT_REFUSED(ll2spv_batch_dispatch(batch, foreign.dispatch, &error), ARGUMENT, "own device");
    EXPECT_OK(ll2spv_batch_copy(batch, values, 0, values, 0, 0, &error));
    EXPECT_OK(ll2spv_batch_fill(batch, values, 0, 0, 0, &error));
    set_count(scale.dispatch, SCALE_WORDS + 1);
    EXPECT_REFUSED(ll2spv_batch_dispatch(batch, scale.dispatch, &error), ARGUMENT, "needs 8196");
    set_count(scale.dispatch, 2);
    queue_dispatch(batch, scale.dispatch);
    EXPECT_OK(submit_and_wait(batch));
    EXPECT(read_word(scale.output, 1) == 150 && read_word(scale.output, 2) == 0);
    ll2spv_batch_destroy(batch);
    scale_destroy(&foreign);
    scale_destroy(&scale);
}

int main(void)
{
    ll2spv_device *devices[] = {open_device(0), open_device(LL2SPV_DEVICE_FORCE_STAGING)};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        runs_a_chain_in_order(devices[i]);
        submits_again_with_new_contents(devices[i]);
        reads_constants_that_it_wrote(devices[i]);
        keeps_the_dispatchs_own_buffers(devices[i]);
        outlives_what_it_uses(devices[i]);
    }
    slices_large_grids(devices[0]);
    refuses_wrong_commands(devices[0], devices[1]);
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        ll2spv_device_destroy(devices[i]);
    return 0;
}
