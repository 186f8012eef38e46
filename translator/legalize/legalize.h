/* The passes that leave only what the target computes, and computes rightly. */
#ifndef LL2SPV_LEGALIZE_LEGALIZE_H
#define LL2SPV_LEGALIZE_LEGALIZE_H

#include "passes/program.h"

/* Rewrites the operations that Vulkan lacks or means less by, and all arithmetic on halves. */
bool needs_arithmetic_lowering(const IrValue *value);
bool lower_arithmetic(Program *program);

/* Leaves only integers of the native widths. */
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

/* Disguises the few operations that the target's driver may fold wrongly. */
bool risks_driver_fault(const IrValue *value);
bool avoid_driver_faults(Program *program);

/* Keeps a driver from relying on its wrong bound of a product. */
bool is_32_bit_product(const IrValue *value);
bool disguise_products(Program *program);

/* Keeps a driver from meeting those faults through the constants that it finds by inlining. */
bool is_strict_arithmetic(const IrValue *value);
bool hide_constants(Program *program);

#endif
