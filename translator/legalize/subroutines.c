#include "legalize/subroutines.h"

#include "support/text.h"

typedef struct Subroutine {
    IrLowering *lowering;
    IrValue model; /* The operation on the parameters. */
    IrBlock *start, *leave;
    IrValue *result;
    LIST(IrEdge) returns;
    uint64_t size;
} Subroutine;

static bool serves(const Subroutine *subroutine, const IrValue *instruction, IrLowering *lowering)
{
    const IrValue *model = &subroutine->model;
    bool is_same = subroutine->lowering == lowering && model->op == instruction->op &&
                   model->variant == instruction->variant && model->type == instruction->type;
    for (uint32_t i = 0; is_same && i < model->operand_count; i++)
        is_same = model->operands[i]->type == instruction->operands[i]->type;
    return is_same;
}

static Subroutine *build(IrBuilder builder, const IrValue *instruction, IrLowering *lowering)
{
    IrModule *module = builder.module;
    IrBlock *start = builder.block = ir_new_block(&builder);
    start->name = text_format(module->arena, "%s.%s", ir_ops[instruction->op].text,
                              ir_type_name(module->scratch, instruction->operands[0]->type));
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        ir_block_add_parameter(module, start, instruction->operands[i]->type);
    Subroutine *subroutine = NEW(module->scratch, Subroutine);
    *subroutine = (Subroutine){.lowering = lowering,
                               .model = {.op = instruction->op,
                                         .variant = instruction->variant,
                                         .type = instruction->type,
                                         .operands = start->parameters.items,
                                         .operand_count = instruction->operand_count},
                               .start = start};
    builder.float_flags = 0;
    IrValue *result = lowering(&builder, &subroutine->model);
    subroutine->leave = ir_new_block(&builder);
    subroutine->result = ir_block_add_parameter(module, subroutine->leave, result->type);
    ir_jump(&builder, subroutine->leave, 1, &result);
    return subroutine;
}

static Subroutine *find_or_build(IrBuilder *builder, Subroutines *subroutines, const IrValue *instruction,
                                 IrLowering *lowering)
{
    for (uint32_t i = 0; i < subroutines->built.count; i++) {
        if (serves(subroutines->built.items[i], instruction, lowering)) {
            subroutines->repeated += subroutines->built.items[i]->size;
            return subroutines->built.items[i];
        }
    }
    uint64_t work_before = subroutines_work(subroutines);
    Subroutine *subroutine = build(*builder, instruction, lowering);
    subroutine->size = subroutines_work(subroutines) - work_before;
    LIST_PUSH(builder->module->scratch, subroutines->built, subroutine);
    subroutines->program->has_subroutines = true;
    return subroutine;
}

IrValue *call_subroutine(IrBuilder *builder, Subroutines *subroutines, const IrValue *instruction,
                         IrLowering *lowering)
{
    if (subroutines->program->inlines_all)
        return lowering(builder, instruction);
    Subroutine *subroutine = find_or_build(builder, subroutines, instruction, lowering);
    IrBlock *resume = ir_new_block(builder);
    ir_jump(builder, subroutine->start, instruction->operand_count, instruction->operands);
    builder->block->exit.kind = EXIT_CALL;
    builder->block->exit.resume = resume;

    IrEdge back = {.target = resume};
    ir_pass(builder, &back, subroutine->result);
    LIST_PUSH(builder->module->arena, subroutine->returns, back);
    subroutine->leave->exit = (IrExit){
        .kind = EXIT_LEAVE, .edges = subroutine->returns.items, .edge_count = subroutine->returns.count};
    builder->block = resume;
    return ir_block_add_parameter(builder->module, resume, instruction->type);
}
