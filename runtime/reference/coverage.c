#include "reference/coverage.h"

#include "builtins/builtins.h"

static void add_site(Arena *arena, Sites *sites, const void *key, Site site)
{
    *map_place(arena, &sites->numbers, (uintptr_t)key) =
        arena_copy(arena, &sites->all.count, sizeof(uint32_t));
    LIST_PUSH(arena, sites->all, site);
}

static bool is_telling_number(const IrValue *instruction)
{
    IrOp op = instruction->op;
    if (op != IR_CALL)
        return (op == IR_AND || op == IR_OR || op == IR_SELECT) && instruction->type->bits == 1;
    Builtin builtin = builtin_of(instruction);
    return builtin.id == BUILTIN_SYSTEM_VALUE && builtin.variant == SYSTEM_GROUP_ID;
}

static void add_instruction(Arena *arena, Sites *sites, const IrValue *instruction)
{
    bool compares = instruction->op == IR_ICMP || instruction->op == IR_FCMP;
    Site site = {compares ? SITE_COMPARISON : SITE_NUMBER, instruction->block, instruction, NULL,
                 sites->all.count};
    if (compares ? ir_scalar_bits(instruction->operands[0]->type) <= 64 : is_telling_number(instruction))
        add_site(arena, sites, instruction, site);
}

static void add_edges(Arena *arena, Sites *sites, const IrExit *exit)
{
    uint32_t first = sites->all.count;
    for (uint32_t i = 0; i < exit->edge_count; i++)
        add_site(arena, sites, &exit->edges[i],
                 (Site){SITE_WAY_IN, exit->edges[i].target, exit->operand, NULL, first});
    for (uint32_t i = 0; i < exit->case_count; i++)
        sites->all.items[first + exit->cases[i].edge].label = exit->cases[i].value;
}

const Sites *coverage_find_sites(Arena *arena, const Entry *entry)
{
    Sites *sites = NEW(arena, Sites);
    for (uint32_t i = 0; i < entry->functions.count; i++) {
        const IrFunction *function = entry->functions.items[i]->function;
        add_site(arena, sites, function,
                 (Site){SITE_WAY_IN, function->blocks.items[0], .sample = sites->all.count});
        for (uint32_t j = 0; j < function->blocks.count; j++) {
            IR_EACH_INSTRUCTION (instruction, function->blocks.items[j])
                add_instruction(arena, sites, instruction);
            add_edges(arena, sites, &function->blocks.items[j]->exit);
        }
    }
    return sites;
}
