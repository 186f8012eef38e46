/* What a module's SPIR-V declares, as opposed to what its records say. Checking one against the other keeps a
 * pipeline's layout true to its shader. */
#ifndef LL2SPV_RUNTIME_VULKAN_DECLARATIONS_H
#define LL2SPV_RUNTIME_VULKAN_DECLARATIONS_H

#include "records.h"

typedef enum Descriptor {
    DESCRIPTOR_NONE,
    DESCRIPTOR_STORAGE,
    DESCRIPTOR_UNIFORM,
    DESCRIPTOR_TEXTURE,
    DESCRIPTOR_SAMPLER,
    DESCRIPTOR_IMAGE,
    DESCRIPTOR_STORAGE_IMAGE,
    DESCRIPTOR_TEXELS,
    DESCRIPTOR_STORAGE_TEXELS,
    DESCRIPTOR_COUNT
} Descriptor;

static inline Descriptor descriptor_of_image(bool is_buffer, bool is_storage)
{
    if (is_buffer)
        return is_storage ? DESCRIPTOR_STORAGE_TEXELS : DESCRIPTOR_TEXELS;
    return is_storage ? DESCRIPTOR_STORAGE_IMAGE : DESCRIPTOR_IMAGE;
}

typedef struct Declarations {
    const char *entry_name;
    bool is_compute;
    bool has_push_constants;
    bool has_shared_int64;  /* Whether it has pointers to 64-bit integers in work-group memory. */
    uint32_t float_atomics; /* The LL2SPV_FEATURE flags that its atomic sums of floats need. */
    uint32_t local_size[3]; /* Zero where it is specialised. */
    Descriptor bindings[BINDING_COUNT];
} Declarations;

/* Fills zeroed `declarations`. Refuses bindings outside `descriptor_set`, and of types not listed above. */
ll2spv_status declarations_read(Words words, uint32_t descriptor_set, Declarations *declarations,
                                ll2spv_error *error);

#endif
