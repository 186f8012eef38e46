/* The code around the entry function: it reads the parameters from their resources and stores the result. */
#include "expand/expand.h"

#include <string.h>

#include "expand/expander.h"

enum { LONGEST_REBASED_CHAIN = 8, RESOURCE_ALIGNMENT = 16 };

IrValue *expand_resource(Expander *expander, const Resource *resource)
{
    IrObject **object = &expander->resource_objects[resource - expander->entry->interface.resources];
    if (!*object) {
        IrObject shape = {.storage = STORAGE_RESOURCE,
                          .name = resource->name,
                          .size = resource->size,
                          .resource = resource,
                          .position = expander->entry->symbol->position};
        shape.no_alias = resource->kind != RESOURCE_BUFFER ||
                         (resource->parameter != NO_NUMBER &&
                          expander->entry->function->arguments[resource->parameter].no_alias);
        *object = ir_object_create(expander->module, shape);
    }
    return ir_object_address(expander->module, *object, NULL);
}

/* This invocation's part of a resource. */
IrValue *expand_record(Expander *expander, const Resource *resource)
{
    IrBuilder *builder = &expander->builder;
    if (expander->entry->interface.stage != STAGE_COMPUTE) {
        expand_refusal(expander, builder->module->void_type,
                       "stream output and return values are supported only in the compute stage");
        return expand_resource(expander, resource);
    }
    return ir_index(builder, expand_resource(expander, resource), ir_linear_id(builder, SYSTEM_GLOBAL_ID),
                    resource->stride);
}

/* Repeats the steps that led to `pointer` on `start`, which keeps their strides in sight. */
static IrValue *rebase(IrBuilder *builder, IrValue *pointer, IrValue *start, int depth)
{
    if (pointer->op != IR_PTRADD || !depth)
        return ir_index(builder, start, ir_to_bits(builder, pointer), 1);
    return ir_index(builder, rebase(builder, pointer->operands[0], start, depth - 1), pointer->operands[1],
                    pointer->bits);
}

IrValue *expand_address(Expander *expander, IrValue *pointer)
{
    int buffer = ir_constant_buffer_of(pointer->type);
    if (buffer < 0)
        return pointer;
    const Resource *resource =
        interface_at_binding(&expander->entry->interface, BINDING_CONSTANTS + (uint32_t)buffer);
    return rebase(&expander->builder, pointer, expand_resource(expander, resource), LONGEST_REBASED_CHAIN);
}

void expand_stop(Expander *expander)
{
    ir_jump(&expander->builder, expander->end, 0, NULL);
    expander->builder.block = ir_new_block(&expander->builder);
}

static IrValue *expand_parameter(Expander *expander, uint32_t index)
{
    IrBuilder *builder = &expander->builder;
    const EntryParameter *parameter = &expander->entry->parameters[index];
    IrType *type = expander->entry->function->type->members[index];
    IrType *copied = expander->entry->function->arguments[index].by_value;
    const Resource *resource = parameter->resource;
    if (parameter->is_supplied)
        return expand_stand_in(expander, type);
    if (!resource)
        return ir_reinterpret(builder, expand_input_register(expander, parameter->register_index), type);
    if (resource->kind == RESOURCE_VARYING)
        return expand_varying(expander, resource, type);
    IrValue *address = expand_resource(expander, resource);
    if (resource->kind == RESOURCE_VALUE && !copied)
        return ir_load(builder, type, address, RESOURCE_ALIGNMENT);
    if (resource->kind == RESOURCE_VALUE) {
        IrValue *copy = expand_private_object(expander, resource->name, copied, 1, copied->alignment);
        expand_copy(builder, copy, address, ir_word(builder, resource->size), RESOURCE_ALIGNMENT, false);
        address = copy;
    }
    return ir_cast(builder, IR_ADDRSPACECAST, address, type);
}

static void skip_surplus_invocations(Expander *expander)
{
    IrBuilder *builder = &expander->builder;
    IrBlock *body = ir_new_block(builder);
    ir_branch(builder, ir_is_in_dispatch(builder), body, expander->end);
    builder->block = body;
}

static IrSpecialization *make_global_offsets(IrModule *module)
{
    static const IrSpecialization offsets[] = {
        {.name = "global_offset_x"}, {.name = "global_offset_y"}, {.name = "global_offset_z"}};
    return arena_copy(module->arena, offsets, sizeof offsets);
}

IrValue *expand_global_offset(Expander *expander, unsigned axis)
{
    Program *program = expander->program;
    if (!program->global_offsets)
        program->global_offsets = make_global_offsets(program->module);
    return ir_specialized(&expander->builder, &program->global_offsets[axis]);
}

bool expand_entry(Program *program)
{
    IrModule *module = program->module;
    const Entry *entry = program->entry;
    IrFunction *function = program->function = NEW(module->arena, IrFunction);
    memcpy(function->local_size, entry->interface.local_size, sizeof function->local_size);
    Expander expander = {
        .builder = {.module = module, .function = function, .position = entry->symbol->position},
        .module = module,
        .entry = entry,
        .program = program,
        .calls = program->calls};
    program->first_value = module->value_count;
    IrBuilder *builder = &expander.builder;
    LIST_RESERVE(module->scratch, expander.copies, module->value_count);
    expander.resource_objects = NEW_ARRAY(module->scratch, IrObject *, entry->interface.resource_count);
    builder->block = ir_new_block(builder);
    expander.end = ir_new_block(builder);
    if (entry->interface.partial_groups)
        skip_surplus_invocations(&expander);

    IrValue **arguments = ir_values(builder, entry->function->type->count);
    for (uint32_t i = 0; i < entry->function->type->count; i++)
        arguments[i] = expand_parameter(&expander, i);
    expand_begin_exports(&expander);
    IrValue *result = expand_invocation(&expander, entry->symbol, arguments,
                                        entry->function->blocks.items[0]->parameters.items);
    expand_finish_exports(&expander);
    if (result->type->kind != TYPE_VOID) {
        IrValue *record = expand_record(&expander, interface_at_binding(&entry->interface, BINDING_RETURN));
        ir_store(builder, record, result, result->type->alignment);
    }
    ir_jump(builder, expander.end, 0, NULL);
    builder->block = expander.end;
    ir_end(builder, EXIT_RETURN);
    expand_instances(&expander);
    return true;
}
