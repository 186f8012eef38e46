/* How an image's texels are stored, and how a sampler reads them. docs/images.md describes both. */
#ifndef LL2SPV_INTERFACE_FORMATS_H
#define LL2SPV_INTERFACE_FORMATS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TEXEL_CHANNELS = 4 };

/* What a shader gets from an image. */
typedef enum TexelType { TEXEL_FLOAT, TEXEL_UINT, TEXEL_INT } TexelType;

/* The last two are integers that stand for floats: from 0 to 1, and from -1 to 1. */
typedef enum ChannelKind {
    CHANNEL_FLOAT,
    CHANNEL_UINT,
    CHANNEL_INT,
    CHANNEL_UNORM,
    CHANNEL_SNORM
} ChannelKind;

typedef enum TexelFormat {
    FORMAT_UNKNOWN,
#define FORMAT(id, ...) FORMAT_##id,
#include "interface/formats.def"
#undef FORMAT
    FORMAT_COUNT
} TexelFormat;

typedef struct TexelFormatInfo {
    uint8_t channels, bits;
    ChannelKind kind;
} TexelFormatInfo;

extern const TexelFormatInfo texel_formats[FORMAT_COUNT];
extern const char *const format_words[];     /* By TexelFormat, ending in NULL. */
extern const char *const texel_type_words[]; /* By TexelType, likewise. */

/* These give FORMAT_UNKNOWN if there is none such. */
TexelFormat format_named(const char *name, size_t length);
TexelFormat format_with(uint32_t channels, uint32_t bits, ChannelKind kind);

/* Four channels of 32 bits. */
TexelFormat format_default(TexelType type);

/* The unsigned integers through which the bytes of such a texel are moved as they are. */
TexelFormat format_of_bytes(uint32_t texel_bytes);

TexelType format_texel_type(TexelFormat format);

static inline uint32_t format_bytes(TexelFormat format)
{
    return texel_formats[format].channels * texel_formats[format].bits / 8U;
}

/* A module knows a format as one word, which has a byte for each of these. */
enum { FORMAT_CHANNELS_SHIFT = 0, FORMAT_BITS_SHIFT = 8, FORMAT_KIND_SHIFT = 16 };

uint32_t format_code(TexelFormat format);

/* It knows a sampler as OpenCL's CLK_ bits. */
enum {
    SAMPLER_NORMALIZED = 1,
    SAMPLER_ADDRESSING = 14, /* The mask of the next four. */
    SAMPLER_CLAMP = 2,       /* To the edge. */
    SAMPLER_BORDER = 4,
    SAMPLER_REPEAT = 6,
    SAMPLER_MIRROR = 8,
    SAMPLER_NEAREST = 16,
    SAMPLER_LINEAR = 32,
    DEFAULT_SAMPLER = SAMPLER_CLAMP | SAMPLER_NEAREST,
};

#endif
