/* AMD's intrinsics from Southern Islands on, under the prefixes SI and amdgcn. */
#include "builtins/family.h"

static const BuiltinRow rows[] = {
    ROW("load.const", CONSTANT_LOAD),
    ROW("s.buffer.load", CONSTANT_LOAD),
    ROW("export", EXPORT_SI),
    ROW("exp", EXPORT_AMDGCN),
    ROW("exp.compr", EXPORT_AMDGCN),
    ROW("kill", KILL),
    ROW("fs.interp", INTERPOLATE),
    ROW("fs.constant", INTERPOLATE),
    ROW("interp.mov", INTERPOLATE, .variant = 1),
    ROW("interp.p2", INTERPOLATE, .variant = 2),
    ROW("interp.p1", NOTHING), /* Inputs arrive interpolated, so the second step gives the whole value. */
    ROW("tid", LOWER_LANES),
    ROW("mbcnt.lo", LOWER_LANES),
    ROW("mbcnt.hi", LOWER_LANES, .variant = 32),

    ROW("packf16", PACK_HALVES),
    ROW("cvt.pkrtz", PACK_HALVES),
    ROW("fmul.legacy", LEGACY_MUL),
    ROW("fract", FRACTION, .variant = 1),
    ROW("rcp", RECIPROCAL),
    ROW("sqrt", SQRT),
    ROW("rsq", RSQRT),
    ROW("rsq.clamp", RSQRT, .variant = INFINITY_TO_LARGEST),
    ROW("rsq.legacy", RSQRT, .variant = INFINITY_TO_ZERO),
    ROW("ldexp", LDEXP),
    ROW("fmed3", MEDIAN),
    ROW("class", CLASSIFY),
    ROW("exp2", MATH, .variant = MATH_EXP2, .is_native = true),
    ROW("log", MATH, .variant = MATH_LOG2, .is_native = true),
    ROW("cubetc", CUBE, .variant = 0),
    ROW("cubesc", CUBE, .variant = 1),
    ROW("cubema", CUBE, .variant = 2),
    ROW("cubeid", CUBE, .variant = 3),
    ROW("sbfe", BIT_FIELD, .is_signed = true),
    ROW("ubfe", BIT_FIELD),
    ROW("mul.i24", MUL_24, .is_signed = true),
    ROW("mul.u24", MUL_24),

    ROW("workitem.id", SYSTEM_VALUE, .variant = SYSTEM_LOCAL_ID),
    ROW("workgroup.id", SYSTEM_VALUE, .variant = SYSTEM_GROUP_ID),
    ROW("s.barrier", BARRIER),
    ROW("atomic.inc", ATOMIC, .variant = ATOMIC_INCREMENT_WRAP),
    ROW("atomic.dec", ATOMIC, .variant = ATOMIC_DECREMENT_WRAP),
    ROW("s.waitcnt", NOTHING),
    ROW("s.sleep", NOTHING),
    ROW("wqm", IDENTITY),
};

void search_amdgcn(Search *search, Stem name)
{
    search_rows(search, name, rows, COUNT_OF(rows), (Builtin){0});
}
