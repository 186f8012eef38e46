#include "npy_header.h"

#include <stdlib.h>
#include <string.h>

#include "options.h"
#include "support/number.h"
#include "support/text.h"

enum { DEEPEST_RECORD = 32 };

typedef struct Parser {
    Arena *arena;
    const char *path;
    const char *at;
} Parser;

static _Noreturn void fail_damaged(const Parser *parser)
{
    quit(LL2SPV_CHECK_REFUSED, "the header of '%s' is damaged", parser->path);
}

static bool accept(Parser *parser, const char *token)
{
    const char *rest = text_after(parser->at + strspn(parser->at, " \t\n"), token);
    parser->at = rest ? rest : parser->at;
    return rest != NULL;
}

static void expect(Parser *parser, const char *token)
{
    if (!accept(parser, token))
        fail_damaged(parser);
}

/* Steps to the next item of a list that may end in a comma, and returns false at its end. */
static bool has_item(Parser *parser, const char *closer)
{
    accept(parser, ",");
    return !accept(parser, closer);
}

static const char *parse_string(Parser *parser)
{
    const char *quote = accept(parser, "\"") ? "\"" : "'";
    if (*quote == '\'')
        expect(parser, quote);
    const char *start = parser->at;
    while (*parser->at && *parser->at != *quote)
        parser->at += *parser->at == '\\' && parser->at[1] ? 2 : 1;
    const char *string = arena_string(parser->arena, start, (size_t)(parser->at - start));
    expect(parser, quote);
    return string;
}

/* No file is large enough for a size that saturates. */
static uint64_t limit_size(uint64_t size)
{
    return MINIMUM(size, UINT32_MAX);
}

/* shape: '(' number, ... ')'. Returns the number of items. Python 2 wrote an L after each number. */
static uint64_t parse_shape(Parser *parser, NpyHeader *header)
{
    uint64_t count = 1;
    expect(parser, "(");
    while (has_item(parser, ")")) {
        char *end = NULL;
        uint64_t length = limit_size(strtoull(parser->at, &end, 10));
        if (end == parser->at)
            fail_damaged(parser);
        parser->at = end + (*end == 'L');
        LIST_PUSH(parser->arena, header->shape, length);
        count = limit_size(count * length);
    }
    return count;
}

/* scalar: a string of the byte order, the kind and the size, such as '<f4'. Returns the size. */
static uint64_t parse_scalar(Parser *parser, NpyHeader *header)
{
    const char *text = parse_string(parser);
    const char *kind = text + strspn(text, "<>|=");
    char *end = NULL;
    uint32_t size = *kind ? (uint32_t)limit_size(strtoull(kind + 1, &end, 10)) : 0;
    if (size && !*end && strchr("SV", *kind))
        return size;
    bool is_complex = *kind == 'c';
    header->type = is_complex ? (ValueType){'f', size / 2} : (ValueType){*kind, size};
    header->is_big_endian = *text == '>';
    uint32_t least = header->type.kind == 'f' ? 2 : 1;
    uint32_t most = header->type.kind == 'b' ? 1 : 8;
    if (!is_power_of_two(size) || *end || !strchr("biufc", *kind) || header->type.size < least ||
        header->type.size > most)
        quit(LL2SPV_CHECK_REFUSED,
             "'%s' holds the type '%.20s', which no kernel takes; save the array with .astype() as integers "
             "or floats of up to 64 bits",
             parser->path, text);
    return size;
}

/* type: scalar | '[' '(' name ',' type [',' shape] ')', ... ']'. Returns the size. NumPy lists a record's
 * padding among its fields. */
static uint64_t parse_type(Parser *parser, NpyHeader *header, int depth)
{
    if (!accept(parser, "["))
        return parse_scalar(parser, header);
    if (depth == DEEPEST_RECORD)
        fail_damaged(parser);
    uint64_t size = 0;
    while (has_item(parser, "]")) {
        NpyHeader field = {0};
        expect(parser, "(");
        parse_string(parser);
        expect(parser, ",");
        uint64_t field_size = parse_type(parser, &field, depth + 1);
        size = limit_size(size + field_size * (accept(parser, ",") ? parse_shape(parser, &field) : 1));
        expect(parser, ")");
        if (field.is_big_endian)
            quit(LL2SPV_CHECK_REFUSED,
                 "the records of '%s' are big-endian; save them as a.astype(a.dtype.newbyteorder('<'))",
                 parser->path);
    }
    return size;
}

static bool parse_boolean(Parser *parser)
{
    bool is_true = accept(parser, "True");
    if (!is_true)
        expect(parser, "False");
    return is_true;
}

NpyHeader npy_header_parse(Arena *arena, const char *path, const char *text)
{
    Parser parser = {arena, path, text};
    NpyHeader header = {0};
    bool has_shape = false;
    expect(&parser, "{");
    while (has_item(&parser, "}")) {
        const char *key = parse_string(&parser);
        expect(&parser, ":");
        if (strcmp(key, "descr") == 0) {
            header.item_size = parse_type(&parser, &header, 0);
        } else if (strcmp(key, "fortran_order") == 0) {
            header.is_fortran_order = parse_boolean(&parser);
        } else if (strcmp(key, "shape") == 0 && !has_shape) {
            header.item_count = parse_shape(&parser, &header);
            has_shape = true;
        } else {
            fail_damaged(&parser);
        }
    }
    if (!header.item_size || !has_shape)
        fail_damaged(&parser);
    return header;
}
