/* Queues commands in a batch. Each does all that can fail before it records anything.
 *
 * There is a barrier before every command but the first. What two commands have in common cannot be known,
 * since a module may reach any buffer through an address. */
#include "batch.h"
#include "buffer.h"
#include "dispatch.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Work {
    VkPipelineStageFlags stage;
    VkAccessFlags reads, writes;
} Work;

static const Work computing = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT,
                               VK_ACCESS_SHADER_WRITE_BIT};
static const Work transferring = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
                                  VK_ACCESS_TRANSFER_WRITE_BIT};

static void order_after_the_rest(ll2spv_batch *batch, const Work *work)
{
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = batch->writes,
                               .dstAccessMask = work->reads | work->writes};
    if (batch->stages)
        vkCmdPipelineBarrier(batch->submission.commands, batch->stages, work->stage, 0, 1, &barrier, 0, NULL,
                             0, NULL);
    batch->stages |= work->stage;
    batch->writes |= work->writes;
}

ll2spv_status ll2spv_batch_dispatch(ll2spv_batch *batch, ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    VkDescriptorSet set = VK_NULL_HANDLE;
    if (!dispatch || dispatch->device != batch->device)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the batch needs a dispatch of its own device");
    TRY(batch_open(batch, error));
    TRY(dispatch_prepare(dispatch, error));
    TRY(uses_add_dispatch(&batch->uses, dispatch, &set, error));
    Work work = computing;
    work.reads |= dispatch->module->has_uniform_buffers ? VK_ACCESS_UNIFORM_READ_BIT : 0;
    order_after_the_rest(batch, &work);
    dispatch_record_prepared(dispatch, set, batch->submission.commands, &batch->current);
    return LL2SPV_OK;
}

static ll2spv_status check_range(const ll2spv_batch *batch, const ll2spv_buffer *buffer, size_t offset,
                                 size_t size, ll2spv_error *error)
{
    if (!buffer)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "a buffer to copy or fill is NULL");
    if (buffer->device != batch->device)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the batch needs a buffer of its own device");
    return buffer_check_range(buffer, offset, size, error);
}

ll2spv_status ll2spv_batch_copy(ll2spv_batch *batch, ll2spv_buffer *to, size_t to_offset, ll2spv_buffer *from,
                                size_t from_offset, size_t size, ll2spv_error *error)
{
    TRY(check_range(batch, to, to_offset, size, error));
    TRY(check_range(batch, from, from_offset, size, error));
    VkBufferCopy region = {from->range.offset + from_offset, to->range.offset + to_offset, size};
    if (from->range.buffer == to->range.buffer && region.srcOffset < region.dstOffset + size &&
        region.dstOffset < region.srcOffset + size)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "a copy's source and destination must not overlap");
    TRY(batch_open(batch, error));
    if (!size) /* Vulkan does not allow that. */
        return LL2SPV_OK;
    TRY(uses_add_buffer(&batch->uses, to, error));
    TRY(uses_add_buffer(&batch->uses, from, error));
    order_after_the_rest(batch, &transferring);
    vkCmdCopyBuffer(batch->submission.commands, from->range.buffer, to->range.buffer, 1, &region);
    return LL2SPV_OK;
}

static ll2spv_status queue_variables(ll2spv_batch *batch, const VariableCopies *copies, ll2spv_error *error)
{
    if (!copies->count)
        return LL2SPV_OK;
    TRY(uses_borrow_buffer(&batch->uses, copies->to, error));
    TRY(uses_borrow_buffer(&batch->uses, copies->from, error));
    order_after_the_rest(batch, &transferring);
    vkCmdCopyBuffer(batch->submission.commands, copies->from->range.buffer, copies->to->range.buffer,
                    copies->count, copies->regions);
    return LL2SPV_OK;
}

ll2spv_status ll2spv_batch_copy_variables(ll2spv_batch *batch, ll2spv_dispatch *to, ll2spv_dispatch *from,
                                          ll2spv_error *error)
{
    if (!to || !from || to->device != batch->device || from->device != batch->device)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the batch needs two dispatches of its own device");
    TRY(batch_open(batch, error));
    VariableCopies copies = {0};
    ll2spv_status status = to == from ? LL2SPV_OK : dispatch_plan_variable_copies(to, from, &copies, error);
    if (status == LL2SPV_OK)
        status = queue_variables(batch, &copies, error);
    free(copies.regions);
    return status;
}

ll2spv_status ll2spv_batch_fill(ll2spv_batch *batch, ll2spv_buffer *buffer, size_t offset, size_t size,
                                uint32_t word, ll2spv_error *error)
{
    TRY(check_range(batch, buffer, offset, size, error));
    VkDeviceSize start = buffer->range.offset + offset;
    if (start % sizeof word || size % sizeof word)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                    "a fill takes whole words, not %zu bytes from byte %" PRIu64 " of the whole buffer", size,
                    start);
    TRY(batch_open(batch, error));
    if (!size)
        return LL2SPV_OK;
    TRY(uses_add_buffer(&batch->uses, buffer, error));
    order_after_the_rest(batch, &transferring);
    vkCmdFillBuffer(batch->submission.commands, buffer->range.buffer, start, size, word);
    return LL2SPV_OK;
}
