/* Images with no sampler of their own, samplers and texel buffers: made, wrapped, written and read back. */
#include "runtime/vulkan/texture.h"
#include "support.h"

#define RECORDS                                                                                              \
    "ll2spv.module version=2 stage=compute descriptor_set=0 default_global=4 name=paint\n"                   \
    "ll2spv.resource kind=image binding=0 access=read shape=2d sampled=1 name=picture\n"                     \
    "ll2spv.resource kind=sampler binding=1 access=read name=filtering\n"                                    \
    "ll2spv.resource kind=image binding=2 access=read shape=buffer texel_type=uint name=places\n"            \
    "ll2spv.resource kind=image binding=3 access=write shape=2d format=rgba8 storage=1 name=canvas\n"        \
    "ll2spv.resource kind=image binding=4 access=read-write shape=buffer texel_type=uint format=r32ui "      \
    "storage=1 name=counts\n"

enum { PICTURE, PLACES, CANVAS, COUNTS, TEXTURE_TOTAL, TEXELS = 4 };

static const char *const names[TEXTURE_TOTAL] = {"picture", "places", "canvas", "counts"};

static const ll2spv_texture_options canvas_options = {.shape = LL2SPV_TEXTURE_2D,
                                                      .width = 2,
                                                      .height = 2,
                                                      .flags = LL2SPV_TEXTURE_WRITABLE,
                                                      .format = VK_FORMAT_R8G8B8A8_UNORM};

typedef struct Paint {
    ll2spv_module *module;
    ll2spv_dispatch *dispatch;
    ll2spv_buffer *counts;
    ll2spv_texture *textures[TEXTURE_TOTAL];
} Paint;

static ll2spv_texture *create(ll2spv_device *device, ll2spv_texture_options options)
{
    ll2spv_texture *texture;
    options.size = sizeof options;
    EXPECT_OK(ll2spv_texture_create(device, &options, NULL, 0, &texture, &error));
    return texture;
}

/* The picture has two texels, and the places read it from left to right and on past its edge. */
static Paint paint_create(ll2spv_device *device)
{
    Paint paint = {.module = load_shader("paint", RECORDS),
                   .counts = create_buffer(device, (uint32_t[]){10, 20, 30, 40}, sizeof(uint32_t[TEXELS]))};
    const ll2spv_texture_options options[TEXTURE_TOTAL] = {
        [PICTURE] = {.shape = LL2SPV_TEXTURE_2D, .width = 2, .format = VK_FORMAT_R8_UNORM},
        [PLACES] = {.shape = LL2SPV_TEXTURE_BUFFER, .width = TEXELS, .format = VK_FORMAT_R16_UINT},
        [CANVAS] = canvas_options,
        [COUNTS] = {.shape = LL2SPV_TEXTURE_BUFFER,
                    .width = TEXELS,
                    .flags = LL2SPV_TEXTURE_WRITABLE,
                    .buffer = paint.counts,
                    .format = VK_FORMAT_R32_UINT}};
    EXPECT_OK(ll2spv_dispatch_create(device, paint.module, &paint.dispatch, &error));
    for (int i = 0; i < TEXTURE_TOTAL; i++) {
        paint.textures[i] = create(device, options[i]);
        EXPECT_OK(ll2spv_dispatch_set_texture(paint.dispatch, names[i], paint.textures[i], &error));
    }
    EXPECT_OK(ll2spv_texture_write(paint.textures[PICTURE], (uint8_t[]){7, 9}, 2, &error));
    EXPECT_OK(ll2spv_texture_write(paint.textures[PLACES], (uint16_t[]){0, 1, 2, 3}, sizeof(uint16_t[TEXELS]),
                                   &error));
    return paint;
}

static void paint_destroy(const Paint *paint)
{
    ll2spv_dispatch_destroy(paint->dispatch);
    for (int i = 0; i < TEXTURE_TOTAL; i++)
        ll2spv_texture_destroy(paint->textures[i]);
    ll2spv_buffer_destroy(paint->counts);
    ll2spv_module_destroy(paint->module);
}

static void expect_reds(const Paint *paint, ll2spv_sampler *sampler, const uint8_t reds[TEXELS])
{
    uint8_t texels[TEXELS][4];
    EXPECT_OK(ll2spv_dispatch_set_sampler(paint->dispatch, "filtering", sampler, &error));
    EXPECT_OK(ll2spv_dispatch_run(paint->dispatch, 0, NULL, &error));
    EXPECT_OK(ll2spv_texture_read(paint->textures[CANVAS], texels, sizeof texels, &error));
    for (int i = 0; i < TEXELS; i++)
        EXPECT(texels[i][0] == reds[i] && !texels[i][1]);
}

static void keeps_what_a_batch_was_given(ll2spv_device *device)
{
    Paint paint = paint_create(device);
    ll2spv_batch *batch = create_batch(device);
    ll2spv_texture *canvases[] = {paint.textures[CANVAS], create(device, canvas_options)};
    ll2spv_sampler *samplers[2];
    for (int i = 0; i < 2; i++) {
        EXPECT_OK(ll2spv_sampler_create(device, i ? LL2SPV_TEXTURE_REPEAT : 0, &samplers[i], &error));
        EXPECT_OK(ll2spv_dispatch_set_sampler(paint.dispatch, "filtering", samplers[i], &error));
        EXPECT_OK(ll2spv_dispatch_set_texture(paint.dispatch, "canvas", canvases[i], &error));
        EXPECT_OK(ll2spv_batch_dispatch(batch, paint.dispatch, &error));
    }
    EXPECT_OK(ll2spv_batch_submit(batch, &error));
    for (int i = 0; i < 2; i++) {
        uint8_t texels[TEXELS][4];
        EXPECT_OK(ll2spv_texture_read(canvases[i], texels, sizeof texels, &error));
        EXPECT(texels[2][0] == (i ? 7 : 9));
    }
    EXPECT(read_word(paint.counts, 3) == 40 + 2 * 3);

    ll2spv_sampler_destroy(samplers[0]);
    EXPECT_REFUSED(ll2spv_batch_submit(batch, &error), ARGUMENT, "a sampler that it uses");
    EXPECT_OK(ll2spv_batch_reset(batch, &error));
    EXPECT_OK(ll2spv_batch_dispatch(batch, paint.dispatch, &error));
    ll2spv_texture_destroy(canvases[1]);
    EXPECT_REFUSED(ll2spv_batch_submit(batch, &error), ARGUMENT, "a texture that it uses");
    ll2spv_sampler_destroy(samplers[1]);
    ll2spv_batch_destroy(batch);
    paint_destroy(&paint);
}

static void paints_through_each_sampler(ll2spv_device *device)
{
    static const struct {
        uint32_t flags;
        uint8_t reds[TEXELS];
    } modes[] = {{0, {7, 9, 9, 9}},
                 {LL2SPV_TEXTURE_REPEAT, {7, 9, 7, 9}},
                 {LL2SPV_TEXTURE_MIRROR, {7, 9, 9, 7}},
                 {LL2SPV_TEXTURE_BORDER, {7, 9, 0, 0}}};
    Paint paint = paint_create(device);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        ll2spv_sampler *sampler;
        EXPECT_OK(ll2spv_sampler_create(device, modes[i].flags, &sampler, &error));
        expect_reds(&paint, sampler, modes[i].reds);
        ll2spv_sampler_destroy(sampler);
    }
    EXPECT(read_word(paint.counts, 3) == 40 + 3 * COUNT_OF(modes));
    paint_destroy(&paint);
}

/* Our own objects stand in for an application's. */
static void paints_through_wrapped_objects(ll2spv_device *device)
{
    Paint paint = paint_create(device);
    ll2spv_texture *wrappers[TEXTURE_TOTAL];
    for (int i = 0; i < TEXTURE_TOTAL; i++) {
        const ll2spv_texture *own = paint.textures[i];
        ll2spv_texture_handles handles = {.size = sizeof handles,
                                          .image_view = own->view.image,
                                          .buffer_view = own->view.buffer,
                                          .layout = own->layout,
                                          .format = own->info.format,
                                          .flags = own->is_writable ? LL2SPV_TEXTURE_WRITABLE : 0};
        EXPECT_OK(ll2spv_texture_adopt(device, &handles, &wrappers[i], &error));
        EXPECT_OK(ll2spv_dispatch_set_texture(paint.dispatch, names[i], wrappers[i], &error));
    }
    ll2spv_sampler *sampler;
    EXPECT_OK(ll2spv_sampler_wrap(device, paint.textures[PICTURE]->sampler.handle, 0, &sampler, &error));
    expect_reds(&paint, sampler, (uint8_t[]){7, 9, 9, 9});
    EXPECT_REFUSED(
        ll2spv_texture_read(wrappers[CANVAS], (uint32_t[TEXELS]){0}, sizeof(uint32_t[TEXELS]), &error),
        ARGUMENT, "wrapped");
    ll2spv_sampler_destroy(sampler);
    for (int i = 0; i < TEXTURE_TOTAL; i++)
        ll2spv_texture_destroy(wrappers[i]);
    paint_destroy(&paint);
}

static void refuses_what_does_not_fit(ll2spv_device *device)
{
    static const struct {
        int resource;
        ll2spv_texture_options options;
        const char *message;
    } cases[] = {
        {CANVAS, {.shape = LL2SPV_TEXTURE_2D, .format = VK_FORMAT_R8G8B8A8_UNORM}, "LL2SPV_TEXTURE_WRITABLE"},
        {CANVAS, {.shape = LL2SPV_TEXTURE_2D, .flags = LL2SPV_TEXTURE_WRITABLE}, "--format canvas=rgba32f"},
        {PICTURE, {.shape = LL2SPV_TEXTURE_2D, .format = VK_FORMAT_R32_SINT}, "texels of type float"},
        {PLACES, {.shape = LL2SPV_TEXTURE_1D, .format = VK_FORMAT_R32_UINT}, "a buffer texture"},
    };
    Paint paint = paint_create(device);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ll2spv_texture *texture = create(device, cases[i].options);
        EXPECT_REFUSED(ll2spv_dispatch_set_texture(paint.dispatch, names[cases[i].resource], texture, &error),
                       ARGUMENT, cases[i].message);
        ll2spv_texture_destroy(texture);
    }
    EXPECT_REFUSED(ll2spv_dispatch_run(paint.dispatch, 0, NULL, &error), ARGUMENT, "filtering");
    EXPECT_REFUSED(ll2spv_texture_write(paint.textures[PICTURE], (uint8_t[3]){0}, 3, &error), ARGUMENT,
                   "2 bytes");
    paint_destroy(&paint);
}

int main(void)
{
    ll2spv_device *device = open_device(0);
    paints_through_each_sampler(device);
    keeps_what_a_batch_was_given(device);
    paints_through_wrapped_objects(device);
    refuses_what_does_not_fit(device);
    ll2spv_device_destroy(device);
    return 0;
}
