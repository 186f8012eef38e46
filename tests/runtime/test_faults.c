/* Failures that a healthy machine does not have. The linker's --wrap sends some of the library's calls here,
 * to be counted or made to fail. The validation layer reports any Vulkan object that a failure leaks. */
#include "support.h"

static unsigned allocations, recordings;
static unsigned failing_allocation; /* Counted from 1. */
static unsigned submissions, waits;
static VkResult next_wait = VK_SUCCESS, next_end = VK_SUCCESS, next_submission = VK_SUCCESS;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
INTERPOSE(void *, calloc, size_t count, size_t size)
{
    return ++allocations == failing_allocation ? NULL : __real_calloc(count, size);
}

INTERPOSE(void *, realloc, void *old, size_t size)
{
    return ++allocations == failing_allocation ? NULL : __real_realloc(old, size);
}

INTERPOSE(VkResult, vkEndCommandBuffer, VkCommandBuffer commands)
{
    VkResult result = __real_vkEndCommandBuffer(commands);
    return next_end == VK_SUCCESS ? result : next_end;
}

INTERPOSE(VkResult, vkQueueSubmit, VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    submissions++;
    return next_submission == VK_SUCCESS ? __real_vkQueueSubmit(queue, count, infos, fence) : next_submission;
}

INTERPOSE(VkResult, vkAllocateMemory, VkDevice device, const VkMemoryAllocateInfo *info,
          const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    if (++allocations == failing_allocation)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return __real_vkAllocateMemory(device, info, allocator, memory);
}

INTERPOSE(VkResult, vkBeginCommandBuffer, VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    recordings++;
    return __real_vkBeginCommandBuffer(commands, info);
}

INTERPOSE(VkResult, vkWaitForFences, VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
          uint64_t timeout)
{
    waits++;
    return next_wait == VK_SUCCESS ? __real_vkWaitForFences(device, count, fences, all, timeout) : next_wait;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void repeats_without_allocating_or_recording(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error));
    EXPECT(allocations > 0 && recordings > 0);
    allocations = recordings = 0;
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error));
    EXPECT(allocations == 0 && recordings == 0);
    set_word(scale.dispatch, "factor", 4);
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error));
    EXPECT(allocations == 0 && recordings == 1);
    EXPECT(read_word(scale.output, 1) == 4);
    scale_destroy(&scale);
}

static void reports_timeouts_and_device_loss(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    uint32_t word = 0;
    next_wait = VK_TIMEOUT;
    EXPECT_REFUSED(ll2spv_dispatch_run(scale.dispatch, 25, NULL, &error), TIMEOUT, "within 25 ms");
    EXPECT_REFUSED(ll2spv_dispatch_run(scale.dispatch, 25, NULL, &error), TIMEOUT, "still running");
    EXPECT_REFUSED(ll2spv_buffer_read(scale.output, 0, &word, sizeof word, &error), TIMEOUT, "still running");
    next_wait = VK_ERROR_DEVICE_LOST;
    EXPECT_REFUSED(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error), DEVICE_LOST, "lost");

    /* Destroying anything waits for the work, and then the device is usable again. */
    next_wait = VK_SUCCESS;
    ll2spv_dispatch_destroy(scale.dispatch);
    scale.dispatch = NULL;
    EXPECT(read_word(scale.output, 1) == 3);
    scale_destroy(&scale);
}

static void submits_once_and_waits_only_when_asked(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    ll2spv_batch *batches[] = {create_batch(device), create_batch(device)};
    submissions = waits = 0;
    for (size_t i = 0; i < COUNT_OF(batches); i++) {
        for (uint32_t step = 0; step < 10; step++) {
            set_word(scale.dispatch, "cb0", step);
            EXPECT_OK(ll2spv_batch_dispatch(batches[i], scale.dispatch, &error));
            EXPECT_OK(ll2spv_batch_copy(batches[i], scale.values, 0, scale.output, 0, 4, &error));
        }
        EXPECT_OK(ll2spv_batch_submit(batches[i], &error));
    }
    EXPECT(submissions == 2 && waits == 0);

    uint32_t is_done = 1;
    next_wait = VK_TIMEOUT;
    EXPECT_OK(ll2spv_batch_poll(batches[0], &is_done, &error));
    EXPECT(!is_done);
    EXPECT_REFUSED(ll2spv_batch_wait(batches[0], 5, NULL, &error), TIMEOUT, "within 5 ms");
    EXPECT_REFUSED(ll2spv_batch_reset(batches[0], &error), TIMEOUT, "still running");
    EXPECT_REFUSED(ll2spv_batch_submit(batches[1], &error), TIMEOUT, "still running");
    next_wait = VK_SUCCESS;
    EXPECT_OK(ll2spv_batch_wait(batches[0], 0, NULL, &error));
    EXPECT_OK(ll2spv_batch_submit(batches[1], &error));
    while (!is_done)
        EXPECT_OK(ll2spv_batch_poll(batches[1], &is_done, &error));
    for (size_t i = 0; i < COUNT_OF(batches); i++)
        ll2spv_batch_destroy(batches[i]);
    scale_destroy(&scale);
}

static void recovers_from_failed_submissions(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    ll2spv_batch *batch = create_batch(device);
    EXPECT_OK(ll2spv_batch_fill(batch, scale.values, 0, 4, 1, &error));
    next_end = VK_ERROR_OUT_OF_HOST_MEMORY;
    EXPECT_REFUSED(ll2spv_batch_submit(batch, &error), OUT_OF_MEMORY, "vkEndCommandBuffer");
    EXPECT_REFUSED(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error), OUT_OF_MEMORY, "vkEndCommandBuffer");
    next_end = VK_SUCCESS;
    EXPECT_REFUSED(ll2spv_batch_submit(batch, &error), ARGUMENT, "reset it");
    EXPECT_OK(ll2spv_batch_reset(batch, &error));

    EXPECT_OK(ll2spv_batch_fill(batch, scale.values, 0, 4, 2, &error));
    next_submission = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    EXPECT_REFUSED(ll2spv_batch_submit(batch, &error), OUT_OF_MEMORY, "vkQueueSubmit");
    EXPECT_REFUSED(ll2spv_batch_wait(batch, 0, NULL, &error), ARGUMENT, "not been submitted");
    next_submission = VK_SUCCESS;
    EXPECT_OK(ll2spv_batch_submit(batch, &error));
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error));
    EXPECT(read_word(scale.output, 0) == 2 * 3 + 7);
    ll2spv_batch_destroy(batch);
    scale_destroy(&scale);
}

/* Each round adds 1, however many tries it takes. */
static void queues_nothing_when_it_fails(ll2spv_device *device)
{
    enum { ROUNDS = 12 };
    Scale scale = scale_create(device, "scale");
    ll2spv_batch *batch = create_batch(device);
    unsigned failures = 0;
    set_word(scale.dispatch, "factor", 1);
    for (unsigned round = 1; round <= ROUNDS; round++) {
        ll2spv_buffer *to = round % 2 ? scale.output : scale.values;
        ll2spv_buffer *from = round % 2 ? scale.values : scale.output;
        EXPECT_OK(ll2spv_batch_reset(batch, &error));
        EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "values", from, &error));
        EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "output", to, &error));
        set_word(scale.dispatch, "cb0", 1);
        allocations = 0;
        failing_allocation = round / 2 + 1;
        while (ll2spv_batch_dispatch(batch, scale.dispatch, &error) == LL2SPV_ERROR_OUT_OF_MEMORY)
            failures++;
        failing_allocation = 0;
        EXPECT_OK(submit_and_wait(batch));
        EXPECT(read_word(to, 0) == round);
    }
    EXPECT(failures > ROUNDS / 2);
    ll2spv_batch_destroy(batch);
    scale_destroy(&scale);
}

typedef struct Objects {
    ll2spv_module *module;
    ll2spv_buffer *buffer;
    ll2spv_texture *texture;
    ll2spv_dispatch *dispatch;
    ll2spv_buffer *part;
    ll2spv_batch *batch;
} Objects;

static ll2spv_status use_everything(ll2spv_device *device, const Spirv *spirv, Objects *made)
{
    ll2spv_texture_options options = {.size = sizeof options, .shape = LL2SPV_TEXTURE_2D};
    TRY(ll2spv_texture_create(device, &options, (float[4]){0}, 1, &made->texture, &error));
    TRY(ll2spv_module_load(spirv->words, spirv->count, &made->module, &error));
    TRY(ll2spv_buffer_create(device, NULL, 16, &made->buffer, &error));
    TRY(ll2spv_dispatch_create(device, made->module, &made->dispatch, &error));
    TRY(ll2spv_dispatch_set_buffer(made->dispatch, "return", made->buffer, &error));
    TRY(ll2spv_dispatch_set_bytes(made->dispatch, "table", (uint32_t[40]){0}, 160, &error));
    TRY(ll2spv_dispatch_set_local_memory(made->dispatch, "tile", 4, &error));
    TRY(ll2spv_dispatch_run(made->dispatch, 0, NULL, &error));
    TRY(ll2spv_buffer_create_part(made->buffer, 8, 8, &made->part, &error));
    TRY(ll2spv_batch_create(device, NULL, &made->batch, &error));
    TRY(ll2spv_batch_dispatch(made->batch, made->dispatch, &error));
    TRY(ll2spv_dispatch_set_bytes(made->dispatch, "table", (uint32_t[40]){[39] = 5}, 160, &error));
    TRY(ll2spv_batch_dispatch(made->batch, made->dispatch, &error));
    TRY(ll2spv_batch_copy(made->batch, made->part, 0, made->buffer, 0, 8, &error));
    TRY(submit_and_wait(made->batch));
    uint32_t word = 0;
    TRY(ll2spv_buffer_read(made->part, 4, &word, sizeof word, &error));
    EXPECT(word == 5);
    return LL2SPV_OK;
}

/* Some failures are made good, by a smaller block of memory or one of another type. */
static void survives_each_failed_allocation(ll2spv_device *device)
{
    Spirv spirv = read_shader("state", STATE_RECORDS);
    unsigned failures = 0;
    allocations = 0;
    for (failing_allocation = 0; allocations >= failing_allocation;) {
        Objects made = {0};
        allocations = 0;
        failing_allocation++;
        ll2spv_status status = use_everything(device, &spirv, &made);
        EXPECT(status == LL2SPV_OK ||
               (status == LL2SPV_ERROR_OUT_OF_MEMORY && allocations >= failing_allocation));
        failures += status != LL2SPV_OK;
        ll2spv_buffer_destroy(made.part);
        ll2spv_dispatch_destroy(made.dispatch);
        ll2spv_texture_destroy(made.texture);
        ll2spv_buffer_destroy(made.buffer);
        ll2spv_module_destroy(made.module);
        ll2spv_batch_destroy(made.batch);
    }
    EXPECT(failures > 30);
    failing_allocation = 0;
}

int main(void)
{
    ll2spv_device *device = NULL;
    for (failing_allocation = 1; !device; failing_allocation++) {
        allocations = 0;
        ll2spv_status status = ll2spv_device_open(NULL, &device, &error);
        EXPECT(status == (device ? LL2SPV_OK : LL2SPV_ERROR_OUT_OF_MEMORY));
    }
    failing_allocation = 0;

    repeats_without_allocating_or_recording(device);
    reports_timeouts_and_device_loss(device);
    submits_once_and_waits_only_when_asked(device);
    recovers_from_failed_submissions(device);
    queues_nothing_when_it_fails(device);
    survives_each_failed_allocation(device);
    ll2spv_device_destroy(device);
    return 0;
}
