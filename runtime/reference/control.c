#include "reference/control.h"

#include "builtins/reports.h"
#include "reference/address.h"
#include "reference/memory.h"
#include "reference/reports.h"
#include "reference/routine.h"
#include "support/demangle.h"

enum {
    DEEPEST_CALL = 2 * LIMIT_STACK_DEPTH,
    /* About what a call and its return cost a module whose recursion has become loops. */
    RECURSION_TRIPS = 4,
    REGISTER_BYTES = 16,
    SPINNING_POLLS = 1000,
    HOPELESS_POLLS = 10000
};

/* Phis take their values all at once, so these go by way of `transit`. */
static void pass_arguments(Machine *machine, const Edge *edge)
{
    uint32_t used = 0;
    for (uint32_t i = 0; i < edge->argument_count; i++) {
        const Operand *argument = &edge->arguments[i];
        LIST_RESERVE(&machine->arena, machine->transit, (size_t)used + argument->cell_count + 1);
        copy_cells(machine->transit.items + used, cells_of(machine, argument), argument->cell_count);
        used += argument->cell_count;
    }
    const Cell *from = machine->transit.items;
    for (uint32_t i = 0; i < edge->argument_count; from += edge->parameters[i++].cell_count)
        copy_cells(cells_of(machine, &edge->parameters[i]), from, edge->parameters[i].cell_count);
}

static void follow(Machine *machine, const Step *step, uint32_t index)
{
    const Edge *edge = &((const Branch *)step->detail)->edges[index];
    bool goes_back = edge->target <= step;
    uint64_t *trips = &machine->frame[edge->trips_slot].bits;
    *trips = goes_back ? *trips + 1 : 0;
    edge->probe->seen |= *trips >= REPEATED_TRIPS ? SEEN_TAKEN | SEEN_REPEATED : SEEN_TAKEN;
    machine_charge(machine, edge->length, goes_back);
    pass_arguments(machine, edge);
    machine->next = edge->target;
}

static void jump(Machine *machine, const Step *step)
{
    follow(machine, step, 0);
}

static void branch(Machine *machine, const Step *step)
{
    const Cell *condition = cells_of(machine, step->operands);
    if (condition->undefined)
        machine_act_on_undefined(machine, "the condition of this branch");
    follow(machine, step, !condition->bits);
}

static bool is_case(const Cell *selector, const IrValue *constant)
{
    if (constant->type->bits <= 64)
        return selector->bits == constant->bits;
    for (uint32_t i = 0; i < ir_limb_count(constant->type->bits); i++) {
        if ((uint32_t)(selector[i / 2].bits >> i % 2 * 32) != ir_constant_limb(constant, i))
            return false;
    }
    return true;
}

static void choose_case(Machine *machine, const Step *step)
{
    const IrExit *exit = ((const Branch *)step->detail)->exit;
    const Cell *selector = cells_of(machine, step->operands);
    if (!cells_are_defined(selector, step->operands->bits))
        machine_act_on_undefined(machine, "the selector of this switch");
    Probe *sample = ((const Branch *)step->detail)->edges->probe;
    *sample = (Probe){sample->seen, true, {selector->bits}};
    uint32_t i = 0;
    while (i < exit->case_count && !is_case(selector, exit->cases[i].value))
        i++;
    follow(machine, step, i < exit->case_count ? exit->cases[i].edge : 0);
}

static void enter_top_frame(Machine *machine)
{
    machine->frame = machine->invocation->cells.items + LIST_LAST(machine->invocation->frames).first_cell;
}

/* Returns the new frame, and leaves the machine in the caller's so that the arguments can be read. */
static Cell *push_frame(Machine *machine, Routine *routine, const Step *call)
{
    Invocation *invocation = machine->invocation;
    if (invocation->frames.count == DEEPEST_CALL)
        machine_stop(machine, REFERENCE_TOO_LARGE,
                     "calls nest over %d deep, which is more than any stack holds", DEEPEST_CALL);
    uint32_t room = machine->job.call_limit;
    if (room && invocation->frames.count > room && machine->outcome->has_generated)
        machine_stop(machine, REFERENCE_TOO_LARGE,
                     "calls nest over %u deep, which needs a larger --stack-depth", room);
    machine_charge(machine, routine->entry.length, room && call ? RECURSION_TRIPS : 0);
    routine->entry.probe->seen |= SEEN_TAKEN;
    Frame frame = {routine, call, invocation->cells.count, invocation->allocas.count};
    LIST_RESERVE(&machine->arena, invocation->cells, (size_t)frame.first_cell + routine->cell_count + 1);
    invocation->cells.count += routine->cell_count;
    if (call)
        enter_top_frame(machine);
    LIST_PUSH(&machine->arena, invocation->frames, frame);
    machine->next = routine->entry.target;
    return invocation->cells.items + frame.first_cell;
}

static Cell copy_of(Machine *machine, Place original, const IrType *type, unsigned pointer_bits)
{
    Object *copy = memory_allocate(machine, type->size, type->alignment);
    object_copy(machine, (Place){copy, 0}, original, (uint32_t)type->store_size);
    return address_of(copy, 0, pointer_bits);
}

/* A call through a cast may have other types than its callee. */
static bool types_agree(const IrType *a, const IrType *b)
{
    return a == b || (!ir_is_composite(a) && !ir_is_composite(b) && a->bits == b->bits);
}

static void require_fitting_call(Machine *machine, const Step *step, const IrSymbol *callee)
{
    const IrType *signature = callee->function->type;
    bool fits = step->operand_count > signature->count &&
                (step->result.type->kind == TYPE_VOID || types_agree(step->result.type, signature->element));
    for (uint32_t i = 0; fits && i < signature->count; i++)
        fits = types_agree(step->operands[i].type, signature->members[i]);
    if (!fits)
        machine_stop(machine, REFERENCE_UNDEFINED, "this call does not fit the type of %s",
                     demangle_for_message(&machine->arena, callee->name));
}

static void call_undefined(Machine *machine, const Step *step, const IrSymbol *callee)
{
    const IrValue *call = step->source;
    const Step *builtin = builtin_step_of(machine, call, callee);
    if (builtin) {
        machine->step = builtin;
        builtin->action(machine, builtin);
        return;
    }
    if (call_never_returns(call, callee)) {
        reports_stop_at_panic(machine, step, callee);
        control_end(machine);
        return;
    }
    bool is_known_name = false;
    builtin_find(callee->name, call, &is_known_name);
    machine_stop(machine, REFERENCE_REFUSED, "%s is not %s",
                 demangle_for_message(&machine->arena, callee->name),
                 is_known_name ? "supported with these types" : "defined");
}

static void call(Machine *machine, const Step *step)
{
    const Cell *target = cells_of(machine, &step->operands[step->operand_count - 1]);
    const IrSymbol *callee =
        target->note.kind == NOTE_ADDRESS && !target->bits ? target->note.object->symbol : NULL;
    if (!callee || !callee->function)
        machine_stop(machine, REFERENCE_UNDEFINED, "what this calls is not a function");
    if (!ir_is_defined(callee)) {
        call_undefined(machine, step, callee);
        return;
    }
    reports_stop_at_panic(machine, step, callee);
    require_fitting_call(machine, step, callee);
    Routine *routine = routine_of(machine, callee);
    Cell *frame = push_frame(machine, routine, step);
    for (uint32_t i = 0; i < routine->entry.argument_count; i++) {
        const Operand *parameter = &routine->entry.parameters[i];
        const IrType *copied = routine->function->arguments[i].by_value;
        if (copied && parameter->type->kind == TYPE_POINTER) {
            Pointer pointer = memory_pointer(machine, step, i, 0);
            Place original = memory_locate(machine, &pointer, copied->store_size, 1, USE_READ);
            frame[parameter->slot] = copy_of(machine, original, copied, parameter->bits);
        } else {
            copy_cells(frame + parameter->slot, cells_of(machine, &step->operands[i]), parameter->cell_count);
        }
    }
    machine->frame = frame;
}

static void leave_out_records(Machine *machine)
{
    for (uint32_t binding = BINDING_OUTPUT; binding <= BINDING_RETURN; binding++) {
        Object *object = machine->bound[binding];
        if (object)
            object_forget(memory_record(machine, object), object->resource->stride);
    }
}

void control_end(Machine *machine)
{
    Invocation *invocation = machine->invocation;
    if (invocation->has_strayed)
        leave_out_records(machine);
    memory_free_allocas(machine, 0);
    invocation->frames.count = invocation->cells.count = 0;
    machine->outcome->most_trips = MAXIMUM(machine->outcome->most_trips, invocation->trips);
    machine->next = NULL;
}

static void end_invocation(Machine *machine, const Step *step)
{
    (void)step;
    control_end(machine);
}

static void trap(Machine *machine, const Step *step)
{
    reports_stop_at_panic(machine, step, step->callee);
    control_end(machine);
}
MEANING(TRAP, .action = trap);

static void return_from_function(Machine *machine, const Step *step)
{
    Invocation *invocation = machine->invocation;
    const Cell *value = step->operand_count ? cells_of(machine, step->operands) : NULL;
    Frame frame = LIST_POP(invocation->frames);
    if (!frame.call) {
        if (value)
            object_store(machine, memory_record(machine, machine->bound[BINDING_RETURN]),
                         layout_of(&machine->layouts, step->operands->type), value);
        control_end(machine);
        return;
    }
    memory_free_allocas(machine, frame.first_alloca);
    invocation->cells.count = frame.first_cell;
    enter_top_frame(machine);
    if (value)
        copy_cells(cells_of(machine, &frame.call->result), value, frame.call->result.cell_count);
    machine->next = frame.call + 1;
}

void control_suspend(Machine *machine)
{
    if (machine->next) /* Otherwise this step has ended the turn already. */
        machine->invocation->next = machine->next;
    machine->next = NULL;
}

/* Without warps, no invocation is kept from running but at a barrier of the whole group. */
void control_note_access(Machine *machine, Place place, bool is_idle)
{
    Invocation *invocation = machine->invocation;
    bool is_again =
        is_idle && place.object == invocation->polled.object && place.offset == invocation->polled.offset;
    invocation->polled = place;
    invocation->polls = is_again ? invocation->polls + 1 : 0;
    invocation->is_spinning = invocation->polls >= SPINNING_POLLS && machine->job.entry->has_warps;
    if (!invocation->is_spinning)
        return;
    if (invocation->polls == SPINNING_POLLS) /* They are not the program's own work. */
        invocation->trips -= MINIMUM(invocation->trips, SPINNING_POLLS);
    /* Other orders may keep back the group that it waits for, and have a limit of their own. */
    bool is_in_order = machine->job.order == ORDER_ANY || machine->job.order == ORDER_ASCENDING;
    if (is_in_order && invocation->polls > HOPELESS_POLLS)
        machine_stop(
            machine, REFERENCE_UNDEFINED,
            "this seems to wait in vain: the rest of its group has had %d turns to change what it polls",
            HOPELESS_POLLS - SPINNING_POLLS);
    control_suspend(machine);
}

void control_resume(Machine *machine)
{
    enter_top_frame(machine);
    machine->next = machine->invocation->next;
}

/* Reading a `byval` as its type first lets each member be generated as what it is. */
static Cell receive_copy(Machine *machine, Object *object, const IrType *type, unsigned pointer_bits)
{
    const Layout *layout = layout_of(&machine->layouts, type);
    LIST_RESERVE(&machine->arena, machine->transit, layout->count);
    object_load(machine, (Place){object, 0}, layout, machine->transit.items);
    return copy_of(machine, (Place){object, 0}, type, pointer_bits);
}

static void receive_argument(Machine *machine, const Operand *operand, uint32_t index)
{
    const Entry *entry = machine->job.entry;
    const EntryParameter *parameter = &entry->parameters[index];
    const Resource *resource = parameter->resource;
    if (parameter->is_supplied)
        return;
    const IrType *copied = entry->function->arguments[index].by_value;
    Object *object = resource ? memory_resource(machine, resource) : machine->bound[BINDING_INPUT];
    Cell *cells = cells_of(machine, operand);
    if (resource && (resource->kind == RESOURCE_BUFFER || resource->kind == RESOURCE_LOCAL)) {
        *cells = memory_parameter(machine, resource, operand->bits);
    } else if (resource && copied && !(entry->is_shader && operand->type->address_space)) {
        *cells = receive_copy(machine, object, copied, operand->bits);
    } else {
        Place place = memory_record(machine, object);
        place.offset += REGISTER_BYTES * parameter->register_index;
        object_load(machine, place, layout_of(&machine->layouts, operand->type), cells);
    }
}

void control_start(Machine *machine)
{
    machine->step = NULL;
    Routine *routine = routine_of(machine, machine->job.entry->symbol);
    machine->frame = push_frame(machine, routine, NULL);
    for (uint32_t i = 0; i < routine->entry.argument_count; i++)
        receive_argument(machine, &routine->entry.parameters[i], i);
}

Action *control_exit_action(IrExitKind kind)
{
    switch (kind) {
    case EXIT_JUMP: return jump;
    case EXIT_BRANCH: return branch;
    case EXIT_SWITCH: return choose_case;
    case EXIT_RETURN: return return_from_function;
    default: return end_invocation;
    }
}

Action *control_action(Machine *machine, Step *step)
{
    (void)machine;
    return step->op == IR_CALL ? call : NULL;
}
