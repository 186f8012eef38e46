#include "reference/address.h"

#include "reference/actions.h"

/* Where one lawful execution is enough, objects are this far apart for the sake of differences. */
enum { SPACING_BITS_32 = 22, SPACING_BITS_64 = 32 };

enum { NARROWEST_ADDRESS = 32 };

static Cell with_note(Note note, uint64_t offset, unsigned bits)
{
    return (Cell){offset & low_mask(bits), low_mask(bits) & ~((uint64_t)note.object->alignment - 1), note};
}

Cell address_of(Object *object, uint64_t offset, unsigned bits)
{
    Note note = {.kind = NOTE_ADDRESS, .object = object, .lifetime = object->lifetime, .address_bits = bits};
    return with_note(note, offset, bits);
}

static bool share_object(const Cell *a, const Cell *b)
{
    return a->note.object == b->note.object && a->note.lifetime == b->note.lifetime;
}

static uint64_t base_of(const Cell *cell)
{
    unsigned spacing = cell->note.address_bits > 32 ? SPACING_BITS_64 : SPACING_BITS_32;
    uint64_t base = (uint64_t)cell->note.object->number << spacing;
    return cell->note.kind == NOTE_ADDRESS ? base : 0 - base;
}

static Cell negated(Cell cell, unsigned bits)
{
    cell.bits = (0 - cell.bits) & low_mask(bits);
    if (address_is_in(&cell))
        cell.note.kind = cell.note.kind == NOTE_ADDRESS ? NOTE_NEGATED_ADDRESS : NOTE_ADDRESS;
    return cell;
}

static bool add(const Machine *machine, const Cell *a, const Cell *b, unsigned bits, Cell *result)
{
    uint64_t sum = a->bits + b->bits;
    if (!a->undefined || !b->undefined) {
        *result = with_note(a->undefined ? a->note : b->note, sum, bits);
        return true;
    }
    if (!address_is_in(a) || !address_is_in(b) || a->note.kind == b->note.kind)
        return false;
    *result = cell_if(true, share_object(a, b) ? sum : sum + base_of(a) + base_of(b), bits);
    return share_object(a, b) || !machine->job.is_bounded;
}

/* Rounding an address and tagging it touch only the bits that are known. */
static bool mask(IrOp op, const Cell *address, uint64_t other, unsigned bits, Cell *result)
{
    if (op == IR_XOR && other == low_mask(bits)) {
        *result = negated(with_note(address->note, address->bits + 1, bits), bits);
        return true;
    }
    uint64_t changed = op == IR_AND ? ~other : other;
    uint64_t cleared = op == IR_OR ? 0 : address->bits & changed;
    uint64_t set = op == IR_AND ? 0 : ~address->bits & changed;
    *result = with_note(address->note, (address->bits & ~cleared) | set, bits);
    return !(changed & address->undefined);
}

bool address_combine(const Machine *machine, IrOp op, const Cell *a, const Cell *b, unsigned bits,
                     Cell *result)
{
    if (bits > 64 || (!address_is_in(a) && !address_is_in(b)))
        return false;
    if (op == IR_ADD || op == IR_SUB) {
        Cell addend = op == IR_SUB ? negated(*b, bits) : *b;
        return add(machine, a, &addend, bits, result);
    }
    if ((op == IR_AND || op == IR_OR || op == IR_XOR) && (!a->undefined || !b->undefined))
        return a->undefined ? mask(op, a, b->bits, bits, result) : mask(op, b, a->bits, bits, result);
    return false;
}

/* The end of one object may be the start of another. */
static bool is_inside(const Cell *cell, unsigned bits)
{
    const Object *object = cell->note.object;
    uint64_t size = object->symbol && object->symbol->type ? object->symbol->type->size : object->size;
    int64_t offset = sign_extend(cell->bits, bits);
    return offset == 0 || (offset > 0 && (uint64_t)offset < MAXIMUM(size, object->limit));
}

static bool is_whole_address(const Cell *cell, unsigned bits)
{
    return cell->note.kind == NOTE_ADDRESS && bits >= cell->note.address_bits && bits <= 64;
}

bool address_compare(const Machine *machine, unsigned predicate, const Cell *a, const Cell *b, unsigned bits,
                     Cell *result)
{
    bool is_first = is_whole_address(a, bits);
    bool is_second = is_whole_address(b, bits);
    const Cell *other = is_first ? b : a;
    unsigned relation = is_first ? IR_GT : IR_LT;
    bool is_defined = !(predicate & IR_SIGNED);
    if (is_first && is_second && share_object(a, b)) {
        int64_t difference = sign_extend(a->bits - b->bits, bits);
        relation = relation_of(difference < 0, difference == 0);
        is_defined = true;
    } else if (is_first && is_second) {
        relation = relation_of(a->note.object->number < b->note.object->number, false);
        is_defined = (predicate == IR_EQ || predicate == IR_NE) && is_inside(a, bits) && is_inside(b, bits);
    } else if (is_first == is_second || other->undefined || other->bits) {
        return false; /* Of all numbers, only null is known to differ from an address. */
    }
    *result = cell_if(is_defined || !machine->job.is_bounded, (predicate & relation) != 0, 1);
    return true;
}

bool address_resize(const Cell *cell, unsigned from_bits, unsigned to_bits, Cell *result)
{
    bool invents_bits = to_bits > from_bits && !is_whole_address(cell, from_bits);
    if (!address_is_in(cell) || invents_bits || to_bits < NARROWEST_ADDRESS || to_bits > 64)
        return false;
    *result = with_note(cell->note, (uint64_t)sign_extend(cell->bits, from_bits), to_bits);
    return true;
}
