/* NaN, infinities and the sign of zero in the instructions of GLSL.std.450.
 *
 * SignedZeroInfNanPreserve covers the core arithmetic, comparisons, selects and bitcasts, and no extended
 * instruction (Vulkan, "Precision and Operation of SPIR-V Instructions"). One of those may give anything if
 * an operand or its result is not finite, and may give either zero for the other. So each is replaced by
 * covered operations, or has its special cases chosen around it, as far as float_facts.h leaves them
 * possible. */
#include <float.h>
#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "construct/floats.h"
#include "legalize/float_facts.h"
#include "legalize/legalize.h"
#include "support/number.h"

typedef struct Keeper {
    Program *program;
    FloatFacts **facts;
} Keeper;

typedef IrValue *Guard(IrBuilder *builder, const IrValue *instruction, const FloatFacts *facts);

static int64_t top_word_sign(const IrValue *x)
{
    return (int64_t)sign_bit(MINIMUM(ir_scalar_bits(x->type), 32));
}

static IrValue *top_word_unsigned(IrBuilder *builder, IrValue *x)
{
    return ir_with(builder, IR_AND, ir_top_word(builder, x), top_word_sign(x) - 1);
}

static IrValue *with_sign_of(IrBuilder *builder, IrValue *x, IrValue *source)
{
    IrValue *sign = ir_with(builder, IR_AND, ir_top_word(builder, source), top_word_sign(source));
    return ir_with_top_word(builder, x, ir_or(builder, top_word_unsigned(builder, x), sign));
}

static IrValue *is_nan(IrBuilder *builder, IrValue *x)
{
    return ir_fcmp(builder, IR_UNORDERED | IR_NE, x, x);
}

static IrValue *is_finite(IrBuilder *builder, IrValue *x)
{
    FloatFormat format = float_format(ir_scalar_bits(x->type));
    return ir_icmp_with(builder, IR_LT, top_word_unsigned(builder, x),
                        (int64_t)(format.infinity >> (format.bits - MINIMUM(format.bits, 32))));
}

static IrValue *guard_magnitude(IrBuilder *builder, const IrValue *instruction, const FloatFacts *facts)
{
    (void)facts;
    IrValue *x = instruction->operands[0];
    return ir_with_top_word(builder, x, top_word_unsigned(builder, x));
}

/* Fma promises no more than these two do. */
static IrValue *guard_multiply_add(IrBuilder *builder, const IrValue *instruction, const FloatFacts *facts)
{
    (void)facts;
    IrValue *const *x = instruction->operands;
    return ir_fadd(builder, ir_fmul(builder, x[0], x[1]), x[2]);
}

/* Rounding keeps the sign, and leaves alone what is not finite. */
static IrValue *guard_rounding(IrBuilder *builder, const IrValue *instruction, const FloatFacts *facts)
{
    IrValue *x = instruction->operands[0];
    IrValue *whole = ir_unary(builder, instruction->op, x);
    if (facts->zero_sign_matters)
        whole = with_sign_of(builder, whole, x);
    return float_range_is_finite(facts->operands[0]) ? whole
                                                     : ir_select(builder, is_finite(builder, x), whole, x);
}

/* A comparison with a NaN fails and so picks `fallback`, which is best the operand that cannot be one. */
static IrValue *guard_extreme(IrBuilder *builder, const IrValue *instruction, const FloatFacts *facts)
{
    bool is_maximum = instruction->op == IR_MAXNUM;
    int side = facts->operands[0].may_be_nan || !facts->operands[1].may_be_nan;
    IrValue *fallback = instruction->operands[side];
    IrValue *x = instruction->operands[!side];
    IrValue *takes_x = ir_fcmp(builder, is_maximum ? IR_GT : IR_LT, x, fallback);
    if (facts->operands[side].may_be_nan)
        takes_x = ir_or(builder, takes_x, is_nan(builder, fallback));
    if (instruction->variant && facts->zero_sign_matters && float_range_may_be_zero(facts->operands[side])) {
        IrValue *loses_tie =
            ir_icmp_with(builder, is_maximum ? IR_SLT : IR_SGE, ir_top_word(builder, fallback), 0);
        takes_x = ir_or(builder, takes_x, ir_and(builder, ir_fcmp(builder, IR_EQ, x, fallback), loses_tie));
    }
    return ir_select(builder, takes_x, x, fallback);
}

/* Where the operand stands to `bound` as `predicate` says, the function gives `result`. Later rows win. */
static const struct Case {
    enum GLSLstd450 function;
    unsigned predicate;
    double bound, result;
    bool keeps_sign;
} cases[] = {
    {GLSLstd450Sqrt, IR_UNORDERED | IR_LT, 0, NAN, false},
    {GLSLstd450Sqrt, IR_EQ, 0, 0, true},
    {GLSLstd450Sqrt, IR_EQ, INFINITY, INFINITY, false},

    {GLSLstd450InverseSqrt, IR_UNORDERED | IR_LT, 0, NAN, false},
    {GLSLstd450InverseSqrt, IR_EQ, 0, INFINITY, true},
    {GLSLstd450InverseSqrt, IR_EQ, INFINITY, 0, false},

    /* The rest are only for floats, and flush what is subnormal, as the instructions themselves may. */
    {GLSLstd450Log, IR_LT, FLT_MIN, -INFINITY, false},
    {GLSLstd450Log, IR_UNORDERED | IR_LT, 0, NAN, false},
    {GLSLstd450Log, IR_EQ, INFINITY, INFINITY, false},

    {GLSLstd450Log2, IR_LT, FLT_MIN, -INFINITY, false},
    {GLSLstd450Log2, IR_UNORDERED | IR_LT, 0, NAN, false},
    {GLSLstd450Log2, IR_EQ, INFINITY, INFINITY, false},

    {GLSLstd450Exp, IR_UNORDERED, 0, NAN, false},
    {GLSLstd450Exp, IR_LT, -87.33654, 0, false},
    {GLSLstd450Exp, IR_GT, 88.722832, INFINITY, false},

    {GLSLstd450Exp2, IR_UNORDERED, 0, NAN, false},
    {GLSLstd450Exp2, IR_LT, -126, 0, false},
    {GLSLstd450Exp2, IR_GE, 128, INFINITY, false},

    {GLSLstd450Sin, IR_UNORDERED | IR_EQ, INFINITY, NAN, false},
    {GLSLstd450Sin, IR_EQ, -INFINITY, NAN, false},

    {GLSLstd450Cos, IR_UNORDERED | IR_EQ, INFINITY, NAN, false},
    {GLSLstd450Cos, IR_EQ, -INFINITY, NAN, false},
};

static bool is_needed(const struct Case *special, const FloatFacts *facts)
{
    FloatRange operand = facts->operands[0];
    if (!float_range_may_satisfy(operand, special->predicate, special->bound))
        return false;
    if (isnan(special->result))
        return facts->result.may_be_nan;
    if (isinf(special->result))
        return float_range_may_satisfy(facts->result, IR_EQ, special->result);
    /* The instruction gives some zero by itself, unless the operand is infinite. */
    return facts->zero_sign_matters || isinf(special->bound) ||
           (special->predicate & IR_LT && isinf(operand.low));
}

static IrValue *guard_function(IrBuilder *builder, const IrValue *instruction, const FloatFacts *facts)
{
    uint64_t function = instruction->op == IR_SQRT    ? GLSLstd450Sqrt
                        : instruction->op == IR_RSQRT ? GLSLstd450InverseSqrt
                                                      : instruction->bits;
    IrValue *x = instruction->operands[0];
    IrValue *result = ir_emit(builder, *instruction);
    for (const struct Case *special = cases; special < cases + COUNT_OF(cases); special++) {
        if (special->function != function || !is_needed(special, facts))
            continue;
        IrValue *applies = special->predicate == IR_UNORDERED
                               ? is_nan(builder, x)
                               : ir_fcmp_with(builder, special->predicate, x, special->bound);
        IrValue *value = ir_real_like(builder, x, special->result);
        result = ir_select(builder, applies, special->keeps_sign ? with_sign_of(builder, value, x) : value,
                           result);
    }
    return result;
}

static Guard *const guards[IR_OP_COUNT] = {
    [IR_FABS] = guard_magnitude, [IR_FMULADD] = guard_multiply_add,   [IR_FLOOR] = guard_rounding,
    [IR_CEIL] = guard_rounding,  [IR_FTRUNC] = guard_rounding,        [IR_RINT] = guard_rounding,
    [IR_MINNUM] = guard_extreme, [IR_MAXNUM] = guard_extreme,         [IR_SQRT] = guard_function,
    [IR_RSQRT] = guard_function, [IR_HARDWARE_MATH] = guard_function,
};

bool may_lose_special_values(const IrValue *value)
{
    return guards[value->op] && (value->flags & FLAGS_NO_SPECIALS) != FLAGS_NO_SPECIALS;
}

/* A shader's transcendental functions are the device's as they come; see builtin_uses_hardware(). */
static bool may_lose_them_in_shader(const IrValue *value)
{
    return value->op != IR_HARDWARE_MATH && may_lose_special_values(value);
}

static bool meets_special_values(const IrValue *instruction, const FloatFacts *facts)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!float_range_is_finite(facts->operands[i]))
            return true;
    }
    return !float_range_is_finite(facts->result) || facts->zero_sign_matters;
}

/* The feature by which the target is known to do better than Vulkan promises, or 0. That never extends to the
 * order of zeros, nor to doubles outside `Fma`, which drivers make of several steps. */
static uint32_t keeping_feature(Target target, const IrValue *instruction, const FloatFacts *facts)
{
    IrOp op = instruction->op;
    uint32_t keeps = target.traits & FEATURE_SPECIAL_VALUES;
    if (op == IR_FMULADD)
        return keeps ? keeps : target.traits & FEATURE_FUSED_FMA;
    bool orders_zeros = instruction->variant && facts->zero_sign_matters;
    return op != IR_HARDWARE_MATH && !orders_zeros && ir_scalar_bits(instruction->type) < 64 ? keeps : 0;
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    /* What a guard builds has no block yet, and stays plain. */
    Keeper *keeper = builder->state;
    const FloatFacts *facts = instruction->block ? keeper->facts[instruction->id] : NULL;
    if (!facts || !meets_special_values(instruction, facts))
        return NULL;
    uint32_t feature = keeping_feature(builder->module->target, instruction, facts);
    keeper->program->trusted_features |= feature;
    return feature ? NULL : guards[instruction->op](builder, instruction, facts);
}

bool keep_special_values(Program *program)
{
    /* Then the module does not ask for them to be preserved anywhere, not even in the maths library. */
    if (program->entry->options.flags & LL2SPV_FAST_MATH)
        return false;
    FloatFacts **facts =
        float_facts_find(program->module, program->function,
                         program->entry->is_shader ? may_lose_them_in_shader : may_lose_special_values);
    ir_rewrite(program->module, program->function,
               &(IrRewrite){.state = &(Keeper){program, facts}, .lower = lower});
    return true;
}
