/* The passes, in the order that pipeline.c first runs them. Each may assume that ir_analyze_flow() has just
 * run, and may use the scratch arena freely. Each returns whether it changed anything. A test before a pass
 * tells whether a value gives it work. */
#ifndef LL2SPV_PASSES_PASSES_H
#define LL2SPV_PASSES_PASSES_H

#include "construct/rewrite.h"
#include "entry/entry.h"

typedef struct Program {
    IrModule *module;
    IrFunction *function;
    Entry *entry;
    uint32_t first_value;    /* Lower ids belong to the source. */
    bool keeps_branches;     /* Set while objects are being promoted, which selects between pointers would
                                prevent. */
    bool has_host_addresses; /* Some addresses are specialisation constants. */
} Program;

/* From the function that expand_entry() made to one that the emitter takes. */
void run_pipeline(Program *program);

/* Leaves only scalars, and vectors of two to four lanes in operations that SPIR-V has for them. */
bool split_composites(Program *program);

/* Folds and numbers values. Returns whether an exit or a block's parameters changed. */
bool number_values(Program *program);
bool remove_dead_code(Program *program);

/* Merges straight-line blocks, skips empty ones, and turns small branches into selects. Returns whether it
 * made a select or a condition, which may fold further. */
bool reshape_blocks(Program *program);

/* Turns short copies and fills of constant size into loads and stores, or all of them, with loops. */
bool expand_short_copies(Program *program);
bool expand_all_copies(Program *program);

/* Turns private objects that are only accessed at constant offsets into values. */
bool promote_objects(Program *program);

/* Replaces pointers by integers, and accesses by those of views. */
bool lower_memory(Program *program);

/* Rewrites the operations that Vulkan lacks or means less by, and all arithmetic on halves. */
bool needs_arithmetic_lowering(const IrValue *value);
bool lower_arithmetic(Program *program);

/* Leaves only i1, i32 and i64. */
bool has_illegal_integer(const IrValue *value);
bool legalize_integers(Program *program);

/* Gives NaN, infinities and signed zeros their meaning in the operations that become GLSL.std.450. */
bool may_lose_special_values(const IrValue *value);
bool keep_special_values(Program *program);

/* Computes in 32 bits what does not need 64. */
bool is_64_bit_integer(const IrValue *value);
bool narrow_integers(Program *program);

/* Leaves only i1 and i32, unless something needs the type i64 itself. Then it does nothing. */
bool split_64_bit_integers(Program *program);

/* Disguises the few operations that a driver is known to fold wrongly. */
bool risks_driver_fault(const IrValue *value);
bool avoid_driver_faults(Program *program);

/* Builds vectors from other vectors in one step, where they were put together from lanes. Folding does not
 * see through the result, so this comes last. */
bool is_composed(const IrValue *value);
bool form_swizzles(Program *program);

/* Gives every branch and loop its SPIR-V structure. The blocks must not be reordered afterwards. */
bool structurize(Program *program);

#endif
