/* What is known about the floats of a function: which values each can take, from how it is made, and whether
 * anything can tell its zeros apart, from how it is used. Nothing is followed through memory or the
 * parameters of a block, so one walk each way is enough. */
#ifndef LL2SPV_LEGALIZE_FLOAT_FACTS_H
#define LL2SPV_LEGALIZE_FLOAT_FACTS_H

#include "ir/ir.h"

/* It covers every lane, on any device. The two zeros are one number here. */
typedef struct FloatRange {
    double low, high;
    bool may_be_nan;
} FloatRange;

/* About one instruction. The ranges leave out what its fast-math flags promise not to meet. */
typedef struct FloatFacts {
    FloatRange operands[3], result;
    bool zero_sign_matters; /* In the result. */
} FloatFacts;

/* By id, in the scratch arena: the facts of each instruction that `is_wanted`, and otherwise NULL. Such an
 * instruction has only floats as its operands. Needs the results of ir_analyze_flow(). */
FloatFacts **float_facts_find(IrModule *module, const IrFunction *function,
                              bool (*is_wanted)(const IrValue *));

/* Whether the fcmp predicate can hold between a value of the range and `bound`. */
bool float_range_may_satisfy(FloatRange range, unsigned predicate, double bound);

bool float_range_may_be_zero(FloatRange range);
bool float_range_is_finite(FloatRange range);

#endif
