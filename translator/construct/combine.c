#include "construct/combine.h"

#include "construct/floats.h"
#include "ir/atomic.h"

IrValue *ir_combine(IrBuilder *builder, IrAtomic operation, IrValue *old, IrValue *operand)
{
    switch (operation) {
    case ATOMIC_EXCHANGE: return operand;
    case ATOMIC_NAND: return ir_not(builder, ir_and(builder, old, operand));
    case ATOMIC_INCREMENT_WRAP:
        return ir_select(builder, ir_icmp(builder, IR_GE, old, operand), ir_like(builder, old, 0),
                         ir_with(builder, IR_ADD, old, 1));
    case ATOMIC_DECREMENT_WRAP:
        return ir_binary(builder, IR_UMIN, ir_with(builder, IR_ADD, old, -1), operand);
    case ATOMIC_SUB_IF_ABLE:
        return ir_select(builder, ir_icmp(builder, IR_GE, old, operand), ir_sub(builder, old, operand), old);
    case ATOMIC_SUB_SATURATE: return ir_sub(builder, old, ir_binary(builder, IR_UMIN, old, operand));
    case ATOMIC_FMAXIMUM:
    case ATOMIC_FMINIMUM: return ir_float_extreme(builder, old, operand, operation == ATOMIC_FMAXIMUM, false);
    default: return ir_binary(builder, ir_atomics[operation].plain_operation, old, operand);
    }
}
