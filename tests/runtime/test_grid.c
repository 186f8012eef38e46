/* The division into work-groups, on the least that Vulkan guarantees and with no device. */
#include "runtime/vulkan/grid.h"
#include "support.h"

#include <string.h>

static const VkPhysicalDeviceLimits least = {
    .maxComputeWorkGroupInvocations = 128,
    .maxComputeWorkGroupSize = {128, 128, 64},
    .maxComputeWorkGroupCount = {65535, 65535, 65535},
};

static void chooses_local_sizes(void)
{
    static const struct {
        const VkPhysicalDeviceLimits *limits;
        uint32_t partial_groups;
        uint32_t global[3], local[3], groups[3];
    } cases[] = {
        {NULL, 0, {1000, 1, 1}, {1000, 1, 1}, {1, 1, 1}},
        {NULL, 1, {10, 10, 10}, {10, 10, 10}, {1, 1, 1}},
        {NULL, 1, {1, 1, 1}, {16, 1, 1}, {1, 1, 1}},
        {NULL, 1, {1025, 1, 1}, {64, 1, 1}, {17, 1, 1}},
        {NULL, 1, {2, 1000, 1}, {16, 25, 1}, {1, 40, 1}},
        {NULL, 0, {4096, 1, 1}, {256, 1, 1}, {16, 1, 1}},
        {NULL, 0, {1031, 1, 1}, {1, 1, 1}, {1031, 1, 1}},
        {NULL, 0, {48, 48, 1}, {48, 4, 1}, {1, 12, 1}},
        {NULL, 0, {1, 1, 128}, {1, 1, 64}, {1, 1, 2}},
        {&least, 0, {1000, 1, 1}, {125, 1, 1}, {8, 1, 1}},
        {&least, 1, {5000000, 1, 1}, {128, 1, 1}, {39063, 1, 1}}, /* Too many groups of 64. */
        {&least, 1, {64, 100000, 1}, {64, 2, 1}, {1, 50000, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Interface interface = {.partial_groups = cases[i].partial_groups};
        Grid grid;
        EXPECT_OK(grid_plan(&interface, cases[i].limits, 3, cases[i].global, NULL, &grid, &error));
        EXPECT(memcmp(grid.local, cases[i].local, sizeof grid.local) == 0);
        EXPECT(memcmp(grid.groups, cases[i].groups, sizeof grid.groups) == 0);
    }
}

static ll2spv_status plan(const Interface *interface, uint32_t dimensions, const uint32_t *global,
                          const uint32_t *local)
{
    Grid grid;
    return grid_plan(interface, &least, dimensions, global, local, &grid, &error);
}

#define SIZE(...) ((const uint32_t[]){__VA_ARGS__})

static void refuses_wrong_sizes(void)
{
    const Interface *any = &(Interface){.partial_groups = 1};
    EXPECT_REFUSED(plan(any, 0, SIZE(1), NULL), ARGUMENT, "1 to 3 dimensions");
    EXPECT_REFUSED(plan(any, 2, SIZE(1, 0), NULL), ARGUMENT, "global size in y is 0");
    EXPECT_REFUSED(plan(any, 1, SIZE(1u << 31), NULL), ARGUMENT, "2^31");
    EXPECT_REFUSED(plan(any, 2, SIZE(65536, 65536), NULL), ARGUMENT, "2^32");
    EXPECT_REFUSED(plan(any, 1, SIZE(10), SIZE(4)), ARGUMENT, "10, is not a multiple of the local size, 4");
    EXPECT_REFUSED(plan(any, 1, SIZE(10), SIZE(0)), ARGUMENT, "not a multiple");
    EXPECT_REFUSED(plan(any, 2, SIZE(16, 16), SIZE(16, 16)), UNSUPPORTED, "128 invocations");
    EXPECT_REFUSED(plan(any, 1, SIZE(65536), SIZE(1)), UNSUPPORTED, "65536 groups");
    EXPECT_REFUSED(plan(&(Interface){0}, 1, SIZE(65537), NULL), UNSUPPORTED, "65537 groups of 1");

    const Interface *required = &(Interface){.local_size = {8, 2, 1}};
    EXPECT_OK(plan(required, 2, SIZE(16, 2), SIZE(8, 2)));
    EXPECT_REFUSED(plan(required, 2, SIZE(16, 2), SIZE(4, 2)), ARGUMENT, "requires a local size of 8,2,1");
    EXPECT_REFUSED(plan(required, 1, SIZE(16), NULL), ARGUMENT, "required local size, 2");
}

int main(void)
{
    chooses_local_sizes();
    refuses_wrong_sizes();
    return 0;
}
