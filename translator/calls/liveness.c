/* One value at a time, backwards from its uses to its definition: the path exploration of Brandner and
 * others, "Computing Liveness Sets for SSA-Form Programs" (2011). */
#include "calls/liveness.h"

typedef struct Explorer {
    Arena *scratch;
    IrValueList values;    /* Those that are used outside their own block. */
    IrBlockList *users;    /* By id: the blocks in which each of those is still to be marked live. */
    const IrValue **marks; /* By block: the last value that was found live at its top. */
    IrValueList *across;
} Explorer;

static void note_use(void *state, IrValue **use, IrBlock *block)
{
    Explorer *explorer = state;
    if (!(*use)->block || (*use)->block == block)
        return;
    IrBlockList *users = &explorer->users[(*use)->id];
    if (!users->count)
        LIST_PUSH(explorer->scratch, explorer->values, *use);
    LIST_PUSH(explorer->scratch, *users, block);
}

static void explore(Explorer *explorer, IrValue *value)
{
    IrBlockList *waiting = &explorer->users[value->id];
    while (waiting->count) {
        const IrBlock *block = LIST_POP(*waiting);
        if (block == value->block || explorer->marks[block->index] == value)
            continue;
        explorer->marks[block->index] = value;
        if (block->call && block->call->exit.is_recursive)
            LIST_PUSH(explorer->scratch, explorer->across[block->call->index], value);
        if (block->call)
            LIST_PUSH(explorer->scratch, *waiting, block->call);
        for (uint32_t i = 0; !block->call && i < block->predecessor_count; i++)
            LIST_PUSH(explorer->scratch, *waiting, block->predecessors[i]->source);
    }
}

IrValueList *find_values_across_recursion(const Program *program, const Bodies *bodies)
{
    Arena *scratch = program->module->scratch;
    const IrBlockList *blocks = &program->function->blocks;
    Explorer explorer = {.scratch = scratch,
                         .users = NEW_ARRAY(scratch, IrBlockList, program->module->value_count),
                         .marks = NEW_ARRAY(scratch, const IrValue *, blocks->count),
                         .across = NEW_ARRAY(scratch, IrValueList, blocks->count)};
    for (uint32_t i = 0; i < blocks->count; i++) {
        if (bodies->by_block[i]->calls_recursively)
            ir_visit_uses(blocks->items[i], note_use, &explorer);
    }
    for (uint32_t i = 0; i < explorer.values.count; i++)
        explore(&explorer, explorer.values.items[i]);
    return explorer.across;
}
