/* Where a shader's registers come from and its exports go: buffers in the compute stage, and Locations in the
 * others.
 *
 * Exports are gathered in a private object, which promotion turns into values, and written out at the return.
 * That lets a kill take them back. A compute shader that cannot kill writes them straight to its buffer. */
#include "expand/expander.h"
#include "ir/graphics.h"

enum { COLOUR_TARGETS = 8, PARAMETER_TARGETS = 32 };

static Resource *resource_at(const Expander *expander, uint32_t binding)
{
    return interface_at_binding(&expander->entry->interface, binding);
}

IrValue *expand_stage_input(IrBuilder *builder, uint32_t slot, IrType *type, unsigned interpolation)
{
    return ir_emit(
        builder,
        (IrValue){.op = IR_STAGE_INPUT, .variant = (uint8_t)interpolation, .bits = slot, .type = type});
}

/* A vertex shader's register 0 holds its ids, so its attributes start at register 1. */
static uint32_t first_attribute(const Expander *expander)
{
    return expander->entry->interface.stage == STAGE_VERTEX;
}

IrValue *expand_input_register(Expander *expander, uint32_t index)
{
    IrBuilder *builder = &expander->builder;
    IrModule *module = expander->module;
    if (expander->entry->interface.stage == STAGE_COMPUTE) {
        IrValue *record = expand_record(expander, resource_at(expander, BINDING_INPUT));
        return ir_load(builder, module->vec4, ir_offset(builder, record, (int64_t)index * VEC4_BYTES),
                       VEC4_BYTES);
    }
    if (expander->entry->interface.stage == STAGE_FRAGMENT)
        return expand_fragment_register(expander, index);
    if (index)
        return expand_stage_input(builder, index - first_attribute(expander), module->vec4, 0);
    IrValue *zero = ir_zero(module, module->f32);
    return ir_compose(
        builder, module->vec4,
        (IrValue *[]){ir_from_bits(builder, ir_system_value(builder, SYSTEM_VERTEX_ID, 0), module->f32), zero,
                      zero,
                      ir_from_bits(builder, ir_system_value(builder, SYSTEM_INSTANCE_ID, 0), module->f32)});
}

/* In a graphics stage, the per-lane parameters take one Location each after the registers. */
IrValue *expand_varying(Expander *expander, const Resource *resource, IrType *type)
{
    IrBuilder *builder = &expander->builder;
    const Interface *interface = &expander->entry->interface;
    if (interface->stage == STAGE_COMPUTE)
        return ir_load(builder, type, expand_record(expander, resource), type->alignment);
    if (ir_scalar_bits(type) != 32 || ir_lane_count(type) > 4 || ir_scalar_kind(type) == TYPE_POINTER)
        return expand_refusal(expander, type,
                              "a per-lane parameter of a graphics stage must be one to four floats or i32");
    const Resource *registers = resource_at(expander, BINDING_INPUT);
    uint32_t location = registers ? registers->stride / VEC4_BYTES - first_attribute(expander) : 0;
    for (const Resource *earlier = interface->resources; earlier < resource; earlier++)
        location += earlier->kind == RESOURCE_VARYING;
    IrType *legal = ir_lane_count(type) == 1 ? ir_scalar_type(type) : type;
    IrValue *input = interface->stage == STAGE_FRAGMENT
                         ? expand_fragment_parameter(expander, resource->parameter, location, legal)
                         : expand_stage_input(builder, location, legal, 0);
    return ir_reinterpret(builder, input, type);
}

static bool exports_directly(const Entry *entry)
{
    return entry->interface.stage == STAGE_COMPUTE && !entry->has_kill;
}

static IrValue *export_at(IrBuilder *builder, IrValue *exports, uint32_t slot)
{
    return ir_load(builder, builder->module->vec4, ir_offset(builder, exports, (int64_t)slot * VEC4_BYTES),
                   VEC4_BYTES);
}

static void copy_exports(Expander *expander, IrValue *to, IrValue *from)
{
    IrBuilder *builder = &expander->builder;
    for (uint32_t i = 0; i < expander->entry->exports.count; i++) {
        IrValue *value = export_at(builder, from, i);
        ir_store(builder, ir_offset(builder, to, (int64_t)i * VEC4_BYTES), value, VEC4_BYTES);
    }
}

/* Only the address of a private object can be used in another function. */
IrValue *expand_exports(Expander *expander)
{
    return expander->instance && exports_directly(expander->entry)
               ? expand_record(expander, resource_at(expander, BINDING_OUTPUT))
               : expander->exports;
}

void expand_begin_exports(Expander *expander)
{
    const Entry *entry = expander->entry;
    if (!entry->exports.count)
        return;
    if (exports_directly(entry)) {
        expander->exports = expand_record(expander, resource_at(expander, BINDING_OUTPUT));
        return;
    }
    expander->exports =
        expand_private_object(expander, "exports", expander->module->vec4, entry->exports.count, VEC4_BYTES);
    if (entry->interface.stage ==
        STAGE_COMPUTE) /* So that lanes that are not exported keep their contents. */
        copy_exports(expander, expander->exports,
                     expand_record(expander, resource_at(expander, BINDING_OUTPUT)));
}

/* Returns SLOT_END if the stage has no such output. */
static uint32_t slot_of(Stage stage, ExportTarget target)
{
    if (target.kind == EXPORT_REGISTER)
        return target.index < (stage == STAGE_VERTEX ? PARAMETER_TARGETS : COLOUR_TARGETS) ? target.index
                                                                                           : SLOT_END;
    if (stage == STAGE_FRAGMENT && target.kind == EXPORT_PIXEL)
        return target.index < COLOUR_TARGETS        ? target.index
               : target.index == EXPORT_DEPTH_INDEX ? SLOT_DEPTH
                                                    : SLOT_END;
    if (stage == STAGE_VERTEX && target.kind == EXPORT_POSITION && target.index % EXPORT_FIRST_POSITION <= 1)
        return target.index % EXPORT_FIRST_POSITION ? SLOT_POINT_SIZE : SLOT_POSITION;
    return stage == STAGE_VERTEX && target.kind == EXPORT_PARAMETER && target.index < PARAMETER_TARGETS
               ? target.index
               : SLOT_END;
}

/* OpenGL's y points up and its z runs from -w. Vulkan's points down, and runs from 0. */
static IrValue *from_opengl_clip_space(IrBuilder *builder, IrValue *position)
{
    IrValue *lanes[4];
    for (uint32_t i = 0; i < COUNT_OF(lanes); i++)
        lanes[i] = ir_extract(builder, position, i);
    lanes[1] = ir_unary(builder, IR_FNEG, lanes[1]);
    lanes[2] = ir_with_real(builder, IR_FMUL, ir_fadd(builder, lanes[2], lanes[3]), 0.5);
    return ir_compose(builder, position->type, lanes);
}

static void write_outputs(Expander *expander)
{
    static const char *const kinds[EXPORT_KIND_COUNT] = {[EXPORT_PIXEL] = "pixel",
                                                         [EXPORT_POSITION] = "position",
                                                         [EXPORT_PARAMETER] = "parameter",
                                                         [EXPORT_REGISTER] = "register"};
    IrBuilder *builder = &expander->builder;
    const Entry *entry = expander->entry;
    bool is_taken[SLOT_END] = {0};
    for (uint32_t i = 0; i < entry->exports.count; i++) {
        ExportTarget target = entry->exports.items[i];
        uint32_t slot = slot_of(entry->interface.stage, target);
        if (slot == SLOT_END || is_taken[slot])
            fail_at(expander->module->context, entry->symbol->position,
                    "the %s export %u has no output of its own in the %s stage", kinds[target.kind],
                    target.index, interface_stage_words[entry->interface.stage]);
        is_taken[slot] = true;
        IrValue *value = export_at(builder, expander->exports, i);
        value = slot == SLOT_POINT_SIZE || slot == SLOT_DEPTH ? ir_extract(builder, value, 0) : value;
        if (slot == SLOT_POSITION && entry->options.flags & LL2SPV_OPENGL_CLIP_SPACE)
            value = from_opengl_clip_space(builder, value);
        ir_emit(builder, (IrValue){.op = IR_STAGE_OUTPUT, .bits = slot, IR_OPERANDS(value)});
    }
}

void expand_finish_exports(Expander *expander)
{
    if (!expander->exports || exports_directly(expander->entry))
        return;
    if (expander->entry->interface.stage == STAGE_COMPUTE)
        copy_exports(expander, expand_record(expander, resource_at(expander, BINDING_OUTPUT)),
                     expander->exports);
    else
        write_outputs(expander);
}
