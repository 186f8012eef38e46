/* The 64-bit integers that narrowing has left are legalised again, as if they were any other width that is
 * too wide. A target that has them is spared the feature where that costs little. */
#include "ir/flow.h"
#include "ir/legal.h"
#include "legalize/legalize.h"

/* So few cost next to nothing in halves. A loop with a `size_t` counter has about five. */
enum { FEW_OPERATIONS = 16, ADDRESS_SEARCH_DEPTH = 8 };

static bool is_i64_or_vector_of_it(const IrType *type)
{
    return ir_scalar_kind(type) == TYPE_INTEGER && ir_scalar_bits(type) == 64;
}

bool involves_i64(const IrValue *value)
{
    bool has_i64 = is_i64_or_vector_of_it(value->type);
    for (uint32_t i = 0; i < value->operand_count; i++)
        has_i64 |= is_i64_or_vector_of_it(value->operands[i]->type);
    return has_i64;
}

/* Whether it is made of nothing but constants, some of which the host chooses. */
static bool is_fixed_by_host(const IrValue *value, int depth, bool *has_choice)
{
    *has_choice |= value->op == IR_SPECIALIZED;
    bool is_fixed = !value->block || value->op == IR_SPECIALIZED || (depth && ir_has(value, OP_LANEWISE));
    for (uint32_t i = 0; is_fixed && i < value->operand_count; i++)
        is_fixed = is_fixed_by_host(value->operands[i], depth - 1, has_choice);
    return is_fixed;
}

static bool computes_with_addresses(const IrValue *value)
{
    bool has_choice = false;
    return ir_has(value, OP_LANEWISE) && is_fixed_by_host(value, ADDRESS_SEARCH_DEPTH, &has_choice) &&
           has_choice;
}

static bool is_cheap_in_halves(const IrValue *value)
{
    static const bool has_limb_form[IR_OP_COUNT] = {
        [IR_PARAMETER] = true, [IR_ADD] = true,  [IR_SUB] = true,    [IR_MUL] = true,   [IR_SHL] = true,
        [IR_LSHR] = true,      [IR_ASHR] = true, [IR_AND] = true,    [IR_OR] = true,    [IR_XOR] = true,
        [IR_ICMP] = true,      [IR_ZEXT] = true, [IR_SELECT] = true, [IR_TRUNC] = true, [IR_SEXT] = true};
    return has_limb_form[value->op] && value->type->kind != TYPE_VECTOR;
}

/* Only an atomic one is left on such a target. In halves it could tear, so it stays, and is refused. */
static bool is_whole_access(const IrValue *value)
{
    return ir_view_access(value) && involves_i64(value);
}

static bool is_dear_in_halves(const IrValue *value)
{
    return involves_i64(value) && !is_cheap_in_halves(value) && !computes_with_addresses(value);
}

static bool prefers_halves(const Program *program)
{
    const IrFunction *function = program->function;
    if (!target_has(program->module->target, FEATURE_INT64) || program->must_spare_int64)
        return !ir_any_value(function, is_whole_access);
    uint32_t count = 0;
    IR_EACH_BLOCK (block, function->blocks) {
        if (block->exit.operand && is_64_bit_integer(block->exit.operand))
            return false;
        IR_EACH_INSTRUCTION (instruction, block)
            count += is_64_bit_integer(instruction) && !ir_has(instruction, OP_CAST);
    }
    /* That the host chooses an address is no reason to ask the device for 64-bit integers. */
    return (program->has_host_addresses || count <= FEW_OPERATIONS) &&
           !ir_any_value(function, is_dear_in_halves);
}

bool split_64_bit_integers(Program *program)
{
    if (!prefers_halves(program))
        return false;
    program->module->native.traits &= ~(Traits)FEATURE_INT64;
    lower_arithmetic(program);
    ir_analyze_flow(program->module, program->function);
    uint32_t count_before = program->module->value_count;
    legalize_integers(program);
    /* About half of the new values replace old ones, or only stand for their parts. */
    ir_charge(program->module, FEATURE_INT64, (program->module->value_count - count_before) / 2);
    program->module->native.traits |= FEATURE_INT64;
    return true;
}
