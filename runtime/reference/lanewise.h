/* The meaning of each float instruction and builtin that works lane by lane, apart from the transcendental
 * ones. */
#ifndef LL2SPV_REFERENCE_LANEWISE_H
#define LL2SPV_REFERENCE_LANEWISE_H

#include "reference/machine.h"

typedef struct Lane {
    const Arithmetic *arithmetic;
    const Step *step;
    const Real *x; /* The operands. */
    const Cell *last_operand;
} Lane;

typedef Real Formula(const Lane *lane);

/* BUILTIN_NONE has that of the instructions. NULL for other builtins. */
extern Formula *const lanewise_formulas[BUILTIN_COUNT];

#endif
