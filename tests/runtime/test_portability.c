/* A driver like MoltenVK, which the loader hides unless asked, and which lacks parts of Vulkan. The linker's
 * --wrap dresses the real one up as that, and takes the disguise off again before each call reaches it. */
#include "runtime/vulkan/texture.h"
#include "support.h"

#include <string.h>
#include <vulkan/vulkan_beta.h>

static const VkExtensionProperties enumeration = {VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME, 1};
static const VkExtensionProperties subset = {VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, 1};

static bool is_portability_driver; /* Otherwise neither the driver nor the loader has heard of that. */
static VkBool32 has_subset_features;

static bool ends_in(const char *const *names, uint32_t count, const VkExtensionProperties *extension)
{
    return count && strcmp(names[count - 1], extension->extensionName) == 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
INTERPOSE(VkResult, vkEnumerateInstanceExtensionProperties, const char *layer, uint32_t *count,
          VkExtensionProperties *list)
{
    (void)layer;
    *count = is_portability_driver;
    if (list && is_portability_driver)
        *list = enumeration;
    return VK_SUCCESS;
}

INTERPOSE(VkResult, vkCreateInstance, const VkInstanceCreateInfo *info,
          const VkAllocationCallbacks *allocator, VkInstance *instance)
{
    bool has_extension = ends_in(info->ppEnabledExtensionNames, info->enabledExtensionCount, &enumeration);
    bool has_flag = info->flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    if (has_extension != is_portability_driver || has_flag != is_portability_driver)
        return VK_ERROR_INCOMPATIBLE_DRIVER;
    VkInstanceCreateInfo plain = *info;
    plain.flags = 0;
    plain.enabledExtensionCount -= has_extension;
    return __real_vkCreateInstance(&plain, allocator, instance);
}

INTERPOSE(VkResult, vkEnumerateDeviceExtensionProperties, VkPhysicalDevice device, const char *layer,
          uint32_t *count, VkExtensionProperties *list)
{
    VkResult result = __real_vkEnumerateDeviceExtensionProperties(device, layer, count, list);
    if (list && is_portability_driver)
        list[*count] = subset;
    *count += is_portability_driver;
    return result;
}

INTERPOSE(void, vkGetPhysicalDeviceFeatures2, VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features)
{
    VkPhysicalDevicePortabilitySubsetFeaturesKHR *first = features->pNext;
    if (first && first->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR) {
        EXPECT(is_portability_driver);
        first->mutableComparisonSamplers = first->imageViewFormatReinterpretation = has_subset_features;
    } else {
        __real_vkGetPhysicalDeviceFeatures2(device, features);
    }
}

INTERPOSE(VkResult, vkCreateDevice, VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
          const VkAllocationCallbacks *allocator, VkDevice *device)
{
    EXPECT(ends_in(info->ppEnabledExtensionNames, info->enabledExtensionCount, &subset) ==
           is_portability_driver);
    VkDeviceCreateInfo plain = *info;
    VkPhysicalDeviceFeatures2 features = *(const VkPhysicalDeviceFeatures2 *)info->pNext;
    if (is_portability_driver) {
        const VkPhysicalDevicePortabilitySubsetFeaturesKHR *first = features.pNext;
        EXPECT(first->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR);
        EXPECT(first->mutableComparisonSamplers == has_subset_features &&
               first->imageViewFormatReinterpretation == has_subset_features);
        features.pNext = first->pNext;
        plain.pNext = &features;
        plain.enabledExtensionCount--;
    }
    return __real_vkCreateDevice(physical, &plain, allocator, device);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void count_device(const ll2spv_device_info *info, void *context)
{
    (void)info;
    ++*(unsigned *)context;
}

/* Bytes are moved through a view of another format than the image's. */
static bool has_byte_view(ll2spv_device *device)
{
    ll2spv_texture_options options = {.size = sizeof options,
                                      .shape = LL2SPV_TEXTURE_2D,
                                      .flags = LL2SPV_TEXTURE_WRITABLE,
                                      .format = VK_FORMAT_R8G8B8A8_UNORM};
    ll2spv_texture *texture;
    EXPECT_OK(ll2spv_texture_create(device, &options, NULL, 0, &texture, &error));
    bool has_view = texture->byte_view.image != VK_NULL_HANDLE;
    ll2spv_texture_destroy(texture);
    return has_view;
}

static void finds_and_opens(bool is_portability, bool has_features)
{
    unsigned count = 0;
    is_portability_driver = is_portability;
    has_subset_features = has_features;
    EXPECT_OK(ll2spv_device_list(count_device, &count, &error));
    EXPECT(count > 0);
    ll2spv_device *device = open_device(0);
    Scale scale = scale_create(device, "scale");
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error));
    EXPECT(read_word(scale.output, 2) == 6);
    scale_destroy(&scale);

    ll2spv_sampler *sampler;
    ll2spv_status status = ll2spv_sampler_create(device, LL2SPV_TEXTURE_COMPARES, &sampler, &error);
    if (has_features)
        EXPECT_OK(status);
    else
        EXPECT_REFUSED(status, UNSUPPORTED, "mutableComparisonSamplers");
    ll2spv_sampler_destroy(sampler);
    EXPECT(has_byte_view(device) == has_features);
    ll2spv_device_destroy(device);
}

int main(void)
{
    finds_and_opens(false, true);
    finds_and_opens(true, true);
    finds_and_opens(true, false);
    return 0;
}
