/* The one place that says which types reach the emitter, and what each needs of the target. A type that the
 * target computes with is *native*. */
#ifndef LL2SPV_IR_LEGAL_H
#define LL2SPV_IR_LEGAL_H

#include "ir/ir.h"

enum { WIDEST_NATIVE_BITS = 64, MOST_NATIVE_LANES = 4 };

/* The `variant` of a conversion to an integer of at least 32 bits, whose operand is known to be in range. */
enum { IN_RANGE = 1 };

/* Whether a number of this many bits is one word or two. */
static inline bool ir_is_whole_words(uint32_t bits)
{
    return bits == 32 || bits == WIDEST_NATIVE_BITS;
}

/* The one of those widths that holds a number of up to WIDEST_NATIVE_BITS. */
static inline uint32_t ir_holding_width(uint32_t bits)
{
    return bits <= 32 ? 32 : WIDEST_NATIVE_BITS;
}

static inline uint32_t ir_widest_integer(Target target)
{
    return target_has(target, FEATURE_INT64) ? WIDEST_NATIVE_BITS : 32;
}

/* A boolean, or a number of a width that the target has. */
bool ir_is_native_scalar(Target target, const IrType *type);

/* One of those, or a short vector of them. */
bool ir_is_native_type(Target target, const IrType *type);

/* Whether a buffer can be an array of this type on the target. */
bool ir_is_buffer_element(Target target, const IrType *type);

/* The features that a module needs to compute with a type. */
static inline uint32_t ir_type_features(const IrType *type)
{
    bool is_float = ir_scalar_kind(type) == TYPE_FLOAT;
    switch (ir_scalar_bits(type)) {
    case 8: return FEATURE_INT8;
    case 16: return is_float ? FEATURES_FOR_HALVES : FEATURE_INT16;
    case 64: return is_float ? FEATURE_FLOAT64 : FEATURE_INT64;
    default: return 0;
    }
}

/* The same, to have a buffer of it. */
uint32_t ir_element_features(const IrType *type);

/* What it takes for a product and a sum of this type to be rounded once. */
static inline uint32_t ir_fusing_features(const IrType *type)
{
    return ir_type_features(type) | (ir_scalar_bits(type) == 16 ? FEATURE_FUSED_FMA16 : FEATURE_FUSED_FMA);
}

/* Records that this many instructions stand in for those of the features that the target lacks. */
void ir_charge(IrModule *module, uint32_t features, uint64_t instructions);

#endif
