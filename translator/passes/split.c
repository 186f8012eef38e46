/* Takes apart aggregates, and the vectors that SPIR-V lacks. Each such value becomes a `compose` of its
 * members, which folding lets every user see through, and so it ends up unused. */
#include "construct/bits.h"
#include "ir/legal.h"
#include "passes/passes.h"
#include "support/number.h"

static bool must_split(const IrBuilder *builder, const IrType *type)
{
    return ir_is_composite(type) && !ir_is_native_type(builder->module->target, type);
}

bool has_composite(const IrValue *value)
{
    return ir_is_composite(value->type) ||
           (value->operand_count && ir_is_composite(value->operands[value->operand_count - 1]->type));
}

/* Lanes that are not whole bytes are packed in memory, so such a vector is accessed as one integer. */
static IrValue *access_as_integer(IrBuilder *builder, const IrValue *access, IrType *type)
{
    uint64_t bits = type->count * type->element->bits;
    if (bits > LIMIT_INTEGER_BITS)
        fail_at(builder->module->context, access->position,
                "a packed vector in memory passes the limit of %d bits", LIMIT_INTEGER_BITS);
    IrType *integer = ir_integer_type(builder->module, (uint32_t)bits);
    uint32_t alignment = ir_alignment(access, 1);
    if (access->op == IR_LOAD)
        return ir_reinterpret(builder, ir_load(builder, integer, access->operands[0], alignment), type);
    ir_store(builder, access->operands[0], ir_reinterpret(builder, access->operands[1], integer), alignment);
    return ir_nothing(builder);
}

static IrValue *split_access(IrBuilder *builder, const IrValue *access)
{
    IrType *type = ir_accessed_type(access);
    if (type->kind == TYPE_VECTOR && type->element->bits % 8)
        return access_as_integer(builder, access, type);
    if (!must_split(builder, type))
        return NULL;
    IrValue **members = ir_values(builder, type->count);
    for (uint64_t i = 0; i < type->count; i++) {
        uint64_t offset = ir_member_offset(type, i);
        uint32_t alignment = alignment_after(ir_alignment(access, 1), offset);
        IrValue *pointer = ir_offset(builder, access->operands[0], (int64_t)offset);
        if (access->op == IR_LOAD)
            members[i] = ir_load(builder, ir_member_type(type, i), pointer, alignment);
        else
            ir_store(builder, pointer, ir_extract(builder, access->operands[1], i), alignment);
    }
    return access->op == IR_LOAD ? ir_compose(builder, type, members) : ir_nothing(builder);
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    if (instruction->op == IR_LOAD || instruction->op == IR_STORE)
        return split_access(builder, instruction);
    if (!ir_has(instruction, OP_LANEWISE) || !ir_is_composite(instruction->type))
        return NULL;
    IrValue *const *operands = instruction->operands;
    bool has_rounding_mode = ir_has(instruction, OP_CAST) && instruction->variant;
    if (!ir_has(instruction, OP_VECTORS) || has_rounding_mode || must_split(builder, instruction->type) ||
        must_split(builder, operands[0]->type))
        return ir_by_members(builder, instruction);
    if (instruction->op == IR_SELECT &&
        operands[0]->type->kind != TYPE_VECTOR) /* SPIR-V 1.3 wants one for each lane. */
        return ir_select(builder, ir_broadcast(builder, operands[0], instruction->type), operands[1],
                         operands[2]);
    return NULL;
}

static bool splits(const IrBuilder *builder, const IrValue *parameter)
{
    return must_split(builder, parameter->type);
}

static IrValue *add_parameters(IrBuilder *builder, IrType *type)
{
    if (!must_split(builder, type))
        return ir_block_add_parameter(builder->module, builder->block, type);
    IrValue **members = ir_values(builder, type->count);
    for (uint64_t i = 0; i < type->count; i++)
        members[i] = add_parameters(builder, ir_member_type(type, i));
    return ir_compose(builder, type, members);
}

static IrValue *split_parameter(IrBuilder *builder, const IrValue *parameter)
{
    return add_parameters(builder, parameter->type);
}

static void split_argument(IrBuilder *builder, const IrValue *parameter, IrValue *argument, IrEdge *edge)
{
    if (!must_split(builder, argument->type)) {
        ir_pass(builder, edge, argument);
        return;
    }
    for (uint64_t i = 0; i < argument->type->count; i++)
        split_argument(builder, parameter, ir_extract(builder, argument, i), edge);
}

bool split_composites(Program *program)
{
    IrRewrite rewrite = {.lower = lower,
                         .splits = splits,
                         .split_parameter = split_parameter,
                         .split_argument = split_argument};
    ir_rewrite(program->module, program->function, &rewrite);
    return true;
}
