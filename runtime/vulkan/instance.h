/* Finds physical devices and chooses among them. */
#ifndef LL2SPV_RUNTIME_VULKAN_INSTANCE_H
#define LL2SPV_RUNTIME_VULKAN_INSTANCE_H

#include "physical.h"

ll2spv_status instance_create(VkInstance *instance, ll2spv_error *error);

/* `select` is as in ll2spv_device_options. */
ll2spv_status instance_choose_device(VkInstance instance, const char *select, Physical *physical,
                                     uint32_t *index, ll2spv_error *error);

#endif
