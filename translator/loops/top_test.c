/* LLVM moves a loop's test to its bottom, and guards the loop with a copy. Shader compilers are tuned for the
 * form that GLSL has. In the other, AMD's gives a register of its own to each sum of a counter and a
 * constant.
 *
 *     if (0 < n) do { ...; i++; } while (i != n);    =>    while (i < n) { ...; i++; }
 *
 * This is done for a loop whose only exit is that test, if the first trip is known to pass it too. What was
 * used after the loop then comes from the header's parameters. The guard goes if it leads where the loop
 * does. */
#include "ir/flow.h"
#include "loops/loops.h"
#include "loops/natural.h"
#include "support/number.h"

enum { MOST_SPECULATED = 16, MOST_BLOCKS = 256 };

/* That `left` stands to `right` as the predicate says. */
typedef struct Relation {
    unsigned predicate;
    IrValue *left, *right;
} Relation;

typedef struct Turn {
    /* Between a parameter of the header and its limit, for going on. No predicate if the loop stays. */
    Relation test;
    IrEdge *exit;
    IrEdge *guard; /* Leads to the loop exactly if the first trip passes the test. NULL if it needs none. */
} Turn;

typedef struct Turner {
    IrBuilder builder;
    NaturalLoops loops;
    Turn *turns; /* By loop. */
} Turner;

static IrEdge *other_edge(const IrEdge *edge)
{
    IrEdge *edges = edge->source->exit.edges;
    return &edges[edge == edges];
}

/* What taking the edge shows, with `right` on the right if it is compared at all. Otherwise no predicate. */
static Relation relation_on(const IrEdge *edge, const IrValue *right)
{
    const IrExit *exit = &edge->source->exit;
    if (exit->kind != EXIT_BRANCH || exit->operand->op != IR_ICMP)
        return (Relation){0};
    IrValue *const *operands = exit->operand->operands;
    unsigned predicate = exit->operand->variant ^ (edge == exit->edges ? 0 : IR_ORDERED);
    if (!right || operands[0] != right)
        return (Relation){predicate, operands[0], operands[1]};
    bool is_ordering = (predicate & IR_NE) == IR_LT || (predicate & IR_NE) == IR_GT;
    return (Relation){predicate ^ (is_ordering ? IR_NE : 0), operands[1], operands[0]};
}

static bool counts_by_one(const IrValue *next, const IrValue *counter)
{
    return next->op == IR_ADD && next->operands[0] == counter && ir_is_constant(next->operands[1], 1);
}

/* The latch's test as one on the next trip's parameter. */
static Relation test_of_next_trip(Turner *turner, const NaturalLoop *loop)
{
    Relation test = relation_on(loop->back, NULL);
    if (test.predicate && natural_loop_defines(&turner->loops, loop, test.right))
        test = relation_on(loop->back, test.left);
    if (!test.predicate || natural_loop_defines(&turner->loops, loop, test.right))
        return (Relation){0};
    bool has_room = test.right->op == IR_CONSTANT &&
                    test.right->bits + 1 < sign_bit(test.right->type->bits) &&
                    test.right->bits < sign_bit(test.right->type->bits);
    for (uint32_t i = 0; i < loop->header->parameters.count; i++) {
        IrValue *parameter = loop->header->parameters.items[i];
        const IrValue *next = loop->back->arguments.items[i];
        const IrValue *start = loop->entry->arguments.items[i];
        if (next == test.left)
            return (Relation){test.predicate, parameter, test.right};
        bool counts_up = has_room && start->op == IR_CONSTANT && start->bits <= test.right->bits &&
                         (test.predicate & IR_ORDERED) == IR_LT;
        if (parameter == test.left && counts_up && counts_by_one(next, parameter))
            return (Relation){test.predicate, parameter, ir_with(&turner->builder, IR_ADD, test.right, 1)};
    }
    return (Relation){0};
}

/* The predicate to test by, if the guard is the test of the first trip. Otherwise 0. That predicate must hold
 * for the start exactly when the guard does, and for each later value exactly when the latch's test does. */
static unsigned match_guard(const NaturalLoop *loop, Relation test, const IrEdge *edge)
{
    const IrValue *start = ir_argument_for(loop->entry, test.left);
    Relation guard = relation_on(edge, test.right);
    if (guard.left != start || guard.right != test.right)
        return 0;
    /* Without a sign, 0 != n is 0 < n. */
    if (guard.predicate == IR_NE && ir_is_constant(start, 0) && test.predicate != IR_NE)
        guard.predicate = IR_LT;
    if (guard.predicate == test.predicate)
        return guard.predicate;
    /* A counter that starts below its limit and counts by one stops when it gets there. */
    bool stops_at_limit = test.predicate == IR_NE || (test.predicate == IR_LT && ir_is_constant(start, 0));
    bool is_below = (guard.predicate & IR_ORDERED) == IR_LT;
    return is_below && stops_at_limit && counts_by_one(ir_argument_for(loop->back, test.left), test.left)
               ? guard.predicate
               : 0;
}

/* Otherwise the edge leaves another loop, and may be about to move. */
static bool is_beside(const Turner *turner, const NaturalLoop *loop, const IrEdge *edge)
{
    return turner->loops.innermost[edge->source->index] == loop->parent;
}

static Turn plan_turn(Turner *turner, const NaturalLoop *loop)
{
    if (!loop->entry || !loop->back || loop->end - loop->first > MOST_BLOCKS ||
        !is_beside(turner, loop, loop->entry))
        return (Turn){0};
    Relation test = test_of_next_trip(turner, loop);
    if (!test.predicate || natural_loop_only_exit(&turner->loops, loop) != other_edge(loop->back))
        return (Turn){0};
    Turn turn = {test, other_edge(loop->back), NULL};
    IrValue *start = ir_argument_for(loop->entry, test.left);
    if (start->op == IR_CONSTANT && test.right->op == IR_CONSTANT)
        return ir_is_constant(ir_icmp(&turner->builder, test.predicate, start, test.right), 1) ? turn
                                                                                               : (Turn){0};
    const IrBlock *before = loop->entry->source;
    bool is_between =
        before->exit.kind == EXIT_JUMP && before->predecessor_count == 1 && !ir_is_across_call(before);
    turn.guard = is_between ? before->predecessors[0] : loop->entry;
    turn.test.predicate = is_beside(turner, loop, turn.guard) ? match_guard(loop, test, turn.guard) : 0;
    return turn;
}

/* A parameter that starts as `start` and then has the previous trip's `value`. NULL is any start. */
static IrValue *carry(Turner *turner, const NaturalLoop *loop, IrValue *value, IrValue *start)
{
    IrBuilder *builder = &turner->builder;
    for (uint32_t i = 0; i < loop->header->parameters.count; i++) {
        if (loop->back->arguments.items[i] == value && (!start || loop->entry->arguments.items[i] == start))
            return loop->header->parameters.items[i];
    }
    ir_pass(builder, loop->entry, start ? start : ir_zero(builder->module, value->type));
    ir_pass(builder, loop->back, value);
    return ir_block_add_parameter(builder->module, loop->header, value->type);
}

static void carry_out(void *state, IrValue **use, IrBlock *block)
{
    Turner *turner = state;
    for (const NaturalLoop *loop = (*use)->block ? turner->loops.innermost[(*use)->block->index] : NULL;
         loop && !natural_loop_contains(&turner->loops, loop, block); loop = loop->parent) {
        if (turner->turns[loop->number].test.predicate)
            *use = carry(turner, loop, *use, NULL);
    }
}

static bool can_speculate(const IrBlock *block)
{
    unsigned count = 0;
    IR_EACH_INSTRUCTION (instruction, block) {
        if (!ir_has(instruction, OP_PURE) || ir_has(instruction, OP_MAY_FAULT) || ++count > MOST_SPECULATED)
            return false;
    }
    return true;
}

/* The guard's edge that skips the loop, if the new test can stand in for it. */
static const IrEdge *removable_bypass(const NaturalLoop *loop, const Turn *turn)
{
    if (!turn->guard || other_edge(turn->guard)->target != turn->exit->target)
        return NULL;
    return turn->guard == loop->entry || can_speculate(turn->guard->target) ? other_edge(turn->guard) : NULL;
}

static void keep_only(IrEdge *edge)
{
    IrExit *exit = &edge->source->exit;
    *exit = (IrExit){.kind = EXIT_JUMP, .position = exit->position, .edges = edge, .edge_count = 1};
}

static void turn_loop(Turner *turner, const NaturalLoop *loop, const Turn *turn)
{
    IrBuilder *builder = &turner->builder;
    const IrEdge *bypass = removable_bypass(loop, turn);
    IrEdge exit = *turn->exit;
    for (uint32_t i = 0; i < exit.arguments.count; i++) {
        IrValue **argument = &exit.arguments.items[i];
        IrValue *if_skipped = bypass ? bypass->arguments.items[i] : NULL;
        if (bypass ? *argument != if_skipped : natural_loop_defines(&turner->loops, loop, *argument))
            *argument = carry(turner, loop, *argument, if_skipped);
    }
    if (bypass)
        keep_only(turn->guard);
    builder->position = loop->back->source->exit.position;
    keep_only(loop->back);

    IrBlock *header = loop->header;
    IrBlock *body = ir_new_block(builder);
    body->exit = header->exit;
    ir_block_splice(body, header);
    IR_EACH_INSTRUCTION (instruction, body)
        instruction->block = body;
    header->first = header->last = NULL;
    builder->block = header;
    ir_branch(builder, ir_icmp(builder, turn->test.predicate, turn->test.left, turn->test.right), body, NULL);
    header->exit.edges[1] = exit;
}

bool test_loops_at_top(Program *program)
{
    IrModule *module = program->module;
    if (!target_has(module->target, TUNE_FOR_GPU))
        return false;
    Turner turner = {.builder = {.module = module, .function = program->function},
                     .loops = find_natural_loops(program)};
    uint32_t count = turner.loops.loops.count;
    turner.turns = NEW_ARRAY(module->scratch, Turn, count);
    bool changes = false;
    for (uint32_t i = 0; i < count; i++) {
        turner.turns[i] = plan_turn(&turner, turner.loops.loops.items[i]);
        changes |= turner.turns[i].test.predicate != 0;
    }
    if (!changes)
        return false;
    IR_EACH_BLOCK (block, program->function->blocks)
        ir_visit_uses(block, carry_out, &turner);
    for (uint32_t i = 0; i < count; i++) { /* The limit may itself come from an earlier loop. */
        if (turner.turns[i].test.predicate)
            carry_out(&turner, &turner.turns[i].test.right, turner.loops.loops.items[i]->header);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (turner.turns[i].test.predicate)
            turn_loop(&turner, turner.loops.loops.items[i], &turner.turns[i]);
    }
    return true;
}
