/* Finds the builtin that a call names, and holds the tables that the families share. */
#include <string.h>

#include "builtins/family.h"
#include "builtins/variants.h"
#include "support/text.h"

const MathInfo math_functions[MATH_COUNT] = {
#define MATH(id, ...) {__VA_ARGS__},
#include "builtins/math.def"
#undef MATH
};

const SpecialInfo special_functions[SPECIAL_COUNT] = {
#define SPECIAL(id, ...) {__VA_ARGS__},
#include "builtins/special.def"
#undef SPECIAL
};

const ComplexInfo complex_functions[COMPLEX_COUNT] = {
#define COMPLEX(id, ...) {__VA_ARGS__},
#include "builtins/complex.def"
#undef COMPLEX
};

const uint32_t two_over_pi[TWO_OVER_PI_WORDS] = {
    0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB, 0xDEBBC561,
    0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C, 0xFE1DEB1C, 0xB129A73E, 0xE88235F5, 0x2EBB4484,
    0xE99C7026, 0xB45F7E41, 0x3991D639, 0x835339F4, 0x9C845F8B, 0xBDF9283B, 0x1FF897FF, 0xDE05980F,
    0xEF2F118B, 0x5A0A6D1F, 0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B,
    0x3D0739F7, 0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046, 0xFC7B0000};

static const bool has_hardware_form[MATH_COUNT] = {
#define HARDWARE(id, form) [MATH_##id] = true,
#include "builtins/hardware_math.def"
#undef HARDWARE
};

uint32_t math_operand_count(const MathInfo *function)
{
    uint32_t count = 0;
    while (count < MATH_MOST_OPERANDS && function->operands[count] != OPERAND_NONE)
        count++;
    return count;
}

bool stem_take(Stem *stem, const char *word)
{
    size_t length = 0;
    for (; word[length]; length++) {
        if (length == stem->length || stem->text[length] != word[length])
            return false;
    }
    *stem = (Stem){stem->text + length, stem->length - length};
    return true;
}

bool stem_take_end(Stem *stem, const char *word)
{
    size_t length = strlen(word);
    if (length > stem->length || memcmp(stem->text + stem->length - length, word, length) != 0)
        return false;
    stem->length -= length;
    return true;
}

bool stem_is(Stem stem, const char *word)
{
    return stem_take(&stem, word) && !stem.length;
}

void search_offer(Search *search, Builtin candidate)
{
    search->is_known_name = true;
    if (search->found.id == BUILTIN_NONE && signature_fits(&candidate, search->call))
        search->found = candidate;
}

void search_rows(Search *search, Stem name, const BuiltinRow *rows, size_t count, Builtin traits)
{
    for (size_t i = 0; i < count; i++) {
        if (stem_is(name, rows[i].name)) {
            Builtin candidate = rows[i].builtin;
            candidate.is_signed |= traits.is_signed;
            candidate.is_native |= traits.is_native;
            candidate.rounding = traits.rounding ? traits.rounding : candidate.rounding;
            search_offer(search, candidate);
        }
    }
}

/* Whether this part of an intrinsic's name spells a type, such as f32, v4i8 or p1i8, and unlike fp16. */
static bool is_type_suffix(const char *part, const char *end)
{
    const char *digits = part + (text_after(part, "bf") ? 2 : MINIMUM(strspn(part, "fipv"), 1));
    return part == end || (digits > part && *digits >= '0' && *digits <= '9');
}

static void search_intrinsic(Search *search, const char *name)
{
    const char *end = name + strlen(name);
    for (const char *at = end; at > name; at--) {
        if (at[-1] != '.')
            continue;
        bool only_looks_so = text_after(at, "i24") && text_after(name, "amdgcn.mul");
        only_looks_so |= *at == 'p' && text_after(name, "amdgcn.interp.");
        if (!is_type_suffix(at, end) || only_looks_so)
            break;
        end = at - 1;
    }
    Stem stem = {name, (size_t)(end - name)};
    if (stem.length > 2 && end[-2] == '.' && end[-1] >= 'x' && end[-1] <= 'z')
        stem.length -= 2; /* The axis. */

    search_collective_intrinsics(search, stem);
    if (stem_take(&stem, "R600.") || stem_take(&stem, "r600.") || stem_take(&stem, "AMDGPU.") ||
        stem_take(&stem, "AMDIL."))
        search_r600(search, stem);
    else if (stem_take(&stem, "amdgcn.") || stem_take(&stem, "SI."))
        search_amdgcn(search, stem);
    else if (stem_take(&stem, "nvvm.") || stem_take(&stem, "ptx."))
        search_nvvm(search, stem);
    else
        search_llvm(search, stem);
    if (stem.text + stem.length < end)
        search->found.axis = (uint8_t)(end[-1] - 'x');
}

Builtin builtin_find(const char *name, const IrValue *call, bool *is_known_name)
{
    Search search = {.call = call};
    Stem stem = {name, strlen(name)};
    search_reports(&search, stem);
    if (stem_take(&stem, "llvm.")) {
        search_intrinsic(&search, stem.text);
    } else if (stem_take(&stem, "__nv_")) {
        search_libdevice(&search, stem);
        search_libdevice_maths(&search, stem);
    } else if (stem_take(&stem, "__ocml_")) {
        search_ocml(&search, stem);
    } else if (stem_take(&stem, "__ockl_")) {
        search_ockl(&search, stem);
        search_collective_functions(&search, (Stem){name, strlen(name)}, false);
    } else {
        search_libm(&search, stem);
        search_opencl(&search, name);
    }
    if (is_known_name)
        *is_known_name = search.is_known_name;
    return search.found;
}

Builtin builtin_of(const IrValue *instruction)
{
    const IrSymbol *callee = instruction->op == IR_CALL ? ir_direct_callee(instruction) : NULL;
    return callee && !ir_is_defined(callee) ? builtin_find(callee->name, instruction, NULL) : (Builtin){0};
}

bool builtin_uses_hardware(const Builtin *builtin, const IrValue *call, bool is_relaxed)
{
    bool exists = builtin->id == BUILTIN_SINCOS ? !builtin->variant : has_hardware_form[builtin->variant];
    return exists && ir_scalar_bits(builtin->type) <= 32 &&
           (is_relaxed || builtin->is_native || call->flags & FLAG_APPROXIMATE);
}
