#include "slices.h"

#include <stdbool.h>

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint64_t count_invocations(const Slices *slices, const Grid *grid)
{
    uint64_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= smaller(slices->spans[axis], grid->global[axis]);
    return count;
}

Slices slices_plan(const Interface *interface, const Grid *grid, uint64_t most_bytes)
{
    const Resource *scratch = interface_at_binding(interface, BINDING_SCRATCH);
    uint64_t stride = scratch && scratch->place_specialization != NO_NUMBER ? scratch->stride : 0;
    Slices slices = {.spans = {WHOLE_SPAN, WHOLE_SPAN, WHOLE_SPAN}};
    for (int axis = 3; axis-- > 0;) {
        uint32_t *span = &slices.spans[axis];
        while (stride * count_invocations(&slices, grid) > most_bytes && *span / 2 >= grid->local[axis])
            *span /= 2;
        slices.groups[axis] = *span >= grid->global[axis] ? grid->groups[axis] : *span / grid->local[axis];
    }
    slices.invocations = count_invocations(&slices, grid);
    return slices;
}

/* Moves to the next slice, with x fastest. Returns false after the last. */
static bool advance(uint32_t first[3], const Slices *slices, const Grid *grid)
{
    for (int axis = 0; axis < 3; axis++) {
        first[axis] += slices->groups[axis];
        if (first[axis] < grid->groups[axis])
            return true;
        first[axis] = 0;
    }
    return false;
}

void slices_record(const Slices *slices, const Grid *grid, VkCommandBuffer commands)
{
    static const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT,
    };
    for (uint32_t first[3] = {0};;) {
        uint32_t count[3];
        for (int axis = 0; axis < 3; axis++)
            count[axis] = smaller(slices->groups[axis], grid->groups[axis] - first[axis]);
        if (!first[0] && !first[1] && !first[2]) /* A base can cost a driver more commands, even at 0. */
            vkCmdDispatch(commands, count[0], count[1], count[2]);
        else
            vkCmdDispatchBase(commands, first[0], first[1], first[2], count[0], count[1], count[2]);
        if (!advance(first, slices, grid))
            return;
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                             VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    }
}
