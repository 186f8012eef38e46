/* The instructions on images. */
#include "spirv/images.h"

static const Resource *resource_of(const Writer *writer, const IrValue *instruction)
{
    return interface_at_binding(writer->interface, ir_resource_of(instruction)->binding);
}

static uint32_t load_image(Writer *writer, const Resource *image)
{
    uint32_t loaded = spirv_load_resource(writer, image);
    return image->kind == RESOURCE_IMAGE
               ? loaded
               : spirv_compute(writer, SpvOpImage, spirv_image_type(writer, image), &loaded, 1);
}

static uint32_t load_with_sampler(Writer *writer, const Resource *image, uint32_t binding)
{
    uint32_t loaded = spirv_load_resource(writer, image);
    if (image->kind == RESOURCE_TEXTURE)
        return loaded;
    uint32_t sampler = spirv_load_resource(writer, interface_at_binding(writer->interface, binding));
    return spirv_compute(writer, SpvOpSampledImage, spirv_sampled_image_type(writer, image),
                         WORDS(loaded, sampler));
}

static void define_channels(Writer *writer, const IrValue *instruction, SpvOp op, const uint32_t *operands,
                            size_t count)
{
    const Resource *image = resource_of(writer, instruction);
    if (image->texel_type != TEXEL_INT || ir_scalar_kind(instruction->type) == TYPE_FLOAT) {
        spirv_define(writer, instruction, op, operands, count);
        return;
    }
    uint32_t type = spirv_channel_type(writer, image->texel_type, ir_lane_count(instruction->type));
    spirv_define(writer, instruction, SpvOpBitcast, WORDS(spirv_compute(writer, op, type, operands, count)));
}

static uint32_t as_channels(Writer *writer, const Resource *image, const IrValue *value)
{
    uint32_t id = spirv_value(writer, value);
    return image->texel_type != TEXEL_INT
               ? id
               : spirv_compute(writer, SpvOpBitcast,
                               spirv_channel_type(writer, image->texel_type, ir_lane_count(value->type)), &id,
                               1);
}

static bool takes_level(const Resource *image)
{
    return !image->is_storage && image->shape != TEXTURE_BUFFER;
}

static void emit_fetch(Writer *writer, const IrValue *fetch)
{
    const Resource *image = resource_of(writer, fetch);
    uint32_t words[4] = {load_image(writer, image), spirv_value(writer, fetch->operands[TEXTURE_COORDINATE]),
                         SpvImageOperandsLodMask};
    words[3] = takes_level(image) ? spirv_value(writer, fetch->operands[TEXTURE_LOD]) : 0;
    define_channels(writer, fetch, image->is_storage ? SpvOpImageRead : SpvOpImageFetch, words,
                    takes_level(image) ? 4 : 2);
}

static const struct Form {
    SpvOp opcodes[2];          /* Without a comparison, and with one. */
    IrTextureOperand trailing; /* What follows the coordinate without a mask, if anything does. */
    uint32_t mask;
    IrTextureOperand masked[2];
} forms[] = {
    [TEXTURE_SAMPLE] = {{SpvOpImageSampleImplicitLod, SpvOpImageSampleDrefImplicitLod}, .mask = 0},
    [TEXTURE_BIAS] = {{SpvOpImageSampleImplicitLod, SpvOpImageSampleDrefImplicitLod},
                      .mask = SpvImageOperandsBiasMask,
                      .masked = {TEXTURE_LOD}},
    [TEXTURE_LEVEL] = {{SpvOpImageSampleExplicitLod, SpvOpImageSampleDrefExplicitLod},
                       .mask = SpvImageOperandsLodMask,
                       .masked = {TEXTURE_LOD}},
    [TEXTURE_GRADIENT] = {{SpvOpImageSampleExplicitLod, SpvOpImageSampleDrefExplicitLod},
                          .mask = SpvImageOperandsGradMask,
                          .masked = {TEXTURE_GRADIENT_X, TEXTURE_GRADIENT_Y}},
    [TEXTURE_DETAIL] = {{SpvOpImageQueryLod}, .mask = 0},
    [TEXTURE_GATHER] = {{SpvOpImageGather}, .trailing = TEXTURE_LOD},
    [TEXTURE_GATHER_COMPARISONS] = {{SpvOpImageDrefGather}, .trailing = TEXTURE_REFERENCE},
};

/* The validation layer reads an offset as its type says. */
static uint32_t signed_constant(Writer *writer, const IrValue *offsets)
{
    uint32_t count = ir_lane_count(offsets->type);
    uint32_t lanes[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const IrValue *lane = offsets->op == IR_COMPOSE ? offsets->operands[i] : offsets;
        lanes[i] = spirv_declare(writer, SpvOpConstant, spirv_channel_type(writer, TEXEL_INT, 1), 0, NULL,
                                 WORDS((uint32_t)lane->bits));
    }
    return count == 1 ? lanes[0]
                      : spirv_declare(writer, SpvOpConstantComposite,
                                      spirv_channel_type(writer, TEXEL_INT, count), 0, NULL, lanes, count);
}

static void emit_sample(Writer *writer, const IrValue *sample)
{
    IrValue *const *operands = sample->operands;
    const struct Form *form = &forms[sample->variant];
    bool compares = sample->type->kind != TYPE_VECTOR;
    bool has_offset = !ir_is_constant(operands[TEXTURE_OFFSET], 0);
    uint32_t words[7] = {
        load_with_sampler(writer, resource_of(writer, sample), (uint32_t)operands[TEXTURE_SAMPLER]->bits),
        spirv_value(writer, operands[TEXTURE_COORDINATE])};
    uint32_t count = 2;
    if (compares || form->trailing)
        words[count++] = spirv_value(writer, operands[compares ? TEXTURE_REFERENCE : form->trailing]);
    if (form->mask || has_offset)
        words[count++] = form->mask | (has_offset ? SpvImageOperandsConstOffsetMask : 0);
    for (size_t i = 0; i < COUNT_OF(form->masked) && form->masked[i]; i++)
        words[count++] = spirv_value(writer, operands[form->masked[i]]);
    if (has_offset)
        words[count++] = signed_constant(writer, operands[TEXTURE_OFFSET]);
    if (sample->variant == TEXTURE_DETAIL)
        spirv_require(writer, SpvCapabilityImageQuery);
    define_channels(writer, sample, form->opcodes[compares], words, count);
}

void spirv_texture(Writer *writer, const IrValue *instruction)
{
    (instruction->variant == TEXTURE_FETCH ? emit_fetch : emit_sample)(writer, instruction);
}

static void emit_atomic(Writer *writer, const IrValue *atomic)
{
    const Resource *image = resource_of(writer, atomic);
    uint32_t zero = spirv_word(writer, 0); /* The sample, and relaxed semantics. */
    uint32_t scope = spirv_word(writer, SpvScopeDevice);
    uint32_t type =
        spirv_pointer_type(writer, SpvStorageClassImage, spirv_channel_type(writer, image->texel_type, 1));
    uint32_t pointer = spirv_compute(
        writer, SpvOpImageTexelPointer, type,
        WORDS(spirv_image_variable(writer, image), spirv_value(writer, atomic->operands[0]), zero));
    uint32_t operand = as_channels(writer, image, atomic->operands[1]);
    if (atomic->variant == TEXEL_COMPARE_EXCHANGE)
        define_channels(
            writer, atomic, SpvOpAtomicCompareExchange,
            WORDS(pointer, scope, zero, zero, as_channels(writer, image, atomic->operands[2]), operand));
    else
        define_channels(writer, atomic, spirv_atomic_opcodes[atomic->variant],
                        WORDS(pointer, scope, zero, operand));
}

void spirv_texel_write(Writer *writer, const IrValue *instruction)
{
    const Resource *image = resource_of(writer, instruction);
    if (instruction->variant != TEXEL_STORE) {
        emit_atomic(writer, instruction);
        return;
    }
    if (!image->format)
        spirv_require(writer, SpvCapabilityStorageImageWriteWithoutFormat);
    spirv_write(writer, SECTION_CODE, SpvOpImageWrite,
                WORDS(load_image(writer, image), spirv_value(writer, instruction->operands[0]),
                      as_channels(writer, image, instruction->operands[1])));
}

void spirv_measure(Writer *writer, const IrValue *instruction)
{
    const Resource *resource = resource_of(writer, instruction);
    if (resource->kind == RESOURCE_BUFFER) {
        spirv_define(writer, instruction, SpvOpArrayLength, WORDS(spirv_words_of(writer, resource), 0));
        return;
    }
    uint32_t image = load_image(writer, resource);
    spirv_require(writer, SpvCapabilityImageQuery);
    if (instruction->variant == TEXTURE_LEVEL_COUNT)
        spirv_define(writer, instruction, SpvOpImageQueryLevels, &image, 1);
    else if (takes_level(resource))
        spirv_define(writer, instruction, SpvOpImageQuerySizeLod, WORDS(image, spirv_word(writer, 0)));
    else
        spirv_define(writer, instruction, SpvOpImageQuerySize, &image, 1);
}
