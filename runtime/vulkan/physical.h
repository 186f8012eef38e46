/* What a physical device offers, and how to ask Vulkan for its optional features. */
#ifndef LL2SPV_RUNTIME_VULKAN_PHYSICAL_H
#define LL2SPV_RUNTIME_VULKAN_PHYSICAL_H

#include "status.h"

#include <stdbool.h>

/* The newest Vulkan that this runtime knows. */
#define NEWEST_API_VERSION VK_API_VERSION_1_3

typedef struct Physical {
    VkPhysicalDevice handle;
    uint32_t api_version; /* The lowest of the instance's, the device's and ours, with no patch number. */
    uint32_t features;    /* LL2SPV_FEATURE flags: those that it supports, or that an application enabled. */
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkPhysicalDeviceFloatControlsProperties float_controls;
    VkSubgroupFeatureFlags subgroup_operations;
    uint32_t narrowest_subgroup, widest_subgroup; /* That a compute pipeline may get, and may ask for. */
    VkDeviceSize largest_allocation;
    bool is_portability_subset; /* It is layered on another API, as MoltenVK is, and may lack the next two. */
    bool lacks_comparing_samplers, lacks_reinterpreted_views;
    char driver[VK_MAX_DRIVER_NAME_SIZE + VK_MAX_DRIVER_INFO_SIZE];
} Physical;

typedef struct QueueFamily {
    uint32_t index;
    VkQueueFamilyProperties properties;
} QueueFamily;

/* For a device below Vulkan 1.1, fills in only the version and `properties`. */
ll2spv_status physical_describe(VkPhysicalDevice handle, uint32_t instance_version, Physical *physical,
                                ll2spv_error *error);

/* Finds the compute queue family `index`, or the best one if that is VK_QUEUE_FAMILY_IGNORED. */
ll2spv_status physical_find_queue_family(const Physical *physical, uint32_t index, QueueFamily *family,
                                         ll2spv_error *error);

/* Creates a device with `physical->features` and one queue. */
ll2spv_status physical_create_device(const Physical *physical, uint32_t queue_family, VkDevice *device,
                                     ll2spv_error *error);

/* The result points into `physical`. */
ll2spv_device_info physical_info(const Physical *physical, uint32_t index);

/* Vulkan's name for the first of these LL2SPV_FEATURE flags. */
const char *physical_feature_name(uint32_t features);

#endif
