/* Translated vertex and fragment shaders draw what their GLSL twins do, together and each with the other's
 * twin. */
#include "renderer.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct Constants {
    float projection[4][4];
    float instance_step[4];
    float hole_squared;
} Constants;

/* The quad leans away, so that it spans several mip levels. The numbers are short binary fractions, so that
 * both vertex shaders are exact and cover the same pixels. */
static const Constants scene = {
    .projection = {{0.75F, 0.125F, 0, 0},
                   {0, -0.125F, 0, 1.25F},
                   {0, 0.5F, 0, 0},
                   {-0.25F, 0.125F, 0.25F, 2}},
    .instance_step = {0.5F, 0, 0.25F, 0},
    .hole_squared = 0.046875F,
};

/* Room for rounding only: one step of an 8-bit texel is 40 times this. */
static const float tolerance = 1e-4F;

static bool is_covered(const Picture *picture, size_t pixel)
{
    return picture->depths[pixel] < 1;
}

static size_t count_covered(const Picture *picture)
{
    size_t count = 0;
    for (size_t pixel = 0; pixel < PIXEL_COUNT; pixel++)
        count += is_covered(picture, pixel);
    return count;
}

/* The largest value less the smallest, over the covered pixels. */
static float spread(const Picture *picture, float (*value)(const Picture *, size_t))
{
    float least = INFINITY;
    float most = -INFINITY;
    for (size_t pixel = 0; pixel < PIXEL_COUNT; pixel++) {
        if (is_covered(picture, pixel)) {
            least = fminf(least, value(picture, pixel));
            most = fmaxf(most, value(picture, pixel));
        }
    }
    return most - least;
}

static float red_at(const Picture *picture, size_t pixel)
{
    return picture->colours[pixel][0];
}

static float mip_level_at(const Picture *picture, size_t pixel)
{
    return picture->colours[pixel][2] * TEXTURE_LEVELS;
}

static float slope_at(const Picture *picture, size_t pixel)
{
    return picture->colours[pixel][3];
}

static float depth_at(const Picture *picture, size_t pixel)
{
    return picture->depths[pixel];
}

static float mean_alpha(const Picture *picture)
{
    float sum = 0;
    for (size_t pixel = 0; pixel < PIXEL_COUNT; pixel++)
        sum += picture->colours[pixel][3];
    return sum / PIXEL_COUNT;
}

static void expect_every_feature_to_show(const Picture *picture, const Picture *without_hole)
{
    EXPECT(count_covered(picture) > PIXEL_COUNT / 10 && count_covered(picture) < PIXEL_COUNT * 9 / 10);
    EXPECT(count_covered(picture) + PIXEL_COUNT / 200 < count_covered(without_hole));
    EXPECT(spread(picture, red_at) > 0.5F); /* Only the second instance has any red. */
    EXPECT(spread(picture, mip_level_at) > 2);
    EXPECT(spread(picture, slope_at) > 0.01F);
    EXPECT(spread(picture, depth_at) > 0.7F); /* The vertex shader's own depth stays below 0.34. */
}

static void expect_close(const char *channel, size_t pixel, float actual, float expected)
{
    if (fabsf(actual - expected) <= tolerance)
        return;
    fprintf(stderr, "%s at (%zu, %zu) is %g, but GLSL drew %g\n", channel, pixel % PICTURE_SIDE,
            pixel / PICTURE_SIDE, actual, expected);
    fail(__FILE__, __LINE__, "the same picture");
}

static void expect_to_draw(const Renderer *renderer, const char *vertex_path, const char *fragment_path,
                           const Picture *expected)
{
    static const char *const channels[] = {"red", "green", "blue", "alpha"};
    static Picture picture;
    fprintf(stderr, "drawing with %s and %s\n", vertex_path, fragment_path);
    renderer_draw(renderer, vertex_path, fragment_path, &picture);
    for (size_t pixel = 0; pixel < PIXEL_COUNT; pixel++) {
        expect_close("depth", pixel, picture.depths[pixel], expected->depths[pixel]);
        for (size_t i = 0; i < 4; i++)
            expect_close(channels[i], pixel, picture.colours[pixel][i], expected->colours[pixel][i]);
    }
}

int main(void)
{
    static Picture without_hole;
    static Picture expected;
    Renderer renderer = renderer_create();
    Constants *constants = memcpy(renderer.constants.contents, &scene, sizeof scene);

    constants->hole_squared = 0;
    renderer_draw(&renderer, "vertex-twin.spv", "fragment-twin.spv", &without_hole);
    *constants = scene;
    renderer_draw(&renderer, "vertex-twin.spv", "fragment-twin.spv", &expected);
    expect_every_feature_to_show(&expected, &without_hole);

    expect_to_draw(&renderer, "vertex.spv", "fragment-twin.spv", &expected);
    expect_to_draw(&renderer, "vertex-twin.spv", "fragment.spv", &expected);
    expect_to_draw(&renderer, "vertex.spv", "fragment.spv", &expected);

    /* Turning y over shows the other side of the quad. */
    renderer_draw(&renderer, "vertex-twin.spv", "hardware-twin.spv", &expected);
    expect_to_draw(&renderer, "vertex.spv", "hardware.spv", &expected);
    float facing = mean_alpha(&expected);
    renderer_draw(&renderer, "opengl-twin.spv", "hardware-twin.spv", &expected);
    expect_to_draw(&renderer, "opengl.spv", "hardware.spv", &expected);
    EXPECT(facing * mean_alpha(&expected) < 0);
    renderer_destroy(&renderer);
    return 0;
}
