/* Finds the pointer parameters whose function may be given the values behind them instead. */
#ifndef LL2SPV_CALLS_POINTEES_H
#define LL2SPV_CALLS_POINTEES_H

#include "calls/bodies.h"

/* A value that every call of a function reads, or writes, at a fixed distance from a parameter. */
typedef struct FieldAccess {
    IrType *type;
    uint32_t offset, alignment;
    bool is_written;
} FieldAccess;

typedef LIST(FieldAccess) FieldList;

/* By the id of a parameter: all the accesses through it, if its callers may make them for it and that pays.
 * Any other value has none. In the scratch arena. */
const FieldList *find_movable_fields(const Program *program, const Bodies *bodies);

#endif
