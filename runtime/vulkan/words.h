/* Walks the instructions of a module that cannot be trusted. */
#ifndef LL2SPV_RUNTIME_VULKAN_WORDS_H
#define LL2SPV_RUNTIME_VULKAN_WORDS_H

#include "status.h"

#include <spirv/unified1/spirv.h>

#define FAIL_DAMAGED(error, ...) FAIL(error, LL2SPV_ERROR_MODULE, "the module is damaged: " __VA_ARGS__)

enum { HEADER_MAGIC, HEADER_VERSION, HEADER_GENERATOR, HEADER_ID_BOUND, HEADER_SCHEMA, HEADER_WORDS };

typedef struct Words {
    const uint32_t *begin, *end;
} Words;

/* Checks the header, and that the instructions tile the rest. Everything below relies on that. */
ll2spv_status words_check(Words words, ll2spv_error *error);

static inline uint32_t words_length(const uint32_t *instruction)
{
    return instruction[0] >> SpvWordCountShift;
}

/* Returns the instruction after `previous`, or the first if that is NULL. Returns NULL at the end. */
static inline const uint32_t *words_next(Words words, const uint32_t *previous)
{
    const uint32_t *next = previous ? previous + words_length(previous) : words.begin + HEADER_WORDS;
    return next < words.end ? next : NULL;
}

/* A NULL instruction is an OpNop with no operands, so that look-ups can be chained. */
static inline SpvOp words_opcode(const uint32_t *instruction)
{
    return instruction ? (SpvOp)(instruction[0] & SpvOpCodeMask) : SpvOpNop;
}

/* Operands count from 1. One that is missing reads as 0, which is never an id. */
static inline uint32_t words_operand(const uint32_t *instruction, uint32_t index)
{
    return instruction && index < words_length(instruction) ? instruction[index] : 0;
}

/* Returns the string that starts at an operand, or NULL if it does not end within the instruction. */
const char *words_string(const uint32_t *instruction, uint32_t index);

#endif
