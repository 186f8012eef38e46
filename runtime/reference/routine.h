/* Decodes functions into steps. */
#ifndef LL2SPV_REFERENCE_ROUTINE_H
#define LL2SPV_REFERENCE_ROUTINE_H

#include "reference/machine.h"

/* Decodes a defined function on first use. What is unsupported is refused only if the run reaches it. */
Routine *routine_of(Machine *machine, const IrSymbol *symbol);

/* The step that an indirect call would be if it named this undefined function, or NULL if that is
 * no builtin. */
const Step *builtin_step_of(Machine *machine, const IrValue *call, const IrSymbol *callee);

#endif
