/* Opening a file passes over its functions' bodies. They are read only once something reaches them. */
#ifndef LL2SPV_READER_REACH_H
#define LL2SPV_READER_REACH_H

#include "ir/ir.h"

/* Reads `roots`, and the definitions of all that those refer to in turn. The module's symbols are linked. */
void read_reached(IrModule *module, IrSymbolList roots);

bool has_unread_symbols(const IrModule *module);

#endif
