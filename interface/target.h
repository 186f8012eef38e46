/* The device that a module is translated for: what it has, and which faults of its driver to avoid. The
 * runtime describes a device in these terms, and the translator obeys them. docs/targets.md lists them. */
#ifndef LL2SPV_INTERFACE_TARGET_H
#define LL2SPV_INTERFACE_TARGET_H

#include <stdbool.h>
#include <stdint.h>

typedef enum Trait {
    FEATURE_INT8 = 1 << 0,
    FEATURE_INT16 = 1 << 1,
    FEATURE_INT64 = 1 << 2,
    FEATURE_FLOAT16 = 1 << 3,
    FEATURE_FLOAT64 = 1 << 4,
    FEATURE_STORAGE8 = 1 << 5,
    FEATURE_STORAGE16 = 1 << 6,
    FEATURE_BUFFER_ATOMICS64 = 1 << 7,
    FEATURE_SHARED_ATOMICS64 = 1 << 8,
    FEATURE_CUBE_ARRAY = 1 << 9,
    FEATURE_FLOAT_CONTROLS = 1 << 10,
    FEATURE_FLOAT_CONTROLS2 = 1 << 11,
    FEATURE_BUFFER_FLOAT_ATOMICS = 1 << 12,
    FEATURE_SHARED_FLOAT_ATOMICS = 1 << 13,
    /* Vulkan has no word for these three, so the runtime tries them out. */
    FEATURE_FUSED_FMA = 1 << 14,
    FEATURE_FUSED_FMA16 = 1 << 15,
    FEATURE_SPECIAL_VALUES = 1 << 16,
    FEATURES_TRIED = FEATURE_FUSED_FMA | FEATURE_FUSED_FMA16 | FEATURE_SPECIAL_VALUES,
    /* Computing in halves also takes their bits as integers, and a mode that says how they round. */
    FEATURES_FOR_HALVES = FEATURE_FLOAT16 | FEATURE_INT16 | FEATURE_FLOAT_CONTROLS,

    AVOID_WRONG_FOLDING = 1 << 18,
    AVOID_LONG_COUNTERS = 1 << 19,
    AVOID_LOST_VALUES = 1 << 20,
    AVOID_FENCES = 1 << 21,
    AVOID_DEEP_NESTING = 1 << 22,
    AVOID_CONTINUE_IN_SWITCH = 1 << 23,
    AVOID_LOOP_PASSES = 1 << 24,
    AVOID_LARGE_ARRAYS = 1 << 25,
    AVOID_ZERO_FOLDING = 1 << 26,
    AVOID_WRONG_BOUNDS = 1 << 27,
    AVOID_DOUBLE_ROUNDING = 1 << 28,
    /* No result depends on these three, which help some drivers and hinder others. */
    AVOID_IDLE_ACCESSES = 1 << 17,
    TUNE_FOR_GPU = 1 << 29,
    AVOID_MANY_ACCESSES = 1 << 30,

    /* The faults that a driver may have wherever it runs invocations. */
    AVOID_ON_HARDWARE = AVOID_ZERO_FOLDING | AVOID_WRONG_FOLDING | AVOID_LONG_COUNTERS | AVOID_DEEP_NESTING |
                        AVOID_CONTINUE_IN_SWITCH | AVOID_LARGE_ARRAYS | AVOID_WRONG_BOUNDS,
    /* The same with those that come from running them on a CPU. */
    AVOID_USUAL =
        AVOID_ON_HARDWARE | AVOID_LOST_VALUES | AVOID_FENCES | AVOID_LOOP_PASSES | AVOID_DOUBLE_ROUNDING,
} Trait;

typedef struct Target {
    uint32_t traits;
    /* Set by the `default` preset: a module must ask no more of its host than the first release's did. */
    bool keeps_first_needs;
} Target;

enum { TRAIT_COUNT = 32, TARGET_LIST_CAPACITY = 640 };

static inline bool target_has(Target target, uint32_t traits)
{
    return (target.traits & traits) == traits;
}

/* Reads a list such as "desktop,-float64". NULL is the default. Returns NULL, or else the item that is not
 * known, which runs to the next comma. */
const char *target_parse(const char *list, Target *target);

/* Writes a list that gives these traits. */
void target_format(Target target, char list[TARGET_LIST_CAPACITY]);

/* The name of the first of these traits. */
const char *target_trait_name(uint32_t traits);

#endif
