#include "traits.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    uint32_t flag;
    Feature trait;
} features[] = {
    {LL2SPV_FEATURE_SHADER_INT8, FEATURE_INT8},
    {LL2SPV_FEATURE_SHADER_INT16, FEATURE_INT16},
    {LL2SPV_FEATURE_SHADER_INT64, FEATURE_INT64},
    {LL2SPV_FEATURE_SHADER_FLOAT16, FEATURE_FLOAT16},
    {LL2SPV_FEATURE_SHADER_FLOAT64, FEATURE_FLOAT64},
    {LL2SPV_FEATURE_STORAGE_BUFFER_8BIT_ACCESS, FEATURE_STORAGE8},
    {LL2SPV_FEATURE_STORAGE_BUFFER_16BIT_ACCESS, FEATURE_STORAGE16},
    {LL2SPV_FEATURE_SHADER_BUFFER_INT64_ATOMICS, FEATURE_BUFFER_ATOMICS64},
    {LL2SPV_FEATURE_SHADER_SHARED_INT64_ATOMICS, FEATURE_SHARED_ATOMICS64},
    {LL2SPV_FEATURE_IMAGE_CUBE_ARRAY, FEATURE_CUBE_ARRAY},
    {LL2SPV_FEATURE_BUFFER_DEVICE_ADDRESS, FEATURE_DEVICE_ADDRESSES},
    {LL2SPV_FEATURE_SHADER_FLOAT_CONTROLS, FEATURE_FLOAT_CONTROLS},
    {LL2SPV_FEATURE_SHADER_FLOAT_CONTROLS2, FEATURE_FLOAT_CONTROLS2},
    {LL2SPV_FEATURE_SHADER_BUFFER_FLOAT32_ATOMIC_ADD, FEATURE_BUFFER_FLOAT_ATOMICS},
    {LL2SPV_FEATURE_SHADER_SHARED_FLOAT32_ATOMIC_ADD, FEATURE_SHARED_FLOAT_ATOMICS},
    {LL2SPV_FEATURE_SHADER_INTEGER_DOT_PRODUCT, FEATURE_INTEGER_DOT},
    {LL2SPV_FEATURE_SHADER_SUBGROUP_CLOCK, FEATURE_CLOCK},
    {LL2SPV_FEATURE_SHADER_STORAGE_IMAGE_WRITE_WITHOUT_FORMAT, FEATURE_UNNAMED_WRITES},
};

/* What each driver needs; docs/drivers.md has the evidence. The first row that fits applies. */
static const struct Driver {
    const char *device; /* Part of its name. */
    long first_mesa;    /* Or 0 for any version. */
    Traits work_arounds;
    bool loses_cube_edges; /* The runtime works round this itself. */
} drivers[] = {
    {"llvmpipe", 26,
     AVOID_ZERO_FOLDING | AVOID_WRONG_BOUNDS | AVOID_LONG_COUNTERS | AVOID_DEEP_NESTING |
         AVOID_CONTINUE_IN_SWITCH | AVOID_IDLE_ACCESSES | AVOID_SUBGROUP_BARRIERS | AVOID_UNTAKEN_LOADS,
     false},
    {"llvmpipe", 24,
     AVOID_ON_HARDWARE | AVOID_LOST_VALUES | AVOID_LOOP_PASSES | AVOID_SUBGROUP_BARRIERS |
         AVOID_UNTAKEN_LOADS,
     false},
    {"llvmpipe", 0, (AVOID_USUAL & ~(AVOID_WRONG_BOUNDS | AVOID_DOUBLE_ROUNDING)) | AVOID_MANY_ACCESSES,
     false},
    {"SwiftShader", 0, AVOID_LOST_VALUES | AVOID_LARGE_ARRAYS | AVOID_DOUBLE_ROUNDING | AVOID_LEVEL_OFFSETS,
     true},
    {"", 0, AVOID_ON_HARDWARE | AVOID_LOST_VALUES | TUNE_FOR_GPU, false},
};

static const struct Driver *driver_of(const Physical *physical)
{
    const char *mesa = strstr(physical->driver, "Mesa ");
    long version = mesa ? strtol(mesa + strlen("Mesa "), NULL, 10) : 0;
    const struct Driver *driver = drivers;
    while (!strstr(physical->properties.deviceName, driver->device) || version < driver->first_mesa)
        driver++;
    return driver;
}

/* The execution modes that a module with halves declares. */
static bool controls_halves(const Physical *physical)
{
    const VkPhysicalDeviceFloatControlsProperties *controls = &physical->float_controls;
    bool has_doubles = physical->features & LL2SPV_FEATURE_SHADER_FLOAT64;
    return controls->shaderSignedZeroInfNanPreserveFloat16 && controls->shaderRoundingModeRTEFloat16 &&
           (!has_doubles || controls->shaderRoundingModeRTEFloat64) &&
           controls->roundingModeIndependence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
}

Target traits_of_device(const Physical *physical)
{
    Target target = {.traits = driver_of(physical)->work_arounds};
    for (size_t i = 0; i < COUNT_OF(features); i++)
        target.traits |= physical->features & features[i].flag ? features[i].trait : 0;
    if (!physical->float_controls.shaderSignedZeroInfNanPreserveFloat32)
        target.traits &= ~(Traits)FEATURE_FLOAT_CONTROLS;
    if (!controls_halves(physical))
        target.traits &= ~(Traits)FEATURE_FLOAT16;
    return target;
}

bool traits_lose_cube_edges(const Physical *physical)
{
    return driver_of(physical)->loses_cube_edges;
}
