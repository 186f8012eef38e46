/* Mesa 26 takes the largest value of a 32-bit `x * C` to be the largest multiple of C, although a product
 * that wraps round can be larger. So for a multiplicative hash,
 *
 *     table[x * 0x9E3779B1 >> 28]
 *
 * it believes that the index is at most 9, and drops the rest of a private table. Its drivers for hardware
 * also decide comparisons with constants by that bound. C may be a value that only its unrolling makes
 * constant.
 *
 * The wrong bound is never below 2^31, so it does no harm to a use that only tells smaller numbers apart.
 * This pass works back from each use to find the *width* of every value: it matters whether the value is
 * bounded below 2^width. Above, the index has the width 4, and so the product has 32. Such a product has its
 * top bit flipped twice, by a xor and an addition. The driver knows no bound of that, but can still fold it.
 * Products of 8 and 16 bits are treated alike.
 *
 * The driver also makes products of its own: `x * A + x * B` and `x * A << B` each become one. That product
 * may wrap unless the sum and its terms all make the same promise, `nsw` or `nuw`. */
#include "ir/flow.h"
#include "legalize/legalize.h"
#include "support/number.h"

enum {
    FULL_WIDTH = 32,
    INPUT_SEARCH_DEPTH = 6,
    /* Either will do: a negative product that does not overflow is at most 2^32 - |C|, which the driver's
     * bound still covers. */
    PROMISES = FLAG_NO_SIGNED_WRAP | FLAG_NO_UNSIGNED_WRAP,
};

/* What the uses of a value ask of it. */
typedef struct Demand {
    uint8_t width;
    uint8_t broken; /* The PROMISES that some sum of full width, which it is a term of, does not make. */
} Demand;

typedef struct Search {
    Arena *scratch;
    Demand *demands; /* By id. */
    IrValueList waiting;
    Map arrays; /* An Array for each view. */
} Search;

/* The driver may forward what is stored to a load, and the value then keeps its bound. */
typedef struct Array {
    IrValueList stored;
    Demand demand;
} Array;

bool is_short_product(const IrValue *value)
{
    return value->op == IR_MUL && ir_scalar_bits(value->type) <= FULL_WIDTH;
}

/* Returns whether `known` grows. */
static bool add_demand(Demand *known, Demand demand)
{
    bool grows = demand.width > known->width || demand.broken & ~known->broken;
    known->width = MAXIMUM(known->width, demand.width);
    known->broken |= demand.broken;
    return grows;
}

static void widen(Search *search, IrValue *value, Demand demand)
{
    if (value->block && add_demand(&search->demands[value->id], demand))
        LIST_PUSH(search->scratch, search->waiting, value);
}

static void note_limit(Search *search, IrValue *value, uint64_t limit)
{
    widen(search, value, (Demand){.width = MINIMUM(bit_length(limit), FULL_WIDTH)});
}

static Array *array_of(Search *search, const IrValue *access)
{
    void **place = map_place(search->scratch, &search->arrays, (uintptr_t)access->view);
    return *place = *place ? *place : NEW(search->scratch, Array);
}

static void note_use(Search *search, const IrValue *user)
{
    static const bool compares[IR_OP_COUNT] = {
        [IR_ICMP] = true, [IR_UMIN] = true, [IR_UMAX] = true, [IR_SMIN] = true,
        [IR_SMAX] = true, [IR_UDIV] = true, [IR_UREM] = true};
    uint64_t limit = 0;
    if (ir_view_access(user) && user->view->region->space == SPACE_PRIVATE)
        note_limit(search, user->operands[0], user->view->region->size / user->view->element->store_size);
    if (user->op == IR_VIEW_STORE)
        LIST_PUSH(search->scratch, array_of(search, user)->stored, user->operands[1]);
    for (uint32_t i = 0; compares[user->op] && i < 2; i++) {
        if (ir_get_constant(user->operands[!i], &limit))
            note_limit(search, user->operands[i], limit);
    }
}

static void note_uses(Search *search, IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block)
        note_use(search, instruction);
    for (uint32_t i = 0; i < block->exit.case_count; i++)
        note_limit(search, block->exit.operand, block->exit.cases[i].value->bits);
}

/* By how many bits the operation can make its first operand smaller. */
static unsigned bits_dropped(const IrValue *value)
{
    uint64_t constant = 0;
    if (value->op != IR_LSHR && value->op != IR_ASHR && value->op != IR_UDIV)
        return 0;
    if (!ir_get_constant(value->operands[1], &constant))
        return FULL_WIDTH;
    return value->op == IR_UDIV ? bit_length(constant) : (unsigned)MINIMUM(constant, FULL_WIDTH);
}

static void widen_array(Search *search, Array *array, Demand demand)
{
    if (!add_demand(&array->demand, demand))
        return;
    for (uint32_t i = 0; i < array->stored.count; i++)
        widen(search, array->stored.items[i], demand);
}

/* Whether no driver can find it to be a constant. */
static bool is_input(const IrValue *value)
{
    for (int depth = 0; depth < INPUT_SEARCH_DEPTH; depth++) {
        if (ir_view_access(value))
            return value->view->region->space == SPACE_BUFFER && !value->view->region->is_written;
        bool shifts = value->op == IR_LSHR || value->op == IR_ASHR || value->op == IR_SHL;
        if (!ir_has(value, OP_CAST) && value->op != IR_EXTRACT && value->op != IR_REPACK &&
            !(shifts && !value->operands[1]->block))
            return false;
        value = value->operands[0];
    }
    return false;
}

static bool needs_disguise(const Search *search, const IrValue *value)
{
    Demand demand = search->demands[value->id];
    return is_short_product(value) && demand.width >= ir_scalar_bits(value->type) &&
           !(value->flags & PROMISES & ~demand.broken) &&
           !(is_input(value->operands[0]) && is_input(value->operands[1]));
}

static Demand demand_of_operand(const IrValue *user, uint32_t operand, Demand demand)
{
    static const bool sums[IR_OP_COUNT] = {[IR_ADD] = true, [IR_SUB] = true, [IR_SHL] = true};
    /* An `or` or a `xor` is a copy if the driver finds that its other operand is zero. */
    static const bool copies[IR_OP_COUNT] = {
        [IR_SELECT] = true,  [IR_EXTRACT] = true, [IR_INSERT] = true, [IR_COMPOSE] = true,
        [IR_SWIZZLE] = true, [IR_OR] = true,      [IR_XOR] = true};
    if (sums[user->op] && demand.width >= MINIMUM(ir_scalar_bits(user->type), FULL_WIDTH))
        demand.broken |= PROMISES & ~user->flags;
    if (sums[user->op] || copies[user->op])
        return demand;
    return (Demand){.width = MINIMUM(demand.width + (operand ? 0 : bits_dropped(user)), FULL_WIDTH)};
}

/* A disguised product has no bound, whatever its factors have. */
static void widen_sources(Search *search, const IrValue *value)
{
    Demand demand = search->demands[value->id];
    for (uint32_t i = 0; value->op == IR_PARAMETER && i < value->block->predecessor_count; i++)
        widen(search, ir_argument_for(value->block->predecessors[i], value), demand);
    if (ir_view_access(value))
        widen_array(search, array_of(search, value), demand);
    if (ir_view_access(value) || value->op == IR_ICMP || needs_disguise(search, value))
        return;
    for (uint32_t i = 0; i < value->operand_count; i++)
        widen(search, value->operands[i], demand_of_operand(value, i, demand));
}

IrValue *disguise_integer(IrBuilder *builder, IrValue *x)
{
    int64_t top_bit = (int64_t)sign_bit(ir_scalar_bits(x->type));
    return ir_with(builder, IR_ADD, ir_with(builder, IR_XOR, x, top_bit), top_bit);
}

static IrValue *disguise(IrBuilder *builder, const IrValue *product)
{
    if (!product->block || !needs_disguise(builder->state, product))
        return NULL;
    return disguise_integer(builder, ir_mul(builder, product->operands[0], product->operands[1]));
}

bool disguise_products(Program *program)
{
    IrModule *module = program->module;
    if (!target_has(module->target, AVOID_WRONG_BOUNDS))
        return false;
    Search search = {.scratch = module->scratch,
                     .demands = NEW_ARRAY(module->scratch, Demand, module->value_count)};
    IR_EACH_BLOCK (block, program->function->blocks)
        note_uses(&search, block);
    bool changes = false;
    while (search.waiting.count) {
        const IrValue *value = LIST_POP(search.waiting);
        changes |= needs_disguise(&search, value);
        widen_sources(&search, value);
    }
    if (changes)
        ir_rewrite(module, program->function, &(IrRewrite){.state = &search, .lower = disguise});
    return changes;
}
