/* The meaning of each float instruction and builtin that works lane by lane, apart from the transcendental
 * ones. */
#ifndef LL2SPV_REFERENCE_LANEWISE_H
#define LL2SPV_REFERENCE_LANEWISE_H

#include "reference/actions.h"

typedef struct Lane {
    const Arithmetic *arithmetic;
    const Step *step;
    const Real *x; /* The operands. */
    const Cell *last_operand;
} Lane;

typedef Real Formula(const Lane *lane);

/* The detail of a step that applies a formula. */
typedef struct Lanewise {
    Formula *formula;
} Lanewise;

extern const Lanewise lanewise_instruction;

/* In float.c, which applies them. */
ActionFinder lanewise_action;

/* Gives a builtin its Formula. */
#define FORMULA(id, formula) MEANING(id, .finder = lanewise_action, .detail = &(const Lanewise){formula})

#endif
