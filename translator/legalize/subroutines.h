/* A long lowering that is built once, as a function, and called wherever it is needed. The passes that follow
 * treat it as any other function: they merge it into a sole caller, and share many calls of it. */
#ifndef LL2SPV_LEGALIZE_SUBROUTINES_H
#define LL2SPV_LEGALIZE_SUBROUTINES_H

#include "passes/program.h"

/* Those of one pass. Start with all but `program` zero. */
typedef struct Subroutines {
    Program *program;
    LIST(struct Subroutine *) built;
    uint64_t repeated; /* The instructions that a driver adds by inlining each more than once. */
} Subroutines;

/* Grows by one for each instruction that is built, or that a call stands for. */
static inline uint64_t subroutines_work(const Subroutines *subroutines)
{
    return subroutines->program->module->value_count + subroutines->repeated;
}

/* Gives what `lowering` makes of the instruction, which has up to three operands. The lowering may depend on
 * the operation, its variant and its types, and is built without fast-math flags. */
IrValue *call_subroutine(IrBuilder *builder, Subroutines *subroutines, const IrValue *instruction,
                         IrLowering *lowering);

#endif
