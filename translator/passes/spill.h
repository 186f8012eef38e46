/* Passes a value from its definition to uses in other blocks by way of a variable. */
#ifndef LL2SPV_PASSES_SPILL_H
#define LL2SPV_PASSES_SPILL_H

#include "passes/program.h"

typedef struct Spiller Spiller;

/* Such a sum is cheaper to compute again than to keep. */
static inline bool is_constant_offset(const IrValue *value)
{
    return value->op == IR_ADD && value->operands[0]->block && !value->operands[1]->block;
}

/* It lives in the scratch arena. */
Spiller *spiller_create(Program *program);

/* The value's variable. The first call makes the value's block set it at its end. */
IrVariable *spill_value(Spiller *spiller, IrValue *value);

/* Makes a use in `block` get its value from the variable, at the top of that block. */
void spill_use(Spiller *spiller, IrValue **use, IrBlock *block);

/* The variables that have been chosen for the values with the first `count` ids. Any may be NULL. */
typedef struct Slots {
    IrVariable **by_id;
    uint32_t count;
} Slots;

/* Mends each use that its definition does not dominate, as a rule in that way. Needs ir_analyze_flow(). */
void repair_dominance(Program *program, Slots slots);

#endif
