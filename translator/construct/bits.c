#include "construct/bits.h"

/* Moves the scalar `piece` to its place in an integer of `width` bits, `distance` bits up or down. */
static IrValue *shift_into_place(IrBuilder *builder, IrValue *piece, int64_t distance, uint32_t width)
{
    IrValue *bits = ir_to_bits(builder, piece);
    if (distance < 0)
        return ir_resize(builder, ir_with(builder, IR_LSHR, bits, -distance), width, false);
    return ir_with(builder, IR_SHL, ir_resize(builder, bits, width, false), distance);
}

static IrValue *gather_scalar(IrBuilder *builder, const IrPiece *pieces, uint32_t count, int64_t start,
                              IrType *type)
{
    IrValue *sum = ir_zero(builder->module, ir_integer_type(builder->module, type->bits));
    for (uint32_t i = 0; i < count; i++) {
        const IrType *source = pieces[i].value->type;
        int64_t lane_bits = ir_scalar_bits(source);
        int64_t lane = MAXIMUM(start - pieces[i].start, 0) / lane_bits;
        for (; lane < ir_lane_count(source) && pieces[i].start + lane * lane_bits < start + type->bits;
             lane++) {
            IrValue *part = ir_lane(builder, pieces[i].value, (uint32_t)lane);
            int64_t distance = pieces[i].start + lane * lane_bits - start;
            if (distance == 0 && part->type == type)
                return part;
            sum = ir_or(builder, sum, shift_into_place(builder, part, distance, type->bits));
        }
    }
    return ir_from_bits(builder, sum, type);
}

IrValue *ir_gather(IrBuilder *builder, const IrPiece *pieces, uint32_t count, int64_t start, IrType *type)
{
    if (type->kind != TYPE_VECTOR)
        return gather_scalar(builder, pieces, count, start, type);
    IrValue *first = count ? pieces[0].value : NULL;
    if (first && pieces[0].start == start && first->type->kind == TYPE_VECTOR &&
        first->type->count == type->count && ir_total_bits(first->type) == ir_total_bits(type))
        return first->type == type ? first : ir_from_bits(builder, ir_to_bits(builder, first), type->element);

    IrValue **lanes = ir_values(builder, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        lanes[i] =
            gather_scalar(builder, pieces, count, start + (int64_t)i * type->element->bits, type->element);
    return ir_compose(builder, type, lanes);
}

IrValue *ir_reinterpret(IrBuilder *builder, IrValue *value, IrType *type)
{
    return value->type == type ? value : ir_gather(builder, &(IrPiece){value, 0}, 1, 0, type);
}

static IrValue *limb_constant(IrBuilder *builder, IrType *scalar, const uint32_t *limbs)
{
    if (scalar->bits > 64)
        return ir_wide_constant(builder->module, scalar, limbs);
    return ir_constant(builder->module, scalar, limbs[0] | (uint64_t)limbs[1] << 32);
}

static IrValue *read_bytes(IrBuilder *builder, const IrImage *image, uint32_t offset, uint32_t size)
{
    uint32_t limbs[IR_MOST_LIMBS] = {0};
    for (uint32_t i = 0; image->bytes && i < size; i++)
        limbs[i / 4] |= (uint32_t)image->bytes[offset + i] << 8 * (i % 4);
    return limb_constant(builder, ir_integer_type(builder->module, 8 * size), limbs);
}

static IrValue *relocated_address(IrBuilder *builder, const IrRelocation *relocation, IrType *wanted)
{
    IrModule *module = builder->module;
    IrType *scalar = ir_scalar_type(wanted);
    bool is_pointer = scalar->kind == TYPE_POINTER && scalar->store_size == relocation->size;
    IrType *type = is_pointer ? scalar : ir_pointer_type(module, relocation->target->address_space);
    if (type->store_size != relocation->size)
        type = ir_pointer_type(module, 0);
    IrValue *address = ir_object_address(module, ir_symbol_object(module, relocation->target), type);
    return ir_offset(builder, address, relocation->addend);
}

IrValue *ir_initial_value(IrBuilder *builder, IrObject *object, uint32_t offset, IrType *type)
{
    const IrImage *image = ir_object_image(builder->module, object);
    if (!image)
        return ir_zero(builder->module, type);
    LIST(IrPiece) pieces = {0};
    uint32_t end = offset + (uint32_t)type->store_size;
    for (uint32_t at = offset; at < end;) {
        const IrRelocation *relocation = ir_image_relocation_from(image, at);
        IrPiece piece = {NULL, 8 * (int64_t)at};
        if (relocation && relocation->offset <= at) {
            piece = (IrPiece){relocated_address(builder, relocation, type), 8 * (int64_t)relocation->offset};
            at = relocation->offset + relocation->size;
        } else {
            uint32_t size = MINIMUM(MINIMUM(end, relocation ? relocation->offset : end) - at, 8);
            piece.value = read_bytes(builder, image, at, size);
            at += size;
        }
        LIST_PUSH(builder->module->scratch, pieces, piece);
    }
    return ir_gather(builder, pieces.items, pieces.count, 8 * (int64_t)offset, type);
}

IrValue *ir_bit_range(IrBuilder *builder, IrType *type, uint32_t from, uint32_t to)
{
    uint32_t limbs[IR_MOST_LIMBS] = {0};
    for (uint32_t bit = from; bit < to; bit++)
        limbs[bit / 32] |= 1U << bit % 32;
    return ir_broadcast(builder, limb_constant(builder, ir_scalar_type(type), limbs), type);
}
