/* LangRef, "Inline Assembler Expressions". */
#include "desugar/assembly.h"

#include <stdlib.h>
#include <string.h>

#include "desugar/desugar.h"
#include "support/text.h"

typedef struct Statement {
    IrBuilder *builder;
    const IrValue *call;
    LIST(PtxBinding) bindings; /* $0, $1 and so on. */
    uint32_t result_count, argument_count;
} Statement;

static const Assembly *assembly_of(const IrValue *instruction)
{
    const IrValue *callee =
        instruction->op == IR_CALL ? instruction->operands[instruction->operand_count - 1] : NULL;
    return callee && callee->op == IR_UNSUPPORTED && callee->variant == CALLEE_IS_ASSEMBLY ? callee->detail
                                                                                           : NULL;
}

/* The tables of builtins come first. */
static const char *spelling_of(IrModule *module, const IrValue *instruction)
{
    const IrSymbol *callee = instruction->op == IR_CALL ? ir_direct_callee(instruction) : NULL;
    const char *text =
        callee && !ir_is_defined(callee) ? ptx_spelling(module->scratch, callee->name, instruction) : NULL;
    return text && builtin_of(instruction).id == BUILTIN_NONE ? text : NULL;
}

bool is_assembly(IrModule *module, const IrValue *instruction)
{
    return assembly_of(instruction) || spelling_of(module, instruction);
}

bool assembly_is_pure(const IrValue *instruction)
{
    const Assembly *assembly = assembly_of(instruction);
    return assembly && !assembly->is_volatile && instruction->type->kind != TYPE_VOID &&
           !strstr(assembly->constraints, "~{memory}") && !strchr(assembly->constraints, '*');
}

bool assembly_passes_carries(const IrModule *module)
{
    for (uint32_t i = 0; ir_is_for(module, "nvptx") && i < module->symbols.count; i++) {
        const IrFunction *function = module->symbols.items[i]->function;
        for (uint32_t j = 0; function && j < function->blocks.count; j++) {
            IR_EACH_INSTRUCTION (instruction, function->blocks.items[j]) {
                if (assembly_of(instruction) && ptx_takes_carry(assembly_of(instruction)->text))
                    return true;
            }
        }
    }
    return false;
}

/* Besides C's comments, each assembler has characters that start one. */
static bool is_blank(const IrModule *module, const char *text)
{
    bool is_arm = ir_is_for(module, "arm") || ir_is_for(module, "thumb");
    bool has_semicolons =
        ir_is_for(module, "amdgcn") || ir_is_for(module, "r600") || ir_is_for(module, "spir");
    while (text && *text) {
        if (text_after(text, "/*")) {
            text = strstr(text + 2, "*/");
            text = text ? text + 2 : NULL;
        } else if (text_after(text, "//") || text_after(text, "${:comment}") || *text == '#' ||
                   (*text == ';' && has_semicolons) || (*text == '@' && is_arm)) {
            text += strcspn(text, "\n");
        } else if (strchr(" \t\r\n;", *text)) {
            text++;
        } else {
            return false;
        }
    }
    return text;
}

static _Noreturn void fail_on_constraints(const Statement *statement)
{
    fail_at(statement->builder->module->context, statement->call->position,
            "this inline assembly does not fit its constraints");
}

static IrValue *take_argument(Statement *statement)
{
    if (statement->argument_count + 1 >= statement->call->operand_count)
        fail_on_constraints(statement);
    return statement->call->operands[statement->argument_count++];
}

static uint32_t count_results(const IrType *type)
{
    return type->kind == TYPE_STRUCT ? (uint32_t)type->count : type->kind != TYPE_VOID;
}

static IrType *take_result(Statement *statement)
{
    IrType *type = statement->call->type;
    uint32_t index = statement->result_count++;
    if (index >= count_results(type))
        fail_on_constraints(statement);
    return type->kind == TYPE_STRUCT ? type->members[index] : type;
}

/* A number ties an input to that output. After `*`, the operand is in memory and the argument is
 * its address. */
static void bind(Statement *statement, const char *constraint)
{
    size_t marks = strspn(constraint, "=&*%");
    PtxBinding binding = {.letter = constraint[marks]};
    bool is_output = *constraint == '=';
    if (memchr(constraint, '*', marks))
        binding.address = take_argument(statement);
    else if (is_output)
        binding.type = take_result(statement);
    else
        binding.value = take_argument(statement);
    if (binding.letter >= '0' && binding.letter <= '9') {
        unsigned long output = strtoul(constraint + marks, NULL, 10);
        if (output >= statement->bindings.count || !binding.value)
            fail_on_constraints(statement);
        statement->bindings.items[output].value = binding.value;
    }
    LIST_PUSH(statement->builder->module->scratch, statement->bindings, binding);
}

static void bind_constraints(Statement *statement, const char *constraints)
{
    for (const char *at = constraints; *at; at += *at == ',') {
        if (*at != '~')
            bind(statement, at);
        at += strcspn(at, ",");
    }
    if (statement->result_count != count_results(statement->call->type))
        fail_on_constraints(statement);
}

/* The result, if any, and then the arguments. */
static void bind_signature(Statement *statement)
{
    if (statement->call->type->kind != TYPE_VOID)
        bind(statement, "= ");
    while (statement->argument_count + 1 < statement->call->operand_count)
        bind(statement, " ");
    if (statement->result_count != count_results(statement->call->type))
        fail_on_constraints(statement);
}

/* What a register of `type` holds if `value` was put there. */
static IrValue *as_output(IrBuilder *builder, IrValue *value, IrType *type)
{
    if (!value || value->type == type)
        return value ? value : ir_undefined(builder->module, type);
    uint32_t from = ir_total_bits(value->type);
    uint32_t to = ir_total_bits(type);
    if (!from || !to || value->type->unsupported_part || type->unsupported_part)
        fail_at(builder->module->context, builder->position, "inline assembly does not support these types");
    if (from != to)
        value = ir_resize(builder, source_reinterpret(builder, value, ir_integer_type(builder->module, from)),
                          to, false);
    return source_reinterpret(builder, value, type);
}

static IrValue *give_outputs(const Statement *statement)
{
    IrBuilder *builder = statement->builder;
    IrValue **results = ir_values(builder, statement->result_count + 1);
    for (uint32_t i = 0, count = 0; i < statement->bindings.count; i++) {
        const PtxBinding *binding = &statement->bindings.items[i];
        if (binding->type)
            results[count++] = as_output(builder, binding->value, binding->type);
        else if (binding->address && binding->value)
            ir_store(builder, binding->address, binding->value, 1);
    }
    IrType *type = statement->call->type;
    return type->kind == TYPE_STRUCT ? source_compose(builder, type, results) : results[0];
}

IrValue *restate_assembly(IrBuilder *builder, Ptx *ptx, const IrValue *call)
{
    IrModule *module = builder->module;
    const Assembly *assembly = assembly_of(call);
    Statement statement = {.builder = builder, .call = call};
    if (!assembly) {
        bind_signature(&statement);
        ptx_run(ptx, spelling_of(module, call), false, statement.bindings.items, statement.bindings.count);
    } else if (is_blank(module, assembly->text)) {
        bind_constraints(&statement, assembly->constraints);
    } else if (ir_is_for(module, "nvptx")) {
        bind_constraints(&statement, assembly->constraints);
        ptx_run(ptx, assembly->text, assembly->is_volatile, statement.bindings.items,
                statement.bindings.count);
    } else {
        fail_at(module->context, call->position, "inline assembly is not supported");
    }
    return give_outputs(&statement);
}
