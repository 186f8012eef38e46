#include "reader/predicates.h"

static const char *const integer_predicates[PREDICATE_COUNT] = {
    [IR_EQ] = "eq",  [IR_NE] = "ne",   [IR_GT] = "ugt",  [IR_GE] = "uge",  [IR_LT] = "ult",
    [IR_LE] = "ule", [IR_SGT] = "sgt", [IR_SGE] = "sge", [IR_SLT] = "slt", [IR_SLE] = "sle"};
static const char *const float_predicates[PREDICATE_COUNT] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                                              "one",   "ord", "uno", "ueq", "ugt", "uge",
                                                              "ult",   "ule", "une", "true"};

const char *const *predicate_words(IrOp comparison)
{
    return comparison == IR_ICMP ? integer_predicates : float_predicates;
}
