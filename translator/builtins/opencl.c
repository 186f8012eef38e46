/* OpenCL C's built-in functions, by their mangled names. The work-item functions may also come unmangled, as
 * C and Rust declare them. */
#include <stdlib.h>
#include <string.h>

#include "builtins/family.h"
#include "builtins/variants.h"
#include "support/text.h"

static const BuiltinRow work_item_rows[] = {
    ROW("get_global_id", SYSTEM_VALUE, .variant = SYSTEM_GLOBAL_ID),
    ROW("get_local_id", SYSTEM_VALUE, .variant = SYSTEM_LOCAL_ID),
    ROW("get_group_id", SYSTEM_VALUE, .variant = SYSTEM_GROUP_ID),
    ROW("get_global_size", SYSTEM_VALUE, .variant = SYSTEM_GLOBAL_SIZE),
    ROW("get_local_size", SYSTEM_VALUE, .variant = SYSTEM_LOCAL_SIZE),
    ROW("get_enqueued_local_size", SYSTEM_VALUE, .variant = SYSTEM_LOCAL_SIZE),
    ROW("get_num_groups", SYSTEM_VALUE, .variant = SYSTEM_GROUP_COUNT),
    ROW("get_work_dim", SYSTEM_VALUE, .variant = SYSTEM_DIMENSIONS),
    ROW("get_global_linear_id", LINEAR_ID, .variant = SYSTEM_GLOBAL_ID),
    ROW("get_local_linear_id", LINEAR_ID, .variant = SYSTEM_LOCAL_ID),
    ROW("get_global_offset", SYSTEM_VALUE, .variant = SYSTEM_GLOBAL_OFFSET),
    ROW("mem_fence", FENCE),
    ROW("read_mem_fence", FENCE),
    ROW("write_mem_fence", FENCE),
    ROW("__atomic_work_item_fence", FENCE),
};

static const BuiltinRow space_rows[] = {
    ROW("__to_global", IN_SPACE, .variant = POINTEE_GLOBAL),
    ROW("__to_local", IN_SPACE, .variant = POINTEE_WORKGROUP),
    ROW("__to_private", IN_SPACE, .variant = POINTEE_PRIVATE),
    ROW("get_fence", FENCE_FOR_POINTER),
};

static const BuiltinRow rows[] = {
    ROW("abs", ABS),
    ROW("abs_diff", ABS_DIFFERENCE),
    ROW("add_sat", ADD_SATURATE),
    ROW("sub_sat", SUB_SATURATE),
    ROW("hadd", HALVING_ADD),
    ROW("rhadd", HALVING_ADD, .variant = 1),
    ROW("clamp", CLAMP),
    ROW("min", MIN),
    ROW("max", MAX),
    ROW("clz", LEADING_ZEROS),
    ROW("ctz", TRAILING_ZEROS),
    ROW("popcount", POPCOUNT),
    ROW("mul_hi", MUL_HIGH),
    ROW("mad_hi", MUL_HIGH),
    ROW("mad_sat", MAD_SATURATE),
    ROW("mul24", MUL_24),
    ROW("mad24", MUL_24),
    ROW("rotate", ROTATE),
    ROW("upsample", UPSAMPLE),

    ROW("clamp", FCLAMP),
    ROW("min", MINNUM),
    ROW("max", MAXNUM),
    ROW("mix", MIX),
    ROW("step", STEP),
    ROW("smoothstep", SMOOTHSTEP),
    ROW("sign", SIGN),
    ROW("degrees", DEGREES),
    ROW("radians", RADIANS),
    ROW("mad", FMULADD),
    ROW("minmag", MIN_MAGNITUDE),
    ROW("maxmag", MAX_MAGNITUDE),
    ROW("fract", FRACT),
    ROW("recip", RECIPROCAL),
    ROW("divide", ARITHMETIC, .variant = IR_FDIV),

    ROW("dot", DOT),
    ROW("cross", CROSS),
    ROW("length", LENGTH),
    ROW("distance", LENGTH),
    ROW("normalize", NORMALIZE),

    ROW("isequal", COMPARE, .variant = IR_EQ),
    ROW("isnotequal", COMPARE, .variant = IR_UNORDERED | IR_NE),
    ROW("isgreater", COMPARE, .variant = IR_GT),
    ROW("isgreaterequal", COMPARE, .variant = IR_GE),
    ROW("isless", COMPARE, .variant = IR_LT),
    ROW("islessequal", COMPARE, .variant = IR_LE),
    ROW("islessgreater", COMPARE, .variant = IR_NE),
    ROW("isordered", COMPARE, .variant = IR_ORDERED),
    ROW("isunordered", COMPARE, .variant = IR_UNORDERED),
    ROW("isfinite", CLASSIFY, .variant = CLASS_FINITE),
    ROW("isinf", CLASSIFY, .variant = CLASS_INFINITE),
    ROW("isnan", CLASSIFY, .variant = CLASS_NAN),
    ROW("isnormal", CLASSIFY, .variant = CLASS_NORMAL),
    ROW("signbit", SIGN_BIT),
    ROW("any", ANY),
    ROW("all", ALL),
    ROW("select", SELECT),
    ROW("bitselect", BIT_SELECT),
    ROW("shuffle", SHUFFLE),
    ROW("shuffle2", SHUFFLE),

    ROW("prefetch", NOTHING),
};

/* After atomic_, atom_ or atomic_fetch_. The unsigned rows follow the signed ones that
 * search_atomic() adds. */
static const BuiltinRow atomic_rows[] = {
    ROW("add", ATOMIC, .variant = ATOMIC_ADD),
    ROW("add", ATOMIC, .variant = ATOMIC_FADD),
    ROW("sub", ATOMIC, .variant = ATOMIC_SUB),
    ROW("sub", ATOMIC, .variant = ATOMIC_FSUB),
    ROW("inc", ATOMIC, .variant = ATOMIC_ADD),
    ROW("dec", ATOMIC, .variant = ATOMIC_SUB),
    ROW("and", ATOMIC, .variant = ATOMIC_AND),
    ROW("or", ATOMIC, .variant = ATOMIC_OR),
    ROW("xor", ATOMIC, .variant = ATOMIC_XOR),
    ROW("min", ATOMIC, .variant = ATOMIC_UMIN),
    ROW("min", ATOMIC, .variant = ATOMIC_FMIN),
    ROW("max", ATOMIC, .variant = ATOMIC_UMAX),
    ROW("max", ATOMIC, .variant = ATOMIC_FMAX),
    ROW("xchg", ATOMIC, .variant = ATOMIC_EXCHANGE),
    ROW("cmpxchg", ATOMIC_COMPARE_EXCHANGE),
    ROW("exchange", ATOMIC, .variant = ATOMIC_EXCHANGE, .atomic_traits = ATOMIC_IS_C11),
    ROW("compare_exchange_strong", ATOMIC_COMPARE_EXCHANGE, .atomic_traits = ATOMIC_IS_C11),
    ROW("compare_exchange_weak", ATOMIC_COMPARE_EXCHANGE, .atomic_traits = ATOMIC_IS_C11),
    ROW("load", ATOMIC_LOAD, .atomic_traits = ATOMIC_IS_C11),
    ROW("store", ATOMIC_STORE, .atomic_traits = ATOMIC_IS_C11),
    ROW("init", ATOMIC_STORE, .atomic_traits = ATOMIC_IS_C11),
    ROW("flag_test_and_set", ATOMIC, .variant = ATOMIC_EXCHANGE,
        .atomic_traits = ATOMIC_IS_C11 | ATOMIC_IS_FLAG),
    ROW("flag_clear", ATOMIC_STORE, .atomic_traits = ATOMIC_IS_C11 | ATOMIC_IS_FLAG),
    ROW("work_item_fence", FENCE),
};

/* The signs of two packed words, and the result. */
static const BuiltinRow packed_dot_rows[] = {
    ROW("_4x8packed_uu_uint", INTEGER_DOT, .variant = 8),
    ROW("_4x8packed_ss_int", INTEGER_DOT, .variant = 8 | DOT_SECOND_SIGNED, .is_signed = true),
    ROW("_4x8packed_us_int", INTEGER_DOT, .variant = 8 | DOT_SECOND_SIGNED),
    ROW("_4x8packed_su_int", INTEGER_DOT, .variant = 8, .is_signed = true),
};

/* What IR types no longer tell about the first parameter, or about what it points at. */
typedef struct FirstParameter {
    bool is_signed;
    uint16_t bytes;
    const char *rest; /* The parameters after it. */
} FirstParameter;

/* Itanium's mangling: qualifiers, an optional Dv<lanes>_, then a letter for the element. */
static FirstParameter demangle_first_parameter(const char *text)
{
    char *at = (char *)text;
    unsigned long lanes = 1;
    for (;;) {
        at += strspn(at, "PKVr");
        if (*at == 'U') {
            size_t length = strtoul(at + 1, &at, 10);
            at += MINIMUM(length, strlen(at));
        } else if (text_after(at, "Dv")) {
            lanes = strtoul(at + 2, &at, 10);
            at += *at == '_';
        } else {
            break;
        }
    }
    unsigned bytes = strchr("cah", *at) ? 1 : strchr("stD", *at) ? 2 : strchr("ijf", *at) ? 4 : 8;
    return (FirstParameter){strchr("casilx", *at) != NULL, (uint16_t)(bytes * (lanes == 3 ? 4 : lanes)),
                            at + (*at != '\0')};
}

static void skip_digits(Stem *name)
{
    while (name->length && *name->text >= '0' && *name->text <= '9')
        *name = (Stem){name->text + 1, name->length - 1};
}

/* Offers the builtin if only a lane count, _sat and a rounding mode are left of the name. */
static void offer_with_modifiers(Search *search, Stem rest, Builtin builtin)
{
    static const char *const roundings[ROUND_COUNT] = {[ROUND_DEFAULT] = "",
                                                       [ROUND_NEAREST] = "_rte",
                                                       [ROUND_ZERO] = "_rtz",
                                                       [ROUND_UP] = "_rtp",
                                                       [ROUND_DOWN] = "_rtn"};
    skip_digits(&rest);
    builtin.saturates = stem_take(&rest, "_sat");
    for (builtin.rounding = 0; builtin.rounding < ROUND_COUNT; builtin.rounding++) {
        if (stem_is(rest, roundings[builtin.rounding]))
            search_offer(search, builtin);
    }
}

static void search_conversion(Search *search, Stem name, Builtin builtin)
{
    static const char *const types[] = {"char", "short", "int", "long", "half", "float", "double"};
    builtin.id = BUILTIN_CONVERT;
    builtin.has_signed_result = !stem_take(&name, "u");
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (stem_take(&name, types[i]))
            offer_with_modifiers(search, name, builtin);
    }
}

static void search_vector_access(Search *search, Stem name, BuiltinId id)
{
    VectorAccess access = VECTOR_ELEMENTS;
    if (stem_take(&name, "a_half"))
        access = VECTOR_HALVES_ALIGNED;
    else if (stem_take(&name, "_half"))
        access = VECTOR_HALVES;
    offer_with_modifiers(search, name, (Builtin){.id = (uint16_t)id, .variant = (uint16_t)access});
}

static void search_atomic(Search *search, Stem name, Builtin traits)
{
    stem_take_end(&name, "_explicit");
    bool fetches = stem_take(&name, "fetch_");
    if (traits.is_signed && (stem_is(name, "min") || stem_is(name, "max")))
        search_offer(search, (Builtin){.id = BUILTIN_ATOMIC,
                                       .variant = stem_is(name, "min") ? ATOMIC_SMIN : ATOMIC_SMAX});
    search_rows(search, name, atomic_rows, COUNT_OF(atomic_rows), traits);
    search->found.atomic_traits |= fetches ? ATOMIC_IS_C11 : 0;
}

static void offer_integer_dot(Search *search, Builtin builtin, bool saturates)
{
    builtin.saturates = saturates;
    builtin.has_signed_result = builtin.is_signed || builtin.variant & DOT_SECOND_SIGNED;
    search_offer(search, builtin);
}

/* What follows `dot` in cl_khr_integer_dot_product and cl_arm_integer_dot_product. */
static void search_integer_dot(Search *search, Stem name, FirstParameter first)
{
    bool saturates = stem_take(&name, "_acc_sat");
    for (size_t i = 0; i < COUNT_OF(packed_dot_rows); i++) {
        if (stem_is(name, packed_dot_rows[i].name))
            offer_integer_dot(search, packed_dot_rows[i].builtin, saturates);
    }
    const IrType *factor = search->call->operands[0]->type;
    if ((!stem_is(name, "") && !stem_is(name, "_acc")) || factor->kind != TYPE_VECTOR)
        return;
    FirstParameter second = *first.rest == 'S' ? first : demangle_first_parameter(first.rest);
    uint16_t variant = (factor->count == 2 ? 16 : 8) | (second.is_signed ? DOT_SECOND_SIGNED : 0);
    offer_integer_dot(search,
                      (Builtin){.id = BUILTIN_INTEGER_DOT, .variant = variant, .is_signed = first.is_signed},
                      saturates);
}

/* half_ functions promise 10 bits over a wider range than the hardware does, so they are the full ones. */
void search_opencl_arithmetic(Search *search, Stem name, Builtin traits)
{
    traits.is_native =
        !stem_take(&name, "half_") && (stem_take(&name, "native_") || stem_take(&name, "fast_"));
    search_rows(search, name, rows, COUNT_OF(rows), traits);
    search_common_maths(search, name, traits);
}

static void search_mangled(Search *search, Stem name, FirstParameter first)
{
    Builtin traits = {.is_signed = first.is_signed};
    if (stem_take(&name, "convert_")) {
        search_conversion(search, name, traits);
    } else if (stem_take(&name, "vload")) {
        search_vector_access(search, name, BUILTIN_VECTOR_LOAD);
    } else if (stem_take(&name, "vstore")) {
        search_vector_access(search, name, BUILTIN_VECTOR_STORE);
    } else if (stem_take(&name, "atomic_") || stem_take(&name, "atom_")) {
        search_atomic(search, name, traits);
    } else if (stem_is(name, "async_work_group_copy") || stem_is(name, "async_work_group_strided_copy")) {
        if (first.bytes)
            search_offer(search, (Builtin){.id = BUILTIN_GROUP_COPY, .variant = first.bytes});
    } else {
        Stem rest = name;
        if (stem_take(&rest, "dot") || stem_take(&rest, "arm_dot"))
            search_integer_dot(search, rest, first);
        search_opencl_arithmetic(search, name, traits);
    }
}

void search_work_items(Search *search, Stem name)
{
    search_rows(search, name, work_item_rows, COUNT_OF(work_item_rows), (Builtin){0});
}

void search_opencl(Search *search, const char *name)
{
    Stem stem = {name, strlen(name)};
    bool is_signed = false;
    if (stem_take(&stem, "_Z")) {
        char *text = NULL;
        size_t length = strtoul(stem.text, &text, 10);
        if (length >= strlen(text))
            return;
        stem = (Stem){text, length};
        FirstParameter first = demangle_first_parameter(text + length);
        is_signed = first.is_signed;
        search_mangled(search, stem, first);
    }
    search_collective_functions(search, stem, is_signed);
    search_work_items(search, stem);
    search_rows(search, stem, space_rows, COUNT_OF(space_rows), (Builtin){0});
    if (stem_take(&stem, "__spirv_"))
        search_spirv(search, stem);
}
