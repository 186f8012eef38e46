/* What the stages of a check share. All of it is released by ll2spv_check_destroy(), so any stage may stop
 * the check. */
#ifndef LL2SPV_CHECK_STATE_H
#define LL2SPV_CHECK_STATE_H

#include "check/check.h"
#include "check/influence.h"
#include "check/settings.h"
#include "reference/reference.h"
#include "support/diagnostic.h"

/* The most buffers that are generated for pointers to lead to. */
enum { SPARE_BUFFER_COUNT = 256 };

typedef struct Tally {
    uint64_t compared, bounded, left_out;
    uint64_t not_numbers; /* Compared values that are NaN, which hide most of what led to them. */
    uint64_t differences;

    /* The first difference. */
    uint32_t resource;
    WrittenValue expected;
    bool is_written;
    uint64_t actual;
    uint32_t record_size; /* If not 0, `actual` starts a record that is in no place of any order. */

    uint32_t order_count; /* Of atomics, if several were tried. */
} Tally;

typedef struct Attempt Attempt;
typedef LIST(Attempt *) AttemptList;

struct ll2spv_check {
    ll2spv_check_job job;
    ll2spv_options options; /* The job points at these. */
    LIST(CheckSetting) settings;
    LIST(CheckTrait) traits;
    uint32_t sampler; /* SAMPLER_ bits, for what the traits leave open. */

    ll2spv_check_report report;
    CheckResults results;
    Context context;
    Arena *arena;
    ll2spv_device *device;

    Entry *entry; /* NULL without sources. */
    ll2spv_result *translation;
    ll2spv_module *module;      /* NULL on the CPU alone. */
    const Interface *interface; /* The entry's if there is one, or else the module's. */

    Grid *grids; /* The default, then others to try. By turns they have one group of a size, and several. */
    uint32_t grid_count, usual_grid_count; /* Those after the usual ones are a last resort. */
    const uint32_t *other_offset;          /* A global offset to try besides the job's, or NULL. */
    uint64_t invocation_bytes;             /* About what the reference keeps for each of a group. */
    const Texture *canvas;                 /* The first image that is written, if any is given. */
    const Sites *sites;
    Influence *influence;
    bool may_move_pointers; /* A parameter is not set, and the module compares its address. */
    bool has_addresses;     /* Pointers in memory mean something on the device. */
    bool points_at_unset;   /* A setting has a pointer into a buffer that is to be generated. */
    uint32_t first_spare;   /* Among the resources, all the rest of which are spare buffers... */
    uint32_t spares_used;   /* ...and the most of those that any run has taken. */
    const Attempt *failure; /* The real reason why no run went further, if one stopped. */

    /* These have one item for each resource of `interface`. */
    const Resource **in_module; /* NULL if the module does not use it. */
    ReferenceInput *given;      /* As the job sets them. */

    /* The rest is for the current set of inputs. These too are by resource. */
    const uint32_t *global_offset;
    ReferenceInput *inputs;
    CheckBuffer *buffers;
    ll2spv_buffer **device_buffers;
    ll2spv_texture **device_textures;
    ll2spv_sampler **device_samplers;

    const Attempt *attempt;
    Machine *reference; /* Its run. */
    Machine *other_run;
    bool has_tried_orders;
    LIST(Report) printed; /* On the device, as is the next. */
    size_t lost_calls;
    ll2spv_dispatch *dispatch;
    char message[DIAGNOSTIC_CAPACITY];
};

_Noreturn void check_stop(Check *check, ll2spv_check_verdict verdict, const char *format, ...) PRINTF_LIKE(3);

/* Stops the check unless a call to the runtime succeeded. */
void check_require(Check *check, ll2spv_status status, const ll2spv_error *error);

/* The same, and notes in the report if the device lacks something. */
void check_require_feature(Check *check, ll2spv_status status, const ll2spv_error *error);

/* Runs the device on the job's own inputs, with which the reference has failed an assertion. Stops the check
 * if the device fails too. */
void check_fail_on_device(Check *check, const Grid *grid);

/* job.c */
void job_take(Check *check, const ll2spv_check_job *given);

/* program.c: sets `entry` and `module`, as far as the job has them. */
void program_load(Check *check);

/* pointees.c. The first gives the interface with the job's own buffers, and then the spare ones. */
const Interface *pointees_describe(Check *check);
void pointees_resolve(Check *check, const CheckSetting *setting, uint32_t resource);
void pointees_refuse_guesses(Check *check); /* A device does not survive a pointer that is made up. */

/* Turns the addresses in what came back from the device into what the reference has for them. */
void pointees_restate(Check *check, uint32_t resource, uint8_t *bytes);

/* grids.c: fills `grids` and `other_offset`. */
void grids_plan(Check *check);
uint64_t grids_reference_bytes(const Check *check, const uint32_t local[3]);

/* What is left for `local` resources. */
uint32_t grids_spare_workgroup_bytes(const Check *check, const uint32_t local[3]);

/* inputs.c. The first gives the job's settings by resource. The second fills `given` from those, and gives
 * what is not set only its size. */
const CheckSetting *const *inputs_find_settings(Check *check);
void inputs_prepare(Check *check, const CheckSetting *const *settings);
const Resource *inputs_find(Check *check, const char *name); /* NULL for one that only other shaders have. */
bool inputs_have_buffer(const Check *check);                 /* Whether the job gives the contents of any. */
bool inputs_is_generated(const Check *check, uint32_t resource);

/* textures.c: fills `given` for the images and samplers. `settings` is by resource. */
void textures_prepare(Check *check, const CheckSetting *const *settings);

/* samplers.c */
uint32_t samplers_choose(Check *check, const Resource *resource, uint32_t wanted);

/* Takes words such as `nearest,mirror` as SAMPLER_ bits. Returns 0 if it does not know one. */
uint32_t samplers_parse(const char *text);

/* images.c: these do for an image or a sampler what dispatch.c does for a buffer. */
ll2spv_status images_set(Check *check, uint32_t index, const char *name, ll2spv_error *error);
void images_refill(Check *check, uint32_t index);
void images_read_back(Check *check, uint32_t index);

/* search.c: chooses the sets of inputs, and leaves the run of the first and best in `reference`. */
AttemptList search_inputs(Check *check);

/* results.c. The first sets `inputs` and `buffers` for one set, from the run in `reference` if there is one.
 * The second puts the buffers in `results`, once the set has run. */
void results_begin(Check *check, const ReferenceInput *inputs);
void results_finish(Check *check);

/* dispatch.c: runs the module on `inputs`, and fills `buffers`. */
void dispatch_on_device(Check *check, bool is_timed);
uint64_t dispatch_address_of(Check *check, uint32_t buffer);

/* compare.c: holds `actual` against what the run allows for one resource. `pixels` may be NULL. */
void compare_resource(const Check *check, const Machine *run, uint32_t resource, const uint8_t *actual,
                      uint8_t *pixels, Tally *tally);
bool compare_is_output(const Check *check, uint32_t resource);
bool compare_is_result(const Check *check, uint32_t resource);
bool compare_is_bounded(const WrittenValue *value);
void tally_add(Tally *total, Tally part);

/* Stops unless `buffers` is what the reference allows, and adds to the report's counts. */
void compare_results(Check *check);

/* printing.c. The first three set the report's output, unless that is from an earlier set of inputs. */
void printing_take_from_device(Check *check);
void printing_take_from_reference(Check *check);
void printing_take_from_failure(Check *check, const Attempt *attempt);
Tally printing_count(const Machine *run);
Tally printing_compare(Check *check); /* Stops at a difference. */

/* orders.c: compares `buffers` with what every order of atomics gives. */
Tally orders_compare(Check *check);

/* explain.c. The first three stop the check. */
_Noreturn void explain_failure(Check *check, const ReferenceOutcome *outcome);
_Noreturn void explain_no_verdict(Check *check, Position position, const char *reason);
_Noreturn void explain_nothing_compared(Check *check);
const char *explain_generated_values(const Check *check);
const char *explain_unreached(Check *check, AttemptList attempts);

static inline bool resource_is_writable(const Resource *resource)
{
    return resource->kind == RESOURCE_BUFFER || resource->kind == RESOURCE_OUTPUT ||
           resource->kind == RESOURCE_STREAM || resource->kind == RESOURCE_RETURN ||
           resource->kind == RESOURCE_VARIABLE || resource->is_storage;
}

#endif
