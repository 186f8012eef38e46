#include "timestamps.h"

enum { TIMESTAMP_START, TIMESTAMP_END, TIMESTAMP_COUNT };

ll2spv_status timestamps_create(const ll2spv_device *device, VkQueryPool *pool, ll2spv_error *error)
{
    if (!device->queue.family.properties.timestampValidBits)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED, "the queue of %s has no timestamps", device->info.name);
    VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = TIMESTAMP_COUNT,
    };
    return CREATE(error, pool, vkCreateQueryPool, device->handle, &info);
}

void timestamps_record_start(VkCommandBuffer commands, VkQueryPool pool)
{
    vkCmdResetQueryPool(commands, pool, 0, TIMESTAMP_COUNT);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, TIMESTAMP_START);
}

void timestamps_record_end(VkCommandBuffer commands, VkQueryPool pool)
{
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, TIMESTAMP_END);
}

ll2spv_status timestamps_read(const ll2spv_device *device, VkQueryPool pool, double *seconds,
                              ll2spv_error *error)
{
    uint64_t ticks[TIMESTAMP_COUNT];
    TRY(VULKAN(error, vkGetQueryPoolResults, device->handle, pool, 0, TIMESTAMP_COUNT, sizeof ticks, ticks,
               sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    /* The counter wraps at its valid bits. */
    uint64_t mask = UINT64_MAX >> (64 - device->queue.family.properties.timestampValidBits);
    uint64_t elapsed = (ticks[TIMESTAMP_END] - ticks[TIMESTAMP_START]) & mask;
    *seconds = (double)elapsed * device->physical.properties.limits.timestampPeriod * 1e-9;
    return LL2SPV_OK;
}
