/* LLVM's instructions in terms of the smaller set that the passes know. */

#include "expand/expander.h"
#include "ir/legal.h"

typedef IrValue *OperationExpander(Expander *expander, const IrValue *original, IrValue **operands);

static IrValue **members_of(IrBuilder *builder, IrValue *composite)
{
    IrValue **members = ir_values(builder, composite->type->count);
    for (uint64_t i = 0; i < composite->type->count; i++)
        members[i] = ir_extract(builder, composite, i);
    return members;
}

static IrValue *is_index(IrBuilder *builder, IrValue *index, uint32_t number)
{
    return ir_icmp_with(builder, IR_EQ, ir_resize(builder, index, 32, false), number);
}

/* Selects rather than indexes, since an index out of range is undefined behaviour in SPIR-V but not
 * in LLVM. */
IrValue *expand_pick(IrBuilder *builder, IrValue *const *choices, uint32_t count, IrValue *index)
{
    IrValue *result = choices[0];
    for (uint32_t i = 1; i < count; i++)
        result = ir_select(builder, is_index(builder, index, i), choices[i], result);
    return result;
}

static IrValue *expand_extract_element(Expander *expander, const IrValue *original, IrValue **operands)
{
    IrBuilder *builder = &expander->builder;
    uint32_t count = ir_lane_count(operands[0]->type);
    uint64_t lane = 0;
    if (ir_get_constant(operands[1], &lane))
        return lane < count ? ir_extract(builder, operands[0], lane)
                            : ir_zero(builder->module, original->type);
    return expand_pick(builder, members_of(builder, operands[0]), count, operands[1]);
}

static IrValue *expand_insert_element(Expander *expander, const IrValue *original, IrValue **operands)
{
    IrBuilder *builder = &expander->builder;
    IrValue **lanes = members_of(builder, operands[0]);
    for (uint32_t i = 0; i < original->type->count; i++)
        lanes[i] = ir_select(builder, is_index(builder, operands[2], i), operands[1], lanes[i]);
    return ir_compose(builder, original->type, lanes);
}

static IrValue *expand_shuffle(Expander *expander, const IrValue *original, IrValue **operands)
{
    IrBuilder *builder = &expander->builder;
    uint64_t width = operands[0]->type->count;
    IrValue **lanes = ir_values(builder, original->type->count);
    for (uint32_t i = 0; i < original->type->count; i++) {
        uint64_t choice = operands[2]->operands[i]->bits;
        lanes[i] = ir_extract(builder, operands[choice / width], choice % width);
    }
    return ir_compose(builder, original->type, lanes);
}

static IrValue *expand_extract_value(Expander *expander, const IrValue *original, IrValue **operands)
{
    IrValue *value = operands[0];
    for (uint32_t i = 1; i < original->operand_count; i++)
        value = ir_extract(&expander->builder, value, operands[i]->bits);
    return value;
}

static IrValue *insert_member(IrBuilder *builder, IrValue *whole, IrValue *member, IrValue **path,
                              uint32_t length)
{
    if (!length)
        return member;
    IrValue **members = members_of(builder, whole);
    members[path[0]->bits] = insert_member(builder, members[path[0]->bits], member, path + 1, length - 1);
    return ir_compose(builder, whole->type, members);
}

static IrValue *expand_insert_value(Expander *expander, const IrValue *original, IrValue **operands)
{
    return insert_member(&expander->builder, operands[0], operands[1], operands + 2,
                         original->operand_count - 2);
}

static IrValue *expand_gep(Expander *expander, const IrValue *original, IrValue **operands)
{
    IrBuilder *builder = &expander->builder;
    IrValue *pointer = ir_broadcast(builder, operands[0], original->type);
    IrType *type = original->subject;
    for (uint32_t i = 1; i < original->operand_count; i++) {
        uint64_t member = 0;
        if (i > 1 && type->kind == TYPE_STRUCT) {
            ir_get_constant(operands[i], &member);
            pointer = ir_offset(builder, pointer, (int64_t)type->offsets[member]);
        } else {
            IrValue *index = ir_broadcast(builder, operands[i], original->type);
            index = ir_resize(builder, index,
                              MINIMUM(ir_scalar_bits(index->type), ir_scalar_bits(original->type)), true);
            pointer = ir_index(builder, pointer, index, i > 1 ? ir_member_offset(type, 1) : type->size);
        }
        type = i > 1 ? ir_member_type(type, member) : type;
        if (type->kind == TYPE_FOREIGN && !type->size && !ir_is_constant(operands[i], 0))
            return expand_refusal(expander, original->type, ir_type_refusal(builder->module->scratch, type));
    }
    return pointer;
}

IrValue *expand_private_object(Expander *expander, const char *name, IrType *type, uint64_t count,
                               uint32_t alignment)
{
    Position position = expander->builder.position;
    IrObject shape = {
        .storage = STORAGE_PRIVATE, .name = name, .type = type, .alignment = alignment, .position = position};
    shape.size = ir_object_size(expander->module, type, count, position);
    IrValue *address = ir_object_address(expander->module, ir_object_create(expander->module, shape), NULL);
    if (!expander->instance)
        return address;
    return ir_unary(&expander->builder, IR_LOCAL, address);
}

static bool is_entry_block(const Expander *expander, const IrBlock *block)
{
    return block == expander->frame->symbol->function->blocks.items[0];
}

/* One object serves every run of an alloca. That is wrong for one in a loop, whose earlier results
 * live on. */
static bool is_in_cycle(Expander *expander, const IrBlock *start)
{
    bool *is_seen =
        NEW_ARRAY(expander->module->scratch, bool, expander->frame->symbol->function->blocks.count);
    LIST(const IrBlock *) waiting = {0};
    LIST_PUSH(expander->module->scratch, waiting, start);
    while (waiting.count && !is_seen[start->index]) {
        const IrExit *exit = &LIST_POP(waiting)->exit;
        expander->work++;
        for (uint32_t i = 0; i < exit->edge_count; i++) {
            if (!is_seen[exit->edges[i].target->index])
                LIST_PUSH(expander->module->scratch, waiting, exit->edges[i].target);
            is_seen[exit->edges[i].target->index] = true;
        }
    }
    return is_seen[start->index];
}

static IrValue *expand_alloca(Expander *expander, const IrValue *original, IrValue **operands)
{
    uint64_t count = 0;
    if (!ir_get_constant(operands[0], &count))
        return expand_refusal(expander, original->type, "an alloca of variable size is not supported");
    if (!is_entry_block(expander, original->block) && is_in_cycle(expander, original->block))
        return expand_refusal(expander, original->type, "an alloca inside a loop is not supported");
    if (ir_constant_buffer_of(original->type) >= 0)
        return expand_refusal(expander, original->type,
                              "an alloca in a constant buffer's address space is not supported");
    uint32_t alignment = ir_alignment(original, original->subject->alignment);
    IrValue *address = expand_private_object(expander, original->name, original->subject, count, alignment);
    return ir_cast(&expander->builder, IR_ADDRSPACECAST, address, original->type);
}

void expand_copy(IrBuilder *builder, IrValue *to, IrValue *from, IrValue *size, uint32_t alignment,
                 bool may_overlap)
{
    ir_emit(builder, (IrValue){.op = IR_COPY,
                               .variant = may_overlap,
                               .alignment_code = ir_alignment_code(alignment),
                               IR_OPERANDS(to, from, ir_resize(builder, size, 32, false))});
}

static IrValue *copy_of(Expander *expander, const IrValue *original, IrValue **operands)
{
    IrValue shape = *original;
    shape.operands = operands;
    shape.name = NULL;
    shape.flags &= ~(FLAGS_FAST | FLAG_CONTRACT); /* The builder has those that apply. */
    return ir_emit(&expander->builder, shape);
}

/* A sum and the product in it round once if both allow that. A driver that may reorder them decides. */
static IrValue *expand_sum(Expander *expander, const IrValue *original, IrValue **operands)
{
    IrBuilder *builder = &expander->builder;
    bool fuses = target_has(builder->module->target, ir_fusing_features(original->type)) &&
                 !expander->entry->has_arithmetic_fence && !(builder->float_flags & FLAG_REASSOCIATE);
    for (int side = 0; fuses && side < 2; side++) {
        if (!ir_may_contract(original, side) || operands[side]->op != IR_FMUL)
            continue;
        IrValue *const *factors = original->operands[side]->operands;
        IrValue *terms[] = {expand_value(expander, factors[0]), operands[!side]};
        if (original->op == IR_FSUB)
            terms[!side] = ir_unary(builder, IR_FNEG, terms[!side]);
        builder->float_flags &= original->operands[side]->flags;
        return ir_ternary(builder, IR_FMULADD, terms[0], expand_value(expander, factors[1]), terms[1]);
    }
    return copy_of(expander, original, operands);
}

static IrValue *expand_product(Expander *expander, const IrValue *original, IrValue **operands)
{
    if (!ir_normalizes_bits(original) || expander->frame->symbol->is_in_library)
        return copy_of(expander, original, operands);
    expander->program->must_spare_int64 |= expander->module->target.keeps_first_needs;
    return ir_binary(&expander->builder, IR_LDEXP, operands[0], ir_word(&expander->builder, 54));
}

static IrValue *expand_load_or_store(Expander *expander, const IrValue *original, IrValue **operands)
{
    IrValue shape = *original;
    operands[0] = expand_address(expander, operands[0]);
    shape.alignment_code = ir_alignment_code(ir_alignment(original, ir_accessed_type(original)->alignment));
    if (!(original->flags & FLAG_ATOMIC))
        return copy_of(expander, &shape, operands);
    if (original->op == IR_LOAD)
        return expand_atomic_load(expander, original->type, operands[0], original->flags);
    expand_atomic_store(expander, operands[0], operands[1], original->flags);
    return ir_nothing(&expander->builder);
}

static IrValue *expand_atomicrmw(Expander *expander, const IrValue *original, IrValue **operands)
{
    return expand_atomic(expander, original->variant, expand_address(expander, operands[0]), operands[1],
                         original->flags);
}

static IrValue *expand_cmpxchg(Expander *expander, const IrValue *original, IrValue **operands)
{
    IrBuilder *builder = &expander->builder;
    IrValue *old = expand_compare_exchange(expander, expand_address(expander, operands[0]), operands[1],
                                           operands[2], original->flags);
    if (original->type->kind != TYPE_STRUCT)
        return old;
    return ir_compose(builder, original->type, (IrValue *[]){old, ir_icmp(builder, IR_EQ, old, operands[1])});
}

static IrValue *expand_bitcast(Expander *expander, const IrValue *original, IrValue **operands)
{
    return ir_reinterpret(&expander->builder, operands[0], original->type);
}

static IrValue *expand_space_cast(Expander *expander, const IrValue *original, IrValue **operands)
{
    IrType *to = ir_scalar_type(original->type);
    if (ir_is_constant(operands[0], 0) &&
        ir_constant_buffer_of(to) >= 0) /* How clang writes that buffer's start. */
        return ir_zero(expander->module, original->type);
    bool is_vector_from_buffer =
        original->type != to && ir_constant_buffer_of(operands[0]->type->element) >= 0;
    if (ir_constant_buffer_of(to) >= 0 || is_vector_from_buffer)
        return expand_refusal(expander, original->type,
                              "this cast of a constant buffer's address space is not supported");
    return ir_cast(&expander->builder, IR_ADDRSPACECAST, expand_address(expander, operands[0]), to);
}

static IrValue *expand_freeze(Expander *expander, const IrValue *original, IrValue **operands)
{
    (void)expander;
    (void)original;
    return operands[0];
}

static OperationExpander *const expanders[IR_OP_COUNT] = {
    [IR_EXTRACT_ELEMENT] = expand_extract_element,
    [IR_INSERT_ELEMENT] = expand_insert_element,
    [IR_SHUFFLE] = expand_shuffle,
    [IR_EXTRACT_VALUE] = expand_extract_value,
    [IR_INSERT_VALUE] = expand_insert_value,
    [IR_FADD] = expand_sum,
    [IR_FSUB] = expand_sum,
    [IR_FMUL] = expand_product,
    [IR_GEP] = expand_gep,
    [IR_ALLOCA] = expand_alloca,
    [IR_LOAD] = expand_load_or_store,
    [IR_STORE] = expand_load_or_store,
    [IR_ATOMIC] = expand_atomicrmw,
    [IR_CMPXCHG] = expand_cmpxchg,
    [IR_BITCAST] = expand_bitcast,
    [IR_ADDRSPACECAST] = expand_space_cast,
    [IR_FREEZE] = expand_freeze,
};

IrValue *expand_operation(Expander *expander, const IrValue *original, IrValue **operands)
{
    return (expanders[original->op] ? expanders[original->op] : copy_of)(expander, original, operands);
}
