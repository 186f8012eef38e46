/* Marks spread from loads and objects through values and through the program's own memory, until none
 * is new. */
#include "memory/provenance.h"

#include "ir/users.h"
#include "support/number.h"

enum {
    HOST_NUMBER =
        1 << 0, /* It depends on what the host stored, and so would be a host pointer if it were cast. */
    HOST_POINTER = 1 << 1, /* It may be a pointer that the host stored, or part of one. */
    HOST_MARKS = HOST_NUMBER | HOST_POINTER,
    BUFFER_ADDRESS = 1 << 2,  /* It may be an address in memory that the host can reach... */
    PRIVATE_ADDRESS = 1 << 3, /* ...or in any other object. */
    ADDRESS_MARKS = BUFFER_ADDRESS | PRIVATE_ADDRESS,
};

enum { SLOT_BYTES = 8, SLOT_COUNT = 64, LARGEST_ALIGNMENT_MASK = 0xFFFF };

/* Most programs settle in so many walks, which need no use lists. */
enum { PLAIN_WALKS = 4 };

/* What has been stored in some memory of the program's own. */
typedef struct Contents {
    unsigned marks;
    uint64_t host_slots; /* Where a host pointer may be, by offset modulo the size of them all. */
    uint64_t number_slots, address_slots; /* The same for HOST_NUMBER, and for the program's own addresses. */
} Contents;

typedef struct Holder {
    Contents own;    /* Of an object. Of a set, what pointers that are not based have stored. */
    Contents joined; /* Of a set, what was stored in any of its objects by name. */
} Holder;

/* When pointers are taken to have been moved in pieces: word by word, say. */
typedef enum Suspicion {
    SUSPECT_NEVER,      /* Until the program's own addresses have spread as far as they will. */
    SUSPECT_UNLESS_OWN, /* One that is loaded from among the host's numbers, if none of those can be there. */
    SUSPECT_ALWAYS,
} Suspicion;

typedef struct Tracer {
    const Program *program;
    Pointers *pointers;
    uint8_t *marks;                /* By id. */
    Map holders;                   /* By the address of an IrObject or a Member. */
    IrUsers users;                 /* Found once the plain walks have not been enough. */
    LIST(const IrValue *) waiting; /* From then on, the values whose users have yet to see their new marks. */
    bool has_spread;
    Suspicion suspicion;
    Provenance found;
} Tracer;

static bool is_host_memory(Tracer *tracer, IrObject *object)
{
    const Resource *variable = object_facts(tracer->pointers, object)->variable;
    if (variable)
        return !variable->holds_addresses;
    return object->resource && object->resource->kind != RESOURCE_LOCAL &&
           !resource_is_runtime_owned(object->resource->kind);
}

static unsigned marks_of_address(Tracer *tracer, IrObject *object)
{
    return is_host_memory(tracer, object) ? BUFFER_ADDRESS : PRIVATE_ADDRESS;
}

static unsigned marks_of(Tracer *tracer, const IrValue *value)
{
    if (value->op == IR_OBJECT)
        return marks_of_address(tracer, value->object);
    return value->block ? tracer->marks[value->id] : 0;
}

static void mark(Tracer *tracer, const IrValue *value, unsigned marks)
{
    if (value->type->kind == TYPE_POINTER && value->op == IR_INTTOPTR && marks & HOST_NUMBER)
        marks |= HOST_POINTER;
    if (!(marks & ~tracer->marks[value->id]))
        return;
    tracer->has_spread = true;
    tracer->marks[value->id] |= (uint8_t)marks;
    if (tracer->users.by_id)
        LIST_PUSH(tracer->pointers->module->scratch, tracer->waiting, value);
}

static Holder *holder_of(Tracer *tracer, const void *key)
{
    Arena *scratch = tracer->pointers->module->scratch;
    void **place = map_place(scratch, &tracer->holders, (uintptr_t)key);
    return *place = *place ? *place : NEW(scratch, Holder);
}

static Contents join(Contents a, Contents b)
{
    return (Contents){a.marks | b.marks, a.host_slots | b.host_slots, a.number_slots | b.number_slots,
                      a.address_slots | b.address_slots};
}

static void add_contents(Tracer *tracer, Contents *contents, Contents more)
{
    tracer->has_spread |= more.marks & ~contents->marks || more.host_slots & ~contents->host_slots ||
                          more.number_slots & ~contents->number_slots ||
                          more.address_slots & ~contents->address_slots;
    *contents = join(*contents, more);
}

static uint64_t slots_accessed(const IrValue *access)
{
    int64_t offset = 0;
    if (!ir_constant_address(access->operands[0], &offset))
        return UINT64_MAX;
    uint64_t slots = 0;
    for (uint64_t i = 0; i < ir_accessed_type(access)->store_size; i++)
        slots |= (uint64_t)1 << ((uint64_t)offset + i) / SLOT_BYTES % SLOT_COUNT;
    return slots;
}

/* The memory that an access may reach. */
typedef struct Reach {
    Holder *object, *set; /* Either may be NULL. */
    const Resource *resource;
    bool is_hosts;
} Reach;

static Reach reach_of(Tracer *tracer, const IrValue *pointer)
{
    IrObject *object = pointer_of(tracer->pointers, pointer).object;
    if (object)
        return (Reach){holder_of(tracer, object),
                       holder_of(tracer, set_of(&object_facts(tracer->pointers, object)->member)),
                       object->resource, is_host_memory(tracer, object)};
    Member *member = pointer->block ? map_get(&tracer->pointers->members, pointer->id) : NULL;
    return (Reach){.set = member ? holder_of(tracer, set_of(member)) : NULL,
                   .is_hosts = marks_of(tracer, pointer) & (HOST_POINTER | BUFFER_ADDRESS)};
}

static bool is_suspect(const Tracer *tracer, Contents contents, uint64_t slots)
{
    Suspicion least = contents.address_slots & slots ? SUSPECT_ALWAYS : SUSPECT_UNLESS_OWN;
    return contents.number_slots & slots && tracer->suspicion >= least;
}

static unsigned marks_loaded(const Tracer *tracer, const IrValue *access, Reach reach)
{
    Contents contents = reach.set ? join(reach.set->own, reach.object ? reach.object->own : reach.set->joined)
                                  : (Contents){0};
    uint64_t slots = slots_accessed(access);
    unsigned marks = contents.marks & ((contents.address_slots & slots ? ADDRESS_MARKS : 0) |
                                       (access->type->kind == TYPE_POINTER ? 0 : HOST_NUMBER));
    if (contents.host_slots & slots ||
        (access->type->kind == TYPE_POINTER && is_suspect(tracer, contents, slots)))
        marks |= HOST_MARKS;
    bool is_plain_value = reach.resource && reach.resource->kind == RESOURCE_VALUE &&
                          !tracer->program->entry->has_pointer_in_value &&
                          access->type->store_size < SLOT_BYTES;
    return marks | (!reach.is_hosts ? 0 : is_plain_value ? HOST_NUMBER : HOST_MARKS);
}

/* A number that is stored beside a pointer is not taken for one, unless it is only being moved. */
static bool may_store_pointer(const IrValue *access, const IrValue *value)
{
    return value->type->kind == TYPE_POINTER || access->flags & FLAG_COPIES || value->op == IR_PTRTOINT ||
           (value->op == IR_LOAD && value->type->store_size >= SLOT_BYTES &&
            ir_scalar_kind(value->type) == TYPE_INTEGER);
}

static void follow_store(Tracer *tracer, const IrValue *access, Reach reach)
{
    const IrValue *value = access->operands[access->operand_count - 1];
    unsigned marks = marks_of(tracer, value);
    bool is_pointer = may_store_pointer(access, value);
    if (reach.is_hosts &&
        (is_pointer || value->type->store_size >= SLOT_BYTES || tracer->suspicion == SUSPECT_ALWAYS)) {
        tracer->found.stores_own_pointers |= (marks & ADDRESS_MARKS) != 0;
        tracer->found.shows_addresses |= (marks & BUFFER_ADDRESS) != 0;
    }
    if (!reach.set || (reach.object && reach.is_hosts))
        return;
    uint64_t slots = slots_accessed(access);
    Contents stored = {marks, marks & HOST_POINTER && is_pointer ? slots : 0, marks & HOST_NUMBER ? slots : 0,
                       marks & ADDRESS_MARKS ? slots : 0};
    add_contents(tracer, reach.object ? &reach.object->own : &reach.set->own, stored);
    if (reach.object)
        add_contents(tracer, &reach.set->joined, stored);
}

static void note_host_pointer(Tracer *tracer, const IrValue *access)
{
    const IrType *type = access->operands[0]->type;
    const IrType *global = ir_pointer_type(tracer->pointers->module, ADDRESS_SPACE_GLOBAL);
    if (type->address_space == ADDRESS_SPACE_WORKGROUP)
        return;
    tracer->found.follows_host_pointers |= type->bits == 64;
    if (global->bits < 64 && !tracer->found.narrow_access)
        tracer->found.narrow_access = access;
}

static void follow_access(Tracer *tracer, const IrValue *access)
{
    Reach reach = reach_of(tracer, access->operands[0]);
    if (marks_of(tracer, access->operands[0]) & HOST_POINTER)
        note_host_pointer(tracer, access);
    if (access->op != IR_STORE)
        mark(tracer, access, marks_loaded(tracer, access, reach));
    if (access->op != IR_LOAD)
        follow_store(tracer, access, reach);
}

static bool is_pointer_or_its_bits(const IrValue *value)
{
    return value->type->kind == TYPE_POINTER || value->op == IR_PTRTOINT;
}

static void note_meeting(Tracer *tracer, const IrValue *operation)
{
    for (int side = 0; side < 2; side++) {
        const IrValue *other = operation->operands[!side];
        tracer->found.shows_addresses |= marks_of(tracer, operation->operands[side]) & BUFFER_ADDRESS &&
                                         marks_of(tracer, other) & HOST_POINTER &&
                                         is_pointer_or_its_bits(other);
    }
}

static bool takes_low_bits(const IrValue *operation)
{
    uint64_t mask = 0;
    return operation->op == IR_UREM ||
           (operation->op == IR_AND && ir_get_constant(operation->operands[1], &mask) &&
            mask <= LARGEST_ALIGNMENT_MASK);
}

/* What is combined with an address is likely an offset. But masks and products can also choose between the
 * two, as in `own & ~m | hosts & m`. A distance is no address, nor are the lowest bits of one. */
static unsigned marks_of_arithmetic(Tracer *tracer, const IrValue *operation)
{
    unsigned left = marks_of(tracer, operation->operands[0]);
    unsigned right = marks_of(tracer, operation->operands[1]);
    unsigned both = left | right;
    if (takes_low_bits(operation))
        return both & HOST_NUMBER;
    bool adds = operation->op == IR_ADD || operation->op == IR_SUB;
    bool may_choose = tracer->suspicion == SUSPECT_ALWAYS && (!adds || both & HOST_POINTER);
    if (operation->op == IR_SUB && right & ADDRESS_MARKS)
        return both & (may_choose ? HOST_MARKS : HOST_NUMBER);
    if (may_choose || !(left & ADDRESS_MARKS) == !(right & ADDRESS_MARKS))
        return both;
    return left & ADDRESS_MARKS ? left : right;
}

static void follow_operation(Tracer *tracer, const IrValue *operation)
{
    if (operation->op == IR_ICMP || operation->op == IR_SUB)
        note_meeting(tracer, operation);
    if (operation->op == IR_ICMP || operation->op == IR_FCMP || operation->op == IR_PTROFFSET)
        return;
    if (ir_has(operation, OP_INTEGER_BINARY)) {
        mark(tracer, operation, marks_of_arithmetic(tracer, operation));
        return;
    }
    uint32_t count = operation->op == IR_PTRADD ? 1 : operation->operand_count;
    unsigned kept = ir_has(operation, OP_ROUNDS) ? HOST_NUMBER : HOST_MARKS | ADDRESS_MARKS;
    for (uint32_t i = operation->op == IR_SELECT; i < count; i++)
        mark(tracer, operation, marks_of(tracer, operation->operands[i]) & kept);
}

static void follow_instruction(Tracer *tracer, const IrValue *instruction)
{
    (ir_has(instruction, OP_ACCESSES) ? follow_access : follow_operation)(tracer, instruction);
}

/* A walk takes a mark only one parameter back round a loop. This takes it the rest of the way. */
static void follow_users(Tracer *tracer)
{
    while (tracer->waiting.count) {
        const IrValue *value = LIST_POP(tracer->waiting);
        for (const IrUse *use = tracer->users.by_id[value->id]; use; use = use->next) {
            if (use->user->op == IR_PARAMETER)
                mark(tracer, use->user, marks_of(tracer, value));
            else
                follow_instruction(tracer, use->user);
        }
    }
}

static void follow_block(Tracer *tracer, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block)
        follow_instruction(tracer, instruction);
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const IrEdge *edge = &block->exit.edges[i];
        for (uint32_t j = 0; j < edge->arguments.count; j++)
            mark(tracer, edge->target->parameters.items[j], marks_of(tracer, edge->arguments.items[j]));
    }
}

static void add_initializers(Tracer *tracer)
{
    Pointers *pointers = tracer->pointers;
    for (uint32_t i = 0; i < pointers->objects.count; i++) {
        ObjectFacts *facts = pointers->objects.items[i];
        const IrImage *image = facts->object->image;
        for (uint32_t j = 0; image && j < image->relocations.count; j++) {
            IrObject *target = ir_symbol_object(pointers->module, image->relocations.items[j].target);
            Contents contents = {.marks = marks_of_address(tracer, target), .address_slots = UINT64_MAX};
            add_contents(tracer, &holder_of(tracer, facts->object)->own, contents);
            add_contents(tracer, &holder_of(tracer, set_of(&facts->member))->joined, contents);
        }
    }
}

static Provenance spread(Tracer *tracer, Suspicion suspicion)
{
    const IrBlockList *blocks = &tracer->program->function->blocks;
    tracer->suspicion = suspicion;
    tracer->has_spread = true;
    for (uint32_t walks = 0; tracer->has_spread; walks++) {
        if (walks == PLAIN_WALKS && !tracer->users.by_id)
            tracer->users = ir_find_users(tracer->pointers->module, tracer->program->function, NULL);
        tracer->has_spread = false;
        IR_EACH_BLOCK (block, *blocks)
            follow_block(tracer, block);
        follow_users(tracer);
    }
    return tracer->found;
}

ProvenanceRange trace_provenance(const Program *program, Pointers *pointers)
{
    ProvenanceRange traced = {0};
    if (!pointers->has_escapes)
        return traced;
    Tracer tracer = {.program = program,
                     .pointers = pointers,
                     .marks = NEW_ARRAY(program->module->scratch, uint8_t, program->module->value_count)};
    add_initializers(&tracer);
    spread(&tracer, SUSPECT_NEVER);
    traced.likely = spread(&tracer, SUSPECT_UNLESS_OWN);
    traced.possible = spread(&tracer, SUSPECT_ALWAYS);
    return traced;
}
