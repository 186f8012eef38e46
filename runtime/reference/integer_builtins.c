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
    unsigned
        moved_count; /* The leading arguments whose bits it only moves, so that undefined ones stay apart. */
} Definition;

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

static Wide absolute_difference(const Arguments *x)
{
    return wide_magnitude(wide_subtract(x->a, x->b));
}

static Wide minimum(const Arguments *x)
{
    return wide_minimum(x->a, x->b);
}

static Wide maximum(const Arguments *x)
{
    return wide_maximum(x->a, x->b);
}

static Wide clamp(const Arguments *x)
{
    return wide_minimum(wide_maximum(x->a, x->b), x->c);
}

static Wide sum(const Arguments *x)
{
    return wide_add(x->a, x->b);
}

static Wide difference(const Arguments *x)
{
    return wide_subtract(x->a, x->b);
}

static Wide multiply_add(const Arguments *x)
{
    return wide_add(wide_multiply(x->a, x->b), x->c);
}

static Wide shifted(const Arguments *x)
{
    return wide_shift_left(x->a, modulo_width(x, x->b));
}

static Wide halving_add(const Arguments *x)
{
    return wide_shift_right(wide_add(sum(x), wide_of(x->variant)), 1);
}

static Wide multiply_high(const Arguments *x)
{
    return wide_add(wide_shift_right(wide_multiply(x->a, x->b), x->bits), x->c);
}

static Wide multiply_24(const Arguments *x)
{
    return wide_add(wide_multiply(wide_wrap(x->a, 24, x->is_signed), wide_wrap(x->b, 24, x->is_signed)),
                    x->c);
}

static Wide rotate(const Arguments *x)
{
    return funnel(x, x->a, x->a, x->bits - modulo_width(x, x->b));
}

static Wide funnel_left(const Arguments *x)
{
    return funnel(x, x->a, x->b, x->bits - modulo_width(x, x->c));
}

static Wide funnel_right(const Arguments *x)
{
    return funnel(x, x->a, x->b, modulo_width(x, x->c));
}

static Wide count_leading_zeros(const Arguments *x)
{
    return wide_of(x->bits - wide_length(as_unsigned(x, x->a)));
}

static Wide count_trailing_zeros(const Arguments *x)
{
    return wide_of(wide_trailing_zeros(x->a, x->bits));
}

static Wide count_ones(const Arguments *x)
{
    int count = 0;
    for (unsigned i = 0; i < x->bits; i++)
        count += wide_bit(&x->a, i);
    return wide_of(count);
}

static Wide first_set(const Arguments *x)
{
    return wide_of(wide_is_zero(x->a) ? 0 : wide_trailing_zeros(x->a, 0) + 1);
}

static Wide swap_bytes(const Arguments *x)
{
    return reverse_fields(x, 8);
}

static Wide reverse_bits(const Arguments *x)
{
    return reverse_fields(x, 1);
}

static Wide bit_field(const Arguments *x)
{
    unsigned width = modulo_width(x, x->c);
    return width ? wide_wrap(wide_shift_right(x->a, modulo_width(x, x->b)), width, x->is_signed) : wide_of(0);
}

static Wide upsample(const Arguments *x)
{
    return wide_or(wide_shift_left(x->a, x->bits), as_unsigned(x, x->b));
}

static Wide three_way(const Arguments *x)
{
    return wide_of(wide_compare(x->a, x->b));
}

static const Definition definitions[BUILTIN_COUNT] = {
    [BUILTIN_ABS] = {absolute, WRAPS, 0},
    [BUILTIN_ABS_DIFFERENCE] = {absolute_difference, WRAPS, 0},
    [BUILTIN_MIN] = {minimum, WRAPS, 0},
    [BUILTIN_MAX] = {maximum, WRAPS, 0},
    [BUILTIN_CLAMP] = {clamp, WRAPS, 0},
    [BUILTIN_HALVING_ADD] = {halving_add, WRAPS, 0},
    [BUILTIN_MUL_HIGH] = {multiply_high, WRAPS, 0},
    [BUILTIN_MUL_24] = {multiply_24, WRAPS, 0},
    [BUILTIN_LEADING_ZEROS] = {count_leading_zeros, WRAPS, 0},
    [BUILTIN_TRAILING_ZEROS] = {count_trailing_zeros, WRAPS, 0},
    [BUILTIN_POPCOUNT] = {count_ones, WRAPS, 0},
    [BUILTIN_FIRST_SET] = {first_set, WRAPS, 0},
    [BUILTIN_BIT_FIELD] = {bit_field, WRAPS, 0},
    [BUILTIN_UPSAMPLE] = {upsample, WRAPS, 0},
    [BUILTIN_THREE_WAY] = {three_way, WRAPS, 0},
    [BUILTIN_ADD_SATURATE] = {sum, SATURATES, 0},
    [BUILTIN_SUB_SATURATE] = {difference, SATURATES, 0},
    [BUILTIN_SHL_SATURATE] = {shifted, SATURATES, 0},
    [BUILTIN_MAD_SATURATE] = {multiply_add, SATURATES, 0},
    [BUILTIN_ADD_OVERFLOW] = {sum, IS_REPORTED, 0},
    [BUILTIN_SUB_OVERFLOW] = {difference, IS_REPORTED, 0},
    [BUILTIN_MUL_OVERFLOW] = {multiply_add, IS_REPORTED, 0},
    [BUILTIN_ROTATE] = {rotate, WRAPS, 1},
    [BUILTIN_FUNNEL_LEFT] = {funnel_left, WRAPS, 2},
    [BUILTIN_FUNNEL_RIGHT] = {funnel_right, WRAPS, 2},
    [BUILTIN_BYTE_SWAP] = {swap_bytes, WRAPS, 1},
    [BUILTIN_BIT_REVERSE] = {reverse_bits, WRAPS, 1},
};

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
        apply_to_lane(machine, step, &definitions[step->builtin.id], i);
}

Action *integer_builtin_action(Machine *machine, Step *step)
{
    (void)machine;
    return definitions[step->builtin.id].function ? apply : NULL;
}
