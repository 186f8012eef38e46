/* Operands: names, constants and constant expressions. */
#include <string.h>

#include "reader/parser.h"

static void parse_member(Parser *parser, InputComposite *composite, IrType *wanted)
{
    Position position = lexer_position(parser->lexer);
    IrType *type = parse_type(parser);
    if (type == wanted && composite->takes_numbers && parser->lexer->token.kind == TOKEN_NUMBER) {
        input_add_number(&parser->input, composite, parse_number_bits(parser, type));
        return;
    }
    IrValue *member = parse_value(parser, type);
    if (type != wanted)
        input_fail_on_type(&parser->input, position, wanted);
    input_add_member(&parser->input, composite, member);
}

/* [ ... ], < ... >, { ... } or <{ ... }> */
static IrValue *parse_composite(Parser *parser, IrType *type)
{
    Lexer *lexer = parser->lexer;
    Position position = lexer_position(lexer);
    const char *brackets = type->kind == TYPE_ARRAY ? "[]" : type->kind == TYPE_VECTOR ? "<>" : "{}";
    if (!ir_is_composite(type) || (type->is_packed && !lexer_accept(lexer, '<')) ||
        !lexer_accept(lexer, brackets[0]))
        input_fail_on_type(&parser->input, position, type);
    InputComposite composite = input_begin_composite(&parser->input, type);
    uint64_t count = 0;
    for (; !lexer_accept(lexer, brackets[1]); count++) {
        if (count)
            lexer_expect(lexer, ',');
        if (count < type->count)
            parse_member(parser, &composite, ir_member_type(type, count));
        else
            parse_typed_value(parser);
    }
    if (type->is_packed)
        lexer_expect(lexer, '>');
    if (count != type->count)
        input_fail_on_type(&parser->input, position, type);
    return input_finish_composite(&parser->input, &composite, position);
}

/* splat (T value) */
static IrValue *parse_splat(Parser *parser, IrType *type, Position position)
{
    lexer_expect(parser->lexer, '(');
    IrValue *lane = parse_typed_value(parser);
    lexer_expect(parser->lexer, ')');
    return input_splat(&parser->input, type, lane, position);
}

static IrValue *parse_word_constant(Parser *parser, IrType *type)
{
    Lexer *lexer = parser->lexer;
    IrModule *module = parser->module;
    Position position = lexer_position(lexer);
    const char *word = lexer_expect_name(lexer, TOKEN_WORD, "a value")->text;
    bool is_true = strcmp(word, "true") == 0;
    if (strcmp(word, "undef") == 0 || strcmp(word, "poison") == 0 || strcmp(word, "none") == 0)
        return ir_undefined(parser->module, type);
    bool is_null_descriptor =
        parser->input.is_amdgcn && type->kind == TYPE_VECTOR && strcmp(word, "null") == 0;
    if (strcmp(word, "zeroinitializer") == 0 || is_null_descriptor)
        return input_zero(&parser->input, type);
    if (is_true || strcmp(word, "false") == 0 || strcmp(word, "null") == 0) {
        if (*word == 'n' ? type->kind != TYPE_POINTER : type != module->i1)
            input_fail_on_type(&parser->input, position, type);
        return ir_constant(module, type, is_true);
    }
    if (strcmp(word, "splat") == 0)
        return parse_splat(parser, type, position);
    if (strcmp(word, "asm") == 0)
        fail_at(module->context, position, "inline assembly can only be called");
    if (lexer->token.kind != '(') /* dso_local_equivalent and no_cfi only qualify a function. */
        return parse_value(parser, type);
    lexer_skip_group(lexer);
    return input_unsupported(&parser->input, type, position, word);
}

static IrValue *parse_expression(Parser *parser)
{
    IrOp op = parser->lexer->token.name->meaning;
    if (op == IR_CALL || op == IR_ALLOCA || ir_ops[op].properties & (OP_READS | OP_EFFECT))
        lexer_fail_expecting(parser->lexer, "a value");
    IrValue *value = parse_operation(parser);
    LIST_PUSH(parser->module->arena, parser->input.expressions, value);
    return value;
}

static IrValue *parse_nested_constant(Parser *parser, IrType *type)
{
    Lexer *lexer = parser->lexer;
    IrValue *value = NULL;
    Position position = lexer_position(lexer);
    input_descend(&parser->input, position);
    parser->constant_depth++;
    if (lexer_is_class(lexer, WORD_CONSTANT))
        value = parse_word_constant(parser, type);
    else if (lexer_is_class(lexer, WORD_OPERATION))
        value = parse_expression(parser);
    else if (lexer->token.kind == '[' || lexer->token.kind == '<' || lexer->token.kind == '{')
        value = parse_composite(parser, type);
    else
        lexer_fail_expecting(lexer,
                             parser->body.function && parser->constant_depth == 1 ? "a value" : "a constant");
    input_check_constant_depth(&parser->input, value, --parser->constant_depth, position);
    parser->input.depth--;
    return value;
}

/* `type` is NULL where only a constant expression, which states its own, can follow. */
IrValue *parse_value(Parser *parser, IrType *type)
{
    Lexer *lexer = parser->lexer;
    Position position = lexer_position(lexer);
    Name *name = lexer->token.name;
    IrValue *value = NULL;
    if (type && !input_is_value_type(type))
        input_fail_on_type(&parser->input, position, type);
    if (!type)
        return parse_nested_constant(parser, parser->module->void_type);

    if (lexer->token.kind == TOKEN_NUMBER)
        return parse_number(parser, type);
    if (parser->body.function && !parser->constant_depth && lexer_accept(lexer, TOKEN_LOCAL))
        return parser_local(parser, name, type, position);
    if (lexer_accept(lexer, TOKEN_GLOBAL)) {
        IrSymbol *symbol = parser_symbol(parser, name, position);
        symbol->is_address_taken = true;
        if (type->kind == TYPE_POINTER)
            value = ir_intern(parser->module, &(IrValue){.op = IR_SYMBOL, .type = type, .symbol = symbol});
    } else if (lexer_accept(lexer, TOKEN_BYTES)) {
        if (type->kind == TYPE_ARRAY && type->element == parser->module->i8 && type->count == name->length)
            value = ir_intern(parser->module, &(IrValue){.op = IR_BYTES, .type = type, .text = name->text});
    } else {
        value = parse_nested_constant(parser, type);
    }
    if (!value || value->type != type)
        input_fail_on_type(&parser->input, position, type);
    return value;
}

IrValue *parse_typed_value(Parser *parser)
{
    return parse_value(parser, parse_type(parser));
}
