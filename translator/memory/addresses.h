/* Addresses as numbers. A region's number lies above an offset in it.
 *
 * The host may make a pointer parameter null, or point it into another's buffer. Where the program can tell,
 * the number and first offset of that parameter's region are specialisation constants. */
#ifndef LL2SPV_MEMORY_ADDRESSES_H
#define LL2SPV_MEMORY_ADDRESSES_H

#include "memory/access.h"
#include "memory/regions.h"

/* Whether a pointer of this width into the region is a device address. It then has neither number
 * nor offset. */
static inline bool address_is_real(const IrRegion *region, uint32_t bits)
{
    return region->has_real_address && bits == 64;
}

/* The address of a region's first byte, as an integer of `bits` bits. */
IrValue *address_of_region(IrBuilder *builder, const Regions *regions, IrRegion *region, uint32_t bits);

/* The two parts of an address, each an i32. */
IrValue *address_number(IrBuilder *builder, const Regions *regions, IrValue *address);
IrValue *address_offset(IrBuilder *builder, const Regions *regions, IrValue *address);

/* The same place, as an address of another width. */
IrValue *address_at_width(IrBuilder *builder, const Regions *regions, IrValue *address, uint32_t bits);

/* The `number` of a region of the set through which the address can be reached. */
IrValue *address_route(IrBuilder *builder, const Regions *regions, IrValue *address, const Member *set);

/* An i1: whether the address is in an object of this kind. */
IrValue *address_is_in_space(IrBuilder *builder, const Regions *regions, const Pointers *pointers,
                             IrValue *address, IrPointee pointee);

/* Where an address with this offset part lies, from the first byte of the region. */
Offset address_within(IrBuilder *builder, const IrRegion *region, IrValue *offset);

#endif
