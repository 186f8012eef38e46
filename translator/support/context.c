#include "support/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void context_initialize(Context *context, size_t byte_limit)
{
    memset(context, 0, sizeof *context);
    context->arena.context = context;
    context->scratch.context = context;
    context->flow.context = context;
    context->byte_limit = byte_limit;
}

void context_release(Context *context)
{
    arena_release(&context->arena);
    arena_release(&context->scratch);
    arena_release(&context->flow);
}

bool context_try(Context *context, void (*work)(void *state), void *state)
{
    jmp_buf outer;
    memcpy(outer, context->on_failure, sizeof outer);
    if (setjmp(context->on_failure)) {
        memcpy(context->on_failure, outer, sizeof outer);
        return false;
    }
    work(state);
    memcpy(context->on_failure, outer, sizeof outer);
    return true;
}

void fail_at(Context *context, Position position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->failure, sizeof context->failure, format, arguments);
    va_end(arguments);
    context->failure_position = position;
    longjmp(context->on_failure, 1);
}

Source *context_add_source(Context *context, const char *name, const char *text, size_t size)
{
    const Source *last = context->sources.count ? LIST_LAST(context->sources) : NULL;
    Position start = last ? last->start + last->size + 1 : 1;
    Source *source = NEW(&context->arena, Source);
    *source = (Source){.name = name, .text = text, .size = (uint32_t)size, .start = start};
    LIST_PUSH(&context->arena, context->sources, source);
    return source;
}

void context_borrow_sources(Context *context, const Context *owner)
{
    for (uint32_t i = 0; i < owner->sources.count; i++)
        LIST_PUSH(&context->arena, context->sources,
                  arena_copy(&context->arena, owner->sources.items[i], sizeof(Source)));
}

Source *context_source_at(const Context *context, Position position)
{
    for (uint32_t i = context->sources.count; i-- > 0;) {
        if (position >= context->sources.items[i]->start)
            return context->sources.items[i];
    }
    return NULL;
}

BitcodePlace source_place(const Source *source, Position position)
{
    uint32_t index = position - source->start;
    return index < source->places.count ? source->places.items[index] : (BitcodePlace){0};
}
