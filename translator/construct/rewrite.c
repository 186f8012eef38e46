#include "construct/rewrite.h"

#include "ir/flow.h"

typedef struct Rewriter {
    IrBuilder builder;
    const IrRewrite *rewrite;
    IrValueList *old_parameters; /* By block; empty unless one of them splits. */
} Rewriter;

static void replace(IrValue *old, IrValue *result)
{
    if (result == old)
        return;
    old->replacement = result;
    if (result->block && !result->name)
        result->name = old->name;
}

static void set_aside_parameters(Rewriter *rewriter, IrBlock *block)
{
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        if (rewriter->rewrite->splits(&rewriter->builder, block->parameters.items[i])) {
            rewriter->old_parameters[block->index] = block->parameters;
            block->parameters = (IrValueList){0};
        }
    }
}

static void rewrite_parameters(Rewriter *rewriter, IrBlock *block)
{
    IrBuilder *builder = &rewriter->builder;
    const IrValueList *old = &rewriter->old_parameters[block->index];
    LIST_RESERVE(builder->module->arena, block->parameters, old->count);
    for (uint32_t i = 0; i < old->count; i++) {
        IrValue *parameter = old->items[i];
        uint32_t first = block->parameters.count;
        builder->position = parameter->position;
        if (rewriter->rewrite->splits(builder, parameter)) {
            replace(parameter, rewriter->rewrite->split_parameter(builder, parameter));
        } else {
            parameter->parameter_index = first;
            LIST_PUSH(builder->module->arena, block->parameters, parameter);
        }
        if (block->parameters.count == first + 1)
            block->parameters.items[first]->name = parameter->name;
    }
}

static void rewrite_arguments(Rewriter *rewriter, IrEdge *edge)
{
    IrValueList arguments = edge->arguments;
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i] = ir_resolve(arguments.items[i]);
    const IrValueList *old = rewriter->old_parameters ? &rewriter->old_parameters[edge->target->index] : NULL;
    if (!old || !old->count)
        return;
    edge->arguments = (IrValueList){0};
    LIST_RESERVE(rewriter->builder.module->arena, edge->arguments, old->count);
    for (uint32_t i = 0; i < old->count; i++) {
        if (rewriter->rewrite->splits(&rewriter->builder, old->items[i]))
            rewriter->rewrite->split_argument(&rewriter->builder, old->items[i], arguments.items[i], edge);
        else
            ir_pass(&rewriter->builder, edge, arguments.items[i]);
    }
}

static void rewrite_block(Rewriter *rewriter, IrBlock *block)
{
    IrBuilder *builder = &rewriter->builder;
    IrValue *next = ir_block_empty(block);
    IrExit exit = block->exit;
    builder->block = block;
    if (block == block->start && rewriter->rewrite->begin)
        rewriter->rewrite->begin(builder);
    if (rewriter->old_parameters)
        rewrite_parameters(rewriter, block);

    while (next) {
        IrValue *instruction = next;
        next = ir_walk_past(next);
        ir_resolve_operands(instruction);
        builder->position = instruction->position;
        builder->float_flags = instruction->flags & FLAGS_FAST;
        replace(instruction, ir_emit_again(builder, instruction));
    }

    builder->position = exit.position;
    builder->float_flags = 0;
    if (exit.operand)
        exit.operand = ir_resolve(exit.operand);
    for (uint32_t i = 0; i < exit.edge_count; i++)
        rewrite_arguments(rewriter, &exit.edges[i]);
    if (rewriter->rewrite->lower_exit)
        rewriter->rewrite->lower_exit(builder, &exit);
    builder->block->exit = exit;
}

void ir_rewrite(IrModule *module, IrFunction *function, const IrRewrite *rewrite)
{
    Rewriter rewriter = {.rewrite = rewrite};
    rewriter.builder = (IrBuilder){.module = module,
                                   .function = function,
                                   .lower = rewrite->lower,
                                   .state = rewrite->state,
                                   .known_values = rewrite->known_values};
    IrBlockList order = ir_dominator_order(module, function);
    if (rewrite->splits) {
        rewriter.old_parameters = NEW_ARRAY(module->scratch, IrValueList, order.count);
        IR_EACH_BLOCK (block, order)
            set_aside_parameters(&rewriter, block);
    }
    IR_EACH_BLOCK (block, order)
        rewrite_block(&rewriter, block);
}

static bool passes(const IrValue *value, bool (*test)(const IrValue *value), IrTargetTest *target_test,
                   Target target)
{
    return test ? test(value) : target_test(target, value);
}

static bool any_value(const IrFunction *function, bool (*test)(const IrValue *value),
                      IrTargetTest *target_test, Target target)
{
    IR_EACH_BLOCK (block, function->blocks) {
        for (uint32_t i = 0; i < block->parameters.count; i++) {
            if (passes(block->parameters.items[i], test, target_test, target))
                return true;
        }
        IR_EACH_INSTRUCTION (instruction, block) {
            if (passes(instruction, test, target_test, target))
                return true;
        }
    }
    return false;
}

bool ir_any_value(const IrFunction *function, bool (*test)(const IrValue *value))
{
    return any_value(function, test, NULL, (Target){0});
}

bool ir_any_value_for(Target target, const IrFunction *function, IrTargetTest *test)
{
    return any_value(function, NULL, test, target);
}
