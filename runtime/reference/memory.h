/* Finds what a pointer points at, and stops the run if the access is not allowed. */
#ifndef LL2SPV_REFERENCE_MEMORY_H
#define LL2SPV_REFERENCE_MEMORY_H

#include "reference/machine.h"

typedef struct Pointer {
    Cell cell;
    const IrType *type;
} Pointer;

/* What a load or store moves. */
typedef struct Transfer {
    const Layout *layout;
    uint64_t size;
    uint32_t alignment;
} Transfer;

/* Makes an object for each resource and symbol. */
void memory_initialize(Machine *machine);

Object *memory_resource(const Machine *machine, const Resource *resource);
Object *memory_symbol(const Machine *machine, const IrSymbol *symbol);

/* What a pointer parameter holds. */
Cell memory_parameter(const Machine *machine, const Resource *resource, unsigned bits);

/* As a message calls it. */
const char *memory_name(Machine *machine, const Object *object);

/* Lasts until the current function returns. */
Object *memory_allocate(Machine *machine, uint64_t size, uint32_t alignment);
void memory_free_allocas(Machine *machine, uint32_t first);

static inline Pointer memory_pointer(const Machine *machine, const Step *step, uint32_t operand,
                                     uint32_t lane)
{
    return (Pointer){*operand_lane(machine, step, operand, lane),
                     ir_scalar_type(step->operands[operand].type)};
}

Pointer memory_advance(Pointer pointer, uint64_t bytes);

/* Checks the object's lifetime, its bounds, the alignment and races, and records the access. */
Place memory_locate(Machine *machine, const Pointer *pointer, uint64_t size, uint32_t alignment, Use use);

/* These store with those checks. */
void memory_store(Machine *machine, const Pointer *pointer, const Transfer *transfer, const Cell *cells);
void memory_store_scalar(Machine *machine, const Pointer *pointer, IrTypeKind kind, unsigned bits, Cell cell);

/* Made on first use, and blank again in each work-group for work-group memory. */
Location *memory_location(Machine *machine, Place place);

/* The current invocation's record in a resource that has one for each. */
Place memory_record(const Machine *machine, Object *object);

#endif
