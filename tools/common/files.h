/* Whole files. The path "-" is standard input or output. On failure, errno says why. */
#ifndef LL2SPV_TOOLS_FILES_H
#define LL2SPV_TOOLS_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* `*data` is the caller's to free, and has a zero byte after its `*size` bytes. Files pass the limit at 1
 * GiB. */
bool read_file(const char *path, char **data, size_t *size);

/* A regular file is replaced in one step, so a failure leaves it as it was. Devices and pipes are written in
 * place. */
bool write_file(const char *path, const void *data, size_t size);

/* Whether the two paths lead to one regular file. */
bool is_same_file(const char *first, const char *second);

/* Whether `path` ends in `suffix`, in either case. */
bool has_suffix(const char *path, const char *suffix);

/* From now on, the process says so and fails if it exits with some of its standard output unwritten. */
void guard_standard_output(void);

#endif
