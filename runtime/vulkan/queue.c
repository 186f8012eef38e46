#include "queue.h"

ll2spv_status queue_create(Queue *queue, VkDevice device, ll2spv_error *error)
{
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = queue->family.index,
    };
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    queue->device = device;
    TRY(CREATE(error, &queue->pool, vkCreateCommandPool, device, &pool));
    TRY(CREATE(error, &queue->fence, vkCreateFence, device, &fence));
    return queue_allocate_commands(queue, &queue->transfer_commands, error);
}

void queue_destroy(Queue *queue)
{
    if (!queue->device)
        return;
    queue_wait_idle(queue);
    vkDestroyFence(queue->device, queue->fence, NULL);
    vkDestroyCommandPool(queue->device, queue->pool, NULL);
}

ll2spv_status queue_allocate_commands(Queue *queue, VkCommandBuffer *commands, ll2spv_error *error)
{
    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = queue->pool,
        .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
        .commandBufferCount = 1,
    };
    return VULKAN(error, vkAllocateCommandBuffers, queue->device, &info, commands);
}

static void publish_writes(VkCommandBuffer commands, VkPipelineStageFlags to_stages)
{
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, to_stages, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
}

ll2spv_status queue_begin(Queue *queue, VkCommandBuffer commands, ll2spv_error *error)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    TRY(queue_check_idle(queue, error));
    TRY(VULKAN(error, vkBeginCommandBuffer, commands, &info));
    if (queue->is_shared) /* Our own work has ended with a barrier already. */
        publish_writes(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    return LL2SPV_OK;
}

ll2spv_status queue_end(VkCommandBuffer commands, ll2spv_error *error)
{
    publish_writes(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT);
    return VULKAN(error, vkEndCommandBuffer, commands);
}

/* Success with `is_busy` still set means that the time ran out. */
static ll2spv_status await_fence(Queue *queue, uint64_t timeout_ns, ll2spv_error *error)
{
    if (!queue->is_busy)
        return LL2SPV_OK;
    VkResult result = vkWaitForFences(queue->device, 1, &queue->fence, VK_TRUE, timeout_ns);
    queue->is_busy = result != VK_SUCCESS;
    return status_of_vulkan(error, "vkWaitForFences", result);
}

ll2spv_status queue_submit(Queue *queue, VkCommandBuffer commands, uint32_t timeout_ms, ll2spv_error *error)
{
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    TRY(queue_check_idle(queue, error));
    TRY(VULKAN(error, vkResetFences, queue->device, 1, &queue->fence));
    TRY(VULKAN(error, vkQueueSubmit, queue->handle, 1, &info, queue->fence));
    queue->is_busy = true;
    TRY(await_fence(queue, timeout_ms ? timeout_ms * UINT64_C(1000000) : UINT64_MAX, error));
    if (queue->is_busy)
        return FAIL(error, LL2SPV_ERROR_TIMEOUT, "the device did not finish within %u ms", timeout_ms);
    return LL2SPV_OK;
}

ll2spv_status queue_finish_transfer(Queue *queue, ll2spv_error *error)
{
    TRY(queue_end(queue->transfer_commands, error));
    return queue_submit(queue, queue->transfer_commands, 0, error);
}

ll2spv_status queue_check_idle(Queue *queue, ll2spv_error *error)
{
    TRY(await_fence(queue, 0, error));
    if (queue->is_busy)
        return FAIL(error, LL2SPV_ERROR_TIMEOUT, "the device is still running a dispatch that timed out");
    return LL2SPV_OK;
}

void queue_wait_idle(Queue *queue)
{
    /* This fails when the device is lost, and then nothing is running. */
    (void)await_fence(queue, UINT64_MAX, NULL);
}
