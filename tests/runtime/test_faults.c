/* Failures that a healthy machine does not have. The linker's --wrap sends four of the library's calls here,
 * to be counted or made to fail. The validation layer reports any Vulkan object that a failure leaks. */
#include "support.h"

static unsigned allocations, recordings;
static unsigned failing_allocation; /* Counted from 1. */
static VkResult next_wait = VK_SUCCESS;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_calloc(size_t count, size_t size);
VkResult __real_vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkDeviceMemory *memory);
VkResult __real_vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info);
VkResult __real_vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                                uint64_t timeout);

void *__wrap_calloc(size_t count, size_t size)
{
    return ++allocations == failing_allocation ? NULL : __real_calloc(count, size);
}

VkResult __wrap_vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    if (++allocations == failing_allocation)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return __real_vkAllocateMemory(device, info, allocator, memory);
}

VkResult __wrap_vkBeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    recordings++;
    return __real_vkBeginCommandBuffer(commands, info);
}

VkResult __wrap_vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                                uint64_t timeout)
{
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

typedef struct Objects {
    ll2spv_module *module;
    ll2spv_buffer *buffer;
    ll2spv_texture *texture;
    ll2spv_dispatch *dispatch;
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
    return ll2spv_dispatch_run(made->dispatch, 0, NULL, &error);
}

static void survives_each_failed_allocation(ll2spv_device *device)
{
    Spirv spirv = read_shader("state", STATE_RECORDS);
    ll2spv_status status = LL2SPV_ERROR_OUT_OF_MEMORY;
    for (failing_allocation = 1; status != LL2SPV_OK; failing_allocation++) {
        Objects made = {0};
        allocations = 0;
        status = use_everything(device, &spirv, &made);
        EXPECT(status == (allocations < failing_allocation ? LL2SPV_OK : LL2SPV_ERROR_OUT_OF_MEMORY));
        ll2spv_dispatch_destroy(made.dispatch);
        ll2spv_texture_destroy(made.texture);
        ll2spv_buffer_destroy(made.buffer);
        ll2spv_module_destroy(made.module);
    }
    EXPECT(failing_allocation > 20);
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
    survives_each_failed_allocation(device);
    ll2spv_device_destroy(device);
    return 0;
}
