#include "ir/legal.h"

bool ir_is_native_scalar(const IrType *type)
{
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT) &&
           (type->bits == 1 || ir_is_native_width(type->bits));
}

bool ir_is_native_type(const IrType *type)
{
    if (type->kind != TYPE_VECTOR)
        return ir_is_native_scalar(type);
    return type->count >= 2 && type->count <= MOST_NATIVE_LANES && ir_is_native_scalar(type->element);
}

bool ir_is_buffer_element(Target target, const IrType *type)
{
    if (type->kind == TYPE_VECTOR)
        return type->element->bits == 32 && type->count != 3;
    bool is_narrow = type->kind == TYPE_INTEGER && (type->bits == 8 || type->bits == 16);
    return (is_narrow || ir_is_native_width(type->bits)) && target_has(target, ir_type_features(type));
}

uint32_t ir_type_features(const IrType *type)
{
    switch (ir_scalar_bits(type)) {
    case 8: return FEATURE_STORAGE8;
    case 16: return FEATURE_STORAGE16;
    case 64: return ir_scalar_kind(type) == TYPE_FLOAT ? FEATURE_FLOAT64 : FEATURE_INT64;
    default: return 0;
    }
}
