/* The inputs of the fragment stage. Its varyings are *attributes*, which the shader interpolates. Its
 * registers and per-lane parameters hold what the rasteriser knows: the weights for that, the position and
 * the facing. A shader that interpolates nothing is from a chip that did so for it, or is written by hand,
 * and there they are varyings. */
#include "builtins/variants.h"
#include "entry/named_options.h"
#include "entry/shader.h"
#include "expand/expander.h"
#include "ir/graphics.h"

/* Southern Islands' per-lane parameters, in the order of its SPI_PS_INPUT_ENA register. */
enum {
    PERSPECTIVE_SAMPLE,
    PERSPECTIVE_CENTRE,
    PERSPECTIVE_CENTROID,
    PULL_MODEL,
    LINEAR_SAMPLE,
    LINEAR_CENTRE,
    LINEAR_CENTROID,
    LINE_STIPPLE,
    POSITION_X,
    POSITION_W = POSITION_X + 3,
    FRONT_FACE
};

enum { FIRST_VERTEX = 2 }; /* What interp.mov must ask for. The other two are differences between vertices. */

/* The hardware gives w itself, where Vulkan gives its reciprocal. */
static IrValue *position_lane(IrBuilder *builder, unsigned axis)
{
    IrValue *lane = ir_emit(builder, (IrValue){.op = IR_SYSTEM_VALUE,
                                               .variant = SYSTEM_PIXEL,
                                               .bits = axis,
                                               .type = builder->module->f32});
    return axis == 3 ? ir_fdiv(builder, ir_real_like(builder, lane, 1), lane) : lane;
}

static IrValue *facing(IrBuilder *builder, IrType *type)
{
    IrValue *is_front = expand_stage_input(builder, SLOT_FACING, builder->module->i1, 0);
    IrValue *zero = ir_zero(builder->module, type);
    if (type->kind == TYPE_INTEGER)
        return ir_select(builder, is_front, ir_like(builder, zero, -1), zero);
    return ir_select(builder, is_front, ir_real_like(builder, zero, 1), ir_real_like(builder, zero, -1));
}

/* Returns NULL for any other role. */
static IrValue *fill_role(IrBuilder *builder, RoleKind role)
{
    if (role != ROLE_POSITION && role != ROLE_FACING)
        return NULL;
    IrValue *lanes[4];
    for (unsigned axis = 0; axis < COUNT_OF(lanes); axis++)
        lanes[axis] = role == ROLE_POSITION ? position_lane(builder, axis)
                      : axis                ? ir_zero(builder->module, builder->module->f32)
                                            : facing(builder, builder->module->f32);
    return ir_compose(builder, builder->module->vec4, lanes);
}

IrValue *expand_fragment_register(Expander *expander, uint32_t index)
{
    const Entry *entry = expander->entry;
    RoleKind role = options_role_of_register(entry, index);
    for (uint32_t i = 0; !role && i < entry->function->type->count; i++) {
        const EntryParameter *parameter = &entry->parameters[i];
        if (!parameter->resource && !parameter->is_supplied && parameter->register_index == index)
            role = options_role_of(entry, i).kind;
    }
    IrValue *filled = fill_role(&expander->builder, role);
    return filled ? filled
                  : expand_stage_input(&expander->builder, entry->has_attributes ? SLOT_UNKNOWN : index,
                                       expander->module->vec4, 0);
}

/* Returns NO_NUMBER unless the entry has all the weights, as Mesa's shaders do. */
static uint32_t place_in_hardware(const Entry *entry, uint32_t parameter)
{
    uint32_t place = NO_NUMBER;
    uint32_t count = 0;
    for (uint32_t i = 0; i < entry->function->type->count; i++) {
        const Resource *resource = entry->parameters[i].resource;
        if (!resource || resource->kind != RESOURCE_VARYING)
            continue;
        if (count < LINE_STIPPLE &&
            ir_lane_count(entry->function->type->members[i]) != 2U + (count == PULL_MODEL))
            return NO_NUMBER;
        place = i == parameter ? count : place;
        count++;
    }
    return count < LINE_STIPPLE ? NO_NUMBER : place;
}

IrValue *expand_fragment_parameter(Expander *expander, uint32_t parameter, uint32_t location, IrType *type)
{
    IrBuilder *builder = &expander->builder;
    uint32_t place = place_in_hardware(expander->entry, parameter);
    IrValue *filled = fill_role(builder, options_role_of(expander->entry, parameter).kind);
    if (filled)
        return filled;
    if (place == NO_NUMBER)
        return expand_stage_input(builder, location, type,
                                  ir_scalar_kind(type) == TYPE_INTEGER ? INTERPOLATE_FLAT : 0);
    if (place >= POSITION_X && place <= POSITION_W && type == builder->module->f32)
        return position_lane(builder, place - POSITION_X);
    return place == FRONT_FACE && type->kind != TYPE_VECTOR
               ? facing(builder, type)
               : expand_stage_input(builder, SLOT_UNKNOWN, type, 0);
}

/* The entry's parameter that the weights are a part of, or NO_NUMBER. */
static uint32_t parameter_behind(const Entry *entry, const IrValue *weights)
{
    for (int depth = 0;
         depth < LIMIT_NESTING && (weights->op == IR_BITCAST || weights->op == IR_EXTRACT_ELEMENT); depth++)
        weights = weights->operands[0];
    return entry_parameter_number(entry, weights);
}

static bool has_hardware_parameters(const Entry *entry)
{
    bool has = false;
    for (uint32_t i = 0; i < entry->function->type->count; i++)
        has |= place_in_hardware(entry, i) != NO_NUMBER;
    return has;
}

/* These two return -1 for a way that Vulkan cannot declare. */
static int interpolation_with(const Entry *entry, const IrValue *weights)
{
    static const int by_place[] = {-1,
                                   0,
                                   INTERPOLATE_AT_CENTROID,
                                   -1,
                                   -1,
                                   INTERPOLATE_LINEARLY,
                                   INTERPOLATE_LINEARLY | INTERPOLATE_AT_CENTROID};
    uint32_t place = place_in_hardware(entry, parameter_behind(entry, weights));
    return place < COUNT_OF(by_place) ? by_place[place] : has_hardware_parameters(entry) ? -1 : 0;
}

static int interpolation_of(const Expansion *expansion)
{
    const Entry *entry = expansion->expander->entry;
    IrValue *const *operands = expansion->call->operands;
    uint64_t number = 0;
    if (expansion->builtin.id == BUILTIN_INPUT)
        return expansion->count > 1 && ir_get_constant(operands[1], &number) && (int32_t)number < 0
                   ? INTERPOLATE_FLAT
                   : 0;
    if (expansion->builtin.id == BUILTIN_INPUT_VECTOR)
        return expansion->count == 1 ? INTERPOLATE_FLAT : 0;
    if (expansion->builtin.variant == INTERPOLATE_MOVE)
        return ir_is_constant(operands[0], FIRST_VERTEX) ? INTERPOLATE_FLAT : -1;
    if (expansion->builtin.variant == INTERPOLATE_SECOND_STEP)
        return interpolation_with(entry, operands[1]);
    return expansion->count > 3 ? interpolation_with(entry, operands[3]) : INTERPOLATE_FLAT;
}

IrValue *expand_attribute(const Expansion *expansion, uint32_t index)
{
    Expander *expander = expansion->expander;
    int interpolation = interpolation_of(expansion);
    void **first = map_place(expander->module->scratch, &expander->attributes, index);
    if (interpolation < 0)
        return expand_refusal(expander, expander->module->vec4,
                              "an attribute can only be flat, or interpolated at the centre or the centroid");
    if (*first && ((const IrValue *)*first)->variant != interpolation)
        return expand_refusal(expander, expander->module->vec4,
                              "this attribute is interpolated in two ways, which is not supported");
    return *first =
               expand_stage_input(expansion->builder, index, expander->module->vec4, (unsigned)interpolation);
}
