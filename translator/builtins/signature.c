/* Checks a call against a builtin's signature, so that whatever expands or evaluates it can trust
 * the types. */
#include "builtins/collectives.h"
#include "builtins/family.h"
#include "builtins/variants.h"
#include "ir/atomic.h"

/* What a result or an argument must be. */
typedef enum Slot {
    NO_SLOT,

    /* T itself. An argument may also be one element of T, for every lane. */
    T_INTEGER,
    T_FLOAT,
    T_NUMBER, /* Of integers or of floats. */
    T_SCALAR, /* One integer, float or pointer. */

    ELEMENT_OF_T,

    /* As many lanes as T has, of any width. An argument may also be a scalar. */
    INTEGER_LANES,
    NUMBER_LANES,

    /* A struct of T and something with as many lanes. */
    PAIR_T_I1,
    PAIR_T_T,
    PAIR_T_INTEGER,

    ANY_INTEGER, /* A scalar. */
    CONSTANT_I32,
    I1,
    I32,
    WORD, /* An i32, or a vector of integers that has as many bits. */
    F32,
    FOUR_F32,
    POINTER,
    VOID,
    ANYTHING,
    SLOT_COUNT
} Slot;

enum { MOST_ARGUMENTS = 10 };

typedef struct Form {
    Slot gives;
    Slot takes[MOST_ARGUMENTS];
    bool takes_more; /* Any further arguments may follow. */
} Form;

#define BUILTIN(id, ...) static const Form forms_of_##id[] = {__VA_ARGS__};
#include "builtins/builtins.def"
#undef BUILTIN

static const struct {
    const Form *forms;
    size_t count;
} signatures[BUILTIN_COUNT] = {
#define BUILTIN(id, ...) [BUILTIN_##id] = {forms_of_##id, COUNT_OF(forms_of_##id)},
#include "builtins/builtins.def"
#undef BUILTIN
};

/* A value that is offered for a slot. */
typedef struct Candidate {
    const IrValue *value;
    const IrType *type;
    IrType *generic; /* T, or NULL if the form has none. */
    bool is_argument;
} Candidate;

static bool has_integers(const IrType *type)
{
    return ir_scalar_kind(type) == TYPE_INTEGER;
}

static bool has_floats(const IrType *type)
{
    return ir_scalar_kind(type) == TYPE_FLOAT;
}

static bool has_numbers(const IrType *type)
{
    return has_integers(type) || has_floats(type);
}

static bool is_scalar(const IrType *type, IrTypeKind kind, uint32_t bits)
{
    return type->kind == kind && type->bits == bits;
}

static bool has_lanes_of(const IrType *type, const IrType *generic)
{
    return generic && (type->kind == TYPE_VECTOR) == (generic->kind == TYPE_VECTOR) &&
           ir_lane_count(type) == ir_lane_count(generic);
}

static bool is_any_scalar(const IrType *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER;
}

static bool is_integer(const IrType *type)
{
    return type->kind == TYPE_INTEGER;
}

static bool is_i1(const IrType *type)
{
    return is_scalar(type, TYPE_INTEGER, 1);
}

static bool is_i32(const IrType *type)
{
    return is_scalar(type, TYPE_INTEGER, 32);
}

static bool is_word(const IrType *type)
{
    return has_integers(type) && ir_total_bits(type) == 32;
}

static bool is_f32(const IrType *type)
{
    return is_scalar(type, TYPE_FLOAT, 32);
}

static bool is_four_f32(const IrType *type)
{
    return ir_lane_count(type) == 4 && is_f32(type->element);
}

static bool is_pointer(const IrType *type)
{
    return type->kind == TYPE_POINTER;
}

static bool is_void(const IrType *type)
{
    return type->kind == TYPE_VOID;
}

static bool is_pair(const IrType *type)
{
    return type->kind == TYPE_STRUCT && type->count == 2;
}

static bool is_constant(const Candidate *candidate)
{
    return candidate->value->op == IR_CONSTANT;
}

static bool is_element_of_t(const Candidate *candidate)
{
    return candidate->generic && candidate->type == ir_scalar_type(candidate->generic);
}

static bool is_t(const Candidate *candidate)
{
    return candidate->type == candidate->generic || (candidate->is_argument && is_element_of_t(candidate));
}

static bool has_lanes_of_t(const Candidate *candidate)
{
    return has_lanes_of(candidate->type, candidate->generic) ||
           (candidate->is_argument && candidate->type->kind != TYPE_VECTOR);
}

static bool pairs_t_with_t(const Candidate *candidate)
{
    return candidate->type->members[0] == candidate->generic &&
           candidate->type->members[1] == candidate->generic;
}

static bool pairs_t_with_integers(const Candidate *candidate)
{
    return candidate->type->members[0] == candidate->generic && has_integers(candidate->type->members[1]) &&
           has_lanes_of(candidate->type->members[1], candidate->generic);
}

static bool pairs_t_with_i1(const Candidate *candidate)
{
    return pairs_t_with_integers(candidate) && ir_scalar_bits(candidate->type->members[1]) == 1;
}

/* A value must pass each test that is not NULL, in turn. */
static const struct {
    bool (*test_type)(const IrType *type);
    bool (*test_candidate)(const Candidate *candidate);
} slot_tests[SLOT_COUNT] = {
    [T_INTEGER] = {has_integers, is_t},
    [T_FLOAT] = {has_floats, is_t},
    [T_NUMBER] = {has_numbers, is_t},
    [T_SCALAR] = {is_any_scalar, is_t},
    [ELEMENT_OF_T] = {NULL, is_element_of_t},
    [INTEGER_LANES] = {has_integers, has_lanes_of_t},
    [NUMBER_LANES] = {has_numbers, has_lanes_of_t},
    [PAIR_T_I1] = {is_pair, pairs_t_with_i1},
    [PAIR_T_T] = {is_pair, pairs_t_with_t},
    [PAIR_T_INTEGER] = {is_pair, pairs_t_with_integers},
    [ANY_INTEGER] = {is_integer, NULL},
    [CONSTANT_I32] = {is_i32, is_constant},
    [I1] = {is_i1, NULL},
    [I32] = {is_i32, NULL},
    [WORD] = {is_word, NULL},
    [F32] = {is_f32, NULL},
    [FOUR_F32] = {is_four_f32, NULL},
    [POINTER] = {is_pointer, NULL},
    [VOID] = {is_void, NULL},
    [ANYTHING] = {NULL, NULL},
};

static bool slot_fits(Slot slot, const IrValue *value, bool is_argument, IrType *generic)
{
    Candidate candidate = {value, value->type, generic, is_argument};
    return (!slot_tests[slot].test_type || slot_tests[slot].test_type(value->type)) &&
           (!slot_tests[slot].test_candidate || slot_tests[slot].test_candidate(&candidate));
}

static bool stands_for_t(Slot slot)
{
    return slot_tests[slot].test_candidate == is_t;
}

static uint32_t argument_count(const Form *form)
{
    uint32_t count = 0;
    while (count < MOST_ARGUMENTS && form->takes[count] != NO_SLOT)
        count++;
    return count;
}

/* Each function of math.def has just one of BUILTIN_MATH's forms. */
static bool is_form_of(const Form *form, const MathInfo *function)
{
    return argument_count(form) == math_operand_count(function) &&
           (form->takes[1] == INTEGER_LANES) == (function->operands[1] == OPERAND_INTEGER);
}

/* T is the type in the first slot that stands for it. */
static IrType *find_t(const Form *form, const IrValue *call)
{
    if (stands_for_t(form->gives))
        return call->type;
    for (uint32_t i = 0; i < argument_count(form); i++) {
        if (stands_for_t(form->takes[i]))
            return call->operands[i]->type;
    }
    return NULL;
}

static bool form_fits(Builtin *builtin, const Form *form, const IrValue *call)
{
    uint32_t wanted = argument_count(form);
    uint32_t given = call->operand_count - 1;
    if (given < wanted || (given > wanted && !form->takes_more))
        return false;
    if (builtin->id == BUILTIN_MATH && !is_form_of(form, &math_functions[builtin->variant]))
        return false;
    builtin->type = find_t(form, call);
    for (uint32_t i = 0; i < wanted; i++) {
        if (!slot_fits(form->takes[i], call->operands[i], true, builtin->type))
            return false;
    }
    return slot_fits(form->gives, call, false, builtin->type);
}

static uint64_t total_bits(const IrType *type)
{
    return has_numbers(type) ? (uint64_t)ir_scalar_bits(type) * ir_lane_count(type) : 0;
}

static bool is_masked_access(const IrValue *pointers, const IrValue *mask, const IrType *type)
{
    return type->kind == TYPE_VECTOR && ir_scalar_bits(type) % 8 == 0 && has_lanes_of(mask->type, type) &&
           ir_scalar_bits(mask->type) == 1 && ir_scalar_kind(pointers->type) == TYPE_POINTER &&
           (pointers->type->kind == TYPE_POINTER || has_lanes_of(pointers->type, type));
}

/* For the string functions, which have a count after `plain_count` arguments or else no more. */
static bool string_fits(const Builtin *builtin, const IrValue *call, uint32_t plain_count)
{
    uint32_t count = call->operand_count - 1;
    return (count > plain_count) == ((builtin->variant & STRING_IS_COUNTED) != 0) &&
           (call->type->kind != TYPE_POINTER || call->type == call->operands[0]->type);
}

/* A form without T is a flag's. */
static bool atomic_fits(const Builtin *builtin, const IrValue *call)
{
    uint32_t count = call->operand_count - 1;
    const IrType *type = builtin->type;
    if (!type || builtin->atomic_traits & ATOMIC_IS_FLAG)
        return !type && builtin->atomic_traits & ATOMIC_IS_FLAG;
    if (builtin->id == BUILTIN_ATOMIC_COMPARE_EXCHANGE)
        return builtin->atomic_traits & ATOMIC_IS_C11 ? is_i1(call->type)
                                                      : type == call->type && !has_floats(type);
    if (builtin->id == BUILTIN_ATOMIC_STORE || builtin->variant == ATOMIC_EXCHANGE)
        return count > 1;
    return type->kind == (ir_atomics[builtin->variant].is_float ? TYPE_FLOAT : TYPE_INTEGER) &&
           (count > 1 || !has_floats(type));
}

static bool dot_fits(const Builtin *builtin, const IrValue *call)
{
    uint32_t count = call->operand_count - 1;
    const IrType *type = call->operands[count == 6]->type;
    return (is_i32(type) || ir_scalar_bits(type) == (builtin->variant & FIELD_WIDTH)) &&
           (count > 3) == ((builtin->variant & DOT_ASKS_TO_CLAMP) != 0) && (count > 2 || !builtin->saturates);
}

static bool special_fits(const Builtin *builtin, const IrValue *call)
{
    SpecialOperands given = call->operand_count == 2          ? TAKES_X
                            : is_i32(call->operands[0]->type) ? TAKES_N_X
                                                              : TAKES_X_Y;
    return given == special_functions[builtin->variant].operands;
}

static bool norm_fits(const Builtin *builtin, const IrValue *call)
{
    bool takes_array = is_i32(call->operands[0]->type);
    return takes_array ? !(builtin->variant & NORM_COUNT) && call->type->kind == TYPE_FLOAT
                       : (builtin->variant & NORM_COUNT) == call->operand_count - 1;
}

static bool complex_fits(const Builtin *builtin, const IrValue *call)
{
    const ComplexInfo *function = &complex_functions[builtin->variant];
    uint32_t count = call->operand_count - 1;
    return ir_lane_count(builtin->type) == 2 && ir_scalar_bits(builtin->type) >= 32 &&
           count == function->operand_count && (call->type != builtin->type) == function->is_real &&
           call->operands[0]->type == builtin->type && call->operands[count - 1]->type == builtin->type;
}

static bool is_longer_vector(const IrType *longer, const IrType *type)
{
    return type->kind == TYPE_VECTOR && longer->kind == TYPE_VECTOR && longer->element == type->element;
}

/* What the slots cannot say. */
static bool details_fit(const Builtin *builtin, const IrValue *call)
{
    if (builtin_is_collective(builtin))
        return collective_fits(builtin, call);
    IrValue *const *arguments = call->operands;
    uint32_t count = call->operand_count - 1;
    IrType *result = call->type;
    bool has_result = result->kind != TYPE_VOID;
    IrType *type = builtin->type ? builtin->type : result; /* Only signatures with a T consult it. */
    bool is_float = ir_scalar_kind(type) == TYPE_FLOAT;
    switch (builtin->id) {
    case BUILTIN_BYTE_SWAP: return ir_scalar_bits(type) % 16 == 0;
    case BUILTIN_MUL_24: return ir_scalar_bits(type) == 32;
    case BUILTIN_UPSAMPLE: return ir_scalar_bits(result) == 2 * ir_scalar_bits(type);
    case BUILTIN_REINTERPRET: return total_bits(result) == total_bits(type);
    case BUILTIN_TO_HALF_BITS: return result->bits == 16 && type->kind == TYPE_FLOAT;
    case BUILTIN_FROM_HALF_BITS: return arguments[0]->type->bits == 16 && type->kind == TYPE_FLOAT;
    case BUILTIN_CROSS: return ir_lane_count(type) == 3 || ir_lane_count(type) == 4;
    case BUILTIN_PACK_HALVES: return total_bits(result) == 32;
    case BUILTIN_STRLEN: return (result->bits == 32 || result->bits == 64) && string_fits(builtin, call, 1);
    case BUILTIN_STRCMP:
    case BUILTIN_STRCHR:
    case BUILTIN_STRSPN:
    case BUILTIN_STRSTR:
    case BUILTIN_STRCPY: return string_fits(builtin, call, 2);
    case BUILTIN_MEMCCPY:
    case BUILTIN_STRTOK_R: return result == arguments[0]->type;
    case BUILTIN_GUARD: return has_result == !builtin->variant;
    case BUILTIN_INTEGER_DOT: return dot_fits(builtin, call);
    case BUILTIN_SPECIAL: return special_fits(builtin, call);
    case BUILTIN_NORM: return norm_fits(builtin, call);
    case BUILTIN_COMPLEX: return complex_fits(builtin, call);
    case BUILTIN_HALF_DOT: return total_bits(type) == 32 && ir_lane_count(type) == 2;
    case BUILTIN_CLASS_NUMBER: return type->kind == TYPE_FLOAT;
    case BUILTIN_TWO_OVER_PI: return is_scalar(type, TYPE_FLOAT, 64);
    case BUILTIN_PARTIAL_REDUCE:
        return is_longer_vector(arguments[1]->type, arguments[0]->type) &&
               is_float == ir_atomics[builtin->variant].is_float;
    case BUILTIN_IDENTITY: return result == arguments[0]->type;
    case BUILTIN_LOAD: return has_result;
    case BUILTIN_CONSTANT_LOAD: return total_bits(result) % 32 == 0;
    case BUILTIN_MEMCPY:
    case BUILTIN_MEMMOVE:
    case BUILTIN_MEMSET: return !has_result || result == arguments[0]->type;
    case BUILTIN_VECTOR_LOAD:
    case BUILTIN_VECTOR_STORE:
        return builtin->variant == VECTOR_ELEMENTS ? ir_scalar_bits(type) % 8 == 0 : is_float;
    case BUILTIN_MASKED_LOAD: return is_masked_access(arguments[0], arguments[count - 2], type);
    case BUILTIN_MASKED_STORE: return is_masked_access(arguments[1], arguments[count - 1], type);
    case BUILTIN_ATOMIC:
    case BUILTIN_ATOMIC_COMPARE_EXCHANGE:
    case BUILTIN_ATOMIC_STORE: return atomic_fits(builtin, call);
    case BUILTIN_REDUCE: return is_float == ir_atomics[builtin->variant].is_float;
    case BUILTIN_SHUFFLE:
        return type->kind == TYPE_VECTOR && result->kind == TYPE_VECTOR && result->element == type->element &&
               has_integers(arguments[count - 1]->type) && has_lanes_of(arguments[count - 1]->type, result);
    case BUILTIN_INPUT_VECTOR:
        return is_scalar(ir_scalar_type(result), TYPE_FLOAT, 32) &&
               builtin->variant + ir_lane_count(result) <= 4;
    case BUILTIN_INTERPOLATE:
        return count == (builtin->variant ? builtin->variant + 3U : count) &&
               slot_fits(CONSTANT_I32, arguments[builtin->variant], true, NULL) &&
               slot_fits(CONSTANT_I32, arguments[builtin->variant + 1], true, NULL);
    case BUILTIN_EXPORT_AMDGCN:
        return total_bits(arguments[2]->type) == 32 && arguments[2]->type == arguments[3]->type;
    case BUILTIN_TEXTURE:
        return ir_lane_count(arguments[0]->type) == 4 && total_bits(arguments[0]->type) == 128 &&
               (builtin->variant == TEXTURE_GRADIENT) == (count == 6);
    default: return true;
    }
}

bool signature_fits(Builtin *builtin, const IrValue *call)
{
    for (size_t i = 0; i < signatures[builtin->id].count; i++) {
        if (form_fits(builtin, &signatures[builtin->id].forms[i], call) && details_fit(builtin, call))
            return true;
    }
    return false;
}
