/* PNG files. A byte stands for its value / 255, or in an image of integers for itself, in both directions,
 * with no gamma. These exit on failure. */
#ifndef LL2SPV_TOOLS_RUN_PICTURE_H
#define LL2SPV_TOOLS_RUN_PICTURE_H

#include "options.h"
#include "use.h"

bool picture_has_magic(const void *file, size_t size);

/* Turns the input from a file into texels, or for anything but an image into RGBA floats. Only the width is
 * fixed, since the rows may be several faces. */
void picture_decode(Arena *arena, const char *path, Use use, ll2spv_check_input *input);

/* The first level, with any layers one below another. */
void picture_save_image(Arena *arena, const char *path, Use use, const CheckBuffer *image);

/* The first export of each invocation. */
void picture_save_output(Arena *arena, const char *path, const Grid *grid, const CheckBuffer *output,
                         uint32_t stride);

/* Black where the two sides agree, grey where something was left out, and red where they differ. */
void picture_save_mismatch(Arena *arena, const char *path, const CheckResults *results);

#endif
