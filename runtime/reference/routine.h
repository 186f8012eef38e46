/* Decodes functions into steps. */
#ifndef LL2SPV_REFERENCE_ROUTINE_H
#define LL2SPV_REFERENCE_ROUTINE_H

#include "reference/machine.h"

/* Decodes a defined function on first use. What is unsupported is refused only if the run reaches it. */
const Routine *routine_of(Machine *machine, const IrSymbol *symbol);

#endif
