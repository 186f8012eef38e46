/* One operation on one image, on its way to Vulkan's form. */
#ifndef LL2SPV_EXPAND_TEXTURE_H
#define LL2SPV_EXPAND_TEXTURE_H

#include "entry/texture.h"
#include "expand/expander.h"

typedef struct Sampling {
    const Expansion *expansion;
    IrBuilder *builder;
    TextureAccess access;
    const Resource *image;
    const Resource *sampler; /* The image itself, if it has its own. */
} Sampling;

/* texture.c. The result has four lanes of 32 bits, of whichever type suits the image. */
IrValue *texture_read(const Sampling *sampling);

/* Of a fetch or a write. */
IrValue *texture_texel_coordinate(const Sampling *sampling);

IrValue *texture_address_lane(const Sampling *sampling, int lane, IrType *type);
IrValue *texture_vector(IrBuilder *builder, IrValue **lanes, uint32_t count);
IrValue *texture_measure(IrBuilder *builder, const Resource *resource, TextureOperation what, uint32_t lanes);

/* Along one axis of a level, which is an i32. */
IrValue *texture_extent_of(const Sampling *sampling, uint32_t axis, IrValue *level);

/* An IR_TEXTURE. The operands that are NULL become zero. */
IrValue *texture_emit(const Sampling *sampling, TextureOperation operation, IrValue *const *operands);

/* The format_code() of an image, or the bits of a sampler, which the host gives when it binds that. */
IrValue *texture_host_word(Expander *expander, const Resource *resource);

/* sampling.c */
IrValue *texture_sample(const Sampling *sampling);

/* cube.c. From (s, t, face + 8 * layer) to a direction and a layer, in four lanes. */
void cube_to_direction(IrBuilder *builder, IrValue **lanes);

#endif
