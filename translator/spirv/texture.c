/* Textures, each a combined image sampler. */
#include "spirv/writer.h"

static const struct Shape {
    SpvDim dimension;
    uint32_t is_array;
    SpvCapability capability;
} shapes[] = {
    [TEXTURE_1D] = {SpvDim1D, 0, SpvCapabilitySampled1D},
    [TEXTURE_2D] = {SpvDim2D, 0, SpvCapabilityShader},
    [TEXTURE_3D] = {SpvDim3D, 0, SpvCapabilityShader},
    [TEXTURE_CUBE] = {SpvDimCube, 0, SpvCapabilityShader},
    [TEXTURE_1D_ARRAY] = {SpvDim1D, 1, SpvCapabilitySampled1D},
    [TEXTURE_2D_ARRAY] = {SpvDim2D, 1, SpvCapabilityShader},
    [TEXTURE_CUBE_ARRAY] = {SpvDimCube, 1, SpvCapabilitySampledCubeArray},
};

static uint32_t image_type(Writer *writer, const Resource *texture)
{
    const struct Shape *shape = &shapes[texture->shape];
    spirv_require(writer, shape->capability);
    return spirv_declare(writer, SpvOpTypeImage, 0, 0, NULL,
                         WORDS(spirv_type(writer, writer->module->f32), shape->dimension, texture->compares,
                               shape->is_array, 0, 1, SpvImageFormatUnknown));
}

static uint32_t load_sampled_image(Writer *writer, const Resource *texture)
{
    uint32_t type =
        spirv_declare(writer, SpvOpTypeSampledImage, 0, 0, NULL, WORDS(image_type(writer, texture)));
    uint32_t *variable = spirv_remembered(writer, (uintptr_t)texture);
    if (!*variable) {
        *variable = spirv_variable(writer, SpvStorageClassUniformConstant, type, 0, texture->name);
        spirv_bind(writer, *variable, texture);
    }
    return spirv_compute(writer, SpvOpLoad, type, variable, 1);
}

static void emit_read(Writer *writer, const IrValue *instruction, uint32_t image)
{
    static const uint32_t masks[] = {[TEXTURE_BIAS] = SpvImageOperandsBiasMask,
                                     [TEXTURE_LEVEL] = SpvImageOperandsLodMask,
                                     [TEXTURE_GRADIENT] = SpvImageOperandsGradMask,
                                     [TEXTURE_FETCH] = SpvImageOperandsLodMask};
    static const SpvOp opcodes[2][2] = {{SpvOpImageSampleImplicitLod, SpvOpImageSampleExplicitLod},
                                        {SpvOpImageSampleDrefImplicitLod, SpvOpImageSampleDrefExplicitLod}};
    IrValue *const *operands = instruction->operands;
    TextureOperation operation = instruction->variant;
    bool compares = instruction->type->kind != TYPE_VECTOR;
    bool has_offset = !ir_is_constant(operands[TEXTURE_OFFSET], 0);
    uint32_t words[7] = {image, spirv_value(writer, operands[TEXTURE_COORDINATE])};
    uint32_t count = 2;
    if (compares)
        words[count++] = spirv_value(writer, operands[TEXTURE_REFERENCE]);
    if (masks[operation] || has_offset)
        words[count++] = masks[operation] | (has_offset ? SpvImageOperandsConstOffsetMask : 0);
    if (masks[operation])
        words[count++] =
            spirv_value(writer, operands[operation == TEXTURE_GRADIENT ? TEXTURE_GRADIENT_X : TEXTURE_LOD]);
    if (operation == TEXTURE_GRADIENT)
        words[count++] = spirv_value(writer, operands[TEXTURE_GRADIENT_Y]);
    if (has_offset)
        words[count++] = spirv_value(writer, operands[TEXTURE_OFFSET]);
    bool is_explicit = operation == TEXTURE_LEVEL || operation == TEXTURE_GRADIENT;
    spirv_define(writer, instruction,
                 operation == TEXTURE_FETCH ? SpvOpImageFetch : opcodes[compares][is_explicit], words, count);
}

void spirv_texture(Writer *writer, const IrValue *instruction)
{
    const Resource *texture = instruction->detail;
    uint32_t image = load_sampled_image(writer, texture);
    bool is_query = ir_texture_is_query(instruction->variant);
    if (is_query || instruction->variant == TEXTURE_FETCH)
        image = spirv_compute(writer, SpvOpImage, image_type(writer, texture), WORDS(image));
    if (!is_query) {
        emit_read(writer, instruction, image);
        return;
    }
    spirv_require(writer, SpvCapabilityImageQuery);
    if (instruction->variant == TEXTURE_SIZE)
        spirv_define(writer, instruction, SpvOpImageQuerySizeLod,
                     WORDS(image, spirv_value(writer, instruction->operands[TEXTURE_LOD])));
    else
        spirv_define(writer, instruction, SpvOpImageQueryLevels, &image, 1);
}
