/* A load from a private array takes its value from the trip before, if that trip loaded or stored the same
 * place:
 *
 *     for (i = 1; i < n; i++) sum[i] = sum[i - 1] + x;
 *
 * No other store may write the place in the trip that has the value, and none in the trip that loads it. Each
 * of those is a question about one trip, in which addresses lie constant distances apart.
 *
 * The value becomes a parameter of the header. For the first trip it is loaded before the loop, which may
 * then run no trip at all, so that address must be a constant one within the array. */
#include "construct/builder.h"
#include "ir/flow.h"
#include "loops/loops.h"
#include "loops/natural.h"
#include "passes/passes.h"
#include "passes/places.h"

/* Giving up costs only quality, and keeps the time linear. */
enum { MOST_ACCESSES = 32, MOST_STEPS = 12 };

/* `scale` * `counter` + `offset`. It wraps round at 32 bits, as offsets do. */
typedef struct Linear {
    const IrValue *counter; /* A parameter of the header. */
    uint32_t scale, offset;
} Linear;

typedef struct LoopAccess {
    IrValue *instruction;
    const IrObject *object; /* NULL unless it is plain which. */
    IrValue *base;          /* The object's address. NULL unless `address` is known. */
    Linear address;
} LoopAccess;

typedef struct Carrier {
    Program *program;
    NaturalLoops loops;
    NaturalLoop *loop;
    LoopAccess accesses[MOST_ACCESSES];
    uint32_t count;
} Carrier;

typedef struct Carry {
    const LoopAccess *load, *source;
    uint32_t first_offset;
} Carry;

/* Adds `factor` times `value` to `sum`, or returns false if that is not linear. A narrower integer would wrap
 * round sooner than the sum. */
static bool add_term(Linear *sum, const IrBlock *header, const IrValue *value, uint32_t factor)
{
    for (int steps = 0; steps < MOST_STEPS; steps++, value = value->operands[0]) {
        if (value->type->kind != TYPE_INTEGER || value->type->bits < 32)
            return false;
        if (value->op == IR_PARAMETER && value->block == header && !sum->counter) {
            sum->counter = value;
            sum->scale = factor;
            return true;
        }
        uint64_t constant = 0;
        bool has_constant = value->operand_count == 2 && ir_get_constant(value->operands[1], &constant);
        if (value->op == IR_ADD && has_constant)
            sum->offset += factor * (uint32_t)constant;
        else if (value->op == IR_MUL && has_constant)
            factor *= (uint32_t)constant;
        else if (value->op == IR_SHL && has_constant && constant < 32)
            factor <<= constant;
        else if (value->op != IR_ZEXT && value->op != IR_SEXT && value->op != IR_TRUNC)
            return false;
    }
    return false;
}

static LoopAccess describe_access(const IrBlock *header, IrValue *instruction)
{
    LoopAccess access = {.instruction = instruction, .object = place_accessed(instruction).object};
    IrValue *pointer = instruction->operands[0];
    uint64_t bytes = 0;
    for (int steps = 0; steps < MOST_STEPS && pointer->op != IR_OBJECT; steps++) {
        bool is_followed = pointer->op == IR_ADDRSPACECAST || ir_add_constant_step(pointer, &bytes) ||
                           (pointer->op == IR_PTRADD &&
                            add_term(&access.address, header, pointer->operands[1], (uint32_t)pointer->bits));
        if (!is_followed)
            return access;
        pointer = pointer->operands[0];
    }
    access.address.offset += (uint32_t)bytes;
    access.base = pointer->op == IR_OBJECT && access.address.counter ? pointer : NULL;
    return access;
}

/* Lists all that could touch a private array. Returns false if that takes more than a short list. */
static bool gather_accesses(Carrier *carrier)
{
    const NaturalLoop *loop = carrier->loop;
    carrier->count = 0;
    for (uint32_t i = loop->first; i < loop->end; i++) {
        const IrBlock *block = carrier->loops.blocks[i];
        if (carrier->loops.innermost[block->index] != loop || block->exit.kind == EXIT_CALL)
            return false;
        IR_EACH_INSTRUCTION (instruction, block) {
            if (orders_memory(instruction))
                return false;
            if (!is_plain_access(instruction))
                continue;
            if (carrier->count == MOST_ACCESSES)
                return false;
            LoopAccess access = describe_access(loop->header, instruction);
            if (!access.object || access.object->storage == STORAGE_PRIVATE)
                carrier->accesses[carrier->count++] = access;
        }
    }
    return true;
}

static uint64_t size_of(const LoopAccess *access)
{
    return ir_accessed_type(access->instruction)->store_size;
}

/* Whether the two lie a constant distance apart. */
static bool move_together(const LoopAccess *a, const LoopAccess *b)
{
    return a->base && b->base && a->object == b->object && a->address.counter == b->address.counter &&
           a->address.scale == b->address.scale;
}

/* If `a` starts before `b`, the distance wraps round to a huge one. */
static bool starts_within(const LoopAccess *a, const LoopAccess *b)
{
    return a->address.offset - b->address.offset < size_of(b);
}

/* Whether any store but `excepted` may write the place of `access`, in the same trip. */
static bool may_be_written(const Carrier *carrier, const LoopAccess *access, const LoopAccess *excepted)
{
    for (uint32_t i = 0; i < carrier->count; i++) {
        const LoopAccess *store = &carrier->accesses[i];
        if (store == excepted || store->instruction->op != IR_STORE ||
            !objects_may_overlap(store->object, access->object))
            continue;
        if (!move_together(store, access) || starts_within(store, access) || starts_within(access, store))
            return true;
    }
    return false;
}

/* The access that every trip makes `stride` bytes ahead of `load`, at a place that no other store touches. */
static const LoopAccess *find_source(const Carrier *carrier, const LoopAccess *load, uint32_t stride)
{
    for (uint32_t i = 0; i < carrier->count; i++) {
        const LoopAccess *source = &carrier->accesses[i];
        if (move_together(source, load) && source->address.offset == load->address.offset + stride &&
            ir_accessed_type(source->instruction) == load->instruction->type &&
            ir_dominates(source->instruction->block, carrier->loop->back->source) &&
            !may_be_written(carrier, source, source))
            return source;
    }
    return NULL;
}

/* Its `source` is NULL if the load has to stay. */
static Carry plan_carry(const Carrier *carrier, const LoopAccess *load)
{
    const NaturalLoop *loop = carrier->loop;
    Carry carry = {.load = load};
    if (load->instruction->op != IR_LOAD || !load->base)
        return carry;
    const IrValue *counter = load->address.counter;
    Linear next = {0};
    uint64_t start = 0;
    bool steps_evenly = add_term(&next, loop->header, ir_argument_for(loop->back, counter), 1) &&
                        next.counter == counter && next.scale == 1;
    if (!steps_evenly || !ir_get_constant(ir_argument_for(loop->entry, counter), &start))
        return carry;
    carry.first_offset = load->address.scale * (uint32_t)start + load->address.offset;
    if (carry.first_offset + size_of(load) <= load->object->size && !may_be_written(carrier, load, NULL))
        carry.source = find_source(carrier, load, load->address.scale * next.offset);
    return carry;
}

/* The load's own alignment is promised only on the trips that run it. */
static IrValue *load_first(IrBuilder *builder, const Carry *carry)
{
    uint32_t address_bits = carry->first_offset | carry->load->object->alignment;
    return ir_load(builder, carry->load->instruction->type,
                   ir_offset(builder, carry->load->base, carry->first_offset), address_bits & -address_bits);
}

static void apply_carry(IrBuilder *builder, NaturalLoop *loop, const Carry *carry)
{
    IrValue *load = carry->load->instruction;
    IrValue *source = carry->source->instruction;
    IrValue *first = load_first(builder, carry);
    IrValue *later = source->op == IR_STORE ? source->operands[1] : source;
    LIST_PUSH(builder->module->arena, loop->entry->arguments, first);
    LIST_PUSH(builder->module->arena, loop->back->arguments, later);
    load->replacement = ir_block_add_parameter(builder->module, loop->header, load->type);
}

static bool carry_in_loop(Carrier *carrier)
{
    NaturalLoop *loop = carrier->loop;
    if (!loop->entry || !loop->back || ir_is_across_call(loop->header) || !gather_accesses(carrier))
        return false;
    Carry carries[MOST_ACCESSES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < carrier->count; i++) {
        carries[count] = plan_carry(carrier, &carrier->accesses[i]);
        count += carries[count].source != NULL;
    }
    if (!count)
        return false;
    Program *program = carrier->program;
    IrBuilder builder = {.module = program->module, .function = program->function};
    builder.block = natural_loop_isolate_entry(program, loop);
    for (uint32_t i = 0; i < count; i++)
        apply_carry(&builder, loop, &carries[i]);
    return true;
}

bool carry_loads(Program *program)
{
    Carrier carrier = {.program = program, .loops = find_natural_loops(program)};
    bool changed = false;
    for (uint32_t i = 0; i < carrier.loops.loops.count; i++) {
        carrier.loop = carrier.loops.loops.items[i];
        changed |= carry_in_loop(&carrier);
    }
    if (!changed)
        return false;
    ir_analyze_flow(program->module, program->function);
    IR_EACH_BLOCK (block, program->function->blocks)
        ir_resolve_uses(block);
    remove_dead_code(program);
    return true;
}
