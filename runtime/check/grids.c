/* The size of the dispatch. Where the job leaves it open, there are several to try, since a kernel may count
 * on a size of work-group that it does not state, and one group cannot show a fault in what tells groups
 * apart. */
#include "check/state.h"
#include "vulkan/module_interface.h"

typedef struct Shape {
    uint32_t local[3], groups[3];
} Shape;

enum { MOST_SHAPES = 6 };

/* By dimensions. The first of each is the default, and the second has several groups. */
static const Shape shapes[3][MOST_SHAPES] = {
    {{{64, 1, 1}, {1, 1, 1}},
     {{64, 1, 1}, {3, 1, 1}},
     {{256, 1, 1}, {1, 1, 1}},
     {{256, 1, 1}, {2, 1, 1}},
     {{128, 1, 1}, {1, 1, 1}},
     {{32, 1, 1}, {1, 1, 1}}},
    {{{8, 8, 1}, {1, 1, 1}},
     {{8, 8, 1}, {3, 2, 1}},
     {{16, 16, 1}, {1, 1, 1}},
     {{16, 16, 1}, {2, 2, 1}},
     {{32, 8, 1}, {1, 1, 1}},
     {{64, 1, 1}, {1, 1, 1}}},
    {{{4, 4, 4}, {1, 1, 1}},
     {{4, 4, 4}, {3, 2, 2}},
     {{8, 8, 4}, {1, 1, 1}},
     {{16, 16, 1}, {1, 1, 2}},
     {{64, 1, 1}, {1, 1, 1}}},
};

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
    const CheckJob *job = &check->job;
    const Interface *interface = dispatched_interface(check);
    const uint32_t *group = job->local[0] ? job->local : interface->local_size;
    uint32_t global[3];
    uint32_t local[3];
    uint32_t dimensions = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        local[axis] = MAXIMUM(group[axis], 1);
        global[axis] = job->global[0] ? MAXIMUM(job->global[axis], 1) : local[axis];
        dimensions = job->global[axis] || job->local[axis] || local[axis] > 1 ? axis + 1 : dimensions;
    }
    /* By default, whole groups: as many as fill the usual count in x, or else one. */
    if (!job->global[0] && interface->default_global % local[0] == 0)
        global[0] = MAXIMUM(interface->default_global, local[0]);
    ll2spv_error error;
    check_require(check, add_grid(check, dimensions, global, job->local[0] ? local : NULL, &error), &error);
}

/* A size that the job or the module fixes takes the place of the shape's. One that the device lacks is
 * skipped. */
static void add_shape(Check *check, const Shape *shape)
{
    const uint32_t *fixed = check->job.local[0] ? check->job.local : dispatched_interface(check)->local_size;
    uint32_t dimensions = check->entry->dimensions;
    uint32_t global[3];
    uint32_t local[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        local[axis] = fixed[0] ? MAXIMUM(fixed[axis], 1) : shape->local[axis];
        global[axis] = local[axis] * shape->groups[axis];
        dimensions = local[axis] > 1 ? MAXIMUM(dimensions, axis + 1) : dimensions;
    }
    add_grid(check, dimensions, global, local, NULL);
}

/* A buffer that is given, or that has a record for each invocation, was sized for the usual grid. */
static bool is_open(const Check *check)
{
    bool is_so = check->entry && check->entry->dimensions && !check->job.global[0];
    for (uint32_t i = 0; is_so && i < check->interface->resource_count; i++)
        is_so = !check->interface->resources[i].stride;
    for (size_t i = 0; is_so && i < check->job.setting_count; i++) {
        const CheckSetting *setting = &check->job.settings[i];
        const Resource *resource = interface_find(check->interface, setting->name);
        is_so = !resource || resource->kind != RESOURCE_BUFFER || setting->is_null || setting->owner;
    }
    return is_so;
}

void grids_plan(Check *check)
{
    check->grids = NEW_ARRAY(check->arena, Grid, MOST_SHAPES);
    bool is_free = is_open(check);
    bool is_group_fixed = check->job.local[0] || dispatched_interface(check)->local_size[0];
    const Shape *choices = is_free ? shapes[check->entry->dimensions - 1] : NULL;
    if (is_free && check->entry->dimensions > 1 && !is_group_fixed)
        add_shape(check, choices);
    if (!check->grid_count)
        add_given_grid(check);
    for (int i = 1; is_free && i < (is_group_fixed ? 2 : MOST_SHAPES) && choices[i].local[0]; i++)
        add_shape(check, &choices[i]);
    check->report.grid = check->grids[0];
}
