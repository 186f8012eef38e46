#include "advice.h"

#include <inttypes.h>
#include <string.h>

/* A feature is worth naming if it saves this many instructions, and this part of the entry. */
enum { LEAST_SAVING = 64, LEAST_PART = 4 };

/* A device's own list would bury the few names that matter. */
enum { LONGEST_REPEATED_LIST = 60 };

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
    if (program->rejects_addresses && !advice->rejecting_count++)
        advice->rejecting_entry = program->entry->symbol->name;
    const uint64_t *savings = program->module->emulation;
    uint64_t largest = 0;
    for (int i = 0; i < FEATURE_COUNT; i++)
        largest = MAXIMUM(largest, savings[i]);
    if (largest < LEAST_SAVING)
        return;
    uint64_t least = MAXIMUM(LEAST_SAVING, count_instructions(program) / LEAST_PART);
    for (int i = 0; i < FEATURE_COUNT; i++)
        advice->features |= savings[i] >= least ? 1U << i : 0;
    advice->instructions += largest >= least ? largest : 0;
}

/* An item such as "-float64" would only be undone by the names that follow. */
static bool is_undone(const char *item, uint32_t features)
{
    for (; *item == '-' && features; features &= features - 1) {
        const char *rest = text_after(item + 1, target_trait_name(features & -features));
        if (rest && (!*rest || *rest == ','))
            return true;
    }
    return false;
}

static void write_list(Text *text, const char *list, uint32_t features)
{
    if (strlen(list) > LONGEST_REPEATED_LIST)
        list = "...";
    for (const char *item = list; *item; item += *item == ',') {
        size_t length = strcspn(item, ",");
        if (!is_undone(item, features))
            text_print(text, "%.*s,", (int)length, item);
        item += length;
    }
    for (; features; features &= features - 1)
        text_print(text, "%s%s", target_trait_name(features & -features),
                   features & (features - 1) ? "," : "");
}

static void write_savings(Text *text, Advice advice, const char *list)
{
    /* The other emulations are written in 64-bit integers, and would take that cost with them. */
    uint32_t features = advice.features == FEATURE_INT64 ? FEATURE_INT64 : advice.features & ~FEATURE_INT64;
    text_print(text,
               "note: emulation costs this module about %" PRIu64
               " instructions; on a device that allows it, --features ",
               advice.instructions);
    write_list(text, list ? list : "default", features);
    text_print(text, " spares them\n");
}

void advice_write(Text *text, Advice advice, const char *list)
{
    if (advice.features)
        write_savings(text, advice, list);
    if (!advice.rejecting_count)
        return;
    text_print(text, "note: @%s", advice.rejecting_entry);
    if (advice.rejecting_count > 1)
        text_print(text, " and %u more", advice.rejecting_count - 1);
    text_print(text,
               " must be given no device address; --features desktop or none,device-addresses lifts that\n");
}
