/* AMD's shader intrinsics. */
#include "entry/shader.h"

#include "expand/expander.h"
#include "support/text.h"

static Stage stage_of(const Expansion *expansion)
{
    return expansion->expander->entry->interface.stage;
}

static IrValue *expand_input(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    uint32_t first = shader_decode_input(expansion->expander->entry, &expansion->builtin, expansion->call);
    bool is_varying = stage_of(expansion) == STAGE_FRAGMENT && shader_reads_attribute(&expansion->builtin);
    IrPiece whole = {is_varying ? expand_attribute(expansion, first / 4)
                                : expand_input_register(expansion->expander, first / 4),
                     0};
    return ir_gather(builder, &whole, 1, 32 * (int64_t)(first % 4), expansion->result);
}
EXPANDER(INPUT, expand_input);
EXPANDER(INPUT_VECTOR, expand_input);
EXPANDER(INTERPOLATE, expand_input);

static IrValue *expand_constant_load(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    const Entry *entry = expansion->expander->entry;
    Resource *buffer = interface_at_binding(
        &entry->interface, BINDING_CONSTANTS + shader_decode_descriptor(entry, expansion->call).buffer);
    return ir_load(
        builder, expansion->result,
        ir_index(builder, expand_resource(expansion->expander, buffer), expansion->arguments[1], 1), 4);
}
EXPANDER(CONSTANT_LOAD, expand_constant_load);

static IrValue *exported_lane(const Expansion *expansion, const Export *export, uint32_t lane)
{
    IrBuilder *builder = expansion->builder;
    IrPiece argument = {expansion->arguments[export->lanes[lane].argument], 0};
    uint32_t bits = export->is_compressed ? 16 : 32;
    IrValue *value = ir_gather(builder, &argument, 1, (int64_t)bits * export->lanes[lane].part,
                               ir_float_type(builder->module, bits));
    return ir_resize_float(builder, value, 32);
}

/* Whether the source leaves that lane undefined, or, if that will do, sets it to zero. */
static bool is_blank(const Expansion *expansion, const Export *export, uint32_t lane, bool takes_zero)
{
    const IrValue *value = expansion->call->operands[export->lanes[lane].argument];
    uint32_t part = export->lanes[lane].part;
    for (int depth = 0;
         depth < LIMIT_NESTING && value->op == IR_INSERT_ELEMENT && value->operands[2]->op == IR_CONSTANT;
         depth++)
        value = value->operands[value->operands[2]->bits == part];
    if (value->op == IR_COMPOSE && !export->is_compressed)
        value = value->operands[part];
    return value->op == IR_UNDEF || (takes_zero && ir_is_constant(value, 0));
}

/* A graphics stage has outputs for only the first lane of these two targets. Returns NULL if that is enough.
 * R600 has no mask with which to leave a lane out. Later chips export clip distances with a full one,
 * whatever is defined. */
static const char *what_is_lost(const Expansion *expansion, const Export *export)
{
    static const char *const beside_depth[] = {NULL, "a stencil export", "a sample mask",
                                               "a coverage export"};
    ExportTarget target = export->target;
    bool is_depth = target.kind == EXPORT_PIXEL && target.index == EXPORT_DEPTH_INDEX;
    bool is_point_size = target.kind == EXPORT_POSITION && target.index % EXPORT_FIRST_POSITION == 1;
    bool has_mask = expansion->builtin.id != BUILTIN_EXPORT_R600;
    bool mask_decides = has_mask && (is_point_size || !(export->mask & 1));
    for (uint32_t lane = 1; (is_depth || is_point_size) && lane < COUNT_OF(beside_depth); lane++) {
        if (export->mask >> lane & 1 && (mask_decides || !is_blank(expansion, export, lane, !has_mask)))
            return is_depth ? beside_depth[lane] : "an export of clip distances, a layer or a viewport";
    }
    return NULL;
}

static IrValue *expand_export(const Expansion *expansion)
{
    Expander *expander = expansion->expander;
    IrBuilder *builder = expansion->builder;
    Export export;
    shader_decode_export(expander->entry, &expansion->builtin, expansion->call, &export);
    if (!export.mask)
        return ir_nothing(builder);
    bool is_stream = export.stream >= 0;
    const char *lost =
        is_stream || stage_of(expansion) == STAGE_COMPUTE ? NULL : what_is_lost(expansion, &export);
    if (lost)
        return expand_refusal(
            expander, expansion->result,
            text_format(expander->module->scratch, "%s is supported only in the compute stage", lost));
    IrValue *address =
        is_stream ? expand_record(expander, interface_at_binding(&expander->entry->interface,
                                                                 BINDING_STREAMS + (uint32_t) export.stream))
                  : expand_exports(expander);
    address =
        ir_offset(builder, address,
                  is_stream ? export.offset : VEC4_BYTES * entry_export_slot(expander->entry, export.target));

    IrValue *lanes[4];
    for (uint32_t i = 0; i < COUNT_OF(lanes); i++) {
        lanes[i] = export.mask >> i & 1 ? exported_lane(expansion, &export, i) : NULL;
        if (lanes[i] && export.mask != 15)
            ir_store(builder, ir_offset(builder, address, 4 * (int64_t)i), lanes[i], 4);
    }
    if (export.mask == 15)
        ir_store(builder, address, ir_compose(builder, builder->module->vec4, lanes), 4);
    return ir_nothing(builder);
}
EXPANDER(EXPORT_R600, expand_export);
EXPANDER(EXPORT_REGISTER, expand_export);
EXPANDER(EXPORT_DEPTH, expand_export);
EXPANDER(EXPORT_SI, expand_export);
EXPANDER(EXPORT_AMDGCN, expand_export);
EXPANDER(EXPORT_STREAM, expand_export);

static IrValue *expand_kill(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *x = expansion->count ? expansion->arguments[0] : ir_zero(builder->module, builder->module->i1);
    if (stage_of(expansion) == STAGE_VERTEX)
        return expand_refusal(expansion->expander, expansion->result, "a vertex shader cannot kill");
    IrBlock *alive = ir_begin_if(builder, x->type->kind == TYPE_FLOAT ? ir_fcmp_with(builder, IR_LT, x, 0)
                                                                      : ir_not(builder, x));
    if (stage_of(expansion) == STAGE_FRAGMENT)
        ir_end(builder, EXIT_DISCARD);
    else
        ir_jump(builder, expansion->expander->end, 0, NULL);
    builder->block = alive;
    return ir_nothing(builder);
}
EXPANDER(KILL, expand_kill);

static IrValue *expand_derivative(const Expansion *expansion)
{
    if (stage_of(expansion) != STAGE_FRAGMENT)
        return ir_zero(expansion->builder->module, expansion->result);
    return ir_operate(expansion->builder, IR_DERIVATIVE, expansion->builtin.variant, 1, expansion->arguments);
}
EXPANDER(DERIVATIVE, expand_derivative);
