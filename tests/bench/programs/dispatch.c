/* bench_dispatch ROUNDS MODULE: times ll2spv_dispatch_run() and the least that Vulkan needs, in turn.
 *
 * The module adds 1 to its `result`. Prints "runtime SECONDS" and "bare SECONDS" for one dispatch in each
 * round, and then "allocations COUNT" for all of the runtime's. */
#include "allocations.h"
#include "runtime/vulkan/device.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE_VULKAN(call) REQUIRE((call) == VK_SUCCESS)

/* One dispatch is too short for the clock. */
enum { BATCH = 100 };

/* A command buffer that is recorded once, and submitted with no help from the runtime. */
typedef struct Bare {
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
} Bare;

static void record(VkCommandBuffer commands, ll2spv_dispatch *dispatch)
{
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    REQUIRE_VULKAN(vkBeginCommandBuffer(commands, &begin));
    REQUIRE_OK(ll2spv_dispatch_record(dispatch, commands, &error));
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                         NULL, 0, NULL);
    REQUIRE_VULKAN(vkEndCommandBuffer(commands));
}

static Bare bare_create(const ll2spv_device *device, ll2spv_dispatch *dispatch)
{
    Bare bare = {.device = device->handle, .queue = device->queue.handle};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = device->queue.family.index};
    REQUIRE_VULKAN(vkCreateFence(bare.device, &fence, NULL, &bare.fence));
    REQUIRE_VULKAN(vkCreateCommandPool(bare.device, &pool, NULL, &bare.pool));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = bare.pool,
                                            .commandBufferCount = 1};
    REQUIRE_VULKAN(vkAllocateCommandBuffers(bare.device, &commands, &bare.commands));
    record(bare.commands, dispatch);
    return bare;
}

static double time_bare(const Bare *bare)
{
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &bare->commands};
    double start = cpu_seconds();
    for (int i = 0; i < BATCH; i++) {
        REQUIRE_VULKAN(vkQueueSubmit(bare->queue, 1, &submit, bare->fence));
        REQUIRE_VULKAN(vkWaitForFences(bare->device, 1, &bare->fence, VK_TRUE, UINT64_MAX));
        REQUIRE_VULKAN(vkResetFences(bare->device, 1, &bare->fence));
    }
    return (cpu_seconds() - start) / BATCH;
}

static double time_runtime(ll2spv_dispatch *dispatch)
{
    double start = cpu_seconds();
    for (int i = 0; i < BATCH; i++)
        REQUIRE_OK(ll2spv_dispatch_run(dispatch, 0, NULL, &error));
    return (cpu_seconds() - start) / BATCH;
}

static void compare(const ll2spv_device *device, ll2spv_dispatch *dispatch, uint32_t rounds)
{
    Bare bare = bare_create(device, dispatch);
    REQUIRE(allocation_count > 0); /* Setting up allocates, so the counter works. */
    allocation_count = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        printf("runtime %.9f\n", time_runtime(dispatch));
        printf("bare %.9f\n", time_bare(&bare));
    }
    printf("allocations %zu\n", allocation_count);
    vkDestroyFence(bare.device, bare.fence, NULL);
    vkDestroyCommandPool(bare.device, bare.pool, NULL);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        give_up("usage", "bench_dispatch ROUNDS MODULE");
    uint32_t rounds = parse_count(argv[1]);
    ll2spv_module *module = load_module(argv[2], NULL);
    ll2spv_device *device = open_device();
    ll2spv_dispatch *dispatch;
    ll2spv_buffer *result;
    uint32_t runs = 0;
    REQUIRE_OK(ll2spv_buffer_create(device, &runs, sizeof runs, &result, &error));
    REQUIRE_OK(ll2spv_dispatch_create(device, module, &dispatch, &error));
    REQUIRE_OK(ll2spv_dispatch_set_buffer(dispatch, "result", result, &error));
    REQUIRE_OK(ll2spv_dispatch_run(dispatch, 0, NULL, &error));

    compare(device, dispatch, rounds);
    REQUIRE_OK(ll2spv_buffer_read(result, 0, &runs, sizeof runs, &error));
    REQUIRE(runs == 1 + 2 * BATCH * rounds);

    ll2spv_dispatch_destroy(dispatch);
    ll2spv_buffer_destroy(result);
    ll2spv_device_destroy(device);
    ll2spv_module_destroy(module);
    return EXIT_SUCCESS;
}
