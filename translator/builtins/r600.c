/* AMD's R600 intrinsics, under any of the prefixes R600, r600, AMDGPU and AMDIL. */
#include "builtins/collectives.h"
#include "builtins/family.h"

static const BuiltinRow rows[] = {
    ROW("load.input", INPUT),
    ROW("interp.input", INPUT, .variant = 1),
    ROW("interp.xy", INPUT_VECTOR),
    ROW("interp.zw", INPUT_VECTOR, .variant = 2),
    ROW("interp.const", INPUT_VECTOR),
    ROW("store.swizzle", EXPORT_R600),
    ROW("store.output", EXPORT_REGISTER),
    ROW("store.stream.output", EXPORT_STREAM),
    ROW("store.pixel.depth", EXPORT_DEPTH),
    ROW("store.pixel.stencil", EXPORT_DEPTH, .variant = 1),
    ROW("store.dummy", NOTHING),
    ROW("reserve.reg", NOTHING),
    ROW("kill", KILL),
    ROW("kilp", KILL),

    ROW("mul", LEGACY_MUL),
    ROW("dp4", LEGACY_DOT),
    ROW("dot4", LEGACY_DOT),
    ROW("clamp", FCLAMP),
    ROW("lrp", LERP),
    ROW("cndlt", IF_NEGATIVE),
    ROW("fraction", FRACTION),
    ROW("fract", FRACTION),
    ROW("min", LEGACY_MIN),
    ROW("max", LEGACY_MAX),
    ROW("trunc", TRUNC),
    ROW("round.nearest", RINT),
    ROW("round.posinf", CEIL),
    ROW("round.neginf", FLOOR),
    ROW("exp", MATH, .variant = MATH_EXP2, .is_native = true),
    ROW("pow", MATH, .variant = MATH_POW, .is_native = true),
    ROW("rcp", RECIPROCAL),
    ROW("div", ARITHMETIC, .variant = IR_FDIV),
    ROW("ldexp", LDEXP),
    ROW("cube", CUBE),
    ROW("recipsqrt.ieee", RSQRT),
    ROW("recipsqrt.clamped", RSQRT, .variant = INFINITY_TO_LARGEST),
    ROW("rsq.clamped", RSQRT, .variant = INFINITY_TO_LARGEST),
    ROW("legacy.rsq", RSQRT, .variant = INFINITY_TO_ZERO),
    ROW("rsq", RSQRT),

    ROW("imin", MIN, .is_signed = true),
    ROW("imax", MAX, .is_signed = true),
    ROW("umin", MIN),
    ROW("umax", MAX),
    ROW("abs", ABS, .is_signed = true),
    ROW("brev", BIT_REVERSE),
    ROW("bfe", BIT_FIELD, .is_signed = true),
    ROW("bfe.u32", BIT_FIELD),
    ROW("imul24", MUL_24, .is_signed = true),
    ROW("umul24", MUL_24),
    ROW("imad24", MUL_24, .is_signed = true),
    ROW("umad24", MUL_24),

    ROW("tex", TEXTURE, .variant = TEXTURE_SAMPLE),
    ROW("texc", TEXTURE, .variant = TEXTURE_SAMPLE, .compares = true),
    ROW("txb", TEXTURE, .variant = TEXTURE_BIAS),
    ROW("txbc", TEXTURE, .variant = TEXTURE_BIAS, .compares = true),
    ROW("txl", TEXTURE, .variant = TEXTURE_LEVEL),
    ROW("txlc", TEXTURE, .variant = TEXTURE_LEVEL, .compares = true),
    ROW("txd", TEXTURE, .variant = TEXTURE_GRADIENT),
    ROW("txf", TEXTURE, .variant = TEXTURE_FETCH),
    ROW("txq", TEXTURE, .variant = TEXTURE_SIZE),
    ROW("ddx", DERIVATIVE),
    ROW("ddy", DERIVATIVE, .variant = 1),

    ROW("read.tidig", SYSTEM_VALUE, .variant = SYSTEM_LOCAL_ID),
    ROW("read.tgid", SYSTEM_VALUE, .variant = SYSTEM_GROUP_ID),
    ROW("read.ngroups", SYSTEM_VALUE, .variant = SYSTEM_GROUP_COUNT),
    ROW("read.global.size", SYSTEM_VALUE, .variant = SYSTEM_GLOBAL_SIZE),
    ROW("read.local.size", SYSTEM_VALUE, .variant = SYSTEM_LOCAL_SIZE),
    ROW("read.workdim", SYSTEM_VALUE, .variant = SYSTEM_DIMENSIONS),
    ROW("barrier.local", BARRIER, .party = PARTY_GROUP),
    ROW("barrier.global", BARRIER, .party = PARTY_GROUP),
    ROW("group.barrier", BARRIER, .party = PARTY_GROUP),
};

void search_r600(Search *search, Stem name)
{
    /* Through 3.4, when its name had no type suffix, rsq was clamped. */
    if (stem_is(name, "rsq") && name.text[name.length] == '\0')
        search_offer(search, (Builtin){.id = BUILTIN_RSQRT, .variant = INFINITY_TO_LARGEST});
    search_rows(search, name, rows, COUNT_OF(rows), (Builtin){0});
}
