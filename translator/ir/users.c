#include "ir/users.h"

typedef struct Finder {
    Arena *scratch;
    bool (*is_wanted)(const IrValue *user);
    IrUsers users;
} Finder;

static void add_use(Finder *finder, const IrValue *value, IrValue *user)
{
    if (!value->block || (finder->is_wanted && !finder->is_wanted(user)))
        return;
    IrUse *use = NEW(finder->scratch, IrUse);
    *use = (IrUse){user, finder->users.by_id[value->id]};
    finder->users.by_id[value->id] = use;
}

static void add_uses(Finder *finder, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            add_use(finder, instruction->operands[i], instruction);
    }
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const IrEdge *edge = &block->exit.edges[i];
        for (uint32_t j = 0; j < edge->arguments.count; j++)
            add_use(finder, edge->arguments.items[j], edge->target->parameters.items[j]);
    }
}

IrUsers ir_find_users(IrModule *module, const IrFunction *function, bool (*is_wanted)(const IrValue *user))
{
    Finder finder = {
        module->scratch, is_wanted, {NEW_ARRAY(module->scratch, const IrUse *, module->value_count)}};
    IR_EACH_BLOCK (block, function->blocks)
        add_uses(&finder, block);
    return finder.users;
}
