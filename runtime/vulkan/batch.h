/* A batch is one command buffer. commands.c records into it as each command is queued, and batch.c takes it
 * through the rest of its life. A dispatch that is run by itself has a batch of its own. */
#ifndef LL2SPV_RUNTIME_VULKAN_BATCH_H
#define LL2SPV_RUNTIME_VULKAN_BATCH_H

#include "pipeline.h"
#include "uses.h"

typedef enum BatchPhase {
    BATCH_EMPTY,
    BATCH_OPEN,     /* It is being recorded. */
    BATCH_BROKEN,   /* The driver could not finish recording it. */
    BATCH_CLOSED,   /* It has been recorded, but Vulkan did not accept it. */
    BATCH_SUBMITTED /* Once or more. */
} BatchPhase;

struct ll2spv_batch {
    ll2spv_batch *next; /* In the device's list. */
    ll2spv_device *device;
    Submission submission;
    Uses uses;
    BatchPhase phase;
    const char *spoiled_by; /* NULL, or why its commands must not run. */
    bool is_timed;
    VkQueryPool timestamps; /* Created when first needed. */

    /* While it is open: what is bound, and the stages and the writes of its commands so far. */
    Current current;
    VkPipelineStageFlags stages;
    VkAccessFlags writes;

    bool is_unchecked; /* It was submitted with dispatches that can fail, which have not been asked since. */
    ll2spv_status failure; /* The first that they have told of since the last wait. */
    ll2spv_error failure_text;
};

/* Makes sure that commands can be recorded. */
ll2spv_status batch_open(ll2spv_batch *batch, ll2spv_error *error);

/* Waits for the batch and collects its failures, but does not hang on work that has timed out. */
ll2spv_status batch_settle(ll2spv_batch *batch, ll2spv_error *error);

/* Drops the batch's commands, but keeps what they used, and so its descriptor sets. */
ll2spv_status batch_rewind(ll2spv_batch *batch, bool is_timed, ll2spv_error *error);

/* Whether an application's batch has the dispatch, and is still being recorded. */
bool batches_have_queued(const ll2spv_dispatch *dispatch);

/* Call this before destroying an object, or changing it in a way that recorded commands cannot follow. It
 * waits for all submitted work. `reason` is a literal. */
void batches_spoil(ll2spv_device *device, const void *object, const char *reason);

#endif
