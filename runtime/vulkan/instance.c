#include "instance.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef void Visitor(const Physical *physical, uint32_t index, void *context);

static ll2spv_status find_extension(const char *name, bool *is_offered, ll2spv_error *error)
{
    uint32_t count = 0;
    TRY(VULKAN(error, vkEnumerateInstanceExtensionProperties, NULL, &count, NULL));
    VkExtensionProperties *list = calloc((size_t)count + 1, sizeof *list);
    if (!list)
        return FAIL_OUT_OF_MEMORY(error);
    ll2spv_status status = VULKAN(error, vkEnumerateInstanceExtensionProperties, NULL, &count, list);
    *is_offered = false;
    for (uint32_t i = 0; status == LL2SPV_OK && i < count; i++)
        *is_offered |= strcmp(list[i].extensionName, name) == 0;
    free(list);
    return status;
}

ll2spv_status instance_create(VkInstance *instance, ll2spv_error *error)
{
    /* A loader that has this hides drivers such as MoltenVK unless it is asked for them. */
    const char *portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    bool has_portability = false;
    TRY(find_extension(portability, &has_portability, error));
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pEngineName = "ll2spv",
        .apiVersion = NEWEST_API_VERSION,
    };
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .flags = has_portability ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
        .pApplicationInfo = &application,
        .enabledExtensionCount = has_portability,
        .ppEnabledExtensionNames = &portability,
    };
    return CREATE(error, instance, vkCreateInstance, &info);
}

static ll2spv_status visit_usable_devices(VkInstance instance, Visitor *visit, void *context,
                                          ll2spv_error *error)
{
    uint32_t version = 0;
    TRY(VULKAN(error, vkEnumerateInstanceVersion, &version));

    VkPhysicalDevice handles[64];
    uint32_t count = COUNT_OF(handles);
    VkResult result = vkEnumeratePhysicalDevices(instance, &count, handles);
    if (result == VK_ERROR_INITIALIZATION_FAILED) /* The loader's answer when no driver found its hardware. */
        return LL2SPV_OK;
    TRY(status_of_vulkan(error, "vkEnumeratePhysicalDevices", result));

    for (uint32_t i = 0; i < count; i++) {
        Physical physical;
        QueueFamily family;
        TRY(physical_describe(handles[i], version, &physical, error));
        if (physical.api_version >= VK_API_VERSION_1_1 &&
            physical_find_queue_family(&physical, VK_QUEUE_FAMILY_IGNORED, &family, NULL) == LL2SPV_OK)
            visit(&physical, i, context);
    }
    return LL2SPV_OK;
}

typedef struct Listing {
    void (*visit)(const ll2spv_device_info *info, void *context);
    void *context;
} Listing;

static void list_device(const Physical *physical, uint32_t index, void *context)
{
    const Listing *listing = context;
    ll2spv_device_info info = physical_info(physical, index);
    listing->visit(&info, listing->context);
}

ll2spv_status ll2spv_device_list(void (*visit)(const ll2spv_device_info *info, void *context), void *context,
                                 ll2spv_error *error)
{
    VkInstance instance;
    TRY(instance_create(&instance, error));
    ll2spv_status status = visit_usable_devices(instance, list_device, &(Listing){visit, context}, error);
    vkDestroyInstance(instance, NULL);
    return status;
}

typedef struct Choice {
    const char *select;
    Physical best;
    uint32_t index;
    int rank; /* 0 until one is found. */
} Choice;

static int rank_of(VkPhysicalDeviceType type)
{
    static const VkPhysicalDeviceType worst_first[] = {
        VK_PHYSICAL_DEVICE_TYPE_CPU, VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,
        VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
    for (size_t i = 0; i < COUNT_OF(worst_first); i++) {
        if (worst_first[i] == type)
            return (int)i + 2;
    }
    return 1;
}

static bool contains_in_either_case(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i]))
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

static bool is_selected(const char *select, const char *name, uint32_t index)
{
    if (!*select)
        return true;
    bool is_number = !select[strspn(select, "0123456789")];
    return is_number ? strtoull(select, NULL, 10) == index : contains_in_either_case(name, select);
}

static void consider_device(const Physical *physical, uint32_t index, void *context)
{
    Choice *choice = context;
    int rank = rank_of(physical->properties.deviceType);
    if (rank > choice->rank && is_selected(choice->select, physical->properties.deviceName, index))
        *choice = (Choice){choice->select, *physical, index, rank};
}

ll2spv_status instance_choose_device(VkInstance instance, const char *select, Physical *physical,
                                     uint32_t *index, ll2spv_error *error)
{
    Choice choice = {.select = select ? select : ""};
    TRY(visit_usable_devices(instance, consider_device, &choice, error));
    if (!choice.rank && *choice.select)
        return FAIL(error, LL2SPV_ERROR_NO_DEVICE, "no Vulkan device matches '%s'", select);
    if (!choice.rank)
        return FAIL(error, LL2SPV_ERROR_NO_DEVICE, "no device offers compute on Vulkan 1.1 or later");
    *physical = choice.best;
    *index = choice.index;
    return LL2SPV_OK;
}
