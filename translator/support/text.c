#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_LINE_BYTES = 256 };

/* Fresh arena memory is zero, so a terminator always follows. */
char *text_extend(Text *text, size_t count)
{
    LIST_RESERVE(text->arena, text->characters, text->characters.count + count + 1);
    text->characters.count += (uint32_t)count;
    return text->characters.items + text->characters.count - count;
}

void text_append(Text *text, const char *characters, size_t count)
{
    memcpy(text_extend(text, count), characters, count);
}

static void print_list(Text *text, const char *format, va_list arguments)
{
    char line[USUAL_LINE_BYTES];
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(line, sizeof line, format, again);
    va_end(again);
    if (length < sizeof line)
        text_append(text, line, length);
    else
        vsnprintf(text_extend(text, length), length + 1, format, arguments);
}

void text_print(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->characters.items ? text->characters.items : "";
}

const char *text_format(Arena *arena, const char *format, ...)
{
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    print_list(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

const char *text_after(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++) {
        if (*text != *prefix)
            return NULL;
    }
    return text;
}

unsigned text_character_length(const char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80)
        return 1;
    unsigned length = bytes[0] >= 0xF8   ? 0
                      : bytes[0] >= 0xF0 ? 4
                      : bytes[0] >= 0xE0 ? 3
                      : bytes[0] >= 0xC0 ? 2
                                         : 0;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (unsigned i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[length] || surrogate || code > 0x10FFFF ? 0 : length;
}

/* strtod() takes its decimal point from the program's locale, so the point is moved into the exponent. */
bool text_read_real(Arena *arena, const char *text, const char *end, double *value)
{
    bool is_hexadecimal = text_after(text + (*text == '-' || *text == '+'), "0x");
    const char *marks = is_hexadecimal ? "pP" : "eE";
    const char *exponent = text;
    while (exponent < end && !strchr(marks, *exponent))
        exponent++;
    const char *point = memchr(text, '.', (size_t)(exponent - text));
    const char *fraction = point ? point + 1 : exponent;
    char *stop = (char *)end;
    long long power = exponent < end ? strtoll(exponent + 1, &stop, 10) : 0;
    if (stop != end || !point)
        return false;
    power = MAXIMUM(MINIMUM(power, INT32_MAX), INT32_MIN) - (exponent - fraction) * (is_hexadecimal ? 4 : 1);
    *value = strtod(text_format(arena, "%.*s%.*s%c%lld", (int)(point - text), text,
                                (int)(exponent - fraction), fraction, *marks, power),
                    &stop);
    return !*stop;
}
