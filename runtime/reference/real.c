#include "reference/real.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "ir/ir.h"

enum { MOST_SAMPLES = 5 }; /* Two ends, two zeros and NaN. */

static bool is_below(double a, double b)
{
    return a < b || (a == b && signbit(a) && !signbit(b));
}

static double rounded(double value, unsigned bits)
{
    if (bits == 32)
        return (float)value;
    return bits == 64 ? value : float_decode(float_encode(value, bits), bits);
}

static uint64_t encoded(double value, unsigned bits)
{
    if (bits != 32)
        return float_encode(value, bits);
    float single = (float)value;
    uint32_t word = 0;
    memcpy(&word, &single, sizeof word);
    return word;
}

static bool has_numbers(const Real *real)
{
    return real->low <= real->high;
}

Real real_exact(double value)
{
    if (isnan(value))
        return (Real){.value = value, .low = INFINITY, .high = -INFINITY, .may_be_nan = true};
    return (Real){.value = value, .low = value, .high = value};
}

Real real_constant(const Arithmetic *arithmetic, double value)
{
    return real_exact(rounded(value, arithmetic->bits));
}

bool real_is_exact(Real real)
{
    return !has_numbers(&real) || (!real.may_be_nan && !is_below(real.low, real.high));
}

bool real_contains(Real real, double value)
{
    return isnan(value) ? real.may_be_nan : !is_below(value, real.low) && !is_below(real.high, value);
}

void real_include(Real *real, double value)
{
    real->may_be_nan |= isnan(value) != 0;
    if (is_below(value, real->low))
        real->low = value;
    if (is_below(real->high, value))
        real->high = value;
}

double real_largest_magnitude(Real real)
{
    return has_numbers(&real) ? MAXIMUM(fabs(real.low), fabs(real.high)) : 0;
}

/* Allows for what may happen to any operand or result: a flag's promise is broken, or a denormal flushed. */
static void allow_for_device(const Arithmetic *arithmetic, Real *real)
{
    if (arithmetic->flags & FLAG_NO_NANS)
        real->is_undefined |= real->may_be_nan;
    if (arithmetic->flags & FLAG_NO_INFINITIES)
        real->is_undefined |= isinf(real_largest_magnitude(*real)) != 0;
    double least_normal = arithmetic->bits == 64 ? DBL_MIN : FLT_MIN; /* No half is below it. */
    if (!arithmetic->is_bounded || real->low >= least_normal || real->high <= -least_normal)
        return;
    bool may_be_denormal = real->low < 0 || real->high > 0;
    if (may_be_denormal || arithmetic->flags & FLAG_NO_SIGNED_ZEROS) {
        real_include(real, -0.0);
        real_include(real, 0.0);
    }
}

Real real_read(const Arithmetic *arithmetic, const Cell *cell)
{
    Real real = real_exact(float_decode(cell->bits, arithmetic->bits));
    if (cell->note.kind == NOTE_RANGE) {
        real.low = cell->note.low;
        real.high = cell->note.high;
        real.may_be_nan = cell->note.may_be_nan;
    } else {
        real.is_undefined = cell->undefined;
    }
    allow_for_device(arithmetic, &real);
    return real;
}

Cell real_write(const Arithmetic *arithmetic, Real real)
{
    unsigned bits = arithmetic->bits;
    uint64_t encoding = encoded(real.value, bits);
    if (real.is_undefined)
        return cell_if(false, encoding, bits);
    if (!arithmetic->is_bounded || (!real.may_be_nan && !is_below(real.low, real.high)))
        return cell_of(encoding);
    if (real.low == -INFINITY && real.high == INFINITY) {
        *arithmetic->has_doubt = true;
        return cell_if(false, encoding, bits);
    }
    /* The sign and payload of a NaN are unspecified. Numbers share the bits that the two ends start with. */
    uint64_t differing =
        real.may_be_nan ? low_mask(bits) : encoded(real.low, bits) ^ encoded(real.high, bits);
    Note note = {.kind = NOTE_RANGE, .low = real.low, .high = real.high, .may_be_nan = real.may_be_nan};
    return (Cell){encoding, low_mask(bit_length(differing)), note};
}

Real real_replace_nan(Real real, double number)
{
    if (real.may_be_nan)
        real_include(&real, number);
    real.value = isnan(real.value) ? number : real.value;
    real.may_be_nan = false;
    return real;
}

Real real_hull(const Arithmetic *arithmetic, Real first, Real second)
{
    if (!arithmetic->is_bounded)
        return first;
    if (has_numbers(&second)) {
        real_include(&first, second.low);
        real_include(&first, second.high);
    }
    first.may_be_nan |= second.may_be_nan;
    first.is_undefined |= second.is_undefined;
    return first;
}

Real real_unbounded(const Arithmetic *arithmetic, Real real)
{
    real.is_undefined |= arithmetic->is_bounded;
    *arithmetic->has_doubt |= arithmetic->is_bounded;
    return real;
}

/* The points where a RealFunction can have its extremes. */
static unsigned sample(const Real *real, double samples[MOST_SAMPLES])
{
    unsigned count = 0;
    if (real->may_be_nan)
        samples[count++] = NAN;
    if (!has_numbers(real))
        return count;
    samples[count++] = real->low;
    if (is_below(real->low, real->high))
        samples[count++] = real->high;
    if (signbit(real->low) && !signbit(real->high)) {
        samples[count++] = -0.0;
        samples[count++] = 0.0;
    }
    return count;
}

/* An ulp doubles at each power of two. Over a range it is taken at its widest, to keep the
 * bound monotonic. */
static double allowed_error(unsigned bits, double exact, Accuracy accuracy, bool is_alone)
{
    if (!isfinite(exact))
        return 0;
    if (exact == 0 || accuracy.ulps == 0)
        return accuracy.absolute;
    double magnitude = is_alone ? ldexp(1, ilogb(exact)) : fabs(exact);
    if (bits == 64) /* `exact` has itself been rounded. */
        return (accuracy.ulps + 0.5) * DBL_EPSILON * MAXIMUM(magnitude, DBL_MIN) + accuracy.absolute;
    return accuracy.ulps * FLT_EPSILON * MAXIMUM(magnitude, FLT_MIN) + accuracy.absolute;
}

static void include_result(unsigned bits, Real *result, double exact, Accuracy accuracy, bool is_alone)
{
    double error = allowed_error(bits, exact, accuracy, is_alone);
    real_include(result, rounded(error > 0 ? exact - error : exact, bits));
    if (error > 0)
        real_include(result, rounded(exact + error, bits));
}

static void include_corners(unsigned bits, RealFunction *function, const Real *operands, unsigned count,
                            Accuracy accuracy, Real *result)
{
    double samples[REAL_MOST_OPERANDS][MOST_SAMPLES] = {{0}};
    unsigned counts[REAL_MOST_OPERANDS] = {1, 1, 1};
    for (unsigned i = 0; i < count && i < REAL_MOST_OPERANDS; i++)
        counts[i] = sample(&operands[i], samples[i]);
    for (unsigned i = 0; i < counts[0]; i++) {
        for (unsigned j = 0; j < counts[1]; j++) {
            for (unsigned k = 0; k < counts[2]; k++) {
                double corner[] = {samples[0][i], samples[1][j], samples[2][k]};
                include_result(bits, result, function(corner), accuracy, false);
            }
        }
    }
}

Real real_apply(const Arithmetic *arithmetic, RealFunction *function, const Real *operands, unsigned count,
                Accuracy accuracy)
{
    double values[REAL_MOST_OPERANDS] = {0};
    bool is_undefined = false;
    bool are_exact = true;
    for (unsigned i = 0; i < count; i++) {
        values[i] = operands[i].value;
        is_undefined |= operands[i].is_undefined;
        are_exact &= real_is_exact(operands[i]);
    }
    double exact = function(values);
    Real result = real_constant(arithmetic, exact);
    result.is_undefined = is_undefined;
    if (arithmetic->is_bounded && are_exact)
        include_result(arithmetic->bits, &result, exact, accuracy, true);
    else if (arithmetic->is_bounded)
        include_corners(arithmetic->bits, function, operands, count, accuracy, &result);
    allow_for_device(arithmetic, &result);
    return result;
}

static double identity(const double *x)
{
    return x[0];
}

Real real_round(const Arithmetic *arithmetic, Real real, Accuracy accuracy)
{
    return real_apply(arithmetic, identity, &real, 1, accuracy);
}

static unsigned possible_relations(const Real *a, const Real *b)
{
    unsigned relations = a->may_be_nan || b->may_be_nan ? IR_UNORDERED : 0;
    if (has_numbers(a) && has_numbers(b)) {
        relations |= a->low < b->high ? IR_LT : 0;
        relations |= a->high > b->low ? IR_GT : 0;
        relations |= a->low <= b->high && b->low <= a->high ? IR_EQ : 0;
    }
    return relations;
}

Cell real_decide(const Arithmetic *arithmetic, unsigned wanted, unsigned actual, unsigned possible)
{
    bool is_certain = !(possible & wanted) || !(possible & ~wanted);
    *arithmetic->has_doubt |= !is_certain;
    return cell_if(is_certain, (actual & wanted) != 0, 1);
}

Cell real_compare(const Arithmetic *arithmetic, unsigned predicate, Real a, Real b)
{
    Real first = real_exact(a.value);
    Real second = real_exact(b.value);
    unsigned actual = possible_relations(&first, &second);
    if (a.is_undefined || b.is_undefined) {
        bool is_constant = predicate == 0 || predicate == (IR_ORDERED | IR_UNORDERED);
        return cell_if(is_constant, (actual & predicate) != 0, 1);
    }
    return real_decide(arithmetic, predicate, actual, possible_relations(&a, &b));
}

Real real_choose(const Arithmetic *arithmetic, Cell condition, Real if_true, Real if_false)
{
    Real chosen = condition.bits ? if_true : if_false;
    if (!condition.undefined)
        return chosen;
    chosen.is_undefined |= !arithmetic->is_bounded;
    return real_hull(arithmetic, chosen, condition.bits ? if_false : if_true);
}
