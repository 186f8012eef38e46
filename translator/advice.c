#include "advice.h"

#include <inttypes.h>

/* A feature is worth naming if it saves this many instructions, and this part of the entry. */
enum { LEAST_SAVING = 64, LEAST_PART = 4 };

static uint64_t count_instructions(const Program *program)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < program->functions.count; i++) {
        const IrBlockList *blocks = &program->functions.items[i]->blocks;
        for (uint32_t j = 0; j < blocks->count; j++) {
            IR_EACH_INSTRUCTION (instruction, blocks->items[j])
                count++;
        }
    }
    return count;
}

void advice_add(Advice *advice, const Program *program)
{
    const uint64_t *savings = program->module->emulation;
    uint64_t largest = 0;
    for (int i = 0; i < TRAIT_COUNT; i++)
        largest = MAXIMUM(largest, savings[i]);
    if (largest < LEAST_SAVING)
        return;
    uint64_t least = MAXIMUM(LEAST_SAVING, count_instructions(program) / LEAST_PART);
    for (int i = 0; i < TRAIT_COUNT; i++)
        advice->features |= savings[i] >= least ? 1U << i : 0;
    advice->instructions += largest >= least ? largest : 0;
}

void advice_write(Text *text, Advice advice, const char *list)
{
    if (!advice.features)
        return;
    text_print(text,
               "note: emulation costs this module about %" PRIu64
               " instructions; on a device that allows it, --features %s",
               advice.instructions, list ? list : "default");
    for (uint32_t rest = advice.features; rest; rest &= rest - 1)
        text_print(text, ",%s", target_trait_name(rest & -rest));
    text_print(text, " spares them\n");
}
