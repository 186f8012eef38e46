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

/* Whether the fields that go the same way as `field` include each of the four bytes from `start`. */
static bool fills_word(FieldList fields, FieldAccess field, uint32_t start)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < fields.count; i++) {
        const FieldAccess *other = &fields.items[i];
        count += other->type == field.type && other->is_written == field.is_written &&
                 other->offset - start < sizeof(uint32_t);
    }
    return count == sizeof(uint32_t);
}

/* Bytes travel four to a word where they can, since each would take a word of its own. */
static MovedList list_moved(IrModule *module, const IrBlock *start, const FieldList *fields_by_id,
                            bool are_written)
{
    MovedList moved = {0};
    for (uint32_t i = 0; i < start->parameters.count; i++) {
        FieldList fields = fields_by_id[start->parameters.items[i]->id];
        for (uint32_t j = 0; j < fields.count; j++) {
            FieldAccess field = fields.items[j];
            uint32_t place = field.offset % sizeof(uint32_t);
            bool is_packed = field.type == module->i8 && fills_word(fields, field, field.offset - place);
            field.type = is_packed ? module->i32 : field.type;
            if (field.is_written == are_written && !(is_packed && place))
                LIST_PUSH(module->scratch, moved, ((Moved){field, i}));
        }
    }
    return moved;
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

static bool change_body(IrBuilder *builder, const Body *body, const FieldList *fields_by_id)
{
    IrBlock *old = body->blocks.items[0];
    MovedList read = list_moved(builder->module, old, fields_by_id, false);
    MovedList written = list_moved(builder->module, old, fields_by_id, true);
    if (!read.count && !written.count)
        return false;

    builder->position = old->exit.position;
    IrValue **arguments = begin_block_before(builder, old);
    IrBlock *start = builder->block;
    for (uint32_t i = 0; i < old->parameters.count; i++) {
        FieldList fields = fields_by_id[old->parameters.items[i]->id];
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

bool pass_by_value(Program *program)
{
    if (!target_has(program->module->target, AVOID_LARGE_ARRAYS))
        return false;
    Bodies bodies = find_bodies(program);
    const FieldList *fields = find_movable_fields(program, &bodies);
    IrBuilder builder = {.module = program->module, .function = program->function};
    bool changed = false;
    for (uint32_t i = 1; i < bodies.all.count; i++)
        changed |= change_body(&builder, bodies.all.items[i], fields);
    return changed;
}
