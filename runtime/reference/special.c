/* The functions of special.def, from the host's libm in long double, and CUDA's norms. */
#include "reference/host_library.h"

#include <float.h>
#include <math.h>

#include "builtins/variants.h"
#include "reference/actions.h"
#include "reference/formulas.h"
#include "reference/memory.h"

#define ULPS_PER_ORDER 4.0
#define NORM_ULPS 8.0 /* And one for each term. */

enum { NEWTON_STEPS = 10, ASYMPTOTIC_TERMS = 12 };

/* Abramowitz and Stegun, 7.1.23, where erfc would vanish. */
static long double scaled_erfc(long double x)
{
    if (x < -200)
        return INFINITY;
    if (!(x > 20))
        return expl(x * x) * erfcl(x);
    long double sum = 1;
    for (int k = ASYMPTOTIC_TERMS; k > 0; k--)
        sum = 1 - sum * (2 * k - 1) / (2 * x * x);
    return sum / (x * sqrtl(PI));
}

/* For |a| up to a half. */
static long double invert_erf(long double a)
{
    long double x = a;
    for (int i = 0; a != 0 && i < NEWTON_STEPS; i++)
        x -= (erfl(x) - a) * expl(x * x) * sqrtl(PI) / 2;
    return x;
}

/* The logarithm of erfc is concave, so Newton's steps close in from above. */
static long double invert_erfc(long double a)
{
    if (a > 1.5L)
        return -invert_erfc(2 - a);
    if (a >= 0.5L)
        return invert_erf(1 - a);
    long double x = sqrtl(-logl(a));
    for (int i = 0; a > 0 && i < NEWTON_STEPS; i++)
        x += logl(erfcl(x) / a) * scaled_erfc(x) * sqrtl(PI) / 2;
    return x;
}

/* Abramowitz and Stegun, 9.6.10. No term is negative. */
static long double modified_bessel(int order, long double x)
{
    if (!(fabsl(x) < 1000))
        return order ? x * INFINITY : fabsl(x) * INFINITY;
    long double term = 1;
    long double sum = 1;
    for (int k = 1; term > sum * LDBL_EPSILON; k++) {
        term *= x * x / (4.0L * k * (k + order));
        sum += term;
    }
    return order ? sum * x / 2 : sum;
}

static long double turn_angle(long double turns)
{
    return 2 * PI * remainderl(turns, 1);
}

/* Near a zero, the distance from it is exact where the angle would not be. */
static long double sine_of_turns(long double turns)
{
    long double part = remainderl(turns, 1);
    part = fabsl(part) > 0.25L ? copysignl(0.5L, part) - part : part;
    return part == 0 ? copysignl(0, turns) : sinl(turn_angle(part));
}

static long double scale_by_real(long double x, long double y)
{
    if (isnan(y) || (isinf(x) && isinf(y)))
        return NAN;
    return ldexpl(x, (int)rintl(fmaxl(fminl(y, 10000), -10000)));
}

#define HOST(id, value) DEFINE_REAL_FUNCTION(host_##id, value)
#include "reference/host_special.def"
#undef HOST

static RealFunction *const host_functions[SPECIAL_COUNT] = {
#define SPECIAL(id, ...) [SPECIAL_##id] = host_##id,
#include "builtins/special.def"
#undef SPECIAL
};

/* Bessel's functions swing within the modulus of J + i Y, but J only from its order on. */
static Accuracy among_zeros(const Arithmetic *arithmetic, SpecialFunction id, const Real *x)
{
    bool takes_order = special_functions[id].operands == TAKES_N_X;
    double order = takes_order ? fabs(x[0].value) : id == SPECIAL_J1 || id == SPECIAL_Y1;
    double size = fabs(x[takes_order].value);
    Accuracy accuracy = {special_functions[id].ulps + (takes_order ? ULPS_PER_ORDER * order : 0), 0};
    if (size >= fmax(order, 0.5) && isfinite(size))
        accuracy.absolute = accuracy.ulps * (arithmetic->bits == 64 ? DBL_EPSILON : FLT_EPSILON) *
                            (double)hypotl(HOST_JN((int)order, size), HOST_YN((int)order, size));
    return accuracy;
}

static Real evaluate(Machine *machine, const Step *step, const Arithmetic *arithmetic, const Real *x)
{
    SpecialFunction id = step->builtin.variant;
    const SpecialInfo *info = &special_functions[id];
    if (info->operands == TAKES_N_X && step->builtin.compares && x->value < 0)
        return real_exact(NAN);
    if (info->operands == TAKES_N_X)
        machine_charge(machine, (uint64_t)fabs(x->value), (uint64_t)fabs(x->value));
    Accuracy accuracy = info->oscillates ? among_zeros(arithmetic, id, x) : (Accuracy){info->ulps, 0};
    Real result = real_apply(arithmetic, host_functions[id], x, step->operand_count, accuracy);
    bool is_wave = id == SPECIAL_SIN_OF_TURNS || id == SPECIAL_COS_OF_TURNS;
    if (!info->oscillates && !is_wave && !result.may_be_nan)
        return result;
    return real_apply_erratic(arithmetic, host_functions[id], x, step->operand_count, accuracy);
}

static void apply(Machine *machine, const Step *step)
{
    Arithmetic arithmetic = machine_arithmetic(machine, step->result.bits);
    for (uint32_t i = 0; i < step->lanes; i++) {
        Real x[REAL_MOST_OPERANDS] = {0};
        float_read_operands(machine, step, &arithmetic, i, step->operand_count, x);
        *result_lane(machine, step, i) = real_write(&arithmetic, evaluate(machine, step, &arithmetic, x));
    }
}
MEANING(SPECIAL, .action = apply);

static double hypotenuse(const double *x)
{
    return hypot(x[0], x[1]);
}

static double reciprocal(const double *x)
{
    return 1 / x[0];
}

static uint32_t term_count(Machine *machine, const Step *step)
{
    if (step->builtin.variant & NORM_COUNT)
        return step->operand_count;
    const Cell *length = operand_lane(machine, step, 0, 0);
    if (length->undefined)
        machine_act_on_undefined(machine, "this size");
    return (uint32_t)MAXIMUM(sign_extend(length->bits, 32), 0);
}

static Cell norm_term(Machine *machine, const Step *step, uint32_t lane, uint32_t index)
{
    if (step->builtin.variant & NORM_COUNT)
        return *operand_lane(machine, step, index, lane);
    unsigned size = step->result.bits / 8;
    Pointer pointer = memory_advance(memory_pointer(machine, step, 1, 0), (uint64_t)index * size);
    machine_charge(machine, 1, 2);
    return object_read(machine, memory_locate(machine, &pointer, size, size, USE_READ), TYPE_FLOAT, 8 * size);
}

/* The reciprocal of a length that a double cannot hold is subnormal. */
static void norm(Machine *machine, const Step *step)
{
    Arithmetic narrow = machine_arithmetic(machine, step->result.bits);
    Arithmetic wide = machine_arithmetic(machine, 64);
    uint32_t count = term_count(machine, step);
    for (uint32_t lane = 0; lane < step->lanes; lane++) {
        Real length = real_exact(0);
        for (uint32_t i = 0; i < count; i++) {
            Cell term = norm_term(machine, step, lane, i);
            length = real_apply(&wide, hypotenuse, (Real[]){length, real_read(&narrow, &term)}, 2, EXACT);
        }
        Accuracy accuracy = {NORM_ULPS + count, isinf(length.high) && narrow.bits == 64 ? DBL_MIN : 0};
        Real result = step->builtin.variant & NORM_IS_RECIPROCAL
                          ? real_apply(&narrow, reciprocal, &length, 1, accuracy)
                          : real_round(&narrow, length, accuracy);
        *result_lane(machine, step, lane) = real_write(&narrow, result);
    }
}
MEANING(NORM, .action = norm);
