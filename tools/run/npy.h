/* NumPy's .npy format. These exit on failure. */
#ifndef LL2SPV_TOOLS_RUN_NPY_H
#define LL2SPV_TOOLS_RUN_NPY_H

#include "array.h"

bool npy_has_magic(const void *file, size_t size);

Array npy_decode(Arena *arena, const char *path, const uint8_t *file, size_t size);

/* A buffer has one dimension, and an image has its own. */
void npy_save(Arena *arena, const char *path, const CheckBuffer *buffer);

#endif
