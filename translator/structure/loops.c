/* Loops are found from the outside in, as in Steensgaard, "Sequentializing Program Dependence Graphs for
 * Irreducible Programs" (1993): each strongly connected component is a loop, and its inner loops are the
 * components that remain without the edges to its header.
 *
 * A component with several entries gets a new header, a dispatcher, which switches on a variable that every
 * edge to an entry now sets. At the depth limit every target of a retreating edge counts as an entry. That
 * leaves no cycle inside, and so bounds both the nesting and the time.
 *
 * A loop whose barriers could be reached on different trips gets a dispatcher too, which every edge out of a
 * barrier's block goes through. Each trip then runs from one barrier to the next, and the cycles between
 * barriers become inner loops. */
#include "structure/loops.h"

#include "ir/flow.h"
#include "structure/meetings.h"
#include "warps/warps.h"

enum { DEEPEST_LOOP = 16, LARGEST_ABSORBED_BLOCK = 32 };

typedef struct Node {
    Loop *loop;
    uint32_t number, lowest, edges_seen; /* Tarjan's algorithm. */
    bool is_on_stack;
    uint32_t entry_number; /* From 1, if it is an entry of its loop. */
} Node;

typedef struct Component {
    Loop *loop;
    IrBlockList blocks, entries;
    LIST(IrEdge *) edges_to_entries;
} Component;

typedef struct Finder {
    Program *program;
    IrBuilder builder;
    Arena *scratch;
    Forest *forest;
    bool has_barriers;
    LIST(Node) nodes;             /* By block. */
    LIST(Component *) components; /* By loop. */
} Finder;

static Node *node_of(const Finder *finder, const IrBlock *block)
{
    return &finder->nodes.items[block->index];
}

static IrBlock *add_block(Finder *finder, Loop *loop)
{
    IrBlock *block = ir_new_block(&finder->builder);
    LIST_PUSH(finder->scratch, finder->nodes, (Node){.loop = loop});
    finder->builder.block = block;
    return block;
}

static bool has_edge_to(const IrBlock *block, const IrBlock *target)
{
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        if (block->exit.edges[i].target == target)
            return true;
    }
    return false;
}

/* Pops the component whose first block is `root`, and makes it a loop if it has a cycle. */
static void close_component(Finder *finder, Loop *parent, IrBlockList *stack, IrBlock *root)
{
    if (LIST_LAST(*stack) == root && (root == parent->header || !has_edge_to(root, root))) {
        node_of(finder, LIST_POP(*stack))->is_on_stack = false;
        return;
    }
    Component *component = NEW(finder->scratch, Component);
    component->loop = NEW(finder->scratch, Loop);
    *component->loop =
        (Loop){.parent = parent, .depth = parent->depth + 1, .id = finder->forest->loop_count++};
    LIST_PUSH(finder->scratch, parent->children, component->loop);
    LIST_PUSH(finder->scratch, finder->components, component);
    for (IrBlock *block = NULL; block != root;) {
        block = LIST_POP(*stack);
        *node_of(finder, block) = (Node){.loop = component->loop, .number = UINT32_MAX};
        LIST_PUSH(finder->scratch, component->blocks, block);
    }
}

/* Tarjan, "Depth-First Search and Linear Graph Algorithms" (1972), from the header of `loop` and
 * within it. */
static void find_components(Finder *finder, Loop *loop, IrBlock *start)
{
    IrBlockList path = {0};
    IrBlockList stack = {0};
    uint32_t count = 0;
    for (IrBlock *next = start; next || path.count;) {
        if (next) {
            count++;
            *node_of(finder, next) =
                (Node){.loop = loop, .number = count, .lowest = count, .is_on_stack = true};
            LIST_PUSH(finder->scratch, path, next);
            LIST_PUSH(finder->scratch, stack, next);
            next = NULL;
        }
        IrBlock *block = LIST_LAST(path);
        Node *node = node_of(finder, block);
        if (node->edges_seen < block->exit.edge_count) {
            IrBlock *target = block->exit.edges[node->edges_seen++].target;
            const Node *other = node_of(finder, target);
            if (other->loop == loop && !other->number)
                next = target;
            else if (other->is_on_stack && target != loop->header)
                node->lowest = MINIMUM(node->lowest, other->number);
            continue;
        }
        if (--path.count)
            node_of(finder, LIST_LAST(path))->lowest =
                MINIMUM(node_of(finder, LIST_LAST(path))->lowest, node->lowest);
        if (node->lowest == node->number)
            close_component(finder, loop, &stack, block);
    }
}

static void note_entry(Finder *finder, Component *component, IrBlock *block)
{
    if (node_of(finder, block)->entry_number)
        return;
    LIST_PUSH(finder->scratch, component->entries, block);
    node_of(finder, block)->entry_number = component->entries.count;
}

static bool is_inside(const Finder *finder, const Component *component, const IrEdge *edge)
{
    return node_of(finder, edge->source)->loop == component->loop;
}

static void find_entry(Finder *finder, Component *component, IrEdge *edge)
{
    if (!is_inside(finder, component, edge) ||
        (component->loop->depth == DEEPEST_LOOP && ir_is_retreating(edge)))
        note_entry(finder, component, edge->target);
}

static void find_edge_to_dispatch(Finder *finder, Component *component, IrEdge *edge)
{
    bool is_rerouted = component->loop->is_phased
                           ? !is_inside(finder, component, edge) || has_barrier(edge->source)
                           : node_of(finder, edge->target)->entry_number != 0;
    if (!is_rerouted)
        return;
    note_entry(finder, component, edge->target);
    LIST_PUSH(finder->scratch, component->edges_to_entries, edge);
}

/* Visits the edges of `loop` that lead to a block of one of its components. */
static void visit_edges(Finder *finder, const Loop *loop, IrBlockList blocks,
                        void (*visit)(Finder *, Component *, IrEdge *))
{
    for (uint32_t i = 0; loop->children.count && i < blocks.count; i++) {
        for (uint32_t j = 0; j < blocks.items[i]->exit.edge_count; j++) {
            IrEdge *edge = &blocks.items[i]->exit.edges[j];
            const Loop *inner = node_of(finder, edge->target)->loop;
            edge->source = blocks.items[i];
            if (inner->parent == loop)
                visit(finder, finder->components.items[inner->id], edge);
        }
    }
}

/* With several entries, any of them could be where some invocations start a trip late. The same goes for a
 * loop inside it that the depth limit will flatten. */
static bool needs_phases(const Finder *finder, const Component *component)
{
    bool has_any = false;
    for (uint32_t i = 0; finder->has_barriers && i < component->blocks.count; i++)
        has_any |= has_barrier(component->blocks.items[i]);
    return has_any && (component->entries.count > 1 || component->entries.items[0]->repeats_unevenly ||
                       component->loop->depth + 1 == DEEPEST_LOOP);
}

void dispatch_on(IrBuilder *builder, IrVariable *number, IrBlockList targets)
{
    IrValue *selector = targets.count > 1 ? ir_get(builder, number) : NULL;
    IrExit *exit = ir_block_set_exit(builder->module, builder->block, selector ? EXIT_SWITCH : EXIT_JUMP,
                                     selector, targets.count);
    exit->cases = NEW_ARRAY(builder->module->arena, IrCase, targets.count);
    for (uint32_t i = 0; i < targets.count; i++) {
        exit->edges[i].target = targets.items[i];
        targets.items[i]->is_dispatched = true;
        if (i)
            exit->cases[exit->case_count++] = (IrCase){ir_word(builder, i + 1), i};
    }
}

/* Lanes may go through a dispatcher different numbers of times, and so come to a subgroup operation apart.
 * Those of a phased loop all go through once between barriers. */
static void require_no_subgroups(const Finder *finder, const Component *component)
{
    for (uint32_t i = 0; !component->loop->is_phased && i < component->blocks.count; i++) {
        IR_EACH_INSTRUCTION (instruction, component->blocks.items[i]) {
            if (instruction->op == IR_SUBGROUP)
                retry_cautiously(finder->program);
        }
    }
}

static void add_dispatcher(Finder *finder, Component *component)
{
    IrBuilder *builder = &finder->builder;
    Loop *loop = component->loop;
    require_no_subgroups(finder, component);
    IrVariable *entry = ir_variable_create(builder->module, builder->module->i32, "entry");
    loop->header = add_block(finder, loop);
    LIST_PUSH(finder->scratch, component->blocks, loop->header);
    uint32_t count = component->entries.count;
    dispatch_on(builder, entry, component->entries);
    for (uint32_t i = 0; i < component->edges_to_entries.count; i++) {
        IrEdge *edge = component->edges_to_entries.items[i];
        uint32_t number = node_of(finder, edge->target)->entry_number;
        bool stays_inside = is_inside(finder, component, edge);
        edge->target = add_block(finder, stays_inside ? loop : loop->parent);
        if (count > 1)
            ir_set(builder, entry, ir_word(builder, number));
        ir_jump(builder, loop->header, 0, NULL);
        if (stays_inside)
            LIST_PUSH(finder->scratch, component->blocks, edge->target);
    }
}

static void explore(Finder *finder, Loop *loop, IrBlock *start, IrBlockList blocks)
{
    IR_EACH_BLOCK (block, blocks)
        *node_of(finder, block) = (Node){.loop = loop};
    find_components(finder, loop, start);
    visit_edges(finder, loop, blocks, find_entry);
    for (uint32_t i = 0; i < loop->children.count; i++) {
        Component *component = finder->components.items[loop->children.items[i]->id];
        component->loop->is_phased = needs_phases(finder, component);
    }
    visit_edges(finder, loop, blocks, find_edge_to_dispatch);
    for (uint32_t i = 0; i < loop->children.count; i++) {
        Component *component = finder->components.items[loop->children.items[i]->id];
        component->loop->header = component->entries.items[0];
        if (component->entries.count > 1 || component->loop->is_phased)
            add_dispatcher(finder, component);
    }
    for (uint32_t i = 0; i < loop->children.count; i++) {
        const Component *component = finder->components.items[loop->children.items[i]->id];
        explore(finder, component->loop, component->loop->header, component->blocks);
    }
}

static bool is_within(const Loop *inner, const Loop *loop)
{
    while (inner->depth > loop->depth)
        inner = inner->parent;
    return inner == loop;
}

bool loop_contains(const Forest *forest, const Loop *loop, const IrBlock *block)
{
    return is_within(forest->innermost[block->index], loop);
}

static bool is_small_and_solitary(const IrBlock *block)
{
    unsigned size = 0;
    IR_EACH_INSTRUCTION (instruction, block) {
        if (ir_has(instruction, OP_CONVERGENT) || ++size > LARGEST_ABSORBED_BLOCK)
            return false;
    }
    return block->predecessor_count == 1 && block->exit.edge_count <= 1 && block->exit.kind != EXIT_RETURN;
}

/* In `if (c) { work; break; }` the work is on no cycle, yet it belongs inside the loop: outside, it would
 * take a flag to tell this exit from the others. */
static void absorb_exit_blocks(Finder *finder)
{
    const IrFunction *function = finder->builder.function;
    IrBlock **first_exit = NEW_ARRAY(finder->scratch, IrBlock *, finder->forest->loop_count);
    bool *has_several = NEW_ARRAY(finder->scratch, bool, finder->forest->loop_count);
    for (int absorbs = 0; absorbs < 2; absorbs++) {
        for (uint32_t i = 0; i < function->blocks.count; i++) {
            const IrExit *exit = &function->blocks.items[i]->exit;
            Loop *loop = finder->nodes.items[i].loop;
            for (uint32_t j = 0; exit->edge_count > 1 && j < exit->edge_count; j++) {
                IrBlock *target = exit->edges[j].target;
                if (is_within(node_of(finder, target)->loop, loop))
                    continue;
                has_several[loop->id] |= first_exit[loop->id] && first_exit[loop->id] != target;
                first_exit[loop->id] = target;
                if (absorbs && has_several[loop->id] && is_small_and_solitary(target))
                    node_of(finder, target)->loop = loop;
            }
        }
    }
}

/* The source of the only back edge is the latch if it can be SPIR-V's continue target. */
static bool can_be_latch(const Finder *finder, const Loop *loop, const IrBlock *block)
{
    if (block == loop->header || node_of(finder, block)->loop != loop || block->exit.kind == EXIT_SWITCH)
        return false;
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const IrBlock *target = block->exit.edges[i].target;
        if (target != loop->header && is_within(node_of(finder, target)->loop, loop))
            return false;
    }
    return true;
}

static void choose_latch(Finder *finder, const Component *component)
{
    Loop *loop = component->loop;
    LIST(IrEdge *) back_edges = {0};
    for (uint32_t i = 0; i < loop->header->predecessor_count; i++) {
        IrEdge *edge = loop->header->predecessors[i];
        if (is_within(node_of(finder, edge->source)->loop, loop))
            LIST_PUSH(finder->scratch, back_edges, edge);
    }
    if (back_edges.count == 1 && can_be_latch(finder, loop, back_edges.items[0]->source)) {
        loop->latch = back_edges.items[0]->source;
        return;
    }
    loop->latch = add_block(finder, loop);
    ir_jump(&finder->builder, loop->header, 0, NULL);
    for (uint32_t i = 0; i < back_edges.count; i++)
        back_edges.items[i]->target = loop->latch;
}

/* Analyses the function again, and keeps `nodes` in step with the blocks' new numbers. */
static void reanalyze(Finder *finder)
{
    IrFunction *function = finder->builder.function;
    IrBlock **before =
        arena_copy(finder->scratch, function->blocks.items, function->blocks.count * sizeof *before);
    const Node *nodes = arena_copy(finder->scratch, finder->nodes.items, finder->nodes.count * sizeof *nodes);
    ir_analyze_flow(finder->builder.module, function);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        *node_of(finder, before[i]) = nodes[i];
}

Forest *find_loops(Program *program)
{
    IrFunction *function = program->function;
    if (!function->is_analyzed)
        ir_analyze_flow(program->module, function);
    Arena *scratch = program->module->scratch;
    Forest *forest = NEW(scratch, Forest);
    Finder finder = {.program = program,
                     .builder = {.module = program->module, .function = function},
                     .scratch = scratch,
                     .forest = forest};
    finder.has_barriers = program->entry->has_barrier;
    forest->loop_count = 1;
    LIST_PUSH(scratch, finder.components, NULL);
    LIST_RESERVE(scratch, finder.nodes, function->blocks.count);
    finder.nodes.count = function->blocks.count;
    explore(&finder, &forest->root, function->blocks.items[0], function->blocks);
    if (forest->loop_count > 1) {
        reanalyze(&finder);
        absorb_exit_blocks(&finder);
        for (uint32_t i = 1; i < forest->loop_count; i++)
            choose_latch(&finder, finder.components.items[i]);
        reanalyze(&finder);
    }
    forest->innermost = NEW_ARRAY(scratch, Loop *, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        forest->innermost[i] = finder.nodes.items[i].loop;
    return forest;
}
