/* Times a command buffer on the device. */
#ifndef LL2SPV_RUNTIME_VULKAN_TIMESTAMPS_H
#define LL2SPV_RUNTIME_VULKAN_TIMESTAMPS_H

#include "device.h"

ll2spv_status timestamps_create(const ll2spv_device *device, VkQueryPool *pool, ll2spv_error *error);

void timestamps_record_start(VkCommandBuffer commands, VkQueryPool pool);
void timestamps_record_end(VkCommandBuffer commands, VkQueryPool pool);

/* The commands must have run. */
ll2spv_status timestamps_read(const ll2spv_device *device, VkQueryPool pool, double *seconds,
                              ll2spv_error *error);

#endif
