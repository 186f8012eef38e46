#include "context.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_QUEUE_FAMILIES = 16 };

_Noreturn void fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    _Exit(EXIT_FAILURE);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL reject_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                     VkDebugUtilsMessageTypeFlagsEXT types,
                                                     const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                     void *unused)
{
    (void)severity, (void)types, (void)unused;
    fprintf(stderr, "%s\n", data->pMessage);
    fail(__FILE__, __LINE__, "no message from the validation layer");
}

static void create_instance(Context *context)
{
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = reject_message,
    };
    /* Strict floats need float controls, which Vulkan 1.2 has without an extension. */
    VkApplicationInfo about = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo instance = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = &messenger,
        .pApplicationInfo = &about,
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
    };
    EXPECT_VULKAN(vkCreateInstance(&instance, NULL, &context->instance));
    PFN_vkVoidFunction create = vkGetInstanceProcAddr(context->instance, "vkCreateDebugUtilsMessengerEXT");
    EXPECT_VULKAN(((PFN_vkCreateDebugUtilsMessengerEXT)create)(context->instance, &messenger, NULL,
                                                               &context->messenger));
}

static uint32_t find_graphics_family(VkPhysicalDevice physical_device)
{
    VkQueueFamilyProperties families[MOST_QUEUE_FAMILIES];
    uint32_t count = MOST_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return i;
    }
    fail(__FILE__, __LINE__, "a graphics queue");
}

Context context_create(void)
{
    Context context = {0};
    create_instance(&context);
    EXPECT_VULKAN(vkEnumeratePhysicalDevices(context.instance, &(uint32_t){1}, &context.physical_device));
    EXPECT(context.physical_device);

    uint32_t family = find_graphics_family(context.physical_device);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    EXPECT_VULKAN(vkCreateDevice(context.physical_device, &device, NULL, &context.device));
    vkGetDeviceQueue(context.device, family, 0, &context.queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = family};
    EXPECT_VULKAN(vkCreateCommandPool(context.device, &pool, NULL, &context.pool));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = context.pool,
                                            .commandBufferCount = 1};
    EXPECT_VULKAN(vkAllocateCommandBuffers(context.device, &commands, &context.commands));
    return context;
}

void context_destroy(const Context *context)
{
    vkDestroyCommandPool(context->device, context->pool, NULL);
    vkDestroyDevice(context->device, NULL);
    PFN_vkVoidFunction destroy = vkGetInstanceProcAddr(context->instance, "vkDestroyDebugUtilsMessengerEXT");
    ((PFN_vkDestroyDebugUtilsMessengerEXT)destroy)(context->instance, context->messenger, NULL);
    vkDestroyInstance(context->instance, NULL);
}

VkCommandBuffer context_begin(const Context *context)
{
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    EXPECT_VULKAN(vkBeginCommandBuffer(context->commands, &begin));
    return context->commands;
}

void context_submit(const Context *context)
{
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(context->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
    EXPECT_VULKAN(vkEndCommandBuffer(context->commands));
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &context->commands};
    EXPECT_VULKAN(vkQueueSubmit(context->queue, 1, &submit, VK_NULL_HANDLE));
    EXPECT_VULKAN(vkQueueWaitIdle(context->queue));
}

static VkDeviceMemory allocate(const Context *context, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(context->physical_device, &offered);
    for (uint32_t i = 0; i < offered.memoryTypeCount; i++) {
        if (!(needs.memoryTypeBits >> i & 1) || (offered.memoryTypes[i].propertyFlags & flags) != flags)
            continue;
        VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                     .allocationSize = needs.size,
                                     .memoryTypeIndex = i};
        VkDeviceMemory memory;
        EXPECT_VULKAN(vkAllocateMemory(context->device, &info, NULL, &memory));
        return memory;
    }
    fail(__FILE__, __LINE__, "a suitable type of memory");
}

Buffer buffer_create(const Context *context, VkDeviceSize size)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    Buffer buffer;
    VkMemoryRequirements needs;
    EXPECT_VULKAN(vkCreateBuffer(context->device, &info, NULL, &buffer.handle));
    vkGetBufferMemoryRequirements(context->device, buffer.handle, &needs);
    buffer.memory =
        allocate(context, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    EXPECT_VULKAN(vkBindBufferMemory(context->device, buffer.handle, buffer.memory, 0));
    EXPECT_VULKAN(vkMapMemory(context->device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.contents));
    return buffer;
}

void buffer_destroy(const Context *context, const Buffer *buffer)
{
    vkDestroyBuffer(context->device, buffer->handle, NULL);
    vkFreeMemory(context->device, buffer->memory, NULL);
}

Image image_create(const Context *context, VkFormat format, VkImageUsageFlags usage, uint32_t side,
                   uint32_t levels)
{
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {side, side, 1},
        .mipLevels = levels,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    VkImageAspectFlags aspect = usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                    ? VK_IMAGE_ASPECT_DEPTH_BIT
                                    : VK_IMAGE_ASPECT_COLOR_BIT;
    Image image = {.range = {.aspectMask = aspect, .levelCount = levels, .layerCount = 1}};
    VkMemoryRequirements needs;
    EXPECT_VULKAN(vkCreateImage(context->device, &info, NULL, &image.handle));
    vkGetImageMemoryRequirements(context->device, image.handle, &needs);
    image.memory = allocate(context, needs, 0);
    EXPECT_VULKAN(vkBindImageMemory(context->device, image.handle, image.memory, 0));

    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format,
                                  .subresourceRange = image.range};
    EXPECT_VULKAN(vkCreateImageView(context->device, &view, NULL, &image.view));
    return image;
}

void image_destroy(const Context *context, const Image *image)
{
    vkDestroyImageView(context->device, image->view, NULL);
    vkDestroyImage(context->device, image->handle, NULL);
    vkFreeMemory(context->device, image->memory, NULL);
}

void image_transition(VkCommandBuffer commands, const Image *image, VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->handle,
        .subresourceRange = image->range,
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, NULL, 0, NULL, 1, &barrier);
}
