/* Mesa folds x * 0 to 0, x + 0 to x and 0 - x to -x even when told to keep signed zeros, infinities and NaN.
 * It also inlines every call, and so finds more zeros than show here: `x * scale` in a function that is
 * called with a scale of 0.
 *
 * So an operand that is zero, or may turn out constant in that way, is *hidden*: its bits are xored with a
 * zero that the driver cannot prove to be one. That is bit 1 of the square of some id, since no square has
 * that bit set. */
#include "ir/flow.h"
#include "legalize/legalize.h"
#include "support/number.h"

enum { NEAR_WRAPPING = 1 << 16, DEEPEST_CONDITION = 5 };

typedef struct Hider {
    ll2spv_stage stage;
    bool has_calls;
    bool is_rebuilding; /* The instruction that is offered has its operands hidden already. */
} Hider;

IrValue *unknown_word(IrBuilder *builder, ll2spv_stage stage)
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
    return ir_from_bits(builder, ir_binary(builder, IR_XOR, bits, zero), ir_scalar_type(value->type));
}

static bool is_strict_arithmetic(const IrValue *value)
{
    bool is_arithmetic = value->op == IR_FADD || value->op == IR_FSUB || value->op == IR_FMUL ||
                         value->op == IR_FDIV || value->op == IR_FMULADD || value->op == IR_FMA;
    return is_arithmetic && (value->flags & FLAGS_RELAXED) != FLAGS_RELAXED;
}

static bool depends_on_specialization(const IrValue *value, int depth)
{
    for (uint32_t i = 0; depth && ir_has(value, OP_PURE) && i < value->operand_count; i++) {
        if (depends_on_specialization(value->operands[i], depth - 1))
            return true;
    }
    return value->op == IR_SPECIALIZED;
}

/* The driver knows whether a parameter is null, and so what `p ? *p : 0` is. Gives such a zero, or else
 * `value`. */
static const IrValue *zero_once_specialized(const IrValue *value)
{
    const IrBlock *block = value->block;
    bool is_select = value->op == IR_SELECT;
    const IrValue *condition = is_select ? value->operands[0] : NULL;
    if (value->op == IR_PARAMETER && block->dominator)
        condition = block->dominator->exit.operand;
    if (!condition || !depends_on_specialization(condition, DEEPEST_CONDITION))
        return value;
    for (uint32_t i = 0; i < (is_select ? 2 : block->predecessor_count); i++) {
        const IrValue *choice =
            is_select ? value->operands[1 + i] : ir_argument_for(block->predecessors[i], value);
        if (ir_is_constant(choice, 0))
            return choice;
    }
    return value;
}

/* Folding x + -0, x - 0 and -0 - x is right, and x / 0 is not folded. `value` is the operand, or a lane of
 * it. */
static bool has_zero_at_risk(IrOp op, uint32_t operand, const IrValue *value)
{
    for (uint32_t i = 0; value->op == IR_COMPOSE && i < value->operand_count; i++) {
        if (has_zero_at_risk(op, operand, value->operands[i]))
            return true;
    }
    value = zero_once_specialized(value);
    if (value->op != IR_CONSTANT || value->bits & ~sign_bit(value->type->bits))
        return false;
    if (op == IR_FADD || op == IR_FSUB || operand == 2)
        return (value->bits != 0) == (op == IR_FSUB && operand == 1);
    return op != IR_FDIV || operand == 0;
}

static IrValue *hide_zeros(IrBuilder *builder, IrOp op, uint32_t operand, IrValue *value)
{
    if (!has_zero_at_risk(op, operand, value))
        return value;
    if (value->op != IR_COMPOSE)
        return hide(builder, value);
    IrValue **lanes = ir_values(builder, value->operand_count);
    for (uint32_t i = 0; i < value->operand_count; i++)
        lanes[i] = hide_zeros(builder, op, operand, value->operands[i]);
    return ir_compose(builder, value->type, lanes);
}

static bool computes_with_zero(const IrValue *value)
{
    for (uint32_t i = 0; is_strict_arithmetic(value) && i < value->operand_count; i++) {
        if (has_zero_at_risk(value->op, i, value->operands[i]))
            return true;
    }
    return false;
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
        operands[i] = hider->has_calls && may_turn_out_constant(operand)
                          ? hide(builder, operand)
                          : hide_zeros(builder, instruction->op, i, operand);
    }
    IrValue shape = *instruction;
    shape.operands = operands;
    hider->is_rebuilding = true;
    IrValue *rebuilt = ir_emit(builder, shape);
    hider->is_rebuilding = false;
    return rebuilt;
}

/* A loop of 2^31 trips starts or ends near there. Other integers stay visible, so that loops can
 * be unrolled. */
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
    Hider hider = {.stage = program->entry->options.stage, .has_calls = program->function->has_calls};
    if (!(program->module->target.traits & (AVOID_ZERO_FOLDING | AVOID_LONG_COUNTERS)) ||
        !(hider.has_calls || ir_any_value(program->function, computes_with_zero)))
        return false;
    Table known = {0};
    ir_rewrite(
        program->module, program->function,
        &(IrRewrite){
            .state = &hider, .lower = hide_operands, .lower_exit = hide_loop_limits, .known_values = &known});
    return true;
}
