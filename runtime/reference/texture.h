/* An image, as both the reference and the device are given it. */
#ifndef LL2SPV_REFERENCE_TEXTURE_H
#define LL2SPV_REFERENCE_TEXTURE_H

#include <stdbool.h>

#include "interface/interface.h"

typedef struct Texture {
    TextureShape shape;
    uint32_t size[3]; /* Of level 0. An axis that the shape lacks has 1. */
    uint32_t slices;  /* Layers, times six in a cube. */
    uint32_t levels;
    TexelFormat format;
    uint8_t *texels; /* By level, slice, z, y and x. */
} Texture;

/* The device's subTexelPrecisionBits and mipmapPrecisionBits. */
typedef struct TexturePrecision {
    uint32_t texel_bits, level_bits;
} TexturePrecision;

static inline uint32_t texture_extent(const Texture *texture, uint32_t level, unsigned axis)
{
    return texture->size[axis] >> level ? texture->size[axis] >> level : 1;
}

/* The number of texels before one. Level `levels` starts where the last ends. */
static inline size_t texture_index(const Texture *texture, uint32_t level, uint32_t slice,
                                   const uint32_t at[3])
{
    size_t start = 0;
    size_t index = slice;
    for (uint32_t i = 0; i < level; i++)
        start += (size_t)texture->slices * texture_extent(texture, i, 0) * texture_extent(texture, i, 1) *
                 texture_extent(texture, i, 2);
    for (unsigned axis = 3; axis-- > 0;)
        index = index * texture_extent(texture, level, axis) + at[axis];
    return start + index;
}

static inline size_t texture_bytes(const Texture *texture)
{
    return format_bytes(texture->format) * texture_index(texture, texture->levels, 0, (uint32_t[3]){0});
}

static inline uint8_t *texture_texel(const Texture *texture, uint32_t level, uint32_t slice,
                                     const uint32_t at[3])
{
    return texture->texels + format_bytes(texture->format) * texture_index(texture, level, slice, at);
}

#endif
