/* An object whose address is passed to a kept function cannot be promoted, and the function must index an
 * array to reach it. Where it can, this pass makes the callers do the function's accesses instead:
 *
 *     square(out, in):                     square(x):
 *         *out = *in * *in;                    own_in = x; own_out = own_in * own_in; return own_out;
 *                                    =>
 *     square(&b, &a);                      b = square(a);
 *
 * The function works on a copy of its own, and promotion then removes both that and the callers' objects. */
#include "calls/calls.h"
#include "calls/pointees.h"
#include "support/number.h"

enum { MOST_SURVEYS = 8 };

/* A field, with the parameter that it is reached through. */
typedef struct Moved {
    FieldAccess field;
    uint32_t position;
} Moved;

typedef LIST(Moved) MovedList;

static void load_and_pass(IrBuilder *builder, MovedList moved, IrValue **pointers, IrEdge *edge)
{
    for (uint32_t i = 0; i < moved.count; i++) {
        FieldAccess field = moved.items[i].field;
        IrValue *address = ir_offset(builder, pointers[moved.items[i].position], field.offset);
        ir_pass(builder, edge, ir_load(builder, field.type, address, field.alignment));
    }
}

static void receive_and_store(IrBuilder *builder, MovedList moved, IrValue **pointers)
{
    for (uint32_t i = 0; i < moved.count; i++) {
        FieldAccess field = moved.items[i].field;
        IrValue *address = ir_offset(builder, pointers[moved.items[i].position], field.offset);
        ir_store(builder, address, ir_block_add_parameter(builder->module, builder->block, field.type),
                 field.alignment);
    }
}

/* Moves the builder to a new block with parameters like those of `old`, and returns a copy of their list. */
static IrValue **begin_block_before(IrBuilder *builder, const IrBlock *old)
{
    IrValue **parameters = ir_values(builder, old->parameters.count);
    builder->block = ir_new_block(builder);
    builder->block->name = old->name;
    for (uint32_t i = 0; i < old->parameters.count; i++) {
        parameters[i] =
            ir_block_add_parameter(builder->module, builder->block, old->parameters.items[i]->type);
        parameters[i]->name = old->parameters.items[i]->name;
    }
    return parameters;
}

static IrValue *create_copy(IrBuilder *builder, const IrValue *parameter, FieldList fields)
{
    IrObject shape = {
        .storage = STORAGE_PRIVATE, .name = parameter->name, .alignment = 1, .position = builder->position};
    for (uint32_t i = 0; i < fields.count; i++) {
        FieldAccess field = fields.items[i];
        shape.size = MAXIMUM(shape.size, field.offset + (uint32_t)field.type->store_size);
        shape.alignment = MAXIMUM(shape.alignment, field.alignment);
    }
    IrObject *copy = ir_object_create(builder->module, shape);
    return ir_unary(builder, IR_LOCAL, ir_object_address(builder->module, copy, parameter->type));
}

static bool has_byte(FieldList fields, uint32_t offset, bool is_written)
{
    for (uint32_t i = 0; i < fields.count; i++) {
        const FieldAccess *field = &fields.items[i];
        if (field->type->store_size == 1 && field->offset == offset && field->is_written == is_written)
            return true;
    }
    return false;
}

/* Each byte would take a word of its own in the signature, so four that fill a word travel as that word. */
static void add_moved(IrModule *module, MovedList *list, Moved moved, FieldList fields)
{
    uint32_t place = moved.field.offset % sizeof(uint32_t);
    bool fills_word = moved.field.type->store_size == 1;
    for (uint32_t i = 0; fills_word && i < sizeof(uint32_t); i++)
        fills_word = has_byte(fields, moved.field.offset - place + i, moved.field.is_written);
    if (fills_word)
        moved.field.type = module->i32;
    if (!fills_word || place == 0)
        LIST_PUSH(module->scratch, *list, moved);
}

static MovedList list_moved(IrModule *module, const Survey *survey, const IrBlock *start, bool are_written)
{
    MovedList list = {0};
    for (uint32_t i = 0; i < start->parameters.count; i++) {
        FieldList fields = movable_fields(survey, start->parameters.items[i]);
        for (uint32_t j = 0; j < fields.count; j++) {
            if (fields.items[j].is_written == are_written)
                add_moved(module, &list, (Moved){fields.items[j], i}, fields);
        }
    }
    return list;
}

static void change_call(IrBuilder *builder, IrEdge *edge, IrBlock *start, MovedList read, MovedList written)
{
    IrBlock *call = edge->source;
    IrBlock *resume = call->exit.resume;
    IrValue **pointers = arena_copy(builder->module->scratch, edge->arguments.items,
                                    edge->arguments.count * sizeof(IrValue *));
    builder->block = call;
    builder->position = call->exit.position;
    load_and_pass(builder, read, pointers, edge);
    edge->target = start;

    IrValue **results = begin_block_before(builder, resume);
    call->exit.resume = resume->predecessors[0]->target = builder->block;
    receive_and_store(builder, written, pointers);
    ir_jump(builder, resume, resume->parameters.count, results);
}

static bool change_body(IrBuilder *builder, const Body *body, const Survey *survey)
{
    IrBlock *old = body->blocks.items[0];
    MovedList read = list_moved(builder->module, survey, old, false);
    MovedList written = list_moved(builder->module, survey, old, true);
    if (!read.count && !written.count)
        return false;

    builder->position = old->exit.position;
    IrValue **arguments = begin_block_before(builder, old);
    IrBlock *start = builder->block;
    for (uint32_t i = 0; i < old->parameters.count; i++) {
        FieldList fields = movable_fields(survey, old->parameters.items[i]);
        arguments[i] = fields.count ? create_copy(builder, old->parameters.items[i], fields) : arguments[i];
    }
    receive_and_store(builder, read, arguments);
    ir_jump(builder, old, old->parameters.count, arguments);

    builder->block = body->leave;
    IrEdge results = {0};
    load_and_pass(builder, written, arguments, &results);
    for (uint32_t i = 0; i < body->leave->exit.edge_count; i++) {
        for (uint32_t j = 0; j < results.arguments.count; j++)
            ir_pass(builder, &body->leave->exit.edges[i], results.arguments.items[j]);
    }
    for (uint32_t i = 0; i < old->predecessor_count; i++)
        change_call(builder, old->predecessors[i], start, read, written);
    return true;
}

/* A call whose object stays in memory gets a copy of every access, so three in four must do better. */
static bool moving_pays(const Survey *survey, const IrBlock *start, uint32_t position)
{
    uint64_t promoted = 0;
    for (uint32_t i = 0; i < start->predecessor_count; i++)
        promoted += expects_promotion(survey, start->predecessors[i]->arguments.items[position]);
    return 4 * promoted >= 3 * (uint64_t)start->predecessor_count;
}

/* Returns whether there were any. */
static bool drop_unprofitable(Survey *survey, const Bodies *bodies)
{
    bool has_dropped = false;
    for (uint32_t i = 1; i < bodies->all.count; i++) {
        const IrBlock *start = bodies->all.items[i]->blocks.items[0];
        for (uint32_t j = 0; j < start->parameters.count; j++) {
            const IrValue *parameter = start->parameters.items[j];
            if (movable_fields(survey, parameter).count && !moving_pays(survey, start, j)) {
                keep_as_pointer(survey, parameter);
                has_dropped = true;
            }
        }
    }
    return has_dropped;
}

/* A parameter that stays a pointer keeps its objects in memory, and so others may no longer pay. Stopping
 * early costs only quality. */
static const Survey *choose_fields(const Program *program, const Bodies *bodies)
{
    Survey *survey = survey_create(program, bodies);
    take_survey(survey);
    for (int count = 1; count < MOST_SURVEYS && drop_unprofitable(survey, bodies); count++)
        take_survey(survey);
    return survey;
}

bool pass_by_value(Program *program)
{
    if (!target_has(program->module->target, AVOID_LARGE_ARRAYS))
        return false;
    Bodies bodies = find_bodies(program);
    const Survey *survey = choose_fields(program, &bodies);
    IrBuilder builder = {.module = program->module, .function = program->function};
    bool changed = false;
    for (uint32_t i = 1; i < bodies.all.count; i++)
        changed |= change_body(&builder, bodies.all.items[i], survey);
    return changed;
}
