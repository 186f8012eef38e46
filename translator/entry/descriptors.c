/* The fields are those of "Vector Memory Operations" and "Image Resource" in AMD's instruction sets. The
 * rest, such as an address or a format, mean nothing under Vulkan and are zero. */
#include "entry/descriptors.h"

#include "resources/image.h"

/* Each size is one less than it would be. */
enum {
    HEIGHT_SHIFT = 14,
    LOW_WIDTH_SHIFT = 30,
    LOW_WIDTH_BITS = 2,
    LAST_LEVEL_SHIFT = 16,
    LAST_LAYER_SHIFT = 13
};

/* A last record may be incomplete, since a vertex need not fill its stride. */
static void describe_buffer(const Image *buffer, uint32_t stride, IrValue **words)
{
    IrBuilder *builder = buffer->builder;
    IrValue *length = image_query(buffer, QUERY_LENGTH);
    words[1] = ir_word(builder, stride << STRIDE_SHIFT);
    words[2] =
        stride ? ir_with(builder, IR_UDIV, ir_with(builder, IR_ADD, length, stride - 1), stride) : length;
}

static void describe_image(const Image *image, bool has_split_width, IrValue **words)
{
    IrBuilder *builder = image->builder;
    TextureShape shape = image->use.shape;
    IrValue *size = image_size(image, NULL);
    IrValue *one = ir_word(builder, 1);
    IrValue *height = texture_dimensions(shape) > 1 ? source_member(builder, size, 1) : one;
    IrValue *depth = texture_is_array(shape) || shape == TEXTURE_3D
                         ? source_member(builder, size, image_axes(image) - 1)
                         : one;
    IrValue *width = ir_sub(builder, source_member(builder, size, 0), one);
    words[1] = one; /* It is 0 in a null descriptor alone. */
    if (has_split_width) {
        words[1] = ir_or(builder, ir_with(builder, IR_SHL, width, LOW_WIDTH_SHIFT), one);
        width = ir_with(builder, IR_LSHR, width, LOW_WIDTH_BITS);
    }
    words[2] = ir_or(builder, ir_with(builder, IR_SHL, ir_sub(builder, height, one), HEIGHT_SHIFT), width);
    words[3] =
        ir_with(builder, IR_SHL, ir_sub(builder, source_member(builder, size, 3), one), LAST_LEVEL_SHIFT);
    words[4] = ir_sub(builder, ir_with(builder, IR_MUL, depth, texture_faces(shape)), one);
    words[5] = ir_with(builder, IR_SHL, words[4], LAST_LAYER_SHIFT);
}

IrValue *descriptor_build(IrBuilder *builder, const Entry *entry, const Handles *handles, uint32_t number)
{
    const Handle *handle = &handles->all.items[number - 1];
    const Resource *resource = entry->handles.items[number - 1];
    IrValue *words[IMAGE_WORDS];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = ir_word(builder, i ? 0 : number);
    Image image = {builder, words[0], {.kind = resource->kind, .shape = resource->shape}};
    if (resource->kind == RESOURCE_BUFFER)
        describe_buffer(&image, handle->stride, words);
    else if (resource->kind == RESOURCE_IMAGE && handle->is_descriptor)
        describe_image(&image, handles->has_split_width, words);
    return source_compose(builder, ir_vector_type(builder->module, builder->module->i32, handle->size / 4),
                          words);
}
