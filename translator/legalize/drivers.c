/* Shapes that a driver gets wrong, written so that it does not recognise them. docs/drivers.md has the
 * evidence.
 *
 * Mesa 22 gives the zero in `c ? -1.0 : 0.0` the sign of the one. And it miscompiles a signed comparison of
 * an i32 extended to i64 with a constant, which may be one that only its own unrolling finds. It also
 * rounds a double to the nearest integer, or toward zero, as if it were a float. Finally, it takes the loop
 * in `i = k; do ... while (++i != k)` to make one trip. Both it and Mesa 26 miscount a loop of 2^31 trips.
 *
 * SwiftShader rounds twice when it converts a word whose top bit is set to a float. */
#include "construct/fold.h"
#include "legalize/legalize.h"
#include "support/number.h"

static bool is_zero(const IrValue *constant)
{
    return !(constant->bits & ~sign_bit(constant->type->bits));
}

/* The driver has no types by then, so integers with these bits are at risk too. */
static bool are_one_and_opposite_zero(const IrValue *a, const IrValue *b)
{
    for (uint32_t i = 0; a->op == IR_COMPOSE && b->op == IR_COMPOSE && i < a->operand_count; i++) {
        if (are_one_and_opposite_zero(a->operands[i], b->operands[i]))
            return true;
    }
    uint32_t bits = a->type->bits;
    if (a->op != IR_CONSTANT || b->op != IR_CONSTANT || bits < 16)
        return false;
    return (a->bits ^ b->bits) == float_encode(-1, bits) && (is_zero(a) || is_zero(b));
}

/* The parameter that, with or without a constant added, this compares with a constant. Otherwise NULL. */
static IrValue *counter_of(const IrValue *test)
{
    if (test->op != IR_ICMP || test->operands[1]->op != IR_CONSTANT)
        return NULL;
    IrValue *counter = test->operands[0];
    if (counter->op == IR_ADD && counter->operands[1]->op == IR_CONSTANT)
        counter = counter->operands[0];
    return counter->op == IR_PARAMETER ? counter : NULL;
}

bool risks_driver_fault(const IrValue *value)
{
    if (counter_of(value))
        return true;
    if (value->op == IR_SEXT)
        return ir_scalar_bits(value->type) == 64;
    if (value->op == IR_UITOFP)
        return ir_scalar_bits(value->type) == 32 && ir_scalar_bits(value->operands[0]->type) == 32 &&
               !(value->flags & FLAG_EXACT) && ir_possible_bits(value->operands[0]) > INT32_MAX;
    if (value->op == IR_FTRUNC || value->op == IR_RINT)
        return ir_scalar_bits(value->type) == 64;
    return value->op == IR_SELECT && are_one_and_opposite_zero(value->operands[1], value->operands[2]);
}

/* Selects between the two with their lowest bit set, and then clears it. */
static IrValue *select_in_disguise(IrBuilder *builder, const IrValue *select)
{
    IrValue *chosen = ir_select(builder, select->operands[0],
                                ir_with(builder, IR_OR, ir_to_bits(builder, select->operands[1]), 1),
                                ir_with(builder, IR_OR, ir_to_bits(builder, select->operands[2]), 1));
    return ir_from_bits(builder, ir_with(builder, IR_XOR, chosen, 1), select->type);
}

static IrValue *extend_by_bias(IrBuilder *builder, IrValue *x)
{
    x = ir_resize(builder, x, 32, true);
    return ir_with(builder, IR_ADD, ir_resize(builder, ir_with(builder, IR_XOR, x, INT32_MIN), 64, false),
                   INT32_MIN);
}

/* Only the sum rounds. */
static IrValue *convert_by_halves(IrBuilder *builder, IrValue *word)
{
    IrType *single = builder->module->f32;
    IrValue *high = ir_cast(builder, IR_SITOFP, ir_with(builder, IR_LSHR, word, 16), single);
    IrValue *low = ir_cast(builder, IR_SITOFP, ir_with(builder, IR_AND, word, UINT16_MAX), single);
    return ir_fadd(builder, ir_with_real(builder, IR_FMUL, high, 0x1p16), low);
}

/* This and the next are right for finite numbers, up to the sign of a zero, like the instructions that they
 * replace. */
static IrValue *truncate_by_sign(IrBuilder *builder, IrValue *x)
{
    return ir_select(builder, ir_fcmp_with(builder, IR_LT, x, 0), ir_unary(builder, IR_CEIL, x),
                     ir_unary(builder, IR_FLOOR, x));
}

static IrValue *round_from_floor(IrBuilder *builder, IrValue *x)
{
    IrValue *below = ir_unary(builder, IR_FLOOR, x);
    IrValue *rest = ir_fsub(builder, x, below);
    IrValue *half = ir_with_real(builder, IR_FMUL, below, 0.5);
    IrValue *goes_up =
        ir_select(builder, ir_fcmp(builder, IR_EQ, half, ir_unary(builder, IR_FLOOR, half)),
                  ir_fcmp_with(builder, IR_GT, rest, 0.5), ir_fcmp_with(builder, IR_GE, rest, 0.5));
    return ir_select(builder, goes_up, ir_with_real(builder, IR_FADD, below, 1), below);
}

/* Of a loop's counter. Returns NULL unless it is a constant. */
static const IrValue *start_of(const IrValue *counter)
{
    const IrValue *start = ir_argument_for(counter->block->predecessors[0], counter);
    return start->op == IR_CONSTANT ? start : NULL;
}

/* The driver divides the distance by the step and may then add one, in an int. It does not if the limit is
 * the first value that fails the test. */
static IrValue *disguise_counter_test(IrBuilder *builder, const IrValue *test)
{
    IrValue *counter = counter_of(test);
    IrValue *tested = test->operands[0];
    IrValue *limit = test->operands[1];
    const IrValue *start = start_of(counter);
    unsigned relations = test->variant & IR_ORDERED;
    Target target = builder->module->target;
    if (relations == IR_EQ || relations == IR_NE)
        return target_has(target, AVOID_WRONG_FOLDING) && start == limit && tested != counter
                   ? ir_icmp(builder, test->variant, counter, ir_sub(builder, limit, tested->operands[1]))
                   : NULL;
    bool counts_up = relations == IR_LE || relations == IR_GT;
    uint64_t mask = low_mask(limit->type->bits);
    uint64_t last = (test->variant & IR_SIGNED ? sign_bit(limit->type->bits) : 0) - counts_up;
    if (!target_has(target, AVOID_LONG_COUNTERS) || !start ||
        ((counts_up ? limit->bits - start->bits : start->bits - limit->bits) & mask) != INT32_MAX)
        return NULL;
    if (limit->bits == (last & mask))
        return ir_constant(builder->module, test->type, relations & IR_EQ);
    return ir_icmp(builder, test->variant ^ IR_EQ, tested,
                   ir_with(builder, IR_ADD, limit, counts_up ? 1 : -1));
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    if (!risks_driver_fault(instruction))
        return NULL;
    if (instruction->op == IR_ICMP)
        return disguise_counter_test(builder, instruction);
    if (!target_has(builder->module->target,
                    instruction->op == IR_UITOFP ? AVOID_DOUBLE_ROUNDING : AVOID_WRONG_FOLDING))
        return NULL;
    if (instruction->type->kind == TYPE_VECTOR && instruction->op != IR_SEXT)
        return ir_by_members(builder, instruction);
    IrValue *x = instruction->operands[0];
    switch (instruction->op) {
    case IR_SEXT: return extend_by_bias(builder, x);
    case IR_UITOFP: return convert_by_halves(builder, x);
    case IR_SELECT: return select_in_disguise(builder, instruction);
    case IR_RINT: return round_from_floor(builder, x);
    default: return truncate_by_sign(builder, x);
    }
}

bool avoid_driver_faults(Program *program)
{
    ir_rewrite(program->module, program->function, &(IrRewrite){.lower = lower});
    return true;
}
