/* call = [flags] [attributes] type callee "(" arguments ")" [attributes] [ "[" bundles "]" ] */
#include "reader/parser.h"

/* [flags] "text", "constraints", after `asm` */
static IrValue *parse_assembly(Parser *parser, IrType *type)
{
    Lexer *lexer = parser->lexer;
    bool is_volatile = lexer_accept_word(lexer, "sideeffect");
    while (lexer_accept(lexer, TOKEN_WORD))
        continue;
    const char *text = lexer_expect_name(lexer, TOKEN_STRING, "assembly text")->text;
    lexer_expect(lexer, ',');
    const char *constraints = lexer_expect_name(lexer, TOKEN_STRING, "constraints")->text;
    return input_assembly(&parser->input, type, text, constraints, is_volatile);
}

static IrValue *parse_callee(Parser *parser, uint32_t address_space)
{
    Lexer *lexer = parser->lexer;
    IrType *type = ir_pointer_type(parser->module, address_space);
    Position position = lexer_position(lexer);
    Name *name = lexer->token.name;
    if (lexer_accept(lexer, TOKEN_GLOBAL)) { /* Unlike any other use, this does not take its address. */
        IrSymbol *symbol = parser_symbol(parser, name, position);
        return ir_intern(parser->module, &(IrValue){.op = IR_SYMBOL, .type = type, .symbol = symbol});
    }
    if (lexer_accept_word(lexer, "asm"))
        return parse_assembly(parser, type);
    return parse_value(parser, lexer_is_class(lexer, WORD_OPERATION) ? NULL : type);
}

/* Returns the least alignment that the pointers among the arguments claim. */
static uint32_t parse_arguments(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    uint32_t alignment = UINT32_MAX;
    lexer_expect(lexer, '(');
    for (bool is_first = true; !lexer_accept(lexer, ')'); is_first = false) {
        if (!is_first)
            lexer_expect(lexer, ',');
        if (lexer_accept(lexer, TOKEN_ELLIPSIS))
            continue;
        bool is_metadata = lexer_is_word(lexer, "metadata");
        IrType *type = parse_type(parser);
        if (is_metadata) {
            skip_metadata(parser);
            input_push(&parser->input, ir_undefined(parser->module, type));
            continue;
        }
        Attributes attributes = {0};
        parse_attributes(parser, &attributes, false);
        if (type->kind == TYPE_POINTER)
            alignment = MINIMUM(alignment, MAXIMUM(attributes.alignment, 1));
        input_push(&parser->input, parse_value(parser, type));
    }
    return alignment;
}

/* Before 3.7, `R (A)* @f(...)` gave the callee's type. Since then it means that @f returns a function
 * pointer. */
static bool names_callee_type(const Parser *parser, const IrType *function, const IrValue *callee,
                              uint32_t base)
{
    uint32_t count = parser->input.stack.count - base;
    if (parser->has_explicit_types || count < function->count ||
        (count > function->count && !function->is_variadic))
        return false;
    for (uint32_t i = 0; i < function->count; i++) {
        if (function->members[i] != parser->input.stack.items[base + i]->type)
            return false;
    }
    const IrFunction *known = callee->op == IR_SYMBOL ? callee->symbol->function : NULL;
    return !known || known->type->element == function->element;
}

IrValue *parse_call(Parser *parser, Position position)
{
    Attributes attributes = {0};
    parse_attributes(parser, &attributes, false);
    WrittenType written = parse_written_type(parser);
    IrValue *callee = parse_callee(parser, attributes.address_space);

    uint32_t base = parser->input.stack.count;
    IrValue shape = {.op = IR_CALL, .position = position, .flags = attributes.flags, .type = written.type};
    shape.alignment_code = ir_alignment_code(parse_arguments(parser));
    if (written.pointee && written.pointee->kind == TYPE_FUNCTION &&
        names_callee_type(parser, written.pointee, callee, base))
        shape.type = written.pointee;
    if (shape.type->kind == TYPE_FUNCTION)
        shape.type = shape.type->element;
    input_push(&parser->input, callee);

    parse_attributes(parser, &attributes, true);
    if (parser->lexer->token.kind == '[')
        lexer_skip_group(parser->lexer);
    return input_finish_operation(&parser->input, shape, base);
}
