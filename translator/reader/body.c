/* A function's body: local names, blocks, exits, and phis, which become block parameters. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reader/parser.h"
#include "support/text.h"

typedef struct Body {
    Parser *parser;
    Lexer *lexer;
    IrModule *module;
    Map switch_edges; /* edge_key() -> the index of that edge. */
} Body;

static Name *in_scope(Parser *parser, Name *name)
{
    if (name->scope != parser->function) {
        name->scope = parser->function;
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
        name = lexer_intern(parser->lexer, digits, (size_t)length);
    } else if (*name->text <= '9' && name->length && strspn(name->text, "0123456789") == name->length) {
        parser->next_number = strtoull(name->text, NULL, 10) + 1;
    }
    return in_scope(parser, name);
}

static void check_type(Parser *parser, const IrValue *value, const IrType *used_as, Position position)
{
    Arena *scratch = parser->module->scratch;
    if (value->type != used_as)
        fail_at(parser->module->context, position, "%%%s has the type %s, not %s", value->name,
                ir_type_name(scratch, value->type), ir_type_name(scratch, used_as));
}

IrValue *parser_local(Parser *parser, Name *name, IrType *type, Position position)
{
    if (!in_scope(parser, name)->value) {
        IrValue shape = {.op = IR_UNDEF, .type = type, .position = position, .name = name->text};
        name->value = ir_value_create(parser->module, &shape);
        LIST_PUSH(parser->module->arena, parser->forward_references, name->value);
    }
    check_type(parser, name->value, type, position);
    return name->value;
}

static void define_value(Parser *parser, Name *name, IrValue *value, Position position)
{
    name = claim_name(parser, name);
    value->name = name->text;
    if (name->value && name->value->block)
        fail_at(parser->module->context, position, "%%%s is defined twice", name->text);
    if (name->value) {
        check_type(parser, value, name->value->type, name->value->position);
        name->value->replacement = value;
    }
    name->value = value;
}

/* Until a block is defined, its exit's position is that of its first use. */
static IrBlock *block_named(Body *body, Name *name, Position position)
{
    if (!in_scope(body->parser, name)->block) {
        name->block = ir_block_create(body->module, body->parser->function);
        name->block->name = name->text;
        name->block->exit.position = position;
    }
    return name->block;
}

static IrBlock *parse_block_name(Body *body)
{
    Position position = lexer_position(body->lexer);
    return block_named(body, lexer_expect_name(body->lexer, TOKEN_LOCAL, "a block's name"), position);
}

static IrBlock *parse_label(Body *body)
{
    lexer_expect_word(body->lexer, "label");
    return parse_block_name(body);
}

/* phi T [value, block] {, [value, block]} */
static IrValue *parse_phi(Body *body, Position position)
{
    Parser *parser = body->parser;
    if (parser->block->first || parser->block->index == 0)
        fail_at(body->module->context, position, "a phi must be at the top of a block other than the entry");
    parse_flags(parser);
    IrValue *phi = ir_block_add_parameter(body->module, parser->block, parse_type(parser));
    phi->position = position;
    for (bool more = body->lexer->token.kind == '['; more; more = accept_operand_comma(parser)) {
        PhiEntry entry = {phi, NULL, NULL, parser->block->parameters.count - 1, lexer_position(body->lexer)};
        lexer_expect(body->lexer, '[');
        entry.value = parse_value(parser, phi->type);
        lexer_expect(body->lexer, ',');
        entry.predecessor = parse_block_name(body);
        lexer_expect(body->lexer, ']');
        LIST_PUSH(body->module->arena, parser->phi_entries, entry);
    }
    return phi;
}

static void set_branch(Body *body, IrValue *condition, IrBlock *if_true, IrBlock *if_false)
{
    bool branches = if_true != if_false;
    IrExit *exit = ir_block_set_exit(body->module, body->parser->block, branches ? EXIT_BRANCH : EXIT_JUMP,
                                     branches ? condition : NULL, branches ? 2 : 1);
    exit->edges[0].target = if_true;
    exit->edges[branches].target = if_false;
}

/* br label B | br i1 C, label T, label F */
static void parse_branch(Body *body)
{
    if (lexer_is_word(body->lexer, "label")) {
        IrBlock *target = parse_label(body);
        set_branch(body, NULL, target, target);
        return;
    }
    lexer_expect_word(body->lexer, "i1");
    IrValue *condition = parse_value(body->parser, body->module->i1);
    lexer_expect(body->lexer, ',');
    IrBlock *if_true = parse_label(body);
    lexer_expect(body->lexer, ',');
    set_branch(body, condition, if_true, parse_label(body));
}

static uint64_t edge_key(const IrBlock *source, const IrBlock *target)
{
    return (uint64_t)source->index << 32 | target->index;
}

typedef LIST(IrEdge) EdgeList;

static uint32_t switch_edge(Body *body, EdgeList *edges, IrBlock *target)
{
    void **place =
        map_place(body->module->scratch, &body->switch_edges, edge_key(body->parser->block, target));
    if (!*place) {
        *place = arena_copy(body->module->scratch, &edges->count, sizeof edges->count);
        LIST_PUSH(body->module->arena, *edges, (IrEdge){.target = target});
    }
    return *(uint32_t *)*place;
}

static IrExit *set_switch(Body *body, IrValue *selector, EdgeList edges)
{
    IrExit *exit =
        ir_block_set_exit(body->module, body->parser->block, edges.count ? EXIT_SWITCH : EXIT_UNREACHABLE,
                          edges.count ? selector : NULL, 0);
    exit->edges = edges.items;
    exit->edge_count = edges.count;
    return exit;
}

/* switch T selector, label default [ {T value, label B} ] */
static void parse_switch(Body *body, Position position)
{
    IrValue *selector = parse_typed_value(body->parser);
    if (selector->type->kind != TYPE_INTEGER)
        fail_at(body->module->context, position, "'switch' needs an integer");
    EdgeList edges = {0};
    LIST(IrCase) cases = {0};
    Map seen = {0};
    lexer_expect(body->lexer, ',');
    switch_edge(body, &edges, parse_label(body));
    lexer_expect(body->lexer, '[');
    while (!lexer_accept(body->lexer, ']')) {
        Position case_position = lexer_position(body->lexer);
        IrValue *value = parse_typed_value(body->parser);
        void **place = map_place(body->module->scratch, &seen, value->id);
        if (value->op != IR_CONSTANT || value->type != selector->type || *place)
            fail_at(body->module->context, case_position,
                    "a case must be a new constant of the selector's type");
        *place = value;
        lexer_expect(body->lexer, ',');
        IrCase entry = {value, switch_edge(body, &edges, parse_label(body))};
        LIST_PUSH(body->module->arena, cases, entry);
    }
    IrExit *exit = set_switch(body, selector, edges);
    exit->cases = cases.items;
    exit->case_count = cases.count;
}

static void parse_return(Body *body, Position position)
{
    IrType *wanted = body->parser->function->type->element;
    IrType *type = parse_type(body->parser);
    if (type != wanted)
        fail_at(body->module->context, position, "this function returns %s",
                ir_type_name(body->module->scratch, wanted));
    IrValue *value = type->kind == TYPE_VOID ? NULL : parse_value(body->parser, type);
    ir_block_set_exit(body->module, body->parser->block, EXIT_RETURN, value, 0);
}

/* Nothing here can throw, but the unwind edge stays because phis name it. */
static IrValue *parse_invoke(Body *body, Position position)
{
    IrValue *call = parse_call(body->parser, position);
    lexer_expect_word(body->lexer, "to");
    IrBlock *normal = parse_label(body);
    lexer_expect_word(body->lexer, "unwind");
    set_branch(body, ir_constant(body->module, body->module->i1, 1), normal, parse_label(body));
    return call;
}

static bool statement_continues(const Lexer *lexer)
{
    bool is_clause = lexer_is_word(lexer, "to") || lexer_is_class(lexer, WORD_ATTRIBUTE);
    return lexer->token.kind != TOKEN_END && (!lexer->token.starts_line || is_clause);
}

/* Of an instruction that will be refused if it is reached, only the result type and the successors matter. */
static IrValue *parse_unsupported(Body *body, const Name *word, bool has_name, Position position)
{
    Parser *parser = body->parser;
    IrType *type = body->module->void_type;
    if (strcmp(word->text, "va_arg") == 0) {
        parse_typed_value(parser);
        lexer_expect(body->lexer, ',');
    }
    parse_attributes(parser, &(Attributes){0}, true);
    if (has_name && !strstr("catchpad cleanuppad catchswitch", word->text))
        type = parse_type(parser);
    else if (has_name)
        type = ir_type(body->module, (IrType){.kind = TYPE_FOREIGN, .name = "token"});

    EdgeList edges = {0};
    while (statement_continues(body->lexer)) {
        if (lexer_is_word(body->lexer, "label"))
            switch_edge(body, &edges, parse_label(body));
        else
            lexer_advance(body->lexer);
    }
    if (word->meaning == STATEMENT_UNSUPPORTED_EXIT)
        set_switch(body, ir_zero(body->module, body->module->i32), edges);
    return parser_unsupported(parser, type, position,
                              text_format(body->module->arena, "'%s' is not supported", word->text));
}

/* Returns the value, if the statement makes one. */
static IrValue *parse_statement(Body *body, bool has_name)
{
    Position position = lexer_position(body->lexer);
    if (lexer_is_class(body->lexer, WORD_OPERATION))
        return parse_operation(body->parser);
    if (!lexer_is_class(body->lexer, WORD_STATEMENT))
        lexer_fail_expecting(body->lexer, "an instruction");
    const Name *word = lexer_expect_name(body->lexer, TOKEN_WORD, "an instruction");
    body->parser->block->exit.position = position;
    switch (word->meaning) {
    case STATEMENT_PHI: return parse_phi(body, position);
    case STATEMENT_RET: parse_return(body, position); return NULL;
    case STATEMENT_BR: parse_branch(body); return NULL;
    case STATEMENT_SWITCH: parse_switch(body, position); return NULL;
    case STATEMENT_INVOKE: return parse_invoke(body, position);
    case STATEMENT_UNREACHABLE:
        ir_block_set_exit(body->module, body->parser->block, EXIT_UNREACHABLE, NULL, 0);
        return NULL;
    case STATEMENT_TAIL: lexer_expect_word(body->lexer, "call"); return parse_call(body->parser, position);
    default: return parse_unsupported(body, word, has_name, position);
    }
}

/* {, align N | , addrspace(N) | , !kind !node} */
static void parse_trailer(Body *body, IrValue *value)
{
    while (lexer_accept(body->lexer, ',')) {
        if (value && lexer_accept_word(body->lexer, "align")) {
            value->alignment_code = ir_alignment_code(parse_alignment(body->parser));
        } else if (value && value->op == IR_ALLOCA && lexer_is_word(body->lexer, "addrspace")) {
            value->type = ir_pointer_type(body->module, parse_address_space(body->parser));
        } else {
            lexer_expect_name(body->lexer, TOKEN_METADATA, "'align' or metadata");
            skip_metadata(body->parser);
        }
    }
}

static void parse_instruction(Body *body)
{
    Lexer *lexer = body->lexer;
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
    IrValue *value = parse_statement(body, name);
    parse_trailer(body, value);
    if (value && value->op != IR_PARAMETER)
        ir_block_append(body->parser->block, value);
    if (value && value->type->kind == TYPE_FUNCTION)
        fail_at(lexer->context, position, "no value has a function type");
    if (value && value->type->kind != TYPE_VOID)
        define_value(body->parser, name, value, position);
    else if (name)
        fail_at(lexer->context, position, "this instruction has no result to name");
}

static void parse_block(Body *body, bool is_entry)
{
    Parser *parser = body->parser;
    Position position = lexer_position(body->lexer);
    Name *name = body->lexer->token.kind == TOKEN_LABEL
                     ? lexer_expect_name(body->lexer, TOKEN_LABEL, "a label")
                     : NULL;
    name = claim_name(parser, name);
    if (is_entry) {
        name->block = parser->function->blocks.items[0];
        name->block->name = name->text;
    }
    parser->block = block_named(body, name, position);
    if (parser->block->exit.kind != EXIT_NONE)
        fail_at(body->module->context, position, "the block %%%s is defined twice", name->text);
    while (parser->block->exit.kind == EXIT_NONE)
        parse_instruction(body);
}

static IrEdge *find_edge(const Body *body, const IrBlock *source, const IrBlock *target)
{
    const IrExit *exit = &source->exit;
    if (exit->kind == EXIT_SWITCH) {
        const uint32_t *index = map_get(&body->switch_edges, edge_key(source, target));
        return index ? &exit->edges[*index] : NULL;
    }
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        if (exit->edges[i].target == target)
            return &exit->edges[i];
    }
    return NULL;
}

static void place_argument(const Body *body, const PhiEntry *entry)
{
    IrEdge *edge = find_edge(body, entry->predecessor, entry->phi->block);
    if (!edge)
        fail_at(body->module->context, entry->position, "%%%s is not a predecessor of this block",
                entry->predecessor->name);
    if (!edge->arguments.count) {
        LIST_RESERVE(body->module->arena, edge->arguments, edge->target->parameters.count);
        edge->arguments.count = edge->target->parameters.count;
    }
    IrValue **argument = &edge->arguments.items[entry->parameter_index];
    IrValue *value = ir_resolve(entry->value);
    if (*argument && *argument != value && (value->block || !value->operand_count))
        fail_at(body->module->context, entry->position, "this phi has two values for %%%s",
                entry->predecessor->name);
    *argument = value;
}

static void check_arguments(const Body *body, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const IrEdge *edge = &block->exit.edges[i];
        for (uint32_t j = 0; j < edge->target->parameters.count; j++) {
            if (!edge->arguments.count || !edge->arguments.items[j])
                fail_at(body->module->context, edge->target->parameters.items[j]->position,
                        "this phi has no value for the predecessor %%%s", block->name);
        }
    }
}

static void finish_body(const Body *body)
{
    const Parser *parser = body->parser;
    const IrBlockList *blocks = &parser->function->blocks;
    for (uint32_t i = 0; i < parser->forward_references.count; i++) {
        const IrValue *value = parser->forward_references.items[i];
        if (!value->replacement)
            fail_at(body->module->context, value->position, "%%%s is not defined", value->name);
    }
    for (uint32_t i = 0; i < blocks->count; i++) {
        if (blocks->items[i]->exit.kind == EXIT_NONE)
            fail_at(body->module->context, blocks->items[i]->exit.position, "the block %%%s is not defined",
                    blocks->items[i]->name);
        ir_resolve_uses(blocks->items[i]);
    }
    for (uint32_t i = 0; i < parser->phi_entries.count; i++)
        place_argument(body, &parser->phi_entries.items[i]);
    for (uint32_t i = 0; i < blocks->count; i++)
        check_arguments(body, blocks->items[i]);
}

void parse_body(Parser *parser, IrFunction *function, Name *const *parameter_names)
{
    Body body = {.parser = parser, .lexer = parser->lexer, .module = parser->module};
    Position position = lexer_position(body.lexer);
    parser->function = function;
    parser->next_number = 0;
    parser->forward_references.count = 0;
    parser->phi_entries.count = 0;

    IrBlock *entry = ir_block_create(body.module, function);
    for (uint32_t i = 0; i < function->type->count; i++) {
        IrValue *parameter = ir_block_add_parameter(body.module, entry, function->type->members[i]);
        parameter->position = position;
        define_value(parser, parameter_names[i], parameter, position);
    }
    lexer_expect(body.lexer, '{');
    parse_block(&body, true);
    while (body.lexer->token.kind != '}' && !lexer_is_word(body.lexer, "uselistorder"))
        parse_block(&body, false);
    if (body.lexer->token.kind == '}')
        lexer_advance(body.lexer);
    else
        lexer_skip_group(body.lexer); /* To the brace that closes the function. */
    finish_body(&body);
    parser->function = NULL;
}
