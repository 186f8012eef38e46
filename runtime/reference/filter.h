/* The value of one level of a texture at one point, by Vulkan's "Image Operations". */
#ifndef LL2SPV_REFERENCE_FILTER_H
#define LL2SPV_REFERENCE_FILTER_H

#include "reference/real.h"
#include "reference/texture.h"

typedef struct Probe {
    const Texture *texture;
    uint32_t sampler; /* Its SAMPLER_ bits. */
    uint32_t level, slice;
    double at[3];  /* In texels of the level, with offsets applied. */
    bool compares; /* Then each texel counts as 1 if `reference` is at most its red, and otherwise as 0. */
    double reference;
} Probe;

/* Moves a point that lies outside its face of a cube to the face that its direction meets. */
void filter_choose_face(Probe *probe);

/* The texel that holds the point, whatever the filter. */
void filter_read_texel(Probe probe, Real colour[TEXEL_CHANNELS]);

/* A range holds what a device may make of the same texels: the corner of a cube may be blended
 * in other ways. */
void filter_probe(Probe probe, Real colour[TEXEL_CHANNELS]);

#endif
