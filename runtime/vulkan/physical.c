#include "physical.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_beta.h>

typedef struct FeatureChain {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDevice8BitStorageFeatures storage8;
    VkPhysicalDevice16BitStorageFeatures storage16;
    VkPhysicalDeviceShaderFloat16Int8Features narrow;
    VkPhysicalDeviceShaderAtomicInt64Features atomics;
    VkPhysicalDeviceMaintenance4Features maintenance4;
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses;
    VkPhysicalDeviceSubgroupSizeControlFeatures subgroups;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics;
    VkPhysicalDeviceShaderIntegerDotProductFeatures dot_product;
    VkPhysicalDeviceShaderClockFeaturesKHR clock;
#ifdef LL2SPV_HAS_FLOAT_CONTROLS2
    VkPhysicalDeviceShaderFloatControls2FeaturesKHR float_controls2;
#endif
} FeatureChain;

#define FEATURE(flag, part, member)                                                                          \
    LL2SPV_FEATURE_##flag, #member,                                                                          \
        offsetof(FeatureChain, part.member) /* NOLINT(bugprone-macro-parentheses) */
static const struct {
    uint32_t flag;
    const char *name;
    size_t offset;
} feature_bits[] = {
    {FEATURE(SHADER_INT8, narrow, shaderInt8)},
    {FEATURE(SHADER_INT16, core.features, shaderInt16)},
    {FEATURE(SHADER_INT64, core.features, shaderInt64)},
    {FEATURE(SHADER_FLOAT16, narrow, shaderFloat16)},
    {FEATURE(SHADER_FLOAT64, core.features, shaderFloat64)},
    {FEATURE(STORAGE_BUFFER_8BIT_ACCESS, storage8, storageBuffer8BitAccess)},
    {FEATURE(STORAGE_BUFFER_16BIT_ACCESS, storage16, storageBuffer16BitAccess)},
    {FEATURE(SHADER_BUFFER_INT64_ATOMICS, atomics, shaderBufferInt64Atomics)},
    {FEATURE(SHADER_SHARED_INT64_ATOMICS, atomics, shaderSharedInt64Atomics)},
    {FEATURE(IMAGE_CUBE_ARRAY, core.features, imageCubeArray)},
    {FEATURE(ROBUST_BUFFER_ACCESS, core.features, robustBufferAccess)},
    {FEATURE(MAINTENANCE4, maintenance4, maintenance4)},
    {FEATURE(BUFFER_DEVICE_ADDRESS, addresses, bufferDeviceAddress)},
    {FEATURE(SUBGROUP_SIZE_CONTROL, subgroups, subgroupSizeControl)},
    {FEATURE(SHADER_BUFFER_FLOAT32_ATOMIC_ADD, float_atomics, shaderBufferFloat32AtomicAdd)},
    {FEATURE(SHADER_SHARED_FLOAT32_ATOMIC_ADD, float_atomics, shaderSharedFloat32AtomicAdd)},
    {FEATURE(SHADER_INTEGER_DOT_PRODUCT, dot_product, shaderIntegerDotProduct)},
    {FEATURE(SHADER_SUBGROUP_CLOCK, clock, shaderSubgroupClock)},
    {FEATURE(SHADER_STORAGE_IMAGE_WRITE_WITHOUT_FORMAT, core.features, shaderStorageImageWriteWithoutFormat)},
#ifdef LL2SPV_HAS_FLOAT_CONTROLS2
    {FEATURE(SHADER_FLOAT_CONTROLS2, float_controls2, shaderFloatControls2)},
#endif
};

#define NEVER_CORE UINT32_MAX

/* An addition to Vulkan 1.0: an extension at first, and part of the core from `core_version`. */
typedef struct Addition {
    uint32_t features;
    uint32_t core_version;
    const char *extension; /* NULL if it is no use to us before then. */
    VkStructureType type;
    size_t offset; /* Of its struct in a FeatureChain; 0 if it has none. */
} Addition;

#define LINK(type, member) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type##_FEATURES, offsetof(FeatureChain, member)
static const Addition additions[] = {
    {LL2SPV_FEATURE_STORAGE_BUFFER_16BIT_ACCESS, VK_API_VERSION_1_1, NULL, LINK(16BIT_STORAGE, storage16)},
    {LL2SPV_FEATURE_STORAGE_BUFFER_8BIT_ACCESS, VK_API_VERSION_1_2, VK_KHR_8BIT_STORAGE_EXTENSION_NAME,
     LINK(8BIT_STORAGE, storage8)},
    {LL2SPV_FEATURE_SHADER_INT8 | LL2SPV_FEATURE_SHADER_FLOAT16, VK_API_VERSION_1_2,
     VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, LINK(SHADER_FLOAT16_INT8, narrow)},
    {LL2SPV_FEATURE_SHADER_BUFFER_INT64_ATOMICS | LL2SPV_FEATURE_SHADER_SHARED_INT64_ATOMICS,
     VK_API_VERSION_1_2, VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME, LINK(SHADER_ATOMIC_INT64, atomics)},
    {LL2SPV_FEATURE_SHADER_FLOAT_CONTROLS, VK_API_VERSION_1_2, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME, 0,
     0},
    {LL2SPV_FEATURE_MAINTENANCE4, VK_API_VERSION_1_3, NULL, LINK(MAINTENANCE_4, maintenance4)},
    {LL2SPV_FEATURE_BUFFER_DEVICE_ADDRESS, VK_API_VERSION_1_2, VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME,
     LINK(BUFFER_DEVICE_ADDRESS, addresses)},
    {LL2SPV_FEATURE_SHADER_INTEGER_DOT_PRODUCT, VK_API_VERSION_1_3,
     VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME, LINK(SHADER_INTEGER_DOT_PRODUCT, dot_product)},
    {LL2SPV_FEATURE_SUBGROUP_SIZE_CONTROL, VK_API_VERSION_1_3, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME,
     LINK(SUBGROUP_SIZE_CONTROL, subgroups)},
    {LL2SPV_FEATURE_SHADER_BUFFER_FLOAT32_ATOMIC_ADD | LL2SPV_FEATURE_SHADER_SHARED_FLOAT32_ATOMIC_ADD,
     NEVER_CORE, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
     offsetof(FeatureChain, float_atomics)},
    {LL2SPV_FEATURE_SHADER_SUBGROUP_CLOCK, NEVER_CORE, VK_KHR_SHADER_CLOCK_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR, offsetof(FeatureChain, clock)},
#ifdef LL2SPV_HAS_FLOAT_CONTROLS2
    {LL2SPV_FEATURE_SHADER_FLOAT_CONTROLS2, NEVER_CORE, VK_KHR_SHADER_FLOAT_CONTROLS_2_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT_CONTROLS_2_FEATURES_KHR,
     offsetof(FeatureChain, float_controls2)},
#endif
};

const char *physical_feature_name(uint32_t features)
{
    for (size_t i = 0; i < COUNT_OF(feature_bits); i++) {
        if (feature_bits[i].flag & features)
            return feature_bits[i].name;
    }
    return VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME; /* The one feature with no bit of its own. */
}

static VkBool32 *feature_bit(FeatureChain *chain, size_t index)
{
    return (VkBool32 *)((char *)chain + feature_bits[index].offset);
}

/* Clears the chain and links the structs that hold `features`: a driver must see none that it lacks. */
static void link_chain(FeatureChain *chain, uint32_t features)
{
    *chain = (FeatureChain){.core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    for (size_t i = 0; i < COUNT_OF(additions); i++) {
        if (!(additions[i].features & features) || !additions[i].offset)
            continue;
        void *link = (char *)chain + additions[i].offset;
        VkBaseOutStructure header = {additions[i].type, chain->core.pNext};
        memcpy(link, &header, sizeof header);
        chain->core.pNext = link;
    }
}

typedef struct Extensions {
    const VkExtensionProperties *list;
    uint32_t count;
} Extensions;

static bool offers(const Physical *physical, Extensions extensions, uint32_t core_version,
                   const char *extension)
{
    for (uint32_t i = 0; extension && i < extensions.count; i++) {
        if (strcmp(extensions.list[i].extensionName, extension) == 0)
            return true;
    }
    return physical->api_version >= core_version;
}

static void query_features(Physical *physical, Extensions extensions)
{
    uint32_t offered = 0;
    for (size_t i = 0; i < COUNT_OF(additions); i++) {
        if (offers(physical, extensions, additions[i].core_version, additions[i].extension))
            offered |= additions[i].features;
    }
    FeatureChain chain;
    link_chain(&chain, offered);
    vkGetPhysicalDeviceFeatures2(physical->handle, &chain.core);
    physical->features = offered & LL2SPV_FEATURE_SHADER_FLOAT_CONTROLS;
    for (size_t i = 0; i < COUNT_OF(feature_bits); i++) {
        if (*feature_bit(&chain, i))
            physical->features |= feature_bits[i].flag;
    }
}

/* Fills one struct that extends the device's properties. */
static void query_properties(const Physical *physical, void *result)
{
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = result};
    vkGetPhysicalDeviceProperties2(physical->handle, &all);
}

static void query_subgroups(Physical *physical, Extensions extensions)
{
    VkPhysicalDeviceSubgroupProperties subgroup = {.sType =
                                                       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    query_properties(physical, &subgroup);
    physical->subgroup_operations = subgroup.supportedOperations;
    physical->narrowest_subgroup = physical->widest_subgroup = subgroup.subgroupSize;
    if (!offers(physical, extensions, VK_API_VERSION_1_3, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME))
        return;
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    query_properties(physical, &sizes);
    physical->narrowest_subgroup = sizes.minSubgroupSize;
    physical->widest_subgroup = sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT
                                    ? sizes.maxSubgroupSize
                                    : sizes.minSubgroupSize;
}

static void query_portability(Physical *physical, Extensions extensions)
{
    physical->is_portability_subset =
        offers(physical, extensions, NEVER_CORE, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
    if (!physical->is_portability_subset)
        return;
    VkPhysicalDevicePortabilitySubsetFeaturesKHR subset = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &subset};
    vkGetPhysicalDeviceFeatures2(physical->handle, &all);
    physical->lacks_comparing_samplers = !subset.mutableComparisonSamplers;
    physical->lacks_reinterpreted_views = !subset.imageViewFormatReinterpretation;
}

static void query_further_properties(Physical *physical, Extensions extensions)
{
    query_subgroups(physical, extensions);
    VkPhysicalDeviceMaintenance3Properties limits = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    query_properties(physical, &limits);
    physical->largest_allocation = limits.maxMemoryAllocationSize;

    if (physical->features & LL2SPV_FEATURE_SHADER_FLOAT_CONTROLS) {
        physical->float_controls.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES;
        query_properties(physical, &physical->float_controls);
    }
    if (offers(physical, extensions, VK_API_VERSION_1_2, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
        VkPhysicalDeviceDriverProperties driver = {.sType =
                                                       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
        query_properties(physical, &driver);
        snprintf(physical->driver, sizeof physical->driver, "%s %s", driver.driverName, driver.driverInfo);
    }
}

static uint32_t lower_version(uint32_t a, uint32_t b)
{
    uint32_t lower = a < b ? a : b;
    return lower - VK_API_VERSION_PATCH(lower);
}

ll2spv_status physical_describe(VkPhysicalDevice handle, uint32_t instance_version, Physical *physical,
                                ll2spv_error *error)
{
    *physical = (Physical){.handle = handle};
    vkGetPhysicalDeviceProperties(handle, &physical->properties);
    physical->api_version =
        lower_version(lower_version(instance_version, NEWEST_API_VERSION), physical->properties.apiVersion);
    if (physical->api_version < VK_API_VERSION_1_1)
        return LL2SPV_OK;
    vkGetPhysicalDeviceMemoryProperties(handle, &physical->memory);

    uint32_t count = 0;
    TRY(VULKAN(error, vkEnumerateDeviceExtensionProperties, handle, NULL, &count, NULL));
    VkExtensionProperties *list = calloc((size_t)count + 1, sizeof *list);
    if (!list)
        return FAIL_OUT_OF_MEMORY(error);
    ll2spv_status status = VULKAN(error, vkEnumerateDeviceExtensionProperties, handle, NULL, &count, list);
    if (status == LL2SPV_OK) {
        Extensions extensions = {list, count};
        query_features(physical, extensions);
        query_portability(physical, extensions);
        query_further_properties(physical, extensions);
    }
    free(list);
    return status;
}

ll2spv_status physical_find_queue_family(const Physical *physical, uint32_t index, QueueFamily *family,
                                         ll2spv_error *error)
{
    VkQueueFamilyProperties families[32]; /* Devices have a handful. */
    uint32_t count = 0;                   /* SwiftShader fills as many as it is given room for. */
    vkGetPhysicalDeviceQueueFamilyProperties(physical->handle, &count, NULL);
    count = count < COUNT_OF(families) ? count : COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(physical->handle, &count, families);

    /* Only a graphics queue can fill a depth texture, so that is the best. */
    *family = (QueueFamily){0};
    for (uint32_t i = 0; i < count && !(family->properties.queueFlags & VK_QUEUE_GRAPHICS_BIT); i++) {
        if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) &&
            (index == i || index == VK_QUEUE_FAMILY_IGNORED))
            *family = (QueueFamily){i, families[i]};
    }
    if (!family->properties.queueFlags)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED, "%s has no such compute queue family",
                    physical->properties.deviceName);
    return LL2SPV_OK;
}

ll2spv_status physical_create_device(const Physical *physical, uint32_t queue_family, VkDevice *device,
                                     ll2spv_error *error)
{
    FeatureChain chain;
    link_chain(&chain, physical->features);
    for (size_t i = 0; i < COUNT_OF(feature_bits); i++)
        *feature_bit(&chain, i) = (physical->features & feature_bits[i].flag) != 0;

    const char *extensions[COUNT_OF(additions) + 1];
    uint32_t extension_count = 0;
    for (size_t i = 0; i < COUNT_OF(additions); i++) {
        if ((additions[i].features & physical->features) && physical->api_version < additions[i].core_version)
            extensions[extension_count++] = additions[i].extension;
    }
    /* Vulkan requires this extension to be enabled wherever it is offered. */
    VkPhysicalDevicePortabilitySubsetFeaturesKHR subset = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR,
        .pNext = chain.core.pNext,
        .mutableComparisonSamplers = !physical->lacks_comparing_samplers,
        .imageViewFormatReinterpretation = !physical->lacks_reinterpreted_views,
    };
    if (physical->is_portability_subset) {
        extensions[extension_count++] = VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME;
        chain.core.pNext = &subset;
    }

    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &chain.core,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
    };
    return CREATE(error, device, vkCreateDevice, physical->handle, &info);
}

ll2spv_device_info physical_info(const Physical *physical, uint32_t index)
{
    return (ll2spv_device_info){
        .name = physical->properties.deviceName,
        .driver = physical->driver,
        .index = index,
        .api_version = physical->api_version,
        .features = physical->features,
        .properties = &physical->properties,
    };
}
