/* A library of IR that is parsed one symbol at a time, so that a program pays only for what it calls. */
#include <string.h>

#include "reader/parser.h"
#include "reader/reader.h"
#include "support/text.h"

struct Library {
    Parser *parser;
    Map entities; /* The Name of a global -> the text that declares it. */
    uint32_t loaded_count;
};

Library *library_open(IrModule *module, const char *name, const char *text, size_t size)
{
    Library *library = NEW(module->arena, Library);
    library->parser = parser_create(module, context_add_source(module->context, name, text, size));
    Lexer *lexer = library->parser->lexer;
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (*line == '%') {
            lexer_seek(lexer, line);
            parse_entity(library->parser);
        } else if (*line == '@' || text_after(line, "define ") || text_after(line, "declare ")) {
            lexer_seek(lexer, strchr(line, '@'));
            *map_place(module->arena, &library->entities, (uintptr_t)lexer->token.name) = (void *)line;
        }
    }
    return library;
}

static Name *global_named(Lexer *lexer, const char *name)
{
    return names_intern_bare(lexer->context, &lexer->globals, name, strlen(name));
}

IrSymbol *library_load(Library *library, const char *name)
{
    Parser *parser = library->parser;
    Name *wanted = global_named(parser->lexer, name);
    if (!map_get(&library->entities, (uintptr_t)wanted))
        return NULL;
    IrSymbol *result = parser_symbol(parser, wanted, 0);
    /* Parsing one entity appends the symbols that it refers to. */
    while (library->loaded_count < parser->symbols.count) {
        IrSymbol *symbol = parser->symbols.items[library->loaded_count++];
        Name *key = global_named(parser->lexer, symbol->name);
        const char *text = map_get(&library->entities, (uintptr_t)key);
        symbol->is_in_library = true;
        if (!text)
            fail_at(parser->module->context, symbol->position, "@%s is not declared", symbol->name);
        lexer_seek(parser->lexer, text);
        parse_entity(parser);
    }
    return ir_is_defined(result) ? result : NULL;
}
