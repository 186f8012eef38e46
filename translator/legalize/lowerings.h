/* What the files of the pass `lower-arithmetic` share. */
#ifndef LL2SPV_LEGALIZE_LOWERINGS_H
#define LL2SPV_LEGALIZE_LOWERINGS_H

#include "ir/legal.h"
#include "legalize/subroutines.h"

/* How an operation is made of others. */
typedef struct Lowering {
    IrLowering *build; /* NULL if the target has the operation. */
    bool is_scalar;    /* It takes a vector one lane at a time. */
    bool is_long;      /* So it is a subroutine, and also scalar. */
} Lowering;

/* For an operation that takes or gives a float, and for any other. */
Lowering float_lowering(Target target, const IrValue *instruction);
Lowering integer_lowering(Target target, const IrValue *instruction);

/* A device may take subnormal doubles for zero, and cannot always be told not to. An operation with such a
 * constant would then be wrong by design, so it is computed in integers on every target. */
bool names_subnormal_double(const IrValue *value);

/* The same operation in 32 bits. On halves that rounds twice, which a float has the precision to make
 * harmless. */
IrLowering lower_by_widening;

/* SPIR-V has no conversions of booleans. */
IrLowering lower_boolean_cast;

/* In angles.c. */
IrLowering lower_angle_reduction;

static inline uint32_t source_bits(const IrValue *instruction)
{
    return ir_scalar_bits(instruction->operands[0]->type);
}

static inline bool is_signed_operation(const IrValue *instruction)
{
    IrOp op = instruction->op;
    return op == IR_SDIV || op == IR_SREM || op == IR_ASHR || op == IR_SMIN || op == IR_SMAX ||
           (op == IR_ICMP && instruction->variant & IR_SIGNED);
}

#endif
