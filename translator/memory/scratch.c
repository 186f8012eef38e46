#include "memory/scratch.h"

/* The linear global id within a box whose sides are specialisation constants. By default that is the whole
 * dispatch. A host that runs one box at a time needs scratch memory for only one. */
IrValue *scratch_choose_part(IrBuilder *builder, const Regions *regions)
{
    static const char *const names[] = {"scratch_span_x", "scratch_span_y", "scratch_span_z"};
    Resource *scratch = regions->scratch->resource;
    scratch->place_specialization = entry_take_specializations(regions->program->entry, 3);
    IrValue *part = ir_word(builder, 0);
    for (unsigned axis = 3; axis-- > 0;) {
        IrValue *span =
            ir_specialized(builder, ir_specialization(builder->module, scratch->place_specialization + axis,
                                                      WHOLE_SPAN, names[axis]));
        IrValue *side = ir_binary(builder, IR_UMIN, ir_system_value(builder, SYSTEM_GLOBAL_SIZE, axis), span);
        IrValue *id = ir_binary(builder, IR_UREM, ir_system_value(builder, SYSTEM_GLOBAL_ID, axis), span);
        part = ir_add(builder, ir_mul(builder, part, side), id);
    }
    return part;
}

/* Vulkan counts only the groups of the slice. */
IrValue *scratch_system_value(IrBuilder *builder, const IrValue *value)
{
    if (value->variant != SYSTEM_GROUP_COUNT)
        return NULL;
    unsigned axis = (unsigned)value->bits;
    return ir_binary(builder, IR_UDIV, ir_system_value(builder, SYSTEM_GLOBAL_SIZE, axis),
                     ir_system_value(builder, SYSTEM_LOCAL_SIZE, axis));
}
