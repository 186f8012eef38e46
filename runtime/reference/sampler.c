/* Filtering is linear between the centres of texels and between levels. So over a small box of coordinates
 * its extremes lie on a grid: the ends of each range, and each half texel or whole level in between. */
#include "reference/sampler.h"

#include <float.h>
#include <math.h>

#include "reference/filter.h"

/* Roundings on the way to a texel coordinate, and in blending eight texels and two levels. */
#define COORDINATE_ULPS 8.0
#define BLEND_ULPS 16.0

/* A box that is wider than this many texels, or further out, is not worth bounding. */
#define WIDEST_BOX 3.0
#define FURTHEST_TEXEL 0x1p22

enum { FACE_NUMBERS = 8 }; /* A cube's layer lane is face + 8 * layer. */

typedef struct Colour {
    Real channels[TEXEL_CHANNELS];
} Colour;

typedef struct Span {
    double value, low, high;
} Span;

typedef struct Sampler {
    const Sampling *sampling;
    const TextureAccess *access;
    const Texture *texture;
    bool is_bounded;
    bool is_undefined;
    Probe probe; /* With the slice and the reference. */
} Sampler;

static Span read_span(Sampler *sampler, const Cell *cell)
{
    Real real = real_read(sampler->sampling->arithmetic, cell);
    bool is_finite = !real.may_be_nan && isfinite(real_largest_magnitude(real));
    sampler->is_undefined |= real.is_undefined || !is_finite;
    return is_finite ? (Span){real.value, real.low, real.high} : (Span){0, 0, 0};
}

static Span read_lane(Sampler *sampler, int lane)
{
    return read_span(sampler, &sampler->sampling->coordinate[lane]);
}

static double clamp(double value, double most)
{
    return fmin(fmax(value, 0), most);
}

static void choose_slice(Sampler *sampler)
{
    if (sampler->access->layer_lane < 0)
        return;
    Span lane = read_lane(sampler, sampler->access->layer_lane);
    double slices = sampler->texture->slices;
    double number = rint(lane.value);
    if (!texture_is_cube(sampler->texture->shape)) { /* A tie may go either way. */
        sampler->is_undefined |= sampler->is_bounded && clamp(ceil(lane.low - 0.5), slices - 1) !=
                                                            clamp(floor(lane.high + 0.5), slices - 1);
        sampler->probe.slice = (uint32_t)clamp(number, slices - 1);
        return;
    }
    double layer = floor(number / FACE_NUMBERS);
    double face = number - FACE_NUMBERS * layer;
    sampler->is_undefined |= lane.low != number || lane.high != number || face >= CUBE_FACES || number < 0;
    sampler->probe.slice =
        (uint32_t)(CUBE_FACES * clamp(layer, slices / CUBE_FACES - 1) + clamp(face, CUBE_FACES - 1));
}

/* Texels of level 0 in one unit of a coordinate. */
static double texels_per_unit(const Sampler *sampler, unsigned axis)
{
    bool is_in_texels = sampler->access->is_in_texels[axis] && !texture_is_cube(sampler->texture->shape);
    return is_in_texels ? 1 : sampler->texture->size[axis];
}

/* Vulkan lets the length of a gradient be anything from its largest term to the root of 2 times their sum. */
static Span level_from_gradients(Sampler *sampler)
{
    Span scale = {0, 0, 0};
    for (int i = 0; i < 2; i++) {
        Span length = {0, 0, 0};
        for (unsigned axis = 0; axis < sampler->access->dimensions; axis++) {
            Span term = read_span(sampler, &sampler->sampling->gradients[i][axis]);
            double unit = texels_per_unit(sampler, axis);
            length.value = hypot(length.value, unit * term.value);
            length.low = fmax(length.low, unit * fmax(term.low, -term.high));
            length.high += sqrt(2) * unit * fmax(term.high, -term.low);
        }
        scale = (Span){fmax(scale.value, length.value), fmax(scale.low, length.low),
                       fmax(scale.high, length.high)};
    }
    /* Devices take the logarithm by a straight line between powers of two, which is up to 0.09 too low. */
    return (Span){log2(scale.value), log2(scale.low) - 0.1, log2(scale.high)};
}

/* With no neighbours to compare with, a compute shader's own level of detail is 0. */
static Span level_of_detail(Sampler *sampler)
{
    if (sampler->access->operation == TEXTURE_SAMPLE)
        return (Span){0, 0, 0};
    Span level = sampler->access->operation == TEXTURE_GRADIENT
                     ? level_from_gradients(sampler)
                     : read_lane(sampler, sampler->access->level_lane);
    double error = ldexp(1, -(int)sampler->sampling->precision.level_bits);
    double last = sampler->texture->levels - 1;
    return (Span){clamp(level.value, last), clamp(level.low - error, last), clamp(level.high + error, last)};
}

/* Steps through the span's ends and the multiples of `step` between them. Returns false after the last. */
static bool advance(double *position, Span span, double step)
{
    bool has_more = *position < span.high;
    *position = has_more ? fmin(step * (floor(*position / step) + 1), span.high) : span.low;
    return has_more;
}

static void widen(Colour *colour, const Colour *other)
{
    for (int i = 0; i < TEXEL_CHANNELS; i++) {
        real_include(&colour->channels[i], other->channels[i].low);
        real_include(&colour->channels[i], other->channels[i].high);
        colour->channels[i].is_undefined |= other->channels[i].is_undefined || other->channels[i].may_be_nan;
    }
}

/* Puts the probe at the coordinate, and says how far from there the device may sample. */
static void place_probe(Sampler *sampler, Probe *probe, Span box[3])
{
    bool is_cube = texture_is_cube(sampler->texture->shape);
    double errors[3] = {0};
    for (unsigned axis = 0; axis < 3; axis++) {
        probe->at[axis] = 0.5;
        if (axis >= sampler->access->dimensions)
            continue;
        Span lane = read_lane(sampler, (int)axis);
        double scale = texels_per_unit(sampler, axis) / sampler->texture->size[axis] *
                       texture_extent(sampler->texture, probe->level, axis);
        double at = scale * (lane.value - is_cube) + sampler->access->offsets[axis];
        errors[axis] = scale * (fmax(lane.high - lane.value, lane.value - lane.low) +
                                COORDINATE_ULPS * FLT_EPSILON * fabs(lane.value)) +
                       ldexp(1, -(int)sampler->sampling->precision.texel_bits);
        sampler->is_undefined |= sampler->is_bounded && fabs(at) > FURTHEST_TEXEL;
        probe->at[axis] = at;
    }
    if (is_cube) { /* On another face, each coordinate depends on both. */
        filter_choose_face(probe);
        errors[0] = errors[1] = errors[0] + errors[1];
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        sampler->is_undefined |= sampler->is_bounded && 2 * errors[axis] > WIDEST_BOX;
        box[axis] = (Span){probe->at[axis], probe->at[axis] - errors[axis], probe->at[axis] + errors[axis]};
    }
}

static void widen_over_box(Colour *colour, Probe probe, const Span box[3])
{
    for (unsigned axis = 0; axis < 3; axis++)
        probe.at[axis] = box[axis].low;
    do {
        Colour other;
        filter_probe(probe, other.channels);
        widen(colour, &other);
    } while (advance(&probe.at[0], box[0], 0.5) || advance(&probe.at[1], box[1], 0.5) ||
             advance(&probe.at[2], box[2], 0.5));
}

static Colour sample_level(Sampler *sampler, double level)
{
    Probe probe = sampler->probe;
    probe.level = (uint32_t)level;
    Span reference = probe.compares ? read_lane(sampler, sampler->access->reference_lane) : (Span){0, 0, 0};
    Span box[3];
    place_probe(sampler, &probe, box);
    Colour colour;
    probe.reference = reference.value;
    filter_probe(probe, colour.channels);
    if (!sampler->is_bounded || sampler->is_undefined)
        return colour;

    /* The reference may be clamped to the range of depths. */
    probe.reference = fmin(reference.low, 1);
    widen_over_box(&colour, probe, box);
    probe.reference = fmax(reference.high, 0);
    if (probe.compares)
        widen_over_box(&colour, probe, box);
    return colour;
}

static Colour sample_between_levels(Sampler *sampler, double level)
{
    if (!sampler->texture->is_linear)
        return sample_level(sampler, ceil(level + 0.5) - 1);
    double share = level - floor(level);
    Colour colour = sample_level(sampler, floor(level));
    if (share == 0)
        return colour;
    Colour next = sample_level(sampler, floor(level) + 1);
    for (int i = 0; i < TEXEL_CHANNELS; i++) {
        Real *channel = &colour.channels[i];
        channel->value += share * (next.channels[i].value - channel->value);
        channel->low += share * (next.channels[i].low - channel->low);
        channel->high += share * (next.channels[i].high - channel->high);
        channel->is_undefined |= next.channels[i].is_undefined;
    }
    return colour;
}

static void sample(Sampler *sampler, Cell result[TEXEL_CHANNELS])
{
    const Arithmetic *arithmetic = sampler->sampling->arithmetic;
    choose_slice(sampler);
    Span detail = level_of_detail(sampler);
    Colour colour = sample_between_levels(sampler, detail.value);
    double level = detail.low;
    for (bool has_more = sampler->is_bounded && detail.low < detail.high; has_more;
         has_more = advance(&level, detail, 1)) {
        Colour other = sample_between_levels(sampler, level);
        widen(&colour, &other);
    }
    *arithmetic->has_doubt |= sampler->is_undefined && sampler->is_bounded;
    for (int i = 0; i < TEXEL_CHANNELS; i++) {
        Real channel = colour.channels[i];
        channel.is_undefined |= sampler->is_undefined;
        double size = fmax(real_largest_magnitude(channel), 1);
        Accuracy accuracy = {0, sampler->texture->is_linear ? BLEND_ULPS * FLT_EPSILON * size : 0};
        result[i] = real_write(arithmetic, real_round(arithmetic, channel, accuracy));
    }
}

/* A lane that holds an integer. One that is out of range makes the result undefined. */
static uint32_t read_index(Sampler *sampler, int lane, int32_t offset, uint32_t count)
{
    const Cell *cell = &sampler->sampling->coordinate[lane];
    uint32_t index = (uint32_t)cell->bits + (uint32_t)offset;
    sampler->is_undefined |= cell->undefined || index >= count;
    return index < count ? index : 0;
}

static void fetch(Sampler *sampler, Cell result[TEXEL_CHANNELS])
{
    const TextureAccess *access = sampler->access;
    const Texture *texture = sampler->texture;
    uint32_t level = read_index(sampler, access->level_lane, 0, texture->levels);
    uint32_t slice = access->layer_lane < 0 ? 0 : read_index(sampler, access->layer_lane, 0, texture->slices);
    uint32_t at[3] = {0};
    for (unsigned axis = 0; axis < access->dimensions; axis++)
        at[axis] =
            read_index(sampler, (int)axis, access->offsets[axis], texture_extent(texture, level, axis));
    const float *texel = texture->texels + TEXEL_CHANNELS * texture_index(texture, level, slice, at);
    for (int i = 0; i < TEXEL_CHANNELS; i++) /* A depth image has only red. */
        result[i] =
            cell_if(!sampler->is_undefined && !(i && access->compares), float_encode(texel[i], 32), 32);
}

static void query_size(Sampler *sampler, Cell result[TEXEL_CHANNELS])
{
    const Texture *texture = sampler->texture;
    uint32_t level = read_index(sampler, sampler->access->level_lane, 0, texture->levels);
    for (unsigned axis = 0; axis < 3; axis++)
        result[axis] = axis < sampler->access->dimensions
                           ? cell_if(!sampler->is_undefined, texture_extent(texture, level, axis), 32)
                           : cell_of(0);
    if (texture_is_array(texture->shape))
        result[sampler->access->dimensions] = cell_if(
            !sampler->is_undefined, texture->slices / (texture_is_cube(texture->shape) ? CUBE_FACES : 1), 32);
    result[3] = cell_of(texture->levels);
}

void sampler_run(const Sampling *sampling, Cell result[TEXEL_CHANNELS])
{
    Sampler sampler = {.sampling = sampling,
                       .access = sampling->access,
                       .texture = sampling->texture,
                       .is_bounded = sampling->arithmetic->is_bounded,
                       .probe = {.texture = sampling->texture, .compares = sampling->access->compares}};
    if (sampling->access->operation == TEXTURE_FETCH)
        fetch(&sampler, result);
    else if (sampling->access->operation == TEXTURE_SIZE)
        query_size(&sampler, result);
    else
        sample(&sampler, result);
}
