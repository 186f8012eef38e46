/* The builder's control flow. */
#include "construct/builder.h"

IrBlock *ir_new_block(IrBuilder *builder)
{
    return ir_block_create(builder->module, builder->function);
}

static IrExit *set_exit(IrBuilder *builder, IrExitKind kind, IrValue *operand, uint32_t edge_count)
{
    builder->block->exit.position = builder->position;
    return ir_block_set_exit(builder->module, builder->block, kind, operand, edge_count);
}

void ir_end(IrBuilder *builder, IrExitKind kind)
{
    set_exit(builder, kind, NULL, 0);
}

void ir_pass(IrBuilder *builder, IrEdge *edge, IrValue *argument)
{
    LIST_PUSH(builder->module->arena, edge->arguments, argument);
}

void ir_jump(IrBuilder *builder, IrBlock *target, uint32_t count, IrValue **arguments)
{
    IrEdge *edge = set_exit(builder, EXIT_JUMP, NULL, 1)->edges;
    edge->target = target;
    for (uint32_t i = 0; i < count; i++)
        ir_pass(builder, edge, arguments[i]);
}

void ir_branch(IrBuilder *builder, IrValue *condition, IrBlock *if_true, IrBlock *if_false)
{
    IrEdge *edges = set_exit(builder, EXIT_BRANCH, condition, 2)->edges;
    edges[0].target = if_true;
    edges[1].target = if_false;
}

void ir_switch(IrBuilder *builder, IrValue *selector, IrBlockList targets)
{
    if (targets.count > LIMIT_SWITCH_CASES)
        fail_at(builder->module->context, builder->position, "this needs a switch of over %d cases",
                LIMIT_SWITCH_CASES);
    IrExit *exit = targets.count > 1 ? set_exit(builder, EXIT_SWITCH, selector, targets.count)
                                     : set_exit(builder, EXIT_JUMP, NULL, 1);
    exit->cases = NEW_ARRAY(builder->module->arena, IrCase, targets.count);
    for (uint32_t i = 0; i < targets.count; i++) {
        exit->edges[i].target = targets.items[i];
        if (i)
            exit->cases[exit->case_count++] = (IrCase){ir_word(builder, i), i};
    }
}

IrBlock *ir_begin_if(IrBuilder *builder, IrValue *condition)
{
    IrBlock *body = ir_new_block(builder);
    IrBlock *join = ir_new_block(builder);
    ir_branch(builder, condition, body, join);
    builder->block = body;
    return join;
}

void ir_end_if(IrBuilder *builder, IrBlock *join)
{
    ir_jump(builder, join, 0, NULL);
    builder->block = join;
}

IrValue *ir_choose_path(IrBuilder *builder, IrValue *condition, const IrValue *instruction, IrLowering *usual,
                        IrLowering *rare)
{
    IrBlock *paths[] = {ir_new_block(builder), ir_new_block(builder)};
    IrBlock *join = ir_new_block(builder);
    ir_branch(builder, condition, paths[0], paths[1]);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        builder->block = paths[i];
        IrValue *result = (i ? rare : usual)(builder, instruction);
        ir_jump(builder, join, 1, &result);
    }
    builder->block = join;
    return ir_block_add_parameter(builder->module, join, instruction->type);
}

IrLoop ir_begin_loop(IrBuilder *builder, uint32_t count, IrValue **initial)
{
    IrLoop loop = {.header = ir_new_block(builder)};
    loop.after = ir_new_block(builder);
    for (uint32_t i = 0; i < count; i++)
        ir_block_add_parameter(builder->module, loop.header, initial[i]->type);
    loop.variables = loop.header->parameters.items;
    ir_jump(builder, loop.header, count, initial);
    builder->block = loop.header;
    return loop;
}

void ir_loop_while(IrBuilder *builder, const IrLoop *loop, IrValue *condition)
{
    IrBlock *body = ir_new_block(builder);
    ir_branch(builder, condition, body, loop->after);
    builder->block = body;
}

void ir_end_loop(IrBuilder *builder, const IrLoop *loop, IrValue **next)
{
    ir_jump(builder, loop->header, loop->header->parameters.count, next);
    builder->block = loop->after;
}
