#include "reference/memory.h"

#include <inttypes.h>
#include <string.h>

#include "reference/address.h"
#include "reference/races.h"
#include "support/demangle.h"
#include "support/limits.h"
#include "support/text.h"

/* The least is all that work-group memory has, and all that a device address is sure to. */
enum { BUFFER_ALIGNMENT = 256, LEAST_ALIGNMENT = 16, OBJECT_OVERHEAD_BYTES = 256 };

/* C++ tells a member function from a place in a virtual table by the lowest bit. */
enum { FUNCTION_ALIGNMENT = 2 };

static bool looks_for_races(const Machine *machine)
{
    return machine->invocation_count > 1 && machine->job.order != ORDER_SHUFFLED;
}

static void initialize_resource(Machine *machine, const Resource *resource, const ReferenceInput *input)
{
    bool is_local = resource->kind == RESOURCE_LOCAL;
    bool is_pointee = is_local || resource->kind == RESOURCE_BUFFER;
    Object *object = object_create(machine, is_local ? SCOPE_GROUP : SCOPE_DISPATCH);
    object->resource = resource;
    object->alignment = is_local || machine->job.has_addresses ? LEAST_ALIGNMENT : BUFFER_ALIGNMENT;
    object->is_constant = resource->kind == RESOURCE_CONSTANTS;
    object->is_shared = (is_pointee || resource->is_storage) && looks_for_races(machine);
    object->is_generated = !input->is_set && !is_local;
    object->limit =
        ((is_pointee && !resource->is_bounded) || object->is_constant) && !input->is_set ? input->limit : 0;
    object->owner = !is_local;
    object_grow(machine, object, input->size);
    if (input->is_set && input->bytes) {
        memcpy(object->bytes, input->bytes, input->size);
        memset(object->defined, UINT8_MAX, input->size);
    }
    if (resource->binding < COUNT_OF(machine->bound))
        machine->bound[resource->binding] = object;
    machine->has_only_private_effects &= !is_pointee && !resource->is_storage;
}

static void describe_symbol(Machine *machine, Object *object, const IrSymbol *symbol)
{
    machine->symbol_objects[symbol->id] = object;
    object->symbol = symbol;
    object->is_constant = symbol->is_constant || symbol->function;
    object->is_shared = object->scope != SCOPE_INVOCATION && !object->is_constant && looks_for_races(machine);
    if (symbol->type)
        object->alignment = symbol->alignment ? symbol->alignment : symbol->type->alignment;
    else if (symbol->function)
        object->alignment = FUNCTION_ALIGNMENT;
    machine->has_only_private_effects &= !object->is_shared;
}

static void initialize_symbol(Machine *machine, const IrSymbol *symbol)
{
    Scope scope = SCOPE_INVOCATION;
    if (symbol->address_space == ADDRESS_SPACE_WORKGROUP)
        scope = SCOPE_GROUP;
    else if (symbol->function || symbol->is_constant || symbol->address_space == ADDRESS_SPACE_GLOBAL)
        scope = SCOPE_DISPATCH;
    describe_symbol(machine, object_create(machine, scope), symbol);
}

static void store_relocations(Machine *machine, Object *object, const IrImage *image)
{
    for (uint32_t i = 0; i < image->relocations.count; i++) {
        const IrRelocation *relocation = &image->relocations.items[i];
        unsigned bits = 8 * relocation->size;
        Cell address =
            address_of(memory_symbol(machine, relocation->target), (uint64_t)relocation->addend, bits);
        object_write(machine, (Place){object, relocation->offset}, TYPE_POINTER, bits, &address);
    }
}

/* The job gives their bytes, but cannot know the addresses among those. */
static void initialize_host_variables(Machine *machine)
{
    const Entry *entry = machine->job.entry;
    const EntryVariable *variables = entry->host_variables.items;
    for (uint32_t i = 0; i < entry->host_variables.count; i++)
        describe_symbol(machine, memory_resource(machine, variables[i].resource), variables[i].symbol);
    for (uint32_t i = 0; i < entry->host_variables.count; i++) {
        if (variables[i].resource->holds_addresses)
            store_relocations(machine, memory_resource(machine, variables[i].resource),
                              ir_image_of(entry->module, variables[i].symbol));
    }
}

void memory_initialize(Machine *machine)
{
    const Entry *entry = machine->job.entry;
    machine->has_only_private_effects = !entry->has_barrier && !entry->needs_reports;
    for (uint32_t i = 0; i < entry->interface.resource_count; i++)
        initialize_resource(machine, &entry->interface.resources[i], &machine->job.inputs[i]);
    machine->symbol_objects = NEW_ARRAY(&machine->arena, Object *, entry->module->symbols.count);
    for (uint32_t i = 0; i < entry->module->symbols.count; i++)
        initialize_symbol(machine, entry->module->symbols.items[i]);
    initialize_host_variables(machine);
}

Object *memory_resource(const Machine *machine, const Resource *resource)
{
    return machine->objects.items[resource - machine->job.entry->interface.resources];
}

Object *memory_symbol(const Machine *machine, const IrSymbol *symbol)
{
    const Entry *entry = machine->job.entry;
    if (entry->dynamic_shared && symbol->address_space == ADDRESS_SPACE_WORKGROUP && !ir_is_defined(symbol))
        return memory_resource(machine, entry_dynamic_shared(entry));
    return machine->symbol_objects[symbol->id];
}

static void count_private_bytes(Machine *machine, uint64_t size)
{
    machine->private_bytes += size + OBJECT_OVERHEAD_BYTES;
    if (size > LIMIT_OBJECT_BYTES || machine->private_bytes > LIMIT_MEMORY_BYTES)
        machine_stop(machine, REFERENCE_REFUSED,
                     "private memory passes the limit of %d MiB for an object or %d MiB in all",
                     LIMIT_OBJECT_BYTES >> 20, LIMIT_MEMORY_BYTES >> 20);
}

Object *memory_allocate(Machine *machine, uint64_t size, uint32_t alignment)
{
    count_private_bytes(machine, size);
    machine_charge(machine, size / OBJECT_OVERHEAD_BYTES, 0);
    Object *object =
        machine->spare_allocas.count ? LIST_POP(machine->spare_allocas) : object_create(machine, SCOPE_CALL);
    object->alignment = alignment;
    object_reset(machine, object, (uint32_t)size);
    LIST_PUSH(&machine->arena, machine->invocation->allocas, object);
    return object;
}

void memory_free_allocas(Machine *machine, uint32_t first)
{
    while (machine->invocation->allocas.count > first) {
        Object *object = LIST_POP(machine->invocation->allocas);
        object->lifetime++;
        machine->private_bytes -= object->size + OBJECT_OVERHEAD_BYTES;
        LIST_PUSH(&machine->arena, machine->spare_allocas, object);
    }
}

const char *memory_name(Machine *machine, const Object *object)
{
    if (object->symbol)
        return demangle_for_message(&machine->arena, object->symbol->name);
    return object->resource ? text_format(&machine->arena, "'%s'", object->resource->name) : "an alloca";
}

static void load_image(Machine *machine, Object *object, const IrImage *image)
{
    if (image->bytes)
        memcpy(object->bytes, image->bytes, image->size);
    for (uint32_t i = 0; i < image->size; i++)
        object->defined[i] = image->undefined ? (uint8_t)~image->undefined[i] : UINT8_MAX;
    store_relocations(machine, object, image);
}

static void initialize_variable(Machine *machine, Object *variable, Object *copy)
{
    IrModule *module = machine->job.entry->module;
    const IrSymbol *symbol = variable->symbol;
    if (symbol->function)
        return;
    if (!symbol->initializer)
        machine_stop(machine, REFERENCE_REFUSED, "%s is not defined",
                     demangle_for_message(&machine->arena, symbol->name));
    if (!variable->image)
        variable->image = ir_image_of(module, symbol);
    object_reset(machine, copy, ir_object_size(module, symbol->type, 1, symbol->position));
    if (variable->image)
        load_image(machine, copy, variable->image);
}

static Object *copy_in_slot(Machine *machine, Object *variable, uint32_t slot)
{
    if (!variable->copies)
        variable->copies = NEW_ARRAY(&machine->arena, Object *, machine->slot_count);
    Object **copy = &variable->copies[slot];
    if (!*copy) {
        count_private_bytes(machine, variable->symbol ? variable->symbol->type->size : variable->size);
        *copy = object_create(machine, variable->scope);
        (*copy)->symbol = variable->symbol;
        (*copy)->resource = variable->resource;
    }
    return *copy;
}

/* A pointer names a variable. This gives the current invocation's instance of it, with its first contents. */
static Object *instance_of(Machine *machine, Object *object)
{
    const Invocation *invocation = machine->invocation;
    Object *instance = object;
    uint64_t owner = 1;
    if (object->scope == SCOPE_GROUP) {
        if (machine->job.order == ORDER_SHUFFLED)
            instance = copy_in_slot(machine, object, invocation->slot / machine_group_size(machine));
        owner = (uint64_t)invocation->group + 1;
    } else if (object->scope == SCOPE_INVOCATION) {
        instance = copy_in_slot(machine, object, invocation->slot);
        owner = (uint64_t)invocation->index + 1;
    }
    if (instance->owner != owner && object->symbol)
        initialize_variable(machine, object, instance);
    else if (instance->owner != owner)
        object_reset(machine, instance, object->size);
    instance->owner = owner;
    return instance;
}

static Object *object_of(Machine *machine, const Pointer *pointer)
{
    const Cell *cell = &pointer->cell;
    if (cell->note.kind == NOTE_ADDRESS) {
        Object *object = cell->note.object;
        if (cell->note.lifetime != object->lifetime)
            machine_stop(machine, REFERENCE_UNDEFINED,
                         "an alloca is accessed after its function has returned");
        return object->scope == SCOPE_CALL ? object : instance_of(machine, object);
    }
    int buffer = ir_constant_buffer_of(pointer->type);
    Object *object = buffer < 0 ? NULL : machine->bound[BINDING_CONSTANTS + buffer];
    if (cell->undefined)
        machine_act_on_undefined(machine, "the address of this access");
    if (!object)
        machine_stop(machine, REFERENCE_UNDEFINED, "the address of this access is %s",
                     cell->bits || cell->undefined ? "not in any object" : "null");
    return object;
}

static void grow_or_stop(Machine *machine, Object *object, int64_t offset, uint64_t size)
{
    bool may_fit = offset >= 0 && offset <= INT32_MAX && size <= INT32_MAX;
    if (may_fit && (uint64_t)offset + size <= object->limit) {
        object_grow(machine, object, (uint32_t)((uint64_t)offset + size));
        return;
    }
    if (may_fit && !object->limit) {
        machine->outcome->too_small = object->resource;
        machine->outcome->size_needed = (uint64_t)offset + size;
    }
    machine_stop(machine, may_fit && object->limit ? REFERENCE_TOO_LARGE : REFERENCE_UNDEFINED,
                 "an access of %" PRIu64 " bytes at offset %" PRId64 " is outside %s, which %s %u bytes",
                 size, offset, memory_name(machine, object), object->limit ? "may have up to" : "has",
                 MAXIMUM(object->size, object->limit));
}

static inline Place find_place(Machine *machine, const Pointer *pointer, uint64_t size, uint32_t alignment,
                               Use use)
{
    Object *object = object_of(machine, pointer);
    int64_t offset = sign_extend(pointer->cell.bits, pointer->type->bits);
    if (offset & (alignment - 1))
        machine_stop(machine, REFERENCE_UNDEFINED,
                     "an access at offset %" PRId64 " of %s claims an alignment of %u", offset,
                     memory_name(machine, object), alignment);
    if ((uint64_t)offset > object->size || size > object->size - (uint64_t)offset)
        grow_or_stop(machine, object, offset, size);
    if (object->is_constant && use_writes(use))
        machine_stop(machine, REFERENCE_UNDEFINED, "this writes to %s, which is constant",
                     memory_name(machine, object));

    return (Place){object, (uint32_t)offset};
}

Place memory_locate(Machine *machine, const Pointer *pointer, uint64_t size, uint32_t alignment, Use use)
{
    Place place = find_place(machine, pointer, size, alignment, use);
    if (place.object->is_shared)
        races_record(machine, place, (uint32_t)size, use, USE_COUNT);
    return place;
}

/* Kernels often have every invocation store the same value. That is a race in LLVM's terms, but with one
 * outcome. */
void memory_store(Machine *machine, const Pointer *pointer, const Transfer *transfer, const Cell *cells)
{
    Place place = find_place(machine, pointer, transfer->size, transfer->alignment, USE_WRITE);
    if (place.object->is_shared) {
        bool is_harmless = object_holds(place, transfer->layout, cells);
        races_record(machine, place, (uint32_t)transfer->size, USE_WRITE,
                     is_harmless ? USE_WRITE : USE_COUNT);
    }
    object_store(machine, place, transfer->layout, cells);
}

void memory_store_scalar(Machine *machine, const Pointer *pointer, IrTypeKind kind, unsigned bits, Cell cell)
{
    object_write(machine, memory_locate(machine, pointer, bits / 8, bits / 8, USE_WRITE), kind, bits, &cell);
}

Location *memory_location(Machine *machine, Place place)
{
    void **slot =
        map_place(&machine->arena, &machine->locations, (uint64_t)place.object->number << 32 | place.offset);
    Location *location = *slot = *slot ? *slot : NEW(&machine->arena, Location);
    if (location->owner != place.object->owner)
        *location = (Location){.owner = place.object->owner};
    return location;
}

Cell memory_parameter(const Machine *machine, const Resource *resource, unsigned bits)
{
    const ReferencePointer *pointer =
        &machine->job.inputs[memory_resource(machine, resource)->number].pointer;
    if (pointer->is_null)
        return cell_of(0);
    return address_of(memory_resource(machine, pointer->owner ? pointer->owner : resource), pointer->offset,
                      bits);
}

Pointer memory_advance(Pointer pointer, uint64_t bytes)
{
    pointer.cell.bits = (pointer.cell.bits + bytes) & low_mask(pointer.type->bits);
    return pointer;
}

Place memory_record(const Machine *machine, Object *object)
{
    return (Place){object, object->resource->stride * machine->invocation->index};
}
