/* An application with its own Vulkan device records a dispatch into its own command buffer. The shader was
 * translated from squares.ll at build time, so the program links the runtime and no translator. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <ll2spv_runtime.h>

#include "squares_spv.h"

enum { COUNT = 8, MAXIMUM_QUEUE_FAMILIES = 16 };

/* What a Vulkan application has before it meets ll2spv. */
typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    uint32_t queue_family;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
} Application;

static ll2spv_error error;

static _Noreturn void fail(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

static void check(ll2spv_status status)
{
    if (status != LL2SPV_OK)
        fail(error.message);
}

static void check_vulkan(VkResult result)
{
    if (result < VK_SUCCESS) {
        snprintf(error.message, sizeof error.message, "Vulkan failed with VkResult %d", result);
        fail(error.message);
    }
}

static uint32_t find_compute_family(VkPhysicalDevice physical_device)
{
    VkQueueFamilyProperties families[MAXIMUM_QUEUE_FAMILIES];
    uint32_t count = MAXIMUM_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return i;
    }
    fail("the device has no compute queue");
}

static void start(Application *application)
{
    VkApplicationInfo about = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &about};
    check_vulkan(vkCreateInstance(&instance, NULL, &application->instance));

    uint32_t device_count = 1;
    check_vulkan(
        vkEnumeratePhysicalDevices(application->instance, &device_count, &application->physical_device));
    if (device_count == 0)
        fail("there is no Vulkan device");
    application->queue_family = find_compute_family(application->physical_device);

    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = application->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    check_vulkan(vkCreateDevice(application->physical_device, &device, NULL, &application->device));
    vkGetDeviceQueue(application->device, application->queue_family, 0, &application->queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = application->queue_family};
    check_vulkan(vkCreateCommandPool(application->device, &pool, NULL, &application->pool));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = application->pool,
                                            .commandBufferCount = 1};
    check_vulkan(vkAllocateCommandBuffers(application->device, &commands, &application->commands));
}

static void stop(const Application *application)
{
    vkDestroyCommandPool(application->device, application->pool, NULL);
    vkDestroyDevice(application->device, NULL);
    vkDestroyInstance(application->instance, NULL);
}

static void record_and_submit(const Application *application, ll2spv_dispatch *dispatch)
{
    VkCommandBuffer commands = application->commands;
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check_vulkan(vkBeginCommandBuffer(commands, &begin));
    check(ll2spv_dispatch_record(dispatch, commands, &error));

    /* The library records no barriers: only the application knows what reads the results next. */
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
    check_vulkan(vkEndCommandBuffer(commands));

    VkSubmitInfo submission = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check_vulkan(vkQueueSubmit(application->queue, 1, &submission, VK_NULL_HANDLE));
    check_vulkan(vkQueueWaitIdle(application->queue));
}

int main(void)
{
    Application application = {0};
    start(&application);

    /* This shader needs no optional feature. Name those that you have enabled in `features`. */
    ll2spv_device_handles handles = {.size = sizeof handles,
                                     .physical_device = application.physical_device,
                                     .device = application.device,
                                     .queue = application.queue,
                                     .queue_family = application.queue_family,
                                     .api_version = VK_API_VERSION_1_1};
    uint32_t results[COUNT];
    const uint32_t base = 100;
    ll2spv_device *device = NULL;
    ll2spv_module *module = NULL;
    ll2spv_buffer *buffer = NULL;
    ll2spv_dispatch *dispatch = NULL;
    check(ll2spv_device_adopt(&handles, &device, &error));
    check(ll2spv_module_load(squares_spv, sizeof squares_spv / sizeof *squares_spv, &module, &error));
    check(ll2spv_buffer_create(device, NULL, sizeof results, &buffer, &error));
    check(ll2spv_dispatch_create(device, module, &dispatch, &error));
    check(ll2spv_dispatch_set_buffer(dispatch, "results", buffer, &error));
    check(ll2spv_dispatch_set_bytes(dispatch, "base", &base, sizeof base, &error));
    check(ll2spv_dispatch_set_size(dispatch, 1, &(uint32_t){COUNT}, NULL, &error));

    record_and_submit(&application, dispatch);
    check(ll2spv_buffer_read(buffer, 0, results, sizeof results, &error));
    for (int i = 0; i < COUNT; i++)
        printf("%" PRIu32 "%c", results[i], i + 1 < COUNT ? ' ' : '\n');

    ll2spv_dispatch_destroy(dispatch);
    ll2spv_buffer_destroy(buffer);
    ll2spv_module_destroy(module);
    ll2spv_device_destroy(device);
    stop(&application);
    return EXIT_SUCCESS;
}
