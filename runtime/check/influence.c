#include "check/influence.h"

#include <string.h>

#include "builtins/handles.h"

typedef struct Flow {
    const IrValue *from;
    const struct Flow *next;
} Flow;

typedef struct Lead {
    const IrValue *value;
    bool gives_number; /* On its way to the subject. */
} Lead;

struct Influence {
    Arena *arena;
    const Entry *entry;
    const Flow **flows; /* By id: what reaches a value besides its operands. */
    uint32_t *visits;   /* By id and `gives_number`: the last query that came there. */
    uint32_t query;
    LIST(Lead) leads;
    bool *resources;
};

static void add_flow(Influence *influence, const IrValue *from, const IrValue *to)
{
    Flow flow = {from, influence->flows[to->id]};
    influence->flows[to->id] = arena_copy(influence->arena, &flow, sizeof flow);
}

static const IrValue *base_of(const IrValue *pointer)
{
    for (int steps = 0; steps < LIMIT_NESTING && (pointer->op == IR_GEP || ir_has(pointer, OP_CAST)); steps++)
        pointer = pointer->operands[0];
    return pointer;
}

static void add_call(Influence *influence, const IrValue *call)
{
    const IrSymbol *callee = ir_direct_callee(call);
    if (!callee || !callee->function->blocks.count)
        return;
    const IrValueList *parameters = &callee->function->blocks.items[0]->parameters;
    for (uint32_t i = 0; i < parameters->count && i + 1 < call->operand_count; i++)
        add_flow(influence, call->operands[i], parameters->items[i]);
}

static void add_block(Influence *influence, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        if (instruction->op == IR_STORE && base_of(instruction->operands[0])->op != IR_PARAMETER)
            add_flow(influence, instruction->operands[1], base_of(instruction->operands[0]));
        if (instruction->op == IR_CALL)
            add_call(influence, instruction);
    }
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const IrEdge *edge = &block->exit.edges[i];
        for (uint32_t j = 0; j < edge->arguments.count; j++)
            add_flow(influence, edge->arguments.items[j], edge->target->parameters.items[j]);
    }
}

Influence *influence_analyze(Arena *arena, const Entry *entry)
{
    Influence *influence = NEW(arena, Influence);
    *influence = (Influence){.arena = arena,
                             .entry = entry,
                             .flows = NEW_ARRAY(arena, const Flow *, entry->module->value_count),
                             .visits = NEW_ARRAY(arena, uint32_t, 2 * (size_t)entry->module->value_count),
                             .resources = NEW_ARRAY(arena, bool, entry->interface.resource_count)};
    for (uint32_t i = 0; i < entry->functions.count; i++) {
        const IrBlockList *blocks = &entry->functions.items[i]->function->blocks;
        for (uint32_t j = 0; j < blocks->count; j++)
            add_block(influence, blocks->items[j]);
    }
    return influence;
}

static void add_lead(Influence *influence, const IrValue *value, bool gives_number)
{
    gives_number |= ir_scalar_kind(value->type) != TYPE_POINTER;
    uint32_t *visit = &influence->visits[2 * (size_t)value->id + gives_number];
    if (*visit != influence->query)
        LIST_PUSH(influence->arena, influence->leads, ((Lead){value, gives_number}));
    *visit = influence->query;
}

static const Resource *resource_behind(const Entry *entry, const IrValue *value)
{
    const IrValueList *parameters = &entry->function->blocks.items[0]->parameters;
    for (uint32_t i = 0; value->op == IR_PARAMETER && i < parameters->count; i++) {
        if (parameters->items[i] == value)
            return entry->parameters[i].resource;
    }
    for (uint32_t i = 0; value->op == IR_SYMBOL && i < entry->host_variables.count; i++) {
        if (entry->host_variables.items[i].symbol == value->symbol->definition)
            return entry->host_variables.items[i].resource;
    }
    int buffer = ir_constant_buffer_of(ir_scalar_type(value->type));
    return buffer < 0 ? NULL : interface_at_binding(&entry->interface, BINDING_CONSTANTS + (uint32_t)buffer);
}

static void add_handles(Influence *influence, const IrValue *call)
{
    const Entry *entry = influence->entry;
    HandleList choices = entry_handle_choices(entry, call, false);
    for (uint32_t i = 0; i < choices.count; i++)
        influence->resources[entry_handle(entry, choices.items[i]) - entry->interface.resources] = true;
}

static const bool *follow_leads(Influence *influence)
{
    const Interface *interface = &influence->entry->interface;
    memset(influence->resources, 0, interface->resource_count * sizeof(bool));
    bool reads_pointee = false;
    while (influence->leads.count) {
        Lead lead = LIST_POP(influence->leads);
        const Resource *resource = resource_behind(influence->entry, lead.value);
        if (resource && lead.gives_number)
            influence->resources[resource - interface->resources] = true;
        if (lead.gives_number && builtin_takes_handle(builtin_of(lead.value).id))
            add_handles(influence, lead.value);
        reads_pointee |=
            lead.gives_number && lead.value->op == IR_LOAD && lead.value->type->kind == TYPE_POINTER;
        for (uint32_t i = 0; i < lead.value->operand_count; i++)
            add_lead(influence, lead.value->operands[i], lead.gives_number);
        for (const Flow *flow = influence->flows[lead.value->id]; flow; flow = flow->next)
            add_lead(influence, flow->from, lead.gives_number);
    }
    for (uint32_t i = 0; reads_pointee && i < interface->resource_count; i++) /* It could be any of them. */
        influence->resources[i] |=
            interface->resources[i].kind == RESOURCE_BUFFER && interface->resources[i].parameter == NO_NUMBER;
    return influence->resources;
}

const bool *influence_on(Influence *influence, const IrValue *subject)
{
    influence->query++;
    if (subject)
        add_lead(influence, subject, false);
    return follow_leads(influence);
}

static void add_addresses(Influence *influence, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        if (instruction->op == IR_GEP)
            add_lead(influence, instruction, false);
    }
}

const bool *influence_on_addresses(Influence *influence)
{
    influence->query++;
    for (uint32_t i = 0; i < influence->entry->functions.count; i++) {
        const IrBlockList *blocks = &influence->entry->functions.items[i]->function->blocks;
        for (uint32_t j = 0; j < blocks->count; j++)
            add_addresses(influence, blocks->items[j]);
    }
    return follow_leads(influence);
}
