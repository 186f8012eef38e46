/* The reader has already given each value the type that its use states, and derived result types from
 * operands. What is left to check is whether each operation accepts those types, and dominance. */
#include "ir/verify.h"

#include "ir/atomic.h"
#include "ir/flow.h"

typedef enum Growth { ANY_WIDTH, NARROWS, WIDENS } Growth;

static const struct CastRule {
    IrTypeKind from, to;
    Growth growth;
} cast_rules[IR_OP_COUNT] = {
    [IR_TRUNC] = {TYPE_INTEGER, TYPE_INTEGER, NARROWS},
    [IR_ZEXT] = {TYPE_INTEGER, TYPE_INTEGER, WIDENS},
    [IR_SEXT] = {TYPE_INTEGER, TYPE_INTEGER, WIDENS},
    [IR_FPTRUNC] = {TYPE_FLOAT, TYPE_FLOAT, NARROWS},
    [IR_FPEXT] = {TYPE_FLOAT, TYPE_FLOAT, WIDENS},
    [IR_FPTOUI] = {TYPE_FLOAT, TYPE_INTEGER, ANY_WIDTH},
    [IR_FPTOSI] = {TYPE_FLOAT, TYPE_INTEGER, ANY_WIDTH},
    [IR_UITOFP] = {TYPE_INTEGER, TYPE_FLOAT, ANY_WIDTH},
    [IR_SITOFP] = {TYPE_INTEGER, TYPE_FLOAT, ANY_WIDTH},
    [IR_PTRTOINT] = {TYPE_POINTER, TYPE_INTEGER, ANY_WIDTH},
    [IR_INTTOPTR] = {TYPE_INTEGER, TYPE_POINTER, ANY_WIDTH},
    [IR_ADDRSPACECAST] = {TYPE_POINTER, TYPE_POINTER, ANY_WIDTH},
};

static bool is_number(const IrType *type)
{
    return ir_scalar_kind(type) == TYPE_INTEGER || ir_scalar_kind(type) == TYPE_FLOAT;
}

static bool same_lanes(const IrType *a, const IrType *b)
{
    return (a->kind == TYPE_VECTOR) == (b->kind == TYPE_VECTOR) && ir_lane_count(a) == ir_lane_count(b);
}

static bool cast_fits(IrOp op, const IrType *from, const IrType *to)
{
    uint64_t from_bits = ir_scalar_bits(from);
    uint64_t to_bits = ir_scalar_bits(to);
    if (op == IR_BITCAST) {
        if (ir_scalar_kind(from) == TYPE_POINTER)
            return from == to;
        return is_number(from) && is_number(to) &&
               from_bits * ir_lane_count(from) == to_bits * ir_lane_count(to);
    }
    const struct CastRule *rule = &cast_rules[op];
    return same_lanes(from, to) && ir_scalar_kind(from) == rule->from && ir_scalar_kind(to) == rule->to &&
           (rule->growth != NARROWS || to_bits < from_bits) &&
           (rule->growth != WIDENS || to_bits > from_bits);
}

static bool shuffle_fits(const IrValue *shuffle)
{
    const IrValue *mask = shuffle->operands[2];
    if (shuffle->operands[0]->type != shuffle->operands[1]->type ||
        ir_scalar_kind(mask->type) != TYPE_INTEGER || ir_scalar_bits(mask->type) != 32)
        return false;
    if (mask->op != IR_COMPOSE)
        return mask->op == IR_ZERO || mask->op == IR_UNDEF;
    for (uint32_t i = 0; i < mask->operand_count; i++) {
        const IrValue *lane = mask->operands[i];
        if (lane->op != IR_UNDEF &&
            (lane->op != IR_CONSTANT || lane->bits >= 2 * shuffle->operands[0]->type->count))
            return false;
    }
    return true;
}

static bool address_fits(const IrValue *gep)
{
    const IrType *type = gep->subject;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        const IrValue *index = gep->operands[i];
        uint64_t member = 0;
        if (ir_scalar_kind(index->type) != TYPE_INTEGER)
            return false;
        if (index->type->kind == TYPE_VECTOR && !same_lanes(index->type, gep->type))
            return false;
        if (i == 1)
            continue;
        if (!ir_is_composite(type))
            return false;
        if (type->kind == TYPE_STRUCT &&
            ((index->op != IR_ZERO && !ir_get_constant(index, &member)) || member >= type->count))
            return false;
        type = ir_member_type(type, member);
    }
    const IrType *base = gep->operands[0]->type;
    return ir_scalar_kind(base) == TYPE_POINTER && (base->kind != TYPE_VECTOR || same_lanes(base, gep->type));
}

static bool access_fits(const IrValue *access)
{
    const IrType *type = ir_accessed_type(access);
    if (access->operands[0]->type->kind != TYPE_POINTER || type->kind == TYPE_VOID)
        return false;
    if (access->op == IR_CMPXCHG)
        return type == access->operands[2]->type &&
               (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER);
    if (access->op == IR_ATOMIC && access->variant != ATOMIC_EXCHANGE)
        return ir_atomics[access->variant].is_float ? ir_scalar_kind(type) == TYPE_FLOAT
                                                    : type->kind == TYPE_INTEGER;
    return !ir_is_aggregate(type) || (access->op != IR_ATOMIC && !(access->flags & FLAG_ATOMIC));
}

static bool operation_fits(const IrValue *value)
{
    IrValue *const *operands = value->operands;
    const IrType *first = operands[0]->type;
    if (ir_has(value, OP_INTEGER_BINARY | OP_FLOAT_BINARY) || value->op == IR_ICMP || value->op == IR_FCMP) {
        IrTypeKind wanted =
            ir_has(value, OP_FLOAT_BINARY) || value->op == IR_FCMP ? TYPE_FLOAT : TYPE_INTEGER;
        bool compares_pointers = value->op == IR_ICMP && ir_scalar_kind(first) == TYPE_POINTER;
        return first == operands[1]->type && (ir_scalar_kind(first) == wanted || compares_pointers);
    }
    if (ir_has(value, OP_CAST))
        return cast_fits(value->op, first, value->type);
    if (ir_has(value, OP_ACCESSES))
        return access_fits(value);
    switch (value->op) {
    case IR_FNEG: return ir_scalar_kind(first) == TYPE_FLOAT;
    case IR_SELECT:
        return ir_scalar_kind(first) == TYPE_INTEGER && ir_scalar_bits(first) == 1 &&
               operands[1]->type == operands[2]->type &&
               (first->kind != TYPE_VECTOR || same_lanes(first, value->type));
    case IR_EXTRACT_ELEMENT: return operands[1]->type->kind == TYPE_INTEGER;
    case IR_INSERT_ELEMENT:
        return operands[1]->type == first->element && operands[2]->type->kind == TYPE_INTEGER;
    case IR_SHUFFLE: return shuffle_fits(value);
    case IR_GEP: return address_fits(value);
    case IR_ALLOCA: return first->kind == TYPE_INTEGER;
    default: return true;
    }
}

void ir_verify_types(IrModule *module, const IrValue *value)
{
    /* An instruction on a foreign type is refused if it is reached, so its rules need not be known. */
    bool is_foreign = ir_scalar_kind(value->type) == TYPE_FOREIGN;
    for (uint32_t i = 0; i < value->operand_count; i++)
        is_foreign |= ir_scalar_kind(value->operands[i]->type) == TYPE_FOREIGN;
    if (is_foreign || !value->operand_count || operation_fits(value))
        return;

    const char *text = ir_ops[value->op].text;
    const char *first = ir_type_name(module->scratch, value->operands[0]->type);
    if (ir_has(value, OP_CAST))
        fail_at(module->context, value->position, "'%s' cannot convert %s to %s", text, first,
                ir_type_name(module->scratch, value->type));
    if (value->operand_count == 1)
        fail_at(module->context, value->position, "'%s' does not accept %s", text, first);
    fail_at(module->context, value->position, "'%s' does not accept these operands (%s, ..., %s)", text,
            first, ir_type_name(module->scratch, value->operands[value->operand_count - 1]->type));
}

typedef struct Verifier {
    IrModule *module;
    bool checks_types;
    bool *is_defined; /* By id. Blocks are visited after their dominators. */
} Verifier;

static inline void verify_use(const Verifier *verifier, const IrValue *value, const IrBlock *block,
                              Position position)
{
    if (value->block && !(verifier->is_defined[value->id] && ir_dominates(value->block, block)))
        fail_at(verifier->module->context, position, "the definition of %%%s does not dominate this use",
                value->name ? value->name : "?");
}

static void verify_exit(const Verifier *verifier, const IrBlock *block)
{
    const IrExit *exit = &block->exit;
    if (exit->operand)
        verify_use(verifier, exit->operand, block, exit->position);
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        const IrValueList *arguments = &exit->edges[i].arguments;
        const IrValueList *parameters = &exit->edges[i].target->parameters;
        if (exit->edges[i].target->index == 0)
            fail_at(verifier->module->context, exit->position, "a branch cannot lead to the entry block");
        for (uint32_t j = 0; j < MAXIMUM(arguments->count, parameters->count); j++) {
            if (arguments->count != parameters->count ||
                arguments->items[j]->type != parameters->items[j]->type)
                fail_at(verifier->module->context, exit->position,
                        "a branch does not fit the phis of its target");
            verify_use(verifier, arguments->items[j], block, parameters->items[j]->position);
        }
    }
}

static void verify_block(const Verifier *verifier, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->parameters.count; i++)
        verifier->is_defined[block->parameters.items[i]->id] = true;
    IR_EACH_INSTRUCTION (instruction, block) {
        if (verifier->checks_types)
            ir_verify_types(verifier->module, instruction);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            verify_use(verifier, instruction->operands[i], block, instruction->position);
        verifier->is_defined[instruction->id] = true;
    }
    verify_exit(verifier, block);
}

static void verify_blocks(const Verifier *verifier, const IrFunction *function)
{
    IR_EACH_BLOCK (block, function->blocks)
        verify_block(verifier, block);
}

void ir_verify_dominance(IrModule *module, IrFunction *function)
{
    verify_blocks(&(Verifier){module, false, NEW_ARRAY(module->scratch, bool, module->value_count)},
                  function);
}

static void verify_function(const Verifier *verifier, IrFunction *function)
{
    ir_analyze_flow(verifier->module, function);
    verify_blocks(verifier, function);
}

void ir_verify_function(IrModule *module, IrFunction *function)
{
    verify_function(&(Verifier){module, true, NEW_ARRAY(module->scratch, bool, module->value_count)},
                    function);
}

void ir_verify_module(IrModule *module)
{
    Verifier verifier = {module, true, NEW_ARRAY(module->arena, bool, module->value_count)};
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        IrFunction *function = module->symbols.items[i]->function;
        if (function && function->blocks.count)
            verify_function(&verifier, function);
        arena_reset(module->scratch);
    }
}
