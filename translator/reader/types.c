/* Types. A name is only an abbreviation, so a type that is used before its definition is parsed ahead. */
#include <string.h>

#include "reader/parser.h"
#include "support/text.h"

/* The width of iN, or of the byte type bN, or else 0. */
static uint32_t integer_width(const Token *token)
{
    if (token->kind != TOKEN_WORD || (*token->start != 'i' && *token->start != 'b'))
        return 0;
    uint32_t width = 0;
    for (const char *digit = token->name->text + 1; *digit; digit++) {
        if (*digit < '0' || *digit > '9' || width > WIDEST_INTEGER)
            return 0;
        width = width * 10 + (uint32_t)(*digit - '0');
    }
    return width;
}

bool at_type(Parser *parser)
{
    const Token *token = &parser->lexer->token;
    return integer_width(token) || lexer_is_class(parser->lexer, WORD_TYPE) || token->kind == TOKEN_LOCAL ||
           token->kind == '[' || token->kind == '<' || token->kind == '{';
}

uint32_t parse_address_space(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    if (!lexer_accept_word(lexer, "addrspace"))
        return 0;
    lexer_expect(lexer, '(');
    uint64_t space = lexer_accept(lexer, TOKEN_STRING) ? 0 : lexer_expect_count(lexer, LAST_ADDRESS_SPACE);
    lexer_expect(lexer, ')');
    return (uint32_t)space;
}

static WrittenType parse_member_type(Parser *parser)
{
    Position position = lexer_position(parser->lexer);
    WrittenType written = parse_written_type(parser);
    input_check_member_type(&parser->input, written.type, position);
    return written;
}

/* The members of a struct, or the parameters of a function type, through `closing`. */
static IrType *parse_members(Parser *parser, IrType shape, char closing)
{
    Lexer *lexer = parser->lexer;
    LIST(IrType *) members = {0};
    while (!lexer_accept(lexer, closing)) {
        if (members.count)
            lexer_expect(lexer, ',');
        if (shape.kind == TYPE_FUNCTION && lexer_accept(lexer, TOKEN_ELLIPSIS)) {
            shape.is_variadic = true;
            continue;
        }
        IrType *member = parse_member_type(parser).type;
        LIST_PUSH(parser->module->scratch, members, member);
        parse_attributes(parser, &(Attributes){0}, true);
    }
    shape.members = members.items;
    shape.count = members.count;
    return ir_type(parser->module, shape);
}

/* [N x T], <N x T> or <vscale x N x T>, after the opening bracket. */
static WrittenType parse_sequence(Parser *parser, IrTypeKind kind)
{
    Lexer *lexer = parser->lexer;
    Position position = lexer_position(lexer);
    bool is_scalable = kind == TYPE_VECTOR && lexer_accept_word(lexer, "vscale");
    if (is_scalable)
        lexer_expect_word(lexer, "x");
    uint64_t count = lexer_expect_count(lexer, kind == TYPE_VECTOR ? UINT32_MAX : UINT64_MAX);
    lexer_expect_word(lexer, "x");
    WrittenType written = parse_member_type(parser);
    IrType *element = written.type;
    lexer_expect(lexer, kind == TYPE_VECTOR ? '>' : ']');
    if (kind == TYPE_ARRAY)
        return (WrittenType){
            ir_type(parser->module, (IrType){.kind = kind, .element = element, .count = count}), NULL};
    return (WrittenType){input_vector_type(&parser->input, element, count, is_scalable, position),
                         is_scalable ? NULL : written.pointee};
}

/* The lexer cannot tell a type's name from a value's, so it puts both among the locals. */
static Name *parse_type_name(Parser *parser, const char *what)
{
    const Name *local = lexer_expect_name(parser->lexer, TOKEN_LOCAL, what);
    return names_intern(parser->module->arena, &parser->types, local->text, local->length);
}

static NamedType *note_definition(Parser *parser, Name *name, const char *definition)
{
    if (!name->type) {
        name->type = NEW(parser->module->arena, NamedType);
        name->type->definition = definition;
    }
    return name->type;
}

/* Looks through the lines ahead for `%name = type`. */
static void search_for_definition(Parser *parser, const Name *wanted)
{
    Lexer *lexer = parser->lexer;
    const char *line = MAXIMUM(parser->unsearched, lexer->cursor);
    while (!wanted->type && (line = strchr(line, '\n'))) {
        line += strspn(line, "\n \t");
        if (*line != '%')
            continue;
        lexer_seek(lexer, line);
        Name *name = parse_type_name(parser, "a name");
        if (lexer_accept(lexer, '=') && lexer_is_word(lexer, "type"))
            note_definition(parser, name, lexer->cursor);
    }
    parser->unsearched = line ? line : lexer->source->text + lexer->source->size;
}

static void parse_definition(Parser *parser, const Name *name)
{
    name->type->is_being_parsed = true;
    parser->type_definition_depth++;
    if (lexer_accept_word(parser->lexer, "opaque"))
        name->type->meaning.type =
            input_foreign_type(&parser->input, text_format(parser->module->arena, "%%%s", name->text));
    else
        name->type->meaning = parse_written_type(parser);
    parser->type_definition_depth--;
    name->type->is_being_parsed = false;
}

static WrittenType parse_named_type(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    Position position = lexer_position(lexer);
    Name *name = parse_type_name(parser, "a type");
    if (name->type && name->type->meaning.type)
        return name->type->meaning;

    /* What a member points at does not matter, and not looking breaks every cycle that LLVM allows. */
    bool is_pointee =
        lexer->token.kind == '*' || lexer->token.kind == '(' || lexer_is_word(lexer, "addrspace");
    if (parser->type_definition_depth && is_pointee)
        return (WrittenType){parser->module->i8, NULL};

    Token token = lexer->token;
    const char *cursor = lexer->cursor;
    lexer->cursor = token.start - 1;
    search_for_definition(parser, name);
    if (!name->type)
        fail_at(lexer->context, position, "the type %%%s is not defined", name->text);
    if (name->type->is_being_parsed)
        fail_at(lexer->context, position, "the type %%%s contains itself", name->text);
    lexer_seek(lexer, name->type->definition);
    parse_definition(parser, name);
    lexer->token = token;
    lexer->cursor = cursor;
    return name->type->meaning;
}

/* %name = type T */
void parse_type_definition(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    Position position = lexer_position(lexer);
    Name *name = parse_type_name(parser, "a name");
    lexer_expect(lexer, '=');
    const char *definition = lexer->cursor;
    lexer_expect_word(lexer, "type");
    if (note_definition(parser, name, definition)->definition != definition)
        fail_at(lexer->context, position, "the type %%%s is defined twice", name->text);
    parse_definition(parser, name);
}

static IrType *parse_word_type(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    if (!lexer_is_class(lexer, WORD_TYPE))
        lexer_fail_expecting(lexer, "a type");
    if (lexer_accept_word(lexer, "ptr"))
        return input_opaque_pointer_type(&parser->input, parse_address_space(parser));
    Name *word = lexer_expect_name(lexer, TOKEN_WORD, "a type");
    if (strcmp(word->text, "target") != 0)
        return word->plain_type = input_simple_type(&parser->input, word->text);
    if (lexer->token.kind != '(')
        return input_simple_type(&parser->input, word->text);

    const char *name = lexer->token.start + strspn(lexer->token.start, "(\" ");
    lexer_skip_group(lexer);
    return input_target_type(&parser->input,
                             arena_string(parser->module->scratch, name, strcspn(name, "\")\n")));
}

static WrittenType parse_base_type(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    uint32_t width = integer_width(&lexer->token);
    IrType *type = NULL;
    if (width) {
        type = lexer->token.name->plain_type = ir_integer_type(parser->module, width);
        lexer_advance(lexer);
    } else if (lexer->token.kind == TOKEN_LOCAL) {
        return parse_named_type(parser);
    } else if (lexer_accept(lexer, '[')) {
        return parse_sequence(parser, TYPE_ARRAY);
    } else if (lexer_accept(lexer, '{')) {
        type = parse_members(parser, (IrType){.kind = TYPE_STRUCT}, '}');
    } else if (!lexer_accept(lexer, '<')) {
        type = parse_word_type(parser);
    } else if (lexer_accept(lexer, '{')) {
        type = parse_members(parser, (IrType){.kind = TYPE_STRUCT, .is_packed = true}, '}');
        lexer_expect(lexer, '>');
    } else {
        return parse_sequence(parser, TYPE_VECTOR);
    }
    return (WrittenType){type, NULL};
}

/* type = base { "*" | "addrspace(" N ")*" | "(" parameters ")" } */
WrittenType parse_written_type(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    Position position = lexer_position(lexer);
    WrittenType written = {lexer->token.kind == TOKEN_WORD ? lexer->token.name->plain_type : NULL, NULL};
    if (written.type) { /* Most types are one word that has been met before, with a value after it. */
        lexer_advance(lexer);
        if (lexer->token.kind == TOKEN_LOCAL || lexer->token.kind == TOKEN_NUMBER)
            return written;
    }
    input_descend(&parser->input, position);
    if (!written.type)
        written = parse_base_type(parser);
    for (;;) {
        input_check_type_depth(&parser->input, written.type, position);
        if (lexer->token.kind == '*' || lexer_is_word(lexer, "addrspace")) {
            uint32_t space = parse_address_space(parser);
            lexer_expect(lexer, '*');
            written = (WrittenType){ir_pointer_type(parser->module, space), written.type};
        } else if (lexer_accept(lexer, '(')) {
            IrType shape = {.kind = TYPE_FUNCTION, .element = written.type};
            written = (WrittenType){parse_members(parser, shape, ')'), NULL};
        } else {
            parser->input.depth--;
            return written;
        }
    }
}

IrType *parse_type(Parser *parser)
{
    return parse_written_type(parser).type;
}
