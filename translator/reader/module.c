/* The top level of a file: variables, aliases, function headers and the rest. */
#include <string.h>

#include "reader/parser.h"
#include "support/text.h"

static bool mentions(const Input *input, const char *prefix)
{
    return strstr(input->source->text, text_format(input->module->scratch, "@%s", prefix)) != NULL;
}

Parser *parser_create(IrModule *module, Source *source)
{
    Parser *parser = NEW(module->arena, Parser);
    parser->input =
        (Input){.module = module, .source = source, .mentions = mentions, .read = parse_skipped_body};
    parser->module = module;
    parser->unsearched = source->text;
    parser->lexer = lexer_create(module->context, source);
    names_reserve(module->arena, &parser->types, 0);
    classify_words(parser->lexer);
    return parser;
}

/* Since LLVM 19 an intrinsic needs no declaration. */
static void declare_implicitly(IrModule *module, IrSymbol *symbol)
{
    if (!text_after(symbol->name, "llvm."))
        fail_at(module->context, symbol->position, "@%s is not declared", symbol->name);
    symbol->function = NEW(module->arena, IrFunction);
    symbol->function->type = ir_type(module, (IrType){.kind = TYPE_FUNCTION, .element = module->void_type});
}

IrSymbol *parser_symbol(Parser *parser, Name *name, Position position)
{
    if (!name->symbol) {
        name->symbol = ir_symbol_create(parser->module, name->text, position);
        LIST_PUSH(parser->module->arena, parser->symbols, name->symbol);
        if (parser->has_all_declarations)
            declare_implicitly(parser->module, name->symbol);
    }
    input_reach(&parser->input, name->symbol);
    return name->symbol;
}

static IrSymbol *parse_declared_name(Parser *parser)
{
    Position position = lexer_position(parser->lexer);
    IrSymbol *symbol =
        parser_symbol(parser, lexer_expect_name(parser->lexer, TOKEN_GLOBAL, "a global name"), position);
    if (symbol->is_declared)
        fail_at(parser->module->context, position, "@%s is declared twice", symbol->name);
    symbol->is_declared = true;
    symbol->position = position;
    return symbol;
}

/* [linkage] [T,] T* aliasee. The linkage came after `alias` before 3.6, and `T,` came with 3.8. */
static void parse_alias(Parser *parser, IrSymbol *symbol, Attributes *attributes)
{
    parse_attributes(parser, attributes, true);
    IrType *type = at_type(parser) ? parse_type(parser) : NULL;
    if (type && lexer_accept(parser->lexer, ','))
        type = at_type(parser) ? parse_type(parser) : NULL;
    symbol->aliasee = parse_value(parser, type);
    if (symbol->aliasee->type->kind != TYPE_POINTER)
        fail_at(parser->module->context, symbol->position, "an alias must be of a pointer");
}

/* @name = attributes ( global | constant ) T [initializer] {, property}, or an alias */
static void parse_variable(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    IrSymbol *symbol = parse_declared_name(parser);
    Attributes attributes = {0};
    lexer_expect(lexer, '=');
    parse_attributes(parser, &attributes, false);
    if (lexer_accept_word(lexer, "alias")) {
        parse_alias(parser, symbol, &attributes);
    } else if (lexer_accept_word(lexer, "ifunc")) {
        parse_alias(parser, symbol, &attributes);
        symbol->aliasee = input_unsupported(&parser->input, symbol->aliasee->type, symbol->position, "ifunc");
    } else {
        symbol->is_constant = lexer_accept_word(lexer, "constant");
        if (!symbol->is_constant)
            lexer_expect_word(lexer, "global");
        symbol->type = parse_type(parser);
        if (!attributes.is_declaration)
            symbol->initializer = parse_value(parser, symbol->type);
        symbol->is_set_by_host = attributes.is_set_by_host;
    }
    do {
        if (!lexer->token.starts_line && lexer_accept(lexer, TOKEN_METADATA))
            skip_metadata(parser);
        parse_attributes(parser, &attributes, true);
    } while (lexer_accept(lexer, ','));
    symbol->linkage = attributes.linkage;
    symbol->address_space = attributes.address_space;
    symbol->alignment = attributes.alignment;
}

/* Completes the function's type and arguments, and returns the parameters' names. */
static Name **parse_parameters(Parser *parser, IrFunction *function, IrType *result)
{
    Lexer *lexer = parser->lexer;
    LIST(IrType *) types = {0};
    LIST(Name *) names = {0};
    LIST(IrArgument) arguments = {0};
    IrType shape = {.kind = TYPE_FUNCTION, .element = result};
    lexer_expect(lexer, '(');
    while (!lexer_accept(lexer, ')')) {
        if (types.count)
            lexer_expect(lexer, ',');
        if (lexer_accept(lexer, TOKEN_ELLIPSIS)) {
            shape.is_variadic = true;
            continue;
        }
        Position position = lexer_position(lexer);
        Attributes attributes = {0};
        WrittenType written = parse_written_type(parser);
        parse_attributes(parser, &attributes, false);
        IrArgument argument =
            meaning_for_parameter(parser->module, &attributes, written.type, written.pointee, position);
        Name *name =
            lexer->token.kind == TOKEN_LOCAL ? lexer_expect_name(lexer, TOKEN_LOCAL, "a name") : NULL;
        LIST_PUSH(parser->module->scratch, types, written.type);
        LIST_PUSH(parser->module->scratch, names, name);
        LIST_PUSH(parser->module->arena, arguments, argument);
    }
    shape.members = types.items;
    shape.count = types.count;
    function->type = ir_type(parser->module, shape);
    function->arguments = arguments.items;
    return names.items;
}

static void parse_function_properties(Parser *parser, Attributes *attributes, Annotation *annotation,
                                      bool is_definition)
{
    Lexer *lexer = parser->lexer;
    for (;;) {
        parse_attributes(parser, attributes, !is_definition);
        if (lexer_accept_word(lexer, "prefix") || lexer_accept_word(lexer, "prologue") ||
            lexer_accept_word(lexer, "personality")) {
            parse_typed_value(parser);
        } else if (lexer->token.kind == TOKEN_METADATA && (is_definition || !lexer->token.starts_line)) {
            const char *kind = lexer_expect_name(lexer, TOKEN_METADATA, "metadata")->text;
            if (strcmp(kind, METADATA_LOCAL_SIZE) == 0)
                annotation->local_size = lexer->token.name;
            else if (strcmp(kind, METADATA_WARP_WIDTH) == 0)
                annotation->warp_width = lexer->token.name;
            skip_metadata(parser);
        } else {
            return;
        }
    }
}

/* ( define | declare ) attributes T @name(parameters) properties [body] */
static void parse_function(Parser *parser, bool is_definition)
{
    IrFunction *function = NEW(parser->module->arena, IrFunction);
    Annotation annotation = {.function = function};
    Attributes attributes = {0};
    parse_function_properties(parser, &attributes, &annotation, true);
    WrittenType result = parse_written_type(parser);
    IrSymbol *symbol = parse_declared_name(parser);
    Name **names = parse_parameters(parser, function, result.type);
    parse_function_properties(parser, &attributes, &annotation, is_definition);

    symbol->function = function;
    symbol->linkage = attributes.linkage;
    meaning_for_function(function, &attributes);
    if (result.pointee)
        meaning_of_typed_result(parser->module, symbol);
    annotation.group = attributes.group;
    LIST_PUSH(parser->module->arena, parser->annotations, annotation);
    if (is_definition && parser->skips_bodies)
        skip_body(parser, symbol, names);
    else if (is_definition)
        parse_body(parser, function, names);
}

/* attributes #N = { ... } */
static void parse_attribute_group(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    Attributes *attributes = NEW(parser->module->arena, Attributes);
    Name *name = lexer_expect_name(lexer, TOKEN_HASH, "an attribute group");
    *map_place(parser->module->arena, &parser->groups, (uintptr_t)name) = attributes;
    lexer_expect(lexer, '=');
    lexer_expect(lexer, '{');
    parse_attributes(parser, attributes, false);
    lexer_expect(lexer, '}');
}

/* target ( triple | datalayout ) = "..." */
static void parse_target(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    bool is_layout = lexer_accept_word(lexer, "datalayout");
    if (!is_layout)
        lexer_expect_word(lexer, "triple");
    lexer_expect(lexer, '=');
    Position position = lexer_position(lexer);
    const char *text = lexer_expect_name(lexer, TOKEN_STRING, "a string")->text;
    if (is_layout && *text)
        ir_layout_parse(parser->module, text, position);
    else if (!is_layout && !parser->module->triple)
        parser->module->triple = text;
}

static bool at_ignored_entity(const Lexer *lexer)
{
    static const char *const words[] = {"source_filename", "module", "deplibs", "uselistorder",
                                        "uselistorder_bb"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (lexer_is_word(lexer, words[i]))
            return true;
    }
    return lexer->token.kind == TOKEN_OTHER;
}

void parse_entity(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    if (lexer->token.kind == TOKEN_GLOBAL) {
        parse_variable(parser);
    } else if (lexer->token.kind == TOKEN_LOCAL) {
        parse_type_definition(parser);
    } else if (lexer->token.kind == TOKEN_METADATA) {
        parse_metadata_definition(parser);
    } else if (lexer_accept_word(lexer, "define")) {
        parse_function(parser, true);
    } else if (lexer_accept_word(lexer, "declare")) {
        parse_function(parser, false);
    } else if (lexer_accept_word(lexer, "attributes")) {
        parse_attribute_group(parser);
    } else if (lexer_accept_word(lexer, "target")) {
        parse_target(parser);
    } else if (at_ignored_entity(lexer)) {
        lexer_seek(lexer, lexer->cursor + strcspn(lexer->cursor, "\r\n"));
    } else {
        lexer_fail_expecting(lexer, "LLVM IR: a function, global variable, type or metadata");
    }
}

static void parse_entities(void *state)
{
    Parser *parser = state;
    const char *text = parser->lexer->source->text;
    const char *after_mark = text_after(text, "\xEF\xBB\xBF");
    lexer_seek(parser->lexer, after_mark ? after_mark : text);
    while (parser->lexer->token.kind != TOKEN_END) {
        parse_entity(parser);
        arena_reset(parser->module->scratch);
    }
    for (uint32_t i = 0; i < parser->symbols.count; i++) {
        if (!parser->symbols.items[i]->is_declared)
            declare_implicitly(parser->module, parser->symbols.items[i]);
    }
}

/* A stray quote or brace in a body makes the skipping stop in the wrong place, and so shows as a fault
 * further on. Reading the bodies up to there finds the true one. */
static _Noreturn void fail_at_first_fault(Parser *parser)
{
    Context *context = parser->module->context;
    Position position = context->failure_position;
    char fault[MESSAGE_CAPACITY];
    memcpy(fault, context->failure, sizeof fault);
    bool may_be_misled = !context->is_fatal && !parser->type_definition_depth;
    parser->constant_depth = parser->input.depth = 0;
    for (uint32_t i = 0; may_be_misled && i < parser->definitions.count; i++) {
        parse_skipped_body(parser->definitions.items[i]->unread);
        arena_reset(parser->module->scratch);
    }
    fail_at(context, position, "%s", fault);
}

void parse_file(Parser *parser)
{
    parser->skips_bodies = true;
    if (!context_try(parser->module->context, parse_entities, parser))
        fail_at_first_fault(parser);
    parser->has_all_declarations = true;
    apply_annotations(parser);
}
