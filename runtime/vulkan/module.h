/* A loaded module. Its interface has been checked, and agrees with its SPIR-V. */
#ifndef LL2SPV_RUNTIME_VULKAN_MODULE_H
#define LL2SPV_RUNTIME_VULKAN_MODULE_H

#include "declarations.h"

struct ll2spv_module {
    Words words;
    Interface interface;
    Declarations declarations;
    uint32_t pushed_bytes; /* Of the argument block, as push constants. */
    bool has_uniform_buffers;
    ll2spv_entry_info entry;
    char *names;                /* Only for a foreign module; the others' names are in their words. */
    ll2spv_resource *resources; /* The public view of those that a caller sets. */
    size_t resource_count;
    ll2spv_variable *variables;
    size_t variable_count;
};

/* What must be bound for the resource. */
Descriptor module_descriptor(const Resource *resource);

#endif
