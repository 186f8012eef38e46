/* What the files of this folder share.
 *
 * An instruction's handler takes the modifiers that it understands, reads its sources and writes its results.
 * If a modifier or an operand is left over, the instruction is refused, so none is ever ignored
 * by accident. */
#ifndef LL2SPV_PTX_INSTRUCTION_H
#define LL2SPV_PTX_INSTRUCTION_H

#include "ptx/ptx.h"
#include "ptx/syntax.h"

typedef enum PtxKind { PTX_BITS, PTX_UNSIGNED, PTX_SIGNED, PTX_FLOAT, PTX_BFLOAT } PtxKind;

/* A predicate is one bit. */
typedef struct PtxType {
    PtxKind kind;
    uint32_t bits; /* Of each lane. */
    uint32_t lanes;
} PtxType;

#define PTX_PREDICATE ((PtxType){PTX_BITS, 1, 1})
#define PTX_WORD ((PtxType){PTX_UNSIGNED, 32, 1})

typedef struct PtxRegister {
    const char *name;
    uint32_t bits;
    uint32_t depth; /* Of the braces around its declaration. */
    /* One whose value has to cross a label, or to get to another asm statement, is a variable at `place`. */
    bool is_in_memory;
    IrValue *value, *place;
} PtxRegister;

/* An instruction's results are written once all of it has been read. */
typedef struct PtxWrite {
    PtxRegister *target;
    IrValue *value;
} PtxWrite;

typedef struct PtxLabel {
    const char *name;
    IrBlock *block;
} PtxLabel;

struct Ptx {
    IrBuilder *builder;
    IrModule *module;
    bool passes_carries;
    PtxRegister carry;
    IrValue *reserved_memory;

    /* Of the function. */
    LIST(PtxRegister *) registers; /* Those in scope, innermost last. */
    uint32_t depth;
    uint32_t lasting_count, lasting_depth; /* What the last statement that was not refused left of those. */

    /* Of the asm statement. */
    PtxRegister *bindings;
    uint32_t binding_count;
    bool is_volatile;
    LIST(PtxLabel) labels;

    /* Of the instruction. */
    PtxStatement *statement;
    uint32_t operands_taken;
    LIST(PtxWrite) writes;
};

typedef struct PtxRow PtxRow;

struct PtxRow {
    const char *name; /* NULL ends a table. */
    void (*handle)(Ptx *ptx, const PtxRow *row);
    uint32_t variant;
    bool has_effect; /* So under a guard it needs a branch. */
    Builtin builtin;
};

/* The first is for instructions that name a type of floats, where the rest have no such row. */
extern const PtxRow ptx_float_rows[], ptx_integer_rows[], ptx_bit_rows[], ptx_video_rows[],
    ptx_comparison_rows[], ptx_conversion_rows[], ptx_memory_rows[], ptx_warp_rows[], ptx_image_rows[];

/* modifiers.c. A list of words ends with NULL. */
_Noreturn void ptx_refuse(const Ptx *ptx);
bool ptx_take(Ptx *ptx, const char *modifier);
int ptx_take_one(Ptx *ptx, const char *const *modifiers); /* Its index, or -1. */
uint32_t ptx_require_one(Ptx *ptx, const char *const *modifiers);
IrRounding ptx_take_rounding(Ptx *ptx);
PtxType ptx_take_type(Ptx *ptx); /* The first that is left. */
PtxType ptx_take_integer_type(Ptx *ptx);
bool ptx_names_float_type(const PtxStatement *statement);

#define PTX_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A pair is a vector, and a bfloat an i16. */
IrType *ptx_ir_type(const Ptx *ptx, PtxType type);

static inline bool ptx_is_float(PtxType type)
{
    return type.kind == PTX_FLOAT || type.kind == PTX_BFLOAT;
}

/* registers.c. Operands are taken in the order that they are written, and the results come first. */
PtxOperand *ptx_next(Ptx *ptx);
bool ptx_has_next(const Ptx *ptx);
IrValue *ptx_read(Ptx *ptx, const PtxOperand *operand, PtxType type);
IrValue *ptx_read_next(Ptx *ptx, PtxType type);

/* A register, with the type last put there. */
IrValue *ptx_read_as_it_is(Ptx *ptx, const PtxOperand *operand);

void ptx_write(Ptx *ptx, const PtxOperand *operand, PtxType type, IrValue *value);
void ptx_write_carry(Ptx *ptx, IrValue *value);
IrValue *ptx_get(Ptx *ptx, PtxRegister *source);
void ptx_set(Ptx *ptx, PtxRegister *target, IrValue *value);

/* The parts of `a|b`. For an operand that is no pair, the second is NULL. */
const PtxOperand *ptx_first_of(const PtxOperand *operand);
const PtxOperand *ptx_second_of(const PtxOperand *operand);

/* Calls that refuse the instruction if they do not fit. */
IrValue *ptx_apply(Ptx *ptx, Builtin builtin, IrType *result, uint32_t count, IrValue *const *arguments);

#define PTX_CALL(ptx, builtin, result, ...)                                                                  \
    ptx_apply(ptx, builtin, result, sizeof((IrValue *[]){__VA_ARGS__}) / sizeof(IrValue *),                  \
              (IrValue *[]){__VA_ARGS__})
#define PTX_BUILTIN(...) ((Builtin){.id = BUILTIN_##__VA_ARGS__})

/* float.c. These see a bfloat as a float. */
IrValue *ptx_read_float(Ptx *ptx, PtxType type, bool flushes);
IrValue *ptx_flush(Ptx *ptx, IrValue *number);
IrValue *ptx_limit(Ptx *ptx, IrValue *number); /* As .sat or .relu asks. */

/* small_floats.c */
IrValue *ptx_keep_finite(Ptx *ptx, IrValue *x, double largest); /* A NaN stays. */
bool ptx_convert_small_float(Ptx *ptx);                         /* Returns false if this cvt has none. */

/* comparisons.c: takes the name of one. */
unsigned ptx_take_predicate(Ptx *ptx, PtxType type);

#endif
