#include "construct/builder.h"

#include "construct/fold.h"
#include "ir/flow.h"

static bool same_value(const void *item, const void *key)
{
    return ir_values_match(item, key);
}

static IrValue *emit(IrBuilder *builder, IrValue *instruction, bool exists)
{
    IrValue *result = builder->lower ? builder->lower(builder, instruction) : NULL;
    if (!result)
        result = ir_fold(builder, instruction);
    if (result)
        return result;

    void **known = NULL;
    if (builder->known_values && ir_has(instruction, OP_PURE)) {
        known = table_place(builder->module->scratch, builder->known_values, ir_value_hash(instruction),
                            same_value, instruction);
        IrValue *earlier = *known;
        if (earlier && ir_dominates(earlier->block, builder->block)) {
            earlier->flags &= instruction->flags; /* It now stands for both, so it promises what both did. */
            return earlier;
        }
    }
    result = exists ? instruction : ir_value_create(builder->module, instruction);
    ir_block_append(builder->block, result);
    if (known)
        *known = result;
    return result;
}

IrValue *ir_emit(IrBuilder *builder, IrValue shape)
{
    shape.position = builder->position;
    shape.flags |= builder->float_flags;
    shape.block = NULL;
    shape.replacement = NULL;
    if (!shape.type)
        shape.type = builder->module->void_type;
    return emit(builder, &shape, false);
}

IrValue *ir_emit_again(IrBuilder *builder, IrValue *instruction)
{
    return emit(builder, instruction, true);
}

IrValue *ir_with_first_operand(IrBuilder *builder, const IrValue *instruction, IrValue *operand)
{
    IrValue shape = *instruction;
    shape.operands =
        arena_copy(builder->module->scratch, shape.operands, shape.operand_count * sizeof(IrValue *));
    shape.operands[0] = operand;
    return ir_emit(builder, shape);
}

IrValue *ir_nothing(IrBuilder *builder)
{
    return ir_undefined(builder->module, builder->module->void_type);
}

IrValue *ir_operate(IrBuilder *builder, IrOp op, unsigned variant, uint32_t count, IrValue **operands)
{
    IrModule *module = builder->module;
    IrType *type = operands[op == IR_SELECT]->type;
    if (op == IR_ICMP || op == IR_FCMP)
        type = ir_shaped_like(module, type, module->i1);
    else if (op == IR_HIGHEST_BIT || op == IR_PTROFFSET)
        type = ir_shaped_like(module, type, module->i32);
    return ir_emit(builder, (IrValue){.op = op,
                                      .variant = (uint8_t)variant,
                                      .type = type,
                                      .operands = operands,
                                      .operand_count = count});
}

IrValue *ir_like(IrBuilder *builder, const IrValue *model, int64_t value)
{
    return ir_signed_constant(builder->module, model->type, value);
}

IrValue *ir_real_like(IrBuilder *builder, const IrValue *model, double value)
{
    return ir_float_constant(builder->module, model->type, value);
}

IrValue *ir_word(IrBuilder *builder, int64_t value)
{
    return ir_signed_constant(builder->module, builder->module->i32, value);
}

IrValue *ir_with(IrBuilder *builder, IrOp op, IrValue *x, int64_t constant)
{
    return ir_binary(builder, op, x, ir_like(builder, x, constant));
}

IrValue *ir_with_real(IrBuilder *builder, IrOp op, IrValue *x, double constant)
{
    return ir_binary(builder, op, x, ir_real_like(builder, x, constant));
}

IrValue *ir_icmp_with(IrBuilder *builder, unsigned predicate, IrValue *x, int64_t constant)
{
    return ir_icmp(builder, predicate, x, ir_like(builder, x, constant));
}

IrValue *ir_fcmp_with(IrBuilder *builder, unsigned predicate, IrValue *x, double constant)
{
    return ir_fcmp(builder, predicate, x, ir_real_like(builder, x, constant));
}

IrValue *ir_not(IrBuilder *builder, IrValue *x)
{
    return ir_with(builder, IR_XOR, x, -1);
}

IrValue *ir_negate(IrBuilder *builder, IrValue *x)
{
    return ir_sub(builder, ir_like(builder, x, 0), x);
}

IrValue *ir_cast(IrBuilder *builder, IrOp op, IrValue *x, IrType *scalar)
{
    IrType *type = ir_shaped_like(builder->module, x->type, scalar);
    return type == x->type ? x : ir_emit(builder, (IrValue){.op = op, .type = type, IR_OPERANDS(x)});
}

IrValue *ir_resize(IrBuilder *builder, IrValue *x, uint32_t bits, bool is_signed)
{
    IrOp op = bits < ir_scalar_bits(x->type) ? IR_TRUNC : is_signed ? IR_SEXT : IR_ZEXT;
    return ir_cast(builder, op, x, ir_integer_type(builder->module, bits));
}

IrValue *ir_resize_float(IrBuilder *builder, IrValue *x, uint32_t bits)
{
    return ir_cast(builder, bits < ir_scalar_bits(x->type) ? IR_FPTRUNC : IR_FPEXT, x,
                   ir_float_type(builder->module, bits));
}

IrValue *ir_to_bits(IrBuilder *builder, IrValue *x)
{
    IrOp op = ir_scalar_kind(x->type) == TYPE_POINTER ? IR_PTRTOINT : IR_BITCAST;
    return ir_cast(builder, op, x, ir_integer_type(builder->module, ir_scalar_bits(x->type)));
}

IrValue *ir_from_bits(IrBuilder *builder, IrValue *bits, IrType *scalar)
{
    return ir_cast(builder, scalar->kind == TYPE_POINTER ? IR_INTTOPTR : IR_BITCAST, bits, scalar);
}

IrValue *ir_extract(IrBuilder *builder, IrValue *composite, uint64_t index)
{
    IrType *type = ir_member_type(composite->type, index);
    return ir_emit(builder, (IrValue){.op = IR_EXTRACT, .type = type, .bits = index, IR_OPERANDS(composite)});
}

IrValue *ir_compose(IrBuilder *builder, IrType *type, IrValue **members)
{
    return ir_emit(
        builder,
        (IrValue){.op = IR_COMPOSE, .type = type, .operands = members, .operand_count = type->count});
}

IrValue *ir_lane(IrBuilder *builder, IrValue *x, uint32_t lane)
{
    return x->type->kind == TYPE_VECTOR ? ir_extract(builder, x, lane) : x;
}

IrValue *ir_from_lanes(IrBuilder *builder, IrType *type, IrValue **lanes)
{
    return type->kind == TYPE_VECTOR ? ir_compose(builder, type, lanes) : lanes[0];
}

IrValue *ir_broadcast(IrBuilder *builder, IrValue *x, const IrType *shape)
{
    if (shape->kind != TYPE_VECTOR || x->type->kind == TYPE_VECTOR)
        return x;
    IrValue **lanes = ir_values(builder, shape->count);
    for (uint64_t i = 0; i < shape->count; i++)
        lanes[i] = x;
    return ir_compose(builder, ir_shaped_like(builder->module, shape, x->type), lanes);
}

IrValue *ir_by_members(IrBuilder *builder, const IrValue *operation)
{
    IrValue **members = ir_values(builder, operation->type->count);
    for (uint64_t i = 0; i < operation->type->count; i++) {
        IrValue *operands[3];
        for (uint32_t j = 0; j < operation->operand_count; j++) {
            IrValue *whole = operation->operands[j];
            operands[j] = ir_is_composite(whole->type) ? ir_extract(builder, whole, i) : whole;
        }
        IrValue shape = *operation;
        shape.type = ir_member_type(operation->type, i);
        shape.operands = operands;
        shape.name = NULL;
        members[i] = ir_emit(builder, shape);
    }
    return ir_compose(builder, operation->type, members);
}

IrValue *ir_repack(IrBuilder *builder, IrValue *x, IrType *type)
{
    return ir_emit(builder, (IrValue){.op = IR_REPACK, .type = type, IR_OPERANDS(x)});
}

IrValue **ir_values(IrBuilder *builder, size_t count)
{
    return NEW_ARRAY(builder->module->scratch, IrValue *, count);
}

IrValue *ir_offset(IrBuilder *builder, IrValue *pointer, int64_t bytes)
{
    IrValue *index = ir_signed_constant(builder->module, builder->module->i64, bytes);
    return ir_index(builder, pointer, ir_broadcast(builder, index, pointer->type), 1);
}

IrValue *ir_index(IrBuilder *builder, IrValue *pointer, IrValue *index, uint64_t stride)
{
    return ir_emit(
        builder,
        (IrValue){.op = IR_PTRADD, .type = pointer->type, .bits = stride, IR_OPERANDS(pointer, index)});
}

IrValue *ir_load(IrBuilder *builder, IrType *type, IrValue *pointer, uint32_t alignment)
{
    return ir_emit(builder, (IrValue){.op = IR_LOAD,
                                      .type = type,
                                      .alignment_code = ir_alignment_code(alignment),
                                      IR_OPERANDS(pointer)});
}

void ir_store(IrBuilder *builder, IrValue *pointer, IrValue *value, uint32_t alignment)
{
    ir_emit(builder, (IrValue){.op = IR_STORE,
                               .alignment_code = ir_alignment_code(alignment),
                               IR_OPERANDS(pointer, value)});
}

IrValue *ir_get(IrBuilder *builder, IrVariable *variable)
{
    return ir_emit(builder, (IrValue){.op = IR_GET, .type = variable->type, .variable = variable});
}

void ir_set(IrBuilder *builder, IrVariable *variable, IrValue *value)
{
    ir_emit(builder, (IrValue){.op = IR_SET, .variable = variable, IR_OPERANDS(value)});
}

IrValue *ir_system_value(IrBuilder *builder, IrSystemValue which, unsigned axis)
{
    uint32_t required = builder->function->local_size[axis];
    if (which == SYSTEM_LOCAL_SIZE && required)
        return ir_word(builder, required);
    return ir_emit(
        builder,
        (IrValue){.op = IR_SYSTEM_VALUE, .variant = which, .bits = axis, .type = builder->module->i32});
}

IrValue *ir_specialized(IrBuilder *builder, const IrSpecialization *constant)
{
    return ir_emit(builder,
                   (IrValue){.op = IR_SPECIALIZED, .type = builder->module->i32, .detail = constant});
}

IrValue *ir_linear_id(IrBuilder *builder, IrSystemValue id)
{
    IrSystemValue size = id == SYSTEM_GLOBAL_ID ? SYSTEM_GLOBAL_SIZE : SYSTEM_LOCAL_SIZE;
    IrValue *sum = ir_system_value(builder, id, 2);
    for (unsigned axis = 2; axis-- > 0;)
        sum = ir_add(builder, ir_mul(builder, sum, ir_system_value(builder, size, axis)),
                     ir_system_value(builder, id, axis));
    return sum;
}

IrValue *ir_group_size(IrBuilder *builder)
{
    IrValue *product = ir_word(builder, 1);
    for (unsigned axis = 0; axis < 3; axis++)
        product = ir_mul(builder, product, ir_system_value(builder, SYSTEM_LOCAL_SIZE, axis));
    return product;
}

IrValue *ir_is_in_dispatch(IrBuilder *builder)
{
    return ir_icmp(builder, IR_LT, ir_system_value(builder, SYSTEM_GLOBAL_ID, 0),
                   ir_system_value(builder, SYSTEM_GLOBAL_SIZE, 0));
}
