/* The meanings are those of AMD's "Vega" and "RDNA 2" instruction sets. */
#include "desugar/amd_arithmetic.h"

#include <float.h>
#include <string.h>

#include "resources/image.h"
#include "resources/resources.h"

typedef struct Instruction {
    const char *name;
    IrValue *(*restate)(IrBuilder *builder, const IrValue *call, ChannelKind kind);
    const char *takes; /* A letter for each argument: f for a float, i for an i32. */
    ChannelKind kind;
} Instruction;

static IrValue *pack_pair(IrBuilder *builder, const IrValue *call, ChannelKind kind)
{
    IrType *half = ir_integer_type(builder->module, 16);
    IrValue *halves[2];
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        IrValue *x = call->operands[i];
        halves[i] = x->type->kind == TYPE_FLOAT
                        ? ir_resize(builder, image_quantize(builder, x, half->bits, kind == CHANNEL_SNORM),
                                    half->bits, false)
                        : image_saturate(builder, x, half, kind == CHANNEL_INT);
    }
    return source_compose(builder, ir_vector_type(builder->module, half, 2), halves);
}

static IrValue *is_zero(IrBuilder *builder, IrValue *x)
{
    return ir_fcmp_with(builder, IR_EQ, x, 0);
}

/* Zero times anything is +0. */
static IrValue *legacy_fma(IrBuilder *builder, const IrValue *call, ChannelKind kind)
{
    (void)kind;
    IrValue *const *x = call->operands;
    IrValue *zero = ir_zero(builder->module, x[0]->type);
    IrValue *has_zero = is_zero(builder, x[0]);
    has_zero = ir_or(builder, has_zero, is_zero(builder, x[1]));
    IrValue *factors[] = {ir_select(builder, has_zero, zero, x[0]), ir_select(builder, has_zero, zero, x[1]),
                          x[2]};
    return source_builtin(builder, (Builtin){.id = BUILTIN_FMA}, zero->type, 3, factors);
}

static IrValue *legacy_reciprocal(IrBuilder *builder, const IrValue *call, ChannelKind kind)
{
    (void)kind;
    IrValue *x = call->operands[0];
    IrValue *reciprocal = source_apply(builder, BUILTIN_RECIPROCAL, x);
    return ir_select(builder, is_zero(builder, x), x, reciprocal);
}

static IrValue *clamped_logarithm(IrBuilder *builder, const IrValue *call, ChannelKind kind)
{
    (void)kind;
    IrValue *x = call->operands[0];
    IrValue *logarithm = source_builtin(
        builder, (Builtin){.id = BUILTIN_MATH, .variant = MATH_LOG2, .is_native = true}, x->type, 1, &x);
    return ir_select(builder, is_zero(builder, x), ir_real_like(builder, x, -FLT_MAX), logarithm);
}

static const Instruction instructions[] = {
    {"cvt.pknorm.i16", pack_pair, "ff", CHANNEL_SNORM},
    {"cvt.pknorm.u16", pack_pair, "ff", CHANNEL_UNORM},
    {"cvt.pk.i16", pack_pair, "ii", CHANNEL_INT},
    {"cvt.pk.u16", pack_pair, "ii", CHANNEL_UINT},
    {"fma.legacy", legacy_fma, "fff", CHANNEL_FLOAT},
    {"rcp.legacy", legacy_reciprocal, "f", CHANNEL_FLOAT},
    {"log.clamp", clamped_logarithm, "f", CHANNEL_FLOAT},
};

static const Instruction *instruction_of(const IrValue *call)
{
    const char *name = amd_intrinsic_name(call);
    for (size_t i = 0; name && i < COUNT_OF(instructions); i++) {
        if (amd_take(&name, instructions[i].name))
            return &instructions[i];
    }
    return NULL;
}

/* Whether any of four pixels says yes. That needs no other lane if all say the same. */
static bool is_unanimous_vote(const IrValue *call)
{
    const char *name = amd_intrinsic_name(call);
    uint64_t vote = 0;
    return name && amd_take(&name, "wqm.vote") && call->operands[0]->type == call->type &&
           ir_get_constant(call->operands[0], &vote);
}

bool is_amd_arithmetic(const IrValue *instruction)
{
    return instruction_of(instruction) || is_unanimous_vote(instruction);
}

IrValue *restate_amd_arithmetic(IrBuilder *builder, const IrValue *call)
{
    const Instruction *instruction = instruction_of(call);
    if (!instruction)
        return call->operands[0];
    bool fits = call->operand_count == strlen(instruction->takes) + 1 && ir_total_bits(call->type) == 32;
    for (uint32_t i = 0; fits && instruction->takes[i]; i++)
        fits = call->operands[i]->type ==
               (instruction->takes[i] == 'f' ? builder->module->f32 : builder->module->i32);
    if (!fits)
        refuse_operands(builder, call);
    return source_reinterpret(builder, instruction->restate(builder, call, instruction->kind), call->type);
}
