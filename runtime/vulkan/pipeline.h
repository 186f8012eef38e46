/* The Vulkan objects that stand for one module: its pipeline, their layouts and one descriptor set. */
#ifndef LL2SPV_RUNTIME_VULKAN_PIPELINE_H
#define LL2SPV_RUNTIME_VULKAN_PIPELINE_H

#include "device.h"
#include "module.h"

typedef struct Pipeline {
    ll2spv_device *device;
    const ll2spv_module *module;
    VkShaderModule shader;          /* Null until compiled, and whenever a shift has changed since. */
    uint32_t shifts[BINDING_COUNT]; /* See shift.h. */
    VkDescriptorSetLayout set_layout;
    VkDescriptorSetLayout empty_layout; /* For the sets below the module's. */
    VkPipelineLayout layout;
    VkDescriptorPool pool; /* This and the set are null if nothing is bound. */
    VkDescriptorSet set;

    VkPipeline handle;   /* Null until compiled, and whenever a constant has changed since. */
    uint32_t *constants; /* Specialisation constants, by their id. */
    uint32_t constant_count;
} Pipeline;

/* Fills a zeroed pipeline, which must be destroyed even if this fails. */
ll2spv_status pipeline_create(Pipeline *pipeline, ll2spv_device *device, const ll2spv_module *module,
                              ll2spv_error *error);
void pipeline_destroy(Pipeline *pipeline);

/* The next four need the pipeline not to be in use. */
void pipeline_set_constant(Pipeline *pipeline, uint32_t id, uint32_t value);
void pipeline_set_shift(Pipeline *pipeline, uint32_t binding, uint32_t bytes);
ll2spv_status pipeline_compile(Pipeline *pipeline, ll2spv_error *error);

/* What is bound for a resource, which uses the part that suits its kind. */
typedef struct Bound {
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
    VkBufferView texels;
} Bound;

void pipeline_set_descriptor(Pipeline *pipeline, const Resource *resource, const Bound *binding);

/* `arguments` must hold at least PUSH_CONSTANT_BYTES. */
void pipeline_bind(const Pipeline *pipeline, VkCommandBuffer commands, const uint8_t *arguments);

#endif
