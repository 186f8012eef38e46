#include "ir/legal.h"

bool ir_is_native_scalar(Target target, const IrType *type)
{
    bool is_number = type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT;
    bool has_spirv_width =
        type->bits == 1 || type->bits == 8 || type->bits == 16 || ir_is_whole_words(type->bits);
    return is_number && has_spirv_width && target_has(target, ir_type_features(type));
}

bool ir_is_native_type(Target target, const IrType *type)
{
    if (type->kind != TYPE_VECTOR)
        return ir_is_native_scalar(target, type);
    return type->count >= 2 && type->count <= MOST_NATIVE_LANES && ir_is_native_scalar(target, type->element);
}

bool ir_is_buffer_element(Target target, const IrType *type)
{
    if (type->kind == TYPE_VECTOR)
        return type->element->bits == 32 && type->count != 3;
    bool is_narrow = type->kind == TYPE_INTEGER && (type->bits == 8 || type->bits == 16);
    return (is_narrow || ir_is_whole_words(type->bits)) && target_has(target, ir_element_features(type));
}

uint32_t ir_element_features(const IrType *type)
{
    uint32_t bits = ir_scalar_bits(type);
    return bits == 8 ? FEATURE_STORAGE8 : bits == 16 ? FEATURE_STORAGE16 : ir_type_features(type);
}

void ir_charge(IrModule *module, uint32_t features, uint64_t instructions)
{
    for (int i = 0; i < FEATURE_COUNT; i++)
        module->emulation[i] += (features & ~module->target.traits) >> i & 1 ? instructions : 0;
}
