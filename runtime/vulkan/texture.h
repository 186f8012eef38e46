/* An image or a texel buffer, with a sampler: our own, or an application's. */
#ifndef LL2SPV_RUNTIME_VULKAN_TEXTURE_H
#define LL2SPV_RUNTIME_VULKAN_TEXTURE_H

#include "interface/formats.h"
#include "memory.h"
#include "sampler.h"

typedef struct View {
    VkImageView image;
    VkBufferView buffer;
} View;

struct ll2spv_texture {
    ll2spv_device *device;
    View view;
    VkImageLayout layout;
    ll2spv_sampler sampler;
    ll2spv_texture_shape shape; /* These two are zero if it is wrapped and the application has not said. */
    TexelFormat format;
    bool is_writable;

    /* The rest are zero if it is wrapped, but for the format in `info`. */
    bool is_own;
    View byte_view;         /* In format_of_bytes(), if it is writable in another. */
    VkImageCreateInfo info; /* This describes a texel buffer too. */
    VkImage image;
    Allocation allocation;
    ll2spv_buffer *buffer, *own_buffer;
};

#endif
