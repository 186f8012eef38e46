#include "pipeline.h"

#include <stdlib.h>

ll2spv_status pipeline_create(Pipeline *pipeline, ll2spv_device *device, const ll2spv_module *module,
                              ll2spv_error *error)
{
    const Interface *interface = &module->interface;
    pipeline->module = module;
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        if (module_descriptor(&interface->resources[i]) != DESCRIPTOR_NONE)
            pipeline->positions[interface->resources[i].binding] = (uint16_t)pipeline->bound_count++;
    }
    TRY(kernel_acquire(device, module, &pipeline->kernel, error));
    pipeline->key = calloc(1, variants_key_bytes(pipeline->kernel));
    pipeline->state = calloc(1, pipeline_state_bytes(pipeline));
    if (!pipeline->key || !pipeline->state)
        return FAIL_OUT_OF_MEMORY(error);
    pipeline->state->owner = pipeline;
    return LL2SPV_OK;
}

static void release_variant(PipelineState *state)
{
    if (state->variant)
        state->variant->holder_count--;
    state->variant = NULL;
}

void pipeline_destroy(Pipeline *pipeline)
{
    if (pipeline->state)
        release_variant(pipeline->state);
    if (pipeline->kernel)
        kernel_release(pipeline->kernel);
    free(pipeline->state);
    free(pipeline->key);
}

void pipeline_set_constant(Pipeline *pipeline, uint32_t id, uint32_t value)
{
    if (pipeline->key[id] != value)
        release_variant(pipeline->state);
    pipeline->key[id] = value;
}

void pipeline_set_shift(Pipeline *pipeline, uint32_t binding, uint32_t bytes)
{
    pipeline_set_constant(pipeline, pipeline->kernel->constant_count + binding, bytes);
}

ll2spv_status pipeline_compile(Pipeline *pipeline, ll2spv_error *error)
{
    if (pipeline->state->variant)
        return LL2SPV_OK;
    return variants_acquire(pipeline->kernel, pipeline->module, pipeline->key, &pipeline->state->variant,
                            error);
}

ll2spv_status pipeline_create_set(const Pipeline *pipeline, DescriptorPool **pools, VkDescriptorSet *set,
                                  ll2spv_error *error)
{
    const Interface *interface = &pipeline->module->interface;
    VkDevice device = pipeline->kernel->device->handle;
    *set = VK_NULL_HANDLE;
    if (!pipeline->bound_count)
        return LL2SPV_OK;
    TRY(descriptors_allocate(device, pools, pipeline->kernel->set_layout, pipeline->bound_count, set, error));
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        const Resource *resource = &interface->resources[i];
        Descriptor descriptor = module_descriptor(resource);
        if (descriptor != DESCRIPTOR_NONE)
            descriptors_write(device, *set, resource->binding, descriptor,
                              pipeline_bound(pipeline, resource));
    }
    return LL2SPV_OK;
}

void pipeline_bind(const Pipeline *pipeline, VkDescriptorSet set, const uint8_t *arguments,
                   VkCommandBuffer commands, Current *current)
{
    const Kernel *kernel = pipeline->kernel;
    VkPipeline handle = pipeline->state->variant->handle;
    if (handle != current->pipeline)
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, handle);
    if (set && set != current->set)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->layout,
                                kernel->descriptor_set, 1, &set, 0, NULL);
    if (pipeline->module->pushed_bytes)
        vkCmdPushConstants(commands, kernel->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           pipeline->module->pushed_bytes, arguments);
    *current = (Current){handle, set};
}
