#include "structure/barriers.h"

#include "ir/flow.h"

enum { SEARCH_DEPTH = 5 };
enum { IN_LOOP = 1, HAS_BARRIER = 2, BEFORE_BARRIERS = 4, REACHES_BARRIER = 8 };

bool has_barrier(const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        if (instruction->op == IR_BARRIER)
            return true;
    }
    return false;
}

/* The only parameters that count are those of a simple loop's header, as the header itself sees them. */
static bool is_uniform(const IrValue *value, const IrBlock *user, const IrValue *assumed, int depth)
{
    if (!value->block || value == assumed)
        return true;
    if (!depth--)
        return false;
    if (value->op == IR_SYSTEM_VALUE)
        return value->variant != SYSTEM_GLOBAL_ID && value->variant != SYSTEM_LOCAL_ID;
    if (value->op == IR_PARAMETER) {
        IrEdge *const *edges = user->predecessors;
        return value->block == user && user->predecessor_count == 2 &&
               ir_is_retreating(edges[0]) != ir_is_retreating(edges[1]) &&
               is_uniform(edges[0]->arguments.items[value->bits], user, value, depth) &&
               is_uniform(edges[1]->arguments.items[value->bits], user, value, depth);
    }
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (!is_uniform(value->operands[i], user, assumed, depth))
            return false;
    }
    return ir_has(value, OP_PURE);
}

void find_uniform_exits(const IrFunction *function)
{
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        IrBlock *block = function->blocks.items[i];
        ir_number_parameters(block);
        block->has_uniform_exit =
            !block->exit.operand || is_uniform(block->exit.operand, block, NULL, SEARCH_DEPTH);
    }
}

/* Carries BEFORE_BARRIERS forwards and REACHES_BARRIER backwards over the block's edges, within one trip. */
static bool spread_marks(const IrBlock *block, const IrBlock *header, uint8_t *marks)
{
    bool changed = false;
    uint8_t *here = &marks[block->index];
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        uint8_t *there = &marks[block->exit.edges[i].target->index];
        if (!*there || block->exit.edges[i].target == header)
            continue;
        uint8_t forwards = *here & HAS_BARRIER ? 0 : *here & BEFORE_BARRIERS & ~*there;
        uint8_t backwards = *there & REACHES_BARRIER & ~*here;
        *there |= forwards;
        *here |= backwards;
        changed |= forwards || backwards;
    }
    return changed;
}

static bool chooses_barrier(const IrBlock *block, const IrBlock *header, const uint8_t *marks)
{
    bool leads[2] = {false, false};
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const IrBlock *target = block->exit.edges[i].target;
        if (marks[target->index])
            leads[target != header && marks[target->index] & REACHES_BARRIER] = true;
    }
    bool is_before = (marks[block->index] & (BEFORE_BARRIERS | HAS_BARRIER)) == BEFORE_BARRIERS;
    return is_before && leads[0] && leads[1] && !block->has_uniform_exit;
}

bool may_skip_barrier(IrBlockList blocks, const IrBlock *header, uint8_t *marks)
{
    for (uint32_t i = 0; i < blocks.count; i++)
        marks[blocks.items[i]->index] =
            has_barrier(blocks.items[i]) ? IN_LOOP | HAS_BARRIER | REACHES_BARRIER : IN_LOOP;
    marks[header->index] |= BEFORE_BARRIERS;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < blocks.count; i++) {
            changed |= spread_marks(blocks.items[i], header, marks);
            changed |= spread_marks(blocks.items[blocks.count - 1 - i], header, marks);
        }
    }
    bool may_skip = false;
    for (uint32_t i = 0; i < blocks.count; i++)
        may_skip |= chooses_barrier(blocks.items[i], header, marks);
    for (uint32_t i = 0; i < blocks.count; i++)
        marks[blocks.items[i]->index] = 0;
    return may_skip;
}
