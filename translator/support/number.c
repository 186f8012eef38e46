#include "support/number.h"

#include <string.h>

FloatFormat float_format(unsigned bits)
{
    unsigned fraction_bits = bits == 16 ? 10 : bits == 32 ? 23 : 52;
    uint64_t infinity = low_mask(bits - 1) & ~low_mask(fraction_bits);
    return (FloatFormat){.bits = bits,
                         .fraction_bits = fraction_bits,
                         .bias = (int)(infinity >> fraction_bits >> 1),
                         .sign = sign_bit(bits),
                         .infinity = infinity,
                         .quiet_nan = infinity | sign_bit(fraction_bits)};
}

static double decode_half(uint64_t encoding)
{
    uint64_t exponent = encoding >> 10 & 31;
    uint64_t fraction = encoding & 1023;
    uint64_t widened = (exponent == 31 ? 2047 : exponent + 1023 - 15) << 52 | fraction << 42;
    double magnitude = exponent ? float_decode(widened, 64) : (double)fraction * 0x1p-24;
    return encoding & 0x8000 ? -magnitude : magnitude;
}

double float_decode(uint64_t encoding, unsigned bits)
{
    if (bits == 16)
        return decode_half(encoding);
    if (bits == 32) {
        uint32_t word = (uint32_t)encoding;
        float single = 0;
        memcpy(&single, &word, sizeof single);
        return single;
    }
    double value = 0;
    memcpy(&value, &encoding, sizeof value);
    return value;
}

uint64_t float_encode(double value, unsigned bits)
{
    uint64_t wide = 0;
    memcpy(&wide, &value, sizeof wide);
    if (bits == 64)
        return wide;

    FloatFormat format = float_format(bits);
    uint64_t sign = wide >> 63 ? format.sign : 0;
    uint64_t fraction = wide & low_mask(52);
    int exponent = (int)(wide >> 52 & 2047);
    unsigned dropped = 52 - format.fraction_bits;
    if (exponent == 2047 && fraction)
        return sign | (fraction >> dropped ? format.infinity | fraction >> dropped : format.quiet_nan);

    exponent += format.bias - 1023;
    if (exponent < 1) {
        dropped += (unsigned)(1 - exponent);
        exponent = 1;
    }
    if (dropped > 54)
        return sign;
    /* The leading one lands in the exponent field, as does a carry from rounding. */
    uint64_t significand = fraction | (uint64_t)1 << 52;
    uint64_t rounded = (significand + low_mask(dropped - 1) + (significand >> dropped & 1)) >> dropped;
    uint64_t magnitude = ((uint64_t)(exponent - 1) << format.fraction_bits) + rounded;
    return sign | (magnitude < format.infinity ? magnitude : format.infinity);
}
