#include "interface/formats.h"

#include <string.h>

const TexelFormatInfo texel_formats[FORMAT_COUNT] = {
#define FORMAT(id, name, channels, bits, kind, ...) [FORMAT_##id] = {channels, bits, kind},
#include "interface/formats.def"
#undef FORMAT
};

const char *const format_words[] = {"unknown",
#define FORMAT(id, name, ...) name,
#include "interface/formats.def"
#undef FORMAT
                                    NULL};

const char *const texel_type_words[] = {"float", "uint", "int", NULL};

TexelFormat format_named(const char *name, size_t length)
{
    for (TexelFormat format = 0; format < FORMAT_COUNT; format++) {
        if (strlen(format_words[format]) == length && memcmp(format_words[format], name, length) == 0)
            return format;
    }
    return FORMAT_UNKNOWN;
}

TexelFormat format_with(uint32_t channels, uint32_t bits, ChannelKind kind)
{
    for (TexelFormat format = 0; format < FORMAT_COUNT; format++) {
        if (texel_formats[format].channels == channels && texel_formats[format].bits == bits &&
            texel_formats[format].kind == kind)
            return format;
    }
    return FORMAT_UNKNOWN;
}

TexelFormat format_default(TexelType type)
{
    static const TexelFormat defaults[] = {
        [TEXEL_FLOAT] = FORMAT_RGBA32F, [TEXEL_UINT] = FORMAT_RGBA32UI, [TEXEL_INT] = FORMAT_RGBA32I};
    return defaults[type];
}

TexelFormat format_of_bytes(uint32_t texel_bytes)
{
    uint32_t channels = (texel_bytes + 3) / 4;
    return channels ? format_with(channels, 8 * texel_bytes / channels, CHANNEL_UINT) : FORMAT_UNKNOWN;
}

TexelType format_texel_type(TexelFormat format)
{
    ChannelKind kind = texel_formats[format].kind;
    return kind == CHANNEL_UINT ? TEXEL_UINT : kind == CHANNEL_INT ? TEXEL_INT : TEXEL_FLOAT;
}

uint32_t format_code(TexelFormat format)
{
    TexelFormatInfo info = texel_formats[format];
    return (uint32_t)info.channels << FORMAT_CHANNELS_SHIFT | (uint32_t)info.bits << FORMAT_BITS_SHIFT |
           (uint32_t)info.kind << FORMAT_KIND_SHIFT;
}
