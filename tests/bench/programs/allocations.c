#include "allocations.h"

#include <vulkan/vulkan_core.h>

size_t allocation_count;

/* The linker's --wrap option sends calls here. CMakeLists.txt lists the same functions. */
#define COUNT_CALLS(Result, name, parameters, arguments)                                                     \
    Result __real_##name parameters;                                                                         \
    Result __wrap_##name parameters                                                                          \
    {                                                                                                        \
        allocation_count++;                                                                                  \
        return __real_##name arguments;                                                                      \
    }

/* clang-format off */
COUNT_CALLS(void *, malloc, (size_t size), (size))
COUNT_CALLS(void *, calloc, (size_t count, size_t size), (count, size))
COUNT_CALLS(void *, realloc, (void *old, size_t size), (old, size))
COUNT_CALLS(VkResult, vkAllocateMemory,
            (VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *callbacks,
             VkDeviceMemory *memory),
            (device, info, callbacks, memory))
COUNT_CALLS(VkResult, vkAllocateCommandBuffers,
            (VkDevice device, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *commands),
            (device, info, commands))
COUNT_CALLS(VkResult, vkAllocateDescriptorSets,
            (VkDevice device, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *sets),
            (device, info, sets))
/* clang-format on */
