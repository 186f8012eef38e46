/* A family of builtin names. */
#ifndef LL2SPV_BUILTINS_FAMILY_H
#define LL2SPV_BUILTINS_FAMILY_H

#include "builtins/builtins.h"

typedef struct BuiltinRow {
    const char *name;
    Builtin builtin;
} BuiltinRow;

#define ROW(text, ...)                                                                                       \
    {                                                                                                        \
        text,                                                                                                \
        {                                                                                                    \
            .id = BUILTIN_##__VA_ARGS__                                                                      \
        }                                                                                                    \
    }

/* Families offer candidates for a name, and the first that fits the call is taken.
 * That resolves overloads. */
typedef struct Search {
    const IrValue *call;
    Builtin found;
    bool is_known_name;
} Search;

/* A stretch of a name. */
typedef struct Stem {
    const char *text;
    size_t length;
} Stem;

bool stem_is(Stem stem, const char *word);

/* These take `word` off the front or the end of the stem, if it is there. */
bool stem_take(Stem *stem, const char *word);
bool stem_take_end(Stem *stem, const char *word);

void search_offer(Search *search, Builtin candidate);

/* Offers the rows that have this name, with the signedness, speed and rounding of `traits` added. */
void search_rows(Search *search, Stem name, const BuiltinRow *rows, size_t count, Builtin traits);

/* The maths that LLVM, libm, OpenCL and CUDA all spell alike. */
void search_common_maths(Search *search, Stem name, Builtin traits);

/* Intrinsics come without "llvm." and their type suffixes. */
void search_llvm(Search *search, Stem name);
void search_r600(Search *search, Stem name);
void search_amdgcn(Search *search, Stem name);
void search_nvvm(Search *search, Stem name);
void search_libm(Search *search, Stem name);
void search_libdevice(Search *search, Stem name);
void search_libdevice_maths(Search *search, Stem name);
void search_ocml(Search *search, Stem name);
void search_ockl(Search *search, Stem name);
void search_amd_dots(Search *search, Stem name);
void search_spirv(Search *search, Stem name);
void search_opencl_arithmetic(Search *search, Stem name, Builtin traits);
void search_work_items(Search *search, Stem name);
void search_reports(Search *search, Stem name);
void search_collective_functions(Search *search, Stem name, bool is_signed);
void search_collective_intrinsics(Search *search, Stem name); /* With its target's prefix. */
void search_opencl(Search *search, const char *name);

/* Whether the call fits the builtin's signature. Sets its type. */
bool signature_fits(Builtin *builtin, const IrValue *call);

#endif
