/* An instruction's operands. A register only has a width, so it holds a value of the type that was last put
 * there, and each reader casts that. A pointer or a float that is only moved stays one. */
#include <string.h>

#include "ptx/instruction.h"
#include "support/number.h"
#include "support/text.h"

enum { RESERVED_BYTES = 288 };

static _Noreturn void fail_on_operands(const Ptx *ptx)
{
    fail_at(ptx->module->context, ptx->builder->position,
            "the PTX instruction %s is not supported with these operands", ptx->statement->spelling);
}

bool ptx_has_next(const Ptx *ptx)
{
    return ptx->operands_taken < ptx->statement->operands.count;
}

PtxOperand *ptx_next(Ptx *ptx)
{
    if (!ptx_has_next(ptx))
        fail_on_operands(ptx);
    return &ptx->statement->operands.items[ptx->operands_taken++];
}

const PtxOperand *ptx_first_of(const PtxOperand *operand)
{
    return operand->kind == PTX_PAIR ? &operand->items.items[0] : operand;
}

const PtxOperand *ptx_second_of(const PtxOperand *operand)
{
    return operand->kind == PTX_PAIR ? &operand->items.items[1] : NULL;
}

static IrValue *place_of(Ptx *ptx, PtxRegister *variable)
{
    if (!variable->place)
        variable->place = source_variable(
            ptx->builder, text_format(ptx->module->scratch, "ptx.%s", variable->name),
            ir_undefined(ptx->builder->module, ir_integer_type(ptx->module, variable->bits)), 0);
    return variable->place;
}

IrValue *ptx_get(Ptx *ptx, PtxRegister *source)
{
    IrType *type = ir_integer_type(ptx->module, source->bits);
    if (source->is_in_memory)
        return ir_load(ptx->builder, type, place_of(ptx, source), 1);
    return source->value ? source->value : ir_undefined(ptx->builder->module, type);
}

void ptx_set(Ptx *ptx, PtxRegister *target, IrValue *value)
{
    if (!target->is_in_memory) {
        target->value = value;
        return;
    }
    IrValue *bits = source_reinterpret(ptx->builder, value, ir_integer_type(ptx->module, target->bits));
    ir_store(ptx->builder, place_of(ptx, target), bits, 1);
}

/* NULL for a name that has not been declared. */
static PtxRegister *find_register(const Ptx *ptx, const PtxOperand *operand)
{
    if (operand->kind == PTX_BINDING && operand->bits < ptx->binding_count &&
        ptx->bindings[operand->bits].bits)
        return &ptx->bindings[operand->bits];
    if (operand->kind != PTX_NAME)
        fail_on_operands(ptx);
    for (uint32_t i = ptx->registers.count; i-- > 0;) {
        if (strcmp(ptx->registers.items[i]->name, operand->name) == 0)
            return ptx->registers.items[i];
    }
    return NULL;
}

static _Noreturn void fail_on_name(const Ptx *ptx, const PtxOperand *operand)
{
    fail_at(ptx->module->context, ptx->builder->position, "the PTX register %s is not %s", operand->name,
            *operand->name == '%' ? "supported" : "declared");
}

/* From sm_80 on, the driver sets aside shared memory, all zeros, for the tiles of cooperative groups. */
static IrValue *reserved_memory_offset(Ptx *ptx)
{
    IrModule *module = ptx->module;
    if (!ptx->reserved_memory) {
        IrType *type = ir_type(
            module, (IrType){.kind = TYPE_ARRAY, .element = module->i64, .count = RESERVED_BYTES / 8});
        IrValue *zeros = ir_intern(module, &(IrValue){.op = IR_ZERO, .type = type});
        ptx->reserved_memory = source_variable(ptx->builder, "ptx.reserved", zeros, ADDRESS_SPACE_WORKGROUP);
    }
    return ir_cast(ptx->builder, IR_PTRTOINT, ptx->reserved_memory, module->i32);
}

/* %lanemask_lt is llvm.nvvm.read.ptx.sreg.lanemask.lt. */
static IrValue *read_special_register(Ptx *ptx, const PtxOperand *operand)
{
    if (strcmp(operand->name, "%reserved_smem_offset_1") == 0)
        return reserved_memory_offset(ptx);
    Text name = {.arena = ptx->module->scratch};
    text_print(&name, "llvm.nvvm.read.ptx.sreg.");
    for (const char *at = operand->name + 1; *at; at++)
        text_append(&name, *at == '_' ? "." : at, 1);
    if (operand->suffix)
        text_print(&name, ".%s", operand->suffix);
    IrType *type = strcmp(operand->name, "%clock64") == 0 ? ptx->module->i64 : ptx->module->i32;
    IrValue *value =
        *operand->name == '%' ? source_intrinsic(ptx->builder, text_string(&name), type, 0, NULL) : NULL;
    if (!value)
        fail_on_name(ptx, operand);
    return value;
}

IrValue *ptx_read_as_it_is(Ptx *ptx, const PtxOperand *operand)
{
    PtxRegister *source = find_register(ptx, operand);
    if (source && operand->suffix)
        fail_on_operands(ptx);
    return source ? ptx_get(ptx, source) : read_special_register(ptx, operand);
}

/* An integer is the bits of a type that is too narrow to have literals. */
static IrValue *read_literal(Ptx *ptx, const PtxOperand *literal, PtxType type)
{
    uint32_t width = type.bits * type.lanes;
    IrType *bits = ir_integer_type(ptx->module, width);
    bool is_real = literal->kind == PTX_REAL;
    if (is_real && (type.lanes > 1 || type.kind == PTX_BFLOAT || width < 16 || width > 64))
        fail_on_operands(ptx);
    if (is_real && literal->width != width)
        return ir_constant(ptx->module, bits,
                           float_encode(float_decode(literal->bits, literal->width), width));
    if (!is_real && type.kind == PTX_FLOAT && type.lanes == 1 && width >= 32)
        return ir_constant(ptx->module, bits, float_encode((double)(int64_t)literal->bits, width));
    return ir_signed_constant(ptx->module, bits, width == 1 ? literal->bits != 0 : (int64_t)literal->bits);
}

static IrValue *read_any_type(Ptx *ptx, const PtxOperand *operand, PtxType type)
{
    if (operand->kind == PTX_INTEGER || operand->kind == PTX_REAL)
        return read_literal(ptx, operand, type);
    return ptx_read_as_it_is(ptx, operand);
}

static IrValue *resize(Ptx *ptx, IrValue *value, uint32_t width, bool is_signed)
{
    uint32_t own_width = ir_total_bits(value->type);
    if (own_width == width)
        return value;
    value = source_reinterpret(ptx->builder, value, ir_integer_type(ptx->module, own_width));
    return ir_resize(ptx->builder, value, width, is_signed);
}

/* A register may be wider than the type that is read from it. */
IrValue *ptx_read(Ptx *ptx, const PtxOperand *operand, PtxType type)
{
    IrValue *value = read_any_type(ptx, operand, type);
    uint32_t width = type.bits * type.lanes;
    uint32_t own_width = ir_total_bits(value->type);
    if (own_width < width || (width == 1 ? own_width != 1 : operand->is_negated))
        fail_on_operands(ptx);
    value = source_reinterpret(ptx->builder, resize(ptx, value, width, false), ptx_ir_type(ptx, type));
    return operand->is_negated ? ir_not(ptx->builder, value) : value;
}

IrValue *ptx_read_next(Ptx *ptx, PtxType type)
{
    return ptx_read(ptx, ptx_next(ptx), type);
}

/* It may be wider than the type that is written too, and then gets the value extended. */
void ptx_write(Ptx *ptx, const PtxOperand *operand, PtxType type, IrValue *value)
{
    if (operand->kind == PTX_NAME && strcmp(operand->name, "_") == 0)
        return;
    PtxRegister *target = find_register(ptx, operand);
    if (!target)
        fail_on_name(ptx, operand);
    if (target->bits < ir_total_bits(value->type) || operand->suffix || operand->is_negated)
        fail_on_operands(ptx);
    PtxWrite write = {target, resize(ptx, value, target->bits, type.kind == PTX_SIGNED)};
    LIST_PUSH(ptx->module->scratch, ptx->writes, write);
}

void ptx_write_carry(Ptx *ptx, IrValue *value)
{
    LIST_PUSH(ptx->module->scratch, ptx->writes, ((PtxWrite){&ptx->carry, value}));
}

IrValue *ptx_apply(Ptx *ptx, Builtin builtin, IrType *result, uint32_t count, IrValue *const *arguments)
{
    IrValue *call = source_builtin(ptx->builder, builtin, result, count, arguments);
    if (!call)
        ptx_refuse(ptx);
    return call;
}
