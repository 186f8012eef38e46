/* Structured control flow for any graph, in six steps:
 *
 * 1. Block parameters become variables, so that edges can be rerouted freely.
 * 2. loops.c makes the graph reducible, and splits the loops that barriers.c has marked into phases, whose
 * barriers phases.c gathers. waits.c reroutes the loops that wait for other invocations.
 * 3. nest.c nests it.
 * 4. A value whose definition no longer dominates a use becomes a variable as well.
 * 5. The variables of step 1 go back into SSA form, with two exceptions. Guards would spread their parameters
 * over blocks that have nothing to do with them, and the output would not stay linear in the input. And a
 * value that is set before a dispatcher and read after it would break the promise that build_ssa() is given.
 * 6. exits.c protects the values that leave loops, and fences.c guards the fences. */
#include "ir/flow.h"
#include "passes/ssa.h"
#include "structure/barriers.h"
#include "structure/exits.h"
#include "structure/fences.h"
#include "structure/nest.h"
#include "structure/phases.h"
#include "structure/waits.h"

typedef struct Demoted {
    IrBlock *block;
    IrVariable *variables;
    uint32_t count;
} Demoted;

typedef LIST(Demoted) DemotedList;

/* Gives the function's return an empty block, which any path can stand in for by returning itself. */
static IrBlock *isolate_return(IrBuilder *builder)
{
    const IrBlockList *blocks = &builder->function->blocks;
    for (uint32_t i = 0; i < blocks->count; i++) {
        IrBlock *block = builder->block = blocks->items[i];
        if (block->exit.kind != EXIT_RETURN)
            continue;
        if (i && !block->first && !block->parameters.count)
            return block;
        IrBlock *end = ir_new_block(builder);
        ir_jump(builder, end, 0, NULL);
        builder->block = end;
        ir_end(builder, EXIT_RETURN);
        return end;
    }
    return NULL;
}

static void prepend(IrBlock *block, IrValue *instruction)
{
    instruction->block = block;
    instruction->next = block->first;
    block->first = instruction;
    block->last = block->last ? block->last : instruction;
}

/* A predecessor sets the variable whichever way it then branches. That is harmless, because the block reads
 * it once, at its top, and every way in has just set it. */
static Demoted demote_parameters(IrBuilder *builder, IrBlock *block)
{
    Demoted demoted = {block, NEW_ARRAY(builder->module->arena, IrVariable, block->parameters.count),
                       block->parameters.count};
    for (uint32_t i = demoted.count; i-- > 0;) {
        IrValue *parameter = block->parameters.items[i];
        demoted.variables[i] = (IrVariable){.type = parameter->type, .name = parameter->name};
        parameter->op = IR_GET;
        parameter->variable = &demoted.variables[i];
        prepend(block, parameter);
    }
    block->parameters.count = 0;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        IrEdge *edge = block->predecessors[i];
        builder->block = edge->source;
        for (uint32_t j = 0; j < demoted.count; j++)
            ir_set(builder, &demoted.variables[j], edge->arguments.items[j]);
        edge->arguments.count = 0;
    }
    return demoted;
}

typedef struct Spill {
    IrVariable *variable;
    IrValue *latest_get;
} Spill;

typedef struct Repairer {
    IrBuilder *builder;
    Spill *spills; /* By id. */
} Repairer;

static void repair_use(void *state, IrValue **use, IrBlock *block)
{
    const Repairer *repairer = state;
    IrModule *module = repairer->builder->module;
    IrValue *value = *use;
    if (!value->block || ir_dominates(value->block, block))
        return;
    Spill *spill = &repairer->spills[value->id];
    if (!spill->variable) {
        spill->variable = NEW(module->arena, IrVariable);
        *spill->variable = (IrVariable){.type = value->type, .name = value->name};
        repairer->builder->block = value->block;
        ir_set(repairer->builder, spill->variable, value);
    }
    if (!spill->latest_get || spill->latest_get->block != block) {
        spill->latest_get = ir_value_create(
            module, &(IrValue){.op = IR_GET, .type = value->type, .variable = spill->variable});
        prepend(block, spill->latest_get);
    }
    *use = spill->latest_get;
}

static void repair_dominance(IrBuilder *builder)
{
    Repairer repairer = {builder, NEW_ARRAY(builder->module->scratch, Spill, builder->module->value_count)};
    for (uint32_t i = 0; i < builder->function->blocks.count; i++)
        ir_visit_uses(builder->function->blocks.items[i], repair_use, &repairer);
}

static bool can_fuse(const IrBlock *block, const bool *is_named_by_header)
{
    const IrBlock *next = block->exit.kind == EXIT_JUMP ? block->exit.edges[0].target : NULL;
    if (!next || next->predecessor_count != 1 || is_named_by_header[next->index])
        return false;
    return !block->merge ||
           (!next->merge && (next->exit.kind == EXIT_JUMP || next->exit.kind == EXIT_BRANCH));
}

/* Nesting gives every step a block. This joins the ones that run straight on, and lists the rest as the
 * function's. */
static void fuse_blocks(Program *program, IrBlockList order)
{
    bool *is_named_by_header = NEW_ARRAY(program->module->scratch, bool, order.count);
    for (uint32_t i = 0; i < order.count; i++)
        order.items[i]->index = i;
    for (uint32_t i = 0; i < order.count; i++) {
        if (order.items[i]->merge)
            is_named_by_header[order.items[i]->merge->index] = true;
        if (order.items[i]->continue_target)
            is_named_by_header[order.items[i]->continue_target->index] = true;
    }
    IrBlockList *blocks = &program->function->blocks;
    blocks->count = 0;
    for (uint32_t i = 0; i < order.count; i++) {
        IrBlock *block = order.items[i];
        while (block && can_fuse(block, is_named_by_header)) {
            IrBlock *next = block->exit.edges[0].target;
            ir_block_splice(block, next);
            block->exit = next->exit;
            block->merge = block->merge ? block->merge : next->merge;
            block->name = block->name ? block->name : next->name;
            order.items[next->index] = NULL;
        }
        if (!block)
            continue;
        block->index = blocks->count;
        LIST_PUSH(program->module->arena, *blocks, block);
        for (uint32_t j = 0; j < block->exit.edge_count; j++)
            block->exit.edges[j].source = block;
    }
}

static const Forest *settle_loops(Program *program)
{
    const Forest *forest = find_loops(program);
    return gather_barriers(program, forest) ? find_loops(program) : forest;
}

bool structurize(Program *program)
{
    IrModule *module = program->module;
    IrFunction *function = program->function;
    IrBuilder builder = {.module = module, .function = function};
    DemotedList demoted = {0};
    if (program->entry->has_barrier) {
        end_blocks_at_barriers(program);
        find_uneven_repeats(program);
    }
    IrBlock *end = isolate_return(&builder);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        if (function->blocks.items[i]->parameters.count)
            LIST_PUSH(module->scratch, demoted, demote_parameters(&builder, function->blocks.items[i]));
    }

    const Forest *forest = settle_loops(program);
    if (make_waits_yield(program, forest))
        forest = settle_loops(program);
    bool *is_guarded = NEW_ARRAY(module->scratch, bool, function->blocks.count);
    IrBlockList order = nest_blocks(program, forest, end, is_guarded);
    uint32_t variable_count = 0;
    for (uint32_t i = 0; i < demoted.count; i++) {
        const Demoted *each = &demoted.items[i];
        bool is_plain = !is_guarded[each->block->index] && !each->block->is_dispatched;
        for (uint32_t j = 0; is_plain && j < each->count; j++)
            each->variables[j].number = ++variable_count;
    }

    ir_analyze_flow(module, function);
    repair_dominance(&builder);
    build_ssa(program, variable_count, true);
    remove_dead_code(program);
    if (forest->loop_count > 1)
        order = guard_fences(program, protect_loop_exits(program, order));
    fuse_blocks(program, order);
    return true;
}
