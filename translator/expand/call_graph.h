/* The calls of the source, and which functions stay functions. Any other is inlined at each call. */
#ifndef LL2SPV_EXPAND_CALL_GRAPH_H
#define LL2SPV_EXPAND_CALL_GRAPH_H

#include "expand/targets.h"
#include "passes/program.h"
#include "reader/reader.h"
#include "support/text.h"

typedef struct CallNode CallNode;

typedef struct CallEdge {
    CallNode *callee;
    uint32_t count; /* A routine of the maths library is called once for each lane. */
} CallEdge;

struct CallNode {
    const IrSymbol *symbol;
    LIST(CallEdge) edges;
    /* The same for all the functions that may call each other. NULL without recursion. */
    const CallNode *cycle;
    uint64_t size;   /* Roughly its instructions, with those of the callees that are inlined. */
    uint64_t copies; /* How many there would be if every call were inlined. */
    bool is_kept;
    /* It must end up in the entry's own function, as barriers must. If it is recursive, every call from
     * outside its cycle gets a copy, which is merged into the caller once the recursion has become a loop. */
    bool must_merge;
};

typedef struct CallGraph {
    const Entry *entry;
    Tracer tracer;
    TargetFinder targets;
    Library *maths; /* Opened when first needed. */

    /* These are empty unless find_recursion() has run. */
    Map nodes;              /* By the id of the symbol. */
    LIST(CallNode *) order; /* Callees before their callers, but for cycles. */
    bool keeps_any;
} CallGraph;

CallGraph *call_graph_create(const Entry *entry);

/* The pass that builds the graph, and keeps the functions of its cycles. Without it, recursion is refused. */
bool find_recursion(Program *program);
void print_recursion(Text *text, const Program *program);

/* The pass that chooses which other functions to keep. */
bool plan_calls(Program *program);
void print_call_plan(Text *text, const Program *program);

#endif
