/* The routines of libclc that give maths builtins their accurate results. */
#ifndef LL2SPV_EXPAND_ROUTINES_H
#define LL2SPV_EXPAND_ROUTINES_H

#include "expand/call_graph.h"
#include "expand/routine_names.h"

enum { MOST_ROUTINES = 7 }; /* For one builtin: cpow. */

/* Whether a call of BUILTIN_MATH or BUILTIN_SINCOS is left to the device's own functions. */
bool routine_is_spared(const Entry *entry, const Builtin *builtin, const IrValue *call);

/* Whether the function is computed for this type by trigonometry.c or gamma.c, in place of libclc's. */
bool routine_is_replaced(MathFunction function, const IrType *type);

/* The scalar routine for numbers of `type`, which may take wider ones. NULL if this build has no libclc. */
const IrSymbol *routine_load(CallGraph *graph, const MathInfo *function, const IrType *type);

/* Finds those that a call of any builtin runs for each lane, and returns their number. */
uint32_t routines_for_call(CallGraph *graph, const IrValue *call, const Builtin *builtin,
                           const IrSymbol *routines[MOST_ROUTINES]);

#endif
