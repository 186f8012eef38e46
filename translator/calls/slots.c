/* Once calls go through a hub, a driver cannot tell which return follows which call. It must take every
 * variable to be live all round the hub's loop, so their number counts. This is the linear scan of Poletto
 * and Sarkar, "Linear Scan Register Allocation" (1999), by whole blocks: a spilled value is set at the end of
 * its own block, and read at the top of those that use it. */
#include "calls/slots.h"

#include "calls/stretches.h"
#include "ir/flow.h"
#include "support/number.h"

typedef LIST(IrVariable *) VariableList;

/* The blocks from the target of retreating edges to the last of their sources, by their indices. */
typedef struct Cycle {
    uint32_t first, last;
} Cycle;

typedef struct Scanner {
    IrModule *module;
    Slots slots;
    uint32_t *last_use;    /* By id: the index of a block, or 0 if no other block uses it. */
    IrValueList *expiring; /* By block: the values that may be dead once it has read them. */
    Map spare;             /* By type: a VariableList. */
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

static VariableList *spare_slots(Scanner *scanner, const IrType *type)
{
    Arena *scratch = scanner->module->scratch;
    void **place = map_place(scratch, &scanner->spare, (uintptr_t)type);
    return *place = *place ? *place : NEW(scratch, VariableList);
}

static void allocate(Scanner *scanner, IrValue *value)
{
    uint32_t last_use = scanner->last_use[value->id];
    if (!last_use)
        return;
    VariableList *spare = spare_slots(scanner, value->type);
    scanner->slots.by_id[value->id] =
        spare->count ? LIST_POP(*spare) : ir_variable_create(scanner->module, value->type, "slot");
    LIST_PUSH(scanner->module->scratch, scanner->expiring[last_use], value);
}

/* A value that was made before a cycle is needed again on its next trip. */
static void expire(Scanner *scanner, IrValue *value, const IrBlock *block)
{
    Arena *scratch = scanner->module->scratch;
    uint32_t end = block->index;
    for (uint32_t i = 0; i < scanner->cycles.count; i++) {
        if (scanner->cycles.items[i].first > value->block->index)
            end = MAXIMUM(end, scanner->cycles.items[i].last + 1);
    }
    if (end > block->index) {
        LIST_PUSH(scratch, scanner->expiring[end], value);
        return;
    }
    VariableList *spare = spare_slots(scanner, value->type);
    LIST_PUSH(scratch, *spare, scanner->slots.by_id[value->id]);
}

static void update_cycles(Scanner *scanner, const IrBlock *block)
{
    while (scanner->cycles.count && LIST_LAST(scanner->cycles).last < block->index)
        scanner->cycles.count--;
    Cycle cycle = {.first = block->index};
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        if (ir_is_retreating(block->predecessors[i]))
            cycle.last = MAXIMUM(cycle.last, block->predecessors[i]->source->index);
    }
    if (cycle.last)
        LIST_PUSH(scanner->module->scratch, scanner->cycles, cycle);
}

static void scan_block(Scanner *scanner, const IrBlock *block)
{
    update_cycles(scanner, block);
    const IrValueList *expiring = &scanner->expiring[block->index];
    for (uint32_t i = 0; i < expiring->count; i++)
        expire(scanner, expiring->items[i], block);
    for (uint32_t i = 0; i < block->parameters.count; i++)
        allocate(scanner, block->parameters.items[i]);
    IR_EACH_INSTRUCTION (instruction, block)
        allocate(scanner, instruction);
}

/* The structurizer follows values through variables to find waits and uneven barriers, and takes all that one
 * variable holds for one value. So a function that may have those gets no slots. */
static void scan_body(Scanner *scanner, const IrBlockList *blocks)
{
    IR_EACH_BLOCK (block, *blocks) {
        if (block_involves_others(block))
            return;
    }
    /* A variable belongs to one function, so forget what the last one had freed or was about to. */
    scanner->spare = (Map){0};
    scanner->expiring[blocks->items[0]->index].count = 0;
    IR_EACH_BLOCK (block, *blocks)
        scan_block(scanner, block);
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
    IR_EACH_BLOCK (block, *blocks)
        ir_visit_uses(block, note_use, &scanner);
    for (uint32_t i = 0; i < bodies->all.count; i++)
        scan_body(&scanner, &bodies->all.items[i]->blocks);
    return scanner.slots;
}
