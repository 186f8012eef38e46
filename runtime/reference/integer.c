/* Integer instructions. A broken promise (nsw, exact, a shift by too much) makes the result undefined, but
 * its bits are still the wrapped ones. */
#include "reference/actions.h"
#include "reference/address.h"
#include "reference/wide.h"

static bool is_division(IrOp op)
{
    return op == IR_UDIV || op == IR_SDIV || op == IR_UREM || op == IR_SREM;
}

static bool is_shift(IrOp op)
{
    return op == IR_SHL || op == IR_LSHR || op == IR_ASHR;
}

static bool reads_signed(IrOp op)
{
    return op == IR_SDIV || op == IR_SREM || op == IR_ASHR;
}

/* A shift's count is below the width, and a divisor is not zero. */
static Wide exact_result(IrOp op, Wide a, Wide b)
{
    switch (op) {
    case IR_ADD: return wide_add(a, b);
    case IR_SUB: return wide_subtract(a, b);
    case IR_MUL: return wide_multiply(a, b);
    case IR_UDIV:
    case IR_SDIV: return wide_divide(a, b);
    case IR_UREM:
    case IR_SREM: return wide_remainder(a, b);
    case IR_SHL: return wide_shift_left(a, (unsigned)wide_low_bits(b));
    case IR_LSHR:
    case IR_ASHR: return wide_shift_right(a, (unsigned)wide_low_bits(b));
    case IR_AND: return wide_and(a, b);
    case IR_OR: return wide_or(a, b);
    default: return wide_xor(a, b);
    }
}

static bool overflows(IrOp op, const Cell *a, const Cell *b, unsigned bits, bool is_signed)
{
    Wide result =
        exact_result(op, wide_read(a, bits, is_signed), wide_read(b, bits, is_signed && !is_shift(op)));
    return !wide_fits(result, bits, is_signed);
}

static bool is_inexact(IrOp op, Wide a, Wide b)
{
    if (op == IR_OR)
        return !wide_is_zero(wide_and(a, b));
    if (is_division(op))
        return !wide_is_zero(wide_remainder(a, b));
    return is_shift(op) && wide_trailing_zeros(a, UINT32_MAX) < wide_low_bits(b);
}

static Wide undefined_bits(IrOp op, Wide a, Wide b, Wide unknown_a, Wide unknown_b, unsigned bits)
{
    Wide either = wide_or(unknown_a, unknown_b);
    if (wide_is_zero(either) || op == IR_XOR)
        return either;
    if (op == IR_AND)
        return wide_and(either, wide_and(wide_or(a, unknown_a), wide_or(b, unknown_b)));
    if (op == IR_OR)
        return wide_and(either, wide_and(wide_or(wide_not(a), unknown_a), wide_or(wide_not(b), unknown_b)));
    if (is_shift(op))
        return wide_is_zero(unknown_b) ? exact_result(op, unknown_a, b) : wide_of(-1);
    if (op == IR_UREM && wide_length(b) == wide_trailing_zeros(b, 0) + 1)
        return wide_and(unknown_a, wide_subtract(b, wide_of(1)));
    if (is_division(op))
        return wide_of(-1);
    return wide_shift_left(wide_of(-1), wide_trailing_zeros(either, bits)); /* Carries go only upward. */
}

static void require_divisible(Machine *machine, IrOp op, const Cell *a, const Cell *b, unsigned bits)
{
    Wide divisor = wide_read(b, bits, true);
    if (!cells_are_defined(b, bits))
        machine_act_on_undefined(machine, "the divisor");
    if (wide_is_zero(divisor))
        machine_stop(machine, REFERENCE_UNDEFINED, "this divides by zero");
    bool negates = reads_signed(op) && wide_is_zero(wide_not(divisor));
    if (negates && !wide_fits(wide_negate(wide_read(a, bits, true)), bits, true))
        machine_stop(machine, REFERENCE_UNDEFINED, "this divides the least integer by -1");
}

/* Out of line, to keep its large temporaries from the plain case. */
NEVER_INLINED static void combine_in_general(Machine *machine, IrOp op, unsigned flags, const Cell *a,
                                             const Cell *b, unsigned bits, Cell *result)
{
    if (address_combine(machine, op, a, b, bits, result))
        return;
    if (is_division(op))
        require_divisible(machine, op, a, b, bits);
    Wide x = wide_read(a, bits, reads_signed(op));
    Wide y = wide_read(b, bits, reads_signed(op) && !is_shift(op));
    if (is_shift(op) && wide_compare(y, wide_of(bits)) >= 0) {
        wide_write_if(result, bits, exact_result(op, x, wide_remainder(y, wide_of(bits))), false);
        return;
    }
    bool is_poison = (flags & FLAG_NO_UNSIGNED_WRAP && overflows(op, a, b, bits, false)) ||
                     (flags & FLAG_NO_SIGNED_WRAP && overflows(op, a, b, bits, true)) ||
                     (flags & FLAG_EXACT && is_inexact(op, x, y));
    Wide unknown = undefined_bits(op, x, y, wide_read_undefined(a, bits, reads_signed(op)),
                                  wide_read_undefined(b, bits, false), bits);
    wide_write(result, bits, exact_result(op, x, y), is_poison ? wide_of(-1) : unknown);
}

/* The plain case: defined operands of up to 64 bits, and no promise broken. Returns false for any other. */
ALWAYS_INLINED static inline bool combine_quickly(IrOp op, unsigned flags, uint64_t a, uint64_t b,
                                                  unsigned bits, uint64_t *result)
{
    int64_t x = sign_extend(a, bits);
    int64_t y = sign_extend(b, bits);
    int64_t as_signed = 0;
    uint64_t as_unsigned = 0;
    bool wraps_signed = false;
    bool wraps_unsigned = false;
    if (is_shift(op) ? b >= bits : is_division(op) && (y == 0 || y == -1))
        return false;
    switch (op) {
    case IR_ADD:
        as_unsigned = a + b;
        as_signed = (int64_t)((uint64_t)x + (uint64_t)y);
        wraps_unsigned = as_unsigned < a;
        wraps_signed = (as_signed < x) != (y < 0);
        break;
    case IR_SUB:
        as_unsigned = a - b;
        as_signed = (int64_t)((uint64_t)x - (uint64_t)y);
        wraps_unsigned = a < b;
        wraps_signed = (as_signed > x) != (y < 0);
        break;
    case IR_MUL:
        wraps_signed = signed_product_overflows(x, y, &as_signed);
        wraps_unsigned = product_overflows(a, b, &as_unsigned);
        break;
    case IR_SHL:
        as_unsigned = a << b;
        as_signed = (int64_t)((uint64_t)x << b);
        wraps_unsigned = as_unsigned >> b != a;
        wraps_signed = as_signed >> b != x;
        break;
    case IR_UDIV: *result = a / b; return !flags || a % b == 0;
    case IR_SDIV: *result = (uint64_t)(x / y); return !flags || x % y == 0;
    case IR_UREM: *result = a % b; return true;
    case IR_SREM: *result = (uint64_t)(x % y); return true;
    case IR_LSHR: *result = a >> b; return !flags || trailing_zeros(a) >= b;
    case IR_ASHR: *result = (uint64_t)(x >> b); return !flags || trailing_zeros(a) >= b;
    case IR_AND: *result = a & b; return true;
    case IR_OR: *result = a | b; return !flags || !(a & b);
    default: *result = a ^ b; return true;
    }
    *result = as_unsigned;
    wraps_signed |= as_signed != sign_extend(as_unsigned, bits);
    wraps_unsigned |= as_unsigned > low_mask(bits);
    return !(flags & FLAG_NO_SIGNED_WRAP && wraps_signed) &&
           !(flags & FLAG_NO_UNSIGNED_WRAP && wraps_unsigned);
}

ALWAYS_INLINED static inline void combine_lane(Machine *machine, IrOp op, unsigned flags, const Cell *a,
                                               const Cell *b, unsigned bits, Cell *result)
{
    uint64_t word = 0;
    if (bits <= 64 && !(a->undefined | b->undefined) &&
        combine_quickly(op, flags, a->bits, b->bits, bits, &word))
        cell_set(result, word & low_mask(bits));
    else
        combine_in_general(machine, op, flags, a, b, bits, result);
}

void integer_combine(Machine *machine, IrOp op, unsigned flags, const Cell *a, const Cell *b, unsigned bits,
                     Cell *result)
{
    combine_lane(machine, op, flags, a, b, bits, result);
}

typedef struct Span {
    Wide value, unknown, least, most;
} Span;

/* Flipping the sign bit puts signed values in unsigned order. */
static Span span_of(const Cell *cells, unsigned bits, bool is_signed)
{
    Wide value = wide_xor(wide_read(cells, bits, false), wide_shift_left(wide_of(is_signed), bits - 1));
    Wide unknown = wide_read_undefined(cells, bits, false);
    return (Span){value, unknown, wide_and(value, wide_not(unknown)), wide_or(value, unknown)};
}

NEVER_INLINED static Cell compare_in_general(Machine *machine, unsigned predicate, const Cell *a,
                                             const Cell *b, unsigned bits)
{
    Cell result;
    if (address_compare(machine, predicate, a, b, bits, &result))
        return result;
    Span x = span_of(a, bits, predicate & IR_SIGNED);
    Span y = span_of(b, bits, predicate & IR_SIGNED);
    Wide known_differences = wide_and(wide_xor(x.value, y.value), wide_not(wide_or(x.unknown, y.unknown)));
    unsigned possible = wide_is_zero(known_differences) ? IR_EQ : 0;
    possible |= wide_compare(x.least, y.most) < 0 ? IR_LT : 0;
    possible |= wide_compare(x.most, y.least) > 0 ? IR_GT : 0;
    int order = wide_compare(x.value, y.value);
    return cell_if(!(possible & predicate) || !(possible & ~predicate),
                   (relation_of(order < 0, order == 0) & predicate) != 0, 1);
}

static inline void compare_lane(Machine *machine, unsigned predicate, const Cell *a, const Cell *b,
                                unsigned bits, Cell *result)
{
    uint64_t flip = predicate & IR_SIGNED ? sign_bit(bits) : 0;
    if (bits > 64 || a->undefined || b->undefined)
        *result = compare_in_general(machine, predicate, a, b, bits);
    else
        cell_set(result,
                 (relation_of((a->bits ^ flip) < (b->bits ^ flip), a->bits == b->bits) & predicate) != 0);
}

Cell integer_compare(Machine *machine, unsigned predicate, const Cell *a, const Cell *b, unsigned bits)
{
    Cell result = {0};
    compare_lane(machine, predicate, a, b, bits, &result);
    return result;
}

static void combine(Machine *machine, const Step *step)
{
    for (uint32_t i = 0; i < step->lanes; i++)
        integer_combine(machine, step->op, step->flags, operand_lane(machine, step, 0, i),
                        operand_lane(machine, step, 1, i), step->result.bits, result_lane(machine, step, i));
}

/* Each operation gets its own copy of the plain case, so that its branches are predicted apart. */
#define SCALAR_ACTION(OP)                                                                                    \
    static void combine_##OP(Machine *machine, const Step *step)                                             \
    {                                                                                                        \
        combine_lane(machine, IR_##OP, step->flags, cells_of(machine, &step->operands[0]),                   \
                     cells_of(machine, &step->operands[1]), step->result.bits,                               \
                     cells_of(machine, &step->result));                                                      \
    }
SCALAR_ACTION(ADD)
SCALAR_ACTION(SUB)
SCALAR_ACTION(MUL)
SCALAR_ACTION(SHL)
SCALAR_ACTION(LSHR)
SCALAR_ACTION(ASHR)
SCALAR_ACTION(AND)
SCALAR_ACTION(OR)
SCALAR_ACTION(XOR)

static void compare(Machine *machine, const Step *step)
{
    unsigned bits = step->operands->bits;
    for (uint32_t i = 0; i < step->lanes; i++) {
        const Cell *a = operand_lane(machine, step, 0, i);
        const Cell *b = operand_lane(machine, step, 1, i);
        Cell *result = result_lane(machine, step, i);
        compare_lane(machine, step->variant, a, b, bits, result);
        if (step->flags & FLAG_EXACT) { /* samesign */
            uint32_t top = cells_for(bits) - 1;
            uint64_t differing = (a[top].bits ^ b[top].bits) & ~(a[top].undefined | b[top].undefined);
            result->undefined |= differing >> (cell_width(bits, top) - 1);
        }
    }
}

Action *integer_action(Machine *machine, Step *step)
{
    static Action *const scalar_actions[IR_OP_COUNT] = {
        [IR_ADD] = combine_ADD, [IR_SUB] = combine_SUB,   [IR_MUL] = combine_MUL,
        [IR_SHL] = combine_SHL, [IR_LSHR] = combine_LSHR, [IR_ASHR] = combine_ASHR,
        [IR_AND] = combine_AND, [IR_OR] = combine_OR,     [IR_XOR] = combine_XOR,
    };
    (void)machine;
    if (step->lanes == 1 && scalar_actions[step->op])
        return scalar_actions[step->op];
    if (step->op == IR_ICMP)
        return compare;
    return ir_has(step->source, OP_INTEGER_BINARY) ? combine : NULL;
}
