/* Exact signed integers, large enough for the product of the two widest that the IR can hold. Operations on
 * iN are stated on these without regard to overflow, and then wrapped, clamped or tested. */
#ifndef LL2SPV_REFERENCE_WIDE_H
#define LL2SPV_REFERENCE_WIDE_H

#include "reference/cell.h"
#include "support/limits.h"

enum { WIDE_LIMBS = 2 * LIMIT_INTEGER_BITS / 32 + 6, WIDEST_CELLS = LIMIT_INTEGER_BITS / 64 };

/* Two's complement, least significant limb first. The sign repeats past `count`. */
typedef struct Wide {
    uint32_t count;
    uint32_t limbs[WIDE_LIMBS];
} Wide;

Wide wide_of(int64_t value);
Wide wide_read(const Cell *cells, unsigned width, bool is_signed);
Wide wide_read_undefined(const Cell *cells, unsigned width, bool is_signed);

/* These keep the low `width` bits. */
void wide_write(Cell *cells, unsigned width, Wide value, Wide undefined);
void wide_write_if(Cell *cells, unsigned width, Wide value, bool is_defined);

uint64_t wide_low_bits(Wide value);
bool wide_bit(const Wide *value, unsigned index);
bool wide_is_negative(Wide value);
bool wide_is_zero(Wide value);
int wide_compare(Wide a, Wide b);

/* Of a value that is not negative: the position after its highest set bit. */
unsigned wide_length(Wide value);

/* `limit` for zero. */
unsigned wide_trailing_zeros(Wide value, unsigned limit);

Wide wide_add(Wide a, Wide b);
Wide wide_subtract(Wide a, Wide b);
Wide wide_multiply(Wide a, Wide b);
Wide wide_negate(Wide value);
Wide wide_magnitude(Wide value);

/* These round toward zero. `divisor` is not zero. */
Wide wide_divide(Wide dividend, Wide divisor);
Wide wide_remainder(Wide dividend, Wide divisor);

Wide wide_not(Wide value);
Wide wide_and(Wide a, Wide b);
Wide wide_or(Wide a, Wide b);
Wide wide_xor(Wide a, Wide b);
Wide wide_shift_left(Wide value, unsigned count);
Wide wide_shift_right(Wide value, unsigned count); /* Rounds down. */

Wide wide_minimum(Wide a, Wide b);
Wide wide_maximum(Wide a, Wide b);

/* The value of iN with the same low bits, the nearest value of iN, and whether the value is one. */
Wide wide_wrap(Wide value, unsigned width, bool is_signed);
Wide wide_saturate(Wide value, unsigned width, bool is_signed);
bool wide_fits(Wide value, unsigned width, bool is_signed);

#endif
