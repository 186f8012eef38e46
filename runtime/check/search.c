/* Looks for generated inputs under which agreement means something. A run is *good* if it is defined, a
 * module that did nothing would fail it, and most of what it writes can be compared. The search starts from
 * the general profiles, keeps each run that does something new, and varies those until nothing more turns up.
 * Its budgets count steps and not time, so the same command always chooses the same inputs. */
#include "check/search.h"

#include "check/vary.h"

enum {
    /* The cost after which it settles for what it has: good runs wherever any run went, a telling run, or
     * neither. */
    BUDGET_WHEN_GOOD = 3000000,
    BUDGET_WHEN_TELLING = 9000000,
    BUDGET_OTHERWISE = 50000000,
    MOST_VARIATIONS = 600,
    MOST_FRUITLESS_VARIATIONS = 80,
    RARE_GRIDS_BUDGET = 12000000,
};

Grade search_grade_of(const Attempt *attempt)
{
    if (attempt->outcome.status != REFERENCE_DONE)
        return GRADE_STOPPED;
    return attempt_is_good(attempt) ? GRADE_GOOD : GRADE_DEFINED;
}

uint32_t search_count_new(const Check *check, const Attempt *attempt, const uint8_t *seen)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < check->sites->all.count; i++)
        count += population_count(attempt->job.probes[i].seen & ~seen[i]);
    return count;
}

void search_add_seen(const Check *check, const Attempt *attempt, uint8_t *seen)
{
    for (uint32_t i = 0; i < check->sites->all.count; i++)
        seen[i] |= attempt->job.probes[i].seen;
}

/* Those that it took and that are not in `seen`, which may be NULL. */
static uint32_t count_ways_in(const Check *check, const Attempt *attempt, const uint8_t *seen)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < check->sites->all.count; i++)
        count += check->sites->all.items[i].kind == SITE_WAY_IN && attempt->job.probes[i].seen &&
                 !(seen && seen[i]);
    return count;
}

/* On the default grid, and with a buffer for each pointer: what someone who asks for the results expects. */
static bool is_plain(const Check *check, const Attempt *attempt)
{
    const Recipe *recipe = &attempt->generator.recipe;
    bool is_so = recipe->grid == check->grids;
    for (uint32_t i = 0; i < check->interface->resource_count; i++)
        is_so &= !recipe->ingredients[i].pointer.is_null && !recipe->ingredients[i].pointer.owner;
    return is_so;
}

static double merit_of(const Check *check, const Attempt *attempt)
{
    double coverage = 0;
    for (uint32_t i = 0; i < check->sites->all.count; i++)
        coverage += population_count(attempt->job.probes[i].seen & low_mask(SEEN_ALWAYS_SHIFT));
    return 4 * attempt->is_telling + 2 * is_plain(check, attempt) +
           (attempt_is_good(attempt) ? 1 + coverage / (coverage + 1) : attempt->quality);
}

/* A failure's example is from the tamest general profile that fails there, since its numbers are the
 * smallest. */
static void note_failure(Search *search, const Attempt *attempt, bool is_general)
{
    Failure *failure = search->failures.items;
    const ReferenceOutcome *outcome = &attempt->outcome;
    uint32_t index = 0;
    while (index < search->failures.count && (failure[index].example->outcome.position != outcome->position ||
                                              failure[index].example->outcome.status != outcome->status))
        index++;
    if (index == search->failures.count)
        LIST_PUSH(search->check->arena, search->failures,
                  ((Failure){.example = attempt, .furthest = attempt}));
    failure = &search->failures.items[index];
    failure->example = is_general ? attempt : failure->example;
    if (count_ways_in(search->check, attempt, NULL) > count_ways_in(search->check, failure->furthest, NULL))
        failure->furthest = attempt;
    failure->count++;
}

static void note_lead(Search *search, const Attempt *attempt)
{
    const Check *check = search->check;
    bool is_tame = attempt->outcome.status == REFERENCE_UNDEFINED;
    for (uint32_t i = 0; is_tame && i < check->first_spare; i++)
        is_tame = generate_is_tame(attempt->generator.recipe.ingredients[i].profile);
    if (is_tame &&
        (!search->lead || count_ways_in(check, attempt, NULL) > count_ways_in(check, search->lead, NULL)))
        search->lead = attempt;
}

/* Returns whether it is the best so far, or did something new. */
static bool try_attempt(Search *search, Attempt *attempt, bool is_general)
{
    Check *check = search->check;
    Machine *run = attempt_run(check, attempt);
    check->spares_used = MAXIMUM(check->spares_used, attempt->outcome.spares_used);
    bool is_best = run && (!search->best || merit_of(check, attempt) > merit_of(check, search->best));
    reference_destroy(is_best ? check->reference : run);
    if (is_best) {
        check->reference = run;
        search->best = attempt;
    }
    Grade grade = search_grade_of(attempt);
    bool is_richest =
        grade == GRADE_GOOD &&
        (!search->richest || attempt->variety > search->richest->variety + search->richest->variety / 4);
    search->richest = is_richest ? attempt : search->richest;
    bool is_progress = is_best || is_richest || search_count_new(check, attempt, search->seen[grade]);
    for (Grade other = 0; other <= grade; other++)
        search_add_seen(check, attempt, search->seen[other]);
    if (is_progress)
        LIST_PUSH(check->arena, search->parents, attempt);
    note_lead(search, attempt);
    if (grade == GRADE_STOPPED)
        note_failure(search, attempt, is_general);
    else
        LIST_PUSH(check->arena, search->defined, attempt);

    ReferenceStatus status = attempt->outcome.status;
    bool is_fixed = !attempt->outcome.has_generated && status != REFERENCE_TOO_LARGE;
    search->cost += attempt->cost;
    search->is_over = (is_fixed && check->grid_count == 1 && !check->may_move_pointers) ||
                      status == REFERENCE_REFUSED || status == REFERENCE_TOO_LONG;
    return is_progress;
}

/* The run that did most of what good runs have not, or NULL if they have been everywhere that any run has. */
static const Attempt *find_unfulfilled(const Search *search)
{
    const Attempt *found = NULL;
    uint32_t most = 0;
    for (uint32_t i = 0; i < search->parents.count; i++) {
        const Attempt *attempt = search->parents.items[i];
        uint32_t count = count_ways_in(search->check, attempt, search->seen[GRADE_GOOD]);
        /* One that ran to its end may lack only the right size of group. One that writes nothing lacks
         * nothing. */
        if (attempt->outcome.status == REFERENCE_DONE)
            count *= attempt->quality < 1 && attempt->writes ? 2 : 0;
        found = count > most ? attempt : found;
        most = MAXIMUM(most, count);
    }
    return found;
}

static bool may_go_on(const Search *search)
{
    if (search->is_over || search->cost < BUDGET_WHEN_GOOD)
        return !search->is_over;
    if (!search->best || !search->best->is_telling)
        return search->cost < BUDGET_OTHERWISE;
    return search->cost < BUDGET_WHEN_TELLING && (!search->richest || find_unfulfilled(search));
}

static Attempt *create_general(const Check *check, uint32_t profile)
{
    return attempt_create(check, check->grids, (Ingredient){.profile = profile, .salt = profile});
}

/* Some programs are large whatever they are given. Only if nothing else stopped any run is there no limit. */
static void try_larger(Search *search, Attempt *const *general)
{
    bool are_all_too_large = true;
    for (uint32_t profile = GENERAL_PROFILE_COUNT; profile-- > 0;) {
        if (!generate_is_tame(profile))
            continue;
        if (search->is_over || (search->best && search->best->is_telling))
            return;
        Attempt *attempt = general[profile];
        if (attempt && attempt->outcome.status == REFERENCE_TOO_LARGE) {
            attempt = attempt_copy(search->check, attempt);
            attempt->allowance = ALLOWANCE_LARGE;
            try_attempt(search, attempt, true);
        }
        are_all_too_large &= attempt && attempt->outcome.status == REFERENCE_TOO_LARGE;
    }
    if (are_all_too_large && !search->best && !search->is_over) {
        Attempt *attempt = create_general(search->check, PROFILE_FIRST_TAME);
        attempt->allowance = ALLOWANCE_ANY;
        try_attempt(search, attempt, true);
    }
}

/* The large run that ended may well have had only zeros, on which a wrong multiplication is right. Wilder
 * inputs get twice its steps. */
static void try_as_large(Search *search)
{
    const Attempt *model = search->best;
    if (!model || model->allowance == ALLOWANCE_MODEST || !model->outcome.has_generated)
        return;
    for (uint32_t profile = 0; profile <= PROFILE_FIRST_TAME && !search->is_over; profile++) {
        Attempt *attempt = create_general(search->check, profile);
        attempt->allowance = model->allowance;
        attempt->most_steps = 2 * model->outcome.steps;
        try_attempt(search, attempt, false);
        if (search_grade_of(attempt) == GRADE_GOOD)
            return;
    }
}

/* A buffer of indices seldom means anything by chance. */
static void try_indices(Search *search)
{
    static const uint32_t pairs[][2] = {{PROFILE_RISING, PROFILE_AROUND_ZERO},
                                        {PROFILE_PERMUTATION, PROFILE_MULTIPLES},
                                        {PROFILE_RISING, PROFILE_UNIT},
                                        {PROFILE_LINKS, PROFILE_FIRST_TAME}};
    const Check *check = search->check;
    const bool *is_index = influence_on_addresses(check->influence);
    for (size_t i = 0; i < COUNT_OF(pairs) && may_go_on(search); i++) {
        Attempt *attempt = create_general(check, pairs[i][1]);
        bool has_any = false;
        for (uint32_t j = 0; j < check->interface->resource_count; j++) {
            if (!is_index[j] || check->interface->resources[j].kind != RESOURCE_BUFFER)
                continue;
            attempt->generator.recipe.ingredients[j].profile = pairs[i][0];
            has_any = true;
        }
        if (!has_any)
            return;
        try_attempt(search, attempt, false);
    }
}

/* A kernel may do nothing unless one of its counts is large, and too much if they all are. */
static void try_blocks(Search *search)
{
    const Check *check = search->check;
    for (uint32_t i = 0; i < check->first_spare && !search->richest && may_go_on(search); i++) {
        const Resource *resource = &check->interface->resources[i];
        if (resource->kind != RESOURCE_VALUE || element_is_float(resource->element) ||
            !inputs_is_generated(check, i))
            continue;
        Attempt *attempt = create_general(check, PROFILE_FIRST_TAME);
        attempt->generator.recipe.ingredients[i].profile = PROFILE_BLOCKS;
        try_attempt(search, attempt, false);
    }
}

static void try_copy_on_grid(Search *search, const Attempt *model, const Grid *grid)
{
    if (!model || !may_go_on(search))
        return;
    Attempt *attempt = attempt_copy(search->check, model);
    attempt->generator.recipe.grid = grid;
    try_attempt(search, attempt, false);
}

static void try_on_grid(Search *search, const Attempt *model, const Grid *grid)
{
    try_copy_on_grid(search, create_general(search->check, PROFILE_GRID), grid);
    try_copy_on_grid(search, model, grid);
}

/* Each size of group is tried alone, until one fulfils what the runs so far promised, and that one also in
 * several groups. */
static void try_grids(Search *search)
{
    const Check *check = search->check;
    uint32_t chosen = 0;
    for (uint32_t i = 2; i < check->usual_grid_count && (!search->richest || find_unfulfilled(search));
         i += 2) {
        const Attempt *richest = search->richest;
        try_on_grid(search, find_unfulfilled(search), &check->grids[i]);
        chosen = search->richest != richest ? i : chosen;
    }
    if (chosen + 1 < check->usual_grid_count)
        try_on_grid(search, search->richest, &check->grids[chosen + 1]);
}

/* Until one gives a good run. They have a budget of their own, so that they take nothing from
 * the variations. */
static void try_further_grids(Search *search, uint32_t first)
{
    const Check *check = search->check;
    uint64_t cost = search->cost;
    uint64_t spent = 0;
    for (uint32_t i = first; i < check->grid_count && !search->richest && spent < RARE_GRIDS_BUDGET; i += 2) {
        search->cost = 0;
        const Attempt *model = find_unfulfilled(search);
        try_on_grid(search, model, &check->grids[i]);
        if (!search->richest && search->lead && search->lead != model)
            try_copy_on_grid(search, search->lead, &check->grids[i]);
        if (search->richest && i + 1 < check->grid_count)
            try_on_grid(search, search->richest, &check->grids[i + 1]);
        spent += search->cost;
    }
    search->cost = cost;
}

static void try_variations(Search *search)
{
    uint32_t fruitless = 0;
    for (uint32_t i = 0; i < MOST_VARIATIONS && search->parents.count && may_go_on(search); i++) {
        if (fruitless++ == (search->richest ? 1 : 3) * MOST_FRUITLESS_VARIATIONS)
            return;
        /* The best, the latest, the richest, and each of the others in turn. */
        const Attempt *other = search->parents.items[i / 4 % search->parents.count];
        const Attempt *parents[] = {search->best, LIST_LAST(search->parents), search->richest, other};
        const Attempt *parent = parents[i % 4] ? parents[i % 4] : other;
        if (try_attempt(search,
                        vary_attempt(search->check, parent, search->seen[GRADE_GOOD], PROFILE_COUNT + i),
                        false))
            fruitless = 0;
    }
}

/* What the search could get past is not the real reason, so this is the failure that came latest in the
 * program. A limit on generated inputs says less than undefined behaviour does. */
static const Attempt *choose_failure(const Search *search)
{
    static const int weights[] = {[REFERENCE_TOO_LARGE] = 1,
                                  [REFERENCE_UNDEFINED] = 2,
                                  [REFERENCE_FAILED] = 2,
                                  [REFERENCE_TOO_LONG] = 3,
                                  [REFERENCE_REFUSED] = 4};
    const Attempt *chosen = NULL;
    uint64_t highest = 0;
    for (uint32_t i = 0; i < search->failures.count; i++) {
        const Failure *failure = &search->failures.items[i];
        uint64_t reach = count_ways_in(search->check, failure->furthest, search->seen[GRADE_DEFINED]);
        uint64_t rank =
            (uint64_t)weights[failure->example->outcome.status] << 60 | reach << 24 | failure->count;
        if ((reach || !search->best) && rank > highest) {
            chosen = failure->example;
            highest = rank;
        }
    }
    return chosen;
}

AttemptList search_inputs(Check *check)
{
    Search search = {.check = check};
    for (Grade grade = 0; grade < GRADE_COUNT; grade++)
        search.seen[grade] = NEW_ARRAY(check->arena, uint8_t, check->sites->all.count);
    Attempt *general[GENERAL_PROFILE_COUNT] = {NULL};
    for (uint32_t i = 0;
         i < GENERAL_PROFILE_COUNT && (may_go_on(&search) || (!search.richest && !search.is_over)); i++)
        try_attempt(&search, general[i] = create_general(check, i), true);
    try_indices(&search);
    try_blocks(&search);
    try_grids(&search);
    try_further_grids(&search, check->usual_grid_count);
    const Attempt *model = find_unfulfilled(&search);
    const Attempt *lead = search.lead;
    try_variations(&search);
    /* The way into the code may have been found only now. */
    if (find_unfulfilled(&search) != model || search.lead != lead)
        try_further_grids(&search, 2);
    try_larger(&search, general);
    try_as_large(&search);
    check->failure = choose_failure(&search);
    if (!search.best)
        explain_failure(check, &check->failure->outcome);
    return sets_choose(&search);
}
