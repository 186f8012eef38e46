/* Operations on constants. What is undefined in LLVM gives zero. */
#include <math.h>

#include "construct/fold.h"
#include "support/number.h"

static uint64_t divide(IrOp op, uint64_t a, uint64_t b, unsigned bits)
{
    int64_t dividend = sign_extend(a, bits);
    int64_t divisor = sign_extend(b, bits);
    if (b == 0)
        return 0;
    if (op == IR_UDIV || op == IR_UREM)
        return op == IR_UDIV ? a / b : a % b;
    if (divisor == -1)
        return op == IR_SDIV ? 0 - a : 0;
    return (uint64_t)(op == IR_SDIV ? dividend / divisor : dividend % divisor);
}

static unsigned integer_relation(uint64_t a, uint64_t b, uint64_t bias)
{
    return a == b ? IR_EQ : (a ^ bias) < (b ^ bias) ? IR_LT : IR_GT;
}

static bool evaluate_integer(const IrValue *instruction, uint64_t a, uint64_t b, uint64_t *result)
{
    unsigned bits = instruction->operands[0]->type->bits;
    uint64_t sign = sign_bit(bits);
    switch (instruction->op) {
    case IR_ADD: *result = a + b; break;
    case IR_SUB: *result = a - b; break;
    case IR_MUL: *result = a * b; break;
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM: *result = divide(instruction->op, a, b, bits); break;
    case IR_SHL: *result = b < bits ? a << b : 0; break;
    case IR_LSHR: *result = b < bits ? a >> b : 0; break;
    case IR_ASHR: *result = b < bits ? (uint64_t)sign_extend(a >> b, bits - (unsigned)b) : 0; break;
    case IR_AND: *result = a & b; break;
    case IR_OR: *result = a | b; break;
    case IR_XOR: *result = a ^ b; break;
    case IR_UMIN: *result = MINIMUM(a, b); break;
    case IR_UMAX: *result = MAXIMUM(a, b); break;
    case IR_SMIN: *result = integer_relation(a, b, sign) == IR_LT ? a : b; break;
    case IR_SMAX: *result = integer_relation(a, b, sign) == IR_GT ? a : b; break;
    case IR_UMULHI: *result = a * b >> 32; break;
    case IR_POPCOUNT: *result = population_count(a); break;
    case IR_HIGHEST_BIT: *result = (uint64_t)bit_length(a) - 1; break;
    case IR_ICMP:
        *result =
            !!(instruction->variant & integer_relation(a, b, instruction->variant & IR_SIGNED ? sign : 0));
        break;
    case IR_SEXT: *result = (uint64_t)sign_extend(a, bits); break;
    case IR_TRUNC:
    case IR_ZEXT:
    case IR_BITCAST:
    case IR_PTRTOINT:
    case IR_INTTOPTR: *result = a; break;
    default: return false;
    }
    return true;
}

static unsigned float_relation(double a, double b)
{
    return a == b ? IR_EQ : a < b ? IR_LT : a > b ? IR_GT : IR_UNORDERED;
}

/* A double has more than twice the precision of the narrower formats, so rounding twice does no harm. */
static bool evaluate_real(IrOp op, double a, double b, double *result)
{
    switch (op) {
    case IR_FADD: *result = a + b; break;
    case IR_FSUB: *result = a - b; break;
    case IR_FMUL: *result = a * b; break;
    case IR_FDIV: *result = a / b; break;
    case IR_MINNUM: *result = a < b || b != b || (a == b && signbit(a)) ? a : b; break;
    case IR_MAXNUM: *result = a > b || b != b || (a == b && signbit(b)) ? a : b; break;
    case IR_FPEXT:
    case IR_FPTRUNC: *result = a; break;
    default: return false;
    }
    return true;
}

static bool evaluate_float(const IrValue *instruction, uint64_t a, uint64_t b, uint64_t *result)
{
    unsigned bits = instruction->operands[0]->type->bits;
    double x = float_decode(a, bits);
    double y = float_decode(b, bits);
    switch (instruction->op) {
    case IR_BITCAST: *result = a; return true;
    case IR_FNEG: *result = a ^ sign_bit(bits); return true;
    case IR_FABS: *result = a & ~sign_bit(bits); return true;
    case IR_FCMP: *result = !!(instruction->variant & float_relation(x, y)); return true;
    case IR_FPTOSI: *result = x >= -0x1p63 && x < 0x1p63 ? (uint64_t)(int64_t)x : 0; return true;
    case IR_FPTOUI: *result = x > -1 && x < 0x1p64 ? (uint64_t)x : 0; return true;
    default:
        if (!ir_rounds_to_nearest(instruction->variant) || !evaluate_real(instruction->op, x, y, &x))
            return false;
        *result = float_encode(x, instruction->type->bits);
        return true;
    }
}

static bool convert_to_float(const IrValue *instruction, uint64_t a, uint64_t *result)
{
    int64_t value = sign_extend(a, instruction->operands[0]->type->bits);
    bool is_signed = instruction->op == IR_SITOFP;
    double real = is_signed ? (double)value : (double)a;
    if (instruction->type->bits == 32) /* Going by way of a double could round twice. */
        real = is_signed ? (float)value : (float)a;
    *result = float_encode(real, instruction->type->bits);
    return ir_rounds_to_nearest(instruction->variant);
}

IrValue *ir_evaluate(IrModule *module, const IrValue *instruction)
{
    uint64_t a = instruction->operands[0]->bits;
    uint64_t b = instruction->operand_count > 1 ? instruction->operands[1]->bits : 0;
    uint64_t result = 0;
    bool is_known = false;
    if (instruction->op == IR_UITOFP || instruction->op == IR_SITOFP)
        is_known = convert_to_float(instruction, a, &result);
    else if (instruction->operands[0]->type->kind == TYPE_FLOAT)
        is_known = evaluate_float(instruction, a, b, &result);
    else
        is_known = evaluate_integer(instruction, a, b, &result);
    return is_known ? ir_constant(module, instruction->type, result) : NULL;
}
