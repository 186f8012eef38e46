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

/* A descriptor's offset must be aligned, so a part that starts elsewhere is bound from a little before. */
static VkDescriptorBufferInfo align_start(const ll2spv_buffer *buffer, VkDescriptorBufferInfo range)
{
    VkDeviceSize excess =
        range.offset % buffer->device->physical.properties.limits.minStorageBufferOffsetAlignment;
    if (range.offset < buffer->whole->range.offset + excess)
        return range;
    return (VkDescriptorBufferInfo){range.buffer, range.offset - excess, range.range + excess};
}

/* Widens the range over each parameter that shares memory with it, among those whose addresses the module can
 * see, and takes the identity of the first. Parts of one buffer count even if they lie apart, as pointers
 * into one array do, so `reach` covers their whole buffers. Returns whether that grew, which may make it
 * overlap more. */
static bool join_sharers(const ll2spv_dispatch *dispatch, VkDescriptorBufferInfo *reach, Pointee *pointee)
{
    const Interface *interface = &dispatch->module->interface;
    VkDeviceSize size = reach->range;
    for (uint32_t i = interface->resource_count; i-- > 0;) {
        const ll2spv_buffer *buffer = dispatch->settings[i].buffer;
        if (!interface->resources[i].identity || !buffer || !overlap(*reach, buffer->whole->range))
            continue;
        *reach = cover(*reach, buffer->whole->range);
        pointee->range = cover(pointee->range, buffer->range);
        pointee->identity = interface->resources[i].identity;
    }
    return reach->range != size;
}

Pointee pointers_find(const ll2spv_dispatch *dispatch, uint32_t index)
{
    const Setting *setting = &dispatch->settings[index];
    uint32_t identity = dispatch->module->interface.resources[index].identity;
    if (!setting->buffer)
        return (Pointee){.identity = setting->is_set ? 0 : identity};
    Pointee pointee = {.range = setting->buffer->range, .identity = identity};
    VkDescriptorBufferInfo reach = setting->buffer->whole->range;
    for (bool has_grown = identity; has_grown;)
        has_grown = join_sharers(dispatch, &reach, &pointee);
    pointee.range = align_start(setting->buffer, pointee.range);
    pointee.offset = setting->buffer->range.offset - pointee.range.offset + setting->offset;
    return pointee;
}
