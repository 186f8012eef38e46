#include "interface/target.h"

#include <stdio.h>
#include <string.h>

enum {
    FIRST_RELEASE_FEATURES = FEATURE_INT64 | FEATURE_FLOAT64 | FEATURE_STORAGE8 | FEATURE_STORAGE16 |
                             FEATURE_BUFFER_ATOMICS64 | FEATURE_SHARED_ATOMICS64 | FEATURE_CUBE_ARRAY |
                             FEATURE_FLOAT_CONTROLS,
    DESKTOP_FEATURES = FIRST_RELEASE_FEATURES | FEATURE_DEVICE_ADDRESSES | FEATURE_INT8 | FEATURE_INT16 |
                       FEATURE_FLOAT16 | FEATURE_INTEGER_DOT | FEATURE_CLOCK | FEATURE_UNNAMED_WRITES |
                       FEATURE_SUBGROUPS32 | FEATURES_TRIED,
};

typedef struct Word {
    const char *name; /* NULL ends a table. */
    Target target;
} Word;

/* The first is the default. */
static const Word presets[] = {
    {"default",
     {FIRST_RELEASE_FEATURES | FEATURE_DEVICE_ADDRESSES | FEATURE_CLOCK | FEATURE_UNNAMED_WRITES |
          AVOID_USUAL,
      true}},
    {"none", {AVOID_USUAL, false}},
    {"desktop",
     {DESKTOP_FEATURES | (AVOID_USUAL & ~(AVOID_DOUBLE_ROUNDING | AVOID_SUBGROUP_BARRIERS)) | TUNE_FOR_GPU,
      false}},
    {0},
};

static const Word names[] = {
    {"int8", {.traits = FEATURE_INT8}},
    {"int16", {.traits = FEATURE_INT16}},
    {"int64", {.traits = FEATURE_INT64}},
    {"float16", {.traits = FEATURE_FLOAT16}},
    {"float64", {.traits = FEATURE_FLOAT64}},
    {"storage8", {.traits = FEATURE_STORAGE8}},
    {"storage16", {.traits = FEATURE_STORAGE16}},
    {"buffer-atomics64", {.traits = FEATURE_BUFFER_ATOMICS64}},
    {"shared-atomics64", {.traits = FEATURE_SHARED_ATOMICS64}},
    {"cube-array", {.traits = FEATURE_CUBE_ARRAY}},
    {"float-controls", {.traits = FEATURE_FLOAT_CONTROLS}},
    {"float-controls2", {.traits = FEATURE_FLOAT_CONTROLS2}},
    {"buffer-float-atomics", {.traits = FEATURE_BUFFER_FLOAT_ATOMICS}},
    {"shared-float-atomics", {.traits = FEATURE_SHARED_FLOAT_ATOMICS}},
    {"integer-dot", {.traits = FEATURE_INTEGER_DOT}},
    {"device-addresses", {.traits = FEATURE_DEVICE_ADDRESSES}},
    {"clock", {.traits = FEATURE_CLOCK}},
    {"unnamed-writes", {.traits = FEATURE_UNNAMED_WRITES}},
    {"fused-fma", {.traits = FEATURE_FUSED_FMA}},
    {"fused-fma16", {.traits = FEATURE_FUSED_FMA16}},
    {"special-values", {.traits = FEATURE_SPECIAL_VALUES}},
    {"subgroups4", {.traits = FEATURE_SUBGROUPS4}},
    {"subgroups8", {.traits = FEATURE_SUBGROUPS8}},
    {"subgroups16", {.traits = FEATURE_SUBGROUPS16}},
    {"subgroups32", {.traits = FEATURE_SUBGROUPS32}},
    {"subgroups64", {.traits = FEATURE_SUBGROUPS64}},
    {"avoid-zero-folding", {.traits = AVOID_ZERO_FOLDING}},
    {"avoid-wrong-folding", {.traits = AVOID_WRONG_FOLDING}},
    {"avoid-wrong-bounds", {.traits = AVOID_WRONG_BOUNDS}},
    {"avoid-level-offsets", {.traits = AVOID_LEVEL_OFFSETS}},
    {"avoid-double-rounding", {.traits = AVOID_DOUBLE_ROUNDING}},
    {"avoid-long-counters", {.traits = AVOID_LONG_COUNTERS}},
    {"avoid-lost-values", {.traits = AVOID_LOST_VALUES}},
    {"avoid-fences", {.traits = AVOID_FENCES}},
    {"avoid-deep-nesting", {.traits = AVOID_DEEP_NESTING}},
    {"avoid-continue-in-switch", {.traits = AVOID_CONTINUE_IN_SWITCH}},
    {"avoid-loop-passes", {.traits = AVOID_LOOP_PASSES}},
    {"avoid-subgroup-barriers", {.traits = AVOID_SUBGROUP_BARRIERS}},
    {"avoid-large-arrays", {.traits = AVOID_LARGE_ARRAYS}},
    {"avoid-untaken-loads", {.traits = AVOID_UNTAKEN_LOADS}},
    {"tune-for-gpu", {.traits = TUNE_FOR_GPU}},
    {"avoid-idle-accesses", {.traits = AVOID_IDLE_ACCESSES}},
    {"avoid-many-accesses", {.traits = AVOID_MANY_ACCESSES}},
    {0},
};

static const Word *find_word(const Word *table, const char *item)
{
    size_t length = strcspn(item, ",");
    for (; table->name; table++) {
        if (strlen(table->name) == length && memcmp(table->name, item, length) == 0)
            return table;
    }
    return NULL;
}

static const char *next_item(const char *item)
{
    const char *comma = strchr(item, ',');
    return comma ? comma + 1 : NULL;
}

const char *target_parse(const char *list, Target *target)
{
    const Word *preset = list ? find_word(presets, list) : NULL;
    *target = (preset ? preset : presets)->target;
    for (const char *item = preset ? next_item(list) : list; item; item = next_item(item)) {
        bool removes = *item == '-';
        const Word *word = find_word(names, item + removes);
        if (!word)
            return item;
        target->traits =
            removes ? target->traits & ~word->target.traits : target->traits | word->target.traits;
    }
    return NULL;
}

void target_format(Target target, char list[TARGET_LIST_CAPACITY])
{
    int length = snprintf(list, TARGET_LIST_CAPACITY, "none");
    for (const Word *word = names; word->name; word++) {
        bool is_in_preset = word->target.traits & AVOID_USUAL;
        if (target_has(target, word->target.traits) != is_in_preset)
            length += snprintf(list + length, (size_t)(TARGET_LIST_CAPACITY - length), ",%s%s",
                               is_in_preset ? "-" : "", word->name);
    }
}

const char *target_trait_name(Traits traits)
{
    const Word *word = names;
    while (word->name && !(word->target.traits & traits))
        word++;
    return word->name;
}
