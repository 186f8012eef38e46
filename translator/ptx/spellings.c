/* The intrinsics and the functions of libdevice that stand for a little PTX, and have no builtin of their
 * own.
 *
 * In a row's text, * is the modifiers that follow its name, ^ the result's type as a float, # its width, and
 * & the number of lanes that ends a name such as vadd4. A text with no operands has them all, in order. */
#include <string.h>

#include "ptx/ptx.h"
#include "support/text.h"

typedef struct Spelling {
    const char *name, *text;
} Spelling;

/* A longer name comes before one that it starts with. */
static const Spelling intrinsics[] = {
    {"add", "add*.^"},
    {"sub", "sub*.^"},
    {"mul", "mul*.^"},
    {"div", "div*.^"},
    {"fma", "fma*.^"},
    {"rcp", "rcp*.^"},
    {"sqrt", "sqrt*.^"},
    {"rsqrt", "rsqrt*.^"},
    {"ex2", "ex2*.^"},
    {"lg2", "lg2*.^"},
    {"sin", "sin*.^"},
    {"cos", "cos*.^"},
    {"tanh", "tanh*.^"},
    {"neg", "neg*.^"},
    {"abs.i", "abs.s32"},
    {"abs.ll", "abs.s64"},
    {"abs", "abs*.^"},
    {"fabs", "abs*.^"},
    {"fmin", "min*.^"},
    {"fmax", "max*.^"},
    {"floor", "cvt.rmi*.^.^"},
    {"ceil", "cvt.rpi*.^.^"},
    {"trunc", "cvt.rzi*.^.^"},
    {"round", "cvt.rni*.^.^"},
    {"saturate", "cvt.sat*.^.^"},

    {"d2f", "cvt*.f32.f64"},
    {"f2i", "cvt*i.s32.f32"},
    {"f2ui", "cvt*i.u32.f32"},
    {"f2ll", "cvt*i.s64.f32"},
    {"f2ull", "cvt*i.u64.f32"},
    {"f2h", "cvt*.f16.f32"},
    {"h2f", "cvt.f32.f16"},
    {"f2f16", "cvt*.f16.f32"},
    {"f2bf16", "cvt*.bf16.f32"},
    {"f2tf32", "cvt*.tf32.f32"},
    {"ff2f16x2", "cvt*.f16x2.f32"},
    {"ff2bf16x2", "cvt*.bf16x2.f32"},
    {"ff.to.e4m3x2", "cvt*.satfinite.e4m3x2.f32"},
    {"ff.to.e5m2x2", "cvt*.satfinite.e5m2x2.f32"},
    {"f16x2.to.e4m3x2", "cvt*.satfinite.e4m3x2.f16x2"},
    {"f16x2.to.e5m2x2", "cvt*.satfinite.e5m2x2.f16x2"},
    {"e4m3x2.to.f16x2", "cvt*.f16x2.e4m3x2"},
    {"e5m2x2.to.f16x2", "cvt*.f16x2.e5m2x2"},
    {"d2i.lo", "mov.b64 {$0, _}, $1"},
    {"d2i.hi", "mov.b64 {_, $0}, $1"},
    {"lohi.i2d", "mov.b64 $0, {$1, $2}"},
    {"bitcast.f2i", "mov.b32"},
    {"bitcast.i2f", "mov.b32"},
    {"bitcast.d2ll", "mov.b64"},
    {"bitcast.ll2d", "mov.b64"},

    /* LLVM replaces these as it reads them, but libdevice's bitcode has them. */
    {"min.i", "min.s32"},
    {"min.ui", "min.u32"},
    {"min.ll", "min.s64"},
    {"min.ull", "min.u64"},
    {"max.i", "max.s32"},
    {"max.ui", "max.u32"},
    {"max.ll", "max.s64"},
    {"max.ull", "max.u64"},
    {"clz.i", "clz.b32"},
    {"clz.ll", "clz.b64"},
    {"popc.i", "popc.b32"},
    {"popc.ll", "popc.b64"},
    {"brev32", "brev.b32"},
    {"brev64", "brev.b64"},

    {"sad.s", "sad.s16"},
    {"sad.us", "sad.u16"},
    {"sad.i", "sad.s32"},
    {"sad.ui", "sad.u32"},
    {"sad.ll", "sad.s64"},
    {"sad.ull", "sad.u64"},
    {"mulhi.s", "mul.hi.s16"},
    {"mulhi.us", "mul.hi.u16"},
    {"idp4a.s.s", "dp4a.s32.s32"},
    {"idp4a.s.u", "dp4a.s32.u32"},
    {"idp4a.u.s", "dp4a.u32.s32"},
    {"idp4a.u.u", "dp4a.u32.u32"},
    {"idp2a.s.s", "dp2a.lo.s32.s32 $0, $1, $2, $4; @$3 dp2a.hi.s32.s32 $0, $1, $2, $4"},
    {"idp2a.s.u", "dp2a.lo.s32.u32 $0, $1, $2, $4; @$3 dp2a.hi.s32.u32 $0, $1, $2, $4"},
    {"idp2a.u.s", "dp2a.lo.u32.s32 $0, $1, $2, $4; @$3 dp2a.hi.u32.s32 $0, $1, $2, $4"},
    {"idp2a.u.u", "dp2a.lo.u32.u32 $0, $1, $2, $4; @$3 dp2a.hi.u32.u32 $0, $1, $2, $4"},
    {"prmt.f4e", "prmt.b32.f4e"},
    {"prmt.b4e", "prmt.b32.b4e"},
    {"prmt.rc8", "prmt.b32.rc8 $0, $1, 0, $2"},
    {"prmt.ecl", "prmt.b32.ecl $0, $1, 0, $2"},
    {"prmt.ecr", "prmt.b32.ecr $0, $1, 0, $2"},
    {"prmt.rc16", "prmt.b32.rc16 $0, $1, 0, $2"},
    {"prmt", "prmt.b32"},
    {"fns", "fns.b32"},
    {"bmsk", "bmsk*.b32"},
    {"sext", "szext*.s32"},
    {"zext", "szext*.u32"},
    {"fshl", "shf.l*.b32 $0, $2, $1, $3"},
    {"fshr", "shf.r*.b32 $0, $2, $1, $3"},
    {"rotate.b32", "shf.l.wrap.b32 $0, $1, $1, $2"},
    {"swap.lo.hi.b64", "{ .reg .b32 low, high; mov.b64 {low, high}, $1; mov.b64 $0, {high, low}; }"},

    {"ldu.global.i", "ld.b# $0, [$1]"},
    {"ldu.global.f", "ld.^ $0, [$1]"},
    {"atomic.add.gen.i", "atom*.add.u# $0, [$1], $2"},
    {"atomic.add.gen.f", "atom*.add.^ $0, [$1], $2"},
    {"atomic.min.gen.i", "atom*.min.s# $0, [$1], $2"},
    {"atomic.max.gen.i", "atom*.max.s# $0, [$1], $2"},
    {"atomic.inc.gen.i", "atom*.inc.u# $0, [$1], $2"},
    {"atomic.dec.gen.i", "atom*.dec.u# $0, [$1], $2"},
    {"atomic.and.gen.i", "atom*.and.b# $0, [$1], $2"},
    {"atomic.or.gen.i", "atom*.or.b# $0, [$1], $2"},
    {"atomic.xor.gen.i", "atom*.xor.b# $0, [$1], $2"},
    {"atomic.exch.gen.i", "atom*.exch.b# $0, [$1], $2"},
    {"atomic.cas.gen.i", "atom*.cas.b# $0, [$1], $2, $3"},
    {"ptr.gen.to.global", "mov.b#"},
    {"ptr.gen.to.shared", "cvta.to.shared.u#"},
    {"ptr.gen.to.constant", "mov.b#"},
    {"ptr.gen.to.local", "mov.b#"},
    {"ptr.global.to.gen", "mov.b#"},
    {"ptr.shared.to.gen", "cvta.shared.u#"},
    {"ptr.constant.to.gen", "mov.b#"},
    {"ptr.local.to.gen", "mov.b#"},
    {"cp.async.ca.shared.global.4.s", "cp.async.ca.shared.global [$0], [$1], 4, $2"},
    {"cp.async.ca.shared.global.8.s", "cp.async.ca.shared.global [$0], [$1], 8, $2"},
    {"cp.async.ca.shared.global.16.s", "cp.async.ca.shared.global [$0], [$1], 16, $2"},
    {"cp.async.cg.shared.global.16.s", "cp.async.cg.shared.global [$0], [$1], 16, $2"},
    {"cp.async.ca.shared.global.4", "cp.async.ca.shared.global [$0], [$1], 4"},
    {"cp.async.ca.shared.global.8", "cp.async.ca.shared.global [$0], [$1], 8"},
    {"cp.async.ca.shared.global.16", "cp.async.ca.shared.global [$0], [$1], 16"},
    {"cp.async.cg.shared.global.16", "cp.async.cg.shared.global [$0], [$1], 16"},
    {"cp.async.commit.group", "cp.async.commit_group"},
    {"cp.async.wait.group", "cp.async.wait_group"},
    {"cp.async.wait.all", "cp.async.wait_all"},
    {"fence", "fence*"},
    {"prefetch", "prefetch*"},
    {"prefetchu", "prefetchu*"},
    {"griddepcontrol", "griddepcontrol*"},
    {"nanosleep", "nanosleep"},
    {"exit", "exit"},
    {0},
};

/* A name that ends in _ru counts as ending in .rp, and so on. */
static const Spelling functions[] = {
    {"fadd", "add*.f32"},
    {"fsub", "sub*.f32"},
    {"fmul", "mul*.f32"},
    {"fdiv", "div*.f32"},
    {"fmaf", "fma*.f32"},
    {"fmaf_ieee", "fma*.f32"},
    {"frcp", "rcp*.f32"},
    {"fsqrt", "sqrt*.f32"},
    {"dadd", "add*.f64"},
    {"dsub", "sub*.f64"},
    {"dmul", "mul*.f64"},
    {"ddiv", "div*.f64"},
    {"fma", "fma*.f64"},
    {"drcp", "rcp*.f64"},
    {"dsqrt", "sqrt*.f64"},
    {"rcp64h", "rcp.approx.ftz.f64"},
    /* No float's reciprocal root is so near a tie that these three roundings could tell. */
    {"frsqrt.rn",
     "{ .reg .f64 x; cvt.f64.f32 x, $1; sqrt.rn.f64 x, x; rcp.rn.f64 x, x; cvt.rn.f32.f64 $0, x; }"},

    {"float2half", "cvt*.f16.f32"},
    {"half2float", "cvt.f32.f16"},
    {"double2loint", "mov.b64 {$0, _}, $1"},
    {"double2hiint", "mov.b64 {_, $0}, $1"},
    {"hiloint2double", "mov.b64 $0, {$2, $1}"},
    {"byte_perm", "{ .reg .b32 s; and.b32 s, $3, 0x7777; prmt.b32 $0, $1, $2, s; }"},
    {"sad", "sad.s32"},
    {"usad", "sad.u32"},
    {0},
};

#define UNSIGNED "&.u32.u32.u32"
#define SIGNED "&.s32.s32.s32"
#define BOTH " $0, $1, $2, 0"
#define SET(how) "vset&." how BOTH
#define COMPARISONS(name, how)                                                                               \
    {"vset" name, SET(how)},                                                                                 \
    {                                                                                                        \
        "vcmp" name, SET(how) "; vsub" UNSIGNED " $0, 0, $0, 0"                                              \
    }
#define ORDERS(name) COMPARISONS(name "s", "s32.s32." name), COMPARISONS(name "u", "u32.u32." name)

/* On two halves or four bytes. */
static const Spelling simd_functions[] = {
    {"vabs", "vabsdiff" SIGNED " $0, $1, 0, 0"},
    {"vabsss", "vabsdiff" SIGNED ".sat $0, $1, 0, 0"},
    {"vneg", "vsub" SIGNED " $0, 0, $1, 0"},
    {"vnegss", "vsub" SIGNED ".sat $0, 0, $1, 0"},
    {"vabsdiffs", "vabsdiff" SIGNED BOTH},
    {"vabsdiffu", "vabsdiff" UNSIGNED BOTH},
    {"vsads", "vabsdiff" SIGNED ".add" BOTH},
    {"vsadu", "vabsdiff" UNSIGNED ".add" BOTH},
    {"vadd", "vadd" UNSIGNED BOTH},
    {"vaddss", "vadd" SIGNED ".sat" BOTH},
    {"vaddus", "vadd" UNSIGNED ".sat" BOTH},
    {"vsub", "vsub" UNSIGNED BOTH},
    {"vsubss", "vsub" SIGNED ".sat" BOTH},
    {"vsubus", "vsub" UNSIGNED ".sat" BOTH},
    {"vavgs", "vavrg" SIGNED BOTH},
    {"vavgu", "vavrg" UNSIGNED BOTH},
    {"vhaddu", "not.b32 $1, $1; not.b32 $2, $2; vavrg" UNSIGNED BOTH "; not.b32 $0, $0"},
    {"vmins", "vmin" SIGNED BOTH},
    {"vminu", "vmin" UNSIGNED BOTH},
    {"vmaxs", "vmax" SIGNED BOTH},
    {"vmaxu", "vmax" UNSIGNED BOTH},
    COMPARISONS("eq", "u32.u32.eq"),
    COMPARISONS("ne", "u32.u32.ne"),
    ORDERS("lt"),
    ORDERS("le"),
    ORDERS("gt"),
    ORDERS("ge"),
    {0},
};

/* Whether this part of a name is a type, such as f, d, f16x2, bf16, v2f16 or p0. */
static bool is_type(const char *part, size_t length)
{
    if (length == 1)
        return *part == 'f' || *part == 'd';
    const char *digits = part + (text_after(part, "bf") ? 2 : MINIMUM(strspn(part, "fipv"), 1));
    return digits > part && *digits >= '0' && *digits <= '9';
}

static const char *without_types(Arena *arena, const char *parts)
{
    Text text = {.arena = arena};
    for (size_t length = 0; *parts; parts += length) {
        length = 1 + strcspn(parts + 1, ".");
        if (!is_type(parts + 1, length - 1))
            text_append(&text, parts, length);
    }
    return text_string(&text);
}

/* The reader gives a bfloat as an i16, and older intrinsics have a pair of them as an i32. */
static void print_float_type(Text *text, const IrType *type)
{
    if (ir_scalar_kind(type) == TYPE_FLOAT)
        text_print(text, "f%u%s", ir_scalar_bits(type), ir_lane_count(type) > 1 ? "x2" : "");
    else
        text_print(text, "bf16%s", ir_total_bits(type) > 16 ? "x2" : "");
}

/* A rounding that is followed by `i` takes it at once: .rn.ftz becomes .rni.ftz. */
static const char *print_modifiers(Text *text, const char *modifiers, const char *rest)
{
    size_t first = *rest == 'i' && *modifiers ? 1 + strcspn(modifiers + 1, ".") : 0;
    text_print(text, "%.*s%s%s", (int)first, modifiers, first ? "i" : "", modifiers + first);
    return rest + (first > 0);
}

static const char *fill_in(Arena *arena, const char *pattern, const char *modifiers, char lanes,
                           const IrValue *call)
{
    Text text = {.arena = arena};
    for (const char *at = pattern; *at;) {
        char character = *at++;
        if (character == '*')
            at = print_modifiers(&text, modifiers, at);
        else if (character == '^')
            print_float_type(&text, call->type);
        else if (character == '#')
            text_print(&text, "%u", ir_total_bits(call->type));
        else
            text_append(&text, character == '&' ? &lanes : &character, 1);
    }
    uint32_t count = call->operand_count - (call->type->kind == TYPE_VOID);
    for (uint32_t i = 0; !strchr(pattern, '$') && i < count; i++)
        text_print(&text, "%s $%u", i ? "," : "", i);
    return text_string(&text);
}

static const char *look_up(Arena *arena, const Spelling *rows, const char *name, char lanes,
                           const IrValue *call)
{
    for (; rows->name; rows++) {
        const char *rest = text_after(name, rows->name);
        if (!rest || (*rest && *rest != '.'))
            continue;
        const char *modifiers = without_types(arena, rest);
        if (!*modifiers || strchr(rows->text, '*'))
            return fill_in(arena, rows->text, modifiers, lanes, call);
    }
    return NULL;
}

static const char *spell_function(Arena *arena, const char *name, const IrValue *call)
{
    static const Spelling roundings[] = {{"_rn", ".rn"}, {"_rz", ".rz"}, {"_ru", ".rp"}, {"_rd", ".rm"}};
    int length = (int)strlen(name);
    if (*name == 'v' && (name[length - 1] == '2' || name[length - 1] == '4'))
        return look_up(arena, simd_functions, text_format(arena, "%.*s", length - 1, name), name[length - 1],
                       call);
    const char *last = strrchr(name, '_');
    for (size_t i = 0; last && i < COUNT_OF(roundings); i++) {
        if (strcmp(last, roundings[i].name) == 0)
            name = text_format(arena, "%.*s%s", (int)(last - name), name, roundings[i].text);
    }
    return look_up(arena, functions, name, 0, call);
}

const char *ptx_spelling(Arena *arena, const char *name, const IrValue *call)
{
    const char *rest = text_after(name, "llvm.nvvm.");
    if (rest)
        return look_up(arena, intrinsics, rest, 0, call);
    rest = text_after(name, "__nv_");
    return rest ? spell_function(arena, rest, call) : NULL;
}
