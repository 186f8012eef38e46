/* Passes over a function's body, and comes back to it once something reaches it. */
#include "reader/parser.h"

typedef struct SkippedBody {
    IrUnread unread;
    IrFunction *function;
    Name *const *parameter_names;
    const char *start;
    size_t line_count; /* A guess. */
} SkippedBody;

void skip_body(Parser *parser, IrSymbol *symbol, Name *const *parameter_names)
{
    enum { USUAL_LINE_BYTES = 40 };
    Lexer *lexer = parser->lexer;
    Arena *arena = parser->module->arena;
    if (lexer->token.kind != '{')
        lexer_fail_expecting_word(lexer, "{");
    SkippedBody *body = NEW(arena, SkippedBody);
    *body = (SkippedBody){{&parser->input},
                          symbol->function,
                          arena_copy(arena, parameter_names, symbol->function->type->count * sizeof(Name *)),
                          lexer->token.start,
                          0};
    symbol->unread = &body->unread;
    LIST_PUSH(arena, parser->definitions, symbol);
    lexer_skip_group(lexer);
    body->line_count = (size_t)(lexer->token.start - body->start) / USUAL_LINE_BYTES;
}

void parse_skipped_body(IrUnread *unread)
{
    const SkippedBody *body = (SkippedBody *)unread;
    Parser *parser = (Parser *)unread->input;
    names_reserve(parser->module->arena, &parser->lexer->locals, body->line_count);
    lexer_seek(parser->lexer, body->start);
    parse_body(parser, body->function, body->parameter_names);
}
