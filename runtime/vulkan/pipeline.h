/* What a dispatch asks of Vulkan at the moment: a variant of its kernel, and what to bind to that. Nothing
 * here is in use by the device, so it may change at any time. */
#ifndef LL2SPV_RUNTIME_VULKAN_PIPELINE_H
#define LL2SPV_RUNTIME_VULKAN_PIPELINE_H

#include "descriptors.h"
#include "variants.h"

/* Uses of a dispatch that agree in all these bytes can share a descriptor set. */
typedef struct PipelineState {
    const struct Pipeline *owner;
    Variant *variant; /* NULL until compiled, and whenever the key has changed since. */
    Bound bound[];    /* For each resource that has a descriptor, in the interface's order. */
} PipelineState;

typedef struct Pipeline {
    const ll2spv_module *module;
    Kernel *kernel;
    uint32_t *key; /* See variants.h. */
    PipelineState *state;
    uint32_t bound_count;
    uint16_t positions[BINDING_COUNT]; /* Of each binding in `bound`. */
} Pipeline;

/* Fills a zeroed pipeline, which must not move, and must be destroyed even if this fails. */
ll2spv_status pipeline_create(Pipeline *pipeline, ll2spv_device *device, const ll2spv_module *module,
                              ll2spv_error *error);
void pipeline_destroy(Pipeline *pipeline);

void pipeline_set_constant(Pipeline *pipeline, uint32_t id, uint32_t value);
void pipeline_set_shift(Pipeline *pipeline, uint32_t binding, uint32_t bytes);
ll2spv_status pipeline_compile(Pipeline *pipeline, ll2spv_error *error);

/* Where to put what is bound for a resource that has a descriptor. */
static inline Bound *pipeline_bound(const Pipeline *pipeline, const Resource *resource)
{
    return &pipeline->state->bound[pipeline->positions[resource->binding]];
}

static inline size_t pipeline_state_bytes(const Pipeline *pipeline)
{
    return sizeof(PipelineState) + pipeline->bound_count * sizeof(Bound);
}

/* Makes a descriptor set of what is bound. It is null if the module has no bindings. */
ll2spv_status pipeline_create_set(const Pipeline *pipeline, DescriptorPool **pools, VkDescriptorSet *set,
                                  ll2spv_error *error);

/* What a command buffer has bound already. It starts as zeros. */
typedef struct Current {
    VkPipeline pipeline;
    VkDescriptorSet set;
} Current;

/* `arguments` must hold at least PUSH_CONSTANT_BYTES. */
void pipeline_bind(const Pipeline *pipeline, VkDescriptorSet set, const uint8_t *arguments,
                   VkCommandBuffer commands, Current *current);

#endif
