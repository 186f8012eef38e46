/* A test case, as the directives in a file's comments describe it. docs/testing.md lists them. */
#ifndef LL2SPV_TOOLS_TEST_CASE_H
#define LL2SPV_TOOLS_TEST_CASE_H

#include "check/check.h"
#include "check/values.h"
#include "support/text.h"

typedef enum Golden {
    GOLDEN_NONE,
    GOLDEN_ASSEMBLY,
    GOLDEN_REFLECTION,
    GOLDEN_ERROR,
    GOLDEN_UNDEFINED,
    GOLDEN_LISTING,
    GOLDEN_COUNT
} Golden;

typedef struct Values {
    const char *name;
    ValueType type;
    LIST(uint8_t) bytes;
    LIST(bool) is_any; /* Written as _. */
    double ulps;
} Values;

typedef struct Case {
    const char *name;
    const char *stem;     /* The path of its golden file, without the suffix. */
    ll2spv_check_job job; /* Its pointers are set when it is judged. */
    ll2spv_options options;
    LIST(ll2spv_source) sources;
    LIST(ll2spv_check_input) inputs;
    LIST(Values) expectations;
    LIST(const char *) lines; /* That it must print, in any order. */
    const char *assertion;    /* Part of the message of one that must fail. */
    Golden golden;
    bool may_be_undefined;

    /* At most one of these is set, and neither if it passed. */
    const char *failure;
    const char *lack; /* Why the device could not run a case that is right in every other way. */
    bool was_updated;
    double seconds;
} Case;

typedef LIST(Case) CaseList;

typedef struct Totals {
    uint32_t failed, skipped;
} Totals;

typedef struct Runner {
    Context context;
    Arena *arena;
    bool updates;
    const char *device_name;
    ll2spv_device *device; /* Opened by the first case that needs it. */
    bool is_device_busy;
} Runner;

/* directives.c. Adds the file's cases. A file that cannot be read or understood is one case that
 * has failed. */
void read_cases(Runner *runner, const char *path, CaseList *cases);

/* Returns NULL, with errno set, if the file cannot be read. */
const char *read_text(Arena *arena, const char *path, size_t *size);

/* judge.c. Sets the case's `failure` or `lack`. */
void judge_case(Runner *runner, Case *test);

/* golden.c. Returns the difference from the golden file, or NULL. Rewrites the file instead
 * under --update. */
const char *compare_with_golden(Runner *runner, Case *test, const char *actual);

/* junit.c */
const char *format_junit(Arena *arena, const CaseList *cases, Totals totals);

#endif
