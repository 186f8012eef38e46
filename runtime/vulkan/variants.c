#include "variants.h"

#include "shift.h"

#include <stdlib.h>
#include <string.h>

static ll2spv_status create_shader(const Variant *variant, const ll2spv_module *module,
                                   VkShaderModule *shader, ll2spv_error *error)
{
    static const uint32_t no_shifts[BINDING_COUNT];
    const uint32_t *shifts = variant->key + variant->kernel->constant_count;
    Words shifted = {0};
    if (memcmp(shifts, no_shifts, sizeof no_shifts) != 0)
        TRY(shift_bindings(module, shifts, &shifted, error));
    Words words = shifted.begin ? shifted : module->words;
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = (size_t)(words.end - words.begin) * sizeof(uint32_t),
        .pCode = words.begin,
    };
    ll2spv_status status =
        CREATE(error, shader, vkCreateShaderModule, variant->kernel->device->handle, &info);
    free((void *)shifted.begin);
    return status;
}

static ll2spv_status create_pipeline(Variant *variant, VkShaderModule shader, const char *entry_name,
                                     ll2spv_error *error)
{
    const Kernel *kernel = variant->kernel;
    const ll2spv_device *device = kernel->device;
    uint32_t count = kernel->constant_count;
    VkSpecializationMapEntry *entries = calloc(count, sizeof *entries);
    if (!entries)
        return FAIL_OUT_OF_MEMORY(error);
    for (uint32_t id = 0; id < count; id++)
        entries[id] = (VkSpecializationMapEntry){id, id * sizeof(uint32_t), sizeof(uint32_t)};

    VkSpecializationInfo specialization = {count, entries, count * sizeof(uint32_t), variant->key};
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroups = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = kernel->subgroup_width,
    };
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .pNext = kernel->subgroup_width > device->physical.narrowest_subgroup ? &subgroups : NULL,
        .stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .module = shader,
        .pName = entry_name,
        .pSpecializationInfo = &specialization,
    };
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
        .stage = stage,
        .layout = kernel->layout,
    };
    ll2spv_status status = CREATE(error, &variant->handle, vkCreateComputePipelines, device->handle,
                                  device->pipeline_cache, 1, &info);
    free(entries);
    return status;
}

static ll2spv_status compile(Variant *variant, const ll2spv_module *module, ll2spv_error *error)
{
    VkShaderModule shader = VK_NULL_HANDLE;
    TRY(create_shader(variant, module, &shader, error));
    ll2spv_status status = create_pipeline(variant, shader, module->declarations.entry_name, error);
    vkDestroyShaderModule(variant->kernel->device->handle, shader, NULL);
    return status;
}

static void destroy(Variant *variant)
{
    vkDestroyPipeline(variant->kernel->device->handle, variant->handle, NULL);
    kernel_release(variant->kernel);
    free(variant);
}

static ll2spv_status create(Kernel *kernel, const ll2spv_module *module, const uint32_t *key,
                            Variant **created, ll2spv_error *error)
{
    Variant *variant = calloc(1, sizeof *variant + variants_key_bytes(kernel));
    if (!variant)
        return FAIL_OUT_OF_MEMORY(error);
    variant->kernel = kernel;
    kernel->holder_count++;
    memcpy(variant->key, key, variants_key_bytes(kernel));
    ll2spv_status status = compile(variant, module, error);
    if (status == LL2SPV_OK)
        *created = variant;
    else
        destroy(variant);
    return status;
}

/* Takes it out of the device's list, or returns NULL. */
static Variant *take(const Kernel *kernel, const uint32_t *key)
{
    for (Variant **link = &kernel->device->variants; *link; link = &(*link)->next) {
        Variant *variant = *link;
        if (variant->kernel == kernel && memcmp(variant->key, key, variants_key_bytes(kernel)) == 0) {
            *link = variant->next;
            return variant;
        }
    }
    return NULL;
}

ll2spv_status variants_acquire(Kernel *kernel, const ll2spv_module *module, const uint32_t *key,
                               Variant **variant, ll2spv_error *error)
{
    ll2spv_device *device = kernel->device;
    Variant *found = take(kernel, key);
    if (!found) {
        variants_trim(device, MOST_IDLE_VARIANTS);
        TRY(create(kernel, module, key, &found, error));
    }
    found->holder_count++;
    found->next = device->variants;
    *variant = device->variants = found;
    return LL2SPV_OK;
}

void variants_trim(ll2spv_device *device, size_t kept_count)
{
    size_t idle_count = 0;
    for (Variant **link = &device->variants; *link;) {
        Variant *variant = *link;
        if (variant->holder_count || ++idle_count <= kept_count) {
            link = &variant->next;
        } else {
            *link = variant->next;
            destroy(variant);
        }
    }
}
