/* The first step of translation. It copies the entry and everything that it calls into one new function, in
 * which builtins have become plain operations, pointers start from objects, and undef is zero. */
#ifndef LL2SPV_EXPAND_EXPAND_H
#define LL2SPV_EXPAND_EXPAND_H

#include "entry/entry.h"

/* The result has no parameters and at most one return, which has no operand. */
IrFunction *expand_entry(Entry *entry);

#endif
