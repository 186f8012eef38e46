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

static uint64_t size_of(const Object *object)
{
    return object->symbol && object->symbol->type ? object->symbol->type->size : object->size;
}

/* The bytes that no other object can share. A buffer has room to grow, but the rest may be packed. */
static uint64_t extent_of(const Object *object)
{
    bool is_buffer = object->resource && object->resource->kind == RESOURCE_BUFFER;
    return MAXIMUM(size_of(object), is_buffer ? object->limit : 0);
}

static bool is_inside_or_at_end(const Cell *cell, unsigned bits)
{
    uint64_t extent = extent_of(cell->note.object);
    return extent && cell->bits <= extent && bits == cell->note.address_bits;
}

/* Upward from `from`, wrapping if need be, the rest of its object comes before any of the other. */
static bool note_distance(const Cell *from, const Cell *to, unsigned bits, Cell *result)
{
    if (!is_inside_or_at_end(from, bits) || !is_inside_or_at_end(to, bits))
        return false;
    bool may_wrap_to_zero = !from->bits && to->bits == extent_of(to->note.object);
    uint64_t least = may_wrap_to_zero ? 0 : extent_of(from->note.object) - from->bits + to->bits;
    uint64_t way_back = extent_of(to->note.object) - to->bits + from->bits;
    result->undefined = low_mask(bits);
    result->note = (Note){.kind = NOTE_DISTANCE,
                          .least_distance = least,
                          .most_distance = low_mask(bits) - way_back + (way_back != 0),
                          .address_bits = (uint8_t)bits};
    return true;
}

/* A vectoriser's test for overlap may take the distance between two buffers first, and add its
 * indices after. */
static bool shift_distance(const Cell *distance, uint64_t step, unsigned bits, Cell *result)
{
    Note note = distance->note;
    note.least_distance = (note.least_distance + step) & low_mask(bits);
    note.most_distance = (note.most_distance + step) & low_mask(bits);
    *result = (Cell){(distance->bits + step) & low_mask(bits), low_mask(bits), note};
    return bits == note.address_bits && note.least_distance <= note.most_distance;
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
    Cell from = negated(a->note.kind == NOTE_ADDRESS ? *b : *a, bits);
    Cell to = a->note.kind == NOTE_ADDRESS ? *a : *b;
    *result = cell_if(true, share_object(a, b) ? sum : sum + base_of(a) + base_of(b), bits);
    if (share_object(a, b) || !machine->job.is_bounded)
        return true;
    return note_distance(&from, &to, bits, result);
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
    /* Above a narrow pointer that has been extended, there is nothing to clear. */
    return !(changed & address->undefined & low_mask(op == IR_AND ? address->note.address_bits : bits));
}

bool address_combine(const Machine *machine, IrOp op, const Cell *a, const Cell *b, unsigned bits,
                     Cell *result)
{
    if (a->note.kind == NOTE_DISTANCE && !b->undefined && (op == IR_ADD || op == IR_SUB))
        return shift_distance(a, op == IR_ADD ? b->bits : 0 - b->bits, bits, result);
    if (b->note.kind == NOTE_DISTANCE && !a->undefined && op == IR_ADD)
        return shift_distance(b, a->bits, bits, result);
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
    int64_t offset = sign_extend(cell->bits, bits);
    return offset == 0 || (offset > 0 && (uint64_t)offset < MAXIMUM(size_of(object), object->limit));
}

static bool is_whole_address(const Cell *cell, unsigned bits)
{
    return cell->note.kind == NOTE_ADDRESS && bits >= cell->note.address_bits && bits <= 64;
}

/* `possible` holds the relations that the operands may have. */
static bool decide(unsigned predicate, unsigned possible, Cell *result)
{
    *result = cell_of((predicate & possible) != 0);
    return !(predicate & IR_SIGNED) && (!(possible & predicate) || !(possible & ~predicate));
}

/* The relations that a distance may have to a number, given the one that it has to a small number. */
static unsigned relations_of_distance(const Cell *distance, const Cell *number, unsigned bits,
                                      unsigned beyond)
{
    uint64_t least = distance->note.least_distance;
    if (number->undefined || bits != distance->note.address_bits || number->bits > least)
        return IR_LT | IR_EQ | IR_GT;
    return number->bits == least ? beyond | IR_EQ : beyond;
}

/* An object neither starts at 0 nor ends at the top, which bounds an address in it and its complement. This
 * is what decides a guard such as p + n < p, in the form n > ~p. */
static unsigned relations_to_number(const Cell *address, const Cell *number, unsigned bits)
{
    bool is_complement = address->note.kind == NOTE_NEGATED_ADDRESS;
    uint64_t top = low_mask(bits);
    uint64_t offset = is_complement ? top - address->bits : address->bits;
    uint64_t other = is_complement ? top - number->bits : number->bits;
    uint64_t extent = extent_of(address->note.object);
    if (number->undefined || bits != address->note.address_bits || offset > extent)
        return IR_ORDERED;
    uint64_t least = offset + 1;
    uint64_t most = top - (extent - offset);
    return (least < other ? (is_complement ? IR_GT : IR_LT) : 0) |
           (least <= other && other <= most ? IR_EQ : 0) |
           (most > other ? (is_complement ? IR_LT : IR_GT) : 0);
}

static unsigned mirrored(unsigned relations)
{
    return (relations & IR_EQ) | (relations & IR_LT ? IR_GT : 0) | (relations & IR_GT ? IR_LT : 0);
}

static bool is_same_pair(const ObjectPair *a, const ObjectPair *b)
{
    return a->objects[0] == b->objects[0] && a->objects[1] == b->objects[1] &&
           a->lifetimes[0] == b->lifetimes[0] && a->lifetimes[1] == b->lifetimes[1];
}

static bool is_reversed(Machine *machine, const Note *first, const Note *second)
{
    ReferenceOutcome *outcome = machine->outcome;
    ObjectPair pair = {{first->object, second->object}, {first->lifetime, second->lifetime}};
    uint32_t known = MINIMUM(outcome->pair_count, REFERENCE_MOST_PAIRS);
    uint32_t index = 0;
    while (index < known && !is_same_pair(&machine->pairs[index], &pair))
        index++;
    if (!known)
        outcome->order_position = machine->step->position;
    if (index < REFERENCE_MOST_PAIRS)
        machine->pairs[index] = pair;
    outcome->pair_count = MAXIMUM(outcome->pair_count, index + 1);
    return machine->job.reversed_pairs >> index & 1;
}

/* Gives the objects the order that the job chooses. Returns false where that does not settle the result. */
static bool order_objects(Machine *machine, unsigned predicate, const Cell *a, const Cell *b, unsigned bits,
                          Cell *result)
{
    if (a->note.object == b->note.object || !is_inside_or_at_end(a, bits) || !is_inside_or_at_end(b, bits))
        return false;
    bool is_below = a->note.object->number < b->note.object->number
                        ? !is_reversed(machine, &a->note, &b->note)
                        : is_reversed(machine, &b->note, &a->note);
    const Cell *lower = is_below ? a : b;
    const Cell *upper = is_below ? b : a;
    bool may_touch = lower->bits == extent_of(lower->note.object) && !upper->bits;
    return machine->job.orders_objects &&
           decide(predicate, relation_of(is_below, false) | (may_touch ? IR_EQ : 0), result);
}

bool address_compare(Machine *machine, unsigned predicate, const Cell *a, const Cell *b, unsigned bits,
                     Cell *result)
{
    if (a->note.kind == NOTE_DISTANCE)
        return decide(predicate, relations_of_distance(a, b, bits, IR_GT), result);
    if (b->note.kind == NOTE_DISTANCE)
        return decide(predicate, relations_of_distance(b, a, bits, IR_LT), result);
    if (address_is_in(a) && decide(predicate, relations_to_number(a, b, bits), result))
        return true;
    if (address_is_in(b) && decide(predicate, mirrored(relations_to_number(b, a, bits)), result))
        return true;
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
        bool is_equality = predicate == IR_EQ || predicate == IR_NE;
        if (machine->job.is_bounded && !is_equality && order_objects(machine, predicate, a, b, bits, result))
            return true;
        relation = relation_of(a->note.object->number < b->note.object->number, false);
        is_defined = is_equality && is_inside(a, bits) && is_inside(b, bits);
    } else if (is_first == is_second || other->undefined || other->bits) {
        return false; /* Null differs even from an address outside its object. */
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
