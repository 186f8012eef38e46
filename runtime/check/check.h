/* Runs one dispatch on Vulkan, on the CPU reference or on both, and compares the results. docs/check.md gives
 * the rules. Nothing here prints or exits, and one device can serve any number of checks. */
#ifndef LL2SPV_CHECK_CHECK_H
#define LL2SPV_CHECK_CHECK_H

#include <stdbool.h>

#include "entry/entry.h"
#include "ll2spv.h"
#include "reference/texture.h"
#include "support/arena.h"
#include "vulkan/grid.h"

typedef enum CheckSides { CHECK_BOTH, CHECK_VULKAN, CHECK_CPU } CheckSides;

/* These are also the command's exit statuses. */
typedef enum CheckVerdict {
    CHECK_PASSED = 0,
    CHECK_REFUSED = 1, /* The input is not supported, or the device failed. */
    CHECK_MISUSED = 2, /* The job does not fit the entry. */
    CHECK_MISMATCH = 3,
    CHECK_NO_VERDICT = 4,
    CHECK_FAILED = 5, /* An assertion. */
} CheckVerdict;

/* The 8 bytes at `offset` in a setting point `addend` bytes into the buffer `name`. */
typedef struct CheckAddress {
    const char *name;
    uint32_t offset, addend;
} CheckAddress;

typedef struct CheckSetting {
    const char *name;
    const void *bytes; /* An image takes texels in its format. */
    size_t size;
    uint32_t extent[3]; /* An image's width, height, and depth or layers. Those that are 0 follow from the
                           rest. */
    const CheckAddress *addresses;
    size_t address_count;
    bool is_buffer; /* It makes a buffer that is no parameter. */

    /* In place of bytes, a pointer parameter may be null, or point `offset` bytes past another. */
    bool is_null;
    const char *owner;
    uint32_t offset;
} CheckSetting;

/* Takes `null`, `same:OTHER` or `same:OTHER+BYTES` into the setting. Returns false for any other text. */
bool check_parse_pointer(Arena *arena, const char *text, CheckSetting *setting);

/* Takes a list such as `i32:1,2,ptr:pool+16,null` into the setting. Returns NULL, or else what is wrong with
 * it. */
const char *check_parse_list(Arena *arena, const char *text, CheckSetting *setting);

/* What is said of an image or a sampler besides its contents. Zeros say nothing. */
typedef struct CheckTrait {
    const char *name;
    uint32_t extent[3];
    uint32_t sampler; /* SAMPLER_ bits. */
} CheckTrait;

/* Takes words such as `nearest,mirror` as SAMPLER_ bits. Returns 0 if it does not know one. */
uint32_t check_parse_sampler(const char *text);

/* Zero selects the default for each field. */
typedef struct CheckJob {
    const ll2spv_source *sources;
    size_t source_count;
    /* Without `features`, translation is for the device. With LL2SPV_ALL_ENTRIES, `entry` is the one to run.
     */
    ll2spv_options options;
    const uint32_t *words; /* A valid module to dispatch in place of the sources' translation. */
    size_t word_count;
    CheckSides sides;

    uint32_t global[3], local[3]; /* Zero past the dimensions that are given. */
    uint32_t global_offset[3];
    bool has_global_offset; /* It is given, even if it is zero. */
    bool is_image;          /* Each invocation is a pixel, and register 0 of `input` says which. */

    const CheckSetting *settings;
    size_t setting_count;
    uint64_t seed;
    const CheckTrait *traits;
    size_t trait_count;
    uint32_t sampler; /* SAMPLER_ bits, for what the traits leave open. */

    uint64_t step_limit;
    uint32_t timeout_ms;
    uint32_t print_bytes;
    bool is_timed; /* Dispatch a second time, since the first may include the driver's compiling. */
} CheckJob;

/* The options that the translator is given for the job, apart from the device's features. */
ll2spv_options check_translation_options(const CheckJob *job);

/* The format of an image's texels in this job. */
TexelFormat check_format_of(Context *context, const CheckJob *job, const Interface *interface,
                            const Resource *image);

/* Reads the job's sources, and describes its entry. */
Entry *check_read_entry(Context *context, const CheckJob *job);

/* The name of the module's entry that a user means by `typed`, or else `typed` itself, which may be NULL. */
const char *check_entry_in_module(Arena *arena, const uint32_t *words, size_t word_count, const char *typed);

/* A resource after the run: the device's contents if it ran, and otherwise the reference's. */
typedef struct CheckBuffer {
    const uint8_t *bytes;
    uint32_t size;
    uint32_t first_written; /* An offset, or NO_NUMBER if it is not a result. */
    Element element;        /* How best to print it. */
    uint32_t guard_size;    /* Further bytes, which held REFERENCE_PATTERN before the run. */
    const Texture *texture; /* If it is an image. */
} CheckBuffer;

typedef enum CheckPixel { PIXEL_AGREES, PIXEL_LEFT_OUT, PIXEL_DIFFERS } CheckPixel;

typedef struct CheckReport {
    CheckVerdict verdict;
    const char *message; /* Unless it passed: lines, of which the first says why. */
    const char *advice;  /* Lines that say what might give a verdict, where there is none. */
    bool is_device_busy; /* The dispatch timed out, and check_destroy() will wait for it. */
    const char *lack;    /* Why, in one line, if this device cannot run the module or sample a texture. */

    /* What the program printed, under the first set of inputs or up to a failure. */
    const char *output;
    size_t output_size;
    size_t lost_calls;

    /* The rest is set if `buffers` is. Of several sets of inputs, `buffers` and `grid` are from the one that
     * failed, or else the first. */
    const Interface *interface;
    const CheckBuffer *buffers; /* One for each resource of `interface`. */
    Grid grid;
    uint32_t set_count, skipped_set_count; /* Sets are skipped if the driver is slow. */
    const char
        *unreached; /* The lines that no set ran, as in "a.ll:12-15, 20", if the two sides were compared. */
    uint64_t compared, bounded,
        left_out;          /* Written values. Those that are `bounded` count as compared too. */
    const uint8_t *pixels; /* A CheckPixel for each, if an image was compared. */
    double device_seconds, reference_seconds;
    uint64_t reference_steps;
} CheckReport;

typedef struct Check Check;

/* `device` may be NULL for CHECK_CPU. The job's settings must outlive the result. Returns NULL only when out
 * of memory. */
Check *check_run(const CheckJob *job, ll2spv_device *device);

/* Lives as long as the check. */
const CheckReport *check_report(const Check *check);

void check_destroy(Check *check);

#endif
