/* What LLVM's constants become, and the types that operations take from their operands. */
#include "desugar/desugar.h"
#include "reader/input.h"
#include "support/text.h"

IrValue *input_finish_value(Input *input, IrValue shape, uint32_t base)
{
    shape.operand_count = input->stack.count - base;
    if (shape.operand_count != input->stack.count - base)
        fail_at(input->module->context, shape.position, "this has too many operands");
    shape.operands = shape.operand_count ? input->stack.items + base : NULL;
    input->stack.count = base;
    return ir_value_create(input->module, &shape);
}

IrType *input_push_member_index(Input *input, const IrType *whole, uint64_t index, Position position)
{
    IrModule *module = input->module;
    if (!ir_is_aggregate(whole) || index >= whole->count || index > UINT32_MAX)
        fail_at(module->context, position, "%s has no such member", ir_type_name(module->scratch, whole));
    input_push(input, ir_constant(module, module->i32, index));
    return ir_member_type(whole, index);
}

IrType *input_exchange_type(Input *input, IrType *value)
{
    IrType *members[] = {value, input->module->i1};
    return ir_type(input->module, (IrType){.kind = TYPE_STRUCT, .members = members, .count = 2});
}

/* One vector among the indices makes a vector of addresses. */
static IrType *address_type(IrModule *module, const IrValue *address)
{
    IrType *type = address->operands[0]->type;
    for (uint32_t i = 1; i < address->operand_count && type->kind == TYPE_POINTER; i++)
        type = ir_shaped_like(module, address->operands[i]->type, type);
    return type;
}

static IrType *vector_operation_type(IrModule *module, const IrValue *operation)
{
    IrType *vector = operation->operands[0]->type;
    const IrType *last = operation->operands[operation->operand_count - 1]->type;
    if (vector->kind == TYPE_FOREIGN)
        return vector;
    if (vector->kind != TYPE_VECTOR || (operation->op == IR_SHUFFLE && last->kind != TYPE_VECTOR))
        fail_at(module->context, operation->position, "'%s' needs a vector", ir_ops[operation->op].text);
    if (operation->op == IR_SHUFFLE)
        return ir_shaped_like(module, last, vector->element);
    return operation->op == IR_INSERT_ELEMENT ? vector : vector->element;
}

static IrType *aggregate_operation_type(IrModule *module, const IrValue *operation)
{
    bool inserts = operation->op == IR_INSERT_VALUE;
    IrType *member = operation->operands[0]->type;
    for (uint32_t i = 1 + inserts; i < operation->operand_count; i++)
        member = ir_member_type(member, operation->operands[i]->bits);
    if (inserts && operation->operands[1]->type != member)
        fail_at(module->context, operation->position, "this member has the type %s",
                ir_type_name(module->scratch, member));
    return inserts ? operation->operands[0]->type : member;
}

static IrType *result_type(IrModule *module, const IrValue *operation)
{
    switch (operation->op) {
    case IR_STORE:
    case IR_FENCE: return module->void_type;
    case IR_ICMP:
    case IR_FCMP: return ir_shaped_like(module, operation->operands[0]->type, module->i1);
    case IR_SELECT:
    case IR_ATOMIC:
    case IR_CMPXCHG: return operation->operands[1]->type;
    case IR_GEP: return address_type(module, operation);
    case IR_EXTRACT_ELEMENT:
    case IR_INSERT_ELEMENT:
    case IR_SHUFFLE: return vector_operation_type(module, operation);
    case IR_EXTRACT_VALUE:
    case IR_INSERT_VALUE: return aggregate_operation_type(module, operation);
    default: return operation->operands[0]->type;
    }
}

/* Before 3.4 a bitcast could do so. */
static bool changes_address_space(const IrValue *cast)
{
    const IrType *from = cast->operands[0]->type;
    return from != cast->type && ir_scalar_kind(from) == TYPE_POINTER &&
           ir_scalar_kind(cast->type) == TYPE_POINTER;
}

IrValue *input_finish_operation(Input *input, IrValue shape, uint32_t base)
{
    IrValue *operation = input_finish_value(input, shape, base);
    if (!operation->type)
        operation->type = result_type(input->module, operation);
    if (operation->op == IR_BITCAST && changes_address_space(operation))
        operation->op = IR_ADDRSPACECAST;
    if (operation->op == IR_CALL &&
        operation->operands[operation->operand_count - 1]->type->kind != TYPE_POINTER)
        fail_at(input->module->context, operation->position, "only a pointer can be called");
    return operation;
}

void input_fail_on_type(Input *input, Position position, const IrType *type)
{
    fail_at(input->module->context, position, "this is not a value of type %s",
            ir_type_name(input->module->scratch, type));
}

IrValue *input_zero(Input *input, IrType *type)
{
    if (ir_is_composite(type) || input_is_foreign_number(type))
        return ir_intern(input->module, &(IrValue){.op = IR_ZERO, .type = type});
    return ir_zero(input->module, type);
}

static IrValue *refusal(Input *input, IrType *type, Position position, const char *reason)
{
    return ir_value_create(
        input->module, &(IrValue){.op = IR_UNSUPPORTED, .type = type, .position = position, .text = reason});
}

IrValue *input_splat(Input *input, IrType *type, IrValue *lane, Position position)
{
    if (type->kind == TYPE_FOREIGN || ir_lane_count(type) > LIMIT_VECTOR_LANES)
        return refusal(input, type, position, "a scalable or overlong vector is not supported");
    if (type->kind != TYPE_VECTOR || lane->type != type->element)
        input_fail_on_type(input, position, type);
    uint32_t base = input->stack.count;
    for (uint64_t i = 0; i < type->count; i++)
        input_push(input, lane);
    return input_finish_value(input, (IrValue){.op = IR_COMPOSE, .type = type, .position = position}, base);
}

IrValue *input_assembly(Input *input, IrType *type, const char *text, const char *constraints,
                        bool is_volatile)
{
    Assembly *assembly = NEW(input->module->arena, Assembly);
    *assembly = (Assembly){text, constraints, is_volatile};
    return ir_value_create(
        input->module,
        &(IrValue){.op = IR_UNSUPPORTED, .variant = CALLEE_IS_ASSEMBLY, .type = type, .detail = assembly});
}

IrValue *input_unsupported(Input *input, IrType *type, Position position, const char *word)
{
    return refusal(input, type, position, text_format(input->module->arena, "'%s' is not supported", word));
}

IrValue *input_foreign_number(Input *input, IrType *type, IrValue *literal, Position position)
{
    IrModule *module = input->module;
    IrValue shape = {.op = IR_UNSUPPORTED,
                     .type = type,
                     .position = position,
                     .operands = &literal,
                     .operand_count = literal != NULL};
    shape.text =
        text_format(module->arena, "the type %s is not supported", ir_type_name(module->scratch, type));
    return ir_value_create(module, &shape);
}
