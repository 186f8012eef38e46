/* Lavapipe 22 builds a dominator tree of the whole shader for each access to memory, and each access adds
 * blocks to that tree. Fitted to its compile times, 1,000 accesses cost as much as 250,000 other
 * instructions. */
#include "calls/effort.h"

#include "support/number.h"

enum { SQUARED_ACCESSES_PER_INSTRUCTION = 4, LARGEST_COUNT = 1 << 30 };

typedef struct Count {
    uint64_t instructions, accesses;
} Count;

static void **count_of(Arena *arena, Map *counts, const IrFunction *function)
{
    return map_place(arena, counts, (uintptr_t)function);
}

/* Its callees have been counted. */
static Count count_function(Arena *arena, Map *counts, const IrFunction *function)
{
    Count count = {0};
    IR_EACH_BLOCK (block, function->blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            Count added = instruction->op == IR_FUNCTION_CALL
                              ? *(Count *)*count_of(arena, counts, instruction->callee)
                              : (Count){1, ir_view_access(instruction) != ACCESS_NONE};
            count.instructions = MINIMUM(count.instructions + added.instructions, LARGEST_COUNT);
            count.accesses = MINIMUM(count.accesses + added.accesses, LARGEST_COUNT);
        }
    }
    return count;
}

uint64_t estimate_driver_effort(const Program *program)
{
    Arena *scratch = program->module->scratch;
    Map counts = {0};
    Count count = {0};
    for (uint32_t i = program->functions.count; i-- > 0;) {
        count = count_function(scratch, &counts, program->functions.items[i]);
        *count_of(scratch, &counts, program->functions.items[i]) = arena_copy(scratch, &count, sizeof count);
    }
    return count.instructions + count.accesses * count.accesses / SQUARED_ACCESSES_PER_INSTRUCTION;
}
