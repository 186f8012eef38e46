/* Lays out an entry's resources by the rules of docs/interface.md. */
#include "entry/entry.h"

#include <string.h>

#include "entry/handle_resources.h"
#include "entry/named_options.h"
#include "entry/ordering.h"
#include "entry/origins.h"
#include "entry/survey.h"
#include "entry/warps.h"
#include "entry/wrapper.h"
#include "ir/memory.h"
#include "support/number.h"
#include "support/text.h"

enum { DEFAULT_INVOCATIONS = 64, LARGEST_ARGUMENT_BLOCK = 65536 };

typedef struct Describer {
    Entry *entry;
    Survey *survey;
    IrModule *module;
    Handles handles;
    bool needs_wrapper;
    uint32_t buffer_count, register_count;
} Describer;

static Resource *add_resource(Describer *describer, ResourceKind kind, const char *name, uint32_t binding)
{
    Interface *interface = &describer->entry->interface;
    Resource *resource = &interface->resources[interface->resource_count++];
    *resource = resource_create(kind, name, binding);
    return resource;
}

static Element element_of(const IrType *type)
{
    while (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY)
        type = type->element;
    bool is_number = type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT;
    return is_number ? element_with_size(type->store_size, type->kind == TYPE_FLOAT) : ELEMENT_UNKNOWN;
}

static Resource *add_local(Describer *describer, const char *name)
{
    Resource *resource = add_resource(describer, RESOURCE_LOCAL, name, NO_NUMBER);
    resource->specialization = SPECIALIZATION_FIRST_LISTED + describer->entry->local_count++;
    describer->survey->sees_groups = true;
    return resource;
}

static bool holds_pointer(const IrType *type)
{
    for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++) {
        if (type->members[i]->size && holds_pointer(type->members[i]))
            return true;
    }
    return type->element ? holds_pointer(type->element)
                         : type->kind == TYPE_POINTER && ir_constant_buffer_of(type) < 0;
}

static Resource *add_value(Describer *describer, const char *name, const IrType *type)
{
    uint32_t *bytes = &describer->entry->interface.argument_bytes;
    Resource *resource = add_resource(describer, RESOURCE_VALUE, name, NO_NUMBER);
    resource->offset = (uint32_t)round_up(*bytes, MINIMUM(type->alignment, VEC4_BYTES));
    if (resource->offset + MAXIMUM(type->size, 1) > LARGEST_ARGUMENT_BLOCK)
        fail_at(describer->module->context, describer->entry->symbol->position,
                "the entry's value parameters pass the limit of %d bytes",
                LARGEST_ARGUMENT_BLOCK - ARGUMENT_HEADER_BYTES);
    resource->size = (uint32_t)type->store_size;
    describer->entry->has_pointer_in_value |= holds_pointer(type);
    resource->element = element_of(type);
    *bytes = resource->offset + (uint32_t)round_up(MAXIMUM(type->store_size, 1), 4);
    return resource;
}

static Resource *add_bound_parameter(Describer *describer, ResourceKind kind, const char *name)
{
    if (describer->buffer_count == BINDING_CONSTANTS)
        fail_at(describer->module->context, describer->entry->symbol->position,
                "the entry passes the limit of %d buffer and image parameters", BINDING_CONSTANTS);
    return add_resource(describer, kind, name, BINDING_PARAMETERS + describer->buffer_count++);
}

static void require_supported(const Describer *describer, const IrType *type)
{
    const char *refusal = ir_type_refusal(describer->module->scratch, type);
    if (refusal)
        fail_at(describer->module->context, describer->entry->symbol->position, "%s", refusal);
}

static Resource *describe_parameter(Describer *describer, const IrValue *parameter,
                                    const IrArgument *argument)
{
    IrType *type = parameter->type;
    bool is_per_lane = describer->entry->function->role == ROLE_SHADER && !argument->in_register;
    require_supported(describer, type);
    if (argument->by_value && !(describer->entry->is_shader && type->address_space))
        return add_value(describer, parameter->name, argument->by_value);
    if (type->kind == TYPE_POINTER && type->address_space == ADDRESS_SPACE_WORKGROUP)
        return add_local(describer, parameter->name);
    /* Old SI shaders mark their descriptor tables `byval` only to put the pointer in scalar registers. */
    if (type->kind == TYPE_POINTER && ir_constant_buffer_of(type) < 0)
        return add_bound_parameter(describer, RESOURCE_BUFFER, parameter->name);
    if (!is_per_lane)
        return add_value(describer, parameter->name, type);
    Resource *resource = add_bound_parameter(describer, RESOURCE_VARYING, parameter->name);
    resource->stride = (uint32_t)type->size;
    resource->element = element_of(type);
    return resource;
}

static Resource *describe_handle(Describer *describer, const char *name, const Handle *handle)
{
    Resource *resource = add_bound_parameter(describer, handle->facts.kind, name);
    uint32_t binding = resource->binding;
    *resource = handle->facts;
    resource->name = name;
    resource->binding = binding;
    return resource;
}

static EntryParameter describe_any_parameter(Describer *describer, const IrValue *parameter, uint32_t index)
{
    const Entry *entry = describer->entry;
    const IrArgument *argument = &entry->function->arguments[index];
    const Handle *handle = handle_of_parameter(entry, &describer->handles, index);
    RoleKind role = options_role_of(entry, index).kind;
    if (handle)
        return (EntryParameter){describe_handle(describer, parameter->name, handle), .is_supplied = true};
    if (role == ROLE_SYSTEM_VALUE || role == ROLE_WAVES)
        return (EntryParameter){.is_supplied = true};
    if (describer->handles.is_opencl_sampler[index])
        return (EntryParameter){.resource = add_value(describer, parameter->name, describer->module->i32)};
    if (entry->is_shader && argument->in_register &&
        shader_is_register(describer->module, parameter->type, describer->survey->is_r600))
        return (EntryParameter){.register_index = describer->register_count++};
    return (EntryParameter){.resource = describe_parameter(describer, parameter, argument)};
}

static void describe_parameters(Describer *describer)
{
    Entry *entry = describer->entry;
    const IrValueList *parameters = &entry->function->blocks.items[0]->parameters;
    entry->parameters = NEW_ARRAY(describer->module->arena, EntryParameter, parameters->count);
    for (uint32_t i = 0; i < parameters->count; i++) {
        entry->parameters[i] = describe_any_parameter(describer, parameters->items[i], i);
        if (entry->parameters[i].resource)
            entry->parameters[i].resource->parameter = i;
        describer->needs_wrapper |=
            entry->parameters[i].is_supplied || describer->handles.is_opencl_sampler[i];
    }
    if (describer->register_count > REGISTER_COUNT)
        fail_at(describer->module->context, entry->symbol->position, "a shader has at most %d registers",
                REGISTER_COUNT);
    if (entry->dynamic_shared)
        add_local(describer, entry->dynamic_shared->name);
}

static void add_float_records(Describer *describer, ResourceKind kind, const char *name, uint32_t binding,
                              uint32_t stride)
{
    if (!stride)
        return;
    Resource *resource = add_resource(describer, kind, name, binding);
    resource->stride = stride;
    resource->element = ELEMENT_F32;
}

static void describe_shader_records(Describer *describer)
{
    Entry *entry = describer->entry;
    Arena *arena = describer->module->arena;
    const Survey *survey = describer->survey;
    for (uint32_t i = 0; i < COUNT_OF(survey->exports) * REGISTER_COUNT; i++) {
        ExportTarget target = {i / REGISTER_COUNT, i % REGISTER_COUNT};
        if (survey->exports[target.kind][target.index])
            LIST_PUSH(arena, entry->exports, target);
    }
    add_float_records(describer, RESOURCE_INPUT, "input", BINDING_INPUT,
                      VEC4_BYTES * MAXIMUM(describer->register_count, survey->register_count));
    add_float_records(describer, RESOURCE_OUTPUT, "output", BINDING_OUTPUT,
                      VEC4_BYTES * entry->exports.count);
    for (uint32_t i = 0; i < STREAM_COUNT; i++)
        add_float_records(describer, RESOURCE_STREAM, text_format(arena, "stream%u", i), BINDING_STREAMS + i,
                          survey->stream_strides[i]);
}

/* A constant buffer that is not in the first table answers to TABLE.OFFSET too. */
static void name_later_table(const Describer *describer, Resource *constants, uint32_t number)
{
    const IrValue *const *tables = describer->survey->constant_tables;
    uint32_t own = entry_parameter_number(describer->entry, tables[number]);
    for (uint32_t i = 0; own != NO_NUMBER && i < CONSTANT_BUFFER_COUNT; i++) {
        if (entry_parameter_number(describer->entry, tables[i]) < own) {
            constants->table = own;
            constants->offset = VEC4_BYTES * number;
        }
    }
}

static void describe_constants_and_textures(Describer *describer)
{
    Arena *arena = describer->module->arena;
    const Survey *survey = describer->survey;
    for (uint32_t i = 0; i < CONSTANT_BUFFER_COUNT; i++) {
        if (survey->constant_buffers[i]) {
            Resource *resource = add_resource(describer, RESOURCE_CONSTANTS, text_format(arena, "cb%u", i),
                                              BINDING_CONSTANTS + i);
            resource->size = CONSTANT_BUFFER_BYTES;
            resource->element = ELEMENT_F32;
            resource->descriptor = entry_parameter_number(describer->entry, survey->constant_descriptors[i]);
            name_later_table(describer, resource, i);
        }
    }
    for (uint32_t i = 0; i < TEXTURE_COUNT; i++) {
        if (survey->textures[i].shape) {
            Resource *resource = add_resource(describer, RESOURCE_TEXTURE, text_format(arena, "tex%u", i),
                                              BINDING_TEXTURES + i);
            resource->shape = survey->textures[i].shape;
            resource->compares = survey->textures[i].compares;
            FormatOption option = options_format_of(arena->context, describer->entry->options.formats,
                                                    &describer->entry->interface, resource);
            resource->texel_type = resource->compares ? TEXEL_FLOAT : format_texel_type(option.format);
        }
    }
}

/* Of two files' internal variables with one name, the host can reach only the first. */
static void describe_variables(Describer *describer)
{
    Entry *entry = describer->entry;
    for (uint32_t i = 0; i < entry->variables.count; i++) {
        IrSymbol *symbol = entry->variables.items[i];
        if (!ir_is_host_variable(symbol) || interface_find_variable(&entry->interface, symbol->name))
            continue;
        Resource *resource = add_resource(describer, RESOURCE_VARIABLE, symbol->name, NO_NUMBER);
        resource->size = ir_object_size(describer->module, symbol->type, 1, symbol->position);
        resource->element = element_of(symbol->type);
        resource->holds_addresses = ir_starts_with_address(symbol);
        LIST_PUSH(describer->module->arena, entry->host_variables, ((EntryVariable){symbol, resource}));
    }
}

static void describe_resources(Describer *describer, size_t spare)
{
    Interface *interface = &describer->entry->interface;
    const IrType *signature = describer->entry->function->type;
    size_t most = signature->count + CONSTANT_BUFFER_COUNT + (BINDING_TEXTURES - BINDING_INPUT) +
                  describer->entry->variables.count + describer->handles.all.count;
    for (uint32_t i = 0; i < TEXTURE_COUNT; i++)
        most += describer->survey->textures[i].shape != TEXTURE_NONE;
    interface->resources = NEW_ARRAY(describer->module->arena, Resource, most + spare);

    describe_parameters(describer);
    describe_constants_and_textures(describer);
    describe_handles(describer->entry, &describer->handles, describer->survey->handle_calls);
    describe_shader_records(describer);
    if (signature->element->kind != TYPE_VOID) {
        require_supported(describer, signature->element);
        Resource *resource = add_resource(describer, RESOURCE_RETURN, "return", BINDING_RETURN);
        resource->stride = (uint32_t)signature->element->size;
        resource->element = element_of(signature->element);
    }
    describe_variables(describer);
    if (interface->argument_bytes > PUSH_CONSTANT_BYTES)
        add_resource(describer, RESOURCE_ARGUMENTS, "arguments", BINDING_ARGUMENTS)->size =
            interface->argument_bytes;
    add_resource(describer, RESOURCE_GLOBALS, "globals", BINDING_GLOBALS);
    add_resource(describer, RESOURCE_SCRATCH, "scratch", BINDING_SCRATCH);
    add_resource(describer, RESOURCE_STATUS, "status", BINDING_STATUS)->size = sizeof(uint32_t);
    add_resource(describer, RESOURCE_REPORTS, "reports", BINDING_REPORTS);
}

/* The wrapper may read ids. */
static void add_wrapper(Describer *describer)
{
    bool sees_groups = describer->survey->sees_groups;
    wrap_entry(describer->entry, &describer->handles);
    describer->survey = survey_entry(describer->entry);
    describer->survey->sees_groups |= sees_groups;
}

Entry *entry_describe_with_room(IrModule *module, IrSymbol *symbol, const ll2spv_options *options,
                                size_t spare)
{
    Entry *entry = NEW(module->arena, Entry);
    entry->module = module;
    entry->options = *options;
    entry->symbol = symbol;
    entry->original = entry->function = entry->symbol->function;
    entry->is_shader = entry->function->role == ROLE_SHADER;

    Interface *interface = &entry->interface;
    *interface = (Interface){.name = entry->symbol->name,
                             .stage = (Stage)entry->options.stage,
                             .descriptor_set = entry->options.descriptor_set,
                             .argument_bytes = ARGUMENT_HEADER_BYTES,
                             .fence_specialization = NO_NUMBER,
                             .offset_specialization = NO_NUMBER};
    Describer describer = {.entry = entry, .survey = survey_entry(entry), .module = module};
    describer.handles = handles_find(entry, describer.survey->handle_calls);
    describe_resources(&describer, spare);
    options_check_names(entry);
    if (describer.needs_wrapper || describer.handles.all.count)
        add_wrapper(&describer);
    describe_warps(entry, describer.survey);
    entry->needs_ordering = ordering_can_matter(entry);
    if (interface->stage == STAGE_COMPUTE) {
        memcpy(interface->local_size, entry->function->local_size, sizeof interface->local_size);
        interface->group_invocations = entry->is_shader && options->parameters && describer.needs_wrapper
                                           ? entry->function->group_invocations
                                           : 0;
        interface->default_global = entry->is_shader || describer.survey->reads_id ? DEFAULT_INVOCATIONS : 1;
        interface->partial_groups = !describer.survey->sees_groups;
    } else if (describer.survey->reads_id || describer.survey->sees_groups) {
        Position position = describer.survey->first_kernel_feature;
        fail_at(module->context, position ? position : entry->symbol->position,
                "work-item ids, barriers, warp operations and work-group memory are supported only in the "
                "compute stage");
    }
    arena_reset(module->scratch);
    return entry;
}

Entry *entry_describe(IrModule *module, IrSymbol *symbol, const ll2spv_options *options)
{
    return entry_describe_with_room(module, symbol, options, 0);
}

uint32_t entry_parameter_number(const Entry *entry, const IrValue *value)
{
    const IrValueList *parameters = &entry->original->blocks.items[0]->parameters;
    for (uint32_t i = 0; i < parameters->count; i++) {
        if (parameters->items[i] == value)
            return i;
    }
    return NO_NUMBER;
}

uint32_t entry_export_slot(const Entry *entry, ExportTarget target)
{
    uint32_t slot = 0;
    while (entry->exports.items[slot].kind != target.kind || entry->exports.items[slot].index != target.index)
        slot++;
    return slot;
}

Resource *entry_dynamic_shared(const Entry *entry)
{
    Resource *resource = entry->interface.resources;
    while (resource->kind != RESOURCE_LOCAL || resource->parameter != NO_NUMBER)
        resource++;
    return resource;
}
