#include "reference/texel.h"

#include <math.h>
#include <string.h>

#include "reference/actions.h"

/* Vulkan only advises rounding to nearest. Devices keep to Direct3D's rule, which is 0.6 of a step. */
#define QUANTIZING_SLACK 0.1

/* A device may multiply by the reciprocal. */
#define SCALING_ULPS 2

static bool is_signed(TexelFormatInfo info)
{
    return info.kind == CHANNEL_INT || info.kind == CHANNEL_SNORM;
}

static bool is_normalized(TexelFormatInfo info)
{
    return info.kind == CHANNEL_UNORM || info.kind == CHANNEL_SNORM;
}

static double largest(TexelFormatInfo info)
{
    return (double)low_mask(info.bits - is_signed(info));
}

static double decode(TexelFormatInfo info, uint64_t bits)
{
    if (info.kind == CHANNEL_FLOAT)
        return float_decode(bits, info.bits);
    double integer = is_signed(info) ? (double)sign_extend(bits, info.bits) : (double)bits;
    return is_normalized(info) ? fmax(integer / largest(info), -1) : integer;
}

/* `nudge` is in steps. */
static uint64_t encode(TexelFormatInfo info, double value, double nudge)
{
    if (info.kind == CHANNEL_FLOAT)
        return float_encode(value, info.bits);
    double least = is_signed(info) ? -largest(info) - !is_normalized(info) : 0;
    double steps = isnan(value) ? 0 : value * (is_normalized(info) ? largest(info) : 1);
    return (uint64_t)(int64_t)fmin(fmax(rint(steps + nudge), least), largest(info)) & low_mask(info.bits);
}

void texel_decode(TexelFormat format, const uint8_t *bytes, double channels[TEXEL_CHANNELS])
{
    TexelFormatInfo info = texel_formats[format];
    for (size_t i = 0; i < TEXEL_CHANNELS; i++) {
        uint64_t bits = 0;
        if (i < info.channels)
            memcpy(&bits, bytes + i * info.bits / 8, info.bits / 8);
        channels[i] = i < info.channels ? decode(info, bits) : i == TEXEL_CHANNELS - 1;
    }
}

void texel_encode(TexelFormat format, const double channels[TEXEL_CHANNELS], uint8_t *bytes)
{
    TexelFormatInfo info = texel_formats[format];
    for (size_t i = 0; i < info.channels; i++) {
        uint64_t bits = encode(info, channels[i], 0);
        memcpy(bytes + i * info.bits / 8, &bits, info.bits / 8);
    }
}

Cell texel_missing_channel(TexelFormat format, unsigned channel)
{
    uint64_t one = format_texel_type(format) == TEXEL_FLOAT ? float_encode(1, 32) : 1;
    return cell_of(channel == TEXEL_CHANNELS - 1 ? one : 0);
}

/* Undefined bits give a range, unless the sign is among them. */
static Cell read_normalized(const Arithmetic *arithmetic, TexelFormatInfo info, const Cell *stored)
{
    Real real = real_exact(decode(info, stored->bits));
    real.is_undefined = stored->undefined & sign_bit(info.bits);
    real.low = decode(info, stored->bits & ~stored->undefined);
    real.high = decode(info, stored->bits | stored->undefined);
    bool is_whole = !stored->undefined && real.value == rint(real.value);
    return real_write(arithmetic, real_round(arithmetic, real, (Accuracy){is_whole ? 0 : SCALING_ULPS, 0}));
}

Cell texel_read_channel(const Arithmetic *arithmetic, TexelFormat format, const Cell *stored)
{
    TexelFormatInfo info = texel_formats[format];
    if (info.bits == 32 || info.kind == CHANNEL_UINT)
        return info.bits == 32 ? *stored : (Cell){.bits = stored->bits, .undefined = stored->undefined};
    if (info.kind == CHANNEL_INT)
        return (Cell){.bits = (uint32_t)sign_extend(stored->bits, info.bits),
                      .undefined = (uint32_t)sign_extend(stored->undefined, info.bits)};
    if (is_normalized(info))
        return read_normalized(arithmetic, info, stored);
    Arithmetic narrow = *arithmetic;
    narrow.bits = info.bits;
    return real_write(arithmetic, real_read(&narrow, stored));
}

/* Either neighbour will do. */
static Cell write_half(const Arithmetic *arithmetic, Real real)
{
    Arithmetic narrow = *arithmetic;
    narrow.bits = 16;
    real.value = conversion_round(real.value, narrow.bits, ROUND_DEFAULT);
    real.low = conversion_round(real.low, narrow.bits, arithmetic->is_bounded ? ROUND_DOWN : ROUND_DEFAULT);
    real.high = conversion_round(real.high, narrow.bits, arithmetic->is_bounded ? ROUND_UP : ROUND_DEFAULT);
    return real_write(&narrow, real_round(&narrow, real, EXACT));
}

Cell texel_write_channel(const Arithmetic *arithmetic, TexelFormat format, const Cell *value)
{
    TexelFormatInfo info = texel_formats[format];
    if (info.bits == 32)
        return *value;
    if (info.kind == CHANNEL_UINT || info.kind == CHANNEL_INT) {
        double integer = is_signed(info) ? (double)sign_extend(value->bits, 32) : (double)value->bits;
        return cell_if(!value->undefined, encode(info, integer, 0), info.bits);
    }
    Real real = real_read(arithmetic, value);
    if (info.kind == CHANNEL_FLOAT)
        return write_half(arithmetic, real);
    double slack = arithmetic->is_bounded ? QUANTIZING_SLACK : 0;
    Cell cell = cell_if(!real.is_undefined && !(real.may_be_nan && arithmetic->is_bounded),
                        encode(info, real.value, 0), info.bits);
    cell.undefined |= low_mask(bit_length(encode(info, real.low, -slack) ^ encode(info, real.high, slack)));
    return cell;
}
