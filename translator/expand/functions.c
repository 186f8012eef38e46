/* Calls of the functions that are kept.
 *
 * Such a function is expanded once for each combination of *origins* that its pointer arguments have, which
 * makes an *instance*. Within one, each pointer is then known to be in one buffer or variable, and needs only
 * an offset. All private arrays count as one origin, since they can be placed side by side. An origin is only
 * a good guess: memory/pointers.c finds the truth later, so a wrong one costs speed and nothing else.
 *
 * A function cannot end the invocation by itself. Its first result says that its caller must do so. */
#include <string.h>

#include "expand/expander.h"

/* Each instance of a cycle has a copy of all its functions, and a stack. */
enum { MOST_INSTANCES = 8, MOST_CYCLE_INSTANCES = 2 };

struct Instance {
    const CallNode *node;
    const Origin *origins; /* By parameter. */
    Instance *head;        /* Where the outside enters its cycle of recursive calls. It may be this one. */
    const Frame *caller;   /* The first, for messages. */
    Position position;
    IrBlock *start, *leave;
    IrBlock *overflow; /* Where its recursive calls go when the stack is full. */
    LIST(IrEdge) returns;
};

/* Any other origin is a global variable's symbol, or a parameter of the entry. NULL is an unknown one. */
static const char private_origin;
static const char null_origin;

static bool is_small_or_private(const IrSymbol *variable)
{
    if (!variable->initializer || variable->address_space == ADDRESS_SPACE_WORKGROUP)
        return false;
    return variable->type->size <= LARGEST_INLINE_TABLE &&
           (variable->is_constant || variable->address_space != ADDRESS_SPACE_GLOBAL);
}

static Origin origin_of_base(const Frame *frame, const IrValue *base)
{
    const IrFunction *function = frame->symbol->function;
    if (is_function_parameter(function, base)) {
        uint32_t position = base->parameter_index;
        return function->arguments[position].by_value ? &private_origin : frame->origins[position];
    }
    if (base->op == IR_SYMBOL)
        return is_small_or_private(base->symbol->definition) ? (Origin)&private_origin
                                                             : base->symbol->definition;
    return base->op == IR_ALLOCA ? &private_origin : !base->block ? &null_origin : NULL;
}

static Origin origin_of(Expander *expander, IrValue *pointer)
{
    const Frame *frame = expander->frame;
    IrValueList bases = trace_value(&expander->calls->tracer, frame->symbol->function, pointer, TRACE_BASES);
    Origin origin = bases.count ? origin_of_base(frame, bases.items[0]) : NULL;
    for (uint32_t i = 1; i < bases.count; i++) {
        if (origin_of_base(frame, bases.items[i]) != origin)
            return NULL;
    }
    return origin;
}

const Origin *expand_origins(Expander *expander, const IrType *signature, IrValue *const *arguments)
{
    if (!expander->calls->keeps_any)
        return NULL;
    Origin *origins = NEW_ARRAY(expander->module->scratch, Origin, signature->count);
    for (uint64_t i = 0; arguments && i < signature->count; i++) {
        if (signature->members[i]->kind == TYPE_POINTER)
            origins[i] = expander->frame ? origin_of(expander, arguments[i]) : arguments[i];
    }
    return origins;
}

static size_t origin_bytes(const Instance *instance)
{
    return instance->node->symbol->function->type->count * sizeof(Origin);
}

/* Within a cycle there is one instance of each function, since origins may change from level to level. */
static bool is_same_instance(const void *item, const void *key)
{
    const Instance *known = item;
    const Instance *wanted = key;
    if (known->node != wanted->node)
        return false;
    if (wanted->head)
        return known->head == wanted->head;
    return known->head == known && memcmp(known->origins, wanted->origins, origin_bytes(known)) == 0;
}

static void add_results(IrModule *module, IrBlock *block, const Instance *instance)
{
    IrType *result = instance->node->symbol->function->type->element;
    ir_block_add_parameter(module, block, module->i1)->name = "stops";
    if (expand_is_copied(result))
        ir_block_add_parameter(module, block, result);
}

static Instance *create_instance(Expander *expander, Instance shape)
{
    IrModule *module = expander->module;
    Instance *instance = arena_copy(module->scratch, &shape, sizeof shape);
    instance->head = shape.head ? shape.head : instance;
    instance->start = ir_new_block(&expander->builder);
    instance->start->name = shape.node->symbol->name;
    instance->leave = ir_new_block(&expander->builder);
    add_results(module, instance->leave, instance);
    LIST_PUSH(module->scratch, expander->instances, instance);
    return instance;
}

/* The result is good until the next call. */
static void **place_of_instance(Expander *expander, const Instance *wanted)
{
    uint64_t hash = wanted->head ? hash_mix(0, (uintptr_t)wanted->head)
                                 : hash_bytes((const char *)wanted->origins, origin_bytes(wanted));
    return table_place(expander->module->scratch, &expander->known_instances,
                       hash_mix(hash, wanted->node->symbol->id), is_same_instance, wanted);
}

/* The combinations of origins can be as many as the calls. Past the limit, one instance takes
 * any pointers. */
static bool may_add_instance(Expander *expander, const CallNode *node)
{
    Arena *scratch = expander->module->scratch;
    void **place =
        map_place(scratch, &expander->instance_counts, (node->cycle ? node->cycle : node)->symbol->id);
    uint32_t *count = *place = *place ? *place : NEW(scratch, uint32_t);
    return ++*count <= (node->cycle ? MOST_CYCLE_INSTANCES : MOST_INSTANCES);
}

static Instance *find_instance(Expander *expander, Instance wanted)
{
    if (wanted.head && wanted.head->node == wanted.node)
        return wanted.head;
    if (!wanted.head && wanted.node->must_merge)
        return create_instance(expander, wanted);
    void **place = place_of_instance(expander, &wanted);
    if (!*place && !wanted.head && !may_add_instance(expander, wanted.node)) {
        wanted.origins =
            NEW_ARRAY(expander->module->scratch, Origin, wanted.node->symbol->function->type->count);
        place = place_of_instance(expander, &wanted);
    }
    if (!*place)
        *place = create_instance(expander, wanted);
    return *place;
}

/* The stack holds the calls that have not returned, and the running one counts towards the depth too. */
static void stop_if_stack_is_full(Expander *expander)
{
    IrBuilder *builder = &expander->builder;
    const Entry *entry = expander->entry;
    IrValue *depth = ir_emit(builder, (IrValue){.op = IR_CALL_DEPTH, .type = builder->module->i32});
    IrValue *is_full = ir_icmp_with(builder, IR_GE, depth, entry->options.stack_depth - 1);
    IrBlock *has_room = ir_new_block(builder);
    IrBlock **overflow = &expander->instance->overflow;
    *overflow = *overflow ? *overflow : ir_new_block(builder);
    ir_branch(builder, is_full, *overflow, has_room);
    builder->block = has_room;
}

static void report_overflow(Expander *expander)
{
    IrBuilder *builder = &expander->builder;
    const Resource *status = interface_at_binding(&expander->entry->interface, BINDING_STATUS);
    builder->block = expander->instance->overflow;
    ir_store(builder, expand_resource(expander, status), ir_word(builder, STATUS_STACK_OVERFLOW),
             sizeof(uint32_t));
    ir_jump(builder, expander->end, 0, NULL);
}

static IrBlock *end_with_call(Expander *expander, Instance *callee, IrValue **arguments, bool is_recursive)
{
    IrBuilder *builder = &expander->builder;
    const IrType *signature = callee->node->symbol->function->type;
    ir_jump(builder, callee->start, 0, NULL);
    IrExit *exit = &builder->block->exit;
    for (uint64_t i = 0; i < signature->count; i++) {
        if (expand_is_copied(signature->members[i]))
            ir_pass(builder, exit->edges, arguments[i]);
    }
    exit->kind = EXIT_CALL;
    exit->is_recursive = is_recursive;
    exit->resume = ir_new_block(builder);
    add_results(builder->module, exit->resume, callee);
    IrEdge back = {.target = exit->resume, .arguments = callee->leave->parameters};
    LIST_DETACH(builder->module->arena, back.arguments);
    LIST_PUSH(builder->module->arena, callee->returns, back);
    return exit->resume;
}

IrValue *expand_kept_call(Expander *expander, const CallNode *node, IrValue **arguments,
                          const Origin *origins)
{
    IrBuilder *builder = &expander->builder;
    bool is_recursive = node->cycle && expander->instance && expander->instance->node->cycle == node->cycle;
    Instance *callee =
        find_instance(expander, (Instance){.node = node,
                                           .origins = origins,
                                           .head = is_recursive ? expander->instance->head : NULL,
                                           .caller = expander->frame,
                                           .position = builder->position});
    if (is_recursive)
        stop_if_stack_is_full(expander);
    const IrValueList *results =
        &(builder->block = end_with_call(expander, callee, arguments, is_recursive))->parameters;
    IrBlock *onward = ir_new_block(builder);
    ir_branch(builder, results->items[0], expander->end, onward);
    builder->block = onward;
    return results->count > 1 ? results->items[1] : ir_nothing(builder);
}

static void leave_with(IrBuilder *builder, const Instance *instance, bool stops, IrValue *result)
{
    IrValue *results[] = {ir_constant(builder->module, builder->module->i1, stops), result};
    ir_jump(builder, instance->leave, instance->leave->parameters.count, results);
}

static void expand_instance(Expander *expander, Instance *instance)
{
    IrBuilder *builder = &expander->builder;
    const IrSymbol *symbol = instance->node->symbol;
    const IrType *signature = symbol->function->type;
    expander->instance = instance;
    expander->frame = instance->caller;
    expander->end = ir_new_block(builder);
    builder->position = symbol->is_in_library ? instance->position : symbol->position;
    builder->block = instance->start;
    IrValue **arguments = ir_values(builder, signature->count);
    for (uint64_t i = 0; i < signature->count; i++)
        arguments[i] = expand_is_copied(signature->members[i])
                           ? ir_block_add_parameter(builder->module, instance->start, signature->members[i])
                           : ir_nothing(builder);
    leave_with(builder, instance, false, expand_function(expander, symbol, arguments, instance->origins));
    if (instance->overflow)
        report_overflow(expander);
    builder->block = expander->end;
    leave_with(builder, instance, true, expand_stand_in(expander, signature->element));
}

void expand_instances(Expander *expander)
{
    for (uint32_t i = 0; i < expander->instances.count; i++)
        expand_instance(expander, expander->instances.items[i]);
    for (uint32_t i = 0; i < expander->instances.count; i++) {
        const Instance *instance = expander->instances.items[i];
        instance->leave->exit = (IrExit){
            .kind = EXIT_LEAVE, .edges = instance->returns.items, .edge_count = instance->returns.count};
    }
}
