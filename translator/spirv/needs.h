/* What a finished program needs of its host and its device. */
#ifndef LL2SPV_SPIRV_NEEDS_H
#define LL2SPV_SPIRV_NEEDS_H

#include "passes/program.h"

typedef struct Needs {
    Interface interface; /* The entry's, completed, and without the resources that nobody has to provide. */
    uint32_t features;   /* Traits. */
    Position first_uses[FEATURE_COUNT]; /* By the feature's bit. */
    /* The first thing that no target could do, and which only matters because it is still used. */
    const char *fault;
    Position fault_position;
} Needs;

/* `is_named` says whether the entry point will have its own name in the module, rather than "main". */
Needs find_needs(const Program *program, bool is_named);

/* Gives the program an obstacle for each feature that its target lacks. */
void refuse_for_lack(Program *program, const Needs *needs);

/* Whether any host that can run a module with the needs `allowed` can run this one too. */
bool needs_are_within(const Needs *needs, const Needs *allowed);

/* Whether the driver must be made to think that the address of this access differs between invocations.
 * Lavapipe loads from any other even in a branch that none takes, which a null pointer does not survive. */
bool needs_varying_address(const Program *program, const IrValue *access);

/* The width of the floats that an instruction computes with, or 0. */
uint32_t float_width(const IrValue *instruction);

/* The width of the floats whose zeros, infinities and NaN the instruction must keep, or 0. */
uint32_t strict_float_width(const Program *program, const IrValue *instruction);

#endif
