#include "desugar/desugar.h"

#include "desugar/amd_arithmetic.h"
#include "desugar/assembly.h"
#include "desugar/assertions.h"
#include "desugar/bfloat.h"
#include "desugar/guesses.h"
#include "desugar/matrices.h"
#include "desugar/shifts.h"
#include "resources/resources.h"
#include "support/text.h"

typedef enum Sugar {
    SUGAR_NONE,
    SUGAR_ASSEMBLY,
    SUGAR_RESOURCE,
    SUGAR_ASSERTION,
    SUGAR_SHIFT,
    SUGAR_AMD,
    SUGAR_BFLOAT,
    SUGAR_COUNT
} Sugar;

typedef struct Desugarer {
    IrBuilder builder;
    Ptx *ptx;
    bool has_bfloat;
    ResourcePlan resources; /* For this function. */
    Map used_calls;         /* By id, in this function. */
    const IrValue *instruction;
    Sugar sugar;
    IrValue *result;
} Desugarer;

static Sugar sugar_of(const Desugarer *desugarer, const IrValue *instruction)
{
    IrModule *module = desugarer->builder.module;
    if (is_assembly(module, instruction))
        return SUGAR_ASSEMBLY;
    if (is_resource_operation(&desugarer->resources, instruction))
        return SUGAR_RESOURCE;
    if (ends_hip_assertion(instruction))
        return SUGAR_ASSERTION;
    if (is_clamped_shift(module, instruction))
        return SUGAR_SHIFT;
    if (is_amd_arithmetic(instruction))
        return SUGAR_AMD;
    return desugarer->has_bfloat && is_bfloat_operation(instruction) ? SUGAR_BFLOAT : SUGAR_NONE;
}

static void restate(void *state)
{
    static IrLowering *const restaters[SUGAR_COUNT] = {[SUGAR_ASSERTION] = restate_hip_assertion,
                                                       [SUGAR_SHIFT] = restate_clamped_shift,
                                                       [SUGAR_AMD] = restate_amd_arithmetic,
                                                       [SUGAR_BFLOAT] = restate_bfloat};
    Desugarer *desugarer = state;
    const IrValue *instruction = desugarer->instruction;
    IrBuilder *builder = &desugarer->builder;
    Sugar sugar = desugarer->sugar;
    if (sugar == SUGAR_ASSEMBLY)
        desugarer->result = restate_assembly(builder, desugarer->ptx, instruction);
    else if (sugar == SUGAR_RESOURCE)
        desugarer->result = restate_resource_operation(builder, &desugarer->resources, instruction);
    else
        desugarer->result = restaters[sugar](builder, instruction);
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
        desugarer->sugar = sugar_of(desugarer, instruction);
        if (!desugarer->sugar) {
            ir_block_append(builder->block, instruction);
            continue;
        }
        ir_resolve_operands(instruction);
        IrValue *result = restate_or_refuse(desugarer, instruction);
        if (result == instruction) /* Unreachable code may use its own result. */
            result = ir_undefined(builder->module, instruction->type);
        if (result && result->block && !result->name)
            result->name = instruction->name;
        instruction->replacement = result;
    }
    builder->block->exit = exit;
}

static bool has_sugar(const Desugarer *desugarer, const IrFunction *function)
{
    IR_EACH_BLOCK (block, function->blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (sugar_of(desugarer, instruction))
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
    IR_EACH_BLOCK (block, function->blocks)
        ir_visit_uses(block, note_use, desugarer);
    desugarer->builder.function = function;
    ptx_begin_function(desugarer->ptx);
    for (uint32_t i = 0, count = function->blocks.count; i < count; i++)
        desugar_block(desugarer, function->blocks.items[i]);
    IR_EACH_BLOCK (block, function->blocks) {
        ir_resolve_uses(block);
        renumber(desugarer->builder.module, block);
    }
}

/* Mesa declares a shader's work-group memory with its true size, and aligns it so as to be the only one. */
static void define_shader_memory(IrModule *module, IrSymbol *variable)
{
    enum { WHOLE_MEMORY_ALIGNMENT = 65536, USUAL_ALIGNMENT = 16 };
    if (variable->address_space != ADDRESS_SPACE_WORKGROUP || variable->alignment != WHOLE_MEMORY_ALIGNMENT ||
        ir_is_defined(variable) || !variable->type || !variable->type->size)
        return;
    variable->initializer = ir_undefined(module, variable->type);
    variable->alignment = USUAL_ALIGNMENT;
}

void desugar_module(IrModule *module, bool has_bfloat)
{
    Desugarer desugarer = {.builder = source_builder(module), .has_bfloat = has_bfloat};
    desugarer.ptx = ptx_create(&desugarer.builder, assembly_passes_carries(module));
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        IrFunction *function = module->symbols.items[i]->function;
        if (function)
            desugarer.resources = plan_resources(module, module->symbols.items[i]);
        else
            define_shader_memory(module, module->symbols.items[i]);
        if (function && has_sugar(&desugarer, function))
            desugar_function(&desugarer, function);
        define_matrix_operation(&desugarer.builder, module->symbols.items[i]);
        if (function)
            make_first_guesses_atomic(module, function);
        arena_reset(module->scratch);
    }
}
