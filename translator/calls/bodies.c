#include "calls/bodies.h"

Bodies find_bodies(const Program *program)
{
    Arena *scratch = program->module->scratch;
    const IrBlockList *blocks = &program->function->blocks;
    Bodies bodies = {.by_block = NEW_ARRAY(scratch, Body *, blocks->count)};
    for (uint32_t i = 0; i < blocks->count; i++) {
        IrBlock *block = blocks->items[i];
        if (!i || block == block->start)
            LIST_PUSH(scratch, bodies.all,
                      arena_copy(scratch, &(Body){.id = bodies.all.count}, sizeof(Body)));
        Body *body = bodies.by_block[i] = LIST_LAST(bodies.all);
        LIST_PUSH(scratch, body->blocks, block);
        if (block->exit.kind == EXIT_CALL)
            LIST_PUSH(scratch, body->calls, block);
        if (block->exit.kind == EXIT_LEAVE)
            body->leave = block;
        body->calls_recursively |= block->exit.is_recursive;
    }
    return bodies;
}

BodyList bodies_callers_first(const Program *program, const Bodies *bodies)
{
    Arena *scratch = program->module->scratch;
    uint32_t *calls_seen = NEW_ARRAY(scratch, uint32_t, bodies->all.count);
    BodyList order = {0};
    LIST_PUSH(scratch, order, bodies->all.items[0]);
    for (uint32_t i = 0; i < order.count; i++) {
        const IrBlockList *calls = &order.items[i]->calls;
        for (uint32_t j = 0; j < calls->count; j++) {
            Body *callee = body_called_by(bodies, calls->items[j]);
            if (++calls_seen[callee->id] == callee->blocks.items[0]->predecessor_count)
                LIST_PUSH(scratch, order, callee);
        }
    }
    return order;
}

uint32_t place_among_results(Arena *arena, IrValueList *results, IrValue *value)
{
    for (uint32_t i = 0; i < results->count; i++) {
        if (results->items[i] == value)
            return i;
    }
    LIST_PUSH(arena, *results, value);
    return results->count - 1;
}
