/* Sampling, with a range that covers the device's precision in coordinates and level of detail. */
#ifndef LL2SPV_REFERENCE_SAMPLER_H
#define LL2SPV_REFERENCE_SAMPLER_H

#include "entry/texture.h"
#include "reference/real.h"
#include "reference/texture.h"

typedef struct Sampling {
    const Arithmetic *arithmetic;
    const TextureAccess *access;
    const Texture *texture;
    uint32_t sampler; /* Its SAMPLER_ bits. */
    TexturePrecision precision;
    const Cell *coordinate;   /* All the lanes of the address. */
    const Cell *gradients[2]; /* Along x and y. */
} Sampling;

void sampler_run(const Sampling *sampling, Cell result[TEXEL_CHANNELS]);

#endif
