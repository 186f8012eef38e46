/* The device that a module is translated for: what it has, and which faults of its driver to avoid. The
 * runtime describes a device in these terms, and the translator obeys them. docs/targets.md lists them. */
#ifndef LL2SPV_INTERFACE_TARGET_H
#define LL2SPV_INTERFACE_TARGET_H

#include <stdbool.h>
#include <stdint.h>

typedef enum Feature {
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
    FEATURE_DEVICE_ADDRESSES = 1 << 17,
    FEATURE_INTEGER_DOT = 1 << 18,
    FEATURE_CLOCK = 1 << 19,
    FEATURE_UNNAMED_WRITES = 1 << 20,
    /* Vulkan has no word for these three, so the runtime tries them out. */
    FEATURE_FUSED_FMA = 1 << 14,
    FEATURE_FUSED_FMA16 = 1 << 15,
    FEATURE_SPECIAL_VALUES = 1 << 16,
    FEATURES_TRIED = FEATURE_FUSED_FMA | FEATURE_FUSED_FMA16 | FEATURE_SPECIAL_VALUES,
    /* A subgroup holds at least this many consecutive invocations. Dividing by the unit gives the number. */
    FEATURE_SUBGROUP_UNIT = 1 << 22,
    FEATURE_SUBGROUPS4 = 4 * FEATURE_SUBGROUP_UNIT,
    FEATURE_SUBGROUPS8 = 8 * FEATURE_SUBGROUP_UNIT,
    FEATURE_SUBGROUPS16 = 16 * FEATURE_SUBGROUP_UNIT,
    FEATURE_SUBGROUPS32 = 32 * FEATURE_SUBGROUP_UNIT,
    FEATURE_SUBGROUPS64 = 64 * FEATURE_SUBGROUP_UNIT,
    FEATURES_OF_SUBGROUPS = FEATURE_SUBGROUPS4 | FEATURE_SUBGROUPS8 | FEATURE_SUBGROUPS16 |
                            FEATURE_SUBGROUPS32 | FEATURE_SUBGROUPS64,
    /* Computing in halves also takes their bits as integers, and a mode that says how they round. */
    FEATURES_FOR_HALVES = FEATURE_FLOAT16 | FEATURE_INT16 | FEATURE_FLOAT_CONTROLS,
} Feature;

/* A set of features, in the low word, and of work-arounds. An enumeration would not hold those. */
typedef uint64_t Traits;

#define WORK_AROUND(number) ((Traits)1 << (FEATURE_COUNT + (number)))
#define AVOID_WRONG_FOLDING WORK_AROUND(0)
#define AVOID_LONG_COUNTERS WORK_AROUND(1)
#define AVOID_LOST_VALUES WORK_AROUND(2)
#define AVOID_FENCES WORK_AROUND(3)
#define AVOID_DEEP_NESTING WORK_AROUND(4)
#define AVOID_CONTINUE_IN_SWITCH WORK_AROUND(5)
#define AVOID_LOOP_PASSES WORK_AROUND(6)
#define AVOID_LARGE_ARRAYS WORK_AROUND(7)
#define AVOID_ZERO_FOLDING WORK_AROUND(8)
#define AVOID_WRONG_BOUNDS WORK_AROUND(9)
#define AVOID_DOUBLE_ROUNDING WORK_AROUND(10)
#define AVOID_SUBGROUP_BARRIERS WORK_AROUND(14)
#define AVOID_UNTAKEN_LOADS WORK_AROUND(15)
#define AVOID_LEVEL_OFFSETS WORK_AROUND(16) /* No preset has it, since it asks more of the host. */

/* No result depends on these three, which help some drivers and hinder others. */
#define AVOID_IDLE_ACCESSES WORK_AROUND(11)
#define AVOID_MANY_ACCESSES WORK_AROUND(12)
#define TUNE_FOR_GPU WORK_AROUND(13)

/* The faults that a driver may have wherever it runs invocations. */
#define AVOID_ON_HARDWARE                                                                                    \
    (AVOID_ZERO_FOLDING | AVOID_WRONG_FOLDING | AVOID_LONG_COUNTERS | AVOID_DEEP_NESTING |                   \
     AVOID_CONTINUE_IN_SWITCH | AVOID_LARGE_ARRAYS | AVOID_WRONG_BOUNDS)
/* The same with those that come from running them on a CPU. */
#define AVOID_USUAL                                                                                          \
    (AVOID_ON_HARDWARE | AVOID_LOST_VALUES | AVOID_FENCES | AVOID_LOOP_PASSES | AVOID_DOUBLE_ROUNDING |      \
     AVOID_SUBGROUP_BARRIERS | AVOID_UNTAKEN_LOADS)

typedef struct Target {
    Traits traits;
    /* Set by the `default` preset: a module must ask no more of its host than the first release's did. */
    bool keeps_first_needs;
} Target;

enum { FEATURE_COUNT = 32, TARGET_LIST_CAPACITY = 1024 };

static inline bool target_has(Target target, Traits traits)
{
    return (target.traits & traits) == traits;
}

/* Whether its subgroups can run warps of this width, which is a power of two. */
static inline bool target_runs_warps(Target target, uint32_t width)
{
    return (target.traits & FEATURES_OF_SUBGROUPS) / FEATURE_SUBGROUP_UNIT >= width;
}

/* Reads a list such as "desktop,-float64". NULL is the default. Returns NULL, or else the item that is not
 * known, which runs to the next comma. */
const char *target_parse(const char *list, Target *target);

/* Writes a list that gives these traits. */
void target_format(Target target, char list[TARGET_LIST_CAPACITY]);

/* The name of the first of these traits. */
const char *target_trait_name(Traits traits);

#endif
