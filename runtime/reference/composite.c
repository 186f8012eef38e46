/* Instructions that only move cells: select, freeze, and those on vectors and aggregates. */
#include "reference/actions.h"

static Cell either(Machine *machine, Leaf leaf, Cell chosen, Cell other)
{
    bool is_same = chosen.bits == other.bits && !chosen.undefined && !other.undefined;
    if (is_same || leaf.kind != TYPE_FLOAT || !machine->job.is_bounded)
        return (Cell){.bits = chosen.bits,
                      .undefined = chosen.undefined | other.undefined | (chosen.bits ^ other.bits) |
                                   (chosen.note.kind || other.note.kind ? low_mask(leaf.bits) : 0)};
    Arithmetic arithmetic = machine_arithmetic(machine, leaf.bits);
    return real_write(
        &arithmetic, real_hull(&arithmetic, real_read(&arithmetic, &chosen), real_read(&arithmetic, &other)));
}

void composite_select(Machine *machine, Cell condition, const IrType *type, const Cell *if_true,
                      const Cell *if_false, Cell *result)
{
    const Layout *layout = layout_of(&machine->layouts, type);
    const Cell *chosen = condition.bits ? if_true : if_false;
    const Cell *other = condition.bits ? if_false : if_true;
    for (uint32_t i = 0; i < layout->count; i++)
        result[i] = condition.undefined ? either(machine, layout->items[i], chosen[i], other[i]) : chosen[i];
}

static void select_value(Machine *machine, const Step *step)
{
    const Operand *conditions = step->operands;
    const Cell *first = cells_of(machine, conditions);
    if (!conditions->stride && !first->undefined) {
        copy_cells(cells_of(machine, &step->result), operand_lane(machine, step, first->bits ? 1 : 2, 0),
                   step->result.cell_count);
        return;
    }
    for (uint32_t i = 0; i < step->lanes; i++)
        composite_select(machine, *lane_of(machine, conditions, i), ir_scalar_type(step->result.type),
                         operand_lane(machine, step, 1, i), operand_lane(machine, step, 2, i),
                         result_lane(machine, step, i));
}

/* With nsz, a select may give either zero, which is how `a < b ? a : b` becomes a minimum. */
static void select_relaxed(Machine *machine, const Step *step)
{
    select_value(machine, step);
    Arithmetic arithmetic = machine_arithmetic(machine, step->result.bits);
    for (uint32_t i = 0; i < step->lanes; i++) {
        Cell *result = result_lane(machine, step, i);
        *result = real_write(&arithmetic, real_read(&arithmetic, result));
    }
}

static void copy_first(Machine *machine, const Step *step)
{
    copy_cells(cells_of(machine, &step->result), cells_of(machine, step->operands), step->result.cell_count);
}
MEANING(IDENTITY, .action = copy_first);

/* A device may pick other bits, so these stay undefined wherever the two are to be compared. */
static void freeze(Machine *machine, const Step *step)
{
    copy_first(machine, step);
    Cell *result = cells_of(machine, &step->result);
    for (uint32_t i = 0; i < step->result.cell_count && !machine->job.is_bounded; i++) {
        if (result[i].note.kind == NOTE_NONE)
            result[i].undefined = 0;
    }
}

static void compose(Machine *machine, const Step *step)
{
    Cell *result = cells_of(machine, &step->result);
    for (uint32_t i = 0; i < step->operand_count; result += step->operands[i++].cell_count)
        copy_cells(result, cells_of(machine, &step->operands[i]), step->operands[i].cell_count);
}

/* Returns `count` if the index is undefined or not below that. */
static uint32_t read_index(const Cell *cells, unsigned bits, uint32_t count)
{
    bool fits = cells_are_defined(cells, bits) && cells->bits < count;
    for (uint32_t i = 1; i < cells_for(bits); i++)
        fits &= !cells[i].bits;
    return fits ? (uint32_t)cells->bits : count;
}

static void write_undefined(Cell *cells, unsigned bits)
{
    for (uint32_t i = 0; i < cells_for(bits); i++)
        cells[i] = cell_undefined(cell_width(bits, i));
}

/* Lane `index` of the first `source_count` operands laid end to end. */
static void pick_lane(Machine *machine, const Step *step, uint32_t source_count, uint32_t index, Cell *result)
{
    uint32_t lanes = ir_lane_count(step->operands->type);
    if (index < source_count * lanes)
        copy_cells(result, operand_lane(machine, step, index / lanes, index % lanes), step->operands->stride);
    else
        write_undefined(result, step->operands->bits);
}

/* Also extractelement, whose mask is one index. OpenCL's shuffle reads only the low bits of each. */
static void shuffle(Machine *machine, const Step *step)
{
    uint32_t source_count = step->operand_count - 1;
    uint32_t count = source_count * ir_lane_count(step->operands->type);
    const Operand *mask = &step->operands[source_count];
    uint64_t used = round_up_to_power_of_two(count) - 1;
    for (uint32_t i = 0; i < step->lanes; i++) {
        const Cell *index = lane_of(machine, mask, i);
        Cell low = {.bits = index->bits & used, .undefined = index->undefined & used};
        uint32_t lane =
            step->op == IR_CALL ? read_index(&low, 64, count) : read_index(index, mask->bits, count);
        pick_lane(machine, step, source_count, lane, result_lane(machine, step, i));
    }
}
MEANING(SHUFFLE, .action = shuffle);

static void insert_element(Machine *machine, const Step *step)
{
    uint32_t index = read_index(operand_lane(machine, step, 2, 0), step->operands[2].bits, step->lanes);
    copy_first(machine, step);
    if (index < step->lanes)
        copy_cells(result_lane(machine, step, index), operand_lane(machine, step, 1, 0), step->result.stride);
    for (uint32_t i = 0; index == step->lanes && i < step->lanes; i++)
        write_undefined(result_lane(machine, step, i), step->result.bits);
}

static void extract_value(Machine *machine, const Step *step)
{
    const Cell *member = cells_of(machine, step->operands) + *(const uint32_t *)step->detail;
    copy_cells(cells_of(machine, &step->result), member, step->result.cell_count);
}

static void insert_value(Machine *machine, const Step *step)
{
    copy_first(machine, step);
    Cell *member = cells_of(machine, &step->result) + *(const uint32_t *)step->detail;
    copy_cells(member, cells_of(machine, &step->operands[1]), step->operands[1].cell_count);
}

static const uint32_t *find_member(Machine *machine, const Step *step, uint32_t first_index)
{
    uint32_t *start = NEW(&machine->arena, uint32_t);
    const IrType *type = step->operands->type;
    for (uint32_t i = first_index; i < step->operand_count; i++) {
        uint64_t index = step->operands[i].constant->bits;
        *start += layout_member_start(&machine->layouts, type, index);
        type = ir_member_type(type, index);
    }
    return start;
}

Action *composite_action(Machine *machine, Step *step)
{
    static Action *const actions[IR_OP_COUNT] = {
        [IR_SELECT] = select_value,
        [IR_FREEZE] = freeze,
        [IR_COMPOSE] = compose,
        [IR_EXTRACT_ELEMENT] = shuffle,
        [IR_SHUFFLE] = shuffle,
        [IR_INSERT_ELEMENT] = insert_element,
        [IR_EXTRACT_VALUE] = extract_value,
        [IR_INSERT_VALUE] = insert_value,
    };
    if (step->op == IR_SELECT && step->flags & FLAGS_RELAXED &&
        ir_scalar_kind(step->result.type) == TYPE_FLOAT)
        return select_relaxed;
    if (step->op == IR_EXTRACT_VALUE || step->op == IR_INSERT_VALUE)
        step->detail = find_member(machine, step, step->op == IR_EXTRACT_VALUE ? 1 : 2);
    return actions[step->op];
}
