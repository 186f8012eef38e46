#include "kernel.h"

#include "descriptors.h"

#include <stdlib.h>
#include <string.h>

static ll2spv_status create_set_layouts(Kernel *kernel, const Interface *interface, ll2spv_error *error)
{
    VkDevice device = kernel->device->handle;
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .pBindings = bindings};
    TRY(CREATE(error, &kernel->empty_layout, vkCreateDescriptorSetLayout, device, &info));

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
    return CREATE(error, &kernel->set_layout, vkCreateDescriptorSetLayout, device, &info);
}

static ll2spv_status create_layouts(Kernel *kernel, const ll2spv_module *module, ll2spv_error *error)
{
    TRY(create_set_layouts(kernel, &module->interface, error));
    uint32_t set_count = kernel->descriptor_set + 1;
    VkDescriptorSetLayout *sets = calloc(set_count, sizeof(VkDescriptorSetLayout));
    if (!sets)
        return FAIL_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < set_count; i++)
        sets[i] = i + 1 < set_count ? kernel->empty_layout : kernel->set_layout;

    /* Every device has this many bytes, and the whole range covers whatever block a module declares. */
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_CONSTANT_BYTES};
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = set_count,
        .pSetLayouts = sets,
        .pushConstantRangeCount = module->declarations.has_push_constants,
        .pPushConstantRanges = &range,
    };
    ll2spv_status status =
        CREATE(error, &kernel->layout, vkCreatePipelineLayout, kernel->device->handle, &info);
    free(sets);
    return status;
}

static size_t code_bytes_of(const ll2spv_module *module)
{
    return (size_t)(module->words.end - module->words.begin) * sizeof(uint32_t);
}

static bool stands_for(const Kernel *kernel, const ll2spv_module *module)
{
    const Interface *interface = &module->interface;
    return kernel->code_bytes == code_bytes_of(module) &&
           kernel->descriptor_set == interface->descriptor_set &&
           kernel->constant_count == records_constant_count(interface) &&
           kernel->subgroup_width == interface->needs_subgroup_width &&
           memcmp(kernel->code, module->words.begin, kernel->code_bytes) == 0;
}

static ll2spv_status add(ll2spv_device *device, const ll2spv_module *module, Kernel **added,
                         ll2spv_error *error)
{
    Kernel *kernel = calloc(1, sizeof *kernel + code_bytes_of(module));
    if (!kernel)
        return FAIL_OUT_OF_MEMORY(error);
    *kernel = (Kernel){
        .next = device->kernels,
        .device = device,
        .holder_count = 1,
        .descriptor_set = module->interface.descriptor_set,
        .constant_count = records_constant_count(&module->interface),
        .subgroup_width = module->interface.needs_subgroup_width,
        .code_bytes = code_bytes_of(module),
    };
    memcpy(kernel->code, module->words.begin, kernel->code_bytes);
    device->kernels = kernel;
    ll2spv_status status = create_layouts(kernel, module, error);
    if (status == LL2SPV_OK)
        *added = kernel;
    else
        kernel_release(kernel);
    return status;
}

ll2spv_status kernel_acquire(ll2spv_device *device, const ll2spv_module *module, Kernel **kernel,
                             ll2spv_error *error)
{
    for (Kernel *old = device->kernels; old; old = old->next) {
        if (stands_for(old, module)) {
            old->holder_count++;
            *kernel = old;
            return LL2SPV_OK;
        }
    }
    return add(device, module, kernel, error);
}

void kernel_release(Kernel *kernel)
{
    if (--kernel->holder_count)
        return;
    ll2spv_device *device = kernel->device;
    Kernel **link = &device->kernels;
    while (*link != kernel)
        link = &(*link)->next;
    *link = kernel->next;
    vkDestroyPipelineLayout(device->handle, kernel->layout, NULL);
    vkDestroyDescriptorSetLayout(device->handle, kernel->set_layout, NULL);
    vkDestroyDescriptorSetLayout(device->handle, kernel->empty_layout, NULL);
    free(kernel);
}
