/* Replaces a load by what was last stored there or loaded from there, and can drop a store of that value.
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

/* Learns what the instruction does to memory, and returns whether it is still needed. */
static bool take_in(Knowledge *knowledge, IrValue *instruction, bool drops_stores)
{
    if (orders_memory(instruction))
        knowledge->count = 0;
    if (!is_plain_access(instruction))
        return true;
    Place place = place_accessed(instruction);
    IrValue *known = find(knowledge, place, ir_accessed_type(instruction));
    if (instruction->op == IR_STORE) {
        if (known == instruction->operands[1])
            return !drops_stores;
        learn(knowledge, (Known){place, instruction->operands[1]}, true);
        return true;
    }
    instruction->replacement = known;
    if (!known)
        learn(knowledge, (Known){place, instruction}, false);
    return !known;
}

static bool forward_in_block(Knowledge *knowledge, IrBlock *block, bool drops_stores)
{
    bool changed = false;
    IrValue *next = ir_block_empty(block);
    while (next) {
        IrValue *instruction = next;
        next = next->next;
        ir_resolve_operands(instruction);
        if (take_in(knowledge, instruction, drops_stores))
            ir_block_append(block, instruction);
        else
            changed = true;
    }
    return changed;
}

static bool forward(Program *program, bool drops_stores)
{
    Arena *scratch = program->module->scratch;
    const IrBlockList *blocks = &program->function->blocks;
    Knowledge *at_ends = NEW_ARRAY(scratch, Knowledge, blocks->count);
    Knowledge knowledge = {NEW_ARRAY(scratch, Known, MOST_KNOWN), 0};
    bool changed = false;
    for (uint32_t i = 0; i < blocks->count; i++) {
        enter(&knowledge, at_ends, blocks->items[i]);
        changed |= forward_in_block(&knowledge, blocks->items[i], drops_stores);
        at_ends[i] = (Knowledge){arena_copy(scratch, knowledge.items, knowledge.count * sizeof(Known)),
                                 knowledge.count};
    }
    if (!changed)
        return false;
    IR_EACH_BLOCK (block, *blocks)
        ir_resolve_uses(block);
    remove_dead_code(program);
    return true;
}

bool forward_accesses(Program *program)
{
    return forward(program, false);
}

bool drop_idle_stores(Program *program)
{
    return forward(program, true);
}
