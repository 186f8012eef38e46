/* Skips metadata, and applies what it says about kernels. */
#include "support/metadata.h"

#include <stdlib.h>
#include <string.h>

#include "reader/parser.h"

/* node = [ "metadata" | "distinct" ] ( !N | !{...} | !Kind(...) | !"text" | type value ) */
void skip_metadata(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    while (lexer_accept_word(lexer, "metadata") || lexer_accept_word(lexer, "distinct"))
        continue;
    if (lexer_accept(lexer, TOKEN_METADATA)) {
        if (lexer->token.kind == '(')
            lexer_skip_group(lexer);
    } else if (!lexer_accept(lexer, '!')) {
        parse_typed_value(parser);
    } else if (lexer->token.kind == '{') {
        lexer_skip_group(lexer);
    } else {
        lexer_expect_name(lexer, TOKEN_STRING, "metadata");
    }
}

/* !name = node */
void parse_metadata_definition(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    const char *name = lexer_expect_name(lexer, TOKEN_METADATA, "metadata")->text;
    lexer_expect(lexer, '=');
    const char *text = lexer->token.start;
    KernelList list = meaning_of_list(name);
    if (*name >= '0' && *name <= '9')
        *map_place(parser->module->arena, &lexer->source->metadata, strtoul(name, NULL, 10)) = (void *)text;
    else if (list < KERNEL_LIST_COUNT)
        parser->kernel_lists[list] = text;
    else if (strcmp(name, METADATA_MODULE_FLAGS) == 0)
        parser->module_flags = text;
    skip_metadata(parser);
}

/* Returns the digits of the next operand that is an integer, of whatever width, or NULL. */
static const char *next_integer(const char *text)
{
    while ((text = metadata_find(text, "i"))) {
        size_t width = strspn(text, "0123456789");
        if (width && text[width] == ' ')
            return text + width + 1;
    }
    return NULL;
}

static uint32_t value_of(const char *digits)
{
    return digits ? (uint32_t)strtoul(digits, NULL, 10) : 0;
}

static void read_local_size(IrFunction *function, const char *node)
{
    if (!node)
        return;
    for (uint32_t axis = 0; axis < COUNT_OF(function->local_size); axis++) {
        node = next_integer(node);
        meaning_of_local_size(function, axis, value_of(node));
    }
}

/* The node names the function, and has its properties or references to them. */
static void mark_kernel(Parser *parser, const char *node)
{
    Lexer *lexer = parser->lexer;
    const char *name = metadata_find(node, "@");
    if (!name)
        return;
    lexer_seek(lexer, name - 1);
    IrFunction *function = lexer->token.name->symbol ? lexer->token.name->symbol->function : NULL;
    if (!function)
        return;
    function->role = ROLE_KERNEL;
    for (const char *at = name; (at = metadata_find(at, "!"));)
        read_local_size(function,
                        metadata_find(metadata_node(lexer->source, at), "\"" METADATA_LOCAL_SIZE "\""));
}

/* !{i32 behaviour, !"key", i32 value} */
static void read_module_flag(Parser *parser, const char *node)
{
    const char *key = metadata_find(node, "!\"");
    if (key)
        meaning_of_module_flag(parser->module,
                               arena_string(parser->module->scratch, key, strcspn(key, "\"\n")),
                               value_of(next_integer(key)));
}

void apply_annotations(Parser *parser)
{
    const Source *source = parser->lexer->source;
    for (uint32_t i = 0; i < parser->annotations.count; i++) {
        const Annotation *annotation = &parser->annotations.items[i];
        const Attributes *group = map_get(&parser->groups, (uintptr_t)annotation->group);
        if (group)
            meaning_for_function(annotation->function, group);
        const char *width =
            annotation->warp_width ? metadata_node(source, annotation->warp_width->text) : NULL;
        if (width)
            annotation->function->warp_width = value_of(next_integer(width));
        if (annotation->local_size)
            read_local_size(annotation->function, metadata_node(source, annotation->local_size->text));
    }
    for (const char *at = parser->module_flags; (at = metadata_find(at, "!"));)
        read_module_flag(parser, metadata_node(source, at));
    for (KernelList list = 0; list < KERNEL_LIST_COUNT; list++) {
        for (const char *at = parser->kernel_lists[list]; (at = metadata_find(at, "!"));) {
            const char *node = metadata_node(source, at);
            if (meaning_lists_kernel(list, metadata_find(node, "\"" METADATA_KERNEL "\"")))
                mark_kernel(parser, node);
        }
    }
}
