/* Reads a value of one type out of the bits of others, as a store followed by a load would. */
#ifndef LL2SPV_CONSTRUCT_BITS_H
#define LL2SPV_CONSTRUCT_BITS_H

#include "construct/builder.h"

/* A scalar or vector that lies at `start`, in bits. */
typedef struct IrPiece {
    IrValue *value;
    int64_t start;
} IrPiece;

/* The scalar or vector at bit `start`. The pieces do not overlap, and bits that none covers are zero. */
IrValue *ir_gather(IrBuilder *builder, const IrPiece *pieces, uint32_t count, int64_t start, IrType *type);

IrValue *ir_reinterpret(IrBuilder *builder, IrValue *value, IrType *type);

/* The scalar or vector that an object starts with at `offset`. It is at most LIMIT_INTEGER_BITS wide. */
IrValue *ir_initial_value(IrBuilder *builder, IrObject *object, uint32_t offset, IrType *type);

/* An integer constant with bits `from` up to but not including `to` set, in every lane. */
IrValue *ir_bit_range(IrBuilder *builder, IrType *type, uint32_t from, uint32_t to);

#endif
