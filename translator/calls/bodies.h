/* The functions whose blocks make up the program's one graph. */
#ifndef LL2SPV_CALLS_BODIES_H
#define LL2SPV_CALLS_BODIES_H

#include "passes/program.h"

typedef struct Body {
    IrBlockList blocks; /* In reverse postorder, so its start comes first. */
    IrBlockList calls;  /* The blocks that end in one. */
    IrBlock *leave;     /* NULL in the entry's, and in one that never returns. */
    uint32_t id;        /* Its place among all. */
    bool calls_recursively;
} Body;

typedef LIST(Body *) BodyList;

typedef struct Bodies {
    BodyList all;    /* The entry's comes first. */
    Body **by_block; /* For the blocks that there were at the last analysis. */
} Bodies;

/* In the scratch arena. Needs ir_analyze_flow(). */
Bodies find_bodies(const Program *program);

/* Each body after all those that call it. Recursive ones are left out, with all that they call. */
BodyList bodies_callers_first(const Program *program, const Bodies *bodies);

/* Each call takes only the results that it uses, so a function's results are what any of them takes. Returns
 * the place of `value` among `results`, where it is added if it is new. */
uint32_t place_among_results(Arena *arena, IrValueList *results, IrValue *value);

static inline Body *body_called_by(const Bodies *bodies, const IrBlock *call)
{
    return bodies->by_block[call->exit.edges->target->index];
}

#endif
