/* Integer builtins, stated on exact integers so that one definition serves every width. */
#include "reference/actions.h"
#include "reference/address.h"
#include "reference/wide.h"

typedef struct Arguments {
    Wide a, b, c; /* Zero where the call has none. */
    unsigned bits;
    bool is_signed;
    unsigned variant;
} Arguments;

typedef enum Overflow { WRAPS, SATURATES, IS_REPORTED } Overflow;

typedef struct Definition {
    Wide (*function)(const Arguments *x);
    Overflow overflow;
    /* The leading arguments whose bits it only moves, so that undefined ones stay apart. */
    unsigned moved_count;
} Definition;

static Action apply;

/* Gives a builtin the Definition with these fields. */
#define DEFINITION(id, ...) MEANING(id, .action = apply, .detail = &(const Definition){__VA_ARGS__})

static Wide as_unsigned(const Arguments *x, Wide value)
{
    return wide_wrap(value, x->bits, false);
}

static unsigned modulo_width(const Arguments *x, Wide count)
{
    if (x->bits <= 64)
        return (unsigned)((wide_low_bits(count) & low_mask(x->bits)) % x->bits);
    return (unsigned)wide_low_bits(wide_remainder(as_unsigned(x, count), wide_of(x->bits)));
}

static Wide funnel(const Arguments *x, Wide high, Wide low, unsigned right)
{
    return wide_shift_right(wide_or(wide_shift_left(high, x->bits), as_unsigned(x, low)), right);
}

static Wide reverse_fields(const Arguments *x, unsigned width)
{
    Wide result = wide_of(0);
    for (unsigned at = 0; at < x->bits; at += width)
        result = wide_or(wide_shift_left(result, width), wide_wrap(wide_shift_right(x->a, at), width, false));
    return result;
}

static Wide absolute(const Arguments *x)
{
    return wide_magnitude(x->a);
}
DEFINITION(ABS, absolute, .overflow = WRAPS);

static Wide absolute_difference(const Arguments *x)
{
    return wide_magnitude(wide_subtract(x->a, x->b));
}
DEFINITION(ABS_DIFFERENCE, absolute_difference, .overflow = WRAPS);

static Wide minimum(const Arguments *x)
{
    return wide_minimum(x->a, x->b);
}
DEFINITION(MIN, minimum, .overflow = WRAPS);

static Wide maximum(const Arguments *x)
{
    return wide_maximum(x->a, x->b);
}
DEFINITION(MAX, maximum, .overflow = WRAPS);

static Wide clamp(const Arguments *x)
{
    return wide_minimum(wide_maximum(x->a, x->b), x->c);
}
DEFINITION(CLAMP, clamp, .overflow = WRAPS);

static Wide sum(const Arguments *x)
{
    return wide_add(x->a, x->b);
}
DEFINITION(ADD_SATURATE, sum, .overflow = SATURATES);
DEFINITION(ADD_OVERFLOW, sum, .overflow = IS_REPORTED);

static Wide difference(const Arguments *x)
{
    return wide_subtract(x->a, x->b);
}
DEFINITION(SUB_SATURATE, difference, .overflow = SATURATES);
DEFINITION(SUB_OVERFLOW, difference, .overflow = IS_REPORTED);

static Wide multiply_add(const Arguments *x)
{
    return wide_add(wide_multiply(x->a, x->b), x->c);
}
DEFINITION(MAD_SATURATE, multiply_add, .overflow = SATURATES);
DEFINITION(MUL_OVERFLOW, multiply_add, .overflow = IS_REPORTED);

static Wide shifted(const Arguments *x)
{
    return wide_shift_left(x->a, modulo_width(x, x->b));
}
DEFINITION(SHL_SATURATE, shifted, .overflow = SATURATES);

static Wide halving_add(const Arguments *x)
{
    return wide_shift_right(wide_add(sum(x), wide_of(x->variant)), 1);
}
DEFINITION(HALVING_ADD, halving_add, .overflow = WRAPS);

static Wide multiply_high(const Arguments *x)
{
    return wide_add(wide_shift_right(wide_multiply(x->a, x->b), x->bits), x->c);
}
DEFINITION(MUL_HIGH, multiply_high, .overflow = WRAPS);

static Wide multiply_24(const Arguments *x)
{
    Wide product = wide_multiply(wide_wrap(x->a, 24, x->is_signed), wide_wrap(x->b, 24, x->is_signed));
    return wide_add(wide_shift_right(product, x->variant ? 32 : 0), x->c);
}
DEFINITION(MUL_24, multiply_24, .overflow = WRAPS);

static Wide rotate(const Arguments *x)
{
    return funnel(x, x->a, x->a, x->bits - modulo_width(x, x->b));
}
DEFINITION(ROTATE, rotate, .overflow = WRAPS, .moved_count = 1);

static Wide funnel_left(const Arguments *x)
{
    return funnel(x, x->a, x->b, x->bits - modulo_width(x, x->c));
}
DEFINITION(FUNNEL_LEFT, funnel_left, .overflow = WRAPS, .moved_count = 2);

static Wide funnel_right(const Arguments *x)
{
    return funnel(x, x->a, x->b, modulo_width(x, x->c));
}
DEFINITION(FUNNEL_RIGHT, funnel_right, .overflow = WRAPS, .moved_count = 2);

static Wide count_leading_zeros(const Arguments *x)
{
    return wide_of(x->bits - wide_length(as_unsigned(x, x->a)));
}
DEFINITION(LEADING_ZEROS, count_leading_zeros, .overflow = WRAPS);

static Wide count_trailing_zeros(const Arguments *x)
{
    return wide_of(wide_trailing_zeros(x->a, x->bits));
}
DEFINITION(TRAILING_ZEROS, count_trailing_zeros, .overflow = WRAPS);

static Wide count_ones(const Arguments *x)
{
    int count = 0;
    for (unsigned i = 0; i < x->bits; i++)
        count += wide_bit(&x->a, i);
    return wide_of(count);
}
DEFINITION(POPCOUNT, count_ones, .overflow = WRAPS);

static Wide first_set(const Arguments *x)
{
    return wide_of(wide_is_zero(x->a) ? 0 : wide_trailing_zeros(x->a, 0) + 1);
}
DEFINITION(FIRST_SET, first_set, .overflow = WRAPS);

static Wide swap_bytes(const Arguments *x)
{
    return reverse_fields(x, 8);
}
DEFINITION(BYTE_SWAP, swap_bytes, .overflow = WRAPS, .moved_count = 1);

static Wide reverse_bits(const Arguments *x)
{
    return reverse_fields(x, 1);
}
DEFINITION(BIT_REVERSE, reverse_bits, .overflow = WRAPS, .moved_count = 1);

static Wide bit_field(const Arguments *x)
{
    unsigned width = modulo_width(x, x->c);
    return width ? wide_wrap(wide_shift_right(x->a, modulo_width(x, x->b)), width, x->is_signed) : wide_of(0);
}
DEFINITION(BIT_FIELD, bit_field, .overflow = WRAPS);

static Wide upsample(const Arguments *x)
{
    return wide_or(wide_shift_left(x->a, x->bits), as_unsigned(x, x->b));
}
DEFINITION(UPSAMPLE, upsample, .overflow = WRAPS);

static Wide three_way(const Arguments *x)
{
    return wide_of(wide_compare(x->a, x->b));
}
DEFINITION(THREE_WAY, three_way, .overflow = WRAPS);

static bool is_poison(const Step *step, const Arguments *x)
{
    return step->builtin.id == BUILTIN_SHL_SATURATE &&
           wide_compare(as_unsigned(x, x->b), wide_of(x->bits)) >= 0;
}

/* One form of the guard p + n < p. Returns false unless an operand is an address. */
static bool add_to_address(Machine *machine, const Step *step, uint32_t lane)
{
    const Cell *a = operand_lane(machine, step, 0, lane);
    const Cell *b = operand_lane(machine, step, 1, lane);
    unsigned bits = step->operands->bits;
    if (bits > 64 || address_is_in(a) == address_is_in(b))
        return false;
    Cell *pair = cells_of(machine, &step->result);
    Cell room = {0};
    integer_combine(machine, IR_ADD, 0, a, b, bits, &pair[lane]);
    integer_combine(machine, IR_XOR, 0, address_is_in(a) ? a : b, &(Cell){.bits = low_mask(bits)}, bits,
                    &room);
    pair[step->operands->cell_count + lane] =
        integer_compare(machine, IR_GT, address_is_in(a) ? b : a, &room, bits);
    return true;
}

/* Optimisers count the trips of a loop over pointers with the greater of two addresses. */
static bool choose_address(Machine *machine, const Step *step, uint32_t lane)
{
    const Cell *a = operand_lane(machine, step, 0, lane);
    const Cell *b = operand_lane(machine, step, 1, lane);
    if (step->result.bits > 64 || !address_is_in(a) || !address_is_in(b))
        return false;
    unsigned predicate =
        (step->builtin.id == BUILTIN_MIN ? IR_LT : IR_GT) | (step->builtin.is_signed ? IR_SIGNED : 0);
    Cell is_first = integer_compare(machine, predicate, a, b, step->result.bits);
    *result_lane(machine, step, lane) = is_first.bits ? *a : *b;
    return !is_first.undefined;
}

static void apply_to_lane(Machine *machine, const Step *step, const Definition *definition, uint32_t lane)
{
    if ((step->builtin.id == BUILTIN_MIN || step->builtin.id == BUILTIN_MAX) &&
        choose_address(machine, step, lane))
        return;
    Wide zero = wide_of(0);
    Arguments x = {zero, zero, zero, step->operands->bits, step->builtin.is_signed, step->builtin.variant};
    Wide *values[] = {&x.a, &x.b, &x.c};
    bool is_defined = true;
    for (uint32_t i = 0;
         i < MINIMUM(step->operand_count, COUNT_OF(values)) && step->operands[i].bits == x.bits; i++) {
        const Cell *cells = operand_lane(machine, step, i, lane);
        *values[i] = wide_read(cells, x.bits, x.is_signed);
        is_defined &= i < definition->moved_count || cells_are_defined(cells, x.bits);
    }
    Wide value = definition->function(&x);
    if (definition->overflow == IS_REPORTED) {
        Cell *pair = cells_of(machine, &step->result);
        if (step->builtin.id == BUILTIN_ADD_OVERFLOW && !x.is_signed && add_to_address(machine, step, lane))
            return;
        wide_write_if(pair + (size_t)lane * cells_for(x.bits), x.bits, value, is_defined);
        pair[step->operands->cell_count + lane] =
            cell_if(is_defined, !wide_fits(value, x.bits, x.is_signed), 1);
        return;
    }
    if (definition->overflow == SATURATES)
        value = wide_saturate(value, x.bits, x.is_signed);
    is_defined &= !is_poison(step, &x);
    if (!definition->moved_count || !is_defined) {
        wide_write_if(result_lane(machine, step, lane), step->result.bits, value, is_defined);
        return;
    }
    for (uint32_t i = 0; i < definition->moved_count && i < COUNT_OF(values); i++)
        *values[i] = wide_read_undefined(operand_lane(machine, step, i, lane), x.bits, false);
    wide_write(result_lane(machine, step, lane), x.bits, value, definition->function(&x));
}

static void apply(Machine *machine, const Step *step)
{
    uint32_t lanes = MAXIMUM(step->lanes, ir_lane_count(step->operands->type));
    for (uint32_t i = 0; i < lanes; i++)
        apply_to_lane(machine, step, step->detail, i);
}
