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
#include "structure/structurize.h"

#include "ir/flow.h"
#include "ir/verify.h"
#include "passes/passes.h"
#include "passes/spill.h"
#include "passes/ssa.h"
#include "structure/barriers.h"
#include "structure/exits.h"
#include "structure/fences.h"
#include "structure/loosen.h"
#include "structure/nest.h"
#include "structure/phases.h"
#include "structure/waits.h"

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
    IR_EACH_BLOCK (block, order) {
        if (block->merge)
            is_named_by_header[block->merge->index] = true;
        if (block->continue_target)
            is_named_by_header[block->continue_target->index] = true;
    }
    IrBlockList *blocks = &program->function->blocks;
    blocks->count = 0;
    for (uint32_t place = 0; place < order.count; place++) {
        IrBlock *block = order.items[place];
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
        for (uint32_t i = 0; i < block->exit.edge_count; i++)
            block->exit.edges[i].source = block;
    }
}

static const Forest *settle_loops(Program *program)
{
    const Forest *forest = find_loops(program);
    return gather_barriers(program, forest) ? find_loops(program) : forest;
}

static void structurize_function(Program *program)
{
    IrModule *module = program->module;
    IrFunction *function = program->function;
    IrBuilder builder = {.module = module, .function = function};
    bool is_entry = function == program->functions.items[0];
    if (is_entry && program->entry->has_barrier) {
        end_blocks_at_barriers(program);
        find_uneven_repeats(program);
    }
    IrBlock *end = is_entry ? isolate_return(&builder) : NULL;
    DemotedList demoted = demote_parameters(program);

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
    repair_dominance(program, (Slots){0});
    build_ssa(program, variable_count, true);
    remove_dead_code(program);
    if (forest->loop_count > 1 && target_has(module->target, AVOID_LOST_VALUES))
        order = protect_loop_exits(program, order);
    if (forest->loop_count > 1 && target_has(module->target, AVOID_FENCES))
        order = guard_fences(program, order);
    if (program->entry->options.flags & LL2SPV_VERIFY_PASSES) /* Fusing leaves no dominators to check by. */
        ir_verify_dominance(module, function);
    fuse_blocks(program, order);
}

/* The next function's analysis would reuse their memory. */
static void keep_predecessors(Arena *arena, const IrBlockList *blocks)
{
    IR_EACH_BLOCK (block, *blocks) {
        block->predecessors =
            arena_copy(arena, block->predecessors, block->predecessor_count * sizeof *block->predecessors);
    }
}

bool structurize(Program *program)
{
    IrModule *module = program->module;
    for (uint32_t i = 0; i < program->functions.count; i++) {
        program->function = program->functions.items[i];
        arena_reset(module->scratch);
        if (program->functions.count > 1 || !program->function->is_analyzed)
            ir_analyze_flow(module, program->function);
        structurize_function(program);
        if (i + 1 < program->functions.count)
            keep_predecessors(module->arena, &program->function->blocks);
    }
    return true;
}
