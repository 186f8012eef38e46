/* Builtins that work across lanes. */
#include <math.h>

#include "construct/combine.h"
#include "expand/expander.h"
#include "support/number.h"

static IrValue *reduce(IrBuilder *builder, IrAtomic operation, IrValue *start, IrValue *vector)
{
    for (uint32_t i = 0; i < ir_lane_count(vector->type); i++) {
        IrValue *lane = ir_lane(builder, vector, i);
        start = start ? ir_combine(builder, operation, start, lane) : lane;
    }
    return start;
}

static IrValue *expand_reduce(const Expansion *expansion)
{
    IrValue *start = expansion->count > 1 ? expansion->arguments[0] : NULL;
    return reduce(expansion->builder, expansion->builtin.variant, start,
                  expansion->arguments[expansion->count - 1]);
}
EXPANDER(REDUCE, expand_reduce);

static IrValue *expand_any_or_all(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *merged = reduce(builder, expansion->builtin.id == BUILTIN_ANY ? ATOMIC_OR : ATOMIC_AND, NULL,
                             expansion->arguments[0]);
    return ir_resize(builder, ir_icmp_with(builder, IR_SLT, merged, 0), expansion->result->bits, false);
}
EXPANDER(ANY, expand_any_or_all);
EXPANDER(ALL, expand_any_or_all);

static IrValue *expand_select(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *mask = expansion->arguments[2];
    IrValue *takes_second = ir_icmp_with(builder, mask->type->kind == TYPE_VECTOR ? IR_SLT : IR_NE, mask, 0);
    return ir_select(builder, takes_second, expansion_operand(expansion, 1), expansion_operand(expansion, 0));
}
EXPANDER(SELECT, expand_select);

static IrValue *expand_bit_select(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *bits[3];
    for (uint32_t i = 0; i < COUNT_OF(bits); i++)
        bits[i] = ir_to_bits(builder, expansion_operand(expansion, i));
    IrValue *changes = ir_and(builder, ir_xor(builder, bits[0], bits[1]), bits[2]);
    return ir_from_bits(builder, ir_xor(builder, bits[0], changes), ir_scalar_type(expansion->result));
}
EXPANDER(BIT_SELECT, expand_bit_select);

static IrValue *expand_shuffle(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    uint32_t width = ir_lane_count(expansion->builtin.type);
    uint32_t count = width * (expansion->count - 1);
    IrValue **choices = ir_values(builder, count);
    for (uint32_t i = 0; i < count; i++)
        choices[i] = ir_lane(builder, expansion->arguments[i / width], i % width);
    IrValue **lanes = ir_values(builder, expansion->result->count);
    for (uint32_t i = 0; i < expansion->result->count; i++) {
        IrValue *index =
            ir_resize(builder, ir_extract(builder, expansion->arguments[expansion->count - 1], i), 32, false);
        lanes[i] = expand_pick(builder, choices, count,
                               ir_with(builder, IR_AND, index, (int64_t)round_up_to_power_of_two(count) - 1));
    }
    return ir_compose(builder, expansion->result, lanes);
}
EXPANDER(SHUFFLE, expand_shuffle);

static IrValue *dot(IrBuilder *builder, IrValue *x, IrValue *y)
{
    return reduce(builder, ATOMIC_FADD, NULL, ir_fmul(builder, x, y));
}

static IrValue *expand_dot(const Expansion *expansion)
{
    return dot(expansion->builder, expansion->arguments[0], expansion_operand(expansion, 1));
}
EXPANDER(DOT, expand_dot);

static IrValue *expand_legacy_dot(const Expansion *expansion)
{
    return reduce(
        expansion->builder, ATOMIC_FADD, NULL,
        expand_legacy_product(expansion->builder, expansion->arguments[0], expansion->arguments[1]));
}
EXPANDER(LEGACY_DOT, expand_legacy_dot);

static IrValue *expand_cross(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *x = expansion->arguments[0];
    IrValue *y = expansion->arguments[1];
    IrValue *lanes[4] = {[3] = ir_zero(builder->module, expansion->result->element)};
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t next = (i + 1) % 3;
        uint32_t last = (i + 2) % 3;
        lanes[i] = ir_fsub(builder, ir_fmul(builder, ir_lane(builder, x, next), ir_lane(builder, y, last)),
                           ir_fmul(builder, ir_lane(builder, x, last), ir_lane(builder, y, next)));
    }
    return ir_compose(builder, expansion->result, lanes);
}
EXPANDER(CROSS, expand_cross);

static bool is_hasty(const Expansion *expansion)
{
    return expansion->builtin.is_native || expansion->builder->float_flags & FLAG_APPROXIMATE;
}

/* A power of two that brings the lanes to where their squares neither overflow nor vanish, or its inverse. */
static IrValue *safe_scale(IrBuilder *builder, IrValue *largest, bool is_inverse)
{
    int64_t bias = float_format(largest->type->bits).bias;
    double threshold = float_decode((uint64_t)(1023 + bias * 3 / 8) << 52, 64);
    double factor = float_decode((uint64_t)(1023 + (is_inverse ? -bias : bias) * 3 / 4) << 52, 64);
    IrValue *scale = ir_select(builder, ir_fcmp_with(builder, IR_LT, largest, 1 / threshold),
                               ir_real_like(builder, largest, factor), ir_real_like(builder, largest, 1));
    return ir_select(builder, ir_fcmp_with(builder, IR_GT, largest, threshold),
                     ir_real_like(builder, largest, 1 / factor), scale);
}

static IrValue *largest_lane(IrBuilder *builder, IrValue *x)
{
    return reduce(builder, ATOMIC_FMAX, NULL, ir_unary(builder, IR_FABS, x));
}

static IrValue *scaled(IrBuilder *builder, IrValue *x, IrValue *factor)
{
    return ir_fmul(builder, x, ir_broadcast(builder, factor, x->type));
}

static IrValue *expand_length(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *x = expansion->arguments[0];
    if (expansion->count > 1)
        x = ir_fsub(builder, x, expansion_operand(expansion, 1));
    if (is_hasty(expansion))
        return ir_unary(builder, IR_SQRT, dot(builder, x, x));
    IrValue *largest = largest_lane(builder, x);
    x = scaled(builder, x, safe_scale(builder, largest, false));
    return ir_fmul(builder, ir_unary(builder, IR_SQRT, dot(builder, x, x)),
                   safe_scale(builder, largest, true));
}
EXPANDER(LENGTH, expand_length);

static IrValue *expand_normalize(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *x = expansion_operand(expansion, 0);
    if (!is_hasty(expansion)) { /* Infinite lanes count as 1, and the others then as 0. */
        IrValue *largest = largest_lane(builder, x);
        IrValue *units = ir_select(builder, expand_classify(builder, x, CLASS_INFINITE),
                                   expand_copysign(builder, ir_real_like(builder, x, 1), x),
                                   ir_with_real(builder, IR_FMUL, x, 0));
        x = ir_select(builder, ir_fcmp_with(builder, IR_EQ, largest, INFINITY), units,
                      scaled(builder, x, safe_scale(builder, largest, false)));
    }
    IrValue *square = dot(builder, x, x);
    return ir_select(builder, ir_fcmp_with(builder, IR_EQ, square, 0), x,
                     scaled(builder, x, ir_unary(builder, IR_RSQRT, square)));
}
EXPANDER(NORMALIZE, expand_normalize);
