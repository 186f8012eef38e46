/* ll2spv's check: runs one dispatch on Vulkan and on a CPU interpreter of the same LLVM IR, and compares the
 * results. It does what the command ll2spv-run does, and its messages name that command's options.
 *
 * The library keeps no global state, never prints and never exits. A device serves any number of checks, one
 * at a time. It works on the runtime's devices, so link the two alike: both shared, or both static. A
 * device from another build of the runtime is refused. */
#ifndef LL2SPV_CHECK_H
#define LL2SPV_CHECK_H

#include "ll2spv.h"
#include "ll2spv_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LL2SPV_CHECK_INPUT_EXTRA_BUFFER =
        1 << 0 /* The input is no parameter, but a buffer for pointers to point at. */
};

/* What is said of one parameter, image or global variable. Whatever no input gives is generated, and of
 * two that give the same thing the later counts. Later releases only append fields. */
typedef struct ll2spv_check_input {
    const char *name; /* As in the IR, or a parameter's position, such as "2". */
    /* The contents: a value, a buffer or an image's texels. NULL with a size is that many zeros. */
    const void *bytes;
    size_t size;
    /* The contents in place of `bytes`, as ll2spv-run's --set has them: "f32:1,2.5", "zeros:64", or for
     * pointers "null", "same:OTHER+16" and "ptr:OTHER,null". */
    const char *text;
    const char *sampler; /* How an image or a sampler reads, as in "nearest,clamp". */
    uint32_t extent[3];  /* An image's width, height, and depth or layers. Zeros follow from the rest. */
    uint32_t flags;
} ll2spv_check_input;

typedef enum ll2spv_check_sides {
    LL2SPV_CHECK_ON_BOTH = 0,
    LL2SPV_CHECK_ON_VULKAN = 1, /* These two give results, and compare nothing. */
    LL2SPV_CHECK_ON_CPU = 2
} ll2spv_check_sides;

enum {
    /* A pixel shader runs over `global`, with each position in register 0. */
    LL2SPV_CHECK_JOB_PIXELS = 1 << 0,
    /* Dispatch once more for `device_seconds`, since the first run compiles. */
    LL2SPV_CHECK_JOB_TIMED = 1 << 1,
    LL2SPV_CHECK_JOB_ZERO_OFFSET =
        1 << 2 /* A `global_offset` of zero is meant, so no other is to be tried. */
};

/* Set `size` to sizeof(ll2spv_check_job), give the sources, and leave the rest zero for the defaults. Later
 * releases only append fields. */
typedef struct ll2spv_check_job {
    size_t size;
    const ll2spv_source *sources; /* Only LL2SPV_CHECK_ON_VULKAN with `words` can do without them. */
    size_t source_count;
    /* As for ll2spv_translate(), but without `features` translation is for the device, and with
     * LL2SPV_ALL_ENTRIES `entry` names the one to run. */
    const ll2spv_options *options;
    /* The module to dispatch in place of a fresh translation, such as the one that the application ships. It
     * must be valid SPIR-V. If it was translated with LL2SPV_FAST_MATH, say so in `options`. */
    const uint32_t *words;
    size_t word_count;

    const ll2spv_check_input *inputs;
    size_t input_count;
    size_t input_size;   /* With any inputs, set it to sizeof(ll2spv_check_input). */
    const char *sampler; /* For what the inputs leave open. */
    uint64_t seed;       /* Of what is generated. */

    /* Invocations in all and in a group. Zeros end the dimensions, and a size with none is chosen. */
    uint32_t global[3], local[3];
    uint32_t global_offset[3];

    ll2spv_check_sides sides;
    uint32_t flags;
    uint32_t timeout_ms;  /* For the device. Zero waits for ever. */
    uint32_t print_bytes; /* The room for what the program prints. The default is 1 MiB. */
    uint64_t step_limit;  /* Instructions for each invocation on the CPU. The default is 250 million. */
} ll2spv_check_job;

/* These are ll2spv-run's exit statuses too. */
typedef enum ll2spv_check_verdict {
    LL2SPV_CHECK_PASSED = 0,
    LL2SPV_CHECK_REFUSED = 1,    /* The IR is not supported, memory ran out, or the device failed. */
    LL2SPV_CHECK_MISUSED = 2,    /* The job is malformed, or does not fit the entry. */
    LL2SPV_CHECK_MISMATCH = 3,   /* Vulkan and the CPU disagree. */
    LL2SPV_CHECK_NO_VERDICT = 4, /* The program's behaviour is undefined, or it gave nothing to compare. */
    LL2SPV_CHECK_ASSERTION_FAILED = 5 /* One of the program's assertions failed. */
} ll2spv_check_verdict;

/* Later releases only append fields. */
typedef struct ll2spv_check_report {
    ll2spv_check_verdict verdict;
    const char *message; /* Empty if it passed. Otherwise lines, of which the first says why. */
    const char *advice;  /* Lines that say what might give a verdict, where there is none. May be empty. */
    /* NULL, unless the refusal is for want of something in this device. A test would then skip. */
    const char *lack;
    int is_device_busy; /* The dispatch timed out, and ll2spv_check_destroy() will wait for it. */

    /* What the program printed, under the first set of inputs or up to a failure. It has no terminator. */
    const char *output;
    size_t output_size;
    size_t lost_calls; /* Of printf, for want of room. */

    /* Written values: those that were compared, how many of them within an error bound rather than exactly,
     * and those that could not be. */
    uint64_t compared, bounded, left_out;
    const char *unreached; /* The lines that no set of inputs ran, as in "a.ll:12-15, 20". May be empty. */
    uint32_t set_count, skipped_set_count; /* Sets of inputs are skipped if the driver is slow. */

    double device_seconds, reference_seconds;
    uint64_t reference_steps;
} ll2spv_check_report;

/* A finished check. The functions that take one take NULL as having run out of memory. */
typedef struct ll2spv_check ll2spv_check;

/* `device` may be NULL for LL2SPV_CHECK_ON_CPU. It and the inputs must outlive the result, and the inputs are
 * not changed. Returns NULL only when out of memory. */
LL2SPV_API ll2spv_check *ll2spv_check_run(const ll2spv_check_job *job, ll2spv_device *device);

/* Never NULL. It lives as long as the check. */
LL2SPV_API const ll2spv_check_report *ll2spv_check_get_report(const ll2spv_check *check);

/* What a buffer, image or variable held after the run: on the device if that ran, and under the set of inputs
 * that failed or else the first. It lives as long as the check. NULL and 0 if there is no such result. */
LL2SPV_API const void *ll2spv_check_get_result(const ll2spv_check *check, const char *name, size_t *size);

LL2SPV_API void ll2spv_check_destroy(ll2spv_check *check);

#ifdef __cplusplus
}
#endif

#endif
