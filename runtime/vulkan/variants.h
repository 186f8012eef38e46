/* The pipelines that a device has compiled. Each is a *variant* of a kernel, and is found again by its *key*:
 * the kernel's specialisation constants by their id, then the shift of each binding (see shift.h). */
#ifndef LL2SPV_RUNTIME_VULKAN_VARIANTS_H
#define LL2SPV_RUNTIME_VULKAN_VARIANTS_H

#include "kernel.h"

/* Addresses and offsets are in the key, so a program can make new variants for ever. */
enum { MOST_IDLE_VARIANTS = 256 };

typedef struct Variant {
    struct Variant *next; /* In the device's list, where the last to be asked for is first. */
    Kernel *kernel;
    size_t holder_count; /* Dispatches and batches. With none it is idle. */
    VkPipeline handle;
    uint32_t key[];
} Variant;

static inline size_t variants_key_bytes(const Kernel *kernel)
{
    return ((size_t)kernel->constant_count + BINDING_COUNT) * sizeof(uint32_t);
}

/* Compiles it if it is new. `module` is any that the kernel stands for. The caller becomes a holder. */
ll2spv_status variants_acquire(Kernel *kernel, const ll2spv_module *module, const uint32_t *key,
                               Variant **variant, ll2spv_error *error);

/* Destroys the idle ones, but for the `kept_count` that were last asked for. */
void variants_trim(ll2spv_device *device, size_t kept_count);

#endif
