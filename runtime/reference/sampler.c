/* Filtering is linear between the centres of texels and between levels. So over a small box of coordinates
 * its extremes lie on a grid: the ends of each range, and each half texel or whole level in between. */
#include "reference/sampler.h"

#include <float.h>
#include <math.h>

#include "reference/filter.h"

/* Roundings on the way to a texel coordinate, and in blending eight texels and two levels. */
#define COORDINATE_ULPS 8.0
#define BLEND_ULPS 16.0
#define NARROW_BLEND_STEPS 4.0

/* A box that is wider than this many texels, or further out, is not worth bounding. */
#define WIDEST_BOX 3.0
#define FURTHEST_TEXEL 0x1p22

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
    return lane < 0 ? (Span){0, 0, 0} : read_span(sampler, &sampler->sampling->coordinate[lane]);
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
    sampler->is_undefined |=
        lane.low != number || lane.high != number || face >= CUBE_FACES || fabs(number) > INT32_MAX;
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

static bool has_level(const TextureAccess *access)
{
    return access->operation == TEXTURE_GRADIENT || access->level_lane >= 0 || access->least_level_lane >= 0;
}

/* With no neighbours to compare with, a compute shader's own level of detail is 0. */
static Span level_of_detail(Sampler *sampler)
{
    const TextureAccess *access = sampler->access;
    if (!has_level(access))
        return (Span){0, 0, 0};
    Span level = access->operation == TEXTURE_GRADIENT ? level_from_gradients(sampler)
                                                       : read_lane(sampler, access->level_lane);
    if (access->least_level_lane >= 0) {
        Span least = read_lane(sampler, access->least_level_lane);
        level =
            (Span){fmax(level.value, least.value), fmax(level.low, least.low), fmax(level.high, least.high)};
    }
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

static double offset_along(Sampler *sampler, unsigned axis)
{
    if (sampler->access->offsets_lane < 0)
        return sampler->access->offsets[axis];
    const Cell *packed = &sampler->sampling->coordinate[sampler->access->offsets_lane];
    sampler->is_undefined |= packed->undefined >> 8 * axis & low_mask(OFFSET_BITS);
    return (double)sign_extend(packed->bits >> 8 * axis, OFFSET_BITS);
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
        Span lane = read_lane(sampler, sampler->access->first_lane + (int)axis);
        double scale = texels_per_unit(sampler, axis) / sampler->texture->size[axis] *
                       texture_extent(sampler->texture, probe->level, axis);
        double at = scale * (lane.value - is_cube) + offset_along(sampler, axis);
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

typedef Colour Reader(const Sampler *sampler, Probe probe);

static Colour probe_colour(const Sampler *sampler, Probe probe)
{
    (void)sampler;
    Colour colour;
    filter_probe(probe, colour.channels);
    return colour;
}

static void widen_over_box(const Sampler *sampler, Colour *colour, Probe probe, const Span box[3],
                           Reader *read)
{
    for (unsigned axis = 0; axis < 3; axis++)
        probe.at[axis] = box[axis].low;
    do {
        Colour other = read(sampler, probe);
        widen(colour, &other);
    } while (advance(&probe.at[0], box[0], 0.5) || advance(&probe.at[1], box[1], 0.5) ||
             advance(&probe.at[2], box[2], 0.5));
}

/* Between levels a gather is four samples, each as inexact as any other. */
static Colour gather(const Sampler *sampler, Probe probe)
{
    static const uint8_t corners[TEXEL_CHANNELS][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    double error = ldexp(1, -(int)sampler->sampling->precision.texel_bits);
    Colour result;
    for (int i = 0; i < TEXEL_CHANNELS; i++) {
        Probe corner = probe;
        Span box[3] = {[2] = {0.5, 0.5, 0.5}};
        for (unsigned axis = 0; axis < 2; axis++) {
            double centre = corner.at[axis] = floor(probe.at[axis] - 0.5) + 0.5 + corners[i][axis];
            box[axis] = (Span){centre, centre - error, centre + error};
        }
        Colour texel;
        filter_read_texel(corner, texel.channels);
        if (sampler->is_bounded && has_level(sampler->access))
            widen_over_box(sampler, &texel, corner, box, probe_colour);
        result.channels[i] = texel.channels[sampler->access->channel];
    }
    return result;
}

static Colour sample_level(Sampler *sampler, double level)
{
    Probe probe = sampler->probe;
    probe.level = (uint32_t)level;
    Span reference = probe.compares ? read_lane(sampler, sampler->access->reference_lane) : (Span){0, 0, 0};
    Span box[3];
    place_probe(sampler, &probe, box);
    Reader *read = sampler->access->gathers ? gather : probe_colour;
    probe.reference = reference.value;
    Colour colour = read(sampler, probe);
    if (!sampler->is_bounded || sampler->is_undefined)
        return colour;

    /* The reference may be clamped to the range of depths. */
    probe.reference = fmin(reference.low, 1);
    widen_over_box(sampler, &colour, probe, box, read);
    probe.reference = fmax(reference.high, 0);
    if (probe.compares)
        widen_over_box(sampler, &colour, probe, box, read);
    return colour;
}

static Colour sample_between_levels(Sampler *sampler, double level)
{
    if (!(sampler->probe.sampler & SAMPLER_LINEAR) || sampler->access->gathers)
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

/* A device may blend in no more precision than the format has. */
static Cell give_channel(const Sampler *sampler, Real channel)
{
    const Arithmetic *arithmetic = sampler->sampling->arithmetic;
    TexelFormatInfo info = texel_formats[sampler->texture->format];
    channel.is_undefined |= sampler->is_undefined;
    if (format_texel_type(sampler->texture->format) != TEXEL_FLOAT) {
        bool is_sure = !sampler->is_bounded || channel.low == channel.high;
        *arithmetic->has_doubt |= !is_sure;
        return cell_if(is_sure && !channel.is_undefined, (uint64_t)(int64_t)channel.value, 32);
    }
    bool is_float = info.kind == CHANNEL_FLOAT;
    double step = ldexp(1, is_float ? -(int)float_format(info.bits).fraction_bits
                                    : (info.kind == CHANNEL_SNORM) - info.bits);
    double steps = info.bits == 32 ? BLEND_ULPS : NARROW_BLEND_STEPS;
    bool blends =
        sampler->probe.sampler & SAMPLER_LINEAR && (!sampler->access->gathers || has_level(sampler->access));
    Accuracy accuracy = {is_float ? 0 : 2,
                         blends ? steps * step * fmax(real_largest_magnitude(channel), 1) : 0};
    return real_write(arithmetic, real_round(arithmetic, channel, accuracy));
}

void sampler_run(const Sampling *sampling, Cell result[TEXEL_CHANNELS])
{
    Sampler sampler = {.sampling = sampling,
                       .access = sampling->access,
                       .texture = sampling->texture,
                       .is_bounded = sampling->arithmetic->is_bounded,
                       .probe = {.texture = sampling->texture,
                                 .sampler = sampling->sampler,
                                 .compares = sampling->access->compares}};
    choose_slice(&sampler);
    Span detail = level_of_detail(&sampler);
    Colour colour = sample_between_levels(&sampler, detail.value);
    double level = detail.low;
    for (bool has_more = sampler.is_bounded && detail.low < detail.high; has_more;
         has_more = advance(&level, detail, 1)) {
        Colour other = sample_between_levels(&sampler, level);
        widen(&colour, &other);
    }
    *sampling->arithmetic->has_doubt |= sampler.is_undefined && sampler.is_bounded;
    for (int i = 0; i < TEXEL_CHANNELS; i++)
        result[i] = give_channel(&sampler, colour.channels[i]);
}
