/* One forward pass, in which a value that has not been visited is unbounded. So a bound never rests on
 * itself, but for one case: a loop's parameter that counts up towards a test. It never falls below its start,
 * and the test bounds each later value. A bound holds on every trip, so a limit that changes is good enough
 * for < and <=. */
#include "legalize/ranges.h"

#include "construct/fold.h"
#include "ir/flow.h"
#include "support/number.h"

enum { LONGEST_TEST_SEARCH = 32 };

/* Bounds stay within this, so that adding two cannot overflow. */
#define LARGEST_BOUND ((int64_t)1 << 61)

static Range between(int64_t low, int64_t high)
{
    return (Range){low >= -LARGEST_BOUND && high <= LARGEST_BOUND, low, high};
}

static Range hull(Range a, Range b)
{
    return a.is_known && b.is_known ? between(MINIMUM(a.low, b.low), MAXIMUM(a.high, b.high)) : (Range){0};
}

Range range_of(const Range *ranges, const IrValue *value)
{
    if (value->op == IR_CONSTANT)
        return between((int64_t)value->bits, (int64_t)value->bits);
    return value->block ? ranges[value->id] : (Range){0};
}

static Range product(Range a, Range b)
{
    Range result = {0};
    for (int corner = 0; corner < 4; corner++) {
        int64_t value = 0;
        if (signed_product_overflows(corner & 1 ? a.low : a.high, corner & 2 ? b.low : b.high, &value))
            return (Range){0};
        result = corner ? hull(result, between(value, value)) : between(value, value);
    }
    return result;
}

static Range extension_range(const IrValue *extension)
{
    uint64_t possible = ir_possible_bits(extension->operands[0]);
    if (extension->op == IR_SEXT && possible > INT32_MAX)
        return between(INT32_MIN, INT32_MAX);
    return between(0, (int64_t)(extension->flags & FLAG_EXACT ? MINIMUM(possible, INT32_MAX) : possible));
}

static Range binary_range(IrOp op, Range a, Range b)
{
    bool is_shift = b.low == b.high && b.low >= 0 && b.low < 62;
    switch (op) {
    case IR_ADD: return between(a.low + b.low, a.high + b.high);
    case IR_SUB: return between(a.low - b.high, a.high - b.low);
    case IR_MUL: return product(a, b);
    case IR_SHL: return is_shift ? product(a, between((int64_t)1 << b.low, (int64_t)1 << b.low)) : (Range){0};
    case IR_SMIN:
    case IR_SMAX: return hull(a, b);
    case IR_ASHR: return hull(a, between(0, 0));
    case IR_LSHR:
    case IR_UDIV:
    case IR_UREM: return a.low >= 0 ? between(0, a.high) : (Range){0};
    case IR_UMIN:
    case IR_UMAX: return hull(a, b);
    case IR_OR:
    case IR_XOR:
        return a.low >= 0 && b.low >= 0
                   ? between(0, (int64_t)low_mask(bit_length((uint64_t)(a.high | b.high))))
                   : (Range){0};
    default: return (Range){0};
    }
}

static Range instruction_range(const Range *ranges, const IrValue *instruction)
{
    IrValue *const *operands = instruction->operands;
    if (instruction->op == IR_ZEXT || instruction->op == IR_SEXT)
        return extension_range(instruction);
    if (instruction->op == IR_SELECT)
        return hull(range_of(ranges, operands[1]), range_of(ranges, operands[2]));
    if (instruction->operand_count == 2 && ir_has(instruction, OP_LANEWISE)) {
        Range a = range_of(ranges, operands[0]);
        Range b = range_of(ranges, operands[1]);
        Range result = a.is_known && b.is_known ? binary_range(instruction->op, a, b) : (Range){0};
        if (result.is_known)
            return result;
    }
    uint64_t possible = ir_possible_bits(instruction);
    return possible <= LARGEST_BOUND ? between(0, (int64_t)possible) : (Range){0};
}

/* The relations between its operands that the test on `edge` has shown, or all of them if it has no test. */
static unsigned relations_on(const IrEdge *edge)
{
    const IrExit *exit = &edge->source->exit;
    if (exit->kind != EXIT_BRANCH || exit->operand->op != IR_ICMP)
        return IR_ORDERED;
    return (edge == exit->edges ? exit->operand->variant : exit->operand->variant ^ IR_ORDERED) & IR_ORDERED;
}

/* Whether `tested` is the i64 `value`, or what that is a plain extension of. */
static bool stands_for(const IrValue *tested, const IrValue *value)
{
    if (tested->op == IR_CONSTANT && value->op == IR_CONSTANT)
        return tested->bits == value->bits && value->bits <= INT32_MAX;
    return tested == value || (value->op == IR_ZEXT && value->operands[0] == tested);
}

/* Whether the edge is taken only if `start` is below `limit`, neither of which is negative. */
static bool shows_below(const IrEdge *edge, const IrValue *start, const IrValue *limit)
{
    unsigned relations = relations_on(edge);
    if (relations == IR_ORDERED)
        return false;
    const IrValue *test = edge->source->exit.operand;
    int side = stands_for(test->operands[0], limit);
    if (!stands_for(test->operands[!side], limit))
        return false;
    const IrValue *other = test->operands[side];
    if (ir_is_constant(start, 0)) /* Then it is enough that the limit is not zero. */
        return side && ((ir_is_constant(other, 0) && !(relations & IR_EQ)) ||
                        (ir_is_constant(other, 1) && !(relations & IR_LT)));
    bool keeps_order = !(test->variant & IR_SIGNED) || ir_possible_bits(other) <= INT32_MAX;
    return keeps_order && stands_for(other, start) && relations == (side ? IR_GT : IR_LT);
}

static bool is_made_before(const IrValue *value, const IrBlock *header)
{
    return !value->block || (value->block != header && ir_dominates(value->block, header));
}

/* Optimisers turn < into != when they know that the counter starts below the limit, and that the limit stays
 * where it is. Both have to be shown again. */
static bool starts_below(const Range *ranges, const IrValue *parameter, const IrValue *limit)
{
    const IrBlock *block = parameter->block;
    const IrValue *start = ir_argument_for(block->predecessors[0], parameter);
    Range first = range_of(ranges, start);
    Range last = range_of(ranges, limit);
    if (block->predecessor_count != 2 || !first.is_known || !is_made_before(limit, block))
        return false;
    if (first.high < last.low || first.low < 0 || last.low < 0)
        return first.high < last.low;
    const IrEdge *edge = block->predecessors[0];
    for (int steps = 0; steps < LONGEST_TEST_SEARCH && block->dominator; steps++) {
        if (edge && shows_below(edge, start, limit))
            return true;
        block = block->dominator;
        edge = block->predecessor_count == 1 ? block->predecessors[0] : NULL;
    }
    return false;
}

/* The most that `next` can be, given that `edge` was taken with the counter at `parameter`. */
static Range bound_by_test(const Range *ranges, const IrEdge *edge, const IrValue *parameter,
                           const IrValue *next, Range step)
{
    unsigned relations = relations_on(edge);
    if (relations == IR_ORDERED)
        return (Range){0};
    const IrValue *test = edge->source->exit.operand;
    int side = test->operands[1] == parameter || test->operands[1] == next;
    const IrValue *counter = test->operands[side];
    Range limit =
        counter == parameter || counter == next ? range_of(ranges, test->operands[!side]) : (Range){0};
    if (!limit.is_known || (!(test->variant & IR_SIGNED) && limit.low < 0))
        return (Range){0};
    bool counts_to_limit = relations == IR_NE && step.low == 1 && step.high == 1 &&
                           starts_below(ranges, parameter, test->operands[!side]);
    if (relations & (side ? IR_LT : IR_GT) && !counts_to_limit)
        return (Range){0};
    int64_t high = limit.high - !(relations & IR_EQ) + (counter == parameter ? step.high : 0);
    return between(high, high);
}

static Range counter_bound(const Range *ranges, const IrEdge *edge, const IrValue *parameter,
                           const IrValue *next)
{
    if (next->op != IR_ADD || (next->operands[0] != parameter && next->operands[1] != parameter))
        return (Range){0};
    Range step = range_of(ranges, next->operands[next->operands[0] == parameter]);
    if (!step.is_known || step.low < 0)
        return (Range){0};
    Range bound = bound_by_test(ranges, edge, parameter, next, step);
    const IrBlock *block = edge->source;
    for (int steps = 0;
         !bound.is_known && block != parameter->block && steps < LONGEST_TEST_SEARCH && block->dominator;
         steps++) {
        if (block->predecessor_count == 1)
            bound = bound_by_test(ranges, block->predecessors[0], parameter, next, step);
        block = block->dominator;
    }
    return bound;
}

static Range parameter_range(const Range *ranges, const IrBlock *block, uint32_t index)
{
    Range range = {0};
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const IrEdge *edge = block->predecessors[i];
        const IrValue *argument = edge->arguments.items[index];
        Range incoming = range_of(ranges, argument);
        if (!incoming.is_known && ir_is_retreating(edge))
            incoming = counter_bound(ranges, edge, block->parameters.items[index], argument);
        range = i ? hull(range, incoming) : incoming;
    }
    return range;
}

Range *analyze_ranges(Program *program)
{
    Range *ranges = NEW_ARRAY(program->module->scratch, Range, program->module->value_count);
    IR_EACH_BLOCK (block, program->function->blocks) {
        for (uint32_t i = 0; i < block->parameters.count; i++) {
            if (block->parameters.items[i]->type == program->module->i64)
                ranges[block->parameters.items[i]->id] = parameter_range(ranges, block, i);
        }
        IR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->type == program->module->i64)
                ranges[instruction->id] = instruction_range(ranges, instruction);
        }
    }
    return ranges;
}
