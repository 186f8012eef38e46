/* Decides whether a device can run a module at all, and names what it lacks. */
#ifndef LL2SPV_RUNTIME_VULKAN_REQUIREMENTS_H
#define LL2SPV_RUNTIME_VULKAN_REQUIREMENTS_H

#include "device.h"

ll2spv_status requirements_check(const ll2spv_device *device, const ll2spv_module *module,
                                 ll2spv_error *error);

#endif
