/* A *poll* is an atomic or volatile read of shared memory, and a loop *waits* if it branches on one that it
 * makes. There are two exceptions. A compare-exchange that expects a new value on each trip fails only
 * because another invocation got on. And a loop with a barrier lets the others get on at that barrier. */
#include "structure/polls.h"

#include "structure/barriers.h"

/* Each round follows what was polled along one more back edge. */
enum { ROUNDS = 3 };

/* What a value was computed from: the loops of a poll, and of a compare-exchange that retries. */
typedef struct Origin {
    const Loop *poll, *retry;
} Origin;

typedef struct Tracer {
    Arena *scratch;
    const Forest *forest;
    Origin *origins; /* By id. */
    Map variables;   /* To their origins. */
} Tracer;

static bool is_poll(const IrValue *instruction)
{
    bool is_fresh_load =
        instruction->op == IR_VIEW_LOAD && instruction->flags & (FLAG_ATOMIC | FLAG_VOLATILE);
    if (!is_fresh_load && instruction->op != IR_VIEW_ATOMIC && instruction->op != IR_VIEW_CMPXCHG)
        return false;
    const IrRegion *region = instruction->view->region;
    return region->space == SPACE_WORKGROUP ||
           (region->space == SPACE_BUFFER && region->resource->kind != RESOURCE_SCRATCH);
}

static Origin *origin_of_variable(Tracer *tracer, const IrVariable *variable)
{
    void **origin = map_place(tracer->scratch, &tracer->variables, (uintptr_t)variable);
    if (!*origin)
        *origin = NEW(tracer->scratch, Origin);
    return *origin;
}

/* Of two loops, the later is the one that a user of the value may be in. */
static const Loop *later_of(const Loop *a, const Loop *b)
{
    return !a || (b && b->header->index > a->header->index) ? b : a;
}

static void merge_origin(Origin *origin, Origin other)
{
    *origin = (Origin){later_of(origin->poll, other.poll), later_of(origin->retry, other.retry)};
}

static void trace(Tracer *tracer, const IrValue *instruction, const Loop *loop)
{
    Origin *origin = instruction->op == IR_SET ? origin_of_variable(tracer, instruction->variable)
                                               : &tracer->origins[instruction->id];
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        merge_origin(origin, tracer->origins[instruction->operands[i]->id]);
    if (instruction->op == IR_GET)
        merge_origin(origin, *origin_of_variable(tracer, instruction->variable));
    if (!loop->header || !is_poll(instruction))
        return;
    const IrBlock *expected = instruction->op == IR_VIEW_CMPXCHG ? instruction->operands[1]->block : NULL;
    *origin = (Origin){loop, expected && loop_contains(tracer->forest, loop, expected) ? loop : NULL};
}

static bool branches_on_poll(const Tracer *tracer, const IrBlock *block, const Loop *loop)
{
    Origin origin = block->exit.operand ? tracer->origins[block->exit.operand->id] : (Origin){0};
    return loop->header && origin.poll && origin.retry != loop &&
           loop_contains(tracer->forest, loop, origin.poll->header);
}

/* Returns a flag for each loop. */
static bool *find_waiting_loops(Tracer *tracer, const IrBlockList *blocks)
{
    Loop *const *innermost = tracer->forest->innermost;
    bool *is_waiting = NEW_ARRAY(tracer->scratch, bool, tracer->forest->loop_count);
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < blocks->count; i++) {
            IR_EACH_INSTRUCTION (instruction, blocks->items[i])
                trace(tracer, instruction, innermost[i]);
        }
    }
    for (uint32_t i = 0; i < blocks->count; i++)
        is_waiting[innermost[i]->id] |= branches_on_poll(tracer, blocks->items[i], innermost[i]);
    for (uint32_t i = 0; i < blocks->count; i++) {
        for (const Loop *loop = has_barrier(blocks->items[i]) ? innermost[i] : NULL; loop;
             loop = loop->parent)
            is_waiting[loop->id] = false;
    }
    return is_waiting;
}

static void add_polled_regions(Arena *scratch, Map *regions, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        if (is_poll(instruction))
            *map_place(scratch, regions, (uintptr_t)instruction->view->region) = instruction;
    }
}

Waits find_waits(Program *program, const Forest *forest)
{
    Waits waits = {0};
    if (forest->loop_count == 1 || !ir_any_value(program->function, is_poll))
        return waits;
    Arena *scratch = program->module->scratch;
    const IrBlockList *blocks = &program->function->blocks;
    Tracer tracer = {.scratch = scratch,
                     .forest = forest,
                     .origins = NEW_ARRAY(scratch, Origin, program->module->value_count)};
    const bool *is_waiting = find_waiting_loops(&tracer, blocks);
    for (uint32_t i = 0; i < blocks->count; i++) {
        const Loop *loop = forest->innermost[i];
        while (loop && !is_waiting[loop->id])
            loop = loop->parent;
        if (!loop)
            continue;
        add_polled_regions(scratch, &waits.regions, blocks->items[i]);
        if (loop->header == blocks->items[i])
            LIST_PUSH(scratch, waits.loops, loop);
    }
    return waits;
}
