/* Reductions and scans, over a warp and over a work-group. */
#include <math.h>

#include "construct/combine.h"
#include "expand/party.h"

/* What an invocation knows of a combination so far. `before` means nothing unless `has_before`. */
typedef struct Scan {
    IrValue *total;
    IrValue *before, *has_before;
} Scan;

static IrValue *combine(const Expansion *expansion, IrValue *a, IrValue *b)
{
    return ir_combine(expansion->builder, expansion->builtin.variant, a, b);
}

static IrValue *identity_of(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrType *type = expansion->result;
    switch (expansion->builtin.variant) {
    case ATOMIC_MUL: return ir_constant(builder->module, type, 1);
    case ATOMIC_AND: return ir_bit_range(builder, type, 0, expansion->builtin.compares ? 1 : type->bits);
    case ATOMIC_UMIN: return ir_bit_range(builder, type, 0, type->bits);
    case ATOMIC_SMIN: return ir_bit_range(builder, type, 0, type->bits - 1);
    case ATOMIC_SMAX: return ir_bit_range(builder, type, type->bits - 1, type->bits);
    case ATOMIC_FMUL: return ir_float_constant(builder->module, type, 1);
    case ATOMIC_FMIN: return ir_float_constant(builder->module, type, INFINITY);
    case ATOMIC_FMAX: return ir_float_constant(builder->module, type, -INFINITY);
    default: return ir_zero(builder->module, type);
    }
}

/* Each block of `size` lanes learns the total of its neighbour. All the members of a block hold the same
 * total, so any one can be asked, and lanes that take no part leave no gap. */
static void join_blocks(const Expansion *expansion, Scan *scan, IrValue *members, uint32_t size)
{
    IrBuilder *builder = expansion->builder;
    IrValue *lane = party_lane(expansion);
    IrValue *start = ir_with(builder, IR_AND, ir_with(builder, IR_XOR, lane, size), -(int64_t)size);
    IrValue *others =
        ir_binary(builder, IR_LSHR, members, ir_resize(builder, start, members->type->bits, false));
    others =
        ir_and(builder, ir_resize(builder, others, 32, false), ir_bit_range(builder, start->type, 0, size));
    IrValue *has_others = ir_icmp_with(builder, IR_NE, others, 0);
    IrValue *offset = ir_unary(builder, IR_HIGHEST_BIT, ir_with(builder, IR_OR, others, 1));
    IrValue *other = party_read(expansion, MEET_READ, scan->total, ir_or(builder, start, offset));
    scan->total = ir_select(builder, has_others, combine(expansion, scan->total, other), scan->total);

    IrValue *precedes = ir_and(builder, has_others, ir_icmp(builder, IR_LT, start, lane));
    IrValue *longer = ir_select(builder, scan->has_before, combine(expansion, other, scan->before), other);
    scan->before = ir_select(builder, precedes, longer, scan->before);
    scan->has_before = ir_or(builder, scan->has_before, precedes);
}

static Scan scan_warp(const Expansion *expansion, IrValue *value)
{
    IrModule *module = expansion->builder->module;
    uint64_t cluster =
        expansion->builtin.id == BUILTIN_COMBINE_CLUSTER ? expansion->arguments[1]->bits : UINT32_MAX;
    IrValue *members = party_members(expansion);
    Scan scan = {value, value, ir_zero(module, module->i1)};
    for (uint32_t size = 1; size < MINIMUM(cluster, party_width(expansion)); size *= 2)
        join_blocks(expansion, &scan, members, size);
    return scan;
}

/* A butterfly at constant distances, which GPUs run best. In a short warp it leaves the total only in
 * lane 0. */
static IrValue *reduce_whole_warp(const Expansion *expansion, IrValue *total)
{
    IrBuilder *builder = expansion->builder;
    uint32_t width = party_width(expansion);
    IrValue *are_full = ir_warps_are_full(builder, width);
    IrValue *population = ir_warp_population(builder, width);
    for (uint32_t distance = 1; distance < width; distance *= 2) {
        IrValue *other = party_read(expansion, MEET_READ_XOR, total, ir_word(builder, distance));
        IrValue *is_inside =
            ir_icmp(builder, IR_LT, ir_with(builder, IR_XOR, party_lane(expansion), distance), population);
        total =
            ir_select(builder, ir_or(builder, are_full, is_inside), combine(expansion, total, other), total);
    }
    return party_read(expansion, MEET_READ, total, ir_word(builder, 0));
}

static IrValue *read_earlier(const Expansion *expansion, IrValue *value, IrValue *distance)
{
    IrBuilder *builder = expansion->builder;
    IrValue *source = ir_sub(builder, ir_local_index(builder), distance);
    return party_read(expansion, MEET_READ, value, ir_with(builder, IR_SMAX, source, 0));
}

/* Hillis and Steele, "Data Parallel Algorithms" (1986). The last step finds only what the builtin gives. */
static Scan scan_group(const Expansion *expansion, IrValue *value)
{
    IrBuilder *builder = expansion->builder;
    IrValue *size = ir_group_size(builder);
    IrValue *index = ir_local_index(builder);
    IrLoop loop = ir_begin_loop(builder, 2, (IrValue *[]){ir_word(builder, 1), value});
    IrValue *distance = loop.variables[0];
    IrValue *so_far = loop.variables[1];
    ir_loop_while(builder, &loop, ir_icmp(builder, IR_LT, distance, size));
    IrValue *longer = combine(expansion, read_earlier(expansion, so_far, distance), so_far);
    longer = ir_select(builder, ir_icmp(builder, IR_GE, index, distance), longer, so_far);
    ir_end_loop(builder, &loop, (IrValue *[]){ir_with(builder, IR_SHL, distance, 1), longer});
    if (expansion->builtin.id == BUILTIN_COMBINE)
        return (Scan){.total = party_read(expansion, MEET_READ, so_far, ir_with(builder, IR_SUB, size, 1))};
    IrValue *before = read_earlier(expansion, so_far, ir_word(builder, 1));
    return (Scan){.before = before, .has_before = ir_icmp_with(builder, IR_NE, index, 0)};
}

static IrValue *count_set(const Expansion *expansion, IrValue *bits)
{
    return party_meet(expansion, MEET_COUNT, ir_icmp_with(expansion->builder, IR_NE, bits, 0), NULL);
}

/* Those that have ended leave gaps that no tree of reads can bridge, so the survivors count each bit for as
 * long as anyone has one. HIP's barriers with a predicate have only the lowest. */
static IrValue *reduce_survivors(const Expansion *expansion, IrValue *value)
{
    IrBuilder *builder = expansion->builder;
    IrValue *zero = ir_like(builder, value, 0);
    IrLoop loop = ir_begin_loop(builder, 2, (IrValue *[]){ir_like(builder, value, 1), zero});
    IrValue *bit = loop.variables[0];
    IrValue *total = loop.variables[1];
    IrValue *has_more = count_set(expansion, ir_and(builder, value, ir_negate(builder, bit)));
    ir_loop_while(builder, &loop, ir_icmp_with(builder, IR_NE, has_more, 0));
    bool needs_all = expansion->builtin.variant == ATOMIC_AND;
    IrValue *count = count_set(expansion, ir_and(builder, needs_all ? ir_not(builder, value) : value, bit));
    if (expansion->builtin.variant != ATOMIC_ADD)
        count = ir_icmp_with(builder, needs_all ? IR_EQ : IR_NE, count, 0);
    IrValue *term = ir_mul(builder, ir_resize(builder, count, value->type->bits, false), bit);
    ir_end_loop(builder, &loop,
                (IrValue *[]){ir_with(builder, IR_SHL, bit, 1), ir_add(builder, total, term)});
    return total;
}

static IrValue *expand_combination(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *value = party_argument(expansion, 0);
    if (expansion->builtin.compares)
        value = ir_resize(builder, ir_icmp_with(builder, IR_NE, value, 0), value->type->bits, false);
    if (expansion->builtin.id == BUILTIN_COMBINE && expansion->builtin.party == PARTY_WARP)
        return reduce_whole_warp(expansion, value);
    if (expansion->builtin.party == PARTY_SURVIVORS)
        return reduce_survivors(expansion, value);
    Scan scan = (party_is_group(expansion->builtin.party) ? scan_group : scan_warp)(expansion, value);
    if (expansion->builtin.id == BUILTIN_INCLUSIVE_SCAN)
        return ir_select(builder, scan.has_before, combine(expansion, scan.before, value), value);
    if (expansion->builtin.id == BUILTIN_EXCLUSIVE_SCAN)
        return ir_select(builder, scan.has_before, scan.before, identity_of(expansion));
    return scan.total;
}
EXPANDER(COMBINE, expand_combination);
EXPANDER(COMBINE_CLUSTER, expand_combination);
EXPANDER(INCLUSIVE_SCAN, expand_combination);
EXPANDER(EXCLUSIVE_SCAN, expand_combination);
