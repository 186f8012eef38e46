/* The text is as LLVM holds it: $0 or ${0} is an operand, $$ a dollar sign and ${:uid} part of a name. */
#include "ptx/syntax.h"

#include <stdlib.h>
#include <string.h>

#include "ptx/operators.h"
#include "support/number.h"
#include "support/text.h"

#define DIGITS "0123456789"
#define WORD_CHARACTERS DIGITS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { WARP_LANES = 32, LARGEST_FAMILY = 1024, DEEPEST_NESTING = 16, QUOTED_LENGTH = 24 };

typedef struct Reader {
    Context *context;
    Arena *arena;
    Position position;
    PtxOperandList bindings;
    const char *at;
    unsigned depth;
} Reader;

static _Noreturn void fail_expecting(const Reader *reader, const char *what)
{
    fail_at(reader->context, reader->position, "expected %s in this PTX, at '%.*s'", what,
            (int)MINIMUM(strcspn(reader->at, "\r\n"), QUOTED_LENGTH), reader->at);
}

/* The next character that is neither space nor comment. */
static char peek(Reader *reader)
{
    for (;;) {
        reader->at += strspn(reader->at, " \t\r\n");
        const char *end = text_after(reader->at, "/*") ? strstr(reader->at + 2, "*/") : NULL;
        if (end)
            reader->at = end + 2;
        else if (text_after(reader->at, "//"))
            reader->at += strcspn(reader->at, "\n");
        else
            return *reader->at;
    }
}

static bool accept(Reader *reader, char character)
{
    bool is_there = peek(reader) == character;
    reader->at += is_there;
    return is_there;
}

static void expect(Reader *reader, char character)
{
    if (!accept(reader, character))
        fail_expecting(reader, text_format(reader->arena, "'%c'", character));
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static const char *take(Reader *reader, size_t length, const char *what)
{
    if (!length)
        fail_expecting(reader, what);
    reader->at += length;
    return arena_string(reader->arena, reader->at - length, length);
}

static const char *read_name(Reader *reader)
{
    peek(reader);
    const char *end = NULL;
    for (const char *rest = reader->at + (*reader->at == '%'); rest;) {
        end = rest + strspn(rest, WORD_CHARACTERS);
        rest = text_after(end, "$$") ? text_after(end, "$$") : text_after(end, "${:uid}");
    }
    return take(reader, (size_t)(end - reader->at), "a name");
}

/* After its dot. It may have parts, as in L2::128B. */
static const char *read_modifier(Reader *reader)
{
    const char *end = reader->at + strspn(reader->at, WORD_CHARACTERS);
    while (text_after(end, "::"))
        end += 2 + strspn(end + 2, WORD_CHARACTERS);
    return take(reader, (size_t)(end - reader->at), "a modifier");
}

static uint64_t read_digits(Reader *reader, size_t skipped, int base)
{
    char *end = NULL;
    uint64_t value = strtoull(reader->at + skipped, &end, base);
    if (end == reader->at + skipped)
        fail_expecting(reader, "a number");
    reader->at = end + (*end == 'U' || *end == 'u');
    return value;
}

static PtxOperand read_integer(Reader *reader, size_t skipped, int base)
{
    uint64_t value = read_digits(reader, skipped, base);
    bool has_suffix = reader->at[-1] == 'U' || reader->at[-1] == 'u';
    return (PtxOperand){.kind = PTX_INTEGER, .bits = value, .is_unsigned = has_suffix || value > INT64_MAX};
}

/* As in C, or 0b and binary digits, or 0f or 0d and the bits of a float or a double. */
static PtxOperand read_number(Reader *reader)
{
    const char *start = reader->at;
    if (*start == '0' && start[1] && strchr("fFdD", start[1]))
        return (PtxOperand){
            .kind = PTX_REAL, .width = strchr("fF", start[1]) ? 32 : 64, .bits = read_digits(reader, 2, 16)};
    if (*start == '0' && (start[1] == 'b' || start[1] == 'B'))
        return read_integer(reader, 2, 2);
    const char *end = start + strspn(start, DIGITS);
    if (*end != '.')
        return read_integer(reader, 0, 0);
    end += 1 + strspn(end + 1, DIGITS);
    if (*end == 'e' || *end == 'E')
        end += 1 + strspn(end + 1, "+-" DIGITS);
    double value = 0;
    if (!text_read_real(reader->arena, start, end, &value))
        fail_expecting(reader, "a number");
    reader->at = end;
    return (PtxOperand){.kind = PTX_REAL, .width = 64, .bits = float_encode(value, 64)};
}

static PtxOperand read_binding(Reader *reader)
{
    bool has_braces = reader->at[1] == '{';
    PtxOperand operand = {.kind = PTX_BINDING, .bits = read_digits(reader, 1 + has_braces, 10)};
    if (has_braces)
        expect(reader, '}');
    return operand.bits < reader->bindings.count ? reader->bindings.items[operand.bits] : operand;
}

static PtxOperand read_named(Reader *reader)
{
    const char *name = read_name(reader);
    if (strcmp(name, "WARP_SZ") == 0)
        return (PtxOperand){.kind = PTX_INTEGER, .bits = WARP_LANES};
    return (PtxOperand){.kind = PTX_NAME, .name = name};
}

static PtxOperand read_factor(Reader *reader);

static uint64_t integer_of(const Reader *reader, PtxOperand operand)
{
    if (operand.kind != PTX_INTEGER)
        fail_expecting(reader, "only integers in an expression");
    return operand.bits;
}

/* Returns NULL if none comes next. */
static const PtxOperator *peek_operator(Reader *reader)
{
    peek(reader);
    return ptx_operator_at(reader->at);
}

/* operation = factor { operator factor }, of integers, with operators of at least that precedence */
static PtxOperand read_operation(Reader *reader, unsigned precedence)
{
    PtxOperand left = read_factor(reader);
    const PtxOperator *sign = NULL;
    while (left.kind == PTX_INTEGER && (sign = peek_operator(reader)) && sign->precedence >= precedence) {
        reader->at += strlen(sign->text);
        PtxOperand right = read_operation(reader, sign->precedence + 1);
        integer_of(reader, right);
        if (!ptx_operate(sign, &left, &right))
            fail_expecting(reader, "a divisor other than 0, or a shift by less than 64");
    }
    return left;
}

static void descend(Reader *reader)
{
    if (++reader->depth > DEEPEST_NESTING)
        fail_expecting(reader, "a simpler operand");
}

/* expression = operation [ "?" expression ":" expression ] */
static PtxOperand read_expression(Reader *reader)
{
    PtxOperand condition = read_operation(reader, 0);
    if (!accept(reader, '?'))
        return condition;
    descend(reader);
    PtxOperand first = read_expression(reader);
    expect(reader, ':');
    PtxOperand second = read_expression(reader);
    reader->depth--;
    if (first.kind != second.kind)
        fail_expecting(reader, "two choices of one type");
    PtxOperand chosen = integer_of(reader, condition) ? first : second;
    chosen.is_unsigned = first.is_unsigned || second.is_unsigned;
    return chosen;
}

/* After its opening parenthesis: cast = ( ".s64" | ".u64" ) ")" factor */
static PtxOperand read_cast(Reader *reader)
{
    const char *type = read_modifier(reader);
    if (strcmp(type, "s64") != 0 && strcmp(type, "u64") != 0)
        fail_expecting(reader, "a cast to .s64 or .u64");
    expect(reader, ')');
    return (PtxOperand){
        .kind = PTX_INTEGER, .bits = integer_of(reader, read_factor(reader)), .is_unsigned = *type == 'u'};
}

static PtxOperand read_parenthesized(Reader *reader)
{
    if (accept(reader, '.'))
        return read_cast(reader);
    PtxOperand operand = read_expression(reader);
    expect(reader, ')');
    return operand;
}

static PtxOperand read_prefixed(Reader *reader, char prefix)
{
    descend(reader);
    PtxOperand operand = prefix == '(' ? read_parenthesized(reader) : read_factor(reader);
    reader->depth--;
    if (prefix == '!' && operand.kind == PTX_INTEGER)
        operand = (PtxOperand){.kind = PTX_INTEGER, .bits = !operand.bits};
    else if (prefix == '!')
        operand.is_negated = !operand.is_negated;
    else if (prefix == '-' && operand.kind == PTX_REAL)
        operand.bits ^= sign_bit(operand.width);
    else if (prefix == '-' || prefix == '~')
        operand.bits = ~integer_of(reader, operand) + (prefix == '-');
    operand.is_unsigned |= prefix == '~';
    return operand;
}

/* factor = prefix factor | "(" expression ")" | "(" cast | number | ( name | binding ) [ "." suffix ] */
static PtxOperand read_factor(Reader *reader)
{
    char first = peek(reader);
    if (first && strchr("+-~!(", first))
        return read_prefixed(reader, *reader->at++);
    if (is_digit(first))
        return read_number(reader);
    bool is_binding = first == '$' && is_digit(reader->at[1 + (reader->at[1] == '{')]);
    PtxOperand operand = (is_binding ? read_binding : read_named)(reader);
    if (operand.kind != PTX_INTEGER && operand.kind != PTX_REAL && accept(reader, '.'))
        operand.suffix = read_modifier(reader);
    return operand;
}

static void add_item(Reader *reader, PtxOperand *group, PtxOperand item)
{
    LIST_PUSH(reader->arena, group->items, item);
}

/* operand = "{" expression { "," expression } "}" | "[" expression [ "+" expression | "," operand ] "]"
 *         | expression [ "|" factor ] */
static PtxOperand read_operand(Reader *reader)
{
    PtxOperand group = {.kind = PTX_PAIR};
    if (accept(reader, '{')) {
        group.kind = PTX_LIST;
        do
            add_item(reader, &group, read_expression(reader));
        while (accept(reader, ','));
        expect(reader, '}');
    } else if (accept(reader, '[')) {
        group.kind = PTX_ADDRESS;
        do
            add_item(reader, &group, read_expression(reader));
        while (accept(reader, '+') || peek(reader) == '-');
        if (accept(reader, ',')) {
            group.kind = PTX_TEXEL;
            descend(reader);
            add_item(reader, &group, read_operand(reader));
            reader->depth--;
        }
        expect(reader, ']');
    } else {
        add_item(reader, &group, read_expression(reader));
        if (!accept(reader, '|'))
            return group.items.items[0];
        add_item(reader, &group, read_factor(reader));
    }
    return group;
}

static void read_modifiers(Reader *reader, PtxStatement *statement)
{
    Text spelling = {.arena = reader->arena};
    text_print(&spelling, "%s", statement->name);
    while (accept(reader, '.')) {
        const char *modifier = read_modifier(reader);
        LIST_PUSH(reader->arena, statement->modifiers, modifier);
        text_print(&spelling, ".%s", modifier);
    }
    statement->spelling = text_string(&spelling);
}

/* r<3> declares r0, r1 and r2. */
static void read_declared_name(Reader *reader, PtxStatement *declaration)
{
    const char *name = read_name(reader);
    bool is_family = accept(reader, '<');
    uint64_t count = is_family ? integer_of(reader, read_factor(reader)) : 1;
    if (count > LARGEST_FAMILY)
        fail_expecting(reader, "fewer registers");
    for (unsigned i = 0; i < count; i++) {
        PtxOperand declared = {.name = is_family ? text_format(reader->arena, "%s%u", name, i) : name};
        LIST_PUSH(reader->arena, declaration->operands, declared);
    }
    if (is_family)
        expect(reader, '>');
}

static bool at_end_of_statement(Reader *reader)
{
    return peek(reader) == ';' || !peek(reader);
}

/* directive = ".reg" type name { "," name } | ".pragma" string */
static PtxStatement read_directive(Reader *reader)
{
    PtxStatement statement = {.kind = PTX_DECLARATION, .name = read_modifier(reader)};
    if (strcmp(statement.name, "pragma") == 0) {
        reader->at += strcspn(reader->at, ";");
        return statement;
    }
    if (strcmp(statement.name, "reg") != 0)
        fail_at(reader->context, reader->position, "the PTX directive .%s is not supported", statement.name);
    statement.name = ".reg";
    read_modifiers(reader, &statement);
    do
        read_declared_name(reader, &statement);
    while (accept(reader, ','));
    return statement;
}

/* instruction = [ "@" factor ] name { "." modifier } [ operand { "," operand } ], and label = name ":" */
static PtxStatement read_instruction_or_label(Reader *reader)
{
    PtxStatement statement = {.kind = PTX_INSTRUCTION};
    if (accept(reader, '@')) {
        PtxOperand guard = read_factor(reader);
        statement.guard = arena_copy(reader->arena, &guard, sizeof guard);
    }
    statement.name = read_name(reader);
    if (!statement.guard && accept(reader, ':')) {
        statement.kind = PTX_LABEL;
        return statement;
    }
    read_modifiers(reader, &statement);
    if (strstr(statement.spelling, ".tensor"))
        reader->at += strcspn(reader->at, ";");
    for (bool has_more = !at_end_of_statement(reader); has_more; has_more = accept(reader, ',')) {
        PtxOperand operand = read_operand(reader);
        LIST_PUSH(reader->arena, statement.operands, operand);
    }
    return statement;
}

static PtxStatement read_statement(Reader *reader)
{
    if (accept(reader, '{'))
        return (PtxStatement){.kind = PTX_OPEN};
    if (accept(reader, '}'))
        return (PtxStatement){.kind = PTX_CLOSE};
    PtxStatement statement = accept(reader, '.') ? read_directive(reader) : read_instruction_or_label(reader);
    if (statement.kind != PTX_LABEL && !at_end_of_statement(reader))
        fail_expecting(reader, "';'");
    return statement;
}

PtxStatementList ptx_parse(Context *context, Position position, const char *text, PtxOperandList bindings)
{
    Reader reader = {.context = context,
                     .arena = &context->scratch,
                     .position = position,
                     .bindings = bindings,
                     .at = text};
    PtxStatementList statements = {0};
    while (peek(&reader)) {
        if (accept(&reader, ';'))
            continue;
        PtxStatement statement = read_statement(&reader);
        LIST_PUSH(reader.arena, statements, statement);
    }
    return statements;
}
