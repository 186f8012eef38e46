/* What the search for inputs has found, from which sets.c chooses. */
#ifndef LL2SPV_CHECK_SEARCH_H
#define LL2SPV_CHECK_SEARCH_H

#include "check/attempt.h"

/* From worst to best. */
typedef enum Grade { GRADE_STOPPED, GRADE_DEFINED, GRADE_GOOD, GRADE_COUNT } Grade;

/* The attempts that stopped at one place. */
typedef struct Failure {
    const Attempt *example;
    uint32_t count;
    const Attempt *furthest; /* The one that took the most ways in. */
} Failure;

typedef struct Search {
    Check *check;
    uint8_t *seen[GRADE_COUNT]; /* By site: what runs of at least this grade have seen. */
    AttemptList parents;        /* Those that did something new. */
    AttemptList defined;
    LIST(Failure) failures;
    Attempt *best;          /* Its run is the check's `reference`. */
    const Attempt *richest; /* The good run with the most variety. */
    const Attempt *lead; /* Of those with tame inputs, the run that got furthest before it was undefined. */
    uint64_t cost;
    bool is_over;
} Search;

Grade search_grade_of(const Attempt *attempt);

/* `seen` is by site. The first gives how many things the attempt saw that are not in it. */
uint32_t search_count_new(const Check *check, const Attempt *attempt, const uint8_t *seen);
void search_add_seen(const Check *check, const Attempt *attempt, uint8_t *seen);

/* The best attempt comes first. */
AttemptList sets_choose(const Search *search);

#endif
