/* A *poll* is an atomic or volatile read of shared memory, and a loop *waits* if it branches on one that it
 * makes. There are three exceptions. A compare-exchange that expects what was last seen fails only because
 * another invocation got on. A loop that steps to another place on each trip, as in a hash table, gets on by
 * itself. And a loop with a barrier lets the others get on at that barrier. */
#include "structure/polls.h"

#include "structure/meetings.h"

enum { DEEPEST_STEP = 6 };

/* What a value was computed from: the loops of a poll, of a compare-exchange that retries, and of
 * a counter. */
typedef struct Origin {
    const Loop *poll, *retry, *counter;
} Origin;

typedef struct Tracer {
    Arena *scratch;
    const Forest *forest;
    Origin *origins; /* By id. */
    Map variables;   /* To their origins. */
    Map counters;    /* From each variable that every trip of a loop steps to that loop. */
    bool changed;
} Tracer;

bool is_poll(const IrValue *instruction)
{
    bool is_fresh_load =
        instruction->op == IR_VIEW_LOAD && instruction->flags & (FLAG_ATOMIC | FLAG_VOLATILE);
    if (!is_fresh_load && instruction->op != IR_VIEW_ATOMIC && instruction->op != IR_VIEW_CMPXCHG)
        return false;
    const IrRegion *region = instruction->view->region;
    return region->space == SPACE_WORKGROUP ||
           (region->space == SPACE_BUFFER && region->resource->kind != RESOURCE_SCRATCH);
}

/* Whether the value is a plain function of the variable. A choice or a poll might leave that as it was. */
static bool is_step(const Tracer *tracer, const Loop *loop, const IrVariable *variable, const IrValue *value,
                    int depth)
{
    if (!value->block || !loop_contains(tracer->forest, loop, value->block))
        return depth > 0;
    if (value->op == IR_GET)
        return value->variable == variable && depth > 0;
    bool is_so = depth < DEEPEST_STEP && ir_has(value, OP_PURE) && value->op != IR_SELECT;
    for (uint32_t i = 0; is_so && i < value->operand_count; i++)
        is_so = is_step(tracer, loop, variable, value->operands[i], depth + 1);
    return is_so;
}

static void find_counters(Tracer *tracer, const IrBlock *block)
{
    Loop *loop = tracer->forest->innermost[block->index];
    IR_EACH_INSTRUCTION (instruction, block) {
        if (instruction->op != IR_GET && instruction->op != IR_SET)
            continue;
        void **owner = map_place(tracer->scratch, &tracer->counters, (uintptr_t)instruction->variable);
        if (instruction->op == IR_GET)
            *owner = block == loop->header ? loop : NULL;
        else if (*owner && loop_contains(tracer->forest, *owner, block) &&
                 !is_step(tracer, *owner, instruction->variable, instruction->operands[0], 0))
            *owner = NULL;
    }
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

static Origin merged(Origin a, Origin b)
{
    return (Origin){later_of(a.poll, b.poll), later_of(a.retry, b.retry), later_of(a.counter, b.counter)};
}

static void add_origin(Tracer *tracer, Origin *origin, Origin other)
{
    Origin sum = merged(*origin, other);
    tracer->changed |=
        sum.poll != origin->poll || sum.retry != origin->retry || sum.counter != origin->counter;
    *origin = sum;
}

static bool is_retry(const Tracer *tracer, const IrValue *poll, const Loop *loop)
{
    if (poll->op != IR_VIEW_CMPXCHG)
        return false;
    const IrValue *expected = poll->operands[1];
    while (expected->op == IR_BITCAST)
        expected = expected->operands[0];
    return expected->block && !ir_has(expected, OP_PURE) &&
           loop_contains(tracer->forest, loop, expected->block);
}

static Origin origin_of_poll(const Tracer *tracer, const IrValue *poll, const Loop *loop)
{
    if (tracer->origins[poll->operands[0]->id].counter == loop)
        return (Origin){0};
    return (Origin){.poll = loop, .retry = is_retry(tracer, poll, loop) ? loop : NULL};
}

static void trace(Tracer *tracer, const IrValue *instruction, const Loop *loop)
{
    Origin origin = {0};
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        origin = merged(origin, tracer->origins[instruction->operands[i]->id]);
    if (instruction->op == IR_SET)
        add_origin(tracer, origin_of_variable(tracer, instruction->variable), origin);
    if (instruction->op == IR_GET) {
        origin = *origin_of_variable(tracer, instruction->variable);
        origin.counter = map_get(&tracer->counters, (uintptr_t)instruction->variable);
    }
    if (loop->header && is_poll(instruction))
        origin = origin_of_poll(tracer, instruction, loop);
    add_origin(tracer, &tracer->origins[instruction->id], origin);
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
    IR_EACH_BLOCK (block, *blocks)
        find_counters(tracer, block);
    for (tracer->changed = true; tracer->changed;) {
        tracer->changed = false;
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
