/* bench_statistics MODULE...: what the first device's compiler makes of each module. Nothing is dispatched,
 * so the device need not exist. Prints "device NAME", and then "MODULE:STATISTIC NUMBER" for each whole
 * number that the driver reports under a name of one word. */
#include "support.h"

#include "runtime/vulkan/declarations.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE_SUCCESS(call) REQUIRE((call) >= VK_SUCCESS)
#define STRUCTURE(name) .sType = VK_STRUCTURE_TYPE_##name

enum { MOST_STATISTICS = 64 };

static VkDevice create_device(VkInstance instance)
{
    VkPhysicalDevice physical;
    REQUIRE_SUCCESS(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(physical, &properties);
    printf("device %s\n", properties.deviceName);

    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables = {
        STRUCTURE(PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)};
    VkPhysicalDeviceVulkan12Features newer = {STRUCTURE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES),
                                              .pNext = &executables};
    VkPhysicalDeviceVulkan11Features older = {STRUCTURE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES),
                                              .pNext = &newer};
    VkPhysicalDeviceFeatures2 features = {STRUCTURE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &older};
    vkGetPhysicalDeviceFeatures2(physical, &features);
    features.features.robustBufferAccess = VK_FALSE;

    VkDeviceQueueCreateInfo queue = {STRUCTURE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    VkDeviceCreateInfo info = {STRUCTURE(DEVICE_CREATE_INFO), .pNext = &features,
                               .queueCreateInfoCount = 1,     .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = 1,    .ppEnabledExtensionNames = &extension};
    VkDevice device;
    REQUIRE_SUCCESS(vkCreateDevice(physical, &info, NULL, &device));
    return device;
}

static VkDescriptorSetLayout create_set_layout(VkDevice device, Words words)
{
    Declarations declarations = {0};
    REQUIRE_OK(declarations_read(words, 0, &declarations, &error));
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    VkDescriptorSetLayoutCreateInfo info = {STRUCTURE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                            .pBindings = bindings};
    for (uint32_t i = 0; i < BINDING_COUNT; i++) {
        REQUIRE(declarations.bindings[i] != DESCRIPTOR_TEXTURE);
        VkDescriptorType type = declarations.bindings[i] == DESCRIPTOR_UNIFORM
                                    ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                    : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        if (declarations.bindings[i])
            bindings[info.bindingCount++] =
                (VkDescriptorSetLayoutBinding){i, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    }
    VkDescriptorSetLayout layout;
    REQUIRE_SUCCESS(vkCreateDescriptorSetLayout(device, &info, NULL, &layout));
    return layout;
}

static VkPipeline compile(VkDevice device, Words words)
{
    VkDescriptorSetLayout set = create_set_layout(device, words);
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_CONSTANT_BYTES};
    VkPipelineLayoutCreateInfo layout = {STRUCTURE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                         .pSetLayouts = &set, .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &range};
    VkShaderModuleCreateInfo module = {STRUCTURE(SHADER_MODULE_CREATE_INFO),
                                       .codeSize = (size_t)(words.end - words.begin) * sizeof(uint32_t),
                                       .pCode = words.begin};
    VkComputePipelineCreateInfo info = {STRUCTURE(COMPUTE_PIPELINE_CREATE_INFO),
                                        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
                                        .stage = {STRUCTURE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}};
    VkPipeline pipeline;
    REQUIRE_SUCCESS(vkCreatePipelineLayout(device, &layout, NULL, &info.layout));
    REQUIRE_SUCCESS(vkCreateShaderModule(device, &module, NULL, &info.stage.module));
    REQUIRE_SUCCESS(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(device, info.stage.module, NULL);
    vkDestroyPipelineLayout(device, info.layout, NULL);
    vkDestroyDescriptorSetLayout(device, set, NULL);
    return pipeline;
}

static void print_statistics(VkDevice device, VkPipeline pipeline, const char *path)
{
    PFN_vkGetPipelineExecutableStatisticsKHR get =
        (PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(device,
                                                                      "vkGetPipelineExecutableStatisticsKHR");
    VkPipelineExecutableStatisticKHR statistics[MOST_STATISTICS];
    uint32_t count = MOST_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        statistics[i] = (VkPipelineExecutableStatisticKHR){STRUCTURE(PIPELINE_EXECUTABLE_STATISTIC_KHR)};
    VkPipelineExecutableInfoKHR executable = {STRUCTURE(PIPELINE_EXECUTABLE_INFO_KHR), .pipeline = pipeline};
    REQUIRE_SUCCESS(get(device, &executable, &count, statistics));
    for (uint32_t i = 0; i < count; i++) {
        if (statistics[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR &&
            !strchr(statistics[i].name, ' '))
            printf("%s:%s %" PRIu64 "\n", path, statistics[i].name, statistics[i].value.u64);
    }
}

int main(int argc, char **argv)
{
    VkApplicationInfo application = {STRUCTURE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {STRUCTURE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
    VkInstance instance;
    REQUIRE_SUCCESS(vkCreateInstance(&info, NULL, &instance));
    VkDevice device = create_device(instance);
    for (int i = 1; i < argc; i++) {
        size_t size;
        uint32_t *words = read_whole_file(argv[i], &size);
        VkPipeline pipeline = compile(device, (Words){words, words + size / sizeof *words});
        print_statistics(device, pipeline, argv[i]);
        vkDestroyPipeline(device, pipeline, NULL);
        free(words);
    }
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return EXIT_SUCCESS;
}
