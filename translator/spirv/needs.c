#include "spirv/needs.h"

#include "ir/graphics.h"
#include "ir/legal.h"
#include "memory/scratch.h"
#include "support/number.h"

enum { ATOMICS64 = FEATURE_BUFFER_ATOMICS64 | FEATURE_SHARED_ATOMICS64 };

typedef struct Surveyor {
    const Program *program;
    Needs needs;
    Map counted; /* The set of regions that are in `workgroup_bytes`. */
    uint32_t late_id_count;
    bool *is_consulted; /* By resource: its size or its host word is used, whether or not its contents are. */
} Surveyor;

/* The copy that is being completed. */
static Resource *copy_of(const Surveyor *surveyor, const Resource *resource)
{
    return &surveyor->needs.interface.resources[resource - surveyor->program->entry->interface.resources];
}

bool needs_varying_address(const Program *program, const IrValue *access)
{
    return ir_view_access(access) == ACCESS_READ && access->view->region->is_device_memory &&
           target_has(program->module->target, AVOID_UNTAKEN_LOADS) &&
           program->entry->interface.stage == STAGE_COMPUTE;
}

uint32_t float_width(const IrValue *instruction)
{
    if (!ir_has(instruction, OP_LANEWISE))
        return 0;
    const IrType *operand = instruction->operands[instruction->operand_count - 1]->type;
    const IrType *type = ir_scalar_kind(operand) == TYPE_FLOAT ? operand : instruction->type;
    return ir_scalar_kind(type) == TYPE_FLOAT ? ir_scalar_bits(type) : 0;
}

uint32_t strict_float_width(const Program *program, const IrValue *instruction)
{
    bool is_strict = (instruction->flags & FLAGS_NO_SPECIALS) != FLAGS_NO_SPECIALS &&
                     !(program->entry->options.flags & LL2SPV_FAST_MATH);
    return is_strict && target_has(program->module->target, FEATURE_FLOAT_CONTROLS) ? float_width(instruction)
                                                                                    : 0;
}

static uint32_t features_of_access(const IrValue *access)
{
    const IrType *element = access->view->element;
    IrSpace space = access->view->region->space;
    bool is_atomic = access->flags & FLAG_ATOMIC || ir_view_access(access) == ACCESS_READ_WRITE;
    uint32_t features = space == SPACE_BUFFER ? ir_element_features(element) : ir_type_features(element);
    if (access->view->region->is_device_memory)
        features |= FEATURE_DEVICE_ADDRESSES | (element->store_size < sizeof(uint32_t) ? FEATURE_INT64 : 0);
    if (is_atomic && element->bits == 64)
        features |= space == SPACE_WORKGROUP ? FEATURE_SHARED_ATOMICS64 : FEATURE_BUFFER_ATOMICS64;
    return features | (is_atomic && element->kind == TYPE_FLOAT ? ir_float_atomics_feature(space) : 0);
}

static uint32_t features_of(const Program *program, const IrValue *value)
{
    uint32_t features = ir_type_features(value->type);
    for (uint32_t i = 0; i < value->operand_count; i++)
        features |= ir_type_features(value->operands[i]->type);
    if (ir_view_access(value))
        features |= features_of_access(value);
    if (value->op == IR_DOT_BYTES)
        features |= FEATURE_INTEGER_DOT;
    if (value->op == IR_CLOCK)
        features |= FEATURE_CLOCK;
    if (value->op == IR_FMA)
        features |= ir_fusing_features(value->type);
    if (ir_resource_of(value) && ir_resource_of(value)->shape == TEXTURE_CUBE_ARRAY)
        features |= FEATURE_CUBE_ARRAY;
    if (value->op == IR_TEXEL_WRITE && !ir_resource_of(value)->format)
        features |= program->module->target.traits & FEATURE_UNNAMED_WRITES;
    return features | (strict_float_width(program, value) ? FEATURE_FLOAT_CONTROLS : 0);
}

static void note_features(Surveyor *surveyor, const IrValue *value)
{
    Needs *needs = &surveyor->needs;
    uint32_t features = features_of(surveyor->program, value);
    needs->features |= features;
    for (; features; features &= features - 1) {
        Position *first = &needs->first_uses[trailing_zeros(features)];
        *first = *first ? *first : value->position;
    }
}

static void note_arguments(Surveyor *surveyor)
{
    Resource *buffer = interface_at_binding(&surveyor->needs.interface, BINDING_ARGUMENTS);
    if (buffer)
        buffer->access = ACCESS_READ;
}

static void note_fault(Surveyor *surveyor, const IrValue *instruction, const char *fault)
{
    if (surveyor->needs.fault)
        return;
    surveyor->needs.fault = fault;
    surveyor->needs.fault_position = instruction->position;
}

/* A constant buffer reaches past the size that every device has only if the code may. */
static void note_constant_load(Surveyor *surveyor, const IrValue *load)
{
    Resource *buffer = copy_of(surveyor, load->view->region->resource);
    uint64_t element_size = load->view->element->store_size;
    uint64_t index = 0;
    if (!ir_get_constant(load->operands[0], &index))
        buffer->maximum_size = LARGEST_CONSTANT_BUFFER;
    else if (index < LARGEST_CONSTANT_BUFFER / element_size)
        buffer->size = MAXIMUM(buffer->size, (uint32_t)((index + 1) * element_size));
    else
        note_fault(surveyor, load, "this load is past the 64 KiB that a constant buffer can have");
}

static void note_access(Surveyor *surveyor, const IrValue *access)
{
    IrRegion *region = access->view->region;
    if (region->space == SPACE_ARGUMENT || needs_varying_address(surveyor->program, access))
        note_arguments(surveyor);
    if (region->space == SPACE_UNIFORM)
        note_constant_load(surveyor, access);
    if (region->is_device_memory) {
        surveyor->needs.interface.address_access |= ir_view_access(access);
    } else if (region->resource) {
        copy_of(surveyor, region->resource)->access |= ir_view_access(access);
    } else if (region->space == SPACE_WORKGROUP) {
        void **counted = map_place(surveyor->program->module->scratch, &surveyor->counted, (uintptr_t)region);
        surveyor->needs.interface.workgroup_bytes +=
            *counted ? 0 : (uint32_t)round_up(region->size, region->cell->store_size);
        surveyor->needs.interface.workgroup_stride += *counted ? 0 : region->stride;
        *counted = region;
    }
}

/* Returns the first of `count` ids for specialisation constants, after all that the passes have given out. */
static uint32_t take_ids(Surveyor *surveyor, uint32_t count)
{
    const Program *program = surveyor->program;
    uint32_t first = SPECIALIZATION_FIRST_LISTED + program->entry->local_count +
                     program->specialization_count + surveyor->late_id_count;
    surveyor->late_id_count += count;
    return first;
}

static void note_image_use(Surveyor *surveyor, const IrValue *instruction)
{
    Interface *interface = &surveyor->needs.interface;
    Resource *resource = copy_of(surveyor, ir_resource_of(instruction));
    if (instruction->op == IR_MEASURE)
        surveyor->is_consulted[resource - interface->resources] = true;
    else if (instruction->op == IR_TEXEL_WRITE)
        resource->access |= instruction->variant == TEXEL_STORE ? ACCESS_WRITE : ACCESS_READ_WRITE;
    else
        resource->access |= ACCESS_READ;
    if (instruction->op == IR_TEXTURE && instruction->variant != TEXTURE_FETCH &&
        resource->kind == RESOURCE_IMAGE)
        interface_at_binding(interface, (uint32_t)instruction->operands[TEXTURE_SAMPLER]->bits)->access =
            ACCESS_READ;
}

static void note_specialization(Surveyor *surveyor, const IrSpecialization *constant)
{
    IrSpecialization *words = surveyor->program->host_words;
    Interface *interface = &surveyor->needs.interface;
    for (uint32_t i = 0; words && i < interface->resource_count; i++) {
        if (constant == &words[i] && interface->resources[i].specialization == NO_NUMBER) {
            interface->resources[i].specialization = words[i].id = take_ids(surveyor, 1);
            surveyor->is_consulted[i] = true;
        }
    }
}

static void survey_block(Surveyor *surveyor, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->parameters.count; i++)
        note_features(surveyor, block->parameters.items[i]);
    IR_EACH_INSTRUCTION (instruction, block) {
        note_features(surveyor, instruction);
        if (ir_view_access(instruction))
            note_access(surveyor, instruction);
        else if (instruction->op == IR_SUBGROUP)
            surveyor->needs.interface.needs_subgroup_width = surveyor->program->entry->warp_width;
        else if (ir_resource_of(instruction))
            note_image_use(surveyor, instruction);
        else if (instruction->op == IR_STAGE_INPUT && instruction->bits == SLOT_UNKNOWN)
            note_fault(
                surveyor, instruction,
                "this shader uses a register or parameter that the hardware fills, and that is no varying; "
                "if it is the position or the facing, say so, as in --parameter register1=position");
        else if (instruction->op == IR_SPECIALIZED)
            note_specialization(surveyor, instruction->detail);
        else if (instruction->op == IR_SYSTEM_VALUE && ir_is_in_argument_block(instruction->variant))
            note_arguments(surveyor);
    }
}

static void describe_region(const Surveyor *surveyor, const IrRegion *region)
{
    Resource *resource = copy_of(surveyor, region->resource);
    if (region->maximum_size && region->space != SPACE_UNIFORM)
        resource->maximum_size = region->maximum_size;
    if (resource->kind == RESOURCE_BUFFER && region->scalar)
        resource->element = element_with_size(region->scalar->store_size, region->scalar->kind == TYPE_FLOAT);
    if (region->host_number) {
        resource->identity = region->number;
        resource->place_specialization = region->host_number->id;
    }
}

static void describe_own_buffers(Surveyor *surveyor)
{
    const Program *program = surveyor->program;
    Interface *interface = &surveyor->needs.interface;
    Resource *scratch = copy_of(surveyor, program->scratch->resource);
    scratch->stride = scratch_stride(program);
    scratch->place_specialization = program->scratch_spans[0] ? program->scratch_spans[0]->id : NO_NUMBER;

    Resource *globals = copy_of(surveyor, program->globals->resource);
    globals->size = (uint32_t)round_up(program->globals->size, sizeof(uint32_t[4]));
    interface->data = program->globals->contents;
    interface->data_size = globals->access || program->variables.count ? program->globals->size : 0;
    while (interface->data_size && !interface->data[interface->data_size - 1])
        interface->data_size--;

    if (interface_at_binding(interface, BINDING_STATUS)->access)
        interface->stack_depth = program->entry->options.stack_depth;
    if (interface_at_binding(interface, BINDING_REPORTS)->access) {
        interface->strings = program->strings.items;
        interface->string_count = program->strings.count;
    }
}

/* A kernel that reads only other ids has the constants too, which tells it from one of an earlier release. */
static void describe_global_offset(Surveyor *surveyor)
{
    const Program *program = surveyor->program;
    if (!program->global_offsets && (!program->entry->dimensions || program->entry->is_shader))
        return;
    uint32_t first = surveyor->needs.interface.offset_specialization = take_ids(surveyor, 3);
    for (uint32_t axis = 0; program->global_offsets && axis < 3; axis++)
        program->global_offsets[axis].id = first + axis;
}

static void describe_variables(Surveyor *surveyor)
{
    for (uint32_t i = 0; i < surveyor->program->variables.count; i++) {
        const PlacedVariable *placed = &surveyor->program->variables.items[i];
        Resource *variable = copy_of(surveyor, placed->resource);
        variable->offset = placed->offset;
        variable->access = placed->access;
        if (placed->first_word)
            variable->specialization = placed->first_word->id =
                take_ids(surveyor, variable_word_count(variable));
    }
}

static void describe_addresses(Surveyor *surveyor)
{
    for (uint32_t i = 0; i < surveyor->program->regions.count; i++) {
        const IrRegion *region = surveyor->program->regions.items[i];
        if (!region->real_address)
            continue;
        uint32_t first = copy_of(surveyor, region->resource)->address_specialization = take_ids(surveyor, 2);
        region->real_address[0].id = first;
        region->real_address[1].id = first + 1;
    }
}

static void describe_images(Surveyor *surveyor)
{
    Interface *interface = &surveyor->needs.interface;
    bool must_name_formats = !target_has(surveyor->program->module->target, FEATURE_UNNAMED_WRITES);
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        Resource *resource = &interface->resources[i];
        if (surveyor->is_consulted[i] && !resource->access)
            resource->access = ACCESS_READ;
        if (resource->is_storage && !resource->format &&
            (must_name_formats || !(resource->access & ACCESS_WRITE)))
            resource->format = format_default(resource->texel_type);
    }
}

/* Graphics stages have Locations in place of per-invocation buffers, and the buffers that only translation
 * gives a meaning exist only if the code uses them. */
static bool is_listed(const Program *program, const Resource *resource)
{
    if (resource->kind == RESOURCE_GLOBALS && program->variables.count)
        return true;
    if (resource_is_runtime_owned(resource->kind) && resource->kind != RESOURCE_ARGUMENTS)
        return resource->access != ACCESS_NONE;
    return program->entry->interface.stage == STAGE_COMPUTE || !resource->stride;
}

static void drop_unlisted(const Program *program, Interface *interface)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        if (is_listed(program, &interface->resources[i]))
            interface->resources[count++] = interface->resources[i];
    }
    interface->resource_count = count;
}

/* The oldest that will do, so that earlier runtimes read what they can run. */
static uint32_t version_for(const Interface *interface, bool is_named)
{
    bool is_plain = !is_named && !interface->stack_depth && !interface_tried_features(interface) &&
                    !interface->needs_subgroup_width && !interface_at_binding(interface, BINDING_REPORTS) &&
                    !interface->address_access && !interface->group_invocations;
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        const Resource *resource = &interface->resources[i];
        is_plain &= resource->kind < RESOURCE_IMAGE && !resource->is_bounded &&
                    (resource->kind != RESOURCE_CONSTANTS || resource->size == CONSTANT_BUFFER_BYTES) &&
                    (resource->kind != RESOURCE_TEXTURE ||
                     (resource_is_r600_texture(resource) && resource->specialization == NO_NUMBER));
    }
    return is_plain ? FIRST_INTERFACE_VERSION : INTERFACE_VERSION;
}

Needs find_needs(const Program *program, bool is_named)
{
    Surveyor surveyor = {.program = program, .needs.interface = program->entry->interface};
    Interface *interface = &surveyor.needs.interface;
    interface->resources = arena_copy(program->module->arena, interface->resources,
                                      interface->resource_count * sizeof(Resource));
    surveyor.is_consulted = NEW_ARRAY(program->module->scratch, bool, interface->resource_count);
    for (uint32_t i = 0; i < program->functions.count; i++) {
        IR_EACH_BLOCK (block, program->functions.items[i]->blocks)
            survey_block(&surveyor, block);
    }
    for (uint32_t i = 0; i < program->regions.count; i++) {
        if (program->regions.items[i]->resource && !program->regions.items[i]->is_device_memory)
            describe_region(&surveyor, program->regions.items[i]);
    }
    describe_own_buffers(&surveyor);
    describe_global_offset(&surveyor);
    describe_variables(&surveyor);
    describe_addresses(&surveyor);
    describe_images(&surveyor);
    drop_unlisted(program, interface);
    interface->fence_specialization = program->fences ? program->fences->id : NO_NUMBER;
    interface->rejects_addresses = program->rejects_addresses;
    uint32_t trusted = surveyor.needs.features | program->trusted_features;
    interface->needs_fused_fma = (trusted & FEATURE_FUSED_FMA) != 0;
    interface->needs_fused_fma16 = (trusted & FEATURE_FUSED_FMA16) != 0;
    interface->needs_special_values = (trusted & FEATURE_SPECIAL_VALUES) != 0;
    interface->needs_exact_halves = (trusted & FEATURE_FLOAT16) != 0;
    interface->version = version_for(interface, is_named);
    return surveyor.needs;
}

void refuse_for_lack(Program *program, const Needs *needs)
{
    if (needs->fault)
        program_refuse(program, needs->fault_position, needs->fault);
    uint32_t missing = needs->features & ~program->module->target.traits;
    if (missing & ATOMICS64) /* It keeps all other 64-bit integers whole, so it is the one to blame. */
        missing &= ~(uint32_t)FEATURE_INT64;
    for (; missing; missing &= missing - 1) {
        unsigned bit = trailing_zeros(missing);
        Position position = needs->first_uses[bit];
        program_refuse(program, position ? position : program->entry->symbol->position,
                       text_format(program->module->scratch, "%s the feature '%s', which the target lacks",
                                   1U << bit & ATOMICS64 ? "64-bit atomics need" : "this needs",
                                   target_trait_name(1U << bit)));
    }
}

static bool is_same_resource(const Resource *a, const Resource *b)
{
    return a->kind == b->kind && a->parameter == b->parameter && a->binding == b->binding;
}

bool needs_are_within(const Needs *needs, const Needs *allowed)
{
    const Resource *end = allowed->interface.resources + allowed->interface.resource_count;
    for (uint32_t i = 0; i < needs->interface.resource_count; i++) {
        const Resource *resource = &needs->interface.resources[i];
        if (resource->kind == RESOURCE_VARIABLE) /* What it needs is `globals`, if anything. */
            continue;
        const Resource *other = allowed->interface.resources;
        while (other < end && !is_same_resource(other, resource))
            other++;
        if (resource->access &&
            (other == end || !other->access || resource->maximum_size < other->maximum_size))
            return false;
    }
    return !(needs->features & ~allowed->features);
}
