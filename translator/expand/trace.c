#include "expand/trace.h"

enum { LONGEST_TRAIL = 128 };

typedef struct Variable {
    IrValueList stored;
    bool escapes; /* Its address has some use other than to load or store. */
} Variable;

typedef struct Trail {
    IrValue *values[LONGEST_TRAIL];
    uint32_t count;
    bool is_lost;
} Trail;

static Variable *variable_of(Tracer *tracer, const IrValue *alloca)
{
    void **variable = map_place(tracer->arena, &tracer->variables, alloca->id);
    if (!*variable)
        *variable = NEW(tracer->arena, Variable);
    return *variable;
}

static void note_escape(Tracer *tracer, const IrValue *value)
{
    if (value->op == IR_ALLOCA)
        variable_of(tracer, value)->escapes = true;
}

static void index_block(Tracer *tracer, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        bool is_access = instruction->op == IR_LOAD || instruction->op == IR_STORE;
        for (uint32_t i = is_access; i < instruction->operand_count; i++)
            note_escape(tracer, instruction->operands[i]);
        if (instruction->op == IR_STORE && instruction->operands[0]->op == IR_ALLOCA) {
            Variable *variable = variable_of(tracer, instruction->operands[0]);
            LIST_PUSH(tracer->arena, variable->stored, instruction->operands[1]);
        }
    }
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        for (uint32_t j = 0; j < block->exit.edges[i].arguments.count; j++)
            note_escape(tracer, block->exit.edges[i].arguments.items[j]);
    }
}

/* Returns NULL unless all that the load can give has been stored by name in this function. */
static const IrValueList *values_stored_for(Tracer *tracer, const IrFunction *function, const IrValue *load)
{
    if (load->operands[0]->op != IR_ALLOCA)
        return NULL;
    void **indexed = map_place(tracer->arena, &tracer->indexed, (uintptr_t)function);
    for (uint32_t i = 0; !*indexed && i < function->blocks.count; i++)
        index_block(tracer, function->blocks.items[i]);
    *indexed = tracer;
    const Variable *variable = variable_of(tracer, load->operands[0]);
    return variable->escapes ? NULL : &variable->stored;
}

static void follow(Trail *trail, IrValue *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count && !trail->is_lost; i++) {
        uint32_t place = 0;
        while (place < trail->count && trail->values[place] != values[i])
            place++;
        trail->is_lost = place == LONGEST_TRAIL;
        if (place == trail->count && !trail->is_lost)
            trail->values[trail->count++] = values[i];
    }
}

/* The source's lists of predecessors are long gone, so this looks at every edge. */
static void follow_phi(Trail *trail, const IrFunction *function, const IrValue *phi)
{
    IR_EACH_BLOCK (block, function->blocks) {
        const IrExit *exit = &block->exit;
        for (uint32_t i = 0; i < exit->edge_count; i++) {
            if (exit->edges[i].target == phi->block)
                follow(trail, &exit->edges[i].arguments.items[phi->parameter_index], 1);
        }
    }
}

/* Returns false if the trail ends at `value`. */
static bool step(Tracer *tracer, Trail *trail, const IrFunction *function, const IrValue *value,
                 TraceKind kind)
{
    const IrValueList *stored = value->op == IR_LOAD ? values_stored_for(tracer, function, value) : NULL;
    if (stored)
        follow(trail, stored->items, stored->count);
    else if (value->op == IR_SELECT)
        follow(trail, value->operands + 1, 2);
    else if (value->op == IR_PARAMETER && !is_function_parameter(function, value))
        follow_phi(trail, function, value);
    else if (value->op == IR_BITCAST || value->op == IR_ADDRSPACECAST || value->op == IR_FREEZE ||
             (value->op == IR_GEP && kind == TRACE_BASES))
        follow(trail, value->operands, 1);
    else
        return false;
    return true;
}

IrValueList trace_value(Tracer *tracer, const IrFunction *function, IrValue *value, TraceKind kind)
{
    Trail trail = {.values = {value}, .count = 1};
    IrValueList ends = {0};
    for (uint32_t i = 0; i < trail.count && !trail.is_lost; i++) {
        if (!step(tracer, &trail, function, trail.values[i], kind))
            LIST_PUSH(tracer->arena, ends, trail.values[i]);
    }
    if (trail.is_lost) {
        ends.count = 0;
        LIST_PUSH(tracer->arena, ends, value);
    }
    return ends;
}
