/* drivers.c mends the constants that a driver would fold wrongly, but only those that it can see. A driver
 * inlines every call, and so finds more: `x * scale` in a function that is called with a scale of 0.
 *
 * So an operand that may turn out constant in that way is *hidden*: its bits are xored with a zero that the
 * driver cannot prove to be one. That is bit 1 of the square of some id, since no square has that bit set. */
#include "ir/flow.h"
#include "legalize/legalize.h"

enum { NEAR_WRAPPING = 1 << 16 };

typedef struct Hider {
    ll2spv_stage stage;
    bool is_rebuilding; /* The instruction that is offered has its operands hidden already. */
} Hider;

static IrValue *unknown_word(IrBuilder *builder, ll2spv_stage stage)
{
    if (stage != LL2SPV_STAGE_FRAGMENT)
        return ir_system_value(builder, stage == LL2SPV_STAGE_VERTEX ? SYSTEM_INSTANCE_ID : SYSTEM_GROUP_ID,
                               0);
    return ir_to_bits(builder, ir_emit(builder, (IrValue){.op = IR_SYSTEM_VALUE,
                                                          .variant = SYSTEM_PIXEL,
                                                          .type = builder->module->f32}));
}

static IrValue *hide(IrBuilder *builder, IrValue *value)
{
    IrValue *word = unknown_word(builder, ((const Hider *)builder->state)->stage);
    IrValue *zero = ir_resize(builder, ir_with(builder, IR_AND, ir_mul(builder, word, word), 2),
                              ir_scalar_bits(value->type), false);
    IrValue *bits = ir_to_bits(builder, value);
    if (bits->type->kind == TYPE_VECTOR)
        zero = ir_compose(builder, bits->type, (IrValue *[]){zero, zero, zero, zero});
    return ir_from_bits(builder, ir_binary(builder, IR_XOR, bits, zero), value->type);
}

/* Arithmetic is constant only if its operands are, and they are hidden in their turn. */
static bool may_turn_out_constant(const IrValue *value)
{
    if (!value->block || is_strict_arithmetic(value))
        return false;
    if (value->block->start->index != 0 || (value->op == IR_PARAMETER && value->block->call))
        return true;
    if (value->op == IR_BITCAST)
        return may_turn_out_constant(value->operands[0]);
    return value->op == IR_VIEW_LOAD && value->view->region->space == SPACE_PRIVATE;
}

static IrValue *hide_operands(IrBuilder *builder, const IrValue *instruction)
{
    Hider *hider = builder->state;
    if (hider->is_rebuilding || !is_strict_arithmetic(instruction) ||
        !target_has(builder->module->target, AVOID_ZERO_FOLDING))
        return NULL;
    IrValue *operands[3];
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        IrValue *operand = instruction->operands[i];
        operands[i] = may_turn_out_constant(operand) ? hide(builder, operand) : operand;
    }
    IrValue shape = *instruction;
    shape.operands = operands;
    hider->is_rebuilding = true;
    IrValue *rebuilt = ir_emit(builder, shape);
    hider->is_rebuilding = false;
    return rebuilt;
}

/* A loop of 2^31 trips starts or ends near there. Other integers stay visible, so that loops can be unrolled.
 */
static void hide_loop_limits(IrBuilder *builder, IrExit *exit)
{
    if (exit->kind != EXIT_CALL || !target_has(builder->module->target, AVOID_LONG_COUNTERS))
        return;
    for (uint32_t i = 0; i < exit->edges->arguments.count; i++) {
        IrValue **argument = &exit->edges->arguments.items[i];
        uint32_t distance = (uint32_t)(*argument)->bits - INT32_MAX + NEAR_WRAPPING;
        if ((*argument)->op == IR_CONSTANT && (*argument)->type->kind == TYPE_INTEGER &&
            distance < 2 * NEAR_WRAPPING)
            *argument = hide(builder, *argument);
    }
}

bool hide_constants(Program *program)
{
    if (!(program->module->target.traits & (AVOID_ZERO_FOLDING | AVOID_LONG_COUNTERS)))
        return false;
    Hider hider = {.stage = program->entry->options.stage};
    Table known = {0};
    ir_rewrite(
        program->module, program->function,
        &(IrRewrite){
            .state = &hider, .lower = hide_operands, .lower_exit = hide_loop_limits, .known_values = &known});
    return true;
}
