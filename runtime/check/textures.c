/* Shapes a texture from its setting, or generates one, and makes its smaller levels. */
#include <math.h>
#include <string.h>

#include "check/generate.h"
#include "check/state.h"

enum {
    GENERATED_WIDTH = 16,
    GENERATED_HEIGHT = 8,
    GENERATED_DEPTH = 4,
    GENERATED_LAYERS = 3,
    LARGEST_SIDE = 1 << 16
};

static const uint32_t origin[3] = {0};

static bool is_one_row(TextureShape shape)
{
    return shape == TEXTURE_1D || shape == TEXTURE_1D_ARRAY;
}

/* The third of `extent` is the depth of a 3D texture, and otherwise the number of layers. */
static void set_extent(Texture *texture, const uint32_t extent[3])
{
    bool is_deep = texture->shape == TEXTURE_3D;
    texture->size[0] = extent[0];
    texture->size[1] = extent[1];
    texture->size[2] = is_deep ? extent[2] : 1;
    texture->slices = (is_deep ? 1 : extent[2]) * (texture_is_cube(texture->shape) ? CUBE_FACES : 1);
    texture->levels = bit_length(texture->size[0] | texture->size[1] | texture->size[2]);
}

static void choose_generated_extent(Texture *texture)
{
    uint32_t extent[] = {GENERATED_WIDTH, is_one_row(texture->shape) ? 1 : GENERATED_HEIGHT, 1};
    if (texture_is_cube(texture->shape))
        extent[0] = extent[1];
    if (texture->shape == TEXTURE_3D || texture_is_array(texture->shape))
        extent[2] = texture->shape == TEXTURE_3D ? GENERATED_DEPTH : GENERATED_LAYERS;
    set_extent(texture, extent);
}

/* Faces, layers and planes lie one below another, as in a picture. */
static void choose_given_extent(Check *check, const Resource *resource, const CheckSetting *setting,
                                Texture *texture)
{
    TextureShape shape = texture->shape;
    uint64_t count = setting->size / (TEXEL_CHANNELS * sizeof(float));
    uint64_t faces = texture_is_cube(shape) ? CUBE_FACES : 1;
    bool is_stack = shape == TEXTURE_3D || texture_is_array(shape);
    uint64_t width = setting->extent[0];
    if (!width)
        width = MAXIMUM(is_one_row(shape) ? count : (uint64_t)sqrt((double)count / (double)faces), 1);
    uint64_t height = setting->extent[1];
    if (!height && is_one_row(shape))
        height = 1;
    else if (!height)
        height = MAXIMUM(faces > 1 || (is_stack && count % (width * width) == 0) ? width : count / width, 1);

    bool fits = width <= LARGEST_SIDE && height <= LARGEST_SIDE && (faces == 1 || width == height) &&
                (!is_one_row(shape) || height == 1);
    uint64_t layers = fits ? count / (width * height * faces) : 0;
    fits = layers && layers <= (is_stack ? LARGEST_SIDE : 1) &&
           (!setting->extent[2] || setting->extent[2] == layers) &&
           setting->size == width * height * faces * layers * TEXEL_CHANNELS * sizeof(float);
    if (!fits)
        check_stop(check, CHECK_MISUSED,
                   "error: the %zu floats of '%s' do not make a %s texture of %llux%llu RGBA texels\n",
                   setting->size / sizeof(float), resource->name, interface_shape_words[shape],
                   (unsigned long long)width, (unsigned long long)height);
    set_extent(texture, (uint32_t[]){(uint32_t)width, (uint32_t)height, (uint32_t)layers});
}

/* The mean of the eight texels above it, which are fewer along an axis of one texel. */
static void shrink_texel(const Texture *texture, uint32_t level, uint32_t slice, const uint32_t at[3],
                         float *texel)
{
    for (unsigned corner = 0; corner < 8; corner++) {
        uint32_t from[3];
        for (unsigned axis = 0; axis < 3; axis++)
            from[axis] =
                MINIMUM(2 * at[axis] + (corner >> axis & 1), texture_extent(texture, level - 1, axis) - 1);
        const float *source =
            texture->texels + TEXEL_CHANNELS * texture_index(texture, level - 1, slice, from);
        for (int i = 0; i < TEXEL_CHANNELS; i++)
            texel[i] += source[i] / 8;
    }
}

static void make_level(const Texture *texture, uint32_t level)
{
    size_t start = texture_index(texture, level, 0, origin);
    size_t count = texture_index(texture, level + 1, 0, origin) - start;
    for (size_t i = 0; i < count; i++) {
        uint32_t at[3];
        size_t rest = i;
        for (unsigned axis = 0; axis < 3; axis++) {
            at[axis] = (uint32_t)(rest % texture_extent(texture, level, axis));
            rest /= texture_extent(texture, level, axis);
        }
        shrink_texel(texture, level, (uint32_t)rest, at, texture->texels + TEXEL_CHANNELS * (start + i));
    }
}

const Texture *textures_prepare(Check *check, const Resource *resource, const CheckSetting *setting)
{
    Texture *texture = NEW(check->arena, Texture);
    *texture = (Texture){.shape = resource->shape,
                         .is_linear = !check->job.filters_nearest,
                         .repeats = !check->job.clamps_to_edge};
    if (setting)
        choose_given_extent(check, resource, setting, texture);
    else
        choose_generated_extent(texture);
    size_t count = TEXEL_CHANNELS * texture_index(texture, texture->levels, 0, origin);
    texture->texels = NEW_ARRAY(check->arena, float, count);

    if (setting)
        memcpy(texture->texels, setting->bytes, setting->size);
    for (uint32_t level = 1; setting && level < texture->levels; level++)
        make_level(texture, level);
    /* Generated levels are unrelated, so that reading the wrong one shows. */
    for (size_t i = 0; !setting && i < count; i++)
        texture->texels[i] = generate_unit(check->job.seed, resource, (uint32_t)i);
    for (size_t i = 0; resource->compares && i < count; i++)
        texture->texels[i] = fminf(fmaxf(texture->texels[i], 0), 1);
    return texture;
}
