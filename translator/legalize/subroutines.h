/* A long lowering that is built once, as a function, and called wherever it is needed. The passes that follow
 * treat it as any other function: they merge it into a sole caller, and share many calls of it. */
#ifndef LL2SPV_LEGALIZE_SUBROUTINES_H
#define LL2SPV_LEGALIZE_SUBROUTINES_H

#include "passes/program.h"

/* Those of one pass. Start with all but `program` zero. */
typedef struct Subroutines {
    Program *program;
    LIST(struct Subroutine *) built;
} Subroutines;

/* Gives what `lowering` makes of the instruction, which has up to three operands. The lowering may depend on
 * the operation, its variant and its types, and is built without fast-math flags. */
IrValue *call_subroutine(IrBuilder *builder, Subroutines *subroutines, const IrValue *instruction,
                         IrLowering *lowering);

#endif
