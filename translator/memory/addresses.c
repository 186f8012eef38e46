#include "memory/addresses.h"

#include "support/number.h"

static unsigned offset_bits(const Regions *regions, uint32_t address_bits)
{
    return address_bits == 64 ? 32 : regions->narrow_offset_bits;
}

static IrValue *join_parts(IrBuilder *builder, const Regions *regions, IrValue *number, IrValue *offset,
                           uint32_t bits)
{
    IrValue *high =
        ir_with(builder, IR_SHL, ir_resize(builder, number, bits, false), offset_bits(regions, bits));
    return ir_or(builder, high, ir_resize(builder, offset, bits, false));
}

IrValue *address_of_region(IrBuilder *builder, const Regions *regions, IrRegion *region, uint32_t bits)
{
    uint64_t fixed = region_address(regions, region, bits);
    if (!region->host_number)
        return ir_constant(builder->module, ir_integer_type(builder->module, bits), fixed);
    IrValue *number = ir_specialized(builder, region->host_number);
    return join_parts(builder, regions, number, ir_specialized(builder, region->host_offset), bits);
}

IrValue *address_number(IrBuilder *builder, const Regions *regions, IrValue *address)
{
    return ir_resize(builder, ir_with(builder, IR_LSHR, address, offset_bits(regions, address->type->bits)),
                     32, false);
}

IrValue *address_offset(IrBuilder *builder, const Regions *regions, IrValue *address)
{
    return ir_with(builder, IR_AND, ir_resize(builder, address, 32, false),
                   (int64_t)low_mask(offset_bits(regions, address->type->bits)));
}

IrValue *address_at_width(IrBuilder *builder, const Regions *regions, IrValue *address, uint32_t bits)
{
    if (address->type->bits == bits)
        return address;
    /* The slack keeps a pointer just before its region with that region. */
    address = ir_with(builder, IR_ADD, address, ADDRESS_SLACK);
    IrValue *number = address_number(builder, regions, address);
    address = join_parts(builder, regions, number, address_offset(builder, regions, address), bits);
    return ir_with(builder, IR_SUB, address, ADDRESS_SLACK);
}

/* Any parameter in the right buffer will do. One that starts no later than the address is better, since a
 * host that binds by hand binds nothing before a parameter's start. */
IrValue *address_route(IrBuilder *builder, const Regions *regions, IrValue *address, const Member *set)
{
    IrValue *number = address_number(builder, regions, address);
    IrValue *route = number;
    for (int needs_start = 0; needs_start < 2; needs_start++) {
        for (uint32_t i = 0; i < set->regions.count; i++) {
            const IrRegion *region = set->regions.items[i];
            if (!region->host_number)
                continue;
            IrValue *fits = ir_icmp(builder, IR_EQ, number, ir_specialized(builder, region->host_number));
            if (needs_start)
                fits = ir_and(builder, fits,
                              ir_icmp(builder, IR_GE, address_offset(builder, regions, address),
                                      ir_specialized(builder, region->host_offset)));
            route = ir_select(builder, fits, ir_word(builder, region->number), route);
        }
    }
    return route;
}

Offset address_within(IrBuilder *builder, const IrRegion *region, IrValue *offset)
{
    if (region->host_offset)
        offset = ir_sub(builder, offset, ir_specialized(builder, region->host_offset));
    return (Offset){offset, 0, 0};
}
