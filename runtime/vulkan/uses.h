/* All that a batch's commands refer to. What the application owns is only noted, so that destroying it can
 * spoil the batch. What a dispatch may replace by itself, its variant and its own buffers, is kept alive. */
#ifndef LL2SPV_RUNTIME_VULKAN_USES_H
#define LL2SPV_RUNTIME_VULKAN_USES_H

#include "descriptors.h"
#include "lookup.h"

typedef enum UseKind { USE_NOTED, USE_DISPATCH, USE_OWN_BUFFER, USE_VARIANT, USE_KIND_COUNT } UseKind;

typedef struct Use {
    struct Use *next; /* Of the same kind, in the order of their first use. */
    void *object;
} Use;

/* It starts as zeros. */
typedef struct Uses {
    Lookup objects; /* From the address of each to its Use. */
    Use *first[USE_KIND_COUNT], *last[USE_KIND_COUNT];
    Lookup sets; /* From a PipelineState to its VkDescriptorSet. */
    DescriptorPool *pools;
} Uses;

bool uses_include(const Uses *uses, const void *object);

ll2spv_status uses_add_buffer(Uses *uses, const ll2spv_buffer *buffer, ll2spv_error *error);

/* Keeps a dispatch's own buffer alive. */
ll2spv_status uses_borrow_buffer(Uses *uses, ll2spv_buffer *buffer, ll2spv_error *error);

/* For a prepared dispatch. Returns NULL unless it has been added with the same variant and bindings. */
VkDescriptorSet *uses_find_set(const Uses *uses, const ll2spv_dispatch *dispatch);

/* Adds a prepared dispatch and all that is set on it, and gives the descriptor set to run it with. */
ll2spv_status uses_add_dispatch(Uses *uses, ll2spv_dispatch *dispatch, VkDescriptorSet *set,
                                ll2spv_error *error);

/* These touch nothing that was only noted, nor the dispatches, for those may be gone. */
void uses_clear(Uses *uses, VkDevice device);
void uses_destroy(Uses *uses, VkDevice device);

#endif
