#include "texels.h"

static const VkFormat vulkan_formats[FORMAT_COUNT] = {
#define FORMAT(id, name, channels, bits, kind, spirv, vulkan) [FORMAT_##id] = VK_FORMAT_##vulkan,
#include "interface/formats.def"
#undef FORMAT
};

VkFormat texels_vulkan_format(TexelFormat format)
{
    return vulkan_formats[format];
}

TexelFormat texels_format_of(VkFormat format)
{
    for (TexelFormat known = 0; known < FORMAT_COUNT; known++) {
        if (vulkan_formats[known] == format)
            return known;
    }
    return format == VK_FORMAT_D32_SFLOAT ? FORMAT_R32F : FORMAT_UNKNOWN;
}

bool texels_allow(const Physical *physical, VkFormat format, bool is_buffer, VkFormatFeatureFlags features)
{
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(physical->handle, format, &properties);
    return ((is_buffer ? properties.bufferFeatures : properties.optimalTilingFeatures) & features) ==
           features;
}
