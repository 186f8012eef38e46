#include "entry/choose.h"

#include <string.h>

#include "support/text.h"

enum { MOST_NAMES_LISTED = 20 };

typedef LIST(IrSymbol *) SymbolList;

static bool is_function_definition(const IrSymbol *symbol)
{
    return symbol->function && ir_is_defined(symbol);
}

static IrSymbol *find_named(const IrModule *module, const char *name)
{
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const IrSymbol *symbol = module->symbols.items[i];
        if (strcmp(symbol->name, name) == 0 && is_function_definition(symbol->definition))
            return symbol->definition;
    }
    return NULL;
}

static _Noreturn void fail_listing(IrModule *module, const char *problem, SymbolList candidates)
{
    const Context *context = module->context;
    if (!candidates.count)
        fail_at(module->context, context->sources.count ? context->sources.items[0]->start : 0,
                "the input defines no function");
    Text names = {.arena = module->scratch};
    for (uint32_t i = 0; i < MINIMUM(candidates.count, MOST_NAMES_LISTED); i++)
        text_print(&names, "%s%s", i ? ", " : "", candidates.items[i]->name);
    if (candidates.count > MOST_NAMES_LISTED)
        text_print(&names, " and %u more", candidates.count - MOST_NAMES_LISTED);
    fail_at(module->context, candidates.items[0]->position, "%s; choose with --entry from: %s", problem,
            text_string(&names));
}

IrSymbol *choose_entry(IrModule *module, const char *name)
{
    SymbolList definitions = {0};
    SymbolList kernels = {0};
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        IrSymbol *symbol = module->symbols.items[i];
        if (symbol->definition != symbol || !is_function_definition(symbol))
            continue;
        LIST_PUSH(module->scratch, definitions, symbol);
        if (symbol->function->role != ROLE_FUNCTION)
            LIST_PUSH(module->scratch, kernels, symbol);
    }
    if (!name && kernels.count == 1)
        return kernels.items[0];
    IrSymbol *named = find_named(module, name ? name : "main");
    if (!named && name && *name == '@')
        named = find_named(module, name + 1);
    if (named)
        return named;
    if (name)
        fail_listing(module, text_format(module->scratch, "no function is named '%s'", name), definitions);
    if (definitions.count != 1)
        fail_listing(module, "the entry point is ambiguous", kernels.count ? kernels : definitions);
    return definitions.items[0];
}
