/* Operations that Vulkan lacks, or has only at some widths, or means less by than LLVM does. */
#include "legalize/legalize.h"
#include "legalize/lowerings.h"

IrValue *lower_by_widening(IrBuilder *builder, const IrValue *instruction)
{
    bool is_float = ir_scalar_kind(instruction->operands[0]->type) == TYPE_FLOAT;
    IrValue *operands[3];
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue *x = instruction->operands[i];
        operands[i] = is_float ? ir_resize_float(builder, x, 32)
                               : ir_resize(builder, x, 32, is_signed_operation(instruction));
    }
    IrValue *result =
        ir_operate(builder, instruction->op, instruction->variant, instruction->operand_count, operands);
    if (ir_scalar_kind(result->type) == TYPE_FLOAT)
        return ir_resize_float(builder, result, 16);
    return ir_resize(builder, result, ir_scalar_bits(instruction->type), false);
}

IrValue *lower_boolean_cast(IrBuilder *builder, const IrValue *cast)
{
    IrModule *module = builder->module;
    if (cast->op == IR_TRUNC)
        return ir_icmp_with(builder, IR_NE, ir_with(builder, IR_AND, cast->operands[0], 1), 0);
    int one = cast->op == IR_SEXT || cast->op == IR_SITOFP ? -1 : 1;
    IrValue *if_true = ir_scalar_kind(cast->type) == TYPE_FLOAT ? ir_float_constant(module, cast->type, one)
                                                                : ir_signed_constant(module, cast->type, one);
    return ir_select(builder, cast->operands[0], if_true, ir_zero(module, cast->type));
}

static Lowering lowering_for(Target target, const IrValue *instruction)
{
    IrOp op = instruction->op;
    if (op == IR_REDUCE_ANGLE)
        return (Lowering){.build = lower_angle_reduction, .is_long = true};
    if (!ir_has(instruction, OP_LANEWISE) || op == IR_SELECT || op == IR_BITCAST)
        return (Lowering){0};
    bool has_float = ir_scalar_kind(instruction->operands[0]->type) == TYPE_FLOAT ||
                     ir_scalar_kind(instruction->type) == TYPE_FLOAT;
    return (has_float ? float_lowering : integer_lowering)(target, instruction);
}

bool needs_arithmetic_lowering(Target target, const IrValue *value)
{
    return lowering_for(target, value).build;
}

bool needs_subroutine(Target target, const IrValue *value)
{
    return lowering_for(target, value).is_long;
}

typedef struct Lowerer {
    Subroutines subroutines;
    bool is_charging; /* For a lowering that this one is part of. */
} Lowerer;

static IrValue *apply(IrBuilder *builder, const IrValue *instruction, Lowering lowering)
{
    Lowerer *lowerer = builder->state;
    if ((lowering.is_scalar || lowering.is_long) && instruction->operands[0]->type->kind == TYPE_VECTOR)
        return ir_by_members(builder, instruction);
    return lowering.is_long ? call_subroutine(builder, &lowerer->subroutines, instruction, lowering.build)
                            : lowering.build(builder, instruction);
}

/* The features with which the instruction would not need this lowering, if there are any. */
static uint32_t features_that_spare(Target target, const IrValue *instruction, Lowering lowering)
{
    uint32_t features = instruction->op == IR_FMA ? ir_fusing_features(instruction->type)
                                                  : ir_type_features(instruction->type) |
                                                        ir_type_features(instruction->operands[0]->type);
    target.traits |= features;
    return lowering_for(target, instruction).build == lowering.build ? 0 : features;
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    Lowerer *lowerer = builder->state;
    Target target = builder->module->native;
    Lowering lowering = lowering_for(target, instruction);
    if (!lowering.build)
        return NULL;
    uint32_t features = lowerer->is_charging ? 0 : features_that_spare(target, instruction, lowering);
    if (!features)
        return apply(builder, instruction, lowering);
    uint64_t work_before = subroutines_work(&lowerer->subroutines);
    lowerer->is_charging = true;
    IrValue *result = apply(builder, instruction, lowering);
    lowerer->is_charging = false;
    ir_charge(builder->module, features & ~target.traits,
              subroutines_work(&lowerer->subroutines) - work_before);
    return result;
}

bool lower_arithmetic(Program *program)
{
    program->must_spare_int64 |=
        program->module->target.keeps_first_needs && ir_any_value(program->function, names_subnormal_double);
    Lowerer lowerer = {.subroutines.program = program};
    ir_rewrite(program->module, program->function, &(IrRewrite){.state = &lowerer, .lower = lower});
    return true;
}
