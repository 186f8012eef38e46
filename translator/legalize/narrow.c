/* Front ends for 64-bit targets do their index arithmetic in i64, which GPUs emulate or lack. An operation is
 * done in 32 bits if its low half follows from its operands' low halves, and either nothing needs its high
 * half or its range shows that to be a mere extension. Its users then see an extension, which they
 * fold away. */
#include "ir/flow.h"
#include "legalize/legalize.h"
#include "legalize/ranges.h"

/* A comparison of values that fit only as unsigned numbers must become an unsigned one. */
typedef enum Decision { KEEP, NARROW, NARROW_UNSIGNED } Decision;

typedef struct Narrower {
    IrModule *module;
    const Range *ranges;
    bool *is_needed_whole; /* By id, as is the next. */
    uint8_t *decisions;
    IrValueList waiting;
    bool changed;
} Narrower;

bool is_64_bit_integer(const IrValue *value)
{
    return value->type->kind == TYPE_INTEGER && value->type->bits == 64;
}

static bool operands_fit(const Narrower *narrower, const IrValue *instruction, bool is_signed)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!range_fits(range_of(narrower->ranges, instruction->operands[i]), is_signed))
            return false;
    }
    return true;
}

static bool has_short_distance(const Narrower *narrower, const IrValue *shift)
{
    Range distance = range_of(narrower->ranges, shift->operands[1]);
    return range_fits(distance, false) && distance.high < 32;
}

/* Whether the same operation on the low halves of the i64 operands gives the result, or its low half. */
static bool works_on_low_halves(const Narrower *narrower, const IrValue *value)
{
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_SELECT:
    case IR_PARAMETER:
    case IR_TRUNC: return true;
    case IR_SHL: return has_short_distance(narrower, value);
    case IR_LSHR:
    case IR_ASHR:
        return has_short_distance(narrower, value) && operands_fit(narrower, value, value->op == IR_ASHR);
    case IR_UDIV:
    case IR_UREM:
    case IR_UITOFP: return operands_fit(narrower, value, false);
    case IR_SMIN:
    case IR_SMAX:
    case IR_SITOFP: return operands_fit(narrower, value, true);
    /* Sign extension keeps the unsigned order too. */
    case IR_UMIN:
    case IR_UMAX:
    case IR_ICMP: return operands_fit(narrower, value, true) || operands_fit(narrower, value, false);
    default: return false;
    }
}

static bool fits(const Narrower *narrower, const IrValue *value)
{
    Range range = range_of(narrower->ranges, value);
    return range_fits(range, false) || range_fits(range, true);
}

static bool is_narrowed(const Narrower *narrower, const IrValue *value)
{
    bool has_i64 =
        is_64_bit_integer(value) || (value->operand_count && is_64_bit_integer(value->operands[0]));
    return has_i64 && works_on_low_halves(narrower, value) &&
           (!narrower->is_needed_whole[value->id] || fits(narrower, value));
}

static void need_whole(Narrower *narrower, IrValue *value)
{
    if (!value->block || !is_64_bit_integer(value) || narrower->is_needed_whole[value->id])
        return;
    narrower->is_needed_whole[value->id] = true;
    LIST_PUSH(narrower->module->scratch, narrower->waiting, value);
}

static void need_operands(Narrower *narrower, const IrValue *value)
{
    if (is_narrowed(narrower, value))
        return;
    for (uint32_t i = 0; i < value->operand_count; i++)
        need_whole(narrower, value->operands[i]);
    for (uint32_t i = 0; value->op == IR_PARAMETER && i < value->block->predecessor_count; i++)
        need_whole(narrower, ir_argument_for(value->block->predecessors[i], value));
}

static IrValue *extended(IrBuilder *builder, const IrValue *original, IrValue *low)
{
    const Narrower *narrower = builder->state;
    if (!is_64_bit_integer(original))
        return low;
    return ir_resize(builder, low, 64, !range_fits(range_of(narrower->ranges, original), false));
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    const Narrower *narrower = builder->state;
    if (!instruction->block || !narrower->decisions[instruction->id])
        return NULL;
    IrValue *operands[3];
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        operands[i] = is_64_bit_integer(instruction->operands[i])
                          ? ir_resize(builder, instruction->operands[i], 32, false)
                          : instruction->operands[i];
    IrValue shape = {.op = instruction->op,
                     .variant = instruction->variant,
                     .operands = operands,
                     .operand_count = instruction->operand_count,
                     .type = is_64_bit_integer(instruction) ? builder->module->i32 : instruction->type};
    if (narrower->decisions[instruction->id] == NARROW_UNSIGNED)
        shape.variant &= IR_ORDERED;
    return extended(builder, instruction, ir_emit(builder, shape));
}

static bool splits(const IrBuilder *builder, const IrValue *parameter)
{
    return ((const Narrower *)builder->state)->decisions[parameter->id];
}

static IrValue *split_parameter(IrBuilder *builder, const IrValue *parameter)
{
    return extended(builder, parameter,
                    ir_block_add_parameter(builder->module, builder->block, builder->module->i32));
}

static void split_argument(IrBuilder *builder, const IrValue *parameter, IrValue *argument, IrEdge *edge)
{
    (void)parameter;
    ir_pass(builder, edge, ir_resize(builder, argument, 32, false));
}

/* Before any operand is replaced, since the ranges are those of the originals. */
static void decide(Narrower *narrower, const IrValue *value)
{
    if (value->op == IR_TRUNC || !is_narrowed(narrower, value))
        return;
    narrower->changed = true;
    narrower->decisions[value->id] =
        value->op == IR_ICMP && !operands_fit(narrower, value, true) ? NARROW_UNSIGNED : NARROW;
}

bool narrow_integers(Program *program)
{
    IrModule *module = program->module;
    const IrBlockList *blocks = &program->function->blocks;
    Narrower narrower = {.module = module,
                         .ranges = analyze_ranges(program),
                         .is_needed_whole = NEW_ARRAY(module->scratch, bool, module->value_count),
                         .decisions = NEW_ARRAY(module->scratch, uint8_t, module->value_count)};
    IR_EACH_BLOCK (block, *blocks) {
        IR_EACH_INSTRUCTION (instruction, block)
            need_operands(&narrower, instruction);
        if (block->exit.operand)
            need_whole(&narrower, block->exit.operand);
    }
    while (narrower.waiting.count)
        need_operands(&narrower, LIST_POP(narrower.waiting));
    IR_EACH_BLOCK (block, *blocks) {
        for (uint32_t i = 0; i < block->parameters.count; i++)
            decide(&narrower, block->parameters.items[i]);
        IR_EACH_INSTRUCTION (instruction, block)
            decide(&narrower, instruction);
    }
    if (!narrower.changed)
        return false;
    IrRewrite rewrite = {.state = &narrower,
                         .lower = lower,
                         .splits = splits,
                         .split_parameter = split_parameter,
                         .split_argument = split_argument};
    ir_rewrite(module, program->function, &rewrite);
    return true;
}
