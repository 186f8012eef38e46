#include "desugar/desugar.h"

#include "desugar/assembly.h"
#include "desugar/assertions.h"
#include "desugar/bfloat.h"
#include "desugar/guesses.h"
#include "desugar/matrices.h"
#include "desugar/shifts.h"
#include "support/text.h"

typedef struct Desugarer {
    IrBuilder builder;
    Ptx *ptx;
    bool has_bfloat;
    Map used_calls; /* By id, in this function. */
    const IrValue *instruction;
    IrValue *result;
} Desugarer;

static bool is_sugar(const Desugarer *desugarer, const IrValue *instruction)
{
    return is_assembly(desugarer->builder.module, instruction) ||
           is_clamped_shift(desugarer->builder.module, instruction) || ends_hip_assertion(instruction) ||
           (desugarer->has_bfloat && is_bfloat_operation(instruction));
}

static void restate(void *state)
{
    Desugarer *desugarer = state;
    const IrValue *instruction = desugarer->instruction;
    IrBuilder *builder = &desugarer->builder;
    if (is_assembly(builder->module, instruction))
        desugarer->result = restate_assembly(builder, desugarer->ptx, instruction);
    else if (ends_hip_assertion(instruction))
        desugarer->result = restate_hip_assertion(builder, instruction);
    else if (is_clamped_shift(builder->module, instruction))
        desugarer->result = restate_clamped_shift(builder, instruction);
    else
        desugarer->result = restate_bfloat(builder, instruction);
}

/* A failure takes back what had been built, and only matters if an entry gets there. LLVM keeps all of CUDA's
 * asm statements, since they are convergent, so it is left to this to drop an idle one. */
static IrValue *restate_or_refuse(Desugarer *desugarer, const IrValue *instruction)
{
    IrBuilder *builder = &desugarer->builder;
    Context *context = builder->module->context;
    IrBlock *block = builder->block;
    IrBlock before = *block;
    uint32_t block_count = builder->function->blocks.count;
    desugarer->instruction = instruction;
    builder->position = instruction->position;
    if (context_try(context, restate, desugarer))
        return desugarer->result;

    const char *reason = text_format(builder->module->arena, "%s", context->failure);
    if (context->is_fatal)
        fail_at(context, context->failure_position, "%s", reason);
    *block = before;
    builder->block = block;
    builder->float_flags = 0;
    builder->function->blocks.count = block_count;
    if (assembly_is_pure(instruction) && !map_get(&desugarer->used_calls, instruction->id))
        return NULL;
    return ir_emit(builder, (IrValue){.op = IR_UNSUPPORTED, .type = instruction->type, .text = reason});
}

static void desugar_block(Desugarer *desugarer, IrBlock *block)
{
    IrBuilder *builder = &desugarer->builder;
    IrValue *next = ir_block_empty(block);
    IrExit exit = block->exit;
    builder->block = block;
    while (next) {
        IrValue *instruction = next;
        next = next->next;
        if (!is_sugar(desugarer, instruction)) {
            ir_block_append(builder->block, instruction);
            continue;
        }
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            instruction->operands[i] = ir_resolve(instruction->operands[i]);
        IrValue *result = restate_or_refuse(desugarer, instruction);
        if (result == instruction) /* Unreachable code may use its own result. */
            result = source_undefined(builder, instruction->type);
        if (result && result->block && !result->name)
            result->name = instruction->name;
        instruction->replacement = result;
    }
    builder->block->exit = exit;
}

static bool has_sugar(const Desugarer *desugarer, const IrFunction *function)
{
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        IR_EACH_INSTRUCTION (instruction, function->blocks.items[i]) {
            if (is_sugar(desugarer, instruction))
                return true;
        }
    }
    return false;
}

/* Tables over one function's values count on their ids lying together. */
static void renumber(IrModule *module, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->parameters.count; i++)
        block->parameters.items[i]->id = module->value_count++;
    IR_EACH_INSTRUCTION (instruction, block)
        instruction->id = module->value_count++;
}

static void note_use(void *state, IrValue **use, IrBlock *block)
{
    Desugarer *desugarer = state;
    if ((*use)->op == IR_CALL)
        *map_place(desugarer->builder.module->scratch, &desugarer->used_calls, (*use)->id) = block;
}

static void desugar_function(Desugarer *desugarer, IrFunction *function)
{
    desugarer->used_calls = (Map){0};
    for (uint32_t i = 0; i < function->blocks.count; i++)
        ir_visit_uses(function->blocks.items[i], note_use, desugarer);
    desugarer->builder.function = function;
    ptx_begin_function(desugarer->ptx);
    for (uint32_t i = 0, count = function->blocks.count; i < count; i++)
        desugar_block(desugarer, function->blocks.items[i]);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        ir_resolve_uses(function->blocks.items[i]);
        renumber(desugarer->builder.module, function->blocks.items[i]);
    }
}

void desugar_module(IrModule *module, bool has_bfloat)
{
    Desugarer desugarer = {.builder = source_builder(module), .has_bfloat = has_bfloat};
    desugarer.ptx = ptx_create(&desugarer.builder, assembly_passes_carries(module));
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        IrFunction *function = module->symbols.items[i]->function;
        if (function && has_sugar(&desugarer, function))
            desugar_function(&desugarer, function);
        define_matrix_operation(&desugarer.builder, module->symbols.items[i]);
        if (function)
            make_first_guesses_atomic(module, function);
        arena_reset(module->scratch);
    }
}
