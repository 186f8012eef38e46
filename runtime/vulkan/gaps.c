#include "gaps.h"

#include <stdlib.h>
#include <string.h>

static ll2spv_status reserve(Gaps *gaps, size_t count, ll2spv_error *error)
{
    if (count <= gaps->capacity)
        return LL2SPV_OK;
    Extent *list = realloc(gaps->list, 2 * count * sizeof *list);
    if (!list)
        return FAIL_OUT_OF_MEMORY(error);
    gaps->list = list;
    gaps->capacity = 2 * count;
    return LL2SPV_OK;
}

/* Puts those of the two extents that are not empty in place of the gaps from `first` up to `end`. */
static void replace(Gaps *gaps, size_t first, size_t end, Extent lower, Extent upper)
{
    bool has_lower = lower.start < lower.end;
    bool has_upper = upper.start < upper.end;
    size_t rest = first + has_lower + has_upper;
    memmove(gaps->list + rest, gaps->list + end, (gaps->count - end) * sizeof(Extent));
    gaps->count = rest + gaps->count - end;
    if (has_lower)
        gaps->list[first] = lower;
    if (has_upper)
        gaps->list[rest - 1] = upper;
}

ll2spv_status gaps_create(Gaps *gaps, VkDeviceSize size, ll2spv_error *error)
{
    TRY(reserve(gaps, 1, error));
    replace(gaps, 0, 0, (Extent){0, size}, (Extent){0});
    return LL2SPV_OK;
}

void gaps_destroy(Gaps *gaps)
{
    free(gaps->list);
}

bool gaps_find(const Gaps *gaps, VkDeviceSize size, VkDeviceSize alignment, Extent *found)
{
    for (size_t i = 0; i < gaps->count; i++) {
        VkDeviceSize start = (gaps->list[i].start + alignment - 1) & ~(alignment - 1);
        *found = (Extent){start, start + size};
        if (found->end <= gaps->list[i].end)
            return true;
    }
    return false;
}

/* The position of the first gap that ends at or after `offset`. */
static size_t first_reaching(const Gaps *gaps, VkDeviceSize offset)
{
    size_t index = 0;
    while (index < gaps->count && gaps->list[index].end < offset)
        index++;
    return index;
}

ll2spv_status gaps_take(Gaps *gaps, Extent extent, ll2spv_error *error)
{
    /* There is at most one more gap than there are extents between them. */
    TRY(reserve(gaps, gaps->taken_count + 2, error));
    size_t index = first_reaching(gaps, extent.end);
    Extent gap = gaps->list[index];
    replace(gaps, index, index + 1, (Extent){gap.start, extent.start}, (Extent){extent.end, gap.end});
    gaps->taken_count++;
    return LL2SPV_OK;
}

void gaps_give_back(Gaps *gaps, Extent extent)
{
    size_t first = first_reaching(gaps, extent.start);
    size_t end = first;
    if (end < gaps->count && gaps->list[end].end == extent.start)
        extent.start = gaps->list[end++].start;
    if (end < gaps->count && gaps->list[end].start == extent.end)
        extent.end = gaps->list[end++].end;
    replace(gaps, first, end, extent, (Extent){0});
    gaps->taken_count--;
}
