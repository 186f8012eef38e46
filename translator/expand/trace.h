/* Follows a value of the source back to where it comes from, within one function. It looks through phis,
 * selects, casts and the local variables in which unoptimised code keeps everything. */
#ifndef LL2SPV_EXPAND_TRACE_H
#define LL2SPV_EXPAND_TRACE_H

#include "ir/ir.h"

/* Zeroed but for `arena`, it is ready for use. */
typedef struct Tracer {
    Arena *arena;
    Map variables; /* By the id of an alloca. */
    Map indexed;   /* The set of functions whose allocas are in `variables`. */
} Tracer;

typedef enum TraceKind {
    TRACE_COPIES, /* To values that may be equal to it. */
    TRACE_BASES,  /* Through address arithmetic too, to pointers into the same object. */
} TraceKind;

/* Returns the values at which the trail ends. Where it forks too often, that is `value` itself. */
IrValueList trace_value(Tracer *tracer, const IrFunction *function, IrValue *value, TraceKind kind);

/* Whether it is a parameter of the function, as opposed to a phi. */
static inline bool is_function_parameter(const IrFunction *function, const IrValue *value)
{
    return value->op == IR_PARAMETER && value->block == function->blocks.items[0];
}

#endif
