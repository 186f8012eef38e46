/* A Vulkan device under the validation layer. Any failure, or any message from the layer, ends the test. */
#ifndef LL2SPV_TESTS_GRAPHICS_CONTEXT_H
#define LL2SPV_TESTS_GRAPHICS_CONTEXT_H

#include <vulkan/vulkan_core.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define EXPECT_VULKAN(call) EXPECT((call) >= VK_SUCCESS)

_Noreturn void fail(const char *file, int line, const char *condition);

typedef struct Context {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
} Context;

/* Coherent and mapped, for any use. */
typedef struct Buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *contents;
} Buffer;

/* Square and two-dimensional. */
typedef struct Image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
    VkImageSubresourceRange range;
} Image;

Context context_create(void);
void context_destroy(const Context *context);

/* Commands recorded between these two have finished, and their writes are visible, on return. */
VkCommandBuffer context_begin(const Context *context);
void context_submit(const Context *context);

Buffer buffer_create(const Context *context, VkDeviceSize size);
void buffer_destroy(const Context *context, const Buffer *buffer);

Image image_create(const Context *context, VkFormat format, VkImageUsageFlags usage, uint32_t side,
                   uint32_t levels);
void image_destroy(const Context *context, const Image *image);

/* Changes the layout, with a barrier against everything before and after. */
void image_transition(VkCommandBuffer commands, const Image *image, VkImageLayout from, VkImageLayout to);

#endif
