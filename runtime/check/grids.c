/* The size of the dispatch. Where the job leaves it open, there are several to try, since a kernel may count
 * on a size of work-group that it does not state, and one group cannot show a fault in what tells groups
 * apart. */
#include <string.h>

#include "check/state.h"
#include "vulkan/module_interface.h"

enum { MOST_GROUP_SIZES = 6, MOST_GROUP_BYTES = 1 << 30 };

/* By dimensions. The first of each is the default. */
static const uint32_t group_sizes[3][MOST_GROUP_SIZES][3] = {
    {{64, 1, 1}, {256, 1, 1}, {128, 1, 1}, {32, 1, 1}, {512, 1, 1}, {1024, 1, 1}},
    {{8, 8, 1}, {16, 16, 1}, {32, 8, 1}, {32, 32, 1}, {64, 1, 1}},
    {{4, 4, 4}, {8, 8, 4}, {8, 8, 8}, {16, 16, 1}, {64, 1, 1}},
};

/* For a kernel that works with none of those, from the likeliest and cheapest. One that uses cooperative
 * groups reads three axes whatever its shape. */
static const uint16_t rare_sizes[][3] = {
    {32, 4, 1}, {32, 2, 1},  {32, 1, 1},  {256, 1, 1}, {128, 1, 1}, {512, 1, 1}, {1024, 1, 1}, {32, 8, 1},
    {16, 8, 1}, {16, 4, 1},  {8, 8, 1},   {8, 4, 1},   {8, 16, 1},  {4, 4, 1},   {16, 1, 1},   {8, 1, 1},
    {4, 1, 1},  {8, 4, 2},   {8, 4, 4},   {64, 2, 1},  {64, 4, 1},  {8, 32, 1},  {192, 1, 1},  {384, 1, 1},
    {96, 1, 1}, {160, 1, 1}, {224, 1, 1}, {320, 1, 1}, {4, 8, 8},   {32, 2, 2},  {16, 4, 4},   {32, 16, 1},
    {64, 8, 1}, {640, 1, 1}, {768, 1, 1}, {32, 4, 4},  {4, 8, 32}};

/* It differs by axis, and is no multiple of a group's size. */
static const uint32_t other_offset[3] = {5, 3, 2};

static const Interface *dispatched_interface(const Check *check)
{
    return check->module ? module_interface(check->module) : check->interface;
}

static ll2spv_status add_grid(Check *check, uint32_t dimensions, const uint32_t *global,
                              const uint32_t *local, ll2spv_error *error)
{
    const VkPhysicalDeviceLimits *limits =
        check->module ? &ll2spv_device_get_info(check->device)->properties->limits : NULL;
    ll2spv_status status = grid_plan(dispatched_interface(check), limits, dimensions, global, local,
                                     &check->grids[check->grid_count], error);
    check->grid_count += status == LL2SPV_OK;
    return status;
}

static void add_given_grid(Check *check)
{
    const ll2spv_check_job *job = &check->job;
    const Interface *interface = dispatched_interface(check);
    const uint32_t row[3] = {interface->group_invocations};
    const uint32_t *group = job->local[0]              ? job->local
                            : interface->local_size[0] ? interface->local_size
                                                       : row;
    uint32_t global[3];
    uint32_t local[3];
    uint32_t dimensions = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        local[axis] = MAXIMUM(group[axis], 1);
        global[axis] = job->global[0] ? MAXIMUM(job->global[axis], 1) : local[axis];
        dimensions = job->global[axis] || job->local[axis] || local[axis] > 1 ? axis + 1 : dimensions;
    }
    /* By default, an invocation for each texel of the image that is written. */
    for (uint32_t axis = 0; check->canvas && !job->global[0] && axis < 3; axis++) {
        uint32_t extent = axis == texture_dimensions(check->canvas->shape) ? check->canvas->slices
                                                                           : check->canvas->size[axis];
        global[axis] = (uint32_t)round_up(extent, local[axis]);
        dimensions = extent > 1 ? MAXIMUM(dimensions, axis + 1) : dimensions;
    }
    /* Otherwise whole groups: as many as fill the usual count in x, or else one. */
    if (!job->global[0] && !check->canvas && interface->default_global % local[0] == 0)
        global[0] = MAXIMUM(interface->default_global, local[0]);
    ll2spv_error error;
    check_require(check, add_grid(check, dimensions, global, job->local[0] ? local : NULL, &error), &error);
}

uint32_t grids_spare_workgroup_bytes(const Check *check, const uint32_t local[3])
{
    if (!check->module)
        return UINT32_MAX;
    const Interface *interface = dispatched_interface(check);
    uint64_t used =
        interface->workgroup_bytes + (uint64_t)interface->workgroup_stride * local[0] * local[1] * local[2];
    uint32_t most = ll2spv_device_get_info(check->device)->properties->limits.maxComputeSharedMemorySize;
    return used < most ? most - (uint32_t)used : 0;
}

uint64_t grids_reference_bytes(const Check *check, const uint32_t local[3])
{
    return check->invocation_bytes * local[0] * local[1] * local[2];
}

/* With barriers, the reference keeps the values of a whole group at once. The largest function decides. */
static uint64_t estimate_invocation_bytes(const Entry *entry)
{
    uint64_t most = 0;
    for (uint32_t i = 0; entry && entry->has_barrier && i < entry->functions.count; i++) {
        const IrBlockList *blocks = &entry->functions.items[i]->function->blocks;
        uint64_t values = 0;
        for (uint32_t j = 0; j < blocks->count; j++) {
            IR_EACH_INSTRUCTION (instruction, blocks->items[j])
                values += instruction->type->scalar_count;
        }
        most = MAXIMUM(most, values);
    }
    return most * sizeof(Cell);
}

/* Along each axis on which the entry tells groups apart. A grid that either side cannot run is skipped. */
static void add_groups(Check *check, const uint32_t size[3], uint32_t count)
{
    uint32_t dimensions = check->entry->dimensions;
    uint32_t global[3];
    uint32_t local[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        local[axis] = MAXIMUM(size[axis], 1);
        global[axis] = local[axis] * (axis < MAXIMUM(check->entry->group_dimensions, 1) ? count : 1);
        dimensions = local[axis] > 1 ? MAXIMUM(dimensions, axis + 1) : dimensions;
    }
    bool has_room =
        !dispatched_interface(check)->workgroup_stride || grids_spare_workgroup_bytes(check, local);
    if (!check->grid_count || (has_room && grids_reference_bytes(check, local) <= MOST_GROUP_BYTES))
        add_grid(check, dimensions, global, local, NULL);
}

static bool is_listed(const Check *check, const uint32_t size[3])
{
    bool is_so = false;
    for (uint32_t i = 0; i < check->grid_count; i++)
        is_so |= memcmp(check->grids[i].local, size, sizeof check->grids[i].local) == 0;
    return is_so;
}

static void add_rare_grids(Check *check, uint32_t dimensions)
{
    for (size_t i = 0; i < COUNT_OF(rare_sizes); i++) {
        const uint32_t size[3] = {rare_sizes[i][0], rare_sizes[i][1], rare_sizes[i][2]};
        if ((size[2] > 1 ? 3U : size[1] > 1 ? 2U : 1U) > dimensions || is_listed(check, size))
            continue;
        add_groups(check, size, 1);
        add_groups(check, size, 2);
    }
}

/* A buffer that is given, or that has a record for each invocation, was sized for the usual grid. */
static bool is_open(const Check *check)
{
    bool is_so = check->entry && check->entry->dimensions && !check->job.global[0] && !check->canvas &&
                 !check->interface->group_invocations;
    for (uint32_t i = 0; is_so && i < check->interface->resource_count; i++)
        is_so = !check->interface->resources[i].stride;
    return is_so && !inputs_have_buffer(check);
}

static void add_open_grids(Check *check)
{
    const uint32_t *fixed = check->job.local[0] ? check->job.local : dispatched_interface(check)->local_size;
    uint32_t dimensions = MAXIMUM(check->entry->local_dimensions, 1);
    const uint32_t(*sizes)[3] = group_sizes[dimensions - 1];
    if (fixed[0] || check->entry->dimensions == 1)
        add_given_grid(check);
    else
        add_groups(check, sizes[0], 1);
    add_groups(check, fixed[0] ? fixed : sizes[0], 3);
    /* A module that never looks at its work-group has no use for more than one other size. */
    int count = fixed[0] ? 1 : dispatched_interface(check)->partial_groups ? 2 : MOST_GROUP_SIZES;
    for (int i = 1; i < count && sizes[i][0]; i++) {
        add_groups(check, sizes[i], 1);
        add_groups(check, sizes[i], 2);
    }
    check->usual_grid_count = check->grid_count;
    if (count == MOST_GROUP_SIZES)
        add_rare_grids(check, dimensions);
}

static bool may_vary_offset(const Check *check)
{
    const uint32_t *offset = check->job.global_offset;
    bool is_given = offset[0] || offset[1] || offset[2] || check->job.flags & LL2SPV_CHECK_JOB_ZERO_OFFSET;
    return is_open(check) && !is_given && check->entry->sees_global_offset && check->module &&
           module_interface(check->module)->offset_specialization != NO_NUMBER;
}

void grids_plan(Check *check)
{
    check->grids = NEW_ARRAY(check->arena, Grid, 2 * (MOST_GROUP_SIZES + COUNT_OF(rare_sizes)));
    check->invocation_bytes = estimate_invocation_bytes(check->entry);
    if (is_open(check))
        add_open_grids(check);
    if (!check->grid_count)
        add_given_grid(check);
    check->usual_grid_count = MAXIMUM(check->usual_grid_count, 1);
    check->results.grid = check->grids[0];
    check->global_offset = check->job.global_offset;
    check->other_offset = may_vary_offset(check) ? other_offset : NULL;
    ll2spv_error error;
    for (uint32_t i = 0; i < check->grid_count; i++)
        check_require(check, grid_check_offset(&check->grids[i], check->job.global_offset, &error), &error);
}
