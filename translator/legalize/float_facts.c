#include "legalize/float_facts.h"

#include <math.h>

#include "support/number.h"

/* Well above the relative error of any one operation that is followed here. */
static double margin(unsigned bits)
{
    return bits == 16 ? 0x1p-8 : 0x1p-16;
}

#define ANY_FLOAT ((FloatRange){-INFINITY, INFINITY, true})

typedef struct Analysis {
    FloatRange *ranges; /* By id, as is the next. */
    bool *zero_sign_matters;
    IrValueList instructions; /* Those that give floats, each after its operands. */
} Analysis;

bool float_range_may_satisfy(FloatRange range, unsigned predicate, double bound)
{
    return (predicate & IR_LT && range.low < bound) || (predicate & IR_GT && range.high > bound) ||
           (predicate & IR_EQ && range.low <= bound && bound <= range.high) ||
           (predicate & IR_UNORDERED && range.may_be_nan);
}

bool float_range_may_be_zero(FloatRange range)
{
    return float_range_may_satisfy(range, IR_EQ, 0);
}

bool float_range_is_finite(FloatRange range)
{
    return !range.may_be_nan && isfinite(range.low) && isfinite(range.high);
}

static FloatRange hull(FloatRange a, FloatRange b)
{
    return (FloatRange){MINIMUM(a.low, b.low), MAXIMUM(a.high, b.high), a.may_be_nan || b.may_be_nan};
}

static FloatRange negation(FloatRange a)
{
    return (FloatRange){-a.high, -a.low, a.may_be_nan};
}

static FloatRange magnitude(FloatRange a)
{
    return (FloatRange){MAXIMUM(MAXIMUM(a.low, -a.high), 0), MAXIMUM(a.high, -a.low), a.may_be_nan};
}

static double largest_finite(unsigned bits)
{
    return float_decode(float_format(bits).infinity - 1, bits);
}

static double least_normal(unsigned bits)
{
    return float_decode((uint64_t)1 << float_format(bits).fraction_bits, bits);
}

/* Allows for error, overflow and the flushing of subnormal numbers. It is never +infinity. */
static double lowered(double bound, unsigned bits)
{
    if (bound >= 0) {
        bound = MINIMUM(bound, largest_finite(bits)) * (1 - margin(bits));
        return bound < least_normal(bits) ? 0 : bound;
    }
    bound = MINIMUM(bound * (1 + margin(bits)), -least_normal(bits));
    return bound < -largest_finite(bits) ? -INFINITY : bound;
}

static FloatRange rounded(FloatRange exact, unsigned bits)
{
    return (FloatRange){lowered(exact.low, bits), -lowered(-exact.high, bits), exact.may_be_nan};
}

static FloatRange within_promises(FloatRange range, const IrValue *instruction, unsigned bits)
{
    range.may_be_nan &= !(instruction->flags & FLAG_NO_NANS);
    if (instruction->flags & FLAG_NO_INFINITIES) {
        range.low = MAXIMUM(range.low, -largest_finite(bits));
        range.high = MINIMUM(range.high, largest_finite(bits));
    }
    return range;
}

static FloatRange sum(FloatRange a, FloatRange b)
{
    bool infinities_cancel = (isinf(a.low) && isinf(b.high)) || (isinf(a.high) && isinf(b.low));
    return (FloatRange){a.low + b.low, a.high + b.high, a.may_be_nan || b.may_be_nan || infinities_cancel};
}

static FloatRange product(FloatRange a, FloatRange b)
{
    FloatRange result = {INFINITY, -INFINITY, !float_range_is_finite(a) || !float_range_is_finite(b)};
    for (int corner = 0; corner < 4; corner++) {
        double x = corner & 1 ? a.low : a.high;
        double y = corner & 2 ? b.low : b.high;
        double value = x == 0 || y == 0 ? 0 : x * y;
        result = hull(result, (FloatRange){value, value, false});
    }
    return result;
}

/* A NaN gives way to the other operand, whose bound then counts alone. */
static FloatRange maximum(FloatRange a, FloatRange b)
{
    FloatRange result = {MAXIMUM(a.low, b.low), MAXIMUM(a.high, b.high), a.may_be_nan && b.may_be_nan};
    result.low = a.may_be_nan ? MINIMUM(result.low, b.low) : result.low;
    result.low = b.may_be_nan ? MINIMUM(result.low, a.low) : result.low;
    return result;
}

static double below_whole(double bound)
{
    return bound < 0 ? bound - 1 : MAXIMUM(bound - 1, 0);
}

static FloatRange root(FloatRange a)
{
    return (FloatRange){MINIMUM(MAXIMUM(a.low, 0), 1), MAXIMUM(a.high, 1), a.may_be_nan || a.low < 0};
}

static FloatRange range_of(const Analysis *analysis, const IrValue *value)
{
    if (value->block)
        return value->op == IR_PARAMETER ? ANY_FLOAT : analysis->ranges[value->id];
    if (value->op == IR_COMPOSE) {
        FloatRange range = range_of(analysis, value->operands[0]);
        for (uint32_t i = 1; i < value->operand_count; i++)
            range = hull(range, range_of(analysis, value->operands[i]));
        return range;
    }
    double number = value->op == IR_CONSTANT ? float_decode(value->bits, value->type->bits) : NAN;
    return isnan(number) ? ANY_FLOAT : rounded((FloatRange){number, number, false}, value->type->bits);
}

static FloatRange operand_range(const Analysis *analysis, const IrValue *instruction, uint32_t index)
{
    const IrValue *operand = instruction->operands[index];
    FloatRange range = range_of(analysis, operand);
    return ir_has(instruction, OP_LANEWISE)
               ? within_promises(range, instruction, ir_scalar_bits(operand->type))
               : range;
}

static FloatRange range_of_product(const IrValue *instruction, const FloatRange *x)
{
    if (instruction->operands[0] != instruction->operands[1])
        return product(x[0], x[1]);
    FloatRange square = product(magnitude(x[0]), magnitude(x[0]));
    return (FloatRange){square.low, square.high, x[0].may_be_nan};
}

static FloatRange range_of_arithmetic(const IrValue *instruction, const FloatRange *x)
{
    switch (instruction->op) {
    case IR_FNEG: return negation(x[0]);
    case IR_FABS: return magnitude(x[0]);
    case IR_FADD: return sum(x[0], x[1]);
    case IR_FSUB: return sum(x[0], negation(x[1]));
    case IR_FMUL: return range_of_product(instruction, x);
    case IR_FMA:
    case IR_FMULADD:
        return sum(rounded(range_of_product(instruction, x), ir_scalar_bits(instruction->type)), x[2]);
    case IR_MAXNUM: return maximum(x[0], x[1]);
    case IR_MINNUM: return negation(maximum(negation(x[0]), negation(x[1])));
    case IR_SQRT: return root(x[0]);
    case IR_FLOOR:
    case IR_CEIL:
    case IR_FTRUNC:
    case IR_RINT: return (FloatRange){below_whole(x[0].low), -below_whole(-x[0].high), x[0].may_be_nan};
    case IR_FPEXT:
    case IR_FPTRUNC: return x[0];
    default: return ANY_FLOAT;
    }
}

static bool is_float(const IrValue *value)
{
    return ir_scalar_kind(value->type) == TYPE_FLOAT;
}

/* Whether each lane of the result is a lane of a float operand. */
static bool only_moves(const IrValue *instruction)
{
    return instruction->op == IR_SELECT || instruction->op == IR_COMPOSE || instruction->op == IR_EXTRACT;
}

static FloatRange exact_range(const Analysis *analysis, const IrValue *instruction)
{
    if (instruction->op == IR_SITOFP || instruction->op == IR_UITOFP) {
        double limit = (double)low_mask(ir_scalar_bits(instruction->operands[0]->type));
        return (FloatRange){instruction->op == IR_SITOFP ? -limit : 0, limit, false};
    }
    if (only_moves(instruction)) {
        FloatRange range = {INFINITY, -INFINITY, false};
        for (uint32_t i = instruction->op == IR_SELECT; i < instruction->operand_count; i++)
            range = hull(range, range_of(analysis, instruction->operands[i]));
        return range;
    }
    /* A driver that reorders a sum can lose any number of digits. */
    bool is_reordered = ir_has(instruction, OP_ROUNDS) && instruction->flags & FLAG_REASSOCIATE;
    if (is_reordered || !ir_has(instruction, OP_LANEWISE) || !is_float(instruction->operands[0]))
        return ANY_FLOAT;
    FloatRange operands[3] = {0};
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        operands[i] = operand_range(analysis, instruction, i);
    return range_of_arithmetic(instruction, operands);
}

static FloatRange result_range(const Analysis *analysis, const IrValue *instruction)
{
    unsigned bits = ir_scalar_bits(instruction->type);
    FloatRange range = rounded(exact_range(analysis, instruction), bits);
    return ir_has(instruction, OP_LANEWISE) ? within_promises(range, instruction, bits) : range;
}

/* What the sign of a zero operand can change. */
typedef enum ZeroUse { ZERO_CHANGES_ANYTHING, ZERO_CHANGES_ZERO, ZERO_CHANGES_NOTHING } ZeroUse;

static const uint8_t zero_uses[IR_OP_COUNT] = {
    [IR_FCMP] = ZERO_CHANGES_NOTHING,
    [IR_FABS] = ZERO_CHANGES_NOTHING,
    [IR_FPTOSI] = ZERO_CHANGES_NOTHING,
    [IR_FPTOUI] = ZERO_CHANGES_NOTHING,
    [IR_HARDWARE_MATH] = ZERO_CHANGES_NOTHING,
    [IR_FADD] = ZERO_CHANGES_ZERO,
    [IR_FSUB] = ZERO_CHANGES_ZERO,
    [IR_FMUL] = ZERO_CHANGES_ZERO,
    [IR_FMULADD] = ZERO_CHANGES_ZERO,
    [IR_FMA] = ZERO_CHANGES_ZERO,
    [IR_FNEG] = ZERO_CHANGES_ZERO,
    [IR_SQRT] = ZERO_CHANGES_ZERO,
    [IR_MINNUM] = ZERO_CHANGES_ZERO,
    [IR_MAXNUM] = ZERO_CHANGES_ZERO,
    [IR_FLOOR] = ZERO_CHANGES_ZERO,
    [IR_CEIL] = ZERO_CHANGES_ZERO,
    [IR_FTRUNC] = ZERO_CHANGES_ZERO,
    [IR_RINT] = ZERO_CHANGES_ZERO,
    [IR_FPEXT] = ZERO_CHANGES_ZERO,
    [IR_FPTRUNC] = ZERO_CHANGES_ZERO,
    [IR_SELECT] = ZERO_CHANGES_ZERO,
    [IR_COMPOSE] = ZERO_CHANGES_ZERO,
    [IR_EXTRACT] = ZERO_CHANGES_ZERO,
};

static void observe(Analysis *analysis, IrValue *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        analysis->zero_sign_matters[values[i]->id] = true;
}

static void walk_forwards(Analysis *analysis, Arena *arena, IrBlock *block)
{
    ir_resolve_uses(block);
    IR_EACH_INSTRUCTION (instruction, block) {
        if (zero_uses[instruction->op] == ZERO_CHANGES_ANYTHING)
            observe(analysis, instruction->operands, instruction->operand_count);
        if (is_float(instruction)) {
            analysis->ranges[instruction->id] = result_range(analysis, instruction);
            LIST_PUSH(arena, analysis->instructions, instruction);
        }
    }
    for (uint32_t i = 0; i < block->exit.edge_count; i++)
        observe(analysis, block->exit.edges[i].arguments.items, block->exit.edges[i].arguments.count);
}

/* All the users of the instruction have been seen. */
static bool settle_zero_sign(Analysis *analysis, const IrValue *instruction)
{
    bool matters = analysis->zero_sign_matters[instruction->id] &&
                   !(instruction->flags & FLAG_NO_SIGNED_ZEROS) &&
                   float_range_may_be_zero(analysis->ranges[instruction->id]);
    if (matters && zero_uses[instruction->op] == ZERO_CHANGES_ZERO)
        observe(analysis, instruction->operands, instruction->operand_count);
    return matters;
}

FloatFacts **float_facts_find(IrModule *module, const IrFunction *function,
                              bool (*is_wanted)(const IrValue *))
{
    Arena *arena = module->scratch;
    Analysis analysis = {.ranges = NEW_ARRAY(arena, FloatRange, module->value_count),
                         .zero_sign_matters = NEW_ARRAY(arena, bool, module->value_count)};
    IR_EACH_BLOCK (block, function->blocks)
        walk_forwards(&analysis, arena, block);

    FloatFacts **by_id = NEW_ARRAY(arena, FloatFacts *, module->value_count);
    while (analysis.instructions.count) {
        const IrValue *instruction = LIST_POP(analysis.instructions);
        bool zero_sign_matters = settle_zero_sign(&analysis, instruction);
        if (!is_wanted(instruction))
            continue;
        FloatFacts *facts = by_id[instruction->id] = NEW(arena, FloatFacts);
        *facts =
            (FloatFacts){.result = analysis.ranges[instruction->id], .zero_sign_matters = zero_sign_matters};
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            facts->operands[i] = operand_range(&analysis, instruction, i);
    }
    return by_id;
}
