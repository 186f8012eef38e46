/* What is known of each atomic operation. */
#ifndef LL2SPV_IR_ATOMIC_H
#define LL2SPV_IR_ATOMIC_H

#include "ir/ir.h"

typedef struct IrAtomicInfo {
    IrOp plain_operation; /* The one operation that computes the new value, or 0 if there is none. */
    bool is_float;        /* Otherwise it is on integers, but an exchange is on any type. */
    bool is_native;       /* Vulkan has it, for 32 and 64 bits. */
    /* Any order of several leaves the same in memory. Sums of floats do so apart from rounding, and the
     * wrapping ones only if they have the same bound. */
    bool commutes;
} IrAtomicInfo;

extern const IrAtomicInfo ir_atomics[ATOMIC_COUNT];

#endif
