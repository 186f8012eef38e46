/* Operations that Vulkan lacks, or has only at some widths, or means less by than LLVM does. */
#include "ir/legal.h"
#include "legalize/legalize.h"
#include "legalize/softfloat.h"
#include "support/number.h"

/* The `variant` of a conversion to integer whose operand has been brought into range. */
enum { IN_RANGE = 1 };

static uint32_t source_bits(const IrValue *instruction)
{
    return ir_scalar_bits(instruction->operands[0]->type);
}

static bool is_signed_operation(const IrValue *instruction)
{
    IrOp op = instruction->op;
    return op == IR_SDIV || op == IR_SREM || op == IR_ASHR || op == IR_SMIN || op == IR_SMAX ||
           (op == IR_ICMP && instruction->variant & IR_SIGNED);
}

/* The same operation in 32 bits. On halves that rounds twice, which a float has the precision to make
 * harmless. */
static IrValue *lower_by_widening(IrBuilder *builder, const IrValue *instruction)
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

static IrValue *lower_half_sign(IrBuilder *builder, const IrValue *instruction)
{
    IrValue *bits = ir_to_bits(builder, instruction->operands[0]);
    bits = instruction->op == IR_FNEG ? ir_with(builder, IR_XOR, bits, 0x8000)
                                      : ir_with(builder, IR_AND, bits, 0x7FFF);
    return ir_from_bits(builder, bits, instruction->type);
}

/* SPIR-V has no conversions of booleans. */
static IrValue *lower_boolean_cast(IrBuilder *builder, const IrValue *cast)
{
    IrModule *module = builder->module;
    if (cast->op == IR_TRUNC)
        return ir_icmp_with(builder, IR_NE, ir_with(builder, IR_AND, cast->operands[0], 1), 0);
    int one = cast->op == IR_SEXT || cast->op == IR_SITOFP ? -1 : 1;
    IrValue *if_true = ir_scalar_kind(cast->type) == TYPE_FLOAT ? ir_float_constant(module, cast->type, one)
                                                                : ir_signed_constant(module, cast->type, one);
    return ir_select(builder, cast->operands[0], if_true, ir_zero(module, cast->type));
}

static IrValue *lower_boolean_equality(IrBuilder *builder, const IrValue *compare)
{
    IrValue *differ = ir_xor(builder, compare->operands[0], compare->operands[1]);
    return compare->variant == IR_NE ? differ : ir_not(builder, differ);
}

/* Out of range, LLVM's result is merely poison, while SPIR-V's behaviour is undefined. The clamp also takes a
 * NaN to a number, once specials.c has given it LLVM's meaning. */
static IrValue *lower_to_integer(IrBuilder *builder, const IrValue *cast)
{
    uint32_t bits = ir_scalar_bits(cast->type);
    IrValue *x = ir_resize_float(builder, cast->operands[0], MAXIMUM(source_bits(cast), 32));
    if (bits > WIDEST_NATIVE_BITS)
        return soft_to_integer(builder, x, cast->type);
    uint32_t holder = ir_native_width(bits);
    bool is_signed = cast->op == IR_FPTOSI;
    double limit = 2 * (double)((uint64_t)1 << (holder - 1 - is_signed));
    IrValue *below_limit = ir_like(builder, x, (int64_t)float_encode(limit, ir_scalar_bits(x->type)) - 1);
    x = ir_binary(builder, IR_MINNUM, ir_with_real(builder, IR_MAXNUM, x, is_signed ? -limit : 0),
                  below_limit);
    IrType *type = ir_shaped_like(builder->module, x->type, ir_integer_type(builder->module, holder));
    return ir_resize(
        builder,
        ir_emit(builder, (IrValue){.op = cast->op, .variant = IN_RANGE, .type = type, IR_OPERANDS(x)}), bits,
        false);
}

static IrValue *lower_from_integer(IrBuilder *builder, const IrValue *cast)
{
    bool is_signed = cast->op == IR_SITOFP;
    if (cast->variant != ROUND_DEFAULT || source_bits(cast) > WIDEST_NATIVE_BITS)
        return soft_from_integer(builder, cast->operands[0], is_signed, cast->type, cast->variant);
    /* An integer that a float cannot hold exactly is far past the largest half, so this rounds only once. */
    IrValue *x = ir_resize(builder, cast->operands[0], ir_native_width(source_bits(cast)), is_signed);
    x = ir_cast(builder, cast->op, x,
                ir_float_type(builder->module, MAXIMUM(ir_scalar_bits(cast->type), 32)));
    return ir_resize_float(builder, x, ir_scalar_bits(cast->type));
}

static IrValue *lower_float_resize(IrBuilder *builder, const IrValue *cast)
{
    if (cast->op == IR_FPTRUNC)
        return soft_narrow(builder, cast->operands[0], cast->type, cast->variant);
    return ir_resize_float(builder, soft_widen_half(builder, cast->operands[0]), cast->type->bits);
}

static IrValue *lower_exact(IrBuilder *builder, const IrValue *instruction)
{
    IrValue *const *operands = instruction->operands;
    if (instruction->op == IR_FMA)
        return soft_fma(builder, operands[0], operands[1], operands[2]);
    return (instruction->op == IR_FREM ? soft_remainder : soft_ldexp)(builder, operands[0], operands[1]);
}

/* Without maintenance8, OpSRem is undefined for negative operands. */
static IrValue *lower_signed_remainder(IrBuilder *builder, const IrValue *instruction)
{
    IrValue *x = instruction->operands[0];
    IrValue *y = instruction->operands[1];
    return ir_sub(builder, x, ir_mul(builder, ir_binary(builder, IR_SDIV, x, y), y));
}

static IrValue *negated_if(IrBuilder *builder, IrValue *condition, IrValue *x)
{
    return ir_select(builder, condition, ir_negate(builder, x), x);
}

/* One bit a trip. The quotient's bits enter the dividend from below as its own leave from above. */
static IrValue *lower_long_division(IrBuilder *builder, const IrValue *division)
{
    IrValue *x = division->operands[0];
    IrValue *y = division->operands[1];
    uint32_t bits = x->type->bits;
    if (division->op == IR_SDIV) {
        IrValue *signs[] = {ir_icmp_with(builder, IR_SLT, x, 0), ir_icmp_with(builder, IR_SLT, y, 0)};
        IrValue *quotient =
            ir_binary(builder, IR_UDIV, negated_if(builder, signs[0], x), negated_if(builder, signs[1], y));
        return negated_if(builder, ir_xor(builder, signs[0], signs[1]), quotient);
    }
    IrLoop loop = ir_begin_loop(builder, 3, (IrValue *[]){ir_word(builder, 0), x, ir_like(builder, x, 0)});
    IrValue **state = loop.variables;
    ir_loop_while(builder, &loop, ir_icmp_with(builder, IR_LT, state[0], bits));
    IrValue *rest =
        ir_or(builder, ir_with(builder, IR_SHL, state[2], 1), ir_with(builder, IR_LSHR, state[1], bits - 1));
    IrValue *fits = ir_icmp(builder, IR_GE, rest, y);
    ir_end_loop(builder, &loop,
                (IrValue *[]){ir_with(builder, IR_ADD, state[0], 1),
                              ir_or(builder, ir_with(builder, IR_SHL, state[1], 1),
                                    ir_resize(builder, fits, bits, false)),
                              ir_select(builder, fits, ir_sub(builder, rest, y), rest)});
    return state[division->op == IR_UDIV ? 1 : 2];
}

static IrValue *lower_extreme(IrBuilder *builder, const IrValue *instruction)
{
    unsigned predicate = (instruction->op == IR_UMIN || instruction->op == IR_SMIN ? IR_LT : IR_GT) |
                         (is_signed_operation(instruction) ? IR_SIGNED : 0);
    return ir_select(builder, ir_icmp(builder, predicate, instruction->operands[0], instruction->operands[1]),
                     instruction->operands[0], instruction->operands[1]);
}

/* Vulkan counts, finds and reverses bits only in 32-bit words. */
static IrValue *lower_by_words(IrBuilder *builder, const IrValue *instruction)
{
    uint32_t bits = source_bits(instruction);
    uint32_t padded = 32 * ir_limb_count(bits);
    IrValue *result = instruction->op == IR_REVERSE
                          ? ir_zero(builder->module, ir_integer_type(builder->module, padded))
                          : ir_word(builder, instruction->op == IR_POPCOUNT ? 0 : -1);
    for (uint32_t at = 0; at < bits; at += 32) {
        IrValue *word =
            ir_resize(builder, ir_with(builder, IR_LSHR, instruction->operands[0], at), 32, false);
        IrValue *part = ir_unary(builder, instruction->op, word);
        if (instruction->op == IR_POPCOUNT)
            result = ir_add(builder, result, part);
        else if (instruction->op == IR_HIGHEST_BIT)
            result = at ? ir_select(builder, ir_icmp_with(builder, IR_EQ, word, 0), result,
                                    ir_with(builder, IR_ADD, part, at))
                        : part;
        else
            result =
                ir_or(builder, result,
                      ir_with(builder, IR_SHL, ir_resize(builder, part, padded, false), padded - 32 - at));
    }
    if (instruction->op == IR_REVERSE)
        result = ir_with(builder, IR_LSHR, result, padded - bits);
    return ir_resize(builder, result, instruction->type->bits, false);
}

/* OpOrdered and OpUnordered are for OpenCL only. */
static IrValue *lower_orderedness(IrBuilder *builder, const IrValue *compare)
{
    IrValue *is_ordered = ir_constant(builder->module, compare->type, 1);
    for (int i = 0; i < (compare->operands[0] == compare->operands[1] ? 1 : 2); i++)
        is_ordered =
            ir_and(builder, is_ordered, ir_fcmp(builder, IR_EQ, compare->operands[i], compare->operands[i]));
    return compare->variant == IR_ORDERED ? is_ordered : ir_not(builder, is_ordered);
}

/* Whether it is made of nothing but constants, some of which the host chooses. */
static bool is_fixed_by_host(const IrValue *value, int depth, bool *has_choice)
{
    *has_choice |= value->op == IR_SPECIALIZED;
    bool is_fixed = !value->block || value->op == IR_SPECIALIZED || (depth && ir_has(value, OP_LANEWISE));
    for (uint32_t i = 0; is_fixed && i < value->operand_count; i++)
        is_fixed = is_fixed_by_host(value->operands[i], depth - 1, has_choice);
    return is_fixed;
}

/* An i64 that split_64_bit_integers() could not split, although it comes from addresses alone. */
static bool computes_with_addresses(const IrValue *instruction)
{
    enum { SEARCH_DEPTH = 8 };
    bool has_choice = false;
    return is_64_bit_integer(instruction) &&
           is_fixed_by_host(instruction->operands[0], SEARCH_DEPTH, &has_choice) &&
           is_fixed_by_host(instruction->operands[1], SEARCH_DEPTH, &has_choice) && has_choice;
}

static IrValue *lower_in_limbs(IrBuilder *builder, const IrValue *instruction)
{
    IrValue *x = ir_resize(builder, instruction->operands[0], 96, is_signed_operation(instruction));
    IrValue *y = ir_resize(builder, instruction->operands[1], 96, is_signed_operation(instruction));
    return ir_resize(builder, ir_binary(builder, instruction->op, x, y), 64, false);
}

static IrLowering *cast_lowering(const IrValue *cast)
{
    uint32_t from = source_bits(cast);
    uint32_t to = ir_scalar_bits(cast->type);
    switch (cast->op) {
    case IR_TRUNC: return to == 1 ? lower_boolean_cast : NULL;
    case IR_ZEXT:
    case IR_SEXT: return from == 1 ? lower_boolean_cast : NULL;
    case IR_FPTOUI:
    case IR_FPTOSI: return cast->variant == IN_RANGE ? NULL : lower_to_integer;
    case IR_UITOFP:
    case IR_SITOFP:
        return from == 1                                                ? lower_boolean_cast
               : !ir_is_native_width(from) || to == 16 || cast->variant ? lower_from_integer
                                                                        : NULL;
    case IR_FPEXT:
    case IR_FPTRUNC: return from == 16 || to == 16 || cast->variant ? lower_float_resize : NULL;
    default: return NULL;
    }
}

static IrLowering *float_lowering(const IrValue *instruction)
{
    IrOp op = instruction->op;
    if (op == IR_FMA || op == IR_FREM || op == IR_LDEXP)
        return lower_exact;
    if (source_bits(instruction) == 16)
        return op == IR_FNEG || op == IR_FABS ? lower_half_sign : lower_by_widening;
    return op == IR_FCMP && (instruction->variant == IR_ORDERED || instruction->variant == IR_UNORDERED)
               ? lower_orderedness
               : NULL;
}

static IrLowering *lowering_for(const IrValue *instruction)
{
    IrOp op = instruction->op;
    if (!ir_has(instruction, OP_LANEWISE) || op == IR_SELECT || op == IR_AND || op == IR_OR || op == IR_XOR)
        return NULL;
    if (ir_has(instruction, OP_CAST))
        return cast_lowering(instruction);
    if (ir_scalar_kind(instruction->operands[0]->type) == TYPE_FLOAT)
        return float_lowering(instruction);
    uint32_t bits = source_bits(instruction);
    if (op == IR_POPCOUNT || op == IR_REVERSE || op == IR_HIGHEST_BIT)
        return bits == 32 ? NULL : lower_by_words;
    if (bits == 1)
        return op == IR_ICMP && (instruction->variant == IR_EQ || instruction->variant == IR_NE)
                   ? lower_boolean_equality
                   : lower_by_widening;
    if (op == IR_UMIN || op == IR_UMAX || op == IR_SMIN || op == IR_SMAX)
        return ir_is_native_width(bits) && !computes_with_addresses(instruction) ? NULL : lower_extreme;
    if (op == IR_SREM)
        return lower_signed_remainder;
    if (!ir_has(instruction, OP_MAY_FAULT))
        return NULL;
    return bits > WIDEST_NATIVE_BITS              ? lower_long_division
           : computes_with_addresses(instruction) ? lower_in_limbs
                                                  : NULL;
}

bool needs_arithmetic_lowering(const IrValue *value)
{
    return lowering_for(value);
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    IrLowering *lowering = lowering_for(instruction);
    return lowering ? lowering(builder, instruction) : NULL;
}

bool lower_arithmetic(Program *program)
{
    ir_rewrite(program->module, program->function, &(IrRewrite){.lower = lower});
    return true;
}
