/* A function's body: local names, blocks, phis and exits. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "reader/parser.h"

static Name *in_scope(Parser *parser, Name *name)
{
    if (name->scope != parser->body_count) {
        name->scope = parser->body_count;
        name->value = NULL;
        name->block = NULL;
    }
    return name;
}

/* What has no name takes the next number. */
static Name *claim_name(Parser *parser, Name *name)
{
    if (!name) {
        char digits[24];
        int length = snprintf(digits, sizeof digits, "%" PRIu64, parser->next_number++);
        name = names_intern_bare(parser->module->context, &parser->lexer->locals, digits, (size_t)length);
    } else if (*name->text <= '9' && name->length) {
        uint64_t number = 0;
        const char *digit = name->text;
        for (; *digit >= '0' && *digit <= '9'; digit++)
            number = number * 10 + (uint64_t)(*digit - '0');
        parser->next_number = digit == name->text + name->length ? number + 1 : parser->next_number;
    }
    return in_scope(parser, name);
}

IrValue *parser_local(Parser *parser, Name *name, IrType *type, Position position)
{
    if (!in_scope(parser, name)->value) {
        name->value = body_forward_reference(&parser->body, type, position);
        name->value->name = name->text;
    }
    body_check_type(&parser->body, name->value, type, position);
    return name->value;
}

static void define_value(Parser *parser, Name *name, IrValue *value, Position position)
{
    name = claim_name(parser, name);
    value->name = name->text;
    if (name->value && name->value->block)
        fail_at(parser->module->context, position, "%%%s is defined twice", name->text);
    if (name->value)
        body_resolve(&parser->body, name->value, value);
    name->value = value;
}

static IrBlock *block_named(Parser *parser, Name *name, Position position)
{
    if (!in_scope(parser, name)->block) {
        name->block = body_add_block(&parser->body, position);
        name->block->name = name->text;
    }
    return name->block;
}

static IrBlock *parse_block_name(Parser *parser)
{
    Position position = lexer_position(parser->lexer);
    return block_named(parser, lexer_expect_name(parser->lexer, TOKEN_LOCAL, "a block's name"), position);
}

static IrBlock *parse_label(Parser *parser)
{
    lexer_expect_word(parser->lexer, "label");
    return parse_block_name(parser);
}

/* phi T [value, block] {, [value, block]} */
static IrValue *parse_phi(Parser *parser, Position position)
{
    parse_flags(parser);
    IrValue *phi = body_add_phi(&parser->body, parse_type(parser), position);
    for (bool more = parser->lexer->token.kind == '['; more; more = accept_operand_comma(parser)) {
        Position entry_position = lexer_position(parser->lexer);
        lexer_expect(parser->lexer, '[');
        IrValue *value = parse_value(parser, phi->type);
        lexer_expect(parser->lexer, ',');
        body_add_phi_entry(&parser->body, value, parse_block_name(parser), entry_position);
        lexer_expect(parser->lexer, ']');
    }
    return phi;
}

/* br label B | br i1 C, label T, label F */
static void parse_branch(Parser *parser)
{
    if (lexer_is_word(parser->lexer, "label")) {
        IrBlock *target = parse_label(parser);
        body_set_branch(&parser->body, NULL, target, target);
        return;
    }
    lexer_expect_word(parser->lexer, "i1");
    IrValue *condition = parse_value(parser, parser->module->i1);
    lexer_expect(parser->lexer, ',');
    IrBlock *if_true = parse_label(parser);
    lexer_expect(parser->lexer, ',');
    body_set_branch(&parser->body, condition, if_true, parse_label(parser));
}

/* switch T selector, label default [ {T value, label B} ] */
static void parse_switch(Parser *parser)
{
    Switch choice = body_begin_switch(&parser->body, parse_typed_value(parser));
    lexer_expect(parser->lexer, ',');
    body_add_successor(&parser->body, &choice, parse_label(parser));
    lexer_expect(parser->lexer, '[');
    while (!lexer_accept(parser->lexer, ']')) {
        Position position = lexer_position(parser->lexer);
        IrValue *value = parse_typed_value(parser);
        lexer_expect(parser->lexer, ',');
        body_add_case(&parser->body, &choice, value, parse_label(parser), position);
    }
    body_set_switch(&parser->body, &choice);
}

static void parse_return(Parser *parser)
{
    IrType *type = parse_type(parser);
    body_set_return(&parser->body, type->kind == TYPE_VOID ? NULL : parse_value(parser, type));
}

static IrValue *parse_invoke(Parser *parser, Position position)
{
    IrValue *call = parse_call(parser, position);
    lexer_expect_word(parser->lexer, "to");
    IrBlock *normal = parse_label(parser);
    lexer_expect_word(parser->lexer, "unwind");
    body_set_invoke(&parser->body, normal, parse_label(parser));
    return call;
}

static bool statement_continues(const Lexer *lexer)
{
    bool is_clause = lexer_is_word(lexer, "to") || lexer_is_class(lexer, WORD_ATTRIBUTE);
    return lexer->token.kind != TOKEN_END && (!lexer->token.starts_line || is_clause);
}

/* Of an instruction that will be refused if it is reached, only the result type and the successors matter. */
static IrValue *parse_unsupported(Parser *parser, const Name *word, bool has_name, Position position)
{
    IrType *type = parser->module->void_type;
    if (strcmp(word->text, "va_arg") == 0) {
        parse_typed_value(parser);
        lexer_expect(parser->lexer, ',');
    }
    parse_attributes(parser, &(Attributes){0}, true);
    if (has_name && !strstr("catchpad cleanuppad catchswitch", word->text))
        type = parse_type(parser);
    else if (has_name)
        type = input_simple_type(&parser->input, "token");

    Switch choice = {0};
    while (statement_continues(parser->lexer)) {
        if (lexer_is_word(parser->lexer, "label"))
            body_add_successor(&parser->body, &choice, parse_label(parser));
        else
            lexer_advance(parser->lexer);
    }
    if (word->meaning == STATEMENT_UNSUPPORTED_EXIT)
        body_set_switch(&parser->body, &choice);
    return input_unsupported(&parser->input, type, position, word->text);
}

/* Returns the value, if the statement makes one. */
static IrValue *parse_statement(Parser *parser, bool has_name)
{
    Position position = lexer_position(parser->lexer);
    if (lexer_is_class(parser->lexer, WORD_OPERATION))
        return parse_operation(parser);
    if (!lexer_is_class(parser->lexer, WORD_STATEMENT))
        lexer_fail_expecting(parser->lexer, "an instruction");
    const Name *word = lexer_expect_name(parser->lexer, TOKEN_WORD, "an instruction");
    parser->body.block->exit.position = position;
    switch (word->meaning) {
    case STATEMENT_PHI: return parse_phi(parser, position);
    case STATEMENT_RET: parse_return(parser); return NULL;
    case STATEMENT_BR: parse_branch(parser); return NULL;
    case STATEMENT_SWITCH: parse_switch(parser); return NULL;
    case STATEMENT_INVOKE: return parse_invoke(parser, position);
    case STATEMENT_UNREACHABLE:
        ir_block_set_exit(parser->module, parser->body.block, EXIT_UNREACHABLE, NULL, 0);
        return NULL;
    case STATEMENT_TAIL: lexer_expect_word(parser->lexer, "call"); return parse_call(parser, position);
    default: return parse_unsupported(parser, word, has_name, position);
    }
}

/* {, align N | , addrspace(N) | , !kind !node} */
static void parse_trailer(Parser *parser, IrValue *value)
{
    while (lexer_accept(parser->lexer, ',')) {
        if (value && lexer_accept_word(parser->lexer, "align")) {
            value->alignment_code = ir_alignment_code(parse_alignment(parser));
        } else if (value && value->op == IR_ALLOCA && lexer_is_word(parser->lexer, "addrspace")) {
            value->type = ir_pointer_type(parser->module, parse_address_space(parser));
        } else {
            lexer_expect_name(parser->lexer, TOKEN_METADATA, "'align' or metadata");
            skip_metadata(parser);
        }
    }
}

static void parse_instruction(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    if (lexer_accept(lexer, TOKEN_HASH)) { /* #dbg_value(...) */
        if (lexer->token.kind == '(')
            lexer_skip_group(lexer);
        return;
    }
    Position position = lexer_position(lexer);
    Name *name = lexer->token.kind == TOKEN_LOCAL ? lexer_expect_name(lexer, TOKEN_LOCAL, "a name") : NULL;
    if (name)
        lexer_expect(lexer, '=');
    lexer_accept_word(lexer, "volatile"); /* Up to 3.0 it could come first. */
    IrValue *value = parse_statement(parser, name);
    parse_trailer(parser, value);
    if (value && body_append(&parser->body, value, position))
        define_value(parser, name, value, position);
    else if (name)
        fail_at(lexer->context, position, "this instruction has no result to name");
}

static void parse_block(Parser *parser, bool is_entry)
{
    Position position = lexer_position(parser->lexer);
    Name *name = parser->lexer->token.kind == TOKEN_LABEL
                     ? lexer_expect_name(parser->lexer, TOKEN_LABEL, "a label")
                     : NULL;
    name = claim_name(parser, name);
    if (is_entry) {
        name->block = parser->body.function->blocks.items[0];
        name->block->name = name->text;
    }
    parser->body.block = block_named(parser, name, position);
    if (parser->body.block->exit.kind != EXIT_NONE)
        fail_at(parser->module->context, position, "the block %%%s is defined twice", name->text);
    while (parser->body.block->exit.kind == EXIT_NONE)
        parse_instruction(parser);
}

void parse_body(Parser *parser, IrFunction *function, Name *const *parameter_names)
{
    Position position = lexer_position(parser->lexer);
    parser->next_number = 0;
    parser->body_count++;
    const IrBlock *entry = body_begin(&parser->body, parser->module, function, position);
    for (uint32_t i = 0; i < entry->parameters.count; i++)
        define_value(parser, parameter_names[i], entry->parameters.items[i], position);
    lexer_expect(parser->lexer, '{');
    parse_block(parser, true);
    while (parser->lexer->token.kind != '}' && !lexer_is_word(parser->lexer, "uselistorder"))
        parse_block(parser, false);
    if (parser->lexer->token.kind == '}')
        lexer_advance(parser->lexer);
    else
        lexer_skip_group(parser->lexer); /* To the brace that closes the function. */
    body_finish(&parser->body);
}
