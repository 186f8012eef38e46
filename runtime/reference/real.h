/* Interval arithmetic on floats: beside its own result, each operation finds all that a device may give.
 *
 * Rounding is monotonic, so an operation that is applied to the ends of its operands' ranges, and rounded as
 * the device rounds, gives the ends of the result's range exactly. An exact value therefore stays exact until
 * an operation that is allowed an error, and there is no blanket tolerance. */
#ifndef LL2SPV_REFERENCE_REAL_H
#define LL2SPV_REFERENCE_REAL_H

#include "reference/cell.h"

typedef struct Real {
    double value;
    double low, high; /* -0 is below +0. If it can only be NaN, `low` is above `high`. */
    bool may_be_nan;
    bool is_undefined;
} Real;

/* The conditions of one instruction. */
typedef struct Arithmetic {
    unsigned bits;
    unsigned flags;  /* Its fast-math flags. */
    bool is_bounded; /* Otherwise every range is one value. */
    bool *has_doubt; /* Set when a decision could go either way. */
} Arithmetic;

/* The error that is allowed before rounding: the sum of the two. An ulp of a half is that of a float, since
 * halves are computed as floats. */
typedef struct Accuracy {
    double ulps, absolute;
} Accuracy;

#define EXACT ((Accuracy){0, 0})

enum { REAL_MOST_OPERANDS = 3 };

/* Monotonic in each operand on each side of zero. */
typedef double RealFunction(const double *operands);

/* Defines one from an expression in the long doubles `a` and `b`. */
#define DEFINE_REAL_FUNCTION(name, value)                                                                    \
    static double name(const double *operands)                                                               \
    {                                                                                                        \
        long double a = operands[0];                                                                         \
        long double b = operands[1];                                                                         \
        (void)b;                                                                                             \
        return (double)(value);                                                                              \
    }

Real real_exact(double value);
Real real_constant(const Arithmetic *arithmetic, double value); /* Rounded. */
Real real_read(const Arithmetic *arithmetic, const Cell *cell);
Cell real_write(const Arithmetic *arithmetic, Real real);

/* Whether it is one number, or only NaN. */
bool real_is_exact(Real real);
bool real_contains(Real real, double value);
void real_include(Real *real, double value);
double real_largest_magnitude(Real real);

/* `number` wherever it would be NaN. */
Real real_replace_nan(Real real, double number);

/* `first`'s value, with a range that covers both. */
Real real_hull(const Arithmetic *arithmetic, Real first, Real second);

/* Gives up on bounding a result. */
Real real_unbounded(const Arithmetic *arithmetic, Real real);

Real real_apply(const Arithmetic *arithmetic, RealFunction *function, const Real *operands, unsigned count,
                Accuracy accuracy);

/* Rounds to the arithmetic's width. */
Real real_round(const Arithmetic *arithmetic, Real real, Accuracy accuracy);

/* An i1: whether the `actual` case is among those `wanted`. It is defined if all `possible` ones agree. */
Cell real_decide(const Arithmetic *arithmetic, unsigned wanted, unsigned actual, unsigned possible);
Cell real_compare(const Arithmetic *arithmetic, unsigned predicate, Real a, Real b);
Real real_choose(const Arithmetic *arithmetic, Cell condition, Real if_true, Real if_false);

#endif
