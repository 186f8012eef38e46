#include "entry/choose.h"

#include <stdlib.h>
#include <string.h>

#include "builtins/reports.h"
#include "support/demangle.h"
#include "support/text.h"

enum { MOST_NAMES_LISTED = 20 };

typedef bool SymbolTest(const IrSymbol *symbol);

static bool is_function_definition(const IrSymbol *symbol)
{
    return symbol->function && ir_is_defined(symbol) && !symbol->is_in_library;
}

static bool is_kernel(const IrSymbol *symbol)
{
    return is_function_definition(symbol) && symbol->function->role != ROLE_FUNCTION;
}

static bool is_exported(const IrSymbol *symbol)
{
    return is_function_definition(symbol) && symbol->linkage == LINKAGE_EXTERNAL;
}

/* Rust exports the generic code that a crate uses, but an entry is #[no_mangle]. */
static bool is_exported_on_purpose(const IrSymbol *symbol)
{
    return is_exported(symbol) && !is_mangled_by_rust(symbol->name);
}

/* Entries are also chosen while the program is read, when the report routines still count as defined. */
static IrSymbolList find_all(Arena *arena, const IrModule *module, SymbolTest *test)
{
    IrSymbolList found = {0};
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        IrSymbol *symbol = module->symbols.items[i];
        if (symbol->definition == symbol && test(symbol) && !builtin_is_report_routine(arena, module, symbol))
            LIST_PUSH(arena, found, symbol);
    }
    return found;
}

static int compare_positions(const void *first, const void *second)
{
    const IrSymbol *a = *(IrSymbol *const *)first;
    const IrSymbol *b = *(IrSymbol *const *)second;
    return a->position != b->position ? (a->position > b->position) - (a->position < b->position)
                                      : strcmp(a->name, b->name);
}

/* They are in the order of their definitions, although text makes a symbol where it is first mentioned. */
IrSymbolList entry_candidates(Context *context, const IrModule *module)
{
    static SymbolTest *const tests[] = {is_kernel, is_exported_on_purpose, is_exported,
                                        is_function_definition};
    IrSymbolList candidates = {0};
    for (size_t i = 0; i < COUNT_OF(tests) && !candidates.count; i++)
        candidates = find_all(&context->arena, module, tests[i]);
    if (candidates.count)
        qsort(candidates.items, candidates.count, sizeof(IrSymbol *), compare_positions);
    return candidates;
}

static const char *without_template_arguments(Arena *arena, const char *name)
{
    Text text = {.arena = arena};
    for (int depth = 0; *name; name++) {
        depth += *name == '<';
        if (!depth)
            text_append(&text, name, 1);
        depth -= depth && *name == '>';
    }
    return text_string(&text);
}

/* Whether `typed` is the name with some of its leading namespaces left out. */
static bool is_tail_of(const char *name, const char *typed)
{
    size_t length = strlen(name);
    size_t tail = strlen(typed);
    return length >= tail + 2 && strcmp(name + length - tail, typed) == 0 && name[length - tail - 1] == ':' &&
           name[length - tail - 2] == ':';
}

/* Whether `typed` is the signature but for spaces, and perhaps for the type of its result. */
static bool is_signature(const char *signature, const char *typed)
{
    size_t at = strlen(signature);
    for (size_t i = strlen(typed); i-- > 0;) {
        while (at && signature[at - 1] == ' ')
            at--;
        if (typed[i] != ' ' && (!at || signature[--at] != typed[i]))
            return false;
    }
    return strchr(typed, '(') && (!at || signature[at - 1] == ' ');
}

unsigned entry_name_fit(Arena *scratch, const char *ir_name, const char *typed)
{
    const char *qualified = demangle(scratch, ir_name, false);
    bool is_mangled = qualified != ir_name;
    const char *plain = is_mangled ? without_template_arguments(scratch, qualified) : NULL;
    const bool fits[] = {
        strcmp(ir_name, typed) == 0,
        *typed == '@' && strcmp(ir_name, typed + 1) == 0,
        is_mangled && is_signature(demangle(scratch, ir_name, true), typed),
        is_mangled && strcmp(qualified, typed) == 0,
        is_mangled && is_tail_of(qualified, typed),
        is_mangled && strcmp(plain, typed) == 0,
        is_mangled && is_tail_of(plain, typed),
    };
    for (size_t i = 0; i < COUNT_OF(fits); i++) {
        if (fits[i])
            return (unsigned)(COUNT_OF(fits) - i);
    }
    return 0;
}

static IrSymbol *find_exactly(const IrModule *module, const char *name)
{
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const IrSymbol *symbol = module->symbols.items[i];
        if (strcmp(symbol->name, name) == 0 && is_function_definition(symbol->definition))
            return symbol->definition;
    }
    return NULL;
}

static IrSymbolList find_closest(Arena *scratch, IrSymbolList definitions, const char *name)
{
    IrSymbolList closest = {0};
    unsigned best = 1;
    for (uint32_t i = 0; i < definitions.count; i++) {
        unsigned fit = entry_name_fit(scratch, definitions.items[i]->name, name);
        closest.count = fit > best ? 0 : closest.count;
        best = MAXIMUM(best, fit);
        if (fit == best)
            LIST_PUSH(scratch, closest, definitions.items[i]);
    }
    return closest;
}

static _Noreturn void fail_listing(Context *context, const char *problem, IrSymbolList candidates)
{
    if (!candidates.count)
        fail_at(context, context->sources.count ? context->sources.items[0]->start : 0,
                "the input defines no function");
    Text names = {.arena = &context->scratch};
    for (uint32_t i = 0; i < MINIMUM(candidates.count, MOST_NAMES_LISTED); i++)
        text_print(&names, "%s%s", i ? ", " : "", demangle(names.arena, candidates.items[i]->name, true));
    if (candidates.count > MOST_NAMES_LISTED)
        text_print(&names, " and %u more", candidates.count - MOST_NAMES_LISTED);
    fail_at(context, candidates.items[0]->position, "%s; choose with --entry from: %s", problem,
            text_string(&names));
}

/* A kernel is preferred to the helper of the same name that it wraps. */
static IrSymbol *choose_by_name(Context *context, IrSymbolList definitions, IrSymbolList candidates,
                                const char *name)
{
    Arena *scratch = &context->scratch;
    IrSymbolList closest = find_closest(scratch, candidates, name);
    if (!closest.count)
        closest = find_closest(scratch, definitions, name);
    if (!closest.count)
        fail_listing(context, text_format(scratch, "no function is named '%s'", name), candidates);
    if (closest.count > 1)
        fail_listing(context, text_format(scratch, "several functions are named '%s'", name), closest);
    return closest.items[0];
}

IrSymbol *choose_entry(Context *context, const IrModule *module, const char *name)
{
    IrSymbolList definitions = find_all(&context->scratch, module, is_function_definition);
    IrSymbolList candidates = entry_candidates(context, module);
    if (!name && candidates.count == 1 && is_kernel(candidates.items[0]))
        return candidates.items[0];
    IrSymbol *named = find_exactly(module, name ? name : "main");
    if (!named && name && *name == '@') /* This finds an alias too. */
        named = find_exactly(module, name + 1);
    if (named)
        return named;
    if (name)
        return choose_by_name(context, definitions, candidates, name);
    if (candidates.count != 1)
        fail_listing(context, "the entry point is ambiguous", candidates);
    return candidates.items[0];
}

/* Drops repeats. Two entries of one name could not be told apart in the module. */
static void add_distinct(Context *context, IrSymbolList *entries, IrSymbol *symbol)
{
    for (uint32_t i = 0; i < entries->count; i++) {
        if (entries->items[i] == symbol)
            return;
        if (strcmp(entries->items[i]->name, symbol->name) == 0)
            fail_at(context, symbol->position, "another file has an entry named @%s too", symbol->name);
    }
    LIST_PUSH(&context->arena, *entries, symbol);
}

IrSymbolList choose_entries(Context *context, const IrModule *module, const ll2spv_options *options)
{
    IrSymbolList all =
        options->flags & LL2SPV_ALL_ENTRIES ? entry_candidates(context, module) : (IrSymbolList){0};
    IrSymbolList entries = {0};
    for (uint32_t i = 0; i < all.count; i++)
        add_distinct(context, &entries, all.items[i]);
    for (size_t i = 0; i < options->entry_count; i++)
        add_distinct(context, &entries, choose_entry(context, module, options->entries[i]));
    if (!entries.count)
        add_distinct(context, &entries, choose_entry(context, module, options->entry));
    return entries;
}

IrSymbolList entry_kernels(Context *context, const IrModule *module)
{
    return find_all(&context->arena, module, is_kernel);
}
