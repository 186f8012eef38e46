/* Nests a reducible graph along its dominator tree, after Ramsey, "Beyond Relooper" (2022). SPIR-V has no
 * branch out of several levels, so where that paper uses one, control here *falls*: it runs off the ends of
 * the constructs that it is in, until it comes to its target.
 *
 * The body of a loop, or of the function, is a sequence of items. An item is a block or a whole inner loop. A
 * block with one way in is nested in the branch that leads to it; any other follows the construct of its
 * dominator. When an item's turn comes, the jumps that are falling are counted. If all are bound for this
 * item, it simply comes next, which is always so in a graph that was structured already. Otherwise it is
 * guarded,
 *
 *     if (next == item) { ... }
 *
 * and each jump that is falling is made to set the variable `next` first. Guards follow one another at one
 * level, so the nest stays flat. Past a depth limit nothing more is nested, and every block becomes an item.
 *
 * Take `if (a() && b()) c(); else d(); e();`, whose graph is on the left.
 *
 *     A: branch B, D        A; if (a) {                  B has one way in, so it is nested in A's branch,
 *     B: branch C, D               B; if (b) {           and C in B's.
 *     C: jump E                           C; next = E;   Three jumps now fall: C to E, B to D and A to D.
 *     D: jump E                    } else next = D;
 *     E: return             } else next = D;
 *                           if (next == D) { D; }        At D's turn one is bound elsewhere, so D is guarded.
 *                           E;                           At E's turn all are bound for E: no guard.
 *
 * D and E follow A's construct because A is their dominator. The three assignments are added only when D
 * turns out to need its guard, which is why each falling Jump remembers its `home`. */
#include "structure/nest.h"

#include "ir/flow.h"

/* Lavapipe ignores conditions past 80 levels, and turns each `continue` and early `return` into one more.
 * With the limit on loops, these keep the sum below that. */
enum { DEEPEST_SELECTION = 24, MOST_RETURNS = 12 };

/* The driver inlines each function where it is called, and so adds up their levels. */
enum { DEEPEST_CALL = 56 };

/* SPIR-V allows 1,023 levels, but each one here costs some of the C stack. */
enum { DEEPEST_SELECTION_WITHOUT_FAULT = 64 };

typedef enum Route { ROUTE_FALL, ROUTE_NEST, ROUTE_BREAK, ROUTE_CONTINUE, ROUTE_RETURN } Route;

/* An edge of the old graph. */
typedef struct Jump {
    IrBlock *target;
    IrBlock *home;      /* Where it can set `next`. */
    IrValue *condition; /* If `home` branches, the jump is taken when this equals `sense`. */
    bool sense;
    bool sets_selector;
} Jump;

typedef LIST(Jump *) JumpList;

typedef struct Node {
    IrBlock *first_follower, *next_follower; /* The items that come after this block's construct. */
    uint32_t ways_in;                        /* Without back edges. */
    uint32_t label;                          /* Those of one loop are consecutive. */
    IrValue *selected;                       /* What the first of its two jumps set `next` to. */
    bool is_placed;
} Node;

typedef struct LoopState {
    IrBlock *first_follower;
    uint32_t size, first_label, labels_given;
    IrBlock *merge;
    const IrBlock *follow; /* The item that comes after the loop. */
    JumpList breaks;
    uint32_t continue_count;
} LoopState;

/* A sequence of items. Jumps that fall in it pass all its later guards, and then those of the scopes around
 * it. */
typedef struct Scope {
    const Loop *loop;
    uint32_t depth;
    bool is_in_switch;
    uint32_t falling_before, unmarked_before;
} Scope;

typedef struct Nester {
    IrBuilder builder; /* Its block is NULL where control cannot be. */
    Arena *scratch;
    const Forest *forest;
    IrBlock *end;
    Node *nodes;
    LoopState *loops;
    bool *is_guarded;
    IrVariable *selector;
    IrBlockList order;
    IrBlockList items; /* Those still to come, the next one last. */
    uint32_t falling;
    JumpList unmarked; /* Falling jumps that do not set `next` yet, among some that have landed. */
    uint32_t return_count;
    Target target;
    bool has_calls;
} Nester;

static void emit_item(Nester *nester, const Scope *scope, IrBlock *item);

static Node *node_of(const Nester *nester, const IrBlock *block)
{
    return &nester->nodes[block->index];
}

static LoopState *state_of(const Nester *nester, const Loop *loop)
{
    return &nester->loops[loop->id];
}

static const Loop *loop_headed_by(const Nester *nester, const IrBlock *block)
{
    const Loop *loop = nester->forest->innermost[block->index];
    return loop->header == block ? loop : NULL;
}

static void start_block(Nester *nester, IrBlock *block)
{
    LIST_PUSH(nester->scratch, nester->order, block);
    nester->builder.block = block;
}

/* New blocks count their predecessors, which tells whether a merge block is reached. */
static void leave_for(Nester *nester, IrBlock *target)
{
    if (nester->builder.block) {
        ir_jump(&nester->builder, target, 0, NULL);
        target->predecessor_count++;
    }
    nester->builder.block = NULL;
}

static void run_into(Nester *nester, IrBlock *block)
{
    leave_for(nester, block);
    start_block(nester, block);
    if (!block->predecessor_count) {
        ir_end(&nester->builder, EXIT_UNREACHABLE);
        nester->builder.block = NULL;
    }
}

static void mark(Nester *nester, Jump *jump)
{
    if (jump->sets_selector)
        return;
    jump->sets_selector = nester->is_guarded[jump->target->index] = true;
    IrBuilder builder = {
        .module = nester->builder.module, .function = nester->builder.function, .block = jump->home};
    IrValue *label = ir_word(&builder, node_of(nester, jump->target)->label);
    /* Setting it for the other side too does no harm: that side sets it again, or never tests it. */
    if (jump->condition) {
        IrValue **other = &node_of(nester, jump->home)->selected;
        label = *other ? ir_select(&builder, jump->condition, jump->sense ? label : *other,
                                   jump->sense ? *other : label)
                       : label;
        *other = label;
    }
    ir_set(&builder, nester->selector, label);
}

static void fall(Nester *nester, Jump *jump)
{
    nester->falling++;
    LIST_PUSH(nester->scratch, nester->unmarked, jump);
}

static Scope inner_scope(const Nester *nester, const Scope *scope)
{
    return (Scope){scope->loop, scope->depth + 1, scope->is_in_switch, nester->falling,
                   nester->unmarked.count};
}

static uint32_t selection_levels(const Nester *nester, const Scope *scope)
{
    uint32_t depth = nester->builder.function->outer_levels + scope->depth;
    for (const Loop *loop = scope->loop; loop; loop = loop->parent)
        depth += state_of(nester, loop)->continue_count;
    return depth;
}

static bool has_room(const Nester *nester, const Scope *scope)
{
    return selection_levels(nester, scope) < (target_has(nester->target, AVOID_DEEP_NESTING)
                                                  ? DEEPEST_SELECTION
                                                  : DEEPEST_SELECTION_WITHOUT_FAULT);
}

/* Tells each function that the block calls how deep it starts. */
static void note_calls(const Nester *nester, const Scope *scope, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (call, block) {
        if (call->op != IR_FUNCTION_CALL)
            continue;
        uint32_t levels = selection_levels(nester, scope) + scope->loop->depth + nester->return_count;
        call->callee->outer_levels = MAXIMUM(call->callee->outer_levels, levels);
        if (levels > DEEPEST_CALL && target_has(nester->target, AVOID_DEEP_NESTING))
            fail_at(nester->builder.module->context, call->position,
                    "this call is inside more than %d branches and loops, counting those of its callers",
                    DEEPEST_CALL);
    }
}

/* Never ROUTE_NEST. Falling is preferred wherever it gets there directly. */
static Route choose_route(Nester *nester, const Scope *scope, const IrBlock *target)
{
    const Loop *loop = scope->loop;
    bool leaves_loop = !loop_contains(nester->forest, loop, target);
    if (target == (leaves_loop ? state_of(nester, loop)->follow : LIST_LAST(nester->items)))
        return leaves_loop ? ROUTE_BREAK : ROUTE_FALL;
    if (target == nester->end && nester->return_count < MOST_RETURNS) {
        nester->return_count++;
        return ROUTE_RETURN;
    }
    /* Mesa 26 can miscompile a `continue` from inside a switch. */
    bool may_continue = !scope->is_in_switch || !target_has(nester->target, AVOID_CONTINUE_IN_SWITCH);
    if (target == loop->latch && may_continue && has_room(nester, scope)) {
        state_of(nester, loop)->continue_count++;
        return ROUTE_CONTINUE;
    }
    return leaves_loop ? ROUTE_BREAK : ROUTE_FALL;
}

/* Books the jump, and returns the block that it branches to, if it is a break or continue. */
static IrBlock *book(Nester *nester, const Scope *scope, Route route, Jump *jump)
{
    LoopState *loop = state_of(nester, scope->loop);
    if (route == ROUTE_FALL)
        fall(nester, jump);
    if (route == ROUTE_BREAK)
        LIST_PUSH(nester->scratch, loop->breaks, jump);
    return route == ROUTE_BREAK ? loop->merge : route == ROUTE_CONTINUE ? scope->loop->latch : NULL;
}

static void drain(Nester *nester, const Scope *scope, uint32_t items_left)
{
    while (nester->items.count > items_left)
        emit_item(nester, scope, LIST_POP(nester->items));
}

/* Takes the jump from the builder's block. */
static void take(Nester *nester, const Scope *scope, Route route, Jump *jump)
{
    IrBlock *target = book(nester, scope, route, jump);
    if (target) {
        leave_for(nester, target);
    } else if (route == ROUTE_RETURN) {
        ir_end(&nester->builder, EXIT_RETURN);
        nester->builder.block = NULL;
    } else if (route == ROUTE_NEST) {
        uint32_t items_left = nester->items.count;
        nester->falling++;
        emit_item(nester, scope, jump->target);
        drain(nester, scope, items_left);
    }
}

/* Two ways on, of which one breaks or continues and neither needs a block of its own. SPIR-V asks no merge
 * for it. */
static void emit_side_exit(Nester *nester, IrValue *condition, IrBlock *if_true, IrBlock *if_false)
{
    if (if_true && if_true == if_false) {
        leave_for(nester, if_true);
        return;
    }
    IrBlock *onward = if_true && if_false ? NULL : ir_new_block(&nester->builder);
    IrBlock *targets[] = {if_true ? if_true : onward, if_false ? if_false : onward};
    ir_branch(&nester->builder, condition, targets[0], targets[1]);
    targets[0]->predecessor_count++;
    targets[1]->predecessor_count++;
    nester->builder.block = NULL;
    if (onward)
        start_block(nester, onward);
}

static void emit_selection(Nester *nester, const Scope *scope, IrBlock *header, const Route *routes,
                           Jump *jumps)
{
    IrExit *exit = &header->exit;
    IrBlock *merge = header->merge = ir_new_block(&nester->builder);
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        Scope arm = inner_scope(nester, scope);
        arm.is_in_switch |= exit->kind == EXIT_SWITCH;
        if (routes[i] == ROUTE_FALL && exit->kind == EXIT_BRANCH) {
            exit->edges[i].target = merge;
            merge->predecessor_count++;
            fall(nester, &jumps[i]);
            continue;
        }
        start_block(nester, exit->edges[i].target = ir_new_block(&nester->builder));
        jumps[i] = (Jump){.target = jumps[i].target, .home = nester->builder.block};
        take(nester, &arm, routes[i], &jumps[i]);
        leave_for(nester, merge);
    }
    run_into(nester, merge);
}

static bool is_side_exit(Route route)
{
    return route == ROUTE_BREAK || route == ROUTE_CONTINUE;
}

static void emit_exit(Nester *nester, const Scope *scope, IrBlock *block, const Route *routes, Jump *jumps)
{
    IrExit *exit = &block->exit;
    if (exit->kind == EXIT_JUMP) {
        take(nester, scope, routes[0], &jumps[0]);
    } else if (exit->kind == EXIT_BRANCH && (routes[0] == ROUTE_FALL || is_side_exit(routes[0])) &&
               (routes[1] == ROUTE_FALL || is_side_exit(routes[1]))) {
        IrBlock *if_true = book(nester, scope, routes[0], &jumps[0]);
        IrBlock *if_false = book(nester, scope, routes[1], &jumps[1]);
        if (if_true || if_false)
            emit_side_exit(nester, exit->operand, if_true, if_false);
    } else if (exit->edge_count) {
        emit_selection(nester, scope, block, routes, jumps);
    } else {
        nester->builder.block = NULL;
    }
}

static bool is_sole_way(const Nester *nester, const Scope *scope, const IrBlock *target)
{
    return node_of(nester, target)->ways_in == 1 && target != nester->end && target != scope->loop->latch &&
           loop_contains(nester->forest, scope->loop, target);
}

static Jump *jumps_of(Nester *nester, IrBlock *block)
{
    const IrExit *exit = &block->exit;
    Jump *jumps = NEW_ARRAY(nester->scratch, Jump, exit->edge_count);
    for (uint32_t i = 0; i < exit->edge_count; i++)
        jumps[i] = (Jump){exit->edges[i].target, block, exit->kind == EXIT_BRANCH ? exit->operand : NULL,
                          i == 0, false};
    return jumps;
}

/* The list is in reverse order, which leaves the first on top. */
static void push_followers(Nester *nester, const Scope *scope, IrBlock *first, bool skips_nested)
{
    for (IrBlock *item = first; item; item = node_of(nester, item)->next_follower) {
        if (!skips_nested || !is_sole_way(nester, scope, item))
            LIST_PUSH(nester->scratch, nester->items, item);
    }
}

/* After `if (c) break;` the other side just carries on, with no nesting. */
static bool nests_successors(Nester *nester, const Scope *scope, const IrExit *exit)
{
    if (exit->edge_count < 2 || !has_room(nester, scope))
        return false;
    for (uint32_t i = 0; exit->kind == EXIT_BRANCH && i < 2; i++) {
        if (!loop_contains(nester->forest, scope->loop, exit->edges[i].target))
            return false;
    }
    return true;
}

static void emit_block(Nester *nester, const Scope *scope, IrBlock *block)
{
    leave_for(nester, block);
    start_block(nester, block);
    if (nester->has_calls)
        note_calls(nester, scope, block);
    nester->builder.position = block->exit.position;
    bool nests = nests_successors(nester, scope, &block->exit);
    push_followers(nester, scope, node_of(nester, block)->first_follower, nests);
    Jump *jumps = jumps_of(nester, block);
    Route *routes = NEW_ARRAY(nester->scratch, Route, block->exit.edge_count);
    Scope arms = *scope;
    arms.is_in_switch |= block->exit.kind == EXIT_SWITCH;
    for (uint32_t i = 0; i < block->exit.edge_count; i++)
        routes[i] = nests && is_sole_way(nester, scope, jumps[i].target)
                        ? ROUTE_NEST
                        : choose_route(nester, &arms, jumps[i].target);
    emit_exit(nester, scope, block, routes, jumps);
}

/* The latch is the continue target if something continues to it. Otherwise that is an empty block after it,
 * since drivers handle long continue constructs poorly. */
static void emit_latch(Nester *nester, const Scope *body, IrBlock *header)
{
    IrBlock *latch = body->loop->latch;
    IrExit *exit = &latch->exit;
    node_of(nester, latch)->is_placed = true;
    nester->falling = body->falling_before;
    nester->unmarked.count = body->unmarked_before;
    leave_for(nester, latch);
    start_block(nester, latch);
    note_calls(nester, body, latch);

    bool is_target =
        state_of(nester, body->loop)->continue_count || (!latch->first && exit->kind == EXIT_JUMP);
    header->continue_target = is_target ? latch : ir_new_block(&nester->builder);
    Jump *jumps = jumps_of(nester, latch);
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        if (jumps[i].target == body->loop->header) {
            exit->edges[i].target = is_target ? header : header->continue_target;
        } else {
            exit->edges[i].target = book(nester, body, ROUTE_BREAK, &jumps[i]);
            exit->edges[i].target->predecessor_count++;
        }
    }
    if (!is_target) {
        start_block(nester, header->continue_target);
        ir_jump(&nester->builder, header, 0, NULL);
    }
    nester->builder.block = NULL;
}

/* Sends on the jumps that broke out of an inner loop. Those bound further out break again at once. */
static void emit_loop_exits(Nester *nester, const Scope *scope, JumpList breaks)
{
    IrBuilder *builder = &nester->builder;
    uint32_t leaving = 0;
    bool have_one_target = true;
    for (uint32_t i = 0; i < breaks.count; i++) {
        leaving += !loop_contains(nester->forest, scope->loop, breaks.items[i]->target);
        have_one_target &= breaks.items[i]->target == breaks.items[0]->target;
    }
    if (breaks.count && (have_one_target || leaving == breaks.count)) {
        Route route = have_one_target ? choose_route(nester, scope, breaks.items[0]->target) : ROUTE_BREAK;
        for (uint32_t i = 1; i < breaks.count; i++)
            book(nester, scope, route, breaks.items[i]);
        take(nester, scope, route, breaks.items[0]);
        return;
    }
    for (uint32_t i = 0; i < breaks.count; i++) {
        book(nester, scope,
             loop_contains(nester->forest, scope->loop, breaks.items[i]->target) ? ROUTE_FALL : ROUTE_BREAK,
             breaks.items[i]);
        if (leaving)
            mark(nester, breaks.items[i]);
    }
    if (leaving) {
        const LoopState *outer = state_of(nester, scope->loop);
        IrValue *place = ir_with(builder, IR_SUB, ir_get(builder, nester->selector), outer->first_label);
        emit_side_exit(nester, ir_icmp_with(builder, IR_GE, place, outer->size), outer->merge, NULL);
    }
}

static void emit_loop(Nester *nester, const Scope *scope, const Loop *loop)
{
    LoopState *state = state_of(nester, loop);
    push_followers(nester, scope, state->first_follower, false);
    state->follow = LIST_LAST(nester->items);
    IrBlock *header = ir_new_block(&nester->builder);
    header->merge = state->merge = ir_new_block(&nester->builder);
    run_into(nester, header);

    Scope body = {loop, scope->depth, false, nester->falling, nester->unmarked.count};
    LIST_PUSH(nester->scratch, nester->items, loop->latch);
    uint32_t items_left = nester->items.count;
    emit_block(nester, &body, loop->header);
    drain(nester, &body, items_left);
    nester->items.count--;
    emit_latch(nester, &body, header);
    run_into(nester, state->merge);
    emit_loop_exits(nester, scope, state->breaks);
}

static void emit_unguarded(Nester *nester, const Scope *scope, IrBlock *item)
{
    const Loop *loop = loop_headed_by(nester, item);
    node_of(nester, item)->is_placed = true;
    if (loop)
        emit_loop(nester, scope, loop);
    else
        emit_block(nester, scope, item);
}

static void emit_item(Nester *nester, const Scope *scope, IrBlock *item)
{
    IrBuilder *builder = &nester->builder;
    nester->falling -= node_of(nester, item)->ways_in;
    if (nester->falling == scope->falling_before) {
        emit_unguarded(nester, scope, item);
        return;
    }
    while (nester->unmarked.count > scope->unmarked_before) {
        Jump *jump = LIST_POP(nester->unmarked);
        if (!node_of(nester, jump->target)->is_placed)
            mark(nester, jump);
    }
    /* The test gets a block of its own, so that the sets just made come before it. */
    IrBlock *test = ir_new_block(builder);
    leave_for(nester, test);
    start_block(nester, test);
    IrBlock *arm = ir_new_block(builder);
    test->merge = ir_new_block(builder);
    test->merge->predecessor_count++;
    ir_branch(builder,
              ir_icmp_with(builder, IR_EQ, ir_get(builder, nester->selector), node_of(nester, item)->label),
              arm, test->merge);
    start_block(nester, arm);

    Scope guarded = inner_scope(nester, scope);
    uint32_t items_left = nester->items.count;
    bool nests = has_room(nester, &guarded);
    emit_unguarded(nester, &guarded, item);
    if (nests)
        drain(nester, &guarded, items_left);
    run_into(nester, test->merge);
}

static uint32_t measure(Nester *nester, const Loop *loop, uint32_t first_label)
{
    LoopState *state = state_of(nester, loop);
    state->first_label = first_label;
    for (uint32_t i = 0; i < loop->children.count; i++)
        state->size += measure(nester, loop->children.items[i], first_label + state->size);
    return state->size;
}

/* An item follows its dominator, or the inner loop that holds its dominator. */
static void assign_follower(Nester *nester, IrBlock *item)
{
    const Loop *headed = loop_headed_by(nester, item);
    const Loop *home = headed ? headed->parent : nester->forest->innermost[item->index];
    if (item == nester->end || item == home->latch)
        return;
    const Loop *holder = nester->forest->innermost[item->dominator->index];
    while (holder != home && holder->parent != home)
        holder = holder->parent;
    IrBlock **first = holder == home ? &node_of(nester, item->dominator)->first_follower
                                     : &state_of(nester, holder)->first_follower;
    node_of(nester, item)->next_follower = *first;
    *first = item;
}

static void prepare(Nester *nester, const IrBlockList *blocks)
{
    for (uint32_t i = 0; i < blocks->count; i++)
        state_of(nester, nester->forest->innermost[i])->size++;
    measure(nester, &nester->forest->root, 0);
    for (uint32_t i = 0; i < blocks->count; i++) {
        IrBlock *block = blocks->items[i];
        LoopState *loop = state_of(nester, nester->forest->innermost[i]);
        nester->nodes[i].label = loop->first_label + loop->labels_given++;
        nester->nodes[i].ways_in = block->predecessor_count - (loop_headed_by(nester, block) != NULL);
        if (i)
            assign_follower(nester, block);
    }
}

IrBlockList nest_blocks(Program *program, const Forest *forest, IrBlock *end, bool *is_guarded)
{
    IrModule *module = program->module;
    const IrBlockList *blocks = &program->function->blocks;
    IrType *result = program->function->type->element;
    Nester nester = {.builder = {.module = module, .function = program->function},
                     .scratch = module->scratch,
                     .forest = forest,
                     .end = end,
                     .nodes = NEW_ARRAY(module->scratch, Node, blocks->count),
                     .loops = NEW_ARRAY(module->scratch, LoopState, forest->loop_count),
                     .selector = ir_variable_create(module, module->i32, "next"),
                     .target = module->target,
                     .has_calls = program->functions.count > 1};
    nester.is_guarded = is_guarded;
    prepare(&nester, blocks);
    Scope scope = {.loop = &forest->root};
    LIST_PUSH(module->scratch, nester.items, end);
    emit_block(&nester, &scope, blocks->items[0]);
    drain(&nester, &scope, 1);
    if (nester.builder.block) /* Without `end`, only the way past a guard that always holds gets here. */
        ir_block_set_exit(module, nester.builder.block, EXIT_RETURN,
                          result->kind == TYPE_VOID ? NULL : ir_zero(module, result), 0);
    return nester.order;
}
