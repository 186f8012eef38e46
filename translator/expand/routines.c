#include "expand/routines.h"

#include "builtins/variants.h"
#include "expand/libclc.h"
#include "support/number.h"

bool routine_is_spared(const Entry *entry, const Builtin *builtin, const IrValue *call)
{
    return builtin_uses_hardware(builtin, call, entry->is_shader || entry->options.flags & LL2SPV_FAST_MATH);
}

const IrSymbol *routine_load(CallGraph *graph, const MathInfo *function, const IrType *type)
{
    IrModule *module = graph->entry->module;
    if (!libclc_size)
        return NULL;
    if (!graph->maths)
        graph->maths = library_open(module, "<libclc>", (const char *)libclc_text, libclc_size);
    IrSymbol *routine =
        library_load(graph->maths, routine_name(module->scratch, function, ir_scalar_bits(type)));
    if (routine)
        routine->tolerates_inexact_fma = !function->needs_exact_fma;
    return routine;
}

bool routine_is_replaced(MathFunction function, const IrType *type)
{
    bool takes_angle = function == MATH_SIN || function == MATH_COS || function == MATH_TAN;
    return function == MATH_TGAMMA || (takes_angle && ir_scalar_bits(type) < 64);
}

/* A set of the functions of math.def. */
typedef uint64_t MathSet;
_Static_assert(MATH_COUNT <= 64, "a MathSet has a bit for each");

#define USES(id) ((MathSet)1 << MATH_##id)
#define WAVES (USES(SIN) | USES(COS))
#define FOR_COMPLEX_LOG (USES(LOG) | USES(LOG1P) | USES(HYPOT) | USES(ATAN2))
#define FOR_COMPLEX_ARCS (USES(LOG) | USES(ASINH) | USES(HYPOT) | USES(ATAN2))
#define FOR_HYPERBOLIC (USES(EXP) | USES(SINH) | USES(COSH))

static const MathSet used_by_special[SPECIAL_COUNT] = {
    [SPECIAL_RCBRT] = USES(CBRT),
    [SPECIAL_ERFCX] = USES(EXP),
    [SPECIAL_ERFINV] = USES(LOG),
    [SPECIAL_ERFCINV] = USES(LOG),
    [SPECIAL_NORMCDF] = USES(EXP),
    [SPECIAL_NORMCDFINV] = USES(LOG),
    [SPECIAL_I0] = USES(EXP),
    [SPECIAL_I1] = USES(EXP),
    [SPECIAL_J0] = WAVES,
    [SPECIAL_J1] = WAVES,
    [SPECIAL_JN] = WAVES,
    [SPECIAL_Y0] = WAVES | USES(LOG),
    [SPECIAL_Y1] = WAVES | USES(LOG),
    [SPECIAL_YN] = WAVES | USES(LOG),
    [SPECIAL_SIN_OF_TURNS] = USES(SINPI),
    [SPECIAL_COS_OF_TURNS] = USES(COSPI),
};

static const MathSet used_by_complex[COMPLEX_COUNT] = {
    [COMPLEX_ABS] = USES(HYPOT),
    [COMPLEX_ARG] = USES(ATAN2),
    [COMPLEX_SQRT] = USES(HYPOT),
    [COMPLEX_EXP] = WAVES | USES(EXP),
    [COMPLEX_LOG] = FOR_COMPLEX_LOG,
    [COMPLEX_POW] = FOR_COMPLEX_LOG | WAVES | USES(EXP),
    [COMPLEX_SIN] = FOR_HYPERBOLIC | WAVES,
    [COMPLEX_COS] = FOR_HYPERBOLIC | WAVES,
    [COMPLEX_TAN] = FOR_HYPERBOLIC | USES(TAN),
    [COMPLEX_SINH] = FOR_HYPERBOLIC | WAVES,
    [COMPLEX_COSH] = FOR_HYPERBOLIC | WAVES,
    [COMPLEX_TANH] = FOR_HYPERBOLIC | USES(TAN),
    [COMPLEX_ASIN] = FOR_COMPLEX_ARCS,
    [COMPLEX_ACOS] = FOR_COMPLEX_ARCS,
    [COMPLEX_ATAN] = FOR_COMPLEX_LOG,
    [COMPLEX_ASINH] = FOR_COMPLEX_ARCS,
    [COMPLEX_ACOSH] = FOR_COMPLEX_ARCS,
    [COMPLEX_ATANH] = FOR_COMPLEX_LOG,
};

static MathSet accurate_functions(const Entry *entry, const IrValue *call, const Builtin *builtin)
{
    switch (builtin->id) {
    case BUILTIN_SPECIAL: return used_by_special[builtin->variant];
    case BUILTIN_COMPLEX: return used_by_complex[builtin->variant];
    case BUILTIN_MATH: return routine_is_spared(entry, builtin, call) ? 0 : (MathSet)1 << builtin->variant;
    case BUILTIN_SINCOS:
        if (builtin->variant)
            return USES(SINPI) | USES(COSPI);
        return routine_is_spared(entry, builtin, call) ? 0 : WAVES;
    default: return 0;
    }
}

uint32_t routines_for_call(CallGraph *graph, const IrValue *call, const Builtin *builtin,
                           const IrSymbol *routines[MOST_ROUTINES])
{
    const IrType *type = builtin->type;
    if (builtin->id == BUILTIN_REMQUO || builtin->id == BUILTIN_LGAMMA_R) {
        routines[0] =
            routine_load(graph, builtin->id == BUILTIN_REMQUO ? &remquo_info : &lgamma_r_info, type);
        return routines[0] != NULL;
    }
    MathSet functions = accurate_functions(graph->entry, call, builtin);
    if (functions == USES(TGAMMA)) {
        functions = USES(POW) | USES(EXP) | USES(SINPI);
        type = ir_float_type(graph->entry->module, 64);
    }
    uint32_t count = 0;
    for (; functions; functions &= functions - 1) {
        MathFunction function = trailing_zeros(functions);
        if (!routine_is_replaced(function, type)) {
            routines[count] = routine_load(graph, &math_functions[function], type);
            count += routines[count] != NULL;
        }
    }
    return count;
}
