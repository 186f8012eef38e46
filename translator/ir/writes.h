/* Which variables and private arrays some code writes. */
#ifndef LL2SPV_IR_WRITES_H
#define LL2SPV_IR_WRITES_H

#include "ir/memory.h"

/* Start with all but `arena` zero. */
typedef struct IrWrites {
    Arena *arena;
    IrValueList list; /* The first write to each variable or view. */
    Map seen;
} IrWrites;

/* `write` sets a variable or stores through a view. */
void ir_note_write(IrWrites *writes, IrValue *write);

/* Notes a store to a private array, or the `private_writes` of a function that the instruction calls. */
void ir_note_private_stores(IrWrites *writes, IrValue *instruction);

#endif
