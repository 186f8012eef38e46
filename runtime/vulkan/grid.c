#include "grid.h"

#include "status.h"

#include <assert.h>
#include <stdbool.h>

/* Divisors are first sought up to this many invocations, which fills every GPU's lanes without running short
 * of registers. */
enum { PREFERRED_INVOCATIONS = 256, WIDEST_SOFTWARE_VECTOR = 16 };

static const char axis_names[] = "xyz";

static const VkPhysicalDeviceLimits typical_limits = {
    .maxComputeWorkGroupInvocations = 1024,
    .maxComputeWorkGroupSize = {1024, 1024, 64},
    .maxComputeWorkGroupCount = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
};

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t divide_rounding_up(uint32_t dividend, uint32_t divisor)
{
    return dividend / divisor + (dividend % divisor != 0);
}

static ll2spv_status take_global_size(Grid *grid, const uint32_t *global, ll2spv_error *error)
{
    if (grid->dimensions < 1 || grid->dimensions > 3)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "a dispatch has 1 to 3 dimensions, not %u",
                    grid->dimensions);
    uint64_t invocations = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t size = axis < grid->dimensions ? global[axis] : 1;
        if (size == 0 || size > INT32_MAX)
            return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                        "the global size in %c is %u; it must be from 1 to 2^31 - 1", axis_names[axis], size);
        invocations *= size;
        if (invocations > UINT32_MAX)
            return FAIL(error, LL2SPV_ERROR_ARGUMENT, "a dispatch must have fewer than 2^32 invocations");
        grid->global[axis] = size;
    }
    grid->invocations = (uint32_t)invocations;
    return LL2SPV_OK;
}

/* Takes the size that the caller gives, that the module requires, or both. */
static ll2spv_status take_local_size(Grid *grid, const uint32_t *given, const uint32_t required[3],
                                     ll2spv_error *error)
{
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t size = required[axis];
        if (given)
            size = axis < grid->dimensions ? given[axis] : 1;
        if (required[0] && size != required[axis])
            return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the module requires a local size of %u,%u,%u",
                        required[0], required[1], required[2]);
        if (size == 0 || grid->global[axis] % size != 0)
            return FAIL(error, LL2SPV_ERROR_ARGUMENT,
                        "the global size in %c, %u, is not a multiple of the %slocal size, %u",
                        axis_names[axis], grid->global[axis], required[0] ? "required " : "", size);
        grid->local[axis] = size;
    }
    return LL2SPV_OK;
}

static bool fits_one_group(const uint32_t size[3], const VkPhysicalDeviceLimits *limits)
{
    for (int axis = 0; axis < 3; axis++) {
        if (size[axis] > limits->maxComputeWorkGroupSize[axis])
            return false;
    }
    return (uint64_t)size[0] * size[1] * size[2] <= limits->maxComputeWorkGroupInvocations;
}

/* Returns the largest divisor of `size` up to `preferred`. If that is below `least`, returns the smallest
 * from `least` to `most` instead, should there be one. */
static uint32_t choose_divisor(uint32_t size, uint32_t preferred, uint32_t least, uint32_t most)
{
    uint32_t divisor = preferred;
    while (size % divisor != 0)
        divisor--;
    for (uint32_t larger = least; divisor < least && larger <= most; larger++) {
        if (size % larger == 0)
            return larger;
    }
    return divisor;
}

/* Lavapipe 22 runs the spare lanes of a group's last vector with their loads and stores disabled. A loop
 * whose counter is in a buffer never ends for them, and uses up the passes that it allows the real
 * invocations. Surplus invocations in their place leave at once. */
static void fill_vectors(Grid *grid, const VkPhysicalDeviceLimits *limits)
{
    uint32_t padded[3] = {grid->local[0], grid->local[1], grid->local[2]};
    while (padded[0] * padded[1] * padded[2] % WIDEST_SOFTWARE_VECTOR != 0)
        padded[0]++;
    if (fits_one_group(padded, limits))
        grid->local[0] = padded[0];
}

/* Each axis in turn takes what it can of the invocations that the earlier ones have left. */
static void choose_local_size(Grid *grid, bool partial_groups, const VkPhysicalDeviceLimits *limits)
{
    bool one_group = fits_one_group(grid->global, limits);
    uint32_t allowed = limits->maxComputeWorkGroupInvocations;
    uint32_t wanted = partial_groups ? DEFAULT_LOCAL_X : PREFERRED_INVOCATIONS;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t size = grid->global[axis];
        uint32_t least = divide_rounding_up(size, limits->maxComputeWorkGroupCount[axis]);
        uint32_t most = smaller(limits->maxComputeWorkGroupSize[axis], allowed);
        uint32_t preferred = wanted ? smaller(wanted, most) : 1;

        if (one_group || size <= preferred)
            grid->local[axis] = size;
        else if (partial_groups && axis == 0)
            grid->local[axis] = smaller(most, preferred * divide_rounding_up(least, preferred));
        else
            grid->local[axis] = choose_divisor(size, preferred, least, most);
        assert(grid->local[axis] > 0);
        allowed /= grid->local[axis];
        wanted /= grid->local[axis];
    }
    if (partial_groups)
        fill_vectors(grid, limits);
}

static ll2spv_status count_groups(Grid *grid, const VkPhysicalDeviceLimits *limits, ll2spv_error *error)
{
    const uint32_t *most = limits->maxComputeWorkGroupSize;
    if (!fits_one_group(grid->local, limits))
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                    "the local size %u,%u,%u is past the device's limit of %u,%u,%u and %u invocations",
                    grid->local[0], grid->local[1], grid->local[2], most[0], most[1], most[2],
                    limits->maxComputeWorkGroupInvocations);
    for (int axis = 0; axis < 3; axis++) {
        grid->groups[axis] = divide_rounding_up(grid->global[axis], grid->local[axis]);
        if (grid->groups[axis] > limits->maxComputeWorkGroupCount[axis])
            return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                        "the dispatch needs %u groups of %u in %c; the device allows %u", grid->groups[axis],
                        grid->local[axis], axis_names[axis], limits->maxComputeWorkGroupCount[axis]);
    }
    return LL2SPV_OK;
}

/* An AMD shader has its local size built into its arithmetic, and tells only the product. */
static ll2spv_status take_counted_size(Grid *grid, const uint32_t *given, uint32_t count, ll2spv_error *error)
{
    const uint32_t row[3] = {count, 1, 1};
    if (given || grid->dimensions == 1)
        TRY(take_local_size(grid, given ? given : row, (const uint32_t[3]){0}, error));
    if ((uint64_t)grid->local[0] * grid->local[1] * grid->local[2] != count)
        return FAIL(
            error, LL2SPV_ERROR_ARGUMENT,
            "the shader was compiled for groups of %u invocations; give the local size that its source has",
            count);
    return LL2SPV_OK;
}

ll2spv_status grid_plan(const Interface *interface, const VkPhysicalDeviceLimits *limits, uint32_t dimensions,
                        const uint32_t *global, const uint32_t *local, Grid *grid, ll2spv_error *error)
{
    if (!limits)
        limits = &typical_limits;
    Grid planned = {.dimensions = dimensions};
    TRY(take_global_size(&planned, global, error));
    if (interface->group_invocations && !interface->local_size[0])
        TRY(take_counted_size(&planned, local, interface->group_invocations, error));
    else if (local || interface->local_size[0])
        TRY(take_local_size(&planned, local, interface->local_size, error));
    else
        choose_local_size(&planned, interface->partial_groups, limits);
    TRY(count_groups(&planned, limits, error));
    *grid = planned;
    return LL2SPV_OK;
}

ll2spv_status grid_check_offset(const Grid *grid, const uint32_t offset[3], ll2spv_error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        if ((uint64_t)offset[axis] + grid->global[axis] - 1 > INT32_MAX)
            return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the global offset %u takes ids in %c to 2^31 or more",
                        offset[axis], "xyz"[axis]);
    }
    return LL2SPV_OK;
}
