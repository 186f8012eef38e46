/* Value numbering. The builder does the work; this pass adds what concerns blocks: parameters that always get
 * the same argument, and exits that can be simpler. */
#include "ir/flow.h"
#include "passes/passes.h"

/* The one value other than itself that reaches the parameter, or NULL. Only a constant crosses a call. */
static IrValue *only_argument(const IrBlock *block, uint32_t index)
{
    IrValue *only = NULL;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        IrValue *argument = ir_resolve(block->predecessors[i]->arguments.items[index]);
        if (argument == block->parameters.items[index] || argument == only)
            continue;
        if (only)
            return NULL;
        only = argument;
    }
    return only && only->block && ir_is_across_call(block) ? NULL : only;
}

static bool is_replaced(const void *state, const IrValue *parameter)
{
    (void)state;
    return parameter->replacement;
}

static bool prune_parameters(IrBlock *block)
{
    bool changed = false;
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        block->parameters.items[i]->replacement = only_argument(block, i);
        changed |= block->parameters.items[i]->replacement != NULL;
    }
    if (changed)
        ir_remove_parameters(block, is_replaced, NULL);
    return changed;
}

static void switch_to_branch(IrBuilder *builder, IrExit *exit)
{
    IrValue *is_default = ir_icmp(builder, IR_NE, exit->operand, exit->cases[0].value);
    *exit = (IrExit){.kind = EXIT_BRANCH,
                     .position = exit->position,
                     .operand = is_default,
                     .edges = exit->edges,
                     .edge_count = 2};
}

static void fold_exit(IrBuilder *builder, IrExit *exit)
{
    if (exit->kind != EXIT_BRANCH && exit->kind != EXIT_SWITCH)
        return;
    if (exit->kind == EXIT_SWITCH && exit->case_count == 1 && exit->edge_count == 2)
        switch_to_branch(builder, exit);
    IrEdge *taken = ir_taken_edge(exit, exit->operand);
    if (taken) {
        *exit = (IrExit){.kind = EXIT_JUMP, .position = exit->position, .edges = taken, .edge_count = 1};
        *(bool *)builder->state = true;
        builder->function->is_analyzed = false;
    } else if (exit->kind == EXIT_BRANCH && exit->operand->op == IR_XOR &&
               ir_is_constant(exit->operand->operands[1], 1)) {
        IrEdge first = exit->edges[0];
        exit->operand = exit->operand->operands[0];
        exit->edges[0] = exit->edges[1];
        exit->edges[1] = first;
        builder->function->is_analyzed = false;
    }
}

bool number_values(Program *program)
{
    const IrBlockList *blocks = &program->function->blocks;
    /* Pruning one parameter can make another prunable: forwards along a chain, and backwards round a loop. */
    bool pruned = false;
    IR_EACH_BLOCK (block, *blocks)
        pruned |= block->index && prune_parameters(block);
    bool changed = false;
    for (uint32_t i = blocks->count; pruned && i-- > 1;)
        changed |= prune_parameters(blocks->items[i]);

    Table known = {0};
    table_reserve(program->module->scratch, &known, program->module->value_count - program->first_value);
    ir_rewrite(program->module, program->function,
               &(IrRewrite){.state = &changed, .lower_exit = fold_exit, .known_values = &known});
    return changed;
}
