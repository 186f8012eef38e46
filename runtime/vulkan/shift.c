/* A buffer is a variable whose type is a block of one array, so every access to it is
 *
 *     OpAccessChain %type %result %variable %zero %index
 *
 * That index becomes (index + elements) & mask. The mask makes the sum wrap where a 32-bit byte offset would,
 * which a pointer that goes back before its start relies on. */
#include "shift.h"

#include <stdlib.h>
#include <string.h>

enum { CHAIN_BASE = 3, CHAIN_INDEX = 5, MOST_GROWTH = 4 /* Times the words of the original. */ };

typedef struct Id {
    uint32_t stride;   /* Of the array that it is, holds or points at. Zero for anything else. */
    uint32_t binding;  /* Plus 1, or 0 if it has none. */
    uint32_t elements; /* The id of the constant to add, if it is shifted. The mask's is the next. */
} Id;

typedef struct Shifter {
    const ll2spv_module *module;
    const uint32_t *shifts;
    Id *ids;
    uint32_t id_bound; /* Of the original. */
    uint32_t word_type;
    uint32_t *begin, *end;
    ll2spv_error *error;
} Shifter;

static Id *operand_id(const Shifter *shifter, const uint32_t *instruction, uint32_t index)
{
    uint32_t id = words_operand(instruction, index);
    return &shifter->ids[id < shifter->id_bound ? id : 0];
}

static uint32_t *append(Shifter *shifter, const uint32_t *instruction)
{
    uint32_t *copy = memcpy(shifter->end, instruction, words_length(instruction) * sizeof *instruction);
    shifter->end += words_length(instruction);
    return copy;
}

/* An OpConstant, which has no `second`, or a binary operation. Returns its id. */
static uint32_t append_word(Shifter *shifter, SpvOp opcode, uint32_t first, uint32_t second)
{
    uint32_t id = shifter->begin[HEADER_ID_BOUND]++;
    uint32_t length = opcode == SpvOpConstant ? 4 : 5;
    append(shifter,
           (const uint32_t[]){length << SpvWordCountShift | opcode, shifter->word_type, id, first, second});
    return id;
}

static void note_declaration(Shifter *shifter, const uint32_t *instruction)
{
    Id *result = operand_id(shifter, instruction, 1);
    switch (words_opcode(instruction)) {
    case SpvOpDecorate:
        if (words_operand(instruction, 2) == SpvDecorationArrayStride)
            result->stride = words_operand(instruction, 3);
        if (words_operand(instruction, 2) == SpvDecorationBinding)
            result->binding = words_operand(instruction, 3) + 1;
        break;
    case SpvOpTypeInt:
        if (words_operand(instruction, 2) == 32)
            shifter->word_type = instruction[1];
        break;
    case SpvOpTypeStruct:
        result->stride = words_length(instruction) == 3 ? operand_id(shifter, instruction, 2)->stride : 0;
        break;
    case SpvOpTypePointer: result->stride = operand_id(shifter, instruction, 3)->stride; break;
    default: break;
    }
}

static uint32_t shift_of(const Shifter *shifter, const Id *variable)
{
    return variable->binding - 1 < BINDING_COUNT ? shifter->shifts[variable->binding - 1] : 0;
}

static ll2spv_status note_variable(Shifter *shifter, const uint32_t *instruction)
{
    Id *variable = operand_id(shifter, instruction, 2);
    uint32_t shift = shift_of(shifter, variable);
    uint32_t stride = variable->stride = operand_id(shifter, instruction, 1)->stride;
    if (!shift || (stride && shift % stride == 0))
        return LL2SPV_OK;
    const char *name = interface_at_binding(&shifter->module->interface, variable->binding - 1)->name;
    if (!stride)
        return FAIL(
            shifter->error, LL2SPV_ERROR_ARGUMENT,
            "'%s' must start where its buffer does, since the module does not declare it as one array", name);
    return FAIL(shifter->error, LL2SPV_ERROR_ARGUMENT,
                "'%s' starts %u bytes into its buffer, but the module accesses it in elements of %u", name,
                shift, stride);
}

static void declare_constants(Shifter *shifter)
{
    for (Id *id = shifter->ids; id < shifter->ids + shifter->id_bound; id++) {
        if (!id->stride || !shift_of(shifter, id))
            continue;
        id->elements = append_word(shifter, SpvOpConstant, shift_of(shifter, id) / id->stride, 0);
        append_word(shifter, SpvOpConstant,
                    id->stride & (id->stride - 1) ? UINT32_MAX : UINT32_MAX / id->stride, 0);
    }
}

static void copy_instruction(Shifter *shifter, const uint32_t *instruction)
{
    SpvOp opcode = words_opcode(instruction);
    bool is_chain = opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain;
    uint32_t elements = is_chain ? operand_id(shifter, instruction, CHAIN_BASE)->elements : 0;
    if (!elements || words_length(instruction) <= CHAIN_INDEX) {
        append(shifter, instruction);
        return;
    }
    uint32_t sum = append_word(shifter, SpvOpIAdd, instruction[CHAIN_INDEX], elements);
    uint32_t index = append_word(shifter, SpvOpBitwiseAnd, sum, elements + 1);
    append(shifter, instruction)[CHAIN_INDEX] = index;
}

static ll2spv_status copy_module(Shifter *shifter)
{
    Words words = shifter->module->words;
    memcpy(shifter->begin, words.begin, HEADER_WORDS * sizeof *words.begin);
    shifter->end = shifter->begin + HEADER_WORDS;
    const uint32_t *at = words_next(words, NULL);
    for (; at && words_opcode(at) != SpvOpFunction; at = words_next(words, at)) {
        note_declaration(shifter, at);
        if (words_opcode(at) == SpvOpVariable)
            TRY(note_variable(shifter, at));
        append(shifter, at);
    }
    declare_constants(shifter);
    for (; at; at = words_next(words, at))
        copy_instruction(shifter, at);
    return LL2SPV_OK;
}

ll2spv_status shift_bindings(const ll2spv_module *module, const uint32_t shifts[BINDING_COUNT],
                             Words *shifted, ll2spv_error *error)
{
    Shifter shifter = {
        .module = module, .shifts = shifts, .id_bound = module->words.begin[HEADER_ID_BOUND], .error = error};
    shifter.ids = calloc(shifter.id_bound, sizeof(Id));
    shifter.begin = calloc((size_t)(module->words.end - module->words.begin), MOST_GROWTH * sizeof(uint32_t));
    ll2spv_status status = shifter.ids && shifter.begin ? copy_module(&shifter) : FAIL_OUT_OF_MEMORY(error);
    free(shifter.ids);
    if (status == LL2SPV_OK)
        *shifted = (Words){shifter.begin, shifter.end};
    else
        free(shifter.begin);
    return status;
}
