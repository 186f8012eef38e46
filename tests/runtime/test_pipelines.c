/* How often the driver compiles, and which saved caches reach it. The linker's --wrap shows both. */
#include "runtime/vulkan/variants.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

typedef struct Saved {
    uint8_t *bytes;
    size_t size;
} Saved;

static unsigned compilations, live_pipelines, loads;
static const Saved *expected_load;
static VkPipelineCache compiled_with, merged_into;
static size_t disguised_byte; /* If not 0, this one of the device's properties is changed. */

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
INTERPOSE(VkResult, vkCreateComputePipelines, VkDevice device, VkPipelineCache cache, uint32_t count,
          const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
          VkPipeline *pipelines)
{
    compilations++;
    live_pipelines++;
    compiled_with = cache;
    return __real_vkCreateComputePipelines(device, cache, count, infos, allocator, pipelines);
}

INTERPOSE(void, vkDestroyPipeline, VkDevice device, VkPipeline pipeline,
          const VkAllocationCallbacks *allocator)
{
    live_pipelines -= pipeline != VK_NULL_HANDLE;
    __real_vkDestroyPipeline(device, pipeline, allocator);
}

INTERPOSE(VkResult, vkCreatePipelineCache, VkDevice device, const VkPipelineCacheCreateInfo *info,
          const VkAllocationCallbacks *allocator, VkPipelineCache *cache)
{
    size_t size = info->initialDataSize;
    if (size) {
        EXPECT(expected_load && size < expected_load->size);
        EXPECT(memcmp(info->pInitialData, expected_load->bytes + expected_load->size - size, size) == 0);
        const VkPipelineCacheHeaderVersionOne *header = info->pInitialData;
        EXPECT(header->headerVersion == VK_PIPELINE_CACHE_HEADER_VERSION_ONE);
        loads++;
    }
    return __real_vkCreatePipelineCache(device, info, allocator, cache);
}

INTERPOSE(VkResult, vkMergePipelineCaches, VkDevice device, VkPipelineCache into, uint32_t count,
          const VkPipelineCache *sources)
{
    merged_into = into;
    return __real_vkMergePipelineCaches(device, into, count, sources);
}

INTERPOSE(void, vkGetPhysicalDeviceProperties, VkPhysicalDevice device,
          VkPhysicalDeviceProperties *properties)
{
    __real_vkGetPhysicalDeviceProperties(device, properties);
    ((uint8_t *)properties)[disguised_byte] ^= disguised_byte != 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void run_from(const Scale *scale, uint32_t count, uint32_t first)
{
    set_count(scale->dispatch, count);
    EXPECT_OK(ll2spv_dispatch_set_pointer(scale->dispatch, "values", scale->values, 4 * first, &error));
    EXPECT_OK(ll2spv_dispatch_run(scale->dispatch, 0, NULL, &error));
    EXPECT(read_word(scale->output, count - 1) == 3 * (first + count - 1));
}

/* Each round has a module and a dispatch of its own. */
static void compiles_each_variant_once(ll2spv_device *device)
{
    compilations = 0;
    for (int round = 0; round < 2; round++) {
        Scale scale = scale_create(device, "scale");
        for (int repeat = 0; repeat < 2; repeat++) {
            run_from(&scale, 48, 0);
            run_from(&scale, 112, 0);
            run_from(&scale, 112, 1);
        }
        EXPECT(compilations == 3);
        scale_destroy(&scale);
    }
}

/* The batch's variant is the oldest, but is not idle. */
static void forgets_the_oldest_idle_variants(ll2spv_device *device)
{
    enum { VARIANTS = MOST_IDLE_VARIANTS + 10 };
    Scale scale = scale_create(device, "scale");
    ll2spv_batch *kept = create_batch(device);
    ll2spv_batch *batch = create_batch(device);
    for (uint32_t i = 0; i < VARIANTS; i++) {
        EXPECT_OK(ll2spv_dispatch_set_pointer(scale.dispatch, "values", scale.values, 4 * (i + 2), &error));
        EXPECT_OK(ll2spv_batch_dispatch(i ? batch : kept, scale.dispatch, &error));
        EXPECT_OK(ll2spv_batch_reset(batch, &error));
    }
    EXPECT(live_pipelines == MOST_IDLE_VARIANTS + 2);
    compilations = 0;
    run_from(&scale, 64, VARIANTS - 100);
    EXPECT_OK(submit_and_wait(kept));
    EXPECT(compilations == 0 && read_word(scale.output, 1) == 3 * 3);
    ll2spv_batch_destroy(kept);
    ll2spv_batch_destroy(batch);
    scale_destroy(&scale);
}

static void keep(const void *bytes, size_t size, void *context)
{
    Saved *saved = context;
    *saved = (Saved){malloc(size + 1), size};
    EXPECT(saved->bytes);
    memcpy(saved->bytes, bytes, size);
    saved->bytes[size] = 0;
}

static bool is_used(ll2spv_device *device, const uint8_t *bytes, size_t size)
{
    uint32_t used = 2;
    loads = 0;
    EXPECT_OK(ll2spv_device_load_cache(device, bytes, size, &used, &error));
    EXPECT(used == loads);
    return used;
}

static void loads_only_an_intact_cache(const Saved *saved)
{
    enum { EVERY_BYTE_UP_TO = 128 };
    ll2spv_device *device = open_device(0);
    EXPECT(!is_used(device, NULL, 0) && !is_used(device, saved->bytes, saved->size + 1));
    for (size_t i = 0; i < saved->size; i += i < EVERY_BYTE_UP_TO ? 1 : 1 + saved->size / 64) {
        EXPECT(!is_used(device, saved->bytes, saved->size - 1 - i) && !is_used(device, saved->bytes, i));
        saved->bytes[i] ^= 1 << i % 8;
        EXPECT(!is_used(device, saved->bytes, saved->size));
        saved->bytes[i] ^= 1 << i % 8;
    }
    expected_load = saved;
    EXPECT(is_used(device, saved->bytes, saved->size));
    expected_load = NULL;
    Scale scale = scale_create(device, "scale");
    run_from(&scale, 48, 0);
    EXPECT(merged_into && merged_into == compiled_with);
    scale_destroy(&scale);
    ll2spv_device_destroy(device);
}

static void ignores_another_devices_cache(const Saved *saved)
{
    static const size_t identities[] = {offsetof(VkPhysicalDeviceProperties, deviceID),
                                        offsetof(VkPhysicalDeviceProperties, driverVersion),
                                        offsetof(VkPhysicalDeviceProperties, pipelineCacheUUID)};
    for (size_t i = 0; i < COUNT_OF(identities); i++) {
        disguised_byte = identities[i];
        ll2spv_device *device = open_device(0);
        EXPECT(!is_used(device, saved->bytes, saved->size));
        ll2spv_device_destroy(device);
    }
}

int main(void)
{
    Saved saved = {0};
    ll2spv_device *device = open_device(0);
    compiles_each_variant_once(device);
    EXPECT_OK(ll2spv_device_save_cache(device, keep, &saved, &error));
    forgets_the_oldest_idle_variants(device);
    ll2spv_device_destroy(device);
    EXPECT(live_pipelines == 0);

    loads_only_an_intact_cache(&saved);
    ignores_another_devices_cache(&saved);
    free(saved.bytes);
    return 0;
}
