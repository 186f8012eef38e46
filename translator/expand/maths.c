/* Transcendental functions: accurate ones, which are mostly libclc's, or the device's. */
#include "expand/maths.h"

#include <float.h>
#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "expand/routines.h"
#include "support/number.h"
#include "support/text.h"

#define TWO_PI 6.283185307179586
#define LOG2_OF_10 3.321928094887362

static IrValue *hardware(IrBuilder *builder, enum GLSLstd450 instruction, IrValue *x)
{
    return ir_emit(builder,
                   (IrValue){.op = IR_HARDWARE_MATH, .bits = instruction, .type = x->type, IR_OPERANDS(x)});
}

static IrValue *reduced_angle(const Expansion *expansion, IrValue *x)
{
    IrBuilder *builder = expansion->builder;
    if (expansion->builtin.is_native || builder->float_flags & FLAG_APPROXIMATE)
        return x;
    /* Only shaders come here, and their sine of a special value is not defined. */
    IrValue *turns = ir_emit(builder, (IrValue){.op = IR_RINT,
                                                .flags = FLAGS_NO_SPECIALS,
                                                .type = x->type,
                                                IR_OPERANDS(ir_with_real(builder, IR_FMUL, x, 1 / TWO_PI))});
    return ir_fsub(builder, x, ir_with_real(builder, IR_FMUL, turns, TWO_PI));
}

static IrValue *hardware_power(const Expansion *expansion, IrValue *x)
{
    IrBuilder *builder = expansion->builder;
    IrValue *y = ir_resize_float(builder, expansion_operand(expansion, 1), 32);
    IrValue *power = hardware(builder, GLSLstd450Exp2,
                              expand_legacy_product(builder, y, hardware(builder, GLSLstd450Log2, x)));
    if (expansion->expander->entry->is_shader) { /* Its log2(0) may be anything. */
        IrValue *vanishes =
            ir_and(builder, ir_fcmp_with(builder, IR_LT, x, FLT_MIN), ir_fcmp_with(builder, IR_GT, y, 0));
        power = ir_select(builder, vanishes, ir_real_like(builder, x, 0), power);
    }
    return ir_select(builder, ir_fcmp_with(builder, IR_LT, x, 0), ir_real_like(builder, x, NAN), power);
}

static IrValue *hardware_sin(const Expansion *expansion, IrValue *x)
{
    return hardware(expansion->builder, GLSLstd450Sin, reduced_angle(expansion, x));
}

static IrValue *hardware_cos(const Expansion *expansion, IrValue *x)
{
    return hardware(expansion->builder, GLSLstd450Cos, reduced_angle(expansion, x));
}

static IrValue *hardware_tan(const Expansion *expansion, IrValue *x)
{
    return ir_fdiv(expansion->builder, hardware_sin(expansion, x), hardware_cos(expansion, x));
}

static IrValue *hardware_exp(const Expansion *expansion, IrValue *x)
{
    return hardware(expansion->builder, GLSLstd450Exp, x);
}

static IrValue *hardware_exp2(const Expansion *expansion, IrValue *x)
{
    return hardware(expansion->builder, GLSLstd450Exp2, x);
}

static IrValue *hardware_exp10(const Expansion *expansion, IrValue *x)
{
    return hardware_exp2(expansion, ir_with_real(expansion->builder, IR_FMUL, x, LOG2_OF_10));
}

static IrValue *hardware_log(const Expansion *expansion, IrValue *x)
{
    return hardware(expansion->builder, GLSLstd450Log, x);
}

static IrValue *hardware_log2(const Expansion *expansion, IrValue *x)
{
    return hardware(expansion->builder, GLSLstd450Log2, x);
}

static IrValue *hardware_log10(const Expansion *expansion, IrValue *x)
{
    return ir_with_real(expansion->builder, IR_FMUL, hardware_log2(expansion, x), 1 / LOG2_OF_10);
}

static IrValue *(*const hardware_forms[MATH_COUNT])(const Expansion *expansion, IrValue *x) = {
#define HARDWARE(id, form) [MATH_##id] = hardware_##form,
#include "builtins/hardware_math.def"
#undef HARDWARE
};

static IrValue *signed_zero(IrBuilder *builder, IrValue *sign)
{
    return expand_copysign(builder, ir_real_like(builder, sign, 0), sign);
}

/* libclc gives some zeros the wrong sign, and some poles and underflows the wrong value. The arcsines went
 * wrong after version 19. */
static IrValue *mend_special_cases(IrBuilder *builder, MathFunction function, IrValue *x, IrValue *result)
{
    IrValue *x_is_zero = expand_classify(builder, x, CLASS_ZERO);
    IrValue *result_is_zero = expand_classify(builder, result, CLASS_ZERO);
    IrValue *half = ir_with_real(builder, IR_FMUL, ir_unary(builder, IR_FLOOR, x), 0.5);
    IrValue *floor_is_even = ir_fcmp(builder, IR_EQ, half, ir_unary(builder, IR_FLOOR, half));
    switch (function) {
    case MATH_ASIN:
    case MATH_ASINPI:
    case MATH_ATAN:
    case MATH_ATANPI:
    case MATH_ERF:
    case MATH_EXPM1:
    case MATH_SIN:
    case MATH_TAN: return ir_select(builder, x_is_zero, x, result);
    case MATH_COSPI: return ir_select(builder, result_is_zero, ir_real_like(builder, x, 0), result);
    case MATH_SINPI: return ir_select(builder, result_is_zero, signed_zero(builder, x), result);
    case MATH_TANPI:
        return ir_select(
            builder, result_is_zero,
            signed_zero(builder, ir_select(builder, floor_is_even, x, ir_unary(builder, IR_FNEG, x))),
            result);
    case MATH_LGAMMA:
        return ir_select(builder, expand_classify(builder, x, CLASS_INFINITE),
                         ir_real_like(builder, x, INFINITY), result);
    default: return result;
    }
}

static IrValue *refuse_without_library(Expander *expander, const MathInfo *function, IrType *type)
{
    return expand_refusal(expander, type,
                          text_format(expander->module->scratch,
                                      "an accurate '%s' needs libclc, which this build of ll2spv lacks",
                                      function->name));
}

IrValue *expand_routine(Expander *expander, MathFunction function, IrValue **arguments)
{
    const IrSymbol *routine = routine_load(expander->calls, &math_functions[function], arguments[0]->type);
    return routine ? expand_invocation(expander, routine, arguments, NULL)
                   : refuse_without_library(expander, &math_functions[function], arguments[0]->type);
}

IrValue *expand_accurate(Expander *expander, MathFunction function, IrValue *x, IrValue *y)
{
    if (routine_is_replaced(function, x->type))
        return expand_trigonometry(&expander->builder, function, x);
    return mend_special_cases(&expander->builder, function, x,
                              expand_routine(expander, function, (IrValue *[]){x, y}));
}

/* Runs the scalar routine on each lane, with a half widened to float. `written` receives its int results. */
static IrValue *call_library(const Expansion *expansion, const MathInfo *function, IrValue **written)
{
    IrBuilder *builder = expansion->builder;
    IrModule *module = builder->module;
    IrType *type = expansion->builtin.type;
    const MathOperand *operands = function->operands;
    const IrSymbol *routine = routine_load(expansion->expander->calls, function, type);
    IrValue **lanes = ir_values(builder, ir_lane_count(type));
    IrValue **written_lanes = ir_values(builder, ir_lane_count(type));
    for (uint32_t lane = 0; routine && lane < ir_lane_count(type); lane++) {
        IrValue *arguments[3];
        IrValue *slot = written ? expand_private_object(expansion->expander, NULL, module->i32, 1, 4) : NULL;
        for (uint32_t i = 0; i < math_operand_count(function); i++) {
            IrValue *x = ir_lane(builder, expansion->arguments[i], lane);
            arguments[i] = operands[i] == OPERAND_INTEGER_POINTER ? slot
                           : operands[i] == OPERAND_INTEGER
                               ? ir_resize(builder, x, 32, true)
                               : ir_resize_float(builder, x, routine->function->type->members[i]->bits);
        }
        lanes[lane] = ir_resize_float(
            builder, expand_invocation(expansion->expander, routine, arguments, NULL), ir_scalar_bits(type));
        written_lanes[lane] = slot ? ir_load(builder, module->i32, slot, 4) : NULL;
    }
    IrType *written_type = ir_shaped_like(module, type, module->i32);
    if (written)
        *written =
            routine ? ir_from_lanes(builder, written_type, written_lanes) : ir_zero(module, written_type);
    return routine ? ir_from_lanes(builder, type, lanes)
                   : refuse_without_library(expansion->expander, function, type);
}

/* Like the library's code, it is never relaxed. */
static IrValue *compute_here(const Expansion *expansion, MathFunction function, IrValue *x)
{
    IrBuilder *builder = expansion->builder;
    IrValue **lanes = ir_values(builder, ir_lane_count(x->type));
    uint16_t flags = builder->float_flags;
    builder->float_flags = 0;
    for (uint32_t i = 0; i < ir_lane_count(x->type); i++) {
        IrValue *lane = ir_lane(builder, x, i);
        lane = function == MATH_TGAMMA
                   ? expand_gamma(expansion->expander, ir_resize_float(builder, lane, 64))
                   : expand_trigonometry(builder, function, ir_resize_float(builder, lane, 32));
        lanes[i] = ir_resize_float(builder, lane, ir_scalar_bits(x->type));
    }
    builder->float_flags = flags;
    return ir_from_lanes(builder, x->type, lanes);
}

/* By repeated squaring. Returns NULL unless the exponent is a constant that keeps that accurate enough. */
static IrValue *multiply_out(const Expansion *expansion, IrValue *x)
{
    IrBuilder *builder = expansion->builder;
    uint64_t bits = 0;
    if (!ir_get_constant(expansion->arguments[1], &bits))
        return NULL;
    int64_t exponent = sign_extend(bits, ir_scalar_bits(expansion->arguments[1]->type));
    uint64_t count = exponent < 0 ? 0 - (uint64_t)exponent : (uint64_t)exponent;
    if (expansion->builtin.is_native ? count > LONGEST_PRODUCT
                                     : exponent < 0 || count > math_functions[MATH_POWN].ulps)
        return NULL;
    IrValue *square = ir_resize_float(builder, x, MAXIMUM(ir_scalar_bits(x->type), 32));
    IrValue *one = ir_real_like(builder, square, 1);
    IrValue *product = one;
    for (; count; count /= 2) {
        product = count % 2 ? ir_fmul(builder, square, product) : product;
        square = ir_fmul(builder, square, square);
    }
    return ir_resize_float(builder, exponent < 0 ? ir_fdiv(builder, one, product) : product,
                           ir_scalar_bits(x->type));
}

static IrValue *evaluate(const Expansion *expansion, MathFunction function)
{
    IrBuilder *builder = expansion->builder;
    const Entry *entry = expansion->expander->entry;
    IrValue *x = expansion_operand(expansion, 0);
    if (hardware_forms[function] && routine_is_spared(entry, &expansion->builtin, expansion->call))
        return ir_resize_float(builder, hardware_forms[function](expansion, ir_resize_float(builder, x, 32)),
                               ir_scalar_bits(x->type));
    if (routine_is_replaced(function, x->type))
        return compute_here(expansion, function, x);
    IrValue *product = function == MATH_POWN ? multiply_out(expansion, x) : NULL;
    return product ? product
                   : mend_special_cases(builder, function, x,
                                        call_library(expansion, &math_functions[function], NULL));
}

static IrValue *expand_math(const Expansion *expansion)
{
    return evaluate(expansion, expansion->builtin.variant);
}
EXPANDER(MATH, expand_math);

static IrValue *expand_sincos(const Expansion *expansion)
{
    bool is_times_pi = expansion->builtin.variant;
    IrValue *sine = evaluate(expansion, is_times_pi ? MATH_SINPI : MATH_SIN);
    IrValue *result =
        expansion_pair(expansion, sine, evaluate(expansion, is_times_pi ? MATH_COSPI : MATH_COS));
    if (expansion->result->kind != TYPE_VOID)
        return result;
    ir_store(expansion->builder, expansion->arguments[1], sine, ir_scalar_type(sine->type)->alignment);
    return ir_nothing(expansion->builder);
}
EXPANDER(SINCOS, expand_sincos);

static IrValue *expand_remquo(const Expansion *expansion)
{
    IrValue *quotient = NULL;
    IrValue *rest = call_library(expansion, &remquo_info, &quotient);
    return expansion_pair(expansion, rest, quotient);
}
EXPANDER(REMQUO, expand_remquo);

static IrValue *expand_lgamma_r(const Expansion *expansion)
{
    IrValue *sign = NULL;
    IrValue *logarithm = call_library(expansion, &lgamma_r_info, &sign);
    logarithm =
        mend_special_cases(expansion->builder, MATH_LGAMMA, expansion_operand(expansion, 0), logarithm);
    return expansion_pair(expansion, logarithm, sign);
}
EXPANDER(LGAMMA_R, expand_lgamma_r);
