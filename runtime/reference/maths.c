/* Transcendental functions, from the host's libm in long double, and the builtins that have two results. */
#include "reference/host_library.h"

#include <math.h>

#include "reference/actions.h"
#include "reference/formulas.h"
#include "reference/memory.h"

/* Vulkan's bounds on the device's own functions. */
#define WAVE_ERROR 0x1p-11
#define LOG_ERROR_NEAR_ONE 0x1p-21
#define HARDWARE_ULPS 3.0

/* What taking multiples of 2 pi from an angle in float arithmetic may lose, for each unit of the angle. */
#define REDUCTION_ERROR 0x1p-22

/* How a function's range follows from those of its operands. */
typedef enum Shape {
    MONOTONIC,           /* On each side of zero. */
    MONOTONIC_IN_DOMAIN, /* The same, between limits other than zero. */
    POWER,               /* The same, for a base that is not negative. */
    WAVE,                /* Its slope is at most 1. */
    ERRATIC
} Shape;

static long double sin_pi(long double a)
{
    long double turn = remainderl(a, 2);
    if (fabsl(turn) > 0.5L)
        turn = copysignl(1, turn) - turn;
    return turn == 0 ? copysignl(0, a) : sinl(PI * turn);
}

static long double cos_pi(long double a)
{
    long double turn = fabsl(remainderl(a, 2));
    return turn < 0.25L ? cosl(PI * turn) : sinl(PI * (0.5L - turn));
}

static long double log_gamma(long double a)
{
    int sign = 0;
    return HOST_LGAMMA(a, &sign);
}

/* glibc's powl takes -infinity to the power of -2^63 for infinite. */
static long double power(long double a, long double b)
{
    return isinf(a) ? pow((double)a, (double)b) : powl(a, b);
}

static long double power_of_positive(long double a, long double b)
{
    return a < 0 || isnan(b * logl(a)) ? NAN : powl(fabsl(a), b);
}

static long double integer_root(long double a, long double b)
{
    bool is_odd = fmodl(b, 2) != 0;
    if (b == 0 || (a < 0 && !is_odd))
        return NAN;
    long double root = powl(fabsl(a), 1 / b);
    return is_odd ? copysignl(root, a) : root;
}

typedef struct HostFunction {
    RealFunction *function;
    Shape shape;
} HostFunction;

#define HOST(id, value, shape)                                                                               \
    DEFINE_REAL_FUNCTION(host_##id, value)                                                                   \
    static const HostFunction host_function_##id = {host_##id, shape};
#include "reference/host_maths.def"
#undef HOST

/* Made from math.def, so that a function that host_maths.def lacks does not compile. */
static const HostFunction *const host_functions[MATH_COUNT] = {
#define MATH(id, ...) [MATH_##id] = &host_function_##id,
#include "builtins/math.def"
#undef MATH
};

static Real wave(const Arithmetic *arithmetic, RealFunction *function, Real x, Accuracy accuracy)
{
    Real centre = real_exact(x.value);
    centre.is_undefined = x.is_undefined;
    if (!real_is_exact(x))
        accuracy.absolute += x.high - x.low;
    if (!(accuracy.absolute < 1) || (x.may_be_nan && !real_is_exact(x)))
        return real_unbounded(arithmetic, real_apply(arithmetic, function, &centre, 1, EXACT));
    return real_apply(arithmetic, function, &centre, 1, accuracy);
}

static Real accurate(const Arithmetic *arithmetic, MathFunction id, const Real *x, unsigned count)
{
    RealFunction *function = host_functions[id]->function;
    Shape shape = host_functions[id]->shape;
    Accuracy accuracy = {math_functions[id].ulps, 0};
    if (id == MATH_LGAMMA) /* Near its zeros, no implementation keeps a relative bound. */
        accuracy.absolute = ldexp(accuracy.ulps, arithmetic->bits == 64 ? -52 : -23);
    if (shape == WAVE)
        return wave(arithmetic, function, *x, accuracy);
    Real result = real_apply(arithmetic, function, x, count, accuracy);
    if (shape == MONOTONIC || (shape == MONOTONIC_IN_DOMAIN && !result.may_be_nan) ||
        (shape == POWER && x->low > 0))
        return result;
    return real_apply_erratic(arithmetic, function, x, count, accuracy);
}

/* The conditions of one call of the device's functions. */
typedef struct Hardware {
    Arithmetic arithmetic; /* Of floats. */
    bool is_reduced;       /* Angles are first brought to between -pi and pi. */
    bool is_in_shader;
} Hardware;

static bool is_finite(Real real)
{
    return !real.may_be_nan && isfinite(real_largest_magnitude(real));
}

/* Nothing guards a shader's functions, and Vulkan promises nothing of them beyond the finite numbers. */
static Real as_promised(const Hardware *hardware, Real x, Real result)
{
    bool is_promised = !hardware->is_in_shader || (is_finite(x) && is_finite(result));
    return is_promised ? result : real_unbounded(&hardware->arithmetic, result);
}

static Real hardware_exponential(const Hardware *hardware, RealFunction *function, Real x)
{
    double size = fmin(real_largest_magnitude(x), 256); /* Past this, every result is zero or infinite. */
    Accuracy accuracy = {HARDWARE_ULPS + 2 * size, 0};
    return as_promised(hardware, x, real_apply(&hardware->arithmetic, function, &x, 1, accuracy));
}

static Real hardware_logarithm(const Hardware *hardware, RealFunction *function, Real x)
{
    Accuracy accuracy = {x.low < 0.5 || x.high > 2 ? HARDWARE_ULPS : 0,
                         x.low <= 2 && x.high >= 0.5 ? LOG_ERROR_NEAR_ONE : 0};
    return as_promised(hardware, x, real_apply(&hardware->arithmetic, function, &x, 1, accuracy));
}

static Real hardware_wave(const Hardware *hardware, RealFunction *function, Real x)
{
    const Arithmetic *arithmetic = &hardware->arithmetic;
    double size = real_largest_magnitude(x);
    Real result =
        wave(arithmetic, function, x, (Accuracy){0, WAVE_ERROR + (isinf(size) ? 0 : REDUCTION_ERROR * size)});
    return hardware->is_reduced || size <= PI ? as_promised(hardware, x, result)
                                              : real_unbounded(arithmetic, result);
}

/* A zero base with a positive exponent is guarded even in a shader, and up to 1 nothing else can overflow. */
static Real hardware_power(const Hardware *hardware, const Real *operands)
{
    Real x = operands[0];
    Real y = operands[1];
    const Arithmetic *arithmetic = &hardware->arithmetic;
    Hardware inner = *hardware;
    bool may_vanish = is_finite(x) && is_finite(y) && x.low <= 0 && x.high <= 1 && y.low > 0;
    inner.is_in_shader &= !may_vanish;
    Real exponent = real_legacy_multiply(arithmetic, y, hardware_logarithm(&inner, host_LOG2, x));
    return real_choose(arithmetic, real_compare(arithmetic, IR_LT, x, real_exact(0)), real_exact(NAN),
                       hardware_exponential(&inner, host_EXP2, exponent));
}

static Real hardware_sin(const Hardware *hardware, const Real *x)
{
    return hardware_wave(hardware, host_SIN, *x);
}

static Real hardware_cos(const Hardware *hardware, const Real *x)
{
    return hardware_wave(hardware, host_COS, *x);
}

static Real hardware_tan(const Hardware *hardware, const Real *x)
{
    return real_divide(&hardware->arithmetic, hardware_sin(hardware, x), hardware_cos(hardware, x));
}

static Real hardware_exp(const Hardware *hardware, const Real *x)
{
    return hardware_exponential(hardware, host_EXP, *x);
}

static Real hardware_exp2(const Hardware *hardware, const Real *x)
{
    return hardware_exponential(hardware, host_EXP2, *x);
}

static Real hardware_exp10(const Hardware *hardware, const Real *x)
{
    return hardware_exponential(
        hardware, host_EXP2,
        real_multiply(&hardware->arithmetic, *x, real_constant(&hardware->arithmetic, log2(10))));
}

static Real hardware_log(const Hardware *hardware, const Real *x)
{
    return hardware_logarithm(hardware, host_LOG, *x);
}

static Real hardware_log2(const Hardware *hardware, const Real *x)
{
    return hardware_logarithm(hardware, host_LOG2, *x);
}

static Real hardware_log10(const Hardware *hardware, const Real *x)
{
    return real_multiply(&hardware->arithmetic, hardware_log2(hardware, x),
                         real_constant(&hardware->arithmetic, log10(2)));
}

/* The forms that builtins.h gives. */
static Real (*const hardware_forms[MATH_COUNT])(const Hardware *hardware, const Real *x) = {
#define HARDWARE(id, form) [MATH_##id] = hardware_##form,
#include "builtins/hardware_math.def"
#undef HARDWARE
};

static Real repeated_product(const Arithmetic *arithmetic, const Real *x)
{
    double count = fabs(x[1].value);
    Real product =
        real_apply(arithmetic, host_POWN, (Real[]){x[0], real_exact(count)}, 2, (Accuracy){count, 0});
    return x[1].value < 0 ? real_divide(arithmetic, real_exact(1), product) : product;
}

static Real evaluate(const Machine *machine, const Step *step, const Arithmetic *arithmetic, MathFunction id,
                     const Real *x)
{
    const Entry *entry = machine->job.entry;
    bool is_fast = entry->options.flags & LL2SPV_FAST_MATH;
    if (id == MATH_POWN && step->builtin.is_native && fabs(x[1].value) <= LONGEST_PRODUCT)
        return real_hull(arithmetic, accurate(arithmetic, id, x, 2), repeated_product(arithmetic, x));
    if (!hardware_forms[id] ||
        !builtin_uses_hardware(&step->builtin, step->source, entry->is_shader || is_fast))
        return accurate(arithmetic, id, x, math_operand_count(&math_functions[id]));
    Hardware hardware = {.arithmetic = *arithmetic,
                         .is_reduced =
                             !is_fast && !step->builtin.is_native && !(step->flags & FLAG_APPROXIMATE),
                         .is_in_shader = entry->is_shader};
    hardware.arithmetic.bits = 32;
    return real_round(arithmetic, hardware_forms[id](&hardware, x), EXACT);
}

static void apply(Machine *machine, const Step *step)
{
    Arithmetic arithmetic = machine_arithmetic(machine, step->result.bits);
    for (uint32_t i = 0; i < step->lanes; i++) {
        Real x[REAL_MOST_OPERANDS] = {0};
        float_read_operands(machine, step, &arithmetic, i, step->operand_count, x);
        *result_lane(machine, step, i) =
            real_write(&arithmetic, evaluate(machine, step, &arithmetic, step->builtin.variant, x));
    }
}
MEANING(MATH, .action = apply);

typedef struct Pair {
    Real first, second;
} Pair;

static Pair split_exactly(BuiltinId id, unsigned bits, const Real *x)
{
    double value = x->value;
    double whole = 0;
    int number = 0;
    if (id == BUILTIN_FRACT) {
        double below_one = float_decode(float_encode(1, bits) - 1, bits);
        whole = floor(value);
        if (isfinite(value) && value != 0)
            value = fmin(value - whole, below_one);
        return (Pair){real_exact(isinf(value) ? copysign(0, value) : value), real_exact(whole)};
    }
    if (id == BUILTIN_MODF) {
        value = modf(value, &whole);
        return (Pair){real_exact(value), real_exact(whole)};
    }
    if (id == BUILTIN_FREXP) {
        value = frexp(value, &number);
        return (Pair){real_exact(value), real_exact(isfinite(value) ? number : 0)};
    }
    /* OpenCL's remquo gives seven bits of the quotient, and C's only three. */
    double divisor = x[1].value;
    long double rest = fmodl(fabs(value), 128.0L * fabs(divisor));
    whole = (double)fmodl(rintl((rest - remainderl(rest, divisor)) / fabs(divisor)), 128);
    whole = signbit(value) == signbit(divisor) ? whole : -whole;
    return (Pair){real_exact(remainder(value, divisor)), real_exact(isnan(whole) ? 0 : whole)};
}

static Pair split(const Machine *machine, const Step *step, const Arithmetic *arithmetic, const Real *x)
{
    BuiltinId id = step->builtin.id;
    bool is_times_pi = step->builtin.variant;
    if (id == BUILTIN_SINCOS)
        return (Pair){evaluate(machine, step, arithmetic, is_times_pi ? MATH_SINPI : MATH_SIN, x),
                      evaluate(machine, step, arithmetic, is_times_pi ? MATH_COSPI : MATH_COS, x)};
    Pair pair;
    if (id == BUILTIN_LGAMMA_R) {
        int sign = 0;
        bool is_pole = isinf(HOST_LGAMMA(x->value, &sign)) || !isfinite(x->value);
        pair = (Pair){accurate(arithmetic, MATH_LGAMMA, x, 1), real_exact(sign)};
        pair.second = is_pole ? real_unbounded(arithmetic, pair.second) : pair.second;
    } else {
        pair = split_exactly(id, arithmetic->bits, x);
        pair.first = real_round(arithmetic, pair.first, EXACT);
    }
    if (!real_is_exact(x[0]) || !real_is_exact(x[1]))
        pair = (Pair){real_unbounded(arithmetic, pair.first), real_unbounded(arithmetic, pair.second)};
    pair.first.is_undefined |= x[0].is_undefined || x[1].is_undefined;
    pair.second.is_undefined |= x[0].is_undefined || x[1].is_undefined;
    return pair;
}

static void store_lane(Machine *machine, uint32_t operand, uint32_t lane, IrTypeKind kind, unsigned bits,
                       Cell cell)
{
    Pointer pointer =
        memory_advance(memory_pointer(machine, machine->step, operand, 0), (uint64_t)lane * bits / 8);
    memory_store_scalar(machine, &pointer, kind, bits, cell);
}

static void apply_pair(Machine *machine, const Step *step)
{
    BuiltinId id = step->builtin.id;
    const IrType *type = step->result.type;
    uint32_t lanes = ir_lane_count(step->builtin.type);
    Arithmetic arithmetic = machine_arithmetic(machine, ir_scalar_bits(step->builtin.type));
    bool gives_integer = id == BUILTIN_FREXP || id == BUILTIN_REMQUO || id == BUILTIN_LGAMMA_R;
    unsigned second_bits = gives_integer ? 32 : arithmetic.bits;
    if (type->kind == TYPE_STRUCT)
        second_bits = ir_scalar_bits(type->members[1]);

    Cell *results = cells_of(machine, &step->result);
    for (uint32_t i = 0; i < lanes; i++) {
        Real x[REAL_MOST_OPERANDS] = {0};
        float_read_operands(machine, step, &arithmetic, i, id == BUILTIN_REMQUO ? 2 : 1, x);
        Pair pair = split(machine, step, &arithmetic, x);
        Cell stored = {0};
        Cell *second =
            type->kind == TYPE_STRUCT ? results + lanes + (size_t)i * cells_for(second_bits) : &stored;
        if (gives_integer)
            conversion_to_integer(&arithmetic, pair.second, true, false, second_bits, second);
        else
            *second = real_write(&arithmetic, pair.second);
        if (type->kind == TYPE_VOID)
            store_lane(machine, 1, i, TYPE_FLOAT, arithmetic.bits, real_write(&arithmetic, pair.first));
        else
            results[i] = real_write(&arithmetic, pair.first);
        if (type->kind != TYPE_STRUCT)
            store_lane(machine, step->operand_count - 1, i, gives_integer ? TYPE_INTEGER : TYPE_FLOAT,
                       second_bits, stored);
    }
}
MEANING(FRACT, .action = apply_pair);
MEANING(MODF, .action = apply_pair);
MEANING(FREXP, .action = apply_pair);
MEANING(SINCOS, .action = apply_pair);
MEANING(REMQUO, .action = apply_pair);
MEANING(LGAMMA_R, .action = apply_pair);
