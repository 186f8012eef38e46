/* A parameter's reads can move to before the call, and its writes to after it, if
 *
 * - it is only used for plain accesses at constant offsets, which every call makes;
 * - no write through another pointer can come before one of its reads; and
 * - no access through another pointer can come after one of its writes.
 *
 * So it does not matter which pointers alias: `multiply(x, x, y)` qualifies if it reads all before it writes.
 *
 * Moving pays if three calls in four pass an object that can then be promoted. That depends on the other
 * parameters that the object is passed to. So all start as movable, and the survey repeats until no more drop
 * out. */
#include "calls/pointees.h"

#include "ir/flow.h"
#include "support/number.h"

enum {
    MOST_FIELD_WORDS = 96, /* For each function. With its own, these stay within SPIR-V's 255 parameters. */
    LARGEST_FIELD_OFFSET = 4096,
    MOST_SURVEYS = 8,
};

/* When a function accesses some memory. Time counts its accesses from 1, and stands still within a loop. */
typedef struct Span {
    uint32_t first_write; /* Or 0. */
    uint32_t last_read, last_access;
} Span;

typedef struct Pointee {
    Span span;
    FieldList fields;
    bool stays; /* It is not movable. Only this lasts from one survey to the next. */
} Pointee;

/* A pointer into what one parameter points at, into one object, or with neither, anywhere. */
typedef struct Address {
    Pointee *pointee;
    const IrObject *object;
    bool is_local; /* The object is the running call's own. */
    uint64_t offset;
} Address;

typedef struct Summary {
    Pointee *pointees; /* By parameter. NULL in the entry, and in whatever recursion leads to. */
    Span elsewhere;    /* Its accesses by other pointers, except to its own objects and to constants. */
    uint32_t field_words;
    bool reads, writes; /* What it will still do to memory that its callers can see. */
} Summary;

typedef struct Surveyor {
    Arena *scratch;
    const Bodies *bodies;
    Summary *summaries; /* By body. */
    Address *addresses; /* By id. */
    bool *is_pinned;    /* By object: promotion will fail for it. */
    bool changed;

    const Body *body;
    const IrBlock *block;
    uint32_t time;
    uint32_t loop_end; /* The index of the first block past the loops that have begun. */
} Surveyor;

static const IrValueList *parameters_of(const Body *body)
{
    return &body->blocks.items[0]->parameters;
}

static Address address_of(const Surveyor *surveyor, const IrValue *value)
{
    if (value->op == IR_OBJECT)
        return (Address){.object = value->object};
    return value->block ? surveyor->addresses[value->id] : (Address){0};
}

static void give_up(Surveyor *surveyor, Address address)
{
    if (address.object)
        surveyor->is_pinned[address.object->id] = true;
    if (address.pointee) {
        surveyor->changed |= !address.pointee->stays;
        address.pointee->stays = true;
    }
}

static void note_time(Surveyor *surveyor, Span *span, bool is_write)
{
    surveyor->time += surveyor->block->index >= surveyor->loop_end;
    span->last_access = surveyor->time;
    if (!is_write)
        span->last_read = surveyor->time;
    else if (!span->first_write)
        span->first_write = surveyor->time;
}

/* Returns false if there is no room for it. */
static bool add_field(Surveyor *surveyor, FieldList *fields, FieldAccess field)
{
    for (uint32_t i = 0; i < fields->count; i++) {
        FieldAccess *known = &fields->items[i];
        if (known->offset == field.offset && known->type == field.type &&
            known->is_written == field.is_written) {
            known->alignment = MAXIMUM(known->alignment, field.alignment);
            return true;
        }
    }
    uint32_t *words = &surveyor->summaries[surveyor->body->id].field_words;
    uint32_t more = ir_lane_count(field.type) * ir_limb_count(ir_scalar_bits(field.type));
    if (*words + more > MOST_FIELD_WORDS)
        return false;
    *words += more;
    LIST_PUSH(surveyor->scratch, *fields, field);
    return true;
}

/* A copy of a type with spare bits, such as i1, would spoil a field that overlaps it. And the alignment that
 * an access claims must hold in the function's own copy too. */
static bool can_move(const Surveyor *surveyor, FieldAccess field, uint64_t offset)
{
    const IrType *type = field.type;
    bool is_whole = (uint64_t)ir_lane_count(type) * ir_scalar_bits(type) == 8 * type->store_size;
    return is_whole && offset <= LARGEST_FIELD_OFFSET && offset % field.alignment == 0 &&
           ir_dominates(surveyor->block, surveyor->body->leave);
}

static void note_access(Surveyor *surveyor, Address address, FieldAccess field)
{
    Pointee *pointee = address.pointee;
    if (pointee) {
        uint64_t offset = address.offset + field.offset;
        field.offset = (uint32_t)offset;
        note_time(surveyor, &pointee->span, field.is_written);
        if (pointee->stays || !can_move(surveyor, field, offset) ||
            !add_field(surveyor, &pointee->fields, field))
            give_up(surveyor, address);
    } else if (!address.is_local && !(address.object && address.object->storage == STORAGE_CONSTANT)) {
        note_time(surveyor, &surveyor->summaries[surveyor->body->id].elsewhere, field.is_written);
        if (surveyor->body->id)
            give_up(surveyor, address);
    }
}

static void note_other_accesses(Surveyor *surveyor, bool reads, bool writes)
{
    Span *elsewhere = &surveyor->summaries[surveyor->body->id].elsewhere;
    if (reads)
        note_time(surveyor, elsewhere, false);
    if (writes)
        note_time(surveyor, elsewhere, true);
}

static bool is_address_step(const IrValue *instruction)
{
    IrOp op = instruction->op;
    return (op == IR_PTRADD || op == IR_ADDRSPACECAST || op == IR_LOCAL) &&
           instruction->type->kind == TYPE_POINTER;
}

static void follow_step(Surveyor *surveyor, const IrValue *step)
{
    Address address = address_of(surveyor, step->operands[0]);
    if (step->op == IR_PTRADD && !ir_add_constant_step(step, &address.offset))
        give_up(surveyor, address);
    address.is_local |= step->op == IR_LOCAL;
    surveyor->addresses[step->id] = address;
}

/* Nothing else can see a local variable, so there `volatile` means nothing. */
static bool is_plain_access(const Surveyor *surveyor, const IrValue *access)
{
    if (access->op != IR_LOAD && access->op != IR_STORE)
        return false;
    Address address = address_of(surveyor, access->operands[0]);
    bool is_own = address.is_local || (!surveyor->body->id && address.object);
    return is_own || !(access->flags & (FLAG_VOLATILE | FLAG_ATOMIC));
}

static void survey_instruction(Surveyor *surveyor, const IrValue *instruction)
{
    uint32_t followed = 1;
    if (is_address_step(instruction)) {
        follow_step(surveyor, instruction);
    } else if (is_plain_access(surveyor, instruction)) {
        note_access(surveyor, address_of(surveyor, instruction->operands[0]),
                    (FieldAccess){.type = ir_accessed_type(instruction),
                                  .alignment = ir_alignment(instruction, 1),
                                  .is_written = instruction->op == IR_STORE});
    } else {
        bool has_effect = ir_has(instruction, OP_EFFECT | OP_ACCESSES);
        note_other_accesses(surveyor, has_effect || ir_has(instruction, OP_READS), has_effect);
        followed = 0;
    }
    for (uint32_t i = followed; i < instruction->operand_count; i++)
        give_up(surveyor, address_of(surveyor, instruction->operands[i]));
}

static void note_fields(Surveyor *surveyor, const IrValueList *arguments, const Summary *callee,
                        bool are_written)
{
    for (uint32_t i = 0; i < arguments->count; i++) {
        const Pointee *pointee = &callee->pointees[i];
        Address address = address_of(surveyor, arguments->items[i]);
        if (pointee->stays)
            give_up(surveyor, address);
        for (uint32_t j = 0; !pointee->stays && j < pointee->fields.count; j++) {
            if (pointee->fields.items[j].is_written == are_written)
                note_access(surveyor, address, pointee->fields.items[j]);
        }
    }
}

/* A call is seen as it will be once the callee's fields have moved out of it. */
static void survey_exit(Surveyor *surveyor, const IrExit *exit)
{
    bool is_call = exit->kind == EXIT_CALL;
    const Summary *callee =
        is_call ? &surveyor->summaries[body_called_by(surveyor->bodies, surveyor->block)->id] : NULL;
    if (callee && callee->pointees) {
        note_fields(surveyor, &exit->edges->arguments, callee, false);
        note_other_accesses(surveyor, callee->reads, callee->writes);
        note_fields(surveyor, &exit->edges->arguments, callee, true);
        return;
    }
    note_other_accesses(surveyor, is_call, is_call);
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        for (uint32_t j = 0; j < exit->edges[i].arguments.count; j++)
            give_up(surveyor, address_of(surveyor, exit->edges[i].arguments.items[j]));
    }
}

static void survey_block(Surveyor *surveyor, const IrBlock *block)
{
    surveyor->block = block;
    surveyor->time += block->index >= surveyor->loop_end;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        if (ir_is_retreating(block->predecessors[i]))
            surveyor->loop_end = MAXIMUM(surveyor->loop_end, block->predecessors[i]->source->index + 1);
    }
    IR_EACH_INSTRUCTION (instruction, block)
        survey_instruction(surveyor, instruction);
    survey_exit(surveyor, &block->exit);
}

static bool writes_before(const Span *span, uint32_t time)
{
    return span->first_write && span->first_write <= time;
}

static bool would_cross(const Span *moved, const Span *other)
{
    return writes_before(other, moved->last_read) || writes_before(moved, other->last_access);
}

static void conclude(Surveyor *surveyor, Summary *summary, uint32_t count)
{
    summary->reads = summary->elsewhere.last_read;
    summary->writes = summary->elsewhere.first_write;
    for (uint32_t i = 0; i < count; i++) {
        Pointee *pointee = &summary->pointees[i];
        bool crosses = would_cross(&pointee->span, &summary->elsewhere);
        for (uint32_t j = 0; j < count; j++)
            crosses |= j != i && would_cross(&pointee->span, &summary->pointees[j].span);
        if (crosses)
            give_up(surveyor, (Address){.pointee = pointee});
        summary->reads |= pointee->stays && pointee->span.last_read;
        summary->writes |= pointee->stays && pointee->span.first_write;
    }
}

static void survey_body(Surveyor *surveyor, const Body *body)
{
    Summary *summary = &surveyor->summaries[body->id];
    const IrValueList *parameters = parameters_of(body);
    *summary = (Summary){.pointees = summary->pointees};
    for (uint32_t i = 0; summary->pointees && i < parameters->count; i++) {
        bool is_pointer = parameters->items[i]->type->kind == TYPE_POINTER;
        summary->pointees[i] = (Pointee){.stays = summary->pointees[i].stays || !is_pointer};
        surveyor->addresses[parameters->items[i]->id].pointee = &summary->pointees[i];
    }
    surveyor->body = body;
    surveyor->time = surveyor->loop_end = 0;
    for (uint32_t i = 0; i < body->blocks.count; i++)
        survey_block(surveyor, body->blocks.items[i]);
    if (summary->pointees)
        conclude(surveyor, summary, parameters->count);
}

static bool gains(const Surveyor *surveyor, Address address)
{
    if (!address.object)
        return address.pointee && !address.pointee->stays;
    return address.object->storage == STORAGE_CONSTANT ||
           (address.object->storage == STORAGE_PRIVATE && !surveyor->is_pinned[address.object->id]);
}

static void hold_vote(Surveyor *surveyor, const Body *body)
{
    const IrBlock *start = body->blocks.items[0];
    Pointee *pointees = surveyor->summaries[body->id].pointees;
    for (uint32_t i = 0; pointees && i < start->parameters.count; i++) {
        uint32_t gaining = 0;
        for (uint32_t j = 0; j < start->predecessor_count; j++)
            gaining += gains(surveyor, address_of(surveyor, start->predecessors[j]->arguments.items[i]));
        if (4 * (uint64_t)gaining < 3 * (uint64_t)start->predecessor_count)
            give_up(surveyor, (Address){.pointee = &pointees[i]});
    }
}

/* Returns false if it does not settle. */
static bool survey_until_settled(Surveyor *surveyor, BodyList order)
{
    surveyor->changed = true;
    for (int round = 0; surveyor->changed && round < MOST_SURVEYS; round++) {
        surveyor->changed = false;
        for (uint32_t i = order.count; i-- > 0;)
            survey_body(surveyor, order.items[i]);
        for (uint32_t i = 0; i < order.count; i++)
            hold_vote(surveyor, order.items[i]);
    }
    return !surveyor->changed;
}

const FieldList *find_movable_fields(const Program *program, const Bodies *bodies)
{
    const IrModule *module = program->module;
    Surveyor surveyor = {.scratch = module->scratch,
                         .bodies = bodies,
                         .summaries = NEW_ARRAY(module->scratch, Summary, bodies->all.count),
                         .addresses = NEW_ARRAY(module->scratch, Address, module->value_count),
                         .is_pinned = NEW_ARRAY(module->scratch, bool, module->object_count)};
    BodyList order = bodies_callers_first(program, bodies);
    for (uint32_t i = 0; i < order.count; i++) {
        const Body *body = order.items[i];
        if (body->leave)
            surveyor.summaries[body->id].pointees =
                NEW_ARRAY(module->scratch, Pointee, parameters_of(body)->count + 1);
    }
    FieldList *fields = NEW_ARRAY(module->scratch, FieldList, module->value_count);
    if (!survey_until_settled(&surveyor, order))
        return fields;
    for (uint32_t i = 0; i < order.count; i++) {
        const IrValueList *parameters = parameters_of(order.items[i]);
        const Pointee *pointees = surveyor.summaries[order.items[i]->id].pointees;
        for (uint32_t j = 0; pointees && j < parameters->count; j++) {
            if (!pointees[j].stays)
                fields[parameters->items[j]->id] = pointees[j].fields;
        }
    }
    return fields;
}
