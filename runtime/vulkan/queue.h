/* Submits command buffers and waits for them. Each ends in a barrier, and a fence covers all that was
 * submitted before it, so work takes effect in order and waiting for the latest waits for everything. */
#ifndef LL2SPV_RUNTIME_VULKAN_QUEUE_H
#define LL2SPV_RUNTIME_VULKAN_QUEUE_H

#include "physical.h"

#include <stdbool.h>

typedef struct Submission {
    VkCommandBuffer commands;
    VkFence fence;
    bool is_recording;
    bool is_pending; /* Its fence has not yet been seen to signal. */
} Submission;

typedef struct Queue {
    VkQueue handle; /* The owner sets this and the next two. */
    QueueFamily family;
    bool is_shared; /* With an application, whose earlier work ours must wait for. */

    VkDevice device;
    VkCommandPool pool;
    Submission transfer; /* For any work that is recorded, submitted, awaited and forgotten. */
    Submission *latest;  /* These two are NULL unless they are pending. */
    Submission *overdue; /* The last for which a wait timed out. */
} Queue;

ll2spv_status queue_create(Queue *queue, VkDevice device, ll2spv_error *error);
void queue_destroy(Queue *queue);

/* Fills a zeroed submission, which must be destroyed even if this fails. Destroying waits for it. */
ll2spv_status queue_create_submission(Queue *queue, Submission *submission, ll2spv_error *error);
void queue_destroy_submission(Queue *queue, Submission *submission);

/* The next three need the submission not to be pending. The first two add the barriers by which it sees all
 * earlier writes, and the host sees its own. */
ll2spv_status queue_begin(Queue *queue, Submission *submission, ll2spv_error *error);
ll2spv_status queue_end(Submission *submission, ll2spv_error *error);
ll2spv_status queue_submit(Queue *queue, Submission *submission, ll2spv_error *error);

/* Waits without limit if `timeout_ms` is 0. `submission` may be NULL. */
ll2spv_status queue_await(Queue *queue, Submission *submission, uint32_t timeout_ms, ll2spv_error *error);

/* Brings `is_pending` up to date without waiting. `submission` may be NULL. */
ll2spv_status queue_poll(Queue *queue, Submission *submission, ll2spv_error *error);

/* Fails while work that timed out is still running. */
ll2spv_status queue_check_overdue(Queue *queue, ll2spv_error *error);

/* Does that, then waits for everything. Call this before the host touches what submitted work may use... */
ll2spv_status queue_finish(Queue *queue, ll2spv_error *error);

/* ...and this, which waits even for overdue work, before destroying it. */
void queue_wait_idle(Queue *queue);

/* These go round what is recorded in `transfer`. It has run when the second returns. */
ll2spv_status queue_begin_transfer(Queue *queue, ll2spv_error *error);
ll2spv_status queue_finish_transfer(Queue *queue, ll2spv_error *error);

#endif
