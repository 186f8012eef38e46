/* A private array that is indexed only by the counters of short loops becomes values once those are unrolled:
 *
 *     for (i = 0; i < 4; i++) sum[i] += x;
 *
 * A driver unrolls such a loop too, but by then the array may be in the scratch buffer, or be words that it
 * does not see through.
 *
 * A small loop that no optimiser has seen is also unrolled if its counter does not go by equal steps, as in a
 * reduction, since a driver cannot count those trips. Every other loop is left to the driver.
 *
 * The trips are peeled off before the loop, which is right whatever their number. Folding then finds that
 * nothing reaches what is left. */
#include "ir/flow.h"
#include "ir/meeting.h"
#include "loops/loops.h"
#include "loops/trips.h"
#include "passes/places.h"
#include "passes/spill.h"
#include "passes/ssa.h"

/* All but the first are in instructions. */
enum { MOST_TRIPS = 32, SMALL_UNROLLED = 256, LARGEST_UNROLLED = 4096, MOST_GROWTH = 32768 };

typedef struct Plan {
    uint32_t runs; /* Of the header. 0 if it cannot be unrolled. */
    uint64_t size; /* Of one trip, with the inner loops unrolled where they can be. */
    bool is_wanted, holds_wanted, has_barrier;
    bool must_stay;
} Plan;

typedef struct Unroller {
    Program *program;
    NaturalLoops loops;
    Plan *plans; /* By loop. */
    /* By id, as are the next three: it is a constant once all that can be is unrolled. */
    bool *is_determined;
    bool *is_traced;
    IrObject **objects; /* The private object that a pointer is in. */
    IrValue **copies;
    bool *stays_in_memory; /* By object. */
    IrValueList steps;     /* Each `ptradd` in a private object by a determined index that is not constant. */
    Spiller *spiller;
    uint32_t variable_count;
} Unroller;

static bool steps_unevenly(const IrValue *next)
{
    IrOp op = next->op;
    return (op == IR_UDIV || op == IR_SDIV || op == IR_LSHR || op == IR_ASHR || op == IR_SHL ||
            op == IR_MUL) &&
           next->operands[0]->op == IR_PARAMETER;
}

bool may_want_unrolling(const IrValue *value)
{
    return steps_unevenly(value) || indexes_private_array(value);
}

/* Invocations may meet at a barrier on different trips, and copies of it would keep them apart. So every trip
 * must pass it, and nothing but the count may end the loop. */
static void measure_block(Unroller *unroller, const NaturalLoop *loop, const IrBlock *block)
{
    Plan *plan = &unroller->plans[loop->number];
    plan->must_stay |= block->exit.kind == EXIT_CALL;
    plan->size += 1 + block->parameters.count;
    IR_EACH_INSTRUCTION (instruction, block) {
        plan->size++;
        bool meets = ir_meets_group(instruction) || ir_meets_warp(instruction);
        plan->has_barrier |= meets;
        plan->must_stay |= meets && !(loop->back && ir_dominates(block, loop->back->source));
    }
}

static uint32_t count_runs(Unroller *unroller, const NaturalLoop *loop)
{
    const Plan *plan = &unroller->plans[loop->number];
    if (plan->must_stay || plan->size > LARGEST_UNROLLED ||
        (plan->has_barrier && !natural_loop_only_exit(&unroller->loops, loop)))
        return 0;
    uint32_t limit = (uint32_t)MINIMUM(MOST_TRIPS + 1, LARGEST_UNROLLED / plan->size);
    return count_trips(unroller->program->module, &unroller->loops, loop, limit, unroller->is_determined);
}

static void measure_loops(Unroller *unroller)
{
    const NaturalLoops *loops = &unroller->loops;
    const IrBlockList *blocks = &unroller->program->function->blocks;
    for (uint32_t i = 0; i < blocks->count; i++) {
        if (loops->innermost[i])
            measure_block(unroller, loops->innermost[i], blocks->items[i]);
    }
    for (uint32_t i = 0; i < loops->loops.count; i++) {
        const NaturalLoop *loop = loops->loops.items[i];
        Plan *plan = &unroller->plans[i];
        plan->runs = count_runs(unroller, loop);
        if (loop->parent) {
            Plan *outer = &unroller->plans[loop->parent->number];
            outer->size += plan->size * MAXIMUM(plan->runs, 1);
            outer->must_stay |= plan->must_stay || plan->has_barrier;
        }
    }
}

static IrObject *object_of(const Unroller *unroller, const IrValue *pointer)
{
    if (pointer->op == IR_OBJECT)
        return pointer->object->storage == STORAGE_PRIVATE ? pointer->object : NULL;
    return pointer->block ? unroller->objects[pointer->id] : NULL;
}

static bool is_determined(const Unroller *unroller, const IrValue *value)
{
    return value->op == IR_CONSTANT || unroller->is_determined[value->id];
}

static void pin(Unroller *unroller, const IrValue *pointer)
{
    const IrObject *object = object_of(unroller, pointer);
    if (object)
        unroller->stays_in_memory[object->id] = true;
}

static void survey_instruction(Unroller *unroller, IrValue *instruction)
{
    IrOp op = instruction->op;
    bool moves = op == IR_ADDRSPACECAST || op == IR_LOCAL ||
                 (op == IR_PTRADD && is_determined(unroller, instruction->operands[1]));
    bool folds = ir_has(instruction, OP_LANEWISE) && instruction->type->kind == TYPE_INTEGER;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        folds &= is_determined(unroller, instruction->operands[i]);
        if (i || !(moves || op == IR_LOAD || op == IR_STORE))
            pin(unroller, instruction->operands[i]);
    }
    unroller->is_determined[instruction->id] = folds;
    unroller->objects[instruction->id] = moves ? object_of(unroller, instruction->operands[0]) : NULL;
    if (op == IR_PTRADD && unroller->objects[instruction->id] && instruction->operands[1]->block)
        LIST_PUSH(unroller->program->module->scratch, unroller->steps, instruction);
}

static void survey_block(Unroller *unroller, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block)
        survey_instruction(unroller, instruction);
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        for (uint32_t j = 0; j < block->exit.edges[i].arguments.count; j++)
            pin(unroller, block->exit.edges[i].arguments.items[j]);
    }
}

/* Follows each index that is worth it back to its counters. Returns whether there is any. */
static bool choose_indexing_loops(Unroller *unroller)
{
    Arena *scratch = unroller->program->module->scratch;
    IrValueList waiting = {0};
    for (uint32_t i = 0; i < unroller->steps.count; i++) {
        const IrValue *step = unroller->steps.items[i];
        if (!unroller->stays_in_memory[unroller->objects[step->id]->id])
            LIST_PUSH(scratch, waiting, step->operands[1]);
    }
    bool wants_any = false;
    while (waiting.count) {
        const IrValue *value = LIST_POP(waiting);
        if (unroller->is_traced[value->id])
            continue;
        unroller->is_traced[value->id] = true;
        if (value->op == IR_PARAMETER)
            wants_any = unroller->plans[unroller->loops.innermost[value->block->index]->number].is_wanted =
                true;
        for (uint32_t i = 0; i < value->operand_count; i++)
            LIST_PUSH(scratch, waiting, value->operands[i]);
    }
    return wants_any;
}

static bool choose_uncounted_loops(Unroller *unroller)
{
    bool wants_any = false;
    for (uint32_t i = 0; i < unroller->loops.loops.count; i++) {
        const NaturalLoop *loop = unroller->loops.loops.items[i];
        Plan *plan = &unroller->plans[i];
        for (uint32_t j = 0; j < loop->header->parameters.count; j++) {
            const IrValue *counter = loop->header->parameters.items[j];
            if (is_determined(unroller, counter) && counter->id >= unroller->program->first_promoted &&
                plan->size * plan->runs <= SMALL_UNROLLED && steps_unevenly(loop->back->arguments.items[j]))
                wants_any = plan->is_wanted = true;
        }
    }
    return wants_any;
}

/* Of a nest, the inner loops go first. The pipeline comes back for the others. */
static void keep_innermost_choices(Unroller *unroller)
{
    uint64_t room = MOST_GROWTH - unroller->program->unrolled_size;
    for (uint32_t i = 0; i < unroller->loops.loops.count; i++) {
        const NaturalLoop *parent = unroller->loops.loops.items[i]->parent;
        Plan *plan = &unroller->plans[i];
        plan->is_wanted &= !plan->holds_wanted && plan->size * plan->runs <= room;
        room -= plan->is_wanted ? plan->size * plan->runs : 0;
        if (parent)
            unroller->plans[parent->number].holds_wanted |= plan->is_wanted || plan->holds_wanted;
    }
    unroller->program->unrolled_size = MOST_GROWTH - (uint32_t)room;
}

/* Each copy will set the variable, so the use gets the value of the trip that left. */
static void spill_if_used_outside(void *state, IrValue **use, IrBlock *block)
{
    Unroller *unroller = state;
    if (!(*use)->block || (*use)->op == IR_GET)
        return;
    const NaturalLoop *loop = unroller->loops.innermost[(*use)->block->index];
    while (loop && !natural_loop_contains(&unroller->loops, loop, block) &&
           !unroller->plans[loop->number].is_wanted)
        loop = loop->parent;
    if (!loop || natural_loop_contains(&unroller->loops, loop, block))
        return;
    IrVariable *variable = spill_value(unroller->spiller, *use);
    variable->number = variable->number ? variable->number : ++unroller->variable_count;
    spill_use(unroller->spiller, use, block);
}

static IrBlock *copy_block(Unroller *unroller, const IrBlock *block)
{
    IrModule *module = unroller->program->module;
    IrBlock *copy = ir_block_create(module, unroller->program->function);
    copy->name = block->name;
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        const IrValue *parameter = block->parameters.items[i];
        unroller->copies[parameter->id] = ir_block_add_parameter(module, copy, parameter->type);
    }
    IR_EACH_INSTRUCTION (instruction, block)
        ir_block_append(copy, unroller->copies[instruction->id] = ir_value_create(module, instruction));
    copy->exit = block->exit;
    copy->exit.edges = arena_copy(module->arena, block->exit.edges, block->exit.edge_count * sizeof(IrEdge));
    for (uint32_t i = 0; i < copy->exit.edge_count; i++)
        LIST_DETACH(module->arena, copy->exit.edges[i].arguments);
    return copy;
}

typedef struct Peeling {
    Unroller *unroller;
    const NaturalLoop *loop;
} Peeling;

static void use_copy(void *state, IrValue **use, IrBlock *block)
{
    (void)block;
    const Peeling *peeling = state;
    if (natural_loop_defines(&peeling->unroller->loops, peeling->loop, *use))
        *use = peeling->unroller->copies[(*use)->id];
}

/* Puts one trip between `entry` and the header, and returns the edge that enters the loop now. */
static IrEdge *peel(Unroller *unroller, const NaturalLoop *loop, IrEdge *entry)
{
    const NaturalLoops *loops = &unroller->loops;
    uint32_t count = loop->end - loop->first;
    IrBlock **copies = NEW_ARRAY(unroller->program->module->scratch, IrBlock *, count);
    for (uint32_t i = 0; i < count; i++)
        copies[i] = copy_block(unroller, loops->blocks[loop->first + i]);
    entry->target = copies[0];
    for (uint32_t i = 0; i < count; i++) {
        ir_visit_uses(copies[i], use_copy, &(Peeling){unroller, loop});
        for (uint32_t j = 0; j < copies[i]->exit.edge_count; j++) {
            IrEdge *edge = &copies[i]->exit.edges[j];
            if (edge->target == loop->header)
                entry = edge;
            else if (natural_loop_contains(loops, loop, edge->target))
                edge->target = copies[loops->places[edge->target->index] - loop->first];
        }
    }
    return entry;
}

static void unroll_chosen(Unroller *unroller)
{
    Program *program = unroller->program;
    const NaturalLoops *loops = &unroller->loops;
    unroller->spiller = spiller_create(program);
    IR_EACH_BLOCK (block, program->function->blocks)
        ir_visit_uses(block, spill_if_used_outside, unroller);
    unroller->copies = NEW_ARRAY(program->module->scratch, IrValue *, program->module->value_count);
    for (uint32_t i = 0; i < loops->loops.count; i++) {
        if (unroller->plans[i].is_wanted)
            natural_loop_isolate_entry(program, loops->loops.items[i]);
    }
    for (uint32_t i = 0; i < loops->loops.count; i++) {
        IrEdge *entry = loops->loops.items[i]->entry;
        for (uint32_t run = 0; unroller->plans[i].is_wanted && run < unroller->plans[i].runs; run++)
            entry = peel(unroller, loops->loops.items[i], entry);
    }
    ir_analyze_flow(program->module, program->function);
    build_ssa(program, unroller->variable_count, false);
}

bool unroll_loops(Program *program)
{
    IrModule *module = program->module;
    if (program->keeps_loops)
        return false;
    Unroller unroller = {.program = program, .loops = find_natural_loops(program)};
    if (!unroller.loops.loops.count)
        return false;
    unroller.plans = NEW_ARRAY(module->scratch, Plan, unroller.loops.loops.count);
    unroller.is_determined = NEW_ARRAY(module->scratch, bool, module->value_count);
    unroller.is_traced = NEW_ARRAY(module->scratch, bool, module->value_count);
    unroller.objects = NEW_ARRAY(module->scratch, IrObject *, module->value_count);
    unroller.stays_in_memory = NEW_ARRAY(module->scratch, bool, module->object_count + 1);
    measure_loops(&unroller);
    IR_EACH_BLOCK (block, program->function->blocks)
        survey_block(&unroller, block);
    bool frees_array = choose_indexing_loops(&unroller);
    if (!choose_uncounted_loops(&unroller) && !frees_array)
        return false;
    uint32_t size_before = program->unrolled_size;
    keep_innermost_choices(&unroller);
    if (program->unrolled_size == size_before)
        return false;
    unroll_chosen(&unroller);
    return true;
}
