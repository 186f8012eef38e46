/* Shapes an image from its setting, or generates one, and makes its smaller levels. */
#include <math.h>
#include <string.h>

#include "check/generate.h"
#include "check/state.h"
#include "entry/named_options.h"
#include "reference/texel.h"

enum {
    GENERATED_WIDTH = 16,
    GENERATED_HEIGHT = 8,
    GENERATED_DEPTH = 4,
    GENERATED_LAYERS = 3,
    GENERATED_BUFFER_WIDTH = 256,
    LARGEST_SIDE = 1 << 16,
    LARGEST_IMAGE_BYTES = 1 << 30
};

static const uint32_t origin[3] = {0};

static bool is_one_row(TextureShape shape)
{
    return texture_dimensions(shape) == 1;
}

static bool is_stack(TextureShape shape)
{
    return shape == TEXTURE_3D || texture_is_array(shape);
}

/* The third of `extent` is the depth of a 3D image, and otherwise the number of layers. Returns whether the
 * shape allows it. */
static bool set_extent(Texture *texture, const uint64_t extent[3])
{
    TextureShape shape = texture->shape;
    bool is_deep = shape == TEXTURE_3D;
    if (extent[0] > (shape == TEXTURE_BUFFER ? LARGEST_IMAGE_BYTES : LARGEST_SIDE) ||
        extent[1] > (is_one_row(shape) ? 1 : LARGEST_SIDE) ||
        extent[2] > (is_stack(shape) ? LARGEST_SIDE : 1) ||
        (texture_is_cube(shape) && extent[0] != extent[1]))
        return false;
    texture->size[0] = (uint32_t)extent[0];
    texture->size[1] = (uint32_t)extent[1];
    texture->size[2] = is_deep ? (uint32_t)extent[2] : 1;
    texture->slices = (is_deep ? 1 : (uint32_t)extent[2]) * texture_faces(shape);
    texture->levels = 1;
    return texture_bytes(texture) <= LARGEST_IMAGE_BYTES;
}

static uint32_t most_levels(const Texture *texture)
{
    return bit_length(texture->size[0] | texture->size[1] | texture->size[2]);
}

static uint32_t depth_or_layers(const Texture *texture)
{
    return texture->size[2] * texture->slices / texture_faces(texture->shape);
}

/* One that is written is as large as the first that is given, or else as the grid. */
static void choose_usual_extent(const Check *check, const Resource *resource, const Texture *model,
                                uint64_t extent[3])
{
    TextureShape shape = resource->shape;
    extent[0] = shape == TEXTURE_BUFFER  ? GENERATED_BUFFER_WIDTH
                : texture_is_cube(shape) ? GENERATED_HEIGHT
                                         : GENERATED_WIDTH;
    extent[1] = GENERATED_HEIGHT;
    extent[2] = shape == TEXTURE_3D ? GENERATED_DEPTH : GENERATED_LAYERS;
    for (unsigned axis = 0; resource->is_storage && axis < 3; axis++) {
        uint32_t like = !model      ? MINIMUM(check->job.global[axis], LARGEST_SIDE)
                        : axis == 2 ? depth_or_layers(model)
                                    : model->size[axis];
        extent[axis] = like ? like : extent[axis];
    }
    extent[1] = is_one_row(shape) ? 1 : extent[1];
    extent[2] = is_stack(shape) ? extent[2] : 1;
}

/* Faces, layers and planes lie one below another, as in a picture. */
static void guess_extent(TextureShape shape, uint64_t count, uint64_t extent[3])
{
    uint64_t faces = texture_faces(shape);
    if (!extent[0])
        extent[0] = MAXIMUM(is_one_row(shape) ? count : (uint64_t)sqrt((double)count / (double)faces), 1);
    uint64_t width = extent[0];
    if (!extent[1] && is_one_row(shape))
        extent[1] = 1;
    else if (!extent[1])
        extent[1] = MAXIMUM(faces > 1 || (is_stack(shape) && count % MAXIMUM(width * width, 1) == 0)
                                ? width
                                : count / MAXIMUM(width, 1),
                            1);
    if (!extent[2])
        extent[2] = is_stack(shape) ? MAXIMUM(count / MAXIMUM(width * extent[1] * faces, 1), 1) : 1;
}

/* Returns how many levels are given. */
static uint32_t fit_setting(Check *check, const Resource *resource, const CheckSetting *setting,
                            uint64_t extent[3], Texture *texture)
{
    guess_extent(texture->shape, setting->size / format_bytes(texture->format), extent);
    bool fits = set_extent(texture, extent);
    while (fits && !resource->is_storage && texture->shape != TEXTURE_BUFFER &&
           texture_bytes(texture) < setting->size && texture->levels < most_levels(texture))
        texture->levels++;
    if (!fits || texture_bytes(texture) != setting->size)
        check_stop(check, LL2SPV_CHECK_MISUSED,
                   "error: the %zu bytes of '%s' do not make a %s texture of %llux%llu %s texels; --extent "
                   "and --format say what it is\n",
                   setting->size, resource->name, interface_shape_words[texture->shape],
                   (unsigned long long)extent[0], (unsigned long long)extent[1],
                   format_words[texture->format]);
    return texture->levels;
}

/* The mean of the eight texels above it, which are fewer along an axis of one texel. */
static void shrink_texel(const Texture *texture, uint32_t level, uint32_t slice, const uint32_t at[3])
{
    double mean[TEXEL_CHANNELS] = {0};
    for (unsigned corner = 0; corner < 8; corner++) {
        uint32_t from[3];
        for (unsigned axis = 0; axis < 3; axis++)
            from[axis] =
                MINIMUM(2 * at[axis] + (corner >> axis & 1), texture_extent(texture, level - 1, axis) - 1);
        double source[TEXEL_CHANNELS];
        texel_decode(texture->format, texture_texel(texture, level - 1, slice, from), source);
        for (int i = 0; i < TEXEL_CHANNELS; i++)
            mean[i] += source[i] / 8;
    }
    texel_encode(texture->format, mean, texture_texel(texture, level, slice, at));
}

static void make_level(const Texture *texture, uint32_t level)
{
    size_t count = texture_index(texture, level + 1, 0, origin) - texture_index(texture, level, 0, origin);
    for (size_t i = 0; i < count; i++) {
        uint32_t at[3];
        size_t rest = i;
        for (unsigned axis = 0; axis < 3; axis++) {
            at[axis] = (uint32_t)(rest % texture_extent(texture, level, axis));
            rest /= texture_extent(texture, level, axis);
        }
        shrink_texel(texture, level, (uint32_t)rest, at);
    }
}

/* Levels are unrelated, so that reading the wrong one shows. Integers are small enough to serve
 * as indices. */
static void generate_texels(const Check *check, const Resource *resource, const Texture *texture)
{
    ChannelKind kind = texel_formats[texture->format].kind;
    double scale = format_texel_type(texture->format) == TEXEL_FLOAT ? 1 : INT8_MAX;
    double least = kind == CHANNEL_INT || kind == CHANNEL_SNORM ? -scale / 4 : 0;
    size_t size = format_bytes(texture->format);
    for (size_t i = 0; i < texture_bytes(texture) / size; i++) {
        double channels[TEXEL_CHANNELS];
        for (size_t j = 0; j < TEXEL_CHANNELS; j++)
            channels[j] =
                least + scale * generate_unit(check->job.seed, resource, (uint32_t)(TEXEL_CHANNELS * i + j));
        texel_encode(texture->format, channels, texture->texels + i * size);
    }
}

static void clamp_depths(const Texture *texture)
{
    float *depths = (float *)(void *)texture->texels;
    for (size_t i = 0; i < texture_bytes(texture) / sizeof *depths; i++)
        depths[i] = fminf(fmaxf(depths[i], 0), 1);
}

static void allocate(Check *check, Texture *texture)
{
    texture->texels = arena_allocate(check->arena, texture_bytes(texture), 1);
}

/* The rows of a 1D array are its layers. */
static void take_extent(TextureShape shape, const uint32_t given[3], uint64_t extent[3])
{
    bool is_turned = shape == TEXTURE_1D_ARRAY && given[1] > 1 && given[2] <= 1;
    extent[0] = given[0];
    extent[1] = is_turned ? 1 : given[1];
    extent[2] = given[is_turned ? 1 : 2];
}

static void take_setting(Check *check, const Resource *resource, const CheckSetting *setting,
                         const uint32_t wanted[3], Texture *texture)
{
    uint64_t extent[3];
    if (setting->is_null || setting->owner)
        check_stop(check, LL2SPV_CHECK_MISUSED,
                   "error: '%s' is an image, so null and same: do not apply to it\n", resource->name);
    take_extent(texture->shape, wanted[0] ? wanted : setting->extent, extent);
    uint32_t given = fit_setting(check, resource, setting, extent, texture);
    texture->levels = resource_is_r600_texture(resource) ? most_levels(texture) : given;
    allocate(check, texture);
    memcpy(texture->texels, setting->bytes, setting->size);
    for (uint32_t level = given; level < texture->levels; level++)
        make_level(texture, level);
}

/* Someone who gives an image expects a blank one to draw on. */
static void generate(Check *check, const Resource *resource, const Texture *model, const uint32_t wanted[3],
                     Texture *texture)
{
    uint64_t extent[3];
    choose_usual_extent(check, resource, model, extent);
    if (wanted[0])
        take_extent(texture->shape, (uint32_t[]){wanted[0], MAXIMUM(wanted[1], 1), MAXIMUM(wanted[2], 1)},
                    extent);
    if (!set_extent(texture, extent))
        check_stop(
            check, LL2SPV_CHECK_MISUSED, "error: '%s' is a %s texture, which cannot be %llux%llux%llu; %s\n",
            resource->name, interface_shape_words[texture->shape], (unsigned long long)extent[0],
            (unsigned long long)extent[1], (unsigned long long)extent[2],
            wanted[0] ? "--texture-shapes gives a shape that the IR leaves open" : "give it an --extent");
    texture->levels = resource->has_levels || resource_is_r600_texture(resource) ? most_levels(texture) : 1;
    allocate(check, texture);
    if (!resource->is_storage || !model)
        generate_texels(check, resource, texture);
}

TexelFormat check_format_of(Context *context, const ll2spv_check_job *job, const Interface *interface,
                            const Resource *image)
{
    TexelFormat format = options_format_of(context, job->options->formats, interface, image).format;
    return format ? format : image->format ? image->format : format_default(image->texel_type);
}

static CheckTrait traits_of(Check *check, const Resource *resource)
{
    CheckTrait all = {0};
    for (size_t i = 0; i < check->traits.count; i++) {
        const CheckTrait *trait = &check->traits.items[i];
        if (inputs_find(check, trait->name) != resource)
            continue;
        all.sampler = trait->sampler ? trait->sampler : all.sampler;
        if (trait->extent[0])
            memcpy(all.extent, trait->extent, sizeof all.extent);
    }
    return all;
}

static void prepare_image(Check *check, uint32_t index, const CheckSetting *setting, const Texture *model)
{
    const Resource *resource = &check->interface->resources[index];
    Texture *texture = NEW(check->arena, Texture);
    texture->shape = resource->shape;
    texture->format = check_format_of(&check->context, &check->job, check->interface, resource);
    if (resource->compares && texture->format != FORMAT_R32F && texture->format != FORMAT_RGBA32F)
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: '%s' holds depths, so it cannot be %s\n",
                   resource->name, format_words[texture->format]);
    if (setting)
        take_setting(check, resource, setting, traits_of(check, resource).extent, texture);
    else
        generate(check, resource, model, traits_of(check, resource).extent, texture);
    if (resource->compares)
        clamp_depths(texture);
    check->given[index] = (ReferenceInput){.is_set = true,
                                           .bytes = texture->texels,
                                           .size = (uint32_t)texture_bytes(texture),
                                           .texture = texture};
}

static void prepare_sampler(Check *check, uint32_t index, const CheckSetting *setting)
{
    const Resource *resource = &check->interface->resources[index];
    uint32_t wanted = traits_of(check, resource).sampler;
    if (resource->kind == RESOURCE_SAMPLER && setting)
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: '%s' is a sampler, which --sampler describes\n",
                   resource->name);
    if (resource->kind == RESOURCE_SAMPLER || resource->kind == RESOURCE_TEXTURE) {
        check->given[index].sampler = samplers_choose(check, resource, wanted);
        check->given[index].is_set = true;
    } else if (wanted) {
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: '%s' has no sampler for --sampler to describe\n",
                   resource->name);
    }
}

void textures_prepare(Check *check, const CheckSetting *const *settings)
{
    const Resource *resources = check->interface->resources;
    const Texture *model = NULL;
    for (uint32_t i = 0; i < check->first_spare; i++) {
        if (resource_has_texels(resources[i].kind) && settings[i])
            prepare_image(check, i, settings[i], NULL);
        model = model ? model : check->given[i].texture;
    }
    for (uint32_t i = 0; i < check->first_spare; i++) {
        if (resource_has_texels(resources[i].kind) && !settings[i])
            prepare_image(check, i, NULL, model);
        prepare_sampler(check, i, settings[i]);
        if (model && resources[i].is_storage && !check->canvas)
            check->canvas = check->given[i].texture;
    }
}
