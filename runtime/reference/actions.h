/* The files that give instructions and builtins their meaning. */
#ifndef LL2SPV_REFERENCE_ACTIONS_H
#define LL2SPV_REFERENCE_ACTIONS_H

#include "ir/atomic.h"
#include "reference/memory.h"

/* Returns the action for a step, having filled in the step's detail, or NULL if it has none for it. */
typedef Action *ActionFinder(Machine *machine, Step *step);

/* For the instructions, which leaves out calls of builtins. */
ActionFinder access_action, atomic_action, composite_action, conversion_action, float_action, integer_action,
    relational_action;

/* For the calls of builtins. */
ActionFinder builtin_action;

/* A builtin has an action, or a finder if the call has to be looked at first. */
typedef struct Meaning {
    Action *action;
    ActionFinder *finder;
    const void *detail; /* For the step. */
} Meaning;

/* Gives BUILTIN_<id> a Meaning with these fields. builtins.c refers to one for each row of builtins.def. */
#define MEANING(id, ...)                                                                                     \
    _Static_assert(BUILTIN_##id != BUILTIN_NONE, "a meaning needs a row in builtins.def");                   \
    const Meaning meaning_of_##id = {__VA_ARGS__}

/* The IrPredicate bit for an ordered pair. */
static inline unsigned relation_of(bool is_less, bool is_equal)
{
    if (is_equal)
        return IR_EQ;
    return is_less ? IR_LT : IR_GT;
}

/* The rest is what one of those files does for another. */

/* One lane of an integer instruction, or of icmp. */
void integer_combine(Machine *machine, IrOp op, unsigned flags, const Cell *a, const Cell *b, unsigned bits,
                     Cell *result);
Cell integer_compare(Machine *machine, unsigned predicate, const Cell *a, const Cell *b, unsigned bits);

/* Replaces the scalar `total` by its combination with the operand. */
void atomic_combine(Machine *machine, IrAtomic kind, const IrType *type, Cell *total, const Cell *operand);

/* Does the current step, which is a BUILTIN_IMAGE_ATOMIC, at that place. */
void atomic_update_texel(Machine *machine, const Pointer *texel);

/* A select with one condition. */
void composite_select(Machine *machine, Cell condition, const IrType *type, const Cell *if_true,
                      const Cell *if_false, Cell *result);

/* Reads one lane of the first `count` operands as numbers. Integers, such as an exponent, are signed. */
void float_read_operands(const Machine *machine, const Step *step, const Arithmetic *arithmetic,
                         uint32_t lane, uint32_t count, Real *operands);

/* As fptosi or fptoui, or their saturating forms. */
void conversion_to_integer(const Arithmetic *arithmetic, Real real, bool is_signed, bool saturates,
                           unsigned bits, Cell *result);
double conversion_round(double value, unsigned bits, IrRounding rounding); /* To a float of that width. */
Cell conversion_between_floats(Machine *machine, const Cell *cell, unsigned from_bits, unsigned to_bits,
                               IrRounding rounding);

#endif
