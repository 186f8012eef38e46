/* Arithmetic on floats of every width, and on pairs of them. */
#include "desugar/bfloat.h"
#include "ptx/instruction.h"

IrValue *ptx_flush(Ptx *ptx, IrValue *number)
{
    return PTX_CALL(ptx, PTX_BUILTIN(FLUSH), number->type, number);
}

IrValue *ptx_read_float(Ptx *ptx, PtxType type, bool flushes)
{
    IrValue *number = ptx_read_next(ptx, type);
    if (type.kind == PTX_BFLOAT)
        number = bfloat_to_float(ptx->builder, number);
    return flushes ? ptx_flush(ptx, number) : number;
}

IrValue *ptx_limit(Ptx *ptx, IrValue *number)
{
    if (ptx_take(ptx, "sat"))
        return PTX_CALL(ptx, PTX_BUILTIN(FCLAMP), number->type, number);
    if (ptx_take(ptx, "relu"))
        return PTX_CALL(ptx, PTX_BUILTIN(MAXIMUM), number->type, number,
                        ir_real_like(ptx->builder, number, 0));
    return number;
}

/* What the modifiers of every such instruction say. */
typedef struct Arithmetic {
    PtxType type;
    bool flushes;
    const PtxOperand *result;
} Arithmetic;

static Arithmetic begin(Ptx *ptx)
{
    Arithmetic arithmetic = {.type = ptx_take_type(ptx), .flushes = ptx_take(ptx, "ftz")};
    arithmetic.result = ptx_next(ptx);
    if (!ptx_is_float(arithmetic.type))
        ptx_refuse(ptx);
    return arithmetic;
}

static IrValue *read_source(Ptx *ptx, const Arithmetic *arithmetic)
{
    return ptx_read_float(ptx, arithmetic->type, arithmetic->flushes);
}

static void finish(Ptx *ptx, const Arithmetic *arithmetic, IrValue *number)
{
    number = ptx_limit(ptx, arithmetic->flushes ? ptx_flush(ptx, number) : number);
    if (arithmetic->type.kind == PTX_BFLOAT)
        number = bfloat_from(ptx->builder, number, false, ROUND_DEFAULT);
    ptx_write(ptx, arithmetic->result, arithmetic->type, number);
}

/* The narrow types only round to nearest, which for them is always exact. */
static IrRounding take_rounding(Ptx *ptx, PtxType type)
{
    ptx_take_one(ptx, PTX_WORDS("approx", "full"));
    if (type.bits >= 32)
        return ptx_take_rounding(ptx);
    ptx_take(ptx, "rn");
    return ROUND_DEFAULT;
}

static IrValue *apply(Ptx *ptx, const Arithmetic *arithmetic, Builtin builtin, uint32_t count)
{
    IrValue *operands[3] = {read_source(ptx, arithmetic)};
    for (uint32_t i = 1; i < count; i++)
        operands[i] = read_source(ptx, arithmetic);
    return ptx_apply(ptx, builtin, operands[0]->type, count, operands);
}

/* The row's builtin, of as many operands as its variant says. */
static void rounded(Ptx *ptx, const PtxRow *row)
{
    Arithmetic arithmetic = begin(ptx);
    Builtin builtin = row->builtin;
    builtin.rounding = take_rounding(ptx, arithmetic.type);
    finish(ptx, &arithmetic, apply(ptx, &arithmetic, builtin, row->variant));
}

static void unrounded(Ptx *ptx, const PtxRow *row)
{
    Arithmetic arithmetic = begin(ptx);
    ptx_take(ptx, "approx");
    finish(ptx, &arithmetic, apply(ptx, &arithmetic, row->builtin, row->variant));
}

static void multiply_add(Ptx *ptx, const PtxRow *row)
{
    Arithmetic arithmetic = begin(ptx);
    Builtin builtin = row->builtin;
    IrRounding rounding = take_rounding(ptx, arithmetic.type);
    builtin.rounding = ir_rounds_to_nearest(rounding) ? ROUND_DEFAULT : rounding;
    if (arithmetic.type.kind != PTX_BFLOAT || arithmetic.flushes) {
        builtin.rounding = arithmetic.type.kind == PTX_BFLOAT ? ROUND_ODD : builtin.rounding;
        finish(ptx, &arithmetic, apply(ptx, &arithmetic, builtin, 3));
        return;
    }
    IrValue *operands[3];
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        operands[i] = ptx_read_next(ptx, arithmetic.type);
    IrValue *bits = bfloat_fma(ptx->builder, operands);
    IrValue *number = bfloat_to_float(ptx->builder, bits);
    IrValue *limited = ptx_limit(ptx, number);
    ptx_write(ptx, arithmetic.result, arithmetic.type,
              limited == number ? bits : bfloat_from(ptx->builder, limited, false, ROUND_DEFAULT));
}

static void reciprocal(Ptx *ptx, const PtxRow *row)
{
    Arithmetic arithmetic = begin(ptx);
    Builtin builtin = row->builtin;
    builtin.rounding = take_rounding(ptx, arithmetic.type);
    IrValue *x = read_source(ptx, &arithmetic);
    finish(ptx, &arithmetic, PTX_CALL(ptx, builtin, x->type, ir_real_like(ptx->builder, x, 1), x));
}

static void negate(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    Arithmetic arithmetic = begin(ptx);
    finish(ptx, &arithmetic, ir_unary(ptx->builder, IR_FNEG, read_source(ptx, &arithmetic)));
}

/* The sign is the first operand's. */
static void copy_sign(Ptx *ptx, const PtxRow *row)
{
    Arithmetic arithmetic = begin(ptx);
    IrValue *sign = read_source(ptx, &arithmetic);
    finish(ptx, &arithmetic, PTX_CALL(ptx, row->builtin, sign->type, read_source(ptx, &arithmetic), sign));
}

/* With .NaN, the builtin in the variant lets a NaN win. With .xorsign.abs, the sign is that of
 * the product. */
static void extreme(Ptx *ptx, const PtxRow *row)
{
    IrBuilder *builder = ptx->builder;
    Arithmetic arithmetic = begin(ptx);
    bool nan_wins = ptx_take_one(ptx, PTX_WORDS("NaN", "nan")) >= 0;
    Builtin builtin = nan_wins ? (Builtin){.id = (uint16_t)row->variant} : row->builtin;
    IrValue *x = read_source(ptx, &arithmetic);
    IrValue *y = read_source(ptx, &arithmetic);
    if (!ptx_take(ptx, "xorsign")) {
        finish(ptx, &arithmetic, PTX_CALL(ptx, builtin, x->type, x, y));
        return;
    }
    ptx_require_one(ptx, PTX_WORDS("abs"));
    IrValue *sign =
        source_reinterpret(builder, ir_xor(builder, ir_to_bits(builder, x), ir_to_bits(builder, y)), x->type);
    IrValue *size = PTX_CALL(ptx, builtin, x->type, PTX_CALL(ptx, PTX_BUILTIN(FABS), x->type, x),
                             PTX_CALL(ptx, PTX_BUILTIN(FABS), x->type, y));
    finish(ptx, &arithmetic, PTX_CALL(ptx, PTX_BUILTIN(COPYSIGN), x->type, size, sign));
}

#define ARITHMETIC(op) .builtin = {.id = BUILTIN_ARITHMETIC, .variant = IR_##op}
#define NATIVE(function) .builtin = {.id = BUILTIN_MATH, .variant = MATH_##function, .is_native = true}

const PtxRow ptx_float_rows[] = {
    {"add", rounded, 2, ARITHMETIC(FADD)},
    {"sub", rounded, 2, ARITHMETIC(FSUB)},
    {"mul", rounded, 2, ARITHMETIC(FMUL)},
    {"div", rounded, 2, ARITHMETIC(FDIV)},
    {"rcp", reciprocal, ARITHMETIC(FDIV)},
    {"sqrt", rounded, 1, .builtin.id = BUILTIN_SQRT},
    {"fma", multiply_add, .builtin.id = BUILTIN_FMA},
    {"mad", multiply_add, .builtin.id = BUILTIN_FMA},
    {"neg", .handle = negate},
    {"abs", unrounded, 1, .builtin.id = BUILTIN_FABS},
    {"copysign", copy_sign, .builtin.id = BUILTIN_COPYSIGN},
    {"min", extreme, BUILTIN_MINIMUM, .builtin = {.id = BUILTIN_MINNUM, .variant = 1}},
    {"max", extreme, BUILTIN_MAXIMUM, .builtin = {.id = BUILTIN_MAXNUM, .variant = 1}},
    {"rsqrt", unrounded, 1, .builtin.id = BUILTIN_RSQRT},
    {"ex2", unrounded, 1, NATIVE(EXP2)},
    {"lg2", unrounded, 1, NATIVE(LOG2)},
    {"sin", unrounded, 1, NATIVE(SIN)},
    {"cos", unrounded, 1, NATIVE(COS)},
    {"tanh", unrounded, 1, NATIVE(TANH)},
    {0},
};
