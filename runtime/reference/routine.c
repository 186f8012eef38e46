#include "reference/routine.h"

#include "ir/bytes.h"
#include "reference/address.h"
#include "reference/control.h"
#include "reference/meetings.h"
#include "reference/memory.h"
#include "reference/probes.h"
#include "support/limits.h"
#include "support/text.h"

typedef struct Decoder {
    Machine *machine;
    Routine *routine;
    Map entrances;       /* A block -> an Edge into it, without arguments. */
    const char *refusal; /* Why the step that is being decoded cannot run. */
} Decoder;

static ActionFinder *const instruction_finders[] = {
    meetings_action, integer_action,    access_action, composite_action, conversion_action,
    float_action,    relational_action, atomic_action, control_action,
};

static void decode_instruction(Decoder *decoder, const IrValue *instruction, Step *step);
static Operand decode_operand(Decoder *decoder, const IrValue *value);

static void apply_refusal(Decoder *decoder, Step *step)
{
    if (decoder->refusal) {
        step->action = machine_refuse;
        step->detail = decoder->refusal;
    }
    decoder->refusal = NULL;
}

/* Where a value is in the frame. The caller says otherwise for a constant. */
static Operand describe(Machine *machine, const IrValue *value)
{
    IrType *type = value->type;
    uint32_t bits = ir_scalar_bits(type);
    return (Operand){.slot = machine->slots[value->id],
                     .stride = type->kind == TYPE_VECTOR ? (uint16_t)cells_for(bits) : 0,
                     .bits = (uint16_t)bits,
                     .cell_count = layout_of(&machine->layouts, type)->count,
                     .type = type};
}

static void evaluate_expression(Decoder *decoder, const IrValue *value, Cell *cells)
{
    Machine *machine = decoder->machine;
    Step *step = NEW(&machine->arena, Step);
    decode_instruction(decoder, value, step);
    if (decoder->refusal)
        return;
    const Step *current = machine->step;
    machine->step = step;
    step->result.constant = cells;
    step->action(machine, step);
    machine->step = current;
}

static void evaluate_symbol(Decoder *decoder, const IrValue *value, Cell *cell)
{
    const IrSymbol *symbol = value->symbol->definition;
    if (!symbol->aliasee) {
        *cell = address_of(memory_symbol(decoder->machine, symbol), 0, value->type->bits);
        return;
    }
    Operand aliasee = decode_operand(decoder, symbol->aliasee);
    if (aliasee.constant && aliasee.cell_count)
        *cell = *aliasee.constant;
}

static void evaluate_literal(const IrValue *value, const Layout *layout, Cell *cells)
{
    for (uint32_t i = 0; i < layout->count; i++) {
        unsigned bits = layout->items[i].bits;
        if (value->op == IR_UNDEF) {
            cells[i] = cell_undefined(bits);
        } else if (value->op == IR_BYTES) {
            cells[i] = cell_of(ir_bytes_element(value, i));
        } else if (value->op == IR_CONSTANT) {
            uint64_t high = bits > 32 ? ir_constant_limb(value, 2 * i + 1) : 0;
            cells[i] = cell_if(true, ir_constant_limb(value, 2 * i) | high << 32, bits);
        }
    }
}

static Cell *evaluate_constant(Decoder *decoder, const IrValue *value)
{
    Machine *machine = decoder->machine;
    if (machine->constants[value->id])
        return machine->constants[value->id];
    const Layout *layout = layout_of(&machine->layouts, value->type);
    Cell *cells = NEW_ARRAY(&machine->arena, Cell, layout->count);
    if (value->op == IR_SYMBOL && layout->count)
        evaluate_symbol(decoder, value, cells);
    else if (value->operand_count || value->op == IR_UNSUPPORTED)
        evaluate_expression(decoder, value, cells);
    else
        evaluate_literal(value, layout, cells);
    if (!decoder->refusal)
        machine->constants[value->id] = cells;
    return cells;
}

static void require_supported(Decoder *decoder, const IrType *type)
{
    if (type->unsupported_part && !decoder->refusal)
        decoder->refusal = ir_type_refusal(&decoder->machine->arena, type);
}

static Operand decode_operand(Decoder *decoder, const IrValue *value)
{
    Operand operand = describe(decoder->machine, value);
    require_supported(decoder, value->type);
    if (!value->block)
        operand.constant = evaluate_constant(decoder, value);
    return operand;
}

static Operand *decode_operands(Decoder *decoder, IrValue *const *values, uint32_t count)
{
    Operand *operands = NEW_ARRAY(&decoder->machine->arena, Operand, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = decode_operand(decoder, values[i]);
    return operands;
}

static Action *find_action(Machine *machine, Step *step)
{
    if (step->builtin.id != BUILTIN_NONE)
        return builtin_action(machine, step);
    Action *action = NULL;
    for (size_t i = 0; i < COUNT_OF(instruction_finders) && !action; i++)
        action = instruction_finders[i](machine, step);
    return action;
}

static void decode_as(Decoder *decoder, const IrValue *instruction, Builtin builtin, Step *step)
{
    Machine *machine = decoder->machine;
    *step = (Step){.result = describe(machine, instruction),
                   .operand_count = instruction->operand_count,
                   .lanes = ir_lane_count(instruction->type),
                   .op = instruction->op,
                   .variant = instruction->variant,
                   .flags = instruction->flags,
                   .position = instruction->position,
                   .source = instruction,
                   .builtin = builtin};
    if (instruction->op == IR_UNSUPPORTED)
        decoder->refusal = instruction->text;
    if (step->builtin.id == BUILTIN_NOTHING) { /* It may take metadata and give a token. */
        step->operand_count = 0;
    } else {
        step->operand_count -= step->builtin.id != BUILTIN_NONE;
        require_supported(decoder, instruction->type);
    }
    step->operands = decode_operands(decoder, instruction->operands, step->operand_count);
    for (int side = 0; side < 2 && (step->op == IR_FADD || step->op == IR_FSUB); side++) {
        if (ir_may_contract(instruction, side))
            step->factors[side] = decode_operands(decoder, instruction->operands[side]->operands, 2);
    }
    if (!decoder->refusal)
        step->action = find_action(machine, step);
    if (!step->action && !decoder->refusal)
        decoder->refusal = text_format(&machine->arena, "this '%s' is not supported", ir_ops[step->op].text);
}

static void decode_instruction(Decoder *decoder, const IrValue *instruction, Step *step)
{
    decode_as(decoder, instruction, builtin_of(instruction), step);
    step->callee = instruction->op == IR_CALL ? ir_direct_callee(instruction) : NULL;
}

const Step *builtin_step_of(Machine *machine, const IrValue *call, const IrSymbol *callee)
{
    uint64_t key = (uint64_t)call->id << 32 | callee->id;
    Step *step = map_get(&machine->builtin_steps, key);
    if (step)
        return step;
    Builtin builtin = builtin_find(callee->name, call, NULL);
    if (builtin.id == BUILTIN_NONE)
        return NULL;
    Decoder decoder = {.machine = machine};
    step = NEW(&machine->arena, Step);
    decode_as(&decoder, call, builtin, step);
    step->callee = callee;
    apply_refusal(&decoder, step);
    return *map_place(&machine->arena, &machine->builtin_steps, key) = step;
}

static Edge *entrance_of(const Decoder *decoder, const IrBlock *block)
{
    return map_get(&decoder->entrances, (uintptr_t)block);
}

static void decode_exit(Decoder *decoder, const IrExit *exit, Step *step)
{
    Arena *arena = &decoder->machine->arena;
    Branch *branch = NEW(arena, Branch);
    *branch = (Branch){exit, NEW_ARRAY(arena, Edge, exit->edge_count)};
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        const IrEdge *edge = &exit->edges[i];
        branch->edges[i] = *entrance_of(decoder, edge->target);
        branch->edges[i].probe = probes_find(decoder->machine, edge);
        branch->edges[i].arguments = decode_operands(decoder, edge->arguments.items, edge->arguments.count);
    }
    uint32_t count = exit->operand != NULL;
    *step = (Step){.action = control_exit_action(exit->kind),
                   .operands = decode_operands(decoder, &exit->operand, count),
                   .operand_count = count,
                   .position = exit->position,
                   .source = exit->operand,
                   .detail = branch};
}

static Operand place_in_frame(Decoder *decoder, const IrValue *value)
{
    decoder->machine->slots[value->id] = decoder->routine->cell_count;
    Operand operand = describe(decoder->machine, value);
    if (operand.cell_count > LIMIT_MEMORY_BYTES / sizeof(Cell) - decoder->routine->cell_count)
        machine_stop(decoder->machine, REFERENCE_REFUSED, "the values of this function need too much memory");
    decoder->routine->cell_count += operand.cell_count;
    return operand;
}

/* Gives the block's values their places, and describes the way in. */
static Edge *lay_out_block(Decoder *decoder, const IrBlock *block)
{
    Arena *arena = &decoder->machine->arena;
    Edge *entrance = NEW(arena, Edge);
    *entrance = (Edge){.length = 1,
                       .trips_slot = decoder->routine->cell_count++,
                       .argument_count = block->parameters.count,
                       .parameters = NEW_ARRAY(arena, Operand, block->parameters.count)};
    for (uint32_t i = 0; i < block->parameters.count; i++)
        entrance->parameters[i] = place_in_frame(decoder, block->parameters.items[i]);
    IR_EACH_INSTRUCTION (instruction, block) {
        place_in_frame(decoder, instruction);
        entrance->length++;
    }
    *map_place(arena, &decoder->entrances, (uintptr_t)block) = entrance;
    return entrance;
}

static Step *lay_out_function(Decoder *decoder, const IrBlockList *blocks)
{
    size_t step_count = 0;
    for (uint32_t i = 0; i < blocks->count; i++)
        step_count += lay_out_block(decoder, blocks->items[i])->length;
    Step *steps = NEW_ARRAY(&decoder->machine->arena, Step, step_count);
    const Step *start = steps;
    for (uint32_t i = 0; i < blocks->count; i++) {
        Edge *entrance = entrance_of(decoder, blocks->items[i]);
        entrance->target = start;
        start += entrance->length;
    }
    decoder->routine->entry = *entrance_of(decoder, blocks->items[0]);
    decoder->routine->entry.probe = probes_find(decoder->machine, decoder->routine->function);
    return steps;
}

Routine *routine_of(Machine *machine, const IrSymbol *symbol)
{
    if (machine->routines[symbol->id])
        return machine->routines[symbol->id];
    Decoder decoder = {.machine = machine, .routine = NEW(&machine->arena, Routine)};
    const IrBlockList *blocks = &symbol->function->blocks;
    *decoder.routine = (Routine){.symbol = symbol,
                                 .function = symbol->function,
                                 .branches = NEW_ARRAY(&machine->arena, const Branch *, blocks->count)};
    Step *step = lay_out_function(&decoder, blocks);
    for (uint32_t i = 0; i < blocks->count; i++) {
        IR_EACH_INSTRUCTION (instruction, blocks->items[i]) {
            decode_instruction(&decoder, instruction, step);
            probes_attach(machine, step);
            apply_refusal(&decoder, step++);
        }
        decode_exit(&decoder, &blocks->items[i]->exit, step);
        decoder.routine->branches[i] = step->detail;
        apply_refusal(&decoder, step++);
    }
    machine->routines[symbol->id] = decoder.routine;
    return decoder.routine;
}
