/* Bit arithmetic and the three IEEE formats, for widths up to 64. */
#ifndef LL2SPV_SUPPORT_NUMBER_H
#define LL2SPV_SUPPORT_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#include "support/compiler.h"

static inline uint64_t low_mask(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

static inline uint64_t sign_bit(unsigned bits)
{
    return low_mask(bits) ^ (low_mask(bits) >> 1);
}

static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    return (int64_t)(((value & low_mask(bits)) ^ sign_bit(bits)) - sign_bit(bits));
}

static inline bool is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

static inline unsigned population_count(uint64_t value)
{
#if HAS_GNU_BUILTINS
    return (unsigned)__builtin_popcountll(value);
#else
    unsigned count = 0;
    for (; value; value &= value - 1)
        count++;
    return count;
#endif
}

/* 64 for zero. */
static inline unsigned trailing_zeros(uint64_t value)
{
#if HAS_GNU_BUILTINS
    return value ? (unsigned)__builtin_ctzll(value) : 64;
#else
    return population_count(~value & (value - 1));
#endif
}

static inline unsigned bit_length(uint64_t value)
{
#if HAS_GNU_BUILTINS
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
#else
    unsigned length = 0;
    for (; value; value >>= 1)
        length++;
    return length;
#endif
}

/* These return whether the product does not fit. If it does, it is stored. */
static inline bool product_overflows(uint64_t a, uint64_t b, uint64_t *product)
{
#if HAS_GNU_BUILTINS
    return __builtin_mul_overflow(a, b, product);
#else
    *product = a * b;
    return a && b > UINT64_MAX / a;
#endif
}

static inline bool signed_product_overflows(int64_t a, int64_t b, int64_t *product)
{
    uint64_t magnitude = 0;
    *product = (int64_t)((uint64_t)a * (uint64_t)b);
    return product_overflows(a < 0 ? 0 - (uint64_t)a : (uint64_t)a, b < 0 ? 0 - (uint64_t)b : (uint64_t)b,
                             &magnitude) ||
           magnitude > (uint64_t)INT64_MAX + ((a < 0) != (b < 0));
}

/* `multiple` is a power of two. */
static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) & ~(multiple - 1);
}

static inline uint64_t round_up_to_power_of_two(uint64_t value)
{
    return value > 1 ? low_mask(bit_length(value - 1)) + 1 : 1;
}

/* The alignment of an address `offset` bytes after one that has `alignment`. */
static inline uint32_t alignment_after(uint32_t alignment, uint64_t offset)
{
    uint64_t both = alignment | offset;
    return (uint32_t)(both & (0 - both));
}

typedef struct FloatFormat {
    unsigned bits, fraction_bits;
    int bias;
    uint64_t sign, infinity, quiet_nan;
} FloatFormat;

/* `bits` is 16, 32 or 64. */
FloatFormat float_format(unsigned bits);
double float_decode(uint64_t encoding, unsigned bits);

/* Rounds to nearest, ties to even. A NaN keeps its sign and the top of its payload. */
uint64_t float_encode(double value, unsigned bits);

#endif
