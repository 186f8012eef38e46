/* The numbers of operations, predicates and flags. */
#include "bitcode/decoder.h"

/* A bit of the flags means something else on each operation. */
typedef enum FlagSet { NO_FLAGS, WRAPPING_FLAGS, EXACT_FLAG, FLOAT_FLAGS } FlagSet;

typedef struct Opcode {
    IrOp op;
    FlagSet flags;
    IrOp on_floats; /* IR_CONSTANT if there is none. */
} Opcode;

static const Opcode binary_opcodes[] = {
    {IR_ADD, WRAPPING_FLAGS, IR_FADD},  {IR_SUB, WRAPPING_FLAGS, IR_FSUB},
    {IR_MUL, WRAPPING_FLAGS, IR_FMUL},  {IR_UDIV, EXACT_FLAG, IR_CONSTANT},
    {IR_SDIV, EXACT_FLAG, IR_FDIV},     {IR_UREM, NO_FLAGS, IR_CONSTANT},
    {IR_SREM, NO_FLAGS, IR_FREM},       {IR_SHL, WRAPPING_FLAGS, IR_CONSTANT},
    {IR_LSHR, EXACT_FLAG, IR_CONSTANT}, {IR_ASHR, EXACT_FLAG, IR_CONSTANT},
    {IR_AND, NO_FLAGS, IR_CONSTANT},    {IR_OR, EXACT_FLAG, IR_CONSTANT},
    {IR_XOR, NO_FLAGS, IR_CONSTANT},
};

static const struct {
    IrOp op;
    FlagSet flags;
} cast_opcodes[] = {
    {IR_TRUNC, WRAPPING_FLAGS},   {IR_ZEXT, EXACT_FLAG},
    {IR_SEXT, NO_FLAGS},          {IR_FPTOUI, NO_FLAGS},
    {IR_FPTOSI, NO_FLAGS},        {IR_UITOFP, EXACT_FLAG},
    {IR_SITOFP, NO_FLAGS},        {IR_FPTRUNC, FLOAT_FLAGS},
    {IR_FPEXT, FLOAT_FLAGS},      {IR_PTRTOINT, NO_FLAGS},
    {IR_INTTOPTR, NO_FLAGS},      {IR_BITCAST, NO_FLAGS},
    {IR_ADDRSPACECAST, NO_FLAGS}, {IR_PTRTOINT, NO_FLAGS} /* ptrtoaddr */,
};

/* Those of floats are the IR's own. */
enum { FLOAT_PREDICATE_COUNT = 16, FIRST_INTEGER_PREDICATE = 32 };
static const IrPredicate integer_predicates[] = {IR_EQ, IR_NE,  IR_GT,  IR_GE,  IR_LT,
                                                 IR_LE, IR_SGT, IR_SGE, IR_SLT, IR_SLE};

uint16_t float_flags(uint64_t field)
{
    /* The first is `fast` as it was before LLVM 6. The fifth is `arcp`, which is never taken up. */
    static const uint16_t bits[] = {FLAGS_FAST | FLAG_CONTRACT,
                                    FLAG_NO_NANS,
                                    FLAG_NO_INFINITIES,
                                    FLAG_NO_SIGNED_ZEROS,
                                    0,
                                    FLAG_CONTRACT,
                                    FLAG_APPROXIMATE,
                                    FLAG_REASSOCIATE};
    uint16_t flags = 0;
    for (size_t i = 0; i < COUNT_OF(bits); i++)
        flags |= field >> i & 1 ? bits[i] : 0;
    return flags;
}

/* From the lowest bit: inbounds, nusw and nuw. */
uint16_t address_flags(uint64_t field)
{
    return field & 4 ? FLAG_NO_UNSIGNED_WRAP : 0;
}

static uint16_t flags_of(FlagSet set, uint64_t field)
{
    switch (set) {
    case WRAPPING_FLAGS:
        return (field & 1 ? FLAG_NO_UNSIGNED_WRAP : 0) | (field & 2 ? FLAG_NO_SIGNED_WRAP : 0);
    case EXACT_FLAG: return field & 1 ? FLAG_EXACT : 0;
    case FLOAT_FLAGS: return float_flags(field);
    default: return 0;
    }
}

IrValue unary_shape(const Decoder *decoder, uint64_t opcode, uint64_t flags)
{
    if (opcode)
        decoder_fail_as_unknown(decoder, "a unary operation", opcode);
    return (IrValue){.op = IR_FNEG, .flags = float_flags(flags)};
}

/* `add` and `fadd` have one number, so the type decides. */
IrValue binary_shape(Decoder *decoder, uint64_t opcode, uint64_t flags, Operand first)
{
    if (opcode >= COUNT_OF(binary_opcodes))
        decoder_fail_as_unknown(decoder, "a binary operation", opcode);
    const Opcode *row = &binary_opcodes[opcode];
    bool is_float =
        ir_scalar_kind(first.value->type) != TYPE_INTEGER || holds_bfloat_lanes(decoder, first.written);
    if (is_float && row->on_floats != IR_CONSTANT)
        return (IrValue){.op = (uint8_t)row->on_floats, .flags = float_flags(flags)};
    return (IrValue){.op = (uint8_t)row->op, .flags = flags_of(row->flags, flags)};
}

IrValue cast_shape(const Decoder *decoder, uint64_t opcode, uint64_t flags, IrType *type)
{
    if (opcode >= COUNT_OF(cast_opcodes))
        decoder_fail_as_unknown(decoder, "a cast", opcode);
    return (IrValue){.op = (uint8_t)cast_opcodes[opcode].op,
                     .flags = flags_of(cast_opcodes[opcode].flags, flags),
                     .type = type};
}

IrValue comparison_shape(const Decoder *decoder, uint64_t predicate, uint64_t flags)
{
    if (predicate < FLOAT_PREDICATE_COUNT)
        return (IrValue){.op = IR_FCMP, .variant = (uint8_t)predicate, .flags = float_flags(flags)};
    if (predicate - FIRST_INTEGER_PREDICATE >= COUNT_OF(integer_predicates))
        decoder_fail_as_unknown(decoder, "a predicate", predicate);
    return (IrValue){.op = IR_ICMP,
                     .variant = (uint8_t)integer_predicates[predicate - FIRST_INTEGER_PREDICATE],
                     .flags = flags_of(EXACT_FLAG, flags)};
}
