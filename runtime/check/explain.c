/* Tells the user what a check did not reach, and what to give it when it has no verdict. */
#include <inttypes.h>
#include <stdlib.h>

#include "check/attempt.h"
#include "check/values.h"
#include "support/text.h"
#include "vulkan/module_interface.h"

enum { MOST_NAMED_INPUTS = 4, MOST_LISTED_RANGES = 12 };

static void suggest_setting(Text *text, const Resource *resource)
{
    ValueType type = value_type_of(resource->element);
    if (resource->kind == RESOURCE_VALUE && resource->element != ELEMENT_UNKNOWN)
        text_print(text, " --set %s=%c%u:VALUE", resource->name, type.kind, 8 * type.size);
    else
        text_print(text, " --set %s=@FILE", resource->name);
}

/* Returns how many there are. Without `among`, it is the values that are generated. */
static uint32_t suggest_settings(const Check *check, Text *text, const bool *among)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < check->interface->resource_count && count < MOST_NAMED_INPUTS; i++) {
        const Resource *resource = &check->interface->resources[i];
        if (!inputs_is_generated(check, i) || i >= check->first_spare ||
            !(among ? among[i] : resource->kind != RESOURCE_BUFFER))
            continue;
        if (!count++)
            text_print(text, "note: give it what it expects with");
        suggest_setting(text, resource);
    }
    text_print(text, "%s", count ? "\n" : "");
    return count;
}

static const char *advise(const Check *check, const ReferenceOutcome *outcome)
{
    Text text = {.arena = check->arena};
    const Resource *small = outcome->too_small;
    if (small && check->given[small - check->interface->resources].is_set &&
        (small->kind == RESOURCE_BUFFER || small->kind == RESOURCE_LOCAL))
        text_print(&text,
                   "note: this access needs --set %s=zeros:%" PRIu64
                   " or more; left unset, '%s' grows as needed\n",
                   small->name, outcome->size_needed, small->name);
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        if (check->given[i].pointer.is_null)
            text_print(&text, "note: '%s' is set to null\n", check->interface->resources[i].name);
    }
    if (outcome->status == REFERENCE_TOO_LONG)
        text_print(&text, "note: --steps raises the limit\n");
    bool names_inputs = suggest_settings(check, &text, influence_on(check->influence, outcome->subject));
    if (!names_inputs && !outcome->is_race && !small && outcome->has_generated)
        suggest_settings(check, &text, NULL);
    if (outcome->is_race)
        text_print(&text, "note: with --global 1 there is no other invocation to race with\n");
    return text_string(&text);
}

/* Where the job's own inputs break it, the device must fail too, if the module can say so. */
static _Noreturn void explain_assertion(Check *check, const ReferenceOutcome *outcome)
{
    const Attempt *attempt = check->failure && outcome == &check->failure->outcome ? check->failure : NULL;
    bool can_tell = check->module && interface_at_binding(module_interface(check->module), BINDING_REPORTS);
    if (attempt && can_tell && !outcome->has_generated && !check->reference) {
        check_fail_on_device(check, attempt->generator.recipe.grid);
        check_stop(check, LL2SPV_CHECK_MISMATCH, "mismatch: on the CPU but not on Vulkan, %s\n",
                   outcome->message);
    }
    if (attempt)
        printing_take_from_failure(check, attempt);
    Text advice = {.arena = check->arena};
    if (outcome->has_generated) {
        text_print(&advice, "note: some inputs were generated, and none that were tried avoid this\n");
        suggest_settings(check, &advice, NULL);
    }
    check->report.advice = text_string(&advice);
    check_stop(check, LL2SPV_CHECK_ASSERTION_FAILED, "%s\n", outcome->message);
}

void explain_failure(Check *check, const ReferenceOutcome *outcome)
{
    if (outcome->status == REFERENCE_FAILED)
        explain_assertion(check, outcome);
    bool is_refused = outcome->status == REFERENCE_REFUSED;
    char text[DIAGNOSTIC_CAPACITY];
    diagnostic_format(&check->context, outcome->position, is_refused ? "error" : "no verdict",
                      outcome->message, text);
    if (!is_refused)
        check->report.advice = advise(check, outcome);
    check_stop(check, is_refused ? LL2SPV_CHECK_REFUSED : LL2SPV_CHECK_NO_VERDICT, "%s%s", text,
               outcome->has_generated && !is_refused
                   ? "note: some inputs were generated, and none that were tried avoid this\n"
                   : "");
}

void explain_no_verdict(Check *check, Position position, const char *reason)
{
    char text[DIAGNOSTIC_CAPACITY];
    diagnostic_format(&check->context, position, "no verdict", reason, text);
    check_stop(check, LL2SPV_CHECK_NO_VERDICT, "%s", text);
}

void explain_nothing_compared(Check *check)
{
    if (check->has_tried_orders)
        explain_no_verdict(
            check, check->entry->symbol->position,
            "all that this writes depends on the order of its atomics, so nothing can be compared");
    if (check->failure)
        explain_failure(check, &check->failure->outcome);
    Text advice = {.arena = check->arena};
    if (*check->report.unreached) {
        text_print(&advice, "note: no inputs that were tried reach %s\n", check->report.unreached);
        suggest_settings(check, &advice, NULL);
    }
    check->report.advice = text_string(&advice);
    explain_no_verdict(check, check->entry->symbol->position,
                       check->report.left_out
                           ? "all that this writes is undefined or a pointer, so nothing can be compared"
                           : "this writes nothing to compare");
}

static void print_value(Text *text, const Resource *resource, const ReferenceInput *input)
{
    ValueType type = value_type_of(resource->element);
    if (input->pointer.is_null || input->pointer.owner) {
        text_print(text, " --set %s=%s%s", resource->name, input->pointer.is_null ? "null" : "same:",
                   input->pointer.is_null ? "" : input->pointer.owner->name);
    } else if (resource->kind == RESOURCE_VALUE && input->size == type.size) {
        char number[VALUE_TEXT_CAPACITY];
        value_format(type, value_load(input->bytes, type.size), number);
        text_print(text, " --set %s=%c%u:%s", resource->name, type.kind, 8 * type.size, number);
    }
}

const char *explain_generated_values(const Check *check)
{
    Text text = {.arena = check->arena};
    const Grid *grid = &check->results.grid;
    for (int which = 0; check->grid_count > 1 && which < 2; which++) {
        for (uint32_t axis = 0; axis < grid->dimensions; axis++)
            text_print(&text, "%s%u",
                       axis    ? ","
                       : which ? " --local "
                               : " --global ",
                       (which ? grid->local : grid->global)[axis]);
    }
    const uint32_t *offset = check->global_offset;
    if (offset == check->other_offset)
        text_print(&text, " --global-offset %u,%u,%u", offset[0], offset[1], offset[2]);
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        if (inputs_is_generated(check, i))
            print_value(&text, &check->interface->resources[i], &check->inputs[i]);
    }
    return text.characters.count ? text_format(check->arena, "note: the inputs had%s\n", text_string(&text))
                                 : "";
}

typedef struct Stretch {
    Position first, last;
    bool is_reached;
} Stretch;

typedef LIST(Stretch) StretchList;

static int compare_stretches(const void *a, const void *b)
{
    Position x = ((const Stretch *)a)->first;
    Position y = ((const Stretch *)b)->first;
    return (x > y) - (x < y);
}

/* One for each block, in the order of the sources. */
static StretchList list_blocks(const Check *check, AttemptList attempts)
{
    Map reached = {0};
    for (uint32_t i = 0; i < attempts.count; i++) {
        for (uint32_t j = 0; j < check->sites->all.count; j++) {
            if (attempts.items[i]->job.probes[j].seen)
                *map_place(check->arena, &reached, (uintptr_t)check->sites->all.items[j].block) =
                    attempts.items[i];
        }
    }
    StretchList blocks = {0};
    for (uint32_t i = 0; i < check->entry->functions.count; i++) {
        const IrBlockList *function = &check->entry->functions.items[i]->function->blocks;
        for (uint32_t j = 0; j < function->count; j++) {
            const IrBlock *block = function->items[j];
            Stretch stretch = {block->first ? block->first->position : block->exit.position,
                               block->exit.position, map_get(&reached, (uintptr_t)block) != NULL};
            if (stretch.first && stretch.last && (block->first || block->exit.kind != EXIT_UNREACHABLE))
                LIST_PUSH(check->arena, blocks, stretch);
        }
    }
    if (blocks.count)
        qsort(blocks.items, blocks.count, sizeof *blocks.items, compare_stretches);
    return blocks;
}

const char *explain_unreached(Check *check, AttemptList attempts)
{
    StretchList blocks = list_blocks(check, attempts);
    Text text = {.arena = check->arena};
    const Source *previous = NULL;
    uint32_t ranges = 0;
    for (uint32_t i = 0; i < blocks.count; i++) {
        if (blocks.items[i].is_reached)
            continue;
        uint32_t first = 0;
        uint32_t last = 0;
        uint32_t column = 0;
        const Source *source = diagnostic_locate(&check->context, blocks.items[i].first, &first, &column);
        while (i + 1 < blocks.count && !blocks.items[i + 1].is_reached &&
               context_source_at(&check->context, blocks.items[i + 1].last) == source)
            i++;
        diagnostic_locate(&check->context, blocks.items[i].last, &last, &column);
        if (ranges++ >= MOST_LISTED_RANGES)
            continue;
        text_print(&text, "%s%s%s%u", previous ? ", " : "", source == previous ? "" : source->name,
                   source == previous ? "" : ":", first);
        if (last > first)
            text_print(&text, "-%u", last);
        previous = source;
    }
    if (ranges > MOST_LISTED_RANGES)
        text_print(&text, " and %u more places", ranges - MOST_LISTED_RANGES);
    return text_string(&text);
}
