/* The IR as text, for people who work on the passes. docs/passes.md describes it. Nothing reads it back. */
#ifndef LL2SPV_IR_PRINT_H
#define LL2SPV_IR_PRINT_H

#include "ir/ir.h"
#include "support/text.h"

/* Each block's `index` must be its place in the function's list. Uses the scratch arena. */
void ir_print(Text *text, IrModule *module, const IrFunction *function);

#endif
