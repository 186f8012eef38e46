/* A SPIR-V function has at most one result, so several are returned as a struct. */
#include <string.h>

#include "calls/bodies.h"
#include "calls/calls.h"
#include "ir/uniform.h"
#include "ir/writes.h"

typedef struct Separated {
    IrFunction *function;
    IrValueList results;
} Separated;

static IrValueList find_results(Arena *arena, const Body *body)
{
    IrValueList results = {0};
    for (uint32_t i = 0; body->leave && i < body->leave->exit.edge_count; i++) {
        const IrValueList *taken = &body->leave->exit.edges[i].arguments;
        for (uint32_t j = 0; j < taken->count; j++)
            place_among_results(arena, &results, taken->items[j]);
    }
    return results;
}

static IrType *type_of_results(IrModule *module, const IrValueList *results)
{
    if (results->count <= 1)
        return results->count ? results->items[0]->type : module->void_type;
    IrType **members = NEW_ARRAY(module->scratch, IrType *, results->count);
    for (uint32_t i = 0; i < results->count; i++)
        members[i] = results->items[i]->type;
    return ir_type(module, (IrType){.kind = TYPE_STRUCT, .members = members, .count = results->count});
}

static IrType *type_of_function(IrModule *module, const Body *body, const IrValueList *results)
{
    const IrValueList *parameters = &body->blocks.items[0]->parameters;
    IrType **members = NEW_ARRAY(module->scratch, IrType *, parameters->count);
    for (uint32_t i = 0; i < parameters->count; i++)
        members[i] = parameters->items[i]->type;
    return ir_type(module, (IrType){.kind = TYPE_FUNCTION,
                                    .element = type_of_results(module, results),
                                    .members = members,
                                    .count = parameters->count});
}

static void end_with_return(IrBuilder *builder, IrBlock *leave, const IrValueList *results)
{
    IrType *type = builder->function->type->element;
    builder->block = leave;
    IrValue *result = results->count == 1 ? results->items[0] : NULL;
    if (results->count > 1)
        result = ir_compose(builder, type, results->items);
    ir_block_set_exit(builder->module, leave, EXIT_RETURN, result, 0);
}

static void call_by_instruction(IrBuilder *builder, IrBlock *call, Separated *callee)
{
    const IrExit exit = call->exit;
    builder->block = call;
    builder->position = exit.position;
    IrValue *result = ir_emit(builder, (IrValue){.op = IR_FUNCTION_CALL,
                                                 .type = callee->function->type->element,
                                                 .callee = callee->function,
                                                 .operands = exit.edges->arguments.items,
                                                 .operand_count = exit.edges->arguments.count});
    if (!exit.resume) {
        ir_end(builder, EXIT_UNREACHABLE);
        return;
    }
    ir_jump(builder, exit.resume, 0, NULL);
    const IrValueList *taken = &exit.resume->predecessors[0]->arguments;
    for (uint32_t i = 0; i < taken->count; i++) {
        uint32_t place = place_among_results(builder->module->scratch, &callee->results, taken->items[i]);
        ir_pass(builder, call->exit.edges,
                callee->results.count == 1 ? result : ir_extract(builder, result, place));
    }
}

/* What its callers need to know of a function, whose callees have been summarised. */
static void summarize(Arena *arena, IrFunction *function)
{
    IrWrites writes = {.arena = arena};
    IR_EACH_BLOCK (block, function->blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            function->may_vary |= ir_varies_by_nature(instruction) || instruction->op == IR_VIEW_LOAD;
            ir_note_private_stores(&writes, instruction);
        }
    }
    function->private_writes = writes.list;
}

static Separated separate(Program *program, const Bodies *bodies, const Body *body, Separated *by_body)
{
    IrModule *module = program->module;
    IrValueList results = find_results(module->scratch, body);
    IrFunction *function = NEW(module->arena, IrFunction);
    *function = (IrFunction){.blocks = body->blocks,
                             .type = type_of_function(module, body, &results),
                             .name = body->id ? body->blocks.items[0]->name : program->entry->symbol->name};
    memcpy(function->local_size, program->function->local_size, sizeof function->local_size);
    LIST_DETACH(module->arena, function->blocks);
    IrBuilder builder = {.module = module, .function = function};
    if (body->leave)
        end_with_return(&builder, body->leave, &results);
    for (uint32_t i = 0; i < body->calls.count; i++)
        call_by_instruction(&builder, body->calls.items[i],
                            &by_body[body_called_by(bodies, body->calls.items[i])->id]);
    if (body->id)
        summarize(module->arena, function);
    return (Separated){function, results};
}

bool separate_functions(Program *program)
{
    IrModule *module = program->module;
    if (!program->function->has_calls) { /* This keeps its analysis. */
        program->function->name = program->entry->symbol->name;
        program->function->type =
            ir_type(module, (IrType){.kind = TYPE_FUNCTION, .element = module->void_type});
        LIST_PUSH(module->arena, program->functions, program->function);
        return false;
    }
    Bodies bodies = find_bodies(program);
    BodyList order = bodies_callers_first(program, &bodies);
    Separated *by_body = NEW_ARRAY(module->scratch, Separated, order.count);
    for (uint32_t i = order.count; i-- > 0;)
        by_body[order.items[i]->id] = separate(program, &bodies, order.items[i], by_body);
    for (uint32_t i = 0; i < order.count; i++)
        LIST_PUSH(module->arena, program->functions, by_body[order.items[i]->id].function);
    program->function = program->functions.items[0];
    return true;
}
