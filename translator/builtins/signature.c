/* Checks a call against a builtin's signature, so that whatever expands or evaluates it can trust the types.
 */
#include <string.h>

#include "builtins/family.h"
#include "ir/atomic.h"

static const char *const signatures[BUILTIN_COUNT] = {
#define BUILTIN(id, signature) [BUILTIN_##id] = (signature),
#include "builtins/builtins.def"
#undef BUILTIN
};

static bool is_of_class(const IrType *type, char letter)
{
    IrTypeKind kind = ir_scalar_kind(type);
    switch (letter | 0x20) {
    case 'i': return kind == TYPE_INTEGER;
    case 'f': return kind == TYPE_FLOAT;
    case 'n': return kind == TYPE_INTEGER || kind == TYPE_FLOAT;
    default: return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER;
    }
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

static bool is_pair(const IrType *type, char letter, const IrType *generic)
{
    if (type->kind != TYPE_STRUCT || type->count != 2 || type->members[0] != generic)
        return false;
    const IrType *second = type->members[1];
    if (letter == '2')
        return second == generic;
    return is_of_class(second, 'i') && has_lanes_of(second, generic) &&
           (letter == 'x' || ir_scalar_bits(second) == 1);
}

static bool letter_fits(char letter, const IrValue *value, bool is_result, IrType *generic)
{
    const IrType *type = value->type;
    switch (letter) {
    case 'I':
    case 'F':
    case 'N':
    case 'S':
        return is_of_class(type, letter) &&
               (type == generic || (!is_result && type == ir_scalar_type(generic)));
    case 'i':
    case 'f':
    case 'n':
        return is_of_class(type, letter) &&
               (has_lanes_of(type, generic) || (!is_result && type->kind != TYPE_VECTOR));
    case 'o':
    case '2':
    case 'x': return is_pair(type, letter, generic);
    case 'e': return generic && type == ir_scalar_type(generic);
    case 'z': return type->kind == TYPE_INTEGER;
    case 'c': return value->op == IR_CONSTANT && is_scalar(type, TYPE_INTEGER, 32);
    case 'w': return is_scalar(type, TYPE_INTEGER, 32);
    case 'b': return is_scalar(type, TYPE_INTEGER, 1);
    case 'p': return type->kind == TYPE_POINTER;
    case 's': return is_scalar(type, TYPE_FLOAT, 32);
    case '4': return ir_lane_count(type) == 4 && is_scalar(type->element, TYPE_FLOAT, 32);
    case 'v': return type->kind == TYPE_VOID;
    default: return true;
    }
}

static bool is_generic(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

/* Tries the alternative at `signature`. T is the type of the first place that has it. */
static bool alternative_fits(Builtin *builtin, const char *signature, const IrValue *call)
{
    const char *letters = signature + 2;
    size_t wanted = strcspn(letters, "*|");
    size_t given = call->operand_count - 1;
    if (given < wanted || (given > wanted && letters[wanted] != '*'))
        return false;
    builtin->type = is_generic(*signature) ? call->type : NULL;
    for (size_t i = 0; i < wanted && !builtin->type; i++)
        builtin->type = is_generic(letters[i]) ? call->operands[i]->type : NULL;
    for (size_t i = 0; i < wanted; i++) {
        if (!letter_fits(letters[i], call->operands[i], false, builtin->type))
            return false;
    }
    if (builtin->id == BUILTIN_MATH) {
        const char *operands = math_functions[builtin->variant].operands;
        if (strlen(operands) != wanted || (operands[1] == 'i') != (letters[1] == 'i'))
            return false;
    }
    return letter_fits(*signature, call, true, builtin->type);
}

static uint64_t total_bits(const IrType *type)
{
    return is_of_class(type, 'n') ? (uint64_t)ir_scalar_bits(type) * ir_lane_count(type) : 0;
}

static bool is_masked_access(const IrValue *pointers, const IrValue *mask, const IrType *type)
{
    return type->kind == TYPE_VECTOR && ir_scalar_bits(type) % 8 == 0 && has_lanes_of(mask->type, type) &&
           ir_scalar_bits(mask->type) == 1 && ir_scalar_kind(pointers->type) == TYPE_POINTER &&
           (pointers->type->kind == TYPE_POINTER || has_lanes_of(pointers->type, type));
}

/* What the letters cannot say. */
static bool details_fit(const Builtin *builtin, const IrValue *call)
{
    IrValue *const *arguments = call->operands;
    uint32_t count = call->operand_count - 1;
    IrType *result = call->type;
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
    case BUILTIN_STRLEN: return result->bits == 32 || result->bits == 64;
    case BUILTIN_IDENTITY: return result == arguments[0]->type;
    case BUILTIN_LOAD: return result->kind != TYPE_VOID;
    case BUILTIN_CONSTANT_LOAD: return total_bits(result) % 32 == 0;
    case BUILTIN_MEMCPY:
    case BUILTIN_MEMMOVE:
    case BUILTIN_MEMSET: return result->kind == TYPE_VOID || result == arguments[0]->type;
    case BUILTIN_VECTOR_LOAD:
    case BUILTIN_VECTOR_STORE:
        return builtin->variant == VECTOR_ELEMENTS ? ir_scalar_bits(type) % 8 == 0 : is_float;
    case BUILTIN_MASKED_LOAD: return is_masked_access(arguments[0], arguments[count - 2], type);
    case BUILTIN_MASKED_STORE: return is_masked_access(arguments[1], arguments[count - 1], type);
    case BUILTIN_ATOMIC:
        if (builtin->variant == ATOMIC_EXCHANGE)
            return count > 1;
        return type->kind == (ir_atomics[builtin->variant].is_float ? TYPE_FLOAT : TYPE_INTEGER) &&
               (count > 1 || !is_float);
    case BUILTIN_ATOMIC_COMPARE_EXCHANGE: return !is_float;
    case BUILTIN_REDUCE: return is_float == ir_atomics[builtin->variant].is_float;
    case BUILTIN_SHUFFLE:
        return type->kind == TYPE_VECTOR && result->kind == TYPE_VECTOR && result->element == type->element &&
               is_of_class(arguments[count - 1]->type, 'i') &&
               has_lanes_of(arguments[count - 1]->type, result);
    case BUILTIN_INPUT_VECTOR:
        return is_scalar(ir_scalar_type(result), TYPE_FLOAT, 32) &&
               builtin->variant + ir_lane_count(result) <= 4;
    case BUILTIN_INTERPOLATE:
        return count == (builtin->variant ? builtin->variant + 3U : count) &&
               letter_fits('c', arguments[builtin->variant], false, NULL) &&
               letter_fits('c', arguments[builtin->variant + 1], false, NULL);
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
    for (const char *signature = signatures[builtin->id]; signature; signature = strchr(signature, '|')) {
        signature += *signature == '|';
        if (alternative_fits(builtin, signature, call) && details_fit(builtin, call))
            return true;
    }
    return false;
}
