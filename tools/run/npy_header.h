/* The header of a .npy file, which is a Python dictionary. */
#ifndef LL2SPV_TOOLS_RUN_NPY_HEADER_H
#define LL2SPV_TOOLS_RUN_NPY_HEADER_H

#include "check/values.h"
#include "support/context.h"

typedef struct NpyHeader {
    ValueType type; /* As in an Array. A complex number is two floats. */
    uint64_t item_size;
    uint64_t item_count;
    LIST(uint64_t) shape;
    bool is_big_endian;
    bool is_fortran_order;
} NpyHeader;

/* Exits on failure. */
NpyHeader npy_header_parse(Arena *arena, const char *path, const char *text);

#endif
