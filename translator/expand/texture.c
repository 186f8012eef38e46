/* R600's texture operands in Vulkan's form. */
#include "entry/shader.h"
#include "expand/expander.h"
#include "ir/graphics.h"

static IrValue *negated_if(IrBuilder *builder, IrValue *condition, IrValue *x)
{
    return ir_select(builder, condition, ir_unary(builder, IR_FNEG, x), x);
}

/* The largest magnitude picks the face. Ties prefer z, then y. */
static IrValue *expand_cube(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *v[3];
    IrValue *size[3];
    for (uint32_t i = 0; i < 3; i++) {
        v[i] = ir_lane(builder, expansion->arguments[expansion->count == 1 ? 0 : i], i);
        size[i] = ir_unary(builder, IR_FABS, v[i]);
    }
    IrValue *is_z =
        ir_and(builder, ir_fcmp(builder, IR_GE, size[2], size[0]), ir_fcmp(builder, IR_GE, size[2], size[1]));
    IrValue *is_y = ir_and(builder, ir_not(builder, is_z), ir_fcmp(builder, IR_GE, size[1], size[0]));
    IrValue *major = ir_select(builder, is_z, v[2], ir_select(builder, is_y, v[1], v[0]));
    IrValue *is_back = ir_fcmp_with(builder, IR_LT, major, 0);
    IrValue *axis = ir_select(builder, is_z, ir_word(builder, 4),
                              ir_select(builder, is_y, ir_word(builder, 2), ir_word(builder, 0)));
    IrValue *lanes[] = {
        ir_select(builder, is_y, negated_if(builder, is_back, v[2]), ir_unary(builder, IR_FNEG, v[1])),
        ir_select(
            builder, is_y, v[0],
            negated_if(builder, is_back, ir_select(builder, is_z, v[0], ir_unary(builder, IR_FNEG, v[2])))),
        ir_with_real(builder, IR_FMUL, major, 2),
        ir_cast(builder, IR_UITOFP, ir_add(builder, axis, ir_resize(builder, is_back, 32, false)),
                major->type),
    };
    return expansion->count == 1 ? ir_compose(builder, expansion->result, lanes)
                                 : lanes[expansion->builtin.variant];
}
EXPANDER(CUBE, expand_cube);

typedef struct Sampling {
    IrBuilder *builder;
    TextureAccess access;
    Resource *texture;
    IrValue *operands[TEXTURE_OPERAND_COUNT];
} Sampling;

static bool is_cube(const Sampling *sampling)
{
    return sampling->access.shape == TEXTURE_CUBE || sampling->access.shape == TEXTURE_CUBE_ARRAY;
}

static bool is_array(const Sampling *sampling)
{
    return texture_is_array(sampling->access.shape);
}

static IrValue *vector_of(IrBuilder *builder, IrValue **lanes, uint32_t count)
{
    return count == 1 ? lanes[0]
                      : ir_compose(builder, ir_vector_type(builder->module, lanes[0]->type, count), lanes);
}

static IrValue *emit_texture(const Sampling *sampling, TextureOperation operation, IrType *type,
                             IrValue *level)
{
    IrValue *operands[TEXTURE_OPERAND_COUNT];
    for (uint32_t i = 0; i < TEXTURE_OPERAND_COUNT; i++)
        operands[i] = sampling->operands[i] && !ir_texture_is_query(operation)
                          ? sampling->operands[i]
                          : ir_word(sampling->builder, 0);
    operands[TEXTURE_LOD] = level;
    return ir_emit(sampling->builder, (IrValue){.op = IR_TEXTURE,
                                                .variant = (uint8_t)operation,
                                                .type = type,
                                                .detail = sampling->texture,
                                                .operands = operands,
                                                .operand_count = TEXTURE_OPERAND_COUNT});
}

static IrValue *query_size(const Sampling *sampling)
{
    IrModule *module = sampling->builder->module;
    uint32_t count = sampling->access.dimensions + is_array(sampling);
    return emit_texture(sampling, TEXTURE_SIZE,
                        count == 1 ? module->i32 : ir_vector_type(module, module->i32, count),
                        ir_word(sampling->builder, 0));
}

static IrValue *expand_size(const Sampling *sampling, IrValue *level)
{
    IrBuilder *builder = sampling->builder;
    IrValue *size = query_size(sampling);
    IrValue *zero = ir_word(builder, 0);
    IrValue *lanes[] = {zero, zero, zero, emit_texture(sampling, TEXTURE_LEVEL_COUNT, zero->type, zero)};
    for (uint32_t i = 0; i < ir_lane_count(size->type); i++)
        lanes[i] = ir_lane(builder, size, i);
    /* Lavapipe 22 answers for one invocation's level, so the size of a level is worked out from that of the
     * first. */
    for (uint32_t i = 0; i < sampling->access.dimensions; i++)
        lanes[i] = ir_with(builder, IR_UMAX, ir_binary(builder, IR_LSHR, lanes[i], level), 1);
    return ir_from_bits(builder, vector_of(builder, lanes, 4), builder->module->f32);
}

/* The lanes of a coordinate or gradient that lie within a layer, normalised. */
static void normalize_lanes(const Sampling *sampling, IrValue *vector, IrValue **lanes)
{
    IrBuilder *builder = sampling->builder;
    for (uint32_t i = 0; i < sampling->access.dimensions; i++) {
        lanes[i] = ir_lane(builder, vector, i);
        if (sampling->access.is_in_texels[i] && sampling->access.operation != TEXTURE_FETCH &&
            !is_cube(sampling)) {
            IrValue *extent = ir_lane(builder, query_size(sampling), i);
            lanes[i] = ir_fdiv(builder, lanes[i], ir_cast(builder, IR_UITOFP, extent, lanes[i]->type));
        }
    }
}

/* Undoes expand_cube() and the shader's scaling: from (s, t, face + 8 * layer) to a direction and a layer. */
static void to_direction(IrBuilder *builder, IrValue **lanes)
{
    IrValue *across = ir_with_real(builder, IR_FSUB, lanes[0], 1.5);
    IrValue *down = ir_with_real(builder, IR_FSUB, lanes[1], 1.5);
    IrValue *up = ir_unary(builder, IR_FNEG, down);
    IrValue *code = ir_cast(builder, IR_FPTOUI, ir_unary(builder, IR_RINT, lanes[2]), builder->module->i32);
    IrValue *face = ir_with(builder, IR_UMIN, ir_with(builder, IR_AND, code, 7), 5);
    IrValue *is_back = ir_resize(builder, face, 1, false);
    IrValue *is_x = ir_icmp_with(builder, IR_LT, face, 2);
    IrValue *is_z = ir_icmp_with(builder, IR_GE, face, 4);
    IrValue *major = negated_if(builder, is_back, ir_real_like(builder, across, 0.5));
    IrValue *mirrored = negated_if(builder, is_back, across);
    lanes[0] = ir_select(builder, is_x, major, ir_select(builder, is_z, mirrored, across));
    lanes[1] = ir_select(builder, ir_or(builder, is_x, is_z), up, major);
    lanes[2] = ir_select(
        builder, is_z, major,
        ir_select(builder, is_x, ir_unary(builder, IR_FNEG, mirrored), negated_if(builder, is_back, down)));
    lanes[3] = ir_cast(builder, IR_UITOFP, ir_with(builder, IR_LSHR, code, 3), across->type);
}

static void prepare_coordinate(Sampling *sampling, IrValue *coordinate)
{
    IrBuilder *builder = sampling->builder;
    const TextureAccess *access = &sampling->access;
    IrValue **lanes = ir_values(builder, 4);
    normalize_lanes(sampling, coordinate, lanes);
    if (access->layer_lane >= 0)
        lanes[access->dimensions] = ir_lane(builder, coordinate, (uint32_t)access->layer_lane);
    if (is_cube(sampling))
        to_direction(builder, lanes);
    sampling->operands[TEXTURE_COORDINATE] =
        vector_of(builder, lanes, access->dimensions + is_cube(sampling) + is_array(sampling));
    if (access->reference_lane >= 0)
        sampling->operands[TEXTURE_REFERENCE] =
            ir_lane(builder, coordinate, (uint32_t)access->reference_lane);
    for (uint32_t i = 0; i < access->dimensions; i++)
        lanes[i] = ir_word(builder, access->offsets[i]);
    sampling->operands[TEXTURE_OFFSET] = vector_of(builder, lanes, access->dimensions);
}

static IrValue *gradient(const Sampling *sampling, IrValue *vector)
{
    IrValue **lanes = ir_values(sampling->builder, 3);
    normalize_lanes(sampling, vector, lanes);
    return vector_of(sampling->builder, lanes, sampling->access.dimensions);
}

static IrValue *expand_texture(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrModule *module = builder->module;
    const Entry *entry = expansion->expander->entry;
    Sampling sampling = {.builder = builder,
                         .access = shader_decode_texture(entry, &expansion->builtin, expansion->call)};
    const TextureAccess *access = &sampling.access;
    sampling.texture = interface_at_binding(&entry->interface, BINDING_TEXTURES + access->texture);

    TextureOperation operation = access->operation;
    IrType *lane_type = operation == TEXTURE_FETCH || operation == TEXTURE_SIZE ? module->i32 : module->f32;
    IrValue *coordinate =
        ir_reinterpret(builder, expansion->arguments[0], ir_vector_type(module, lane_type, 4));
    IrValue *level = access->level_lane < 0 ? ir_zero(module, lane_type)
                                            : ir_lane(builder, coordinate, (uint32_t)access->level_lane);
    if (operation == TEXTURE_SIZE)
        return expand_size(&sampling, level);

    prepare_coordinate(&sampling, coordinate);
    if (operation == TEXTURE_GRADIENT) {
        sampling.operands[TEXTURE_GRADIENT_X] = gradient(&sampling, expansion->arguments[access->gradient_x]);
        sampling.operands[TEXTURE_GRADIENT_Y] = gradient(&sampling, expansion->arguments[access->gradient_y]);
    }
    /* Only fragments have neighbours. Elsewhere the implicit level is 0, so a bias is the level itself. */
    if (entry->interface.stage != STAGE_FRAGMENT &&
        (operation == TEXTURE_SAMPLE || operation == TEXTURE_BIAS))
        operation = TEXTURE_LEVEL;
    IrValue *texel =
        emit_texture(&sampling, operation, access->reference_lane >= 0 ? module->f32 : module->vec4, level);
    return ir_broadcast(builder, texel, module->vec4);
}
EXPANDER(TEXTURE, expand_texture);
