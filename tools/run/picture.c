#include "picture.h"

#include <math.h>
#include <png.h>
#include <string.h>

#include "data.h"

enum { CHANNELS = 4, MOST_TEXELS = 1 << 26, SIGNATURE_BYTES = 8 };

bool picture_has_magic(const void *file, size_t size)
{
    return size >= SIGNATURE_BYTES && png_sig_cmp(file, 0, SIGNATURE_BYTES) == 0;
}

void picture_decode(Arena *arena, const char *path, CheckSetting *setting)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, setting->bytes, setting->size))
        quit(CHECK_REFUSED, "cannot read '%s': %s", path, image.message);
    if ((uint64_t)image.width * image.height > MOST_TEXELS)
        quit(CHECK_REFUSED, "'%s' has more than %d pixels", path, MOST_TEXELS);
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    size_t count = (size_t)CHANNELS * image.width * image.height;
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, count);
    if (!png_image_finish_read(&image, NULL, bytes, 0, NULL))
        quit(CHECK_REFUSED, "cannot read '%s': %s", path, image.message);

    float *texels = NEW_ARRAY(arena, float, count);
    for (size_t i = 0; i < count; i++)
        texels[i] = (float)bytes[i] / UINT8_MAX;
    setting->bytes = texels;
    setting->size = count * sizeof *texels;
    setting->extent[0] = image.width;
}

static void save(Arena *arena, const char *path, const Grid *grid, const uint8_t *pixels)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = grid->global[0],
                       .height = grid->global[1],
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *file = arena_allocate(arena, size, 1);
    if (!png_image_write_to_memory(&image, file, &size, 0, pixels, 0, NULL))
        quit(CHECK_REFUSED, "cannot write '%s': %s", path, image.message);
    data_write_file(arena, path, file, size);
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
    save(arena, path, grid, pixels);
}

void picture_save_mismatch(Arena *arena, const char *path, const CheckReport *report)
{
    static const uint8_t colours[][CHANNELS] = {[PIXEL_AGREES] = {0, 0, 0, 255},
                                                [PIXEL_LEFT_OUT] = {96, 96, 96, 255},
                                                [PIXEL_DIFFERS] = {255, 0, 0, 255}};
    uint8_t *pixels = arena_allocate(arena, report->grid.invocations, CHANNELS);
    for (size_t i = 0; i < report->grid.invocations; i++)
        memcpy(pixels + CHANNELS * i, colours[report->pixels[i]], CHANNELS);
    save(arena, path, &report->grid, pixels);
}
