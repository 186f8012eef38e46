#include "entry/wrapper.h"

#include "entry/descriptors.h"
#include "entry/named_options.h"
#include "entry/origins.h"

enum { TABLE_ALIGNMENT = 32, PACKED_ID_BITS = 10, WAVE_INDEX_SHIFT = 6 };

typedef struct Wrapper {
    IrBuilder builder;
    const Entry *entry;
    const Handles *handles;
} Wrapper;

static IrValue *system_value(IrBuilder *builder, IrSystemValue which, uint32_t axis)
{
    Builtin builtin = {.id = BUILTIN_SYSTEM_VALUE, .variant = which};
    return source_builtin(builder, builtin, builder->module->i32, 1, (IrValue *[]){ir_word(builder, axis)});
}

/* The number of waves in the group, and above that which of them this is. */
static IrValue *describe_waves(IrBuilder *builder, uint32_t width)
{
    IrValue *index = ir_word(builder, 0);
    IrValue *size = ir_word(builder, 1);
    for (uint32_t axis = 3; axis-- > 0;) {
        IrValue *extent = system_value(builder, SYSTEM_LOCAL_SIZE, axis);
        index = ir_add(builder, ir_mul(builder, index, extent), system_value(builder, SYSTEM_LOCAL_ID, axis));
        size = ir_mul(builder, size, extent);
    }
    IrValue *count = ir_with(builder, IR_UDIV, ir_with(builder, IR_ADD, size, width - 1), width);
    return ir_or(builder, ir_with(builder, IR_SHL, ir_with(builder, IR_UDIV, index, width), WAVE_INDEX_SHIFT),
                 count);
}

/* One i32 for all of a local id is how newer chips pack it. */
static IrValue *fill_role(Wrapper *wrapper, ParameterRole role, IrType *type)
{
    IrBuilder *builder = &wrapper->builder;
    if (role.kind == ROLE_WAVES)
        return describe_waves(builder, wrapper->entry->function->warp_width
                                           ? wrapper->entry->function->warp_width
                                           : WIDEST_WARP);
    if (role.axis != NO_NUMBER)
        return system_value(builder, role.value, role.axis);
    IrValue *axes[3];
    for (uint32_t axis = 0; axis < COUNT_OF(axes); axis++)
        axes[axis] = system_value(builder, role.value, axis);
    if (type->kind == TYPE_VECTOR)
        return source_compose(builder, type, axes);
    IrValue *high = ir_or(builder, ir_with(builder, IR_SHL, axes[2], PACKED_ID_BITS), axes[1]);
    return ir_or(builder, ir_with(builder, IR_SHL, high, PACKED_ID_BITS), axes[0]);
}

static IrValue *allocate(IrBuilder *builder, uint64_t size, const char *name)
{
    IrModule *module = builder->module;
    return ir_emit(builder, (IrValue){.op = IR_ALLOCA,
                                      .type = ir_pointer_type(module, 0),
                                      .subject = module->i8,
                                      .name = name,
                                      .alignment_code = ir_alignment_code(TABLE_ALIGNMENT),
                                      IR_OPERANDS(ir_word(builder, (int64_t)size))});
}

static IrValue *at_offset(IrBuilder *builder, IrValue *pointer, uint32_t offset)
{
    return source_offset(builder, pointer, ir_word(builder, offset));
}

static void store_handles(Wrapper *wrapper, uint32_t parameter, bool is_behind, IrValue *memory)
{
    IrBuilder *builder = &wrapper->builder;
    for (uint32_t i = 0; i < wrapper->handles->all.count; i++) {
        const Handle *handle = &wrapper->handles->all.items[i];
        if (handle->parameter != parameter || handle->is_behind != is_behind)
            continue;
        IrValue *descriptor = descriptor_build(builder, wrapper->entry, wrapper->handles, i + 1);
        ir_store(builder, at_offset(builder, memory, handle->offset), descriptor, sizeof(uint32_t));
    }
}

/* Where the last of its handles ends, or 0 if it has none. */
static uint32_t end_of_handles(const Wrapper *wrapper, uint32_t parameter, bool is_behind)
{
    uint32_t end = 0;
    for (uint32_t i = 0; i < wrapper->handles->all.count; i++) {
        const Handle *handle = &wrapper->handles->all.items[i];
        if (handle->parameter == parameter && handle->is_behind == is_behind)
            end = MAXIMUM(end, handle->offset + handle->size);
    }
    return end;
}

static IrValue *make_table(Wrapper *wrapper, uint32_t parameter, IrValue *given)
{
    IrBuilder *builder = &wrapper->builder;
    const Handles *handles = wrapper->handles;
    uint32_t size = end_of_handles(wrapper, parameter, true);
    for (uint32_t i = 0; i < handles->pieces.count; i++) {
        if (handles->pieces.items[i].parameter == parameter)
            size = MAXIMUM(size, handles->pieces.items[i].offset + handles->pieces.items[i].size);
    }
    IrValue *table = allocate(builder, size, given->name);
    for (uint32_t i = 0; i < handles->pieces.count; i++) {
        Piece piece = handles->pieces.items[i];
        if (piece.parameter == parameter)
            source_builtin(builder, (Builtin){.id = BUILTIN_MEMCPY}, builder->module->void_type, 3,
                           (IrValue *[]){at_offset(builder, table, piece.offset),
                                         at_offset(builder, given, piece.offset),
                                         ir_word(builder, piece.size)});
    }
    store_handles(wrapper, parameter, true, table);
    if (given->type->kind == TYPE_POINTER)
        return source_reinterpret(builder, table, given->type);
    IrType *narrow = ir_pointer_type(builder->module, ADDRESS_SPACE_NARROW_CONSTANT);
    return source_reinterpret(
        builder, given->type->bits == 32 ? source_reinterpret(builder, table, narrow) : table, given->type);
}

/* Going through memory puts the handles into a value of any type. */
static IrValue *with_handles(Wrapper *wrapper, uint32_t parameter, IrValue *given)
{
    IrBuilder *builder = &wrapper->builder;
    IrValue *copy =
        allocate(builder, MAXIMUM(given->type->size, end_of_handles(wrapper, parameter, false)), given->name);
    ir_store(builder, copy, given, TABLE_ALIGNMENT);
    store_handles(wrapper, parameter, false, copy);
    return ir_load(builder, given->type, copy, TABLE_ALIGNMENT);
}

static IrValue *as_handle(Wrapper *wrapper, const Resource *resource, IrType *type)
{
    IrBuilder *builder = &wrapper->builder;
    uint32_t number = 1;
    while (wrapper->entry->handles.items[number - 1] != resource)
        number++;
    if (type->store_size >= DESCRIPTOR_BYTES &&
        type->store_size == wrapper->handles->all.items[number - 1].size)
        return source_reinterpret(builder,
                                  descriptor_build(builder, wrapper->entry, wrapper->handles, number), type);
    return source_reinterpret(builder,
                              ir_resize(builder, ir_word(builder, number), ir_total_bits(type), false), type);
}

static IrValue *make_argument(Wrapper *wrapper, uint32_t index, IrValue *given)
{
    const Entry *entry = wrapper->entry;
    const EntryParameter *parameter = &entry->parameters[index];
    IrType *type = entry->function->type->members[index];
    if (parameter->is_supplied)
        return parameter->resource ? as_handle(wrapper, parameter->resource, type)
                                   : fill_role(wrapper, options_role_of(entry, index), type);
    if (wrapper->handles->is_opencl_sampler[index])
        return ir_emit(&wrapper->builder, (IrValue){.op = IR_INTTOPTR, .type = type, IR_OPERANDS(given)});
    if (origin_copied_type(entry, index)) {
        store_handles(wrapper, index, true, given);
        return given;
    }
    if (end_of_handles(wrapper, index, true))
        return make_table(wrapper, index, given);
    return end_of_handles(wrapper, index, false) ? with_handles(wrapper, index, given) : given;
}

static IrSymbol *copy_function(IrModule *module, const IrSymbol *original)
{
    IrSymbol *symbol = ir_symbol_create(module, original->name, original->position);
    symbol->is_declared = true;
    symbol->linkage = LINKAGE_INTERNAL;
    symbol->address_space = original->address_space;
    symbol->function = arena_copy(module->arena, original->function, sizeof *original->function);
    return symbol;
}

static IrType *wrapper_type(const Wrapper *wrapper)
{
    IrModule *module = wrapper->entry->module;
    IrType type = *wrapper->entry->function->type;
    IrType **members = arena_copy(module->scratch, type.members, type.count * sizeof(IrType *));
    for (uint32_t i = 0; i < type.count; i++)
        members[i] = wrapper->handles->is_opencl_sampler[i] ? module->i32 : members[i];
    return ir_type(
        module,
        (IrType){.kind = TYPE_FUNCTION, .element = type.element, .members = members, .count = type.count});
}

void wrap_entry(Entry *entry, const Handles *handles)
{
    IrModule *module = entry->module;
    Wrapper wrapper = {source_builder(module), entry, handles};
    IrBuilder *builder = &wrapper.builder;
    uint32_t count = (uint32_t)entry->function->type->count;
    /* The wrapper's arguments are copies already. */
    IrSymbol *inner = copy_function(module, entry->symbol);
    inner->function->arguments = NEW_ARRAY(module->arena, IrArgument, count);
    IrSymbol *outer = copy_function(module, entry->symbol);
    outer->is_wrapper = true;
    outer->function->type = wrapper_type(&wrapper);
    outer->function->blocks = (IrBlockList){0};

    builder->position = entry->symbol->position;
    IrValue **given = source_begin_function(builder, outer->function);
    IrValue **operands = ir_values(builder, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        given[i]->name = entry->function->blocks.items[0]->parameters.items[i]->name;
        operands[i] = make_argument(&wrapper, i, given[i]);
    }
    operands[count] = source_address_of(module, inner);
    IrValue *result = ir_emit(builder, (IrValue){.op = IR_CALL,
                                                 .type = entry->function->type->element,
                                                 .operands = operands,
                                                 .operand_count = count + 1});
    source_return(builder, result->type->kind == TYPE_VOID ? NULL : result);
    entry->symbol = outer;
    entry->function = outer->function;
}
