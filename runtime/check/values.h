/* Numbers as people write them: the types i8 to u64, f16, f32 and f64. */
#ifndef LL2SPV_CHECK_VALUES_H
#define LL2SPV_CHECK_VALUES_H

#include <stdbool.h>

#include "interface/interface.h"

enum { VALUE_TEXT_CAPACITY = 32 };

typedef struct ValueType {
    char kind; /* 'i', 'u' or 'f' */
    uint32_t size;
} ValueType;

/* An unknown element is taken as i32. */
ValueType value_type_of(Element element);

/* These two read from the start of `text` and return where they stopped, or NULL if there is no such thing.
 * An integer may be in the signed or the unsigned range of its size. */
const char *value_parse_type(const char *text, ValueType *type);
const char *value_parse(const char *text, ValueType type, uint64_t *bits);

/* Reads all of `text` as one to three numbers, from `least` to 2^31 - 1. The rest of `sizes` become 0. */
bool value_parse_sizes(const char *text, char separator, uint32_t least, uint32_t sizes[3]);

/* A float gets the fewest digits that read back as itself. */
void value_format(ValueType type, uint64_t bits, char text[VALUE_TEXT_CAPACITY]);

uint64_t value_load(const uint8_t *bytes, uint32_t size);

#endif
