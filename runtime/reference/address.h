/* Arithmetic on cells that hold addresses. An object may be anywhere, so only what does not depend on its
 * place is defined: offsets from it, differences within it, and the low bits that its alignment fixes.
 * Objects never overlap, which also bounds the distance from one to another. */
#ifndef LL2SPV_REFERENCE_ADDRESS_H
#define LL2SPV_REFERENCE_ADDRESS_H

#include "reference/machine.h"

Cell address_of(Object *object, uint64_t offset, unsigned bits);

static inline bool address_is_in(const Cell *cell)
{
    return cell->note.kind == NOTE_ADDRESS || cell->note.kind == NOTE_NEGATED_ADDRESS;
}

/* These return false where the addresses add nothing to what the defined bits tell. */
bool address_combine(const Machine *machine, IrOp op, const Cell *a, const Cell *b, unsigned bits,
                     Cell *result);
bool address_compare(Machine *machine, unsigned predicate, const Cell *a, const Cell *b, unsigned bits,
                     Cell *result);
bool address_resize(const Cell *cell, unsigned from_bits, unsigned to_bits, Cell *result);

#endif
