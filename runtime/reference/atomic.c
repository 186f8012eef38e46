/* Atomic operations, and the reductions that share their arithmetic.
 *
 * The reference runs invocations in one order and a device in any. So under ORDER_ANY, where several reach
 * one atomic, what each reads is undefined; and what is left in memory is defined only if all their
 * operations commute. A first run finds the objects where that happens, and a second applies it from the
 * first access on. */
#include "ir/atomic.h"
#include "builtins/variants.h"
#include "ir/graphics.h"
#include "reference/actions.h"
#include "reference/control.h"
#include "reference/formulas.h"
#include "reference/memory.h"
#include "reference/races.h"
#include "reference/schedule.h"
#include "reference/wide.h"

/* Beside the IrAtomic values. */
enum { ATOMIC_LOAD = ATOMIC_COUNT, ATOMIC_COMPARE_EXCHANGE };

static Real combine_reals(const Arithmetic *arithmetic, IrAtomic kind, Real a, Real b)
{
    switch (kind) {
    case ATOMIC_FADD: return real_add(arithmetic, a, b);
    case ATOMIC_FSUB: return real_subtract(arithmetic, a, b);
    case ATOMIC_FMUL: return real_multiply(arithmetic, a, b);
    case ATOMIC_FMAX: return real_maxnum(arithmetic, a, b);
    case ATOMIC_FMIN: return real_minnum(arithmetic, a, b);
    case ATOMIC_FMAXIMUM: return real_maximum(arithmetic, a, b, false);
    default: return real_minimum(arithmetic, a, b, false);
    }
}

static Wide combine_integers(IrAtomic kind, Wide a, Wide b)
{
    int order = wide_compare(a, b);
    switch (kind) {
    case ATOMIC_NAND: return wide_not(wide_and(a, b));
    case ATOMIC_SMAX:
    case ATOMIC_UMAX: return wide_maximum(a, b);
    case ATOMIC_SMIN:
    case ATOMIC_UMIN: return wide_minimum(a, b);
    case ATOMIC_INCREMENT_WRAP: return order >= 0 ? wide_of(0) : wide_add(a, wide_of(1));
    case ATOMIC_DECREMENT_WRAP: return wide_is_zero(a) || order > 0 ? b : wide_subtract(a, wide_of(1));
    case ATOMIC_SUB_IF_ABLE: return order >= 0 ? wide_subtract(a, b) : a;
    default: return order >= 0 ? wide_subtract(a, b) : wide_of(0);
    }
}

static const IrOp instructions[ATOMIC_COUNT] = {
    [ATOMIC_ADD] = IR_ADD, [ATOMIC_SUB] = IR_SUB, [ATOMIC_AND] = IR_AND,
    [ATOMIC_OR] = IR_OR,   [ATOMIC_XOR] = IR_XOR, [ATOMIC_MUL] = IR_MUL};

void atomic_combine(Machine *machine, IrAtomic kind, const IrType *type, Cell *total, const Cell *operand)
{
    unsigned bits = type->bits;
    Cell old[WIDEST_CELLS] = {0};
    copy_cells(old, total, cells_for(bits));
    if (kind == ATOMIC_EXCHANGE) {
        copy_cells(total, operand, cells_for(bits));
    } else if (type->kind == TYPE_FLOAT) {
        Arithmetic arithmetic = machine_arithmetic(machine, bits);
        *total = real_write(&arithmetic, combine_reals(&arithmetic, kind, real_read(&arithmetic, old),
                                                       real_read(&arithmetic, operand)));
    } else if (instructions[kind]) {
        integer_combine(machine, instructions[kind], 0, old, operand, bits, total);
    } else {
        bool is_signed = kind == ATOMIC_SMAX || kind == ATOMIC_SMIN;
        Wide result =
            combine_integers(kind, wide_read(old, bits, is_signed), wide_read(operand, bits, is_signed));
        wide_write_if(total, bits, result, cells_are_defined(old, bits) && cells_are_defined(operand, bits));
    }
}

static void reduce(Machine *machine, const Step *step)
{
    uint32_t last = step->operand_count - 1;
    Cell *total = cells_of(machine, &step->result);
    copy_cells(total, cells_of(machine, step->operands), step->result.cell_count);
    for (uint32_t i = last ? 0 : 1; i < ir_lane_count(step->operands[last].type); i++)
        atomic_combine(machine, step->builtin.variant, step->result.type, total,
                       operand_lane(machine, step, last, i));
}
MEANING(REDUCE, .action = reduce);

static void reduce_partly(Machine *machine, const Step *step)
{
    copy_cells(cells_of(machine, &step->result), cells_of(machine, step->operands), step->result.cell_count);
    for (uint32_t i = 0; i < step->operands[1].type->count; i++)
        atomic_combine(machine, step->builtin.variant, step->result.type->element,
                       result_lane(machine, step, i % step->lanes), operand_lane(machine, step, 1, i));
}
MEANING(PARTIAL_REDUCE, .action = reduce_partly);

/* Operations of one family commute. The wrapping ones do so only with the same bound, and all only at one
 * width. Sums of floats do within the bounds of bound_sum(). */
static void note_operation(Contention *contention, unsigned kind, const Cell *operand, unsigned bits)
{
    bool commutes = kind < ATOMIC_COUNT && ir_atomics[kind].commutes;
    uint8_t family = kind == ATOMIC_SUB ? ATOMIC_ADD : kind == ATOMIC_FSUB ? ATOMIC_FADD : (uint8_t)kind;
    uint64_t bound = kind == ATOMIC_INCREMENT_WRAP || kind == ATOMIC_DECREMENT_WRAP ? operand->bits : bits;
    contention->is_mixed |=
        !commutes || (contention->family && (contention->family != family || contention->bound != bound));
    contention->family = family;
    contention->bound = bound;
}

static void make_undefined(Machine *machine, const Layout *layout, Cell *cells)
{
    for (uint32_t i = 0; i < layout->count; i++)
        cells[i] = cell_if(false, cells[i].bits, layout->items[i].bits);
    machine->invocation->has_doubt = true;
}

static unsigned kind_of(const Step *step)
{
    if (step->op == IR_LOAD || step->builtin.id == BUILTIN_ATOMIC_LOAD)
        return ATOMIC_LOAD;
    if (step->op == IR_STORE || step->builtin.id == BUILTIN_ATOMIC_STORE)
        return ATOMIC_EXCHANGE;
    if (step->op == IR_CMPXCHG || step->builtin.id == BUILTIN_ATOMIC_COMPARE_EXCHANGE)
        return ATOMIC_COMPARE_EXCHANGE;
    if (step->builtin.id == BUILTIN_IMAGE_ATOMIC && step->builtin.variant == TEXEL_COMPARE_EXCHANGE)
        return ATOMIC_COMPARE_EXCHANGE;
    return step->op == IR_CALL ? step->builtin.variant : step->variant;
}

/* Changes `value`, and returns whether a comparison succeeded. */
static Cell modify(Machine *machine, const Step *step, unsigned kind, IrType *type, Cell *value,
                   const Cell *operand)
{
    if (kind == ATOMIC_COMPARE_EXCHANGE) {
        Cell is_equal = integer_compare(machine, IR_EQ, value, operand, type->bits);
        composite_select(machine, is_equal, type, operand_lane(machine, step, 2, 0), value, value);
        return is_equal;
    }
    size_t stride = cells_for(ir_scalar_bits(type));
    for (uint32_t i = 0; i < ir_lane_count(type); i++)
        atomic_combine(machine, kind, ir_scalar_type(type), value + i * stride, operand + i * stride);
    return cell_of(1);
}

static void bound_sum(Machine *machine, Place place, const Cell *old, const Cell *term, bool subtracts,
                      Cell *total)
{
    Arithmetic arithmetic = machine_arithmetic(machine, machine->step->operands[1].bits);
    Location *location = memory_location(machine, place);
    if (!location->sum.count || location->sum_bits != old->bits || old->note.kind != NOTE_RANGE) {
        location->sum = (Sum){0};
        sum_add(&location->sum, real_read(&arithmetic, old), false);
    }
    sum_add(&location->sum, real_read(&arithmetic, term), subtracts);
    location->sum_bits = total->bits;
    *total = sum_bound(&arithmetic, &location->sum, total);
}

/* OpenCL 1.2's atomics order nothing. Its later ones take an order or a generic pointer. */
static bool is_ordered(const Step *step)
{
    if (step->op != IR_CALL)
        return step->flags & FLAG_ORDERS;
    if (step->builtin.atomic_traits & ATOMIC_IS_C11)
        return true;
    if (step->builtin.id == BUILTIN_ATOMIC)
        return step->operand_count > 2 || step->operands->type->address_space == 4;
    return step->builtin.id != BUILTIN_ATOMIC_COMPARE_EXCHANGE && step->builtin.id != BUILTIN_IMAGE_ATOMIC;
}

static void fence(Machine *machine, const Step *step)
{
    (void)step;
    races_fence(machine);
}
MEANING(FENCE, .action = fence);

/* One atomic access, apart from how its instruction or builtin passes the values. */
typedef struct Request {
    IrType *type;
    const Cell *operand;
    Cell *old;              /* Receives what was there, unless it is NULL. */
    Cell *succeeded;        /* Likewise whether the comparison held. */
    const Pointer *pointer; /* If that is not the first operand. */
} Request;

/* Replaces `value` by what is to be stored in its place. */
static void update(Machine *machine, unsigned kind, const Request *request, Place place, Contention known,
                   Cell *value)
{
    IrType *type = request->type;
    Cell old = *value;
    Cell succeeded = modify(machine, machine->step, kind, type, value, request->operand);
    if (request->succeeded)
        *request->succeeded = known.is_contended ? cell_if(false, succeeded.bits, 1) : succeeded;
    if (place.object->is_shared)
        note_operation(&machine->contention[place.object->number], kind, request->operand,
                       ir_scalar_bits(type));
    bool is_sum = kind == ATOMIC_FADD || kind == ATOMIC_FSUB;
    if (known.is_contended && (known.is_mixed || (is_sum && type->kind != TYPE_FLOAT)))
        make_undefined(machine, layout_of(&machine->layouts, type), value);
    else if (known.is_contended && is_sum)
        bound_sum(machine, place, &old, request->operand, kind == ATOMIC_FSUB, value);
}

static void serve(Machine *machine, const Step *step, const Request *request)
{
    unsigned kind = kind_of(step);
    bool writes = kind != ATOMIC_LOAD;
    uint64_t size = request->type->store_size;
    const Layout *layout = layout_of(&machine->layouts, request->type);
    Pointer pointer = request->pointer ? *request->pointer : memory_pointer(machine, step, 0, 0);
    Place place = memory_locate(machine, &pointer, size, (uint32_t)round_up_to_power_of_two(size),
                                writes ? USE_ATOMIC_WRITE : USE_ATOMIC_READ);
    Contention known = {0};
    if (place.object->is_shared && machine->earlier_contention)
        known = machine->earlier_contention[place.object->number];

    LIST_RESERVE(&machine->arena, machine->transit, (size_t)layout->count + 1);
    Cell *value = machine->transit.items;
    object_load(machine, place, layout, value);
    if (request->old)
        copy_cells(request->old, value, layout->count);
    uint64_t old_bits = value->bits;
    if (writes) {
        update(machine, kind, request, place, known, value);
        object_store(machine, place, layout, value);
    }
    machine->invocation->has_doubt |= known.is_contended;
    if (known.is_contended && request->old)
        make_undefined(machine, layout, request->old);
    races_synchronize(machine, place, request->old != NULL, writes, is_ordered(step));
    bool may_poll = !writes || kind_of(step) == ATOMIC_EXCHANGE || kind_of(step) == ATOMIC_COMPARE_EXCHANGE;
    control_note_access(machine, place, may_poll && value->bits == old_bits);
}

static void access_atomically(Machine *machine, const Step *step)
{
    static const Cell one[WIDEST_CELLS] = {{.bits = 1}};
    bool has_operand = kind_of(step) != ATOMIC_LOAD && step->operand_count > 1;
    Request request = {.type = has_operand ? step->operands[1].type : step->result.type,
                       .operand = has_operand ? cells_of(machine, &step->operands[1]) : one,
                       .old = step->result.cell_count ? cells_of(machine, &step->result) : NULL};
    if (step->result.type->kind == TYPE_STRUCT)
        request.succeeded = cells_of(machine, &step->result) + step->result.cell_count - 1;
    serve(machine, step, &request);
    schedule_offer_turn(machine);
}

void atomic_update_texel(Machine *machine, const Pointer *texel)
{
    const Step *step = machine->step;
    serve(machine, step,
          &(Request){step->result.type, cells_of(machine, &step->operands[1]),
                     cells_of(machine, &step->result), NULL, texel});
    schedule_offer_turn(machine);
}

static void access_flag(Machine *machine, const Step *step)
{
    bool sets = step->builtin.id == BUILTIN_ATOMIC;
    Cell operand = cell_of(sets);
    Cell old = {0};
    serve(machine, step,
          &(Request){machine->job.entry->module->i32, &operand, sets ? &old : NULL, NULL, NULL});
    if (sets)
        *cells_of(machine, &step->result) = integer_compare(machine, IR_NE, &old, &(Cell){0}, 32);
    schedule_offer_turn(machine);
}

/* C11's form, which has the expected value in memory. */
static void exchange_if_expected(Machine *machine, const Step *step)
{
    IrType *type = step->builtin.type;
    const Layout *layout = layout_of(&machine->layouts, type);
    Pointer pointer = memory_pointer(machine, step, 1, 0);
    Cell expected[WIDEST_CELLS] = {0};
    Cell seen[WIDEST_CELLS] = {0};
    Cell *succeeded = cells_of(machine, &step->result);
    object_load(machine, memory_locate(machine, &pointer, type->store_size, 1, USE_READ), layout, expected);
    serve(machine, step, &(Request){type, expected, seen, succeeded, NULL});
    if (!succeeded->bits || succeeded->undefined)
        memory_store(machine, &pointer, &(Transfer){layout, type->store_size, 1}, seen);
    schedule_offer_turn(machine);
}

static Action *atomic_call_action(Machine *machine, Step *step)
{
    (void)machine;
    if (step->builtin.atomic_traits & ATOMIC_IS_FLAG)
        return access_flag;
    bool is_c11 = step->builtin.atomic_traits & ATOMIC_IS_C11;
    return is_c11 && step->builtin.id == BUILTIN_ATOMIC_COMPARE_EXCHANGE ? exchange_if_expected
                                                                         : access_atomically;
}
MEANING(ATOMIC, .finder = atomic_call_action);
MEANING(ATOMIC_COMPARE_EXCHANGE, .finder = atomic_call_action);
MEANING(ATOMIC_LOAD, .finder = atomic_call_action);
MEANING(ATOMIC_STORE, .finder = atomic_call_action);

Action *atomic_action(Machine *machine, Step *step)
{
    (void)machine;
    if (!ir_has(step->source, OP_ACCESSES))
        return step->op == IR_FENCE ? fence : NULL;
    return ir_is_aggregate(ir_accessed_type(step->source)) ? NULL : access_atomically;
}
