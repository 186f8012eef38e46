/* Float builtins that are a few exact steps. Signs and classes are read from the bits, because a driver may
 * treat -0, NaN and subnormal numbers loosely in float operations. */
#include <math.h>

#include "construct/floats.h"
#include "expand/expander.h"
#include "support/number.h"

static FloatFormat format_of(const IrValue *value)
{
    return float_format(ir_scalar_bits(value->type));
}

static IrValue *float_like(IrBuilder *builder, const IrValue *model, IrValue *bits)
{
    return ir_from_bits(builder, bits, ir_scalar_type(model->type));
}

IrValue *expand_copysign(IrBuilder *builder, IrValue *magnitude, IrValue *sign)
{
    IrValue *sign_only = ir_with(builder, IR_AND, ir_to_bits(builder, sign), (int64_t)format_of(sign).sign);
    return float_like(builder, magnitude, ir_or(builder, ir_magnitude_bits(builder, magnitude), sign_only));
}

/* Read as an integer, the magnitude runs through the classes in order, so each class is a range. */
IrValue *expand_classify(IrBuilder *builder, IrValue *x, unsigned classes)
{
    FloatFormat format = format_of(x);
    const struct {
        uint64_t first;
        unsigned positive, negative;
    } ranges[] = {{0, 0x040, 0x020},
                  {1, 0x080, 0x010},
                  {(uint64_t)1 << format.fraction_bits, 0x100, 0x008},
                  {format.infinity, 0x200, 0x004},
                  {format.infinity + 1, 0x001, 0x001},
                  {format.quiet_nan, 0x002, 0x002},
                  {format.sign, 0, 0}};
    IrValue *magnitude = ir_magnitude_bits(builder, x);
    IrValue *is_negative = ir_icmp_with(builder, IR_SLT, ir_to_bits(builder, x), 0);
    IrValue *result = ir_like(builder, is_negative, 0);
    for (size_t i = 0, end = 1; end < COUNT_OF(ranges); i = end++) {
        bool if_positive = classes & ranges[i].positive;
        bool if_negative = classes & ranges[i].negative;
        while (if_positive && if_negative && classes & ranges[end].positive && classes & ranges[end].negative)
            end++;
        IrValue *distance = ir_with(builder, IR_SUB, magnitude, (int64_t)ranges[i].first);
        IrValue *is_within =
            ir_icmp_with(builder, IR_LT, distance, (int64_t)(ranges[end].first - ranges[i].first));
        IrValue *sign_fits = ir_select(builder, is_negative, ir_like(builder, result, if_negative),
                                       ir_like(builder, result, if_positive));
        result = ir_or(builder, result, ir_and(builder, is_within, sign_fits));
    }
    return result;
}

IrValue *expand_legacy_product(IrBuilder *builder, IrValue *x, IrValue *y)
{
    IrValue *has_zero =
        ir_or(builder, ir_fcmp_with(builder, IR_EQ, x, 0), ir_fcmp_with(builder, IR_EQ, y, 0));
    return ir_select(builder, has_zero, ir_real_like(builder, x, 0), ir_fmul(builder, x, y));
}

IrValue *expand_below_one(IrBuilder *builder, IrValue *x)
{
    IrValue *limit = ir_like(builder, x, (int64_t)float_encode(1, ir_scalar_bits(x->type)) - 1);
    return ir_select(builder, ir_fcmp(builder, IR_GT, x, limit), limit, x);
}

/* lrint and lround give integers. */
static IrValue *to_result(const Expansion *expansion, IrValue *value)
{
    IrType *scalar = ir_scalar_type(expansion->result);
    if (expansion->builtin.saturates && scalar->kind == TYPE_INTEGER)
        return expand_float_to_integer(expansion->builder, &expansion->builtin, value, scalar);
    return ir_cast(expansion->builder, IR_FPTOSI, value, scalar);
}

static IrValue *high_part(IrBuilder *builder, IrValue *x)
{
    return float_like(builder, x, ir_with(builder, IR_AND, ir_to_bits(builder, x), -((int64_t)1 << 27)));
}

/* x * y + z with the rounding errors of both steps added back: Dekker's product and Knuth's sum. That is not
 * quite a correctly rounded fma, but it is what libclc's routines need, at a tenth of the size in double. */
static IrValue *compensated_fma(IrBuilder *builder, IrValue *x, IrValue *y, IrValue *z)
{
    IrValue *high[] = {high_part(builder, x), high_part(builder, y)};
    IrValue *low[] = {ir_fsub(builder, x, high[0]), ir_fsub(builder, y, high[1])};
    IrValue *product = ir_fmul(builder, x, y);
    IrValue *error = ir_fsub(builder, ir_fmul(builder, high[0], high[1]), product);
    error = ir_fadd(builder, error, ir_fmul(builder, high[0], low[1]));
    error = ir_fadd(builder, error, ir_fmul(builder, low[0], high[1]));
    error = ir_fadd(builder, error, ir_fmul(builder, low[0], low[1]));

    IrValue *sum = ir_fadd(builder, product, z);
    IrValue *added = ir_fsub(builder, sum, product);
    IrValue *lost =
        ir_fadd(builder, ir_fsub(builder, product, ir_fsub(builder, sum, added)), ir_fsub(builder, z, added));
    error = ir_fadd(builder, lost, error);
    /* An infinite sum makes the error NaN, and a zero one must keep its sign. */
    return ir_select(builder, ir_fcmp_with(builder, IR_NE, error, 0), ir_fadd(builder, sum, error), sum);
}

/* A helper that a routine calls is not marked, since it may be one that reduces an angle. */
static bool may_compensate(const Expansion *expansion)
{
    const IrSymbol *caller = expansion->expander->frame->symbol;
    Target target = expansion->builder->module->target;
    return caller->tolerates_inexact_fma && ir_scalar_bits(expansion->result) == 64 &&
           target_has(target, FEATURE_FLOAT64) && !target_has(target, FEATURE_FUSED_FMA);
}

/* The device's own sums, products and fma already round to nearest. */
static IrValue *round_exactly(const Expansion *expansion, IrOp op, IrValue **operands)
{
    IrRounding rounding = expansion->builtin.rounding;
    if (rounding == ROUND_NEAREST && op != IR_FDIV && op != IR_SQRT)
        rounding = ROUND_DEFAULT;
    if (op == IR_FSUB && expansion->count == 2) {
        operands[1] = ir_flip_sign(expansion->builder, operands[1]);
        op = IR_FADD;
    }
    return ir_operate(expansion->builder, op, rounding, expansion->count, operands);
}

static IrValue *apply_operation(const Expansion *expansion, IrOp op, unsigned variant)
{
    IrValue *operands[3];
    for (uint32_t i = 0; i < expansion->count; i++)
        operands[i] = expansion_operand(expansion, i);
    if (expansion->builtin.rounding != ROUND_DEFAULT)
        return round_exactly(expansion, op, operands);
    if (op == IR_FMA && expansion->builder->float_flags & FLAG_REASSOCIATE)
        op = IR_FMULADD;
    if (op == IR_FMA && expansion->count == 3 && may_compensate(expansion))
        return compensated_fma(expansion->builder, operands[0], operands[1], operands[2]);
    return to_result(expansion, ir_operate(expansion->builder, op, variant, expansion->count, operands));
}

static IrValue *expand_arithmetic(const Expansion *expansion)
{
    return apply_operation(expansion, expansion->builtin.variant, 0);
}
EXPANDER(ARITHMETIC, expand_arithmetic);

/* Expands a builtin as one operation of the IR. */
#define OPERATION(id, op)                                                                                    \
    static IrValue *expand_##id(const Expansion *expansion)                                                  \
    {                                                                                                        \
        return apply_operation(expansion, op, expansion->builtin.variant);                                   \
    }                                                                                                        \
    EXPANDER(id, expand_##id)

OPERATION(FABS, IR_FABS);
OPERATION(FLOOR, IR_FLOOR);
OPERATION(CEIL, IR_CEIL);
OPERATION(TRUNC, IR_FTRUNC);
OPERATION(RINT, IR_RINT);
OPERATION(MINNUM, IR_MINNUM);
OPERATION(MAXNUM, IR_MAXNUM);
OPERATION(FMA, IR_FMA);
OPERATION(FMULADD, IR_FMULADD);
OPERATION(FMOD, IR_FREM);
OPERATION(LDEXP, IR_LDEXP);
OPERATION(SQRT, IR_SQRT);

/* The builtins below are formulas in up to three operands. */
typedef IrValue *Formula(IrBuilder *builder, IrValue *x, IrValue *y, IrValue *z, unsigned variant);

static IrValue *apply_formula(const Expansion *expansion, Formula *formula)
{
    IrValue *operands[3] = {0};
    for (uint32_t i = 0; i < expansion->count; i++)
        operands[i] = expansion_operand(expansion, i);
    return to_result(expansion, formula(expansion->builder, operands[0], operands[1], operands[2],
                                        expansion->builtin.variant));
}

/* Begins the definition of the Formula `name`, and expands a builtin by it. */
#define FORMULA(id, name)                                                                                    \
    static Formula name;                                                                                     \
    static IrValue *expand_##id(const Expansion *expansion)                                                  \
    {                                                                                                        \
        return apply_formula(expansion, name);                                                               \
    }                                                                                                        \
    EXPANDER(id, expand_##id);                                                                               \
    static IrValue *name(IrBuilder *builder, IrValue *x, MAYBE_UNUSED IrValue *y, MAYBE_UNUSED IrValue *z,   \
                         MAYBE_UNUSED unsigned variant)

FORMULA(COPYSIGN, copy_sign)
{
    return expand_copysign(builder, x, y);
}

/* SPIR-V's Round may break ties either way. */
FORMULA(ROUND, round_half_away)
{
    IrValue *size = ir_unary(builder, IR_FABS, x);
    IrValue *whole = ir_unary(builder, IR_FTRUNC, size);
    IrValue *goes_up = ir_fcmp_with(builder, IR_GE, ir_fsub(builder, size, whole), 0.5);
    return expand_copysign(builder,
                           ir_select(builder, goes_up, ir_with_real(builder, IR_FADD, whole, 1), whole), x);
}

FORMULA(MINIMUM, minimum)
{
    return ir_float_extreme(builder, x, y, false, variant);
}

FORMULA(MAXIMUM, maximum)
{
    return ir_float_extreme(builder, x, y, true, variant);
}

static IrValue *by_magnitude(IrBuilder *builder, IrValue *x, IrValue *y, IrPredicate wins, IrOp otherwise)
{
    IrValue *x_size = ir_unary(builder, IR_FABS, x);
    IrValue *y_size = ir_unary(builder, IR_FABS, y);
    IrValue *result =
        ir_select(builder, ir_fcmp(builder, wins, y_size, x_size), y, ir_binary(builder, otherwise, x, y));
    return ir_select(builder, ir_fcmp(builder, wins, x_size, y_size), x, result);
}

FORMULA(MIN_MAGNITUDE, min_magnitude)
{
    return by_magnitude(builder, x, y, IR_LT, IR_MINNUM);
}

FORMULA(MAX_MAGNITUDE, max_magnitude)
{
    return by_magnitude(builder, x, y, IR_GT, IR_MAXNUM);
}

FORMULA(FCLAMP, clamp)
{
    IrValue *low = y ? y : ir_real_like(builder, x, 0);
    IrValue *raised = ir_operate(builder, IR_MAXNUM, !y, 2, (IrValue *[]){x, low});
    return ir_binary(builder, IR_MINNUM, raised, z ? z : ir_real_like(builder, x, 1));
}

FORMULA(MEDIAN, median)
{
    IrValue *lesser = ir_binary(builder, IR_MINNUM, x, y);
    IrValue *middle = ir_binary(builder, IR_MAXNUM, lesser,
                                ir_binary(builder, IR_MINNUM, ir_binary(builder, IR_MAXNUM, x, y), z));
    if (builder->float_flags & FLAG_NO_NANS)
        return middle;
    IrValue *has_nan = ir_or(builder, ir_fcmp(builder, IR_UNORDERED, x, y), ir_is_nan(builder, z));
    return ir_select(builder, has_nan, ir_binary(builder, IR_MINNUM, lesser, z), middle);
}

FORMULA(FDIM, positive_difference)
{
    return ir_select(builder, ir_fcmp(builder, IR_LE, x, y), ir_real_like(builder, x, 0),
                     ir_fsub(builder, x, y));
}

FORMULA(NEXT_AFTER, next_after)
{
    IrValue *from = ir_float_ordinal(builder, x);
    IrValue *to = ir_float_ordinal(builder, y);
    IrValue *grows =
        ir_xor(builder, ir_icmp(builder, IR_SLT, from, to), ir_icmp_with(builder, IR_SLT, from, 0));
    IrValue *step = ir_select(builder, grows, ir_like(builder, from, 1), ir_like(builder, from, -1));
    IrValue *result = float_like(builder, x, ir_add(builder, ir_to_bits(builder, x), step));
    result = ir_select(builder, ir_icmp_with(builder, IR_EQ, from, 0),
                       expand_copysign(builder, ir_like(builder, x, 1), y), result);
    result = ir_select(builder, ir_icmp(builder, IR_EQ, from, to), y, result);
    return ir_select(builder, ir_fcmp(builder, IR_UNORDERED, x, y), ir_real_like(builder, x, NAN), result);
}

FORMULA(SIGN, sign)
{
    IrValue *unit = expand_copysign(builder, ir_real_like(builder, x, 1), x);
    IrValue *result = ir_select(builder, expand_classify(builder, x, CLASS_ZERO), x, unit);
    return ir_select(builder, ir_is_nan(builder, x), ir_real_like(builder, x, 0), result);
}

FORMULA(STEP, step)
{
    return ir_select(builder, ir_fcmp(builder, IR_LT, y, x), ir_real_like(builder, x, 0),
                     ir_real_like(builder, x, 1));
}

FORMULA(RSQRT, inverse_root)
{
    IrValue *root = ir_unary(builder, IR_RSQRT, x);
    if (variant == INFINITY_STAYS)
        return root;
    IrValue *limit = ir_like(builder, x, (int64_t)format_of(x).infinity - 1);
    IrValue *instead =
        variant == INFINITY_TO_ZERO ? ir_real_like(builder, x, 0) : expand_copysign(builder, limit, root);
    return ir_select(builder, expand_classify(builder, root, CLASS_INFINITE), instead, root);
}

FORMULA(FLUSH, flush)
{
    IrValue *bits = ir_to_bits(builder, x);
    IrValue *exponent = ir_with(builder, IR_AND, bits, (int64_t)format_of(x).infinity);
    IrValue *zero = float_like(builder, x, ir_with(builder, IR_AND, bits, (int64_t)format_of(x).sign));
    return ir_select(builder, ir_icmp_with(builder, IR_EQ, exponent, 0), zero, x);
}

FORMULA(RECIPROCAL, reciprocal)
{
    return ir_fdiv(builder, ir_real_like(builder, x, 1), x);
}

FORMULA(MIX, mix)
{
    return ir_multiply_add(builder, ir_fsub(builder, y, x), z, x);
}

FORMULA(SMOOTHSTEP, smoothstep)
{
    IrValue *t =
        clamp(builder, ir_fdiv(builder, ir_fsub(builder, z, x), ir_fsub(builder, y, x)), NULL, NULL, 0);
    return ir_fmul(builder, ir_fmul(builder, t, t),
                   ir_fsub(builder, ir_real_like(builder, t, 3), ir_with_real(builder, IR_FMUL, t, 2)));
}

FORMULA(DEGREES, degrees)
{
    return ir_with_real(builder, IR_FMUL, x, 57.29577951308232);
}

FORMULA(RADIANS, radians)
{
    return ir_with_real(builder, IR_FMUL, x, 0.017453292519943295);
}

FORMULA(LEGACY_MUL, legacy_product)
{
    return expand_legacy_product(builder, x, y);
}

FORMULA(LEGACY_MIN, legacy_min)
{
    return ir_select(builder, ir_fcmp(builder, IR_LT, x, y), x, y);
}

FORMULA(LEGACY_MAX, legacy_max)
{
    return ir_select(builder, ir_fcmp(builder, IR_GT, x, y), x, y);
}

FORMULA(LERP, lerp)
{
    return ir_fadd(builder, ir_fmul(builder, x, y),
                   ir_fmul(builder, ir_fsub(builder, ir_real_like(builder, x, 1), x), z));
}

FORMULA(IF_NEGATIVE, if_negative)
{
    return ir_select(builder, ir_fcmp_with(builder, IR_LT, x, 0), y, z);
}

FORMULA(FRACTION, fraction)
{
    IrValue *part = ir_fsub(builder, x, ir_unary(builder, IR_FLOOR, x));
    return variant ? expand_below_one(builder, part) : part;
}
