#include "structure/loosen.h"

IrBlock *isolate_return(IrBuilder *builder)
{
    const IrBlockList *blocks = &builder->function->blocks;
    for (uint32_t i = 0; i < blocks->count; i++) {
        IrBlock *block = builder->block = blocks->items[i];
        if (block->exit.kind != EXIT_RETURN)
            continue;
        if (i && !block->first && !block->parameters.count)
            return block;
        IrBlock *end = ir_new_block(builder);
        ir_jump(builder, end, 0, NULL);
        builder->block = end;
        ir_end(builder, EXIT_RETURN);
        return end;
    }
    return NULL;
}

static Demoted demote_block(IrModule *module, IrBlock *block)
{
    Demoted demoted = {block, NEW_ARRAY(module->arena, IrVariable, block->parameters.count),
                       block->parameters.count};
    for (uint32_t i = demoted.count; i-- > 0;) {
        IrValue *parameter = block->parameters.items[i];
        demoted.variables[i] = (IrVariable){.type = parameter->type, .name = parameter->name};
        parameter->op = IR_GET;
        parameter->variable = &demoted.variables[i];
        ir_block_prepend(block, parameter);
    }
    block->parameters.count = 0;
    return demoted;
}

/* The block sets the variables whichever way it then branches. That is harmless, because a target reads each
 * once, at its top, and every way in has just set it. */
static void demote_arguments(IrBuilder *builder, IrVariable *const *variables)
{
    const IrExit *exit = &builder->block->exit;
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        IrEdge *edge = &exit->edges[i];
        for (uint32_t j = 0; j < edge->arguments.count; j++)
            ir_set(builder, &variables[edge->target->index][j], edge->arguments.items[j]);
        edge->arguments.count = 0;
    }
}

DemotedList demote_parameters(Program *program)
{
    IrModule *module = program->module;
    IrBuilder builder = {.module = module, .function = program->function};
    const IrBlockList *blocks = &program->function->blocks;
    IrVariable **variables = NEW_ARRAY(module->scratch, IrVariable *, blocks->count); /* By block. */
    DemotedList demoted = {0};
    IR_EACH_BLOCK (block, *blocks) {
        if (!block->index || !block->parameters.count)
            continue;
        LIST_PUSH(module->scratch, demoted, demote_block(module, block));
        variables[block->index] = LIST_LAST(demoted).variables;
    }
    IR_EACH_BLOCK (block, *blocks) {
        builder.block = block;
        demote_arguments(&builder, variables);
    }
    return demoted;
}
