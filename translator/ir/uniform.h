/* What an instruction has to do with the invocation that runs it. */
#ifndef LL2SPV_IR_UNIFORM_H
#define LL2SPV_IR_UNIFORM_H

#include "ir/memory.h"

/* Whether invocations that run it together may get different results from the same operands. */
bool ir_varies_by_nature(const IrValue *instruction);

#endif
