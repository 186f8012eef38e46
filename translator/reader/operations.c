/* Instructions that neither call nor end a block. A constant expression has the grammar of its instruction,
 * in parentheses and with a type before every operand. */
#include <string.h>

#include "reader/parser.h"
#include "reader/predicates.h"

static const char *const atomic_operations[] = {
    [ATOMIC_EXCHANGE] = "xchg",
    [ATOMIC_ADD] = "add",
    [ATOMIC_SUB] = "sub",
    [ATOMIC_AND] = "and",
    [ATOMIC_NAND] = "nand",
    [ATOMIC_OR] = "or",
    [ATOMIC_XOR] = "xor",
    [ATOMIC_SMAX] = "max",
    [ATOMIC_SMIN] = "min",
    [ATOMIC_UMAX] = "umax",
    [ATOMIC_UMIN] = "umin",
    [ATOMIC_INCREMENT_WRAP] = "uinc_wrap",
    [ATOMIC_DECREMENT_WRAP] = "udec_wrap",
    [ATOMIC_SUB_IF_ABLE] = "usub_cond",
    [ATOMIC_SUB_SATURATE] = "usub_sat",
    [ATOMIC_FADD] = "fadd",
    [ATOMIC_FSUB] = "fsub",
    [ATOMIC_FMAX] = "fmax",
    [ATOMIC_FMIN] = "fmin",
    [ATOMIC_FMAXIMUM] = "fmaximum",
    [ATOMIC_FMINIMUM] = "fminimum",
};
static const char *const orderings[] = {"unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"};

static uint8_t parse_choice(Parser *parser, const char *const *words, size_t count, const char *what)
{
    for (size_t i = 0; i < count; i++) {
        if (words[i] && lexer_accept_word(parser->lexer, words[i]))
            return (uint8_t)i;
    }
    lexer_fail_expecting(parser->lexer, what);
}

bool accept_operand_comma(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    if (lexer->token.kind != ',')
        return false;
    const char *comma = lexer->token.start;
    lexer_advance(lexer);
    if (lexer->token.kind != TOKEN_METADATA && !lexer_is_word(lexer, "align") &&
        !lexer_is_word(lexer, "addrspace"))
        return true;
    lexer_seek(lexer, comma);
    return false;
}

static IrType *push_operand(Parser *parser)
{
    IrValue *operand = parse_typed_value(parser);
    input_push(&parser->input, operand);
    return operand->type;
}

static IrType *push_next_operand(Parser *parser)
{
    lexer_expect(parser->lexer, ',');
    return push_operand(parser);
}

/* T a, b */
static void parse_pair(Parser *parser)
{
    IrType *type = push_operand(parser);
    lexer_expect(parser->lexer, ',');
    input_push(&parser->input,
               parser->constant_depth ? parse_typed_value(parser) : parse_value(parser, type));
}

/* T value to U */
static void parse_cast(Parser *parser, IrValue *shape)
{
    push_operand(parser);
    lexer_expect_word(parser->lexer, "to");
    shape->type = parse_type(parser);
}

/* T, ptr P. Before 3.7: T* P, which has no comma after its first type. Returns T. */
static IrType *parse_subject_and_pointer(Parser *parser)
{
    Position position = lexer_position(parser->lexer);
    WrittenType first = parse_written_type(parser);
    if (lexer_accept(parser->lexer, ',')) {
        push_operand(parser);
        return first.type;
    }
    if (!first.pointee)
        fail_at(parser->module->context, position, "expected a type and a comma, or a typed pointer");
    input_push(&parser->input, parse_value(parser, first.type));
    return first.pointee;
}

static void parse_address(Parser *parser, IrValue *shape)
{
    shape->subject = parse_subject_and_pointer(parser);
    while (accept_operand_comma(parser)) {
        lexer_accept_word(parser->lexer, "inrange");
        push_operand(parser);
    }
}

/* [syncscope("name") | singlethread] ordering. Returns its flags. */
static uint16_t parse_ordering(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    if (lexer_accept_word(lexer, "syncscope") && lexer->token.kind == '(')
        lexer_skip_group(lexer);
    lexer_accept_word(lexer, "singlethread");
    return parse_choice(parser, orderings, COUNT_OF(orderings), "an atomic ordering") > 1 ? FLAG_ORDERS : 0;
}

static void parse_load_or_store(Parser *parser, IrValue *shape)
{
    if (shape->op == IR_LOAD) {
        shape->type = parse_subject_and_pointer(parser);
    } else {
        IrValue *value = parse_typed_value(parser);
        push_next_operand(parser);
        input_push(&parser->input, value);
    }
    if (shape->flags & FLAG_ATOMIC)
        shape->flags |= parse_ordering(parser);
}

static void parse_atomic(Parser *parser, IrValue *shape)
{
    shape->variant =
        parse_choice(parser, atomic_operations, COUNT_OF(atomic_operations), "an atomic operation");
    push_operand(parser);
    push_next_operand(parser);
    shape->flags |= parse_ordering(parser);
}

/* With one ordering, as before 3.5, it gives the old value alone. With two it adds whether it exchanged. */
static void parse_compare_exchange(Parser *parser, IrValue *shape)
{
    Lexer *lexer = parser->lexer;
    lexer_accept_word(lexer, "weak");
    shape->flags |= parse_flags(parser);
    push_operand(parser);
    shape->type = push_next_operand(parser);
    push_next_operand(parser);
    shape->flags |= parse_ordering(parser);
    if (lexer_is_class(lexer, WORD_ATTRIBUTE) && !lexer->token.starts_line) {
        shape->flags |= parse_ordering(parser);
        shape->type = input_exchange_type(&parser->input, shape->type);
    }
}

static void parse_fence(Parser *parser, IrValue *shape)
{
    shape->flags |= parse_ordering(parser);
}

/* [inalloca] T [, N count]. The caller reads what may follow. */
static void parse_alloca(Parser *parser, IrValue *shape)
{
    parse_attributes(parser, &(Attributes){0}, true);
    shape->subject = parse_type(parser);
    shape->type = ir_pointer_type(parser->module, 0);
    input_push(&parser->input, accept_operand_comma(parser)
                                   ? parse_typed_value(parser)
                                   : ir_constant(parser->module, parser->module->i32, 1));
}

/* T a {, U b}, for an operation that has a fixed number of them. */
static void parse_typed_operands(Parser *parser, IrValue *shape)
{
    static const uint8_t counts[IR_OP_COUNT] = {
        [IR_SELECT] = 3, [IR_EXTRACT_ELEMENT] = 2, [IR_INSERT_ELEMENT] = 3, [IR_SHUFFLE] = 3};
    push_operand(parser);
    for (unsigned i = 1; i < counts[shape->op]; i++)
        push_next_operand(parser);
}

/* T aggregate [, U member], index {, index} */
static void parse_aggregate_operation(Parser *parser, IrValue *shape)
{
    IrType *member = push_operand(parser);
    if (shape->op == IR_INSERT_VALUE)
        push_next_operand(parser);
    lexer_expect(parser->lexer, ',');
    do {
        Position position = lexer_position(parser->lexer);
        uint64_t index = lexer_expect_count(parser->lexer, UINT32_MAX);
        member = input_push_member_index(&parser->input, member, index, position);
    } while (accept_operand_comma(parser));
}

static void (*const operand_parsers[IR_OP_COUNT])(Parser *, IrValue *) = {
    [IR_FNEG] = parse_typed_operands,
    [IR_FREEZE] = parse_typed_operands,
    [IR_SELECT] = parse_typed_operands,
    [IR_EXTRACT_ELEMENT] = parse_typed_operands,
    [IR_INSERT_ELEMENT] = parse_typed_operands,
    [IR_SHUFFLE] = parse_typed_operands,
    [IR_EXTRACT_VALUE] = parse_aggregate_operation,
    [IR_INSERT_VALUE] = parse_aggregate_operation,
    [IR_GEP] = parse_address,
    [IR_ALLOCA] = parse_alloca,
    [IR_LOAD] = parse_load_or_store,
    [IR_STORE] = parse_load_or_store,
    [IR_ATOMIC] = parse_atomic,
    [IR_CMPXCHG] = parse_compare_exchange,
    [IR_FENCE] = parse_fence,
};

IrValue *parse_operation(Parser *parser)
{
    Lexer *lexer = parser->lexer;
    IrValue shape = {.position = lexer_position(lexer)};
    shape.op = (uint8_t)lexer_expect_name(lexer, TOKEN_WORD, "an instruction")->meaning;
    if (shape.op == IR_CALL)
        return parse_call(parser, shape.position);

    shape.flags = parse_flags(parser);
    if (shape.op == IR_ICMP)
        shape.variant =
            parse_choice(parser, predicate_words(IR_ICMP), PREDICATE_COUNT, "an integer predicate");
    if (shape.op == IR_FCMP)
        shape.variant = parse_choice(parser, predicate_words(IR_FCMP), PREDICATE_COUNT, "a float predicate");
    if (shape.op == IR_GEP && lexer_accept_word(lexer, "inrange") && lexer->token.kind == '(')
        lexer_skip_group(lexer);

    uint32_t base = parser->input.stack.count;
    if (parser->constant_depth)
        lexer_expect(lexer, '(');
    if (operand_parsers[shape.op])
        operand_parsers[shape.op](parser, &shape);
    else if (ir_has(&shape, OP_CAST))
        parse_cast(parser, &shape);
    else
        parse_pair(parser);
    if (parser->constant_depth)
        lexer_expect(lexer, ')');
    return input_finish_operation(&parser->input, shape, base);
}
