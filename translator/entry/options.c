#include "entry/options.h"

#include <string.h>

#include "entry/named_options.h"
#include "support/limits.h"

enum {
    LAST_DESCRIPTOR_SET = 31,
    KNOWN_FLAGS = LL2SPV_FAST_MATH | LL2SPV_DEBUG_LINES | LL2SPV_ALL_ENTRIES | LL2SPV_VERIFY_PASSES |
                  LL2SPV_REPORT_FAILURES | LL2SPV_OPENGL_CLIP_SPACE | LL2SPV_STRIP_NAMES |
                  LL2SPV_READ_WHOLE_TEXT,
};

static bool are_known(const ll2spv_options *options)
{
    bool has_stage = options->stage == LL2SPV_STAGE_COMPUTE || options->stage == LL2SPV_STAGE_VERTEX ||
                     options->stage == LL2SPV_STAGE_FRAGMENT;
    bool has_target = options->target == LL2SPV_TARGET_VULKAN_1_1 ||
                      options->target == LL2SPV_TARGET_VULKAN_1_2 ||
                      options->target == LL2SPV_TARGET_VULKAN_1_3;
    return has_stage && has_target && !(options->flags & ~(uint32_t)KNOWN_FLAGS);
}

ll2spv_options options_read(Context *context, const ll2spv_options *given)
{
    ll2spv_options options = {0};
    if (given)
        memcpy(&options, given, MINIMUM(given->size, sizeof options));
    if (given && given->size < offsetof(ll2spv_options, texture_shapes))
        fail_at(context, 0, "the options' size is not set");
    bool has_unknown = !are_known(&options);
    for (size_t i = sizeof options; given && i < given->size; i++)
        has_unknown |= ((const char *)given)[i] != 0;
    if (has_unknown)
        fail_at(context, 0, "the options ask for something that this release does not have");
    if (options.descriptor_set > LAST_DESCRIPTOR_SET)
        fail_at(context, 0, "the descriptor set must be from 0 to %d", LAST_DESCRIPTOR_SET);
    if (options.stack_depth > LIMIT_STACK_DEPTH)
        fail_at(context, 0, "the stack depth must be from 1 to %d", LIMIT_STACK_DEPTH);
    if ((options.entry != NULL) + (options.entry_count != 0) + ((options.flags & LL2SPV_ALL_ENTRIES) != 0) >
        1)
        fail_at(context, 0, "the options choose entries in more than one way");
    for (uint32_t i = 0; i < options.entry_count; i++) {
        if (!options.entries || !options.entries[i])
            fail_at(context, 0, "the options have fewer entries than their entry_count");
    }
    options_check_lists(context, &options);
    options.stack_depth = options.stack_depth ? options.stack_depth : DEFAULT_STACK_DEPTH;
#ifdef ALWAYS_VERIFY_PASSES
    options.flags |= LL2SPV_VERIFY_PASSES;
#endif
    return options;
}

Target options_target(Context *context, const ll2spv_options *options)
{
    Target target;
    const char *unknown = target_parse(options->features, &target);
    if (unknown)
        fail_at(context, 0, "'%.*s' is not a feature, nor a preset at the start of the list",
                (int)MINIMUM(strcspn(unknown, ","), 80), unknown);
    return target;
}
