/* The one place that says which types reach the emitter, and what each needs of the target. */
#ifndef LL2SPV_IR_LEGAL_H
#define LL2SPV_IR_LEGAL_H

#include "interface/target.h"
#include "ir/type.h"

enum { WIDEST_NATIVE_BITS = 64, MOST_NATIVE_LANES = 4 };

/* Whether modules compute with numbers of this many bits. */
static inline bool ir_is_native_width(uint32_t bits)
{
    return bits == 32 || bits == WIDEST_NATIVE_BITS;
}

/* The native width that holds a number of up to WIDEST_NATIVE_BITS. */
static inline uint32_t ir_native_width(uint32_t bits)
{
    return bits <= 32 ? 32 : WIDEST_NATIVE_BITS;
}

/* A boolean, or a number of a native width. */
bool ir_is_native_scalar(const IrType *type);

/* One of those, or a short vector of them. */
bool ir_is_native_type(const IrType *type);

/* Whether a buffer can be an array of this type on the target. */
bool ir_is_buffer_element(Target target, const IrType *type);

/* The features that a module needs to declare a native type or a buffer's element. */
uint32_t ir_type_features(const IrType *type);

#endif
