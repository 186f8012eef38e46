/* Texture operations, with a range that covers the device's precision in coordinates and level of detail. */
#ifndef LL2SPV_REFERENCE_SAMPLER_H
#define LL2SPV_REFERENCE_SAMPLER_H

#include "entry/shader.h"
#include "reference/real.h"
#include "reference/texture.h"

typedef struct Sampling {
    const Arithmetic *arithmetic;
    const TextureAccess *access;
    const Texture *texture;
    TexturePrecision precision;
    const Cell *coordinate;   /* Four lanes, as are the next. */
    const Cell *gradients[2]; /* Along x and y. */
} Sampling;

void sampler_run(const Sampling *sampling, Cell result[TEXEL_CHANNELS]);

#endif
