/* Recognises calls to intrinsics and library functions. builtins.def says what each one means. */
#ifndef LL2SPV_BUILTINS_BUILTINS_H
#define LL2SPV_BUILTINS_BUILTINS_H

#include "ir/graphics.h"
#include "ir/ir.h"

typedef enum BuiltinId {
    BUILTIN_NONE,
#define BUILTIN(id, ...) BUILTIN_##id,
#include "builtins/builtins.def"
#undef BUILTIN
    BUILTIN_COUNT
} BuiltinId;

typedef enum MathFunction {
#define MATH(id, ...) MATH_##id,
#include "builtins/math.def"
#undef MATH
    MATH_COUNT
} MathFunction;

typedef enum MathOperand {
    OPERAND_NONE,
    OPERAND_FLOAT,
    OPERAND_INTEGER,
    OPERAND_INTEGER_POINTER
} MathOperand;

enum { MATH_MOST_OPERANDS = 3 };

typedef struct MathInfo {
    const char *name; /* OpenCL's. */
    MathOperand operands[MATH_MOST_OPERANDS];
    unsigned ulps;        /* OpenCL 1.2's bound. */
    bool needs_double;    /* libclc's routine in float is far from accurate. */
    bool needs_exact_fma; /* libclc's routine depends on every bit of its fused products. */
} MathInfo;

extern const MathInfo math_functions[MATH_COUNT];

uint32_t math_operand_count(const MathInfo *function);

/* MATH_POWN with `is_native` is llvm.powi, which may be that many factors multiplied in any order, and for a
 * negative exponent the reciprocal of that. This is the most that it is taken to be. */
enum { LONGEST_PRODUCT = 64 };

typedef enum InfinityRule { INFINITY_STAYS, INFINITY_TO_LARGEST, INFINITY_TO_ZERO } InfinityRule;

/* Memory holds the value's elements or halves; with VECTOR_HALVES_ALIGNED, three take the room of four. */
typedef enum VectorAccess { VECTOR_ELEMENTS, VECTOR_HALVES, VECTOR_HALVES_ALIGNED } VectorAccess;

/* The bits of llvm.is.fpclass, by magnitude. */
enum {
    CLASS_NAN = 0x003,
    CLASS_INFINITE = 0x204,
    CLASS_NORMAL = 0x108,
    CLASS_SUBNORMAL = 0x090,
    CLASS_ZERO = 0x060,
    CLASS_FINITE = CLASS_NORMAL | CLASS_SUBNORMAL | CLASS_ZERO,
};

typedef struct Builtin {
    uint16_t id;
    uint16_t variant;
    union {
        uint8_t axis;
        uint8_t atomic_traits; /* See variants.h. */
    };
    uint8_t party;    /* See collectives.h. */
    uint8_t rounding; /* IrRounding. With one, ARITHMETIC, FMA and SQRT of a float or double are exact. */
    bool is_signed;
    bool has_signed_result;
    bool saturates;
    bool nan_sets_top_bit; /* As an integer, a NaN is that bit alone, signed or not. */
    bool is_native;        /* It asks for speed over accuracy. */
    bool compares;
    IrType *type; /* T in its signature, if that has one. */
} Builtin;

/* The function that stands for the Builtin in the `detail` of its call. Only desugar/ can write those. */
#define BUILTIN_IN_DETAIL "llvm.nvvm.builtin"

/* What a call of the undefined function `name` means. The id is BUILTIN_NONE if the name is unknown, or if
 * the call does not fit the signature; `is_known_name`, if given, tells which. */
Builtin builtin_find(const char *name, const IrValue *call, bool *is_known_name);

/* The same for any instruction, with BUILTIN_NONE unless it calls an undefined function directly. */
Builtin builtin_of(const IrValue *instruction);

static inline bool builtin_is_atomic(BuiltinId id)
{
    return id == BUILTIN_ATOMIC || id == BUILTIN_ATOMIC_COMPARE_EXCHANGE || id == BUILTIN_ATOMIC_LOAD ||
           id == BUILTIN_ATOMIC_STORE || id == BUILTIN_IMAGE_ATOMIC;
}

/* Whether BUILTIN_MATH or BUILTIN_SINCOS uses the device's functions, which exist for float and half, in
 * place of accurate ones. `is_relaxed` is set for a shader entry and under --fast-math. The device's forms
 * are:
 *
 *     exp10(x) = exp2(x * log2(10))    log10(x) = log2(x) * log10(2)    tan(x) = sin(x) / cos(x)
 *     pow(x, y) = x < 0 ? NaN : exp2(legacy product of y and log2(x))   and powr likewise
 *
 * Vulkan bounds sin and cos only from -pi to pi. So unless `is_native`, `afn` or --fast-math applies, their
 * argument first has the nearest multiple of 2 pi taken from it, in float arithmetic.
 *
 * In a shader entry, as in GLSL, they may give anything where an operand or the result is infinite or NaN.
 * There pow(x, y) is still 0 for a zero x and a positive y. */
bool builtin_uses_hardware(const Builtin *builtin, const IrValue *call, bool is_relaxed);

#endif
