/* Vulkan's names for formats, and what a device can do with each. */
#ifndef LL2SPV_RUNTIME_VULKAN_TEXELS_H
#define LL2SPV_RUNTIME_VULKAN_TEXELS_H

#include "interface/formats.h"
#include "physical.h"

VkFormat texels_vulkan_format(TexelFormat format);

/* A depth counts as r32f. Returns FORMAT_UNKNOWN for any other that formats.def lacks. */
TexelFormat texels_format_of(VkFormat format);

/* In an image, or else in a texel buffer. */
bool texels_allow(const Physical *physical, VkFormat format, bool is_buffer, VkFormatFeatureFlags features);

#endif
