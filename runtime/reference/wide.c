#include "reference/wide.h"

#include <assert.h>

#include "support/context.h"

static uint32_t sign_fill(uint32_t limb)
{
    return limb >> 31 ? UINT32_MAX : 0;
}

static uint32_t limb_at(const Wide *value, uint32_t index)
{
    uint32_t top = value->count - 1;
    return index <= top ? value->limbs[index] : sign_fill(value->limbs[top]);
}

static Wide with_room(uint32_t count)
{
    assert(count && count <= WIDE_LIMBS);
    return (Wide){.count = count};
}

/* Drops the limbs that only repeat the sign. */
static Wide trimmed(Wide value)
{
    while (value.count > 1 && value.limbs[value.count - 1] == sign_fill(value.limbs[value.count - 2]))
        value.count--;
    return value;
}

Wide wide_of(int64_t value)
{
    return trimmed((Wide){2, {(uint32_t)value, (uint32_t)((uint64_t)value >> 32)}});
}

static Wide read_field(const Cell *cells, unsigned width, bool is_signed, bool reads_undefined)
{
    Wide result = with_room(2 * cells_for(width) + 1);
    for (uint32_t i = 0; i < cells_for(width); i++) {
        uint64_t word = reads_undefined ? cells[i].undefined : cells[i].bits;
        result.limbs[2 * i] = (uint32_t)word;
        result.limbs[2 * i + 1] = (uint32_t)(word >> 32);
    }
    return is_signed ? wide_wrap(result, width, true) : trimmed(result);
}

Wide wide_read(const Cell *cells, unsigned width, bool is_signed)
{
    return read_field(cells, width, is_signed, false);
}

Wide wide_read_undefined(const Cell *cells, unsigned width, bool is_signed)
{
    return read_field(cells, width, is_signed, true);
}

static uint64_t word_at(const Wide *value, uint32_t index)
{
    return limb_at(value, 2 * index) | (uint64_t)limb_at(value, 2 * index + 1) << 32;
}

void wide_write(Cell *cells, unsigned width, Wide value, Wide undefined)
{
    for (uint32_t i = 0; i < cells_for(width); i++) {
        uint64_t mask = low_mask(cell_width(width, i));
        cells[i] = (Cell){.bits = word_at(&value, i) & mask, .undefined = word_at(&undefined, i) & mask};
    }
}

void wide_write_if(Cell *cells, unsigned width, Wide value, bool is_defined)
{
    for (uint32_t i = 0; i < cells_for(width); i++)
        cells[i] = cell_if(is_defined, word_at(&value, i), cell_width(width, i));
}

uint64_t wide_low_bits(Wide value)
{
    return word_at(&value, 0);
}

bool wide_bit(const Wide *value, unsigned index)
{
    return limb_at(value, index / 32) >> index % 32 & 1;
}

bool wide_is_negative(Wide value)
{
    return value.limbs[value.count - 1] >> 31;
}

bool wide_is_zero(Wide value)
{
    return value.count == 1 && !value.limbs[0];
}

int wide_compare(Wide a, Wide b)
{
    Wide difference = wide_subtract(a, b);
    return wide_is_negative(difference) ? -1 : !wide_is_zero(difference);
}

unsigned wide_length(Wide value)
{
    uint32_t top = value.count - 1;
    return 32 * top + bit_length(value.limbs[top]);
}

unsigned wide_trailing_zeros(Wide value, unsigned limit)
{
    for (uint32_t i = 0; i < value.count; i++) {
        if (value.limbs[i])
            return 32 * i + trailing_zeros(value.limbs[i]);
    }
    return limit;
}

static Wide add_with_carry(const Wide *a, const Wide *b, uint32_t flip)
{
    Wide sum = with_room(MAXIMUM(a->count, b->count) + 1);
    uint64_t carry = flip & 1;
    for (uint32_t i = 0; i < sum.count; i++, carry >>= 32) {
        carry += (uint64_t)limb_at(a, i) + (limb_at(b, i) ^ flip);
        sum.limbs[i] = (uint32_t)carry;
    }
    return trimmed(sum);
}

Wide wide_add(Wide a, Wide b)
{
    return add_with_carry(&a, &b, 0);
}

Wide wide_subtract(Wide a, Wide b)
{
    return add_with_carry(&a, &b, UINT32_MAX);
}

Wide wide_multiply(Wide a, Wide b)
{
    Wide product = with_room(a.count + b.count);
    for (uint32_t i = 0; i < product.count; i++) {
        uint64_t carry = 0;
        for (uint32_t j = 0; i + j < product.count; j++, carry >>= 32) {
            carry += (uint64_t)limb_at(&a, i) * limb_at(&b, j) + product.limbs[i + j];
            product.limbs[i + j] = (uint32_t)carry;
        }
    }
    return trimmed(product);
}

Wide wide_negate(Wide value)
{
    return wide_subtract(wide_of(0), value);
}

Wide wide_magnitude(Wide value)
{
    return wide_is_negative(value) ? wide_negate(value) : value;
}

Wide wide_divide(Wide dividend, Wide divisor)
{
    Wide rest = wide_magnitude(dividend);
    Wide step = wide_magnitude(divisor);
    Wide quotient = with_room(rest.count);
    for (int bit = (int)wide_length(rest) - (int)wide_length(step); bit >= 0; bit--) {
        Wide less = wide_subtract(rest, wide_shift_left(step, (unsigned)bit));
        if (!wide_is_negative(less)) {
            rest = less;
            quotient.limbs[bit / 32] |= 1U << bit % 32;
        }
    }
    quotient = trimmed(quotient);
    return wide_is_negative(dividend) == wide_is_negative(divisor) ? quotient : wide_negate(quotient);
}

Wide wide_remainder(Wide dividend, Wide divisor)
{
    return wide_subtract(dividend, wide_multiply(wide_divide(dividend, divisor), divisor));
}

Wide wide_not(Wide value)
{
    for (uint32_t i = 0; i < value.count; i++)
        value.limbs[i] = ~value.limbs[i];
    return value;
}

Wide wide_and(Wide a, Wide b)
{
    Wide result = with_room(MAXIMUM(a.count, b.count));
    for (uint32_t i = 0; i < result.count; i++)
        result.limbs[i] = limb_at(&a, i) & limb_at(&b, i);
    return trimmed(result);
}

Wide wide_or(Wide a, Wide b)
{
    return wide_not(wide_and(wide_not(a), wide_not(b)));
}

Wide wide_xor(Wide a, Wide b)
{
    return wide_and(wide_or(a, b), wide_not(wide_and(a, b)));
}

Wide wide_shift_left(Wide value, unsigned count)
{
    Wide result = with_room(value.count + count / 32 + 1);
    uint64_t carry = 0;
    for (uint32_t i = 0; i <= value.count; i++, carry >>= 32) {
        carry |= (uint64_t)limb_at(&value, i) << count % 32;
        result.limbs[i + count / 32] = (uint32_t)carry;
    }
    return trimmed(result);
}

Wide wide_shift_right(Wide value, unsigned count)
{
    Wide result = with_room(value.count);
    for (uint32_t i = 0, from = count / 32; i < result.count; i++, from++) {
        uint64_t pair = limb_at(&value, from) | (uint64_t)limb_at(&value, from + 1) << 32;
        result.limbs[i] = (uint32_t)(pair >> count % 32);
    }
    return trimmed(result);
}

Wide wide_minimum(Wide a, Wide b)
{
    return wide_compare(a, b) < 0 ? a : b;
}

Wide wide_maximum(Wide a, Wide b)
{
    return wide_compare(a, b) > 0 ? a : b;
}

Wide wide_wrap(Wide value, unsigned width, bool is_signed)
{
    Wide result = with_room(width / 32 + 1);
    for (uint32_t i = 0; i < result.count; i++)
        result.limbs[i] = limb_at(&value, i);
    uint32_t above = UINT32_MAX << width % 32;
    uint32_t *top = &result.limbs[width / 32];
    *top = is_signed && wide_bit(&value, width - 1) ? *top | above : *top & ~above;
    return trimmed(result);
}

Wide wide_saturate(Wide value, unsigned width, bool is_signed)
{
    if (wide_fits(value, width, is_signed))
        return value;
    Wide largest = wide_wrap(wide_of(-1), width - is_signed, false);
    if (!wide_is_negative(value))
        return largest;
    return is_signed ? wide_not(largest) : wide_of(0);
}

bool wide_fits(Wide value, unsigned width, bool is_signed)
{
    if (wide_is_negative(value))
        return is_signed && wide_length(wide_not(value)) < width;
    return wide_length(value) + is_signed <= width;
}
