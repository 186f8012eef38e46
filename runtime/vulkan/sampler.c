#include "sampler.h"

#include "batch.h"
#include "dispatch.h"
#include "interface/formats.h"

#include <stdlib.h>

enum { ADDRESSING_FLAGS = LL2SPV_TEXTURE_REPEAT | LL2SPV_TEXTURE_MIRROR | LL2SPV_TEXTURE_BORDER };

static const struct Addressing {
    uint32_t flag, bits;
    VkSamplerAddressMode mode;
} addressings[] = {
    {0, SAMPLER_CLAMP, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE},
    {LL2SPV_TEXTURE_REPEAT, SAMPLER_REPEAT, VK_SAMPLER_ADDRESS_MODE_REPEAT},
    {LL2SPV_TEXTURE_MIRROR, SAMPLER_MIRROR, VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT},
    {LL2SPV_TEXTURE_BORDER, SAMPLER_BORDER, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER},
};

/* Returns NULL if the flags name several. */
static const struct Addressing *addressing_of(uint32_t flags)
{
    for (size_t i = 0; i < COUNT_OF(addressings); i++) {
        if (addressings[i].flag == (flags & ADDRESSING_FLAGS))
            return &addressings[i];
    }
    return NULL;
}

static ll2spv_status check_flags(uint32_t flags, ll2spv_error *error)
{
    if (flags & ~(uint32_t)SAMPLER_FLAGS)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the sampler has unknown flags");
    if (!addressing_of(flags))
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "a sampler can only repeat, or mirror, or have a border");
    return LL2SPV_OK;
}

ll2spv_status sampler_fill(ll2spv_sampler *sampler, ll2spv_device *device, uint32_t flags,
                           ll2spv_error *error)
{
    *sampler = (ll2spv_sampler){.device = device, .flags = flags};
    TRY(check_flags(flags, error));
    if (flags & LL2SPV_TEXTURE_COMPARES && device->physical.lacks_comparing_samplers)
        return FAIL(error, LL2SPV_ERROR_UNSUPPORTED,
                    "a sampler that compares needs mutableComparisonSamplers, which %s does not offer",
                    device->info.name);
    bool is_linear = flags & LL2SPV_TEXTURE_LINEAR;
    VkSamplerAddressMode mode = addressing_of(flags)->mode;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = is_linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = mode,
        .addressModeV = mode,
        .addressModeW = mode,
        .compareEnable = (flags & LL2SPV_TEXTURE_COMPARES) != 0,
        .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
        .maxLod = VK_LOD_CLAMP_NONE,
        .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
    };
    TRY(CREATE(error, &sampler->handle, vkCreateSampler, device->handle, &info));
    if (!(flags & LL2SPV_TEXTURE_BORDER))
        return LL2SPV_OK;
    info.borderColor = VK_BORDER_COLOR_INT_TRANSPARENT_BLACK;
    return CREATE(error, &sampler->for_integers, vkCreateSampler, device->handle, &info);
}

void sampler_release(ll2spv_sampler *sampler)
{
    if (!sampler->handle || sampler->is_wrapped)
        return;
    vkDestroySampler(sampler->device->handle, sampler->handle, NULL);
    vkDestroySampler(sampler->device->handle, sampler->for_integers, NULL);
}

uint32_t sampler_bits(const ll2spv_sampler *sampler)
{
    return addressing_of(sampler->flags)->bits |
           (sampler->flags & LL2SPV_TEXTURE_LINEAR ? SAMPLER_LINEAR : SAMPLER_NEAREST) |
           (sampler->flags & LL2SPV_TEXTURE_NORMALIZED ? SAMPLER_NORMALIZED : 0);
}

ll2spv_status sampler_wrap(ll2spv_sampler *sampler, ll2spv_device *device, VkSampler handle, uint32_t flags,
                           ll2spv_error *error)
{
    *sampler = (ll2spv_sampler){.device = device, .flags = flags, .handle = handle, .is_wrapped = true};
    return check_flags(flags, error);
}

static ll2spv_status keep_if_filled(ll2spv_sampler **sampler, ll2spv_status status)
{
    if (status != LL2SPV_OK) {
        ll2spv_sampler_destroy(*sampler);
        *sampler = NULL;
    }
    return status;
}

ll2spv_status ll2spv_sampler_create(ll2spv_device *device, uint32_t flags, ll2spv_sampler **sampler,
                                    ll2spv_error *error)
{
    *sampler = calloc(1, sizeof **sampler);
    return *sampler ? keep_if_filled(sampler, sampler_fill(*sampler, device, flags, error))
                    : FAIL_OUT_OF_MEMORY(error);
}

ll2spv_status ll2spv_sampler_wrap(ll2spv_device *device, VkSampler handle, uint32_t flags,
                                  ll2spv_sampler **sampler, ll2spv_error *error)
{
    *sampler = NULL;
    if (!handle)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "wrapping needs a sampler");
    *sampler = calloc(1, sizeof **sampler);
    return *sampler ? keep_if_filled(sampler, sampler_wrap(*sampler, device, handle, flags, error))
                    : FAIL_OUT_OF_MEMORY(error);
}

void ll2spv_sampler_destroy(ll2spv_sampler *sampler)
{
    if (!sampler)
        return;
    batches_spoil(sampler->device, sampler, "a sampler that it uses has been destroyed");
    dispatches_forget(sampler->device, sampler);
    sampler_release(sampler);
    free(sampler);
}
