#include "pointers.h"

#include "buffer.h"

static bool overlap(VkDescriptorBufferInfo a, VkDescriptorBufferInfo b)
{
    return a.buffer == b.buffer && a.offset < b.offset + b.range && b.offset < a.offset + a.range;
}

static VkDescriptorBufferInfo cover(VkDescriptorBufferInfo a, VkDescriptorBufferInfo b)
{
    VkDeviceSize start = a.offset < b.offset ? a.offset : b.offset;
    VkDeviceSize end = a.offset + a.range > b.offset + b.range ? a.offset + a.range : b.offset + b.range;
    return (VkDescriptorBufferInfo){a.buffer, start, end - start};
}

/* Widens the range over each that overlaps it among the parameters whose addresses the module can see, and
 * takes the identity of the first. Returns whether it grew, which may make it overlap more. */
static bool join_overlapping(const ll2spv_dispatch *dispatch, Pointee *pointee)
{
    const Interface *interface = &dispatch->module->interface;
    VkDeviceSize size = pointee->range.range;
    for (uint32_t i = interface->resource_count; i-- > 0;) {
        const ll2spv_buffer *buffer = dispatch->settings[i].buffer;
        if (!interface->resources[i].identity || !buffer || !overlap(pointee->range, buffer->range))
            continue;
        pointee->range = cover(pointee->range, buffer->range);
        pointee->identity = interface->resources[i].identity;
    }
    return pointee->range.range != size;
}

Pointee pointers_find(const ll2spv_dispatch *dispatch, uint32_t index)
{
    const Setting *setting = &dispatch->settings[index];
    uint32_t identity = dispatch->module->interface.resources[index].identity;
    if (!setting->buffer)
        return (Pointee){.identity = setting->is_set ? 0 : identity};
    Pointee pointee = {.range = setting->buffer->range, .identity = identity};
    for (bool has_grown = identity; has_grown;)
        has_grown = join_overlapping(dispatch, &pointee);
    pointee.offset = setting->buffer->range.offset - pointee.range.offset + setting->offset;
    return pointee;
}
