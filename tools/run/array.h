/* An array from a file, and how its numbers become those that the entry takes. docs/arrays.md gives the
 * rules. */
#ifndef LL2SPV_TOOLS_RUN_ARRAY_H
#define LL2SPV_TOOLS_RUN_ARRAY_H

#include "check/values.h"
#include "options.h"
#include "use.h"

typedef struct Array {
    const char *path;
    const uint8_t *bytes; /* Little-endian, with the last axis running fastest. */
    size_t size;
    ValueType type; /* The kind is 'b' for booleans, and 0 for records and strings. */
    const uint64_t *shape;
    uint32_t axis_count;
} Array;

/* Gives the input its contents, and says on standard error if they are converted or may be misread. Exits
 * if a conversion would lose a number. */
void array_fit(Arena *arena, const Array *array, Use use, ll2spv_check_input *input);

#endif
