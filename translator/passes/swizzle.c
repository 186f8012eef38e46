/* Expansion takes every shuffle and insertion apart into lanes, so that folding has one form to look through.
 * This puts back together the ones that are left. */
#include "passes/passes.h"

bool is_composed(const IrValue *value)
{
    return value->op == IR_COMPOSE;
}

static IrValue *as_swizzle(IrBuilder *builder, const IrValue *compose)
{
    IrValue *sources[2] = {0};
    uint64_t choices = 0;
    for (uint32_t i = 0; i < compose->operand_count; i++) {
        const IrValue *lane = compose->operands[i];
        if (lane->op != IR_EXTRACT)
            return NULL;
        int side = sources[0] && sources[0] != lane->operands[0];
        if (side && sources[1] && sources[1] != lane->operands[0])
            return NULL;
        sources[side] = lane->operands[0];
        choices |= (lane->bits + (side ? sources[0]->type->count : 0)) << 8 * i;
    }
    return ir_emit(builder, (IrValue){.op = IR_SWIZZLE,
                                      .type = compose->type,
                                      .bits = choices,
                                      IR_OPERANDS(sources[0], sources[sources[1] != NULL])});
}

static IrValue *as_insertion(IrBuilder *builder, const IrValue *compose)
{
    IrValue *vector = NULL;
    uint32_t changed_count = 0;
    uint32_t changed = 0;
    for (uint32_t i = 0; i < compose->operand_count; i++) {
        const IrValue *lane = compose->operands[i];
        if (lane->op == IR_EXTRACT && lane->bits == i && lane->operands[0]->type == compose->type &&
            (!vector || vector == lane->operands[0])) {
            vector = lane->operands[0];
        } else {
            changed = i;
            changed_count++;
        }
    }
    if (changed_count != 1)
        return NULL;
    return ir_emit(builder, (IrValue){.op = IR_INSERT,
                                      .type = compose->type,
                                      .bits = changed,
                                      IR_OPERANDS(compose->operands[changed], vector)});
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    if (!is_composed(instruction) || !instruction->block)
        return NULL;
    IrValue *swizzle = as_swizzle(builder, instruction);
    return swizzle ? swizzle : as_insertion(builder, instruction);
}

bool form_swizzles(Program *program)
{
    ir_rewrite(program->module, program->function, &(IrRewrite){.lower = lower});
    return true;
}
