/* A resource is a region of its own. So is a private or work-group object, unless pooled or general pointers
 * access it: then it shares one array with the others of its set, which keeps the branch at each access
 * short. Large tables and the host's variables go in the `globals` buffer, and large private memory in the
 * `scratch` buffer, because drivers compile both slowly as arrays. */
#include "memory/regions.h"

#include <string.h>

#include "ir/legal.h"
#include "memory/provenance.h"
#include "memory/scratch.h"
#include "support/demangle.h"
#include "support/number.h"
#include "support/text.h"

enum { REGION_ALIGNMENT = 16, LARGEST_REGION = 1 << 30, OWN_ADDRESS_TAG = 1 << 30 };

/* Objects that will share a region. */
typedef struct Pool {
    Usage usage;
    uint64_t size;
    IrRegion *region;
} Pool;

typedef struct Placer {
    Program *program;
    IrModule *module;
    Pointers *pointers;
    Regions *regions;
    IrRegion *nowhere;
} Placer;

static IrRegion *new_region(Placer *placer, IrSpace space, const char *name, IrType *cell)
{
    IrRegion *region = NEW(placer->module->arena, IrRegion);
    *region = (IrRegion){.space = space, .name = name, .cell = cell, .no_alias = true};
    LIST_PUSH(placer->module->arena, placer->program->regions, region);
    return region;
}

static IrRegion *resource_region(Placer *placer, const Resource *resource, Usage usage)
{
    IrModule *module = placer->module;
    IrRegion *region = new_region(placer, SPACE_BUFFER, resource->name, module->i32);
    region->resource = resource;
    if (resource->kind == RESOURCE_CONSTANTS || resource->kind == RESOURCE_VALUE) {
        region->space = resource->kind == RESOURCE_VALUE ? SPACE_ARGUMENT : SPACE_UNIFORM;
        region->cell = resource->kind == RESOURCE_CONSTANTS ? module->vec4
                       : resource->element == ELEMENT_F32   ? module->f32
                                                            : module->i32;
        region->size = (uint32_t)round_up(MAXIMUM(resource->size, 1), 4);
    } else if (resource->kind == RESOURCE_LOCAL) {
        region->space = SPACE_WORKGROUP;
    }
    region->scalar = usage.is_mixed ? NULL : usage.scalar;
    return region;
}

static IrType *cell_for(IrModule *module, Usage usage, IrSpace space)
{
    if (usage.has_long_atomics && space == SPACE_WORKGROUP)
        return module->i64;
    bool swaps_floats = usage.has_float_atomics && !target_has(module->target, FEATURE_SHARED_FLOAT_ATOMICS);
    if (usage.is_mixed || !usage.scalar || !ir_is_native_scalar(module->target, usage.scalar) || swaps_floats)
        return module->i32;
    return ir_is_whole_words(usage.scalar->bits) ? usage.scalar : ir_integer_type(module, usage.scalar->bits);
}

static Usage usage_of(ObjectFacts *facts)
{
    Usage usage = facts->direct;
    usage_merge(&usage, &set_of(&facts->member)->general);
    if (is_poolable(facts->object))
        usage_merge(&usage, &set_of(&facts->member)->pooled);
    return usage;
}

static bool is_large_table(ObjectFacts *facts)
{
    const IrObject *object = facts->object;
    bool is_constant = object->storage == STORAGE_CONSTANT ||
                       (object->storage == STORAGE_PRIVATE && !usage_of(facts).is_written);
    return is_constant && object->image && object->size > LARGEST_INLINE_TABLE;
}

static uint32_t alignment_of(const IrObject *object)
{
    return MAXIMUM(object->alignment,
                   alignment_after(REGION_ALIGNMENT, round_up_to_power_of_two(MAXIMUM(object->size, 4))));
}

/* Returns NULL for an object that does not go in an array. */
static Pool *join_pool(Placer *placer, ObjectFacts *facts)
{
    const IrObject *object = facts->object;
    Member *set = set_of(&facts->member);
    bool is_workgroup = object->storage == STORAGE_WORKGROUP;
    bool is_private = object->storage == STORAGE_PRIVATE || object->storage == STORAGE_CONSTANT;
    /* Pooled pointers are compared as offsets, so even an object that is never accessed needs its own. */
    bool is_pooled = set->has_pooled_pointer && is_poolable(object);
    bool needs_place = is_pooled || usage_of(facts).count;
    if ((!is_workgroup && !is_private) || !needs_place || is_large_table(facts))
        return NULL;
    Pool *own = NULL;
    Pool **pool = set->general.count || is_pooled ? &set->pools[is_workgroup] : &own;
    if (!*pool) {
        *pool = NEW(placer->module->scratch, Pool);
        (*pool)->usage = set->general;
        if (pool != &own && is_private)
            usage_merge(&(*pool)->usage, &set->pooled);
    }
    usage_merge(&(*pool)->usage, &facts->direct);
    (*pool)->size += round_up(MAXIMUM(object->size, 1), 4);
    return *pool;
}

static IrRegion *pool_region(Placer *placer, Pool *pool, const IrObject *first)
{
    IrSpace space = first->storage == STORAGE_WORKGROUP ? SPACE_WORKGROUP : SPACE_PRIVATE;
    if (space == SPACE_PRIVATE && pool->usage.is_written &&
        scratch_is_better(placer->program, pool->size, pool->usage.count))
        return placer->program->scratch;
    if (!pool->region)
        pool->region = new_region(placer, space, first->name, cell_for(placer->module, pool->usage, space));
    return pool->region;
}

static uint32_t allocate(Placer *placer, IrRegion *region, uint32_t size, uint32_t alignment,
                         Position position)
{
    uint64_t offset = round_up(region->size, alignment);
    uint64_t end = round_up(offset + MAXIMUM(size, 1), region->cell->store_size);
    if (end > (region->space == SPACE_NONE ? LARGEST_REGION : LIMIT_OBJECT_BYTES))
        fail_at(placer->module->context, position,
                "the objects that share memory with this one pass the limit of %d MiB",
                LIMIT_OBJECT_BYTES >> 20);
    region->size = (uint32_t)end;
    return (uint32_t)offset;
}

/* The first release needed no binding for a `__constant__` with an initializer, unless it was a large table
 * with an index. Specialisation constants let the host set one all the same. */
static bool takes_constants(const Placer *placer, const IrObject *variable, Usage usage)
{
    return placer->module->target.keeps_first_needs && ir_was_built_in(variable->symbol) && variable->image &&
           usage.count && !usage.is_written && (variable->size <= LARGEST_INLINE_TABLE || !usage.is_indexed);
}

static void place_variable(Placer *placer, ObjectFacts *facts, Usage usage)
{
    IrModule *module = placer->module;
    const IrObject *object = facts->object;
    facts->region = placer->program->globals;
    facts->offset = allocate(placer, facts->region, object->size, alignment_of(object), object->position);
    PlacedVariable placed = {.resource = facts->variable,
                             .offset = facts->offset,
                             .access = usage.is_written ? ACCESS_READ_WRITE
                                       : usage.count    ? ACCESS_READ
                                                        : ACCESS_NONE};
    if (takes_constants(placer, object, usage)) {
        facts->region = new_region(placer, SPACE_PRIVATE, object->name, module->i32);
        facts->region->first_word = placed.first_word = NEW(module->arena, IrSpecialization);
        facts->offset = allocate(placer, facts->region, object->size, REGION_ALIGNMENT, object->position);
    }
    LIST_PUSH(module->arena, placer->program->variables, placed);
}

static void place(Placer *placer, ObjectFacts *facts, Pool *pool)
{
    IrObject *object = facts->object;
    Usage usage = usage_of(facts);
    if (object->storage == STORAGE_RESOURCE) {
        facts->region = resource_region(placer, object->resource, usage);
        facts->region->no_alias = object->no_alias;
        if (facts->region->space == SPACE_WORKGROUP)
            facts->region->cell = cell_for(placer->module, usage, SPACE_WORKGROUP);
    } else if (facts->variable) {
        place_variable(placer, facts, usage);
    } else {
        bool is_undefined = object->storage == STORAGE_NONE && !object->symbol->function;
        /* C++ type information points into the run-time library, but virtual calls never follow that. */
        if (is_undefined && (text_after(object->name, "_ZT") ? facts->direct.count : usage.count))
            program_refuse(placer->program, object->position,
                           text_format(placer->module->scratch, "the variable %s is not defined",
                                       demangle_for_message(placer->module->scratch, object->name)));
        facts->region = pool                                             ? pool_region(placer, pool, object)
                        : usage.count && object->storage != STORAGE_NONE ? placer->program->globals
                                                                         : placer->nowhere;
        facts->offset = allocate(placer, facts->region, object->size, alignment_of(object), object->position);
    }
    facts->region->is_written |= usage.is_written;
}

static void join_set(Placer *placer, ObjectFacts *facts)
{
    Member *set = set_of(&facts->member);
    IrRegion *region = facts->region;
    if (set->has_pooled_pointer && !set->pool && is_poolable(facts->object))
        set->pool = arena_copy(placer->module->scratch, &(ObjectFacts){.region = region}, sizeof *set->pool);
    if (!set->general.count || region->space == SPACE_NONE)
        return;
    for (uint32_t i = 0; i < set->regions.count; i++) {
        if (set->regions.items[i] == region)
            return;
    }
    LIST_PUSH(placer->module->scratch, set->regions, region);
}

/* An access through a general pointer may then go by way of any parameter in the same buffer. */
static void let_host_choose_address(Placer *placer, IrRegion *region, const Member *set)
{
    IrModule *module = placer->module;
    region->host_number = program_specialization(placer->program, region->number,
                                                 text_format(module->arena, "%s_identity", region->name));
    region->host_offset =
        program_specialization(placer->program, 0, text_format(module->arena, "%s_offset", region->name));
    region->may_be_unaligned = set->insight & INSIGHT_ADDRESS;
    region->no_alias &= !set->general.count;
    placer->program->has_host_addresses = true;
}

static void number_regions(Placer *placer)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < placer->pointers->objects.count; i++) {
        ObjectFacts *facts = placer->pointers->objects.items[i];
        if (facts->is_addressed && !facts->region->number)
            facts->region->number = ++count;
        if (ir_is_host_buffer(facts->object) && set_of(&facts->member)->insight != INSIGHT_NONE)
            let_host_choose_address(placer, facts->region, set_of(&facts->member));
        join_set(placer, facts);
    }
    /* One number is left over, so that the end of the last region does not wrap to null. */
    placer->regions->narrow_offset_bits = 32 - bit_length(count + 1);
}

/* An initializer cannot wait for the host to give an address. */
static bool is_pointed_at_from_start(Placer *placer, const IrRegion *region)
{
    Pointers *pointers = placer->pointers;
    for (uint32_t i = 0; i < pointers->objects.count; i++) {
        const IrImage *image = pointers->objects.items[i]->object->image;
        for (uint32_t j = 0; image && j < image->relocations.count; j++) {
            if (object_facts(pointers, ir_symbol_object(placer->module, image->relocations.items[j].target))
                    ->region == region)
                return true;
        }
    }
    return false;
}

static void give_real_addresses(Placer *placer)
{
    bool includes_variables = !is_pointed_at_from_start(placer, placer->program->globals);
    for (uint32_t i = 0; i < placer->pointers->objects.count; i++) {
        ObjectFacts *facts = placer->pointers->objects.items[i];
        facts->region->has_real_address |=
            facts->is_addressed &&
            (ir_is_host_buffer(facts->object) ||
             (facts->variable && includes_variables && facts->region == placer->program->globals));
    }
    for (uint32_t i = 0; i < placer->pointers->objects.count; i++) {
        ObjectFacts *facts = placer->pointers->objects.items[i];
        Member *set = set_of(&facts->member);
        if (!facts->region->has_real_address || !set->general.count)
            continue;
        set->reaches_device = true;
        facts->region->no_alias = false;
        placer->regions->device_memory->is_written |= set->general.is_written;
    }
}

static void add_device_memory(Placer *placer, bool is_followed)
{
    static const Resource device_memory = {.name = "device", .kind = RESOURCE_BUFFER};
    Program *program = placer->program;
    IrRegion *region = placer->regions->device_memory = resource_region(placer, &device_memory, (Usage){0});
    Member *escaped = set_of(&placer->pointers->escaped);
    region->is_device_memory = true;
    region->no_alias = false;
    region->is_written = is_followed && escaped->general.is_written;
    escaped->reaches_device = is_followed;
    placer->regions->tag = OWN_ADDRESS_TAG;
    program->globals->no_alias &= !is_followed || !program->variables.count;
    give_real_addresses(placer);
}

static bool meets_device_addresses(Provenance provenance)
{
    return provenance.follows_host_pointers || provenance.shows_addresses;
}

/* Without the feature, a pointer in the host's memory may still be one that the program put there. And a mere
 * possibility must not cost the `default` preset a feature. */
static bool needs_device_addresses(Target target, ProvenanceRange traced)
{
    if (!target_has(target, FEATURE_DEVICE_ADDRESSES))
        return traced.likely.follows_host_pointers && !traced.likely.stores_own_pointers;
    return meets_device_addresses(target.keeps_first_needs ? traced.likely : traced.possible);
}

/* A module that could meet a device address either knows them, or says that it must be given none. */
static void plan_device_addresses(Placer *placer)
{
    Program *program = placer->program;
    ProvenanceRange traced = trace_provenance(program, placer->pointers);
    if (traced.likely.narrow_access && !traced.likely.stores_own_pointers && !program->entry->is_shader)
        program_refuse(
            program, traced.likely.narrow_access->position,
            "this follows a pointer from the host's memory, and a device address does not fit 32 bits");
    if (ir_pointer_type(placer->module, ADDRESS_SPACE_GLOBAL)->bits != 64)
        return;
    if (needs_device_addresses(placer->module->target, traced))
        add_device_memory(placer, traced.possible.follows_host_pointers);
    else
        program->rejects_addresses = meets_device_addresses(traced.possible);
}

uint64_t region_address(const Regions *regions, IrRegion *region, uint32_t bits)
{
    if (bits == 64)
        return (uint64_t)(regions->tag | region->number) << 32;
    uint32_t room = (uint32_t)MAXIMUM(low_mask(regions->narrow_offset_bits), ADDRESS_SLACK) - ADDRESS_SLACK;
    if (region->size > room)
        fail_at(regions->program->module->context, regions->program->entry->symbol->position,
                "this program's objects do not fit 32-bit pointers");
    if (region->resource && region->resource->kind != RESOURCE_SCRATCH && !region->size)
        region->maximum_size = room;
    return region->number << regions->narrow_offset_bits;
}

static void write_contents(Placer *placer, const ObjectFacts *facts, uint8_t *bytes)
{
    const IrImage *image = facts->object->image;
    if (image->bytes)
        memcpy(bytes, image->bytes, image->size);
    for (uint32_t i = 0; i < image->relocations.count; i++) {
        const IrRelocation *relocation = &image->relocations.items[i];
        const ObjectFacts *target =
            object_facts(placer->pointers, ir_symbol_object(placer->module, relocation->target));
        uint64_t address = region_address(placer->regions, target->region, 8 * relocation->size) +
                           target->offset + (uint64_t)relocation->addend;
        for (uint32_t j = 0; j < relocation->size; j++)
            bytes[relocation->offset + j] = (uint8_t)(address >> 8 * j);
    }
}

/* Returns the region's preload, made on first use. */
static Preload *preload_of(Placer *placer, IrRegion *region)
{
    Regions *regions = placer->regions;
    for (uint32_t i = regions->preloads.count; i-- > 0;) {
        if (regions->preloads.items[i].region == region)
            return &regions->preloads.items[i];
    }
    LIST_PUSH(placer->module->scratch, regions->preloads, (Preload){.region = region});
    return &LIST_LAST(regions->preloads);
}

static bool needs_preload(const Placer *placer, const IrRegion *region)
{
    return region == placer->program->scratch || region->space == SPACE_WORKGROUP;
}

static void fill_regions(Placer *placer)
{
    Regions *regions = placer->regions;
    const Pointers *pointers = placer->pointers;
    for (uint32_t i = 0; i < pointers->objects.count; i++) {
        const ObjectFacts *facts = pointers->objects.items[i];
        if (facts->object->image && needs_preload(placer, facts->region))
            preload_of(placer, facts->region)->size =
                (uint32_t)round_up(facts->offset + facts->object->size, REGION_ALIGNMENT);
    }
    for (uint32_t i = 0; i < regions->preloads.count; i++) {
        Preload *preload = &regions->preloads.items[i];
        preload->region->size = MAXIMUM(preload->region->size, preload->size);
        preload->region->is_written = true;
        preload->source = allocate(placer, placer->program->globals, preload->size, REGION_ALIGNMENT,
                                   placer->program->entry->symbol->position);
    }
    placer->program->globals->contents =
        NEW_ARRAY(placer->module->arena, uint8_t, placer->program->globals->size);
    for (uint32_t i = 0; i < pointers->objects.count; i++) {
        const ObjectFacts *facts = pointers->objects.items[i];
        IrRegion *region = facts->region;
        if (!facts->object->image || region->space == SPACE_NONE)
            continue;
        if (!region->contents && !needs_preload(placer, region))
            region->contents = NEW_ARRAY(placer->module->arena, uint8_t, region->size);
        write_contents(placer, facts,
                       (region->contents
                            ? region->contents
                            : placer->program->globals->contents + preload_of(placer, region)->source) +
                           facts->offset);
    }
}

/* The host keeps in `globals` even a variable that the code takes from constants. */
static void fill_idle_variables(Placer *placer)
{
    const Program *program = placer->program;
    for (uint32_t i = 0; i < program->regions.count; i++) {
        const IrRegion *region = program->regions.items[i];
        for (uint32_t j = 0; region->first_word && j < program->variables.count; j++) {
            const PlacedVariable *variable = &program->variables.items[j];
            if (variable->first_word == region->first_word)
                memcpy(program->globals->contents + variable->offset, region->contents,
                       variable->resource->size);
        }
    }
}

/* SPIR-V initialises all of an array or none, and drivers do it with a store to each cell in each invocation.
 * That is wasted on the local variables of a pool. They are placed after the objects that have contents, so
 * the first of them tells where those end. If that is soon, a prefix takes the place of the region's
 * contents. */
static void trim_initializers(Placer *placer)
{
    for (uint32_t i = 0; i < placer->pointers->objects.count; i++) {
        const ObjectFacts *facts = placer->pointers->objects.items[i];
        IrRegion *region = facts->region;
        bool is_initialized_pool = region->space == SPACE_PRIVATE && region->contents && region->is_written;
        if (!is_initialized_pool || facts->object->image || facts->offset > LARGEST_INLINE_TABLE)
            continue;
        LIST_PUSH(placer->module->scratch, placer->regions->prefixes,
                  ((Prefix){region, region->contents, facts->offset}));
        region->contents = NULL;
    }
}

static void find_constant_regions(Placer *placer)
{
    bool alias_is_written = false;
    for (uint32_t i = 0; i < placer->program->regions.count; i++)
        alias_is_written |=
            placer->program->regions.items[i]->is_written && !placer->program->regions.items[i]->no_alias;
    for (uint32_t i = 0; i < placer->program->regions.count; i++) {
        IrRegion *region = placer->program->regions.items[i];
        region->no_alias |= !alias_is_written;
        region->is_constant = region->space == SPACE_UNIFORM || region->space == SPACE_ARGUMENT ||
                              (!region->is_written && region->no_alias);
    }
}

Regions *place_objects(Program *program, Pointers *pointers)
{
    IrModule *module = program->module;
    const Interface *interface = &program->entry->interface;
    Placer placer = {
        .program = program, .module = module, .pointers = pointers, .regions = NEW(module->scratch, Regions)};
    placer.regions->program = program;
    program->globals = resource_region(&placer, interface_at_binding(interface, BINDING_GLOBALS), (Usage){0});
    program->scratch = resource_region(&placer, interface_at_binding(interface, BINDING_SCRATCH), (Usage){0});
    placer.nowhere = new_region(&placer, SPACE_NONE, NULL, module->i32);

    Pool **pools = NEW_ARRAY(module->scratch, Pool *, pointers->objects.count);
    for (uint32_t i = 0; i < pointers->objects.count; i++)
        pools[i] = join_pool(&placer, pointers->objects.items[i]);
    /* Objects with first contents go first, so that a preload covers only them. */
    for (int has_image = 1; has_image >= 0; has_image--) {
        for (uint32_t i = 0; i < pointers->objects.count; i++) {
            if ((pointers->objects.items[i]->object->image != NULL) == has_image)
                place(&placer, pointers->objects.items[i], pools[i]);
        }
    }
    number_regions(&placer);
    plan_device_addresses(&placer);
    fill_regions(&placer);
    fill_idle_variables(&placer);
    trim_initializers(&placer);
    find_constant_regions(&placer);
    return placer.regions;
}
