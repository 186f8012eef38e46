/* Holds the allocator of ranges against a map of every byte, through random takings and givings back. */
#include "runtime/vulkan/gaps.h"
#include "support.h"

enum { BLOCK_BYTES = 1000, SLOTS = 60, STEPS = 20000 };

static uint32_t random_below(uint32_t *state, uint32_t limit)
{
    *state = *state * 1664525 + 1013904223;
    return (*state >> 16) % limit;
}

/* Returns the lowest start that would do, or BLOCK_BYTES. */
static VkDeviceSize first_fit(const bool *is_taken, uint32_t size, uint32_t alignment)
{
    for (uint32_t start = 0; start + size <= BLOCK_BYTES; start += alignment) {
        uint32_t length = 0;
        while (length < size && !is_taken[start + length])
            length++;
        if (length == size)
            return start;
    }
    return BLOCK_BYTES;
}

static void mark(bool *is_taken, Extent extent, bool value)
{
    for (VkDeviceSize i = extent.start; i < extent.end; i++)
        is_taken[i] = value;
}

int main(void)
{
    Gaps gaps = {0};
    Extent slots[SLOTS] = {{0}};
    bool is_taken[BLOCK_BYTES] = {false};
    uint32_t state = 1;
    unsigned refusals = 0;
    EXPECT_OK(gaps_create(&gaps, BLOCK_BYTES, &error));
    for (int step = 0; step < STEPS; step++) {
        Extent *slot = &slots[random_below(&state, SLOTS)];
        uint32_t size = 1 + random_below(&state, 60);
        uint32_t alignment = 1U << random_below(&state, 5);
        if (slot->end) {
            gaps_give_back(&gaps, *slot);
            mark(is_taken, *slot, false);
            *slot = (Extent){0};
        } else if (gaps_find(&gaps, size, alignment, slot)) {
            EXPECT(slot->start == first_fit(is_taken, size, alignment) && slot->end == slot->start + size);
            EXPECT_OK(gaps_take(&gaps, *slot, &error));
            mark(is_taken, *slot, true);
        } else {
            EXPECT(first_fit(is_taken, size, alignment) == BLOCK_BYTES);
            *slot = (Extent){0};
            refusals++;
        }
        EXPECT(gaps.count <= gaps.capacity);
    }
    EXPECT(refusals > 0);
    gaps_destroy(&gaps);
    return 0;
}
