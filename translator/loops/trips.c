#include "loops/trips.h"

#include "construct/fold.h"
#include "ir/flow.h"

enum { DEEPEST_EXPRESSION = 5 };

/* One trip: the constant in each parameter of the header, or NULL. */
typedef struct Trip {
    IrModule *module;
    const IrBlock *header;
    IrValue **parameters;
} Trip;

static IrValue *value_on(const Trip *trip, IrValue *value, int depth)
{
    if (value->type->kind != TYPE_INTEGER || value->type->bits > 64)
        return NULL;
    if (value->op == IR_CONSTANT)
        return value;
    if (value->op == IR_PARAMETER)
        return value->block == trip->header && trip->parameters ? trip->parameters[value->parameter_index]
                                                                : NULL;
    if (!depth || !ir_has(value, OP_LANEWISE) || value->operand_count > 2)
        return NULL;
    IrValue *operands[2];
    for (uint32_t i = 0; i < value->operand_count; i++) {
        operands[i] = value_on(trip, value->operands[i], depth - 1);
        if (!operands[i])
            return NULL;
    }
    IrValue shape = *value;
    shape.operands = operands;
    return ir_evaluate(trip->module, &shape);
}

/* Takes the edge, and returns whether any parameter is still known. */
static bool advance(Trip *trip, const IrEdge *edge)
{
    IrValue **next = NEW_ARRAY(trip->module->scratch, IrValue *, edge->arguments.count);
    bool is_any_known = false;
    for (uint32_t i = 0; i < edge->arguments.count; i++) {
        if (!trip->parameters || trip->parameters[i])
            next[i] = value_on(trip, edge->arguments.items[i], DEEPEST_EXPRESSION);
        is_any_known |= next[i] != NULL;
    }
    trip->parameters = next;
    return is_any_known;
}

/* Only the header and the latch are asked, which every trip that goes round passes. */
static bool is_last(const Trip *trip, const NaturalLoops *loops, const NaturalLoop *loop)
{
    const IrExit *exits[] = {&loop->header->exit, &loop->back->source->exit};
    for (size_t i = 0; i < COUNT_OF(exits); i++) {
        IrValue *condition =
            exits[i]->kind == EXIT_BRANCH ? value_on(trip, exits[i]->operand, DEEPEST_EXPRESSION) : NULL;
        if (condition && !natural_loop_contains(loops, loop, ir_taken_edge(exits[i], condition)->target))
            return true;
    }
    return false;
}

uint32_t count_trips(IrModule *module, const NaturalLoops *loops, const NaturalLoop *loop, uint32_t limit,
                     bool *is_counter)
{
    if (!loop->entry || !loop->back)
        return 0;
    Trip trip = {.module = module, .header = loop->header};
    for (uint32_t count = 1; count <= limit && advance(&trip, count == 1 ? loop->entry : loop->back);
         count++) {
        if (!is_last(&trip, loops, loop))
            continue;
        for (uint32_t i = 0; i < loop->header->parameters.count; i++)
            is_counter[loop->header->parameters.items[i]->id] = trip.parameters[i] != NULL;
        return count;
    }
    return 0;
}
