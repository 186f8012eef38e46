#include "reference/reports.h"

#include <string.h>

#include "builtins/reports.h"
#include "reference/actions.h"
#include "reference/memory.h"
#include "support/text.h"

static const char *read_string(Machine *machine, Pointer start, uint64_t limit, bool *is_cut)
{
    Text text = {.arena = &machine->arena};
    *is_cut = true;
    for (uint64_t i = 0; *is_cut && i < MINIMUM(limit, REPORT_LONGEST_STRING); i++) {
        Pointer pointer = memory_advance(start, i);
        Cell byte = object_read(machine, memory_locate(machine, &pointer, 1, 1, USE_READ), TYPE_INTEGER, 8);
        machine_charge(machine, 1, !pointer.cell.note.object->is_constant);
        if (byte.undefined)
            machine_act_on_undefined(machine, "a character of this string");
        *is_cut = byte.bits != 0;
        text_append(&text, &(char){(char)byte.bits}, *is_cut);
    }
    return text_string(&text);
}

static void add_value(Machine *machine, Printed *printed, ReportValue value, Leeway leeway)
{
    LIST_PUSH(&machine->arena, printed->values, value);
    LIST_PUSH(&machine->arena, printed->leeways, leeway);
}

static void add_literal(Machine *machine, Printed *printed, const char *text)
{
    add_value(machine, printed, (ReportValue){.text = text}, (Leeway){0});
}

static void add_string(Machine *machine, Printed *printed, Pointer start, uint64_t limit)
{
    Leeway leeway = {0};
    const char *text = read_string(machine, start, limit, &leeway.is_cut);
    add_value(machine, printed, (ReportValue){.text = text}, leeway);
}

static void add_number(Machine *machine, Printed *printed, Cell cell, unsigned bits, bool is_float)
{
    uint32_t size = (bits + 7) / 8;
    add_value(machine, printed, (ReportValue){.bits = cell.bits, .size = size},
              (Leeway){.number = {.size = size, .is_float = is_float, .cell = cell}});
}

static void add_operand(Machine *machine, Printed *printed, const Step *step, uint32_t index)
{
    const Operand *operand = &step->operands[index];
    if (ir_is_aggregate(operand->type) || operand->bits > 64)
        machine_stop(machine, REFERENCE_REFUSED, "printing a %s is not supported",
                     ir_type_name(&machine->arena, operand->type));
    for (uint32_t lane = 0; lane < ir_lane_count(operand->type); lane++)
        add_number(machine, printed, *lane_of(machine, operand, lane), operand->bits,
                   ir_scalar_kind(operand->type) == TYPE_FLOAT);
}

static const char *add_format(Machine *machine, Printed *printed, const Step *step)
{
    add_string(machine, printed, memory_pointer(machine, step, 0, 0), UINT64_MAX);
    return printed->values.items[0].text;
}

/* The most bytes that a %s may read. The argument of a `*` is the latest value. */
static uint64_t limit_of(Machine *machine, const Printed *printed, const Specifier *specifier)
{
    if (specifier->precision != FIELD_IN_ARGUMENT)
        return specifier->precision == FIELD_ABSENT ? UINT64_MAX : (uint64_t)specifier->precision;
    const Cell *precision = &LIST_LAST(printed->leeways).number.cell;
    if (precision->undefined)
        machine_act_on_undefined(machine, "the precision of this string");
    return (uint32_t)precision->bits;
}

void reference_print(Text *text, const Report *report)
{
    size_t size = report_format(report, NULL, 0);
    LIST_RESERVE(text->arena, text->characters, text->characters.count + size + 1);
    report_format(report, text->characters.items + text->characters.count, size + 1);
    text->characters.count += (uint32_t)size;
}

/* About what it takes on a device, so that the run's memory is bounded as the device's is. */
static uint64_t words_of(const Printed *printed)
{
    uint64_t words = REPORT_ITEMS + printed->values.count;
    for (uint32_t i = 0; i < printed->values.count; i++)
        words += (printed->values.items[i].size + 3) / sizeof(uint32_t);
    return words;
}

static void finish(Machine *machine, Printed *printed)
{
    Printout *printout = &machine->printout;
    printed->invocation = machine->invocation->index;
    machine->printed_words += words_of(printed);
    if (machine->printed_words > machine->job.print_bytes / sizeof(uint32_t) || !printed->values.count ||
        !printed->values.items->text) {
        printout->lost_calls++;
        return;
    }
    LIST_PUSH(&machine->arena, printout->calls, *printed);
    Report report = printed_report(printed);
    if (machine->job.transcript)
        reference_print(machine->job.transcript, &report);
}

static void give(const Machine *machine, const Step *step, uint64_t number)
{
    *cells_of(machine, &step->result) = cell_if(true, number, MINIMUM(step->result.bits, 64));
}

static void refuse_count(Machine *machine, const Specifier *specifier)
{
    if (specifier->letter == 'n')
        machine_stop(machine, REFERENCE_REFUSED, "%%n is not supported in a format");
}

static void print_arguments(Machine *machine, const Step *step)
{
    Printed printed = {0};
    ArgumentCursor cursor = {.rest = add_format(machine, &printed, step)};
    Specifier specifier;
    for (uint32_t i = 1; specifier_next_argument(&cursor, &specifier); i++) {
        refuse_count(machine, &specifier);
        if (i == step->operand_count)
            machine_stop(machine, REFERENCE_UNDEFINED, "this format takes more arguments than it is given");
        if (specifier.letter == 's' && step->operands[i].type->kind == TYPE_POINTER)
            add_string(machine, &printed, memory_pointer(machine, step, i, 0),
                       limit_of(machine, &printed, &specifier));
        else
            add_operand(machine, &printed, step, i);
    }
    finish(machine, &printed);
    give(machine, step, 0);
}

static Cell read_scalar(Machine *machine, Pointer start, uint64_t offset, IrTypeKind kind, unsigned bits)
{
    Pointer pointer = memory_advance(start, offset);
    return object_read(machine, memory_locate(machine, &pointer, bits / 8, 1, USE_READ), kind, bits);
}

static void print_from_memory(Machine *machine, const Step *step)
{
    Printed printed = {0};
    ArgumentCursor cursor = {.rest = add_format(machine, &printed, step)};
    Pointer start = memory_pointer(machine, step, 1, 0);
    bool has_any = start.cell.bits || start.cell.undefined;
    uint64_t offset = 0;
    for (Specifier specifier; has_any && specifier_next_argument(&cursor, &specifier);) {
        refuse_count(machine, &specifier);
        bool is_float = specifier_takes_float(&specifier);
        bool is_pointer = specifier.letter == 's' || specifier.letter == 'p';
        unsigned bits = is_pointer ? start.type->bits : is_float || specifier.integer_size == 8 ? 64 : 32;
        offset = round_up(offset, bits / 8);
        Cell cell = read_scalar(machine, start, offset, is_float ? TYPE_FLOAT : TYPE_INTEGER, bits);
        offset += bits / 8;
        if (specifier.letter == 's')
            add_string(machine, &printed, (Pointer){cell, start.type},
                       limit_of(machine, &printed, &specifier));
        else
            add_number(machine, &printed, cell, bits, is_float);
    }
    finish(machine, &printed);
    give(machine, step, printed.values.count - 1);
}

static const IrFunction *function_of(const Entry *entry, const IrBlock *block)
{
    for (uint32_t i = 0;; i++) {
        const IrFunction *function = entry->functions.items[i]->function;
        if (block->index < function->blocks.count && function->blocks.items[block->index] == block)
            return function;
    }
}

static Action *formatted_action(Machine *machine, Step *step)
{
    const Entry *entry = machine->job.entry;
    step->detail = builtin_print_refusal(entry->module, function_of(entry, step->source->block), step->source,
                                         step->builtin.id);
    if (step->detail)
        return machine_refuse;
    return step->builtin.id == BUILTIN_PRINTF ? print_arguments : print_from_memory;
}
MEANING(PRINTF, .finder = formatted_action);
MEANING(VPRINTF, .finder = formatted_action);

static void put_line(Machine *machine, const Step *step)
{
    Printed printed = {0};
    add_literal(machine, &printed, "%s\n");
    add_string(machine, &printed, memory_pointer(machine, step, 0, 0), UINT64_MAX);
    finish(machine, &printed);
    give(machine, step, 0);
}
MEANING(PUTS, .action = put_line);

static void put_character(Machine *machine, const Step *step)
{
    Printed printed = {0};
    Cell character = *cells_of(machine, step->operands);
    add_literal(machine, &printed, "%c");
    add_operand(machine, &printed, step, 0);
    finish(machine, &printed);
    *cells_of(machine, &step->result) =
        (Cell){.bits = character.bits & UINT8_MAX, .undefined = character.undefined & UINT8_MAX};
}
MEANING(PUTCHAR, .action = put_character);

/* What goes along HIP's chain is a place among the unfinished calls, from 1. */
static void begin_pieces(Machine *machine, const Step *step)
{
    LIST_PUSH(&machine->arena, machine->unfinished, (Printed){0});
    give(machine, step, machine->unfinished.count);
}
MEANING(PRINT_BEGIN, .action = begin_pieces);

static void add_piece(Machine *machine, const Step *step)
{
    Cell place = *cells_of(machine, step->operands);
    Cell is_last = *operand_lane(machine, step, step->operand_count - 1, 0);
    if (place.undefined || is_last.undefined || place.bits - 1 >= machine->unfinished.count)
        machine_stop(machine, REFERENCE_UNDEFINED, "this continues no call of printf");
    Printed *printed = &machine->unfinished.items[place.bits - 1];
    bool is_string = step->builtin.id == BUILTIN_PRINT_STRING;
    uint64_t count = operand_lane(machine, step, is_string ? 2 : 1, 0)->bits;
    if (is_string)
        add_string(machine, printed, memory_pointer(machine, step, 1, 0), count);
    for (uint32_t i = 0; !is_string && i < MINIMUM(count, PRINT_MOST_NUMBERS); i++)
        add_operand(machine, printed, step, 2 + i);
    if (is_last.bits)
        finish(machine, printed);
    give(machine, step, is_last.bits ? 0 : place.bits);
}
MEANING(PRINT_STRING, .action = add_piece);
MEANING(PRINT_NUMBERS, .action = add_piece);

static _Noreturn void fail(Machine *machine, const Printed *printed)
{
    char text[MESSAGE_CAPACITY / 2];
    Report report = printed_report(printed);
    report_format(&report, text, sizeof text);
    machine_stop(machine, REFERENCE_FAILED, "%s", text);
}

static void fail_assertion(Machine *machine, const Step *step)
{
    Printed printed = {0};
    add_literal(machine, &printed, ASSERTION_FORMAT);
    add_string(machine, &printed, memory_pointer(machine, step, 1, 0), FAILURE_LONGEST_STRING);
    add_operand(machine, &printed, step, 2);
    add_string(machine, &printed, memory_pointer(machine, step, 0, 0), FAILURE_LONGEST_STRING);
    add_string(machine, &printed, memory_pointer(machine, step, 3, 0), FAILURE_LONGEST_STRING);
    fail(machine, &printed);
}
MEANING(ASSERTION, .action = fail_assertion);

static void add_slice(Machine *machine, Printed *printed, Pointer start, Cell length)
{
    add_number(machine, printed, length, 32, false);
    add_string(machine, printed, start, length.bits);
}

static bool is_location(Pointer pointer)
{
    return pointer.cell.note.kind == NOTE_ADDRESS && !pointer.cell.bits &&
           panic_is_location(pointer.cell.note.object->symbol, pointer.type->bits / 8);
}

static void add_location(Machine *machine, Printed *printed, Pointer location)
{
    uint64_t size = location.type->bits / 8;
    Pointer file = {read_scalar(machine, location, 0, TYPE_POINTER, location.type->bits), location.type};
    add_slice(machine, printed, file, read_scalar(machine, location, size, TYPE_INTEGER, 32));
    for (uint64_t i = 0; i < 2; i++)
        add_number(machine, printed, read_scalar(machine, location, 2 * size + 4 * i, TYPE_INTEGER, 32), 32,
                   false);
}

void reports_stop_at_panic(Machine *machine, const Step *step, const IrSymbol *callee)
{
    Panic panic;
    if (!(machine->job.entry->options.flags & LL2SPV_REPORT_FAILURES) ||
        !panic_decode(&machine->arena, step->source, callee, &panic))
        return;
    uint32_t last = step->source->operand_count - 2;
    bool has_location = panic.may_have_location && is_location(memory_pointer(machine, step, last, 0));
    Printed printed = {0};
    add_literal(
        machine, &printed,
        text_format(&machine->arena, "%s%s", has_location ? PANIC_LOCATION_FORMAT : "", panic.format));
    if (has_location)
        add_location(machine, &printed, memory_pointer(machine, step, last, 0));
    if (panic.has_string)
        add_slice(machine, &printed, memory_pointer(machine, step, 0, 0),
                  panic.length ? cell_of(panic.length) : *operand_lane(machine, step, 1, 0));
    for (uint32_t i = 0; !panic.has_string && i < panic.count; i++)
        add_operand(machine, &printed, step, i);
    fail(machine, &printed);
}

const Printout *reference_printout(const Machine *machine)
{
    return &machine->printout;
}
