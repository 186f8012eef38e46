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

/* Returns the opcode of the first instruction that is written `%name = opcode`, or NULL. */
static const char *find_instruction(const char *text, const char *assignment)
{
    for (const char *at = text; (at = strstr(at, assignment)); at += strcspn(at, "\r\n")) {
        const char *start = at;
        while (start > text && !strchr("\r\n;\"", start[-1]))
            start--;
        if (start[strspn(start, " \t")] == '%' && (start == text || strchr("\r\n", start[-1])))
            return at + strlen("= ");
    }
    return NULL;
}

/* Since 3.7 a comma follows the first type of a `load` or `getelementptr`. The text is searched for one,
 * because the function that holds it may never be read. */
static Era find_era(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    const char *opcode = find_instruction(lexer->source->text, "= load ");
    opcode = opcode ? opcode : find_instruction(lexer->source->text, "= getelementptr ");
    if (!opcode)
        return ERA_MAY_BE_OLD;
    Token token = lexer->token;
    const char *cursor = lexer->cursor;
    lexer_seek(lexer, opcode);
    lexer_advance(lexer);
    parse_flags(parser);
    parse_written_type(parser);
    Era era = lexer->token.kind == ',' ? ERA_EXPLICIT_TYPES : ERA_MAY_BE_OLD;
    lexer->token = token;
    lexer->cursor = cursor;
    return era;
}

/* Before 3.7, `R (A)* @f(...)` gave the callee's type. Since then it means that @f returns a function
 * pointer. */
static bool names_callee_type(Parser *parser, const IrType *function, const IrValue *callee, uint32_t base)
{
    uint32_t count = parser->input.stack.count - base;
    if (parser->era == ERA_NOT_SOUGHT)
        parser->era = find_era(parser);
    if (parser->era == ERA_EXPLICIT_TYPES || count < function->count ||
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
