/* Between stored texels and numbers, by Vulkan's "Fixed-Point Data Conversions". */
#ifndef LL2SPV_REFERENCE_TEXEL_H
#define LL2SPV_REFERENCE_TEXEL_H

#include "interface/formats.h"
#include "reference/real.h"

/* A channel that the format lacks reads as 0, or as 1 if it is alpha. Writing saturates, and rounds to
 * nearest. */
void texel_decode(TexelFormat format, const uint8_t *bytes, double channels[TEXEL_CHANNELS]);
void texel_encode(TexelFormat format, const double channels[TEXEL_CHANNELS], uint8_t *bytes);

/* The same for one channel and the 32 bits that a shader has for it, with all that a device may do. */
Cell texel_read_channel(const Arithmetic *arithmetic, TexelFormat format, const Cell *stored);
Cell texel_write_channel(const Arithmetic *arithmetic, TexelFormat format, const Cell *value);
Cell texel_missing_channel(TexelFormat format, unsigned channel);

#endif
