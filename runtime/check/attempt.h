/* One run of the reference on one set of generated inputs. */
#ifndef LL2SPV_CHECK_ATTEMPT_H
#define LL2SPV_CHECK_ATTEMPT_H

#include "check/generate.h"
#include "check/state.h"

/* How long its loops, and how large its buffers, may be. */
typedef enum Allowance { ALLOWANCE_MODEST, ALLOWANCE_LARGE, ALLOWANCE_ANY } Allowance;

struct Attempt {
    Generator generator;
    const uint32_t *global_offset;
    Allowance allowance;
    uint64_t most_steps; /* If it is not 0, a bound on a run that need not be modest. */

    /* The rest is set by attempt_run(). */
    ReferenceJob job;
    ReferenceOutcome outcome;
    uint64_t cost; /* In steps, or what takes as long. */
    double seconds;
    bool writes;
    bool is_telling;  /* A module that did nothing would fail. */
    double quality;   /* The share of its results that are compared and are not NaN. */
    uint32_t variety; /* About how many different results are compared. */
};

/* Every ingredient is this one. */
Attempt *attempt_create(const Check *check, const Grid *grid, Ingredient ingredient);
Attempt *attempt_copy(const Check *check, const Attempt *original);

/* Returns NULL unless the run is done. The same attempt always gives the same run. */
Machine *attempt_run(const Check *check, Attempt *attempt);

/* A job that repeats the check's current attempt on the very inputs that the device has. */
ReferenceJob attempt_repeat(const Check *check);

/* Retries and spinning make another order of invocations longer. One that goes on past this many steps is
 * waiting for ever. */
static inline uint64_t attempt_reordered_steps(const Attempt *attempt)
{
    enum { FACTOR = 64, SPARE = 1000000 };
    return FACTOR * attempt->outcome.steps + SPARE;
}

static inline bool attempt_is_good(const Attempt *attempt)
{
    return attempt->is_telling && attempt->quality >= 0.75;
}

#endif
