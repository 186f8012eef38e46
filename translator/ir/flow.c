/* Dominators are by the semi-NCA algorithm of Georgiadis, "Linear-Time Algorithms for Dominators and Related
 * Problems" (2005). Nothing here recurses, since a graph can be as deep as its input is long. */
#include "ir/flow.h"

#define UNVISITED UINT32_MAX

/* A block, by its depth-first preorder number. The numbers inside are preorder numbers too. */
typedef struct Node {
    IrBlock *block;
    uint32_t parent;
    uint32_t edges_seen;
    uint32_t semi, label, ancestor, dominator;
} Node;

/* Numbers the blocks in preorder, in `index`, and lists them in postorder. Returns how many were reached. */
static uint32_t search(IrFunction *function, Node *nodes, IrBlock **postorder)
{
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        function->blocks.items[i]->index = UNVISITED;
        function->blocks.items[i]->predecessor_count = 0;
    }
    nodes[0] = (Node){.block = function->blocks.items[0], .parent = UNVISITED};
    nodes[0].block->index = 0;
    uint32_t count = 1;
    uint32_t finished = 0;
    for (uint32_t current = 0; current != UNVISITED;) {
        Node *node = &nodes[current];
        const IrExit *exit = &node->block->exit;
        if (node->edges_seen == exit->edge_count) {
            postorder[finished++] = node->block;
            current = node->parent;
            continue;
        }
        /* The last edge is searched first, which puts the first edge's target first in the final order. */
        IrEdge *edge = &exit->edges[exit->edge_count - ++node->edges_seen];
        edge->source = node->block;
        edge->target->predecessor_count++;
        if (edge->target->index == UNVISITED) {
            edge->target->index = count;
            nodes[count] = (Node){edge->target, current, 0, count, count, current, current};
            current = count++;
        }
    }
    return count;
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

/* The least semidominator on the path from `start` up through the nodes after `current`. Compresses the path.
 */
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
        for (uint32_t j = 0; j < node->block->predecessor_count; j++) {
            uint32_t candidate = evaluate(nodes, path, node->block->predecessors[j]->source->index, i);
            node->semi = MINIMUM(node->semi, candidate);
        }
        node->label = node->semi;
    }
    nodes[0].block->dominator = NULL;
    for (uint32_t i = 1; i < count; i++) {
        while (nodes[i].dominator > nodes[i].semi)
            nodes[i].dominator = nodes[nodes[i].dominator].dominator;
        nodes[i].block->dominator = nodes[nodes[i].dominator].block;
    }
}

static void number_tree(IrModule *module, const IrFunction *function)
{
    uint32_t count = function->blocks.count;
    uint32_t *descendants = NEW_ARRAY(module->scratch, uint32_t, count);
    for (uint32_t i = count; i-- > 1;)
        descendants[function->blocks.items[i]->dominator->index] += descendants[i] + 1;
    /* `tree_end` advances as children take their places, and is final after the last of them. */
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *block = function->blocks.items[i];
        block->tree_start = i ? block->dominator->tree_end : 0;
        block->tree_end = block->tree_start + 1;
        if (i)
            block->dominator->tree_end += descendants[i] + 1;
    }
}

void ir_analyze_flow(IrModule *module, IrFunction *function)
{
    Node *nodes = NEW_ARRAY(module->scratch, Node, function->blocks.count);
    IrBlock **postorder = NEW_ARRAY(module->scratch, IrBlock *, function->blocks.count);
    uint32_t count = search(function, nodes, postorder);
    function->blocks.count = count;
    for (uint32_t i = 0; i < count; i++)
        function->blocks.items[i] = postorder[count - 1 - i];
    function->is_analyzed = true;
    arena_reset(&module->context->flow);
    list_predecessors(module, function);
    find_dominators(module, nodes, count);
    for (uint32_t i = 0; i < count; i++)
        function->blocks.items[i]->index = i;
    number_tree(module, function);
}

IrBlock **ir_dominator_order(IrModule *module, const IrFunction *function)
{
    IrBlock **order = NEW_ARRAY(module->scratch, IrBlock *, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        order[function->blocks.items[i]->tree_start] = function->blocks.items[i];
    return order;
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
        block->parameters.items[kept++] = block->parameters.items[i];
    }
    for (uint32_t j = 0; kept != block->parameters.count && j < block->predecessor_count; j++)
        block->predecessors[j]->arguments.count = kept;
    block->parameters.count = kept;
}

void ir_number_parameters(IrBlock *block)
{
    for (uint32_t i = 0; i < block->parameters.count; i++)
        block->parameters.items[i]->bits = i;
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
