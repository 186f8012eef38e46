/* What the stages of a check share. All of it is released by check_destroy(), so any stage may stop the
 * check. */
#ifndef LL2SPV_CHECK_STATE_H
#define LL2SPV_CHECK_STATE_H

#include "check/check.h"
#include "reader/diagnostic.h"
#include "reference/reference.h"

typedef struct Tally {
    uint64_t compared, bounded, left_out;
    uint64_t not_numbers; /* Compared values that are NaN, which hide most of what led to them. */
    uint64_t differences;

    /* The first difference. */
    uint32_t resource;
    WrittenValue expected;
    bool is_written;
    uint64_t actual;
} Tally;

struct Check {
    CheckJob job;
    CheckReport report;
    Context context;
    Arena *arena;
    ll2spv_device *device;

    Entry *entry; /* NULL without sources. */
    ll2spv_result *translation;
    ll2spv_module *module;      /* NULL on the CPU alone. */
    const Interface *interface; /* The entry's if there is one, or else the module's. */

    /* These have one item for each resource of `interface`. */
    const Resource **in_module; /* NULL if the module does not use it. */
    ReferenceInput *inputs;
    CheckBuffer *buffers;
    ll2spv_buffer **device_buffers;
    ll2spv_texture **device_textures;

    Machine *reference;
    uint64_t most_trips;
    uint32_t ordered_pairs; /* Of objects, whose order `reference` had to choose. */
    Position order_position;
    ll2spv_dispatch *dispatch;
    char message[DIAGNOSTIC_CAPACITY];
};

_Noreturn void check_stop(Check *check, CheckVerdict verdict, const char *format, ...) PRINTF_LIKE(3);

/* Stops the check unless a call to the runtime succeeded. */
void check_require(Check *check, ll2spv_status status, const ll2spv_error *error);

/* inputs.c: fills `inputs` from the settings. What is not set gets only its size. */
void inputs_prepare(Check *check);

/* textures.c: `setting` is NULL for a generated one. */
const Texture *textures_prepare(Check *check, const Resource *resource, const CheckSetting *setting);

/* search.c: leaves in `reference` the best run that generated inputs give. */
void search_inputs(Check *check);

/* Repeats that run on the inputs that the device had, with some pairs of objects the other way round. */
Machine *search_other_order(const Check *check, uint32_t reversed_pairs, ReferenceOutcome *outcome);

/* dispatch.c: runs the module on `inputs`, and fills `buffers`. */
void dispatch_on_device(Check *check);

/* compare.c: holds `actual` against what the run allows for one resource. `pixels` may be NULL. */
void compare_resource(const Check *check, const Machine *run, uint32_t resource, const uint8_t *actual,
                      uint8_t *pixels, Tally *tally);

/* Gives the verdict on `buffers`. */
void compare_results(Check *check);

static inline bool resource_is_writable(const Resource *resource)
{
    return resource->kind == RESOURCE_BUFFER || resource->kind == RESOURCE_OUTPUT ||
           resource->kind == RESOURCE_STREAM || resource->kind == RESOURCE_RETURN;
}

#endif
