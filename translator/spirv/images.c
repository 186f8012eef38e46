/* The variables and types of images and samplers. */
#include "spirv/images.h"

static const struct Shape {
    SpvDim dimension;
    SpvCapability capabilities[2]; /* To sample it, and to write it. */
} shapes[] = {
    [TEXTURE_1D] = {SpvDim1D, {SpvCapabilitySampled1D, SpvCapabilityImage1D}},
    [TEXTURE_2D] = {SpvDim2D, {SpvCapabilityShader, SpvCapabilityShader}},
    [TEXTURE_3D] = {SpvDim3D, {SpvCapabilityShader, SpvCapabilityShader}},
    [TEXTURE_CUBE] = {SpvDimCube, {SpvCapabilityShader, SpvCapabilityShader}},
    [TEXTURE_1D_ARRAY] = {SpvDim1D, {SpvCapabilitySampled1D, SpvCapabilityImage1D}},
    [TEXTURE_2D_ARRAY] = {SpvDim2D, {SpvCapabilityShader, SpvCapabilityShader}},
    [TEXTURE_CUBE_ARRAY] = {SpvDimCube, {SpvCapabilitySampledCubeArray, SpvCapabilityImageCubeArray}},
    [TEXTURE_BUFFER] = {SpvDimBuffer, {SpvCapabilitySampledBuffer, SpvCapabilityImageBuffer}},
};

uint32_t spirv_channel_type(Writer *writer, TexelType type, uint32_t lanes)
{
    uint32_t scalar = type == TEXEL_INT ? spirv_declare(writer, SpvOpTypeInt, 0, 0, NULL, WORDS(32, 1))
                                        : spirv_type(writer, type == TEXEL_FLOAT ? writer->module->f32
                                                                                 : writer->module->i32);
    return lanes == 1 ? scalar : spirv_declare(writer, SpvOpTypeVector, 0, 0, NULL, WORDS(scalar, lanes));
}

static bool is_basic(TexelFormat format)
{
    TexelFormatInfo info = texel_formats[format];
    bool is_normalized = info.kind == CHANNEL_UNORM || info.kind == CHANNEL_SNORM;
    return info.channels == 1 ? info.bits == 32
                              : info.channels == TEXEL_CHANNELS && (info.bits == 8 || !is_normalized);
}

static SpvImageFormat declared_format(Writer *writer, const Resource *image)
{
    static const SpvImageFormat formats[FORMAT_COUNT] = {
#define FORMAT(id, name, channels, bits, kind, spirv, vulkan) [FORMAT_##id] = SpvImageFormat##spirv,
#include "interface/formats.def"
#undef FORMAT
    };
    if (!image->is_storage)
        return SpvImageFormatUnknown;
    if (image->format && !is_basic(image->format))
        spirv_require(writer, SpvCapabilityStorageImageExtendedFormats);
    return formats[image->format];
}

uint32_t spirv_image_type(Writer *writer, const Resource *image)
{
    const struct Shape *shape = &shapes[image->shape];
    spirv_require(writer, shape->capabilities[image->is_storage]);
    return spirv_declare(writer, SpvOpTypeImage, 0, 0, NULL,
                         WORDS(spirv_channel_type(writer, image->texel_type, 1), shape->dimension,
                               image->compares, texture_is_array(image->shape), 0, 1 + image->is_storage,
                               declared_format(writer, image)));
}

uint32_t spirv_sampled_image_type(Writer *writer, const Resource *image)
{
    return spirv_declare(writer, SpvOpTypeSampledImage, 0, 0, NULL, WORDS(spirv_image_type(writer, image)));
}

static uint32_t type_of(Writer *writer, const Resource *resource)
{
    if (resource->kind == RESOURCE_SAMPLER)
        return spirv_declare(writer, SpvOpTypeSampler, 0, 0, NULL, NULL, 0);
    return (resource->kind == RESOURCE_TEXTURE ? spirv_sampled_image_type : spirv_image_type)(writer,
                                                                                              resource);
}

static bool has_other_storage_image(const Interface *interface, const Resource *image)
{
    for (const Resource *other = interface->resources;
         other < interface->resources + interface->resource_count; other++) {
        if (other != image && other->is_storage && (other->access | image->access) == ACCESS_READ_WRITE)
            return true;
    }
    return false;
}

/* Two of them may be given the same image. */
static void decorate_storage_image(Writer *writer, uint32_t variable, const Resource *image)
{
    if (image->access != ACCESS_READ_WRITE)
        spirv_decorate(writer, WORDS(variable, image->access == ACCESS_READ ? SpvDecorationNonWritable
                                                                            : SpvDecorationNonReadable));
    if (has_other_storage_image(writer->interface, image))
        spirv_decorate(writer, WORDS(variable, SpvDecorationAliased));
    if (writer->entry.synchronizes && writer->entry.shares_images)
        spirv_decorate(writer, WORDS(variable, SpvDecorationCoherent));
}

uint32_t spirv_image_variable(Writer *writer, const Resource *resource)
{
    uint32_t *variable = spirv_remembered(writer, (uintptr_t)resource);
    if (*variable)
        return *variable;
    *variable = spirv_variable(writer, SpvStorageClassUniformConstant, type_of(writer, resource), 0,
                               spirv_identifier(writer, resource));
    spirv_bind(writer, *variable, resource);
    if (resource->is_storage)
        decorate_storage_image(writer, *variable, resource);
    return *variable;
}

uint32_t spirv_load_resource(Writer *writer, const Resource *resource)
{
    uint32_t variable = spirv_image_variable(writer, resource);
    return spirv_compute(writer, SpvOpLoad, type_of(writer, resource), &variable, 1);
}
