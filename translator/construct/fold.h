/* Constant folding and algebraic identities. Every rule is exact, for floats too. */
#ifndef LL2SPV_CONSTRUCT_FOLD_H
#define LL2SPV_CONSTRUCT_FOLD_H

#include "construct/builder.h"

/* Returns a simpler value, or NULL. It may swap operands to put a constant second. */
IrValue *ir_fold(IrBuilder *builder, IrValue *instruction);

/* The parts of ir_fold(), by subject. The first takes scalars of up to 64 bits that are all constant. */
IrValue *ir_evaluate(IrModule *module, const IrValue *instruction);
IrValue *ir_fold_integer(IrBuilder *builder, const IrValue *instruction);
IrValue *ir_fold_pointer(IrBuilder *builder, const IrValue *instruction);

/* The bits that may be set in a scalar integer of up to 64 bits, as a short look at its operands shows. */
uint64_t ir_possible_bits(const IrValue *value);

#endif
