/* A call and a return are edges already, so with one of each they only have to become jumps. */
#include "calls/bodies.h"
#include "calls/calls.h"

bool merge_functions(Program *program)
{
    Bodies bodies = find_bodies(program);
    bool changed = false;
    for (uint32_t i = 1; i < bodies.all.count; i++) {
        const Body *body = bodies.all.items[i];
        const IrBlock *start = body->blocks.items[0];
        IrExit *call = &start->predecessors[0]->source->exit;
        /* remove_recursion() counts on each cycle having one way in. */
        if (start->predecessor_count > 1 || (body->calls_recursively && !call->is_recursive))
            continue;
        *call =
            (IrExit){.kind = EXIT_JUMP, .position = call->position, .edges = call->edges, .edge_count = 1};
        if (body->leave)
            body->leave->exit.kind = EXIT_JUMP;
        changed = true;
    }
    program->function->is_analyzed &= !changed;
    return changed;
}
