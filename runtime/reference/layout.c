#include "reference/layout.h"

#include "reference/cell.h"

static void add_leaves(Arena *arena, Layout *layout, const IrType *type, uint64_t offset_bits, bool is_packed)
{
    if (!ir_is_composite(type)) {
        for (uint32_t i = 0; i < cells_for(type->bits); i++) {
            Leaf leaf = {(uint32_t)offset_bits + 64 * i, (uint8_t)cell_width(type->bits, i), type->kind,
                         is_packed};
            LIST_PUSH(arena, *layout, leaf);
        }
        return;
    }
    bool is_vector = type->kind == TYPE_VECTOR;
    for (uint64_t i = 0; i < type->count; i++) {
        const IrType *member = ir_member_type(type, i);
        uint64_t start = is_vector ? i * member->bits : 8 * ir_member_offset(type, i);
        add_leaves(arena, layout, member, offset_bits + start, is_vector && member->bits % 8);
    }
}

const Layout *layout_of(Layouts *layouts, const IrType *type)
{
    void **place = map_place(layouts->arena, &layouts->by_type, type->id);
    if (!*place) {
        *place = NEW(layouts->arena, Layout);
        if (!type->unsupported_part)
            add_leaves(layouts->arena, *place, type, 0, false);
    }
    return *place;
}

uint32_t layout_member_start(Layouts *layouts, const IrType *type, uint64_t index)
{
    if (type->kind != TYPE_STRUCT)
        return (uint32_t)index * layout_of(layouts, type->element)->count;
    uint32_t start = 0;
    for (uint64_t i = 0; i < index; i++)
        start += layout_of(layouts, type->members[i])->count;
    return start;
}
