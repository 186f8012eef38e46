/* Vulkan does not say whether a device's Fma is fused, whether its other extended instructions keep NaN,
 * infinities and -0, or whether its halves can be subnormal. One small dispatch finds out. */
#ifndef LL2SPV_RUNTIME_VULKAN_TRIAL_H
#define LL2SPV_RUNTIME_VULKAN_TRIAL_H

#include "device.h"

/* Completes the target of a device that is otherwise ready. */
ll2spv_status trial_run(ll2spv_device *device, ll2spv_error *error);

#endif
