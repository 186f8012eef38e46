/* What each index of a `getelementptr` adds to its address. */
#ifndef LL2SPV_IR_STEPS_H
#define LL2SPV_IR_STEPS_H

#include "ir/ir.h"

typedef struct IrStep {
    bool is_member;     /* The index chooses a member of a struct. */
    uint64_t bytes;     /* The offset of that member, or else what the index is multiplied by. */
    const IrType *type; /* What the address points at afterwards. */
} IrStep;

/* `within` is the `type` of the step before, or NULL for the first index. */
static inline IrStep ir_step(const IrValue *gep, const IrType *within, const IrValue *index)
{
    if (!within)
        return (IrStep){false, gep->subject->size, gep->subject};
    bool is_member = within->kind == TYPE_STRUCT;
    return (IrStep){is_member, ir_member_offset(within, is_member ? index->bits : 1),
                    ir_member_type(within, index->bits)};
}

#endif
