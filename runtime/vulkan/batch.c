#include "batch.h"

#include "dispatch.h"
#include "timestamps.h"

#include <stdlib.h>

static ll2spv_status fill(ll2spv_batch *batch, const ll2spv_batch_options *given, ll2spv_error *error)
{
    ll2spv_batch_options options;
    TRY(status_copy_options(&options, sizeof options, given, error));
    if (options.flags & ~(uint32_t)LL2SPV_BATCH_TIMED)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "unknown batch flags in 0x%x", options.flags);
    TRY(queue_create_submission(&batch->device->queue, &batch->submission, error));
    batch->is_timed = options.flags & LL2SPV_BATCH_TIMED;
    return batch->is_timed ? timestamps_create(batch->device, &batch->timestamps, error) : LL2SPV_OK;
}

ll2spv_status ll2spv_batch_create(ll2spv_device *device, const ll2spv_batch_options *options,
                                  ll2spv_batch **batch, ll2spv_error *error)
{
    *batch = calloc(1, sizeof **batch);
    if (!*batch)
        return FAIL_OUT_OF_MEMORY(error);
    (*batch)->device = device;
    (*batch)->next = device->batches;
    device->batches = *batch;
    ll2spv_status status = fill(*batch, options, error);
    if (status != LL2SPV_OK) {
        ll2spv_batch_destroy(*batch);
        *batch = NULL;
    }
    return status;
}

static void note_failure(ll2spv_batch *batch, ll2spv_status status, const ll2spv_error *text)
{
    if (batch->failure != LL2SPV_OK)
        return;
    batch->failure = status;
    batch->failure_text = *text;
}

/* Each dispatch is asked, even after one has failed, so that none is left to blame its next run. */
static void collect_failures(ll2spv_batch *batch)
{
    for (const Use *use = batch->uses.first[USE_DISPATCH]; use && batch->is_unchecked; use = use->next) {
        ll2spv_error text;
        ll2spv_status status = ll2spv_dispatch_check_status(use->object, &text);
        if (status != LL2SPV_OK)
            note_failure(batch, status, &text);
    }
    batch->is_unchecked = false;
}

/* Waits for the batch and collects its failures. Reading them waits for all work, so we time that too. */
static ll2spv_status conclude(ll2spv_batch *batch, uint32_t timeout_ms, ll2spv_error *error)
{
    Queue *queue = &batch->device->queue;
    if (batch->is_unchecked)
        TRY(queue_await(queue, queue->latest, timeout_ms, error));
    TRY(queue_await(queue, &batch->submission, timeout_ms, error));
    collect_failures(batch);
    return LL2SPV_OK;
}

ll2spv_status batch_settle(ll2spv_batch *batch, ll2spv_error *error)
{
    TRY(queue_check_overdue(&batch->device->queue, error));
    return conclude(batch, 0, error);
}

ll2spv_status batch_rewind(ll2spv_batch *batch, bool is_timed, ll2spv_error *error)
{
    TRY(batch_settle(batch, error));
    if (is_timed && !batch->timestamps)
        TRY(timestamps_create(batch->device, &batch->timestamps, error));
    batch->is_timed = is_timed;
    batch->phase = BATCH_EMPTY;
    return LL2SPV_OK;
}

static ll2spv_status check_usable(const ll2spv_batch *batch, ll2spv_error *error)
{
    if (batch->spoiled_by)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the queued work can no longer run: %s", batch->spoiled_by);
    if (batch->phase == BATCH_BROKEN)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the driver failed to record the batch; reset it");
    return LL2SPV_OK;
}

ll2spv_status batch_open(ll2spv_batch *batch, ll2spv_error *error)
{
    TRY(check_usable(batch, error));
    if (batch->phase == BATCH_OPEN)
        return LL2SPV_OK;
    if (batch->phase != BATCH_EMPTY)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the batch has been submitted; reset it to queue more");
    TRY(queue_begin(&batch->device->queue, &batch->submission, error));
    if (batch->is_timed)
        timestamps_record_start(batch->submission.commands, batch->timestamps);
    batch->phase = BATCH_OPEN;
    batch->current = (Current){0};
    batch->stages = batch->writes = 0;
    return LL2SPV_OK;
}

static ll2spv_status close_commands(ll2spv_batch *batch, ll2spv_error *error)
{
    TRY(batch_open(batch, error));
    if (batch->is_timed)
        timestamps_record_end(batch->submission.commands, batch->timestamps);
    ll2spv_status status = queue_end(&batch->submission, error);
    batch->phase = status == LL2SPV_OK ? BATCH_CLOSED : BATCH_BROKEN;
    return status;
}

/* A dispatch has one place to report a failure, which must be read before another batch can write there. */
static ll2spv_status settle_sharers(const ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    for (ll2spv_batch *batch = dispatch->device->batches; batch; batch = batch->next) {
        if (batch->is_unchecked && uses_include(&batch->uses, dispatch))
            TRY(batch_settle(batch, error));
    }
    return LL2SPV_OK;
}

ll2spv_status ll2spv_batch_submit(ll2spv_batch *batch, ll2spv_error *error)
{
    TRY(check_usable(batch, error));
    TRY(batch_settle(batch, error));
    bool can_fail = false;
    for (const Use *use = batch->uses.first[USE_DISPATCH]; use; use = use->next) {
        const ll2spv_dispatch *dispatch = use->object;
        TRY(dispatch_check_addresses(dispatch, error));
        if (dispatch->can_fail)
            TRY(settle_sharers(dispatch, error));
        can_fail |= dispatch->can_fail;
    }
    if (batch->phase == BATCH_EMPTY || batch->phase == BATCH_OPEN)
        TRY(close_commands(batch, error));
    TRY(queue_submit(&batch->device->queue, &batch->submission, error));
    batch->phase = BATCH_SUBMITTED;
    batch->is_unchecked = can_fail;
    return LL2SPV_OK;
}

static ll2spv_status check_submitted(const ll2spv_batch *batch, ll2spv_error *error)
{
    if (batch->phase == BATCH_EMPTY || batch->phase == BATCH_SUBMITTED)
        return LL2SPV_OK;
    TRY(check_usable(batch, error));
    return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the batch has not been submitted");
}

ll2spv_status ll2spv_batch_poll(ll2spv_batch *batch, uint32_t *is_done, ll2spv_error *error)
{
    *is_done = 0;
    TRY(check_submitted(batch, error));
    TRY(queue_poll(&batch->device->queue, &batch->submission, error));
    *is_done = !batch->submission.is_pending;
    return LL2SPV_OK;
}

ll2spv_status ll2spv_batch_wait(ll2spv_batch *batch, uint32_t timeout_ms, double *device_seconds,
                                ll2spv_error *error)
{
    TRY(check_submitted(batch, error));
    if (device_seconds && (!batch->is_timed || batch->phase == BATCH_EMPTY))
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "only a submitted batch with LL2SPV_BATCH_TIMED has a time");
    TRY(conclude(batch, timeout_ms, error));
    ll2spv_status failure = batch->failure;
    batch->failure = LL2SPV_OK;
    if (failure != LL2SPV_OK)
        return FAIL(error, failure, "%s", batch->failure_text.message);
    return device_seconds ? timestamps_read(batch->device, batch->timestamps, device_seconds, error)
                          : LL2SPV_OK;
}

ll2spv_status ll2spv_batch_reset(ll2spv_batch *batch, ll2spv_error *error)
{
    TRY(batch_rewind(batch, batch->is_timed, error));
    uses_clear(&batch->uses, batch->device->handle);
    batch->spoiled_by = NULL;
    batch->failure = LL2SPV_OK;
    return LL2SPV_OK;
}

bool batches_have_queued(const ll2spv_dispatch *dispatch)
{
    for (const ll2spv_batch *batch = dispatch->device->batches; batch; batch = batch->next) {
        if (batch != dispatch->batch && batch->phase == BATCH_OPEN && !batch->spoiled_by &&
            uses_include(&batch->uses, dispatch))
            return true;
    }
    return false;
}

void batches_spoil(ll2spv_device *device, const void *object, const char *reason)
{
    queue_wait_idle(&device->queue); /* Any of it may reach the object by its address. */
    for (ll2spv_batch *batch = device->batches; batch; batch = batch->next) {
        if (batch->spoiled_by || !uses_include(&batch->uses, object))
            continue;
        collect_failures(batch); /* This is the last time that its dispatches are sure to exist. */
        batch->spoiled_by = reason;
    }
}

void ll2spv_batch_destroy(ll2spv_batch *batch)
{
    if (!batch)
        return;
    ll2spv_device *device = batch->device;
    (void)conclude(batch, 0, NULL); /* This fails when the device is lost, and then nothing is running. */
    ll2spv_batch **link = &device->batches;
    while (*link != batch)
        link = &(*link)->next;
    *link = batch->next;
    queue_destroy_submission(&device->queue, &batch->submission);
    uses_destroy(&batch->uses, device->handle);
    vkDestroyQueryPool(device->handle, batch->timestamps, NULL);
    free(batch);
}
