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

/* A predecessor sets the variable whichever way it then branches. That is harmless, because the block reads
 * it once, at its top, and every way in has just set it. */
static Demoted demote_block(IrBuilder *builder, IrBlock *block)
{
    Demoted demoted = {block, NEW_ARRAY(builder->module->arena, IrVariable, block->parameters.count),
                       block->parameters.count};
    for (uint32_t i = demoted.count; i-- > 0;) {
        IrValue *parameter = block->parameters.items[i];
        demoted.variables[i] = (IrVariable){.type = parameter->type, .name = parameter->name};
        parameter->op = IR_GET;
        parameter->variable = &demoted.variables[i];
        ir_block_prepend(block, parameter);
    }
    block->parameters.count = 0;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        IrEdge *edge = block->predecessors[i];
        builder->block = edge->source;
        for (uint32_t j = 0; j < demoted.count; j++)
            ir_set(builder, &demoted.variables[j], edge->arguments.items[j]);
        edge->arguments.count = 0;
    }
    return demoted;
}

DemotedList demote_parameters(Program *program)
{
    IrBuilder builder = {.module = program->module, .function = program->function};
    DemotedList demoted = {0};
    IR_EACH_BLOCK (block, program->function->blocks) {
        if (block->index && block->parameters.count)
            LIST_PUSH(program->module->scratch, demoted, demote_block(&builder, block));
    }
    return demoted;
}
