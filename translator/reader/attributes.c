/* Attributes, linkages and calling conventions. They are skipped by their shape, so that those of a later
 * LLVM do no harm:
 *
 *     attribute = word [ "(" ... ")" | "=" token | number ] | string [ "=" string ] | "#" number */
#include "reader/parser.h"
#include "support/number.h"
#include "support/text.h"

/* What follows `align`. */
uint32_t parse_alignment(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    Position position = lexer_position(lexer);
    lexer_accept(lexer, '=');
    bool has_parentheses = lexer_accept(lexer, '(');
    uint64_t alignment = lexer_expect_count(lexer, (uint64_t)1 << 32);
    if (has_parentheses)
        lexer_expect(lexer, ')');
    if (alignment && !is_power_of_two(alignment))
        fail_at(lexer->context, position, "an alignment must be a power of two");
    return (uint32_t)MINIMUM(alignment, 1U << 30);
}

static void parse_word_attribute(Parser *parser, Attributes *attributes)
{
    Lexer *lexer = parser->lexer;
    if (lexer_is_word(lexer, "addrspace")) {
        attributes->address_space = parse_address_space(parser);
    } else if (lexer_accept_word(lexer, "align")) {
        attributes->alignment = parse_alignment(parser);
    } else if (lexer_accept_word(lexer, "cc")) {
        meaning_of_convention(attributes, lexer_expect_count(lexer, UINT32_MAX));
    } else if (lexer_accept_word(lexer, "byval") || lexer_accept_word(lexer, "byref")) {
        attributes->is_by_value = true;
        if (lexer_accept(lexer, '(')) {
            attributes->argument.by_value = parse_type(parser);
            lexer_expect(lexer, ')');
        }
    } else {
        meaning_of_word(attributes, lexer_expect_name(lexer, TOKEN_WORD, "an attribute")->text);
        if (lexer->token.kind == '(')
            lexer_skip_group(lexer);
        else if (lexer_accept(lexer, '='))
            lexer_advance(lexer);
    }
}

static void parse_string_attribute(Parser *parser, Attributes *attributes)
{
    const char *key = lexer_expect_name(parser->lexer, TOKEN_STRING, "an attribute")->text;
    if (!lexer_accept(parser->lexer, '='))
        return;
    const char *value = lexer_expect_name(parser->lexer, TOKEN_STRING, "a string")->text;
    meaning_of_string(parser->module, attributes, key, value);
}

void parse_attributes(Parser *parser, Attributes *attributes, bool same_line)
{
    Lexer *lexer = parser->lexer;
    while (!same_line || !lexer->token.starts_line) {
        if (lexer_is_class(lexer, WORD_ATTRIBUTE) && !at_type(parser)) {
            parse_word_attribute(parser, attributes);
        } else if (lexer_is_class(lexer, WORD_FLAG)) {
            attributes->flags |= lexer_expect_name(lexer, TOKEN_WORD, "a flag")->meaning;
        } else if (lexer->token.kind == TOKEN_STRING) {
            parse_string_attribute(parser, attributes);
        } else if (lexer->token.kind == TOKEN_HASH && !text_after(lexer->token.name->text, "dbg_")) {
            attributes->group = lexer_expect_name(lexer, TOKEN_HASH, "an attribute group");
        } else {
            return;
        }
    }
}

uint16_t parse_flags(Parser *parser)
{
    uint16_t flags = 0;
    while (lexer_is_class(parser->lexer, WORD_FLAG))
        flags |= lexer_expect_name(parser->lexer, TOKEN_WORD, "a flag")->meaning;
    return flags;
}
