/* What `variant` says for the builtins of builtins.def that stand for many library functions. */
#ifndef LL2SPV_BUILTINS_VARIANTS_H
#define LL2SPV_BUILTINS_VARIANTS_H

#include "builtins/builtins.h"

enum { FIELD_WIDTH = 0x3F }; /* The bits of a variant that hold one. */

typedef enum DotTraits {
    DOT_SECOND_SIGNED = 1 << 6, /* `is_signed` speaks for the first factor. */
    DOT_ASKS_TO_CLAMP = 1 << 7, /* It has the i1 argument for that. */
} DotTraits;

typedef enum DistanceTraits {
    DISTANCE_IS_HIGH = 1 << 6,     /* The sum is shifted left by 16 before the third argument is added. */
    DISTANCE_SKIPS_ZEROS = 1 << 7, /* A field that is zero in the second argument does not count. */
} DistanceTraits;

/* These are in `atomic_traits`, since an atomic's variant is its operation. */
typedef enum AtomicTraits { ATOMIC_IS_C11 = 1 << 0, ATOMIC_IS_FLAG = 1 << 1 } AtomicTraits;

typedef enum StringTraits {
    STRING_IS_COUNTED = 1 << 0, /* It takes a count. STRCHR and STRSTR then go on past a zero byte. */
    STRING_IGNORES_CASE = 1 << 1,
    STRING_FINDS_LAST = 1 << 2,
    STRING_GIVES_END = 1 << 3, /* In place of null, or of the start of a copy. */
    STRING_STOPS_AT_SET = 1 << 4,
    STRING_APPENDS = 1 << 5,
} StringTraits;

typedef enum NormTraits { NORM_COUNT = 7, NORM_IS_RECIPROCAL = 1 << 3 } NormTraits;

typedef enum SpecialFunction {
#define SPECIAL(id, ...) SPECIAL_##id,
#include "builtins/special.def"
#undef SPECIAL
    SPECIAL_COUNT
} SpecialFunction;

typedef enum SpecialOperands { TAKES_X, TAKES_X_Y, TAKES_N_X } SpecialOperands;

typedef struct SpecialInfo {
    const char *name; /* CUDA's, or NULL if only some family has one for it. */
    SpecialOperands operands;
    unsigned ulps;
    bool oscillates; /* Among its zeros, the ulps are those of its amplitude. */
} SpecialInfo;

extern const SpecialInfo special_functions[SPECIAL_COUNT];

typedef enum ComplexFunction {
#define COMPLEX(id, ...) COMPLEX_##id,
#include "builtins/complex.def"
#undef COMPLEX
    COMPLEX_COUNT
} ComplexFunction;

typedef struct ComplexInfo {
    const char *name; /* In complex.h, for doubles. Arithmetic has AMD's. */
    unsigned operand_count;
    unsigned ulps; /* In each part, those of the greater one. */
    bool is_real;  /* Its result. */
} ComplexInfo;

extern const ComplexInfo complex_functions[COMPLEX_COUNT];

/* The 1,201 bits of 2 / pi that BUILTIN_TWO_OVER_PI has, from the point on. The rest count as zero. */
enum { TWO_OVER_PI_WORDS = 38 };
extern const uint32_t two_over_pi[TWO_OVER_PI_WORDS];

/* Of BUILTIN_INTERPOLATE, for interp.mov and interp.p2. Each is also the position of the channel among the
 * arguments. */
enum { INTERPOLATE_MOVE = 1, INTERPOLATE_SECOND_STEP = 2 };

#endif
