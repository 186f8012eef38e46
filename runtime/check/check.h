/* What the project's commands know of a check beyond the public header. docs/check.md gives the rules. */
#ifndef LL2SPV_CHECK_CHECK_H
#define LL2SPV_CHECK_CHECK_H

#include <stdbool.h>

#include "entry/entry.h"
#include "ll2spv_check.h"
#include "reference/texture.h"
#include "support/arena.h"
#include "vulkan/grid.h"

typedef struct ll2spv_check Check;

enum { MOST_ZEROS = 1 << 30 }; /* The bytes of an input that gives only its size. */

/* Returns NULL, or else why a job with this input would be refused. */
const char *check_input_fault(Arena *arena, const ll2spv_check_input *input);

/* These three take a job that has its `options`. The first gives those for the translator, apart from the
 * device's features. */
ll2spv_options check_translation_options(const ll2spv_check_job *job);

/* The format of an image's texels in this job. */
TexelFormat check_format_of(Context *context, const ll2spv_check_job *job, const Interface *interface,
                            const Resource *image);

/* Reads the job's sources, and describes its entry. */
Entry *check_read_entry(Context *context, const ll2spv_check_job *job);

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

/* Of several sets of inputs, these are from the one that failed, or else the first. */
typedef struct CheckResults {
    const Interface *interface;
    const CheckBuffer *buffers; /* One for each resource of `interface`. */
    Grid grid;
    const uint8_t *pixels; /* A CheckPixel for each, if an image was compared. */
} CheckResults;

/* NULL if no run ended. They live as long as the check. */
const CheckResults *check_results(const Check *check);

#endif
