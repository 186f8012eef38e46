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

typedef struct Survey Survey;

/* In the scratch arena. It knows nothing until it has been taken. */
Survey *survey_create(const Program *program, const Bodies *bodies);

/* Finds the fields that can move, given that the callees' fields do. */
void take_survey(Survey *survey);

/* All the accesses through a function's parameter if they can move, and otherwise none. */
FieldList movable_fields(const Survey *survey, const IrValue *parameter);

/* Rules that out. The survey must then be taken again, since the callers' own fields may depend on it. */
void keep_as_pointer(Survey *survey, const IrValue *parameter);

/* Whether accesses through `pointer` look likely to become values, once all that can move has. */
bool expects_promotion(const Survey *survey, const IrValue *pointer);

#endif
