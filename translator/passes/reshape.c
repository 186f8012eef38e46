/* Simplifies the graph, one block at a time and successors first, so that inner shapes collapse before the
 * ones around them are looked at. Each block's `predecessor_count` is kept exact throughout. */
#include "ir/flow.h"
#include "passes/passes.h"

/* What may be run on a path that did not run it, to save a branch. */
enum { MOST_SPECULATED = 6 };

typedef struct Reshaper {
    IrBuilder builder;
    bool keeps_branches;
    bool *
        is_header; /* By block. Skipping one would fuse two loops, and change where invocations reconverge. */
    bool made_values;
} Reshaper;

/* Moves what `edge` leads to into the builder's block, apart from its exit. */
static void absorb(Reshaper *reshaper, const IrEdge *edge)
{
    IrBlock *target = edge->target;
    for (uint32_t i = 0; i < target->parameters.count; i++)
        target->parameters.items[i]->replacement = ir_resolve(edge->arguments.items[i]);
    reshaper->made_values |= target->parameters.count != 0;
    ir_block_splice(reshaper->builder.block, target);
    target->predecessor_count = 0;
}

static bool is_only_way_in(const Reshaper *reshaper, const IrEdge *edge)
{
    return edge->target->predecessor_count == 1 && edge->target != reshaper->builder.block;
}

static bool is_cheap(const IrBlock *block)
{
    unsigned cost = 0;
    IR_EACH_INSTRUCTION (instruction, block) {
        bool is_slow = instruction->op == IR_FREM || instruction->op == IR_FDIV ||
                       instruction->op == IR_SQRT || instruction->op == IR_HARDWARE_MATH;
        cost += is_slow ? MOST_SPECULATED : 1;
        if (!ir_has(instruction, OP_PURE) || ir_has(instruction, OP_MAY_FAULT) || cost > MOST_SPECULATED)
            return false;
    }
    return true;
}

/* A side of a branch that could run unconditionally, and ends in an exit of this kind. */
static bool can_speculate(const Reshaper *reshaper, const IrEdge *edge, IrExitKind kind)
{
    return !reshaper->keeps_branches && edge->target->exit.kind == kind && is_only_way_in(reshaper, edge) &&
           is_cheap(edge->target);
}

/* Makes `kept` stand for both edges, which have one target. `kept` is taken if the condition
 * equals `sense`. */
static void join_edges(Reshaper *reshaper, IrValue *condition, bool sense, IrEdge *kept, const IrEdge *other)
{
    IrBuilder *builder = &reshaper->builder;
    for (uint32_t i = 0; i < kept->arguments.count; i++) {
        IrValue *sides[2] = {ir_resolve(other->arguments.items[i]), ir_resolve(kept->arguments.items[i])};
        IrValue *lanes = sides[0] == sides[1] ? condition : ir_broadcast(builder, condition, sides[0]->type);
        kept->arguments.items[i] = ir_select(builder, lanes, sides[sense], sides[!sense]);
    }
    kept->target->predecessor_count--;
    reshaper->made_values = true;
}

/* if (c) a; else b;  =>  a; b; select */
static bool convert_to_select(Reshaper *reshaper, IrExit *exit)
{
    IrEdge *ends[2];
    bool is_through[2];
    for (int i = 0; i < 2; i++) {
        is_through[i] = can_speculate(reshaper, &exit->edges[i], EXIT_JUMP);
        ends[i] = is_through[i] ? exit->edges[i].target->exit.edges : &exit->edges[i];
    }
    if (ends[0]->target != ends[1]->target)
        return false;
    for (int i = 0; i < 2; i++) {
        if (is_through[i])
            absorb(reshaper, &exit->edges[i]);
    }
    join_edges(reshaper, ir_resolve(exit->operand), true, ends[0], ends[1]);
    *exit = (IrExit){.kind = EXIT_JUMP, .position = exit->position, .edges = ends[0], .edge_count = 1};
    return true;
}

/* Where a block leads, if that is all that it does. Otherwise NULL. */
static const IrBlock *relays_to(const Reshaper *reshaper, const IrBlock *block)
{
    bool only_jumps = !block->first && block->exit.kind == EXIT_JUMP && !reshaper->is_header[block->index];
    return only_jumps ? block->exit.edges->target : NULL;
}

/* Takes the edge past a relay, whose parameters must have no use beyond its jump. */
static void bypass(Reshaper *reshaper, IrEdge *edge)
{
    IrBlock *relay = edge->target;
    const IrEdge *onward = relay->exit.edges;
    IrValueList given = edge->arguments;
    *edge = (IrEdge){.target = onward->target};
    for (uint32_t i = 0; i < onward->arguments.count; i++) {
        IrValue *argument = ir_resolve(onward->arguments.items[i]);
        bool is_relayed = argument->op == IR_PARAMETER && argument->block == relay;
        ir_pass(&reshaper->builder, edge, is_relayed ? given.items[argument->parameter_index] : argument);
    }
    onward->target->predecessor_count += --relay->predecessor_count != 0;
    reshaper->builder.function->is_analyzed = false;
}

/* Which edge of a branch leads to `target`, or -1. One that gets there by a relay is taken past it. The
 * caller has another edge to `target`, and the relay cannot dominate that edge, or it would be a loop's
 * header. So it dominates nothing that could use its parameters. */
static int steer_towards(Reshaper *reshaper, const IrExit *branch, const IrBlock *target)
{
    for (int i = 1; i >= 0; i--) {
        if (branch->edges[i].target == target)
            return i;
    }
    for (int i = 1; i >= 0; i--) {
        if (relays_to(reshaper, branch->edges[i].target) == target) {
            bypass(reshaper, &branch->edges[i]);
            return i;
        }
    }
    return -1;
}

/* if (a) { if (b) goto X; } goto Y;  =>  if (a && b) goto X; goto Y; */
static bool merge_conditions(Reshaper *reshaper, IrExit *exit, int side)
{
    IrBuilder *builder = &reshaper->builder;
    if (!can_speculate(reshaper, &exit->edges[side], EXIT_BRANCH))
        return false;
    IrExit inner = exit->edges[side].target->exit;
    const IrEdge *shortcut = &exit->edges[!side];
    int shared = steer_towards(reshaper, &inner, shortcut->target);
    if (shared < 0)
        return false;
    absorb(reshaper, &exit->edges[side]);
    IrValue *outer = ir_resolve(exit->operand);
    join_edges(reshaper, outer, side == 0, &inner.edges[shared], shortcut);
    IrValue *term = side == !shared ? outer : ir_not(builder, outer);
    inner.operand = ir_binary(builder, shared ? IR_AND : IR_OR, term, ir_resolve(inner.operand));
    *exit = inner;
    return true;
}

static void skip_empty_block(Reshaper *reshaper, IrEdge *edge)
{
    const IrBlock *empty = edge->target;
    if (empty->parameters.count || !relays_to(reshaper, empty))
        return;
    const IrEdge *onward = empty->exit.edges;
    const IrExit *exit = &reshaper->builder.block->exit;
    bool would_select = exit->kind == EXIT_BRANCH &&
                        exit->edges[edge == exit->edges].target == onward->target && onward->arguments.count;
    if (!would_select || !reshaper->keeps_branches)
        bypass(reshaper, edge);
}

static bool reshape_once(Reshaper *reshaper, IrBlock *block)
{
    IrExit *exit = &block->exit;
    reshaper->builder.position = exit->position;
    if (exit->kind != EXIT_JUMP && exit->kind != EXIT_BRANCH)
        return false;
    for (uint32_t i = 0; i < exit->edge_count; i++)
        skip_empty_block(reshaper, &exit->edges[i]);
    if (exit->kind == EXIT_BRANCH)
        return convert_to_select(reshaper, exit) || merge_conditions(reshaper, exit, 0) ||
               merge_conditions(reshaper, exit, 1);
    if (!is_only_way_in(reshaper, exit->edges))
        return false;
    absorb(reshaper, exit->edges);
    *exit = exit->edges[0].target->exit;
    return true;
}

bool reshape_blocks(Program *program)
{
    const IrBlockList *blocks = &program->function->blocks;
    Reshaper reshaper = {.builder = {.module = program->module, .function = program->function},
                         .keeps_branches = program->keeps_branches};
    reshaper.is_header = ir_find_retreat_targets(program->module, program->function);
    bool changed = false;
    for (uint32_t i = blocks->count; i-- > 0;) {
        reshaper.builder.block = blocks->items[i];
        while ((i == 0 || blocks->items[i]->predecessor_count) && reshape_once(&reshaper, blocks->items[i]))
            changed = true;
    }
    program->function->is_analyzed &= !changed;
    for (uint32_t i = 0; changed && i < blocks->count; i++) {
        IrBlock *block = blocks->items[i];
        if (i && !block->predecessor_count) {
            *block = (IrBlock){0};
            continue;
        }
        ir_resolve_uses(block);
        IR_EACH_INSTRUCTION (instruction, block)
            instruction->block = block;
    }
    return reshaper.made_values;
}
