/* Reads formats, and applies them. The digits themselves are the C library's. */
#include "interface/reports.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_FIELD = 1 << 16, MOST_FLAGS = 8, SPECIFICATION_CAPACITY = MOST_FLAGS + 8 };

/* One that starts another comes after it. */
static const struct {
    const char *text;
    uint32_t size;
} modifiers[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8},
                 {"j", 8},  {"z", 8},  {"t", 8}, {"L", 8},  {"", 4}};

static bool is_among(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static int read_field(const char **at, int otherwise)
{
    if (**at == '*') {
        ++*at;
        return FIELD_IN_ARGUMENT;
    }
    const char *start = *at;
    int number = 0;
    for (; is_among(**at, "0123456789"); ++*at)
        number = number < WIDEST_FIELD ? 10 * number + (**at - '0') : number;
    return *at == start ? otherwise : number;
}

static int read_marked_field(const char **at, char mark, int without_mark)
{
    if (**at != mark)
        return without_mark;
    ++*at;
    return read_field(at, 0);
}

/* Finds the first in `format`. Returns false if there is none. */
static bool specifier_find(const char *format, Specifier *specifier)
{
    const char *at = strchr(format, '%');
    if (!at)
        return false;
    specifier->start = at++;
    specifier->flag_count = (uint32_t)strspn(at, "-+ #0");
    at += specifier->flag_count;
    specifier->width = read_field(&at, FIELD_ABSENT);
    specifier->precision = read_marked_field(&at, '.', FIELD_ABSENT);
    int lanes = read_marked_field(&at, 'v', 1);
    specifier->lanes = lanes > 1 ? (uint32_t)lanes : 1;
    size_t modifier = 0;
    while (strncmp(at, modifiers[modifier].text, strlen(modifiers[modifier].text)) != 0)
        modifier++;
    at += strlen(modifiers[modifier].text);
    specifier->integer_size = modifiers[modifier].size;
    specifier->letter = *at;
    specifier->end = at + (*at != 0);
    return true;
}

bool specifier_takes_float(const Specifier *specifier)
{
    return is_among(specifier->letter, "aAeEfFgG");
}

static bool takes_argument(const Specifier *specifier)
{
    return specifier_takes_float(specifier) || is_among(specifier->letter, "diouxXcspn");
}

static int count_stars(const Specifier *specifier)
{
    return (specifier->width == FIELD_IN_ARGUMENT) + (specifier->precision == FIELD_IN_ARGUMENT);
}

bool specifier_next_argument(ArgumentCursor *cursor, Specifier *argument)
{
    while (!cursor->is_waiting) {
        if (!specifier_find(cursor->rest, &cursor->specifier))
            return false;
        cursor->rest = cursor->specifier.end;
        cursor->stars = count_stars(&cursor->specifier);
        cursor->is_waiting = takes_argument(&cursor->specifier);
    }
    cursor->is_waiting = cursor->stars-- > 0;
    *argument =
        cursor->is_waiting ? (Specifier){.lanes = 1, .integer_size = 4, .letter = 'd'} : cursor->specifier;
    return true;
}

typedef struct Printer {
    char *text;
    size_t capacity, length;
    const ReportValue *next, *end;
} Printer;

static size_t room_of(const Printer *printer)
{
    return printer->length < printer->capacity ? printer->capacity - printer->length : 0;
}

/* `...` is what snprintf() takes after its size. */
#define PRINT(printer, ...)                                                                                  \
    note_length(printer, snprintf(room_of(printer) ? (printer)->text + (printer)->length : NULL,             \
                                  room_of(printer), __VA_ARGS__))

static void note_length(Printer *printer, int length)
{
    printer->length += length > 0 ? (size_t)length : 0;
}

static void print_plainly(Printer *printer, const char *start, const char *end)
{
    PRINT(printer, "%.*s", (int)(end - start), start);
}

static double float_of(const ReportValue *value)
{
    double wide = 0;
    float narrow = 0;
    uint32_t word = (uint32_t)value->bits;
    if (value->size == sizeof wide) {
        memcpy(&wide, &value->bits, sizeof wide);
        return wide;
    }
    bool is_half = value->size < sizeof narrow;
    if (is_half) /* In a float's fields, which leaves the exponent's bias to be made up. */
        word = (word & 0x8000) << 16 | (word & 0x7FFF) << 13 | ((word & 0x7C00) == 0x7C00 ? 0x7F800000 : 0);
    memcpy(&narrow, &word, sizeof narrow);
    return is_half ? narrow * 0x1p112 : narrow;
}

static uint64_t integer_of(const ReportValue *value, uint32_t size, bool is_signed)
{
    uint64_t sign = (uint64_t)1 << (8 * (size < value->size ? size : value->size) - 1);
    uint64_t bits = value->bits & (2 * sign - 1);
    return is_signed ? (bits ^ sign) - sign : bits;
}

static int take_field(Printer *printer, int field, int otherwise)
{
    if (field != FIELD_IN_ARGUMENT)
        return field == FIELD_ABSENT ? otherwise : field;
    int64_t number = (int64_t)integer_of(printer->next++, sizeof(int32_t), true);
    return number > WIDEST_FIELD ? WIDEST_FIELD : number < -WIDEST_FIELD ? -WIDEST_FIELD : (int)number;
}

static void print_value(Printer *printer, const Specifier *specifier, int width, int precision)
{
    const ReportValue *value = printer->next++;
    char letter = specifier->letter;
    bool is_integer = is_among(letter, "diouxXp");
    char form[SPECIFICATION_CAPACITY];
    snprintf(form, sizeof form, "%%%.*s%s%s%c",
             (int)(specifier->flag_count < MOST_FLAGS ? specifier->flag_count : MOST_FLAGS),
             specifier->start + 1,
             letter == 'p'   ? "#*.*"
             : letter == 'c' ? "*"
                             : "*.*",
             is_integer ? "ll" : "", letter == 'p' ? 'x' : letter);
    uint32_t size = letter == 'p' ? sizeof(uint64_t) : specifier->integer_size;
    if (letter == 's')
        PRINT(printer, form, width, precision, value->text);
    else if (letter == 'c')
        PRINT(printer, form, width, (int)(uint8_t)value->bits);
    else if (is_integer)
        PRINT(printer, form, width, precision,
              (unsigned long long)integer_of(value, size, is_among(letter, "di")));
    else
        PRINT(printer, form, width, precision, float_of(value));
}

static bool has_arguments(const Printer *printer, const Specifier *specifier)
{
    uint32_t stars = (uint32_t)count_stars(specifier);
    bool has = takes_argument(specifier) && specifier->letter != 'n' &&
               stars + specifier->lanes <= (size_t)(printer->end - printer->next);
    for (uint32_t i = 0; has && i < stars + specifier->lanes; i++)
        has = (printer->next[i].text != NULL) == (i >= stars && specifier->letter == 's');
    return has;
}

static void print_specifier(Printer *printer, const Specifier *specifier)
{
    if (!has_arguments(printer, specifier)) {
        print_plainly(printer, specifier->letter == '%' ? specifier->end - 1 : specifier->start,
                      specifier->end);
        return;
    }
    int width = take_field(printer, specifier->width, 0);
    int precision = take_field(printer, specifier->precision, -1);
    for (uint32_t lane = 0; lane < specifier->lanes; lane++) {
        PRINT(printer, "%s", lane ? "," : "");
        print_value(printer, specifier, width, precision);
    }
}

size_t report_format(const Report *report, char *text, size_t capacity)
{
    Printer printer = {
        .capacity = capacity, .next = report->values + 1, .end = report->values + report->count};
    printer.text = text;
    const char *format = report->values->text;
    for (Specifier specifier; specifier_find(format, &specifier); format = specifier.end) {
        print_plainly(&printer, format, specifier.start);
        print_specifier(&printer, &specifier);
    }
    PRINT(&printer, "%s", format);
    return printer.length;
}
