/* Which functions can be entries, and which one a user means. */
#ifndef LL2SPV_ENTRY_CHOOSE_H
#define LL2SPV_ENTRY_CHOOSE_H

#include "ir/ir.h"
#include "ll2spv.h"

/* The kernels and shaders. Without any, the functions that other files could call, or failing that all. The
 * list is in `context`'s arena, as the module is not changed. */
IrSymbolList entry_candidates(Context *context, const IrModule *module);

/* The kernels and shaders alone. */
IrSymbolList entry_kernels(Context *context, const IrModule *module);

/* The function called `name`. Without a name: the only kernel or shader, else main, else the only exported
 * function. */
IrSymbol *choose_entry(Context *context, const IrModule *module, const char *name);

/* All that the options ask for, and at least one. */
IrSymbolList choose_entries(Context *context, const IrModule *module, const ll2spv_options *options);

/* How well what a user typed fits an IR name: 0 if not at all, and more for a closer fit. From the closest
 * down, _ZN2ns5saxpyIfEEvPT_ fits itself, "void ns::saxpy<float>(float*)", "ns::saxpy<float>",
 * "saxpy<float>", "ns::saxpy" and "saxpy". */
unsigned entry_name_fit(Arena *scratch, const char *ir_name, const char *typed);

#endif
