/* How LLVM spells the predicates of comparisons. */
#ifndef LL2SPV_READER_PREDICATES_H
#define LL2SPV_READER_PREDICATES_H

#include "ir/ir.h"

enum { PREDICATE_COUNT = 16 };

/* By IrPredicate, for IR_ICMP or IR_FCMP. NULL for one that it does not have. */
const char *const *predicate_words(IrOp comparison);

#endif
