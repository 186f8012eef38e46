/* The passes that leave only what the target computes, and computes rightly. */
#ifndef LL2SPV_LEGALIZE_LEGALIZE_H
#define LL2SPV_LEGALIZE_LEGALIZE_H

#include "passes/program.h"

/* Rewrites the operations that the target lacks, or that Vulkan means less by. The second test is for those
 * that it turns into calls, which no later pass removes or merges. */
bool needs_arithmetic_lowering(Target target, const IrValue *value);
bool needs_subroutine(Target target, const IrValue *value);
bool lower_arithmetic(Program *program);

/* Leaves only native numbers. */
bool has_illegal_integer(Target target, const IrValue *value);
bool legalize_integers(Program *program);

/* Gives NaN, infinities and signed zeros their meaning in the operations that become GLSL.std.450. */
bool may_lose_special_values(const IrValue *value);
bool keep_special_values(Program *program);

/* Computes in 32 bits what does not need 64. */
bool is_64_bit_integer(const IrValue *value);
bool narrow_integers(Program *program);

/* Computes 64-bit integers in halves, if the target lacks them or that costs little. */
bool involves_i64(const IrValue *value);
bool split_64_bit_integers(Program *program);

/* Disguises the few operations that the target's driver may fold wrongly. */
bool risks_driver_fault(const IrValue *value);
bool avoid_driver_faults(Program *program);

/* Keeps a driver from relying on its wrong bound of a product. */
bool is_short_product(const IrValue *value);
bool disguise_products(Program *program);

/* The same number, by two steps that Mesa does not see through. */
IrValue *disguise_integer(IrBuilder *builder, IrValue *x);

/* Makes a driver jump over the accesses in a branch that no invocation takes. */
bool pad_short_branches(Program *program);

/* Keeps a driver from losing the result of a GLSL.std.450 instruction whose operands start as constants. */
bool is_extended_instruction(const IrValue *value);
bool vary_operands(Program *program);

/* An i32 that no driver knows. */
IrValue *unknown_word(IrBuilder *builder, ll2spv_stage stage);

/* Keeps a driver from folding float arithmetic with zero, and from meeting those faults through the constants
 * that it finds by inlining. */
bool hide_constants(Program *program);

#endif
