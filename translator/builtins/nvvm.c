/* CUDA: the llvm.nvvm intrinsics, and the __nv_ functions of its device library. */
#include "builtins/family.h"

static const BuiltinRow register_rows[] = {
    ROW("tid", SYSTEM_VALUE, .variant = SYSTEM_LOCAL_ID),
    ROW("ntid", SYSTEM_VALUE, .variant = SYSTEM_LOCAL_SIZE),
    ROW("ctaid", SYSTEM_VALUE, .variant = SYSTEM_GROUP_ID),
    ROW("nctaid", SYSTEM_VALUE, .variant = SYSTEM_GROUP_COUNT),
};

static const BuiltinRow intrinsic_rows[] = {
    ROW("barrier0", BARRIER),
    ROW("bar.sync", BARRIER),
    ROW("barrier.sync", BARRIER),
    ROW("barrier.cta.sync.all", BARRIER),
    ROW("barrier.cta.sync.aligned.all", BARRIER),
    ROW("membar.cta", FENCE),
    ROW("membar.gl", FENCE),
    ROW("membar.sys", FENCE),
    ROW("atomic.load.add", ATOMIC, .variant = ATOMIC_FADD),
    ROW("atomic.load.inc.32", ATOMIC, .variant = ATOMIC_INCREMENT_WRAP),
    ROW("atomic.load.dec.32", ATOMIC, .variant = ATOMIC_DECREMENT_WRAP),
    ROW("ldg.global.i", LOAD),
    ROW("ldg.global.f", LOAD),
    ROW("ldg.global.p", LOAD),
    ROW("fmin.f", MINNUM),
    ROW("fmin.d", MINNUM),
    ROW("fmax.f", MAXNUM),
    ROW("fmax.d", MAXNUM),
    ROW("fabs", FABS),
    ROW("fabs.f", FABS),
    ROW("fma.rn.f", FMA),
    ROW("fma.rn.d", FMA),
    ROW("saturate.f", FCLAMP),
    ROW("sqrt.f", SQRT),
    ROW("sqrt.approx.f", SQRT),
    ROW("rsqrt.approx.f", RSQRT),
    ROW("rcp.approx.ftz.f", RECIPROCAL),
    ROW("div.approx.f", ARITHMETIC, .variant = IR_FDIV),
    ROW("ex2.approx", MATH, .variant = MATH_EXP2, .is_native = true),
    ROW("ex2.approx.f", MATH, .variant = MATH_EXP2, .is_native = true),
    ROW("lg2.approx.f", MATH, .variant = MATH_LOG2, .is_native = true),
    ROW("sin.approx.f", MATH, .variant = MATH_SIN, .is_native = true),
    ROW("cos.approx.f", MATH, .variant = MATH_COS, .is_native = true),
    ROW("mulhi.i", MUL_HIGH, .is_signed = true),
    ROW("mulhi.ui", MUL_HIGH),
    ROW("mul24.i", MUL_24, .is_signed = true),
    ROW("mul24.ui", MUL_24),
};

static const BuiltinRow library_rows[] = {
    ROW("min", MIN, .is_signed = true),
    ROW("max", MAX, .is_signed = true),
    ROW("llmin", MIN, .is_signed = true),
    ROW("llmax", MAX, .is_signed = true),
    ROW("umin", MIN),
    ROW("umax", MAX),
    ROW("ullmin", MIN),
    ROW("ullmax", MAX),
    ROW("mulhi", MUL_HIGH, .is_signed = true),
    ROW("mul64hi", MUL_HIGH, .is_signed = true),
    ROW("umulhi", MUL_HIGH),
    ROW("umul64hi", MUL_HIGH),
    ROW("mul24", MUL_24, .is_signed = true),
    ROW("umul24", MUL_24),
    ROW("hadd", HALVING_ADD, .is_signed = true),
    ROW("rhadd", HALVING_ADD, .variant = 1, .is_signed = true),
    ROW("uhadd", HALVING_ADD),
    ROW("urhadd", HALVING_ADD, .variant = 1),
    ROW("clz", LEADING_ZEROS),
    ROW("clzll", LEADING_ZEROS),
    ROW("popc", POPCOUNT),
    ROW("popcll", POPCOUNT),
    ROW("ffsll", FIRST_SET),
    ROW("brev", BIT_REVERSE),
    ROW("brevll", BIT_REVERSE),
    ROW("saturatef", FCLAMP),
    ROW("fast_fdividef", ARITHMETIC, .variant = IR_FDIV),
    ROW("fmaf_rn", FMA),
    ROW("fma_rn", FMA),
    ROW("fadd_rn", ARITHMETIC, .variant = IR_FADD),
    ROW("fsub_rn", ARITHMETIC, .variant = IR_FSUB),
    ROW("fmul_rn", ARITHMETIC, .variant = IR_FMUL),
    ROW("dadd_rn", ARITHMETIC, .variant = IR_FADD),
    ROW("dmul_rn", ARITHMETIC, .variant = IR_FMUL),
    ROW("powi", MATH, .variant = MATH_POWN),
    ROW("powif", MATH, .variant = MATH_POWN),
    ROW("isnanf", CLASSIFY, .variant = CLASS_NAN),
    ROW("isnand", CLASSIFY, .variant = CLASS_NAN),
    ROW("isinff", CLASSIFY, .variant = CLASS_INFINITE),
    ROW("isinfd", CLASSIFY, .variant = CLASS_INFINITE),
    ROW("finitef", CLASSIFY, .variant = CLASS_FINITE),
    ROW("isfinited", CLASSIFY, .variant = CLASS_FINITE),
    ROW("signbitf", SIGN_BIT),
    ROW("signbitd", SIGN_BIT),
    ROW("float_as_int", REINTERPRET),
    ROW("float_as_uint", REINTERPRET),
    ROW("int_as_float", REINTERPRET),
    ROW("uint_as_float", REINTERPRET),
    ROW("double_as_longlong", REINTERPRET),
    ROW("longlong_as_double", REINTERPRET),
};

void search_nvvm(Search *search, Stem name)
{
    if (stem_take(&name, "read.ptx.sreg.") || stem_take(&name, "read."))
        search_rows(search, name, register_rows, COUNT_OF(register_rows), (Builtin){0});
    else
        search_rows(search, name, intrinsic_rows, COUNT_OF(intrinsic_rows), (Builtin){0});
}

/* Takes a type's name off the front, and says whether it is a signed one. */
static bool take_type(Stem *name, bool *is_signed)
{
    *is_signed = !stem_take(name, "u");
    return stem_take(name, "float") || stem_take(name, "double") || stem_take(name, "int") ||
           stem_take(name, "ll");
}

/* float2int_rn, ull2double_rz and their kin. PTX saturates every conversion to an integer. */
static void search_conversion(Search *search, Stem name)
{
    static const char *const roundings[] = {
        [ROUND_NEAREST] = "_rn", [ROUND_ZERO] = "_rz", [ROUND_UP] = "_ru", [ROUND_DOWN] = "_rd"};
    Builtin builtin = {.id = BUILTIN_CONVERT, .saturates = true};
    if (!take_type(&name, &builtin.is_signed) || !stem_take(&name, "2") ||
        !take_type(&name, &builtin.has_signed_result))
        return;
    for (builtin.rounding = ROUND_NEAREST; builtin.rounding <= ROUND_DOWN; builtin.rounding++) {
        if (stem_is(name, roundings[builtin.rounding]))
            search_offer(search, builtin);
    }
}

void search_libdevice(Search *search, Stem name)
{
    search_rows(search, name, library_rows, COUNT_OF(library_rows), (Builtin){0});
    search_conversion(search, name);
    bool is_fast = stem_take(&name, "fast_");
    search_libm(search, name);
    search->found.is_native |= is_fast;
}
