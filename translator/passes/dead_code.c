/* Removes what no effect or branch depends on. Marking from the effects, rather than counting uses, also
 * catches parameters that only feed each other. */
#include "ir/flow.h"
#include "passes/passes.h"

typedef struct Marker {
    Arena *scratch;
    bool *is_live; /* By id. */
    IrValueList waiting;
} Marker;

static void mark(Marker *marker, IrValue *value)
{
    if (!value->block || marker->is_live[value->id])
        return;
    marker->is_live[value->id] = true;
    LIST_PUSH(marker->scratch, marker->waiting, value);
}

static void mark_operands(Marker *marker)
{
    while (marker->waiting.count) {
        const IrValue *value = LIST_POP(marker->waiting);
        for (uint32_t i = 0; i < value->operand_count; i++)
            mark(marker, value->operands[i]);
        for (uint32_t i = 0; value->op == IR_PARAMETER && i < value->block->predecessor_count; i++)
            mark(marker, ir_argument_for(value->block->predecessors[i], value));
    }
}

static bool is_dead(const void *state, const IrValue *value)
{
    return !((const Marker *)state)->is_live[value->id];
}

/* Writes only where something goes, which leaves the rest of a large function clean in the cache. */
static bool sweep(const Marker *marker, IrBlock *block)
{
    bool changed = false;
    block->last = NULL;
    for (IrValue **link = &block->first; *link;) {
        if (is_dead(marker, *link)) {
            *link = (*link)->next;
            changed = true;
        } else {
            block->last = *link;
            link = &(*link)->next;
        }
    }
    if (block->index) /* The callers of a separate function are out of sight. */
        ir_remove_parameters(block, is_dead, marker);
    return changed;
}

bool remove_dead_code(Program *program)
{
    const IrBlockList *blocks = &program->function->blocks;
    Marker marker = {program->module->scratch,
                     NEW_ARRAY(program->module->scratch, bool, program->module->value_count),
                     {0}};
    IR_EACH_BLOCK (block, *blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (ir_has(instruction, OP_EFFECT))
                mark(&marker, instruction);
        }
        if (block->exit.operand)
            mark(&marker, block->exit.operand);
        mark_operands(&marker);
    }
    bool changed = false;
    IR_EACH_BLOCK (block, *blocks)
        changed |= sweep(&marker, block);
    return changed;
}
