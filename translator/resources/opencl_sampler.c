#include "resources/opencl_sampler.h"

typedef struct Sampler {
    const Image *image;
    IrBuilder *builder;
    IrType *channel;
    uint32_t dimensions;
    IrValue *extents[3];
    IrValue *layer;
    /* Each is a constant if the sampler is. */
    IrValue *is_normalized, *is_linear, *has_border, *repeats, *mirrors;
} Sampler;

/* A place along one axis. */
typedef struct Index {
    IrValue *clamped;
    IrValue *is_outside; /* So that it reads the border, if there is one. */
} Index;

static IrValue *has_bits(IrBuilder *builder, IrValue *sampler, uint32_t mask, uint32_t wanted)
{
    uint64_t bits = 0;
    if (ir_get_constant(sampler, &bits))
        return ir_constant(builder->module, builder->module->i1, (bits & mask) == wanted);
    return ir_icmp_with(builder, IR_EQ, ir_with(builder, IR_AND, sampler, mask), wanted);
}

static bool may_hold(const IrValue *condition)
{
    return !ir_is_constant(condition, 0);
}

static IrValue *choose(IrBuilder *builder, IrValue *condition, IrValue *if_true, IrValue *if_false)
{
    return ir_is_constant(condition, 1) ? if_true : ir_select(builder, condition, if_true, if_false);
}

static IrValue *clamp_index(IrBuilder *builder, IrValue *index, IrValue *extent)
{
    IrValue *arguments[] = {index, ir_word(builder, 0), ir_with(builder, IR_SUB, extent, 1)};
    return source_builtin(builder, (Builtin){.id = BUILTIN_CLAMP, .is_signed = true}, index->type, 3,
                          arguments);
}

/* Of a whole number. Nothing changes beyond two texels outside an image, so it need not overflow. */
static IrValue *to_index(IrBuilder *builder, IrValue *whole)
{
    IrValue *arguments[] = {whole, ir_real_like(builder, whole, -2), ir_real_like(builder, whole, 0x1p30)};
    IrValue *bounded = source_builtin(builder, (Builtin){.id = BUILTIN_FCLAMP}, whole->type, 3, arguments);
    return ir_cast(builder, IR_FPTOSI, bounded, builder->module->i32);
}

static IrValue *in_texels(const Sampler *sampler, IrValue *s, IrValue *extent)
{
    IrBuilder *builder = sampler->builder;
    IrValue *u = s;
    if (may_hold(sampler->repeats))
        u = choose(builder, sampler->repeats, ir_fsub(builder, s, source_apply(builder, BUILTIN_FLOOR, s)),
                   u);
    if (may_hold(sampler->mirrors)) {
        IrValue *turns = source_apply(builder, BUILTIN_RINT, ir_with_real(builder, IR_FMUL, s, 0.5));
        IrValue *rest = ir_fsub(builder, s, ir_with_real(builder, IR_FMUL, turns, 2));
        u = choose(builder, sampler->mirrors, source_apply(builder, BUILTIN_FABS, rest), u);
    }
    if (!may_hold(sampler->is_normalized))
        return u;
    return choose(builder, sampler->is_normalized,
                  ir_fmul(builder, u, ir_cast(builder, IR_UITOFP, extent, u->type)), u);
}

static Index address(const Sampler *sampler, IrValue *index, IrValue *extent)
{
    IrBuilder *builder = sampler->builder;
    if (may_hold(sampler->repeats)) {
        IrValue *raised = ir_select(builder, ir_icmp_with(builder, IR_SLT, index, 0),
                                    ir_add(builder, index, extent), index);
        IrValue *wrapped = ir_select(builder, ir_icmp(builder, IR_SGE, index, extent),
                                     ir_sub(builder, index, extent), raised);
        index = choose(builder, sampler->repeats, wrapped, index);
    }
    IrValue *clamped = clamp_index(builder, index, extent);
    return (Index){clamped, may_hold(sampler->has_border) ? ir_icmp(builder, IR_NE, clamped, index) : NULL};
}

/* It is transparent, unless the format has no alpha. */
static IrValue *border_colour(const Sampler *sampler)
{
    IrBuilder *builder = sampler->builder;
    IrValue *zero = ir_zero(builder->module, sampler->channel);
    IrValue *one =
        zero->type->kind == TYPE_FLOAT ? ir_real_like(builder, zero, 1) : ir_like(builder, zero, 1);
    IrValue *has_alpha = ir_icmp_with(
        builder, IR_EQ, image_format_field(sampler->image, FORMAT_CHANNELS_SHIFT), TEXEL_CHANNELS);
    return source_compose(builder, ir_vector_type(builder->module, zero->type, TEXEL_CHANNELS),
                          (IrValue *[]){zero, zero, zero, ir_select(builder, has_alpha, zero, one)});
}

static IrValue *read_texel(const Sampler *sampler, const Index indices[3])
{
    IrBuilder *builder = sampler->builder;
    Texel texel = {.at = {NULL, sampler->layer, sampler->layer}};
    for (uint32_t axis = 0; axis < sampler->dimensions; axis++)
        texel.at[axis] = indices[axis].clamped;
    IrValue *colour = image_fetch_inside(sampler->image, texel, sampler->channel);
    if (!may_hold(sampler->has_border))
        return colour;
    IrValue *is_outside = indices[0].is_outside;
    for (uint32_t axis = 1; axis < sampler->dimensions; axis++)
        is_outside = ir_or(builder, is_outside, indices[axis].is_outside);
    return ir_select(builder, ir_and(builder, is_outside, sampler->has_border), border_colour(sampler),
                     colour);
}

static IrValue *read_nearest(const Sampler *sampler, IrValue *const *places)
{
    IrBuilder *builder = sampler->builder;
    Index indices[3] = {0};
    for (uint32_t axis = 0; axis < sampler->dimensions; axis++) {
        IrValue *index = places[axis];
        if (index->type->kind == TYPE_FLOAT)
            index = to_index(builder, source_apply(builder, BUILTIN_FLOOR, index));
        indices[axis] = address(sampler, index, sampler->extents[axis]);
    }
    return read_texel(sampler, indices);
}

static IrValue *weigh(IrBuilder *builder, IrValue *colour, IrValue *weight)
{
    return ir_fmul(builder, colour,
                   source_compose(builder, colour->type, (IrValue *[]){weight, weight, weight, weight}));
}

/* Bit n of a corner's number says whether it is the second texel along axis n. */
static IrValue *read_linear(const Sampler *sampler, IrValue *const *places)
{
    IrBuilder *builder = sampler->builder;
    Index sides[2][3] = {0};
    IrValue *shares[3] = {0};
    for (uint32_t axis = 0; axis < sampler->dimensions; axis++) {
        IrValue *from_centre = ir_with_real(builder, IR_FSUB, places[axis], 0.5);
        IrValue *whole = source_apply(builder, BUILTIN_FLOOR, from_centre);
        IrValue *first = to_index(builder, whole);
        shares[axis] = ir_fsub(builder, from_centre, whole);
        sides[0][axis] = address(sampler, first, sampler->extents[axis]);
        sides[1][axis] = address(sampler, ir_with(builder, IR_ADD, first, 1), sampler->extents[axis]);
    }
    IrValue *corners[8] = {0};
    for (uint32_t i = 0; i < 1U << sampler->dimensions; i++)
        corners[i] =
            read_texel(sampler, (Index[]){sides[i & 1][0], sides[i >> 1 & 1][1], sides[i >> 2 & 1][2]});
    for (uint32_t axis = sampler->dimensions; axis-- > 0;) {
        IrValue *rest = ir_fsub(builder, ir_real_like(builder, shares[axis], 1), shares[axis]);
        for (uint32_t i = 0; i < 1U << axis; i++)
            corners[i] = ir_fadd(builder, weigh(builder, corners[i], rest),
                                 weigh(builder, corners[i + (1U << axis)], shares[axis]));
    }
    return corners[0];
}

static IrValue *filter(const Sampler *sampler, IrValue *const *places)
{
    IrBuilder *builder = sampler->builder;
    if (!may_hold(sampler->is_linear) || sampler->channel->kind != TYPE_FLOAT ||
        places[0]->type->kind != TYPE_FLOAT)
        return read_nearest(sampler, places);
    if (ir_is_constant(sampler->is_linear, 1))
        return read_linear(sampler, places);
    SourceGuard guard = source_begin_guard(builder, sampler->is_linear);
    source_otherwise(builder, &guard, read_linear(sampler, places));
    return source_end_guard(builder, guard, read_nearest(sampler, places));
}

IrValue *opencl_sample(const Image *image, IrValue *sampler, IrValue *const *coordinates, IrType *channel)
{
    IrBuilder *builder = image->builder;
    Sampler state = {.image = image,
                     .builder = builder,
                     .channel = channel,
                     .dimensions = texture_dimensions(image->use.shape)};
    state.is_normalized = has_bits(builder, sampler, SAMPLER_NORMALIZED, SAMPLER_NORMALIZED);
    state.is_linear = has_bits(builder, sampler, SAMPLER_LINEAR, SAMPLER_LINEAR);
    state.has_border = has_bits(builder, sampler, SAMPLER_ADDRESSING, SAMPLER_BORDER);
    state.repeats = has_bits(builder, sampler, SAMPLER_ADDRESSING, SAMPLER_REPEAT);
    state.mirrors = has_bits(builder, sampler, SAMPLER_ADDRESSING, SAMPLER_MIRROR);

    IrValue *size = image_size(image, NULL);
    bool is_float = coordinates[0]->type->kind == TYPE_FLOAT;
    IrValue *places[3] = {coordinates[0]};
    for (uint32_t axis = 0; axis < state.dimensions; axis++) {
        state.extents[axis] = source_member(builder, size, axis);
        places[axis] =
            is_float ? in_texels(&state, coordinates[axis], state.extents[axis]) : coordinates[axis];
    }
    if (texture_is_array(image->use.shape)) {
        IrValue *layer = coordinates[state.dimensions];
        layer = is_float ? to_index(builder, source_apply(builder, BUILTIN_RINT, layer)) : layer;
        state.layer = clamp_index(builder, layer, source_member(builder, size, state.dimensions));
    }
    return filter(&state, places);
}
