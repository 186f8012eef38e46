/* Replaces a load by what was last stored there or loaded from there, and drops a store of that same value.
 * What is known at the end of a block goes on to its successors, and through a join if every way there knows
 * it. Nothing is known at a loop's header. */
#include "ir/flow.h"
#include "passes/passes.h"
#include "passes/places.h"

enum { MOST_KNOWN = 32 };

typedef struct Known {
    Place place;
    IrValue *value;
} Known;

/* The oldest comes first. */
typedef struct Knowledge {
    Known *items;
    uint32_t count;
} Knowledge;

static IrValue *find(const Knowledge *knowledge, Place place, const IrType *type)
{
    for (uint32_t i = 0; i < knowledge->count; i++) {
        const Known *known = &knowledge->items[i];
        if (known->place.root == place.root && known->place.offset == place.offset &&
            known->value->type == type)
            return known->value;
    }
    return NULL;
}

/* A store also ends what is known of the places that it may overlap. */
static void learn(Knowledge *knowledge, Known fact, bool is_stored)
{
    uint32_t kept = 0;
    for (uint32_t i = knowledge->count == MOST_KNOWN; i < knowledge->count; i++) {
        if (!is_stored || !places_may_overlap(knowledge->items[i].place, fact.place))
            knowledge->items[kept++] = knowledge->items[i];
    }
    knowledge->items[kept] = fact;
    knowledge->count = kept + 1;
}

static bool holds_on_all_ways(const Knowledge *at_ends, const IrBlock *block, const Known *fact)
{
    for (uint32_t i = 1; i < block->predecessor_count; i++) {
        if (find(&at_ends[block->predecessors[i]->source->index], fact->place, fact->value->type) !=
            fact->value)
            return false;
    }
    return true;
}

/* A block that has not been visited knows nothing. */
static void enter(Knowledge *knowledge, const Knowledge *at_ends, const IrBlock *block)
{
    knowledge->count = 0;
    if (ir_is_across_call(block))
        return;
    const Knowledge *first = &at_ends[block->predecessors[0]->source->index];
    for (uint32_t i = 0; i < first->count; i++) {
        if (holds_on_all_ways(at_ends, block, &first->items[i]))
            knowledge->items[knowledge->count++] = first->items[i];
    }
}

/* Takes in what the instruction does to memory, and returns whether it can go. */
static bool is_redundant(Knowledge *knowledge, IrValue *instruction)
{
    if (orders_memory(instruction))
        knowledge->count = 0;
    if (!is_plain_access(instruction))
        return false;
    Place place = place_accessed(instruction);
    IrValue *known = find(knowledge, place, ir_accessed_type(instruction));
    bool is_store = instruction->op == IR_STORE;
    if (!is_store)
        instruction->replacement = known;
    if (is_store ? known == instruction->operands[1] : known != NULL)
        return true;
    learn(knowledge, (Known){place, is_store ? instruction->operands[1] : instruction}, is_store);
    return false;
}

static bool forward_in_block(Knowledge *knowledge, IrBlock *block)
{
    bool changed = false;
    IrValue *next = block->first;
    block->first = block->last = NULL;
    while (next) {
        IrValue *instruction = next;
        next = next->next;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            instruction->operands[i] = ir_resolve(instruction->operands[i]);
        if (is_redundant(knowledge, instruction))
            changed = true;
        else
            ir_block_append(block, instruction);
    }
    return changed;
}

bool forward_accesses(Program *program)
{
    Arena *scratch = program->module->scratch;
    const IrBlockList *blocks = &program->function->blocks;
    Knowledge *at_ends = NEW_ARRAY(scratch, Knowledge, blocks->count);
    Knowledge knowledge = {NEW_ARRAY(scratch, Known, MOST_KNOWN), 0};
    bool changed = false;
    for (uint32_t i = 0; i < blocks->count; i++) {
        enter(&knowledge, at_ends, blocks->items[i]);
        changed |= forward_in_block(&knowledge, blocks->items[i]);
        at_ends[i] = (Knowledge){arena_copy(scratch, knowledge.items, knowledge.count * sizeof(Known)),
                                 knowledge.count};
    }
    if (!changed)
        return false;
    for (uint32_t i = 0; i < blocks->count; i++)
        ir_resolve_uses(blocks->items[i]);
    remove_dead_code(program);
    return true;
}
