/* Dominators are by the semi-NCA algorithm of Georgiadis, "Linear-Time Algorithms for Dominators and Related
 * Problems" (2005). Nothing here recurses, since a graph can be as deep as its input is long. */
#include "ir/flow.h"

#include <string.h>

#define UNVISITED UINT32_MAX

/* A block, by its depth-first preorder number. The numbers inside are preorder numbers too. */
typedef struct Node {
    IrBlock *block;
    uint32_t parent;
    uint32_t edges_seen;
    uint32_t semi, label, ancestor, dominator;
} Node;

typedef struct Search {
    Arena *scratch;
    Node *nodes;
    IrBlock **order; /* Function by function, each in reverse postorder. */
    uint32_t count;
    IrBlockList starts; /* Of the functions that are called, perhaps more than once. */
} Search;

/* Within its function, a call leads to where it resumes. */
static uint32_t successor_count(const IrExit *exit)
{
    return exit->kind == EXIT_CALL ? exit->resume != NULL : exit->kind == EXIT_LEAVE ? 0 : exit->edge_count;
}

static uint32_t discover(Search *search, IrBlock *block, uint32_t parent, IrBlock *start)
{
    uint32_t number = block->index = search->count++;
    search->nodes[number] = (Node){block, parent, 0, number, number, parent, parent};
    block->start = start;
    if (block->exit.kind != EXIT_CALL)
        return number;
    LIST_PUSH(search->scratch, search->starts, block->exit.edges->target);
    if (block->exit.resume)
        block->exit.resume->call = block;
    return number;
}

/* Numbers one function's blocks in preorder, in `index`, and appends them to the order. */
static void search_function(Search *search, IrBlock *start)
{
    uint32_t first = search->count;
    uint32_t finished = first;
    for (uint32_t current = discover(search, start, UNVISITED, start); current != UNVISITED;) {
        Node *node = &search->nodes[current];
        const IrExit *exit = &node->block->exit;
        if (node->edges_seen == successor_count(exit)) {
            search->order[finished++] = node->block;
            current = node->parent;
            continue;
        }
        /* The last edge is searched first, which puts the first edge's target first in the final order. */
        node->edges_seen++;
        IrBlock *target =
            exit->resume ? exit->resume : exit->edges[exit->edge_count - node->edges_seen].target;
        if (target->index == UNVISITED)
            current = discover(search, target, current, start);
    }
    for (; first + 1 < finished; first++, finished--) {
        IrBlock *last = search->order[finished - 1];
        search->order[finished - 1] = search->order[first];
        search->order[first] = last;
    }
}

static void drop_returns_to_dead_calls(IrExit *leave)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < leave->edge_count; i++) {
        if (leave->edges[i].target->call)
            leave->edges[kept++] = leave->edges[i];
    }
    leave->edge_count = kept;
}

static void count_predecessors(const IrBlockList *blocks)
{
    for (uint32_t i = 0; i < blocks->count; i++) {
        IrExit *exit = &blocks->items[i]->exit;
        if (exit->kind == EXIT_LEAVE)
            drop_returns_to_dead_calls(exit);
        for (uint32_t j = 0; j < exit->edge_count; j++) {
            exit->edges[j].source = blocks->items[i];
            exit->edges[j].target->predecessor_count++;
        }
    }
}

/* Returns whether any call turned out never to return, which may leave more blocks unreachable. */
static bool end_at_final_calls(const IrBlockList *blocks)
{
    bool changed = false;
    for (uint32_t i = 0; i < blocks->count; i++) {
        if (blocks->items[i]->call && !blocks->items[i]->predecessor_count) {
            blocks->items[i]->call->exit.resume = NULL;
            changed = true;
        }
    }
    return changed;
}

/* Leaves only the blocks that are reached in the list, in their final order. */
static void search_all(Search *search, IrBlockList *blocks)
{
    for (uint32_t i = 0; i < blocks->count; i++) {
        blocks->items[i]->index = UNVISITED;
        blocks->items[i]->predecessor_count = 0;
        blocks->items[i]->call = NULL;
    }
    search->count = search->starts.count = 0;
    search_function(search, blocks->items[0]);
    for (uint32_t i = 0; i < search->starts.count; i++) {
        if (search->starts.items[i]->index == UNVISITED)
            search_function(search, search->starts.items[i]);
    }
    blocks->count = search->count;
    memcpy(blocks->items, search->order, search->count * sizeof *search->order);
    count_predecessors(blocks);
}

static void list_predecessors(IrModule *module, const IrFunction *function)
{
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        IrBlock *block = function->blocks.items[i];
        block->predecessors = NEW_ARRAY(&module->context->flow, IrEdge *, block->predecessor_count);
        block->predecessor_count = 0;
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const IrExit *exit = &function->blocks.items[i]->exit;
        for (uint32_t j = 0; j < exit->edge_count; j++) {
            IrBlock *target = exit->edges[j].target;
            target->predecessors[target->predecessor_count++] = &exit->edges[j];
        }
    }
}

/* The least semidominator on the path from `start` up through the nodes after `current`. Compresses
 * the path. */
static uint32_t evaluate(Node *nodes, uint32_t *path, uint32_t start, uint32_t current)
{
    if (start <= current)
        return start;
    uint32_t length = 0;
    for (uint32_t at = start; nodes[at].ancestor > current; at = nodes[at].ancestor)
        path[length++] = at;
    while (length) {
        Node *node = &nodes[path[--length]];
        node->label = MINIMUM(node->label, nodes[node->ancestor].label);
        node->ancestor = nodes[node->ancestor].ancestor;
    }
    return nodes[start].label;
}

static void find_dominators(IrModule *module, Node *nodes, uint32_t count)
{
    uint32_t *path = NEW_ARRAY(module->scratch, uint32_t, count);
    for (uint32_t i = count; i-- > 1;) {
        Node *node = &nodes[i];
        if (node->block->call)
            node->semi = node->parent;
        for (uint32_t j = 0; !ir_is_across_call(node->block) && j < node->block->predecessor_count; j++) {
            uint32_t candidate = evaluate(nodes, path, node->block->predecessors[j]->source->index, i);
            node->semi = MINIMUM(node->semi, candidate);
        }
        node->label = node->semi;
    }
    for (uint32_t i = 0; i < count; i++) {
        bool is_start = nodes[i].parent == UNVISITED;
        while (!is_start && nodes[i].dominator > nodes[i].semi)
            nodes[i].dominator = nodes[nodes[i].dominator].dominator;
        nodes[i].block->dominator = is_start ? NULL : nodes[nodes[i].dominator].block;
    }
}

static void number_tree(IrModule *module, const IrFunction *function)
{
    uint32_t count = function->blocks.count;
    uint32_t *descendants = NEW_ARRAY(module->scratch, uint32_t, count);
    for (uint32_t i = count; i-- > 1;) {
        if (function->blocks.items[i]->dominator)
            descendants[function->blocks.items[i]->dominator->index] += descendants[i] + 1;
    }
    /* `tree_end` advances as children take their places, and is final after the last of them. */
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *block = function->blocks.items[i];
        block->tree_start = block->dominator ? block->dominator->tree_end : i;
        block->tree_end = block->tree_start + 1;
        if (block->dominator)
            block->dominator->tree_end += descendants[i] + 1;
    }
}

void ir_analyze_flow(IrModule *module, IrFunction *function)
{
    IrBlockList *blocks = &function->blocks;
    Search search = {.scratch = module->scratch,
                     .nodes = NEW_ARRAY(module->scratch, Node, blocks->count),
                     .order = NEW_ARRAY(module->scratch, IrBlock *, blocks->count)};
    do
        search_all(&search, blocks);
    while (search.starts.count && end_at_final_calls(blocks));
    function->is_analyzed = true;
    function->has_calls = search.starts.count != 0;
    arena_reset(&module->context->flow);
    list_predecessors(module, function);
    find_dominators(module, search.nodes, blocks->count);
    for (uint32_t i = 0; i < blocks->count; i++)
        blocks->items[i]->index = i;
    number_tree(module, function);
}

IrBlockList ir_dominator_order(IrModule *module, const IrFunction *function)
{
    IrBlock **order = NEW_ARRAY(module->scratch, IrBlock *, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        order[function->blocks.items[i]->tree_start] = function->blocks.items[i];
    return (IrBlockList){order, function->blocks.count, function->blocks.count};
}

void ir_remove_parameters(IrBlock *block, bool (*test)(const void *state, const IrValue *parameter),
                          const void *state)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        if (test(state, block->parameters.items[i]))
            continue;
        for (uint32_t j = 0; kept != i && j < block->predecessor_count; j++)
            block->predecessors[j]->arguments.items[kept] = block->predecessors[j]->arguments.items[i];
        block->parameters.items[i]->parameter_index = kept;
        block->parameters.items[kept++] = block->parameters.items[i];
    }
    for (uint32_t j = 0; kept != block->parameters.count && j < block->predecessor_count; j++)
        block->predecessors[j]->arguments.count = kept;
    block->parameters.count = kept;
}

bool *ir_find_retreat_targets(IrModule *module, const IrFunction *function)
{
    bool *is_target = NEW_ARRAY(module->scratch, bool, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const IrBlock *block = function->blocks.items[i];
        for (uint32_t j = 0; j < block->predecessor_count; j++)
            is_target[i] |= ir_is_retreating(block->predecessors[j]);
    }
    return is_target;
}
