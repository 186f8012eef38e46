#include "startup/startup.h"

#include <stdlib.h>
#include <string.h>

#include "entry/choose.h"
#include "entry/options.h"
#include "pipeline.h"
#include "startup/interpret.h"
#include "supply/supply.h"
#include "support/demangle.h"

/* Forking a module takes as long as one step for this many of its values. */
enum { VALUES_PER_STEP = 8 };

typedef struct Constructor {
    IrSymbol *symbol;
    uint64_t priority;
    uint32_t place; /* In the input. */
} Constructor;

typedef LIST(Constructor) ConstructorList;

/* One constructor, in a context of its own. */
typedef struct Run {
    IrModule *source;
    IrSymbol *constructor;
    Context context;
    const Entry *entry; /* NULL if the run failed before it had one. */
    Store store;
    uint64_t *steps_left;
} Run;

static void list_constructor(const IrModule *module, ConstructorList *list, const IrValue *record)
{
    if (record->op != IR_COMPOSE || record->operand_count < 2)
        return;
    const IrValue *function = record->operands[1];
    while (ir_has(function, OP_CAST))
        function = function->operands[0];
    if (function->op != IR_SYMBOL)
        return;
    Constructor constructor = {.symbol = function->symbol->definition, .place = list->count};
    ir_get_constant(record->operands[0], &constructor.priority);
    LIST_PUSH(module->arena, *list, constructor);
}

static int compare_constructors(const void *first, const void *second)
{
    const Constructor *a = first;
    const Constructor *b = second;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static ConstructorList find_constructors(const IrModule *module)
{
    ConstructorList list = {0};
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const IrSymbol *symbol = module->symbols.items[i];
        if (!symbol->initializer || strcmp(symbol->name, "llvm.global_ctors") != 0)
            continue;
        for (uint32_t j = 0; j < symbol->initializer->operand_count; j++)
            list_constructor(module, &list, symbol->initializer->operands[j]);
    }
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_constructors);
    return list;
}

/* C++ for OpenCL makes them kernels, which would be rivals for the entry. */
static void make_plain_functions(ConstructorList constructors)
{
    for (uint32_t i = 0; i < constructors.count; i++) {
        if (constructors.items[i].symbol->function)
            constructors.items[i].symbol->function->role = ROLE_FUNCTION;
    }
}

static void run_constructor(void *state)
{
    Run *run = state;
    Target target;
    target_parse("none,int64,float64", &target);
    Program program = {.module = ir_module_fork(&run->context, run->source, target), .inlines_all = true};
    IrFunction *function = run->constructor->function;
    if (!function || !function->blocks.count)
        fail_at(&run->context, run->constructor->position, "%s is not defined",
                demangle_for_message(&run->context.arena, run->constructor->name));
    spend_steps(program.module, run->steps_left, run->source->value_count / VALUES_PER_STEP,
                run->constructor->position);
    ll2spv_options options = options_read(&run->context, NULL);
    Entry *entry = entry_describe(program.module, run->constructor, &options);
    entry->interface.partial_groups = false;
    run->entry = program.entry = entry;
    run_until_expanded(&program);
    spend_steps(program.module, run->steps_left, program.module->value_count - program.first_value,
                run->constructor->position);
    run->store.module = program.module;
    interpret(&run->store, program.function, run->steps_left);
}

static void keep_results(void *state)
{
    const Run *run = state;
    store_keep(&run->store, run->source);
}

static void refuse_results(void *state)
{
    const Run *run = state;
    IrModule *module = run->source;
    const IrSymbolList *suspects = run->entry ? &run->entry->variables : &module->symbols;
    bool is_in_input = context_source_at(module->context, run->context.failure_position);
    for (uint32_t i = 0; i < suspects->count; i++) {
        IrSymbol *symbol = suspects->items[i];
        if (!symbol->initializer || symbol->initializer->op == IR_UNSUPPORTED || symbol->is_constant ||
            symbol->address_space == ADDRESS_SPACE_WORKGROUP || symbol->is_in_library)
            continue;
        const char *text = text_format(
            module->arena, "%s may be set by a global constructor, which cannot be run in advance: %s",
            demangle_for_message(module->scratch, symbol->name), run->context.failure);
        symbol->initializer = ir_value_create(
            module, &(IrValue){.op = IR_UNSUPPORTED,
                               .type = symbol->type,
                               .position = is_in_input ? run->context.failure_position : symbol->position,
                               .text = text});
    }
}

/* Returns false if there is no use in trying another: then every variable has been refused. */
static bool construct(IrModule *module, IrSymbol *constructor, uint64_t *steps_left)
{
    Context *context = module->context;
    Run run = {.source = module, .constructor = constructor};
    run.steps_left = steps_left;
    context_initialize(&run.context, LIMIT_MEMORY_BYTES);
    bool has_run = context_try(&run.context, run_constructor, &run);
    const Context *failed = run.context.is_fatal ? &run.context
                            : context_try(context, has_run ? keep_results : refuse_results, &run) ? NULL
                                                                                                  : context;
    char failure[MESSAGE_CAPACITY];
    if (failed)
        memcpy(failure, failed->failure, sizeof failure);
    context_release(&run.context);
    if (failed)
        fail_at(context, constructor->position, "%s", failure);
    return run.entry;
}

IrModule *start_program(Context *context, const ll2spv_source *sources, size_t count, Wanted wanted)
{
    IrModule *module = read_program(context, sources, count, wanted);
    supply_definitions(module);
    ConstructorList constructors = find_constructors(module);
    make_plain_functions(constructors);
    uint64_t steps_left = LIMIT_CONSTRUCTOR_STEPS;
    for (uint32_t i = 0; i < constructors.count; i++) {
        if (!construct(module, constructors.items[i].symbol, &steps_left))
            break;
    }
    return module;
}

/* This must choose what the translation will. */
static IrSymbolList roots_of_options(const IrModule *module, const void *state)
{
    make_plain_functions(find_constructors(module));
    return choose_entries(module->context, module, state);
}

Wanted wanted_by_options(Context *context, const ll2spv_options *options)
{
    ll2spv_options *known = NEW(&context->arena, ll2spv_options);
    *known = options_read(context, options);
    return (Wanted){roots_of_options, known, known->flags & LL2SPV_READ_WHOLE_TEXT};
}
