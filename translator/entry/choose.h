#ifndef LL2SPV_ENTRY_CHOOSE_H
#define LL2SPV_ENTRY_CHOOSE_H

#include "ir/ir.h"

/* The function called `name`. Without a name: the only kernel or shader, else main, else the only definition.
 */
IrSymbol *choose_entry(IrModule *module, const char *name);

#endif
