/* Each entry is translated in a context of its own, which is released once the entry is in the module.
 *
 * That may take several *attempts*. Keeping a function hides its callers' constants and objects from it, so
 * code and memory accesses can remain that inlining would have folded away. The entry is therefore translated
 * again with every call inlined, and the better result is taken, if the first attempt
 *
 * - is refused, perhaps for code that never runs;
 * - has recursion, which constants may bring to an end;
 * - is for the `default` preset, which promises to need no more features and bindings than inlining does; or
 * - has many accesses, for a driver that is slow to compile those. */
#include "translate.h"

#include <stdlib.h>
#include <string.h>

#include "advice.h"
#include "calls/effort.h"
#include "entry/choose.h"
#include "entry/options.h"
#include "expand/call_graph.h"
#include "pipeline.h"
#include "result.h"
#include "spirv/needs.h"
#include "spirv/spirv.h"
#include "support/diagnostic.h"

typedef struct Translation Translation;

typedef struct Settings {
    Target target;
    bool inlines_all;
    bool keeps_loops;
    bool avoids_scratch;
    bool is_cautious;
} Settings;

typedef struct Attempt {
    Settings settings;
    Translation *translation;
    Context context;
    Program program;
    Needs needs;
    uint64_t driver_effort; /* Or 0 if the target does not care. */
    Text listing;
    bool has_failed;
    bool needs_only_features; /* If it has failed, a larger target would do. */
} Attempt;

struct Translation {
    Context context;
    const IrModule *source;
    const ll2spv_options *given;
    ll2spv_options options;
    Target target;
    bool names_entries;

    IrSymbol *symbol; /* The entry at hand. */
    Attempt kept, inlined, frugal;

    Writer *writer;
    Advice advice;
    Text reflection, listing, note, refusal;
    const Attempt *failure;
};

static void run_attempt(void *state)
{
    Attempt *attempt = state;
    const Translation *translation = attempt->translation;
    Program *program = &attempt->program;
    program->module = ir_module_fork(&attempt->context, translation->source, attempt->settings.target);
    program->entry = entry_describe(program->module, translation->symbol, &translation->options);
    program->avoids_scratch = attempt->settings.avoids_scratch;
    program->keeps_loops = attempt->settings.keeps_loops;
    program->inlines_all = attempt->settings.inlines_all;
    program->is_cautious = attempt->settings.is_cautious;
    run_pipeline(program, &attempt->listing);
    attempt->needs = find_needs(program, translation->names_entries);
    attempt->needs_only_features = !program->obstacles.list.count;
    refuse_for_lack(program, &attempt->needs);
    const Obstacle *first = program->obstacles.list.items;
    if (first)
        fail_at(&attempt->context, first->position, "%s", first->message);
    if (target_has(attempt->settings.target, AVOID_MANY_ACCESSES))
        attempt->driver_effort = estimate_driver_effort(program);
}

static bool run_once(Translation *translation, Attempt *attempt, Settings settings)
{
    *attempt = (Attempt){.settings = settings, .translation = translation};
    context_initialize(&attempt->context, LIMIT_MEMORY_BYTES);
    attempt->listing.arena = &attempt->context.arena;
    attempt->has_failed = !context_try(&attempt->context, run_attempt, attempt);
    arena_release(&attempt->context.scratch);
    return !attempt->has_failed;
}

/* Whether the quicker ways to run warps will do is known only near the end. */
static bool try_once(Translation *translation, Attempt *attempt, Settings settings)
{
    if (run_once(translation, attempt, settings) || !attempt->program.wants_caution)
        return !attempt->has_failed;
    context_release(&attempt->context);
    settings.is_cautious = true;
    return run_once(translation, attempt, settings);
}

/* Returns whether it succeeds. Unrolling multiplies the
 * accesses to the arrays that remain, which can move one to the scratch buffer, a binding that the first
 * release spared. */
static bool try_to_translate(Translation *translation, Attempt *attempt, Settings settings)
{
    if (!try_once(translation, attempt, settings))
        return false;
    if (!settings.target.keeps_first_needs || !attempt->program.unrolled_size ||
        !attempt->program.scratch->size)
        return true;
    context_release(&attempt->context);
    settings.keeps_loops = true;
    return try_once(translation, attempt, settings);
}

/* Keeps functions again, but with only the features and the scratch buffer that inlining needed. */
static bool try_frugally(Translation *translation)
{
    const Needs *allowed = &translation->inlined.needs;
    Traits harmless = translation->target.traits &
                      (AVOID_USUAL | FEATURE_FLOAT_CONTROLS | FEATURE_FLOAT64 | FEATURE_DEVICE_ADDRESSES);
    Settings settings = {.target = {harmless | allowed->features, .keeps_first_needs = true},
                         .avoids_scratch = !interface_at_binding(&allowed->interface, BINDING_SCRATCH)};
    return try_to_translate(translation, &translation->frugal, settings) &&
           needs_are_within(&translation->frugal.needs, allowed);
}

static Attempt *fall_back(Translation *translation, const char *reason)
{
    if (translation->options.print_after)
        text_print(&translation->listing, "; %s has every call inlined: with functions, %s\n\n",
                   translation->symbol->name, reason);
    return &translation->inlined;
}

static bool may_gain_by_inlining(const Attempt *kept)
{
    if (kept->context.is_fatal || !may_have_calls(&kept->program))
        return false;
    if (!kept->program.calls->keeps_any) /* Subroutines hide nothing, but add to the nesting. */
        return kept->has_failed;
    return kept->has_failed || kept->needs.interface.stack_depth || kept->settings.target.keeps_first_needs ||
           kept->driver_effort > SMALL_DRIVER_EFFORT;
}

static Attempt *choose_attempt(Translation *translation)
{
    Target target = translation->target;
    Attempt *kept = &translation->kept;
    Attempt *inlined = &translation->inlined;
    try_to_translate(translation, kept, (Settings){.target = target});
    if (!may_gain_by_inlining(kept))
        return kept;
    if (!try_to_translate(translation, inlined, (Settings){.target = target, .inlines_all = true}))
        return inlined->context.is_fatal ? inlined : kept;
    if (kept->has_failed)
        return fall_back(translation, kept->context.failure);
    if (kept->needs.interface.stack_depth)
        return fall_back(translation, "it would need a stack");
    if (kept->driver_effort > MAXIMUM(inlined->driver_effort, SMALL_DRIVER_EFFORT))
        return fall_back(translation, "this driver would take longer to compile it");
    if (!target.keeps_first_needs || needs_are_within(&kept->needs, &inlined->needs))
        return kept;
    if (try_frugally(translation) || translation->frugal.context.is_fatal)
        return &translation->frugal;
    return fall_back(translation, "it would need more than the default preset allows");
}

static void release_attempts(Translation *translation)
{
    context_release(&translation->kept.context);
    context_release(&translation->inlined.context);
    context_release(&translation->frugal.context);
}

static void emit_attempt(void *state)
{
    const Attempt *attempt = state;
    Translation *translation = attempt->translation;
    const Interface *interface = &attempt->needs.interface;
    spirv_add_entry(translation->writer, &attempt->program, interface,
                    translation->names_entries ? interface->name : "main");
    advice_add(&translation->advice, &attempt->program);
    spirv_reflect(&translation->reflection, interface, translation->names_entries ? "    " : "");
}

/* Returns false after noting the failure. */
static bool add_entry(Translation *translation, IrSymbol *symbol)
{
    translation->symbol = symbol;
    translation->context.reached = symbol->position;
    if (symbol->unread)
        fail_at(&translation->context, symbol->position, "internal error: this entry has not been read");
    Attempt *attempt = choose_attempt(translation);
    text_print(&translation->listing, "%s", text_string(&attempt->listing));
    if (attempt->has_failed || !context_try(&attempt->context, emit_attempt, attempt)) {
        translation->failure = attempt;
        return false;
    }
    release_attempts(translation);
    return true;
}

static void translate(void *state)
{
    Translation *translation = state;
    Context *context = &translation->context;
    context_borrow_sources(context, translation->source->context);
    translation->options = options_read(context, translation->given);
    translation->target = options_target(context, &translation->options);
    check_pass_names(context, &translation->options);
    IrSymbolList entries = choose_entries(context, translation->source, &translation->options);
    translation->names_entries =
        translation->options.flags & LL2SPV_ALL_ENTRIES || translation->options.entry_count;

    translation->writer = spirv_begin(&context->arena, translation->options.target);
    if (translation->names_entries)
        text_print(&translation->reflection, "{\n  \"version\": %d,\n  \"entries\": [\n    ",
                   INTERFACE_VERSION);
    for (uint32_t i = 0; i < entries.count; i++) {
        text_print(&translation->reflection, "%s", i ? ",\n    " : "");
        if (!add_entry(translation, entries.items[i]))
            return;
    }
    text_print(&translation->reflection, translation->names_entries ? "\n  ]\n}\n" : "\n");
    advice_write(&translation->note, translation->advice, translation->options.features);
}

/* What ended the attempt comes last, unless it is among the obstacles that were passed. */
static void describe_refusal(void *state)
{
    Translation *translation = state;
    const Context *context = &translation->failure->context;
    const Obstacles *passed = &translation->failure->program.obstacles;
    Arena *arena = &translation->context.arena;
    Obstacles all = {0};
    for (uint32_t i = 0; i < passed->list.count; i++)
        obstacles_add(arena, &all, passed->list.items[i].position, passed->list.items[i].message);
    obstacles_add(arena, &all, context->failure_position, context->failure);
    obstacles_describe(&translation->refusal, context, &all);
}

static ll2spv_result *conclude(Translation *translation, bool has_finished)
{
    ll2spv_result shape = {.text = text_string(&translation->reflection),
                           .listing = text_string(&translation->listing),
                           .advice =
                               translation->note.characters.count ? text_string(&translation->note) : NULL};
    char error[DIAGNOSTIC_CAPACITY];
    if (has_finished && !translation->failure) {
        shape.word_count = spirv_word_count(translation->writer);
    } else {
        const Context *context = has_finished ? &translation->failure->context : &translation->context;
        const Obstacle *first = has_finished ? translation->failure->program.obstacles.list.items : NULL;
        diagnostic_format(context, first ? first->position : context->failure_position, "error",
                          first ? first->message : context->failure, error);
        shape.text = has_finished && context_try(&translation->context, describe_refusal, translation)
                         ? text_string(&translation->refusal)
                         : error;
        shape.first_error_size = strlen(error);
        shape.lack = first && translation->failure->needs_only_features ? first->message : NULL;
    }
    ll2spv_result *result = result_create(shape);
    if (result && result->word_count)
        spirv_finish(translation->writer, result->words);
    return result;
}

ll2spv_result *translate_module(const IrModule *source, const ll2spv_options *options)
{
    Translation *translation = calloc(1, sizeof *translation);
    if (!translation)
        return NULL;
    Context *context = &translation->context;
    context_initialize(context, LIMIT_MEMORY_BYTES);
    translation->source = source;
    translation->given = options;
    translation->reflection.arena = translation->listing.arena = translation->note.arena =
        translation->refusal.arena = &context->arena;
    ll2spv_result *result = conclude(translation, context_try(context, translate, translation));
    release_attempts(translation);
    context_release(context);
    free(translation);
    return result;
}
