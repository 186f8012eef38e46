#include "passes/places.h"

/* Giving up costs only precision, and keeps the time linear. */
enum { MOST_STEPS = 12 };

/* Offsets are computed in 32 bits, so ones that far apart could be the same. */
static bool is_near(uint64_t offset)
{
    return offset + LIMIT_OBJECT_BYTES <= 2 * (uint64_t)LIMIT_OBJECT_BYTES;
}

Place place_of(const IrValue *pointer, uint64_t size)
{
    Place place = {.root = (IrValue *)pointer, .size = size};
    uint64_t offset = 0;
    for (int steps = 0; steps < MOST_STEPS && ir_add_constant_step(place.root, &offset) && is_near(offset);
         steps++) {
        place.root = place.root->operands[0];
        place.offset = (int64_t)offset;
    }
    const IrValue *base = place.root;
    for (int steps = 0; steps < MOST_STEPS &&
                        (base->op == IR_PTRADD || base->op == IR_ADDRSPACECAST || base->op == IR_LOCAL);
         steps++)
        base = base->operands[0];
    place.object = base->op == IR_OBJECT ? base->object : NULL;
    return place;
}

bool indexes_private_array(const IrValue *value)
{
    if (value->op != IR_PTRADD || !value->operands[1]->block)
        return false;
    const IrObject *object = place_of(value, 0).object;
    return object && object->storage == STORAGE_PRIVATE;
}

bool objects_may_overlap(const IrObject *a, const IrObject *b)
{
    if (!a || !b || a == b)
        return true;
    return ir_is_host_buffer(a) && ir_is_host_buffer(b) && !a->no_alias && !b->no_alias;
}

bool places_may_overlap(Place a, Place b)
{
    if (a.root != b.root)
        return objects_may_overlap(a.object, b.object);
    return a.offset < b.offset + (int64_t)b.size && b.offset < a.offset + (int64_t)a.size;
}
