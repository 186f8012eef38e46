#include "picture.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

#include "data.h"
#include "reference/texel.h"

enum { CHANNELS = 4, MOST_TEXELS = 1 << 26, SIGNATURE_BYTES = 8 };

bool picture_has_magic(const void *file, size_t size)
{
    return size >= SIGNATURE_BYTES && png_sig_cmp(file, 0, SIGNATURE_BYTES) == 0;
}

/* A surface's bytes are taken for what a picture of that many usually is. */
static TexelFormat format_for(Use use)
{
    static const TexelFormat usual[] = {
        [1] = FORMAT_R8, [2] = FORMAT_RG8, [4] = FORMAT_RGBA8, [8] = FORMAT_RGBA16F, [16] = FORMAT_RGBA32F};
    return use.is_raw ? usual[format_bytes(use.format)] : use.format ? use.format : FORMAT_RGBA32F;
}

static double byte_scale(TexelFormat format)
{
    return format_texel_type(format) == TEXEL_FLOAT ? UINT8_MAX : 1;
}

void picture_decode(Arena *arena, const char *path, Use use, ll2spv_check_input *input)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, input->bytes, input->size))
        quit(LL2SPV_CHECK_REFUSED, "cannot read '%s': %s", path, image.message);
    if ((uint64_t)image.width * image.height > MOST_TEXELS)
        quit(LL2SPV_CHECK_REFUSED, "'%s' has more than %d pixels", path, MOST_TEXELS);
    if (image.format & PNG_FORMAT_FLAG_LINEAR)
        fprintf(stderr, "note: the 16 bits of '%s' are rounded to 8; a .npy file keeps them\n", path);
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    size_t count = (size_t)CHANNELS * image.width * image.height;
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, count);
    if (!png_image_finish_read(&image, NULL, bytes, 0, NULL))
        quit(LL2SPV_CHECK_REFUSED, "cannot read '%s': %s", path, image.message);

    TexelFormat format = format_for(use);
    input->size = count / CHANNELS * format_bytes(format);
    uint8_t *texels = arena_allocate(arena, input->size, 1);
    for (size_t i = 0; i < count / CHANNELS; i++) {
        double channels[CHANNELS];
        for (size_t j = 0; j < CHANNELS; j++)
            channels[j] = bytes[CHANNELS * i + j] / byte_scale(format);
        texel_encode(format, channels, texels + i * format_bytes(format));
    }
    input->bytes = texels;
    input->extent[0] = image.width;
}

static void save(Arena *arena, const char *path, const uint32_t size[2], const uint8_t *pixels)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = size[0], .height = size[1], .format = PNG_FORMAT_RGBA};
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *file = arena_allocate(arena, length, 1);
    if (!png_image_write_to_memory(&image, file, &length, 0, pixels, 0, NULL))
        quit(LL2SPV_CHECK_REFUSED, "cannot write '%s': %s", path, image.message);
    data_write_file(arena, path, file, length);
}

/* One channel makes grey. */
void picture_save_image(Arena *arena, const char *path, Use use, const CheckBuffer *image)
{
    const Texture *texture = image->texture;
    TexelFormat format = format_for(use);
    uint32_t size[] = {texture->size[0], texture->size[1] * texture->size[2] * texture->slices};
    uint8_t *pixels = arena_allocate(arena, (size_t)size[0] * size[1], CHANNELS);
    for (size_t i = 0; i < (size_t)size[0] * size[1]; i++) {
        double channels[CHANNELS];
        texel_decode(format, image->bytes + i * format_bytes(format), channels);
        if (texel_formats[format].channels == 1)
            channels[1] = channels[2] = channels[0];
        for (size_t j = 0; j < CHANNELS; j++)
            channels[j] *= byte_scale(format);
        if (texel_formats[format].channels < CHANNELS)
            channels[CHANNELS - 1] = UINT8_MAX;
        texel_encode(FORMAT_RGBA8UI, channels, pixels + CHANNELS * i);
    }
    save(arena, path, size, pixels);
}

void picture_save_output(Arena *arena, const char *path, const Grid *grid, const CheckBuffer *output,
                         uint32_t stride)
{
    size_t count = (size_t)CHANNELS * grid->invocations;
    uint8_t *pixels = NEW_ARRAY(arena, uint8_t, count);
    for (size_t i = 0; i < count; i++) {
        float value = 0;
        memcpy(&value, output->bytes + i / CHANNELS * stride + i % CHANNELS * sizeof value, sizeof value);
        pixels[i] = (uint8_t)lrintf(UINT8_MAX * fminf(fmaxf(value, 0), 1));
    }
    save(arena, path, grid->global, pixels);
}

void picture_save_mismatch(Arena *arena, const char *path, const CheckResults *results)
{
    static const uint8_t colours[][CHANNELS] = {[PIXEL_AGREES] = {0, 0, 0, 255},
                                                [PIXEL_LEFT_OUT] = {96, 96, 96, 255},
                                                [PIXEL_DIFFERS] = {255, 0, 0, 255}};
    uint8_t *pixels = arena_allocate(arena, results->grid.invocations, CHANNELS);
    for (size_t i = 0; i < results->grid.invocations; i++)
        memcpy(pixels + CHANNELS * i, colours[results->pixels[i]], CHANNELS);
    save(arena, path, results->grid.global, pixels);
}
