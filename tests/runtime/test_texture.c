/* Textures of every shape. Red holds each texel's position in the caller's array, so a sample shows which
 * texel it read. */
#include "runtime/vulkan/texture.h"
#include "support.h"

#include <stdio.h>

enum {
    LINEAR = LL2SPV_TEXTURE_LINEAR,
    REPEAT = LL2SPV_TEXTURE_REPEAT,
    COMPARES = LL2SPV_TEXTURE_COMPARES,
    MOST_TEXELS = 64
};

#define OPTIONS(shape_, ...)                                                                                 \
    {                                                                                                        \
        .size = sizeof(ll2spv_texture_options), .shape = LL2SPV_TEXTURE_##shape_, __VA_ARGS__                \
    }

typedef struct Sample {
    const char *shader;
    ll2spv_texture_options options;
    size_t texel_count;
    float at[4], level;
    float texel; /* For a comparison, its result. */
} Sample;

static const Sample samples[] = {
    {"1d", OPTIONS(1D, .width = 4), 4, {0.6f}, 0, 2},
    {"1d", OPTIONS(1D, .width = 4), 4, {1.3f}, 0, 3},
    {"1d", OPTIONS(1D, .width = 4, .flags = REPEAT), 4, {1.3f}, 0, 1},
    {"1d", OPTIONS(1D, .width = 4, .flags = LINEAR), 4, {0.5f}, 0, 1.5f},
    {"1d", OPTIONS(1D, .width = 2, .levels = 2, .flags = LINEAR), 3, {0.25f}, 0.5f, 1},
    {"2d", OPTIONS(2D, .width = 5, .height = 2, .levels = 3), 13, {0.9f, 0.9f}, 1, 11},
    {"2d", OPTIONS(2D, .width = 5, .height = 2, .levels = 3), 13, {0, 0}, 2, 12},
    {"3d", OPTIONS(3D, .width = 2, .height = 2, .depth = 2, .levels = 2), 9, {0.9f, 0.1f, 0.9f}, 0, 5},
    {"cube", OPTIONS(CUBE, .width = 2, .height = 2, .levels = 2), 30, {0, -1, 0}, 1, 27},
    {"1d-array", OPTIONS(1D_ARRAY, .width = 2, .layers = 3), 6, {0.9f, 2}, 0, 5},
    {"2d-array", OPTIONS(2D_ARRAY, .width = 2, .height = 2, .layers = 2, .levels = 2), 10, {0, 0, 1}, 1, 9},
    {"cube-array", OPTIONS(CUBE_ARRAY, .layers = 2), 12, {0, 0, 1, 1}, 0, 10},
    {"shadow", OPTIONS(2D, .width = 4, .flags = COMPARES), 4, {0.6f, 0, 2.0f / MOST_TEXELS}, 0, MOST_TEXELS},
    {"shadow", OPTIONS(2D, .width = 4, .flags = COMPARES), 4, {0.6f, 0, 2.5f / MOST_TEXELS}, 0, 0},
};

static ll2spv_status create(ll2spv_device *device, const ll2spv_texture_options *options, size_t count,
                            ll2spv_texture **texture)
{
    float texels[MOST_TEXELS][4] = {0};
    for (int i = 0; i < MOST_TEXELS; i++)
        texels[i][0] = (float)i / MOST_TEXELS;
    return ll2spv_texture_create(device, options, (const float *)texels, count, texture, &error);
}

/* Fails only if the texture does not suit the shader. */
static ll2spv_status check_sample(ll2spv_device *device, const Sample *sample, ll2spv_texture *texture)
{
    bool compares = sample->options.flags & COMPARES;
    char shader[32];
    char records[512];
    snprintf(shader, sizeof shader, "sample-%s", sample->shader);
    snprintf(records, sizeof records,
             "ll2spv.module version=1 stage=compute descriptor_set=0 argument_bytes=36 name=sample\n"
             "ll2spv.resource kind=value offset=16 size=16 access=read name=at\n"
             "ll2spv.resource kind=value offset=32 size=4 access=read name=level\n"
             "ll2spv.resource kind=output binding=81 stride=16 access=write name=output\n"
             "ll2spv.resource kind=texture binding=96 access=read shape=%s compares=%d name=tex0\n",
             compares ? "2d" : sample->shader, compares);
    ll2spv_module *module = load_shader(shader, records);
    ll2spv_buffer *output = create_buffer(device, NULL, 16);
    ll2spv_dispatch *dispatch;
    EXPECT_OK(ll2spv_dispatch_create(device, module, &dispatch, &error));
    EXPECT_OK(ll2spv_dispatch_set_bytes(dispatch, "at", sample->at, sizeof sample->at, &error));
    EXPECT_OK(ll2spv_dispatch_set_bytes(dispatch, "level", &sample->level, sizeof(float), &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(dispatch, "output", output, &error));
    ll2spv_status status = ll2spv_dispatch_set_texture(dispatch, "tex0", texture, &error);
    if (status == LL2SPV_OK) {
        float red = -1;
        EXPECT_OK(ll2spv_dispatch_run(dispatch, 0, NULL, &error));
        EXPECT_OK(ll2spv_buffer_read(output, 0, &red, sizeof red, &error));
        EXPECT(red * MOST_TEXELS == sample->texel);
    }
    ll2spv_dispatch_destroy(dispatch);
    ll2spv_buffer_destroy(output);
    ll2spv_module_destroy(module);
    return status;
}

static void samples_every_shape(ll2spv_device *device)
{
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        ll2spv_texture *texture;
        EXPECT_OK(create(device, &samples[i].options, samples[i].texel_count, &texture));
        EXPECT_OK(check_sample(device, &samples[i], texture));
        ll2spv_texture_destroy(texture);
    }
}

/* One of our own textures stands in for the application's. */
static void wraps_a_view_without_owning_it(ll2spv_device *device)
{
    ll2spv_texture *owner;
    ll2spv_texture *wrapper;
    EXPECT_OK(create(device, &samples[0].options, samples[0].texel_count, &owner));
    EXPECT_OK(ll2spv_texture_wrap(device, owner->view.image, owner->sampler.handle, owner->layout, &wrapper,
                                  &error));
    EXPECT_OK(check_sample(device, &samples[0], wrapper));
    ll2spv_texture_destroy(wrapper);
    EXPECT_OK(check_sample(device, &samples[0], owner));
    EXPECT_REFUSED(check_sample(device, &samples[COUNT_OF(samples) - 1], owner), ARGUMENT,
                   "a 2d texture that compares");
    ll2spv_texture_destroy(owner);
}

static void refuses_wrong_textures(ll2spv_device *device)
{
    static const struct {
        ll2spv_texture_options options;
        const char *message;
    } cases[] = {
        {OPTIONS(NONE, .width = 1), "no known shape"},
        {OPTIONS(1D, .height = 2), "that its shape does not"},
        {OPTIONS(2D, .layers = 2), "that its shape does not"},
        {OPTIONS(CUBE, .width = 2), "not square"},
        {OPTIONS(2D, .width = 3, .levels = 3), "levels past"},
        {OPTIONS(2D, .width = 2, .levels = 2), "needs 3 texels, not 1"},
    };
    ll2spv_texture *texture;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_REFUSED(create(device, &cases[i].options, 1, &texture), ARGUMENT, cases[i].message);
    const ll2spv_texture_options huge = OPTIONS(2D, .width = 1 << 30);
    EXPECT_REFUSED(create(device, &huge, 1, &texture), UNSUPPORTED, "that large");
    const ll2spv_texture_options depths = OPTIONS(2D, .flags = COMPARES);
    EXPECT_REFUSED(ll2spv_texture_create(device, &depths, (float[4]){2}, 1, &texture, &error), ARGUMENT,
                   "outside [0, 1]");
}

int main(void)
{
    ll2spv_device *device = open_device(0);
    samples_every_shape(device);
    wraps_a_view_without_owning_it(device);
    refuses_wrong_textures(device);
    ll2spv_device_destroy(device);
    return 0;
}
