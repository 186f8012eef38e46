/* Integers of every other width in terms of native ones. One of up to 32 or 64 bits is held in the next of
 * those, and a wider one in i32 limbs. The spare bits at the top are always zero. A half or a double that the
 * target lacks is held as its bits. */
#include "ir/legal.h"
#include "legalize/legalize.h"
#include "legalize/limbs.h"
#include "support/number.h"

static bool is_illegal(Target target, const IrType *type)
{
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT) && !ir_is_native_scalar(target, type);
}

bool has_illegal_integer(Target target, const IrValue *value)
{
    return is_illegal(target, value->type) ||
           (value->operand_count && is_illegal(target, value->operands[0]->type));
}

static bool is_replaced(const IrBuilder *builder, const IrType *type)
{
    return is_illegal(builder->module->native, type);
}

static bool needs_limbs(const IrBuilder *builder, const IrType *type)
{
    return is_replaced(builder, type) && type->bits > ir_widest_integer(builder->module->native);
}

static uint32_t part_count(const IrBuilder *builder, const IrType *type)
{
    return needs_limbs(builder, type) ? ir_limb_count(type->bits) : 1;
}

static IrType *part_type(const IrBuilder *builder, const IrType *type)
{
    uint32_t bits = is_replaced(builder, type) ? ir_holding_width(type->bits) : type->bits;
    return ir_integer_type(builder->module, needs_limbs(builder, type) ? 32 : bits);
}

static uint32_t top_part_bits(const IrBuilder *builder, const IrType *type)
{
    return type->bits - 32 * (part_count(builder, type) - 1);
}

/* A fresh array. With `is_signed`, the spare bits are copies of the sign instead. */
static IrValue **parts_of(IrBuilder *builder, IrValue *value, bool is_signed)
{
    uint32_t count = part_count(builder, value->type);
    IrType *type = part_type(builder, value->type);
    IrValue **parts = ir_values(builder, count);
    for (uint32_t i = 0; i < count; i++) {
        if (value->op == IR_CONSTANT)
            parts[i] =
                ir_constant(builder->module, type, count > 1 ? ir_constant_limb(value, i) : value->bits);
        else
            parts[i] = value->op == IR_PARTS ? value->operands[i] : value;
    }
    int64_t spare = is_signed ? type->bits - top_part_bits(builder, value->type) : 0;
    parts[count - 1] = ir_with(builder, IR_ASHR, ir_with(builder, IR_SHL, parts[count - 1], spare), spare);
    return parts;
}

static IrValue *hold(IrBuilder *builder, IrType *type, IrValue **parts, bool is_clean)
{
    uint32_t count = part_count(builder, type);
    if (!is_clean)
        parts[count - 1] =
            ir_with(builder, IR_AND, parts[count - 1], (int64_t)low_mask(top_part_bits(builder, type)));
    return is_replaced(builder, type)
               ? ir_emit(builder,
                         (IrValue){.op = IR_PARTS, .type = type, .operands = parts, .operand_count = count})
               : parts[0];
}

static IrValue *lower_resize(IrBuilder *builder, const IrValue *cast)
{
    bool is_signed = cast->op == IR_SEXT;
    IrValue **parts = parts_of(builder, cast->operands[0], is_signed);
    uint32_t have = part_count(builder, cast->operands[0]->type);
    uint32_t want = part_count(builder, cast->type);
    IrValue **result = ir_values(builder, want);
    if (want == 1) {
        result[0] = ir_resize(builder, parts[0], part_type(builder, cast->type)->bits, is_signed);
        if (have > 1 && cast->type->bits > 32)
            result[0] = ir_or(builder, result[0],
                              ir_with(builder, IR_SHL, ir_resize(builder, parts[1], 64, false), 32));
    } else {
        if (parts[0]->type->bits == 64) {
            IrValue *whole = parts[0];
            parts = ir_values(builder, have = 2);
            parts[0] = ir_resize(builder, whole, 32, false);
            parts[1] = ir_resize(builder, ir_with(builder, IR_LSHR, whole, 32), 32, false);
        }
        parts[0] = ir_resize(builder, parts[0], 32, is_signed);
        IrValue *fill = is_signed ? ir_with(builder, IR_ASHR, parts[have - 1], 31) : ir_word(builder, 0);
        for (uint32_t i = 0; i < want; i++)
            result[i] = i < have ? parts[i] : fill;
    }
    return hold(builder, cast->type, result, cast->op == IR_ZEXT || cast->op == IR_BITCAST);
}

/* Between an i64 in limbs and a double that the target has. */
static IrValue *lower_repacking(IrBuilder *builder, const IrValue *cast)
{
    IrValue *x = cast->operands[0];
    IrType *pair = ir_vector_type(builder->module, builder->module->i32, 2);
    if (cast->type->kind == TYPE_FLOAT)
        return ir_repack(builder, ir_compose(builder, pair, parts_of(builder, x, false)), cast->type);
    IrValue *words = ir_repack(builder, x, pair);
    return hold(builder, cast->type,
                (IrValue *[]){ir_extract(builder, words, 0), ir_extract(builder, words, 1)}, true);
}

static IrValue *lower_select(IrBuilder *builder, const IrValue *select)
{
    IrValue **if_true = parts_of(builder, select->operands[1], false);
    IrValue **if_false = parts_of(builder, select->operands[2], false);
    for (uint32_t i = 0; i < part_count(builder, select->type); i++)
        if_true[i] = ir_select(builder, select->operands[0], if_true[i], if_false[i]);
    return hold(builder, select->type, if_true, true);
}

static IrValue *lower_binary(IrBuilder *builder, const IrValue *instruction)
{
    IrOp op = instruction->op;
    bool is_signed = op == IR_SDIV || op == IR_ASHR || (op == IR_ICMP && instruction->variant & IR_SIGNED);
    bool is_bitwise = op == IR_AND || op == IR_OR || op == IR_XOR;
    uint32_t count = part_count(builder, instruction->operands[0]->type);
    IrValue **x = parts_of(builder, instruction->operands[0], is_signed);
    IrValue **y = parts_of(builder, instruction->operands[1], is_signed && op != IR_ASHR);
    if (op == IR_ICMP)
        return limbs_compare(builder, instruction->variant, x, y, count);
    if (count == 1 || is_bitwise) {
        for (uint32_t i = 0; i < count; i++)
            x[i] = ir_binary(builder, op, x[i], y[i]);
    } else if (op == IR_ADD || op == IR_SUB) {
        x = limbs_add(builder, x, y, count, op == IR_SUB);
    } else {
        x = op == IR_MUL ? limbs_multiply(builder, x, y, count) : limbs_shift(builder, op, x, y[0], count);
    }
    return hold(builder, instruction->type, x, is_bitwise || op == IR_UDIV || op == IR_UREM || op == IR_LSHR);
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    if (!has_illegal_integer(builder->module->native, instruction) || instruction->op == IR_PARTS)
        return NULL;
    if (instruction->op == IR_BITCAST &&
        needs_limbs(builder, instruction->type) != needs_limbs(builder, instruction->operands[0]->type))
        return lower_repacking(builder, instruction);
    if (instruction->op == IR_SELECT)
        return lower_select(builder, instruction);
    return ir_has(instruction, OP_CAST) ? lower_resize(builder, instruction)
                                        : lower_binary(builder, instruction);
}

static bool splits(const IrBuilder *builder, const IrValue *parameter)
{
    return is_replaced(builder, parameter->type);
}

static IrValue *split_parameter(IrBuilder *builder, const IrValue *parameter)
{
    IrValue **parts = ir_values(builder, part_count(builder, parameter->type));
    for (uint32_t i = 0; i < part_count(builder, parameter->type); i++)
        parts[i] =
            ir_block_add_parameter(builder->module, builder->block, part_type(builder, parameter->type));
    return hold(builder, parameter->type, parts, true);
}

static void split_argument(IrBuilder *builder, const IrValue *parameter, IrValue *argument, IrEdge *edge)
{
    IrValue **parts = parts_of(builder, argument, false);
    for (uint32_t i = 0; i < part_count(builder, parameter->type); i++)
        ir_pass(builder, edge, parts[i]);
}

bool legalize_integers(Program *program)
{
    IrRewrite rewrite = {.lower = lower,
                         .splits = splits,
                         .split_parameter = split_parameter,
                         .split_argument = split_argument};
    ir_rewrite(program->module, program->function, &rewrite);
    return true;
}
