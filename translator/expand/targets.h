/* Which functions an indirect call can reach. */
#ifndef LL2SPV_EXPAND_TARGETS_H
#define LL2SPV_EXPAND_TARGETS_H

#include "entry/entry.h"
#include "expand/trace.h"

/* Zeroed but for its first two members, it is ready for use. */
typedef struct TargetFinder {
    const Entry *entry;
    Tracer *tracer;
    bool is_indexed;
    Map loose;   /* The set of functions whose address is taken outside a virtual table. */
    Map callers; /* By the id of a function: the places that call it by name. */
    Map answers; /* By the id of a call. */
} TargetFinder;

/* `call` is in the function `caller`. Every target fits its type. */
IrSymbolList find_targets(TargetFinder *finder, const IrSymbol *caller, const IrValue *call);

/* Whether the call's arguments and result suit a function of this type. */
bool call_fits(const IrValue *call, const IrType *signature);

#endif
