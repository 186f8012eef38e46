/* An application with a bare Vulkan 1.1 device of its own, and its own buffer and command buffer. It asks for
 * the validation layer by name, so the suite cannot pass where that is missing. */
#include "support.h"

#include <spirv/unified1/spirv.h>

#define EXPECT_VULKAN(call) EXPECT((call) >= VK_SUCCESS)

enum { BUFFER_BYTES = 1024, RANGE_OFFSET = 256, RANGE_BYTES = 256 };

typedef struct Application {
    VkInstance instance;
    ll2spv_device_handles handles;
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkCommandPool pool;
    VkCommandBuffer commands;
} Application;

static void create_device(Application *application)
{
    ll2spv_device_handles *handles = &application->handles;
    *handles = (ll2spv_device_handles){.size = sizeof *handles, .api_version = VK_API_VERSION_1_1};
    VkApplicationInfo about = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                               .apiVersion = handles->api_version};
    const char *layer = "VK_LAYER_KHRONOS_validation";
    VkInstanceCreateInfo instance = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &about,
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = &layer,
    };
    EXPECT_VULKAN(vkCreateInstance(&instance, NULL, &application->instance));
    EXPECT_VULKAN(
        vkEnumeratePhysicalDevices(application->instance, &(uint32_t){1}, &handles->physical_device));

    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    EXPECT_VULKAN(vkCreateDevice(handles->physical_device, &device, NULL, &handles->device));
    vkGetDeviceQueue(handles->device, 0, 0, &handles->queue);
}

static void create_objects(Application *application)
{
    VkDevice device = application->handles.device;
    VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = BUFFER_BYTES,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    EXPECT_VULKAN(vkCreateBuffer(device, &buffer, NULL, &application->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, application->buffer, &needs);
    VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1))
        memory.memoryTypeIndex++;
    EXPECT_VULKAN(vkAllocateMemory(device, &memory, NULL, &application->memory));
    EXPECT_VULKAN(vkBindBufferMemory(device, application->buffer, application->memory, 0));

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    EXPECT_VULKAN(vkCreateCommandPool(device, &pool, NULL, &application->pool));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = application->pool,
                                            .commandBufferCount = 1};
    EXPECT_VULKAN(vkAllocateCommandBuffers(device, &commands, &application->commands));
}

static void destroy_application(const Application *application)
{
    VkDevice device = application->handles.device;
    vkDestroyCommandPool(device, application->pool, NULL);
    vkDestroyBuffer(device, application->buffer, NULL);
    vkFreeMemory(device, application->memory, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(application->instance, NULL);
}

static ll2spv_buffer *wrap(const Application *application, ll2spv_device *device, VkDeviceSize offset,
                           VkDeviceSize size)
{
    ll2spv_buffer *buffer;
    EXPECT_OK(ll2spv_buffer_wrap(device, application->buffer, offset, size, &buffer, &error));
    return buffer;
}

static void records_into_the_applications_commands(const Application *application, ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    ll2spv_buffer *whole = wrap(application, device, 0, BUFFER_BYTES);
    ll2spv_buffer *range = wrap(application, device, RANGE_OFFSET, RANGE_BYTES);
    EXPECT_OK(ll2spv_buffer_write(whole, 0, (uint8_t[BUFFER_BYTES]){0}, BUFFER_BYTES, &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "output", range, &error));

    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &application->commands};
    EXPECT_VULKAN(vkBeginCommandBuffer(application->commands, &begin));
    EXPECT_OK(ll2spv_dispatch_record(scale.dispatch, application->commands, &error));
    EXPECT_VULKAN(vkEndCommandBuffer(application->commands));
    EXPECT_VULKAN(vkQueueSubmit(application->handles.queue, 1, &submit, VK_NULL_HANDLE));
    EXPECT_VULKAN(vkQueueWaitIdle(application->handles.queue));
    EXPECT(read_word(range, 63) == 189);
    EXPECT(read_word(whole, RANGE_OFFSET / 4) == 7 && read_word(whole, 0) == 0);

    /* The commands outlast a run and new constants. */
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error));
    set_word(scale.dispatch, "cb0", 8);
    EXPECT_VULKAN(vkQueueSubmit(application->handles.queue, 1, &submit, VK_NULL_HANDLE));
    EXPECT_VULKAN(vkQueueWaitIdle(application->handles.queue));
    EXPECT(read_word(range, 0) == 8);

    /* Another wrapper takes the first one's place, although Vulkan sees no change. */
    ll2spv_buffer *first = range;
    range = wrap(application, device, RANGE_OFFSET, RANGE_BYTES);
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "output", range, &error));
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error));
    ll2spv_buffer_destroy(first);
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error));

    ll2spv_buffer_destroy(range);
    ll2spv_buffer_destroy(whole);
    scale_destroy(&scale);
}

/* Nothing but the library's own barrier comes between the application's fill and the batch. */
static void queues_after_the_applications_work(const Application *application, ll2spv_device *device)
{
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &application->commands};
    Scale scale = scale_create(device, "scale");
    ll2spv_buffer *range = wrap(application, device, RANGE_OFFSET, 2 * RANGE_BYTES);
    ll2spv_buffer *part = create_part(range, RANGE_BYTES, RANGE_BYTES);
    ll2spv_batch *batch = create_batch(device);
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "values", part, &error));
    EXPECT_OK(ll2spv_batch_fill(batch, part, 4, 4, 100, &error));
    EXPECT_OK(ll2spv_batch_dispatch(batch, scale.dispatch, &error));
    EXPECT_OK(ll2spv_batch_copy(batch, range, 0, scale.output, 0, 12, &error));

    EXPECT_VULKAN(vkResetCommandPool(application->handles.device, application->pool, 0));
    EXPECT_VULKAN(vkBeginCommandBuffer(application->commands, &begin));
    vkCmdFillBuffer(application->commands, application->buffer, 0, VK_WHOLE_SIZE, 10);
    EXPECT_VULKAN(vkEndCommandBuffer(application->commands));
    EXPECT_VULKAN(vkQueueSubmit(application->handles.queue, 1, &submit, VK_NULL_HANDLE));
    EXPECT_OK(submit_and_wait(batch));
    EXPECT(read_word(range, 0) == 37 && read_word(range, 1) == 300 && read_word(range, 2) == 30);

    ll2spv_batch_destroy(batch);
    ll2spv_buffer_destroy(part);
    ll2spv_buffer_destroy(range);
    scale_destroy(&scale);
}

static void refuses_ranges_that_cannot_be_bound(const Application *application, ll2spv_device *device)
{
    const VkPhysicalDeviceLimits *limits = &ll2spv_device_get_info(device)->properties->limits;
    Scale scale = scale_create(device, "scale");
    ll2spv_buffer *long_range = wrap(application, device, 0, (VkDeviceSize)limits->maxStorageBufferRange + 1);
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "output", long_range, &error));
    EXPECT_REFUSED(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error), UNSUPPORTED, "binds at most");

    ll2spv_buffer *odd_range = wrap(application, device, 1, RANGE_BYTES);
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "output", odd_range, &error));
    if (limits->minStorageBufferOffsetAlignment > 1)
        EXPECT_REFUSED(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error), UNSUPPORTED,
                       "starts at offset 1");
    ll2spv_buffer_destroy(odd_range);
    ll2spv_buffer_destroy(long_range);
    scale_destroy(&scale);
}

static ll2spv_status try_dispatch(ll2spv_device *device, Spirv spirv)
{
    ll2spv_module *module;
    ll2spv_dispatch *dispatch;
    EXPECT_OK(ll2spv_module_load(spirv.words, spirv.count, &module, &error));
    ll2spv_status status = ll2spv_dispatch_create(device, module, &dispatch, &error);
    ll2spv_dispatch_destroy(dispatch);
    ll2spv_module_destroy(module);
    return status;
}

static void names_what_the_device_lacks(ll2spv_device *device)
{
    EXPECT_REFUSED(try_dispatch(device, read_shader("wide", WIDE_RECORDS)), UNSUPPORTED,
                   "Int64 needs shaderInt64");
    EXPECT_REFUSED(try_dispatch(device, read_shader("scale-1.5", SCALE_RECORDS)), UNSUPPORTED,
                   "SPIR-V 1.5, but Vulkan 1.1");

    Spirv spirv = read_shader("scale", SCALE_RECORDS);
    insert_instruction(
        &spirv, SpvOpExecutionMode,
        (uint32_t[]){4 << SpvWordCountShift | SpvOpExecutionMode, 4, SpvExecutionModeDenormPreserve, 64});
    if (ll2spv_device_get_info(device)->properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        EXPECT_REFUSED(try_dispatch(device, spirv), UNSUPPORTED, "shaderDenormPreserveFloat64");
    insert_instruction(&spirv, SpvOpCapability,
                       (uint32_t[]){2 << SpvWordCountShift | SpvOpCapability, SpvCapabilityDenormPreserve});
    EXPECT_REFUSED(try_dispatch(device, spirv), UNSUPPORTED, "VK_KHR_shader_float_controls");

    ll2spv_texture_options options = {.size = sizeof options, .shape = LL2SPV_TEXTURE_CUBE_ARRAY};
    ll2spv_texture *texture;
    EXPECT_REFUSED(ll2spv_texture_create(device, &options, (float[24]){0}, 6, &texture, &error), UNSUPPORTED,
                   "imageCubeArray");
}

int main(void)
{
    Application application;
    create_device(&application);
    create_objects(&application);

    ll2spv_device *device;
    ll2spv_device_handles wrong = application.handles;
    wrong.queue_family = 31;
    EXPECT_REFUSED(ll2spv_device_adopt(&wrong, &device, &error), UNSUPPORTED, "queue family");
    wrong.api_version = VK_API_VERSION_1_0;
    EXPECT_REFUSED(ll2spv_device_adopt(&wrong, &device, &error), UNSUPPORTED, "Vulkan 1.1");

    EXPECT_OK(ll2spv_device_adopt(&application.handles, &device, &error));
    records_into_the_applications_commands(&application, device);
    queues_after_the_applications_work(&application, device);
    refuses_ranges_that_cannot_be_bound(&application, device);
    names_what_the_device_lacks(device);
    ll2spv_device_destroy(device);
    destroy_application(&application);
    return 0;
}
