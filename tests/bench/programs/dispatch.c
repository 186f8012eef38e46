/* bench_dispatch ROUNDS COUNT_MODULE LINK_MODULE: times the runtime and the least that Vulkan needs, in turn.
 *
 * The modules are kernels/count.cl and kernels/link.cl. Prints "NAME SECONDS" in each round for these:
 *   runtime, bare           one dispatch and wait, repeated; then "allocations COUNT" for all of the
 * runtime's batch, bare_chain       recording, submitting and awaiting a chain of dispatches alternating,
 * steady     one run whose size differs from the last, and one whose size does not */
#include "runtime/vulkan/dispatch.h"
#include "allocations.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define REQUIRE_VULKAN(call) REQUIRE((call) == VK_SUCCESS)

/* One dispatch is too short for the clock. */
enum { REPEATS = 100 };

enum { LINKS = 1000, LINK_INVOCATIONS = 64, SMALL_RUN = 400, LARGE_RUN = 1000 };

/* A command buffer that is submitted with no help from the runtime. */
typedef struct Bare {
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
} Bare;

static void record_barrier(VkCommandBuffer commands, bool is_for_host)
{
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT |
                         (is_for_host ? VK_ACCESS_HOST_READ_BIT : 0),
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                             (is_for_host ? VK_PIPELINE_STAGE_HOST_BIT : 0),
                         0, 1, &barrier, 0, NULL, 0, NULL);
}

static void bare_begin(const Bare *bare)
{
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    REQUIRE_VULKAN(vkResetCommandPool(bare->device, bare->pool, 0));
    REQUIRE_VULKAN(vkBeginCommandBuffer(bare->commands, &begin));
}

static void bare_end(const Bare *bare)
{
    record_barrier(bare->commands, true);
    REQUIRE_VULKAN(vkEndCommandBuffer(bare->commands));
}

static void bare_run(const Bare *bare)
{
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &bare->commands};
    REQUIRE_VULKAN(vkQueueSubmit(bare->queue, 1, &submit, bare->fence));
    REQUIRE_VULKAN(vkWaitForFences(bare->device, 1, &bare->fence, VK_TRUE, UINT64_MAX));
    REQUIRE_VULKAN(vkResetFences(bare->device, 1, &bare->fence));
}

static Bare bare_create(const ll2spv_device *device)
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
    return bare;
}

static void bare_destroy(const Bare *bare)
{
    vkDestroyFence(bare->device, bare->fence, NULL);
    vkDestroyCommandPool(bare->device, bare->pool, NULL);
}

static double time_bare(const Bare *bare)
{
    double start = cpu_seconds();
    for (int i = 0; i < REPEATS; i++)
        bare_run(bare);
    return (cpu_seconds() - start) / REPEATS;
}

static double time_runtime(ll2spv_dispatch *dispatch)
{
    double start = cpu_seconds();
    for (int i = 0; i < REPEATS; i++)
        REQUIRE_OK(ll2spv_dispatch_run(dispatch, 0, NULL, &error));
    return (cpu_seconds() - start) / REPEATS;
}

static void compare_repeats(ll2spv_device *device, const ll2spv_module *module, uint32_t rounds)
{
    ll2spv_dispatch *dispatch;
    ll2spv_buffer *result;
    uint32_t runs = 0;
    REQUIRE_OK(ll2spv_buffer_create(device, &runs, sizeof runs, &result, &error));
    REQUIRE_OK(ll2spv_dispatch_create(device, module, &dispatch, &error));
    REQUIRE_OK(ll2spv_dispatch_set_buffer(dispatch, "result", result, &error));
    REQUIRE_OK(ll2spv_dispatch_run(dispatch, 0, NULL, &error));
    Bare bare = bare_create(device);
    bare_begin(&bare);
    REQUIRE_OK(ll2spv_dispatch_record(dispatch, bare.commands, &error));
    bare_end(&bare);

    REQUIRE(allocation_count > 0); /* Setting up allocates, so the counter works. */
    allocation_count = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        printf("runtime %.9f\n", time_runtime(dispatch));
        printf("bare %.9f\n", time_bare(&bare));
    }
    printf("allocations %zu\n", allocation_count);
    REQUIRE_OK(ll2spv_buffer_read(result, 0, &runs, sizeof runs, &error));
    REQUIRE(runs == 1 + 2 * REPEATS * rounds);
    bare_destroy(&bare);
    ll2spv_dispatch_destroy(dispatch);
    ll2spv_buffer_destroy(result);
}

/* Each link reads the buffer that the last one wrote, and has an argument of its own. */
typedef struct Chain {
    ll2spv_device *device;
    ll2spv_dispatch *dispatch;
    ll2spv_buffer *buffers[2];
    ll2spv_batch *batch;
    Bare bare;
    DescriptorPool *pools;
    VkDescriptorSet sets[2]; /* Made beforehand, so the bare calls are spared what the batch is not. */
} Chain;

static void set_link(const Chain *chain, uint32_t link)
{
    REQUIRE_OK(ll2spv_dispatch_set_buffer(chain->dispatch, "from", chain->buffers[link % 2], &error));
    REQUIRE_OK(ll2spv_dispatch_set_buffer(chain->dispatch, "to", chain->buffers[1 - link % 2], &error));
    REQUIRE_OK(ll2spv_dispatch_set_bytes(chain->dispatch, "addend", &link, sizeof link, &error));
}

static Chain chain_create(ll2spv_device *device, const ll2spv_module *module)
{
    Chain chain = {.device = device, .bare = bare_create(device)};
    REQUIRE_OK(ll2spv_batch_create(device, NULL, &chain.batch, &error));
    REQUIRE_OK(ll2spv_dispatch_create(device, module, &chain.dispatch, &error));
    REQUIRE_OK(ll2spv_dispatch_set_size(chain.dispatch, 1, &(uint32_t){LINK_INVOCATIONS}, NULL, &error));
    for (int i = 0; i < 2; i++)
        REQUIRE_OK(
            ll2spv_buffer_create(device, NULL, sizeof(uint32_t[LARGE_RUN]), &chain.buffers[i], &error));
    for (uint32_t i = 0; i < 2; i++) {
        set_link(&chain, i);
        REQUIRE_OK(dispatch_prepare(chain.dispatch, &error));
        REQUIRE_OK(pipeline_create_set(&chain.dispatch->pipeline, &chain.pools, &chain.sets[i], &error));
    }
    return chain;
}

static void chain_destroy(const Chain *chain)
{
    bare_destroy(&chain->bare);
    descriptors_destroy(chain->bare.device, chain->pools);
    ll2spv_batch_destroy(chain->batch);
    ll2spv_dispatch_destroy(chain->dispatch);
    for (int i = 0; i < 2; i++)
        ll2spv_buffer_destroy(chain->buffers[i]);
}

static void run_batch(const Chain *chain)
{
    REQUIRE_OK(ll2spv_batch_reset(chain->batch, &error));
    for (uint32_t link = 0; link < LINKS; link++) {
        set_link(chain, link);
        REQUIRE_OK(ll2spv_batch_dispatch(chain->batch, chain->dispatch, &error));
    }
    REQUIRE_OK(ll2spv_batch_submit(chain->batch, &error));
    REQUIRE_OK(ll2spv_batch_wait(chain->batch, 0, NULL, &error));
}

static void run_bare_chain(const Chain *chain)
{
    const Pipeline *pipeline = &chain->dispatch->pipeline;
    VkPipelineLayout layout = pipeline->kernel->layout;
    VkCommandBuffer commands = chain->bare.commands;
    bare_begin(&chain->bare);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->state->variant->handle);
    for (uint32_t link = 0; link < LINKS; link++) {
        const uint32_t arguments[] = {LINK_INVOCATIONS, 1, 1, 1, link};
        if (link)
            record_barrier(commands, false);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
                                &chain->sets[link % 2], 0, NULL);
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof arguments, arguments);
        vkCmdDispatch(commands, 1, 1, 1);
    }
    bare_end(&chain->bare);
    bare_run(&chain->bare);
}

/* Processor time is the steadier measure, but it leaves out the work of a GPU. */
static double seconds_on(const ll2spv_device *device)
{
    if (device->physical.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return cpu_seconds();
    struct timespec now;
    REQUIRE(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double time_chain(const Chain *chain, void (*run)(const Chain *chain))
{
    size_t last = sizeof(uint32_t[LINK_INVOCATIONS - 1]);
    uint32_t expected = 1;
    uint32_t result = 0;
    REQUIRE_OK(ll2spv_buffer_write(chain->buffers[0], last, &expected, sizeof expected, &error));
    double start = seconds_on(chain->device);
    run(chain);
    double seconds = seconds_on(chain->device) - start;
    for (uint32_t link = 0; link < LINKS; link++)
        expected = expected * 3 + link;
    REQUIRE_OK(ll2spv_buffer_read(chain->buffers[LINKS % 2], last, &result, sizeof result, &error));
    REQUIRE(result == expected);
    return seconds;
}

static double time_sizes(const Chain *chain, uint32_t even, uint32_t odd)
{
    double start = seconds_on(chain->device);
    for (int i = 0; i < REPEATS; i++) {
        REQUIRE_OK(ll2spv_dispatch_set_size(chain->dispatch, 1, i % 2 ? &odd : &even, NULL, &error));
        REQUIRE_OK(ll2spv_dispatch_run(chain->dispatch, 0, NULL, &error));
    }
    return (seconds_on(chain->device) - start) / REPEATS;
}

static void compare_chains(ll2spv_device *device, const ll2spv_module *module, uint32_t rounds)
{
    Chain chain = chain_create(device, module);
    for (uint32_t round = 0; round < rounds; round++) {
        printf("batch %.9f\n", time_chain(&chain, run_batch));
        printf("bare_chain %.9f\n", time_chain(&chain, run_bare_chain));
    }
    for (uint32_t round = 0; round < rounds; round++) {
        printf("alternating %.9f\n", time_sizes(&chain, SMALL_RUN, LARGE_RUN));
        printf("steady %.9f\n", time_sizes(&chain, LARGE_RUN, LARGE_RUN));
    }
    chain_destroy(&chain);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        give_up("usage", "bench_dispatch ROUNDS COUNT_MODULE LINK_MODULE");
    uint32_t rounds = parse_count(argv[1]);
    ll2spv_module *count = load_module(argv[2], NULL);
    ll2spv_module *link = load_module(argv[3], NULL);
    ll2spv_device *device = open_device();
    compare_repeats(device, count, rounds);
    compare_chains(device, link, rounds);
    ll2spv_device_destroy(device);
    ll2spv_module_destroy(count);
    ll2spv_module_destroy(link);
    return EXIT_SUCCESS;
}
