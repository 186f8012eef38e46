/* Restates in plain IR what the rest of the program does not know: inline assembly, the intrinsics that stand
 * for an instruction of PTX, arithmetic in bfloat, operations on images and buffers, and NVIDIA's shifts.
 * What cannot be restated becomes an `unsupported` instruction. */
#ifndef LL2SPV_DESUGAR_DESUGAR_H
#define LL2SPV_DESUGAR_DESUGAR_H

#include "ir/ir.h"

/* The reader gives inline assembly as a callee that is `unsupported`, with this `variant` and
 * this `detail`. */
enum { CALLEE_IS_ASSEMBLY = 1 };

typedef struct Assembly {
    const char *text, *constraints;
    bool is_volatile;
} Assembly;

/* The module is linked and laid out, but not yet verified. If `has_bfloat`, an i16 where a float belongs is a
 * bfloat. */
void desugar_module(IrModule *module, bool has_bfloat);

#endif
