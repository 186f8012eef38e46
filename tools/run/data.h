/* The files and values that the command reads and writes. These exit on failure. */
#ifndef LL2SPV_TOOLS_RUN_DATA_H
#define LL2SPV_TOOLS_RUN_DATA_H

#include "check/values.h"
#include "options.h"

/* Aligned for any number, and followed by a zero byte. */
const char *data_read_file(Arena *arena, const char *path, size_t *size);

/* Fails the arena's context instead, since by now there may be a device to release. */
void data_write_file(Arena *arena, const char *path, const void *bytes, size_t size);

/* From --set and --extent. The job must have its program already. */
void data_read_inputs(Arena *arena, Options *options);

/* The position of a resource that --save or --print names. */
uint32_t data_find(const CheckResults *results, const char *name);

void data_save(Arena *arena, const Options *options, const CheckResults *results, Assignment save);

/* How best to print or save it. */
ValueType data_type_of(const CheckBuffer *buffer);

#endif
