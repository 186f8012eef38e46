#include "queue.h"

ll2spv_status queue_create(Queue *queue, VkDevice device, ll2spv_error *error)
{
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = queue->family.index,
    };
    queue->device = device;
    TRY(CREATE(error, &queue->pool, vkCreateCommandPool, device, &pool));
    return queue_create_submission(queue, &queue->transfer, error);
}

void queue_destroy(Queue *queue)
{
    if (!queue->device)
        return;
    queue_destroy_submission(queue, &queue->transfer);
    vkDestroyCommandPool(queue->device, queue->pool, NULL);
}

ll2spv_status queue_create_submission(Queue *queue, Submission *submission, ll2spv_error *error)
{
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = queue->pool,
        .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
        .commandBufferCount = 1,
    };
    TRY(CREATE(error, &submission->fence, vkCreateFence, queue->device, &fence));
    return VULKAN(error, vkAllocateCommandBuffers, queue->device, &commands, &submission->commands);
}

static void retire(Queue *queue, Submission *submission)
{
    submission->is_pending = false;
    if (queue->latest == submission)
        queue->latest = NULL;
    if (queue->overdue == submission)
        queue->overdue = NULL;
}

void queue_destroy_submission(Queue *queue, Submission *submission)
{
    (void)queue_await(queue, submission, 0, NULL); /* As in queue_wait_idle(). */
    retire(queue, submission);
    if (submission->commands)
        vkFreeCommandBuffers(queue->device, queue->pool, 1, &submission->commands);
    vkDestroyFence(queue->device, submission->fence, NULL);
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

ll2spv_status queue_begin(Queue *queue, Submission *submission, ll2spv_error *error)
{
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    if (submission->is_recording) /* From any other state, beginning resets it. */
        TRY(VULKAN(error, vkResetCommandBuffer, submission->commands, 0));
    submission->is_recording = false;
    TRY(VULKAN(error, vkBeginCommandBuffer, submission->commands, &info));
    submission->is_recording = true;
    if (queue->is_shared) /* Our own work has ended with a barrier already. */
        publish_writes(submission->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    return LL2SPV_OK;
}

ll2spv_status queue_end(Submission *submission, ll2spv_error *error)
{
    publish_writes(submission->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT);
    TRY(VULKAN(error, vkEndCommandBuffer, submission->commands));
    submission->is_recording = false;
    return LL2SPV_OK;
}

ll2spv_status queue_submit(Queue *queue, Submission *submission, ll2spv_error *error)
{
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &submission->commands};
    TRY(VULKAN(error, vkResetFences, queue->device, 1, &submission->fence));
    TRY(VULKAN(error, vkQueueSubmit, queue->handle, 1, &info, submission->fence));
    submission->is_pending = true;
    queue->latest = submission;
    return LL2SPV_OK;
}

/* Success with `is_pending` still set means that the time ran out. */
static ll2spv_status await_fence(Queue *queue, Submission *submission, uint64_t timeout_ns,
                                 ll2spv_error *error)
{
    VkResult result = vkWaitForFences(queue->device, 1, &submission->fence, VK_TRUE, timeout_ns);
    if (result == VK_SUCCESS)
        retire(queue, submission);
    return status_of_vulkan(error, "vkWaitForFences", result);
}

ll2spv_status queue_await(Queue *queue, Submission *submission, uint32_t timeout_ms, ll2spv_error *error)
{
    if (!submission || !submission->is_pending)
        return LL2SPV_OK;
    TRY(await_fence(queue, submission, timeout_ms ? timeout_ms * UINT64_C(1000000) : UINT64_MAX, error));
    if (!submission->is_pending)
        return LL2SPV_OK;
    queue->overdue = submission;
    return FAIL(error, LL2SPV_ERROR_TIMEOUT, "the device did not finish within %u ms", timeout_ms);
}

ll2spv_status queue_poll(Queue *queue, Submission *submission, ll2spv_error *error)
{
    return submission && submission->is_pending ? await_fence(queue, submission, 0, error) : LL2SPV_OK;
}

ll2spv_status queue_check_overdue(Queue *queue, ll2spv_error *error)
{
    TRY(queue_poll(queue, queue->overdue, error));
    if (queue->overdue)
        return FAIL(error, LL2SPV_ERROR_TIMEOUT, "the device is still running a dispatch that timed out");
    return LL2SPV_OK;
}

ll2spv_status queue_finish(Queue *queue, ll2spv_error *error)
{
    TRY(queue_check_overdue(queue, error));
    return queue_await(queue, queue->latest, 0, error);
}

void queue_wait_idle(Queue *queue)
{
    /* This fails when the device is lost, and then nothing is running. */
    (void)queue_await(queue, queue->latest, 0, NULL);
}

ll2spv_status queue_begin_transfer(Queue *queue, ll2spv_error *error)
{
    TRY(queue_finish(queue, error));
    TRY(queue_await(queue, &queue->transfer, 0, error)); /* In case the last wait for it failed. */
    return queue_begin(queue, &queue->transfer, error);
}

ll2spv_status queue_finish_transfer(Queue *queue, ll2spv_error *error)
{
    TRY(queue_end(&queue->transfer, error));
    TRY(queue_submit(queue, &queue->transfer, error));
    return queue_await(queue, &queue->transfer, 0, error);
}
