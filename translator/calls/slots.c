/* Once calls go through a hub, a driver cannot tell which return follows which call. It must take every
 * variable to be live all round the hub's loop, so their number counts. This is the linear scan of Poletto
 * and Sarkar, "Linear Scan Register Allocation" (1999), by whole blocks: a spilled value is set at the end of
 * its own block, and read at the top of those that use it. */
#include "calls/slots.h"

#include "ir/flow.h"
#include "support/number.h"

typedef LIST(IrVariable *) VariableList;

/* The blocks from the target of a retreating edge to its source, by their indices. */
typedef struct Cycle {
    uint32_t first, last;
} Cycle;

typedef struct Scanner {
    IrModule *module;
    Slots slots;
    uint32_t *last_use;    /* By id: the index of a block, or 0 if no other block uses it. */
    IrValueList *expiring; /* By block: the values that may be dead once it has read them. */
    Map free;              /* By type: a VariableList. */
    LIST(Cycle) cycles;    /* Those that have begun. */
} Scanner;

static void note_use(void *state, IrValue **use, IrBlock *block)
{
    Scanner *scanner = state;
    const IrValue *value = *use;
    if (!value->block || value->block == block)
        return;
    scanner->last_use[value->id] = block->index;
    if (is_constant_offset(value)) /* The spiller computes it again here. */
        scanner->last_use[value->operands[0]->id] = block->index;
}

static VariableList *free_slots(Scanner *scanner, const IrType *type)
{
    Arena *scratch = scanner->module->scratch;
    void **place = map_place(scratch, &scanner->free, (uintptr_t)type);
    return *place = *place ? *place : NEW(scratch, VariableList);
}

static void allocate(Scanner *scanner, IrValue *value)
{
    uint32_t last_use = scanner->last_use[value->id];
    if (!last_use)
        return;
    VariableList *free = free_slots(scanner, value->type);
    scanner->slots.by_id[value->id] =
        free->count ? LIST_POP(*free) : ir_variable_create(scanner->module, value->type, "slot");
    LIST_PUSH(scanner->module->scratch, scanner->expiring[last_use], value);
}

/* A value that was made before a cycle is needed again on its next trip. */
static void expire(Scanner *scanner, IrValue *value, const IrBlock *block)
{
    Arena *scratch = scanner->module->scratch;
    for (uint32_t i = 0; i < scanner->cycles.count; i++) {
        Cycle cycle = scanner->cycles.items[i];
        if (cycle.first > value->block->index && cycle.last >= block->index) {
            LIST_PUSH(scratch, scanner->expiring[cycle.last + 1], value);
            return;
        }
    }
    VariableList *free = free_slots(scanner, value->type);
    LIST_PUSH(scratch, *free, scanner->slots.by_id[value->id]);
}

static void scan_block(Scanner *scanner, const IrBlock *block)
{
    while (scanner->cycles.count && LIST_LAST(scanner->cycles).last < block->index)
        scanner->cycles.count--;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const IrEdge *edge = block->predecessors[i];
        if (ir_is_retreating(edge))
            LIST_PUSH(scanner->module->scratch, scanner->cycles,
                      ((Cycle){block->index, edge->source->index}));
    }
    const IrValueList *expiring = &scanner->expiring[block->index];
    for (uint32_t i = 0; i < expiring->count; i++)
        expire(scanner, expiring->items[i], block);
    for (uint32_t i = 0; i < block->parameters.count; i++)
        allocate(scanner, block->parameters.items[i]);
    IR_EACH_INSTRUCTION (instruction, block)
        allocate(scanner, instruction);
}

Slots assign_slots(const Program *program, const Bodies *bodies)
{
    IrModule *module = program->module;
    const IrBlockList *blocks = &program->function->blocks;
    Scanner scanner = {
        .module = module,
        .slots = {NEW_ARRAY(module->scratch, IrVariable *, module->value_count), module->value_count},
        .last_use = NEW_ARRAY(module->scratch, uint32_t, module->value_count),
        .expiring = NEW_ARRAY(module->scratch, IrValueList, blocks->count + 1)};
    for (uint32_t i = 0; i < blocks->count; i++)
        ir_visit_uses(blocks->items[i], note_use, &scanner);
    for (uint32_t i = 0; i < bodies->all.count; i++) {
        const IrBlockList *own = &bodies->all.items[i]->blocks;
        scanner.free = (Map){0}; /* A variable belongs to one function. */
        scanner.expiring[own->items[0]->index].count = 0;
        for (uint32_t j = 0; j < own->count; j++)
            scan_block(&scanner, own->items[j]);
    }
    return scanner.slots;
}
