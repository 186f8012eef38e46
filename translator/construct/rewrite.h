/* The one walk that passes share. It takes each block's instructions out, after those of its dominators, and
 * puts them through a builder again. */
#ifndef LL2SPV_CONSTRUCT_REWRITE_H
#define LL2SPV_CONSTRUCT_REWRITE_H

#include "construct/builder.h"

/* Every member may be left out. */
typedef struct IrRewrite {
    void *state;
    IrLowering *lower;
    void (*begin)(IrBuilder *builder); /* Builds what goes first in each function. */
    void (*lower_exit)(IrBuilder *builder, IrExit *exit);

    /* A pass that changes types gives all three of these. For each parameter that `splits`, the second adds
     * new parameters to the builder's block and returns what stands for the old one. The third passes their
     * values. */
    bool (*splits)(const IrBuilder *builder, const IrValue *parameter);
    IrValue *(*split_parameter)(IrBuilder *builder, const IrValue *parameter);
    void (*split_argument)(IrBuilder *builder, const IrValue *parameter, IrValue *argument, IrEdge *edge);

    Table *known_values; /* See IrBuilder. Such a pass must not add blocks. */
} IrRewrite;

/* Needs the results of ir_analyze_flow(), which are stale afterwards if the pass changed the graph. */
void ir_rewrite(IrModule *module, IrFunction *function, const IrRewrite *rewrite);

/* Whether a parameter or instruction of the function passes the test. */
bool ir_any_value(const IrFunction *function, bool (*test)(const IrValue *value));

/* The same for a test that depends on what is native. */
typedef bool IrTargetTest(Target target, const IrValue *value);
bool ir_any_value_for(Target target, const IrFunction *function, IrTargetTest *test);

#endif
