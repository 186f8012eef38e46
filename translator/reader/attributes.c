/* Attributes, linkages and calling conventions. They are skipped by their shape, so that those of a later
 * LLVM do no harm:
 *
 *     attribute = word [ "(" ... ")" | "=" token | number ] | string [ "=" string ] | "#" number */
#include <stdlib.h>
#include <string.h>

#include "reader/parser.h"
#include "support/number.h"
#include "support/text.h"

static const struct Meaning {
    const char *word;
    uint32_t convention; /* The same as `cc N`, if not 0. */
    Attributes sets;
} meanings[] = {
    {"internal", 0, {.linkage = LINKAGE_INTERNAL}},
    {"private", 0, {.linkage = LINKAGE_INTERNAL}},
    {"linker_private", 0, {.linkage = LINKAGE_INTERNAL}},
    {"linker_private_weak", 0, {.linkage = LINKAGE_INTERNAL}},
    {"appending", 0, {.linkage = LINKAGE_INTERNAL}},
    {"weak", 0, {.linkage = LINKAGE_WEAK}},
    {"weak_odr", 0, {.linkage = LINKAGE_WEAK}},
    {"linkonce", 0, {.linkage = LINKAGE_WEAK}},
    {"linkonce_odr", 0, {.linkage = LINKAGE_WEAK}},
    {"linkonce_odr_auto_hide", 0, {.linkage = LINKAGE_WEAK}},
    {"common", 0, {.linkage = LINKAGE_WEAK}},
    {"available_externally", 0, {.linkage = LINKAGE_WEAK}},
    {"external", 0, {.is_declaration = true}},
    {"extern_weak", 0, {.is_declaration = true}},
    {"externally_initialized", 0, {.is_set_by_host = true}},
    {"ptx_kernel", 71, {.role = ROLE_KERNEL}},
    {"spir_kernel", 76, {.role = ROLE_KERNEL}},
    {"amdgpu_kernel", 91, {.role = ROLE_KERNEL}},
    {"amdgpu_vs", 87, {.role = ROLE_SHADER}},
    {"amdgpu_gs", 88, {.role = ROLE_SHADER}},
    {"amdgpu_ps", 89, {.role = ROLE_SHADER}},
    {"amdgpu_cs", 90, {.role = ROLE_SHADER}},
    {"amdgpu_hs", 93, {.role = ROLE_SHADER}},
    {"amdgpu_ls", 95, {.role = ROLE_SHADER}},
    {"amdgpu_es", 96, {.role = ROLE_SHADER}},
    {"noreturn", 0, {.never_returns = true}},
    {"inreg", 0, {.argument.in_register = true}},
    {"noalias", 0, {.argument.no_alias = true}},
};

static void apply_meaning(Attributes *attributes, const char *word, uint64_t convention)
{
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        const Attributes *sets = &meanings[i].sets;
        if (convention ? convention != meanings[i].convention
                       : *word != *meanings[i].word || strcmp(word, meanings[i].word) != 0)
            continue;
        attributes->linkage = sets->linkage ? sets->linkage : attributes->linkage;
        attributes->role = sets->role ? sets->role : attributes->role;
        attributes->is_declaration |= sets->is_declaration;
        attributes->is_set_by_host |= sets->is_set_by_host;
        attributes->never_returns |= sets->never_returns;
        attributes->argument.in_register |= sets->argument.in_register;
        attributes->argument.no_alias |= sets->argument.no_alias;
    }
}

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
        apply_meaning(attributes, "", lexer_expect_count(lexer, UINT32_MAX));
    } else if (lexer_accept_word(lexer, "byval") || lexer_accept_word(lexer, "byref")) {
        attributes->is_by_value = true;
        if (lexer_accept(lexer, '(')) {
            attributes->argument.by_value = parse_type(parser);
            lexer_expect(lexer, ')');
        }
    } else {
        apply_meaning(attributes, lexer_expect_name(lexer, TOKEN_WORD, "an attribute")->text, 0);
        if (lexer->token.kind == '(')
            lexer_skip_group(lexer);
        else if (lexer_accept(lexer, '='))
            lexer_advance(lexer);
    }
}

/* Of "LEAST,MOST". Returns 0 if those differ. */
static uint32_t only_choice(const char *range)
{
    char *end = NULL;
    unsigned long least = strtoul(range, &end, 10);
    return *end == ',' && least <= UINT16_MAX && strtoul(end + 1, NULL, 10) == least ? (uint32_t)least : 0;
}

static void parse_string_attribute(Parser *parser, Attributes *attributes)
{
    const char *key = lexer_expect_name(parser->lexer, TOKEN_STRING, "an attribute")->text;
    if (!lexer_accept(parser->lexer, '='))
        return;
    const char *value = lexer_expect_name(parser->lexer, TOKEN_STRING, "a string")->text;
    if (strcmp(key, "ShaderType") == 0 && *value >= '0' && *value <= '2') /* Pixel, vertex or geometry. */
        attributes->role = ROLE_SHADER;
    if (strcmp(key, "target-features") == 0 && strstr(value, "+wavefrontsize32"))
        attributes->warp_width = 32;
    if (strcmp(key, "amdgpu-flat-work-group-size") == 0)
        attributes->group_invocations = only_choice(value);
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
