/* Chooses a few of the search's runs for the device, which together do all that any of them did. */
#include "check/search.h"

enum {
    /* A wrong operation can hide in a run that covers it, so good runs are added up to this many. */
    FEWEST_SETS = 6,
    MOST_SETS = 16,
    SPARE_SETS_BUDGET = 3000000,
};

static bool is_chosen(const AttemptList *chosen, const Attempt *attempt)
{
    for (uint32_t i = 0; i < chosen->count; i++) {
        if (chosen->items[i] == attempt)
            return true;
    }
    return false;
}

/* Greedily, as for any set cover. */
static void cover(const Search *search, Grade least, uint8_t *seen, AttemptList *chosen)
{
    while (chosen->count < MOST_SETS) {
        Attempt *next = NULL;
        uint32_t most = 0;
        for (uint32_t i = 0; i < search->defined.count; i++) {
            Attempt *attempt = search->defined.items[i];
            uint32_t gain =
                search_grade_of(attempt) >= least ? search_count_new(search->check, attempt, seen) : 0;
            next = gain > most ? attempt : next;
            most = MAXIMUM(most, gain);
        }
        if (!next)
            return;
        search_add_seen(search->check, next, seen);
        if (!is_chosen(chosen, next))
            LIST_PUSH(search->check->arena, *chosen, next);
    }
}

/* The wildest good run finds most faults in single operations, and the richest most in indices. */
static void add_spare_sets(const Search *search, AttemptList *chosen)
{
    for (uint64_t added = 0, cost = 0; chosen->count < MOST_SETS; added++) {
        Attempt *next = NULL;
        for (uint32_t i = 0; i < search->defined.count; i++) {
            Attempt *attempt = search->defined.items[i];
            bool is_better = !next || (added % 2 == 0 && attempt->variety > next->variety);
            if (is_better && attempt_is_good(attempt) && attempt->outcome.has_generated &&
                !is_chosen(chosen, attempt))
                next = attempt;
        }
        if (!next || (added >= 2 && (chosen->count >= FEWEST_SETS || cost > SPARE_SETS_BUDGET)))
            return;
        cost += next->cost;
        LIST_PUSH(search->check->arena, *chosen, next);
    }
}

/* Without an offset, a module could do anything with it unseen. Many kernels are not meant for one, so this
 * is no part of the search, and its failure is no reason to give. */
static void add_offset_set(const Search *search, AttemptList *chosen)
{
    Check *check = search->check;
    const Attempt *models[] = {search->best, search->richest};
    for (size_t i = 0; i < COUNT_OF(models) && check->other_offset; i++) {
        if (!models[i] || models[i]->allowance != ALLOWANCE_MODEST)
            continue;
        Attempt *attempt = attempt_copy(check, models[i]);
        attempt->global_offset = check->other_offset;
        reference_destroy(attempt_run(check, attempt));
        if (search_grade_of(attempt) != GRADE_STOPPED && attempt->is_telling) {
            check->spares_used = MAXIMUM(check->spares_used, attempt->outcome.spares_used);
            LIST_PUSH(check->arena, *chosen, attempt);
            return;
        }
    }
}

AttemptList sets_choose(const Search *search)
{
    const Check *check = search->check;
    AttemptList chosen = {0};
    uint8_t *seen = NEW_ARRAY(check->arena, uint8_t, check->sites->all.count);
    LIST_PUSH(check->arena, chosen, search->best);
    if (check->job.sides != LL2SPV_CHECK_ON_BOTH)
        return chosen;
    if (attempt_is_good(search->best))
        search_add_seen(check, search->best, seen);
    cover(search, GRADE_GOOD, seen, &chosen);
    search_add_seen(check, search->best, seen);
    cover(search, GRADE_DEFINED, seen, &chosen);
    add_spare_sets(search, &chosen);
    add_offset_set(search, &chosen);
    return chosen;
}
