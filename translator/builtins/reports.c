/* The functions by which a program reports to its host, in every language. */
#include "builtins/reports.h"

#include <string.h>

#include "builtins/family.h"
#include "ir/image.h"
#include "support/demangle.h"
#include "support/text.h"

static const BuiltinRow rows[] = {
    ROW("abort", TRAP),
    ROW("__cxa_pure_virtual", TRAP),
    ROW("__cxa_deleted_virtual", TRAP),
    ROW("__assert_fail", ASSERTION),
    ROW("__assertfail", ASSERTION),
    ROW("printf", PRINTF),
    ROW("vprintf", VPRINTF),
    ROW("puts", PUTS),
    ROW("putchar", PUTCHAR),
    ROW("__ockl_printf_begin", PRINT_BEGIN),
    ROW("__ockl_printf_append_string_n", PRINT_STRING),
    ROW("__ockl_printf_append_args", PRINT_NUMBERS),
    ROW("__ockl_fprintf_stdout_begin", PRINT_BEGIN),
    ROW("__ockl_fprintf_stderr_begin", PRINT_BEGIN),
    ROW("__ockl_fprintf_append_string_n", PRINT_STRING),
    ROW("__ockl_fprintf_append_args", PRINT_NUMBERS),
};

/* The panics whose arguments say more than their names. */
static const struct {
    const char *name;
    Panic panic;
} telling_panics[] = {
    {"core::panicking::panic", {"panicked: %.*s", 2, true, 0, true}},
    {"core::panicking::panic_nounwind", {"panicked: %.*s", 2, true, 0, false}},
    {"core::option::expect_failed", {"panicked: %.*s", 2, true, 0, true}},
    {"core::result::unwrap_failed", {"panicked: %.*s", 2, true, 0, true}},
    {"core::panicking::panic_bounds_check",
     {"panicked: the index %zu is not below the length %zu", 2, false, 0, true}},
};

void search_reports(Search *search, Stem name)
{
    search_rows(search, name, rows, COUNT_OF(rows), (Builtin){0});
}

bool builtin_prints(BuiltinId id)
{
    return id == BUILTIN_PRINTF || id == BUILTIN_VPRINTF || id == BUILTIN_PUTS || id == BUILTIN_PUTCHAR ||
           id == BUILTIN_PRINT_STRING || id == BUILTIN_PRINT_NUMBERS;
}

static void forget_if_used(void *state, IrValue **use, IrBlock *block)
{
    (void)block;
    const IrValue **unused = state;
    *unused = *use == *unused ? NULL : *unused;
}

static bool is_used(const IrFunction *function, const IrValue *value)
{
    for (uint32_t i = 0; value && i < function->blocks.count; i++)
        ir_visit_uses(function->blocks.items[i], forget_if_used, &value);
    return !value;
}

const char *builtin_print_refusal(const IrModule *module, const IrFunction *caller, const IrValue *call,
                                  BuiltinId id)
{
    if (id == BUILTIN_VPRINTF && module->triple && *module->triple && !ir_is_for(module, "nvptx"))
        return "vprintf is supported only as CUDA has it, without a va_list";
    bool is_opencl = call->operands[0]->type->address_space != 0;
    if (id == BUILTIN_PRINTF && !is_opencl && is_used(caller, call))
        return "the result of C's printf is not supported, since the host does the formatting";
    return NULL;
}

bool call_never_returns(const IrValue *call, const IrSymbol *callee)
{
    return callee->function->never_returns || (!call->next && call->block->exit.kind == EXIT_UNREACHABLE);
}

/* Link-time optimisation brings these in. They print a panic and end the process, by way of the system. */
static bool is_rusts_way_out(Arena *scratch, const IrSymbol *symbol)
{
    return symbol->function && symbol->function->never_returns && is_mangled_by_rust(symbol->name) &&
           text_after(demangle(scratch, symbol->name, false), "std::");
}

/* See desugar/assertions.h. */
static bool has_lost_parameters(const IrSymbol *symbol, const BuiltinRow *row)
{
    return row->builtin.id == BUILTIN_ASSERTION && symbol->function->type->count < 4;
}

bool builtin_is_report_routine(Arena *scratch, const IrModule *module, const IrSymbol *symbol)
{
    bool may_be_amds = symbol->function && text_after(symbol->name, "__") && ir_is_for(module, "amdgcn");
    for (size_t i = 0; may_be_amds && i < COUNT_OF(rows); i++) {
        if (strcmp(symbol->name, rows[i].name) == 0 && !has_lost_parameters(symbol, &rows[i]))
            return true;
    }
    return is_rusts_way_out(scratch, symbol);
}

void builtin_forget_report_routines(IrModule *module)
{
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        IrSymbol *symbol = module->symbols.items[i];
        if (builtin_is_report_routine(module->scratch, module, symbol)) {
            symbol->function->blocks.count = 0;
            symbol->unread = NULL;
        }
    }
}

/* Rust passes a message with nothing to format as its address, and twice its length plus one in a pointer. */
static uint32_t length_of_literal(const IrValue *call)
{
    uint64_t tagged = 0;
    bool is_literal = call->operand_count == 4 && call->operands[0]->type->kind == TYPE_POINTER &&
                      call->operands[1]->op == IR_INTTOPTR &&
                      ir_get_constant(call->operands[1]->operands[0], &tagged) && tagged % 2;
    return is_literal ? (uint32_t)(tagged / 2) : 0;
}

static bool arguments_fit(const IrValue *call, const Panic *panic)
{
    bool fit = call->operand_count > panic->count;
    for (uint32_t i = 0; fit && i < panic->count; i++) {
        const IrType *type = call->operands[i]->type;
        fit = type->kind == (panic->has_string && i == 0 ? TYPE_POINTER : TYPE_INTEGER) && type->bits <= 64;
    }
    return fit;
}

bool panic_decode(Arena *arena, const IrValue *call, const IrSymbol *callee, Panic *panic)
{
    if (!call_never_returns(call, callee))
        return false;
    const char *name = demangle(arena, callee->name, false);
    bool is_rust = is_mangled_by_rust(callee->name);
    if (ir_is_defined(callee) && !(is_rust && (text_after(name, "core::") || text_after(name, "std::"))))
        return false;
    *panic = (Panic){.may_have_location = is_rust};
    for (size_t i = 0; i < COUNT_OF(telling_panics); i++) {
        if (strcmp(name, telling_panics[i].name) == 0 && arguments_fit(call, &telling_panics[i].panic))
            *panic = telling_panics[i].panic;
    }
    if (strcmp(name, "core::panicking::panic_fmt") == 0 && length_of_literal(call))
        *panic = (Panic){"panicked: %.*s", 1, true, length_of_literal(call), true};
    if (!panic->format)
        panic->format =
            text_format(arena, "%s in %.*s", is_rust ? "panicked" : "ended", (int)strcspn(name, "%"), name);
    panic->may_have_location &= call->operand_count > panic->count + 1 &&
                                call->operands[call->operand_count - 2]->type->kind == TYPE_POINTER;
    return true;
}

bool panic_is_location(const IrSymbol *variable, uint32_t pointer_bytes)
{
    return variable && variable->is_constant && variable->initializer && ir_starts_with_address(variable) &&
           variable->type->store_size == 2 * (pointer_bytes + sizeof(uint32_t));
}
