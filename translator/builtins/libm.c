/* The C library, as C and Rust call it. */
#include "builtins/family.h"
#include "builtins/variants.h"

static const BuiltinRow maths_rows[] = {
    ROW("fabs", FABS),
    ROW("copysign", COPYSIGN),
    ROW("floor", FLOOR),
    ROW("ceil", CEIL),
    ROW("trunc", TRUNC),
    ROW("rint", RINT),
    ROW("nearbyint", RINT),
    ROW("roundeven", RINT),
    ROW("lrint", RINT),
    ROW("llrint", RINT),
    ROW("round", ROUND),
    ROW("lround", ROUND),
    ROW("llround", ROUND),
    ROW("fmin", MINNUM),
    ROW("fmax", MAXNUM),
    ROW("fma", FMA),
    ROW("fmod", FMOD),
    ROW("fdim", FDIM),
    ROW("ldexp", LDEXP),
    ROW("scalbn", LDEXP),
    ROW("scalbln", LDEXP),
    ROW("nextafter", NEXT_AFTER),
    ROW("logb", EXPONENT),
    ROW("ilogb", EXPONENT),
    ROW("sqrt", SQRT),
    ROW("rsqrt", RSQRT),
    ROW("modf", MODF),
    ROW("frexp", FREXP),
    ROW("sincos", SINCOS),
    ROW("remquo", REMQUO),
    ROW("lgamma_r", LGAMMA_R),
    ROW("nan", MAKE_NAN),
    /* clang's CUDA headers declare these two, and do not define them. */
    ROW("_ZL3nanPKc", MAKE_NAN),
    ROW("_ZL4nanfPKc", MAKE_NAN),
    ROW("sincospi", SINCOS, .variant = 1),
    ROW("rhypot", NORM, .variant = 2 | NORM_IS_RECIPROCAL),
};

static const BuiltinRow other_rows[] = {
    ROW("memcpy", MEMCPY),
    ROW("memmove", MEMMOVE),
    ROW("memset", MEMSET),
    ROW("memcmp", MEMCMP),
    ROW("bcmp", MEMCMP),
    ROW("memccpy", MEMCCPY),
    ROW("memchr", STRCHR, .variant = STRING_IS_COUNTED),
    ROW("memrchr", STRCHR, .variant = STRING_IS_COUNTED | STRING_FINDS_LAST),
    ROW("memmem", STRSTR, .variant = STRING_IS_COUNTED),
    ROW("strlen", STRLEN),
    ROW("strnlen", STRLEN, .variant = STRING_IS_COUNTED),
    ROW("strcmp", STRCMP),
    ROW("strcoll", STRCMP),
    ROW("strncmp", STRCMP, .variant = STRING_IS_COUNTED),
    ROW("strcasecmp", STRCMP, .variant = STRING_IGNORES_CASE),
    ROW("strncasecmp", STRCMP, .variant = STRING_IS_COUNTED | STRING_IGNORES_CASE),
    ROW("strchr", STRCHR),
    ROW("strchrnul", STRCHR, .variant = STRING_GIVES_END),
    ROW("strrchr", STRCHR, .variant = STRING_FINDS_LAST),
    ROW("strspn", STRSPN),
    ROW("strcspn", STRSPN, .variant = STRING_STOPS_AT_SET),
    ROW("strpbrk", STRSPN, .variant = STRING_STOPS_AT_SET),
    ROW("strstr", STRSTR),
    ROW("strcpy", STRCPY),
    ROW("stpcpy", STRCPY, .variant = STRING_GIVES_END),
    ROW("strncpy", STRCPY, .variant = STRING_IS_COUNTED),
    ROW("stpncpy", STRCPY, .variant = STRING_IS_COUNTED | STRING_GIVES_END),
    ROW("strcat", STRCPY, .variant = STRING_APPENDS),
    ROW("strncat", STRCPY, .variant = STRING_IS_COUNTED | STRING_APPENDS),
    ROW("strxfrm", STRXFRM),
    ROW("strtok_r", STRTOK_R),
    ROW("abs", ABS, .is_signed = true),
    ROW("labs", ABS, .is_signed = true),
    ROW("llabs", ABS, .is_signed = true),
    ROW("ffs", FIRST_SET),
    ROW("ffsl", FIRST_SET),
    ROW("ffsll", FIRST_SET),
    ROW("lgammaf_r", LGAMMA_R),
};

/* A program on a device never exits, and has no streams for an older <iostream> to set up. */
static const BuiltinRow runtime_rows[] = {
    ROW("__cxa_guard_acquire", GUARD),
    ROW("__cxa_guard_release", GUARD, .variant = 1),
    ROW("__cxa_guard_abort", NOTHING),
    ROW("atexit", NOTHING),
    ROW("__cxa_atexit", NOTHING),
    ROW("__cxa_thread_atexit", NOTHING),
    ROW("_ZNSt8ios_base4InitC1Ev", NOTHING),
    /* As LLVM's answer by default: no flushing, and no recent instructions. */
    ROW("__nvvm_reflect", NOTHING),
};

/* What CUDA's device library has beyond the common names. */
static const BuiltinRow libdevice_rows[] = {
    ROW("norm3d", NORM, .variant = 3),
    ROW("norm4d", NORM, .variant = 4),
    ROW("norm", NORM),
    ROW("rnorm3d", NORM, .variant = 3 | NORM_IS_RECIPROCAL),
    ROW("rnorm4d", NORM, .variant = 4 | NORM_IS_RECIPROCAL),
    ROW("rnorm", NORM, .variant = NORM_IS_RECIPROCAL),
};

void search_common_maths(Search *search, Stem name, Builtin traits)
{
    search_rows(search, name, maths_rows, COUNT_OF(maths_rows), traits);
    for (int i = 0; i < MATH_COUNT; i++) {
        if (stem_is(name, math_functions[i].name))
            search_offer(
                search, (Builtin){.id = BUILTIN_MATH, .variant = (uint16_t)i, .is_native = traits.is_native});
    }
    for (int i = 0; i < SPECIAL_COUNT; i++) {
        if (special_functions[i].name && stem_is(name, special_functions[i].name))
            search_offer(search, (Builtin){.id = BUILTIN_SPECIAL, .variant = (uint16_t)i});
    }
}

/* `free`, and every form of `operator delete`. There is no heap to give anything back to, but destructors
 * call these even if nothing was allocated. */
static bool frees_memory(Stem name)
{
    return stem_is(name, "free") || stem_take(&name, "_ZdlPv") || stem_take(&name, "_ZdaPv");
}

/* The call's types choose the precision, so sinf and sin are alike, as is sinl under -mlong-double-64. R600
 * shaders call fabs with a float. */
void search_libm(Search *search, Stem name)
{
    search_rows(search, name, other_rows, COUNT_OF(other_rows), (Builtin){0});
    search_rows(search, name, runtime_rows, COUNT_OF(runtime_rows), (Builtin){0});
    if (frees_memory(name))
        search_offer(search, (Builtin){.id = BUILTIN_NOTHING});
    search_common_maths(search, name, (Builtin){0});
    if (stem_take_end(&name, "f") || stem_take_end(&name, "l"))
        search_common_maths(search, name, (Builtin){0});
}

void search_libdevice_maths(Search *search, Stem name)
{
    stem_take_end(&name, "f");
    search_rows(search, name, libdevice_rows, COUNT_OF(libdevice_rows), (Builtin){0});
    search->found.compares |= stem_is(name, "jn") || stem_is(name, "yn");
}
