/* Sampling. The device does all of it where Vulkan has the operation with no optional feature. Otherwise the
 * level of detail is worked out here, and the device samples whole levels. */
#include <spirv/unified1/GLSL.std.450.h>

#include "expand/texture.h"
#include "support/number.h"

enum { LEAST_OFFSET = -8, MOST_OFFSET = 7 }; /* That every device takes. */

enum { PAST_ALL_LEVELS = 32 };

typedef struct Point {
    const Sampling *sampling;
    const TextureAccess *access;
    IrBuilder *builder;
    IrValue *at[3];      /* Within a layer or a face, normalised. */
    IrValue *offsets[3]; /* Floats, in texels. */
} Point;

static IrValue *lane(const Point *point, int number)
{
    return texture_address_lane(point->sampling, number, point->builder->module->f32);
}

static IrValue *real(const Point *point, double value)
{
    return ir_real_like(point->builder, ir_zero(point->builder->module, point->builder->module->f32), value);
}

/* `level` is NULL for the first. */
static IrValue *extent(const Point *point, uint32_t axis, IrValue *level)
{
    IrBuilder *builder = point->builder;
    return ir_cast(builder, IR_UITOFP,
                   texture_extent_of(point->sampling, axis, level ? level : ir_word(builder, 0)),
                   builder->module->f32);
}

static IrValue *normalize(const Point *point, uint32_t axis, IrValue *distance)
{
    bool is_in_texels = point->access->is_in_texels[axis] && !texture_is_cube(point->access->shape);
    return is_in_texels ? ir_fdiv(point->builder, distance, extent(point, axis, NULL)) : distance;
}

static IrValue *offset_along(const Point *point, uint32_t axis)
{
    IrBuilder *builder = point->builder;
    if (point->access->offsets_lane < 0)
        return real(point, point->access->offsets[axis]);
    IrValue *packed =
        texture_address_lane(point->sampling, point->access->offsets_lane, builder->module->i32);
    IrValue *on_top = ir_with(builder, IR_SHL, packed, 32 - OFFSET_BITS - 8 * (int64_t)axis);
    return ir_cast(builder, IR_SITOFP, ir_with(builder, IR_ASHR, on_top, 32 - OFFSET_BITS),
                   builder->module->f32);
}

/* As Vulkan's ConstOffset, or NULL if that cannot say them. */
static IrValue *constant_offsets(const Point *point)
{
    IrValue **lanes = ir_values(point->builder, 3);
    for (uint32_t axis = 0; axis < point->access->dimensions; axis++) {
        uint64_t bits = 0;
        if (!ir_get_constant(point->offsets[axis], &bits))
            return NULL;
        double offset = float_decode(bits, 32);
        if (offset < LEAST_OFFSET || offset > MOST_OFFSET || offset != (int)offset)
            return NULL;
        lanes[axis] = ir_word(point->builder, (int64_t)offset);
    }
    return texture_vector(point->builder, lanes, point->access->dimensions);
}

static IrValue *coordinate(const Point *point, IrValue *const *at)
{
    const TextureAccess *access = point->access;
    IrValue *lanes[] = {at[0], at[1], at[2], NULL};
    if (access->layer_lane >= 0)
        lanes[access->dimensions] = lane(point, access->layer_lane);
    if (texture_is_cube(access->shape))
        cube_to_direction(point->builder, lanes);
    return texture_vector(point->builder, lanes,
                          access->dimensions + texture_is_cube(access->shape) +
                              texture_is_array(access->shape));
}

/* `operands` has any others. */
static IrValue *sample_at(const Point *point, IrValue *const *at, TextureOperation operation,
                          IrValue **operands)
{
    operands[TEXTURE_COORDINATE] = coordinate(point, at);
    if (point->access->reference_lane >= 0)
        operands[TEXTURE_REFERENCE] = lane(point, point->access->reference_lane);
    return texture_emit(point->sampling, operation, operands);
}

static IrValue *gradient(const Point *point, uint32_t direction, uint32_t axis)
{
    TextureGradient place = point->access->gradients[direction];
    IrBuilder *builder = point->builder;
    IrPiece vector = {point->sampling->expansion->arguments[place.argument], 0};
    return normalize(point, axis,
                     ir_gather(builder, &vector, 1, 32 * (int64_t)(place.lane + axis), builder->module->f32));
}

static IrValue *gradient_vector(const Point *point, uint32_t direction)
{
    IrValue **lanes = ir_values(point->builder, 3);
    for (uint32_t axis = 0; axis < point->access->dimensions; axis++)
        lanes[axis] = gradient(point, direction, axis);
    return texture_vector(point->builder, lanes, point->access->dimensions);
}

static IrValue *larger_of(IrBuilder *builder, IrValue *a, IrValue *b)
{
    return ir_select(builder, ir_fcmp(builder, IR_GT, a, b), a, b);
}

static IrValue *smaller_of(IrBuilder *builder, IrValue *a, IrValue *b)
{
    return ir_select(builder, ir_fcmp(builder, IR_LT, a, b), a, b);
}

/* A gradient of zero must not get as far as the logarithm. */
static IrValue *level_from_gradients(const Point *point)
{
    IrBuilder *builder = point->builder;
    IrValue *longest = real(point, 0x1p-64);
    for (uint32_t direction = 0; direction < 2; direction++) {
        IrValue *square = real(point, 0);
        for (uint32_t axis = 0; axis < point->access->dimensions; axis++) {
            IrValue *term = gradient(point, direction, axis);
            term = ir_fmul(builder, term, extent(point, axis, NULL));
            square = ir_fadd(builder, square, ir_fmul(builder, term, term));
        }
        longest = larger_of(builder, square, longest);
    }
    IrValue *logarithm = ir_emit(builder, (IrValue){.op = IR_HARDWARE_MATH,
                                                    .bits = GLSLstd450Log2,
                                                    .type = longest->type,
                                                    IR_OPERANDS(longest)});
    return ir_with_real(builder, IR_FMUL, logarithm, 0.5);
}

/* Only fragments have neighbours. Elsewhere the implicit level is 0, so a bias is the level itself. */
static bool has_implicit_level(const Point *point)
{
    return point->access->operation <= TEXTURE_BIAS &&
           point->sampling->expansion->expander->entry->interface.stage == STAGE_FRAGMENT;
}

static IrValue *level_of_detail(const Point *point)
{
    IrBuilder *builder = point->builder;
    const TextureAccess *access = point->access;
    IrValue *level =
        access->operation == TEXTURE_GRADIENT ? level_from_gradients(point) : lane(point, access->level_lane);
    if (has_implicit_level(point)) {
        IrValue *operands[TEXTURE_OPERAND_COUNT] = {coordinate(point, point->at)};
        if (texture_is_array(access->shape)) /* It takes no layer. */
            operands[TEXTURE_COORDINATE] =
                ir_reinterpret(builder, operands[TEXTURE_COORDINATE],
                               ir_lane_count(operands[TEXTURE_COORDINATE]->type) == 2
                                   ? builder->module->f32
                                   : ir_vector_type(builder->module, builder->module->f32,
                                                    operands[TEXTURE_COORDINATE]->type->count - 1));
        level = ir_fadd(builder, ir_lane(builder, texture_emit(point->sampling, TEXTURE_DETAIL, operands), 1),
                        level);
    }
    return access->least_level_lane < 0 ? level
                                        : larger_of(builder, level, lane(point, access->least_level_lane));
}

/* The device chooses the levels, and applies the offsets. */
static IrValue *sample_natively(const Point *point, IrValue *offsets)
{
    const TextureAccess *access = point->access;
    IrValue *operands[TEXTURE_OPERAND_COUNT] = {[TEXTURE_OFFSET] = offsets};
    TextureOperation operation = access->operation;
    bool takes_gradients = operation == TEXTURE_GRADIENT && !texture_is_cube(access->shape);
    if (access->least_level_lane >= 0 || !(takes_gradients || has_implicit_level(point)))
        operation = TEXTURE_LEVEL;
    for (uint32_t direction = 0; operation == TEXTURE_GRADIENT && direction < 2; direction++)
        operands[TEXTURE_GRADIENT_X + direction] = gradient_vector(point, direction);
    operands[TEXTURE_LOD] =
        operation == TEXTURE_LEVEL ? level_of_detail(point) : lane(point, access->level_lane);
    if (operation == TEXTURE_LEVEL && texture_is_cube(access->shape)) /* Lavapipe overflows on a huge one. */
        operands[TEXTURE_LOD] =
            smaller_of(point->builder, operands[TEXTURE_LOD], real(point, PAST_ALL_LEVELS));
    return sample_at(point, point->at, operation, operands);
}

/* The point with its offsets, which are in texels of that level. */
static void move_point(const Point *point, IrValue *level, IrValue **at)
{
    IrBuilder *builder = point->builder;
    for (uint32_t axis = 0; axis < point->access->dimensions; axis++)
        at[axis] = ir_is_constant(point->offsets[axis], 0)
                       ? point->at[axis]
                       : ir_fadd(builder, point->at[axis],
                                 ir_fdiv(builder, point->offsets[axis], extent(point, axis, level)));
}

static IrValue *level_number(const Point *point, IrValue *whole_level)
{
    return ir_cast(point->builder, IR_FPTOUI, whole_level, point->builder->module->i32);
}

static IrValue *sample_level(const Point *point, IrValue *whole_level)
{
    IrValue *at[3] = {0};
    move_point(point, level_number(point, whole_level), at);
    return sample_at(point, at, TEXTURE_LEVEL,
                     (IrValue *[TEXTURE_OPERAND_COUNT]){[TEXTURE_LOD] = whole_level});
}

static IrValue *within_levels(const Point *point, IrValue *level)
{
    IrBuilder *builder = point->builder;
    IrValue *count = texture_measure(builder, point->sampling->image, TEXTURE_LEVEL_COUNT, 1);
    IrValue *last = ir_cast(builder, IR_UITOFP, ir_with(builder, IR_SUB, count, 1), level->type);
    return smaller_of(builder, larger_of(builder, level, real(point, 0)), last);
}

static IrValue *nearest_level(IrBuilder *builder, IrValue *level)
{
    return ir_with_real(builder, IR_FSUB,
                        ir_unary(builder, IR_CEIL, ir_with_real(builder, IR_FADD, level, 0.5)), 1);
}

static IrValue *sample_between_levels(const Point *point, IrValue *level)
{
    IrBuilder *builder = point->builder;
    const Sampling *sampling = point->sampling;
    if (sampling->image->texel_type != TEXEL_FLOAT)
        return sample_level(point, nearest_level(builder, level));
    IrValue *bits = texture_host_word(sampling->expansion->expander, sampling->sampler);
    IrValue *blends = ir_icmp_with(builder, IR_NE, ir_with(builder, IR_AND, bits, SAMPLER_LINEAR), 0);
    level = ir_select(builder, blends, level, nearest_level(builder, level));
    IrValue *lower = ir_unary(builder, IR_FLOOR, level);
    IrValue *first = sample_level(point, lower);
    IrValue *second = sample_level(point, ir_unary(builder, IR_CEIL, level));
    IrValue *share = ir_broadcast(builder, ir_fsub(builder, level, lower), first->type);
    IrValue *blend = ir_fadd(builder, first, ir_fmul(builder, share, ir_fsub(builder, second, first)));
    return ir_select(builder, ir_fcmp_with(builder, IR_GT, share, 0), blend, first);
}

static IrValue *gather_from_first_level(const Point *point)
{
    IrValue *at[3] = {0};
    move_point(point, NULL, at);
    IrValue *operands[TEXTURE_OPERAND_COUNT] = {[TEXTURE_LOD] =
                                                    ir_word(point->builder, point->access->channel)};
    return sample_at(point, at, point->access->compares ? TEXTURE_GATHER_COMPARISONS : TEXTURE_GATHER,
                     operands);
}

/* Vulkan gathers from the first level alone, so this samples the centres of the four texels. */
static IrValue *gather_from_level(const Point *point, IrValue *whole_level)
{
    static const uint8_t corners[TEXEL_CHANNELS][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    IrBuilder *builder = point->builder;
    IrValue *centres[2][2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        IrValue *size = extent(point, axis, level_number(point, whole_level));
        IrValue *place = ir_fadd(builder, ir_fmul(builder, point->at[axis], size), point->offsets[axis]);
        IrValue *first = ir_unary(builder, IR_FLOOR, ir_with_real(builder, IR_FSUB, place, 0.5));
        for (uint32_t side = 0; side < 2; side++)
            centres[axis][side] = ir_fdiv(builder, ir_with_real(builder, IR_FADD, first, side + 0.5), size);
    }
    IrValue *lanes[TEXEL_CHANNELS];
    for (uint32_t i = 0; i < TEXEL_CHANNELS; i++) {
        IrValue *at[3] = {centres[0][corners[i][0]], centres[1][corners[i][1]]};
        IrValue *operands[TEXTURE_OPERAND_COUNT] = {[TEXTURE_LOD] = whole_level};
        lanes[i] = ir_lane(builder, sample_at(point, at, TEXTURE_LEVEL, operands), point->access->channel);
    }
    return texture_vector(builder, lanes, TEXEL_CHANNELS);
}

static IrValue *sample_by_levels(const Point *point)
{
    IrValue *level = level_of_detail(point);
    if (ir_is_constant(level, 0))
        return point->access->gathers ? gather_from_first_level(point) : sample_level(point, level);
    level = within_levels(point, level);
    return point->access->gathers ? gather_from_level(point, nearest_level(point->builder, level))
                                  : sample_between_levels(point, level);
}

IrValue *texture_sample(const Sampling *sampling)
{
    const TextureAccess *access = &sampling->access;
    Point point = {.sampling = sampling, .access = access, .builder = sampling->builder};
    for (uint32_t axis = 0; axis < access->dimensions; axis++) {
        point.at[axis] = normalize(&point, axis, lane(&point, access->first_lane + (int)axis));
        point.offsets[axis] = offset_along(&point, axis);
    }
    IrValue *offsets = access->gathers ? NULL : constant_offsets(&point);
    if (offsets && !ir_is_constant(offsets, 0) &&
        target_has(sampling->builder->module->target, AVOID_LEVEL_OFFSETS))
        offsets = NULL;
    IrValue *texel = offsets ? sample_natively(&point, offsets) : sample_by_levels(&point);
    return ir_broadcast(sampling->builder, texel, sampling->builder->module->vec4);
}
