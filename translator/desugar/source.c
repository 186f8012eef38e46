#include "desugar/source.h"

#include <string.h>

#include "ir/verify.h"

/* The undefined functions that have been declared here, by name. */
typedef Table Intrinsics;

static IrValue *append_as_it_is(IrBuilder *builder, const IrValue *shape)
{
    IrValue *instruction = ir_value_create(builder->module, shape);
    ir_verify_types(builder->module, instruction);
    ir_block_append(builder->block, instruction);
    return instruction;
}

IrBuilder source_builder(IrModule *module)
{
    return (IrBuilder){.module = module, .lower = append_as_it_is, .state = NEW(module->arena, Intrinsics)};
}

static IrValue *convert(IrBuilder *builder, IrOp op, IrValue *value, IrType *type)
{
    return value->type == type ? value
                               : ir_emit(builder, (IrValue){.op = op, .type = type, IR_OPERANDS(value)});
}

IrValue *source_reinterpret(IrBuilder *builder, IrValue *value, IrType *type)
{
    bool is_from_pointer = value->type->kind == TYPE_POINTER;
    if (is_from_pointer && type->kind == TYPE_POINTER)
        return convert(builder, IR_ADDRSPACECAST, value, type);
    if (is_from_pointer)
        value = ir_to_bits(builder, value);
    if (type->kind != TYPE_POINTER)
        return convert(builder, IR_BITCAST, value, type);
    IrValue *bits = convert(builder, IR_BITCAST, value, ir_integer_type(builder->module, type->bits));
    return ir_from_bits(builder, bits, type);
}

IrValue *source_member(IrBuilder *builder, IrValue *whole, uint32_t index)
{
    if (!ir_is_composite(whole->type))
        return whole;
    return ir_emit(builder,
                   (IrValue){.op = ir_is_aggregate(whole->type) ? IR_EXTRACT_VALUE : IR_EXTRACT_ELEMENT,
                             .type = ir_member_type(whole->type, index),
                             IR_OPERANDS(whole, ir_word(builder, index))});
}

IrValue *source_compose(IrBuilder *builder, IrType *type, IrValue *const *members)
{
    if (!ir_is_composite(type))
        return members[0];
    IrOp op = ir_is_aggregate(type) ? IR_INSERT_VALUE : IR_INSERT_ELEMENT;
    IrValue *whole = ir_undefined(builder->module, type);
    for (uint32_t i = 0; i < type->count; i++)
        whole = ir_emit(
            builder, (IrValue){.op = op, .type = type, IR_OPERANDS(whole, members[i], ir_word(builder, i))});
    return whole;
}

IrType *source_pair_type(IrModule *module, IrType *first, IrType *second)
{
    return ir_type(module, (IrType){.kind = TYPE_STRUCT, .members = (IrType *[]){first, second}, .count = 2});
}

IrValue *source_offset(IrBuilder *builder, IrValue *pointer, IrValue *bytes)
{
    if (ir_is_constant(bytes, 0))
        return pointer;
    return ir_emit(builder, (IrValue){.op = IR_GEP,
                                      .type = pointer->type,
                                      .subject = builder->module->i8,
                                      IR_OPERANDS(pointer, bytes)});
}

static IrSymbol *declare(IrBuilder *builder, const char *name)
{
    IrModule *module = builder->module;
    IrSymbol *symbol =
        ir_symbol_create(module, arena_string(module->arena, name, strlen(name)), builder->position);
    symbol->is_declared = true;
    symbol->linkage = LINKAGE_INTERNAL;
    return symbol;
}

IrValue *source_address_of(IrModule *module, IrSymbol *symbol)
{
    return ir_intern(module, &(IrValue){.op = IR_SYMBOL,
                                        .type = ir_pointer_type(module, symbol->address_space),
                                        .symbol = symbol});
}

static bool has_name(const void *item, const void *key)
{
    return strcmp(((const IrSymbol *)item)->name, key) == 0;
}

static IrSymbol *intrinsic_named(IrBuilder *builder, const char *name)
{
    IrModule *module = builder->module;
    void **place = table_place(module->arena, builder->state, hash_bytes(name, strlen(name)), has_name, name);
    if (!*place) {
        IrSymbol *symbol = declare(builder, name);
        symbol->function = NEW(module->arena, IrFunction);
        symbol->function->type =
            ir_type(module, (IrType){.kind = TYPE_FUNCTION, .element = module->void_type});
        *place = symbol;
    }
    return *place;
}

static IrValue *call_if_it_fits(IrBuilder *builder, const char *name, IrValue call, IrValue *const *arguments)
{
    call.op = IR_CALL;
    call.operands = ir_values(builder, call.operand_count + 1);
    for (uint32_t i = 0; i < call.operand_count; i++)
        call.operands[i] = arguments[i];
    call.operands[call.operand_count] = source_address_of(builder->module, intrinsic_named(builder, name));
    call.operand_count++;
    return builtin_of(&call).id == BUILTIN_NONE ? NULL : ir_emit(builder, call);
}

IrValue *source_intrinsic(IrBuilder *builder, const char *name, IrType *result, uint32_t count,
                          IrValue *const *arguments)
{
    return call_if_it_fits(builder, name, (IrValue){.type = result, .operand_count = count}, arguments);
}

IrValue *source_builtin(IrBuilder *builder, Builtin builtin, IrType *result, uint32_t count,
                        IrValue *const *arguments)
{
    IrValue call = {.type = result, .operand_count = count};
    call.detail = arena_copy(builder->module->arena, &builtin, sizeof builtin);
    return call_if_it_fits(builder, BUILTIN_IN_DETAIL, call, arguments);
}

IrValue *source_apply(IrBuilder *builder, BuiltinId id, IrValue *x)
{
    return source_builtin(builder, (Builtin){.id = (uint16_t)id}, x->type, 1, &x);
}

SourceGuard source_begin_guard(IrBuilder *builder, IrValue *condition)
{
    return (SourceGuard){.otherwise = ir_begin_if(builder, condition)};
}

void source_otherwise(IrBuilder *builder, SourceGuard *guard, IrValue *result)
{
    guard->join = ir_new_block(builder);
    ir_jump(builder, guard->join, result != NULL, &result);
    builder->block = guard->otherwise;
}

static IrValue *zero_of(IrModule *module, IrType *type)
{
    return ir_is_composite(type) ? ir_intern(module, &(IrValue){.op = IR_ZERO, .type = type})
                                 : ir_zero(module, type);
}

IrValue *source_end_guard(IrBuilder *builder, SourceGuard guard, IrValue *result)
{
    if (!guard.join) {
        source_otherwise(builder, &guard, result);
        result = result ? zero_of(builder->module, result->type) : NULL;
    }
    ir_jump(builder, guard.join, result != NULL, &result);
    builder->block = guard.join;
    return result ? ir_block_add_parameter(builder->module, guard.join, result->type) : NULL;
}

IrValue **source_begin_function(IrBuilder *builder, IrFunction *function)
{
    builder->function = function;
    builder->block = ir_new_block(builder);
    for (uint32_t i = 0; i < function->type->count; i++)
        ir_block_add_parameter(builder->module, builder->block, function->type->members[i]);
    return builder->block->parameters.items;
}

void source_return(IrBuilder *builder, IrValue *result)
{
    ir_end(builder, EXIT_RETURN);
    builder->block->exit.operand = result;
}

IrValue *source_call_new(IrBuilder *builder, const char *name, IrType *result, IrValueList arguments,
                         IrFunction **callee)
{
    IrModule *module = builder->module;
    uint32_t count = arguments.count;
    IrType **types = NEW_ARRAY(module->scratch, IrType *, count);
    IrValue **operands = ir_values(builder, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = arguments.items[i];
        types[i] = operands[i]->type;
    }
    IrSymbol *symbol = declare(builder, name);
    symbol->is_in_library = true;
    *callee = symbol->function = NEW(module->arena, IrFunction);
    symbol->function->arguments = NEW_ARRAY(module->arena, IrArgument, count);
    symbol->function->type =
        ir_type(module, (IrType){.kind = TYPE_FUNCTION, .element = result, .members = types, .count = count});
    operands[count] = source_address_of(module, symbol);
    return ir_emit(
        builder, (IrValue){.op = IR_CALL, .type = result, .operands = operands, .operand_count = count + 1});
}

IrValue *source_variable(IrBuilder *builder, const char *name, IrValue *initializer, uint32_t address_space)
{
    IrSymbol *symbol = declare(builder, name);
    symbol->type = initializer->type;
    symbol->initializer = initializer;
    symbol->address_space = address_space;
    symbol->is_address_taken = true;
    return source_address_of(builder->module, symbol);
}
