/* Several files into one verified module. */
#include <string.h>

#include "bitcode/bitcode.h"
#include "builtins/reports.h"
#include "desugar/desugar.h"
#include "desugar/long_double.h"
#include "ir/verify.h"
#include "reader/parser.h"
#include "reader/reach.h"
#include "reader/reader.h"
#include "support/demangle.h"
#include "support/limits.h"
#include "support/text.h"

#define SOURCE_CODE "this is source code; compile it with -S -emit-llvm to get LLVM IR"

static const struct Mistake {
    const char *start;
    const char *message;
} mistakes[] = {
    {"\x03\x02\x23\x07", "this is already SPIR-V, not LLVM IR"},
    {"; SPIR-V\n; Version", "this is SPIR-V assembly, not LLVM IR"},
    {"\xFF\xFE", "this file is UTF-16; save it as UTF-8"},
    {"\xFE\xFF", "this file is UTF-16; save it as UTF-8"},
    {"\177ELF", "this is an object file; compile with -S -emit-llvm to get LLVM IR"},
    {"!<arch>\n", "this is an archive; take its files of LLVM IR out with ar, and give those"},
    {"#version", "this is GLSL, not LLVM IR"},
    {"#include", SOURCE_CODE},
    {"#define", SOURCE_CODE},
    {"kernel ", SOURCE_CODE},
    {"__kernel ", SOURCE_CODE},
    {"__global__ ", SOURCE_CODE},
    {"diff ", "this is a diff, not LLVM IR; apply it and translate the file that it changes"},
    {"--- ", "this is a diff, not LLVM IR; apply it and translate the file that it changes"},
};

static void refuse_other_formats(Context *context, const Source *source)
{
    const char *start = source->text + strspn(source->text, "\xEF\xBB\xBF \t\r\n");
    while (text_after(start, "//")) { /* No IR starts so, but GLSL and C may. */
        start += strcspn(start, "\n");
        start += strspn(start, " \t\r\n");
    }
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (text_after(start, mistakes[i].start))
            fail_at(context, source->start, "%s", mistakes[i].message);
    }
    size_t length = strlen(source->text);
    if (length < source->size)
        fail_at(context, source->start + (uint32_t)length,
                "a zero byte: this file is binary or UTF-16, not UTF-8 text");
}

static Input *read_source(IrModule *module, const ll2spv_source *input)
{
    const char *name = text_format(module->arena, "%s", input->name ? input->name : "<input>");
    if (is_bitcode(input->text, input->size))
        return bitcode_open(module, name, input->text, input->size);
    Source *source = context_add_source(module->context, name, "", input->size);
    source->size = 0; /* Until the copy exists. */
    source->text = arena_copy_padded(module->arena, input->text, input->size, SOURCE_PADDING);
    source->size = (uint32_t)input->size;
    refuse_other_formats(module->context, source);
    Parser *parser = parser_create(module, source);
    parse_file(parser);
    return &parser->input;
}

static bool same_symbol_name(const void *item, const void *key)
{
    return strcmp(((const IrSymbol *)item)->name, key) == 0;
}

static int strength(const IrSymbol *symbol)
{
    return ir_is_defined(symbol) ? 1 + (symbol->linkage == LINKAGE_EXTERNAL) : 0;
}

static void **place_of(IrModule *module, Table *winners, const IrSymbol *symbol)
{
    return table_place(module->scratch, winners, hash_bytes(symbol->name, strlen(symbol->name)),
                       same_symbol_name, symbol->name);
}

static void link_symbols(IrModule *module)
{
    Table winners = {0};
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        IrSymbol *symbol = module->symbols.items[i];
        if (symbol->linkage == LINKAGE_INTERNAL)
            continue;
        void **winner = place_of(module, &winners, symbol);
        if (*winner && strength(symbol) == 2 && strength(*winner) == 2)
            fail_at(module->context, symbol->position, "%s is also defined in %s",
                    demangle_for_message(module->scratch, symbol->name),
                    context_source_at(module->context, ((IrSymbol *)*winner)->position)->name);
        if (!*winner || strength(symbol) > strength(*winner))
            *winner = symbol;
    }
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        IrSymbol *symbol = module->symbols.items[i];
        if (symbol->linkage != LINKAGE_INTERNAL)
            symbol->definition = *place_of(module, &winners, symbol);
    }
}

/* Follows aliases of whole symbols. One that is left has an offset, from a symbol that is no alias. */
static IrSymbol *follow_aliases(IrModule *module, const IrSymbol *start)
{
    IrSymbol *symbol = start->definition;
    for (unsigned depth = 0; symbol->aliasee; depth++) {
        const IrValue *target = symbol->aliasee;
        while (ir_has(target, OP_CAST))
            target = target->operands[0];
        if (depth == LIMIT_NESTING)
            fail_at(module->context, start->position,
                    "the alias @%s reaches no definition within the limit of %d aliases", start->name,
                    LIMIT_NESTING);
        if (target->op != IR_SYMBOL)
            break;
        symbol = target->symbol->definition;
    }
    return symbol;
}

static void refuse_nested_aliases(IrModule *module, const IrSymbol *alias, const IrValue *value)
{
    if (value->op == IR_SYMBOL && value->symbol->definition->aliasee)
        fail_at(module->context, alias->position,
                "@%s is an offset from another such alias, which is not supported", alias->name);
    for (uint32_t i = 0; i < value->operand_count; i++)
        refuse_nested_aliases(module, alias, value->operands[i]);
}

static void resolve_aliases(IrModule *module)
{
    for (uint32_t i = 0; i < module->symbols.count; i++)
        module->symbols.items[i]->definition = follow_aliases(module, module->symbols.items[i]);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const IrSymbol *symbol = module->symbols.items[i];
        if (symbol->aliasee && symbol->definition == symbol)
            refuse_nested_aliases(module, symbol, symbol->aliasee);
    }
}

static void link_program(IrModule *module)
{
    link_symbols(module);
    resolve_aliases(module);
}

/* The variables of text are read at once, so the functions that they point at are reached. So are the
 * constructors, which run before any entry. Text may call an intrinsic that it does not declare, and so that
 * linking has not seen. */
static bool is_always_reached(const IrSymbol *symbol, bool is_text)
{
    return (is_text && symbol->is_address_taken) || strcmp(symbol->name, "llvm.global_ctors") == 0 ||
           (symbol->function && text_after(symbol->name, "llvm."));
}

static void read_wanted(IrModule *module, Wanted wanted)
{
    IrSymbolList always = {0};
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        IrSymbol *symbol = module->symbols.items[i];
        bool is_text = !context_source_at(module->context, symbol->position)->is_bitcode;
        if (is_text && wanted.whole_text)
            LIST_PUSH(module->arena, always, symbol);
        if (is_always_reached(symbol, is_text))
            LIST_PUSH(module->arena, always, symbol->definition);
    }
    read_reached(module, always);
    if (has_unread_symbols(module))
        read_reached(module, wanted.choose_roots(module, wanted.state));
}

IrModule *read_program(Context *context, const ll2spv_source *sources, size_t count, Wanted wanted)
{
    input_check_size(context, sources, count);
    IrModule *module = ir_module_create(context);
    Input **inputs = NEW_ARRAY(module->arena, Input *, count);
    for (size_t i = 0; i < count; i++)
        inputs[i] = read_source(module, &sources[i]);
    ir_layout_finish(module);
    link_program(module);
    uint32_t linked_count = module->symbols.count;
    read_wanted(module, wanted);
    if (module->symbols.count > linked_count)
        link_program(module);
    for (uint32_t i = 0; i < module->symbols.count; i++)
        module->symbols.items[i]->definition->is_address_taken |= module->symbols.items[i]->is_address_taken;

    bool has_bfloat = false;
    for (size_t i = 0; i < count; i++)
        has_bfloat |= inputs[i]->has_bfloat;
    desugar_module(module, has_bfloat);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < inputs[i]->expressions.count; j++)
            ir_verify_types(module, inputs[i]->expressions.items[j]);
    }
    ir_verify_module(module);
    builtin_forget_report_routines(module);
    evaluate_long_doubles(module);
    return module;
}
