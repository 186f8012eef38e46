/* The inputs, exports, constant loads and kills of AMD's shaders. */
#include "entry/shader.h"
#include "reference/actions.h"
#include "reference/address.h"
#include "reference/control.h"
#include "reference/memory.h"

enum { WORD_BYTES = 4 };

static void read_input(Machine *machine, const Step *step)
{
    Place place = memory_record(machine, machine->bound[BINDING_INPUT]);
    place.offset += WORD_BYTES * *(const uint32_t *)step->detail;
    object_load(machine, place, layout_of(&machine->layouts, step->result.type),
                cells_of(machine, &step->result));
}

static void load_constant(Machine *machine, const Step *step)
{
    const IrType *type = step->result.type;
    const Cell *offset = operand_lane(machine, step, 1, 0);
    if (offset->undefined)
        machine_act_on_undefined(machine, "the offset of this load");
    Object *buffer = machine->bound[BINDING_CONSTANTS + *(const uint32_t *)step->detail];
    Pointer pointer = {address_of(buffer, offset->bits, 32), step->operands[1].type};
    Place place = memory_locate(machine, &pointer, type->store_size, WORD_BYTES, USE_READ);
    object_load(machine, place, layout_of(&machine->layouts, type), cells_of(machine, &step->result));
}

/* `width` bits from bit `start` of an operand of 32 bits or a vector of floats. */
static Cell field_of(const Machine *machine, const Operand *operand, unsigned start, unsigned width)
{
    const Cell *cells = cells_of(machine, operand);
    if (operand->bits == width)
        return cells[start / width];
    Cell field = {0};
    for (unsigned i = 0, bit = start; i < width; i++, bit++) {
        field.bits |= (cells[bit / operand->bits].bits >> bit % operand->bits & 1) << i;
        field.undefined |= (cells[bit / operand->bits].undefined >> bit % operand->bits & 1) << i;
    }
    return field;
}

static void write_export(Machine *machine, const Step *step)
{
    const Export *export = step->detail;
    if (!export->mask)
        return;
    bool is_stream = export->stream >= 0;
    Place record =
        memory_record(machine, machine->bound[is_stream ? BINDING_STREAMS + export->stream : BINDING_OUTPUT]);
    record.offset +=
        is_stream ? export->offset : VEC4_BYTES * entry_export_slot(machine->job.entry, export->target);
    unsigned width = export->is_compressed ? 16 : 32;
    for (uint32_t i = 0; i < COUNT_OF(export->lanes); i++, record.offset += WORD_BYTES) {
        if (!(export->mask >> i & 1))
            continue;
        Cell cell = field_of(machine, &step->operands[export->lanes[i].argument],
                             width * export->lanes[i].part, width);
        if (export->is_compressed)
            cell = conversion_between_floats(machine, &cell, 16, 32, ROUND_DEFAULT);
        object_write(machine, record, TYPE_FLOAT, 32, &cell);
    }
}

static Cell decide_kill(Machine *machine, const Step *step)
{
    if (!step->operand_count)
        return cell_of(1);
    const Cell *operand = cells_of(machine, step->operands);
    if (step->operands->bits == 1)
        return cell_if(!operand->undefined, !operand->bits, 1);
    Arithmetic arithmetic = machine_arithmetic(machine, 32);
    return real_compare(&arithmetic, IR_LT, real_read(&arithmetic, operand), real_exact(0));
}

static void discard(Machine *machine, const Step *step)
{
    Cell is_killed = decide_kill(machine, step);
    if (is_killed.undefined)
        machine_act_on_undefined(machine, "the condition of this kill");
    if (!is_killed.bits)
        return;
    Object *output = machine->bound[BINDING_OUTPUT];
    if (output)
        object_restore(machine, memory_record(machine, output), output->resource->stride);
    control_end(machine);
}
MEANING(KILL, .action = discard);

static Action *with_detail(Machine *machine, Step *step, Action *action, const void *detail, size_t size)
{
    step->detail = arena_copy(&machine->arena, detail, size);
    return action;
}

static Action *input_action(Machine *machine, Step *step)
{
    uint32_t number = shader_decode_input(machine->job.entry, &step->builtin, step->source);
    return with_detail(machine, step, read_input, &number, sizeof number);
}
MEANING(INPUT, .finder = input_action);
MEANING(INPUT_VECTOR, .finder = input_action);
MEANING(INTERPOLATE, .finder = input_action);

static Action *constant_action(Machine *machine, Step *step)
{
    uint32_t number = shader_decode_descriptor(machine->job.entry, step->source).buffer;
    return with_detail(machine, step, load_constant, &number, sizeof number);
}
MEANING(CONSTANT_LOAD, .finder = constant_action);

static Action *export_action(Machine *machine, Step *step)
{
    Export export;
    shader_decode_export(machine->job.entry, &step->builtin, step->source, &export);
    return with_detail(machine, step, write_export, &export, sizeof export);
}
MEANING(EXPORT_R600, .finder = export_action);
MEANING(EXPORT_REGISTER, .finder = export_action);
MEANING(EXPORT_DEPTH, .finder = export_action);
MEANING(EXPORT_SI, .finder = export_action);
MEANING(EXPORT_AMDGCN, .finder = export_action);
MEANING(EXPORT_STREAM, .finder = export_action);
