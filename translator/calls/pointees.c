/* A parameter's reads can move to before the call, and its writes to after it, if
 *
 * - it is only used for plain accesses at constant offsets, which every call makes;
 * - no write through another pointer can come before one of its reads; and
 * - no access through another pointer can come after one of its writes.
 *
 * So it does not matter which pointers alias: `multiply(x, x, y)` qualifies if it reads all before
 * it writes. */
#include "calls/pointees.h"

#include "ir/flow.h"
#include "support/number.h"

enum {
    MOST_FIELD_WORDS = 96, /* For each function. With its own, these stay within SPIR-V's 255 parameters. */
    LARGEST_FIELD_OFFSET = 4096,
};

/* When a function accesses some memory. Time counts its accesses from 1, and stands still within a loop. */
typedef struct Span {
    uint32_t first_write; /* Or 0. */
    uint32_t last_read, last_access;
} Span;

typedef struct Pointee {
    Span span;
    FieldList fields;
    bool is_fixed; /* Its fields cannot move. Only this lasts from one survey to the next. */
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

struct Survey {
    Arena *scratch;
    const Bodies *bodies;
    BodyList callers_first;
    Summary *summaries; /* By body. */
    Address *addresses; /* By id. */
    bool *is_pinned;    /* By object: promotion will fail for it. */

    const Body *body;
    const IrBlock *block;
    uint32_t time;
    uint32_t loop_end; /* The index of the first block past the loops that have begun. */
};

static const IrValueList *parameters_of(const Body *body)
{
    return &body->blocks.items[0]->parameters;
}

static bool is_in_entry(const Survey *survey)
{
    return survey->body == survey->bodies->all.items[0];
}

static Address address_of(const Survey *survey, const IrValue *value)
{
    if (value->op == IR_OBJECT)
        return (Address){.object = value->object};
    return value->block ? survey->addresses[value->id] : (Address){0};
}

/* The memory is used in a way that needs its address. */
static void pin(Survey *survey, Address address)
{
    if (address.object)
        survey->is_pinned[address.object->id] = true;
    if (address.pointee)
        address.pointee->is_fixed = true;
}

static void note_time(Survey *survey, Span *span, bool is_write)
{
    survey->time += survey->block->index >= survey->loop_end;
    span->last_access = survey->time;
    if (!is_write)
        span->last_read = survey->time;
    else if (!span->first_write)
        span->first_write = survey->time;
}

/* Returns false if there is no room for it. */
static bool add_field(Survey *survey, FieldList *fields, FieldAccess field)
{
    for (uint32_t i = 0; i < fields->count; i++) {
        FieldAccess *known = &fields->items[i];
        if (known->offset == field.offset && known->type == field.type &&
            known->is_written == field.is_written) {
            known->alignment = MAXIMUM(known->alignment, field.alignment);
            return true;
        }
    }
    uint32_t *words = &survey->summaries[survey->body->id].field_words;
    uint32_t more = ir_lane_count(field.type) * ir_limb_count(ir_scalar_bits(field.type));
    if (*words + more > MOST_FIELD_WORDS)
        return false;
    *words += more;
    LIST_PUSH(survey->scratch, *fields, field);
    return true;
}

/* A copy of a type with spare bits, such as i1, would spoil a field that overlaps it, and the alignment that
 * an access claims must hold in the function's own copy too. Every call that ends passes through `leave`,
 * even by a trap, so it makes each access that dominates that. */
static bool can_move(const Survey *survey, FieldAccess field, uint64_t offset)
{
    const IrType *type = field.type;
    bool is_whole = (uint64_t)ir_scalar_bits(type) * ir_lane_count(type) == 8 * type->store_size;
    return is_whole && offset <= LARGEST_FIELD_OFFSET && offset % field.alignment == 0 &&
           ir_dominates(survey->block, survey->body->leave);
}

static void note_access(Survey *survey, Address address, FieldAccess field)
{
    Pointee *pointee = address.pointee;
    if (pointee) {
        uint64_t offset = address.offset + field.offset;
        field.offset = (uint32_t)offset;
        note_time(survey, &pointee->span, field.is_written);
        if (pointee->is_fixed || !can_move(survey, field, offset) ||
            !add_field(survey, &pointee->fields, field))
            pin(survey, address);
    } else if (!address.is_local && !(address.object && address.object->storage == STORAGE_CONSTANT)) {
        note_time(survey, &survey->summaries[survey->body->id].elsewhere, field.is_written);
        if (!is_in_entry(survey)) /* Only the entry can promote a global variable. */
            pin(survey, address);
    }
}

static void note_other_accesses(Survey *survey, bool reads, bool writes)
{
    Span *elsewhere = &survey->summaries[survey->body->id].elsewhere;
    if (reads)
        note_time(survey, elsewhere, false);
    if (writes)
        note_time(survey, elsewhere, true);
}

static bool is_address_step(const IrValue *instruction)
{
    IrOp op = instruction->op;
    return (op == IR_PTRADD || op == IR_ADDRSPACECAST || op == IR_LOCAL) &&
           instruction->type->kind == TYPE_POINTER;
}

static void follow_step(Survey *survey, const IrValue *step)
{
    Address address = address_of(survey, step->operands[0]);
    if (step->op == IR_PTRADD && !ir_add_constant_step(step, &address.offset))
        pin(survey, address);
    address.is_local |= step->op == IR_LOCAL;
    survey->addresses[step->id] = address;
}

/* Nothing else can see a local variable, so there `volatile` means nothing. */
static bool is_plain_access(const Survey *survey, const IrValue *access)
{
    if (access->op != IR_LOAD && access->op != IR_STORE)
        return false;
    Address address = address_of(survey, access->operands[0]);
    bool is_own = address.is_local || (is_in_entry(survey) && address.object);
    return is_own || !(access->flags & (FLAG_VOLATILE | FLAG_ATOMIC));
}

static void survey_instruction(Survey *survey, const IrValue *instruction)
{
    uint32_t followed = 1;
    if (is_address_step(instruction)) {
        follow_step(survey, instruction);
    } else if (is_plain_access(survey, instruction)) {
        note_access(survey, address_of(survey, instruction->operands[0]),
                    (FieldAccess){.type = ir_accessed_type(instruction),
                                  .alignment = ir_alignment(instruction, 1),
                                  .is_written = instruction->op == IR_STORE});
    } else {
        bool has_effect = ir_has(instruction, OP_EFFECT | OP_ACCESSES);
        note_other_accesses(survey, has_effect || ir_has(instruction, OP_READS), has_effect);
        followed = 0;
    }
    for (uint32_t i = followed; i < instruction->operand_count; i++)
        pin(survey, address_of(survey, instruction->operands[i]));
}

static void note_fields(Survey *survey, const IrValueList *arguments, const Summary *callee, bool are_written)
{
    for (uint32_t i = 0; i < arguments->count; i++) {
        const Pointee *pointee = &callee->pointees[i];
        Address address = address_of(survey, arguments->items[i]);
        if (pointee->is_fixed)
            pin(survey, address);
        for (uint32_t j = 0; !pointee->is_fixed && j < pointee->fields.count; j++) {
            if (pointee->fields.items[j].is_written == are_written)
                note_access(survey, address, pointee->fields.items[j]);
        }
    }
}

/* A call is seen as it will be once the callee's fields have moved out of it. */
static void survey_exit(Survey *survey, const IrExit *exit)
{
    bool is_call = exit->kind == EXIT_CALL;
    const Summary *callee =
        is_call ? &survey->summaries[body_called_by(survey->bodies, survey->block)->id] : NULL;
    if (callee && callee->pointees) {
        note_fields(survey, &exit->edges->arguments, callee, false);
        note_other_accesses(survey, callee->reads, callee->writes);
        note_fields(survey, &exit->edges->arguments, callee, true);
        return;
    }
    note_other_accesses(survey, is_call, is_call);
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        for (uint32_t j = 0; j < exit->edges[i].arguments.count; j++)
            pin(survey, address_of(survey, exit->edges[i].arguments.items[j]));
    }
}

static void survey_block(Survey *survey, const IrBlock *block)
{
    survey->block = block;
    survey->time += block->index >= survey->loop_end;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        if (ir_is_retreating(block->predecessors[i]))
            survey->loop_end = MAXIMUM(survey->loop_end, block->predecessors[i]->source->index + 1);
    }
    IR_EACH_INSTRUCTION (instruction, block)
        survey_instruction(survey, instruction);
    survey_exit(survey, &block->exit);
}

static bool writes_before(const Span *span, uint32_t time)
{
    return span->first_write && span->first_write <= time;
}

static bool would_cross(const Span *moved, const Span *other)
{
    return writes_before(other, moved->last_read) || writes_before(moved, other->last_access);
}

static void check_order(Summary *summary, uint32_t count)
{
    summary->reads = summary->elsewhere.last_read;
    summary->writes = summary->elsewhere.first_write;
    for (uint32_t i = 0; i < count; i++) {
        Pointee *pointee = &summary->pointees[i];
        bool crosses = would_cross(&pointee->span, &summary->elsewhere);
        for (uint32_t j = 0; j < count; j++)
            crosses |= j != i && would_cross(&pointee->span, &summary->pointees[j].span);
        pointee->is_fixed |= crosses;
        summary->reads |= pointee->is_fixed && pointee->span.last_read;
        summary->writes |= pointee->is_fixed && pointee->span.first_write;
    }
}

static void survey_body(Survey *survey, const Body *body)
{
    Summary *summary = &survey->summaries[body->id];
    const IrValueList *parameters = parameters_of(body);
    *summary = (Summary){.pointees = summary->pointees};
    for (uint32_t i = 0; summary->pointees && i < parameters->count; i++) {
        bool is_pointer = parameters->items[i]->type->kind == TYPE_POINTER;
        summary->pointees[i] = (Pointee){.is_fixed = summary->pointees[i].is_fixed || !is_pointer};
        survey->addresses[parameters->items[i]->id].pointee = &summary->pointees[i];
    }
    survey->body = body;
    survey->time = survey->loop_end = 0;
    IR_EACH_BLOCK (block, body->blocks)
        survey_block(survey, block);
    if (summary->pointees)
        check_order(summary, parameters->count);
}

Survey *survey_create(const Program *program, const Bodies *bodies)
{
    const IrModule *module = program->module;
    Survey *survey = NEW(module->scratch, Survey);
    *survey = (Survey){.scratch = module->scratch,
                       .bodies = bodies,
                       .callers_first = bodies_callers_first(program, bodies),
                       .summaries = NEW_ARRAY(module->scratch, Summary, bodies->all.count),
                       .addresses = NEW_ARRAY(module->scratch, Address, module->value_count),
                       .is_pinned = NEW_ARRAY(module->scratch, bool, module->object_count)};
    for (uint32_t i = 0; i < survey->callers_first.count; i++) {
        const Body *body = survey->callers_first.items[i];
        if (body->leave)
            survey->summaries[body->id].pointees =
                NEW_ARRAY(module->scratch, Pointee, parameters_of(body)->count + 1);
    }
    return survey;
}

void take_survey(Survey *survey)
{
    for (uint32_t i = survey->callers_first.count; i-- > 0;)
        survey_body(survey, survey->callers_first.items[i]);
}

FieldList movable_fields(const Survey *survey, const IrValue *parameter)
{
    const Pointee *pointee = address_of(survey, parameter).pointee;
    return pointee && !pointee->is_fixed ? pointee->fields : (FieldList){0};
}

void keep_as_pointer(Survey *survey, const IrValue *parameter)
{
    pin(survey, address_of(survey, parameter));
}

bool expects_promotion(const Survey *survey, const IrValue *pointer)
{
    Address address = address_of(survey, pointer);
    if (!address.object)
        return address.pointee && !address.pointee->is_fixed;
    return address.object->storage == STORAGE_CONSTANT ||
           (address.object->storage == STORAGE_PRIVATE && !survey->is_pinned[address.object->id]);
}
