/* Submits one command buffer at a time and waits for it. Between calls the queue holds none of our work,
 * unless a wait timed out. */
#ifndef LL2SPV_RUNTIME_VULKAN_QUEUE_H
#define LL2SPV_RUNTIME_VULKAN_QUEUE_H

#include "physical.h"

#include <stdbool.h>

typedef struct Queue {
    VkQueue handle; /* The owner sets this and the next two. */
    QueueFamily family;
    bool is_shared; /* With an application, whose earlier work ours must wait for. */

    VkDevice device;
    VkCommandPool pool;
    VkCommandBuffer transfer_commands; /* For any work that is recorded, submitted and forgotten. */
    VkFence fence;
    bool is_busy;
} Queue;

ll2spv_status queue_create(Queue *queue, VkDevice device, ll2spv_error *error);
void queue_destroy(Queue *queue);

ll2spv_status queue_allocate_commands(Queue *queue, VkCommandBuffer *commands, ll2spv_error *error);

/* These two add the barriers by which each submission sees all earlier writes, and the host sees its own. */
ll2spv_status queue_begin(Queue *queue, VkCommandBuffer commands, ll2spv_error *error);
ll2spv_status queue_end(VkCommandBuffer commands, ll2spv_error *error);

/* Waits without limit if `timeout_ms` is 0. */
ll2spv_status queue_submit(Queue *queue, VkCommandBuffer commands, uint32_t timeout_ms, ll2spv_error *error);

/* Ends `transfer_commands`, submits them and waits. */
ll2spv_status queue_finish_transfer(Queue *queue, ll2spv_error *error);

/* Fails while work that timed out is still running. Call this before changing anything that it may use... */
ll2spv_status queue_check_idle(Queue *queue, ll2spv_error *error);

/* ...and this before destroying it. */
void queue_wait_idle(Queue *queue);

#endif
