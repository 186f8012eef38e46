/* What the front ends' decoders share: the operations of builtins/handles.h, built as source. */
#ifndef LL2SPV_RESOURCES_IMAGE_H
#define LL2SPV_RESOURCES_IMAGE_H

#include "builtins/handles.h"
#include "desugar/source.h"

/* An image or a buffer, with what the operation at hand knows of it. */
typedef struct Image {
    IrBuilder *builder;
    IrValue *handle;
    HandleUse use;
} Image;

/* A texel, as i32: the coordinates, and then the layer of an array. */
typedef struct Texel {
    IrValue *at[3];
    IrValue *level; /* NULL for the first. */
} Texel;

/* From whatever a program holds it in: a pointer, an integer or a descriptor. */
IrValue *image_handle(IrBuilder *builder, IrValue *holder);

/* The members of Texel.at that its shape has. */
uint32_t image_axes(const Image *image);

IrValue *image_query(const Image *image, ResourceQuery query);
IrValue *image_format_field(const Image *image, unsigned shift); /* One of format_code(). */

/* Four i32: the extent along each of those axes, and in the last lane the number of levels. */
IrValue *image_size(const Image *image, IrValue *level);

/* These give four channels of the type `channel`, which has 32 bits. The first needs a texel that is inside
 * the image, and the second gives zeros for any other. */
IrValue *image_fetch_inside(const Image *image, Texel texel, IrType *channel);
IrValue *image_fetch(const Image *image, Texel texel, IrType *channel);
IrValue *image_sample(const Image *image, TextureOperation operation, IrValueList address, IrValue *sampler,
                      IrType *channel);

/* Outside the image these write nothing and give 0. `desired` is for TEXEL_COMPARE_EXCHANGE alone. */
void image_store(const Image *image, Texel texel, IrValue *channels);
IrValue *image_update(const Image *image, Texel texel, unsigned operation, IrValue *operand,
                      IrValue *desired);

IrValue *image_is_inside(const Image *image, Texel texel);

/* Between 32 bits and 16, as numbers of this TexelType. A value of the other width stays as it is. */
IrValue *image_widen(IrBuilder *builder, IrValue *channel, IrValue *texel_type);
IrValue *image_narrow(IrBuilder *builder, IrValue *channel, IrValue *texel_type, IrType *type);

/* To a channel of integers: from a float that is normalised, where NaN becomes 0, as an i32; and from
 * an i32. */
IrValue *image_quantize(IrBuilder *builder, IrValue *x, uint32_t bits, bool is_signed);
IrValue *image_saturate(IrBuilder *builder, IrValue *word, IrType *type, bool is_signed);

#endif
