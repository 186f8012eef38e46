#ifndef LL2SPV_RUNTIME_VULKAN_SEAMS_H
#define LL2SPV_RUNTIME_VULKAN_SEAMS_H

#include "status.h"

/* On a device that needs the help, lets a compute shader filter across the edges of a cube. Call it with the
 * memory of any new image, and then upload the same `texels` to that image. */
ll2spv_status seams_prepare(ll2spv_device *device, const VkImageCreateInfo *info, VkDeviceMemory memory,
                            VkBuffer texels, ll2spv_error *error);

#endif
