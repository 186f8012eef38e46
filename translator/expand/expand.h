#ifndef LL2SPV_EXPAND_EXPAND_H
#define LL2SPV_EXPAND_EXPAND_H

#include "expand/call_graph.h"

/* The pass that makes the program's `function` out of the source, which it leaves as it is. It copies the
 * entry and all that it calls, inlining the functions that are not kept. Builtins become plain operations,
 * pointers start from objects, and undef is zero. The entry's own function has no parameters and at most one
 * return, which has no operand. */
bool expand_entry(Program *program);

#endif
