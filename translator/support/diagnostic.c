#include "support/diagnostic.h"

#include <stdio.h>

#include "support/metadata.h"
#include "support/text.h"

enum { EXCERPT_BEFORE = 80, EXCERPT_BYTES = 160, LONGEST_NAME = 600 };

/* Copies the part of the line around `at`, and a caret line that matches it in tabs and characters. */
static void excerpt_line(const char *line, const char *at, char *excerpt, char *caret)
{
    const char *text = at - line > EXCERPT_BEFORE ? at - EXCERPT_BEFORE : line;
    for (const char *end = text + EXCERPT_BYTES; text < end && *text && *text != '\n' && *text != '\r';) {
        unsigned length = text_character_length(text);
        if (text < at)
            *caret++ = *text == '\t' ? '\t' : ' ';
        if (!length || ((uint8_t)*text < ' ' && *text != '\t')) {
            *excerpt++ = '?';
            text++;
            continue;
        }
        while (length--)
            *excerpt++ = *text++;
    }
    *caret = '^';
}

/* There is no line to show, so the original one comes first if it is known. */
static void format_in_bitcode(const Source *source, BitcodePlace place, const char *severity,
                              const char *message, char output[DIAGNOSTIC_CAPACITY])
{
    char where[2 * LONGEST_NAME + 32];
    int length = snprintf(where, sizeof where, "%.*s%s%.*s", LONGEST_NAME, source->name,
                          place.symbol ? ":@" : "", LONGEST_NAME, place.symbol ? place.symbol : "");
    if (place.instruction)
        snprintf(where + length, sizeof where - (size_t)length, ":%u", place.instruction);
    if (place.file)
        snprintf(output, DIAGNOSTIC_CAPACITY, "%.*s:%u:%u: %s: %s\n%s: note: compiled to this instruction\n",
                 LONGEST_NAME, place.file, place.line, place.column, severity, message, where);
    else
        snprintf(output, DIAGNOSTIC_CAPACITY, "%s: %s: %s\n", where, severity, message);
}

void diagnostic_format(const Context *context, Position position, const char *severity, const char *message,
                       char output[DIAGNOSTIC_CAPACITY])
{
    const Source *source = context_source_at(context, position);
    if (!source) {
        snprintf(output, DIAGNOSTIC_CAPACITY, "%s: %s\n", severity, message);
        return;
    }
    if (source->is_bitcode) {
        format_in_bitcode(source, source_place(source, position), severity, message, output);
        return;
    }
    const char *at = source->text + (position - source->start);
    const char *line = source->text;
    unsigned line_number = 1;
    for (const char *text = line; text < at; text++) {
        if (*text == '\n') {
            line = text + 1;
            line_number++;
        }
    }
    char excerpt[EXCERPT_BYTES + 8] = {0};
    char caret[EXCERPT_BYTES + 8] = {0};
    excerpt_line(line, at, excerpt, caret);
    int length = snprintf(output, DIAGNOSTIC_CAPACITY, "%.1000s:%u:%u: %s: %s\n%s\n%s\n", source->name,
                          line_number, (unsigned)(at - line) + 1, severity, message, excerpt, caret);

    OriginalLine original;
    if (length < DIAGNOSTIC_CAPACITY && metadata_original_line(context, position, &original))
        snprintf(output + length, (size_t)(DIAGNOSTIC_CAPACITY - length),
                 "%.*s:%u:%u: note: compiled from here\n", (int)original.file_length, original.file,
                 original.line, original.column);
}

const Source *diagnostic_locate(Context *context, Position position, uint32_t *line, uint32_t *column)
{
    Source *source = context_source_at(context, position);
    if (source->is_bitcode) {
        BitcodePlace place = source_place(source, position);
        *line = place.instruction;
        *column = 0;
        return place.listing ? place.listing : source;
    }
    if (!source->line_starts.count) {
        for (uint32_t i = 0; i <= source->size; i++) {
            if (i == 0 || source->text[i - 1] == '\n')
                LIST_PUSH(&context->arena, source->line_starts, i);
        }
    }
    uint32_t offset = position - source->start;
    uint32_t low = 0;
    for (uint32_t high = source->line_starts.count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(source->line_starts.items[middle] <= offset ? &low : &high) = middle;
    }
    *line = low + 1;
    *column = offset - source->line_starts.items[low] + 1;
    return source;
}
