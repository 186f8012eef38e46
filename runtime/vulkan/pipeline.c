#include "pipeline.h"

#include "shift.h"

#include <stdlib.h>
#include <string.h>

static const VkDescriptorType descriptor_types[DESCRIPTOR_COUNT] = {
    [DESCRIPTOR_STORAGE] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [DESCRIPTOR_UNIFORM] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [DESCRIPTOR_TEXTURE] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    [DESCRIPTOR_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    [DESCRIPTOR_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [DESCRIPTOR_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [DESCRIPTOR_TEXELS] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    [DESCRIPTOR_STORAGE_TEXELS] = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
};

static ll2spv_status allocate_set(Pipeline *pipeline, const VkDescriptorSetLayoutCreateInfo *layout,
                                  ll2spv_error *error)
{
    VkDevice device = pipeline->device->handle;
    VkDescriptorPoolSize sizes[BINDING_COUNT]; /* Entries of one type add up. */
    for (uint32_t i = 0; i < layout->bindingCount; i++)
        sizes[i] = (VkDescriptorPoolSize){layout->pBindings[i].descriptorType, 1};
    VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = layout->bindingCount,
        .pPoolSizes = sizes,
    };
    TRY(CREATE(error, &pipeline->pool, vkCreateDescriptorPool, device, &pool));
    VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = pipeline->pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &pipeline->set_layout,
    };
    return VULKAN(error, vkAllocateDescriptorSets, device, &set, &pipeline->set);
}

static ll2spv_status create_set(Pipeline *pipeline, ll2spv_error *error)
{
    VkDevice device = pipeline->device->handle;
    const Interface *interface = &pipeline->module->interface;
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .pBindings = bindings};
    TRY(CREATE(error, &pipeline->empty_layout, vkCreateDescriptorSetLayout, device, &info));

    for (uint32_t i = 0; i < interface->resource_count; i++) {
        Descriptor descriptor = module_descriptor(&interface->resources[i]);
        if (descriptor == DESCRIPTOR_NONE)
            continue;
        bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){
            .binding = interface->resources[i].binding,
            .descriptorType = descriptor_types[descriptor],
            .descriptorCount = 1,
            .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
        };
    }
    TRY(CREATE(error, &pipeline->set_layout, vkCreateDescriptorSetLayout, device, &info));
    return info.bindingCount ? allocate_set(pipeline, &info, error) : LL2SPV_OK;
}

static ll2spv_status create_layout(Pipeline *pipeline, ll2spv_error *error)
{
    uint32_t set_count = pipeline->module->interface.descriptor_set + 1;
    VkDescriptorSetLayout *sets = calloc(set_count, sizeof(VkDescriptorSetLayout));
    if (!sets)
        return FAIL_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < set_count; i++)
        sets[i] = i + 1 < set_count ? pipeline->empty_layout : pipeline->set_layout;

    /* Every device has this many bytes, and the whole range covers whatever block a module declares. */
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_CONSTANT_BYTES};
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = set_count,
        .pSetLayouts = sets,
        .pushConstantRangeCount = pipeline->module->declarations.has_push_constants,
        .pPushConstantRanges = &range,
    };
    ll2spv_status status =
        CREATE(error, &pipeline->layout, vkCreatePipelineLayout, pipeline->device->handle, &info);
    free(sets);
    return status;
}

ll2spv_status pipeline_create(Pipeline *pipeline, ll2spv_device *device, const ll2spv_module *module,
                              ll2spv_error *error)
{
    pipeline->device = device;
    pipeline->module = module;
    pipeline->constant_count = records_constant_count(&module->interface);
    pipeline->constants = calloc(pipeline->constant_count, sizeof(uint32_t));
    if (!pipeline->constants)
        return FAIL_OUT_OF_MEMORY(error);
    TRY(create_set(pipeline, error));
    return create_layout(pipeline, error);
}

void pipeline_destroy(Pipeline *pipeline)
{
    if (!pipeline->device)
        return;
    VkDevice device = pipeline->device->handle;
    vkDestroyPipeline(device, pipeline->handle, NULL);
    vkDestroyPipelineLayout(device, pipeline->layout, NULL);
    vkDestroyDescriptorPool(device, pipeline->pool, NULL);
    vkDestroyDescriptorSetLayout(device, pipeline->set_layout, NULL);
    vkDestroyDescriptorSetLayout(device, pipeline->empty_layout, NULL);
    vkDestroyShaderModule(device, pipeline->shader, NULL);
    free(pipeline->constants);
}

static void discard_compiled(Pipeline *pipeline)
{
    vkDestroyPipeline(pipeline->device->handle, pipeline->handle, NULL);
    pipeline->handle = VK_NULL_HANDLE;
}

void pipeline_set_constant(Pipeline *pipeline, uint32_t id, uint32_t value)
{
    if (pipeline->constants[id] == value)
        return;
    pipeline->constants[id] = value;
    discard_compiled(pipeline);
}

void pipeline_set_shift(Pipeline *pipeline, uint32_t binding, uint32_t bytes)
{
    if (pipeline->shifts[binding] == bytes)
        return;
    pipeline->shifts[binding] = bytes;
    discard_compiled(pipeline);
    vkDestroyShaderModule(pipeline->device->handle, pipeline->shader, NULL);
    pipeline->shader = VK_NULL_HANDLE;
}

static ll2spv_status create_shader(Pipeline *pipeline, ll2spv_error *error)
{
    static const uint32_t no_shifts[BINDING_COUNT];
    Words shifted = {0};
    if (memcmp(pipeline->shifts, no_shifts, sizeof no_shifts) != 0)
        TRY(shift_bindings(pipeline->module, pipeline->shifts, &shifted, error));
    Words words = shifted.begin ? shifted : pipeline->module->words;
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = (size_t)(words.end - words.begin) * sizeof(uint32_t),
        .pCode = words.begin,
    };
    ll2spv_status status =
        CREATE(error, &pipeline->shader, vkCreateShaderModule, pipeline->device->handle, &info);
    free((void *)shifted.begin);
    return status;
}

ll2spv_status pipeline_compile(Pipeline *pipeline, ll2spv_error *error)
{
    if (pipeline->handle)
        return LL2SPV_OK;
    if (!pipeline->shader)
        TRY(create_shader(pipeline, error));
    uint32_t count = pipeline->constant_count;
    VkSpecializationMapEntry *entries = calloc(count, sizeof *entries);
    if (!entries)
        return FAIL_OUT_OF_MEMORY(error);
    for (uint32_t id = 0; id < count; id++)
        entries[id] = (VkSpecializationMapEntry){id, id * sizeof(uint32_t), sizeof(uint32_t)};

    VkSpecializationInfo specialization = {count, entries, count * sizeof(uint32_t), pipeline->constants};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroups = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = pipeline->module->interface.needs_subgroup_width,
    };
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .pNext = subgroups.requiredSubgroupSize > pipeline->device->physical.narrowest_subgroup ? &subgroups
                                                                                                : NULL,
        .stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .module = pipeline->shader,
        .pName = pipeline->module->declarations.entry_name,
        .pSpecializationInfo = &specialization,
    };
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
        .stage = stage,
        .layout = pipeline->layout,
    };
    ll2spv_device *device = pipeline->device;
    ll2spv_status status = CREATE(error, &pipeline->handle, vkCreateComputePipelines, device->handle,
                                  device->pipeline_cache, 1, &info);
    free(entries);
    return status;
}

void pipeline_set_descriptor(Pipeline *pipeline, const Resource *resource, const Bound *binding)
{
    VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = pipeline->set,
        .dstBinding = resource->binding,
        .descriptorCount = 1,
        .descriptorType = descriptor_types[module_descriptor(resource)],
        .pImageInfo = &binding->image,
        .pBufferInfo = &binding->buffer,
        .pTexelBufferView = &binding->texels,
    };
    vkUpdateDescriptorSets(pipeline->device->handle, 1, &write, 0, NULL);
}

void pipeline_bind(const Pipeline *pipeline, VkCommandBuffer commands, const uint8_t *arguments)
{
    const ll2spv_module *module = pipeline->module;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    if (pipeline->set)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->layout,
                                module->interface.descriptor_set, 1, &pipeline->set, 0, NULL);
    if (module->declarations.has_push_constants)
        vkCmdPushConstants(commands, pipeline->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_CONSTANT_BYTES,
                           arguments);
}
