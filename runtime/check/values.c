#include "check/values.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/number.h"

enum { FEWEST_DIGITS = 6 };

ValueType value_type_of(Element element)
{
    if (element == ELEMENT_UNKNOWN)
        element = ELEMENT_I32;
    return (ValueType){element_is_float(element) ? 'f' : 'i', element_size(element)};
}

const char *value_parse_type(const char *text, ValueType *type)
{
    if (!*text || !strchr("iuf", *text) || text[1] < '1' || text[1] > '9')
        return NULL;
    char *end = NULL;
    unsigned long bits = strtoul(text + 1, &end, 10);
    *type = (ValueType){*text, (uint32_t)bits / 8};
    return is_power_of_two(bits) && bits >= (*text == 'f' ? 16U : 8U) && bits <= 64 ? end : NULL;
}

static const char *parse_integer(const char *text, unsigned width, uint64_t *bits)
{
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    if (*text < '0' || *text > '9')
        return NULL;
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(text, &end, text[0] == '0' && (text[1] | 0x20) == 'x' ? 16 : 10);
    *bits = (is_negative ? 0 - magnitude : magnitude) & low_mask(width);
    return errno || magnitude > (is_negative ? sign_bit(width) : low_mask(width)) ? NULL : end;
}

const char *value_parse(const char *text, ValueType type, uint64_t *bits)
{
    text += strspn(text, " \t");
    if (type.kind != 'f')
        return parse_integer(text, 8 * type.size, bits);
    char *end = NULL;
    *bits = float_encode(type.size == sizeof(float) ? strtof(text, &end) : strtod(text, &end), 8 * type.size);
    return end == text ? NULL : end;
}

void value_format(ValueType type, uint64_t bits, char text[VALUE_TEXT_CAPACITY])
{
    if (type.kind == 'u') {
        snprintf(text, VALUE_TEXT_CAPACITY, "%" PRIu64, bits);
    } else if (type.kind == 'i') {
        snprintf(text, VALUE_TEXT_CAPACITY, "%" PRId64, sign_extend(bits, 8 * type.size));
    } else {
        double value = float_decode(bits, 8 * type.size);
        uint64_t read_back = ~bits;
        for (int digits = FEWEST_DIGITS; digits <= DBL_DECIMAL_DIG && read_back != bits; digits++) {
            snprintf(text, VALUE_TEXT_CAPACITY, "%.*g", digits, isnan(value) ? NAN : value);
            value_parse(text, type, &read_back);
        }
    }
}

uint64_t value_load(const uint8_t *bytes, uint32_t size)
{
    uint64_t bits = 0;
    for (uint32_t i = 0; i < size; i++)
        bits |= (uint64_t)bytes[i] << 8 * i;
    return bits;
}

bool value_parse_sizes(const char *text, char separator, uint32_t least, uint32_t sizes[3])
{
    memset(sizes, 0, 3 * sizeof *sizes);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t size = 0;
        text = value_parse(text, (ValueType){'u', sizeof size}, &size);
        if (!text || size < least || size > INT32_MAX)
            return false;
        sizes[axis] = (uint32_t)size;
        if (*text != separator)
            return !*text;
        text++;
    }
    return false;
}
