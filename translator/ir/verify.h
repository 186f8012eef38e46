#ifndef LL2SPV_IR_VERIFY_H
#define LL2SPV_IR_VERIFY_H

#include "ir/ir.h"

/* Refuses an instruction or constant expression whose types break LLVM's rules. Needs the final layout. */
void ir_verify_types(IrModule *module, const IrValue *value);

/* Refuses a function with a type error, an edge that does not fit its target, or a use that its definition
 * does not dominate. Leaves the function as ir_analyze_flow() does. */
void ir_verify_function(IrModule *module, IrFunction *function);

/* The same for each function that has been read. */
void ir_verify_module(IrModule *module);

/* The same without LLVM's type rules, for an analysed function that passes have changed. */
void ir_verify_dominance(IrModule *module, IrFunction *function);

#endif
