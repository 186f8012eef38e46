/* A module as one device knows it: its code, and the layouts of its pipelines. Modules with the same words
 * have the same kernel, which may outlive them all. */
#ifndef LL2SPV_RUNTIME_VULKAN_KERNEL_H
#define LL2SPV_RUNTIME_VULKAN_KERNEL_H

#include "device.h"
#include "module.h"

typedef struct Kernel {
    struct Kernel *next; /* In the device's list. */
    ll2spv_device *device;
    size_t holder_count;
    VkDescriptorSetLayout set_layout;
    VkDescriptorSetLayout empty_layout; /* For the sets below the module's. */
    VkPipelineLayout layout;

    /* These three come from the interface, which is not among the words of a foreign module. */
    uint32_t descriptor_set, constant_count, subgroup_width;
    size_t code_bytes;
    uint32_t code[];
} Kernel;

/* The caller becomes a holder. `*kernel` is written only on success. */
ll2spv_status kernel_acquire(ll2spv_device *device, const ll2spv_module *module, Kernel **kernel,
                             ll2spv_error *error);
void kernel_release(Kernel *kernel);

#endif
