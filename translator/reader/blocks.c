#include "reader/blocks.h"

enum { UNDEF_IS_REFERENCE = 1 }; /* The variant of what stands for a value that comes later. */

IrBlock *body_begin(Body *body, IrModule *module, IrFunction *function, Position position)
{
    *body = (Body){.module = module, .function = function};
    body->block = ir_block_create(module, function);
    for (uint32_t i = 0; i < function->type->count; i++)
        ir_block_add_parameter(module, body->block, function->type->members[i])->position = position;
    return body->block;
}

/* Until a block is defined, its exit's position is that of its first use. */
IrBlock *body_add_block(Body *body, Position position)
{
    IrBlock *block = ir_block_create(body->module, body->function);
    block->exit.position = position;
    return block;
}

static bool is_reference(const IrValue *value)
{
    return value->op == IR_UNDEF && value->variant == UNDEF_IS_REFERENCE;
}

static bool has_reference(const IrValue *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (is_reference(instruction->operands[i]))
            return true;
    }
    return false;
}

bool body_append(Body *body, IrValue *value, Position position)
{
    if (value->type->kind == TYPE_FUNCTION)
        fail_at(body->module->context, position, "no value has a function type");
    if (value->op != IR_PARAMETER)
        ir_block_append(body->block, value);
    if (has_reference(value))
        LIST_PUSH(body->module->scratch, body->early_users, value);
    return value->type->kind != TYPE_VOID;
}

void body_check_type(const Body *body, const IrValue *value, const IrType *used_as, Position position)
{
    Arena *scratch = body->module->scratch;
    if (value->type != used_as)
        fail_at(body->module->context, position, "%s%s has the type %s, not %s", value->name ? "%" : "",
                value->name ? value->name : "an operand", ir_type_name(scratch, value->type),
                ir_type_name(scratch, used_as));
}

IrValue *body_forward_reference(Body *body, IrType *type, Position position)
{
    IrValue *reference = NEW(body->module->scratch, IrValue);
    *reference = (IrValue){.op = IR_UNDEF,
                           .variant = UNDEF_IS_REFERENCE,
                           .id = body->module->value_count++,
                           .type = type,
                           .position = position};
    LIST_PUSH(body->module->scratch, body->forward_references, reference);
    return reference;
}

void body_resolve(const Body *body, IrValue *reference, IrValue *definition)
{
    body_check_type(body, definition, reference->type, reference->position);
    reference->replacement = definition;
}

void body_set_return(Body *body, IrValue *value)
{
    const IrType *wanted = body->function->type->element;
    if ((value ? value->type : body->module->void_type) != wanted)
        fail_at(body->module->context, body->block->exit.position, "this function returns %s",
                ir_type_name(body->module->scratch, wanted));
    ir_block_set_exit(body->module, body->block, EXIT_RETURN, value, 0);
}

void body_set_branch(Body *body, IrValue *condition, IrBlock *if_true, IrBlock *if_false)
{
    bool branches = if_true != if_false;
    IrExit *exit = ir_block_set_exit(body->module, body->block, branches ? EXIT_BRANCH : EXIT_JUMP,
                                     branches ? condition : NULL, branches ? 2 : 1);
    exit->edges[0].target = if_true;
    exit->edges[branches].target = if_false;
}

/* Nothing here can throw, but the unwind edge stays because phis name it. */
void body_set_invoke(Body *body, IrBlock *normal, IrBlock *unwind)
{
    body_set_branch(body, ir_constant(body->module, body->module->i1, 1), normal, unwind);
}

Switch body_begin_switch(const Body *body, IrValue *selector)
{
    if (selector->type->kind != TYPE_INTEGER)
        fail_at(body->module->context, body->block->exit.position, "'switch' needs an integer");
    return (Switch){.selector = selector};
}

static uint64_t edge_key(const IrBlock *source, const IrBlock *target)
{
    return (uint64_t)source->index << 32 | target->index;
}

uint32_t body_add_successor(Body *body, Switch *choice, IrBlock *target)
{
    void **place = map_place(body->module->scratch, &body->switch_edges, edge_key(body->block, target));
    if (!*place) {
        *place = arena_copy(body->module->scratch, &choice->edges.count, sizeof choice->edges.count);
        LIST_PUSH(body->module->arena, choice->edges, (IrEdge){.target = target});
    }
    return *(uint32_t *)*place;
}

void body_add_case(Body *body, Switch *choice, IrValue *value, IrBlock *target, Position position)
{
    void **place = map_place(body->module->scratch, &choice->seen, value->id);
    if (value->op != IR_CONSTANT || value->type != choice->selector->type || *place)
        fail_at(body->module->context, position, "a case must be a new constant of the selector's type");
    *place = value;
    IrCase entry = {value, body_add_successor(body, choice, target)};
    LIST_PUSH(body->module->arena, choice->cases, entry);
}

void body_set_switch(Body *body, const Switch *choice)
{
    IrModule *module = body->module;
    if (!choice->edges.count) {
        ir_block_set_exit(module, body->block, EXIT_UNREACHABLE, NULL, 0);
        return;
    }
    IrValue *selector = choice->selector ? choice->selector : ir_zero(module, module->i32);
    IrExit *exit = ir_block_set_exit(module, body->block, EXIT_SWITCH, selector, 0);
    exit->edges = choice->edges.items;
    exit->edge_count = choice->edges.count;
    exit->cases = choice->cases.items;
    exit->case_count = choice->cases.count;
}

static IrEdge *find_edge(const Body *body, const IrBlock *source, const IrBlock *target)
{
    const IrExit *exit = &source->exit;
    if (exit->kind == EXIT_SWITCH) {
        const uint32_t *index = map_get(&body->switch_edges, edge_key(source, target));
        return index ? &exit->edges[*index] : NULL;
    }
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        if (exit->edges[i].target == target)
            return &exit->edges[i];
    }
    return NULL;
}

/* A phi has an entry for each case of a switch that leads to it. Constants made of parts are not interned, so
 * their repeats are taken on trust. */
static bool may_be_repeat(const IrValue *first, const IrValue *second)
{
    return first == second || (!second->block && (second->operand_count || second->op == IR_BYTES));
}

/* Returns false if there is no such edge, or it has another value already. */
static bool place_argument(const Body *body, const PhiEntry *entry)
{
    IrEdge *edge = find_edge(body, entry->predecessor, entry->phi->block);
    if (!edge)
        return false;
    if (!edge->arguments.count) {
        LIST_RESERVE(body->module->arena, edge->arguments, edge->target->parameters.count);
        edge->arguments.count = edge->target->parameters.count;
    }
    IrValue **argument = &edge->arguments.items[entry->parameter_index];
    IrValue *value = ir_resolve(entry->value);
    if (*argument && !may_be_repeat(*argument, value))
        return false;
    *argument = value;
    return true;
}

static void place_or_refuse(const Body *body, const PhiEntry *entry)
{
    if (place_argument(body, entry))
        return;
    Context *context = body->module->context;
    if (find_edge(body, entry->predecessor, entry->phi->block))
        fail_at(context, entry->position, "this phi has two values for %%%s", entry->predecessor->name);
    fail_at(context, entry->position, "%%%s is not a predecessor of this block", entry->predecessor->name);
}

/* Most entries of a block's phis can go to their edges as soon as its number of phis is known. */
static void place_ready_arguments(Body *body)
{
    uint32_t kept = body->waiting_count;
    for (uint32_t i = kept; i < body->phi_entries.count; i++) {
        const PhiEntry *entry = &body->phi_entries.items[i];
        if (is_reference(entry->value) || !place_argument(body, entry))
            body->phi_entries.items[kept++] = *entry;
    }
    body->waiting_count = body->phi_entries.count = kept;
}

IrValue *body_add_phi(Body *body, IrType *type, Position position)
{
    if (body->block->first || body->block->index == 0)
        fail_at(body->module->context, position, "a phi must be at the top of a block other than the entry");
    if (!body->block->parameters.count)
        place_ready_arguments(body);
    IrValue *phi = ir_block_add_parameter(body->module, body->block, type);
    phi->position = position;
    return phi;
}

void body_add_phi_entry(Body *body, IrValue *value, IrBlock *predecessor, Position position)
{
    const IrValueList *phis = &body->block->parameters;
    PhiEntry entry = {LIST_LAST(*phis), value, predecessor, phis->count - 1, position};
    LIST_PUSH(body->module->scratch, body->phi_entries, entry);
}

static void check_arguments(const Body *body, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const IrEdge *edge = &block->exit.edges[i];
        for (uint32_t j = 0; j < edge->target->parameters.count; j++) {
            if (!edge->arguments.count || !edge->arguments.items[j])
                fail_at(body->module->context, edge->target->parameters.items[j]->position,
                        "this phi has no value for the predecessor %%%s", block->name);
        }
    }
}

void body_finish(Body *body)
{
    const IrBlockList *blocks = &body->function->blocks;
    for (uint32_t i = 0; i < body->forward_references.count; i++) {
        const IrValue *value = body->forward_references.items[i];
        if (!value->replacement)
            fail_at(body->module->context, value->position, "%%%s is not defined", value->name);
    }
    for (uint32_t i = 0; i < blocks->count; i++) {
        if (blocks->items[i]->exit.kind == EXIT_NONE)
            fail_at(body->module->context, blocks->items[i]->exit.position, "the block %%%s is not defined",
                    blocks->items[i]->name);
        if (blocks->items[i]->exit.operand)
            blocks->items[i]->exit.operand = ir_resolve(blocks->items[i]->exit.operand);
    }
    for (uint32_t i = 0; i < body->early_users.count; i++)
        ir_resolve_operands(body->early_users.items[i]);
    for (uint32_t i = 0; i < body->phi_entries.count; i++)
        place_or_refuse(body, &body->phi_entries.items[i]);
    for (uint32_t i = 0; i < blocks->count; i++)
        check_arguments(body, blocks->items[i]);
    body->function = NULL;
}
