/* Replaces pointers by integers.
 *
 * A based or pooled pointer becomes an Offset from its object or pool, held by a `parts` value until its
 * users have taken it. A general pointer becomes an integer of its own width, with its region's number above
 * its offset in that region. An access through one switches over the regions of its set; if the number is
 * none of them, the pointer is taken for a device address if it can be one. Otherwise, as for null, the
 * access reads zero and writes nothing. */
#include "memory/lower.h"

#include "construct/bits.h"
#include "memory/addresses.h"
#include "memory/scratch.h"
#include "support/number.h"

typedef struct Based {
    ObjectFacts *facts;
    Offset offset;
} Based;

typedef struct Lowerer {
    Program *program;
    Pointers *pointers;
    Regions *regions;
    IrValue *scratch_part; /* In the function at hand, if there is any scratch memory. */
} Lowerer;

static IrValue *hold_based(IrBuilder *builder, IrType *type, Based based)
{
    const void *detail = arena_copy(builder->module->scratch, &based, sizeof based);
    return ir_emit(builder, (IrValue){.op = IR_PARTS, .type = type, .detail = detail});
}

static IrValue *hold_general(IrBuilder *builder, IrType *type, IrValue *address)
{
    return ir_emit(builder, (IrValue){.op = IR_PARTS, .type = type, IR_OPERANDS(address)});
}

/* Has no facts if the pointer is general. */
static Based based_of(IrBuilder *builder, const IrValue *pointer)
{
    Lowerer *lowerer = builder->state;
    if (pointer->op == IR_OBJECT)
        return (Based){object_facts(lowerer->pointers, pointer->object),
                       {ir_word(builder, 0), COARSEST_GRANULE, 0}};
    return pointer->op == IR_PARTS && pointer->detail ? *(const Based *)pointer->detail : (Based){0};
}

static Offset offset_in_region(Based based)
{
    based.offset.constant = (int32_t)((uint32_t)based.offset.constant + based.facts->offset);
    return based.offset;
}

static IrValue *address_of(IrBuilder *builder, IrValue *pointer)
{
    Lowerer *lowerer = builder->state;
    uint32_t bits = pointer->type->bits;
    Based based = based_of(builder, pointer);
    if (!based.facts)
        return pointer->op == IR_PARTS
                   ? pointer->operands[0]
                   : ir_constant(builder->module, ir_integer_type(builder->module, bits), pointer->bits);
    IrValue *offset = ir_resize(builder, offset_in_units(builder, offset_in_region(based), 0), bits, true);
    return ir_add(builder, offset, address_of_region(builder, lowerer->regions, based.facts->region, bits));
}

static IrValue *access_at(IrBuilder *builder, const IrValue *access, IrRegion *region, Offset offset)
{
    const Lowerer *lowerer = builder->state;
    if (region == lowerer->program->scratch)
        offset = offset_add(builder, offset, lowerer->scratch_part, SCRATCH_UNIT);
    return access_region(builder, access, region, offset);
}

static IrValue *nothing_accessed(IrBuilder *builder, const IrValue *access)
{
    return access->op == IR_STORE ? ir_nothing(builder) : ir_zero(builder->module, access->type);
}

static bool may_address(const IrType *pointer, const IrRegion *region)
{
    if (address_is_real(region, pointer->bits))
        return false;
    if (pointer->address_space == ADDRESS_SPACE_WORKGROUP || pointer->address_space == ADDRESS_SPACE_GLOBAL)
        return (region->space == SPACE_WORKGROUP) == (pointer->address_space == ADDRESS_SPACE_WORKGROUP);
    return true;
}

static bool reaches_device(const IrType *pointer, const Member *set)
{
    return set->reaches_device && pointer->bits == 64 && pointer->address_space != ADDRESS_SPACE_WORKGROUP;
}

static IrValue *access_general(IrBuilder *builder, const IrValue *access, const Member *set)
{
    IrModule *module = builder->module;
    IrValue *address = address_of(builder, access->operands[0]);
    const Regions *regions = ((const Lowerer *)builder->state)->regions;
    IrValue *offset = address_offset(builder, regions, address);
    IrValue *number = address_route(builder, regions, address, set);
    bool has_result = access->op != IR_STORE;
    IrBlock *join = ir_new_block(builder);
    IrExit *exit = ir_block_set_exit(module, builder->block, EXIT_SWITCH, number, set->regions.count + 1);
    exit->position = builder->position;
    exit->cases = NEW_ARRAY(module->arena, IrCase, set->regions.count);
    exit->edges[0].target = join;
    if (reaches_device(access->operands[0]->type, set)) {
        builder->block = exit->edges[0].target = ir_new_block(builder);
        IrValue *result = access_device_memory(builder, access, regions->device_memory, address);
        ir_jump(builder, join, has_result, &result);
    } else if (has_result) {
        ir_pass(builder, exit->edges, nothing_accessed(builder, access));
    }
    for (uint32_t i = 0; i < set->regions.count; i++) {
        IrRegion *region = set->regions.items[i];
        if (!may_address(access->operands[0]->type, region))
            continue;
        exit->cases[exit->case_count] = (IrCase){ir_word(builder, region->number), exit->case_count + 1};
        builder->block = exit->edges[++exit->case_count].target = ir_new_block(builder);
        IrValue *result = access_at(builder, access, region, address_within(builder, region, offset));
        ir_jump(builder, join, has_result, &result);
    }
    exit->edge_count = exit->case_count + 1;
    builder->block = join;
    return has_result ? ir_block_add_parameter(module, join, access->type) : ir_nothing(builder);
}

static IrValue *lower_access(IrBuilder *builder, const IrValue *original)
{
    const Lowerer *lowerer = builder->state;
    IrValue *operands[3] = {original->operands[0]};
    IrValue access = *original;
    access.operands = operands;
    for (uint32_t i = 1; i < original->operand_count; i++)
        operands[i] = original->operands[i]->type->kind == TYPE_POINTER
                          ? address_of(builder, original->operands[i])
                          : original->operands[i];
    if (original->type->kind == TYPE_POINTER)
        access.type = ir_integer_type(builder->module, original->type->bits);

    Based based = based_of(builder, operands[0]);
    Member *member = map_get(&lowerer->pointers->accessed, original->id);
    IrValue *result = NULL;
    if (based.facts && based.facts->region->space != SPACE_NONE)
        result = access_at(builder, &access, based.facts->region, offset_in_region(based));
    else
        result =
            member ? access_general(builder, &access, set_of(member)) : nothing_accessed(builder, &access);
    return original->type->kind == TYPE_POINTER ? hold_general(builder, original->type, result) : result;
}

static IrValue *lower_step(IrBuilder *builder, const IrValue *step)
{
    Based based = based_of(builder, step->operands[0]);
    if (based.facts) {
        based.offset =
            offset_add(builder, based.offset, ir_resize(builder, step->operands[1], 32, true), step->bits);
        return hold_based(builder, step->type, based);
    }
    IrValue *distance = ir_with(
        builder, IR_MUL, ir_resize(builder, step->operands[1], step->type->bits, true), (int64_t)step->bits);
    return hold_general(builder, step->type,
                        ir_add(builder, address_of(builder, step->operands[0]), distance));
}

static IrValue *lower_space_cast(IrBuilder *builder, const IrValue *cast)
{
    Based based = based_of(builder, cast->operands[0]);
    if (based.facts)
        return hold_based(builder, cast->type, based);
    const Lowerer *lowerer = builder->state;
    IrValue *address = address_of(builder, cast->operands[0]);
    return hold_general(builder, cast->type,
                        address_at_width(builder, lowerer->regions, address, cast->type->bits));
}

/* What a select or parameter of pointer type is an offset from. It has no facts if it is general. */
typedef struct Merge {
    ObjectFacts *facts;
    unsigned granule;
} Merge;

static Merge merge_of(const IrBuilder *builder, const IrValue *value)
{
    Pointers *pointers = ((const Lowerer *)builder->state)->pointers;
    Pointer pointer = pointer_of(pointers, value);
    if (pointer.kind == POINTER_POOLED)
        return (Merge){set_of(map_get(&pointers->members, value->id))->pool, pointer.granule};
    return (Merge){pointer.object ? object_facts(pointers, pointer.object) : NULL, pointer.granule};
}

/* A pointer as the merge holds it: an index in its granule, or an address. */
static IrValue *merged_form(IrBuilder *builder, Merge merge, IrValue *pointer)
{
    if (!merge.facts)
        return address_of(builder, pointer);
    Based based = based_of(builder, pointer);
    bool joins_pool = based.facts && based.facts != merge.facts;
    return offset_in_units(builder, joins_pool ? offset_in_region(based) : based.offset, merge.granule);
}

static IrValue *hold_merged(IrBuilder *builder, Merge merge, IrType *type, IrValue *form)
{
    return merge.facts ? hold_based(builder, type, (Based){merge.facts, {form, merge.granule, 0}})
                       : hold_general(builder, type, form);
}

static IrValue *lower_select(IrBuilder *builder, const IrValue *select)
{
    Merge merge = merge_of(builder, select);
    IrValue *form = ir_select(builder, select->operands[0], merged_form(builder, merge, select->operands[1]),
                              merged_form(builder, merge, select->operands[2]));
    return hold_merged(builder, merge, select->type, form);
}

static unsigned exact_granule(Offset offset)
{
    return MINIMUM(offset.granule, trailing_zeros((uint32_t)offset.constant));
}

/* This needs no address, so it does not limit the buffer's size. */
static IrValue *lower_null_test(IrBuilder *builder, unsigned predicate, Based based)
{
    IrValue *identity = ir_specialized(builder, based.facts->region->host_number);
    return ir_icmp_with(builder, predicate,
                        ir_or(builder, identity, offset_in_units(builder, based.offset, 0)), 0);
}

/* Offsets compare as signed, so that a pointer just before its object is still below it. */
static IrValue *lower_comparison(IrBuilder *builder, const IrValue *compare)
{
    Based left = based_of(builder, compare->operands[0]);
    Based right = based_of(builder, compare->operands[1]);
    bool is_equality = compare->variant == IR_EQ || compare->variant == IR_NE;
    if (is_equality && left.facts && left.facts->region->host_number &&
        ir_is_constant(compare->operands[1], 0))
        return lower_null_test(builder, compare->variant, left);
    if (!left.facts || left.facts != right.facts)
        return ir_icmp(builder, compare->variant, address_of(builder, compare->operands[0]),
                       address_of(builder, compare->operands[1]));
    unsigned granule = MINIMUM(exact_granule(left.offset), exact_granule(right.offset));
    unsigned predicate = is_equality ? compare->variant : compare->variant | IR_SIGNED;
    return ir_icmp(builder, predicate, offset_in_units(builder, left.offset, granule),
                   offset_in_units(builder, right.offset, granule));
}

static IrValue *lower_offset(IrBuilder *builder, IrValue *pointer)
{
    Based based = based_of(builder, pointer);
    if (based.facts && !based.facts->region->may_be_unaligned)
        return offset_in_units(builder, offset_in_region(based), 0);
    if (based.facts && !address_is_real(based.facts->region, pointer->type->bits))
        return ir_add(builder, offset_in_units(builder, based.offset, 0),
                      ir_specialized(builder, based.facts->region->host_offset));
    return address_offset(builder, ((const Lowerer *)builder->state)->regions, address_of(builder, pointer));
}

static IrValue *lower_space_test(IrBuilder *builder, const IrValue *test)
{
    const Lowerer *lowerer = builder->state;
    const ObjectFacts *facts = based_of(builder, test->operands[0]).facts;
    if (facts && facts->object)
        return ir_constant(builder->module, test->type, ir_pointee_of(facts->object) == test->variant);
    return address_is_in_space(builder, lowerer->regions, lowerer->pointers,
                               address_of(builder, test->operands[0]), test->variant);
}

static IrValue *lower(IrBuilder *builder, const IrValue *instruction)
{
    if (ir_has(instruction, OP_ACCESSES))
        return lower_access(builder, instruction);
    if (!instruction->operand_count)
        return NULL;
    IrValue *first = instruction->operands[0];
    switch (instruction->op) {
    case IR_PTRADD: return lower_step(builder, instruction);
    case IR_ADDRSPACECAST: return lower_space_cast(builder, instruction);
    case IR_SELECT:
        return instruction->type->kind == TYPE_POINTER ? lower_select(builder, instruction) : NULL;
    case IR_ICMP:
        return instruction->operands[0]->type->kind == TYPE_POINTER ? lower_comparison(builder, instruction)
                                                                    : NULL;
    case IR_PTRTOINT: return ir_resize(builder, address_of(builder, first), instruction->type->bits, false);
    case IR_INTTOPTR:
        return hold_general(builder, instruction->type,
                            ir_resize(builder, first, instruction->type->bits, false));
    case IR_IN_SPACE: return lower_space_test(builder, instruction);
    case IR_PTROFFSET: return lower_offset(builder, first);
    default: return NULL;
    }
}

static bool splits(const IrBuilder *builder, const IrValue *parameter)
{
    (void)builder;
    return parameter->type->kind == TYPE_POINTER;
}

static IrValue *split_parameter(IrBuilder *builder, const IrValue *parameter)
{
    Merge merge = merge_of(builder, parameter);
    IrType *type = ir_integer_type(builder->module, merge.facts ? 32 : parameter->type->bits);
    return hold_merged(builder, merge, parameter->type,
                       ir_block_add_parameter(builder->module, builder->block, type));
}

static void split_argument(IrBuilder *builder, const IrValue *parameter, IrValue *argument, IrEdge *edge)
{
    ir_pass(builder, edge, merged_form(builder, merge_of(builder, parameter), argument));
}

/* A work-group shares the copying of its memory, and an invocation copies its own scratch. */
static void preload(IrBuilder *builder, const Preload *preload)
{
    const Lowerer *lowerer = builder->state;
    IrModule *module = builder->module;
    bool is_shared = preload->region->space == SPACE_WORKGROUP;
    IrLoop loop = ir_begin_loop(
        builder, 1, (IrValue *[]){is_shared ? ir_linear_id(builder, SYSTEM_LOCAL_ID) : ir_word(builder, 0)});
    IrValue *index = loop.variables[0];
    ir_loop_while(builder, &loop, ir_icmp_with(builder, IR_LT, index, preload->size / 16));
    IrValue load = {.op = IR_LOAD, .type = ir_vector_type(module, module->i32, 4)};
    IrValue *value =
        access_at(builder, &load, lowerer->program->globals, (Offset){index, 4, (int32_t)preload->source});
    if (preload->region->cell->bits == 64)
        value = ir_reinterpret(builder, value, ir_vector_type(module, module->i64, 2));
    access_at(builder, &(IrValue){.op = IR_STORE, IR_OPERANDS(NULL, value)}, preload->region,
              (Offset){index, 4, 0});
    ir_end_loop(
        builder, &loop,
        (IrValue *[]){ir_add(builder, index, is_shared ? ir_group_size(builder) : ir_word(builder, 1))});
    if (is_shared)
        ir_emit(builder, (IrValue){.op = IR_BARRIER});
}

static void store_prefix(IrBuilder *builder, const Prefix *prefix)
{
    IrType *cell = prefix->region->cell;
    for (uint32_t offset = 0; offset < prefix->size; offset += (uint32_t)cell->store_size) {
        uint64_t bits = 0;
        for (uint32_t i = 0; i < cell->store_size; i++)
            bits |= (uint64_t)prefix->bytes[offset + i] << 8 * i;
        IrValue store = {.op = IR_STORE, IR_OPERANDS(NULL, ir_constant(builder->module, cell, bits))};
        access_at(builder, &store, prefix->region, (Offset){ir_word(builder, 0), 4, (int32_t)offset});
    }
}

static void begin(IrBuilder *builder)
{
    Lowerer *lowerer = builder->state;
    const Regions *regions = lowerer->regions;
    if (lowerer->program->scratch->size)
        lowerer->scratch_part = scratch_part(builder);
    for (uint32_t i = 0; !builder->block->index && i < regions->prefixes.count; i++)
        store_prefix(builder, &regions->prefixes.items[i]);
    if (!regions->preloads.count || builder->block->index)
        return;
    /* A surplus invocation has no slice of its own, and has not been turned away yet. */
    bool may_be_surplus = lowerer->program->entry->interface.partial_groups;
    IrBlock *join =
        ir_begin_if(builder, may_be_surplus ? ir_is_in_dispatch(builder)
                                            : ir_constant(builder->module, builder->module->i1, 1));
    for (uint32_t i = 0; i < regions->preloads.count; i++)
        preload(builder, &regions->preloads.items[i]);
    ir_end_if(builder, join);
}

bool lower_memory(Program *program)
{
    Lowerer lowerer = {.program = program, .pointers = analyze_pointers(program)};
    lowerer.regions = place_objects(program, lowerer.pointers);
    IrRewrite rewrite = {.state = &lowerer,
                         .lower = lower,
                         .begin = begin,
                         .splits = splits,
                         .split_parameter = split_parameter,
                         .split_argument = split_argument};
    ir_rewrite(program->module, program->function, &rewrite);
    return true;
}
