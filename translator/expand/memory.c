/* Builtins that read or write memory. */
#include "expand/expander.h"
#include "support/number.h"

static IrValue *expand_block_operation(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue **arguments = expansion->arguments;
    uint32_t alignment = ir_alignment(expansion->call, 1);
    uint64_t stated = 0;
    if (expansion->count == 5 && ir_get_constant(arguments[3], &stated) &&
        is_power_of_two(stated)) /* Before LLVM 7. */
        alignment = (uint32_t)MINIMUM(stated, 16);
    if (expansion->builtin.id == BUILTIN_MEMSET) {
        ir_emit(builder, (IrValue){.op = IR_FILL,
                                   .alignment_code = ir_alignment_code(alignment),
                                   IR_OPERANDS(arguments[0], ir_resize(builder, arguments[1], 8, false),
                                               ir_resize(builder, arguments[2], 32, false))});
    } else {
        expand_copy(builder, arguments[0], arguments[1], arguments[2], alignment,
                    expansion->builtin.id == BUILTIN_MEMMOVE);
    }
    return expansion->result->kind == TYPE_VOID
               ? ir_nothing(builder)
               : expand_value(expansion->expander, expansion->call->operands[0]);
}
EXPANDER(MEMCPY, expand_block_operation);
EXPANDER(MEMMOVE, expand_block_operation);
EXPANDER(MEMSET, expand_block_operation);

static IrValue *byte_at(IrBuilder *builder, IrValue *pointer, IrValue *index)
{
    return ir_resize(builder, ir_load(builder, builder->module->i8, ir_index(builder, pointer, index, 1), 1),
                     32, false);
}

static IrValue *expand_memcmp(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *size = ir_resize(builder, expansion->arguments[2], 32, false);
    IrLoop loop = ir_begin_loop(builder, 2, (IrValue *[]){ir_word(builder, 0), ir_word(builder, 0)});
    IrValue *index = loop.variables[0];
    ir_loop_while(builder, &loop,
                  ir_and(builder, ir_icmp(builder, IR_LT, index, size),
                         ir_icmp_with(builder, IR_EQ, loop.variables[1], 0)));
    IrValue *difference = ir_sub(builder, byte_at(builder, expansion->arguments[0], index),
                                 byte_at(builder, expansion->arguments[1], index));
    ir_end_loop(builder, &loop, (IrValue *[]){ir_with(builder, IR_ADD, index, 1), difference});
    return loop.variables[1];
}
EXPANDER(MEMCMP, expand_memcmp);

static IrValue *expand_strlen(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrLoop loop = ir_begin_loop(builder, 1, (IrValue *[]){ir_word(builder, 0)});
    IrValue *length = loop.variables[0];
    ir_loop_while(builder, &loop,
                  ir_icmp_with(builder, IR_NE, byte_at(builder, expansion->arguments[0], length), 0));
    ir_end_loop(builder, &loop, (IrValue *[]){ir_with(builder, IR_ADD, length, 1)});
    return ir_resize(builder, length, expansion->result->bits, false);
}
EXPANDER(STRLEN, expand_strlen);

static IrValue *expand_load(const Expansion *expansion)
{
    IrType *type = expansion->result;
    return ir_load(expansion->builder, type, expansion->arguments[0], ir_scalar_type(type)->alignment);
}
EXPANDER(LOAD, expand_load);

/* vload and vstore. The offset counts whole vectors, and only an element's alignment is promised. */
static IrValue *expand_vector_access(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrType *type = expansion->builtin.type;
    IrType *element = expansion->builtin.variant == VECTOR_ELEMENTS ? ir_scalar_type(type)
                                                                    : ir_float_type(builder->module, 16);
    uint32_t lanes = ir_lane_count(type);
    uint32_t room = lanes == 3 && expansion->builtin.variant == VECTOR_HALVES_ALIGNED ? 4 : lanes;
    IrValue *index = expansion->arguments[expansion->count - 2];
    index = ir_resize(builder, index, MINIMUM(index->type->bits, 64), false);
    IrValue *address =
        ir_index(builder, expansion->arguments[expansion->count - 1], index, room * element->store_size);
    if (expansion->builtin.id == BUILTIN_VECTOR_LOAD) {
        IrValue *value =
            ir_load(builder, ir_shaped_like(builder->module, type, element), address, element->alignment);
        return element->kind == TYPE_FLOAT ? ir_resize_float(builder, value, ir_scalar_bits(type)) : value;
    }
    IrValue *value = expansion->arguments[0];
    if (element->kind == TYPE_FLOAT)
        value = expand_rounded_float(builder, value, element->bits, expansion->builtin.rounding);
    ir_store(builder, address, value, element->alignment);
    return ir_nothing(builder);
}
EXPANDER(VECTOR_LOAD, expand_vector_access);
EXPANDER(VECTOR_STORE, expand_vector_access);

static IrValue *expand_masked_access(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrType *type = expansion->builtin.type;
    bool loads = expansion->builtin.id == BUILTIN_MASKED_LOAD;
    IrValue *pointers = expansion->arguments[!loads];
    IrValue *mask = expansion->arguments[expansion->count - 1 - loads];
    IrValue *values = expansion->arguments[loads ? expansion->count - 1 : 0];
    IrValue **lanes = ir_values(builder, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue *pointer = expand_address(expansion->expander, ir_lane(builder, pointers, i));
        pointer = ir_offset(builder, pointer,
                            pointers->type->kind == TYPE_VECTOR ? 0 : (int64_t)ir_member_offset(type, i));
        IrValue *value = ir_lane(builder, values, i);
        IrValue *is_enabled = ir_lane(builder, mask, i);
        IrBlock *test = builder->block;
        IrBlock *join = ir_begin_if(builder, is_enabled);
        if (loads) {
            ir_pass(builder, &test->exit.edges[1], value);
            value = ir_load(builder, type->element, pointer, 1);
            lanes[i] = ir_block_add_parameter(builder->module, join, type->element);
        } else {
            ir_store(builder, pointer, value, 1);
        }
        ir_jump(builder, join, loads, &value);
        builder->block = join;
    }
    return loads ? ir_compose(builder, type, lanes) : ir_nothing(builder);
}
EXPANDER(MASKED_LOAD, expand_masked_access);
EXPANDER(MASKED_STORE, expand_masked_access);

static IrValue *expand_group_copy(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue **arguments = expansion->arguments;
    uint32_t size = expansion->builtin.variant;
    IrValue *count = ir_resize(builder, arguments[2], 32, false);
    IrValue *stride =
        expansion->count == 5 ? ir_resize(builder, arguments[3], 32, false) : ir_word(builder, 1);
    IrLoop loop = ir_begin_loop(builder, 1, (IrValue *[]){ir_linear_id(builder, SYSTEM_LOCAL_ID)});
    IrValue *index = loop.variables[0];
    ir_loop_while(builder, &loop, ir_icmp(builder, IR_LT, index, count));
    IrValue *ends[2];
    for (int i = 0; i < 2; i++) {
        bool is_dense = arguments[i]->type->address_space == ADDRESS_SPACE_WORKGROUP;
        ends[i] = ir_index(builder, arguments[i], is_dense ? index : ir_mul(builder, index, stride), size);
    }
    expand_copy(builder, ends[0], ends[1], ir_word(builder, size), alignment_after(16, size), false);
    ir_end_loop(builder, &loop, (IrValue *[]){ir_add(builder, index, ir_group_size(builder))});
    return ir_zero(builder->module, expansion->result);
}
EXPANDER(GROUP_COPY, expand_group_copy);

static IrValue *expand_pointer_mask(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *pointer = expansion->arguments[0];
    IrValue *mask = ir_resize(builder, expansion->arguments[1], pointer->type->bits, true);
    return ir_from_bits(builder, ir_and(builder, ir_to_bits(builder, pointer), mask), expansion->result);
}
EXPANDER(POINTER_MASK, expand_pointer_mask);

/* OpenCL 1.2's atomics order nothing. The later ones are all taken as sequentially consistent. */
static uint16_t ordering_of(const Expansion *expansion)
{
    return expansion->count > 2 || expansion->arguments[0]->type->address_space == 4 ? FLAG_ORDERS : 0;
}

static IrValue *expand_atomic_builtin(const Expansion *expansion)
{
    Expander *expander = expansion->expander;
    IrValue **arguments = expansion->arguments;
    switch (expansion->builtin.id) {
    case BUILTIN_ATOMIC_COMPARE_EXCHANGE:
        return expand_compare_exchange(expander, arguments[0], arguments[1], arguments[2], 0);
    case BUILTIN_ATOMIC_LOAD:
        return expand_atomic_load(expander, expansion->result, arguments[0], FLAG_ORDERS);
    case BUILTIN_ATOMIC_STORE:
        expand_atomic_store(expander, arguments[0], arguments[1], FLAG_ORDERS);
        return ir_nothing(expansion->builder);
    default:
        return expand_atomic(expander, expansion->builtin.variant, arguments[0],
                             expansion->count > 1 ? arguments[1]
                                                  : ir_constant(expander->module, expansion->result, 1),
                             ordering_of(expansion));
    }
}
EXPANDER(ATOMIC, expand_atomic_builtin);
EXPANDER(ATOMIC_COMPARE_EXCHANGE, expand_atomic_builtin);
EXPANDER(ATOMIC_LOAD, expand_atomic_builtin);
EXPANDER(ATOMIC_STORE, expand_atomic_builtin);
