#include "print.h"

#include <inttypes.h>
#include <string.h>

#include "ir/bytes.h"
#include "ir/flag_words.h"
#include "ir/verify.h"
#include "reader/predicates.h"
#include "support/number.h"

typedef struct Printer {
    Text *text;
    IrModule *module;
    IrSymbolList symbols; /* To print, in order. */
    bool *is_listed;      /* By id. */
} Printer;

static void print_operation(Printer *printer, const IrValue *operation);
static void print_typed(Printer *printer, const IrValue *value);

static _Noreturn void refuse(const Printer *printer, Position position, const char *what)
{
    fail_at(printer->module->context, position, "a maths routine cannot be embedded with this %s", what);
}

static void print_type(Printer *printer, const IrType *type)
{
    const char *name = ir_type_name(printer->module->scratch, type);
    if (ir_scalar_kind(type) == TYPE_FOREIGN || strstr(name, "..."))
        refuse(printer, 0, name);
    text_print(printer->text, "%s", name);
}

static void list_symbol(Printer *printer, IrSymbol *symbol)
{
    if (!printer->is_listed[symbol->id])
        LIST_PUSH(printer->module->arena, printer->symbols, symbol);
    printer->is_listed[symbol->id] = true;
}

static void print_scalar(Printer *printer, const IrValue *constant)
{
    const IrType *type = constant->type;
    if (type->kind == TYPE_POINTER) {
        text_print(printer->text, "null");
    } else if (type->kind == TYPE_FLOAT) {
        text_print(printer->text, "f0x%" PRIX64, constant->bits);
    } else if (type->bits <= 64) {
        text_print(printer->text, "%" PRId64, sign_extend(constant->bits, type->bits));
    } else {
        text_print(printer->text, "u0x");
        for (uint32_t i = ir_limb_count(type->bits); i-- > 0;)
            text_print(printer->text, "%08" PRIX32, ir_constant_limb(constant, i));
    }
}

static void print_list(Printer *printer, IrValue *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        text_print(printer->text, "%s", i ? ", " : "");
        print_typed(printer, values[i]);
    }
}

static void print_composite(Printer *printer, const IrValue *composite)
{
    const IrType *type = composite->type;
    const char *brackets = type->kind == TYPE_ARRAY ? "[]" : type->kind == TYPE_VECTOR ? "<>" : "{}";
    text_print(printer->text, "%s%c", type->is_packed ? "<" : "", brackets[0]);
    print_list(printer, composite->operands, composite->operand_count);
    text_print(printer->text, "%c%s", brackets[1], type->is_packed ? ">" : "");
}

static void print_elements(Printer *printer, const IrValue *bytes)
{
    for (uint64_t i = 0; i < bytes->type->count; i++) {
        text_print(printer->text, "%s", i ? ", " : "[");
        print_typed(printer, ir_constant(printer->module, bytes->type->element, ir_bytes_element(bytes, i)));
    }
    text_print(printer->text, "]");
}

static void print_bytes(Printer *printer, const IrValue *bytes)
{
    text_print(printer->text, "c\"");
    for (uint64_t i = 0; i < bytes->type->count; i++)
        text_print(printer->text, "\\%02X", (unsigned char)bytes->text[i]);
    text_print(printer->text, "\"");
}

static void print_value(Printer *printer, const IrValue *value)
{
    if (value->block) {
        text_print(printer->text, "%%%s", value->name);
        return;
    }
    switch (value->op) {
    case IR_CONSTANT: print_scalar(printer, value); break;
    case IR_COMPOSE: print_composite(printer, value); break;
    case IR_BYTES: (ir_bytes_stride(value->type) == 1 ? print_bytes : print_elements)(printer, value); break;
    case IR_UNDEF:
    case IR_ZERO: text_print(printer->text, "%s", ir_ops[value->op].text); break;
    case IR_SYMBOL:
        list_symbol(printer, value->symbol);
        text_print(printer->text, "@%s", value->symbol->name);
        break;
    default: print_operation(printer, value);
    }
}

static void print_typed(Printer *printer, const IrValue *value)
{
    print_type(printer, value->type);
    text_print(printer->text, " ");
    print_value(printer, value);
}

static void print_call(Printer *printer, const IrValue *call)
{
    uint32_t count = call->operand_count - 1;
    print_type(printer, call->type);
    text_print(printer->text, " ");
    print_value(printer, call->operands[count]);
    text_print(printer->text, "(");
    for (uint32_t i = 0; i < count; i++) {
        text_print(printer->text, "%s", i ? ", " : "");
        print_type(printer, call->operands[i]->type);
        if (call->operands[i]->type->kind == TYPE_POINTER)
            text_print(printer->text, " align %" PRIu32, ir_alignment(call, 1));
        text_print(printer->text, " ");
        print_value(printer, call->operands[i]);
    }
    text_print(printer->text, ")");
}

static void print_operands(Printer *printer, const IrValue *operation)
{
    IrValue *const *operands = operation->operands;
    IrOp op = operation->op;
    bool is_pair = ir_has(operation, OP_INTEGER_BINARY | OP_FLOAT_BINARY) || op == IR_ICMP || op == IR_FCMP;
    if (op == IR_LOAD || op == IR_GEP || op == IR_ALLOCA) {
        print_type(printer, op == IR_LOAD ? operation->type : operation->subject);
        text_print(printer->text, ", ");
    }
    if (op == IR_STORE) {
        print_list(printer, (IrValue *[]){operands[1], operands[0]}, 2);
    } else if (is_pair && operation->block) {
        print_typed(printer, operands[0]);
        text_print(printer->text, ", ");
        print_value(printer, operands[1]);
    } else if (op == IR_EXTRACT_VALUE || op == IR_INSERT_VALUE) {
        uint32_t first_index = op == IR_EXTRACT_VALUE ? 1 : 2;
        print_list(printer, operands, first_index);
        for (uint32_t i = first_index; i < operation->operand_count; i++)
            text_print(printer->text, ", %" PRIu64, operands[i]->bits);
    } else {
        print_list(printer, operands, operation->operand_count);
    }
    if (ir_has(operation, OP_CAST)) {
        text_print(printer->text, " to ");
        print_type(printer, operation->type);
    }
}

static bool is_printable(const IrValue *operation)
{
    return ir_has(operation, OP_IN_LLVM) && (!ir_has(operation, OP_EFFECT) || operation->op == IR_STORE) &&
           !(operation->flags & FLAG_ATOMIC) &&
           !(operation->op == IR_ALLOCA && operation->type->address_space);
}

/* An instruction, or a constant expression. */
static void print_operation(Printer *printer, const IrValue *operation)
{
    Text *text = printer->text;
    if (!is_printable(operation))
        refuse(printer, operation->position, ir_ops[operation->op].text);
    text_print(text, "%s", ir_ops[operation->op].text);
    ir_print_flags(text, operation->flags);
    text_print(text, " ");
    if (operation->op == IR_ICMP || operation->op == IR_FCMP)
        text_print(text, "%s ", predicate_words(operation->op)[operation->variant]);
    if (operation->op == IR_CALL) {
        print_call(printer, operation);
        return;
    }
    text_print(text, "%s", operation->block ? "" : "(");
    print_operands(printer, operation);
    text_print(text, "%s", operation->block ? "" : ")");
    if (operation->alignment_code)
        text_print(text, ", align %" PRIu32, ir_alignment(operation, 1));
}

static void print_phi(Printer *printer, const IrBlock *block, uint32_t index)
{
    text_print(printer->text, "%%%s = phi ", block->parameters.items[index]->name);
    print_type(printer, block->parameters.items[index]->type);
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        text_print(printer->text, "%s [", i ? "," : "");
        print_value(printer, block->predecessors[i]->arguments.items[index]);
        text_print(printer->text, ", %%%s]", block->predecessors[i]->source->name);
    }
}

static void print_exit(Printer *printer, const IrExit *exit)
{
    static const char *const words[] = {[EXIT_JUMP] = "br",
                                        [EXIT_BRANCH] = "br",
                                        [EXIT_SWITCH] = "switch",
                                        [EXIT_RETURN] = "ret",
                                        [EXIT_UNREACHABLE] = "unreachable"};
    Text *text = printer->text;
    text_print(text, "%s %s", words[exit->kind], exit->kind == EXIT_RETURN && !exit->operand ? "void" : "");
    if (exit->operand)
        print_typed(printer, exit->operand);
    for (uint32_t i = 0; i < (exit->kind == EXIT_SWITCH ? 1 : exit->edge_count); i++)
        text_print(text, "%slabel %%%s", exit->operand ? ", " : "", exit->edges[i].target->name);
    if (exit->kind != EXIT_SWITCH)
        return;
    text_print(text, " [");
    for (uint32_t i = 0; i < exit->case_count; i++) {
        print_typed(printer, exit->cases[i].value);
        text_print(text, ", label %%%s ", exit->edges[exit->cases[i].edge].target->name);
    }
    text_print(text, "]");
}

/* An instruction is indented, since a line that starts with % defines a type. */
static void print_block(Printer *printer, const IrBlock *block)
{
    text_print(printer->text, "%s:\n ", block->name);
    for (uint32_t i = 0; block->index > 0 && i < block->parameters.count; i++) {
        print_phi(printer, block, i);
        text_print(printer->text, "\n ");
    }
    IR_EACH_INSTRUCTION (instruction, block) {
        if (instruction->type->kind != TYPE_VOID)
            text_print(printer->text, "%%%s = ", instruction->name);
        print_operation(printer, instruction);
        text_print(printer->text, "\n ");
    }
    print_exit(printer, &block->exit);
    text_print(printer->text, "\n");
}

static void print_function(Printer *printer, const IrSymbol *symbol)
{
    IrFunction *function = symbol->function;
    if (function->blocks.count) /* That also finds the predecessors, which last until the next function's. */
        ir_verify_function(printer->module, function);
    text_print(printer->text, function->blocks.count ? "define " : "declare ");
    print_type(printer, function->type->element);
    text_print(printer->text, " @%s(", symbol->name);
    for (uint32_t i = 0; i < function->type->count; i++) {
        if (function->arguments[i].by_value)
            refuse(printer, symbol->position, "parameter that is passed by value");
        text_print(printer->text, "%s", i ? ", " : "");
        print_type(printer, function->type->members[i]);
        if (function->blocks.count)
            text_print(printer->text, " %%%s", function->blocks.items[0]->parameters.items[i]->name);
    }
    text_print(printer->text, function->blocks.count ? ") {\n" : ")\n");
    for (uint32_t i = 0; i < function->blocks.count; i++)
        print_block(printer, function->blocks.items[i]);
    text_print(printer->text, "%s", function->blocks.count ? "}\n" : "");
}

static void print_variable(Printer *printer, const IrSymbol *symbol)
{
    if (!symbol->initializer || !symbol->is_constant)
        refuse(printer, symbol->position, "global that is not a constant table");
    text_print(printer->text, "@%s = addrspace(%" PRIu32 ") constant ", symbol->name, symbol->address_space);
    print_typed(printer, symbol->initializer);
    text_print(printer->text, ", align %" PRIu32 "\n", symbol->alignment);
}

void print_library(Text *text, IrModule *module, IrSymbolList roots)
{
    Printer printer = {text, module, .is_listed = NEW_ARRAY(module->arena, bool, module->symbols.count)};
    for (uint32_t i = 0; i < roots.count; i++)
        list_symbol(&printer, roots.items[i]);
    for (uint32_t i = 0; i < printer.symbols.count; i++) {
        const IrSymbol *symbol = printer.symbols.items[i];
        (symbol->function ? print_function : print_variable)(&printer, symbol);
    }
}
