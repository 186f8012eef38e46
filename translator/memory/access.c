#include "memory/access.h"

#include "construct/bits.h"
#include "construct/combine.h"
#include "construct/fold.h"
#include "ir/legal.h"
#include "support/number.h"

/* What an atomic operation is worth in plain instructions, and a loop of them that others contend for. */
enum { ATOMIC_PRICE = 16, ATOMIC_LOOP_PRICE = 128 };

typedef struct Place {
    IrBuilder *builder;
    IrRegion *region;
    Offset offset;
    uint32_t alignment;
    uint16_t flags;
    IrValue *address; /* In device memory. The offset then starts as its low word. */
} Place;

static IrValue *scale_by(IrBuilder *builder, IrValue *index, uint64_t factor)
{
    factor &= UINT32_MAX;
    return is_power_of_two(factor) ? ir_with(builder, IR_SHL, index, trailing_zeros(factor))
                                   : ir_with(builder, IR_MUL, index, (int64_t)factor);
}

/* LLVM writes a sum as `or` where no bit carries. A driver moves only a sum's constant into the access. */
static bool is_disguised_sum(const IrValue *value, uint64_t *constant)
{
    return value->op == IR_OR && ir_get_constant(value->operands[1], constant) &&
           (value->flags & FLAG_EXACT || !(ir_possible_bits(value->operands[0]) & *constant));
}

Offset offset_add(IrBuilder *builder, Offset offset, IrValue *index, uint64_t stride)
{
    uint64_t constant = 0;
    const IrValue *whole = index->op == IR_TRUNC ? index->operands[0] : index;
    if (is_disguised_sum(whole, &constant)) {
        offset.constant = (int32_t)((uint64_t)offset.constant + constant * stride);
        index = ir_resize(builder, whole->operands[0], 32, false);
    }
    if (!stride || ir_get_constant(index, &constant)) {
        offset.constant = (int32_t)((uint64_t)offset.constant + constant * stride);
        return offset;
    }
    unsigned granule = MINIMUM(offset.granule, trailing_zeros(stride));
    IrValue *sum = ir_add(builder, ir_with(builder, IR_SHL, offset.index, offset.granule - granule),
                          scale_by(builder, index, stride >> granule));
    return (Offset){sum, granule, offset.constant};
}

/* Division that rounds down, which >> does not promise for a negative number. */
static int64_t floor_shift(int32_t value, unsigned distance)
{
    return (value - (int64_t)((uint32_t)value & low_mask(distance))) /
           ((int64_t)low_mask(MINIMUM(distance, 32)) + 1);
}

IrValue *offset_in_units(IrBuilder *builder, Offset offset, unsigned granule)
{
    unsigned common = MINIMUM(granule, offset.granule);
    IrValue *sum = ir_with(builder, IR_ADD, ir_with(builder, IR_SHL, offset.index, offset.granule - common),
                           floor_shift(offset.constant, common));
    return ir_with(builder, IR_LSHR, sum, granule - common);
}

static Place advanced(Place place, uint32_t bytes)
{
    place.offset.constant = (int32_t)((uint32_t)place.offset.constant + bytes);
    place.alignment = alignment_after(place.alignment, bytes);
    return place;
}

/* What the offset shows outranks what the access claims. */
static uint32_t alignment_of(Place place)
{
    uint32_t granule = 1U << place.offset.granule;
    uint32_t known = alignment_after(granule, (uint32_t)place.offset.constant);
    return known < granule ? known : MAXIMUM(known, place.alignment);
}

/* How many bytes into its cell of `size` bytes the place is. */
static IrValue *byte_within(Place place, uint32_t size)
{
    if (alignment_of(place) >= size)
        return ir_word(place.builder, 0);
    if (1U << place.offset.granule >= size)
        return ir_word(place.builder, place.offset.constant & (int32_t)(size - 1));
    return ir_with(place.builder, IR_AND, offset_in_units(place.builder, place.offset, 0), size - 1);
}

/* Of the element of `size` bytes that holds the place, as two words, which takes no 64-bit integers. */
static IrValue *element_address(Place place, uint32_t size)
{
    IrBuilder *builder = place.builder;
    IrValue *address = ir_with(builder, IR_ADD, place.address, place.offset.constant);
    IrValue *low = ir_with(builder, IR_AND, ir_resize(builder, address, 32, false),
                           alignment_of(place) < size ? -(int64_t)size : -1);
    IrValue *high = ir_resize(builder, ir_with(builder, IR_LSHR, address, 32), 32, false);
    return ir_compose(builder, ir_vector_type(builder->module, builder->module->i32, 2),
                      (IrValue *[]){low, high});
}

/* An operation on the element of this type that holds the place, with up to two more operands. */
static IrValue *access_element(Place place, IrType *element, IrValue shape, IrValue *first, IrValue *second)
{
    IrBuilder *builder = place.builder;
    IrValue *index = place.address
                         ? element_address(place, (uint32_t)element->store_size)
                         : offset_in_units(builder, place.offset, trailing_zeros(element->store_size));
    if (shape.op != IR_VIEW_STORE)
        shape.type = element->store_size < 4 ? builder->module->i32 : element;
    /* A driver may reject a constant index past an array's end, even in code that never runs. */
    uint64_t constant = 0;
    bool is_sized =
        place.region->space != SPACE_BUFFER && place.region->space != SPACE_UNIFORM && place.region->size;
    if (is_sized && ir_get_constant(index, &constant) && constant >= place.region->size / element->store_size)
        return shape.type ? ir_zero(builder->module, shape.type) : ir_nothing(builder);
    shape.view = ir_region_view(builder->module, place.region, element);
    shape.flags = place.flags;
    IrValue *operands[] = {index, first, second};
    shape.operands = operands;
    shape.operand_count = 1 + (first != NULL) + (second != NULL);
    return ir_emit(builder, shape);
}

static IrValue *load_element(Place place, IrType *element)
{
    return access_element(place, element,
                          (IrValue){.op = place.region->is_constant ? IR_VIEW_CONSTANT : IR_VIEW_LOAD}, NULL,
                          NULL);
}

static void store_element(Place place, IrType *element, IrValue *value)
{
    access_element(place, element, (IrValue){.op = IR_VIEW_STORE}, value, NULL);
}

/* Whether other invocations may be writing next to the place. */
static bool is_shared(const IrRegion *region)
{
    bool is_scratch = region->resource && region->resource->kind == RESOURCE_SCRATCH;
    return !region->is_constant && !is_scratch && region->space != SPACE_PRIVATE;
}

static bool has_own_view(Place place, const IrType *type)
{
    uint32_t alignment = alignment_of(place);
    if (place.region->may_be_unaligned && type->store_size > sizeof(uint32_t))
        alignment = MINIMUM(alignment, place.alignment);
    if (alignment < type->store_size)
        return false;
    if (place.region->space != SPACE_BUFFER)
        return type == place.region->cell;
    if (place.flags & FLAG_ATOMIC) /* Pieces could tear, so a target that lacks the type must refuse it. */
        return true;
    /* Where nobody writes its neighbours, a narrow value can be taken out of a word, which needs no feature.
     * That is also the quicker way if its place in the word is known. */
    Target target = place.builder->module->target;
    if (place.address && type->store_size < sizeof(uint32_t) && !target_has(target, FEATURE_INT64))
        return false; /* See pointer_at_address() in the emitter. */
    bool is_placed = alignment >= sizeof(uint32_t) || 1U << place.offset.granule >= sizeof(uint32_t);
    bool prefers_word = !is_shared(place.region) && (is_placed || target.keeps_first_needs);
    return ir_is_buffer_element(target, type) && (type->store_size >= sizeof(uint32_t) || !prefers_word);
}

/* The words in which a vector of narrow lanes moves whole, or NULL. */
static IrType *words_for(Place place, const IrType *type)
{
    IrModule *module = place.builder->module;
    bool is_packed =
        type->kind == TYPE_VECTOR && type->element->bits < 32 && type->store_size % sizeof(uint32_t) == 0;
    if (!is_packed || MINIMUM(place.alignment, alignment_of(place)) < sizeof(uint32_t) ||
        place.region->cell->store_size < sizeof(uint32_t))
        return NULL;
    return type->store_size == sizeof(uint32_t) ? module->i32 : ir_vector_type(module, module->i32, 2);
}

/* The integer that the place's cell holds; of a constant buffer's vec4, one lane. */
static IrValue *load_cell(Place place)
{
    IrBuilder *builder = place.builder;
    IrValue *cell = load_element(place, place.region->cell);
    if (cell->type->kind != TYPE_VECTOR)
        return ir_to_bits(builder, cell);
    IrValue *lane = ir_with(builder, IR_LSHR, byte_within(place, 16), 2);
    uint64_t constant = 0;
    if (ir_get_constant(lane, &constant))
        return ir_to_bits(builder, ir_extract(builder, cell, constant));
    return ir_to_bits(builder, ir_emit(builder, (IrValue){.op = IR_EXTRACT_ELEMENT,
                                                          .type = cell->type->element,
                                                          IR_OPERANDS(cell, lane)}));
}

static uint32_t cell_size(Place place)
{
    return (uint32_t)ir_scalar_type(place.region->cell)->store_size;
}

static IrValue *bit_within_cell(Place place)
{
    return ir_resize(place.builder, ir_with(place.builder, IR_SHL, byte_within(place, cell_size(place)), 3),
                     8 * cell_size(place), false);
}

/* The largest piece of the `left` bytes from here that surely lies within one cell. */
static IrType *next_piece(Place place, uint32_t left)
{
    uint32_t size = MINIMUM(alignment_of(place), cell_size(place));
    while (size > left)
        size /= 2;
    return ir_integer_type(place.builder->module, 8 * size);
}

static IrValue *load_value(Place place, IrType *type)
{
    IrBuilder *builder = place.builder;
    if (has_own_view(place, type)) {
        IrValue *value = load_element(place, type);
        return type->store_size < 4 ? ir_resize(builder, value, type->bits, false) : value;
    }
    if (words_for(place, type))
        return ir_repack(builder, load_value(place, words_for(place, type)), type);
    IrPiece pieces[LIMIT_INTEGER_BITS / 8];
    uint32_t count = 0;
    for (uint32_t done = 0; done < type->store_size; count++) {
        Place here = advanced(place, done);
        IrType *piece =
            type->kind == TYPE_VECTOR ? type->element : next_piece(here, (uint32_t)type->store_size - done);
        if (type->kind == TYPE_VECTOR || has_own_view(here, piece))
            pieces[count].value = load_value(here, piece);
        else
            pieces[count].value =
                ir_resize(builder, ir_binary(builder, IR_LSHR, load_cell(here), bit_within_cell(here)),
                          piece->bits, false);
        pieces[count].start = 8 * (int64_t)done;
        done += (uint32_t)piece->store_size;
    }
    return ir_gather(builder, pieces, count, 0, type);
}

static IrValue *atomic_element(Place place, IrType *element, IrAtomic operation, IrValue *operand)
{
    return access_element(place, element, (IrValue){.op = IR_VIEW_ATOMIC, .variant = operation}, operand,
                          NULL);
}

static IrValue *moved_into_cell(Place place, IrValue *piece)
{
    return ir_binary(place.builder, IR_SHL, ir_resize(place.builder, piece, 8 * cell_size(place), false),
                     bit_within_cell(place));
}

static IrValue *rest_of_cell(Place place, const IrValue *piece)
{
    return ir_not(place.builder, moved_into_cell(place, ir_like(place.builder, piece, -1)));
}

/* In shared memory the neighbouring bytes may be changing, so they are never written back. */
static void store_into_cell(Place place, IrValue *piece)
{
    IrBuilder *builder = place.builder;
    IrType *cell = place.region->cell;
    if (piece->type->bits == cell->bits) {
        store_element(place, cell, ir_from_bits(builder, piece, cell));
    } else if (is_shared(place.region)) {
        if (place.region->space == SPACE_BUFFER)
            ir_charge(builder->module, ir_element_features(piece->type), 2 * (uint64_t)ATOMIC_PRICE);
        atomic_element(place, cell, ATOMIC_AND, rest_of_cell(place, piece));
        atomic_element(place, cell, ATOMIC_OR, moved_into_cell(place, piece));
    } else {
        IrValue *merged = ir_or(builder, ir_and(builder, load_cell(place), rest_of_cell(place, piece)),
                                moved_into_cell(place, piece));
        store_element(place, cell, ir_from_bits(builder, merged, cell));
    }
}

static void store_value(Place place, IrValue *value)
{
    IrBuilder *builder = place.builder;
    IrType *type = value->type;
    if (has_own_view(place, type)) {
        store_element(place, type, type->store_size < 4 ? ir_resize(builder, value, 32, false) : value);
        return;
    }
    if (words_for(place, type)) {
        store_value(place, ir_repack(builder, value, words_for(place, type)));
        return;
    }
    for (uint32_t done = 0; done < type->store_size;) {
        Place here = advanced(place, done);
        IrType *piece =
            type->kind == TYPE_VECTOR ? type->element : next_piece(here, (uint32_t)type->store_size - done);
        IrValue *part = ir_gather(builder, &(IrPiece){value, 0}, 1, 8 * (int64_t)done, piece);
        if (type->kind == TYPE_VECTOR || has_own_view(here, piece))
            store_value(here, part);
        else
            store_into_cell(here, part);
        done += (uint32_t)piece->store_size;
    }
}

static IrValue *updated_value(IrBuilder *builder, const IrValue *access, IrValue *old)
{
    if (access->op == IR_ATOMIC)
        return ir_combine(builder, access->variant, old, access->operands[1]);
    return ir_select(builder, ir_icmp(builder, IR_EQ, old, access->operands[1]), access->operands[2], old);
}

/* For a 32-bit atomic in cells of 64 bits, and for a sum of floats that the target lacks in this memory. As
 * in expand/atomics.c, fences around the loop give it its order. */
static IrValue *update_in_loop(Place place, const IrValue *access)
{
    IrBuilder *builder = place.builder;
    bool orders = place.flags & FLAG_ORDERS;
    place.flags &= ~FLAG_ORDERS;
    if (orders)
        ir_emit(builder, (IrValue){.op = IR_FENCE});
    IrLoop loop = ir_begin_loop(builder, 1, (IrValue *[]){load_cell(place)});
    IrValue *cell = loop.variables[0];
    IrValue *bits = ir_resize(builder, ir_binary(builder, IR_LSHR, cell, bit_within_cell(place)), 32, false);
    IrValue *old = ir_from_bits(builder, bits, ir_accessed_type(access));
    IrValue *updated = access->op == IR_STORE ? access->operands[1] : updated_value(builder, access, old);
    IrValue *desired = ir_or(builder, ir_and(builder, cell, rest_of_cell(place, bits)),
                             moved_into_cell(place, ir_to_bits(builder, updated)));
    IrValue *seen = access_element(place, cell->type, (IrValue){.op = IR_VIEW_CMPXCHG}, cell, desired);
    ir_loop_while(builder, &loop, ir_icmp(builder, IR_NE, seen, cell));
    ir_end_loop(builder, &loop, &seen);
    if (orders)
        ir_emit(builder, (IrValue){.op = IR_FENCE});
    return old;
}

static IrValue *update_atomically(Place place, const IrValue *access)
{
    IrType *type = ir_accessed_type(access);
    IrSpace space = place.region->space;
    bool is_lacking = type->kind == TYPE_FLOAT &&
                      !target_has(place.builder->module->target, ir_float_atomics_feature(space));
    if (is_lacking)
        ir_charge(place.builder->module, ir_float_atomics_feature(space), ATOMIC_LOOP_PRICE);
    if (is_lacking || (space == SPACE_WORKGROUP && type != place.region->cell))
        return update_in_loop(place, access);
    if (access->op == IR_STORE) {
        store_element(place, type, access->operands[1]);
        return ir_nothing(place.builder);
    }
    if (access->op == IR_ATOMIC)
        return atomic_element(place, type, access->variant, access->operands[1]);
    return access_element(place, type, (IrValue){.op = IR_VIEW_CMPXCHG}, access->operands[1],
                          access->operands[2]);
}

static IrValue *access_place(IrBuilder *builder, const IrValue *access, IrRegion *region, Offset offset,
                             IrValue *address)
{
    uint16_t flags = is_shared(region) ? access->flags & (FLAG_ATOMIC | FLAG_ORDERS | FLAG_VOLATILE) : 0;
    Place place = {builder, region, offset, ir_alignment(access, 1), flags, address};
    if (access->op == IR_LOAD)
        return load_value(place, access->type);
    if (flags & FLAG_ATOMIC)
        return update_atomically(place, access);
    IrValue *old = access->op == IR_STORE ? ir_nothing(builder) : load_value(place, access->type);
    if (!region->is_constant)
        store_value(place,
                    access->op == IR_STORE ? access->operands[1] : updated_value(builder, access, old));
    return old;
}

IrValue *access_region(IrBuilder *builder, const IrValue *access, IrRegion *region, Offset offset)
{
    return access_place(builder, access, region, offset, NULL);
}

IrValue *access_device_memory(IrBuilder *builder, const IrValue *access, IrRegion *region, IrValue *address)
{
    return access_place(builder, access, region, (Offset){ir_resize(builder, address, 32, false), 0, 0},
                        address);
}
