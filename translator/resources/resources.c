#include "resources/resources.h"

#include <string.h>

#include "builtins/handles.h"
#include "entry/shader.h"
#include "support/demangle.h"
#include "support/text.h"

static const char *undefined_callee(const IrValue *instruction)
{
    const IrSymbol *callee = instruction->op == IR_CALL ? ir_direct_callee(instruction) : NULL;
    return callee && !ir_is_defined(callee) ? callee->name : NULL;
}

const char *amd_intrinsic_name(const IrValue *instruction)
{
    const char *name = undefined_callee(instruction);
    return name && amd_take(&name, "llvm") && (amd_take(&name, "amdgcn") || amd_take(&name, "SI")) ? name
                                                                                                   : NULL;
}

bool amd_take(const char **name, const char *word)
{
    const char *rest = text_after(*name, word);
    if (!rest || (*rest && *rest != '.'))
        return false;
    *name = rest + (*rest == '.');
    return true;
}

int amd_take_atomic(const char **name)
{
    static const struct {
        const char *word;
        int operation;
    } operations[] = {
        {"swap", ATOMIC_EXCHANGE},
        {"cmpswap", TEXEL_COMPARE_EXCHANGE},
        {"add", ATOMIC_ADD},
        {"sub.clamp", ATOMIC_SUB_SATURATE},
        {"sub", ATOMIC_SUB},
        {"smin", ATOMIC_SMIN},
        {"umin", ATOMIC_UMIN},
        {"smax", ATOMIC_SMAX},
        {"umax", ATOMIC_UMAX},
        {"and", ATOMIC_AND},
        {"or", ATOMIC_OR},
        {"xor", ATOMIC_XOR},
        {"inc", ATOMIC_INCREMENT_WRAP},
        {"dec", ATOMIC_DECREMENT_WRAP},
        {"csub", ATOMIC_SUB_SATURATE},
        {"cond.sub", ATOMIC_SUB_IF_ABLE},
        {"fadd", ATOMIC_FADD},
        {"fmin", ATOMIC_FMIN},
        {"fmax", ATOMIC_FMAX},
    };
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (amd_take(name, operations[i].word))
            return operations[i].operation;
    }
    return -1;
}

IrValue *amd_descriptor(IrBuilder *builder, IrValue *value, uint32_t words)
{
    return source_reinterpret(builder, value, ir_vector_type(builder->module, builder->module->i32, words));
}

void refuse_operands(IrBuilder *builder, const IrValue *call)
{
    fail_at(builder->module->context, builder->position,
            "%s is not supported with these arguments or this result",
            demangle_for_message(builder->module->scratch, undefined_callee(call)));
}

void site_require(const CallSite *site, bool condition)
{
    if (!condition)
        refuse_operands(site->builder, site->source);
}

IrValue *site_take(CallSite *site)
{
    site_require(site, site->taken + 1 < site->source->operand_count);
    return site->source->operands[site->taken++];
}

static bool is_constant_load(const IrValue *call, const char *name)
{
    return (amd_take(&name, "s.buffer.load") || amd_take(&name, "load.const")) &&
           builtin_of(call).id == BUILTIN_CONSTANT_LOAD;
}

/* Whether a uniform buffer can serve the call, and no other table has claimed that one. */
static bool claims_constant_buffer(const IrFunction *function, const IrValue *call, const char *name,
                                   const IrValue *tables[CONSTANT_BUFFER_COUNT])
{
    ConstantSource source;
    uint64_t offset = 0;
    if (!is_constant_load(call, name) || !shader_find_constants(function, call, &source) ||
        (ir_get_constant(call->operands[1], &offset) &&
         offset + call->type->store_size > LARGEST_CONSTANT_BUFFER))
        return false;
    const IrValue **table = &tables[source.buffer];
    *table = *table ? *table : source.parameter;
    return !source.parameter || *table == source.parameter;
}

static bool reads_size_of_constants(const IrFunction *function, const Map *descriptors)
{
    IR_EACH_BLOCK (block, function->blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->op == IR_EXTRACT_ELEMENT &&
                ir_is_constant(instruction->operands[1], SIZE_WORD) &&
                map_get(descriptors, instruction->operands[0]->id))
                return true;
        }
    }
    return false;
}

ResourcePlan plan_resources(IrModule *module, const IrSymbol *function)
{
    const IrBlockList *blocks = &function->function->blocks;
    const IrValue *tables[CONSTANT_BUFFER_COUNT] = {0};
    Map descriptors = {0}; /* The set of those that constant loads use. */
    bool makes_descriptors = false;
    ResourcePlan plan = {.is_shader = function->function->role == ROLE_SHADER,
                         .has_constant_buffers = function->linkage != LINKAGE_INTERNAL};
    IR_EACH_BLOCK (block, *blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            const char *name = amd_intrinsic_name(instruction);
            if (name && (is_amd_buffer_intrinsic(name) || is_amd_image_intrinsic(name)))
                plan.has_constant_buffers &=
                    claims_constant_buffer(function->function, instruction, name, tables);
            if (name && is_constant_load(instruction, name) && instruction->operands[0]->block)
                *map_place(module->scratch, &descriptors, instruction->operands[0]->id) = instruction;
            makes_descriptors |= name && amd_take(&name, "make.buffer.rsrc");
        }
    }
    if (plan.is_shader && plan.has_constant_buffers &&
        reads_size_of_constants(function->function, &descriptors))
        plan.has_constant_buffers = false;
    if (makes_descriptors)
        find_made_descriptors(module, function->function, &plan.bases);
    return plan;
}

bool is_resource_operation(const ResourcePlan *plan, const IrValue *instruction)
{
    const char *name = amd_intrinsic_name(instruction);
    if (name && (is_amd_buffer_intrinsic(name) || is_amd_image_intrinsic(name)))
        return !plan->has_constant_buffers;
    name = undefined_callee(instruction);
    return (name && is_opencl_image_function(name)) || is_amd_pointer_operation(plan, instruction);
}

IrValue *restate_resource_operation(IrBuilder *builder, const ResourcePlan *plan, const IrValue *instruction)
{
    const char *name = amd_intrinsic_name(instruction);
    IrValue *base = map_get(&plan->bases, instruction->id);
    base = base ? ir_resolve(base) : NULL;
    if (name && is_amd_buffer_intrinsic(name))
        return restate_amd_buffer(builder, instruction, name, base);
    if (name && is_amd_image_intrinsic(name))
        return restate_amd_image(builder, instruction, name);
    if (is_amd_pointer_operation(plan, instruction))
        return restate_amd_pointer(builder, instruction, base);
    return restate_opencl_image(builder, instruction, undefined_callee(instruction));
}
