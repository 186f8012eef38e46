#include "reference/filter.h"

#include <math.h>

#include "reference/texel.h"

/* For each face, the axis and sign of s and of t. The face's own are its number / 2 and its parity. */
static const struct {
    int axis, sign;
} face_axes[CUBE_FACES][2] = {
    {{2, -1}, {1, -1}}, {{2, 1}, {1, -1}}, {{0, 1}, {2, 1}},
    {{0, 1}, {2, -1}},  {{0, 1}, {1, -1}}, {{0, -1}, {1, -1}},
};

void filter_choose_face(Probe *probe)
{
    double half = texture_extent(probe->texture, probe->level, 0) / 2.0;
    uint32_t face = probe->slice % CUBE_FACES;
    uint32_t major = face / 2;
    double direction[3];
    direction[major] = face % 2 ? -half : half;
    for (int i = 0; i < 2; i++)
        direction[face_axes[face][i].axis] = face_axes[face][i].sign * (probe->at[i] - half);
    for (uint32_t axis = 0; axis < 3; axis++)
        major = fabs(direction[axis]) > fabs(direction[major]) ? axis : major;

    probe->slice -= face;
    face = 2 * major + (direction[major] < 0);
    probe->slice += face;
    for (int i = 0; i < 2; i++)
        probe->at[i] = half + half * face_axes[face][i].sign * direction[face_axes[face][i].axis] /
                                  fabs(direction[major]);
}

/* Returns false for the border. */
static bool wrap(const Probe *probe, unsigned axis, uint32_t *wrapped)
{
    double extent = texture_extent(probe->texture, probe->level, axis);
    double index = floor(probe->at[axis]);
    bool is_addressed =
        axis < texture_dimensions(probe->texture->shape) && !texture_is_cube(probe->texture->shape);
    uint32_t mode = is_addressed ? probe->sampler & SAMPLER_ADDRESSING : SAMPLER_CLAMP;
    double period = mode == SAMPLER_MIRROR ? 2 * extent : extent;
    if (mode == SAMPLER_REPEAT || mode == SAMPLER_MIRROR)
        index -= period * floor(index / period);
    if (mode == SAMPLER_MIRROR)
        index = fmin(index, period - 1 - index);
    *wrapped = (uint32_t)fmin(fmax(index, 0), extent - 1);
    return mode != SAMPLER_BORDER || *wrapped == index;
}

/* Devices differ on the alpha of a border, where the format has none. */
static void read_texel(Probe probe, Real colour[TEXEL_CHANNELS])
{
    if (texture_is_cube(probe.texture->shape))
        filter_choose_face(&probe);
    uint32_t at[3];
    bool is_inside = true;
    for (unsigned axis = 0; axis < 3; axis++)
        is_inside &= wrap(&probe, axis, &at[axis]);
    double texel[TEXEL_CHANNELS] = {0};
    if (is_inside)
        texel_decode(probe.texture->format, texture_texel(probe.texture, probe.level, probe.slice, at),
                     texel);
    for (int i = 0; i < TEXEL_CHANNELS; i++)
        colour[i] = real_exact(probe.compares ? (double)(probe.reference <= texel[0]) : texel[i]);
    if (!is_inside && !probe.compares && texel_formats[probe.texture->format].channels < TEXEL_CHANNELS)
        real_include(&colour[TEXEL_CHANNELS - 1], 1);
}

/* Where three faces meet there is no fourth texel. It should be their mean, and may be any blend of them. */
void filter_read_texel(Probe probe, Real colour[TEXEL_CHANNELS])
{
    double extent = texture_extent(probe.texture, probe.level, 0);
    double inside[] = {fmin(fmax(probe.at[0], 0.5), extent - 0.5),
                       fmin(fmax(probe.at[1], 0.5), extent - 0.5)};
    if (!texture_is_cube(probe.texture->shape) || inside[0] == probe.at[0] || inside[1] == probe.at[1]) {
        read_texel(probe, colour);
        return;
    }
    Real around[3][TEXEL_CHANNELS];
    for (int i = 0; i < 3; i++) {
        Probe neighbour = probe;
        neighbour.at[0] = i == 0 ? probe.at[0] : inside[0];
        neighbour.at[1] = i == 1 ? probe.at[1] : inside[1];
        read_texel(neighbour, around[i]);
    }
    for (int i = 0; i < TEXEL_CHANNELS; i++) {
        colour[i] = real_exact((around[0][i].value + around[1][i].value + around[2][i].value) / 3);
        for (int j = 0; j < 3; j++)
            real_include(&colour[i], around[j][i].value);
    }
}

/* Moves the probe to one of the eight texel centres around it, and returns that texel's weight. */
static double move_to_neighbour(Probe *probe, unsigned corner)
{
    double weight = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        double before = floor(probe->at[axis] - 0.5) + 0.5;
        double share = probe->at[axis] - before;
        weight *= corner >> axis & 1 ? share : 1 - share;
        probe->at[axis] = before + (corner >> axis & 1);
    }
    return weight;
}

void filter_probe(Probe probe, Real colour[TEXEL_CHANNELS])
{
    if (!(probe.sampler & SAMPLER_LINEAR)) {
        read_texel(probe, colour);
        return;
    }
    if (texture_is_cube(probe.texture->shape))
        filter_choose_face(&probe);
    for (int i = 0; i < TEXEL_CHANNELS; i++)
        colour[i] = real_exact(0);
    for (unsigned corner = 0; corner < 8; corner++) {
        Probe neighbour = probe;
        double weight = move_to_neighbour(&neighbour, corner);
        if (weight == 0)
            continue;
        Real texel[TEXEL_CHANNELS];
        filter_read_texel(neighbour, texel);
        for (int i = 0; i < TEXEL_CHANNELS; i++) {
            colour[i].value += weight * texel[i].value;
            colour[i].low += weight * texel[i].low;
            colour[i].high += weight * texel[i].high;
            colour[i].is_undefined |= !isfinite(texel[i].value); /* Filtering need not keep these. */
        }
    }
}
