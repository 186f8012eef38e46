/* NumPy's .npy format: little-endian numbers in C order. These exit on failure. */
#ifndef LL2SPV_TOOLS_RUN_NPY_H
#define LL2SPV_TOOLS_RUN_NPY_H

#include "options.h"

/* Narrows the setting from the whole file to its array. The shape (..., height, width, 4) gives a texture's
 * extent. */
void npy_decode(const char *path, CheckSetting *setting);

/* As one dimension of the buffer's elements. */
void npy_save(Arena *arena, const char *path, const CheckBuffer *buffer);

#endif
