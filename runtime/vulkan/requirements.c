/* The tables follow the Vulkan specification's appendix "Vulkan Environment for SPIR-V". */
#include "requirements.h"

#include "module.h"

#define ALWAYS(name) SpvCapability##name, #name, 0, 0
#define FEATURE(name, flag) SpvCapability##name, #name, LL2SPV_FEATURE_##flag, 0
#define SUBGROUP(name, bit) SpvCapability##name, #name, 0, VK_SUBGROUP_FEATURE_##bit##_BIT
static const struct {
    uint32_t capability;
    const char *name;
    uint32_t feature;
    VkSubgroupFeatureFlags subgroup_operation;
} capabilities[] = {
    {ALWAYS(Shader)},
    {ALWAYS(Matrix)},
    {ALWAYS(Sampled1D)},
    {ALWAYS(Image1D)},
    {ALWAYS(ImageQuery)},
    {ALWAYS(SampledBuffer)},
    {ALWAYS(ImageBuffer)},
    {ALWAYS(StorageImageExtendedFormats)},
    {FEATURE(StorageImageWriteWithoutFormat, SHADER_STORAGE_IMAGE_WRITE_WITHOUT_FORMAT)},
    {ALWAYS(DerivativeControl)},
    {FEATURE(Int8, SHADER_INT8)},
    {FEATURE(Int16, SHADER_INT16)},
    {FEATURE(Int64, SHADER_INT64)},
    {FEATURE(Float16, SHADER_FLOAT16)},
    {FEATURE(Float64, SHADER_FLOAT64)},
    {FEATURE(StorageBuffer8BitAccess, STORAGE_BUFFER_8BIT_ACCESS)},
    {FEATURE(StorageBuffer16BitAccess, STORAGE_BUFFER_16BIT_ACCESS)},
    {FEATURE(Int64Atomics, SHADER_BUFFER_INT64_ATOMICS)},
    {FEATURE(SampledCubeArray, IMAGE_CUBE_ARRAY)},
    {FEATURE(ImageCubeArray, IMAGE_CUBE_ARRAY)},
    {FEATURE(PhysicalStorageBufferAddresses, BUFFER_DEVICE_ADDRESS)},
    {FEATURE(SignedZeroInfNanPreserve, SHADER_FLOAT_CONTROLS)},
    {FEATURE(DenormPreserve, SHADER_FLOAT_CONTROLS)},
    {FEATURE(RoundingModeRTE, SHADER_FLOAT_CONTROLS)},
#ifdef LL2SPV_HAS_FLOAT_CONTROLS2
    {FEATURE(FloatControls2, SHADER_FLOAT_CONTROLS2)},
#endif
    {FEATURE(DotProduct, SHADER_INTEGER_DOT_PRODUCT)},
    {FEATURE(DotProductInput4x8BitPacked, SHADER_INTEGER_DOT_PRODUCT)},
    {FEATURE(ShaderClockKHR, SHADER_SUBGROUP_CLOCK)},
    {ALWAYS(AtomicFloat32AddEXT)}, /* What it needs depends on the memory. */
    {SUBGROUP(GroupNonUniform, BASIC)},
    {SUBGROUP(GroupNonUniformVote, VOTE)},
    {SUBGROUP(GroupNonUniformArithmetic, ARITHMETIC)},
    {SUBGROUP(GroupNonUniformBallot, BALLOT)},
    {SUBGROUP(GroupNonUniformShuffle, SHUFFLE)},
    {SUBGROUP(GroupNonUniformShuffleRelative, SHUFFLE_RELATIVE)},
};

#define CONTROL(mode, width)                                                                                 \
    {                                                                                                        \
        SpvExecutionMode##mode, width, "shader" #mode "Float" #width,                                        \
            offsetof(VkPhysicalDeviceFloatControlsProperties, shader##mode##Float##width)                    \
    }
#define CONTROLS(mode) CONTROL(mode, 16), CONTROL(mode, 32), CONTROL(mode, 64)
static const struct {
    uint32_t mode, width;
    const char *name;
    size_t offset;
} float_controls[] = {CONTROLS(SignedZeroInfNanPreserve), CONTROLS(DenormPreserve),
                      CONTROLS(RoundingModeRTE)};

/* The newest SPIR-V 1.x that each Vulkan 1.x takes. */
static const uint32_t spirv_minor_versions[VK_API_VERSION_MINOR(NEWEST_API_VERSION) + 1] = {0, 3, 5, 6};

static ll2spv_status lacks(const Physical *physical, const char *feature, const char *user,
                           ll2spv_error *error)
{
    return FAIL(error, LL2SPV_ERROR_UNSUPPORTED, "the module's %s needs %s, which is not enabled on %s", user,
                feature, physical->properties.deviceName);
}

static ll2spv_status check_features(const Physical *physical, uint32_t features, const char *user,
                                    ll2spv_error *error)
{
    uint32_t missing = features & ~physical->features;
    return missing ? lacks(physical, physical_feature_name(missing), user, error) : LL2SPV_OK;
}

static ll2spv_status check_capability(const Physical *physical, const ll2spv_module *module,
                                      uint32_t capability, ll2spv_error *error)
{
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        if (capabilities[i].capability != capability)
            continue;
        if (capabilities[i].subgroup_operation & ~physical->subgroup_operations)
            return lacks(physical, "a subgroup operation", capabilities[i].name, error);
        uint32_t features = capabilities[i].feature;
        if (capability == SpvCapabilityInt64Atomics && module->declarations.has_shared_int64)
            features |= LL2SPV_FEATURE_SHADER_SHARED_INT64_ATOMICS;
        if (capability == SpvCapabilityAtomicFloat32AddEXT)
            features |= module->declarations.float_atomics;
        return check_features(physical, features, capabilities[i].name, error);
    }
    return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                "the module needs SPIR-V capability %u, which this runtime does not enable", capability);
}

static ll2spv_status check_execution_mode(const Physical *physical, uint32_t mode, uint32_t width,
                                          ll2spv_error *error)
{
    if (mode == SpvExecutionModeLocalSizeId)
        return check_features(physical, LL2SPV_FEATURE_MAINTENANCE4, "LocalSizeId", error);
    for (size_t i = 0; i < COUNT_OF(float_controls); i++) {
        const VkBool32 *supported =
            (const VkBool32 *)((const char *)&physical->float_controls + float_controls[i].offset);
        if (float_controls[i].mode == mode && float_controls[i].width == width && !*supported)
            return lacks(physical, float_controls[i].name, "float arithmetic", error);
    }
    return LL2SPV_OK;
}

static ll2spv_status check_version(const Physical *physical, Words words, ll2spv_error *error)
{
    uint32_t minor = (words.begin[HEADER_VERSION] >> 8) & 0xff;
    uint32_t vulkan_minor = VK_API_VERSION_MINOR(physical->api_version);
    if (minor > spirv_minor_versions[vulkan_minor])
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                    "the module is SPIR-V 1.%u, but Vulkan 1.%u on %s takes up to 1.%u", minor, vulkan_minor,
                    physical->properties.deviceName, spirv_minor_versions[vulkan_minor]);
    return LL2SPV_OK;
}

static ll2spv_status check_limits(const Physical *physical, const Interface *interface, ll2spv_error *error)
{
    uint32_t counts[DESCRIPTOR_COUNT] = {0};
    for (uint32_t i = 0; i < interface->resource_count; i++)
        counts[module_descriptor(&interface->resources[i])]++;

    const VkPhysicalDeviceLimits *limits = &physical->properties.limits;
    const struct {
        uint32_t needed, allowed;
        const char *what;
    } uses[] = {
        {counts[DESCRIPTOR_STORAGE], limits->maxPerStageDescriptorStorageBuffers, "storage buffers"},
        {counts[DESCRIPTOR_UNIFORM], limits->maxPerStageDescriptorUniformBuffers, "constant buffers"},
        {counts[DESCRIPTOR_TEXTURE] + counts[DESCRIPTOR_IMAGE] + counts[DESCRIPTOR_TEXELS],
         limits->maxPerStageDescriptorSampledImages, "textures"},
        {counts[DESCRIPTOR_TEXTURE] + counts[DESCRIPTOR_SAMPLER], limits->maxPerStageDescriptorSamplers,
         "samplers"},
        {counts[DESCRIPTOR_STORAGE_IMAGE] + counts[DESCRIPTOR_STORAGE_TEXELS],
         limits->maxPerStageDescriptorStorageImages, "writable images"},
        {interface->resource_count - counts[DESCRIPTOR_NONE], limits->maxPerStageResources, "bindings"},
        {interface->descriptor_set + 1, limits->maxBoundDescriptorSets, "descriptor sets"},
        {interface->argument_bytes, limits->maxStorageBufferRange, "bytes of arguments"},
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        if (uses[i].needed > uses[i].allowed)
            return FAIL(error, LL2SPV_ERROR_UNSUPPORTED, "the module needs %u %s; %s allows %u",
                        uses[i].needed, uses[i].what, physical->properties.deviceName, uses[i].allowed);
    }
    return LL2SPV_OK;
}

/* What trial_arithmetic.c has found. */
static ll2spv_status check_arithmetic(const ll2spv_device *device, const Interface *interface,
                                      ll2spv_error *error)
{
    const char *missing = target_trait_name(interface_tried_features(interface) & ~device->target.traits);
    if (missing)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                    "the module's results depend on the feature '%s', which %s lacks; translate it with "
                    "'-%s' among its features",
                    missing, device->physical.properties.deviceName, missing);
    return LL2SPV_OK;
}

static ll2spv_status check_subgroups(const ll2spv_device *device, const Interface *interface,
                                     ll2spv_error *error)
{
    uint32_t width = interface->needs_subgroup_width;
    if (width & (width - 1) || !target_runs_warps(device->target, width))
        return FAIL(
            error, LL2SPV_ERROR_UNSUPPORTED,
            "the module needs subgroups of %u consecutive invocations, which %s lacks; translate it without "
            "the 'subgroups' features, as in 'desktop,-subgroups32'",
            width, device->physical.properties.deviceName);
    return LL2SPV_OK;
}

ll2spv_status requirements_check(const ll2spv_device *device, const ll2spv_module *module,
                                 ll2spv_error *error)
{
    const Physical *physical = &device->physical;
    Words words = module->words;
    TRY(check_version(physical, words, error));
    for (const uint32_t *at = words_next(words, NULL); at; at = words_next(words, at)) {
        if (words_opcode(at) == SpvOpCapability)
            TRY(check_capability(physical, module, words_operand(at, 1), error));
        if (words_opcode(at) == SpvOpExecutionMode || words_opcode(at) == SpvOpExecutionModeId)
            TRY(check_execution_mode(physical, words_operand(at, 2), words_operand(at, 3), error));
    }
    TRY(check_arithmetic(device, &module->interface, error));
    TRY(check_subgroups(device, &module->interface, error));
    return check_limits(physical, &module->interface, error);
}
