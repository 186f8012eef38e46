/* A constant array of numbers is one IR_BYTES, since a value for each element would take thirty times the
 * room. Its `text` has the elements side by side and least significant byte first. They have no padding,
 * because the data layout is not yet known when they are read. */
#ifndef LL2SPV_IR_BYTES_H
#define LL2SPV_IR_BYTES_H

#include "ir/ir.h"

/* Whether a constant of this type can be an IR_BYTES. */
static inline bool ir_fits_bytes(const IrType *type)
{
    if (type->kind != TYPE_ARRAY || !type->count)
        return false;
    const IrType *element = type->element;
    return (element->kind == TYPE_INTEGER || element->kind == TYPE_FLOAT) && element->bits % 8 == 0 &&
           element->bits <= 64;
}

/* The bytes that each element of such a type takes. */
static inline uint32_t ir_bytes_stride(const IrType *type)
{
    return type->element->bits / 8;
}

/* The bits of one element. */
static inline uint64_t ir_bytes_element(const IrValue *bytes, uint64_t index)
{
    uint32_t stride = ir_bytes_stride(bytes->type);
    uint64_t bits = 0;
    for (uint32_t i = stride; i-- > 0;)
        bits = bits << 8 | (uint8_t)bytes->text[index * stride + i];
    return bits;
}

#endif
