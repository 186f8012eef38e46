/* The general passes. */
#ifndef LL2SPV_PASSES_PASSES_H
#define LL2SPV_PASSES_PASSES_H

#include "passes/program.h"

/* Leaves only scalars, and vectors of two to four lanes in operations that SPIR-V has for them. */
bool has_composite(const IrValue *value);
bool split_composites(Program *program);

/* Folds and numbers values. Returns whether an exit or a block's parameters changed. */
bool number_values(Program *program);
bool remove_dead_code(Program *program);

/* Merges straight-line blocks, skips empty ones, and turns small branches into selects. Returns whether it
 * made a select or a condition, which may fold further. */
bool reshape_blocks(Program *program);

/* Turns short copies and fills of constant size into loads and stores, or all of them, with loops. */
bool is_copy(const IrValue *value);
bool expand_short_copies(Program *program);
bool expand_all_copies(Program *program);

/* Turns private objects that are only accessed at constant offsets into values. */
bool promote_objects(Program *program);

/* Removes the loads whose result is at hand. */
bool forward_accesses(Program *program);

/* Also removes the stores of what is there already. It must follow widening, since the store of an unchanged
 * lane may be what fills a word. */
bool drop_idle_stores(Program *program);

/* Makes one wide access from aligned neighbours in a buffer. */
bool may_start_wide_access(const IrValue *value);
bool widen_accesses(Program *program);

/* Builds vectors from other vectors in one step, where they were put together from lanes. Folding does not
 * see through the result, so this comes last. */
bool is_composed(const IrValue *value);
bool form_swizzles(Program *program);

/* Makes one store of a word from neighbouring stores of its bytes. */
bool is_narrow_constant_store(const IrValue *value);
bool merge_stores(Program *program);

#endif
