/* The callee is followed backwards, through arguments and results too, to function names and loads. A load
 * from a constant table gives what is in that slot. A load from anywhere else gives any function whose
 * address the program can store, and what the virtual tables hold at that distance from the start of their
 * methods.
 *
 * That last rule rests on how C++ and Rust use such a table. An object points at the start of the methods,
 * the call adds a slot's offset, and neither that sum nor the method's address is ever stored. So in
 *
 *     %table = load ptr, ptr %object
 *     %slot = getelementptr i8, ptr %table, i64 8
 *     %method = load ptr, ptr %slot
 *
 * only second methods count, and the deleting destructor in the third slot, which calls free(), does not. */
#include "expand/targets.h"

#include "ir/image.h"
#include "support/text.h"

enum { DEEPEST_ADDRESS = 6 };

#define ANY_OFFSET INT64_MIN

/* A value of the source, with the function that it is in. */
typedef struct Place {
    const IrSymbol *function;
    IrValue *value;
} Place;

typedef LIST(Place) PlaceList;

typedef struct Query {
    TargetFinder *finder;
    Arena *arena;
    PlaceList waiting;
    Map seen;  /* The set of values that have waited. */
    Map found; /* The set of functions. */
    bool has_loose, has_all;
} Query;

/* Its size and alignment come before the methods, as bytes. Linking can give a table in C such a name too. */
static bool is_rust_table(const IrSymbol *variable)
{
    const IrType *type = variable->initializer ? variable->initializer->type : NULL;
    if (!text_after(variable->name, "vtable.") || !type || type->kind != TYPE_STRUCT || !type->is_packed)
        return false;
    for (uint64_t i = 0; i < MINIMUM(type->count, 2); i++) {
        if (type->members[i]->kind == TYPE_ARRAY && type->members[i]->element->bits == 8)
            return true;
    }
    return false;
}

/* C++ reserves the names of the Itanium ABI's tables and construction tables. */
static bool is_virtual_table(const IrSymbol *variable)
{
    return variable->is_constant && (text_after(variable->name, "_ZTV") ||
                                     text_after(variable->name, "_ZTC") || is_rust_table(variable));
}

static void add_named_functions(Arena *arena, Map *set, const IrValue *value)
{
    if (value->block)
        return;
    if (value->op == IR_SYMBOL && value->symbol->definition->function)
        *map_place(arena, set, value->symbol->definition->id) = value->symbol->definition;
    for (uint32_t i = 0; i < value->operand_count; i++)
        add_named_functions(arena, set, value->operands[i]);
}

static void index_instruction(TargetFinder *finder, const IrSymbol *function, IrValue *instruction)
{
    Arena *arena = finder->tracer->arena;
    const IrSymbol *callee = instruction->op == IR_CALL ? ir_direct_callee(instruction) : NULL;
    for (uint32_t i = 0; i + (callee != NULL) < instruction->operand_count; i++)
        add_named_functions(arena, &finder->loose, instruction->operands[i]);
    if (!callee)
        return;
    void **place = map_place(arena, &finder->callers, callee->id);
    PlaceList *calls = *place = *place ? *place : NEW(arena, PlaceList);
    LIST_PUSH(arena, *calls, ((Place){function, instruction}));
}

static void index_block(TargetFinder *finder, const IrSymbol *function, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block)
        index_instruction(finder, function, instruction);
    if (block->exit.operand)
        add_named_functions(finder->tracer->arena, &finder->loose, block->exit.operand);
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        for (uint32_t j = 0; j < block->exit.edges[i].arguments.count; j++)
            add_named_functions(finder->tracer->arena, &finder->loose,
                                block->exit.edges[i].arguments.items[j]);
    }
}

static void index_program(TargetFinder *finder)
{
    const Entry *entry = finder->entry;
    for (uint32_t i = 0; i < entry->functions.count; i++) {
        const IrSymbol *function = entry->functions.items[i];
        for (uint32_t j = 0; j < function->function->blocks.count; j++)
            index_block(finder, function, function->function->blocks.items[j]);
    }
    for (uint32_t i = 0; i < entry->variables.count; i++) {
        const IrSymbol *variable = entry->variables.items[i];
        if (ir_is_defined(variable) && !is_virtual_table(variable))
            add_named_functions(finder->tracer->arena, &finder->loose,
                                variable->initializer ? variable->initializer : variable->aliasee);
    }
    finder->is_indexed = true;
}

/* The innermost member of a constant that covers the byte at `offset`, or NULL. */
static const IrValue *member_at(const IrValue *constant, int64_t offset)
{
    if (offset < 0 || (uint64_t)offset >= constant->type->size)
        return NULL;
    if (constant->op != IR_COMPOSE)
        return constant;
    uint32_t member = constant->operand_count - 1;
    while (ir_member_offset(constant->type, member) > (uint64_t)offset)
        member--;
    return member_at(constant->operands[member], offset - (int64_t)ir_member_offset(constant->type, member));
}

static bool is_function_address(const IrValue *value)
{
    while (value && ir_has(value, OP_CAST))
        value = value->operands[0];
    return value && value->op == IR_SYMBOL && value->symbol->definition->function;
}

static void add_slot(Query *query, const IrValue *table, int64_t offset)
{
    const IrValue *slot = offset == ANY_OFFSET ? table : member_at(table, offset);
    if (slot)
        add_named_functions(query->arena, &query->found, slot);
}

/* A run of methods starts the table, or follows something that is not a function. `part` lies at `start`. */
static void add_methods(Query *query, const IrValue *table, const IrValue *part, int64_t start,
                        int64_t offset)
{
    for (uint32_t i = 0; part->op == IR_COMPOSE && i < part->operand_count; i++)
        add_methods(query, table, part->operands[i], start + (int64_t)ir_member_offset(part->type, i),
                    offset);
    if (part->op != IR_COMPOSE && offset >= 0 && offset <= start &&
        !is_function_address(member_at(table, start - offset - 1)))
        add_named_functions(query->arena, &query->found, part);
}

static void add_from_unknown_memory(Query *query, int64_t offset)
{
    const IrSymbolList *variables = &query->finder->entry->variables;
    query->has_loose = true;
    for (uint32_t i = 0; i < variables->count; i++) {
        const IrValue *table = variables->items[i]->initializer;
        if (!table || !is_virtual_table(variables->items[i]))
            continue;
        if (offset == ANY_OFFSET)
            add_slot(query, table, offset);
        else
            add_methods(query, table, table, 0, offset);
    }
}

/* Whether a pointer is known to be no slot's address, if it points into a virtual table at all. */
static bool is_table_start(const IrFunction *function, const IrValue *pointer)
{
    return pointer->op == IR_LOAD || pointer->op == IR_CALL || pointer->op == IR_EXTRACT_VALUE ||
           pointer->op == IR_ALLOCA || is_function_parameter(function, pointer);
}

static int64_t offset_after(const IrValue *gep, int64_t offset)
{
    int64_t step = 0;
    bool is_known = offset != ANY_OFFSET && ir_gep_constant_offset(gep, &step);
    return is_known ? (int64_t)((uint64_t)offset + (uint64_t)step) : ANY_OFFSET;
}

static void add_loaded(Query *query, Place address, int64_t offset, int depth)
{
    const IrFunction *function = address.function->function;
    IrValueList ends = trace_value(query->finder->tracer, function, address.value, TRACE_COPIES);
    for (uint32_t i = 0; i < ends.count; i++) {
        const IrValue *end = ends.items[i];
        const IrSymbol *variable = end->op == IR_SYMBOL ? end->symbol->definition : NULL;
        /* Following several sums at each level could take exponential time. */
        if (end->op == IR_GEP && depth < DEEPEST_ADDRESS && (ends.count == 1 || !depth))
            add_loaded(query, (Place){address.function, end->operands[0]}, offset_after(end, offset),
                       depth + 1);
        else if (variable && variable->is_constant && variable->initializer)
            add_slot(query, variable->initializer, offset);
        else
            add_from_unknown_memory(query, is_table_start(function, end) ? offset : ANY_OFFSET);
    }
}

static void wait_for(Query *query, const IrSymbol *function, IrValue *value)
{
    void **seen = map_place(query->arena, &query->seen, value->id);
    if (!*seen)
        LIST_PUSH(query->arena, query->waiting, ((Place){function, value}));
    *seen = value;
}

static void follow_arguments(Query *query, const IrSymbol *function, uint32_t position)
{
    const PlaceList *calls = map_get(&query->finder->callers, function->id);
    query->has_all |= function->is_address_taken;
    for (uint32_t i = 0; calls && i < calls->count; i++) {
        if (position + 1 < calls->items[i].value->operand_count)
            wait_for(query, calls->items[i].function, calls->items[i].value->operands[position]);
    }
}

static void follow_results(Query *query, const IrSymbol *function)
{
    IR_EACH_BLOCK (block, function->function->blocks) {
        const IrExit *exit = &block->exit;
        if (exit->kind == EXIT_RETURN && exit->operand)
            wait_for(query, function, exit->operand);
    }
}

static void follow_end(Query *query, const IrSymbol *function, IrValue *end)
{
    const IrSymbol *callee = end->op == IR_CALL ? ir_direct_callee(end) : NULL;
    if (!end->block)
        add_named_functions(query->arena, &query->found, end);
    else if (end->op == IR_LOAD)
        add_loaded(query, (Place){function, end->operands[0]}, 0, 0);
    else if (is_function_parameter(function->function, end))
        follow_arguments(query, function, end->parameter_index);
    else if (callee && ir_is_defined(callee))
        follow_results(query, callee);
    else
        query->has_all = true;
}

bool call_fits(const IrValue *call, const IrType *signature)
{
    uint32_t count = call->operand_count - 1;
    if (count < signature->count || (call->type != signature->element && call->type->kind != TYPE_VOID))
        return false;
    for (uint32_t i = 0; i < signature->count; i++) {
        if (call->operands[i]->type != signature->members[i])
            return false;
    }
    return true;
}

static bool is_target(const Query *query, const IrSymbol *candidate, const IrValue *call)
{
    const IrType *type = candidate->function->type;
    if (map_get(&query->found, candidate->id))
        return call_fits(call, type);
    bool is_possible = query->has_all || (query->has_loose && map_get(&query->finder->loose, candidate->id));
    return is_possible && call_fits(call, type) && call->type == type->element &&
           (type->is_variadic || type->count + 1 == call->operand_count);
}

IrSymbolList find_targets(TargetFinder *finder, const IrSymbol *caller, const IrValue *call)
{
    Arena *arena = finder->tracer->arena;
    IrSymbolList *targets = map_get(&finder->answers, call->id);
    if (targets)
        return *targets;
    if (!finder->is_indexed)
        index_program(finder);
    Query query = {.finder = finder, .arena = finder->entry->module->scratch};
    wait_for(&query, caller, call->operands[call->operand_count - 1]);
    while (query.waiting.count && !query.has_all) {
        Place place = LIST_POP(query.waiting);
        IrValueList ends = trace_value(finder->tracer, place.function->function, place.value, TRACE_COPIES);
        for (uint32_t i = 0; i < ends.count; i++)
            follow_end(&query, place.function, ends.items[i]);
    }
    targets = *map_place(arena, &finder->answers, call->id) = NEW(arena, IrSymbolList);
    for (uint32_t i = 0; i < finder->entry->call_targets.count; i++) {
        if (is_target(&query, finder->entry->call_targets.items[i], call))
            LIST_PUSH(arena, *targets, finder->entry->call_targets.items[i]);
    }
    return *targets;
}
